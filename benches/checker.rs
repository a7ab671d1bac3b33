//! Times `ackaudit check`, as a whole process, on generated histories.
//!
//! `cargo bench --bench checker -- [--keep DIR] [WORD]...` runs the cases whose names have one of
//! the words, and leaves their files in `DIR`. The largest run only when asked for, as `10000000`.

#[path = "../crates/checker/tests/checker/jepsen_model.rs"]
mod jepsen_model;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ackaudit::history::{Entry, Event, Header, Reader, Stage, Topic, Visibility, Writer};
use anyhow::{Context, Result, ensure};

const RUNS: usize = 3;
const SIZES: [usize; 3] = [100_000, 1_000_000, 10_000_000];

struct Case {
    name: &'static str,
    write: fn(&Path, usize) -> Result<()>,
    exit_code: i32,
}

const CASES: [Case; 7] = [
    Case { name: "mixed.edn", write: |path, size| mixed(path, size, 2), exit_code: 0 },
    Case { name: "long-polls.edn", write: |path, size| mixed(path, size, 16), exit_code: 0 },
    Case { name: "mixed.jsonl", write: mixed_as_jsonl, exit_code: 0 },
    Case { name: "trial.jsonl", write: |path, size| trial(path, size, 1), exit_code: 0 },
    Case { name: "trial.jsonl.zst", write: |path, size| trial(path, size, 1), exit_code: 0 },
    Case { name: "all-lost.jsonl.zst", write: |path, size| trial(path, size, 0), exit_code: 1 },
    Case { name: "all-twice.jsonl.zst", write: |path, size| trial(path, size, 2), exit_code: 1 },
];

fn main() -> Result<()> {
    let mut words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let scratch = tempfile::tempdir()?;
    let directory = match words.iter().position(|word| word == "--keep") {
        Some(at) => PathBuf::from(words.drain(at..at + 2).nth(1).context("--keep DIR")?),
        None => scratch.path().to_owned(),
    };
    println!(
        "{:<30}{:>9}{:>11}{:>11}{:>11}{:>11}",
        "case", "MB", "write, s", "check, s", "peak MB", "gzip -6, s"
    );
    for (size, case) in SIZES.iter().flat_map(|size| CASES.iter().map(move |case| (*size, case))) {
        let name = format!("{size}-{}", case.name);
        let asked = words.iter().any(|word| name.contains(word.as_str()));
        if asked || words.is_empty() && size < SIZES[2] {
            let path = directory.join(&name);
            measure(&name, case, size, &path)?;
            if directory == scratch.path() {
                fs::remove_file(path)?;
            }
        }
    }
    Ok(())
}

fn measure(name: &str, case: &Case, size: usize, path: &Path) -> Result<()> {
    let started = Instant::now();
    (case.write)(path, size)?;
    let written = started.elapsed().as_secs_f64();

    let mut check = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    check.arg("check").arg(path).arg("--json").stdout(Stdio::null());
    let checked = median_seconds(&mut check, case.exit_code)?;
    let peak = peak_megabytes(&mut check)?.map_or("-".to_owned(), |peak| peak.to_string());
    let mut gzip = Command::new("gzip");
    gzip.args(["-6", "-c"]).arg(path).stdout(Stdio::null());
    let yardstick = match size == SIZES[0] && name.ends_with(".edn") {
        true => format!("{:.3}", median_seconds(&mut gzip, 0)?),
        false => "-".to_owned(),
    };
    let megabytes = fs::metadata(path)?.len() as f64 / 1e6;
    println!("{name:<30}{megabytes:>9.1}{written:>11.3}{checked:>11.3}{peak:>11}{yardstick:>11}");
    Ok(())
}

fn median_seconds(command: &mut Command, exit_code: i32) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let started = Instant::now();
        let status = command.status()?;
        times.push(started.elapsed());
        ensure!(status.code() == Some(exit_code), "{command:?} ended with {status}");
    }
    times.sort();
    Ok(times[RUNS / 2].as_secs_f64())
}

/// The high-water mark of resident memory, from a run of its own. Only Linux reports it.
fn peak_megabytes(command: &mut Command) -> Result<Option<u64>> {
    let (mut child, mut peak) = (command.spawn()?, None);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let mark = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak =
            mark.and_then(|mark| mark.trim_end_matches("kB").trim().parse::<u64>().ok()).or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(peak.map(|kibibytes| kibibytes * 1024 / 1_000_000))
}

/// Transactions of sends and polls, each an invocation and a completion, and a read of everything.
fn mixed(path: &Path, operations: usize, poll_size: usize) -> Result<()> {
    let (mut file, mut written) = (BufWriter::new(File::create_new(path)?), Ok(()));
    jepsen_model::generate(1, operations, poll_size, |op| {
        if written.is_ok() {
            written = writeln!(file, "{op}");
        }
    });
    Ok(written.and_then(|()| file.flush())?)
}

fn mixed_as_jsonl(path: &Path, operations: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let edn = scratch.path().join("mixed.edn");
    mixed(&edn, operations, 2)?;
    let reader = Reader::open(&edn)?;
    let mut writer = Writer::create(path, reader.header())?;
    for read in reader {
        writer.write(&read?.1)?;
    }
    Ok(writer.finish()?)
}

/// One producer's records, each acknowledged and then found `copies` times in the final read.
fn trial(path: &Path, records: usize, copies: i64) -> Result<()> {
    use Stage::*;
    let topics = vec![Topic { name: "orders".to_owned(), output: false }];
    let mut header = Header { topics, ..Header::default() };
    header.expectations.promises.insert(ackaudit::history::Guarantee::ExactlyOnce);
    let (process, topic, partition, count) = (1, 0, 0, records as i64);
    let id = move |offset: i64| (offset % count + 1) as u64;
    let sends = (0..count).flat_map(|at| {
        let (record, offset, broker) = (id(at), Some(at), Some(1));
        [
            Event::Send { process, record, topic, partition: Some(0), key: None, txn: None },
            Event::Ack { process, record, topic, partition, offset, broker },
        ]
    });
    let (state, producer, end) = (Visibility::Committed, Some((1000, 0)), count * copies);
    let stored = (0..end).map(|offset| {
        let record = Some(id(offset));
        Event::Stored { topic, partition, offset, record, corrupt: false, state, producer }
    });
    let stages = [FlowedBefore, Landed, Healed, FlowedAfter, CaughtUp, ReadBack];
    let events = sends
        .chain(stored)
        .chain([Event::PartitionEnd { topic, partition, read_to: end, stable: end, log_end: end }])
        .chain(stages.map(|stage| Event::Proved { stage }))
        .chain([Event::Finished {}]);
    let mut writer = Writer::create(path, &header)?;
    for (t, event) in (0..).step_by(3).zip(events) {
        writer.write(&Entry { t, event })?;
    }
    Ok(writer.finish()?)
}
