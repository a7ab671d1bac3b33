//! Fetch, for consumers. Followers fetch with messages of their own.

use kafka_protocol::messages::fetch_request::{FetchPartition, FetchTopic};
use kafka_protocol::messages::fetch_response::{
    AbortedTransaction, EpochEndOffset, FetchableTopicResponse, LeaderIdAndEpoch, NodeEndpoint,
    PartitionData,
};
use kafka_protocol::messages::{FetchRequest, FetchResponse};

use super::Reply;
use crate::log::{Entry, EpochEnd, Log};
use crate::metadata::PartitionId;
use crate::node::Broker;
use crate::{Defect, Error, Result, millis};

pub const READ_COMMITTED: i8 = 1;
const FIRST_FROM_FOLLOWERS: i16 = 11;
const FIRST_WITH_TOPIC_IDS: i16 = 13;
const FIRST_WITH_LEADER_HINTS: i16 = 16;
/// Kafka's default `fetch.max.bytes`.
const MAX_RESPONSE_BYTES: i32 = 55 << 20;

struct Fetch {
    request: FetchRequest,
    reply: Reply,
    /// The request's partitions, in its order.
    partitions: Vec<Result<PartitionId>>,
}

/// What one partition has for a consumer.
struct Read<'a> {
    log: &'a Log,
    entries: &'a [Entry],
    diverged: Option<EpochEnd>,
}

impl Read<'_> {
    fn size(&self) -> usize {
        self.entries.iter().map(|entry| entry.batch.size()).sum()
    }
}

fn list_partitions(request: &FetchRequest) -> impl Iterator<Item = (&FetchTopic, &FetchPartition)> {
    request.topics.iter().flat_map(|topic| topic.partitions.iter().map(move |one| (topic, one)))
}

impl Broker {
    pub(super) fn fetch(&mut self, request: FetchRequest, reply: Reply) {
        if !(0..=READ_COMMITTED).contains(&request.isolation_level) || request.session_epoch > 0 {
            // No session is ever granted, which Kafka too may do, so there is none to continue.
            let error = match request.session_epoch {
                1.. => Error::FetchSessionIdNotFound,
                _ => Error::UnknownServerError,
            };
            return self.respond(&reply, &FetchResponse::default().with_error_code(error.code()));
        }
        let find = |(topic, one): (&FetchTopic, &FetchPartition)| match reply.version {
            FIRST_WITH_TOPIC_IDS.. => self.image.find_by_id(topic.topic_id, one.partition),
            _ => self.image.find(&topic.topic, one.partition),
        };
        let partitions: Vec<_> = list_partitions(&request).map(find).collect();
        let watched = partitions.iter().flatten().copied().collect();
        let timeout = millis(request.max_wait_ms);
        let fetch = Fetch { request, reply, partitions };
        self.wait(watched, timeout, fetch, is_ready, |broker, fetch| {
            let response = broker.fetch_response(&fetch);
            broker.respond(&fetch.reply, &response);
        });
    }

