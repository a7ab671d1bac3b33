//! Requests about a group's membership.

use kafka_protocol::messages::delete_groups_response::DeletableGroupResult;
use kafka_protocol::messages::describe_groups_response::{DescribedGroup, DescribedGroupMember};
use kafka_protocol::messages::leave_group_request::MemberIdentity;
use kafka_protocol::messages::leave_group_response::MemberResponse;
use kafka_protocol::messages::list_groups_response::ListedGroup;
use kafka_protocol::messages::{
    DeleteGroupsRequest, DeleteGroupsResponse, DescribeGroupsRequest, DescribeGroupsResponse,
    GroupId, HeartbeatRequest, HeartbeatResponse, JoinGroupRequest, LeaveGroupRequest,
    LeaveGroupResponse, ListGroupsRequest, ListGroupsResponse, SyncGroupRequest,
};
use kafka_protocol::protocol::StrBytes;

use super::Reply;
use crate::group::{
    ClassicGroup, Group, GroupKey, GroupRecord, Identity, join_refusal, sync_refusal,
};
use crate::node::Broker;
use crate::{Error, Result, Time, code, millis};

const BATCHED_LEAVE_MIN_VERSION: i16 = 3;
const GROUP_ID_NOT_FOUND_MIN_VERSION: i16 = 6;

impl Broker {
    pub(super) fn find_named_group_key(&self, id: &GroupId) -> Result<GroupKey> {
        if id.is_empty() { Err(Error::InvalidGroupId) } else { self.find_group_key(id) }
    }

    pub(super) fn join_group(&mut self, request: JoinGroupRequest, reply: Reply) {
        if let Err(error) = self.try_join(&request, reply.clone()) {
            let refusal = join_refusal(request.member_id, error);
            self.respond(&reply, &refusal);
        }
    }

    fn try_join(&mut self, request: &JoinGroupRequest, reply: Reply) -> Result {
        let allowed = &self.settings.groups.session_timeouts;
        if !request.group_id.is_empty() && !allowed.contains(&millis(request.session_timeout_ms)) {
            return Err(Error::InvalidSessionTimeout);
        }
        let key = self.find_named_group_key(&request.group_id)?;
        let prefix = request.group_instance_id.as_ref().unwrap_or(&reply.client_id);
        let fresh_id = format!("{prefix}-{:012x}", self.unique_id()).into();
        let (is_new, initial_delay) =
            (request.member_id.is_empty(), self.settings.groups.initial_delay);
        let result = self.update_group(&key, is_new, |group, now| {
            if is_new {
                group.convert_to_classic(initial_delay);
            }
            // Online migration is disabled, so a consumer group admits no classic member.
            let error = if group.is_empty() {
                Error::UnknownMemberId
            } else {
                Error::InconsistentGroupProtocol
            };
            group
                .get_classic_mut()
                .map(|group| group.join(now, request, fresh_id, reply))
                .or(Err(error))
        });
        result.unwrap_or(Err(Error::UnknownMemberId))
    }

    /// Applies `update` to the classic group that `key` names, which must exist.
    fn update_classic_group(
        &mut self,
        key: &GroupKey,
        update: impl FnOnce(&mut ClassicGroup, Time) -> Result,
    ) -> Result {
        let result =
            self.update_group(key, false, |group, now| update(group.get_classic_mut()?, now));
        result.unwrap_or(Err(Error::UnknownMemberId))
    }

    pub(super) fn sync_group(&mut self, request: SyncGroupRequest, reply: Reply) {
        let held = self.find_named_group_key(&request.group_id).and_then(|key| {
            self.update_classic_group(&key, |group, now| {
                group.sync(now, &request, reply.clone());
                Ok(())
            })
        });
        if let Err(error) = held {
            self.respond(&reply, &sync_refusal(error));
        }
    }

    pub(super) fn group_heartbeat(&mut self, request: HeartbeatRequest, reply: Reply) {
        let respond = move |broker: &mut Self, outcome: Result| {
            broker.respond(&reply, &HeartbeatResponse::default().with_error_code(code(&outcome)));
        };
        let key = match self.find_named_group_key(&request.group_id) {
            Ok(key) => key,
            // Kafka cannot check the member yet, and reports success.
            Err(Error::CoordinatorLoadInProgress) => return respond(self, Ok(())),
            Err(error) => return respond(self, Err(error)),
        };
        let identity = Identity {
            member: &request.member_id,
            instance: request.group_instance_id.as_ref(),
            generation: request.generation_id,
        };
        match self.update_classic_group(&key, |group, now| group.heartbeat(now, identity)) {
            result @ (Ok(()) | Err(Error::RebalanceInProgress)) => {
                self.wait_for_shard(key.shard, move |broker, stored| {
                    respond(broker, stored.and(result))
                });
            }
            refused => respond(self, refused),
        }
    }

