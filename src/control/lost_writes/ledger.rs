//! The acknowledgements that clients have received through the wire.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use kafka_protocol::messages::{ApiKey, DeleteTopicsRequest, ProduceRequest};

use super::partition::{AckedBatch, Leadership, PartitionLedger};
use crate::cluster::PartitionState;
use crate::protocol::batch::Batch;
use crate::wire::{Observation, Request, Response};

const MAX_TRACKED_BYTES: usize = 1 << 30;

pub type TopicPartition = (String, i32);

#[derive(Default)]
pub struct Ledger {
    pub partitions: BTreeMap<TopicPartition, PartitionLedger>,
    /// The batches that were lost before their topic was deleted.
    pub lost_in_deleted_topics: Vec<(TopicPartition, AckedBatch)>,
    /// The number of the next acknowledgement.
    pub ack_count: u64,
    /// Why an acknowledgement was not recorded. No report is possible then.
    pub tracking_error: Option<String>,
    leaderships: BTreeMap<TopicPartition, Leadership>,
    /// The topics that a DeleteTopics request has named, whatever its response was.
    deleted_topics: BTreeSet<String>,
    /// An upper bound of the memory in use, since deletions do not reduce it at once.
    tracked_bytes: usize,
}

impl Ledger {
    pub fn observe(&mut self, request: &Request, observation: Observation<'_>) {
        if request.api == ApiKey::DeleteTopics {
            self.deleted_topics.extend(request.list_topics().iter().map(|name| name.to_string()));
        }
        let Observation::Answered { response, is_delivered } = observation else { return };
        if let Some(deletion) = response.decode::<DeleteTopicsRequest>() {
            for topic in deletion.responses.iter().filter(|topic| topic.error_code == 0) {
                let name = topic.name.clone().unwrap_or_default();
                if let Some(name) = request.resolve_topic(&name, topic.topic_id) {
                    self.remove_topic(&name);
                }
            }
        } else if is_delivered
            && self.tracking_error.is_none()
            && let Err(error) = self.record_acks(request, response)
        {
            self.tracking_error = Some(format!("{error:#}"));
        }
    }

    fn record_acks(&mut self, request: &Request, response: &Response) -> Result<()> {
        let Some(response) = response.decode::<ProduceRequest>() else { return Ok(()) };
        let produce = request.decode::<ProduceRequest>().context("a Produce is malformed")?;
        let mut records = BTreeMap::new();
        for topic in &produce.topic_data {
            for data in &topic.partition_data {
                records.insert((&topic.name, topic.topic_id, data.index), &data.records);
            }
        }
        for topic in &response.responses {
            for ack in topic.partition_responses.iter().filter(|ack| ack.error_code == 0) {
                let name = request.resolve_topic(&topic.name, topic.topic_id);
                let name =
                    name.with_context(|| format!("topic id {} is unknown", topic.topic_id))?;
                let partition = (name.to_string(), ack.index);
                let batch = records
                    .get(&(&topic.name, topic.topic_id, ack.index))
                    .and_then(|&records| Batch::parse(records.clone()?).ok())
                    .with_context(|| format!("a write to {} is not one record batch", *name))?;
                let sender = (request.broker, request.client());
                let leadership = self.leaderships.get(&partition).copied();
                self.insert(
                    partition,
                    AckedBatch::new(batch, ack.base_offset, sender, leadership),
                )?;
            }
        }
        Ok(())
    }

    fn insert(&mut self, partition: TopicPartition, batch: AckedBatch) -> Result<()> {
        let size = batch.get_memory_size();
        if self.partitions.entry(partition).or_default().insert(self.ack_count, batch) {
            self.ack_count += 1;
            self.tracked_bytes += size;
        }
        if self.tracked_bytes > MAX_TRACKED_BYTES {
            let batches = self.partitions.values().flat_map(|it| it.list_batches(u64::MAX));
            let retired = self.lost_in_deleted_topics.iter().map(|(_, batch)| batch);
            self.tracked_bytes = batches.chain(retired).map(AckedBatch::get_memory_size).sum();
        }
        anyhow::ensure!(
            self.tracked_bytes <= MAX_TRACKED_BYTES,
            "the acknowledged records exceed the limit of {MAX_TRACKED_BYTES} bytes"
        );
        Ok(())
    }

    /// Records the current leaders, and returns the partitions that an election may have truncated.
    pub fn update_leaders(&mut self, states: &[PartitionState]) -> Vec<TopicPartition> {
        let mut changed = Vec::new();
        self.leaderships.clear();
        for state in states {
            let partition = (state.topic.clone(), state.partition);
            let leadership = (state.leader.unwrap_or(-1), state.epoch);
            if self.partitions.get(&partition).is_some_and(|it| it.needs_audit(leadership)) {
                changed.push(partition.clone());
            }
            self.leaderships.insert(partition, leadership);
        }
        changed
    }

    /// Removes the topics whose deletion only `states` confirms: its response was a timeout, or an
    /// isolated leader acknowledged writes afterwards. `states` was requested at `ack_limit`.
    pub fn remove_absent_topics(&mut self, states: &[PartitionState], ack_limit: u64) {
        let mut absent: BTreeSet<_> =
            self.partitions.keys().map(|(name, _)| name.clone()).collect();
        absent.retain(|name| {
            self.deleted_topics.contains(name) && !states.iter().any(|it| it.topic == *name)
        });
        for ((name, _), batches) in &self.partitions {
            // A later acknowledgement may belong to a new topic with the same name.
            if absent.contains(name) && batches.has_ack_since(ack_limit) {
                absent.remove(name);
            }
        }
        absent.iter().for_each(|name| self.remove_topic(name));
    }

    /// Forgets a deleted topic, except for the batches that had been lost.
    fn remove_topic(&mut self, topic: &str) {
        self.leaderships.retain(|(name, _), _| name != topic);
        for (partition, ledger) in self.partitions.extract_if(.., |(name, _), _| name == topic) {
            let lost = ledger.into_lost_batches().map(|batch| (partition.clone(), batch));
            self.lost_in_deleted_topics.extend(lost);
        }
    }

    /// Forgets every acknowledgement so far.
    pub fn clear(&mut self) {
        self.partitions.clear();
        self.lost_in_deleted_topics.clear();
        (self.tracking_error, self.tracked_bytes) = (None, 0);
    }
}
