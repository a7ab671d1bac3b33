//! Sending and recording a million records at acks=all, beside Kafka's VerifiableProducer.
//!
//!     ACKAUDIT_IMAGE=IMAGE ACKAUDIT_CLASSPATH=JARS cargo bench --bench recording
//!
//! Each gets a fresh cluster with the same settings, and is timed by its own record, from its first
//! send to its last acknowledgement. Only ackaudit has the wire in its path.

use std::env;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use ackaudit::cluster::{self, Cluster, NewTopic, Spec, Target};
use ackaudit::history::{Event, Reader};
use anyhow::{Context, Result, ensure};
use serde_json::Value;

const RECORDS: u64 = 1_000_000;

#[tokio::main]
async fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let ours = ackaudit(scratch.path())?;
    let theirs = verifiable_producer(scratch.path()).await;
    cluster::clean_own().await?;
    let theirs = theirs?;
    let ratio = theirs.div_duration_f64(ours);
    println!("ackaudit {ours:.2?}, VerifiableProducer {theirs:.2?}: {ratio:.1} times its rate");
    Ok(())
}

fn ackaudit(scratch: &Path) -> Result<Duration> {
    let words = format!(
        "run --json --target docker --workload acks-all --nemesis none --records {RECORDS}"
    );
    let mut run = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    let output = run.args(words.split(' ')).arg("--out").arg(scratch).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let trial = &serde_json::from_slice::<Value>(&output.stdout)?["trials"][0];
    ensure!(trial["acknowledged"] == RECORDS, "{trial}");

    let (mut first, mut last) = (None, 0);
    for read in Reader::open(Path::new(trial["history"].as_str().context("no history")?))? {
        let entry = read?.1;
        match entry.event {
            Event::Send { .. } => first = first.or(Some(entry.t)),
            Event::Ack { .. } => last = entry.t,
            _ => {}
        }
    }
    Ok(Duration::from_micros(last - first.context("nothing was sent")?))
}

async fn verifiable_producer(scratch: &Path) -> Result<Duration> {
    let image = env::var("ACKAUDIT_IMAGE").context("ACKAUDIT_IMAGE")?;
    let jars = env::var("ACKAUDIT_CLASSPATH").context("ACKAUDIT_CLASSPATH")?;
    let kafka = Cluster::start(&Spec { target: Target::Docker, image, ..Spec::default() }).await?;
    let topic = NewTopic {
        name: format!("{}verifiable", cluster::TOPIC_PREFIX),
        partitions: 1,
        replicas: 3,
        leader_index: 0,
        spreads_leaders: false,
        settings: [("min.insync.replicas".to_owned(), "2".to_owned())].into(),
    };
    kafka.admin().create_topics(std::slice::from_ref(&topic)).await?;
    let words = format!(
        "org.apache.kafka.tools.VerifiableProducer --bootstrap-server {} --topic {} --acks -1 \
         --max-messages {RECORDS}",
        kafka.direct_bootstrap(),
        topic.name
    );
    let log = scratch.join("verifiable.jsonl");
    let mut java = Command::new("java");
    java.args(["-cp", &format!("{jars}/*")]).args(words.split(' ')).stdout(File::create(&log)?);
    ensure!(java.status()?.success(), "VerifiableProducer failed");
    kafka.stop().await?;

    let (mut started_ms, mut last_ms, mut acknowledged) = (0, 0, 0);
    for line in fs::read_to_string(log)?.lines().filter(|line| line.starts_with('{')) {
        let event: Value = serde_json::from_str(line)?;
        let ms = event["timestamp"].as_u64().context("no timestamp")?;
        match event["name"].as_str() {
            Some("startup_complete") => started_ms = ms,
            Some("producer_send_success") => (last_ms, acknowledged) = (ms, acknowledged + 1),
            _ => {}
        }
    }
    ensure!(acknowledged == RECORDS, "VerifiableProducer had {acknowledged} acknowledged");
    Ok(Duration::from_millis(last_ms - started_ms))
}
