use ackaudit_protocol::{encode_request, text};
use kafka_protocol::messages::*;
use kafka_protocol::protocol::{self, StrBytes};

use super::*;

const OWN_TOPIC_ID: Uuid = Uuid::from_u128(1);
const FOREIGN_TOPIC_ID: Uuid = Uuid::from_u128(2);

fn create_guard() -> Guard {
    let guard = Guard::new(Scope::Prefix("run-".to_owned()));
    guard.add_topic_id(OWN_TOPIC_ID, "run-topic");
    guard
}

/// Returns `None` if `version` cannot encode `body`.
fn is_allowed<R: protocol::Request>(guard: &Guard, body: &R, version: i16) -> Option<bool> {
    let frame = encode_request(body, version, 1, "test").ok()?;
    Some(guard.check(&Request::parse(1, frame).unwrap()).is_ok())
}

/// Asserts that, in each of `versions`, the request passes only with the run's name and id.
#[track_caller]
fn assert_confined<R: protocol::Request>(
    versions: impl IntoIterator<Item = i16>,
    build: impl Fn(StrBytes, Uuid) -> R,
) {
    let guard = create_guard();
    for version in versions {
        let own = build(text("run-x"), OWN_TOPIC_ID);
        assert_eq!(is_allowed(&guard, &own, version), Some(true), "v{version}");
        for name in ["orders", "x-run-", "__consumer_offsets"] {
            let foreign = build(text(name), FOREIGN_TOPIC_ID);
            assert_eq!(is_allowed(&guard, &foreign, version), Some(false), "{name} v{version}");
        }
    }
}

#[test]
fn confines_topics_by_name_and_by_id() {
    assert_confined(3..=13, |name, id| {
        let own = produce_request::TopicProduceData::default()
            .with_name(text("run-a").into())
            .with_topic_id(OWN_TOPIC_ID);
        let second = own.clone().with_name(name.into()).with_topic_id(id);
        ProduceRequest::default().with_topic_data(vec![own, second])
    });
    assert_confined(4..=18, |name, id| {
        let topic = fetch_request::FetchTopic::default().with_topic(name.into()).with_topic_id(id);
        FetchRequest::default().with_topics(vec![topic])
    });
    assert_confined(0..=13, |name, _| {
        let topic = metadata_request::MetadataRequestTopic::default().with_name(Some(name.into()));
        MetadataRequest::default().with_topics(Some(vec![topic]))
    });
    assert_confined(2..=7, |name, _| {
        let topic = create_topics_request::CreatableTopic::default().with_name(name.into());
        CreateTopicsRequest::default().with_topics(vec![topic])
    });
    assert_confined(1..=5, |name, _| {
        DeleteTopicsRequest::default().with_topic_names(vec![name.into()])
    });
    // The name is the run's in both cases, and only the id differs.
    assert_confined([6], |_, id| {
        let topic = delete_topics_request::DeleteTopicState::default()
            .with_name(Some(text("run-a").into()))
            .with_topic_id(id);
        DeleteTopicsRequest::default().with_topics(vec![topic])
    });
    assert_confined(0..=2, |name, _| {
        let topic = delete_records_request::DeleteRecordsTopic::default().with_name(name.into());
        DeleteRecordsRequest::default().with_topics(vec![topic])
    });
}

#[test]
fn confines_groups_and_transactional_ids() {
    assert_confined(0..=9, |name, _| JoinGroupRequest::default().with_group_id(name.into()));
    assert_confined(0..=5, |name, _| LeaveGroupRequest::default().with_group_id(name.into()));
    assert_confined(2..=10, |name, _| OffsetCommitRequest::default().with_group_id(name.into()));
    assert_confined(1..=7, |name, _| OffsetFetchRequest::default().with_group_id(name.into()));
    assert_confined(8..=10, |name, _| {
        let group = offset_fetch_request::OffsetFetchRequestGroup::default();
        OffsetFetchRequest::default().with_groups(vec![group.with_group_id(name.into())])
    });
    assert_confined(0..=2, |name, _| {
        DeleteGroupsRequest::default().with_groups_names(vec![name.into()])
    });
    assert_confined(0..=3, |name, _| FindCoordinatorRequest::default().with_key(name));
    assert_confined(4..=6, |name, _| {
        FindCoordinatorRequest::default().with_coordinator_keys(vec![name])
    });
    assert_confined(0..=5, |name, _| {
        InitProducerIdRequest::default().with_transactional_id(Some(name.into()))
    });
    assert_confined(0..=5, |name, _| EndTxnRequest::default().with_transactional_id(name.into()));
    assert_confined(0..=6, |name, _| {
        TxnOffsetCommitRequest::default()
            .with_transactional_id(text("run-a").into())
            .with_group_id(name.into())
    });
}

#[test]
fn refuses_what_affects_the_whole_cluster() {
    let guard = create_guard();
    let broker = incremental_alter_configs_request::AlterConfigsResource::default()
        .with_resource_type(4)
        .with_resource_name(text("run-1"));
    let alter = IncrementalAlterConfigsRequest::default().with_resources(vec![broker]);
    let pattern = ConsumerGroupHeartbeatRequest::default()
        .with_group_id(text("run-a").into())
        .with_subscribed_topic_regex(Some(text("run-|.*")));
    for result in [
        is_allowed(&guard, &alter, 1),
        is_allowed(&guard, &pattern, 1),
        is_allowed(&guard, &FetchRequest::default().with_session_id(7), 12),
        is_allowed(&guard, &ElectLeadersRequest::default(), 2),
        is_allowed(&guard, &CreateAclsRequest::default(), 2),
        is_allowed(&guard, &CreateDelegationTokenRequest::default(), 2),
        is_allowed(&guard, &SaslHandshakeRequest::default(), 1),
        is_allowed(&guard, &AddPartitionsToTxnRequest::default(), 4),
    ] {
        assert_eq!(result, Some(false));
    }
}

#[test]
fn refuses_a_truncated_body() {
    let frame = encode_request(&ProduceRequest::default(), 7, 1, "test").unwrap();
    let request = Request::parse(1, frame.slice(..frame.len() - 1)).unwrap();
    assert!(create_guard().check(&request).is_err());
}

#[test]
fn a_read_only_scope_refuses_topic_creation_through_metadata() {
    let guard = Guard::new(Scope::ReadOnly);
    let metadata = MetadataRequest::default();
    assert_eq!(is_allowed(&guard, &metadata, 12), Some(false));
    assert_eq!(is_allowed(&guard, &metadata.with_allow_auto_topic_creation(false), 12), Some(true));
    assert_eq!(is_allowed(&guard, &DeleteTopicsRequest::default(), 1), Some(false));
}
