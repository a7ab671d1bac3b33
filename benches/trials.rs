//! The wall time, CPU time, context switches and peak memory of `ackaudit run`.
//!
//! `cargo bench --bench trials -- [docker] [WORD]...` runs the cases whose names have one of the
//! words. The target is the embedded broker, or with `docker` the image in `ACKAUDIT_IMAGE`. If
//! `ACKAUDIT_BASELINE` is the path of another `ackaudit` binary, each case also runs with that.
//! The figures cover the harness and its child processes, and no containers.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ackaudit::catalogue::{Entry, Pattern, Workload};
use anyhow::{Result, ensure};

/// The unit of `ru_maxrss`.
const MAX_RSS_UNIT_BYTES: i64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

struct Measurement {
    wall_time: Duration,
    cpu_time: Duration,
    context_switch_count: i64,
    /// Of the largest single process.
    peak_memory_bytes: i64,
}

fn main() -> Result<()> {
    let mut filters: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let target = if filters.iter().any(|word| word == "docker") { "docker" } else { "embedded" };
    filters.retain(|word| word != target);
    let baseline = std::env::var_os("ACKAUDIT_BASELINE").map(PathBuf::from);

    println!(
        "{:9} {:18} {:9} {:>8} {:>8} {:>10} {:>8}",
        "target", "case", "binary", "wall", "CPU", "switches", "memory"
    );
    for (name, options) in list_cases()? {
        if !filters.is_empty() && !filters.iter().any(|word| name.contains(word.as_str())) {
            continue;
        }
        let arguments = format!("run --seed 1 --target {target} {options}");
        let current = measure_run(Path::new(env!("CARGO_BIN_EXE_ackaudit")), &arguments)?;
        println!("{target:9} {name:18} {:9} {}", "current", current.format());
        if let Some(binary) = &baseline {
            let previous = measure_run(binary, &arguments)?;
            println!("{target:9} {name:18} {:9} {}", "baseline", previous.format());
            println!("{target:9} {name:18} {:9} {}", "ratio", current.format_ratios(&previous));
        }
    }
    Ok(())
}

/// Returns the name and the options of each case.
fn list_cases() -> Result<[(&'static str, String); 5]> {
    let workloads = Workload::built_in()?;
    let select_workloads = |patterns: &[Pattern]| -> String {
        let selected = workloads.iter().filter(|workload| patterns.contains(&workload.pattern));
        selected.map(|workload| format!("--workload {} ", workload.name)).collect()
    };
    Ok([
        ("first verdict", "--workload acks-1 --nemesis isolate-leader".to_owned()),
        ("a million records", "--workload acks-all --nemesis none --records 1000000".to_owned()),
        ("producers", select_workloads(&[Pattern::Produce])),
        ("with consumers", select_workloads(&[Pattern::Produce, Pattern::Consume])),
        ("whole catalogue", String::new()),
    ])
}

fn measure_run(binary: &Path, arguments: &str) -> Result<Measurement> {
    let output_directory = tempfile::tempdir()?;
    let mut command = Command::new(binary);
    command.args(arguments.split_whitespace()).arg("--out").arg(output_directory.path());
    let started_at = Instant::now();
    let pid = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.id() as libc::pid_t;
    // SAFETY: `rusage` consists of integers, and both pointers are valid during the call.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        ensure!(
            libc::wait4(pid, &raw mut status, 0, &raw mut usage) == pid,
            io::Error::last_os_error()
        );
        (status, usage)
    };
    ensure!(status == 0, "`{} {arguments}` ended with wait status {status}", binary.display());
    let to_duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Measurement {
        wall_time: started_at.elapsed(),
        cpu_time: to_duration(usage.ru_utime) + to_duration(usage.ru_stime),
        context_switch_count: usage.ru_nvcsw + usage.ru_nivcsw,
        peak_memory_bytes: usage.ru_maxrss * MAX_RSS_UNIT_BYTES,
    })
}

impl Measurement {
    fn format(&self) -> String {
        let Self { wall_time, cpu_time, context_switch_count, peak_memory_bytes } = self;
        let megabytes = peak_memory_bytes >> 20;
        format!("{wall_time:>8.1?} {cpu_time:>8.1?} {context_switch_count:>10} {megabytes:>5} MB")
    }

    fn format_ratios(&self, baseline: &Self) -> String {
        format!(
            "{:>8.2} {:>8.2} {:>10.2} {:>8.2}",
            self.wall_time.div_duration_f64(baseline.wall_time),
            self.cpu_time.div_duration_f64(baseline.cpu_time),
            self.context_switch_count as f64 / baseline.context_switch_count as f64,
            self.peak_memory_bytes as f64 / baseline.peak_memory_bytes as f64
        )
    }
}
