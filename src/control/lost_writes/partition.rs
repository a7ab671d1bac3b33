//! Decides, from snapshots of a partition's log, which acknowledged batches were lost.
//!
//! Truncation removes whole batches, so each batch has one status. A batch that is not visible may
//! have been truncated, or removed by retention, DeleteRecords or compaction. It counts as deleted
//! only with proof that no truncation reached it.

use std::collections::BTreeMap;
use std::ops::Range;

use kafka_protocol::records::{Record, RecordBatchDecoder, TimestampType};

use crate::cluster::LogSnapshot;
use crate::history::NodeId;
use crate::protocol::batch::{Batch, Producer};

/// An estimate of the memory that a tracked batch takes besides its records.
const BATCH_OVERHEAD_BYTES: usize = 256;

/// A leader and its epoch. A leader never truncates its log within an epoch.
pub type Leadership = (NodeId, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BatchStatus {
    Stored,
    /// Removed by retention, DeleteRecords or compaction.
    Deleted,
    /// Not audited yet, or not visible and without proof of either outcome.
    Unknown,
    Lost,
}

#[derive(Clone, Debug)]
pub struct AckedBatch {
    pub offsets: Range<i64>,
    pub broker: NodeId,
    pub client_id: String,
    pub status: BatchStatus,
    /// As the client sent it. Dropped once the status is `Deleted`.
    batch: Option<Batch>,
    /// The producer and first sequence number, which a retry repeats.
    identity: Option<(Producer, i32)>,
    /// The latest leadership under which the leader's log is known to have held it.
    held_under: Option<Leadership>,
}

impl AckedBatch {
    /// `leadership` is the last one that was observed before the acknowledgement, if any.
    pub fn new(
        batch: Batch,
        base_offset: i64,
        (broker, client_id): (NodeId, &str),
        leadership: Option<Leadership>,
    ) -> Self {
        Self {
            offsets: base_offset..base_offset + i64::from(batch.record_count()),
            broker,
            client_id: client_id.to_owned(),
            status: BatchStatus::Unknown,
            identity: batch.producer().map(|producer| (producer, batch.base_sequence())),
            batch: Some(batch),
            held_under: leadership.or(Some((broker, 0))).filter(|(leader, _)| *leader == broker),
        }
    }

    pub fn get_memory_size(&self) -> usize {
        BATCH_OVERHEAD_BYTES + self.client_id.len() + self.batch.as_ref().map_or(0, Batch::size)
    }

    /// The records in offset order, or none if they were deleted or cannot be decoded.
    pub fn decode_records(&self) -> Vec<Record> {
        self.batch.as_ref().and_then(decode_batch).unwrap_or_default()
    }

    fn classify(&self, log: &LogSnapshot, epoch_ends: &BTreeMap<i32, i64>) -> BatchStatus {
        if self.offsets.end > log.log_end {
            return BatchStatus::Lost;
        }
        let first_index = log.batches.partition_point(|it| it.offsets().end <= self.offsets.start);
        let mut overlapping = (log.batches[first_index..].iter())
            .take_while(|stored| stored.base_offset() < self.offsets.end)
            .filter(|stored| stored.record_count() > 0)
            .peekable();
        if overlapping.peek().is_some() {
            let is_same = overlapping.all(|stored| self.is_source_of(stored));
            return if is_same { BatchStatus::Stored } else { BatchStatus::Lost };
        }
        // A later batch from a leader that held this one proves that the logs match up to there.
        let has_survived = self.held_under.is_some_and(|leadership @ (_, epoch)| {
            leadership == (log.leader, log.leader_epoch)
                || epoch_ends.get(&epoch).is_some_and(|&end| end >= self.offsets.end)
        });
        match self.status {
            BatchStatus::Lost => BatchStatus::Lost,
            _ if !has_survived => BatchStatus::Unknown,
            _ if self.offsets.end > log.high_watermark => BatchStatus::Stored,
            _ => BatchStatus::Deleted,
        }
    }

    /// Whether `stored` is this batch, possibly recompressed, timestamped by the broker or compacted.
    fn is_source_of(&self, stored: &Batch) -> bool {
        let Some(sent) = &self.batch else { return false };
        if stored.offsets() == self.offsets && stored.has_same_content(sent) {
            return true;
        }
        let (sent_records, Some(stored_records)) = (self.decode_records(), decode_batch(stored))
        else {
            return false;
        };
        let is_sent = |record: &Record| {
            let index = usize::try_from(record.offset - self.offsets.start).ok();
            index.and_then(|index| sent_records.get(index)).is_some_and(|sent| {
                (&sent.key, &sent.value, &sent.headers)
                    == (&record.key, &record.value, &record.headers)
                    && (sent.timestamp == record.timestamp
                        || record.timestamp_type == TimestampType::LogAppend)
            })
        };
        !stored.is_control()
            && stored.offsets() == self.offsets
            && stored.producer() == sent.producer()
            && stored_records.iter().all(is_sent)
    }
}

fn decode_batch(batch: &Batch) -> Option<Vec<Record>> {
    RecordBatchDecoder::decode(&mut batch.clone().into_bytes()).ok().map(|set| set.records)
}

/// The acknowledged batches of one partition.
#[derive(Debug, Default)]
pub struct PartitionLedger {
    /// By base offset and then by acknowledgement number, since an offset can be reused.
    batches: BTreeMap<(i64, u64), AckedBatch>,
}

impl PartitionLedger {
    /// Returns false for the acknowledgement of an idempotent retry, which adds no records.
    pub fn insert(&mut self, ack_number: u64, batch: AckedBatch) -> bool {
        let offset = batch.offsets.start;
        let mut same_offset = self.batches.range((offset, 0)..=(offset, u64::MAX));
        if batch.identity.is_some() && same_offset.any(|(_, it)| it.identity == batch.identity) {
            return false;
        }
        self.batches.insert((offset, ack_number), batch);
        true
    }

    /// The batches that were acknowledged before `ack_limit`, in offset order.
    pub fn list_batches(&self, ack_limit: u64) -> impl Iterator<Item = &AckedBatch> {
        self.batches.iter().filter(move |((_, number), _)| *number < ack_limit).map(|it| it.1)
    }

    pub fn has_ack_since(&self, ack_limit: u64) -> bool {
        self.batches.keys().any(|&(_, number)| number >= ack_limit)
    }

    /// The lowest offset of a batch that is not known to be deleted.
    pub fn get_first_live_offset(&self) -> Option<i64> {
        let first = self.batches.values().find(|batch| batch.status != BatchStatus::Deleted);
        first.map(|batch| batch.offsets.start)
    }

    /// Whether an election since the last audit may have truncated a batch.
    pub fn needs_audit(&self, current: Leadership) -> bool {
        self.batches.values().any(|batch| {
            matches!(batch.status, BatchStatus::Stored | BatchStatus::Unknown)
                && batch.held_under != Some(current)
        })
    }

    /// Updates the batches that were acknowledged before `ack_limit` and lie at or above
    /// `from_offset`, from a snapshot that was begun after that and reads from that offset.
    pub fn apply_snapshot(&mut self, log: &LogSnapshot, from_offset: i64, ack_limit: u64) {
        let epoch_ends =
            log.batches.iter().map(|it| (it.leader_epoch(), it.offsets().end)).collect();
        let mut outcomes = Vec::new();
        for (&(offset, ack_number), batch) in &mut self.batches {
            if batch.status == BatchStatus::Deleted {
                outcomes.push((BatchStatus::Deleted, batch));
            } else if ack_number < ack_limit && offset >= from_offset {
                outcomes.push((batch.classify(log, &epoch_ends), batch));
            }
        }
        // Of the batches that were given the same offset, at most one survived, even if they are
        // identical or the offset has been deleted since.
        outcomes.sort_by_key(|(status, batch)| {
            let previous =
                (batch.status != BatchStatus::Deleted, batch.status == BatchStatus::Lost);
            (*status, previous, batch.broker != log.leader)
        });
        let mut survivors = BTreeMap::new();
        for (mut status, batch) in outcomes {
            let Range { start, end } = batch.offsets;
            let previous = survivors.range(..end).next_back();
            let is_reused = previous.is_some_and(|(_, &previous_end)| previous_end > start);
            if is_reused && batch.status != BatchStatus::Deleted {
                status = BatchStatus::Lost;
            } else if !is_reused && status <= BatchStatus::Deleted {
                survivors.insert(start, end);
            }
            match status {
                BatchStatus::Stored => batch.held_under = Some((log.leader, log.leader_epoch)),
                BatchStatus::Deleted => batch.batch = None,
                BatchStatus::Unknown | BatchStatus::Lost => {}
            }
            batch.status = status;
        }
    }

    pub fn into_lost_batches(self) -> impl Iterator<Item = AckedBatch> {
        self.batches.into_values().filter(|batch| batch.status == BatchStatus::Lost)
    }
}

#[cfg(test)]
mod tests {
    use bytes::{Bytes, BytesMut};

    use super::BatchStatus::{Deleted, Lost, Stored, Unknown};
    use super::*;
    use crate::protocol::batch::blank_record;

    fn build_batch(values: &[&'static str]) -> Batch {
        let records = values.iter().zip(0..).map(|(value, offset)| Record {
            offset,
            sequence: offset as i32 - 1,
            value: Some(Bytes::from_static(value.as_bytes())),
            ..blank_record(None, 0)
        });
        Batch::encode(&records.collect::<Vec<_>>()).unwrap()
    }

    fn store_batch(batch: &Batch, offset: i64, epoch: i32) -> Batch {
        let mut bytes = BytesMut::new();
        batch.write_at(offset, epoch, &mut bytes);
        Batch::parse(bytes.freeze()).unwrap()
    }

    /// Each of `acks` is a broker, an offset and values. Broker 1 led epoch 0, and broker 2 epoch 1.
    fn build_ledger(acks: &[(NodeId, i64, &[&'static str])]) -> PartitionLedger {
        let mut ledger = PartitionLedger::default();
        for (ack_number, &(broker, offset, values)) in (0..).zip(acks) {
            let leadership = Some((broker, broker - 1));
            let batch = AckedBatch::new(build_batch(values), offset, (broker, "test"), leadership);
            ledger.insert(ack_number, batch);
        }
        ledger
    }

    /// Applies a log of broker 2 in epoch 1, and returns the statuses.
    fn audit(ledger: &mut PartitionLedger, log_end: i64, batches: &[Batch]) -> Vec<BatchStatus> {
        let batches = batches.to_vec();
        let log =
            LogSnapshot { leader: 2, leader_epoch: 1, high_watermark: log_end, log_end, batches };
        ledger.apply_snapshot(&log, 0, u64::MAX);
        ledger.list_batches(u64::MAX).map(|batch| batch.status).collect()
    }

    #[test]
    fn a_batch_whose_offset_holds_something_else_is_lost() {
        let marker = Batch::marker(Producer { id: 7, epoch: 0 }, true, 0, 0);
        for replacement in [build_batch(&["b"]), build_batch(&["a", "b"]), marker] {
            let mut ledger = build_ledger(&[(1, 0, &["a"])]);
            assert_eq!(audit(&mut ledger, 2, &[store_batch(&replacement, 0, 1)]), [Lost]);
        }
    }

    #[test]
    fn one_stored_batch_accounts_for_only_one_of_two_identical_acknowledgements() {
        let mut ledger = build_ledger(&[(1, 0, &["a"]), (2, 0, &["a"])]);
        let log = [store_batch(&build_batch(&["a"]), 0, 1)];
        assert_eq!(audit(&mut ledger, 1, &log), [Lost, Stored]);
        assert_eq!(audit(&mut ledger, 1, &[]), [Lost, Deleted]);
    }

    #[test]
    fn a_reused_offset_proves_a_loss_even_if_it_was_deleted_before_any_audit() {
        let mut ledger = build_ledger(&[(1, 0, &["a"]), (2, 0, &["b"])]);
        assert_eq!(audit(&mut ledger, 1, &[]), [Lost, Deleted]);
    }

    #[test]
    fn a_deletion_after_an_election_needs_proof() {
        let mut ledger = build_ledger(&[(1, 0, &["a"])]);
        let later = build_batch(&["b"]);
        assert_eq!(audit(&mut ledger, 2, &[store_batch(&later, 1, 1)]), [Unknown]);
        assert_eq!(audit(&mut ledger, 2, &[store_batch(&later, 1, 0)]), [Deleted]);
    }

    #[test]
    fn a_snapshot_says_nothing_about_a_later_acknowledgement() {
        let mut ledger = build_ledger(&[(2, 0, &["a"])]);
        let log = LogSnapshot {
            leader: 2,
            leader_epoch: 1,
            high_watermark: 0,
            log_end: 0,
            batches: vec![],
        };
        ledger.apply_snapshot(&log, 0, 0);
        assert_eq!(ledger.list_batches(1).next().unwrap().status, Unknown);
    }

    #[test]
    fn a_lost_batch_that_an_election_brings_back_is_stored() {
        let mut ledger = build_ledger(&[(1, 0, &["a"])]);
        assert_eq!(audit(&mut ledger, 0, &[]), [Lost]);
        assert_eq!(audit(&mut ledger, 1, &[store_batch(&build_batch(&["a"]), 0, 0)]), [Stored]);
    }
}
