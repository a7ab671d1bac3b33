//! Creates and deletes topics, adds partitions, and deletes records.

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::try_join_all;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::create_partitions_request::{
    CreatePartitionsAssignment, CreatePartitionsTopic,
};
use kafka_protocol::messages::create_topics_request::{
    CreatableReplicaAssignment, CreatableTopic, CreatableTopicConfig,
};
use kafka_protocol::messages::delete_records_request::{
    DeleteRecordsPartition, DeleteRecordsTopic,
};
use kafka_protocol::messages::{
    BrokerId, CreatePartitionsRequest, CreateTopicsRequest, DeleteRecordsRequest,
    DeleteTopicsRequest,
};
use kafka_protocol::protocol::StrBytes;

use super::retry::{check_retriable, default_deadline, retry};
use super::routing::Route;
use super::{Admin, REQUEST_TIMEOUT, check_error_code, to_topic_name};
use crate::cluster::RejectedSetting;
use crate::history::{NodeId, Settings};
use crate::protocol::text;

const TIMEOUT_MS: i32 = REQUEST_TIMEOUT.as_millis() as i32;

#[derive(Clone, Debug, PartialEq)]
pub struct NewTopic {
    pub name: String,
    pub partitions: i32,
    /// The replication factor.
    pub replicas: usize,
    pub settings: Settings,
    /// The index of the preferred leader among the brokers in ascending order. The other replicas
    /// are on the brokers that follow it, wrapping around. The last broker is the coordinator.
    pub leader_index: usize,
    /// Each partition is led by the broker after that of the previous one, not by the same.
    pub spreads_leaders: bool,
}

impl NewTopic {
    pub(super) fn to_request(&self, brokers: &[NodeId]) -> Result<CreatableTopic> {
        let Self { name, partitions, replicas, leader_index, spreads_leaders, .. } = self;
        ensure!((1..=brokers.len()).contains(replicas), "{name} cannot have {replicas} replicas");
        ensure!(*partitions > 0, "{name} cannot have {partitions} partitions");
        ensure!(*leader_index < brokers.len(), "{name} cannot have leader_index {leader_index}");
        let assignments = (0..*partitions).map(|partition| {
            let first_index = leader_index + if *spreads_leaders { partition as usize } else { 0 };
            let assignment = brokers.iter().cycle().skip(first_index).take(*replicas);
            CreatableReplicaAssignment::default()
                .with_partition_index(partition)
                .with_broker_ids(assignment.copied().map(BrokerId).collect())
        });
        Ok(self
            .to_unassigned_request()
            .with_num_partitions(-1)
            .with_replication_factor(-1)
            .with_assignments(assignments.collect()))
    }

    /// Leaves the placement of replicas to the cluster, which knows its racks and may require it.
    fn to_unassigned_request(&self) -> CreatableTopic {
        let configs = self.settings.iter().map(|(key, value)| {
            CreatableTopicConfig::default().with_name(text(key)).with_value(Some(text(value)))
        });
        CreatableTopic::default()
            .with_name(to_topic_name(&self.name))
            .with_num_partitions(self.partitions)
            .with_replication_factor(self.replicas as i16)
            .with_configs(configs.collect())
    }
}

impl Admin {
    /// Creates topics, and returns when every reachable broker lists them and their leaders serve
    /// requests. A setting that Kafka rejects gives a [`RejectedSetting`].
    pub async fn create_topics(&self, topics: &[NewTopic]) -> Result<()> {
        let requests = match self.is_shared() {
            true => topics.iter().map(NewTopic::to_unassigned_request).collect(),
            false => self.assign_new_topics(topics).await?,
        };
        self.ensure_topics(requests).await?;
        let waits = topics.iter().map(|topic| self.wait_for_leaders(&topic.name, topic.partitions));
        try_join_all(waits).await.map(drop)
    }

    async fn assign_new_topics(&self, topics: &[NewTopic]) -> Result<Vec<CreatableTopic>> {
        let existing = self.list_topics().await?;
        if let Some(topic) = topics.iter().find(|topic| existing.contains(&topic.name)) {
            bail!("topic {} exists already", topic.name);
        }
        let brokers = self.list_brokers();
        topics.iter().map(|topic| topic.to_request(&brokers)).collect()
    }

    /// Creates those of `topics` that do not exist. It is idempotent.
    pub(super) async fn ensure_topics(&self, topics: Vec<CreatableTopic>) -> Result<()> {
        let request =
            CreateTopicsRequest::default().with_topics(topics).with_timeout_ms(TIMEOUT_MS);
        retry(default_deadline(), || async {
            for topic in self.call(self.choose_broker()?, &request, 4).await?.topics {
                if topic.error_code != ResponseError::TopicAlreadyExists.code() {
                    let name = topic.name.as_str();
                    check_topic_error(name, topic.error_code, topic.error_message)?;
                }
            }
            Ok(())
        })
        .await
    }

