//! What the agreement scripts cannot cover of the consumer protocol: timeouts and failover.

use kafka_protocol::messages::consumer_group_heartbeat_request::TopicPartitions;
use kafka_protocol::messages::create_partitions_request::CreatePartitionsTopic;
use kafka_protocol::messages::{
    ConsumerGroupHeartbeatRequest, CreatePartitionsRequest, JoinGroupRequest, OffsetFetchRequest,
    join_group_request::JoinGroupRequestProtocol,
};
use requests::GROUP;

use super::*;
use ackaudit_protocol::text;

const COORDINATOR: NodeId = 3;
const SESSION_TIMEOUT: Duration = Duration::from_secs(45);
const REBALANCE_TIMEOUT: Duration = Duration::from_secs(10);

/// A member that reports its last assignment in each heartbeat.
struct Consumer(ConsumerGroupHeartbeatRequest);

impl Consumer {
    fn new(member_id: &str) -> Self {
        let request = ConsumerGroupHeartbeatRequest::default()
            .with_group_id(text(GROUP).into())
            .with_member_id(text(member_id))
            .with_rebalance_timeout_ms(REBALANCE_TIMEOUT.as_millis() as i32)
            .with_subscribed_topic_names(Some(vec![text(TOPIC).into()]))
            .with_topic_partitions(Some(Vec::new()));
        Self(request)
    }

    /// Returns the member epoch and the assigned partition indexes.
    fn send_heartbeat(&mut self, model: &mut Model, broker: NodeId) -> Result<(i32, Vec<i32>)> {
        let response = model.call(broker, &self.0, 1);
        outcome(response.error_code)?;
        let topics = response.assignment.unwrap_or_default().topic_partitions.into_iter();
        let owned: Vec<_> = topics
            .map(|it| {
                TopicPartitions::default().with_topic_id(it.topic_id).with_partitions(it.partitions)
            })
            .collect();
        let indexes = owned.iter().flat_map(|topic| topic.partitions.clone()).collect();
        (self.0.member_epoch, self.0.topic_partitions) = (response.member_epoch, Some(owned));
        Ok((response.member_epoch, indexes))
    }
}

/// Member `a` owns both partitions, `b` has joined, and `a` has been told to revoke partition 1.
fn begin_rebalance(model: &mut Model) -> [Consumer; 2] {
    let [mut first, mut second] = ["a", "b"].map(Consumer::new);
    assert_eq!(first.send_heartbeat(model, COORDINATOR), Ok((2, vec![0, 1])));
    assert_eq!(second.send_heartbeat(model, COORDINATOR), Ok((3, vec![])));
    assert_eq!(first.send_heartbeat(model, COORDINATOR), Ok((2, vec![0])));
    [first, second]
}

#[test]
fn a_new_coordinator_withholds_a_partition_until_its_owner_has_revoked_it() {
    let mut model = usual();
    let [mut first, mut second] = begin_rebalance(&mut model);
    model.kill(COORDINATOR).unwrap();
    model.pass(A_WHILE);
    assert_eq!(second.send_heartbeat(&mut model, 1), Err(Error::NotCoordinator));
    assert_eq!(second.send_heartbeat(&mut model, 2), Ok((3, vec![])));
    assert_eq!(first.send_heartbeat(&mut model, 2), Ok((3, vec![0])));
    assert_eq!(second.send_heartbeat(&mut model, 2), Ok((3, vec![1])));
}

#[test]
fn a_member_that_does_not_revoke_is_fenced_at_its_rebalance_timeout() {
    let mut model = usual();
    let [mut first, mut second] = begin_rebalance(&mut model);
    model.pass(REBALANCE_TIMEOUT - Duration::from_millis(1));
    assert_eq!(second.send_heartbeat(&mut model, COORDINATOR), Ok((3, vec![])));
    model.pass(Duration::from_millis(1));
    assert_eq!(second.send_heartbeat(&mut model, COORDINATOR), Ok((4, vec![0, 1])));
    assert_eq!(first.send_heartbeat(&mut model, COORDINATOR), Err(Error::UnknownMemberId));
}

