//! The final read of a partition.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use tokio::time::Instant;

use super::TrialContext;
use crate::cluster::{ReadEnd, StoredRecord};
use crate::history::{Action, Event, Offset, Partition, RecordId, TopicId};

/// The identity of a record, as read from its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub record: Option<RecordId>,
    /// The bytes differ from those that the sender of this id writes.
    pub corrupt: bool,
}

/// For each partition that a nemesis truncated: its new log start offset, and every record below.
pub(super) type DeletedRecords = Mutex<BTreeMap<(TopicId, Partition), (Offset, Vec<StoredRecord>)>>;

impl TrialContext {
    /// Deletes every record of a partition, and returns the new log start offset. It reads them
    /// first, so that the final read still covers the whole log.
    pub async fn delete_records(&self, topic: TopicId, partition: Partition) -> Result<Offset> {
        let mut records = Vec::new();
        let ReadEnd { ends, read_from, read_to } =
            self.read_partition(topic, partition, |record| records.push(record)).await?;
        ensure!(
            read_from == 0 && ends.stable == read_to,
            "partition {partition} has deleted or undecided records below offset {read_to}"
        );
        self.deleted_records.lock().insert((topic, partition), (read_to, records));
        let detail = format!("records of partition {partition} below offset {read_to} deleted");
        self.record_fault(Action::DeleteRecords, None, detail);
        self.cluster.admin().delete_records(self.topic_name(topic), partition, read_to).await?;
        Ok(read_to)
    }

    /// Waits for replication and for open transactions, then passes every record to `sink`,
    /// including those that [`Self::delete_records`] removed.
    pub async fn read_partition(
        &self,
        topic: TopicId,
        partition: Partition,
        mut sink: impl FnMut(StoredRecord),
    ) -> Result<ReadEnd> {
        let timeout = self.limits.nemesis_timeout.unwrap_or(self.limits.final_read_timeout);
        let deadline = Instant::now() + timeout;
        let deleted = self.deleted_records.lock().get(&(topic, partition)).cloned();
        let (deleted_to, deleted) = deleted.unwrap_or_default();
        deleted.into_iter().for_each(&mut sink);
        let skip_deleted = |record: StoredRecord| {
            if record.offset >= deleted_to {
                sink(record);
            }
        };
        let end = self
            .cluster
            .admin()
            .read(self.topic_name(topic), partition, deadline, skip_deleted)
            .await?;
        Ok(if end.read_from <= deleted_to { ReadEnd { read_from: 0, ..end } } else { end })
    }

    /// Records every record of a partition and its end offsets. Fails if the read is incomplete.
    pub async fn record_partition(
        &self,
        topic: TopicId,
        partition: Partition,
        identify: impl Fn(&StoredRecord) -> Identity,
    ) -> Result<()> {
        let record_stored = |stored: StoredRecord| {
            let Identity { record, corrupt } = identify(&stored);
            let StoredRecord { offset, producer, state, .. } = stored;
            self.record(Event::Stored {
                topic,
                partition,
                offset,
                record,
                corrupt,
                state,
                producer,
            });
        };
        let ReadEnd { ends, read_from, read_to } =
            self.read_partition(topic, partition, record_stored).await?;
        let name = format!("partition {partition} of {}", self.topic_name(topic));
        // Without a `PartitionEnd`, the checker does not treat an absent record as lost.
        ensure!(read_from == 0, "retention has removed the first {read_from} offsets of {name}");
        let (stable, log_end) = (ends.stable, ends.log_end);
        self.record(Event::PartitionEnd { topic, partition, read_to, stable, log_end });
        ensure!(
            stable >= ends.high_watermark,
            "a transaction is still open at offset {stable} of {name}"
        );
        ensure!(
            read_to == log_end,
            "the final read of {name} stopped at offset {read_to} of {log_end}"
        );
        Ok(())
    }
}
