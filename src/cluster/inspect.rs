//! Reports the faults that are in force on each node.

use serde::Serialize;

use super::{Cluster, NODES};
use crate::history::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum NodeState {
    Running,
    /// Running, with every link to another node cut.
    Isolated,
    Paused,
    Killed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NodeStatus {
    pub id: NodeId,
    pub state: NodeState,
    /// The nodes to which its link is cut.
    pub cut_from: Vec<NodeId>,
}

impl Cluster {
    pub fn get_node_status(&self, id: NodeId) -> NodeStatus {
        let faults = self.faults.borrow();
        let is_cut = |&peer: &NodeId| {
            [(id, peer), (peer, id)].iter().any(|it| faults.cut_links.contains(it))
        };
        let cut_from: Vec<_> = NODES.into_iter().filter(is_cut).collect();
        let state = if faults.killed.contains(&id) {
            NodeState::Killed
        } else if faults.paused.contains(&id) {
            NodeState::Paused
        } else if cut_from.len() == NODES.len() - 1 {
            NodeState::Isolated
        } else {
            NodeState::Running
        };
        NodeStatus { id, state, cut_from }
    }
}
