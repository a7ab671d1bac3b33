//! What a partition knows about producers and their transactions. It is derived from the log, so
//! it follows replication and truncation.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use kafka_protocol::messages::describe_producers_response::ProducerState;
use rustc_hash::FxHashMap;

use super::{Content, Entry};
use crate::message::WriteMarker;
use crate::{Error, Result};
use ackaudit_protocol::batch::{Batch, Producer};

/// How many batches of a producer are recognised when they are sent again.
const RETAINED_BATCH_COUNT: usize = 5;

#[derive(Debug, Default)]
pub struct Producers {
    states: FxHashMap<i64, State>,
    /// The first offsets of open transactions.
    open: BTreeSet<i64>,
    /// Transactions whose markers are not yet below the high watermark: first offset to marker.
    unreplicated: VecDeque<Range<i64>>,
    /// In the order of their markers.
    aborted: Vec<Aborted>,
    verifications: FxHashMap<i64, Verification>,
    guards_issued: u64,
}

#[derive(Debug, Default)]
struct State {
    epoch: i16,
    /// That of the last marker.
    coordinator_epoch: Option<i32>,
    last_timestamp: i64,
    recent: VecDeque<BatchMetadata>,
    transaction_start: Option<i64>,
}

#[derive(Debug)]
struct BatchMetadata {
    sequences: (i32, i32),
    offsets: Range<i64>,
}

#[derive(Debug, Clone, Copy)]
pub struct Aborted {
    pub producer_id: i64,
    pub first_offset: i64,
    marker_offset: i64,
    /// No transaction with a later marker starts below this.
    stable_offset: i64,
}

/// Shows that no marker arrived while the coordinator was asked about a transaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Guard(u64);

#[derive(Debug)]
struct Verification {
    guard: Guard,
    epoch: i16,
    /// The first batch may be refused while a later one passes, which must not get ahead of it.
    lowest_sequence: i32,
    v2: bool,
}

/// Why a write may go into a producer's transaction before the partition knows of one.
#[derive(Debug, Clone, Copy)]
pub enum Admission {
    /// The coordinator was not asked.
    None,
    Verified(Guard),
    /// The broker is set not to verify.
    Trusted,
}

impl Producers {
    pub fn replay(entries: &[Entry]) -> Self {
        let mut producers = Self::default();
        entries.iter().for_each(|entry| producers.apply(entry));
        producers
    }

    pub fn apply(&mut self, entry: &Entry) {
        let batch = &entry.batch;
        let Some(producer) = batch.producer() else { return };
        if batch.is_transactional() {
            // A V2 marker carries the epoch of the next transaction, which may be under way.
            let is_next = |pending: &Verification| {
                batch.is_control() && pending.v2 && pending.epoch == producer.epoch
            };
            if !self.verifications.get(&producer.id).is_some_and(is_next) {
                self.verifications.remove(&producer.id);
            }
        }
        let state = self.states.entry(producer.id).or_default();
        state.last_timestamp = batch.max_timestamp();
        if state.epoch != producer.epoch {
            state.epoch = producer.epoch;
            state.recent.clear();
        }
        if let Content::Marker(marker) = entry.content {
            state.coordinator_epoch = Some(marker.coordinator_epoch);
            if let Some(first_offset) = state.transaction_start.take() {
                self.complete(producer.id, first_offset..entry.offset, marker.commit);
            }
            return;
        }
        if state.recent.len() == RETAINED_BATCH_COUNT {
            state.recent.pop_front();
        }
        let sequences = (batch.base_sequence(), batch.last_sequence());
        state.recent.push_back(BatchMetadata { sequences, offsets: entry.offset..entry.end });
        if batch.is_transactional() {
            self.open.insert(*state.transaction_start.get_or_insert(entry.offset));
        }
    }

    fn complete(&mut self, producer_id: i64, span: Range<i64>, commit: bool) {
        self.open.remove(&span.start);
        if !commit {
            self.aborted.push(Aborted {
                producer_id,
                first_offset: span.start,
                marker_offset: span.end,
                stable_offset: self.open.first().copied().unwrap_or(span.end + 1),
            });
        }
        self.unreplicated.push_back(span);
    }

    pub fn forget_replicated_markers(&mut self, high_watermark: i64) {
        while self.unreplicated.pop_front_if(|span| span.end < high_watermark).is_some() {}
    }

    pub fn first_unstable_offset(&self) -> Option<i64> {
        self.unreplicated.iter().map(|span| span.start).chain(self.open.first().copied()).min()
    }

    /// The aborted transactions that overlap a range of offsets.
    pub fn aborted(&self, range: Range<i64>) -> Vec<Aborted> {
        let first = self.aborted.partition_point(|aborted| aborted.marker_offset < range.start);
        let mut found = Vec::new();
        for aborted in &self.aborted[first..] {
            if aborted.first_offset < range.end {
                found.push(*aborted);
            }
            if aborted.stable_offset >= range.end {
                break;
            }
        }
        found
    }

