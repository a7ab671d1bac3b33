//! Faults on nodes, links and disks, which affect every trial on the cluster.
//!
//! A fault is recorded before it begins, and its inverse after it completes, so that the interval
//! in the history covers everything that the fault could have caused.

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::join_all;

use super::ActiveTrial;
use super::nodes::{describe_nodes, get_boundary_links, get_links_between, resolve_nodes};
use crate::catalogue::{ClusterFault, Node};
use crate::cluster::{Cluster, DiskMark, PartitionState, Role, Topology};
use crate::history::{Action, Event, NodeId};

pub(super) struct ClusterFaultInjector<'a> {
    cluster: &'a Cluster,
    topology: &'a Topology,
    trials: &'a [ActiveTrial],
    pub disk_mark: Option<DiskMark>,
    has_injected_node_fault: bool,
}

impl<'a> ClusterFaultInjector<'a> {
    pub fn new(cluster: &'a Cluster, topology: &'a Topology, trials: &'a [ActiveTrial]) -> Self {
        Self { cluster, topology, trials, disk_mark: None, has_injected_node_fault: false }
    }

    pub async fn inject(&mut self, fault: &ClusterFault) -> Result<()> {
        let (cluster, topology) = (self.cluster, self.topology);
        match fault {
            ClusterFault::Pause { nodes } => {
                self.inject_node_fault(Action::Pause, nodes, &[]).await
            }
            ClusterFault::Kill { nodes } => self.inject_node_fault(Action::Kill, nodes, &[]).await,
            ClusterFault::Isolate { nodes } => {
                self.inject_node_fault(Action::Isolate, nodes, &[]).await
            }
            ClusterFault::Cut { nodes, from } => {
                self.inject_node_fault(Action::Cut, nodes, from).await
            }
            ClusterFault::ShutDown { nodes } => {
                self.inject_node_fault(Action::ShutDown, nodes, &[]).await
            }
            ClusterFault::Upgrade { nodes } => self.upgrade_nodes(nodes).await,
            ClusterFault::WaitHealthy => cluster.wait_until_healthy().await,
            ClusterFault::MoveLeader { to } => self.move_leader(*to).await,
            ClusterFault::Reassign { replicas } => self.reassign_partitions(replicas).await,
            ClusterFault::SlowNetwork { latency } => {
                let detail =
                    format!("every request takes {}", humantime::format_duration(*latency));
                self.record(Action::SlowNetwork, &[], detail);
                cluster.wire().set_latency(*latency);
                Ok(())
            }
            ClusterFault::Resume { nodes } => {
                let nodes = resolve_nodes(nodes, topology)?;
                cluster.resume(&nodes).await?;
                self.record_on_nodes(Action::Resume, &nodes, "resumed");
                Ok(())
            }
            ClusterFault::Restart { nodes } => {
                let nodes = resolve_nodes(nodes, topology)?;
                cluster.restart(&nodes).await?;
                self.record_on_nodes(Action::Restart, &nodes, "restarted");
                Ok(())
            }
            ClusterFault::Heal => {
                cluster.heal().await?;
                self.record(Action::Heal, &[], "network healed".to_owned());
                Ok(())
            }
            ClusterFault::Wipe { nodes } => {
                let nodes = resolve_nodes(nodes, topology)?;
                self.record_on_nodes(Action::Wipe, &nodes, "wiped");
                cluster.wipe(&nodes).await
            }
            ClusterFault::MarkDisks => {
                let topics: Vec<_> =
                    self.trials.iter().flat_map(|it| it.context.get_created_topics()).collect();
                self.disk_mark = Some(cluster.mark_disks(&topics).await?);
                Ok(())
            }
            ClusterFault::DropUnflushed => self.drop_unflushed().await,
        }
    }

    async fn drop_unflushed(&self) -> Result<()> {
        let (mut dead, reachable) = (self.topology.brokers.clone(), self.cluster.reachable());
        dead.retain(|broker| !reachable.contains(broker));
        let detail = format!("unflushed data lost on {}", describe_nodes(&dead));
        self.record(Action::DropUnflushed, &dead, detail);
        self.cluster.drop_unflushed(self.disk_mark.as_ref().context("no disk was marked")?).await
    }

    async fn upgrade_nodes(&self, nodes: &[Node]) -> Result<()> {
        for node in resolve_nodes(nodes, self.topology)? {
            let version = self.cluster.upgrade(node).await?;
            self.record_on_nodes(
                Action::Restart,
                &[node],
                &format!("restarted on Kafka {version}"),
            );
        }
        Ok(())
    }

