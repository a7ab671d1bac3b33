//! A group of the consumer protocol (KIP-848).
//!
//! A change of members, subscriptions or partitions raises the group epoch. The coordinator then
//! computes a target assignment, and each member converges on it through its own heartbeats.

mod assignor;
mod member;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::time::Duration;

pub use assignor::Assignor;
use assignor::Subscription;
use kafka_protocol::messages::{ConsumerGroupHeartbeatRequest, TopicName};
use kafka_protocol::protocol::StrBytes;
pub use member::{ConsumerMember, STATIC_LEAVE_EPOCH};
use member::{MemberState, Reconciliation};
use uuid::Uuid;

use super::Effect;
use crate::config::ConsumerGroups;
use crate::metadata::{Image, PartitionId};
use crate::{Error, Result, Time, compile_regex};

pub const JOIN_EPOCH: i32 = 0;
pub const LEAVE_EPOCH: i32 = -1;
/// The minimum time between two resolutions of a group's regular expressions.
const REGEX_REFRESH_INTERVAL: Duration = Duration::from_secs(10);

pub type Partitions = BTreeSet<PartitionId>;

#[derive(Debug, Clone)]
pub struct ConsumerGroup {
    settings: ConsumerGroups,
    pub group_epoch: i32,
    /// The group epoch for which the members' target assignments were computed.
    pub assignment_epoch: i32,
    next_assignment: Time,
    pub members: BTreeMap<StrBytes, ConsumerMember>,
    /// The id and partition count of each subscribed topic, as of `group_epoch`.
    topics: BTreeMap<TopicName, (Uuid, usize)>,
    resolved_regexes: BTreeMap<StrBytes, BTreeSet<TopicName>>,
    next_regex_refresh: Time,

    session_deadlines: BTreeMap<StrBytes, Time>,
    revocation_deadlines: BTreeMap<StrBytes, Time>,
    has_unwritten_changes: bool,
}

/// A valid ConsumerGroupHeartbeat request.
pub struct Heartbeat<'a> {
    pub request: &'a ConsumerGroupHeartbeatRequest,
    pub client_id: &'a StrBytes,
    pub image: &'a Image,
}

pub struct HeartbeatResult {
    pub member_epoch: i32,
    /// Present if the member might not know its assignment.
    pub assignment: Option<Partitions>,
}

impl ConsumerGroup {
    pub fn new(settings: ConsumerGroups) -> Self {
        Self {
            settings,
            group_epoch: 1,
            assignment_epoch: 1,
            next_assignment: Time::ZERO,
            members: BTreeMap::new(),
            topics: BTreeMap::new(),
            resolved_regexes: BTreeMap::new(),
            next_regex_refresh: Time::ZERO,
            session_deadlines: BTreeMap::new(),
            revocation_deadlines: BTreeMap::new(),
            has_unwritten_changes: false,
        }
    }

    /// The group as a new coordinator loads it, with every timeout restarted at `now`.
    pub fn restore(&self, now: Time) -> Self {
        let mut group = Self { has_unwritten_changes: false, ..self.clone() };
        group
            .session_deadlines
            .values_mut()
            .for_each(|it| *it = now + self.settings.session_timeout);
        for (id, deadline) in &mut group.revocation_deadlines {
            *deadline = now + self.members[id].rebalance_timeout;
        }
        group
    }

