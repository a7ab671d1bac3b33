//! Partition reassignment: new replicas join the ISR before the old ones are removed.

use std::collections::BTreeSet;

use kafka_protocol::messages::alter_partition_reassignments_request::ReassignablePartition;
use kafka_protocol::messages::alter_partition_reassignments_response::{
    ReassignablePartitionResponse, ReassignableTopicResponse,
};
use kafka_protocol::messages::list_partition_reassignments_response::{
    OngoingPartitionReassignment, OngoingTopicReassignment,
};
use kafka_protocol::messages::{
    AlterPartitionReassignmentsRequest, AlterPartitionReassignmentsResponse, BrokerId,
    ListPartitionReassignmentsRequest, ListPartitionReassignmentsResponse,
};

use super::election::{Change, Election};
use super::topics::require;
use super::{Controller, Refusal};
use crate::metadata::{PartitionId, PartitionState};
use crate::{Error, NodeId};

impl Controller {
    pub(super) fn alter_reassignments(
        &mut self,
        request: &AlterPartitionReassignmentsRequest,
    ) -> AlterPartitionReassignmentsResponse {
        let may_resize = request.allow_replication_factor_change;
        let topics = request.topics.iter().map(|topic| {
            let partitions = topic.partitions.iter().map(|partition| {
                let refusal = self.alter_reassignment(&topic.name, partition, may_resize).err();
                ReassignablePartitionResponse::default()
                    .with_partition_index(partition.partition_index)
                    .with_error_code(refusal.as_ref().map_or(0, |(error, _)| error.code()))
                    .with_error_message(refusal.map(|(_, message)| message.into()))
            });
            ReassignableTopicResponse::default()
                .with_name(topic.name.clone())
                .with_partitions(partitions.collect())
        });
        AlterPartitionReassignmentsResponse::default()
            .with_error_message(None)
            .with_allow_replication_factor_change(may_resize)
            .with_responses(topics.collect())
    }

    fn alter_reassignment(
        &mut self,
        topic: &str,
        request: &ReassignablePartition,
        may_resize: bool,
    ) -> Result<(), Refusal> {
        let index = request.partition_index;
        let id = (self.image.find(topic, index))
            .map_err(|error| (error, format!("There is no partition {topic}-{index}.")))?;
        let Some(target) = &request.replicas else { return self.cancel_reassignment(id) };
        let target: Vec<NodeId> = target.iter().map(|broker| broker.0).collect();
        let registered: BTreeSet<_> =
            target.iter().filter(|broker| self.image.brokers.contains_key(broker)).collect();
        require(
            !target.is_empty() && registered.len() == target.len(),
            Error::InvalidReplicaAssignment,
            "An assignment needs one or more distinct, registered brokers.",
        )?;
        let state = &self.image.topics[&id.topic].partitions[index as usize];
        require(
            may_resize || target.len() == state.replicas.len() - state.adding_replicas.len(),
            Error::InvalidReplicationFactor,
            "The request does not allow the replication factor to change.",
        )?;
        self.change(id, &Change::Reassign(target), Some(Election::Clean));
        Ok(())
    }

    fn cancel_reassignment(&mut self, id: PartitionId) -> Result<(), Refusal> {
        let topic = &self.image.topics[&id.topic];
        let state = &topic.partitions[id.index as usize];
        let message = "The partition is not being reassigned.";
        require(is_in_progress(state), Error::NoReassignmentInProgress, message)?;
        require(
            topic.config.unclean_election
                || !subtract(&state.isr, &state.adding_replicas).is_empty(),
            Error::InvalidReplicaAssignment,
            "Cancelling the reassignment would need an unclean leader election.",
        )?;
        self.change(id, &Change::CancelReassignment, None);
        Ok(())
    }

    pub(super) fn list_reassignments(
        &self,
        request: &ListPartitionReassignmentsRequest,
    ) -> ListPartitionReassignmentsResponse {
        let convert = |brokers: &[NodeId]| brokers.iter().copied().map(BrokerId).collect();
        let topics = self.image.topics.values().filter_map(|topic| {
            let is_requested = |index: i32| {
                request.topics.as_ref().is_none_or(|requested| {
                    let mut entries = requested.iter();
                    entries.any(|it| it.name == topic.name && it.partition_indexes.contains(&index))
                })
            };
            let ongoing = (topic.partitions())
                .filter(|(id, state)| is_in_progress(state) && is_requested(id.index))
                .map(|(id, state)| {
                    OngoingPartitionReassignment::default()
                        .with_partition_index(id.index)
                        .with_replicas(convert(&state.replicas))
                        .with_adding_replicas(convert(&state.adding_replicas))
                        .with_removing_replicas(convert(&state.removing_replicas))
                });
            let entry = OngoingTopicReassignment::default()
                .with_name(topic.name.clone())
                .with_partitions(ongoing.collect());
            (!entry.partitions.is_empty()).then_some(entry)
        });
        ListPartitionReassignmentsResponse::default()
            .with_error_message(None)
            .with_topics(topics.collect())
    }
}

fn is_in_progress(state: &PartitionState) -> bool {
    !state.adding_replicas.is_empty() || !state.removing_replicas.is_empty()
}

/// Returns the elements of `brokers` that are not in `excluded`, in order.
fn subtract(brokers: &[NodeId], excluded: &[NodeId]) -> Vec<NodeId> {
    brokers.iter().copied().filter(|id| !excluded.contains(id)).collect()
}

/// As in Kafka, an empty list of additions or removals keeps that of an ongoing reassignment.
pub fn start(state: &mut PartitionState, target: &[NodeId]) {
    let mut adding = subtract(target, &state.replicas);
    let mut removing = subtract(&state.replicas, target);
    adding.sort_unstable();
    removing.sort_unstable();
    state.replicas = [target, &removing].concat();
    if !adding.is_empty() {
        state.adding_replicas = adding;
    }
    if !removing.is_empty() {
        state.removing_replicas = removing;
    }
}

/// Drops the replicas that were being added, and keeps those that were being removed.
pub fn revert(state: &mut PartitionState) {
    let adding = std::mem::take(&mut state.adding_replicas);
    state.replicas = subtract(&state.replicas, &adding);
    state.isr = subtract(&state.isr, &adding);
    if state.isr.is_empty() {
        state.isr.extend(state.replicas.first());
    }
    state.removing_replicas.clear();
}

/// Completes a reassignment once every added replica is in the ISR. One that lowers the replication
/// factor waits for every target replica.
pub fn complete_if_ready(state: &mut PartitionState) {
    let isr = subtract(&state.isr, &state.removing_replicas);
    let replicas = subtract(&state.replicas, &state.removing_replicas);
    let is_shrinking = state.adding_replicas.len() < state.removing_replicas.len();
    let required = if is_shrinking { &replicas } else { &state.adding_replicas };
    if is_in_progress(state) && !isr.is_empty() && subtract(required, &isr).is_empty() {
        (state.isr, state.replicas) = (isr, replicas);
        state.adding_replicas.clear();
        state.removing_replicas.clear();
    }
}
