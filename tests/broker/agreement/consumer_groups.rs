//! The requests of the consumer protocol.

use ackaudit::protocol::text;
use anyhow::Result;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::consumer_group_describe_response::{Assignment, DescribedGroup};
use kafka_protocol::messages::consumer_group_heartbeat_request::TopicPartitions;
use kafka_protocol::messages::offset_fetch_request::OffsetFetchRequestGroup;
use kafka_protocol::messages::{
    ConsumerGroupDescribeRequest, ConsumerGroupHeartbeatRequest, ConsumerGroupHeartbeatResponse,
    OffsetFetchRequest, TopicName,
};
use kafka_protocol::protocol::StrBytes;

use super::SHARED_TOPIC;
use super::client::{COORDINATOR, Client, Poller, error, target};
use super::consumer_script::{
    CONSUMER_COUNT, ConsumerHeartbeat, HeartbeatKind, InvalidField, Subscription,
};
use super::groups::Member;
use super::script::{LONG_MS, Sender};

/// Java's hash maps iterate over these ids in this order, as the reference broker does.
const MEMBER_IDS: [&str; CONSUMER_COUNT + 1] = ["a", "b", "c", "d"];

/// What a member has learned from its responses. `identity.generation` is its member epoch.
pub struct Consumer {
    pub identity: Member,
    subscription: Subscription,
    partitions: Vec<TopicPartitions>,
    old_partitions: Vec<TopicPartitions>,
}

impl Consumer {
    /// The last member is static.
    fn new(index: usize) -> Self {
        let instance = (index == CONSUMER_COUNT - 1).then(|| text("static"));
        Self {
            identity: Member { id: text(MEMBER_IDS[index]), instance, generation: 0 },
            subscription: Subscription::OwnTopic,
            partitions: Vec::new(),
            old_partitions: Vec::new(),
        }
    }

    fn apply_response(&mut self, response: &ConsumerGroupHeartbeatResponse) {
        use ResponseError::{FencedMemberEpoch, GroupIdNotFound, UnknownMemberId};
        match ResponseError::try_from_code(response.error_code) {
            None => self.identity.generation = response.member_epoch.max(0),
            Some(FencedMemberEpoch | GroupIdNotFound | UnknownMemberId) => {
                self.identity.generation = 0
            }
            Some(_) => {}
        }
        if let Some(assignment) = &response.assignment {
            let partitions = assignment.topic_partitions.iter().map(|topic| {
                let owned = TopicPartitions::default().with_topic_id(topic.topic_id);
                owned.with_partitions(topic.partitions.clone())
            });
            self.old_partitions = std::mem::replace(&mut self.partitions, partitions.collect());
        }
    }
}

fn sort_items<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

/// Omits topic ids, which differ between clusters.
fn format_heartbeat_response(response: &ConsumerGroupHeartbeatResponse) -> String {
    let assignment = response.assignment.as_ref().map(|assignment| {
        sort_items(assignment.topic_partitions.iter().map(|topic| sort_items(&topic.partitions)))
    });
    format!(
        "{}, member {:?}, epoch {}, interval {}, assignment {assignment:?}",
        error(response.error_code),
        response.member_id,
        response.member_epoch,
        response.heartbeat_interval_ms,
    )
}

fn format_group(group: &DescribedGroup) -> String {
    let format_assignment = |assignment: &Assignment| {
        let topics = assignment.topic_partitions.iter();
        format!(
            "{:?}",
            sort_items(topics.map(|it| (it.topic_name.as_str(), sort_items(&it.partitions))))
        )
    };
    let members = group.members.iter().map(|member| {
        format!(
            "{} {:?} of type {} at epoch {}, subscribed to {:?} {:?}, owns {}, target {}",
            member.member_id,
            member.instance_id,
            member.member_type,
            member.member_epoch,
            sort_items(member.subscribed_topic_names.iter().map(|name| name.as_str())),
            member.subscribed_topic_regex,
            format_assignment(&member.assignment),
            format_assignment(&member.target_assignment),
        )
    });
    format!(
        "{}, {} at epochs {:?}, {}: {}",
        error(group.error_code),
        group.group_state,
        (group.group_epoch, group.assignment_epoch),
        group.assignor_name,
        sort_items(members).join("; "),
    )
}

fn invalidate_field(request: &mut ConsumerGroupHeartbeatRequest, field: InvalidField) {
    match field {
        InvalidField::MemberId => request.member_id = text(" "),
        InvalidField::InstanceId => request.instance_id = Some(text("")),
        InvalidField::MemberEpoch => request.member_epoch = -3,
        InvalidField::RebalanceTimeout => request.rebalance_timeout_ms = -1,
        InvalidField::TopicPartitions => request.topic_partitions = None,
        InvalidField::TopicNames => request.subscribed_topic_names = None,
        InvalidField::Assignor => request.server_assignor = Some(text("sticky")),
    }
}

impl Client {
    fn list_topic_names(&self, subscription: Subscription) -> Vec<TopicName> {
        let names = match subscription {
            Subscription::OwnTopic => vec![self.name.as_str()],
            Subscription::OwnAndSharedTopic => vec![self.name.as_str(), SHARED_TOPIC],
            Subscription::SharedAndMissingTopic => vec![SHARED_TOPIC, "missing"],
            Subscription::Empty => Vec::new(),
        };
        names.into_iter().map(|name| text(name).into()).collect()
    }

