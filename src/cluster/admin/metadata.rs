//! Metadata requests, and the topology that is built from them.

use anyhow::{Context, Result};
use kafka_protocol::messages::metadata_request::MetadataRequestTopic;
use kafka_protocol::messages::{MetadataRequest, MetadataResponse};

use super::retry::{default_deadline, retry};
use super::routing::Route;
use super::{Admin, Coordinator, check_error_code, to_topic_name};
use crate::cluster::{CONTROLLER, PartitionState, Topology};
use crate::history::NodeId;

impl Admin {
    /// The partitions of `topics` as `broker` reports them, sorted by topic and partition. An
    /// isolated broker reports stale state. A topic that the broker does not know is an error.
    pub async fn leadership(
        &self,
        broker: NodeId,
        topics: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<PartitionState>> {
        let topics = topics.iter().map(|name| {
            MetadataRequestTopic::default().with_name(Some(to_topic_name(name.as_ref())))
        });
        let metadata = self.fetch_metadata(broker, Some(topics.collect())).await?;
        parse_partitions(&metadata).with_context(|| format!("in the metadata of broker {broker}"))
    }

    /// Requests the metadata of `topics`, or of all topics for `None`.
    pub(super) async fn fetch_metadata(
        &self,
        broker: NodeId,
        topics: Option<Vec<MetadataRequestTopic>>,
    ) -> Result<MetadataResponse> {
        let request =
            MetadataRequest::default().with_topics(topics).with_allow_auto_topic_creation(false);
        self.call(broker, &request, 12).await
    }

    /// The partitions of `topics`, if all reachable brokers report the same state.
    pub(super) async fn describe_partitions(
        &self,
        topics: &[impl AsRef<str> + Sync],
    ) -> Result<Vec<PartitionState>> {
        self.query_all("leaders and ISRs", |broker| self.leadership(broker, topics)).await
    }

    pub(in crate::cluster) async fn describe_topology(
        &self,
        topics: &[impl AsRef<str> + Sync],
        coordinator_key: &str,
    ) -> Result<Topology> {
        // No fault on a shared cluster refers to a role, and the lookup of a coordinator would
        // make the broker create its internal topic.
        if self.is_shared() {
            return Ok(Topology {
                controller: -1,
                brokers: self.list_brokers(),
                partitions: Vec::new(),
                group_coordinator: -1,
                transaction_coordinator: -1,
            });
        }
        let find_coordinator = |kind| async move {
            let route = Route::to_coordinator(kind, coordinator_key);
            self.routes.invalidate(&route);
            self.resolve_route(&route).await.map(|destination| destination.broker)
        };
        let (mut partitions, group_coordinator, transaction_coordinator) =
            retry(default_deadline(), || async {
                tokio::try_join!(
                    self.describe_partitions(topics),
                    find_coordinator(Coordinator::Group),
                    find_coordinator(Coordinator::Transaction),
                )
            })
            .await
            .context("cannot describe the cluster's topology")?;
        partitions.sort_by_key(|state| topics.iter().position(|name| name.as_ref() == state.topic));
        Ok(Topology {
            controller: CONTROLLER,
            brokers: self.list_brokers(),
            partitions,
            group_coordinator,
            transaction_coordinator,
        })
    }

    pub(in crate::cluster) async fn list_topics(&self) -> Result<Vec<String>> {
        let attempt = || async { self.fetch_metadata(self.choose_broker()?, None).await };
        let topics = retry(default_deadline(), attempt).await?.topics.into_iter();
        Ok(topics.filter_map(|topic| Some(topic.name?.to_string())).collect())
    }
}

pub(super) fn parse_partitions(metadata: &MetadataResponse) -> Result<Vec<PartitionState>> {
    let mut states = Vec::new();
    for topic in &metadata.topics {
        let name = topic.name.as_ref().context("a topic has no name")?.as_str();
        check_error_code(topic.error_code).with_context(|| format!("topic {name}"))?;
        for partition in &topic.partitions {
            let mut isr: Vec<NodeId> = partition.isr_nodes.iter().map(|node| node.0).collect();
            isr.sort_unstable();
            states.push(PartitionState {
                topic: name.to_owned(),
                partition: partition.partition_index,
                leader: Some(partition.leader_id.0).filter(|&node| node >= 0),
                epoch: partition.leader_epoch,
                isr,
                replicas: partition.replica_nodes.iter().map(|node| node.0).collect(),
            });
        }
    }
    states.sort_unstable_by(|a, b| (&a.topic, a.partition).cmp(&(&b.topic, b.partition)));
    Ok(states)
}
