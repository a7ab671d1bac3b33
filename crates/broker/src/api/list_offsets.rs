//! Questions about positions in a log: ListOffsets and OffsetForLeaderEpoch.

use kafka_protocol::messages::list_offsets_request::ListOffsetsPartition;
use kafka_protocol::messages::list_offsets_response::{
    ListOffsetsPartitionResponse, ListOffsetsTopicResponse,
};
use kafka_protocol::messages::offset_for_leader_epoch_response::{
    EpochEndOffset, OffsetForLeaderTopicResult,
};
use kafka_protocol::messages::{
    ListOffsetsRequest, ListOffsetsResponse, OffsetForLeaderEpochRequest,
    OffsetForLeaderEpochResponse,
};

use super::Reply;
use super::fetch::READ_COMMITTED;
use crate::log::{EpochEnd, Log};
use crate::node::Broker;
use crate::{Error, Result, code};

const CONSUMER_REPLICA_ID: i32 = -1;
/// May ask any replica, and is told of records above the high watermark.
const DEBUGGING_REPLICA_ID: i32 = -2;

const LATEST: i64 = -1;
const EARLIEST: i64 = -2;
const MAX_TIMESTAMP: i64 = -3;
const EARLIEST_LOCAL: i64 = -4;
const LATEST_TIERED: i64 = -5;
const EARLIEST_PENDING_UPLOAD: i64 = -6;

#[derive(Clone, Copy)]
struct Position {
    offset: i64,
    leader_epoch: i32,
    timestamp: i64,
}

const UNKNOWN_POSITION: Position = Position { offset: -1, leader_epoch: -1, timestamp: -1 };

impl Broker {
    pub(super) fn list_offsets(&mut self, request: ListOffsetsRequest, reply: Reply) {
        let topics = request.topics.iter().map(|topic| {
            let partitions = topic.partitions.iter().map(|requested| {
                let found = check_version(requested.timestamp, reply.version)
                    .and_then(|()| self.find_position(&request, &topic.name, requested));
                let position = found.unwrap_or(UNKNOWN_POSITION);
                let error = match found {
                    Err(Error::OffsetNotAvailable) if reply.version < 5 => {
                        Err(Error::LeaderNotAvailable)
                    }
                    _ => found,
                };
                ListOffsetsPartitionResponse::default()
                    .with_partition_index(requested.partition_index)
                    .with_error_code(code(&error))
                    .with_offset(position.offset)
                    .with_timestamp(position.timestamp)
                    .with_leader_epoch(if reply.version < 4 { -1 } else { position.leader_epoch })
            });
            ListOffsetsTopicResponse::default()
                .with_name(topic.name.clone())
                .with_partitions(partitions.collect())
        });
        let response = ListOffsetsResponse::default().with_topics(topics.collect());
        self.respond(&reply, &response);
    }

    fn find_position(
        &self,
        request: &ListOffsetsRequest,
        topic: &str,
        requested: &ListOffsetsPartition,
    ) -> Result<Position> {
        let id = self.image.find(topic, requested.partition_index)?;
        let replica = match request.replica_id.0 {
            DEBUGGING_REPLICA_ID => self.replica(id, requested.current_leader_epoch)?,
            _ => self.leader(id, requested.current_leader_epoch)?,
        };
        let log = &replica.log;
        let end = match (request.replica_id.0, request.isolation_level) {
            (CONSUMER_REPLICA_ID, READ_COMMITTED) => log.stable_offset(),
            (CONSUMER_REPLICA_ID, _) => log.high_watermark(),
            _ => log.end(),
        };
        // A new leader's high watermark may be behind the one that its predecessor gave out.
        let epoch_start = replica.leadership.as_ref().map_or(0, |leader| leader.epoch_start);
        let or_unavailable = |position| {
            let lags =
                request.replica_id == CONSUMER_REPLICA_ID && log.high_watermark() < epoch_start;
            if lags { Err(Error::OffsetNotAvailable) } else { Ok(position) }
        };
        let found = match requested.timestamp {
            LATEST => {
                let leader_epoch = replica.state.leader_epoch;
                return or_unavailable(Position { offset: end, leader_epoch, ..UNKNOWN_POSITION });
            }
            EARLIEST | EARLIEST_LOCAL => {
                let leader_epoch = log.first_epoch().unwrap_or(-1);
                return Ok(Position { offset: log.start(), leader_epoch, ..UNKNOWN_POSITION });
            }
            MAX_TIMESTAMP => {
                let entries = log.range(log.start(), i64::MAX);
                let latest = entries.iter().map(|entry| entry.batch.max_timestamp()).max();
                latest.and_then(|latest| find_first_at_timestamp(log, latest))
            }
            // There is no tiered storage.
            LATEST_TIERED | EARLIEST_PENDING_UPLOAD => return Ok(UNKNOWN_POSITION),
            timestamp => find_first_at_timestamp(log, timestamp),
        };
        found
            .filter(|found| found.offset < end)
            .map_or_else(|| or_unavailable(UNKNOWN_POSITION), Ok)
    }

    pub(super) fn offset_for_leader_epoch(
        &mut self,
        request: OffsetForLeaderEpochRequest,
        reply: Reply,
    ) {
        let topics = request.topics.iter().map(|topic| {
            let partitions = topic.partitions.iter().map(|requested| {
                let found = (self.image.find(&topic.topic, requested.partition))
                    .and_then(|id| self.leader(id, requested.current_leader_epoch))
                    .map(|replica| replica.log.visible_epoch_end(requested.leader_epoch));
                let answer = found.ok().flatten().unwrap_or(EpochEnd { epoch: -1, end: -1 });
                EpochEndOffset::default()
                    .with_partition(requested.partition)
                    .with_error_code(code(&found))
                    .with_leader_epoch(answer.epoch)
                    .with_end_offset(answer.end)
            });
            OffsetForLeaderTopicResult::default()
                .with_topic(topic.topic.clone())
                .with_partitions(partitions.collect())
        });
        let response = OffsetForLeaderEpochResponse::default().with_topics(topics.collect());
        self.respond(&reply, &response);
    }
}

/// Negative timestamps are codes, each of which arrived with some version.
fn check_version(timestamp: i64, version: i16) -> Result {
    let first_version = match timestamp {
        EARLIEST.. => 0,
        MAX_TIMESTAMP => 7,
        EARLIEST_LOCAL => 8,
        LATEST_TIERED => 9,
        EARLIEST_PENDING_UPLOAD => 11,
        _ => i16::MAX,
    };
    if version >= first_version { Ok(()) } else { Err(Error::UnsupportedVersion) }
}

/// The first record from the log start offset on whose timestamp is at least `timestamp`.
fn find_first_at_timestamp(log: &Log, timestamp: i64) -> Option<Position> {
    let entries = log.range(log.start(), i64::MAX).iter();
    entries.filter(|entry| entry.batch.max_timestamp() >= timestamp).find_map(|entry| {
        let mut first = None;
        let scanned = entry.batch.scan(|record| {
            let (offset, leader_epoch) = (entry.offset + record.offset_delta, entry.leader_epoch);
            if first.is_none() && record.timestamp >= timestamp && offset >= log.start() {
                first = Some(Position { offset, leader_epoch, timestamp: record.timestamp });
            }
        });
        scanned.ok().and(first)
    })
}
