//! The admin client's operations, with the same assertions on every target.

use std::time::Instant;

use ackaudit::cluster::{Cluster, NewTopic, RawProducer, RejectedSetting, Role, Target};
use ackaudit::history::{NodeId, Visibility};
use ackaudit::protocol::{Connection, text};
use anyhow::Result;
use bytes::Bytes;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::join_group_request::JoinGroupRequestProtocol;
use kafka_protocol::messages::{DescribeGroupsRequest, GroupId, JoinGroupRequest};
use tokio::time::timeout;

use crate::faults::recover;
use crate::{TIMEOUT, build_spec, build_topic, connect, create_topic, read_values, wait_until};

const MAX_MESSAGE_BYTES: &str = "max.message.bytes";
/// The size of a batch that holds one transaction marker.
const MARKER_BYTES: &str = "78";

async fn send_value(producer: &RawProducer, topic: &str, value: &str) -> Result<i64> {
    producer.send(topic, 0, &[(Bytes::from_static(b"key"), value.to_owned().into())]).await
}

async fn read_visibilities(cluster: &Cluster, topic: &str) -> Vec<Visibility> {
    let mut states = Vec::new();
    let deadline = Instant::now() + TIMEOUT;
    let end = cluster.admin().read(topic, 0, deadline, |record| states.push(record.state)).await;
    assert!(end.unwrap().ends.agree());
    states
}

async fn resolve_role(cluster: &Cluster, topics: &[&str], role: Role) -> Vec<NodeId> {
    cluster.describe_topology(topics, "any").await.unwrap().resolve(&[role]).unwrap()
}

async fn check_topic_lifecycle(cluster: &Cluster) {
    let (admin, name) = (cluster.admin(), "ackaudit-grown");
    create_topic(cluster, name, 2, &[]).await;
    admin.add_partitions(name, 3).await.unwrap();
    let states = admin.leadership(3, &[name]).await.unwrap();
    assert_eq!(states.len(), 3);
    assert!(states.iter().all(|state| state.leader == Some(1) && state.isr == [1, 2]));
    assert!(admin.create_topics(&[build_topic(name, 2, &[])]).await.is_err());
    assert!(admin.committed_offsets("nobody", name).await.unwrap().is_empty());
    admin.delete_topics(&[name]).await.unwrap();
    admin.wait_until_deleted(&[name.to_owned()]).await.unwrap();
    admin.create_topics(&[build_topic(name, 2, &[])]).await.unwrap();
    admin.delete_topics(&[name]).await.unwrap();

    let invalid = build_topic("ackaudit-bad", 3, &[("min.insync.replicas", "many")]);
    let error = admin.create_topics(&[invalid]).await.unwrap_err();
    assert!(error.is::<RejectedSetting>(), "{error:#}");
    assert_eq!(cluster.foreign_topics().await.unwrap(), [""; 0]);
}

async fn check_roles_resolve_for_the_first_topic(cluster: &Cluster) {
    let (input, output) = ("ackaudit-input", "ackaudit-output");
    let topics =
        [build_topic(input, 3, &[]), NewTopic { leader_index: 1, ..build_topic(output, 3, &[]) }];
    cluster.admin().create_topics(&topics).await.unwrap();
    assert_eq!(resolve_role(cluster, &[input, output], Role::Leader).await, [1]);
    assert_eq!(resolve_role(cluster, &[output, input], Role::Leader).await, [2]);
    assert_eq!(resolve_role(cluster, &[output], Role::Follower1).await, [3]);
    assert_eq!(resolve_role(cluster, &[output], Role::Coordinator).await, [3]);
}

