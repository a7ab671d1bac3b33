//! The requests of a service and the faults that it met, indexed for diagnosis.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::facts::{Facts, Seq};
use crate::history::{
    Action, Decision, Event, Exit, NodeId, ObservedSettings, Offset, Outcome, Partition, ProcessId,
    RecordId, ServiceEvent, Stage, TopicId,
};

/// A response starts at a batch boundary, so it can include offsets that the consumer then ignores.
pub struct Fetch {
    pub seq: Seq,
    pub process: ProcessId,
    first_offset: Offset,
    last_offset: Offset,
}

#[derive(Clone, Copy)]
pub struct Produce<'a> {
    pub seq: Seq,
    pub process: ProcessId,
    pub broker: NodeId,
    pub topic: TopicId,
    pub outcome: Outcome,
    pub error: Option<&'a str>,
}

/// One partition's offset in a commit that took effect, or may have.
#[derive(Clone, Copy)]
pub struct Commit {
    pub seq: Seq,
    /// The `EndTransaction` of a transactional commit, and otherwise `seq`.
    pub applied: Seq,
    pub process: ProcessId,
    pub offset: Offset,
    pub is_transactional: bool,
    pub is_unfenced: bool,
    /// The service received a successful response.
    pub is_confirmed: bool,
    /// The highest offset of this commit and the partition's earlier ones, for binary search.
    high_water_mark: Offset,
}

pub struct TransactionEnd {
    pub seq: Seq,
    pub process: ProcessId,
    /// The service asked to abort, or its commit failed.
    pub is_aborted: bool,
}

pub struct Fault {
    pub seq: Seq,
    pub action: Action,
    pub process: Option<ProcessId>,
}

/// Every list is in the order of the history.
#[derive(Default)]
pub struct Trace<'a> {
    pub settings: ObservedSettings,
    /// Those before `healed`. Later ones only confirm a loss or end the trial.
    pub faults: Vec<Fault>,
    /// Those before `healed`, and every exit on an error before `caught-up`.
    pub stops: Vec<(Seq, ProcessId, Exit)>,
    pub healed: Option<Seq>,
    pub resets: Vec<(Seq, ProcessId, Partition, Offset)>,
    pub transaction_ends: Vec<TransactionEnd>,
    /// The first request that a broker answered with an error.
    pub first_rejection: Option<Produce<'a>>,
    is_caught_up: bool,
    fetches: BTreeMap<Partition, Vec<Fetch>>,
    produces: FxHashMap<RecordId, Vec<Produce<'a>>>,
    commits: BTreeMap<Partition, Vec<Commit>>,
    /// The offsets in each process's open transaction.
    pending_commits: BTreeMap<ProcessId, Vec<(Partition, Commit)>>,
}

impl<'a> Trace<'a> {
    pub fn new(facts: &'a Facts) -> Self {
        let mut trace = Self::default();
        for &(seq, ref event) in &facts.notes {
            match *event {
                Event::Service(ref event) => trace.add_request(seq, event),
                Event::Proved { stage: Stage::Healed } => trace.healed = trace.healed.or(Some(seq)),
                Event::Proved { stage: Stage::CaughtUp } => trace.is_caught_up = true,
                Event::Fault { action, process, .. } if trace.healed.is_none() => {
                    trace.faults.push(Fault { seq, action, process });
                }
                Event::Stop { process, how, .. }
                    if trace.healed.is_none() || how == Exit::Failed && !trace.is_caught_up =>
                {
                    trace.stops.push((seq, process, how));
                }
                _ => {}
            }
        }
        trace
    }

