//! The throughput of the wire with TLS and SASL, and the time to a first verdict through it. The
//! cluster is the reference broker behind a TLS proxy, in this process.

#[allow(dead_code)]
#[path = "../tests/external/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../tests/external/mock.rs"]
mod mock;

use std::sync::Arc;
use std::time::{Duration, Instant};

use ackaudit::cluster::{Cluster, ExternalSpec, NewTopic, Spec, Target, describe_cluster};
use ackaudit_gateway::{ConnectionConfig, Property};
use anyhow::{Result, ensure};
use rdkafka::ClientConfig;
use rdkafka::producer::{BaseProducer, BaseRecord, Producer};

use harness::RUNTIME;
use mock::{MockCluster, MockOptions};

const RECORD_COUNT: i64 = 1_000_000;
const RECORD_BYTES: usize = 100;
const RECORDS_PER_SECOND_GOAL: u32 = 100_000;
const FIRST_VERDICT_GOAL: Duration = Duration::from_secs(10);

fn main() -> Result<()> {
    let mock = MockCluster::start(MockOptions::default());
    let start = Instant::now();
    mock.directory.run_trials("--workload idempotent --nemesis lose-ack").assert_exit_code(0);
    println!("first verdict  {:>9.1?} (goal {FIRST_VERDICT_GOAL:?})", start.elapsed());

    let (cluster, topic) = RUNTIME.block_on(connect_and_create_topic(&mock))?;
    let duration = produce_records(&cluster.bootstrap(), &topic)?;
    let stored_count = RUNTIME.block_on(cluster.admin().ends(&topic, 0))?.high_watermark;
    ensure!(stored_count == RECORD_COUNT, "the log has {stored_count} of {RECORD_COUNT} records");
    let rate = RECORD_COUNT as f64 / duration.as_secs_f64();
    println!("records/s      {rate:>9.0} (goal {RECORDS_PER_SECOND_GOAL})");
    RUNTIME.block_on(cluster.stop())
}

async fn connect_and_create_topic(mock: &MockCluster) -> Result<(Cluster, String)> {
    std::env::set_current_dir(mock.directory.path())?;
    let text = std::fs::read_to_string("client.properties")?;
    let properties = text.lines().filter_map(|line| line.split_once('=')).map(|(key, value)| {
        Property { key: key.into(), value: value.into(), location: String::new() }
    });
    let config = Arc::new(ConnectionConfig::load(None, &properties.collect::<Vec<_>>())?);
    let description = describe_cluster(&config, &[]).await?.0;
    let external = Some(ExternalSpec::prepare(config, description, u64::MAX).await?.into());
    let spec = Spec { target: Target::External, external, ..Spec::default() };
    let cluster = Cluster::start(&spec).await?;
    let topic = NewTopic {
        name: spec.get_name_prefix() + "bench",
        partitions: 1,
        replicas: 3,
        settings: Default::default(),
        leader_index: 0,
        spreads_leaders: false,
    };
    cluster.admin().create_topics(std::slice::from_ref(&topic)).await?;
    Ok((cluster, topic.name))
}

/// Returns the time until the last record is acknowledged, with idempotence and acks=all.
fn produce_records(bootstrap: &str, topic: &str) -> Result<Duration> {
    let producer: BaseProducer = ClientConfig::new()
        .set("bootstrap.servers", bootstrap)
        .set("enable.idempotence", "true")
        .set("delivery.report.only.error", "true")
        .create()?;
    let (start, payload) = (Instant::now(), [b'x'; RECORD_BYTES]);
    for _ in 0..RECORD_COUNT {
        while producer.send(BaseRecord::<(), _>::to(topic).payload(&payload)).is_err() {
            ensure!(start.elapsed() < Duration::from_secs(300), "the producer's queue stays full");
            producer.poll(Duration::from_millis(1));
        }
    }
    producer.flush(Duration::from_secs(60))?;
    Ok(start.elapsed())
}
