//! A stateful Kafka Streams topology on the embedded broker. `ACKAUDIT_STREAMS_CLASSPATH` is a
//! directory that holds kafka-streams and its dependencies.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use ackaudit::cluster::{Admin, Cluster, NewTopic, Spec};
use ackaudit::history::Visibility;
use bytes::Bytes;
use tokio::process::Command;

const PARTITION_COUNT: i32 = 2;
const WORDS: [&str; 5] = ["a", "b", "c", "d", "e"];
/// How often each word is written to each input partition, before each start of the application.
const COPY_COUNT: usize = 10;
const REPARTITION_TOPIC: &str = "counter-values-repartition";
const TIMEOUT: Duration = Duration::from_secs(120);

async fn write_inputs(admin: &Admin) {
    let records = WORDS.map(|word| (Bytes::from_static(b"key"), Bytes::from(word)));
    let producer = admin.create_producer(None).await.unwrap();
    for partition in (0..PARTITION_COUNT).flat_map(|index| [index; COPY_COUNT]) {
        producer.send("input", partition, &records).await.unwrap();
    }
}

/// The last committed count of each word.
async fn read_counts(admin: &Admin) -> BTreeMap<Bytes, Bytes> {
    let mut counts = BTreeMap::new();
    for partition in 0..PARTITION_COUNT {
        let records = admin.fetch("output", partition, 0).await.unwrap().records.into_iter();
        let committed = records.filter(|record| record.state == Visibility::Committed);
        counts.extend(committed.map(|record| (record.key.unwrap(), record.value.unwrap())));
    }
    counts
}

/// Whether the application has deleted every record of its repartition topic.
async fn is_repartition_topic_purged(admin: &Admin) -> bool {
    for partition in 0..PARTITION_COUNT {
        let mut record_count = 0;
        let read = admin.read(REPARTITION_TOPIC, partition, Instant::now(), |_| record_count += 1);
        if !read.await.is_ok_and(|end| end.read_from > 0) || record_count > 0 {
            return false;
        }
    }
    true
}

/// Runs the application with an empty state directory, until each word has `expected_count`.
async fn run_until_count(cluster: &Cluster, guarantee: &str, expected_count: usize) {
    let jars = std::env::var("ACKAUDIT_STREAMS_CLASSPATH").expect("see this module's comment");
    let state_directory = tempfile::tempdir().unwrap();
    let mut application = Command::new("java")
        .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", &format!("{jars}/*")])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/broker/CountByValue.java"))
        .args([&cluster.bootstrap(), guarantee, state_directory.path().to_str().unwrap()])
        .stdin(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let expected: BTreeMap<Bytes, Bytes> =
        WORDS.map(|word| (word.into(), expected_count.to_string().into())).into();
    let (admin, deadline) = (cluster.admin(), Instant::now() + TIMEOUT);
    while read_counts(admin).await != expected || !is_repartition_topic_purged(admin).await {
        assert!(Instant::now() < deadline, "{guarantee}: {:?}", read_counts(admin).await);
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert!(application.wait().await.unwrap().success());
    assert_eq!(read_counts(admin).await, expected, "{guarantee}");
}

async fn check_restore(guarantee: &str) {
    let cluster = Cluster::start(&Spec::default()).await.unwrap();
    let topics = ["input", "output"].map(|name| NewTopic {
        name: name.to_owned(),
        partitions: PARTITION_COUNT,
        replicas: 3,
        settings: [].into(),
        leader_index: 0,
        spreads_leaders: false,
    });
    cluster.admin().create_topics(&topics).await.unwrap();
    // The second run has neither local state nor the first run's repartition records, so its
    // counts can come only from the changelog.
    for run_count in 1..=2 {
        write_inputs(cluster.admin()).await;
        let expected_count = run_count * COPY_COUNT * PARTITION_COUNT as usize;
        run_until_count(&cluster, guarantee, expected_count).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Java"]
async fn a_stateful_topology_purges_its_repartition_topic_and_restores_from_its_changelog() {
    tokio::join!(check_restore("at_least_once"), check_restore("exactly_once_v2"));
}