    /// Reads the partitions in order, until the response is full. The first batch always fits.
    fn read_all(&self, fetch: &Fetch) -> Vec<Result<Read<'_>>> {
        let max_bytes = fetch.request.max_bytes.clamp(0, MAX_RESPONSE_BYTES) as usize;
        let mut taken = 0;
        let read = |(id, (_, requested)): (&Result<PartitionId>, (_, &FetchPartition))| {
            let log = &match fetch.reply.version {
                FIRST_FROM_FOLLOWERS.. => self.replica((*id)?, requested.current_leader_epoch)?,
                _ => self.leader((*id)?, requested.current_leader_epoch)?,
            }
            .log;
            let from = requested.fetch_offset;
            let last_epoch = requested.last_fetched_epoch;
            if last_epoch >= 0 && from >= log.start() {
                let epoch_end = log.visible_epoch_end(last_epoch).ok_or(Error::OffsetOutOfRange)?;
                if epoch_end.is_divergence(from, last_epoch) {
                    return Ok(Read { log, entries: &[], diverged: Some(epoch_end) });
                }
            }
            if !(log.start()..=log.end()).contains(&from) {
                return Err(Error::OffsetOutOfRange);
            }
            let byte_limit =
                max_bytes.saturating_sub(taken).min(requested.partition_max_bytes.max(0) as usize);
            let until = self.visible_end(log, fetch.request.isolation_level);
            let read = Read {
                log,
                entries: log.read(from, until, byte_limit, taken == 0),
                diverged: None,
            };
            taken += read.size();
            Ok(read)
        };
        fetch.partitions.iter().zip(list_partitions(&fetch.request)).map(read).collect()
    }

    fn visible_end(&self, log: &Log, isolation_level: i8) -> i64 {
        let committed_only =
            isolation_level == READ_COMMITTED && !self.settings.has(Defect::ReadPastStableOffset);
        let end = if committed_only { log.stable_offset() } else { log.high_watermark() };
        if self.settings.has(Defect::ReadPastHighWatermark) && end == log.high_watermark() {
            return log.end();
        }
        end
    }

    fn fetch_response(&self, fetch: &Fetch) -> FetchResponse {
        let mut response = FetchResponse::default();
        let mut reads = self.read_all(fetch).into_iter().zip(&fetch.partitions);
        for topic in &fetch.request.topics {
            let partitions =
                topic.partitions.iter().zip(&mut reads).map(|(requested, (read, id))| {
                    let data = match read {
                        Ok(read) => {
                            self.partition_data(&read, requested, fetch.request.isolation_level)
                        }
                        Err(error) => {
                            let hinted =
                                id.ok().filter(|_| fetch.reply.version >= FIRST_WITH_LEADER_HINTS);
                            self.partition_error(error, hinted, &mut response.node_endpoints)
                        }
                    };
                    data.with_partition_index(requested.partition)
                });
            let partitions = partitions.collect();
            response.responses.push(
                FetchableTopicResponse::default()
                    .with_topic(topic.topic.clone())
                    .with_topic_id(topic.topic_id)
                    .with_partitions(partitions),
            );
        }
        response
    }

    fn partition_data(
        &self,
        read: &Read,
        requested: &FetchPartition,
        isolation: i8,
    ) -> PartitionData {
        let mut records = Vec::with_capacity(read.size());
        for entry in read.entries {
            entry.batch.write_at(entry.offset, entry.leader_epoch, &mut records);
        }
        // Aborted records are sent like any others. The consumer drops them, going by this list.
        let last = read.entries.last().filter(|_| !self.settings.has(Defect::HideAborts));
        let aborted = (isolation == READ_COMMITTED).then(|| {
            let aborted =
                last.map(|last| read.log.producers.aborted(requested.fetch_offset..last.end));
            let listed = aborted.into_iter().flatten().map(|aborted| {
                AbortedTransaction::default()
                    .with_producer_id(aborted.producer_id.into())
                    .with_first_offset(aborted.first_offset)
            });
            listed.collect()
        });
        let diverged = read.diverged.map(|epoch_end| {
            EpochEndOffset::default().with_epoch(epoch_end.epoch).with_end_offset(epoch_end.end)
        });
        PartitionData::default()
            .with_high_watermark(read.log.high_watermark())
            .with_last_stable_offset(read.log.stable_offset())
            .with_log_start_offset(read.log.start())
            .with_diverging_epoch(diverged.unwrap_or_default())
            .with_aborted_transactions(aborted)
            .with_records(Some(records.into()))
    }

    fn partition_error(
        &self,
        error: Error,
        hinted: Option<PartitionId>,
        endpoints: &mut Vec<NodeEndpoint>,
    ) -> PartitionData {
        let mut data = PartitionData::default()
            .with_error_code(error.code())
            .with_high_watermark(-1)
            .with_aborted_transactions(None);
        if matches!(error, Error::NotLeaderOrFollower | Error::FencedLeaderEpoch)
            && let Some((leader, epoch)) = hinted.and_then(|id| self.leader_hint(id))
        {
            data.current_leader =
                LeaderIdAndEpoch::default().with_leader_id(leader.id).with_leader_epoch(epoch);
            let endpoint = NodeEndpoint::default().with_node_id(leader.id);
            endpoints.retain(|known| known.node_id != leader.id);
            endpoints.push(endpoint.with_host(leader.host).with_port(leader.port));
        }
        data
    }
}

fn is_ready(broker: &Broker, fetch: &mut Fetch) -> bool {
    let reads = broker.read_all(fetch);
    let bytes: usize = reads.iter().flatten().map(Read::size).sum();
    let has_error_or_divergence =
        |read: &Result<Read>| !matches!(read, Ok(Read { diverged: None, .. }));
    bytes as i64 >= fetch.request.min_bytes.into()
        || fetch.request.max_wait_ms <= 0
        || reads.is_empty()
        || reads.iter().any(has_error_or_divergence)
}
