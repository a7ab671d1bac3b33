//! The faults that are currently applied to a cluster's nodes.

use std::collections::BTreeSet;

use super::CONTROLLER;
use crate::history::NodeId;

/// The cluster publishes this on a watch channel, and its admin client routes requests by it.
#[derive(Clone, Debug, Default)]
pub(super) struct FaultState {
    /// Incremented by every change, which invalidates cached routes.
    pub version: u64,
    pub paused: BTreeSet<NodeId>,
    pub killed: BTreeSet<NodeId>,
    /// Each link is cut in both directions.
    pub cut_links: BTreeSet<(NodeId, NodeId)>,
    pub has_disk_loss: bool,
    pub has_upgraded_node: bool,
}

impl FaultState {
    /// Whether `broker` is running and connected to the controller, so that its metadata is current.
    pub fn is_reachable(&self, broker: NodeId) -> bool {
        let is_stopped = self.paused.contains(&broker) || self.killed.contains(&broker);
        let controller_links = [(broker, CONTROLLER), (CONTROLLER, broker)];
        !is_stopped && !controller_links.iter().any(|link| self.cut_links.contains(link))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cut_from_the_controller_makes_a_running_broker_unreachable() {
        let state =
            FaultState { cut_links: [(1, 2), (3, CONTROLLER)].into(), ..FaultState::default() };
        assert_eq!([1, 2, 3].map(|broker| state.is_reachable(broker)), [true, true, false]);
        let state = FaultState { paused: [1].into(), killed: [2].into(), ..FaultState::default() };
        assert_eq!([1, 2, 3].map(|broker| state.is_reachable(broker)), [false, false, true]);
    }
}
