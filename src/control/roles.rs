//! Chooses the topology against which the roles of a step, such as `leader`, resolve.
//!
//! A script resolves its roles once. A test suite has no script, so a step that injects a fault
//! uses the current topology, and a step that refers back to that fault uses the same one again.

use clap::ValueEnum;
use serde_json::Value as Json;

use super::FaultRequest;
use super::error::{ApiError, Result};
use crate::catalogue::{ClusterFault, Fault, Step, Wait};
use crate::cluster::{Role, Topology};

pub struct RoleResolver {
    /// The last topology that the brokers reported, for steps that run while none responds.
    last_known: Topology,
    /// The latest binding of each role, topic and partition, oldest first.
    bindings: Vec<Binding>,
}

struct Binding {
    role: Role,
    topic: Option<String>,
    partition: Option<i32>,
    topology: Topology,
}

impl RoleResolver {
    pub fn new(topology: Topology) -> Self {
        Self { last_known: topology, bindings: Vec::new() }
    }

    pub fn clear_bindings(&mut self) {
        self.bindings.clear();
    }

    /// Returns the topology for `request`, with only its topic and partition if it names them.
    pub fn resolve(
        &mut self,
        request: &FaultRequest,
        current: anyhow::Result<Topology>,
    ) -> Result<Topology> {
        let roles = list_roles(&request.step);
        let is_dependent = refers_to_earlier_fault(&request.step);
        if is_dependent && let Some(binding) = self.find_binding(request, &roles) {
            return Ok(binding.topology.clone());
        }
        match current {
            Ok(topology) => self.last_known = topology,
            Err(error) if roles.is_empty() => tracing::debug!("using an old topology: {error:#}"),
            Err(error) => {
                return Err(ApiError::unavailable(error.context("cannot resolve a role")));
            }
        }
        let topology = select_partitions(self.last_known.clone(), request)?;
        let needs_topic = roles.iter().any(|&role| role != Role::Coordinator);
        let topic_count = topology.partitions.chunk_by(|a, b| a.topic == b.topic).count();
        if needs_topic && topic_count != 1 {
            return Err(ApiError::bad_request(format!(
                "`topic` is missing: leaders and followers need one, and there are {topic_count} topics"
            )));
        }
        if !is_dependent {
            roles.into_iter().for_each(|role| self.bind(role, request, &topology));
        }
        Ok(topology)
    }

    fn find_binding(&self, request: &FaultRequest, roles: &[Role]) -> Option<&Binding> {
        self.bindings.iter().rfind(|binding| {
            roles.contains(&binding.role)
                && (request.topic.is_none() || request.topic == binding.topic)
                && request.partition.is_none_or(|index| index == binding.partition.unwrap_or(0))
        })
    }

    fn bind(&mut self, role: Role, request: &FaultRequest, topology: &Topology) {
        let topic = topology.partitions.first().map(|state| state.topic.clone());
        let partition = request.partition;
        self.bindings.retain(|it| (it.role, &it.topic, it.partition) != (role, &topic, partition));
        self.bindings.push(Binding { role, topic, partition, topology: topology.clone() });
    }
}

/// Keeps the partitions that `request` names, and fails if there is none.
pub fn select_partitions(mut topology: Topology, request: &FaultRequest) -> Result<Topology> {
    let Some(topic) = &request.topic else { return Ok(topology) };
    select_topic(&mut topology, topic)?;
    if let Some(index) = request.partition {
        topology.partitions.retain(|state| state.partition == index);
        if topology.partitions.is_empty() {
            return Err(ApiError::not_found(format!("topic {topic:?} has no partition {index}")));
        }
    }
    Ok(topology)
}

pub fn select_topic(topology: &mut Topology, topic: &str) -> Result<()> {
    if !topology.partitions.iter().any(|state| state.topic == topic) {
        let first_partitions = topology.partitions.iter().filter(|state| state.partition == 0);
        return Err(ApiError::unknown_topic(topic, first_partitions.map(|it| it.topic.as_str())));
    }
    topology.partitions.retain(|state| state.topic == topic);
    Ok(())
}

fn refers_to_earlier_fault(step: &Step) -> bool {
    use ClusterFault::{Restart, Resume, Wipe};
    matches!(
        step,
        Step::Wait(_) | Step::Fault(Fault::Cluster(Resume { .. } | Restart { .. } | Wipe { .. }))
    )
}

/// The roles of `step` that an election can move. They are read from its serialised form, so that
/// this covers every key of every step.
fn list_roles(step: &Step) -> Vec<Role> {
    let values = match (step, serde_json::to_value(step)) {
        (Step::Wait(Wait::CoordinatorMoves), _) => return vec![Role::Coordinator],
        (Step::Wait(_) | Step::Fault(Fault::Cluster(_)), Ok(Json::Object(keys))) => keys,
        _ => return Vec::new(),
    };
    let items = values.values().flat_map(|value| match value {
        Json::Array(items) => items.as_slice(),
        item => std::slice::from_ref(item),
    });
    let roles = items.filter_map(|item| Role::from_str(item.as_str()?, false).ok());
    roles.filter(|role| !matches!(role, Role::Brokers | Role::Controller | Role::All)).collect()
}
