//! Sends the same seeded sequences of raw requests to the reference broker and to Kafka, and
//! compares error codes, offsets and visible records.
//!
//! `ACKAUDIT_SEEDS=40..200` makes the nightly test run other sequences.

mod admin;
mod client;
mod consumer_groups;
mod consumer_script;
mod coordinator_admin;
mod groups;
mod records;
mod script;
mod transactions;

use std::collections::BTreeMap;
use std::ops::Range;

use ackaudit::cluster::{self, Cluster, NewTopic, Spec, Target};

use anyhow::Result;
use client::{Client, Dialect};
use consumer_script::draw_consumer_script;
use futures_util::{StreamExt, TryStreamExt, stream};
use kafka_protocol::messages::ElectLeadersRequest;
use script::{Sequence, Step, Writer, build_late_retry_script, draw_mixed_script};

const STEP_COUNT: usize = 200;
const MAX_CONCURRENT_SCRIPTS: usize = 16;
/// A topic to which every consumer script can subscribe, besides its own.
const SHARED_TOPIC: &str = "ackaudit-agreement-shared";

/// The steps of one client. Its topic, its group and its transactional id are all called `name`.
pub struct Script {
    name: String,
    seed: u64,
    partition_count: i32,
    steps: Vec<Step>,
}

/// The responses to a script, up to the first one that differs between the clusters.
struct Transcript {
    name: String,
    text: String,
    has_difference: bool,
}

fn list_scripts(seeds: Range<u64>) -> Vec<Script> {
    let build_script = |kind: &str, seed, partition_count, steps| {
        let name = format!("{}agreement-{kind}-{seed}", cluster::TOPIC_PREFIX);
        Script { name, seed, partition_count, steps }
    };
    let random = seeds.flat_map(|seed| {
        [
            build_script("mixed", seed, 2, draw_mixed_script(seed, STEP_COUNT)),
            build_script("consumer", seed, 5, draw_consumer_script(seed, STEP_COUNT)),
        ]
    });
    // These seeds select the two dialects of transaction V1.
    let late_retries = [0, 1, 3, 4]
        .map(|seed| build_script("late-retry", seed, 2, build_late_retry_script(seed < 3)));
    random.chain(late_retries).collect()
}

