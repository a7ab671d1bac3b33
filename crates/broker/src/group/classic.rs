//! A classic group: members join, the first of them assigns, and all sync.

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use kafka_protocol::messages::join_group_response::JoinGroupResponseMember;
use kafka_protocol::messages::{
    JoinGroupRequest, JoinGroupResponse, SyncGroupRequest, SyncGroupResponse,
};
use kafka_protocol::protocol::StrBytes;

use super::CONSUMER_PROTOCOL_TYPE;
use super::member::Member;
use crate::api::Reply;
use crate::{Error, Result, Time, millis};

/// From this version a new member is first given an id, so that a retry adds no second member.
const MEMBER_ID_REQUIRED_MIN_VERSION: i16 = 4;
const SKIP_ASSIGNMENT_MIN_VERSION: i16 = 9;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Empty,
    /// A new group waits a little for more members, and again if any came, up to a limit.
    InitialDelay {
        until: Time,
        limit: Time,
        grew: bool,
    },
    /// Waits for every member to join again.
    Preparing {
        until: Time,
    },
    /// Waits for the leader's assignment.
    Completing,
    Stable,
}

/// Who a request says it is from.
#[derive(Clone, Copy)]
pub struct Identity<'a> {
    pub member: &'a StrBytes,
    pub instance: Option<&'a StrBytes>,
    pub generation: i32,
}

/// What the coordinator must do for a group.
#[derive(Debug, Clone)]
pub enum Effect {
    Joined(Reply, JoinGroupResponse),
    Synced(Reply, SyncGroupResponse),
    /// Store the group, then call [`ClassicGroup::assignment_stored`] with this generation.
    StoreAssignment(i32),
    /// Store the group, then send the response if there is one.
    Store(Option<(Reply, JoinGroupResponse)>),
}

#[derive(Debug, Clone, Default)]
pub struct ClassicGroup {
    state: State,
    generation: i32,
    pub protocol_type: StrBytes,
    pub protocol: Option<StrBytes>,
    /// The leader comes first.
    pub members: Vec<Member>,
    /// Ids that were given out, and when each lapses unless its owner joins.
    pending_members: BTreeMap<StrBytes, Time>,
    /// The topics of all members when this generation began, if they are known.
    subscribed_topics: Option<Vec<StrBytes>>,
    sync_deadline: Time,
    initial_delay: Duration,
    effects: Vec<Effect>,
}

pub fn join_refusal(member_id: StrBytes, error: Error) -> JoinGroupResponse {
    JoinGroupResponse::default().with_member_id(member_id).with_error_code(error.code())
}

pub fn sync_refusal(error: Error) -> SyncGroupResponse {
    SyncGroupResponse::default().with_error_code(error.code())
}

impl ClassicGroup {
    pub fn new(initial_delay: Duration) -> Self {
        Self { initial_delay, ..Self::default() }
    }

    /// The group as a new coordinator finds it: settled, and with fresh sessions.
    pub fn restored(&self, now: Time) -> Self {
        let mut group =
            Self { pending_members: BTreeMap::new(), effects: Vec::new(), ..self.clone() };
        group.state = if group.members.is_empty() { State::Empty } else { State::Stable };
        for member in &mut group.members {
            (member.joining, member.syncing, member.owes_sync) = (None, None, false);
            member.heard(now);
        }
        group
    }

