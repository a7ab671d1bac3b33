//! Planned operations on nodes: controlled shutdown, upgrade, and the wait between two restarts.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::time::Instant;

use super::{Cluster, HEALTH_TIMEOUT};
use crate::history::NodeId;

/// A node that has not exited this long after SIGTERM is killed, and its shutdown fails.
pub(super) const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(60);

impl Cluster {
    /// Sends SIGTERM to nodes, and returns once each has completed its shutdown.
    pub async fn shut_down(&self, nodes: &[NodeId]) -> Result<()> {
        let paused = self.filter_nodes(nodes, |state, id| state.paused.contains(id))?;
        ensure!(paused.is_empty(), "nodes {paused:?} must be resumed before they are shut down");
        let nodes = self.filter_nodes(nodes, |state, id| !state.killed.contains(id))?;
        self.update_faults(|state| state.killed.extend(&nodes));
        self.nodes.shut_down(&nodes).await
    }

    /// Starts a stopped node on the upgrade image, with its disk. Returns the new Kafka version.
    pub async fn upgrade(&self, node: NodeId) -> Result<String> {
        let is_stopped = self.faults.borrow().killed.contains(&node);
        ensure!(is_stopped, "node {node} must be shut down before it is upgraded");
        self.update_faults(|state| state.has_upgraded_node = true);
        let version = self.nodes.upgrade(node).await?;
        self.update_faults(|state| _ = state.killed.remove(&node));
        Ok(version)
    }

    /// Waits until all brokers are unfenced and every ISR is full. It moves no leader.
    pub async fn wait_until_healthy(&self) -> Result<()> {
        let healthy = self.admin.wait_until_healthy(Instant::now() + HEALTH_TIMEOUT);
        self.run_until_node_failure(false, healthy).await.context("the cluster did not recover")
    }
}
