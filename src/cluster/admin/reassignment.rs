//! Moves the replicas and the leadership of partitions, as an operator's tools do.

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use kafka_protocol::messages::alter_partition_reassignments_request::{
    ReassignablePartition, ReassignableTopic,
};
use kafka_protocol::messages::{AlterPartitionReassignmentsRequest, BrokerId};

use super::retry::{check_retriable, default_deadline, retry};
use super::{Admin, to_topic_name};
use crate::cluster::PartitionState;
use crate::history::NodeId;

impl Admin {
    /// Makes `broker` the preferred leader of every partition of `topics`, and has it elected.
    /// Returns their states once every reachable broker has taken its new role.
    pub async fn move_leaders(
        &self,
        topics: &[&str],
        broker: NodeId,
    ) -> Result<Vec<PartitionState>> {
        let states = retry(default_deadline(), || self.describe_partitions(topics)).await?;
        for PartitionState { topic, partition, isr, .. } in &states {
            ensure!(
                isr.contains(&broker),
                "broker {broker} is not in the ISR of {topic}-{partition}"
            );
        }
        self.request_reassignment(&states, |state| {
            let mut replicas = state.replicas.clone();
            replicas.sort_by_key(|&replica| replica != broker);
            replicas
        })
        .await?;
        retry(default_deadline(), || async {
            self.request_preferred_election(&states).await?;
            self.check_roles(topics, |state| state.leader == Some(broker)).await
        })
        .await
        .with_context(|| format!("leadership did not move to broker {broker}"))
    }

    /// Reassigns every partition of `topics` to `replicas`. Returns their states once the new
    /// replicas are in sync, the old ones are gone, and every reachable broker has taken its role.
    pub async fn reassign_partitions(
        &self,
        topics: &[&str],
        replicas: &[NodeId],
    ) -> Result<Vec<PartitionState>> {
        let states = retry(default_deadline(), || self.describe_partitions(topics)).await?;
        self.request_reassignment(&states, |_| replicas.to_vec()).await?;
        let is_complete =
            |state: &PartitionState| state.replicas == replicas && state.has_full_isr();
        retry(default_deadline(), || self.check_roles(topics, is_complete))
            .await
            .with_context(|| format!("the reassignment to brokers {replicas:?} did not complete"))
    }

    async fn request_reassignment(
        &self,
        states: &[PartitionState],
        get_target: impl Fn(&PartitionState) -> Vec<NodeId>,
    ) -> Result<()> {
        let mut request = AlterPartitionReassignmentsRequest::default();
        for partitions in states.chunk_by(|one, next| one.topic == next.topic) {
            let targets = partitions.iter().map(|state| {
                ReassignablePartition::default()
                    .with_partition_index(state.partition)
                    .with_replicas(Some(get_target(state).into_iter().map(BrokerId).collect()))
            });
            let topic = ReassignableTopic::default().with_name(to_topic_name(&partitions[0].topic));
            request.topics.push(topic.with_partitions(targets.collect()));
        }
        retry(default_deadline(), || async {
            let response = self.call(self.choose_broker()?, &request, 0).await?;
            check_retriable(response.error_code)?;
            let mut results = response.responses.iter().flat_map(|topic| &topic.partitions);
            results.try_for_each(|result| check_retriable(result.error_code))
        })
        .await
        .context("the controller did not accept the reassignment")
    }

    /// Fails unless every partition of `topics` satisfies `predicate`, and of the reachable brokers
    /// only its leader acts as one.
    async fn check_roles(
        &self,
        topics: &[&str],
        predicate: impl Fn(&PartitionState) -> bool,
    ) -> Result<Vec<PartitionState>> {
        let states = self.describe_partitions(topics).await?;
        for state @ PartitionState { topic, partition, leader, isr, replicas, .. } in &states {
            ensure!(
                predicate(state),
                "{topic}-{partition} has leader {leader:?}, replicas {replicas:?} and ISR {isr:?}"
            );
        }
        let mut checks = Vec::new();
        for broker in self.list_reachable_brokers() {
            checks.push(self.check_role_on(broker, &states));
        }
        try_join_all(checks).await?;
        Ok(states)
    }

    async fn check_role_on(&self, broker: NodeId, states: &[PartitionState]) -> Result<()> {
        for PartitionState { topic, partition, leader, .. } in states {
            ensure!(
                self.is_acting_leader(broker, topic, *partition).await?
                    == (*leader == Some(broker)),
                "broker {broker} has not applied the new leader of {topic}-{partition}"
            );
        }
        Ok(())
    }
}
