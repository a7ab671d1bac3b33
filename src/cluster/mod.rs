//! Starts a Kafka cluster on any target, observes it, and applies and removes faults on its nodes.

mod admin;
mod compaction;
mod containers;
mod embedded;
mod external;
mod faults;
mod inspect;
mod nodes;
mod operations;
mod spec;
mod target;
#[cfg(test)]
mod test_records;
mod topology;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use ackaudit_gateway::AccessError;
use anyhow::{Context, Result, bail, ensure};
use tokio::sync::watch;
use tokio::time::Instant;

pub use admin::{
    Admin, Coordinator, Ends, Fetched, LogSnapshot, NewTopic, RawProducer, ReadEnd, StoredRecord,
};
pub use containers::{Cleaned, clean, clean_own};
pub use external::{
    CleanedRun, ClusterDescription, ExternalSpec, RunId, TopicDescription, clean_external,
    describe_cluster,
};
pub use spec::{BrokerSettings, DEFAULT_IMAGE, Spec, Timers};
pub use target::{Capabilities, FaultKind, Target};
pub use topology::{PartitionState, Role, Topology};

pub use crate::broker::{BROKERS, CONTROLLER, NODES};
use crate::history::NodeId;
use crate::wire::Wire;
use faults::FaultState;
use nodes::{Mark, Nodes};

/// The prefix of every topic that ackaudit creates.
pub const TOPIC_PREFIX: &str = "ackaudit-";

/// The limit on startup, and on recovery from faults.
const HEALTH_TIMEOUT: Duration = Duration::from_secs(120);

/// The address of one listener of each broker.
type BrokerAddresses = BTreeMap<NodeId, SocketAddr>;

/// Kafka rejected a setting that the user chose. This is bad input, not a harness failure.
#[derive(Debug, thiserror::Error)]
#[error("Kafka rejected {subject}: {cause}")]
pub struct RejectedSetting {
    pub subject: String,
    pub cause: String,
}

/// Checks that the target can be started, and pulls its image if that is missing.
pub async fn preflight(spec: &Spec) -> Result<()> {
    spec.validate()?;
    for image in spec.get_image().iter().chain(&spec.upgrade_image) {
        containers::ensure_image(image).await?;
    }
    Ok(())
}

/// The log positions of some topics at one moment. See [`Cluster::drop_unflushed`].
pub struct DiskMark(Mark);

/// A running cluster. Each fault method returns once the fault has taken effect, and skips nodes
/// that are already in the requested state.
pub struct Cluster {
    nodes: Nodes,
    wire: Wire,
    admin: Admin,
    faults: watch::Sender<FaultState>,
}

impl Cluster {
    /// Starts a cluster, and returns when it is healthy and both coordinators respond. A shared
    /// cluster is only connected to.
    pub async fn start(spec: &Spec) -> Result<Self> {
        spec.validate()?;
        let (nodes, wire) = Nodes::start(spec).await?;
        let faults = watch::Sender::default();
        let admin = match nodes.get_gateway() {
            Some(gateway) => Admin::through_gateway(gateway.clone(), faults.subscribe()),
            None => Admin::new(nodes.get_direct_addresses(), faults.subscribe()),
        };
        let cluster = Self { nodes, wire, admin, faults };
        match cluster.initialize(spec).await {
            Ok(()) => Ok(cluster),
            Err(error) => {
                // The startup error is more useful than a cleanup error.
                let _ = cluster.stop().await;
                Err(error)
            }
        }
    }

    async fn initialize(&self, spec: &Spec) -> Result<()> {
        if self.is_shared() {
            return Ok(());
        }
        let deadline = Instant::now() + HEALTH_TIMEOUT;
        self.run_until_node_failure(true, async {
            self.admin.wait_until_healthy(deadline).await?;
            self.nodes.reject_unknown_settings(&self.admin, spec).await?;
            self.admin.create_internal_topics().await?;
            self.admin.wait_until_ready(deadline).await
        })
        .await
        .context("the cluster did not start")
    }

    /// Runs `operation`, and fails early if a node exits or the Docker engine stops responding.
    async fn run_until_node_failure(
        &self,
        is_starting: bool,
        operation: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        tokio::select! {
            result = operation => result,
            error = self.nodes.wait_for_failure(is_starting) => Err(error),
        }
    }