    async fn move_leader(&mut self, destination: Node) -> Result<()> {
        self.verify_roles(&[destination]).await?;
        let brokers = resolve_nodes(&[destination], self.topology)?;
        let [broker] = brokers[..] else {
            bail!("`to` must name one broker, not {}", describe_nodes(&brokers))
        };
        self.record(Action::MoveLeader, &brokers, format!("leadership moved to broker {broker}"));
        let states = self.cluster.admin().move_leaders(&self.list_fault_topics(), broker).await?;
        self.publish_partition_states(&states);
        Ok(())
    }

    async fn reassign_partitions(&mut self, replicas: &[Node]) -> Result<()> {
        self.verify_roles(replicas).await?;
        let mut brokers = Vec::new();
        for replica in replicas {
            brokers.extend(resolve_nodes(&[*replica], self.topology)?);
        }
        let detail = format!("partitions reassigned to {}", describe_nodes(&brokers));
        self.record(Action::Reassign, &brokers, detail);
        let topics = self.list_fault_topics();
        let states = self.cluster.admin().reassign_partitions(&topics, &brokers).await?;
        self.publish_partition_states(&states);
        Ok(())
    }

    fn list_fault_topics(&self) -> Vec<&str> {
        self.trials.iter().flat_map(|trial| trial.context.get_fault_topics()).collect()
    }

    /// The next step must not see the states of the last poll, which are older.
    fn publish_partition_states(&self, states: &[PartitionState]) {
        self.trials.iter().for_each(|trial| trial.context.update_partition_states(states));
    }

    /// Before the first fault, verifies the leaders on which the roles among `nodes` depend.
    async fn verify_roles(&mut self, nodes: &[Node]) -> Result<()> {
        let is_fixed =
            |node: &Node| matches!(node, Node::Id(_) | Node::Role(Role::All | Role::Brokers));
        if std::mem::replace(&mut self.has_injected_node_fault, true) || nodes.iter().all(is_fixed)
        {
            return Ok(());
        }
        self.verify_leaders().await
    }

    /// Pauses, stops or isolates `nodes`, or cuts them from `peers`, between the systems' hooks.
    async fn inject_node_fault(
        &mut self,
        action: Action,
        nodes: &[Node],
        peers: &[Node],
    ) -> Result<()> {
        self.verify_roles(nodes).await?;
        let ids = resolve_nodes(nodes, self.topology)?;
        let (cluster, trials) = (self.cluster, self.trials.iter());
        let before =
            trials.clone().map(|it| it.run_script_part(it.system.before_node_fault(action, &ids)));
        join_all(before).await;
        match action {
            Action::Pause => {
                self.record_on_nodes(action, &ids, "paused");
                cluster.pause(&ids).await?;
            }
            Action::Kill => {
                self.record_on_nodes(action, &ids, "killed");
                cluster.kill(&ids).await?;
            }
            Action::ShutDown => {
                self.record_on_nodes(action, &ids, "shut down with SIGTERM");
                cluster.shut_down(&ids).await?;
            }
            Action::Isolate => {
                self.record_on_nodes(action, &ids, "cut off from the other nodes");
                cluster.cut(&get_boundary_links(&ids, &self.topology.node_ids())).await?;
            }
            _ => {
                let links = get_links_between(&ids, &resolve_nodes(peers, self.topology)?);
                for link in links.iter().copied().map(<[NodeId; 2]>::from) {
                    self.record(
                        action,
                        &link,
                        format!("link cut between {}", describe_nodes(&link)),
                    );
                }
                cluster.cut(&links).await?;
            }
        }
        join_all(trials.map(|it| it.run_script_part(it.system.after_node_fault(action, &ids))))
            .await;
        Ok(())
    }

    /// Roles resolve once for all trials. A trial whose partitions have another leader would not be
    /// exposed to the faults that the script describes, so its script fails.
    async fn verify_leaders(&self) -> Result<()> {
        let leaders = self.topology.resolve(&[Role::Leader])?;
        for trial in self.trials {
            let topics = trial.context.get_fault_topics();
            let mut states = trial.context.get_partition_states().into_values();
            let first = states.find(|state| Some(&state.topic.as_str()) == topics.first());
            let leader = first.and_then(|state| state.leader);
            let verification = async {
                ensure!(
                    leader.is_none_or(|id| leaders.contains(&id)),
                    "leadership moved to {} before the fault on {}",
                    describe_nodes(leader.as_slice()),
                    describe_nodes(&leaders)
                );
                Ok(())
            };
            trial.run_script_part(verification).await;
        }
        Ok(())
    }

    fn record_on_nodes(&self, action: Action, nodes: &[NodeId], participle: &str) {
        self.record(action, nodes, format!("{} {participle}", describe_nodes(nodes)));
    }

    fn record(&self, action: Action, nodes: &[NodeId], detail: String) {
        let event = Event::Fault { action, nodes: nodes.to_vec(), process: None, detail };
        for trial in self.trials {
            trial.context.record(event.clone());
        }
    }
}