fn build_broker_settings(target: Target) -> BTreeMap<String, String> {
    // No leader may change and no member expire on a busy machine, and no response may depend on
    // the time between two requests.
    let failover_timeout_ms = if target == Target::Docker { "8000" } else { "1000" };
    let mut settings = vec![
        ("broker.session.timeout.ms", failover_timeout_ms),
        ("replica.lag.time.max.ms", failover_timeout_ms),
        ("group.consumer.session.timeout.ms", "600000"),
        ("group.consumer.max.session.timeout.ms", "600000"),
        ("group.consumer.assignment.interval.ms", "0"),
        ("group.consumer.migration.policy", "disabled"),
    ];
    settings.extend((target == Target::Embedded).then_some(("ackaudit.latency.percent", "0")));
    settings.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// Starts a cluster with a topic for each script, whose log already spans several leader epochs.
async fn start_cluster(target: Target, scripts: &[Script]) -> Result<Cluster> {
    let image = std::env::var("ACKAUDIT_IMAGE").unwrap_or(cluster::DEFAULT_IMAGE.to_owned());
    let broker = build_broker_settings(target);
    let cluster = Cluster::start(&Spec { target, image, broker, ..Spec::default() }).await?;
    let topics = scripts.iter().map(|script| (script.name.as_str(), script.partition_count));
    let topics = topics.chain([(SHARED_TOPIC, 3)]).map(|(name, partitions)| NewTopic {
        name: name.to_owned(),
        partitions,
        replicas: 3,
        leader_index: 0,
        spreads_leaders: false,
        settings: [].into(),
    });
    // Each call has its own timeout, which a busy Kafka would exceed with all topics in one.
    for topic in topics {
        cluster.admin().create_topics(&[topic]).await?;
    }
    for script in scripts {
        let mut client = Client::open(&cluster, script).await?;
        client.wait_for_leadership().await?;
        client.perform(&Step::build_write(Writer::Plain, Sequence::Next)).await?;
    }
    let mut admin = Client::open(&cluster, &scripts[0]).await?;
    cluster.pause(&[1]).await?;
    admin.wait_for_leader(2).await?;
    cluster.restore().await?;
    cluster.settle().await?;
    admin.call(2, &ElectLeadersRequest::default().with_topic_partitions(None), [2; 3]).await?;
    admin.wait_for_leader(1).await?;
    cluster.settle().await?;
    Ok(cluster)
}

async fn run_script(model: &Cluster, kafka: &Cluster, script: &Script) -> Result<Transcript> {
    let (mut model, mut kafka) =
        (Client::open(model, script).await?, Client::open(kafka, script).await?);
    kafka.wait_for_leadership().await?;
    let name = script.name.clone();
    let mut text = format!("{name}, {:?}\n", model.dialect);
    for step in &script.steps {
        // The two prefixes differ, so that a failure on both sides is a difference too.
        let mut actual =
            model.perform(step).await.unwrap_or_else(|error| format!("model failed: {error:#}"));
        let mut expected =
            kafka.perform(step).await.unwrap_or_else(|error| format!("Kafka failed: {error:#}"));
        let released = model.released(&[]).await?;
        let released_steps: Vec<_> = released.iter().map(|(step, _)| *step).collect();
        actual += &format!(" {released:?}");
        expected += &format!(" {:?}", kafka.released(&released_steps).await?);
        if actual != expected {
            text += &format!("{step:?}\n  model: {actual}\n  Kafka: {expected}\n");
            return Ok(Transcript { name, text, has_difference: true });
        }
        text += &format!("{step:?} -> {actual}\n");
    }
    Ok(Transcript { name, text, has_difference: false })
}

async fn run_scripts(target: Target, seeds: Range<u64>) -> Result<Vec<Transcript>> {
    let scripts = list_scripts(seeds);
    let (model, kafka) = tokio::try_join!(
        start_cluster(Target::Embedded, &scripts),
        start_cluster(target, &scripts)
    )?;
    let mut transcripts = Vec::new();
    // Kafka batches its checks with the coordinator, and chooses the error codes of a whole batch
    // for the first client in it. So scripts run concurrently only if they have the same dialect.
    for dialect in Dialect::ALL {
        let scripts = stream::iter(scripts.iter().filter(|it| Dialect::of(it.seed) == dialect));
        let runs = scripts.map(|script| run_script(&model, &kafka, script));
        transcripts.extend(runs.buffered(MAX_CONCURRENT_SCRIPTS).try_collect::<Vec<_>>().await?);
    }
    kafka.stop().await?;
    Ok(transcripts)
}

fn assert_agreement(transcripts: &[Transcript]) {
    let differing = transcripts.iter().filter(|transcript| transcript.has_difference);
    let differing: Vec<_> = differing.map(|transcript| transcript.text.as_str()).collect();
    assert!(differing.is_empty(), "{}\n{} scripts differ", differing.join("\n"), differing.len());

    // A late retry makes the leader reject the next batch, although its sequence is correct.
    for Transcript { text, .. } in transcripts.iter().filter(|it| it.name.contains("late-retry")) {
        println!("{text}");
        assert_eq!(text.matches("OutOfOrderSequenceNumber at -1, sequence 4").count(), 2, "{text}");
    }
}

async fn check_agreement(seeds: Range<u64>) {
    let transcripts = run_scripts(Target::Docker, seeds).await;
    cluster::clean_own().await.unwrap();
    assert_agreement(&transcripts.unwrap());
}

#[tokio::test]
#[ignore = "needs Docker"]
async fn the_reference_broker_responds_as_kafka_does() {
    check_agreement(0..6).await;
}

#[tokio::test]
#[ignore = "needs Docker"]
async fn nightly_the_reference_broker_responds_as_kafka_does_to_more_scripts() {
    let seeds = std::env::var("ACKAUDIT_SEEDS").unwrap_or("6..24".to_owned());
    let (first, end) = seeds.split_once("..").expect("ACKAUDIT_SEEDS is a range, such as 0..40");
    check_agreement(first.parse().unwrap()..end.parse().unwrap()).await;
}

/// Without this, a difference from Kafka could be the script's own doing.
#[tokio::test]
async fn a_script_gets_the_same_answers_every_time() {
    let transcripts = run_scripts(Target::Embedded, 0..6).await.unwrap();
    assert_agreement(&transcripts);
    for expected in [
        "FencedMemberEpoch",
        "StaleMemberEpoch",
        "UnreleasedInstanceId",
        "FencedInstanceId",
        "GroupSubscribedToTopic",
        "Reconciling",
    ] {
        assert!(
            transcripts.iter().any(|it| it.text.contains(expected)),
            "no script got {expected}"
        );
    }
}
