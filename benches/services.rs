//! How long `ackaudit test` takes to run all default nemeses on a correct service.
//!
//! After `.ci/services full`, `.ci/services run cargo bench --bench services -- [WORD]...` runs
//! the cases whose names contain one of the words.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const CASES: [(&str, &str); 3] = [
    ("python service", "examples/python/exactly-once.toml"),
    ("python database sink", "examples/python-sink/ackaudit.toml"),
    ("spring boot service", "examples/spring-boot/inbox.toml"),
];

fn main() -> Result<()> {
    let filters: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    for (name, file) in CASES {
        if filters.is_empty() || filters.iter().any(|word| name.contains(word.as_str())) {
            let (elapsed, trial_count) = time_full_run(file)?;
            println!("{name:21} {trial_count:>2} trials {elapsed:>7.1?}");
        }
    }
    Ok(())
}

/// Returns the run's duration and its number of trials. The service must pass.
fn time_full_run(file: &str) -> Result<(Duration, usize)> {
    let output_directory = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command.args(["test", file, "--json", "--out"]).arg(output_directory.path());
    let started = Instant::now();
    let output = command.output()?;
    let elapsed = started.elapsed();
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{file} ended with {}:\n{stderr}", output.status);
    let run: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    Ok((elapsed, run["trials"].as_array().map_or(0, Vec::len)))
}
