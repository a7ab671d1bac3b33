//! Reports, from saved runs to the files that people read.

mod browser;
mod claims;
mod front_page;
mod github_action;
mod histories;
mod merging;
mod published;
mod safety;
mod saved_run;
mod services;
mod views;

use std::path::PathBuf;

use ackaudit::catalogue::claims::{Causes, Claims};
use ackaudit::history::Header;
use ackaudit::report::{self, Files, Results, RunInfo, Runs};
use tempfile::TempDir;

use self::histories::Plot;

/// A directory of runs.
struct RunDirectory(TempDir);

impl RunDirectory {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A directory with one run of these trials.
    fn of(trials: &[(Header, Plot)]) -> Self {
        let directory = Self::new();
        directory.add(trials);
        directory
    }

    fn add(&self, trials: &[(Header, Plot)]) -> PathBuf {
        let info = RunInfo { command: "ackaudit run".into(), seed: 7, shard: None };
        histories::save_run(self.0.path(), info, trials, 90)
    }

    fn load(&self) -> anyhow::Result<Runs> {
        Runs::load(&[self.0.path().to_owned()])
    }

    fn results(&self) -> Results {
        results(&self.load().unwrap())
    }

    fn site(&self) -> Files {
        let runs = self.load().unwrap();
        report::site(&mut results(&runs), &runs, report::DEFAULT_BUDGET).unwrap()
    }
}

fn results(runs: &Runs) -> Results {
    Results::new(runs, &Claims::load(None).unwrap(), &Causes::load(None).unwrap())
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}