async fn check_size_limit_applies_on_return(cluster: &Cluster) {
    let (admin, name) = (cluster.admin(), "ackaudit-limited");
    create_topic(cluster, name, 3, &[]).await;
    let producer = admin.create_producer(None).await.unwrap();
    for (expected_offset, limit) in (0..).zip(["1", MARKER_BYTES]) {
        admin.set_topic_config(name, MAX_MESSAGE_BYTES, Some(limit)).await.unwrap();
        let error =
            send_value(&producer, name, "a value that exceeds the limit").await.unwrap_err();
        assert!(format!("{error:#}").contains("MessageTooLarge"), "{error:#}");
        admin.set_topic_config(name, MAX_MESSAGE_BYTES, None).await.unwrap();
        assert_eq!(send_value(&producer, name, "accepted").await.unwrap(), expected_offset);
    }
    let error = admin.set_topic_config(name, MAX_MESSAGE_BYTES, Some("many")).await.unwrap_err();
    assert!(error.is::<RejectedSetting>(), "{error:#}");
}

async fn check_markers_fit_in_78_bytes(cluster: &Cluster) {
    use rdkafka::producer::Producer;
    let (admin, name) = (cluster.admin(), "ackaudit-markers");
    create_topic(cluster, name, 3, &[]).await;
    let aborting = admin.create_producer(Some("aborting")).await.unwrap();
    send_value(&aborting, name, "aborted").await.unwrap();
    let committing =
        crate::create_producer(&cluster.bootstrap(), ("transactional.id", "committing"));
    tokio::task::block_in_place(|| committing.init_transactions(TIMEOUT)).unwrap();
    committing.begin_transaction().unwrap();
    crate::send_values(&committing, name, &["committed"]);

    admin.set_topic_config(name, MAX_MESSAGE_BYTES, Some(MARKER_BYTES)).await.unwrap();
    aborting.abort().await.unwrap();
    tokio::task::block_in_place(|| committing.commit_transaction(TIMEOUT)).unwrap();
    assert_eq!(
        read_visibilities(cluster, name).await,
        [Visibility::Aborted, Visibility::Committed]
    );
}

async fn check_transactions_abort(cluster: &Cluster) {
    let (admin, name) = (cluster.admin(), "ackaudit-aborted");
    create_topic(cluster, name, 3, &[]).await;
    let producer = admin.create_producer(Some(name)).await.unwrap();
    send_value(&producer, name, "first").await.unwrap();
    producer.abort().await.unwrap();
    assert_eq!(send_value(&producer, name, "second").await.unwrap(), 2);
    let fetched = admin.fetch(name, 0, 0).await.unwrap();
    assert_eq!((fetched.records.len(), fetched.next_offset), (1, 2));

    admin.abort_transaction(name).await.unwrap();
    assert_eq!(read_visibilities(cluster, name).await, [Visibility::Aborted; 2]);
    assert!(send_value(&producer, name, "fenced").await.is_err());
    let beyond_end = admin.fetch(name, 0, 100).await.unwrap();
    assert_eq!((beyond_end.records.len(), beyond_end.next_offset), (0, 100));
}

/// Returns the JoinGroup request of a new member, with the member id that the coordinator assigned.
async fn register_member(connection: &mut Connection, group: &str) -> JoinGroupRequest {
    let request = JoinGroupRequest::default()
        .with_group_id(GroupId(text(group)))
        .with_session_timeout_ms(600_000)
        .with_rebalance_timeout_ms(600_000)
        .with_protocol_type("test".into())
        .with_protocols(vec![JoinGroupRequestProtocol::default().with_name("test".into())]);
    let response = connection.call(&request, 5).await.unwrap();
    assert_eq!(response.error_code, ResponseError::MemberIdRequired.code());
    request.with_member_id(response.member_id)
}

async fn check_members_are_removed(cluster: &Cluster) {
    let (admin, group) = (cluster.admin(), "ackaudit-evicted");
    admin.remove_group_member(group, "unknown", None).await.unwrap();
    let coordinator = resolve_role(cluster, &[], Role::Coordinator).await[0];
    let count_members = async || {
        let request = DescribeGroupsRequest::default().with_groups(vec![GroupId(text(group))]);
        let response = connect(cluster, coordinator).await.call(&request, 5).await.unwrap();
        response.groups[0].members.len()
    };
    let mut connection = connect(cluster, coordinator).await;
    let first = register_member(&mut connection, group).await;
    assert_eq!(connection.call(&first, 5).await.unwrap().error_code, 0);

    // The second member's JoinGroup stays pending, because the first member never rejoins.
    let second = register_member(&mut connection, group).await;
    let pending_id = second.member_id.clone();
    let pending = tokio::spawn(async move { connection.call(&second, 5).await.unwrap() });
    wait_until("two members", async || count_members().await == 2).await;
    admin.remove_group_member(group, &pending_id, None).await.unwrap();
    let response = timeout(TIMEOUT, pending).await.unwrap().unwrap();
    assert_eq!(response.error_code, ResponseError::UnknownMemberId.code());
    for _ in 0..2 {
        admin.remove_group_member(group, &first.member_id, None).await.unwrap();
        assert_eq!(count_members().await, 0);
    }
}

