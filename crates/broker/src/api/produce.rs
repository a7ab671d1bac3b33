//! Produce: check with the transaction coordinator if need be, append, and wait for replicas.

use std::ops::Range;

use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::produce_response::{
    LeaderIdAndEpoch, NodeEndpoint, PartitionProduceResponse, TopicProduceResponse,
};
use kafka_protocol::messages::{ProduceRequest, ProduceResponse};
use kafka_protocol::records::Compression;

use super::{Outcome, Reply};
use crate::log::Admission;
use crate::metadata::PartitionId;
use crate::node::{Admissions, Broker, Dialect, TransactionalWrite};
use crate::{Defect, Error, Result, code, millis};
use ackaudit_protocol::batch::Batch;

const ALL_ACKS: i16 = -1;
const LAST_TRANSACTION_V1: i16 = 11;
const FIRST_WITH_ZSTD: i16 = 7;
const FIRST_WITH_TOPIC_IDS: i16 = 13;
/// Kafka's default `message.timestamp.after.max.ms`.
const MAX_TIMESTAMP_LEAD_MS: i64 = 3_600_000;

/// One partition of a request, as it arrived.
type Incoming = Result<(PartitionId, Batch)>;

/// One partition of a request, after the attempt to append it.
struct Write {
    partition: Option<PartitionId>,
    offsets: Option<Range<i64>>,
    /// Unknown while the write waits for replicas.
    outcome: Option<Result>,
}

impl Broker {
    pub(super) fn produce(&mut self, request: ProduceRequest, reply: Reply) {
        let mut incoming: Vec<Incoming> = (request.topic_data.iter())
            .flat_map(|topic| topic.partition_data.iter().map(move |data| (topic, data)))
            .map(|(topic, data)| self.unpack(topic, data, reply.version))
            .collect();
        let transactional = incoming.iter().flatten().filter(|(_, batch)| batch.is_transactional());
        let producers: Vec<_> = transactional.clone().map(|(_, batch)| batch.producer()).collect();
        let partitions = transactional.map(|(id, batch)| (*id, batch.base_sequence())).collect();

        match (&producers[..], request.transactional_id.clone()) {
            ([_, ..], None) => incoming.fill(Err(Error::TransactionalIdAuthorizationFailed)),
            ([first, rest @ ..], _) if rest.iter().any(|other| other != first) => {
                incoming.fill(Err(Error::InvalidProducerIdMapping));
            }
            (&[Some(producer), ..], Some(transactional_id)) => {
                let dialect = Dialect::of(reply.version, LAST_TRANSACTION_V1);
                let write = TransactionalWrite { transactional_id, producer, dialect, partitions };
                return self.admit(write, |broker, admissions| {
                    broker.append_all(request, reply, incoming, &admissions);
                });
            }
            _ => {}
        }
        self.append_all(request, reply, incoming, &Admissions::new());
    }

    fn unpack(
        &self,
        topic: &TopicProduceData,
        data: &PartitionProduceData,
        version: i16,
    ) -> Incoming {
        let partition = match version {
            FIRST_WITH_TOPIC_IDS.. => self.image.find_by_id(topic.topic_id, data.index)?,
            _ => self.image.find(&topic.name, data.index)?,
        };
        let batch = Batch::parse(data.records.clone().unwrap_or_default())?;
        if version < FIRST_WITH_ZSTD && batch.compression() == Some(Compression::Zstd) {
            return Err(Error::UnsupportedCompressionType);
        }
        Ok((partition, batch))
    }

    fn append_all(
        &mut self,
        request: ProduceRequest,
        reply: Reply,
        incoming: Vec<Incoming>,
        admissions: &Admissions,
    ) {
        let waits = request.acks == ALL_ACKS && !self.settings.has(Defect::AckBeforeReplication);
        let append = |incoming: Incoming| {
            let partition = incoming.as_ref().ok().map(|(id, _)| *id);
            let appended = incoming.and_then(|(id, batch)| {
                let admission = admissions.get(&id).copied().unwrap_or(Ok(Admission::None));
                let admission = admission.map_err(|error| for_producer(error, reply.version))?;
                self.check_batch(id, &batch, request.acks)?;
                self.append_records(id, batch, admission)
            });
            match appended {
                Ok(offsets) => {
                    Write { partition, offsets: Some(offsets), outcome: (!waits).then_some(Ok(())) }
                }
                Err(error) => Write { partition, offsets: None, outcome: Some(Err(error)) },
            }
        };
        let writes: Vec<_> = incoming.into_iter().map(append).collect();

        if request.acks == 0 {
            // Closing is the only way to tell such a producer that it should look for a new leader.
            let failed = writes.iter().any(|write| write.offsets.is_none());
            let outcome = if failed { Outcome::Close } else { Outcome::Silent };
            return self.outcomes.push((reply.ticket, outcome));
        }
        let partitions = writes.iter().filter_map(|write| write.partition).collect();
        let timeout = millis(request.timeout_ms);
        self.wait(partitions, timeout, writes, all_decided, move |broker, writes| {
            let response = broker.produce_response(request, writes);
            broker.respond(&reply, &response);
        });
    }

