//! Replays a history's faults, to give the state of each node at any point of it.

use std::collections::{BTreeMap, BTreeSet};

use crate::history::{Action, NodeId};

/// The effect of a fault on a node. Of several that overlap, the greatest is the most severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeFault {
    LinkCut,
    Isolated,
    Paused,
    Down,
    LostUnflushed,
    Wiped,
}

impl NodeFault {
    /// Returns the fault that `action` starts on its nodes, and the faults that it ends there.
    fn get_transition(action: Action) -> (Option<Self>, &'static [Self]) {
        match action {
            Action::Pause => (Some(Self::Paused), &[]),
            Action::Kill | Action::ShutDown => (Some(Self::Down), &[Self::Paused]),
            Action::Isolate => (Some(Self::Isolated), &[]),
            Action::Cut => (Some(Self::LinkCut), &[]),
            Action::Wipe => (Some(Self::Wiped), &[]),
            Action::DropUnflushed => (Some(Self::LostUnflushed), &[]),
            Action::Resume => (None, &[Self::Paused]),
            Action::Restart => (None, &[Self::Down, Self::Wiped, Self::LostUnflushed]),
            Action::Heal => (None, &[Self::Isolated, Self::LinkCut]),
            _ => (None, &[]),
        }
    }
}

/// The faults in effect on each node, each with the `Start` (a line or a time) that began it. They
/// overlap: an isolated node can be killed, and is still isolated after its restart.
pub struct FaultState<Start> {
    nodes: BTreeMap<NodeId, BTreeMap<NodeFault, Start>>,
}

impl<Start> Default for FaultState<Start> {
    fn default() -> Self {
        Self { nodes: BTreeMap::new() }
    }
}

impl<Start: Copy> FaultState<Start> {
    /// Applies one `Fault` event, and returns the nodes whose state it can change.
    pub fn apply(&mut self, action: Action, nodes: &[NodeId], start: Start) -> BTreeSet<NodeId> {
        let (started, ended) = NodeFault::get_transition(action);
        let affected: BTreeSet<_> = match action {
            Action::Heal => self.nodes.keys().copied().collect(),
            _ if started.is_none() && ended.is_empty() => BTreeSet::new(),
            _ => nodes.iter().copied().collect(),
        };
        for node in &affected {
            let faults = self.nodes.entry(*node).or_default();
            faults.retain(|fault, _| !ended.contains(fault));
            faults.extend(started.map(|fault| (fault, start)));
        }
        affected
    }

    /// Returns the most severe fault in effect on `node`.
    pub fn get_fault(&self, node: NodeId) -> Option<(NodeFault, Start)> {
        self.nodes.get(&node)?.last_key_value().map(|(fault, start)| (*fault, *start))
    }
}