    pub fn get_state_name(&self) -> &'static str {
        if self.members.is_empty() {
            "Empty"
        } else if self.group_epoch > self.assignment_epoch {
            "Assigning"
        } else if self.members.values().all(|member| member.is_reconciled(self.assignment_epoch)) {
            "Stable"
        } else {
            "Reconciling"
        }
    }

    /// The assignor that most members ask for.
    pub fn select_assignor(&self) -> Assignor {
        let count_votes =
            |assignor| self.members.values().filter(|it| it.assignor == Some(assignor)).count();
        let candidates = Assignor::ALL.into_iter().filter(|&assignor| count_votes(assignor) > 0);
        candidates.max_by_key(|&assignor| count_votes(assignor)).unwrap_or_default()
    }

    fn list_topic_names<'a>(
        &'a self,
        member: &'a ConsumerMember,
    ) -> impl Iterator<Item = &'a TopicName> {
        let matched = self.resolved_regexes.get(&member.topic_regex);
        member.topic_names.iter().chain(matched.into_iter().flatten())
    }

    fn get_topic_ids(&self, member: &ConsumerMember) -> BTreeSet<Uuid> {
        let names = self.list_topic_names(member);
        names.filter_map(|name| Some(self.topics.get(name)?.0)).collect()
    }

    pub fn is_subscribed(&self, topic: &TopicName) -> bool {
        self.members.values().any(|member| self.list_topic_names(member).any(|it| it == topic))
    }

    fn find_static_member(&self, instance_id: &StrBytes) -> Option<(&StrBytes, &ConsumerMember)> {
        self.members.iter().find(|(_, member)| member.instance_id.as_ref() == Some(instance_id))
    }

    pub fn find_member(
        &self,
        id: &StrBytes,
        instance_id: Option<&StrBytes>,
    ) -> Result<&ConsumerMember> {
        match instance_id.map(|instance_id| self.find_static_member(instance_id)) {
            None => self.members.get(id).ok_or(Error::UnknownMemberId),
            Some(None) => Err(Error::UnknownMemberId),
            Some(Some((owner, member))) if owner == id => Ok(member),
            Some(Some(_)) => Err(Error::FencedInstanceId),
        }
    }

    pub fn handle_heartbeat(
        &mut self,
        now: Time,
        heartbeat: &Heartbeat,
    ) -> Result<HeartbeatResult> {
        let request = heartbeat.request;
        let (id, instance_id) = (&request.member_id, request.instance_id.as_ref());
        let owned: Option<Partitions> = request.topic_partitions.as_ref().map(|topics| {
            let partitions = topics.iter().flat_map(|it| {
                it.partitions.iter().map(|&index| PartitionId { topic: it.topic_id, index })
            });
            partitions.collect()
        });
        match request.member_epoch {
            JOIN_EPOCH => self.add_member(id, instance_id)?,
            member_epoch @ (LEAVE_EPOCH | STATIC_LEAVE_EPOCH) => {
                self.find_member(id, instance_id)?;
                self.leave_group(id, member_epoch);
                return Ok(HeartbeatResult { member_epoch, assignment: None });
            }
            epoch => {
                self.find_member(id, instance_id)?.check_heartbeat_epoch(epoch, owned.as_ref())?
            }
        }
        self.session_deadlines.insert(id.clone(), now + self.settings.session_timeout);

        let old = self.members[id].clone();
        let has_new_subscription = self.update_subscription(heartbeat, &old);
        if self.assignment_epoch < self.group_epoch && self.next_assignment <= now {
            self.compute_target_assignment(now);
        }
        self.reconcile_member(now, id, has_new_subscription, owned.as_ref());
        self.refresh_regexes(now, heartbeat.image);

        let member = &self.members[id];
        self.has_unwritten_changes |= *member != old;
        // A client sets every field after an error, since it may have missed a response.
        let is_full_request = request.rebalance_timeout_ms != -1
            && (request.subscribed_topic_names.is_some()
                || request.subscribed_topic_regex.is_some())
            && owned.is_some();
        let assignment = (is_full_request || member.assigned != old.assigned)
            .then(|| member.assigned.keys().copied().collect());
        Ok(HeartbeatResult { member_epoch: member.epoch, assignment })
    }

    /// A static member inherits the partitions of the member that left with its `instance_id`.
    fn add_member(&mut self, id: &StrBytes, instance_id: Option<&StrBytes>) -> Result {
        if let Some((old_id, old)) = instance_id.and_then(|it| self.find_static_member(it)) {
            if old.epoch != STATIC_LEAVE_EPOCH {
                return Err(Error::UnreleasedInstanceId);
            }
            let successor = ConsumerMember { epoch: 0, previous_epoch: 0, ..old.clone() };
            self.remove_member(&old_id.clone());
            self.members.insert(id.clone(), successor);
        }
        self.members.entry(id.clone()).or_default();
        Ok(())
    }

    /// Raises the group epoch if the assignor's input has changed. Returns whether the member's
    /// own subscription has.
    fn update_subscription(&mut self, heartbeat: &Heartbeat, old: &ConsumerMember) -> bool {
        let old_assignor = self.select_assignor();
        let member = self.members.entry(heartbeat.request.member_id.clone()).or_default();
        member.update_metadata(heartbeat.request);
        member.client_id = heartbeat.client_id.clone();
        let has_new_names = member.topic_names != old.topic_names;
        let has_new_regex = member.topic_regex != old.topic_regex;
        // An unresolved regular expression raises the epoch once it is resolved.
        let is_resolved = member.topic_regex.is_empty()
            || self.resolved_regexes.contains_key(&member.topic_regex);
        let has_new_assignor = self.select_assignor() != old_assignor;
        let is_changed = has_new_names || (has_new_regex && is_resolved) || has_new_assignor;
        self.update_group_epoch(heartbeat.image, is_changed);
        has_new_names || has_new_regex
    }

    /// Raises the group epoch if `is_changed`, or if a subscribed topic differs in `image`.
    fn update_group_epoch(&mut self, image: &Image, is_changed: bool) {
        self.remove_unused_regexes();
        let names = self.members.values().flat_map(|member| self.list_topic_names(member));
        let topics = names.filter_map(|name| image.topic(name));
        let topics = topics.map(|it| (it.name.clone(), (it.id, it.partitions.len()))).collect();
        if is_changed || topics != self.topics {
            self.topics = topics;
            self.group_epoch += 1;
            self.has_unwritten_changes = true;
        }
    }

    fn remove_unused_regexes(&mut self) {
        let is_used = |regex: &StrBytes| self.members.values().any(|it| it.topic_regex == *regex);
        self.resolved_regexes.retain(|regex, _| is_used(regex));
    }

    /// Kafka resolves regular expressions asynchronously, so no heartbeat sees its own result.
    fn refresh_regexes(&mut self, now: Time, image: &Image) {
        if now < self.next_regex_refresh && !self.resolved_regexes.is_empty() {
            return;
        }
        let regexes: BTreeSet<_> =
            self.members.values().map(|it| &it.topic_regex).filter(|it| !it.is_empty()).collect();
        let mut resolved = BTreeMap::new();
        for source in regexes {
            let Ok(regex) = compile_regex(source) else { continue };
            let names = image.topic_ids.keys().filter(|name| regex.is_match(name));
            resolved.insert(source.clone(), names.cloned().map(TopicName).collect::<BTreeSet<_>>());
        }
        if resolved != self.resolved_regexes {
            let has_new_matches = resolved.iter().any(|(regex, names)| {
                self.resolved_regexes.get(regex).map_or(!names.is_empty(), |old| old != names)
            });
            self.resolved_regexes = resolved;
            self.next_regex_refresh = now + REGEX_REFRESH_INTERVAL;
            self.has_unwritten_changes = true;
            self.update_group_epoch(image, has_new_matches);
        }
    }

    fn compute_target_assignment(&mut self, now: Time) {
        let subscriptions = self.members.values().map(|member| Subscription {
            instance_id: member.instance_id.as_ref(),
            topics: self.get_topic_ids(member),
            partitions: &member.target,
        });
        let partition_counts = self.topics.values().copied().collect();
        let subscriptions: Vec<_> = subscriptions.collect();
        let targets = self.select_assignor().assign_partitions(&subscriptions, &partition_counts);
        for (member, target) in self.members.values_mut().zip(targets) {
            member.target = target;
        }
        self.assignment_epoch = self.group_epoch;
        self.next_assignment = now + self.settings.assignment_interval;
        self.has_unwritten_changes = true;
    }

    fn reconcile_member(
        &mut self,
        now: Time,
        id: &StrBytes,
        has_new_subscription: bool,
        owned: Option<&Partitions>,
    ) {
        let mut member = self.members[id].clone();
        member.reconcile(&Reconciliation {
            assignment_epoch: self.assignment_epoch,
            subscribed_topics: &self.get_topic_ids(&member),
            has_new_subscription,
            owned,
            is_owned_by_other: &|partition| {
                let mut others = self.members.iter().filter(|(other, _)| *other != id);
                others.any(|(_, other)| other.get_assignment_epoch(partition).is_some())
            },
        });
        if member.state != MemberState::UnrevokedPartitions {
            self.revocation_deadlines.remove(id);
        } else if member != self.members[id] {
            self.revocation_deadlines.insert(id.clone(), now + member.rebalance_timeout);
        }
        self.members.insert(id.clone(), member);
    }

    fn leave_group(&mut self, id: &StrBytes, member_epoch: i32) {
        match self.members.get_mut(id) {
            Some(member) if member_epoch == STATIC_LEAVE_EPOCH => member.leave_temporarily(),
            _ => return self.fence_members(std::slice::from_ref(id)),
        }
        self.revocation_deadlines.remove(id);
        self.has_unwritten_changes = true;
    }

    fn remove_member(&mut self, id: &StrBytes) {
        self.members.remove(id);
        self.session_deadlines.remove(id);
        self.revocation_deadlines.remove(id);
    }

    fn fence_members(&mut self, ids: &[StrBytes]) {
        if ids.is_empty() {
            return;
        }
        ids.iter().for_each(|id| self.remove_member(id));
        self.remove_unused_regexes();
        let mut topics = mem::take(&mut self.topics);
        topics.retain(|name, _| self.is_subscribed(name));
        self.topics = topics;
        self.group_epoch += 1;
        if self.members.is_empty() {
            (self.assignment_epoch, self.next_assignment) = (self.group_epoch, Time::ZERO);
        }
        self.has_unwritten_changes = true;
    }

    /// Serves LeaveGroup, with which an administrator removes members by id or by instance id.
    pub fn remove_members(&mut self, members: &[(&StrBytes, Option<&StrBytes>)]) -> Vec<Result> {
        let find_id = |&(id, instance_id): &(&StrBytes, Option<&StrBytes>)| {
            let owner = instance_id.and_then(|it| self.find_static_member(it));
            let id = owner.filter(|_| id.is_empty()).map_or(id, |(owner, _)| owner);
            self.find_member(id, instance_id).map(|_| id.clone())
        };
        let results: Vec<_> = members.iter().map(find_id).collect();
        self.fence_members(&results.iter().flatten().cloned().collect::<Vec<_>>());
        results.into_iter().map(|result| result.map(drop)).collect()
    }

    pub fn get_deadline(&self) -> Option<Time> {
        self.session_deadlines.values().chain(self.revocation_deadlines.values()).min().copied()
    }

    /// Fences each member whose session timeout or rebalance timeout has elapsed.
    pub fn expire_members(&mut self, now: Time) {
        let deadlines = self.session_deadlines.iter().chain(&self.revocation_deadlines);
        let expired: BTreeSet<_> =
            deadlines.filter(|(_, deadline)| **deadline <= now).map(|(id, _)| id.clone()).collect();
        expired.into_iter().for_each(|id| self.fence_members(&[id]));
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        mem::take(&mut self.has_unwritten_changes)
            .then_some(Effect::Store(None))
            .into_iter()
            .collect()
    }
}