    fn check_batch(&self, partition: PartitionId, batch: &Batch, acks: i16) -> Result {
        if !(ALL_ACKS..=1).contains(&acks) {
            return Err(Error::InvalidRequiredAcks);
        }
        if self.image.topics.get(&partition.topic).is_some_and(|topic| topic.is_internal()) {
            return Err(Error::InvalidTopicException);
        }
        self.check_writable(partition, acks == ALL_ACKS)?;
        let config = &self.leader(partition, -1)?.config;
        if batch.base_offset() != 0 {
            return Err(Error::InvalidRecord);
        }
        if batch.size() > config.max_batch_bytes {
            return Err(Error::MessageTooLarge);
        }
        if !batch.crc_matches() {
            return Err(Error::CorruptMessage);
        }
        let count = batch.record_count();
        let mut valid = count > 0
            && batch.last_offset_delta() == count - 1
            && !batch.is_control()
            && (batch.producer().is_none() || batch.base_sequence() >= 0);
        let (mut next_delta, mut latest) = (0, i64::MIN);
        batch.scan(|record| {
            valid &=
                record.offset_delta == next_delta && (record.key.is_some() || !config.compacted);
            next_delta += 1;
            latest = latest.max(record.timestamp);
        })?;
        if latest > self.now_ms() + MAX_TIMESTAMP_LEAD_MS {
            return Err(Error::InvalidTimestamp);
        }
        if valid { Ok(()) } else { Err(Error::InvalidRecord) }
    }

    fn produce_response(&self, request: ProduceRequest, writes: Vec<Write>) -> ProduceResponse {
        let mut response = ProduceResponse::default();
        let mut writes = writes.into_iter();
        for topic in request.topic_data {
            let partitions = topic.partition_data.iter().zip(&mut writes).map(|(data, write)| {
                self.write_response(&write, &mut response.node_endpoints).with_index(data.index)
            });
            let partitions = partitions.collect();
            response.responses.push(
                TopicProduceResponse::default()
                    .with_name(topic.name)
                    .with_topic_id(topic.topic_id)
                    .with_partition_responses(partitions),
            );
        }
        response
    }

    fn write_response(
        &self,
        write: &Write,
        endpoints: &mut Vec<NodeEndpoint>,
    ) -> PartitionProduceResponse {
        let outcome = write.outcome.unwrap_or(Err(Error::RequestTimedOut));
        let replica =
            write.offsets.as_ref().and(write.partition).and_then(|id| self.replicas.get(&id));
        let mut response = PartitionProduceResponse::default()
            .with_error_code(code(&outcome))
            .with_base_offset(write.offsets.as_ref().map_or(-1, |offsets| offsets.start))
            .with_log_start_offset(replica.map_or(-1, |replica| replica.log.start()));
        if outcome == Err(Error::PolicyViolation) {
            let cap = self.settings.max_stored_bytes;
            let why = format!("The embedded broker is full: ackaudit.max.stored.bytes is {cap}.");
            response.error_message = Some(why.into());
        }
        if outcome == Err(Error::NotLeaderOrFollower)
            && let Some((leader, epoch)) = write.partition.and_then(|id| self.leader_hint(id))
        {
            response.current_leader =
                LeaderIdAndEpoch::default().with_leader_id(leader.id).with_leader_epoch(epoch);
            let endpoint = NodeEndpoint::default().with_node_id(leader.id);
            endpoints.retain(|known| known.node_id != leader.id);
            endpoints.push(endpoint.with_host(leader.host).with_port(leader.port));
        }
        response
    }
}

#[expect(clippy::ptr_arg, reason = "`Broker::wait` passes its state as it is")]
fn all_decided(broker: &Broker, writes: &mut Vec<Write>) -> bool {
    for write in writes.iter_mut() {
        if let Write { partition: Some(partition), offsets: Some(offsets), outcome: None } = write {
            write.outcome = broker.commit_outcome(*partition, offsets.end);
        }
    }
    writes.iter().all(|write| write.outcome.is_some())
}

/// Producers do not expect a coordinator's errors here, so they get one that they retry.
fn for_producer(error: Error, version: i16) -> Error {
    match error {
        Error::ConcurrentTransactions if version > LAST_TRANSACTION_V1 => error,
        Error::ConcurrentTransactions
        | Error::NetworkException
        | Error::CoordinatorLoadInProgress
        | Error::CoordinatorNotAvailable
        | Error::NotCoordinator => Error::NotEnoughReplicas,
        _ => error,
    }
}
