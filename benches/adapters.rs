//! How long each bundled adapter takes for the workloads that it supports, under every scripted
//! nemesis, on the embedded broker.
//!
//! `cargo bench --bench adapters -- [CLIENT]...` runs the named clients, or all six.

use std::process::Command;
use std::time::Instant;

use ackaudit::catalogue::{Entry, Nemesis};
use anyhow::{Context, Result, ensure};
use serde_json::Value;

const CLIENTS: [&str; 6] =
    ["kafka-go", "sarama", "franz-go", "kafkajs", "kafka-python", "aiokafka"];

fn main() -> Result<()> {
    let filters: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let mut nemeses = Nemesis::built_in()?;
    nemeses.retain(|nemesis| !nemesis.is_random() && !nemesis.needs_operator());
    let options: Vec<_> = nemeses.iter().map(|it| format!("--nemesis={}", it.name)).collect();
    for client in
        CLIENTS.iter().filter(|it| filters.is_empty() || filters.contains(&it.to_string()))
    {
        // This builds the adapter, which is not part of the measurement.
        run_trials(client, &["--workload=default-producer".into(), "--nemesis=none".into()])?;
        let started_at = Instant::now();
        let trials = run_trials(client, &options)?;
        let passed = trials.iter().filter(|trial| trial["judgement"]["conclusion"] == "passed");
        let (count, passed_count, elapsed) = (trials.len(), passed.count(), started_at.elapsed());
        println!("{client:13} {count:>3} trials, {passed_count:>3} as expected {elapsed:>7.1?}");
    }
    Ok(())
}

fn run_trials(client: &str, options: &[String]) -> Result<Vec<Value>> {
    let output_directory = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    command.args(["run", "--json", "--client", client]).args(options);
    let output = command.arg("--out").arg(output_directory.path()).output()?;
    ensure!(!output.stdout.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut run: Value = serde_json::from_slice(&output.stdout)?;
    serde_json::from_value(run["trials"].take()).context("the output has no trials")
}