    pub fn state_name(&self) -> &'static str {
        match self.state {
            State::Empty => "Empty",
            State::InitialDelay { .. } | State::Preparing { .. } => "PreparingRebalance",
            State::Completing => "CompletingRebalance",
            State::Stable => "Stable",
        }
    }

    pub fn is_stable(&self) -> bool {
        self.state == State::Stable
    }

    pub fn is_empty(&self) -> bool {
        self.state == State::Empty
    }

    /// Consumers whose subscriptions are unknown count as subscribed to every topic.
    pub fn is_subscribed(&self, topic: &StrBytes) -> bool {
        self.protocol_type == *CONSUMER_PROTOCOL_TYPE
            && self.subscribed_topics.as_ref().is_none_or(|topics| topics.contains(topic))
    }

    fn is_joining(&self) -> bool {
        matches!(self.state, State::InitialDelay { .. } | State::Preparing { .. })
    }

    fn find_instance(&self, instance: &StrBytes) -> Option<usize> {
        self.members.iter().position(|member| member.instance.as_ref() == Some(instance))
    }

    fn find(&self, id: &StrBytes, instance: Option<&StrBytes>) -> Result<usize> {
        let Some(instance) = instance else {
            return self.members.iter().position(|it| it.id == *id).ok_or(Error::UnknownMemberId);
        };
        let index = self.find_instance(instance).ok_or(Error::UnknownMemberId)?;
        if self.members[index].id == *id { Ok(index) } else { Err(Error::FencedInstanceId) }
    }

    fn find_current(&self, identity: Identity) -> Result<usize> {
        let index = self.find(identity.member, identity.instance)?;
        if identity.generation == self.generation {
            Ok(index)
        } else {
            Err(Error::IllegalGeneration)
        }
    }

    fn is_shared(&self, protocol: &str) -> bool {
        self.members.iter().all(|member| member.metadata(protocol).is_some())
    }

    /// `fresh_id` is used if the request has none.
    pub fn join(
        &mut self,
        now: Time,
        request: &JoinGroupRequest,
        fresh_id: StrBytes,
        reply: Reply,
    ) {
        let (id, instance) = (&request.member_id, request.group_instance_id.as_ref());
        let fits = request.protocols.iter().any(|protocol| self.is_shared(&protocol.name))
            && !request.protocol_type.is_empty()
            && (self.is_empty() || self.protocol_type == request.protocol_type);
        let refusal = if !fits {
            join_refusal(id.clone(), Error::InconsistentGroupProtocol)
        } else if id.is_empty() {
            match instance.map(|instance| self.find_instance(instance)) {
                Some(Some(index)) => return self.replace(now, index, request, fresh_id, reply),
                None if reply.version >= MEMBER_ID_REQUIRED_MIN_VERSION => {
                    self.pending_members
                        .insert(fresh_id.clone(), now + millis(request.session_timeout_ms));
                    join_refusal(fresh_id, Error::MemberIdRequired)
                }
                _ => return self.add(now, request, fresh_id, reply),
            }
        } else if instance.is_none() && self.pending_members.remove(id).is_some() {
            return self.add(now, request, id.clone(), reply);
        } else {
            match self.find(id, instance) {
                Ok(index) => return self.rejoin(now, index, request, reply),
                Err(error) => join_refusal(id.clone(), error),
            }
        };
        self.effects.push(Effect::Joined(reply, refusal));
    }

    fn add(&mut self, now: Time, request: &JoinGroupRequest, id: StrBytes, reply: Reply) {
        let mut member = Member::default();
        (member.id, member.instance) = (id, request.group_instance_id.clone());
        member.update(request, reply);
        self.members.push(member);
        self.protocol_type = request.protocol_type.clone();
        if let State::InitialDelay { grew, .. } = &mut self.state {
            *grew = true;
        }
        self.rebalance(now);
    }

    fn rejoin(&mut self, now: Time, index: usize, request: &JoinGroupRequest, reply: Reply) {
        // The leader rejoins a stable group to force a new assignment. Anyone else identity has not
        // changed must have missed the response.
        let unchanged = self.members[index].protocols == request.protocols;
        if unchanged && (self.state == State::Completing || (self.is_stable() && index > 0)) {
            return self.effects.push(Effect::Joined(reply, self.join_response(index)));
        }
        self.dismiss_join(index, Error::RebalanceInProgress);
        self.members[index].update(request, reply);
        self.rebalance(now);
    }

    /// A static member's new incarnation takes over its assignment, and fences the old one.
    fn replace(
        &mut self,
        now: Time,
        index: usize,
        request: &JoinGroupRequest,
        id: StrBytes,
        reply: Reply,
    ) {
        self.dismiss(index, Error::FencedInstanceId);
        let old_leader = self.members[0].id.clone();
        self.members[index].id = id;
        self.members[index].update(request, reply.clone());
        self.members[index].heard(now);
        if !self.is_stable() || self.vote() != self.protocol {
            return self.rebalance(now);
        }
        self.members[index].joining = None;
        // An assignment made now would reach nobody, so the leader must be kept from making one.
        let response = match self.join_response(index) {
            response if reply.version >= SKIP_ASSIGNMENT_MIN_VERSION => {
                response.with_skip_assignment(index == 0)
            }
            response => response.with_leader(old_leader).with_members(Vec::new()),
        };
        self.effects.push(Effect::Store(Some((reply, response))));
    }

    fn dismiss_join(&mut self, index: usize, error: Error) {
        let member = &mut self.members[index];
        let refusal = join_refusal(member.id.clone(), error);
        self.effects.extend(member.joining.take().map(|reply| Effect::Joined(reply, refusal)));
    }

    /// Refuses whichever request of a member is being held.
    fn dismiss(&mut self, index: usize, error: Error) {
        self.dismiss_join(index, error);
        let held = self.members[index].syncing.take();
        self.effects.extend(held.map(|reply| Effect::Synced(reply, sync_refusal(error))));
    }

    pub fn dismiss_all(&mut self, error: Error) {
        (0..self.members.len()).for_each(|index| self.dismiss(index, error));
    }

    fn rebalance_timeout(&self) -> Duration {
        self.members.iter().map(|member| member.rebalance_timeout).max().unwrap_or_default()
    }

    /// Starts a rebalance if none is under way, and ends its join phase if all have joined.
    fn rebalance(&mut self, now: Time) {
        let limit = now + self.rebalance_timeout();
        match self.state {
            State::Empty => {
                self.state =
                    State::InitialDelay { until: now + self.initial_delay, limit, grew: false };
            }
            State::Completing | State::Stable => {
                self.release_syncs(now, Err(Error::RebalanceInProgress));
                self.members.iter_mut().for_each(|member| member.owes_sync = false);
                self.state = State::Preparing { until: limit };
            }
            State::InitialDelay { .. } | State::Preparing { .. } => {}
        }
        let all_joined = self.members.iter().all(|member| member.joining.is_some());
        if matches!(self.state, State::Preparing { .. })
            && all_joined
            && self.pending_members.is_empty()
        {
            self.next_generation(now);
        }
    }

    fn next_generation(&mut self, now: Time) {
        self.members.retain(|member| member.joining.is_some() || member.instance.is_some());
        match self.members.iter().position(|member| member.joining.is_some()) {
            Some(leader) => self.members.swap(0, leader),
            None if self.members.is_empty() => {}
            // Only absent static members remain. They will return, or their sessions will end.
            None => {
                let wait = self.rebalance_timeout().max(Duration::from_millis(1));
                return self.state = State::Preparing { until: now + wait };
            }
        }
        self.generation += 1;
        self.protocol = self.vote();
        let protocol = self.protocol.as_deref().unwrap_or_default();
        let subscriptions: Option<Vec<_>> =
            self.members.iter().map(|member| member.parse_subscription(protocol)).collect();
        self.subscribed_topics = subscriptions.map(|topics| topics.concat());
        if self.members.is_empty() {
            self.state = State::Empty;
            return self.effects.push(Effect::Store(None));
        }
        self.state = State::Completing;
        self.sync_deadline = now + self.rebalance_timeout();
        for index in 0..self.members.len() {
            let response = self.join_response(index);
            let member = &mut self.members[index];
            member.heard(now);
            member.owes_sync = true;
            self.effects.extend(member.joining.take().map(|reply| Effect::Joined(reply, response)));
        }
    }

    /// Each member votes for its favourite among the protocols that all support.
    fn vote(&self) -> Option<StrBytes> {
        let preferences = self.members.iter().filter_map(|member| {
            member.protocols.iter().map(|protocol| &protocol.name).find(|name| self.is_shared(name))
        });
        let votes: Vec<_> = preferences.collect();
        let count = |name: &&StrBytes| votes.iter().filter(|vote| *vote == name).count();
        votes.iter().copied().rev().max_by_key(count).cloned()
    }

    fn join_response(&self, index: usize) -> JoinGroupResponse {
        let protocol = self.protocol.as_deref().unwrap_or_default();
        let members = self.members.iter().filter(|_| index == 0).map(|member| {
            JoinGroupResponseMember::default()
                .with_member_id(member.id.clone())
                .with_group_instance_id(member.instance.clone())
                .with_metadata(member.metadata(protocol).cloned().unwrap_or_default())
        });
        JoinGroupResponse::default()
            .with_generation_id(self.generation)
            .with_protocol_type(Some(self.protocol_type.clone()))
            .with_protocol_name(self.protocol.clone())
            .with_leader(self.members[0].id.clone())
            .with_member_id(self.members[index].id.clone())
            .with_members(members.collect())
    }

    pub fn sync(&mut self, now: Time, request: &SyncGroupRequest, reply: Reply) {
        let index = match self.check_sync(request) {
            Ok(index) => index,
            Err(error) => return self.effects.push(Effect::Synced(reply, sync_refusal(error))),
        };
        self.dismiss(index, Error::RebalanceInProgress);
        (self.members[index].syncing, self.members[index].owes_sync) = (Some(reply), false);
        if self.is_stable() {
            self.release_syncs(now, Ok(()));
        } else if index == 0 {
            for member in &mut self.members {
                let given = request.assignments.iter().rfind(|it| it.member_id == member.id);
                member.assignment = given.map(|it| it.assignment.clone()).unwrap_or_default();
            }
            self.effects.push(Effect::StoreAssignment(self.generation));
        }
    }

    fn check_sync(&self, request: &SyncGroupRequest) -> Result<usize> {
        let index = self.find_current(Identity {
            member: &request.member_id,
            instance: request.group_instance_id.as_ref(),
            generation: request.generation_id,
        })?;
        let differs = |given: &Option<StrBytes>, own: Option<&StrBytes>| {
            given.as_ref().zip(own).is_some_and(|(given, own)| given != own)
        };
        if differs(&request.protocol_type, Some(&self.protocol_type))
            || differs(&request.protocol_name, self.protocol.as_ref())
        {
            return Err(Error::InconsistentGroupProtocol);
        }
        if self.is_joining() { Err(Error::RebalanceInProgress) } else { Ok(index) }
    }

    pub fn assignment_stored(&mut self, now: Time, generation: i32, outcome: Result) {
        if self.state == State::Completing && self.generation == generation {
            self.state = State::Stable;
            self.release_syncs(now, outcome);
            if outcome.is_err() {
                self.rebalance(now);
            }
        }
    }

    fn release_syncs(&mut self, now: Time, outcome: Result) {
        for member in &mut self.members {
            let Some(reply) = member.syncing.take() else { continue };
            member.heard(now);
            let response = outcome.map_or_else(sync_refusal, |()| {
                SyncGroupResponse::default()
                    .with_protocol_type(Some(self.protocol_type.clone()))
                    .with_protocol_name(self.protocol.clone())
                    .with_assignment(member.assignment.clone())
            });
            self.effects.push(Effect::Synced(reply, response));
        }
    }

    pub fn heartbeat(&mut self, now: Time, identity: Identity) -> Result {
        let index = self.find_current(identity)?;
        self.members[index].heard(now);
        if self.is_joining() { Err(Error::RebalanceInProgress) } else { Ok(()) }
    }

    /// Whether offsets may be committed. Nothing checks that the member owns the partitions.
    pub fn check_commit(&mut self, now: Time, identity: Identity, transactional: bool) -> Result {
        let index = self.find_current(identity)?;
        if !transactional {
            if self.state == State::Completing {
                return Err(Error::RebalanceInProgress);
            }
            self.members[index].heard(now);
        }
        Ok(())
    }

    /// Removes members, each named by its id, its instance id or both.
    pub fn leave(&mut self, now: Time, leavers: &[(&StrBytes, Option<&StrBytes>)]) -> Vec<Result> {
        let remove = |&(id, instance): &(&StrBytes, Option<&StrBytes>)| {
            let index = match instance {
                _ if self.pending_members.remove(id).is_some() => return Ok(()),
                Some(instance) if id.is_empty() => {
                    self.find_instance(instance).ok_or(Error::UnknownMemberId)?
                }
                _ => self.find(id, instance)?,
            };
            self.dismiss(index, Error::UnknownMemberId);
            self.members.remove(index);
            Ok(())
        };
        let outcomes: Vec<_> = leavers.iter().map(remove).collect();
        if !self.is_empty() && outcomes.iter().any(Result::is_ok) {
            self.rebalance(now);
        }
        outcomes
    }

    pub fn deadline(&self) -> Option<Time> {
        let phase = match self.state {
            State::InitialDelay { until, .. } | State::Preparing { until } => Some(until),
            _ => self.members.iter().any(|member| member.owes_sync).then_some(self.sync_deadline),
        };
        let sessions = self.members.iter().filter_map(Member::expiry);
        sessions.chain(self.pending_members.values().copied()).chain(phase).min()
    }

    pub fn tick(&mut self, now: Time) {
        self.pending_members.retain(|_, lapses| *lapses > now);
        let count = self.members.len();
        self.members.retain(|member| {
            let never_synced = member.owes_sync && self.sync_deadline <= now;
            !never_synced && member.expiry().is_none_or(|expiry| expiry > now)
        });
        if self.members.len() < count || self.is_joining() {
            self.rebalance(now);
        }
        match self.state {
            State::InitialDelay { until, .. } | State::Preparing { until } if until > now => {}
            State::InitialDelay { limit, grew: true, .. } if now < limit => {
                let until = limit.min(now + self.initial_delay);
                self.state = State::InitialDelay { until, limit, grew: false };
            }
            State::InitialDelay { .. } | State::Preparing { .. } => self.next_generation(now),
            _ => {}
        }
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        mem::take(&mut self.effects)
    }
}
