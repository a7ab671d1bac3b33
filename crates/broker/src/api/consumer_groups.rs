//! The requests of the consumer protocol: ConsumerGroupHeartbeat and ConsumerGroupDescribe.

use kafka_protocol::messages::consumer_group_describe_response::{
    self as describe, DescribedGroup,
};
use kafka_protocol::messages::consumer_group_heartbeat_response::{Assignment, TopicPartitions};
use kafka_protocol::messages::{
    ConsumerGroupDescribeRequest, ConsumerGroupDescribeResponse, ConsumerGroupHeartbeatRequest,
    ConsumerGroupHeartbeatResponse, GroupId,
};
use kafka_protocol::protocol::StrBytes;

use super::Reply;
use crate::group::Group;
use crate::group::consumer::{
    Assignor, ConsumerMember, Heartbeat, HeartbeatResult, JOIN_EPOCH, Partitions,
    STATIC_LEAVE_EPOCH,
};
use crate::metadata::{Image, group_by_topic};
use crate::node::Broker;
use crate::{Error, Result, compile_regex};

/// From this version the client generates its member id.
const CLIENT_MEMBER_ID_MIN_VERSION: i16 = 1;
const CONSUMER_MEMBER_TYPE: i8 = 1;

fn build_error_response(
    error: Error,
    message: Option<&'static str>,
) -> ConsumerGroupHeartbeatResponse {
    ConsumerGroupHeartbeatResponse::default()
        .with_error_code(error.code())
        .with_error_message(message.map(StrBytes::from_static_str))
}

fn validate_heartbeat(
    request: &ConsumerGroupHeartbeatRequest,
    version: i16,
) -> Result<(), (Error, &'static str)> {
    let is_blank = |text: &str| text.trim().is_empty();
    let (epoch, is_join) = (request.member_epoch, request.member_epoch == JOIN_EPOCH);
    let needs_member_id = version >= CLIENT_MEMBER_ID_MIN_VERSION || epoch > 0 || epoch == -1;
    let has_subscription =
        request.subscribed_topic_names.is_some() || request.subscribed_topic_regex.is_some();
    let owns_nothing = request.topic_partitions.as_ref().is_some_and(Vec::is_empty);
    let violations = [
        (needs_member_id && is_blank(&request.member_id), "MemberId is empty."),
        (is_blank(&request.group_id), "GroupId is empty."),
        (request.instance_id.as_deref().is_some_and(is_blank), "InstanceId is empty."),
        (request.rack_id.as_deref().is_some_and(is_blank), "RackId is empty."),
        (is_join && request.rebalance_timeout_ms == -1, "MemberEpoch 0 needs RebalanceTimeoutMs."),
        (is_join && !owns_nothing, "MemberEpoch 0 needs an empty TopicPartitions."),
        (is_join && !has_subscription, "MemberEpoch 0 needs a subscription."),
        (
            epoch == STATIC_LEAVE_EPOCH && request.instance_id.is_none(),
            "MemberEpoch -2 needs an InstanceId.",
        ),
        (epoch < STATIC_LEAVE_EPOCH, "MemberEpoch is less than -2."),
    ];
    if let Some((_, message)) = violations.into_iter().find(|(is_violated, _)| *is_violated) {
        return Err((Error::InvalidRequest, message));
    }
    if request.server_assignor.as_deref().is_some_and(|name| Assignor::from_name(name).is_none()) {
        return Err((Error::UnsupportedAssignor, "ServerAssignor must be uniform or range."));
    }
    if request.subscribed_topic_regex.as_deref().is_some_and(|it| compile_regex(it).is_err()) {
        return Err((Error::InvalidRegularExpression, "SubscribedTopicRegex is not valid RE2."));
    }
    Ok(())
}