    pub(super) fn leave_group(&mut self, mut request: LeaveGroupRequest, reply: Reply) {
        let is_batched = reply.version >= BATCHED_LEAVE_MIN_VERSION;
        if !is_batched {
            request.members = vec![MemberIdentity::default().with_member_id(request.member_id)];
        }
        let refusal = |error: Error| LeaveGroupResponse::default().with_error_code(error.code());
        let key = match self.find_named_group_key(&request.group_id) {
            Ok(key) => key,
            Err(error) => return self.respond(&reply, &refusal(error)),
        };
        let identities: Vec<_> = request
            .members
            .iter()
            .map(|identity| (&identity.member_id, identity.group_instance_id.as_ref()))
            .collect();
        let outcomes = self
            .update_group(&key, false, |group, now| group.remove_members(now, &identities))
            .unwrap_or_else(|| vec![Err(Error::UnknownMemberId); identities.len()]);
        let members = request.members.into_iter().zip(&outcomes).map(|(identity, outcome)| {
            MemberResponse::default()
                .with_member_id(identity.member_id)
                .with_group_instance_id(identity.group_instance_id)
                .with_error_code(code(outcome))
        });
        let response = match is_batched {
            true => LeaveGroupResponse::default().with_members(members.collect()),
            false => LeaveGroupResponse::default().with_error_code(code(&outcomes[0])),
        };
        self.wait_for_shard(key.shard, move |broker, stored| {
            broker.respond(&reply, &stored.map_or_else(refusal, |()| response));
        });
    }

    fn get_classic_group(&self, id: &GroupId) -> Result<&ClassicGroup> {
        match self.groups.get_group(&self.find_group_key(id)?)? {
            Group::Classic(group) => Ok(group),
            Group::Consumer(_) => Err(Error::GroupIdNotFound),
        }
    }

    pub(super) fn describe_groups(&mut self, request: DescribeGroupsRequest, reply: Reply) {
        let groups = request.groups.into_iter().map(|id| {
            let described = match self.get_classic_group(&id) {
                Ok(group) => describe(group),
                Err(error @ Error::GroupIdNotFound) => {
                    let dead = DescribedGroup::default().with_group_state("Dead".into());
                    match reply.version {
                        ..GROUP_ID_NOT_FOUND_MIN_VERSION => dead,
                        _ => dead
                            .with_error_code(error.code())
                            .with_error_message(Some(format!("Group {} not found.", id.0).into())),
                    }
                }
                Err(error) => DescribedGroup::default().with_error_code(error.code()),
            };
            described.with_group_id(id)
        });
        let response = DescribeGroupsResponse::default().with_groups(groups.collect());
        self.respond(&reply, &response);
    }

    pub(super) fn list_groups(&mut self, request: ListGroupsRequest, reply: Reply) {
        let matches_filter = |filter: &[StrBytes], value: &str| {
            filter.is_empty() || filter.iter().any(|item| item.eq_ignore_ascii_case(value))
        };
        let groups = self.groups.list_groups();
        let error_code = code(&groups);
        let groups = groups.into_iter().flatten().filter(|(_, group)| {
            matches_filter(&request.states_filter, group.get_state_name())
                && matches_filter(&request.types_filter, group.get_type_name())
        });
        let listed = groups.map(|(id, group)| {
            ListedGroup::default()
                .with_group_id(id.clone())
                .with_protocol_type(group.get_protocol_type())
                .with_group_state(group.get_state_name().into())
                .with_group_type(group.get_type_name().into())
        });
        let response =
            ListGroupsResponse::default().with_error_code(error_code).with_groups(listed.collect());
        self.respond(&reply, &response);
    }

    pub(super) fn delete_groups(&mut self, mut request: DeleteGroupsRequest, reply: Reply) {
        request.groups_names.reverse();
        self.delete_next_group(request.groups_names, DeleteGroupsResponse::default(), reply);
    }

    /// Deletes groups from the end of the list, each once the one before is stored.
    fn delete_next_group(
        &mut self,
        mut ids: Vec<GroupId>,
        mut response: DeleteGroupsResponse,
        reply: Reply,
    ) {
        let Some(id) = ids.pop() else { return self.respond(&reply, &response) };
        let removed = self
            .find_group_key(&id)
            .and_then(|key| self.groups.remove_group(&key).map(|()| key.shard));
        let record = GroupRecord::Deleted(id.clone());
        let next = move |broker: &mut Self, outcome: Result| {
            let result = DeletableGroupResult::default().with_group_id(id);
            response.results.push(result.with_error_code(code(&outcome)));
            broker
                .after(Default::default(), |broker| broker.delete_next_group(ids, response, reply));
        };
        match removed {
            Ok(shard) => self.write_group_record(shard, record, None, next),
            Err(error) => next(self, Err(error)),
        }
    }
}

/// Subscriptions and assignments are shown only while they are in force.
fn describe(group: &ClassicGroup) -> DescribedGroup {
    let protocol = group.protocol.as_ref().filter(|_| group.is_stable());
    let members = group.members.iter().map(|member| {
        let metadata = protocol.and_then(|protocol| member.metadata(protocol));
        DescribedGroupMember::default()
            .with_member_id(member.id.clone())
            .with_group_instance_id(member.instance.clone())
            .with_client_id(member.client_id.clone())
            .with_client_host("/127.0.0.1".into())
            .with_member_metadata(metadata.cloned().unwrap_or_default())
            .with_member_assignment(protocol.map(|_| member.assignment.clone()).unwrap_or_default())
    });
    DescribedGroup::default()
        .with_group_state(group.state_name().into())
        .with_protocol_type(group.protocol_type.clone())
        .with_protocol_data(protocol.cloned().unwrap_or_default())
        .with_members(members.collect())
}
