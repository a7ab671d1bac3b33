//! Tests each fault by its effect on a running cluster, with the same assertions on every target.

use std::time::Instant;

use ackaudit::cluster::{BROKERS, Cluster, Coordinator, NODES, PartitionState, Target};
use ackaudit::history::{NodeId, Visibility};
use rdkafka::producer::Producer;
use tokio::task::block_in_place;

use crate::{
    IDEMPOTENT, TIMEOUT, build_spec, build_topic, create_producer, create_topic, read_values,
    send_values, wait_until,
};

async fn wait_for_state(
    cluster: &Cluster,
    broker: NodeId,
    topic: &str,
    predicate: fn(&PartitionState) -> bool,
) {
    wait_until(&format!("a change of {topic} on broker {broker}"), async || {
        cluster.admin().leadership(broker, &[topic]).await.is_ok_and(|states| predicate(&states[0]))
    })
    .await;
}

pub async fn recover(cluster: &Cluster) {
    cluster.restore().await.unwrap();
    cluster.settle().await.unwrap();
    assert_eq!(cluster.reachable(), BROKERS);
    for kind in [Coordinator::Group, Coordinator::Transaction] {
        assert_eq!(cluster.admin().coordinator(1, kind, "any").await.unwrap(), 3);
    }
}

async fn check_read_reports_transaction_outcomes(cluster: &Cluster) {
    use Visibility::{Aborted, Committed, Open};
    let (admin, name) = (cluster.admin(), "ackaudit-outcomes");
    create_topic(cluster, name, 3, &[]).await;
    let producer = create_producer(&cluster.bootstrap(), ("transactional.id", "outcomes"));
    block_in_place(|| {
        producer.init_transactions(TIMEOUT).unwrap();
        producer.begin_transaction().unwrap();
        send_values(&producer, name, &["committed"]);
        producer.commit_transaction(TIMEOUT).unwrap();
        producer.begin_transaction().unwrap();
        send_values(&producer, name, &["aborted"]);
        producer.abort_transaction(TIMEOUT).unwrap();
        producer.begin_transaction().unwrap();
        send_values(&producer, name, &["open"]);
    });

    let mut outcomes = Vec::new();
    let end = admin.read(name, 0, Instant::now(), |it| outcomes.push((it.offset, it.state))).await;
    let ends = end.unwrap().ends;
    assert_eq!(outcomes, [(0, Committed), (2, Aborted), (4, Open)]);
    assert_eq!((ends.stable, ends.high_watermark, ends.log_end), (4, 5, 5));
    let fetched = admin.fetch(name, 0, 1).await.unwrap();
    assert_eq!((fetched.records.len(), fetched.next_offset), (1, 4));

    block_in_place(|| producer.commit_transaction(TIMEOUT)).unwrap();
    assert_eq!(read_values(cluster, name).await.len(), 3);
}

async fn check_paused_followers_block_the_high_watermark(cluster: &Cluster) {
    let name = "ackaudit-paused";
    create_topic(cluster, name, 3, &[("min.insync.replicas", "2")]).await;
    let producer = create_producer(&cluster.direct_bootstrap(), ("acks", "1"));
    send_values(&producer, name, &["a"]);
    assert!(cluster.admin().takes_writes(name, 0).await.unwrap());
    assert_eq!(read_values(cluster, name).await, ["a"]);

    cluster.pause(&[2, 3]).await.unwrap();
    assert_eq!(cluster.reachable(), [1]);
    wait_for_state(cluster, 1, name, |state| state.isr == [1]).await;
    let rejects_writes = async || !cluster.admin().takes_writes(name, 0).await.unwrap();
    wait_until("NOT_ENOUGH_REPLICAS", rejects_writes).await;
    send_values(&producer, name, &["b"]);
    let ends = cluster.admin().ends(name, 0).await.unwrap();
    assert_eq!((ends.high_watermark, ends.log_end), (1, 2));
    recover(cluster).await;
    assert_eq!(read_values(cluster, name).await, ["a", "b"]);
}

async fn check_isolated_leader_keeps_stale_metadata(cluster: &Cluster) {
    let name = "ackaudit-isolated";
    create_topic(cluster, name, 3, &[]).await;
    cluster.cut(&[(1, 0), (1, 2), (1, 3)]).await.unwrap();
    wait_for_state(cluster, 2, name, |state| state.leader == Some(2)).await;
    assert_eq!(cluster.admin().leadership(1, &[name]).await.unwrap()[0].leader, Some(1));
    recover(cluster).await;
    assert_eq!(cluster.admin().leadership(1, &[name]).await.unwrap()[0].leader, Some(2));
}

async fn check_kill_keeps_data_and_wipe_deletes_it(cluster: &Cluster) {
    let name = "ackaudit-only-copy";
    create_topic(cluster, name, 1, &[]).await;
    send_values(&create_producer(&cluster.bootstrap(), IDEMPOTENT), name, &["a"]);
    assert!(cluster.wipe(&[1]).await.is_err(), "a live broker must not be wiped");
    cluster.pause(&[1]).await.unwrap();
    cluster.kill(&NODES).await.unwrap();
    assert!(cluster.admin().leadership(1, &[name]).await.is_err());
    recover(cluster).await;
    assert_eq!(read_values(cluster, name).await, ["a"]);
    assert!(!cluster.damaged());

    cluster.kill(&[1]).await.unwrap();
    cluster.wipe(&[1]).await.unwrap();
    recover(cluster).await;
    assert_eq!(read_values(cluster, name).await, [""; 0]);
    assert!(cluster.damaged());
}

async fn check_power_loss_drops_only_unflushed_data(cluster: &Cluster) {
    let names = ["ackaudit-lazy", "ackaudit-each", "ackaudit-third", "ackaudit-unmarked"];
    let topics = [
        build_topic(names[0], 3, &[]),
        build_topic(names[1], 3, &[("flush.messages", "1")]),
        build_topic(names[2], 1, &[("flush.messages", "3")]),
        build_topic(names[3], 3, &[]),
    ];
    cluster.admin().create_topics(&topics).await.unwrap();
    let producer = create_producer(&cluster.bootstrap(), IDEMPOTENT);
    names.iter().for_each(|name| send_values(&producer, name, &["a"]));
    let mark = cluster.mark_disks(&names[..3]).await.unwrap();
    names.iter().for_each(|name| send_values(&producer, name, &["b", "c", "d"]));
    drop(producer);

    cluster.kill(&BROKERS).await.unwrap();
    cluster.drop_unflushed(&mark).await.unwrap();
    recover(cluster).await;
    for (name, kept) in names.into_iter().zip([1, 4, 3, 4]) {
        assert_eq!(read_values(cluster, name).await, ["a", "b", "c", "d"][..kept], "{name}");
    }
}

/// Ends with faults that destroy data, so the cluster is of no further use.
pub async fn check_all_faults(cluster: &Cluster) {
    assert!(cluster.kafka_version().starts_with("4."), "{}", cluster.kafka_version());
    check_read_reports_transaction_outcomes(cluster).await;
    check_paused_followers_block_the_high_watermark(cluster).await;
    check_isolated_leader_keeps_stale_metadata(cluster).await;
    check_kill_keeps_data_and_wipe_deletes_it(cluster).await;
    check_power_loss_drops_only_unflushed_data(cluster).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_fault_takes_effect_on_the_embedded_broker() {
    check_all_faults(&Cluster::start(&build_spec(Target::Embedded)).await.unwrap()).await;
}