impl Broker {
    pub(super) fn consumer_group_heartbeat(
        &mut self,
        mut request: ConsumerGroupHeartbeatRequest,
        reply: Reply,
    ) {
        if let Err((error, message)) = validate_heartbeat(&request, reply.version) {
            return self.respond(&reply, &build_error_response(error, Some(message)));
        }
        let key = match self.find_group_key(&request.group_id) {
            Ok(key) => key,
            Err(error) => return self.respond(&reply, &build_error_response(error, None)),
        };
        if request.member_id.is_empty() {
            request.member_id = format!("{:016x}", self.unique_id()).into();
        }
        let (image, settings) = (self.image.clone(), self.settings.groups.consumer);
        let heartbeat = Heartbeat { request: &request, client_id: &reply.client_id, image: &image };
        let is_join = request.member_epoch == JOIN_EPOCH;
        let result = self.update_group(&key, is_join, |group, now| {
            if is_join {
                group.convert_to_consumer(settings);
            }
            match group {
                Group::Consumer(group) => {
                    group.handle_heartbeat(now, &heartbeat).map_err(|it| (it, None))
                }
                Group::Classic(_) => Err((
                    Error::GroupIdNotFound,
                    Some("The group uses the classic protocol, and online migration is disabled."),
                )),
            }
        });
        let response = match result.unwrap_or(Err((Error::GroupIdNotFound, None))) {
            Ok(result) => self.build_heartbeat_response(request.member_id, result),
            Err((error, message)) => {
                return self.respond(&reply, &build_error_response(error, message));
            }
        };
        self.wait_for_shard(key.shard, move |broker, result| {
            let build_error = |error| build_error_response(error, None);
            broker.respond(&reply, &result.map_or_else(build_error, |()| response));
        });
    }

    fn build_heartbeat_response(
        &self,
        member_id: StrBytes,
        HeartbeatResult { member_epoch, assignment }: HeartbeatResult,
    ) -> ConsumerGroupHeartbeatResponse {
        let assignment = assignment.map(|partitions| {
            let topics = group_by_topic(partitions).into_iter().map(|(topic, indexes)| {
                TopicPartitions::default().with_topic_id(topic).with_partitions(indexes)
            });
            Assignment::default().with_topic_partitions(topics.collect())
        });
        let interval = self.settings.groups.consumer.heartbeat_interval;
        ConsumerGroupHeartbeatResponse::default()
            .with_member_id(Some(member_id))
            .with_member_epoch(member_epoch)
            .with_heartbeat_interval_ms(if member_epoch < 0 {
                0
            } else {
                interval.as_millis() as i32
            })
            .with_assignment(assignment)
    }

    pub(super) fn consumer_group_describe(
        &mut self,
        request: ConsumerGroupDescribeRequest,
        reply: Reply,
    ) {
        let groups = request.group_ids.into_iter().map(|id| {
            let build_error =
                |error: Error| DescribedGroup::default().with_error_code(error.code());
            self.describe_consumer_group(&id).unwrap_or_else(build_error).with_group_id(id)
        });
        let response = ConsumerGroupDescribeResponse::default().with_groups(groups.collect());
        self.respond(&reply, &response);
    }

    fn describe_consumer_group(&self, id: &GroupId) -> Result<DescribedGroup> {
        let Group::Consumer(group) = self.groups.get_group(&self.find_named_group_key(id)?)? else {
            return Err(Error::GroupIdNotFound);
        };
        let members = group
            .members
            .iter()
            .map(|(id, member)| describe_member(member, &self.image).with_member_id(id.clone()));
        Ok(DescribedGroup::default()
            .with_group_state(group.get_state_name().into())
            .with_group_epoch(group.group_epoch)
            .with_assignment_epoch(group.assignment_epoch)
            .with_assignor_name(group.select_assignor().name().into())
            .with_members(members.collect()))
    }
}

fn describe_member(member: &ConsumerMember, image: &Image) -> describe::Member {
    let describe_partitions = |partitions: Partitions| {
        let topics = group_by_topic(partitions).into_iter().filter_map(|(id, indexes)| {
            let topic = describe::TopicPartitions::default().with_topic_id(id);
            Some(
                topic.with_topic_name(image.topics.get(&id)?.name.clone()).with_partitions(indexes),
            )
        });
        describe::Assignment::default().with_topic_partitions(topics.collect())
    };
    let owned = member.assigned.keys().chain(member.pending_revocation.keys());
    describe::Member::default()
        .with_instance_id(member.instance_id.clone())
        .with_rack_id(member.rack_id.clone())
        .with_member_epoch(member.epoch)
        .with_client_id(member.client_id.clone())
        .with_client_host("/127.0.0.1".into())
        .with_subscribed_topic_names(member.topic_names.iter().cloned().collect())
        .with_subscribed_topic_regex(Some(member.topic_regex.clone()))
        .with_assignment(describe_partitions(owned.copied().collect()))
        .with_target_assignment(describe_partitions(member.target.clone()))
        .with_member_type(CONSUMER_MEMBER_TYPE)
}