    pub fn is_shared(&self) -> bool {
        self.nodes.get_gateway().is_some()
    }

    /// The latest request that a shared cluster's ACLs or the gateway refused.
    pub fn get_denial(&self) -> Option<AccessError> {
        self.nodes.get_gateway()?.get_denial()
    }

    pub async fn wait_for_denial(&self) -> AccessError {
        match self.nodes.get_gateway() {
            Some(gateway) => gateway.wait_for_denial().await,
            None => std::future::pending().await,
        }
    }

    pub fn wire(&self) -> &Wire {
        &self.wire
    }

    pub fn admin(&self) -> &Admin {
        &self.admin
    }

    /// `bootstrap.servers` for clients whose requests must pass through the wire.
    pub fn bootstrap(&self) -> String {
        self.wire.format_bootstrap()
    }

    /// `bootstrap.servers` for clients that must bypass the wire. The embedded broker supports
    /// that only with [`Timers::Ordinary`].
    pub fn direct_bootstrap(&self) -> String {
        join_addresses(self.nodes.get_direct_addresses().into_values())
    }

    pub fn kafka_version(&self) -> &str {
        self.nodes.kafka_version()
    }

    /// The brokers that are not killed, paused or cut off from the controller.
    pub fn reachable(&self) -> Vec<NodeId> {
        self.admin.list_reachable_brokers()
    }

    /// Whether a disk has lost data or a node was upgraded, after which the cluster must not serve
    /// another trial.
    pub fn damaged(&self) -> bool {
        let faults = self.faults.borrow();
        faults.has_disk_loss || faults.has_upgraded_node
    }

    /// The current leaders of `topics`, and the coordinators of the group and the transactional
    /// id named `coordinator_key`. Retries until all reachable brokers report the same.
    pub async fn describe_topology(
        &self,
        topics: &[impl AsRef<str> + Sync],
        coordinator_key: &str,
    ) -> Result<Topology> {
        self.admin.describe_topology(topics, coordinator_key).await
    }

    /// The topics that neither ackaudit nor Kafka created.
    pub async fn foreign_topics(&self) -> Result<Vec<String>> {
        let mut topics = self.admin.list_topics().await?;
        topics.retain(|topic| is_foreign_topic(topic));
        Ok(topics)
    }

    fn update_faults(&self, update: impl FnOnce(&mut FaultState)) {
        self.faults.send_modify(|state| {
            update(state);
            state.version += 1;
        });
    }

    /// Validates `nodes`, and returns those that satisfy `predicate`, without duplicates.
    fn filter_nodes(
        &self,
        nodes: &[NodeId],
        predicate: impl Fn(&FaultState, &NodeId) -> bool,
    ) -> Result<Vec<NodeId>> {
        if let Some(node) = nodes.iter().find(|node| !NODES.contains(node)) {
            bail!(
                "there is no node {node}: the controller is {CONTROLLER}, the brokers {BROKERS:?}"
            );
        }
        let state = self.faults.borrow();
        Ok(NODES.into_iter().filter(|id| nodes.contains(id) && predicate(&state, id)).collect())
    }

    /// Suspends nodes. Their sockets stay open, and they do not respond.
    pub async fn pause(&self, nodes: &[NodeId]) -> Result<()> {
        let nodes = self.filter_nodes(nodes, |state, id| {
            !state.killed.contains(id) && !state.paused.contains(id)
        })?;
        self.update_faults(|state| state.paused.extend(&nodes));
        self.nodes.pause(&nodes).await
    }

    pub async fn resume(&self, nodes: &[NodeId]) -> Result<()> {
        let nodes = self.filter_nodes(nodes, |state, id| state.paused.contains(id))?;
        self.nodes.resume(&nodes).await?;
        self.update_faults(|state| state.paused.retain(|id| !nodes.contains(id)));
        Ok(())
    }

    /// Kills nodes, including paused ones, as SIGKILL does. Their page cache survives.
    pub async fn kill(&self, nodes: &[NodeId]) -> Result<()> {
        let nodes = self.filter_nodes(nodes, |state, id| !state.killed.contains(id))?;
        self.update_faults(|state| {
            state.killed.extend(&nodes);
            state.paused.retain(|id| !nodes.contains(id));
        });
        self.nodes.kill(&nodes).await
    }

