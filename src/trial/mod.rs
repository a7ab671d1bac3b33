//! Plans trials, schedules them on clusters, and takes each through its stages.

mod capacity;
mod observer;
mod plan;
mod round;
mod schedule;
mod stages;

use std::path::PathBuf;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

pub use plan::{Pairing, Plan, Planned};
pub use schedule::Scheduler;

pub use crate::context::{Options, Shard};

/// The events that a run reports to its caller.
#[derive(Debug)]
pub enum Progress {
    StartingCluster,
    /// Trials of the nemesis with this name have started.
    RunningNemesis(String),
    /// Every trial of an `observe` nemesis has started, so the operator can begin.
    Observing,
    /// `trial` has been waiting for `description` for an unusually long time.
    SlowWait {
        trial: String,
        description: String,
    },
    /// The number of records acknowledged since the previous such event.
    Acknowledged(u64),
    Finished(FinishedTrial),
}

/// A trial that has ended, and whose history is closed.
#[derive(Debug)]
pub struct FinishedTrial {
    pub history_path: PathBuf,
    /// Where to save `debug_log` if the trial is inconclusive.
    pub debug_log_path: PathBuf,
    pub debug_log: String,
}

/// Connects a run to its caller.
#[derive(Clone)]
pub struct Hooks {
    pub get_history_path: Arc<dyn Fn(&Planned) -> PathBuf + Send + Sync>,
    pub report_progress: Arc<dyn Fn(Progress) + Send + Sync>,
    /// Cancelling it stops every running system and ends the run, leaving its histories unfinished.
    pub cancellation: CancellationToken,
}
