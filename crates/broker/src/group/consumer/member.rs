//! One member of a consumer group, and the reconciliation of its partitions with its target.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use kafka_protocol::messages::{ConsumerGroupHeartbeatRequest, TopicName};
use kafka_protocol::protocol::StrBytes;
use uuid::Uuid;

use super::{Assignor, Partitions};
use crate::metadata::PartitionId;
use crate::{Error, Result, millis};

/// The member epoch with which a static member leaves, and keeps its partitions for its successor.
pub const STATIC_LEAVE_EPOCH: i32 = -2;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum MemberState {
    #[default]
    Stable,
    /// The member must revoke partitions before it gets the next epoch.
    UnrevokedPartitions,
    /// Other members still own some partitions of its target assignment.
    UnreleasedPartitions,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ConsumerMember {
    pub instance_id: Option<StrBytes>,
    pub rack_id: Option<StrBytes>,
    pub client_id: StrBytes,
    pub rebalance_timeout: Duration,
    pub assignor: Option<Assignor>,
    pub topic_names: BTreeSet<TopicName>,
    /// Empty if the member subscribes by name only.
    pub topic_regex: StrBytes,

    pub epoch: i32,
    pub previous_epoch: i32,
    pub state: MemberState,
    pub target: Partitions,
    /// Each partition with the epoch at which it was assigned.
    pub assigned: BTreeMap<PartitionId, i32>,
    pub pending_revocation: BTreeMap<PartitionId, i32>,
}

/// What a reconciliation needs to know of the group and of the heartbeat.
pub struct Reconciliation<'a> {
    pub assignment_epoch: i32,
    pub subscribed_topics: &'a BTreeSet<Uuid>,
    pub has_new_subscription: bool,
    /// The partitions that the heartbeat reports, or `None` if they are unchanged.
    pub owned: Option<&'a Partitions>,
    pub is_owned_by_other: &'a dyn Fn(PartitionId) -> bool,
}

impl ConsumerMember {
    /// Takes the fields that `request` sets. A heartbeat omits those that have not changed.
    pub fn update_metadata(&mut self, request: &ConsumerGroupHeartbeatRequest) {
        self.instance_id = request.instance_id.clone().or(self.instance_id.take());
        self.rack_id = request.rack_id.clone().or(self.rack_id.take());
        let assignor = request.server_assignor.as_deref().and_then(Assignor::from_name);
        self.assignor = assignor.or(self.assignor);
        if request.rebalance_timeout_ms != -1 {
            self.rebalance_timeout = millis(request.rebalance_timeout_ms);
        }
        if let Some(names) = &request.subscribed_topic_names {
            self.topic_names = names.iter().cloned().collect();
        }
        if let Some(regex) = &request.subscribed_topic_regex {
            self.topic_regex = regex.clone();
        }
    }

    /// Accepts the previous epoch too if `owned` shows that only a response was lost.
    pub fn check_heartbeat_epoch(&self, epoch: i32, owned: Option<&Partitions>) -> Result {
        let is_retry = epoch < self.epoch
            && epoch == self.previous_epoch
            && owned.is_some_and(|owned| owned.iter().all(|it| self.assigned.contains_key(it)));
        if epoch == self.epoch || is_retry { Ok(()) } else { Err(Error::FencedMemberEpoch) }
    }

    /// An older `epoch` may commit the partitions that the member has owned since then (KIP-1251).
    pub fn check_commit_epoch(&self, epoch: i32, partitions: &[PartitionId]) -> Result {
        let is_owned_since = |&partition: &PartitionId| {
            self.get_assignment_epoch(partition).is_some_and(|assigned_at| assigned_at <= epoch)
        };
        let is_valid =
            epoch == self.epoch || (epoch < self.epoch && partitions.iter().all(is_owned_since));
        if is_valid { Ok(()) } else { Err(Error::StaleMemberEpoch) }
    }

    /// The epoch at which the member got `partition`, if it still owns it.
    pub fn get_assignment_epoch(&self, partition: PartitionId) -> Option<i32> {
        self.assigned.get(&partition).or(self.pending_revocation.get(&partition)).copied()
    }

    pub fn is_reconciled(&self, assignment_epoch: i32) -> bool {
        self.state == MemberState::Stable && self.epoch == assignment_epoch
    }

    pub fn leave_temporarily(&mut self) {
        self.epoch = STATIC_LEAVE_EPOCH;
        self.pending_revocation.clear();
        self.assigned.values_mut().for_each(|epoch| *epoch = 0);
    }

    /// Takes one step toward the target assignment.
    pub fn reconcile(&mut self, context: &Reconciliation) {
        let is_revoking = self.state == MemberState::UnrevokedPartitions
            && owns_any(context.owned, &self.pending_revocation);
        if !is_revoking && !self.is_reconciled(context.assignment_epoch) {
            self.advance_assignment(context);
        } else if context.has_new_subscription {
            self.revoke_unsubscribed(context);
        }
    }

    fn set_epoch(&mut self, epoch: i32) {
        (self.previous_epoch, self.epoch) = (self.epoch, epoch);
    }

    fn revoke_unsubscribed(&mut self, context: &Reconciliation) {
        let is_unsubscribed =
            |id: &PartitionId, _: &mut i32| !context.subscribed_topics.contains(&id.topic);
        let mut revoked: BTreeMap<_, _> = self.assigned.extract_if(.., is_unsubscribed).collect();
        if revoked.is_empty() {
            return;
        }
        self.set_epoch(self.epoch);
        revoked.extend(&self.pending_revocation);
        if owns_any(context.owned, &revoked) {
            (self.state, self.pending_revocation) = (MemberState::UnrevokedPartitions, revoked);
        }
    }

    /// Revokes first. Only a member with nothing to revoke gets the new epoch and new partitions.
    fn advance_assignment(&mut self, context: &Reconciliation) {
        let mut target = self.target.clone();
        target.retain(|id| context.subscribed_topics.contains(&id.topic));
        let revoked = self.assigned.extract_if(.., |id, _| !target.contains(id)).collect();
        if owns_any(context.owned, &revoked) {
            (self.state, self.pending_revocation) = (MemberState::UnrevokedPartitions, revoked);
            return self.set_epoch(self.epoch);
        }
        self.state = MemberState::Stable;
        self.pending_revocation.clear();
        self.set_epoch(context.assignment_epoch);
        for partition in target {
            if (context.is_owned_by_other)(partition) {
                self.state = MemberState::UnreleasedPartitions;
            } else {
                self.assigned.entry(partition).or_insert(context.assignment_epoch);
            }
        }
    }
}

/// A heartbeat that reports no partitions has not acknowledged the revocation of any.
fn owns_any(owned: Option<&Partitions>, revoked: &BTreeMap<PartitionId, i32>) -> bool {
    revoked.keys().any(|id| owned.is_none_or(|owned| owned.contains(id)))
}
