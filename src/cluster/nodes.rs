//! Dispatches operations on nodes to the embedded broker or to containers. An external cluster
//! refuses them.

use std::sync::Arc;

use ackaudit_gateway::Gateway;
use anyhow::{Context, Result, bail};
use tokio::time::timeout;

use super::containers::{self, Containers};
use super::external::External;
use super::operations::SHUTDOWN_TIMEOUT;
use super::{Admin, BROKERS, BrokerAddresses, Spec, Target, embedded};
use crate::broker::{self, FaultError};
use crate::history::NodeId;
use crate::wire::Wire;

const NO_CONTROL: &str = "the nodes of an external cluster cannot be controlled";

pub(super) enum Nodes {
    Embedded(broker::Cluster),
    Containers(Box<Containers>),
    External(External),
}

pub(super) enum Mark {
    Embedded { mark: broker::DiskMark, topics: Vec<String> },
    Containers(containers::DiskMark),
}

/// Succeeds only if there is nothing to do, as when every fault is removed after a script.
fn refuse_control<T>(targets: &[T]) -> Result<()> {
    anyhow::ensure!(targets.is_empty(), NO_CONTROL);
    Ok(())
}

fn apply_to_each<T: Copy>(items: &[T], fault: impl Fn(T) -> Result<(), FaultError>) -> Result<()> {
    Ok(items.iter().copied().try_for_each(fault)?)
}

impl Nodes {
    pub async fn start(spec: &Spec) -> Result<(Self, Wire)> {
        let boxed = |(nodes, wire)| (Self::Containers(Box::new(nodes)), wire);
        match spec.target {
            Target::Embedded => {
                embedded::start(spec).await.map(|(nodes, wire)| (Self::Embedded(nodes), wire))
            }
            Target::Docker => containers::start_docker(spec).await.map(boxed),
            Target::Compose => containers::join_compose(spec).await.map(boxed),
            Target::External => {
                let spec = spec.external.as_ref().context("the cluster has not been described")?;
                External::start(spec).await.map(|(nodes, wire)| (Self::External(nodes), wire))
            }
        }
    }

    pub fn get_gateway(&self) -> Option<&Arc<Gateway>> {
        match self {
            Self::External(external) => Some(external.gateway()),
            _ => None,
        }
    }

    pub fn get_direct_addresses(&self) -> BrokerAddresses {
        match self {
            Self::Embedded(cluster) => BROKERS.into_iter().zip(cluster.addresses()).collect(),
            Self::Containers(containers) => containers.get_direct_addresses(),
            Self::External(_) => BrokerAddresses::new(),
        }
    }

    /// Empty for an external cluster, since the protocol does not report a release.
    pub fn kafka_version(&self) -> &str {
        match self {
            Self::Embedded(_) => embedded::KAFKA_VERSION,
            Self::Containers(containers) => containers.kafka_version(),
            Self::External(_) => "",
        }
    }

    /// Returns only when a node has exited unexpectedly, with the cause.
    pub async fn wait_for_failure(&self, is_starting: bool) -> anyhow::Error {
        match self {
            Self::Embedded(_) | Self::External(_) => std::future::pending().await,
            Self::Containers(containers) => containers.wait_for_failure(is_starting).await,
        }
    }

    /// The reference broker validates its settings before it starts.
    pub async fn reject_unknown_settings(&self, admin: &Admin, spec: &Spec) -> Result<()> {
        match self {
            Self::Embedded(_) | Self::External(_) => Ok(()),
            Self::Containers(_) => admin.reject_unknown_settings(&spec.broker).await,
        }
    }

    pub async fn ensure_no_foreign_topics(&self) -> Result<()> {
        match self {
            Self::Embedded(_) => Ok(()),
            Self::Containers(containers) => containers.ensure_no_foreign_topics().await,
            Self::External(_) => bail!(NO_CONTROL),
        }
    }

    pub async fn pause(&self, nodes: &[NodeId]) -> Result<()> {
        match self {
            Self::Embedded(cluster) => apply_to_each(nodes, |node| cluster.pause(node)),
            Self::Containers(containers) => containers.pause(nodes).await,
            Self::External(_) => refuse_control(nodes),
        }
    }

