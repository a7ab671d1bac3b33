//! The reference broker beside Apache Kafka: time to be ready, idle cost and write throughput.
//!
//!     cargo bench --bench broker
//!
//! With `ACKAUDIT_CLASSPATH`, a directory of Kafka's jars, it also runs ProducerPerformance. With
//! `ACKAUDIT_IMAGE`, it also measures that image in Docker. Idle cost is read from Linux's `/proc`.

use std::env;
use std::process::Stdio;
use std::time::{Duration, Instant};

use ackaudit::broker::{self, Config, machine};
use ackaudit::cluster::{self, NewTopic, Spec, Target, Timers};
use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

const STARTS: usize = 21;
const IDLE: Duration = Duration::from_secs(3);
const SCHEDULES: u64 = 500;
/// Bytes in a record, and how many records.
const LOADS: [(usize, usize); 2] = [(100, 5_000_000), (1_000, 1_000_000)];

#[tokio::main]
async fn main() -> Result<()> {
    report_starts().await?;
    report_idle_cost().await?;
    report_simulation()?;
    let jars = env::var("ACKAUDIT_CLASSPATH").ok();
    if let Some(jars) = &jars {
        let (_process, bootstrap) = serve().await?;
        report_throughput("embedded", jars, &bootstrap).await?;
    }
    if let Ok(image) = env::var("ACKAUDIT_IMAGE") {
        let measured = report_kafka(image, jars.as_deref()).await;
        cluster::clean_own().await?;
        measured?;
    }
    Ok(())
}

/// Starts `ackaudit broker`, and returns once it has printed its addresses.
async fn serve() -> Result<(Child, String)> {
    let mut process = Command::new(env!("CARGO_BIN_EXE_ackaudit"))
        .arg("broker")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;
    let mut lines = BufReader::new(process.stdout.take().context("no output")?).lines();
    Ok((process, lines.next_line().await?.context("the broker did not start")?))
}

async fn median_start<T>(start: impl AsyncFn() -> Result<T>) -> Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..STARTS {
        let began = Instant::now();
        let _running = start().await?;
        times.push(began.elapsed());
    }
    times.sort();
    Ok(times[STARTS / 2])
}

async fn report_starts() -> Result<()> {
    let library = median_start(async || broker::Cluster::start(Config::for_tests()).await).await?;
    let process = median_start(serve).await?;
    println!("embedded: ready in {library:.1?} as a library, {process:.1?} as a process");
    Ok(())
}

async fn report_idle_cost() -> Result<()> {
    let (process, _) = serve().await?;
    let directory = format!("/proc/{}", process.id().context("the broker has exited")?);
    let cpu_time = || -> Result<Duration> {
        let mut total_ns = 0;
        for thread in std::fs::read_dir(format!("{directory}/task"))? {
            let counters = std::fs::read_to_string(thread?.path().join("schedstat"))?;
            total_ns += counters.split(' ').next().unwrap_or_default().parse::<u64>()?;
        }
        Ok(Duration::from_nanos(total_ns))
    };
    let before = cpu_time()?;
    tokio::time::sleep(IDLE).await;
    let share = (cpu_time()? - before).div_duration_f64(IDLE) * 100.0;
    let status = std::fs::read_to_string(format!("{directory}/status"))?;
    let resident =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
    println!("embedded: idle at {} resident, and {share:.2}% of a core", resident.trim());
    Ok(())
}

fn report_simulation() -> Result<()> {
    let began = Instant::now();
    let writes: usize =
        (0..SCHEDULES).map(|seed| machine::simulate(seed, None)).sum::<Result<_>>()?;
    let rate = SCHEDULES as f64 * 60.0 / began.elapsed().as_secs_f64();
    println!("simulation: {rate:.0} schedules a minute on one core, {writes} writes checked");
    Ok(())
}

fn topic(record_bytes: usize) -> String {
    format!("{}load-{record_bytes}", cluster::TOPIC_PREFIX)
}

async fn report_throughput(target: &str, jars: &str, bootstrap: &str) -> Result<()> {
    for (record_bytes, records) in LOADS {
        let arguments = format!(
            "org.apache.kafka.tools.ProducerPerformance --bootstrap-server {bootstrap} --topic {} \
             --record-size {record_bytes} --num-records {records} --throughput -1 \
             --command-property acks=all batch.size=262144",
            topic(record_bytes)
        );
        let mut java = Command::new("java");
        let output =
            java.args(["-cp", &format!("{jars}/*")]).args(arguments.split(' ')).output().await?;
        let printed = String::from_utf8(output.stdout)?;
        let summary = printed.lines().last().unwrap_or_default();
        let complete = summary.starts_with(&format!("{records} records sent"));
        ensure!(complete, "{printed}{}", String::from_utf8_lossy(&output.stderr));
        println!("{target}: {record_bytes}-byte records: {summary}");
    }
    Ok(())
}

async fn report_kafka(image: String, jars: Option<&str>) -> Result<()> {
    let spec = Spec { target: Target::Docker, image, timers: Timers::Ordinary, ..Spec::default() };
    let began = Instant::now();
    let kafka = cluster::Cluster::start(&spec).await?;
    let target = format!("Kafka {}", kafka.kafka_version());
    println!("{target}: ready in {:.1?}", began.elapsed());
    if let Some(jars) = jars {
        let topics = LOADS.map(|(record_bytes, _)| NewTopic {
            name: topic(record_bytes),
            partitions: 1,
            replicas: 3,
            leader_index: 0,
            spreads_leaders: false,
            settings: [("min.insync.replicas".to_owned(), "2".to_owned())].into(),
        });
        kafka.admin().create_topics(&topics).await?;
        report_throughput(&target, jars, &kafka.direct_bootstrap()).await?;
    }
    kafka.stop().await
}