    fn add_request(&mut self, seq: Seq, event: &'a ServiceEvent) {
        match *event {
            ServiceEvent::Fetch { process, partition, first_offset, last_offset, .. } => {
                let fetch = Fetch { seq, process, first_offset, last_offset };
                self.fetches.entry(partition).or_default().push(fetch);
            }
            ServiceEvent::OffsetReset { process, partition, offset } => {
                self.resets.push((seq, process, partition, offset));
            }
            ServiceEvent::Produce { process, broker, topic, ref records, outcome, ref error } => {
                let error = error.as_deref();
                let produce = Produce { seq, process, broker, topic, outcome, error };
                records.iter().for_each(|id| self.produces.entry(*id).or_default().push(produce));
                self.first_rejection = self.first_rejection.or(error.map(|_| produce));
            }
            ServiceEvent::Commit { outcome: Outcome::Failed, .. } => {}
            ServiceEvent::Commit {
                process,
                ref offsets,
                is_transactional,
                is_unfenced,
                outcome,
            } => {
                for &(partition, offset) in offsets {
                    let commit = Commit {
                        seq,
                        applied: seq,
                        process,
                        offset,
                        is_transactional,
                        is_unfenced,
                        is_confirmed: outcome == Outcome::Ok,
                        high_water_mark: offset,
                    };
                    if is_transactional {
                        self.pending_commits.entry(process).or_default().push((partition, commit));
                    } else {
                        self.apply_commit(partition, commit);
                    }
                }
            }
            ServiceEvent::EndTransaction { process, decision, outcome } => {
                self.end_transaction(seq, process, decision, outcome);
            }
            ServiceEvent::Settings(ref settings) => self.settings = settings.clone(),
            _ => {}
        }
    }

    fn end_transaction(
        &mut self,
        seq: Seq,
        process: ProcessId,
        decision: Decision,
        outcome: Outcome,
    ) {
        // A client retries a commit that failed with a retriable error, so its offsets stay pending.
        let is_aborted = decision == Decision::Abort || outcome == Outcome::Failed;
        if decision == Decision::Abort {
            self.pending_commits.remove(&process);
        } else if !is_aborted {
            let pending = self.pending_commits.remove(&process).unwrap_or_default();
            let is_retried = |end: &mut TransactionEnd| {
                end.process == process && pending.last().is_some_and(|(_, it)| it.seq < end.seq)
            };
            while self.transaction_ends.pop_if(is_retried).is_some() {}
            for (partition, commit) in pending {
                let is_confirmed = outcome == Outcome::Ok;
                self.apply_commit(partition, Commit { applied: seq, is_confirmed, ..commit });
            }
        }
        self.transaction_ends.push(TransactionEnd { seq, process, is_aborted });
    }

    fn apply_commit(&mut self, partition: Partition, mut commit: Commit) {
        let commits = self.commits.entry(partition).or_default();
        if let Some(previous) = commits.last() {
            commit.high_water_mark = commit.offset.max(previous.high_water_mark);
        }
        commits.push(commit);
    }

    /// Returns the responses that gave the service the input at `position`.
    pub fn find_fetches(&self, position: Option<(Partition, Offset)>) -> Vec<&Fetch> {
        let Some((partition, offset)) = position else { return Vec::new() };
        let fetches = self.fetches.get(&partition).into_iter().flatten();
        fetches.filter(|fetch| (fetch.first_offset..=fetch.last_offset).contains(&offset)).collect()
    }

    /// Returns an entry for each output or dead letter of input `id` in each request.
    pub fn get_produces(&self, id: RecordId) -> &[Produce<'a>] {
        self.produces.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Returns the first commit that moved the group past `position`.
    pub fn find_commit_past(&self, position: Option<(Partition, Offset)>) -> Option<&Commit> {
        let (partition, offset) = position?;
        let commits = self.commits.get(&partition)?;
        commits.get(commits.partition_point(|commit| commit.high_water_mark <= offset))
    }

    pub fn iter_commits(&self) -> impl Iterator<Item = (Partition, &Commit)> {
        self.commits.iter().flat_map(|(partition, all)| all.iter().map(|it| (*partition, it)))
    }

    /// Returns the first fault with one of `actions` that targets `process`.
    pub fn find_process_fault(&self, process: ProcessId, actions: &[Action]) -> Option<&Fault> {
        self.faults.iter().find(|it| it.process == Some(process) && actions.contains(&it.action))
    }

    /// Returns the last fault with one of `starts` whose effect overlaps `from..to`. The effect
    /// lasts until a fault with one of `ends`.
    pub fn find_overlapping_fault(
        &self,
        starts: &[Action],
        ends: &[Action],
        (from, to): (Seq, Option<Seq>),
    ) -> Option<&Fault> {
        let mut earlier = self.faults.iter().filter(|it| to.is_none_or(|to| it.seq < to));
        let start = earlier.rfind(|fault| starts.contains(&fault.action))?;
        let is_end = |fault: &&Fault| fault.seq > start.seq && ends.contains(&fault.action);
        self.faults.iter().find(is_end).is_none_or(|end| end.seq > from).then_some(start)
    }

    pub fn is_transactional(&self) -> bool {
        self.settings.is_transactional == Some(true) || !self.transaction_ends.is_empty()
    }
}
