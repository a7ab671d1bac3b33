//! Writes and reads.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use ackaudit::protocol::batch::Producer;
use anyhow::Result;
use bytes::{Bytes, BytesMut};
use kafka_protocol::messages::fetch_request::{FetchPartition, FetchTopic};
use kafka_protocol::messages::list_offsets_request::{ListOffsetsPartition, ListOffsetsTopic};
use kafka_protocol::messages::list_offsets_response::ListOffsetsPartitionResponse;
use kafka_protocol::messages::offset_for_leader_epoch_request::{
    OffsetForLeaderPartition, OffsetForLeaderTopic,
};
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::{
    FetchRequest, ListOffsetsRequest, OffsetForLeaderEpochRequest, ProduceRequest,
};
use kafka_protocol::records::{
    Compression, Record, RecordBatchDecoder, RecordBatchEncoder, RecordEncodeOptions, TimestampType,
};

use super::client::{Client, LEADER, Poller, apply_skew, error, target};
use super::script::{Corruption, Destination, Read, Sequence, Write, Writer};

const CONSUMER: i32 = -1;
const DEBUGGER: i32 = -2;
/// Records are stamped with their step, counted from an hour ago, so every marker is later. Much
/// older stamps would make Kafka roll a segment, at whose end a fetch stops.
static FIRST_STAMP_MS: LazyLock<i64> =
    LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap().as_millis() as i64 - 3_600_000);
const MARKER_STAMP: i64 = 1_000;

impl Client {
    pub async fn produce(&mut self, write: &Write) -> Result<String> {
        let producer = match write.writer {
            Writer::Plain => Producer::NONE,
            Writer::Idempotent => apply_skew(self.idempotent, write.skew),
            _ => apply_skew(self.transactional, write.skew),
        };
        let key = (producer.id, producer.epoch, write.destination.partition);
        let accepted = self.accepted.entry(key).or_default();
        let next = accepted.last().map_or(0, |(first, count)| first + count);
        let (first, count) = match write.sequence {
            Sequence::Next => (next, write.records),
            Sequence::Repeat(ago) => accepted.iter().rev().nth(ago).copied().unwrap_or((next, 1)),
            Sequence::Gap => (next + 2, write.records),
            Sequence::Zero => (0, write.records),
        };
        let data = PartitionProduceData::default()
            .with_index(write.destination.partition)
            .with_records(Some(self.batch(write, producer, first, count)?));
        let topic = TopicProduceData::default().with_name(self.name.clone().into());
        let request = ProduceRequest::default()
            .with_transactional_id(
                (write.writer == Writer::Transactional).then(|| self.name.clone().into()),
            )
            .with_acks(if write.corruption == Corruption::BadAcks { 2 } else { write.acks })
            .with_timeout_ms(30_000)
            .with_topic_data(vec![topic.with_partition_data(vec![data])]);
        let response = self
            .call(target(LEADER, write.destination.misdirected), &request, [10, 11, 12])
            .await?;
        let answer = &response.responses[0].partition_responses[0];
        if answer.error_code == 0 {
            self.accepted.entry(key).or_default().extend((first >= next).then_some((first, count)));
            if write.writer == Writer::Idempotent && producer.id == self.idempotent.id {
                self.idempotent = producer;
            }
            self.wait_for_replication(write.destination.partition).await?;
        }
        let hint = (answer.current_leader.leader_id.0, answer.current_leader.leader_epoch);
        Ok(format!(
            "{} at {}, sequence {first}, hint {hint:?}",
            error(answer.error_code),
            answer.base_offset
        ))
    }

    fn batch(&self, write: &Write, producer: Producer, first: i32, count: i32) -> Result<Bytes> {
        let record = |index: i32| Record {
            transactional: write.writer == Writer::Transactional,
            control: false,
            delete_horizon: false,
            partition_leader_epoch: -1,
            producer_id: producer.id,
            producer_epoch: producer.epoch,
            timestamp_type: TimestampType::Creation,
            offset: index.into(),
            sequence: if write.writer == Writer::Plain { index - 1 } else { first + index },
            timestamp: *FIRST_STAMP_MS + self.steps as i64 + i64::from(index),
            key: None,
            value: Some(match write.corruption {
                Corruption::Oversized => vec![0; 1_100_000].into(),
                _ => format!("{}.{index}", self.steps).into(),
            }),
            headers: Default::default(),
        };
        // Kafka needs more of an image for zstd than this project asks of one.
        let codecs = [Compression::None, Compression::Gzip, Compression::Snappy, Compression::Lz4];
        let compression = codecs
            [if write.corruption == Corruption::None { self.steps % codecs.len() } else { 0 }];
        let (records, mut bytes) = ((0..count).map(record).collect::<Vec<_>>(), BytesMut::new());
        RecordBatchEncoder::encode(
            &mut bytes,
            &records,
            &RecordEncodeOptions { version: 2, compression },
        )?;
        let length = bytes.len();
        match write.corruption {
            Corruption::Checksum => bytes[length - 2] ^= 1,
            Corruption::Truncated => bytes.truncate(length - 1),
            Corruption::TwoBatches => bytes.extend(bytes.clone()),
            _ => {}
        }
        Ok(bytes.freeze())
    }

