//! Which inputs have their results so far. It paces input and chooses the moments of faults.
//! Verdicts never come from it, only from the final read.

use std::collections::{BTreeMap, BTreeSet};

use crate::history::{Offset, Partition, RecordId};

/// The next offset that the service's group would read in each input partition.
pub type CommittedOffsets = BTreeMap<Partition, Offset>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    Regular,
    /// Has `input.filtered_payload`.
    Filtered,
    /// Only pushes earlier inputs out of the service's buffers.
    Padding,
    /// Part of a transaction that the harness aborts.
    Aborted,
}

/// Where a service puts its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    Topic,
    Store,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub kind: InputKind,
    pub partition: Partition,
    /// The key of an aggregate's input.
    pub key: Option<u64>,
    pub offset: Option<Offset>,
    /// Indexed by [`Sink`].
    result_counts: [u32; 2],
    is_complete: bool,
}

impl Input {
    fn is_committed(&self, committed: &CommittedOffsets) -> bool {
        self.offset.is_some_and(|offset| committed.get(&self.partition) > Some(&offset))
    }

    fn has_results(&self) -> bool {
        matches!(self.kind, InputKind::Regular | InputKind::Padding)
    }
}

pub struct Ledger {
    /// The results that an input needs in each [`Sink`].
    required_counts: [u32; 2],
    inputs: BTreeMap<RecordId, Input>,
    /// Regular inputs that were acknowledged or have some result, and lack others.
    pending: BTreeSet<RecordId>,
    /// The highest id with all its results, in each partition.
    last_complete: BTreeMap<Partition, RecordId>,
    ids_by_key_and_offset: BTreeMap<(u64, Offset), RecordId>,
    aggregate_counts: BTreeMap<u64, [u64; 2]>,
    pub complete_count: u64,
    pub dead_letter_count: u64,
    /// Results beyond those required.
    pub excess_count: u64,
}

impl Ledger {
    pub fn new(outputs_per_input: u32, has_topic: bool, has_store: bool) -> Self {
        Self {
            required_counts: [has_topic, has_store].map(|has| outputs_per_input * u32::from(has)),
            inputs: BTreeMap::new(),
            pending: BTreeSet::new(),
            last_complete: BTreeMap::new(),
            ids_by_key_and_offset: BTreeMap::new(),
            aggregate_counts: BTreeMap::new(),
            complete_count: 0,
            dead_letter_count: 0,
            excess_count: 0,
        }
    }

    pub fn add_input(
        &mut self,
        id: RecordId,
        kind: InputKind,
        partition: Partition,
        key: Option<u64>,
    ) {
        let input =
            Input { kind, partition, key, offset: None, result_counts: [0; 2], is_complete: false };
        self.inputs.entry(id).or_insert(input);
    }

    pub fn acknowledge(&mut self, id: RecordId, offset: Option<Offset>) {
        if let Some(input) = self.inputs.get_mut(&id) {
            input.offset = input.offset.or(offset);
            self.ids_by_key_and_offset.extend(input.key.zip(offset).map(|position| (position, id)));
            self.update_input(id);
        }
    }

    pub fn contains(&self, id: RecordId) -> bool {
        self.inputs.contains_key(&id)
    }

    /// The input of an aggregate that has `key`, and was acknowledged at `offset`.
    pub fn find_input(&self, key: u64, offset: Offset) -> Option<RecordId> {
        self.ids_by_key_and_offset.get(&(key, offset)).copied()
    }

    /// The latest `count` regular inputs.
    pub fn list_latest_inputs(&self, count: usize) -> Vec<(RecordId, Input)> {
        let regular = self.inputs.iter().rev().filter(|(_, it)| it.kind == InputKind::Regular);
        regular.take(count).map(|(id, input)| (*id, input.clone())).collect()
    }

    pub fn add_output(&mut self, id: RecordId) {
        if let Some(input) = self.inputs.get(&id) {
            self.set_result_count(id, Sink::Topic, input.result_counts[Sink::Topic as usize] + 1);
        }
    }

    /// A count never falls: a row that disappears is the final read's to find.
    pub fn set_result_count(&mut self, id: RecordId, sink: Sink, count: u32) {
        let required_count = self.required_counts[sink as usize];
        let Some(input) = self.inputs.get_mut(&id) else { return };
        let previous_count = input.result_counts[sink as usize];
        if count > previous_count {
            input.result_counts[sink as usize] = count;
            self.excess_count += u64::from(count > required_count);
            self.update_input(id);
        }
    }

    pub fn add_dead_letter(&mut self, id: RecordId) {
        if let Some(input) = self.inputs.get_mut(&id) {
            for (count, required) in input.result_counts.iter_mut().zip(self.required_counts) {
                *count = required.max(*count);
            }
            self.dead_letter_count += 1;
            self.update_input(id);
        }
    }

    /// Counts the first `count` inputs of `key` as having their result in `sink`.
    pub fn set_aggregate_count(&mut self, key: u64, sink: Sink, count: u64) {
        let counts = self.aggregate_counts.entry(key).or_default();
        if std::mem::replace(&mut counts[sink as usize], count) == count {
            return;
        }
        let inputs = self.inputs.iter().filter(|(_, it)| it.key == Some(key) && it.has_results());
        let ids: Vec<_> = inputs.map(|(id, _)| *id).take(count as usize).collect();
        self.excess_count += u64::from(count > ids.len() as u64);
        ids.into_iter().for_each(|id| self.set_result_count(id, sink, 1));
    }