    /// Starts killed nodes, and does not wait for them to register.
    pub async fn restart(&self, nodes: &[NodeId]) -> Result<()> {
        let nodes = self.filter_nodes(nodes, |state, id| state.killed.contains(id))?;
        self.nodes.restart(&nodes).await?;
        self.update_faults(|state| state.killed.retain(|id| !nodes.contains(id)));
        Ok(())
    }

    /// Cuts each link in both directions. Clients still reach every broker.
    pub async fn cut(&self, links: &[(NodeId, NodeId)]) -> Result<()> {
        for &(source, destination) in links {
            self.filter_nodes(&[source, destination], |_, _| true)?;
            ensure!(source != destination, "node {source} cannot be cut off from itself");
        }
        self.update_faults(|state| state.cut_links.extend(links));
        self.nodes.cut(links).await
    }

    /// Restores every link that was cut, and removes the wire's latency.
    pub async fn heal(&self) -> Result<()> {
        self.wire.set_latency(Duration::ZERO);
        let links = Vec::from_iter(self.faults.borrow().cut_links.iter().copied());
        if !links.is_empty() {
            self.nodes.heal(&links).await?;
            self.update_faults(|state| state.cut_links.clear());
        }
        Ok(())
    }

    /// Deletes the logs of killed brokers. Each keeps its identity.
    pub async fn wipe(&self, brokers: &[NodeId]) -> Result<()> {
        for broker in brokers {
            ensure!(BROKERS.contains(broker), "node {broker} is not a broker, and cannot be wiped");
            let is_killed = self.faults.borrow().killed.contains(broker);
            ensure!(is_killed, "broker {broker} must be killed before it is wiped");
        }
        self.begin_disk_loss().await?;
        self.nodes.wipe(brokers).await
    }

    /// Records the log position of each replica of `topics`.
    pub async fn mark_disks(&self, topics: &[impl AsRef<str> + Sync]) -> Result<DiskMark> {
        let topics = topics.iter().map(|topic| topic.as_ref().to_owned()).collect();
        self.nodes.mark_disks(&self.admin, topics).await.map(DiskMark)
    }

    /// Simulates a power loss on every killed broker. The marked topics lose the writes after
    /// `mark`, except those that their flush settings forced to disk.
    pub async fn drop_unflushed(&self, mark: &DiskMark) -> Result<()> {
        let killed = self.filter_nodes(&BROKERS, |state, id| state.killed.contains(id))?;
        ensure!(!killed.is_empty(), "a broker must be killed before it loses unflushed data");
        self.begin_disk_loss().await?;
        self.nodes.drop_unflushed(&killed, &mark.0).await
    }

    async fn begin_disk_loss(&self) -> Result<()> {
        self.nodes.ensure_no_foreign_topics().await?;
        self.update_faults(|state| state.has_disk_loss = true);
        Ok(())
    }

    /// Removes every fault on nodes and links. It does not restore lost data.
    pub async fn restore(&self) -> Result<()> {
        let results = tokio::join!(self.heal(), self.resume(&NODES), self.restart(&NODES));
        results.0.and(results.1).and(results.2)
    }

    /// Waits until all brokers are unfenced, every ISR is full, and the coordinators are on their
    /// preferred broker and respond. The error names the condition that was not met.
    pub async fn settle(&self) -> Result<()> {
        // The other topics and the coordinators of a shared cluster are not the run's concern.
        if self.is_shared() {
            return Ok(());
        }
        let ready = self.admin.wait_until_ready(Instant::now() + HEALTH_TIMEOUT);
        self.run_until_node_failure(false, ready).await.context("the cluster did not heal")
    }

    /// Removes the cluster. The compose cluster stays up instead, with its faults removed, and an
    /// external one loses the run's topics and groups.
    pub async fn stop(&self) -> Result<()> {
        self.nodes.stop().await
    }
}

fn is_foreign_topic(topic: &str) -> bool {
    const KAFKA_TOPICS: [&str; 4] =
        ["__cluster_metadata", "__consumer_offsets", "__share_group_state", "__transaction_state"];
    !topic.starts_with(TOPIC_PREFIX) && !KAFKA_TOPICS.contains(&topic)
}

fn join_addresses(addresses: impl IntoIterator<Item = SocketAddr>) -> String {
    addresses.into_iter().map(|address| address.to_string()).collect::<Vec<_>>().join(",")
}
