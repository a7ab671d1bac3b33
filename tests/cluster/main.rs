//! Clusters on every target: their faults, and what they leave behind.

mod admin;
mod commands;
mod containers;
mod faults;
mod librdkafka;

use std::time::{Duration, Instant};

use ackaudit::cluster::{self, Cluster, NewTopic, Spec, Target};
use ackaudit::history::{NodeId, Settings};
use ackaudit::protocol::Connection;
use rdkafka::ClientConfig;
use rdkafka::producer::{BaseProducer, BaseRecord, Producer};
use tokio::sync::Mutex;
use tokio::task::block_in_place;

/// Serializes the tests that use Docker, because some remove all containers of this process.
static DOCKER_LOCK: Mutex<()> = Mutex::const_new(());

const TIMEOUT: Duration = Duration::from_secs(60);

fn build_spec(target: Target) -> Spec {
    let image = std::env::var("ACKAUDIT_IMAGE").unwrap_or(cluster::DEFAULT_IMAGE.to_owned());
    Spec { target, image, ..Spec::default() }
}

fn build_settings(pairs: &[(&str, &str)]) -> Settings {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
}

fn build_topic(name: &str, replicas: usize, pairs: &[(&str, &str)]) -> NewTopic {
    NewTopic {
        name: name.to_owned(),
        partitions: 1,
        replicas,
        leader_index: 0,
        spreads_leaders: false,
        settings: build_settings(pairs),
    }
}

async fn create_topic(cluster: &Cluster, name: &str, replicas: usize, pairs: &[(&str, &str)]) {
    cluster.admin().create_topics(&[build_topic(name, replicas, pairs)]).await.unwrap();
}

fn create_producer(bootstrap: &str, (key, value): (&str, &str)) -> BaseProducer {
    ClientConfig::new().set("bootstrap.servers", bootstrap).set(key, value).create().unwrap()
}

const IDEMPOTENT: (&str, &str) = ("enable.idempotence", "true");

/// Sends each value in a batch of its own.
fn send_values(producer: &BaseProducer, topic: &str, values: &[&str]) {
    for &value in values {
        producer.send(BaseRecord::<(), _>::to(topic).partition(0).payload(value)).unwrap();
        block_in_place(|| producer.flush(TIMEOUT)).unwrap();
    }
}

async fn read_values(cluster: &Cluster, topic: &str) -> Vec<String> {
    let mut values = Vec::new();
    let read = cluster.admin().read(topic, 0, Instant::now() + TIMEOUT, |record| {
        values.push(String::from_utf8(record.value.unwrap().to_vec()).unwrap());
    });
    let end = read.await.unwrap();
    assert!(end.ends.agree() && end.read_to == end.ends.log_end, "{end:?}");
    values
}

/// Opens a connection that bypasses the wire.
async fn connect(cluster: &Cluster, broker: NodeId) -> Connection {
    let bootstrap = cluster.direct_bootstrap();
    let address = bootstrap.split(',').nth(broker as usize - 1).unwrap();
    Connection::open(address.parse().unwrap()).await.unwrap()
}

async fn wait_until(description: &str, mut condition: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT;
    while !condition().await {
        assert!(Instant::now() < deadline, "timed out waiting for {description}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// These checks share one cluster, because Kafka takes longer to start than most of them to run.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Docker"]
async fn admin_operations_and_client_defects_behave_the_same_on_kafka() {
    let _guard = DOCKER_LOCK.lock().await;
    let before = containers::list_resources();
    let cluster = Cluster::start(&build_spec(Target::Docker)).await.unwrap();
    containers::check_ports_are_on_loopback();
    admin::check_all_operations(&cluster).await;
    librdkafka::check_both_defects(&cluster).await;
    cluster.stop().await.unwrap();
    assert_eq!(containers::list_resources(), before);
}

/// The gate meets each of these faults through a nemesis, in `tests/run/kafka_gate.rs`.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Docker"]
async fn nightly_faults_behave_the_same_on_kafka() {
    let _guard = DOCKER_LOCK.lock().await;
    let cluster = Cluster::start(&build_spec(Target::Docker)).await.unwrap();
    faults::check_all_faults(&cluster).await;
    cluster.stop().await.unwrap();
}