    fn update_input(&mut self, id: RecordId) {
        let Some(input) = self.inputs.get_mut(&id).filter(|it| !it.is_complete) else { return };
        let mut counts = input.result_counts.iter().zip(self.required_counts);
        input.is_complete = counts.all(|(count, required)| *count >= required);
        if input.is_complete {
            self.pending.remove(&id);
            self.complete_count += 1;
            let last = self.last_complete.entry(input.partition).or_default();
            *last = id.max(*last);
        } else if input.kind == InputKind::Regular {
            self.pending.insert(id);
        }
    }

    fn iter_pending(&self, first_id: RecordId) -> impl Iterator<Item = (RecordId, &Input)> {
        self.pending.range(first_id..).map(|id| (*id, &self.inputs[id]))
    }

    /// The inputs from `first_id` on that lack a result.
    pub fn count_pending(&self, first_id: RecordId) -> usize {
        self.pending.range(first_id..).count()
    }

    /// The same, without those that a later input of their partition has overtaken.
    pub fn count_in_progress(&self, first_id: RecordId) -> usize {
        let is_in_progress =
            |(id, input): &(RecordId, &Input)| self.last_complete.get(&input.partition) < Some(id);
        self.iter_pending(first_id).filter(is_in_progress).count()
    }

    /// Whether there are inputs from `first_id` on that lack a result, and all are committed.
    pub fn has_only_committed_pending(
        &self,
        first_id: RecordId,
        committed: &CommittedOffsets,
    ) -> bool {
        self.count_pending(first_id) > 0
            && self.iter_pending(first_id).all(|(_, it)| it.is_committed(committed))
    }

    /// Whether an input from `first_id` on lacks a result, although the service has confirmed it
    /// with a commit or, since an HTTP input has no offset, with its response.
    pub fn is_confirmed_ahead(
        &self,
        first_id: RecordId,
        committed: &CommittedOffsets,
        is_http: bool,
    ) -> bool {
        self.iter_pending(first_id).any(|(_, input)| is_http || input.is_committed(committed))
    }

    /// Whether the service has finished with an input of `partition` from `first_id` on, either
    /// with all its results or by committing past it.
    pub fn has_passed(
        &self,
        first_id: RecordId,
        partition: Partition,
        committed: &CommittedOffsets,
    ) -> bool {
        self.last_complete.get(&partition) >= Some(&first_id)
            || self
                .iter_pending(first_id)
                .any(|(_, it)| it.partition == partition && it.is_committed(committed))
    }

    /// Whether an input that lacks a result is behind a commit, or behind an input that has one.
    pub fn has_passed_any_pending(&self, committed: &CommittedOffsets) -> bool {
        self.iter_pending(0).any(|(id, input)| {
            input.is_committed(committed) || self.last_complete.get(&input.partition) > Some(&id)
        })
    }

    /// Whether an input has some of its results, and not all.
    pub fn has_partial_result(&self) -> bool {
        self.iter_pending(0).any(|(_, input)| input.result_counts != [0; 2])
    }

    pub fn has_uncommitted_result(&self, committed: &CommittedOffsets) -> bool {
        self.last_complete.values().any(|id| !self.inputs[id].is_committed(committed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Inputs 1 to 3 at offsets 0 to 2 of partition 0.
    fn build_ledger(outputs_per_input: u32, has_store: bool) -> Ledger {
        let mut ledger = Ledger::new(outputs_per_input, true, has_store);
        for id in 1..=3 {
            ledger.add_input(id, InputKind::Regular, 0, Some(9));
            ledger.acknowledge(id, Some(id as Offset - 1));
        }
        ledger
    }

    #[test]
    fn a_commit_is_ahead_only_if_it_covers_an_input_without_output() {
        let mut ledger = build_ledger(1, false);
        ledger.add_output(1);
        ledger.add_output(3);
        assert!(!ledger.is_confirmed_ahead(0, &[(0, 1)].into(), false));
        assert!(ledger.is_confirmed_ahead(0, &[(0, 3)].into(), false));
        assert_eq!((ledger.count_pending(0), ledger.count_in_progress(0)), (1, 0));
    }

    #[test]
    fn an_input_needs_every_result_in_every_sink_or_a_dead_letter() {
        let mut ledger = build_ledger(2, true);
        ledger.add_output(1);
        ledger.add_output(1);
        ledger.set_result_count(1, Sink::Store, 1);
        assert_eq!(ledger.complete_count, 0);
        ledger.set_result_count(1, Sink::Store, 2);
        ledger.add_dead_letter(2);
        assert_eq!((ledger.complete_count, ledger.excess_count), (2, 0));
    }

    #[test]
    fn an_unacknowledged_input_is_pending_once_it_has_a_partial_result() {
        let mut ledger = Ledger::new(1, true, true);
        ledger.add_input(1, InputKind::Regular, 0, None);
        assert_eq!(ledger.count_pending(0), 0);
        ledger.set_result_count(1, Sink::Store, 1);
        assert_eq!(ledger.count_pending(0), 1);
    }

    #[test]
    fn an_aggregate_count_completes_that_many_inputs() {
        let mut ledger = build_ledger(1, false);
        ledger.set_aggregate_count(9, Sink::Topic, 2);
        assert_eq!((ledger.count_pending(0), ledger.excess_count), (1, 0));
        ledger.set_aggregate_count(9, Sink::Topic, 4);
        assert_eq!((ledger.count_pending(0), ledger.excess_count), (0, 1));
    }
}
