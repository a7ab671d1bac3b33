//! `ackaudit bench`: measures what each guarantee costs.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{bad_input, complain, invocation, print};
use crate::bench::{self, Plan};
use crate::catalogue::ClientName;
use crate::client::Library;
use crate::cluster::{self, DEFAULT_IMAGE, Target};
use crate::report::cost::Cost;
use crate::report::{RunDir, RunInfo};

#[derive(clap::Args)]
pub struct Args {
    /// Where the brokers run. Only docker gives Kafka's figures; compose has shortened timers
    #[arg(long, value_enum, default_value_t = Target::Docker)]
    target: Target,
    /// The Kafka image for the docker target
    #[arg(long, env = "ACKAUDIT_IMAGE", default_value = DEFAULT_IMAGE)]
    image: String,
    /// The client library to measure
    #[arg(long, value_enum, default_value = "librdkafka")]
    client: ClientName,
    /// The kafka-clients jar and its dependencies, or a directory of them, for the Java client
    #[arg(long, value_name = "JARS", env = "ACKAUDIT_CLASSPATH")]
    classpath: Option<String>,
    /// The size of each record's value
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=100_000))]
    record_bytes: u32,
    /// Measure each setup this many times, after one round of warm-up. Ratios need at least 6
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u32).range(1..=100))]
    repeat: u32,
    /// How long each measurement sends
    #[arg(long, value_name = "TIME", default_value = "1250ms", value_parser = duration)]
    duration: Duration,
    /// Records a second to offer while latency is measured outside transactions
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u64).range(1..=1_000_000))]
    rate: u64,
    /// The directory that runs are saved in
    #[arg(long, value_name = "DIR", default_value = "runs")]
    out: PathBuf,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

fn duration(text: &str) -> Result<Duration> {
    let duration = humantime::parse_duration(text)?;
    let allowed = Duration::from_millis(10)..=Duration::from_secs(600);
    ensure!(allowed.contains(&duration), "it must be from 10ms to 10m");
    Ok(duration)
}

pub async fn run(args: Args) -> Result<()> {
    let started = Instant::now();
    let library = match args.client {
        ClientName::Librdkafka => Library::Librdkafka,
        ClientName::Java => {
            Library::java(&args.classpath.unwrap_or_default()).map_err(bad_input)?
        }
        _ => return Err(bad_input(anyhow::anyhow!("`bench` takes --client librdkafka or java"))),
    };
    let plan = Plan {
        target: args.target,
        image: args.image,
        library,
        record_bytes: args.record_bytes as usize,
        rounds: args.repeat as usize,
        duration: args.duration,
        rate: args.rate,
    };
    cluster::preflight(&plan.spec()).await.map_err(bad_input)?;
    let info = RunInfo { command: invocation::command(), ..RunInfo::default() };
    let directory = RunDir::create(&args.out, info).map_err(bad_input)?;
    eprintln!("Measuring on the {} target; saving to {}", plan.target, directory.path().display());

    let measured = supervise(plan).await;
    if let Err(error) = cluster::clean_own().await {
        complain(&error);
    }
    let cost = measured?;
    if args.json {
        let mut json = serde_json::to_value(&cost)?;
        json["ratios"] = serde_json::to_value(cost.list_ratios())?;
        print(&format!("{json}\n"))?;
    } else {
        print(&cost.terminal())?;
    }
    directory.save_cost(&cost)?;
    directory.finish(&[], 0, started.elapsed())
}

/// Measures in a task of its own, so that neither a signal nor a panic skips the cleaning up.
async fn supervise(plan: Plan) -> Result<Cost> {
    let interruption = invocation::interruption()?;
    let style = ProgressStyle::with_template("{elapsed:>3} [{bar:24}] {wide_msg}")?;
    let bar = ProgressBar::new(plan.steps() as u64)
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear);
    bar.set_message("starting the cluster");
    let show = move |step: String| {
        if bar.is_hidden() {
            eprintln!("{step}");
        }
        bar.set_message(step);
        bar.inc(1);
    };
    let mut task = tokio::spawn(async move { bench::measure(&plan, show).await });
    tokio::select! {
        ended = &mut task => ended.context("the benchmark failed")?,
        () = interruption => {
            task.abort();
            let _ = task.await;
            Err(anyhow!("interrupted"))
        }
    }
}
