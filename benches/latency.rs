//! Measures on Apache Kafka the delays that `crates/broker/src/latency.rs` draws from.
//!
//!     ACKAUDIT_IMAGE=apache/kafka:4.4.0 cargo bench --bench latency
//!
//! The load is light, because the delays of a saturated cluster measure the machine's queues. Each
//! line of output has the quantiles of one delay.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use ackaudit::cluster::{self, BROKERS, Cluster, NewTopic, Spec, Target};
use ackaudit::protocol::batch::Batch;
use ackaudit::protocol::{Connection, text};
use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::alter_partition_reassignments_request::{
    ReassignablePartition, ReassignableTopic,
};
use kafka_protocol::messages::elect_leaders_request::TopicPartitions;
use kafka_protocol::messages::list_offsets_request::{ListOffsetsPartition, ListOffsetsTopic};
use kafka_protocol::messages::metadata_request::MetadataRequestTopic;
use kafka_protocol::messages::offset_commit_request::{
    OffsetCommitRequestPartition, OffsetCommitRequestTopic,
};
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::{
    AlterPartitionReassignmentsRequest, ApiVersionsRequest, BrokerId, ElectLeadersRequest,
    ListOffsetsRequest, MetadataRequest, OffsetCommitRequest, OffsetFetchRequest, ProduceRequest,
};
use kafka_protocol::protocol::Request;
use tokio::time::sleep;

const TOPIC: &str = "ackaudit-latency";
const OFFSETS_TOPIC: &str = "__consumer_offsets";
/// The background load: this many producers, each with this mean interval between writes.
const LOAD_TOPIC_COUNT: usize = 3;
const LOAD_INTERVAL: Duration = Duration::from_millis(40);
const WRITE_COUNT: usize = 600;
/// The number of records that a new group coordinator has to load.
const COMMIT_COUNT: i64 = 500;
const ELECTION_COUNT: usize = 45;
const KILL_COUNT: usize = 5;
const PERCENTILES: [usize; 5] = [0, 50, 90, 99, 100];
const POLL_TIMEOUT: Duration = Duration::from_secs(20);

#[tokio::main]
async fn main() -> Result<()> {
    let image = std::env::var("ACKAUDIT_IMAGE").unwrap_or(cluster::DEFAULT_IMAGE.to_owned());
    let kafka = Cluster::start(&Spec { target: Target::Docker, image, ..Spec::default() }).await?;
    println!("Kafka {}: microseconds at percentiles {PERCENTILES:?}", kafka.kafka_version());
    let result = measure_all(&kafka).await;
    kafka.stop().await?;
    result
}

async fn measure_all(kafka: &Cluster) -> Result<()> {
    let load_topics: Vec<_> = (0..LOAD_TOPIC_COUNT).map(|it| format!("{TOPIC}-{it}")).collect();
    let topics = load_topics.iter().map(String::as_str).chain([TOPIC]).map(|name| NewTopic {
        name: name.to_owned(),
        partitions: 1,
        replicas: 3,
        leader_index: 0,
        spreads_leaders: false,
        settings: [].into(),
    });
    kafka.admin().create_topics(&topics.collect::<Vec<_>>()).await?;
    let load = try_join_all(load_topics.iter().map(|topic| generate_load(kafka, topic)));
    tokio::select! {
        result = load => result.map(drop)?,
        result = measure_under_load(kafka) => result?,
    }
    let mut exits = Vec::new();
    for _ in 0..KILL_COUNT {
        exits.push(measure_process_exit(kafka).await?);
    }
    print_quantiles("process exit", exits);
    Ok(())
}

async fn measure_under_load(kafka: &Cluster) -> Result<()> {
    print_quantiles("replication", measure_replication(kafka).await?);
    fill_offsets_topic(kafka).await?;
    let mut elections = Vec::new();
    for leader in BROKERS.into_iter().cycle().take(ELECTION_COUNT) {
        elections.push(measure_election(kafka, leader).await?);
    }
    for (index, name) in ["metadata", "role change", "coordinator load"].into_iter().enumerate() {
        print_quantiles(name, elections.iter().map(|stages| stages[index]).collect());
    }
    Ok(())
}

fn print_quantiles(name: &str, mut samples: Vec<Duration>) {
    samples.sort();
    let get_quantile =
        |percentile: usize| samples[(samples.len() - 1) * percentile / 100].as_micros();
    println!("{name}: {:?} from {} samples", PERCENTILES.map(get_quantile), samples.len());
}

async fn connect(kafka: &Cluster, broker: i32) -> Result<Connection> {
    let addresses = kafka.direct_bootstrap();
    let addresses: Vec<SocketAddr> =
        addresses.split(',').map(str::parse).collect::<Result<_, _>>()?;
    Connection::open(addresses[broker as usize - 1]).await
}

/// Writes one record, and returns the latency of the response.
async fn write_record(connection: &mut Connection, topic: &str, acks: i16) -> Result<Duration> {
    let records = Some(Batch::blank(None, chrono::Utc::now().timestamp_millis()).into_bytes());
    let topic = TopicProduceData::default()
        .with_name(text(topic).into())
        .with_partition_data(vec![PartitionProduceData::default().with_records(records)]);
    let request = ProduceRequest::default().with_acks(acks).with_timeout_ms(30_000);
    let start = Instant::now();
    let response = connection.call(&request.with_topic_data(vec![topic]), 9).await?;
    let error_code = response.responses[0].partition_responses[0].error_code;
    ensure!(error_code == 0, "Produce failed with error code {error_code}");
    Ok(start.elapsed())
}

