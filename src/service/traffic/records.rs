//! Produce and Fetch.

use std::collections::BTreeMap;

use kafka_protocol::ResponseError;
use kafka_protocol::messages::{FetchRequest, ProduceRequest};
use kafka_protocol::records::{Record, RecordBatchDecoder};
use tokio::time::Instant;

use super::{Exchange, format_error_name, select_error_code};
use crate::history::{Offset, Outcome, Partition, RecordId, ServiceEvent, TopicId};
use crate::protocol::batch::Batch;
use crate::service::identifier::RecordFields;
use crate::service::layout::INPUT_TOPIC;
use crate::wire::Observation;

impl Exchange<'_> {
    pub(super) fn observe_produce(&mut self) -> Option<()> {
        let produce = self.request.decode::<ProduceRequest>()?;
        let (transactional_id, acks) = (produce.transactional_id.clone(), produce.acks);
        let mut records_by_topic: BTreeMap<Option<TopicId>, Vec<Record>> = BTreeMap::new();
        for topic in produce.topic_data {
            let topic_id = self.find_topic(&topic.name, topic.topic_id);
            let logs = topic.partition_data.into_iter().filter_map(|partition| partition.records);
            let batches = logs.filter_map(|mut log| RecordBatchDecoder::decode_all(&mut log).ok());
            let records = batches.flatten().flat_map(|batch| batch.records);
            records_by_topic.entry(topic_id).or_default().extend(records);
        }
        self.state.traffic.last_write = Some(Instant::now());

        let response = self.get_response().and_then(|response| response.decode::<ProduceRequest>());
        for (topic, records) in records_by_topic {
            let Some(topic) = topic.filter(|topic| *topic != INPUT_TOPIC) else { continue };
            let error_code = response.as_ref().map(|response| {
                let topics = response.responses.iter();
                let topics =
                    topics.filter(|it| self.find_topic(&it.name, it.topic_id) == Some(topic));
                select_error_code(
                    topics.flat_map(|it| &it.partition_responses).map(|it| it.error_code),
                )
            });
            self.observe_write(topic, &records, acks, error_code);
        }
        if let (Observation::Forwarded, Some(id)) = (self.observation, transactional_id) {
            self.open_transaction(&id);
        }
        Some(())
    }

    fn observe_write(
        &mut self,
        topic: TopicId,
        records: &[Record],
        acks: i16,
        error_code: Option<i16>,
    ) {
        let ids: Vec<RecordId> =
            records.iter().filter_map(|it| self.identify_record(topic, it)).collect();
        let outcome = match self.observation {
            Observation::Received => {
                self.observe_producer_settings(records, acks);
                self.state.traffic.written_topics.insert(topic);
                self.state.traffic.write_brokers.insert(self.request.broker);
                return self.state.traffic.unresolved_writes.extend(ids);
            }
            Observation::Forwarded if acks == 0 => Some(Outcome::Ok),
            _ => self.get_outcome(error_code),
        };
        let Some(outcome) = outcome else { return };
        let error = error_code.and_then(ResponseError::try_from_code);
        self.state.traffic.rejection_count +=
            u64::from(error == Some(ResponseError::MessageTooLarge));
        if outcome == Outcome::Ok {
            self.get_process().acknowledged_write_count += 1;
            self.state.traffic.unresolved_writes.retain(|id| !ids.contains(id));
        }
        let (process, broker) = (self.process, self.request.broker);
        let error = error.map(format_error_name);
        self.record(ServiceEvent::Produce { process, broker, topic, records: ids, outcome, error });
    }

    fn identify_record(&self, topic: TopicId, record: &Record) -> Option<RecordId> {
        let headers = record.headers.iter().map(|(name, value)| (name.to_string(), value.clone()));
        let (key, value) = (record.key.as_deref(), record.value.as_deref());
        let fields = RecordFields { key, value, headers: &headers.collect::<Vec<_>>() };
        self.service.identify_result(topic, fields, &self.state.ledger)
    }

    fn observe_producer_settings(&mut self, records: &[Record], acks: i16) {
        let settings = &mut self.state.traffic.settings;
        // As unsigned numbers, the values are in order of strength: 0, 1, and -1 for `all`.
        settings.acks = settings.acks.into_iter().chain([acks]).min_by_key(|it| it.cast_unsigned());
        for record in records {
            *settings.is_idempotent.get_or_insert(true) &= record.producer_id >= 0;
            *settings.is_transactional.get_or_insert(true) &= record.transactional;
        }
    }

    pub(super) fn observe_fetch(&mut self) -> Option<()> {
        match self.observation {
            Observation::Received => self.observe_fetch_request(),
            Observation::Answered { is_delivered: true, .. } => self.observe_fetch_response(),
            _ => None,
        }
    }

    fn observe_fetch_request(&mut self) -> Option<()> {
        let fetch = self.request.decode::<FetchRequest>()?;
        let is_input = |name, id| self.find_topic(name, id) == Some(INPUT_TOPIC);
        let input = fetch.topics.iter().find(|topic| is_input(&topic.topic, topic.topic_id))?;
        *self.state.traffic.settings.is_read_committed.get_or_insert(true) &=
            fetch.isolation_level == 1;
        for partition in &input.partitions {
            self.observe_fetch_position(partition.partition, partition.fetch_offset);
        }
        self.state.mark_ready(self.process);
        Some(())
    }

    fn observe_fetch_position(&mut self, partition: Partition, offset: Offset) {
        let mut processes = self.state.processes.values();
        let is_first_reader = !processes.any(|it| it.fetched_partitions.contains(&partition));
        if !self.get_process().fetched_partitions.insert(partition) {
            return;
        }
        // Some frameworks commit the position that they were reset to before they fetch from it.
        let has_offset = !is_first_reader && self.state.traffic.committed.contains_key(&partition);
        if !has_offset && !self.service.has_initial_offset(partition) {
            self.state.traffic.starts_from_end |= offset > 0 && is_first_reader;
            self.record(ServiceEvent::OffsetReset { process: self.process, partition, offset });
        }
    }

    fn observe_fetch_response(&mut self) -> Option<()> {
        let topics = self.get_response()?.decode::<FetchRequest>()?.responses;
        let input = topics
            .into_iter()
            .find(|it| self.find_topic(&it.topic, it.topic_id) == Some(INPUT_TOPIC))?;
        for data in input.partitions {
            let log = data.records.unwrap_or_default();
            let offsets = Batch::split_log(log).map(|batch| batch.offsets());
            let Some(offsets) = offsets.reduce(|first, last| first.start..last.end) else {
                continue;
            };
            let (process, partition) = (self.process, data.partition_index);
            let state = self.get_process();
            if state.delivered_offsets.is_empty() {
                state.commit_interval_start = Some(Instant::now());
            }
            let previous_end = state.delivered_offsets.insert(partition, offsets.end);
            if previous_end.is_some_and(|end| offsets.start < end) {
                *self.state.traffic.redelivery_counts.entry(partition).or_default() += 1;
            }
            self.state.traffic.delivery_count += 1;
            self.state.traffic.last_recipient = Some(process);
            self.record(ServiceEvent::Fetch {
                process,
                broker: self.request.broker,
                partition,
                first_offset: offsets.start,
                last_offset: offsets.end - 1,
            });
        }
        Some(())
    }
}