/// Broker 3 leads the topic and coordinates. It is paused with a write in its log that it has not
/// acknowledged, and every operation must complete on its successor.
async fn check_operations_survive_a_failover(cluster: &Cluster) {
    let (admin, name) = (cluster.admin(), "ackaudit-failover");
    admin
        .create_topics(&[NewTopic { leader_index: 2, ..build_topic(name, 3, &[]) }])
        .await
        .unwrap();
    let producer = admin.create_producer(None).await.unwrap();
    let abandoned = admin.create_producer(Some(name)).await.unwrap();
    send_value(&abandoned, name, "aborted").await.unwrap();
    admin.start_group_at_zero(name, name, 1).await.unwrap();

    cluster.cut(&[(3, 2)]).await.unwrap();
    let fail_over = async {
        wait_until("the append", async || admin.ends(name, 0).await.unwrap().log_end == 2).await;
        cluster.pause(&[3]).await.unwrap();
        tokio::try_join!(
            admin.abort_transaction(name),
            admin.remove_group_member(name, "unknown", None),
            admin.set_topic_config(name, MAX_MESSAGE_BYTES, Some("1000")),
            admin.committed_offsets(name, name),
        )
    };
    let (offset, results) = tokio::join!(send_value(&producer, name, "retried"), fail_over);
    // A new coordinator serves offsets up to its high watermark, which can lag the last commit.
    let committed = results.unwrap().3;
    assert!(committed.is_empty() || committed == [(0, 0)].into(), "{committed:?}");
    let offset = offset.unwrap();
    assert_ne!(resolve_role(cluster, &[name], Role::Leader).await, [3]);
    recover(cluster).await;
    assert_eq!(admin.committed_offsets(name, name).await.unwrap(), [(0, 0)].into());
    assert_eq!(read_values(cluster, name).await, ["aborted", "retried"]);
    assert_eq!(admin.fetch(name, 0, 1).await.unwrap().records[0].offset, offset);
}

pub async fn check_all_operations(cluster: &Cluster) {
    check_topic_lifecycle(cluster).await;
    check_roles_resolve_for_the_first_topic(cluster).await;
    check_size_limit_applies_on_return(cluster).await;
    check_markers_fit_in_78_bytes(cluster).await;
    check_transactions_abort(cluster).await;
    check_members_are_removed(cluster).await;
    check_operations_survive_a_failover(cluster).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_operation_works_on_the_embedded_broker() {
    check_all_operations(&Cluster::start(&build_spec(Target::Embedded)).await.unwrap()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_send_after_a_cancelled_send_is_not_discarded_as_a_duplicate() {
    let (cluster, name) = (Cluster::start(&build_spec(Target::Embedded)).await.unwrap(), "t");
    create_topic(&cluster, name, 3, &[]).await;
    let (admin, producer) = (cluster.admin(), cluster.admin().create_producer(None).await.unwrap());
    cluster.cut(&[(1, 2)]).await.unwrap();
    let is_appended = async || admin.ends(name, 0).await.unwrap().log_end == 1;
    tokio::select! {
        _ = send_value(&producer, name, "cancelled") => {}
        () = wait_until("the append", is_appended) => {}
    }
    recover(&cluster).await;
    assert_eq!(send_value(&producer, name, "next").await.unwrap(), 1);
    assert_eq!(read_values(&cluster, name).await, ["cancelled", "next"]);
}
