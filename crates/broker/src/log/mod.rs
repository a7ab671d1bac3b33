//! One replica's log. Replicas share the bytes of a batch, but never the list of batches.

mod compaction;
mod producers;

use std::sync::Arc;

pub use producers::{Admission, Producers};

use super::group::GroupRecord;
use super::transaction::Transaction;
use ackaudit_protocol::batch::Batch;

/// What an entry costs beyond its batch: its place in three logs, and the request around it.
const ENTRY_OVERHEAD_BYTES: usize = 300;

#[derive(Debug, Clone)]
pub struct Entry {
    pub offset: i64,
    /// The offset after the last record.
    pub end: i64,
    pub leader_epoch: i32,
    pub batch: Batch,
    pub content: Content,
}

/// What a batch means to brokers. Coordinators keep their records here, beside a blank batch.
#[derive(Debug, Clone)]
pub enum Content {
    Records,
    Marker(Marker),
    Group(Arc<GroupRecord>),
    Transaction(Arc<Transaction>),
}

#[derive(Debug, Clone, Copy)]
pub struct Marker {
    pub commit: bool,
    pub coordinator_epoch: i32,
}

/// The offset at which a leader epoch ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EpochEnd {
    pub epoch: i32,
    pub end: i64,
}

#[derive(Debug, Default)]
pub struct Log {
    entries: Vec<Entry>,
    /// Each leader epoch with its first offset, both rising.
    epochs: Vec<(i32, i64)>,
    pub producers: Producers,
    /// The log start offset. Entries below it are hidden from clients but kept, because producer
    /// state is rebuilt from them.
    start: i64,
    high_watermark: i64,
    /// The high watermark that a restart finds on disk.
    checkpoint: i64,
    /// What lies below this offset survives a power loss.
    flushed: i64,
    size: usize,
}

impl EpochEnd {
    /// Whether a reader whose next offset is `offset`, after a record of `last_epoch`, has records
    /// that the log does not. `self` is the log's end of `last_epoch`.
    pub fn is_divergence(self, offset: i64, last_epoch: i32) -> bool {
        self.epoch < last_epoch || self.end < offset
    }
}

impl Entry {
    pub fn size(&self) -> usize {
        self.batch.size() + ENTRY_OVERHEAD_BYTES
    }
}

impl Log {
    pub fn start(&self) -> i64 {
        self.start
    }

    /// Advances the log start offset to `offset`, but not beyond the high watermark.
    pub fn advance_start(&mut self, offset: i64) {
        self.start = self.start.max(offset.min(self.high_watermark));
    }

    pub fn end(&self) -> i64 {
        self.entries.last().map_or(0, |entry| entry.end)
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn high_watermark(&self) -> i64 {
        self.high_watermark
    }

    pub fn set_high_watermark(&mut self, offset: i64) {
        self.high_watermark = offset.clamp(self.start, self.end());
        self.producers.forget_replicated_markers(self.high_watermark);
    }

    /// The last stable offset, below which every transaction is decided.
    pub fn stable_offset(&self) -> i64 {
        self.producers
            .first_unstable_offset()
            .unwrap_or(i64::MAX)
            .clamp(self.start, self.high_watermark)
    }

    /// Appends an entry whose offsets are already assigned, and flushes once `flush_messages`
    /// records are unflushed.
    pub fn append(&mut self, entry: Entry, flush_messages: i64) {
        self.begin_epoch(entry.leader_epoch, entry.offset);
        self.producers.apply(&entry);
        self.size += entry.size();
        self.entries.push(entry);
        if self.end() - self.flushed >= flush_messages {
            self.flush();
        }
    }

    /// The entries that hold offsets from `from` up to `until`.
    pub fn range(&self, from: i64, until: i64) -> &[Entry] {
        let rest = &self.entries[self.entries.partition_point(|entry| entry.end <= from)..];
        let count = if from < until { rest.partition_point(|entry| entry.end <= until) } else { 0 };
        &rest[..count]
    }

    /// As much of a range as fits in `max_bytes`, but at least one entry if `force_one`.
    pub fn read(&self, from: i64, until: i64, max_bytes: usize, force_one: bool) -> &[Entry] {
        let range = self.range(from, until);
        let mut bytes = 0;
        let fits = |entry: &&Entry| {
            bytes += entry.batch.size();
            bytes <= max_bytes
        };
        let count = range.iter().take_while(fits).count();
        &range[..count.max(force_one.into()).min(range.len())]
    }

    /// Drops every batch that reaches `offset`, and all that was derived from them.
    pub fn truncate(&mut self, offset: i64) {
        if offset < self.end() {
            self.entries.truncate(self.entries.partition_point(|entry| entry.end <= offset));
            self.size = self.entries.iter().map(Entry::size).sum();
            self.producers = Producers::replay(&self.entries);
        }
        let end = self.end();
        self.epochs.retain(|&(_, start)| start < end);
        self.start = self.start.min(end);
        self.flushed = self.flushed.min(end);
        self.set_high_watermark(self.high_watermark);
    }

    /// Notes that an epoch starts at `start`, in place of any that wrote nothing.
    pub fn begin_epoch(&mut self, epoch: i32, start: i64) {
        if self.last_epoch() != Some(epoch) {
            self.epochs.retain(|&(older, first)| older < epoch && first < start);
            self.epochs.push((epoch, start));
        }
    }

    pub fn last_epoch(&self) -> Option<i32> {
        self.epochs.last().map(|&(epoch, _)| epoch)
    }

    /// The leader epoch at the log start offset.
    pub fn first_epoch(&self) -> Option<i32> {
        let count = self.epochs.partition_point(|&(_, first)| first <= self.start);
        self.epochs.get(count.saturating_sub(1)).map(|&(epoch, _)| epoch)
    }

    /// The end of the latest epoch here that is no later than `epoch`. There is none if `epoch`
    /// is later than any in this log.
    pub fn epoch_end(&self, epoch: i32) -> Option<EpochEnd> {
        if self.last_epoch() == Some(epoch) {
            return Some(EpochEnd { epoch, end: self.end() });
        }
        let (earlier, later) =
            self.epochs.split_at(self.epochs.partition_point(|&(known, _)| known <= epoch));
        let &(_, end) = later.first().filter(|_| epoch >= 0)?;
        Some(EpochEnd { epoch: earlier.last().map_or(epoch, |&(known, _)| known), end })
    }

    /// [`Self::epoch_end`] as clients see it, without the epochs below the log start offset.
    pub fn visible_epoch_end(&self, epoch: i32) -> Option<EpochEnd> {
        let found = self.epoch_end(epoch)?;
        let is_deleted = Some(epoch) < self.first_epoch();
        Some(if is_deleted { EpochEnd { epoch, end: found.end.max(self.start) } } else { found })
    }

    pub fn flush(&mut self) {
        self.flushed = self.end();
    }

    pub fn write_checkpoint(&mut self) {
        self.checkpoint = self.high_watermark;
    }

    /// Loses what lived only in the broker's memory. The page cache survives.
    pub fn crash(&mut self) {
        self.producers = Producers::replay(&self.entries);
        self.set_high_watermark(self.checkpoint);
    }

    /// Loses what was appended since `offset`, unless it was flushed.
    pub fn drop_unflushed(&mut self, offset: i64) {
        self.truncate(offset.max(self.flushed));
    }
}
