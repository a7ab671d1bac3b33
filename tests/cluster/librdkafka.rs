//! Two defects of librdkafka's consumer, each triggered by holding one request on the wire.

use std::sync::Arc;

use ackaudit::client::{self, Client, Library, Polled, Remedy};
use ackaudit::cluster::Coordinator;
use ackaudit::history::NodeId;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::{ApiKey, GroupId, OffsetFetchRequest};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::*;

/// Each is also the name of a group.
const STRANDED_TOPIC: &str = "ackaudit-stranded";
const REVOKED_TOPIC: &str = "ackaudit-revoked";

/// A new group's member. The assignor gives the one partition to the name that sorts first.
fn start_member(cluster: &Cluster, topic: &str, name: &str) -> Box<dyn Client> {
    let consumer = build_settings(&[
        ("bootstrap.servers", &cluster.bootstrap()),
        ("client.id", name),
        ("group.id", topic),
        ("auto.offset.reset", "earliest"),
        ("heartbeat.interval.ms", "100"),
    ]);
    let spec = client::Spec { consumer: Some(consumer), ..client::Spec::default() };
    let mut client = Library::Librdkafka.start(&spec, Arc::new(drop)).unwrap();
    client.subscribe(topic).unwrap();
    client
}

fn poll_until(client: &mut dyn Client, predicate: fn(&Polled) -> bool) -> client::Result<()> {
    let deadline = Instant::now() + TIMEOUT;
    while !client.poll(Duration::from_millis(100))?.iter().any(predicate) {
        assert!(Instant::now() < deadline, "the consumer is silent");
    }
    Ok(())
}

/// Kafka names the new coordinator a moment before the old one stops answering for the group.
async fn rejects_offset_fetch(cluster: &Cluster, broker: NodeId) -> bool {
    let mut connection = connect(cluster, broker).await;
    let lookup = OffsetFetchRequest::default().with_group_id(GroupId(STRANDED_TOPIC.into()));
    connection.call(&lookup, 7).await.unwrap().error_code == ResponseError::NotCoordinator.code()
}

async fn check_consumer_fails_after_a_coordinator_change(cluster: &Cluster) {
    let mut lookups = cluster.wire().trap(|request| request.api == ApiKey::OffsetFetch);
    let mut client = start_member(cluster, STRANDED_TOPIC, "a");
    let polling =
        spawn_blocking(move || poll_until(&mut *client, |it| matches!(it, Polled::Record(_))));

    let lookup = timeout(TIMEOUT, lookups.next()).await.unwrap();
    drop(lookups);
    let old = lookup.request.broker;
    let is_replaced = async || {
        let found = cluster.admin().coordinator(1, Coordinator::Group, STRANDED_TOPIC).await;
        found.is_ok_and(|broker| broker != old)
    };
    cluster.pause(&[old]).await.unwrap();
    wait_until("a new coordinator", is_replaced).await;
    cluster.resume(&[old]).await.unwrap();
    wait_until("NOT_COORDINATOR", async || rejects_offset_fetch(cluster, old).await).await;
    drop(lookup);

    let error = polling.await.unwrap().expect_err("it should never get to read");
    assert_eq!(error.remedy, Remedy::Restart);
    assert!(error.message.starts_with("Failed to fetch committed offsets"), "{error}");
}

async fn check_revoked_partition_is_fetched(cluster: &Cluster) {
    let mut lookups = cluster.wire().trap(|request| request.api == ApiKey::ListOffsets);
    let mut first = start_member(cluster, REVOKED_TOPIC, "b");
    let revoked = spawn_blocking(move || {
        poll_until(&mut *first, |it| matches!(it, Polled::Revoked(_))).map(|()| first)
    });
    let lookup = timeout(TIMEOUT, lookups.next()).await.unwrap();
    drop(lookups);
    let _second = start_member(cluster, REVOKED_TOPIC, "a");
    let _first = revoked.await.unwrap().unwrap();

    let mut fetches = cluster.wire().trap(|it| it.api == ApiKey::Fetch && it.client() == "b");
    drop(lookup);
    timeout(TIMEOUT, fetches.next()).await.expect("it should fetch from the partition it lost");
}

/// Runs both scenarios, each with its own topic and group.
pub async fn check_both_defects(cluster: &Cluster) {
    for topic in [STRANDED_TOPIC, REVOKED_TOPIC] {
        create_topic(cluster, topic, 3, &[]).await;
        send_values(&create_producer(&cluster.bootstrap(), IDEMPOTENT), topic, &["a"]);
    }
    check_revoked_partition_is_fetched(cluster).await;
    check_consumer_fails_after_a_coordinator_change(cluster).await;
    crate::faults::recover(cluster).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn both_defects_reproduce_on_the_embedded_broker() {
    check_both_defects(&Cluster::start(&build_spec(Target::Embedded)).await.unwrap()).await;
}
