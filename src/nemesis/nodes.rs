//! Resolves the nodes and links that a script names.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::catalogue::Node;
use crate::cluster::{CONTROLLER, Topology};
use crate::history::NodeId;

/// Returns the ids of `nodes`, ascending and unique.
pub(super) fn resolve_nodes(nodes: &[Node], topology: &Topology) -> Result<Vec<NodeId>> {
    let mut ids = BTreeSet::new();
    for node in nodes {
        match *node {
            Node::Role(role) => ids.extend(topology.resolve(&[role])?),
            Node::Id(id) => ids.extend([id]),
        }
    }
    Ok(ids.into_iter().collect())
}

/// Returns the links that join a node of `side` to a node of `other_side`.
pub(super) fn get_links_between(side: &[NodeId], other_side: &[NodeId]) -> Vec<(NodeId, NodeId)> {
    let pairs = side.iter().flat_map(|&one| other_side.iter().map(move |&other| (one, other)));
    pairs.filter(|(one, other)| one != other).collect()
}

/// Returns the links between `side` and the rest of `all_nodes`.
pub(super) fn get_boundary_links(side: &[NodeId], all_nodes: &[NodeId]) -> Vec<(NodeId, NodeId)> {
    let others: Vec<_> = all_nodes.iter().copied().filter(|node| !side.contains(node)).collect();
    get_links_between(side, &others)
}

/// Returns text such as "broker 1", "brokers 2 and 3" or "the controller and broker 1".
pub(super) fn describe_nodes(nodes: &[NodeId]) -> String {
    let brokers: Vec<_> =
        nodes.iter().filter(|&&id| id != CONTROLLER).map(NodeId::to_string).collect();
    let brokers = match brokers.as_slice() {
        [] => None,
        [only] => Some(format!("broker {only}")),
        [others @ .., last] => Some(format!("brokers {} and {last}", others.join(", "))),
    };
    let controller = nodes.contains(&CONTROLLER).then(|| "the controller".to_owned());
    controller.into_iter().chain(brokers).collect::<Vec<_>>().join(" and ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::{NODES, Role};

    #[test]
    fn isolated_nodes_keep_their_links_to_each_other() {
        assert_eq!(get_boundary_links(&[1], &NODES), [(1, 0), (1, 2), (1, 3)]);
        assert_eq!(get_boundary_links(&[2, 3], &NODES), [(2, 0), (2, 1), (3, 0), (3, 1)]);
    }

    #[test]
    fn roles_and_ids_resolve_to_each_node_once() {
        let topology = Topology {
            controller: 0,
            brokers: vec![1, 2, 3],
            partitions: Vec::new(),
            group_coordinator: 3,
            transaction_coordinator: 3,
        };
        let nodes =
            [Node::Role(Role::Coordinator), Node::Id(3), Node::Id(2), Node::Role(Role::Controller)];
        let ids = resolve_nodes(&nodes, &topology).unwrap();
        assert_eq!(ids, [0, 2, 3]);
        assert_eq!(describe_nodes(&ids), "the controller and brokers 2 and 3");
    }
}