#[test]
fn a_static_member_that_left_keeps_its_partitions_until_its_session_timeout() {
    let mut model = usual();
    let [mut first, mut second] = ["a", "b"].map(Consumer::new);
    first.0.instance_id = Some(text("static"));
    first.send_heartbeat(&mut model, COORDINATOR).unwrap();
    first.0.member_epoch = -2;
    first.send_heartbeat(&mut model, COORDINATOR).unwrap();
    model.pass(SESSION_TIMEOUT / 2);
    assert_eq!(second.send_heartbeat(&mut model, COORDINATOR), Ok((3, vec![])));
    model.pass(SESSION_TIMEOUT / 2);
    assert_eq!(second.send_heartbeat(&mut model, COORDINATOR), Ok((4, vec![0, 1])));
}

#[test]
fn an_isolated_coordinator_hands_out_no_assignment() {
    let mut model = usual();
    model.isolate(COORDINATOR).unwrap();
    let result = Consumer::new("a").send_heartbeat(&mut model, COORDINATOR);
    assert_eq!(result, Err(Error::CoordinatorNotAvailable));
}

#[test]
fn a_new_partition_is_assigned_after_the_assignment_interval() {
    let config = Config::for_tests().with("group.consumer.assignment.interval.ms", "1000");
    let (mut model, mut consumer) = (cluster(&config, &[]).unwrap(), Consumer::new("a"));
    consumer.send_heartbeat(&mut model, COORDINATOR).unwrap();
    let topic = CreatePartitionsTopic::default().with_name(text(TOPIC).into());
    let topic = topic.with_count(3).with_assignments(None);
    model.call(1, &CreatePartitionsRequest::default().with_topics(vec![topic]), 2);
    assert_eq!(consumer.send_heartbeat(&mut model, COORDINATOR), Ok((2, vec![0, 1])));
    model.pass(Duration::from_secs(1));
    assert_eq!(consumer.send_heartbeat(&mut model, COORDINATOR), Ok((3, vec![0, 1, 2])));
}

#[test]
fn a_regular_expression_matches_a_new_topic_at_its_next_refresh() {
    let (mut model, mut consumer) = (usual(), Consumer::new("a"));
    consumer.0.subscribed_topic_names = None;
    consumer.0.subscribed_topic_regex = Some(text("new-.*"));
    assert_eq!(consumer.send_heartbeat(&mut model, COORDINATOR), Ok((1, vec![])));
    model.call(1, &requests::create("new-topic", &[[1, 2, 3]], &[]), 4);
    model.pass(Duration::from_secs(10));
    assert_eq!(consumer.send_heartbeat(&mut model, COORDINATOR), Ok((1, vec![])));
    assert_eq!(consumer.send_heartbeat(&mut model, COORDINATOR), Ok((2, vec![0])));
}

#[test]
fn a_group_changes_its_protocol_only_while_empty_and_keeps_its_offsets() {
    let (mut model, mut consumer) = (usual(), Consumer::new("a"));
    let classic_join = JoinGroupRequest::default()
        .with_group_id(text(GROUP).into())
        .with_session_timeout_ms(10_000)
        .with_protocol_type(text("consumer"))
        .with_protocols(vec![JoinGroupRequestProtocol::default().with_name(text("range"))]);
    model.call(COORDINATOR, &requests::commit(7), 9);
    consumer.send_heartbeat(&mut model, COORDINATOR).unwrap();
    let response = model.call(COORDINATOR, &classic_join, 0);
    assert_eq!(outcome(response.error_code), Err(Error::InconsistentGroupProtocol));

    model.pass(SESSION_TIMEOUT);
    assert_eq!(outcome(model.call(COORDINATOR, &classic_join, 0).error_code), Ok(()));
    let result = Consumer::new("b").send_heartbeat(&mut model, COORDINATOR);
    assert_eq!(result, Err(Error::GroupIdNotFound));
    let fetch = OffsetFetchRequest::default().with_group_id(text(GROUP).into()).with_topics(None);
    assert_eq!(model.call(COORDINATOR, &fetch, 7).topics[0].partitions[0].committed_offset, 7);
}
