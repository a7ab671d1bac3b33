//! Waits for a cluster to start, or to recover from faults.

use anyhow::{Result, bail, ensure};
use kafka_protocol::messages::ElectLeadersRequest;
use kafka_protocol::messages::elect_leaders_request::TopicPartitions;
use tokio::time::Instant;

use super::coordinators::{INTERNAL_TOPICS, TRANSACTION_STATE_TOPIC};
use super::metadata::parse_partitions;
use super::retry::retry;
use super::{Admin, to_topic_name};
use crate::cluster::PartitionState;
use crate::history::NodeId;

impl Admin {
    /// Waits until every broker reports that all brokers are unfenced and every ISR is full.
    pub(in crate::cluster) async fn wait_until_healthy(&self, deadline: Instant) -> Result<()> {
        retry(deadline, || self.check_health()).await.map(drop)
    }

    /// Waits for a healthy cluster whose coordinators are on their preferred broker and respond.
    pub(in crate::cluster) async fn wait_until_ready(&self, deadline: Instant) -> Result<()> {
        retry(deadline, || async {
            let mut states = self.check_health().await?;
            for topic in INTERNAL_TOPICS {
                ensure!(states.iter().any(|state| state.topic == topic), "{topic} does not exist");
            }
            states.retain(|state| {
                INTERNAL_TOPICS.contains(&state.topic.as_str()) && !state.has_preferred_leader()
            });
            if let Some(state) = states.first() {
                self.request_preferred_election(&states).await?;
                bail!("{}-{} is not on its preferred leader", state.topic, state.partition);
            }
            Ok(())
        })
        .await?;
        self.warm_up_coordinators(deadline).await
    }

    /// Whether every reachable broker reports a full ISR for the transaction state topic.
    pub async fn transaction_log_is_in_sync(&self) -> bool {
        let states = self.describe_partitions(&[TRANSACTION_STATE_TOPIC]).await;
        states.is_ok_and(|states| states.iter().all(PartitionState::has_full_isr))
    }

    /// Queries the brokers in sequence, so that an unhealthy cluster usually costs one request.
    async fn check_health(&self) -> Result<Vec<PartitionState>> {
        let mut agreed: Option<Vec<PartitionState>> = None;
        for broker in self.list_brokers() {
            let states = self.check_health_on(broker).await?;
            ensure!(
                agreed.is_none_or(|agreed| agreed == states),
                "broker {broker} reports different leaders than the brokers before it"
            );
            agreed = Some(states);
        }
        Ok(agreed.unwrap_or_default())
    }

    async fn check_health_on(&self, source: NodeId) -> Result<Vec<PartitionState>> {
        let metadata = self.fetch_metadata(source, None).await?;
        for broker in self.list_brokers() {
            let is_listed = metadata.brokers.iter().any(|listed| listed.node_id.0 == broker);
            ensure!(is_listed, "broker {broker} is fenced, according to broker {source}");
        }
        let states = parse_partitions(&metadata)?;
        for state @ PartitionState { topic, partition, leader, isr, replicas, .. } in &states {
            ensure!(leader.is_some(), "{topic}-{partition} has no leader");
            ensure!(
                state.has_full_isr(),
                "the ISR of {topic}-{partition} is {isr:?}, of the replicas {replicas:?}"
            );
        }
        Ok(states)
    }

    /// Ignores the election's result, which the caller reads from the metadata.
    pub(super) async fn request_preferred_election(&self, states: &[PartitionState]) -> Result<()> {
        let topics = states.chunk_by(|a, b| a.topic == b.topic).map(|states| {
            TopicPartitions::default()
                .with_topic(to_topic_name(&states[0].topic))
                .with_partitions(states.iter().map(|state| state.partition).collect())
        });
        let request = ElectLeadersRequest::default().with_topic_partitions(Some(topics.collect()));
        self.call(self.choose_broker()?, &request, 2).await.map(drop)
    }
}