async fn generate_load(kafka: &Cluster, topic: &str) -> Result<()> {
    let mut connection = connect(kafka, 1).await?;
    loop {
        sleep(LOAD_INTERVAL.mul_f64(2.0 * fastrand::f64())).await;
        write_record(&mut connection, topic, -1).await?;
    }
}

/// The latency of each write with acks=all, less the median latency with acks=1.
async fn measure_replication(kafka: &Cluster) -> Result<Vec<Duration>> {
    let mut connection = connect(kafka, 1).await?;
    let (mut leader_only, mut replicated) = (Vec::new(), Vec::new());
    for _ in 0..WRITE_COUNT {
        for (acks, samples) in [(1, &mut leader_only), (-1, &mut replicated)] {
            samples.push(write_record(&mut connection, TOPIC, acks).await?);
            sleep(Duration::from_millis(10)).await;
        }
    }
    leader_only.sort();
    let median = leader_only[WRITE_COUNT / 2];
    Ok(replicated.into_iter().map(|latency| latency.saturating_sub(median)).collect())
}

async fn fill_offsets_topic(kafka: &Cluster) -> Result<()> {
    let mut coordinator = connect(kafka, 3).await?;
    for offset in 0..COMMIT_COUNT {
        let partition = OffsetCommitRequestPartition::default().with_committed_offset(offset);
        let topic = OffsetCommitRequestTopic::default().with_name(text(TOPIC).into());
        let request = OffsetCommitRequest::default()
            .with_group_id(text(TOPIC).into())
            .with_topics(vec![topic.with_partitions(vec![partition])]);
        let error_code = coordinator.call(&request, 8).await?.topics[0].partitions[0].error_code;
        ensure!(error_code == 0, "OffsetCommit failed with error code {error_code}");
    }
    Ok(())
}

/// Repeats `request` until `is_done`, and returns when the last other response arrived.
async fn poll_until<R: Request>(
    connection: &mut Connection,
    (request, version): (&R, i16),
    is_done: impl Fn(R::Response) -> bool,
) -> Result<Duration> {
    let (start, mut elapsed) = (Instant::now(), Duration::ZERO);
    while !is_done(connection.call(request, version).await?) {
        elapsed = start.elapsed();
        ensure!(elapsed < POLL_TIMEOUT, "API {} did not succeed within {POLL_TIMEOUT:?}", R::KEY);
    }
    Ok(elapsed)
}

/// Elects `leader` for the offsets topic. Returns how long it takes to list itself as the leader,
/// then to serve the partition, and then to serve a group.
async fn measure_election(kafka: &Cluster, leader: i32) -> Result<[Duration; 3]> {
    let (mut admin, mut probe) = (connect(kafka, leader).await?, connect(kafka, leader).await?);
    let replicas = (0..3).map(|index| BrokerId((leader - 1 + index) % 3 + 1)).collect();
    let topic = ReassignableTopic::default()
        .with_name(text(OFFSETS_TOPIC).into())
        .with_partitions(vec![ReassignablePartition::default().with_replicas(Some(replicas))]);
    admin.call(&AlterPartitionReassignmentsRequest::default().with_topics(vec![topic]), 0).await?;
    sleep(Duration::from_millis(300)).await;

    let topic = TopicPartitions::default().with_topic(text(OFFSETS_TOPIC).into());
    let election = ElectLeadersRequest::default()
        .with_topic_partitions(Some(vec![topic.with_partitions(vec![0])]));
    let topic = MetadataRequestTopic::default().with_name(Some(text(OFFSETS_TOPIC).into()));
    let metadata = MetadataRequest::default().with_topics(Some(vec![topic]));
    let topic = ListOffsetsTopic::default()
        .with_name(text(OFFSETS_TOPIC).into())
        .with_partitions(vec![ListOffsetsPartition::default().with_timestamp(-2)]);
    let offsets = ListOffsetsRequest::default().with_replica_id((-1).into());
    let offsets = offsets.with_topics(vec![topic]);
    let group = OffsetFetchRequest::default().with_group_id(text(TOPIC).into()).with_topics(None);
    let observe = async {
        let not_leader = ResponseError::NotLeaderOrFollower.code();
        anyhow::Ok([
            poll_until(&mut probe, (&metadata, 12), |response| {
                response.topics[0].partitions[0].leader_id == leader
            })
            .await?,
            poll_until(&mut probe, (&offsets, 7), |response| {
                response.topics[0].partitions[0].error_code != not_leader
            })
            .await?,
            poll_until(&mut probe, (&group, 7), |response| response.error_code == 0).await?,
        ])
    };
    Ok(tokio::try_join!(admin.call(&election, 2), observe)?.1)
}

/// The time from a killed broker's last response until its connection closes.
async fn measure_process_exit(kafka: &Cluster) -> Result<Duration> {
    let mut connection = connect(kafka, 1).await?;
    let observe = async {
        let mut last_response = Instant::now();
        while connection.call(&ApiVersionsRequest::default(), 0).await.is_ok() {
            last_response = Instant::now();
        }
        anyhow::Ok(last_response.elapsed())
    };
    let (delay, ()) = tokio::try_join!(observe, kafka.kill(&[1]))?;
    kafka.restore().await?;
    kafka.settle().await?;
    Ok(delay)
}
