//! Runs `ackaudit test` on a service, and compares its verdicts with the manifest's.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;

use crate::manifest::{CorrectService, DefectiveService};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs stay here after the test, so that a wrong verdict's history and logs can be read.
const OUTPUT_DIRECTORY: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/services");

#[derive(Deserialize)]
struct Run {
    trials: Vec<Trial>,
}

#[derive(Deserialize)]
struct Trial {
    nemesis: String,
    guarantees: BTreeMap<String, String>,
}

/// Checks that the defect's nemesis breaks its guarantee in each of `repeat_count` trials, or,
/// with `None`, in a run of all default nemeses.
pub fn check_defect(
    service: &DefectiveService,
    options: &str,
    repeat_count: Option<usize>,
) -> Result<()> {
    let DefectiveService { file, nemesis, guarantee, .. } = service;
    let selection = repeat_count.map(|count| format!("--nemesis {nemesis} --repeat {count}"));
    let trials = run_service(file, &format!("{options} {}", selection.unwrap_or_default()), 1)?;
    let statuses: Vec<_> = trials
        .iter()
        .filter(|trial| trial.nemesis == *nemesis)
        .map(|trial| trial.guarantees[guarantee].as_str())
        .collect();
    let expected = vec!["broken"; repeat_count.unwrap_or(1)];
    ensure!(
        statuses == expected,
        "{file}: {guarantee} under {nemesis} is {statuses:?}, expected {expected:?}"
    );
    Ok(())
}

/// Checks that the service's guarantee holds in every trial of a run of all default nemeses.
pub fn check_correct(service: &CorrectService, options: &str) -> Result<()> {
    let CorrectService { file, guarantee } = service;
    let trials = run_service(file, options, 0)?;
    for nemesis in ["none", "crash-consumer"] {
        ensure!(trials.iter().any(|it| it.nemesis == nemesis), "{file}: {nemesis} did not run");
    }
    for Trial { nemesis, guarantees } in trials {
        let status = &guarantees[guarantee];
        ensure!(status == "held", "{file}: {guarantee} under {nemesis} is {status}, expected held");
    }
    Ok(())
}

/// Calls `check` for every service, `concurrency` at a time, and then panics with all the errors.
pub fn check_concurrently<S: Sync>(
    services: &[S],
    concurrency: usize,
    check: impl Fn(&S) -> Result<()> + Sync,
) {
    assert!(!services.is_empty());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(concurrency).build().unwrap();
    let errors: Vec<_> = pool.install(|| {
        let failures = services.iter().par_bridge().filter_map(|service| check(service).err());
        failures.map(|error| format!("{error:#}")).collect()
    });
    assert!(errors.is_empty(), "{} of {}:\n{}", errors.len(), services.len(), errors.join("\n\n"));
}

fn run_service(file: &str, options: &str, expected_exit_code: i32) -> Result<Vec<Trial>> {
    let output = Command::new(env!("CARGO_BIN_EXE_ackaudit"))
        .current_dir(ROOT)
        .args(["test", file, "--json", "--no-reduce", "--out"])
        .arg(format!("{OUTPUT_DIRECTORY}/{}", file.replace('/', "-")))
        .args(options.split_whitespace())
        .output()?;
    ensure!(
        output.status.code() == Some(expected_exit_code),
        "{file}: {}, expected exit code {expected_exit_code}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    let run: Run = serde_json::from_slice(&output.stdout).with_context(|| file.to_owned())?;
    Ok(run.trials)
}
