//! A leader's appends, for clients and for coordinators, and the wait for their replication.

use std::ops::Range;
use std::time::Duration;

use super::Broker;
use crate::log::{Admission, Content, Entry};
use crate::message::{Responder, WriteMarker};
use crate::metadata::PartitionId;
use crate::{Defect, Error, Result};
use ackaudit_protocol::batch::Batch;

/// With [`Defect::CorruptValue`], the batch that holds each multiple of this offset is damaged.
const CORRUPTION_PERIOD: i64 = 20;

impl Broker {
    /// Checks that this broker leads, with enough replicas in sync if the writer waits for them.
    pub fn check_writable(&self, partition: PartitionId, all_acks: bool) -> Result {
        let replica = self.leader(partition, -1)?;
        let too_few = all_acks && replica.state.isr.len() < replica.min_isr();
        if too_few { Err(Error::NotEnoughReplicas) } else { Ok(()) }
    }

    /// Appends a client's batch, or finds where it was appended before.
    pub fn append_records(
        &mut self,
        partition: PartitionId,
        mut batch: Batch,
        admission: Admission,
    ) -> Result<Range<i64>> {
        let log = &self.leader(partition, -1)?.log;
        let duplicate = log.producers.duplicate(&batch);
        match duplicate {
            Some(_) if self.settings.has(Defect::SkipDeduplication) => {}
            Some(offsets) => return Ok(offsets),
            None => {
                log.producers.check_producer(&batch, admission)?;
                if !self.settings.has(Defect::SkipSequenceCheck) {
                    log.producers.check_sequence(&batch)?;
                }
                log.producers.check_not_outside_transaction(&batch)?;
            }
        }
        if self.stored_bytes + batch.size() > self.settings.max_stored_bytes {
            return Err(Error::PolicyViolation);
        }
        if self.settings.has(Defect::CorruptValue) {
            batch = corrupted(batch, log.end());
        }
        self.append(partition, batch, Content::Records)
    }

    /// Appends a coordinator's record, and returns the offset after it. These may go a quarter
    /// past the cap on stored data, so that a full cluster can still be consumed.
    pub fn append_state(
        &mut self,
        partition: PartitionId,
        batch: Batch,
        content: Content,
        admission: Admission,
    ) -> Result<i64> {
        self.leader(partition, -1)?.log.producers.check_producer(&batch, admission)?;
        if self.stored_bytes - self.stored_bytes / 5 > self.settings.max_stored_bytes {
            return Err(Error::PolicyViolation);
        }
        Ok(self.append(partition, batch, content)?.end)
    }

    pub(super) fn write_marker(&mut self, write: WriteMarker, to: Responder<()>) {
        match self.append_marker(&write) {
            Ok(end) => {
                let timeout = self.settings.request_timeout;
                self.await_commit(write.partition, end, timeout, |broker, outcome| {
                    broker.answer(to, outcome);
                });
            }
            Err(error) => self.answer(to, Err(error)),
        }
    }

    fn append_marker(&mut self, write: &WriteMarker) -> Result<i64> {
        let WriteMarker { partition, producer, marker, .. } = *write;
        self.check_writable(partition, true)?;
        self.leader(partition, -1)?.log.producers.check_marker(write)?;
        let batch = Batch::marker(producer, marker.commit, marker.coordinator_epoch, self.now_ms());
        Ok(self.append(partition, batch, Content::Marker(marker))?.end)
    }

    fn append(&mut self, id: PartitionId, batch: Batch, content: Content) -> Result<Range<i64>> {
        let replica = self.leader_mut(id, -1)?;
        let offset = replica.log.end();
        let end = offset + i64::from(batch.record_count());
        let entry = Entry { offset, end, leader_epoch: replica.state.leader_epoch, batch, content };
        let size = entry.size();
        replica.log.append(entry, replica.config.flush_messages);
        self.stored_bytes += size;
        self.answer_followers(id);
        self.advance_high_watermark(id);
        self.touch(id);
        Ok(offset..end)
    }

    /// How a write that ends at `end` has fared, or `None` while it is still being replicated.
    /// An error here does not take the write back.
    pub fn commit_outcome(&self, partition: PartitionId, end: i64) -> Option<Result> {
        match self.leader(partition, -1) {
            Err(error) => Some(Err(error)),
            Ok(replica) if replica.log.high_watermark() < end => None,
            Ok(replica) if replica.maximal_isr().len() < replica.min_isr() => {
                Some(Err(Error::NotEnoughReplicasAfterAppend))
            }
            Ok(_) => Some(Ok(())),
        }
    }

    pub fn await_commit(
        &mut self,
        partition: PartitionId,
        end: i64,
        timeout: Duration,
        then: impl FnOnce(&mut Self, Result) + Send + 'static,
    ) {
        self.wait(
            vec![partition],
            timeout,
            (partition, end),
            |broker, &mut (partition, end)| broker.commit_outcome(partition, end).is_some(),
            |broker, (partition, end)| {
                let outcome = broker.commit_outcome(partition, end);
                then(broker, outcome.unwrap_or(Err(Error::RequestTimedOut)));
            },
        );
    }
}

/// Flips a bit in the last byte of the last record's value, which precedes its count of headers.
fn corrupted(batch: Batch, offset: i64) -> Batch {
    let is_due = offset % CORRUPTION_PERIOD + i64::from(batch.record_count()) >= CORRUPTION_PERIOD;
    let damaged = batch.edited(|records| {
        if let [.., last, _] = records {
            *last ^= 1;
        }
    });
    if is_due && damaged.scan(|_| {}).is_ok() { damaged } else { batch }
}
