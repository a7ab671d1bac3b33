//! The directory that keeps one run: its histories, and a `run.json` that lists them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use chrono::{SecondsFormat, Utc};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cost::Cost;
use super::{AuditSummary, Trial, junit, text};

const MANIFEST: &str = "run.json";
const AUDITS: &str = "audits.json";
const FORMAT: u32 = 1;
const HISTORIES: &str = "histories";

/// How a run was asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    /// The command line, with its secrets already removed.
    pub command: String,
    pub seed: u64,
    /// `(i, n)` for `--shard i/n`.
    pub shard: Option<(usize, usize)>,
}

/// What is known of a run when it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Tells a copy of this run from another run.
    pub id: String,
    /// In RFC 3339 form, in UTC.
    pub started: String,
    pub tool_version: String,
    pub hardware: String,
    #[serde(flatten)]
    pub info: RunInfo,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ending {
    pub elapsed_ms: u64,
    pub never_ran: usize,
    /// The size of each file in the `histories` directory, by its name.
    pub histories: BTreeMap<String, u64>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    #[serde(flatten)]
    origin: Origin,
    /// Absent while the run is going, and for good if it is killed.
    finished: Option<Ending>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cost: Option<Cost>,
}

/// A run that is being written.
pub struct RunDir {
    path: PathBuf,
    origin: Origin,
    cost: Mutex<Option<Cost>>,
    /// How often each file name has been handed out. Different names can have the same slug.
    taken: Mutex<BTreeMap<String, usize>>,
}

impl RunDir {
    /// Makes a new directory under `out`, and marks it as an unfinished run.
    pub fn create(out: &Path, mut info: RunInfo) -> Result<Self> {
        let now = Utc::now();
        info.command = text::without_directories(&info.command);
        let origin = Origin {
            id: uuid::Uuid::new_v4().simple().to_string()[..12].to_owned(),
            started: now.to_rfc3339_opts(SecondsFormat::Millis, true),
            tool_version: env!("CARGO_PKG_VERSION").to_owned(),
            hardware: hardware(),
            info,
        };
        let name = format!("{}-{}", now.format("%Y%m%d-%H%M%S"), &origin.id[..6]);
        let path = out.join(name);
        fs::create_dir_all(out)
            .and_then(|()| fs::create_dir(&path))
            .and_then(|()| fs::create_dir(path.join(HISTORIES)))
            .with_context(|| format!("cannot make a directory for the run in {}", out.display()))?;
        let run = Self { path, origin, cost: Mutex::default(), taken: Mutex::default() };
        run.write_manifest(None)?;
        Ok(run)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where to write a trial's history. Every call gives a new path. `repeat` counts from 0.
    pub fn history_path(
        &self,
        workload: &str,
        nemesis: &str,
        repeat: usize,
        compressed: bool,
    ) -> PathBuf {
        let mut name = format!("{}.{}", text::slug(workload), text::slug(nemesis));
        if repeat > 0 {
            // This sorts after the first repeat's name, and so keeps the runs in order.
            name = format!("{name}.run{:03}", repeat + 1);
        }
        let mut taken = self.taken.lock();
        let uses = taken.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            name = format!("{name}_{uses}");
        }
        let extension = if compressed { "jsonl.zst" } else { "jsonl" };
        self.path.join(HISTORIES).join(format!("{name}.{extension}"))
    }

    /// Keeps a benchmark's figures with the run.
    pub fn save_cost(&self, cost: &Cost) -> Result<()> {
        *self.cost.lock() = Some(cost.clone());
        self.write_manifest(None)
    }

    pub fn save_audits(&self, summaries: &[AuditSummary]) -> Result<()> {
        self.write(AUDITS, &serde_json::to_vec_pretty(summaries)?)
    }