    async fn wait_for_leaders(&self, topic: &str, partition_count: i32) -> Result<()> {
        let deadline = default_deadline();
        for partition in 0..partition_count {
            retry(deadline, || self.get_high_watermark(topic, partition))
                .await
                .with_context(|| format!("{topic}-{partition} has no leader that responds"))?;
        }
        Ok(())
    }

    /// Grows `topic` to `total_count` partitions with the assignment of partition 0, and returns
    /// when their leaders serve requests.
    pub async fn add_partitions(&self, topic: &str, total_count: i32) -> Result<()> {
        retry(default_deadline(), || async {
            let broker = self.choose_broker()?;
            let states = self.leadership(broker, &[topic]).await?;
            let first = states.first().context("the topic has no partitions")?;
            if states.len() as i32 >= total_count {
                return Ok(());
            }
            let assignment = CreatePartitionsAssignment::default()
                .with_broker_ids(first.replicas.iter().copied().map(BrokerId).collect());
            let assignments = vec![assignment; total_count as usize - states.len()];
            let update = CreatePartitionsTopic::default()
                .with_name(to_topic_name(topic))
                .with_count(total_count)
                .with_assignments((!self.is_shared()).then_some(assignments));
            let request = CreatePartitionsRequest::default()
                .with_topics(vec![update])
                .with_timeout_ms(TIMEOUT_MS);
            let results = self.call(broker, &request, 2).await?.results;
            Ok(results.iter().try_for_each(|result| check_error_code(result.error_code))?)
        })
        .await
        .with_context(|| format!("cannot add partitions to {topic}"))?;
        self.wait_for_leaders(topic, total_count).await
    }

    /// Advances a partition's log start offset to `offset` on every live replica.
    pub async fn delete_records(&self, topic: &str, partition: i32, offset: i64) -> Result<()> {
        let deletion =
            DeleteRecordsPartition::default().with_partition_index(partition).with_offset(offset);
        let deletions = DeleteRecordsTopic::default()
            .with_name(to_topic_name(topic))
            .with_partitions(vec![deletion]);
        let request = DeleteRecordsRequest::default()
            .with_topics(vec![deletions])
            .with_timeout_ms(TIMEOUT_MS);
        let route = Route::to_leader(topic, partition);
        retry(default_deadline(), || {
            self.call_route(&route, (&request, 2), |response| {
                let result = response.topics.into_iter().flat_map(|it| it.partitions).next();
                check_retriable(result.context("the DeleteRecords response is empty")?.error_code)
            })
        })
        .await
        .with_context(|| format!("cannot delete the records of {topic}-{partition} below {offset}"))
    }

    /// Deletes those of `topics` that exist.
    pub async fn delete_topics(&self, topics: &[impl AsRef<str> + Sync]) -> Result<()> {
        let request = DeleteTopicsRequest::default()
            .with_topic_names(topics.iter().map(|name| to_topic_name(name.as_ref())).collect())
            .with_timeout_ms(TIMEOUT_MS);
        let result = retry(default_deadline(), || async {
            for topic in self.call(self.choose_broker()?, &request, 1).await?.responses {
                match check_error_code(topic.error_code) {
                    Ok(()) | Err(ResponseError::UnknownTopicOrPartition) => {}
                    Err(error) => return Err(error).context("cannot delete a topic"),
                }
            }
            Ok(())
        })
        .await;
        self.routes.clear();
        result
    }

    /// Waits until no broker lists any of `topics`, so that their names can be used again.
    pub async fn wait_until_deleted(&self, topics: &[String]) -> Result<()> {
        retry(default_deadline(), || async {
            for broker in self.list_brokers() {
                let listed = self.fetch_metadata(broker, None).await?.topics;
                let mut names = listed.into_iter().filter_map(|topic| topic.name);
                if let Some(name) = names.find(|name| topics.contains(&name.to_string())) {
                    bail!("broker {broker} still lists the deleted topic {}", name.as_str());
                }
            }
            Ok(())
        })
        .await
    }
}

/// Converts a non-retriable error of a request that configures `topic` to a [`RejectedSetting`].
pub(super) fn check_topic_error(
    topic: &str,
    error_code: i16,
    error_message: Option<StrBytes>,
) -> Result<()> {
    match check_error_code(error_code) {
        Err(error) if !error.is_retriable() => {
            let cause = error_message.map_or_else(|| error.to_string(), |text| text.to_string());
            Err(RejectedSetting { subject: format!("topic {topic}"), cause }.into())
        }
        result => result.with_context(|| format!("topic {topic}")),
    }
}
