//! Reads a partition's batches, transaction markers included, from one leader in one epoch.

use anyhow::{Result, ensure};

use super::{Admin, LeaderClient, OffsetSpec, Route};
use crate::history::NodeId;
use crate::protocol::batch::Batch;

#[derive(Clone, Debug)]
pub struct LogSnapshot {
    pub leader: NodeId,
    pub leader_epoch: i32,
    pub high_watermark: i64,
    pub log_end: i64,
    /// In offset order, up to the high watermark. No client can read further.
    pub batches: Vec<Batch>,
}

impl Admin {
    /// Makes one attempt to read from `from_offset`, or from the log start if that is higher. All
    /// reachable brokers must name the same leader.
    pub async fn read_snapshot(
        &self,
        topic: &str,
        partition: i32,
        from_offset: i64,
    ) -> Result<LogSnapshot> {
        self.routes.invalidate(&Route::to_leader(topic, partition));
        self.with_leader(topic, partition, |leader| leader.read_snapshot(from_offset)).await
    }
}

impl LeaderClient<'_> {
    async fn read_snapshot(self, from_offset: i64) -> Result<LogSnapshot> {
        let ends = self.get_ends().await?;
        let mut offset = self.list_offset(OffsetSpec::LogStart).await?.max(from_offset);
        let mut batches = Vec::new();
        while offset < ends.high_watermark {
            let log = self.fetch_batches(offset).await?.records.unwrap_or_default();
            batches.extend(Batch::split_log(log));
            let next_offset = batches.last().map_or(offset, |batch| batch.offsets().end);
            ensure!(next_offset > offset, "the leader returned no batch at offset {offset}");
            offset = next_offset;
        }
        Ok(LogSnapshot {
            leader: self.leader.broker,
            leader_epoch: self.leader.leader_epoch,
            high_watermark: ends.high_watermark,
            log_end: ends.log_end,
            batches,
        })
    }
}