    /// Writes `junit.xml`, and marks the run as finished.
    pub fn finish(&self, trials: &[Trial], never_ran: usize, elapsed: Duration) -> Result<()> {
        let xml = junit::render(trials, never_ran)?;
        self.write("junit.xml", xml.as_bytes())?;
        let entry = |Trial { path, .. }: &Trial| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let found =
                path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
            Ok((name, found.len()))
        };
        self.write_manifest(Some(Ending {
            elapsed_ms: elapsed.as_millis().try_into()?,
            never_ran,
            histories: trials.iter().map(entry).collect::<Result<_>>()?,
        }))
    }

    fn write_manifest(&self, finished: Option<Ending>) -> Result<()> {
        let cost = self.cost.lock().clone();
        let manifest = Manifest { format: FORMAT, origin: self.origin.clone(), finished, cost };
        self.write(MANIFEST, &serde_json::to_vec_pretty(&manifest)?)
    }

    /// Renames a whole file into place, so that a kill never leaves half of one.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let (partial, path) = (self.path.join(format!(".{name}.partial")), self.path.join(name));
        fs::File::create(&partial)
            .and_then(|mut file| file.write_all(bytes))
            .and_then(|()| fs::rename(&partial, &path))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// A finished run, read back.
#[derive(Debug)]
pub(super) struct SavedRun {
    path: PathBuf,
    pub origin: Origin,
    pub ending: Ending,
    pub cost: Option<Cost>,
}

impl SavedRun {
    /// The runs that `path` stands for: itself, or every run below it.
    pub fn find(path: &Path) -> Result<Vec<PathBuf>> {
        let mut runs = Vec::new();
        find_below(path, &mut runs).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(!runs.is_empty(), "{} holds no run: there is no {MANIFEST} in it", path.display());
        runs.sort();
        Ok(runs)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let Manifest { origin, finished, cost, .. } = read_versioned(&path.join(MANIFEST), FORMAT)?;
        let Some(ending) = finished else {
            bail!(
                "{} is unfinished: it is still running, or it was killed. `ackaudit check` reads \
                 the histories that it has",
                path.display()
            );
        };
        let is_name = |name: &&String| Path::new(name).file_name() == Some(name.as_ref());
        if let Some(name) = ending.histories.keys().find(|name| !is_name(name)) {
            bail!("{} is damaged: {name:?} is not a file name", path.join(MANIFEST).display());
        }
        Ok(Self { path: path.to_owned(), origin, ending, cost })
    }

    /// Returns `None` unless the run is an audit that saved its verdicts.
    pub fn read_audits(&self) -> Result<Option<Vec<AuditSummary>>> {
        let path = self.path.join(AUDITS);
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
        path.exists()
            .then(read)
            .transpose()
            .with_context(|| format!("cannot read {}", path.display()))
    }

    /// The path of each history, and the size that it should have.
    pub fn histories(&self) -> impl Iterator<Item = (PathBuf, u64)> {
        let directory = self.path.join(HISTORIES);
        self.ending.histories.iter().map(move |(name, bytes)| (directory.join(name), *bytes))
    }
}

fn find_below(path: &Path, runs: &mut Vec<PathBuf>) -> io::Result<()> {
    // A run that lost its manifest is still a run, so that it is named and not passed over.
    if path.join(MANIFEST).exists() || path.join(HISTORIES).is_dir() {
        runs.push(path.to_owned());
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            find_below(&entry.path(), runs)?;
        }
    }
    Ok(())
}

/// Reads a JSON file whose `format` field must be at most `known`.
pub(super) fn read_versioned<T: DeserializeOwned>(path: &Path, known: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let damaged = || format!("{} is damaged", path.display());
    let Version { format } = serde_json::from_slice(&bytes).with_context(damaged)?;
    ensure!(
        format <= known,
        "{} has format {format}, which is newer than the {known} that this ackaudit reads: upgrade",
        path.display()
    );
    serde_json::from_slice(&bytes).with_context(damaged)
}

/// The processor, memory and system, and nothing that identifies the machine.
fn hardware() -> String {
    let field = |file: &str, name: &str| {
        let table = fs::read_to_string(file).ok()?;
        let (_, value) = table.lines().find(|line| line.starts_with(name))?.split_once(':')?;
        Some(value.trim().to_owned())
    };
    let memory = field("/proc/meminfo", "MemTotal")
        .and_then(|total| total.trim_end_matches(" kB").parse::<f64>().ok())
        .map(|kibibytes| format!("{:.0} GiB", kibibytes / f64::from(1 << 20)));
    let parts = [
        thread::available_parallelism().ok().map(|cores| text::count(cores.get(), "core")),
        field("/proc/cpuinfo", "model name"),
        memory,
        Some(format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