    fn build_heartbeat(&self, step: &ConsumerHeartbeat) -> ConsumerGroupHeartbeatRequest {
        let consumer = &self.consumers[step.member_index];
        let sender =
            self.identity(Sender { member_index: Some(step.member_index), skew: step.skew });
        let request = ConsumerGroupHeartbeatRequest::default()
            .with_group_id(self.name.clone().into())
            .with_member_id(sender.id)
            .with_member_epoch(sender.generation.max(1))
            .with_instance_id(sender.instance);
        let topic_names = Some(self.list_topic_names(consumer.subscription));
        let full_request = (request.clone().with_rebalance_timeout_ms(LONG_MS))
            .with_subscribed_topic_names(topic_names.clone())
            .with_server_assignor(step.assignor.map(text));
        let request = request.with_subscribed_topic_names(step.new_subscription.and(topic_names));
        match step.kind {
            HeartbeatKind::Leave => request.with_member_epoch(-1),
            HeartbeatKind::LeaveTemporarily => request.with_member_epoch(-2),
            HeartbeatKind::Minimal => request,
            kind if kind == HeartbeatKind::Rejoin || consumer.identity.generation == 0 => {
                let join = full_request.with_member_id(consumer.identity.id.clone());
                join.with_member_epoch(0).with_topic_partitions(Some(Vec::new()))
            }
            HeartbeatKind::FullWithOldPartitions => {
                full_request.with_topic_partitions(Some(consumer.old_partitions.clone()))
            }
            _ => request.with_topic_partitions(Some(consumer.partitions.clone())),
        }
    }

    pub async fn send_consumer_heartbeat(&mut self, step: &ConsumerHeartbeat) -> Result<String> {
        self.consumers.extend((self.consumers.len()..CONSUMER_COUNT).map(Consumer::new));
        let consumer = &mut self.consumers[step.member_index];
        consumer.subscription = step.new_subscription.unwrap_or(consumer.subscription);
        let mut request = self.build_heartbeat(step);
        if step.kind == HeartbeatKind::Rejoin && request.instance_id.is_some() {
            request.member_id = text(MEMBER_IDS[CONSUMER_COUNT - 1 + self.steps % 2]);
        }
        step.invalid_field.into_iter().for_each(|field| invalidate_field(&mut request, field));
        // In version 0 the broker would generate an id for a member that has none.
        let versions = if step.invalid_field.is_some() { [1; 3] } else { [1, 0, 1] };
        let response = self.call(target(COORDINATOR, step.misdirected), &request, versions).await?;
        let consumer = &mut self.consumers[step.member_index];
        if request.member_epoch == 0 && response.error_code == 0 {
            consumer.identity.id = request.member_id;
        }
        if !step.is_response_lost {
            consumer.apply_response(&response);
        }
        Ok(format!("epoch {}: {}", request.member_epoch, format_heartbeat_response(&response)))
    }

    async fn fetch_description(
        &mut self,
        broker: usize,
        group: &StrBytes,
    ) -> Result<DescribedGroup> {
        let request =
            ConsumerGroupDescribeRequest::default().with_group_ids(vec![group.clone().into()]);
        Ok(self.call(broker, &request, [0, 1, 1]).await?.groups.remove(0))
    }

    pub async fn describe_consumer_group(&mut self, misdirected: bool) -> Result<String> {
        let (broker, group) = (target(COORDINATOR, misdirected), self.name.clone());
        Ok(format_group(&self.fetch_description(broker, &group).await?))
    }

    pub async fn is_consumer_group_empty(&mut self) -> Result<bool> {
        let group = self.name.clone();
        Ok(self.fetch_description(COORDINATOR, &group).await?.members.is_empty())
    }

    pub async fn fetch_member_offsets(&mut self, sender: Sender) -> Result<String> {
        let member = self.identity(sender);
        let group = OffsetFetchRequestGroup::default()
            .with_group_id(self.name.clone().into())
            .with_member_id(sender.member_index.map(|_| member.id))
            .with_member_epoch(member.generation)
            .with_topics(None);
        let request = OffsetFetchRequest::default().with_groups(vec![group]);
        let request = request.with_require_stable(self.steps.is_multiple_of(2));
        let group = self.call(COORDINATOR, &request, [9; 3]).await?.groups.remove(0);
        let partitions = group.topics.iter().flat_map(|topic| &topic.partitions);
        let offsets = partitions.map(|it| (it.partition_index, it.committed_offset, it.error_code));
        Ok(format!("{} {:?}", error(group.error_code), sort_items(offsets)))
    }

    /// Joins a new group with an invalid and then a valid regular expression, and waits until the
    /// coordinator has resolved the second.
    pub async fn subscribe_by_regex(&mut self) -> Result<String> {
        let group = text(&format!("{}-regex", self.name));
        let mut request = ConsumerGroupHeartbeatRequest::default()
            .with_group_id(group.clone().into())
            .with_member_id(text(MEMBER_IDS[0]))
            .with_rebalance_timeout_ms(LONG_MS)
            .with_topic_partitions(Some(Vec::new()));
        let mut lines = Vec::new();
        // The last alternative matches only a part of a topic's name, which is not a match.
        for regex in ["(".to_owned(), format!("{}|ackaudit-.*-shar[a-e]+|mixed", self.name)] {
            request.subscribed_topic_regex = Some(regex.into());
            let response = self.call(COORDINATOR, &request, [1; 3]).await?;
            request.member_epoch = response.member_epoch;
            lines.push(format_heartbeat_response(&response));
        }
        let poller = Poller::new();
        while self.fetch_description(COORDINATOR, &group).await?.group_epoch <= request.member_epoch
        {
            poller.sleep_or_time_out("the resolution of the regular expression").await?;
        }
        lines.push(format_heartbeat_response(&self.call(COORDINATOR, &request, [1; 3]).await?));
        lines.push(format_group(&self.fetch_description(COORDINATOR, &group).await?));
        Ok(lines.join("; "))
    }
}
