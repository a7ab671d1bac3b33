//! Reads a partition's end offsets and records from its leader.

mod snapshot;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use kafka_protocol::ResponseError;
use kafka_protocol::messages::fetch_request::{FetchPartition, FetchTopic};
use kafka_protocol::messages::fetch_response::PartitionData;
use kafka_protocol::messages::list_offsets_request::{ListOffsetsPartition, ListOffsetsTopic};
use kafka_protocol::messages::{BrokerId, FetchRequest, ListOffsetsRequest};
use tokio::time::Instant;

use super::records::{LogReader, StoredRecord};
use super::retry::{back_off, default_deadline, retry};
use super::routing::{Destination, Route};
use super::{Admin, check_error_code, to_topic_name};
use crate::history::NodeId;
pub use snapshot::LogSnapshot;

const MAX_FETCH_BYTES: i32 = 4 * 1024 * 1024;

/// Long enough for an election, and short enough for a caller that polls.
const ENDS_TIMEOUT: Duration = Duration::from_secs(5);

/// The end offsets of a partition, all from one leader in one epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ends {
    /// The last stable offset: every transaction below it is decided.
    pub stable: i64,
    pub high_watermark: i64,
    pub log_end: i64,
}

impl Ends {
    /// Whether every record is replicated, and no transaction is open.
    pub fn agree(&self) -> bool {
        self.stable == self.high_watermark && self.high_watermark == self.log_end
    }
}

/// The range of a final read. It is complete if the ends agree and `read_to` equals them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReadEnd {
    pub ends: Ends,
    /// The log start offset, which is above zero if records were deleted.
    pub read_from: i64,
    pub read_to: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fetched {
    /// Committed and aborted records, up to the first record of an open transaction.
    pub records: Vec<StoredRecord>,
    /// The offset for the next fetch.
    pub next_offset: i64,
}

#[derive(Clone, Copy)]
enum OffsetSpec {
    LogStart,
    LastStable,
    HighWatermark,
    LogEnd,
}

/// Sends requests for one partition to one leader.
#[derive(Clone, Copy)]
struct LeaderClient<'a> {
    admin: &'a Admin,
    topic: &'a str,
    partition: i32,
    leader: Destination,
}

impl Admin {
    /// The end offsets of a partition. After an election, this waits until the new leader's high
    /// watermark has reached the start of its epoch.
    pub async fn ends(&self, topic: &str, partition: i32) -> Result<Ends> {
        let attempt = || self.with_leader(topic, partition, LeaderClient::get_ends);
        retry(Instant::now() + ENDS_TIMEOUT, attempt)
            .await
            .with_context(|| format!("cannot find the end of {topic}-{partition}"))
    }

    pub(super) async fn get_high_watermark(&self, topic: &str, partition: i32) -> Result<i64> {
        self.with_leader(topic, partition, |leader| leader.list_offset(OffsetSpec::HighWatermark))
            .await
    }

    /// Whether `broker` acts as the partition's leader. Its metadata can be ahead of that.
    pub(super) async fn is_acting_leader(
        &self,
        broker: NodeId,
        topic: &str,
        partition: i32,
    ) -> Result<bool> {
        let leader = Destination { broker, leader_epoch: -1 };
        let client = LeaderClient { admin: self, topic, partition, leader };
        match client.list_offset(OffsetSpec::LogStart).await {
            Err(error) if error.is::<ResponseError>() => Ok(false),
            result => result.map(|_| true),
        }
    }

    /// The decided records from `from_offset` on. It makes one attempt, and does not wait for
    /// records. With a cached leader and at most 4 MiB to read, that is one request.
    pub async fn fetch(&self, topic: &str, partition: i32, from_offset: i64) -> Result<Fetched> {
        self.with_leader(topic, partition, |leader| leader.fetch_decided(from_offset))
            .await
            .with_context(|| format!("cannot fetch from {topic}-{partition}"))
    }

    /// The final read. Waits until the ends agree or `deadline` passes, and then passes every
    /// record below the high watermark to `sink`, in offset order.
    pub async fn read(
        &self,
        topic: &str,
        partition: i32,
        deadline: impl Into<Instant>,
        mut sink: impl FnMut(StoredRecord),
    ) -> Result<ReadEnd> {
        let deadline = deadline.into();
        let read = async {
            let ends = self.wait_for_stable_ends(topic, partition, deadline).await?;
            let read_from = retry(default_deadline(), || {
                self.with_leader(topic, partition, |leader| {
                    leader.list_offset(OffsetSpec::LogStart)
                })
            })
            .await?;
            let mut reader = LogReader::new(read_from);
            self.scan_with_retries((topic, partition), &mut reader, ends.high_watermark, &mut sink)
                .await?;
            let read_to = reader.position;
            reader.finish(&mut sink);
            anyhow::Ok(ReadEnd { ends, read_from, read_to })
        };
        read.await.with_context(|| format!("cannot read {topic}-{partition}"))
    }

    async fn wait_for_stable_ends(
        &self,
        topic: &str,
        partition: i32,
        deadline: Instant,
    ) -> Result<Ends> {
        let start = Instant::now();
        loop {
            // Verdicts depend on these offsets, so all reachable brokers confirm the leader again.
            self.routes.invalidate(&Route::to_leader(topic, partition));
            let attempt = || self.with_leader(topic, partition, LeaderClient::get_ends);
            let ends = retry(deadline, attempt).await?;
            if ends.agree() || Instant::now() >= deadline {
                return Ok(ends);
            }
            back_off(start).await;
        }
    }