    /// A broker hears of its election a moment before it acts on it.
    pub async fn wait_for_leadership(&mut self) -> Result<()> {
        let poller = Poller::new();
        for partition in 0..2 {
            let read = Read {
                destination: Destination { partition, misdirected: false },
                committed: false,
                leader_epoch: -1,
            };
            while self.position(read, -1, CONSUMER).await?.error_code != 0 {
                poller.sleep_or_time_out("the leader").await?;
            }
        }
        Ok(())
    }

    async fn wait_for_replication(&mut self, partition: i32) -> Result<()> {
        let destination = Destination { partition, misdirected: false };
        let (read, poller) =
            (Read { destination, committed: false, leader_epoch: -1 }, Poller::new());
        let end = self.position(read, -1, DEBUGGER).await?.offset;
        while self.position(read, -1, CONSUMER).await?.offset < end {
            poller.sleep_or_time_out("the high watermark").await?;
        }
        Ok(())
    }

    pub async fn fetch(
        &mut self,
        read: Read,
        offset: i64,
        last_epoch: i32,
        max_bytes: i32,
    ) -> Result<String> {
        // From version 11 a follower would answer, with a high watermark that lags by chance.
        let (versions, last_epoch) =
            if read.destination.misdirected { ([10; 3], -1) } else { ([12; 3], last_epoch) };
        let partition = FetchPartition::default()
            .with_partition(read.destination.partition)
            .with_current_leader_epoch(read.leader_epoch)
            .with_fetch_offset(offset)
            .with_last_fetched_epoch(last_epoch)
            .with_partition_max_bytes(max_bytes);
        let topic = FetchTopic::default().with_topic(self.name.clone().into());
        let request = FetchRequest::default()
            .with_isolation_level(read.committed.into())
            .with_topics(vec![topic.with_partitions(vec![partition])]);
        let response =
            self.call(target(LEADER, read.destination.misdirected), &request, versions).await?;
        let data = &response.responses[0].partitions[0];
        let batches =
            RecordBatchDecoder::decode_all(&mut data.records.clone().unwrap_or_default())?;
        let records = batches.iter().flat_map(|batch| &batch.records).map(|record| {
            let content = if record.control { &record.key } else { &record.value };
            let epochs = (record.partition_leader_epoch, record.producer_epoch);
            format!("{}{epochs:?}={:?}", record.offset, content.clone().unwrap_or_default())
        });
        let records: Vec<_> = records.collect();
        // Kafka may list aborts beyond what it returns, and clients ignore those.
        let last =
            batches.last().and_then(|batch| batch.records.last()).map_or(-1, |last| last.offset);
        let aborted =
            data.aborted_transactions.iter().flatten().map(|aborted| aborted.first_offset);
        Ok(format!(
            "{}, start {}, high {}, stable {}, diverged {:?}, aborted {:?}, {}",
            error(data.error_code),
            data.log_start_offset,
            data.high_watermark,
            data.last_stable_offset,
            (data.diverging_epoch.epoch, data.diverging_epoch.end_offset),
            aborted.filter(|&first| first <= last).collect::<Vec<_>>(),
            records.join(" "),
        ))
    }

    async fn position(
        &mut self,
        read: Read,
        timestamp: i64,
        replica: i32,
    ) -> Result<ListOffsetsPartitionResponse> {
        let partition = ListOffsetsPartition::default()
            .with_partition_index(read.destination.partition)
            .with_current_leader_epoch(read.leader_epoch)
            .with_timestamp(timestamp);
        let topic = ListOffsetsTopic::default().with_name(self.name.clone().into());
        let request = ListOffsetsRequest::default()
            .with_replica_id(replica.into())
            .with_isolation_level(read.committed.into())
            .with_topics(vec![topic.with_partitions(vec![partition])]);
        let mut response =
            self.call(target(LEADER, read.destination.misdirected), &request, [7, 9, 11]).await?;
        Ok(response.topics[0].partitions.remove(0))
    }

    pub async fn list_offsets(&mut self, read: Read, timestamp: i64) -> Result<String> {
        let timestamp = if timestamp < 0 { timestamp } else { *FIRST_STAMP_MS + timestamp };
        let found = self.position(read, timestamp, CONSUMER).await?;
        let (outcome, stamp) =
            (error(found.error_code), (found.timestamp - *FIRST_STAMP_MS).clamp(-1, MARKER_STAMP));
        Ok(format!("{outcome} at {}, epoch {}, stamped {stamp}", found.offset, found.leader_epoch))
    }

    pub async fn epoch_end(&mut self, read: Read, epoch: i32) -> Result<String> {
        let partition = OffsetForLeaderPartition::default()
            .with_partition(read.destination.partition)
            .with_current_leader_epoch(read.leader_epoch)
            .with_leader_epoch(epoch);
        let topic = OffsetForLeaderTopic::default().with_topic(self.name.clone().into());
        let request = OffsetForLeaderEpochRequest::default()
            .with_topics(vec![topic.with_partitions(vec![partition])]);
        let response =
            self.call(target(LEADER, read.destination.misdirected), &request, [2, 4, 4]).await?;
        let end = &response.topics[0].partitions[0];
        Ok(format!(
            "{}, epoch {} ends at {}",
            error(end.error_code),
            end.leader_epoch,
            end.end_offset
        ))
    }
}
