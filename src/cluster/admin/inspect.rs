//! Describes every partition of a cluster that may have any fault in force.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::future::join_all;
use tokio::time::{Instant, timeout};

use super::Admin;
use super::coordinators::INTERNAL_TOPICS;
use super::metadata::parse_partitions;
use super::retry::retry;
use crate::cluster::{CONTROLLER, PartitionState, Topology};
use crate::history::NodeId;

/// A broker that takes longer is probably still starting.
const METADATA_TIMEOUT: Duration = Duration::from_secs(1);
/// How long the brokers may disagree, or all fail to respond.
const AGREEMENT_TIMEOUT: Duration = Duration::from_secs(5);

impl Admin {
    /// The topology with the partitions of all topics except Kafka's own, as the brokers that
    /// respond report it. A coordinator is -1 while its partition has no leader.
    pub async fn describe_cluster(&self) -> Result<Topology> {
        ensure!(!self.list_metadata_sources().is_empty(), "every broker is killed or paused");
        let deadline = Instant::now() + AGREEMENT_TIMEOUT;
        let mut partitions = retry(deadline, || self.fetch_all_partitions()).await?;
        // Each internal topic has one partition.
        let [group_coordinator, transaction_coordinator] = INTERNAL_TOPICS.map(|topic| {
            partitions.iter().find(|it| it.topic == topic).and_then(|it| it.leader).unwrap_or(-1)
        });
        partitions.retain(|state| !INTERNAL_TOPICS.contains(&state.topic.as_str()));
        Ok(Topology {
            controller: CONTROLLER,
            brokers: self.list_brokers(),
            partitions,
            group_coordinator,
            transaction_coordinator,
        })
    }

    /// The reachable brokers. If the controller is cut off from all, those that are running.
    fn list_metadata_sources(&self) -> Vec<NodeId> {
        let mut brokers = self.list_reachable_brokers();
        if brokers.is_empty() {
            let faults = self.faults.borrow();
            brokers = self.list_brokers();
            brokers.retain(|id| !faults.killed.contains(id) && !faults.paused.contains(id));
        }
        brokers
    }

    async fn fetch_all_partitions(&self) -> Result<Vec<PartitionState>> {
        let queries = self.list_metadata_sources().into_iter().map(|broker| async move {
            let metadata = timeout(METADATA_TIMEOUT, self.fetch_metadata(broker, None)).await;
            Some((broker, parse_partitions(&metadata.ok()?.ok()?).ok()?))
        });
        let mut responses = join_all(queries).await.into_iter().flatten();
        let (first_broker, partitions) = responses.next().context("no broker responds")?;
        for (broker, other_partitions) in responses {
            ensure!(
                other_partitions == partitions,
                "brokers {first_broker} and {broker} report different leaders or ISRs"
            );
        }
        Ok(partitions)
    }
}
