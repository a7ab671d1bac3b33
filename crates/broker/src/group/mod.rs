//! The group coordinator: the classic and the consumer protocol, and committed offsets. All of it
//! is in a replicated log, so that it survives a change of coordinator.

mod classic;
pub mod consumer;
mod coordinator;
mod member;
mod offsets;

use std::time::Duration;

use kafka_protocol::messages::{GroupId, TopicName};
use kafka_protocol::protocol::StrBytes;

pub use classic::{ClassicGroup, Effect, Identity, join_refusal, sync_refusal};
use consumer::ConsumerGroup;
pub use coordinator::{GroupCoordinator, GroupKey};
pub use offsets::{Committed, Offsets};

use crate::config::ConsumerGroups;
use crate::metadata::PartitionId;
use crate::{Error, Result, Time};

/// The protocol type of consumers, as opposed to that of Connect workers, for example.
pub const CONSUMER_PROTOCOL_TYPE: &str = "consumer";
/// The first version of OffsetCommit that has a member epoch.
pub const MEMBER_EPOCH_COMMIT_MIN_VERSION: i16 = 9;

/// An entry in the offsets topic.
#[derive(Debug)]
pub enum GroupRecord {
    Membership(GroupId, Box<Group>),
    Offsets(GroupId, Vec<(PartitionId, Committed)>),
    OffsetsDeleted(GroupId, Vec<PartitionId>),
    Deleted(GroupId),
}

/// A group changes its type only while it is empty, and keeps its offsets when it does.
#[derive(Debug, Clone)]
pub enum Group {
    Classic(ClassicGroup),
    Consumer(ConsumerGroup),
}

#[derive(Clone, Copy, PartialEq)]
pub enum CommitKind {
    /// OffsetCommit, with the version of the request.
    Plain(i16),
    Transactional,
}

impl Group {
    pub fn convert_to_consumer(&mut self, settings: ConsumerGroups) {
        if matches!(self, Self::Classic(group) if group.is_empty()) {
            *self = Self::Consumer(ConsumerGroup::new(settings));
        }
    }

    pub fn convert_to_classic(&mut self, initial_delay: Duration) {
        if matches!(self, Self::Consumer(group) if group.members.is_empty()) {
            *self = Self::Classic(ClassicGroup::new(initial_delay));
        }
    }

    /// Fails for a consumer group, in which no member uses the classic protocol.
    pub fn get_classic_mut(&mut self) -> Result<&mut ClassicGroup> {
        match self {
            Self::Classic(group) => Ok(group),
            Self::Consumer(_) => Err(Error::UnknownMemberId),
        }
    }

    /// The group as a new coordinator loads it at `now`.
    pub fn restore(&self, now: Time) -> Self {
        match self {
            Self::Classic(group) => Self::Classic(group.restored(now)),
            Self::Consumer(group) => Self::Consumer(group.restore(now)),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Classic(group) => group.is_empty(),
            Self::Consumer(group) => group.members.is_empty(),
        }
    }

    pub fn get_type_name(&self) -> &'static str {
        match self {
            Self::Classic(_) => "classic",
            Self::Consumer(_) => "consumer",
        }
    }

    pub fn get_state_name(&self) -> &'static str {
        match self {
            Self::Classic(group) => group.state_name(),
            Self::Consumer(group) => group.get_state_name(),
        }
    }

    pub fn get_protocol_type(&self) -> StrBytes {
        match self {
            Self::Classic(group) => group.protocol_type.clone(),
            Self::Consumer(_) => CONSUMER_PROTOCOL_TYPE.into(),
        }
    }

    pub fn is_subscribed(&self, topic: &TopicName) -> bool {
        match self {
            Self::Classic(group) => group.is_subscribed(topic),
            Self::Consumer(group) => group.is_subscribed(topic),
        }
    }

    /// Removes members, each named by its member id, its instance id or both.
    pub fn remove_members(
        &mut self,
        now: Time,
        members: &[(&StrBytes, Option<&StrBytes>)],
    ) -> Vec<Result> {
        match self {
            Self::Classic(group) => group.leave(now, members),
            Self::Consumer(group) => group.remove_members(members),
        }
    }

    /// Checks that `identity` may commit offsets for `partitions`.
    pub fn check_commit(
        &mut self,
        now: Time,
        identity: Identity,
        kind: CommitKind,
        partitions: &[PartitionId],
    ) -> Result {
        let Identity { member, instance, generation } = identity;
        let is_transactional = kind == CommitKind::Transactional;
        let is_anonymous = generation < 0 && member.is_empty() && instance.is_none();
        if (generation < 0 && self.is_empty()) || (is_anonymous && is_transactional) {
            return Ok(());
        }
        let member = match self {
            Self::Classic(group) => return group.check_commit(now, identity, is_transactional),
            Self::Consumer(group) => group.find_member(member, None)?,
        };
        let result = member.check_commit_epoch(generation, partitions);
        match kind {
            CommitKind::Plain(MEMBER_EPOCH_COMMIT_MIN_VERSION..) => result,
            CommitKind::Plain(_) => Err(Error::UnsupportedVersion),
            // Producers do not know STALE_MEMBER_EPOCH.
            CommitKind::Transactional => result.map_err(|_| Error::IllegalGeneration),
        }
    }

    /// Checks the member of an OffsetFetch. An admin client sends no `member_id`, and epoch -1.
    pub fn check_offset_fetch(&self, member_id: Option<&StrBytes>, member_epoch: i32) -> Result {
        match (self, member_id) {
            (Self::Classic(_), _) => Ok(()),
            (Self::Consumer(_), None) if member_epoch < 0 => Ok(()),
            (Self::Consumer(group), _) => {
                let member = group.find_member(member_id.ok_or(Error::UnknownMemberId)?, None)?;
                if member.epoch == member_epoch { Ok(()) } else { Err(Error::StaleMemberEpoch) }
            }
        }
    }

    fn get_deadline(&self) -> Option<Time> {
        match self {
            Self::Classic(group) => group.deadline(),
            Self::Consumer(group) => group.get_deadline(),
        }
    }

    pub fn handle_timeouts(&mut self, now: Time) {
        match self {
            Self::Classic(group) => group.tick(now),
            Self::Consumer(group) => group.expire_members(now),
        }
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        match self {
            Self::Classic(group) => group.take_effects(),
            Self::Consumer(group) => group.take_effects(),
        }
    }
}
