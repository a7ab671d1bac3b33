//! A snapshot of a cluster's brokers, leaders and coordinators, and the roles that refer to them.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::history::NodeId;

/// Selects nodes by their function in a [`Topology`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Leader,
    #[value(name = "follower-1")]
    #[serde(rename = "follower-1")]
    Follower1,
    #[value(name = "follower-2")]
    #[serde(rename = "follower-2")]
    Follower2,
    Followers,
    Brokers,
    /// The brokers that coordinate the group and the transactional id.
    Coordinator,
    Controller,
    All,
}

/// One partition of a Metadata response.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartitionState {
    pub topic: String,
    pub partition: i32,
    pub leader: Option<NodeId>,
    pub epoch: i32,
    /// In ascending order.
    pub isr: Vec<NodeId>,
    /// In assignment order: the first is the preferred leader.
    pub replicas: Vec<NodeId>,
}

impl PartitionState {
    pub fn has_full_isr(&self) -> bool {
        self.isr.len() == self.replicas.len()
    }

    pub fn has_preferred_leader(&self) -> bool {
        self.leader == self.replicas.first().copied()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topology {
    pub controller: NodeId,
    /// In ascending order, including brokers that are down.
    pub brokers: Vec<NodeId>,
    /// In the order in which the topics were requested. The leader and follower roles refer to
    /// the first element.
    pub partitions: Vec<PartitionState>,
    pub group_coordinator: NodeId,
    pub transaction_coordinator: NodeId,
}

impl Topology {
    /// The controller and the brokers, in ascending order.
    pub fn node_ids(&self) -> Vec<NodeId> {
        let ids: BTreeSet<_> = self.brokers.iter().copied().chain([self.controller]).collect();
        ids.into_iter().collect()
    }

    /// The nodes that have any of `roles`, in ascending order and without duplicates.
    pub fn resolve(&self, roles: &[Role]) -> Result<Vec<NodeId>> {
        let mut ids = BTreeSet::new();
        for role in roles {
            ids.extend(match role {
                Role::Leader => vec![self.get_leader()?],
                Role::Follower1 => vec![self.get_follower(0)?],
                Role::Follower2 => vec![self.get_follower(1)?],
                Role::Followers => self.list_followers()?,
                Role::Brokers => self.brokers.clone(),
                Role::Coordinator => vec![self.group_coordinator, self.transaction_coordinator],
                Role::Controller => vec![self.controller],
                Role::All => self.node_ids(),
            });
        }
        Ok(ids.into_iter().collect())
    }

    fn get_first_partition(&self) -> Result<&PartitionState> {
        self.partitions.first().context("the leader and follower roles need a topic")
    }

    fn get_leader(&self) -> Result<NodeId> {
        let PartitionState { topic, partition, leader, .. } = self.get_first_partition()?;
        leader.with_context(|| format!("{topic}-{partition} has no leader"))
    }

    /// The other replicas in assignment order, and then the brokers that have no replica, so that
    /// a nemesis applies to topics of any replication factor.
    fn list_followers(&self) -> Result<Vec<NodeId>> {
        let (leader, replicas) = (self.get_leader()?, &self.get_first_partition()?.replicas);
        let unassigned = self.brokers.iter().filter(|broker| !replicas.contains(broker));
        Ok(replicas.iter().chain(unassigned).copied().filter(|&id| id != leader).collect())
    }

    fn get_follower(&self, index: usize) -> Result<NodeId> {
        self.list_followers()?.get(index).copied().with_context(|| {
            format!("follower-{} does not exist on {} brokers", index + 1, self.brokers.len())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_topology(brokers: &[NodeId], leader: Option<NodeId>, replicas: &[NodeId]) -> Topology {
        let (topic, isr, replicas) = ("orders".to_owned(), Vec::new(), replicas.to_vec());
        Topology {
            controller: 0,
            brokers: brokers.to_vec(),
            partitions: vec![PartitionState {
                topic,
                partition: 0,
                leader,
                epoch: 0,
                isr,
                replicas,
            }],
            group_coordinator: 3,
            transaction_coordinator: 3,
        }
    }

    #[test]
    fn roles_follow_the_current_leader_and_the_assignment_order() {
        let topology = build_topology(&[1, 2, 3, 4], Some(4), &[2, 4, 1]);
        assert_eq!(topology.resolve(&[Role::Leader]).unwrap(), [4]);
        assert_eq!(topology.resolve(&[Role::Follower1]).unwrap(), [2]);
        assert_eq!(topology.resolve(&[Role::Follower2]).unwrap(), [1]);
        assert_eq!(topology.resolve(&[Role::All]).unwrap(), [0, 1, 2, 3, 4]);
    }

    #[test]
    fn overlapping_roles_resolve_to_each_node_once() {
        let roles = [Role::Coordinator, Role::Followers, Role::Controller];
        assert_eq!(build_topology(&[1, 2, 3], Some(1), &[1]).resolve(&roles).unwrap(), [0, 2, 3]);
    }

    #[test]
    fn a_role_without_a_node_is_an_error() {
        let error = build_topology(&[1, 2], None, &[1, 2]).resolve(&[Role::Leader]).unwrap_err();
        assert_eq!(error.to_string(), "orders-0 has no leader");
        let error = build_topology(&[1, 2], Some(1), &[1]).resolve(&[Role::Follower2]).unwrap_err();
        assert_eq!(error.to_string(), "follower-2 does not exist on 2 brokers");
    }
}