    /// The offsets that this very batch was given before.
    pub fn duplicate(&self, batch: &Batch) -> Option<Range<i64>> {
        let producer = batch.producer()?;
        let state = self.states.get(&producer.id).filter(|state| state.epoch == producer.epoch)?;
        let sequences = (batch.base_sequence(), batch.last_sequence());
        let earlier = state.recent.iter().find(|earlier| earlier.sequences == sequences)?;
        Some(earlier.offsets.clone())
    }

    fn check_epoch(&self, producer: Producer) -> Result<Option<&State>> {
        match self.states.get(&producer.id) {
            Some(state) if producer.epoch < state.epoch => Err(Error::InvalidProducerEpoch),
            state => Ok(state),
        }
    }

    fn in_transaction(&self, producer: Producer) -> bool {
        let state = self.states.get(&producer.id);
        state
            .is_some_and(|state| state.epoch == producer.epoch && state.transaction_start.is_some())
    }

    /// Prepares to ask the coordinator about a write, unless its transaction is known here.
    pub fn start_verification(
        &mut self,
        producer: Producer,
        sequence: i32,
        v2: bool,
    ) -> Result<Admission> {
        self.check_epoch(producer)?;
        if self.in_transaction(producer) {
            return Ok(Admission::None);
        }
        self.guards_issued += 1;
        let guard = Guard(self.guards_issued);
        let fresh = Verification { guard, epoch: producer.epoch, lowest_sequence: sequence, v2 };
        let pending = self.verifications.entry(producer.id).or_insert(fresh);
        if producer.epoch > pending.epoch {
            (pending.epoch, pending.lowest_sequence) = (producer.epoch, sequence);
        } else if producer.epoch == pending.epoch {
            pending.lowest_sequence = pending.lowest_sequence.min(sequence);
        }
        Ok(Admission::Verified(pending.guard))
    }

    /// Checks a batch's epoch, and that it may open a transaction if it would.
    pub fn check_producer(&self, batch: &Batch, admission: Admission) -> Result {
        let Some(producer) = batch.producer() else { return Ok(()) };
        self.check_epoch(producer)?;
        let admitted = match admission {
            _ if !batch.is_transactional() || self.in_transaction(producer) => true,
            Admission::None => false,
            Admission::Trusted => true,
            Admission::Verified(guard) => {
                self.verifications.get(&producer.id).is_some_and(|pending| pending.guard == guard)
            }
        };
        if admitted { Ok(()) } else { Err(Error::InvalidTxnState) }
    }

    /// Checks that a batch is the producer's next. An unknown producer may start anywhere.
    pub fn check_sequence(&self, batch: &Batch) -> Result {
        let Some(producer) = batch.producer() else { return Ok(()) };
        let (state, sequence) = (self.states.get(&producer.id), batch.base_sequence());
        let overtakes = self.verifications.get(&producer.id).is_some_and(|pending| {
            let is_first = state.is_none_or(|state| state.recent.is_empty());
            sequence > pending.lowest_sequence || (pending.v2 && is_first && sequence != 0)
        });
        let follows = state.is_none_or(|state| {
            let last = state.recent.back().filter(|_| state.epoch == producer.epoch);
            sequence == last.map_or(0, |last| last.sequences.1.wrapping_add(1) & i32::MAX)
        });
        if follows && !overtakes { Ok(()) } else { Err(Error::OutOfOrderSequenceNumber) }
    }

    /// A producer with an open transaction may not write outside it.
    pub fn check_not_outside_transaction(&self, batch: &Batch) -> Result {
        let state = batch.producer().and_then(|producer| self.states.get(&producer.id));
        let is_open = state.is_some_and(|state| state.transaction_start.is_some());
        if is_open && !batch.is_transactional() { Err(Error::InvalidTxnState) } else { Ok(()) }
    }

    pub fn check_marker(&self, write: &WriteMarker) -> Result {
        let state = self.check_epoch(write.producer)?;
        if write.bumped && self.in_transaction(write.producer) && write.producer.epoch < i16::MAX {
            // The open transaction began after this marker's decision.
            Err(Error::InvalidProducerEpoch)
        } else if state
            .is_some_and(|state| state.coordinator_epoch > Some(write.marker.coordinator_epoch))
        {
            Err(Error::TransactionCoordinatorFenced)
        } else {
            Ok(())
        }
    }

    pub fn describe_producers(&self) -> Vec<ProducerState> {
        let states = self.states.iter().map(|(&id, state)| {
            ProducerState::default()
                .with_producer_id(id.into())
                .with_producer_epoch(state.epoch.into())
                .with_last_sequence(state.recent.back().map_or(-1, |last| last.sequences.1))
                .with_last_timestamp(state.last_timestamp)
                .with_coordinator_epoch(state.coordinator_epoch.unwrap_or(-1))
                .with_current_txn_start_offset(state.transaction_start.unwrap_or(-1))
        });
        states.collect()
    }

    /// Forgets every producer that is not in a transaction.
    pub fn forget_idle(&mut self) {
        self.states.retain(|_, state| state.transaction_start.is_some());
    }
}