    pub async fn resume(&self, nodes: &[NodeId]) -> Result<()> {
        match self {
            Self::Embedded(cluster) => apply_to_each(nodes, |node| cluster.resume(node)),
            Self::Containers(containers) => containers.resume(nodes).await,
            Self::External(_) => refuse_control(nodes),
        }
    }

    pub async fn kill(&self, nodes: &[NodeId]) -> Result<()> {
        match self {
            Self::Embedded(cluster) => apply_to_each(nodes, |node| cluster.kill(node)),
            Self::Containers(containers) => containers.kill(nodes).await,
            Self::External(_) => refuse_control(nodes),
        }
    }

    pub async fn shut_down(&self, nodes: &[NodeId]) -> Result<()> {
        let cluster = match self {
            Self::Embedded(cluster) => cluster,
            Self::Containers(containers) => return containers.shut_down(nodes).await,
            Self::External(_) => return refuse_control(nodes),
        };
        for &node in nodes {
            let Ok(result) = timeout(SHUTDOWN_TIMEOUT, cluster.shut_down(node)).await else {
                self.kill(nodes).await?;
                bail!("node {node} did not shut down in {SHUTDOWN_TIMEOUT:?}, and was killed");
            };
            result?;
        }
        Ok(())
    }

    pub async fn upgrade(&self, node: NodeId) -> Result<String> {
        match self {
            Self::Embedded(_) => bail!("the embedded broker has no image to upgrade"),
            Self::Containers(containers) => containers.upgrade(node).await,
            Self::External(_) => bail!(NO_CONTROL),
        }
    }

    pub async fn restart(&self, nodes: &[NodeId]) -> Result<()> {
        match self {
            Self::Embedded(cluster) => apply_to_each(nodes, |node| cluster.restart(node)),
            Self::Containers(containers) => containers.restart(nodes).await,
            Self::External(_) => refuse_control(nodes),
        }
    }

    pub async fn cut(&self, links: &[(NodeId, NodeId)]) -> Result<()> {
        match self {
            Self::Embedded(cluster) => {
                apply_to_each(links, |(source, destination)| cluster.cut(source, destination))
            }
            Self::Containers(containers) => containers.cut(links).await,
            Self::External(_) => refuse_control(links),
        }
    }

    /// `links` must be all the links that are cut.
    pub async fn heal(&self, links: &[(NodeId, NodeId)]) -> Result<()> {
        match self {
            Self::Embedded(cluster) => {
                apply_to_each(links, |(source, destination)| cluster.heal(source, destination))
            }
            Self::Containers(containers) => containers.heal().await,
            Self::External(_) => refuse_control(links),
        }
    }

    pub async fn wipe(&self, brokers: &[NodeId]) -> Result<()> {
        match self {
            Self::Embedded(cluster) => apply_to_each(brokers, |broker| cluster.wipe(broker)),
            Self::Containers(containers) => containers.wipe(brokers).await,
            Self::External(_) => refuse_control(brokers),
        }
    }

    pub async fn mark_disks(&self, admin: &Admin, topics: Vec<String>) -> Result<Mark> {
        match self {
            Self::Embedded(cluster) => Ok(Mark::Embedded { mark: cluster.mark_disks(), topics }),
            Self::Containers(containers) => {
                containers.mark_disks(admin, topics).await.map(Mark::Containers)
            }
            Self::External(_) => bail!(NO_CONTROL),
        }
    }

    pub async fn drop_unflushed(&self, brokers: &[NodeId], mark: &Mark) -> Result<()> {
        match (self, mark) {
            (Self::Embedded(cluster), Mark::Embedded { mark, topics }) => {
                apply_to_each(brokers, |broker| cluster.drop_unflushed(broker, mark, topics))
            }
            (Self::Containers(containers), Mark::Containers(mark)) => {
                containers.drop_unflushed(brokers, mark).await
            }
            _ => bail!("the mark was made on another cluster"),
        }
    }

    /// The reference broker stops when it is dropped.
    pub async fn stop(&self) -> Result<()> {
        match self {
            Self::Embedded(_) => Ok(()),
            Self::Containers(containers) => containers.stop().await,
            Self::External(external) => external.stop().await,
        }
    }
}