    /// Scans to `end_offset` across leader changes. The timeout restarts whenever it advances.
    async fn scan_with_retries(
        &self,
        (topic, partition): (&str, i32),
        reader: &mut LogReader,
        end_offset: i64,
        sink: &mut impl FnMut(StoredRecord),
    ) -> Result<()> {
        let (start, mut deadline) = (Instant::now(), default_deadline());
        loop {
            let position = reader.position;
            let scan =
                self.with_leader(topic, partition, |leader| leader.scan(reader, end_offset, sink));
            match scan.await {
                Err(_) if reader.position > position => deadline = default_deadline(),
                Err(_) if Instant::now() < deadline => back_off(start).await,
                result => return result,
            }
        }
    }

    async fn with_leader<'a, T, F>(
        &'a self,
        topic: &'a str,
        partition: i32,
        operation: impl FnOnce(LeaderClient<'a>) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let route = Route::to_leader(topic, partition);
        self.with_route(&route, |leader| {
            operation(LeaderClient { admin: self, topic, partition, leader })
        })
        .await
    }
}

impl LeaderClient<'_> {
    /// Queries in ascending order, so that a concurrent write can only make the ends disagree.
    async fn get_ends(self) -> Result<Ends> {
        Ok(Ends {
            stable: self.list_offset(OffsetSpec::LastStable).await?,
            high_watermark: self.list_offset(OffsetSpec::HighWatermark).await?,
            log_end: self.list_offset(OffsetSpec::LogEnd).await?,
        })
    }

    async fn fetch_decided(self, from_offset: i64) -> Result<Fetched> {
        let (mut reader, mut records) = (LogReader::new(from_offset), Vec::new());
        let mut sink = |record| records.push(record);
        match self.fetch_batches(from_offset).await {
            Ok(data) => {
                reader.feed(&data.records.unwrap_or_default(), data.high_watermark, &mut sink)?;
                self.scan(&mut reader, data.high_watermark, &mut sink).await?;
            }
            // An offset beyond the log end has no records yet. One below the log start is an error.
            Err(error)
                if error.downcast_ref() == Some(&ResponseError::OffsetOutOfRange)
                    && self.list_offset(OffsetSpec::LogStart).await? <= from_offset => {}
            Err(error) => return Err(error),
        }
        Ok(Fetched { records, next_offset: reader.get_delivered_offset() })
    }

    async fn scan(
        self,
        reader: &mut LogReader,
        end_offset: i64,
        sink: &mut impl FnMut(StoredRecord),
    ) -> Result<()> {
        while reader.position < end_offset {
            let offset = reader.position;
            let batches = self.fetch_batches(offset).await?.records.unwrap_or_default();
            reader.feed(&batches, end_offset, sink)?;
            ensure!(
                reader.position > offset,
                "the leader returned no batch at offset {offset}, below the end at {end_offset}"
            );
        }
        Ok(())
    }

    async fn list_offset(self, spec: OffsetSpec) -> Result<i64> {
        const EARLIEST: i64 = -2;
        const LATEST: i64 = -1;
        // A consumer gets an error while a new leader's high watermark lags. The debugging replica
        // id gets the log end offset.
        const CONSUMER_ID: BrokerId = BrokerId(-1);
        const DEBUGGING_ID: BrokerId = BrokerId(-2);
        let (timestamp, replica_id, is_read_committed) = match spec {
            OffsetSpec::LogStart => (EARLIEST, CONSUMER_ID, false),
            OffsetSpec::LastStable => (LATEST, CONSUMER_ID, true),
            OffsetSpec::HighWatermark => (LATEST, CONSUMER_ID, false),
            OffsetSpec::LogEnd => (LATEST, DEBUGGING_ID, false),
        };
        let partition = ListOffsetsPartition::default()
            .with_partition_index(self.partition)
            .with_current_leader_epoch(self.leader.leader_epoch)
            .with_timestamp(timestamp);
        let topic = ListOffsetsTopic::default()
            .with_name(to_topic_name(self.topic))
            .with_partitions(vec![partition]);
        let request = ListOffsetsRequest::default()
            .with_replica_id(replica_id)
            .with_isolation_level(is_read_committed.into())
            .with_topics(vec![topic]);
        let response = self.admin.call(self.leader.broker, &request, 7).await?;
        let result = response.topics.iter().flat_map(|topic| &topic.partitions).next();
        let result = result.context("the ListOffsets response is empty")?;
        check_error_code(result.error_code)?;
        ensure!(result.offset >= 0, "the ListOffsets response has no offset");
        Ok(result.offset)
    }

    async fn fetch_batches(self, offset: i64) -> Result<PartitionData> {
        let partition = FetchPartition::default()
            .with_partition(self.partition)
            .with_current_leader_epoch(self.leader.leader_epoch)
            .with_fetch_offset(offset)
            .with_partition_max_bytes(MAX_FETCH_BYTES);
        let topic = FetchTopic::default()
            .with_topic(to_topic_name(self.topic))
            .with_partitions(vec![partition]);
        let request =
            FetchRequest::default().with_max_bytes(MAX_FETCH_BYTES).with_topics(vec![topic]);
        let response = self.admin.call(self.leader.broker, &request, 12).await?;
        check_error_code(response.error_code)?;
        let data = response.responses.into_iter().flat_map(|topic| topic.partitions).next();
        let data = data.context("the Fetch response is empty")?;
        check_error_code(data.error_code)?;
        Ok(data)
    }
}
