//! What a trial, its nemesis and its system under test share.

mod debug_log;
mod final_read;
mod interceptor;
mod late_write;
mod options;
mod partitions;
mod recorder;
mod system;
mod topic_settings;
mod wait;
mod write_hold;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::sync::watch;
use tracing::{Span, debug, info};

pub use debug_log::DebugLogLayer;
pub use final_read::Identity;
pub use interceptor::{Interceptor, LostResponse, is_success};
pub use options::{Options, Shard, get_values};
pub use partitions::PartitionStates;
pub use recorder::Recorder;
pub use system::{
    ResourceUsage, SystemFactory, SystemSpec, SystemUnderTest, TrialTopic, add_header_settings,
};
pub use topic_settings::TopicSettings;
pub use wait::{poll_until, watch_until};
pub use write_hold::WriteHold;

use crate::catalogue::Counted;
use crate::cluster::Cluster;
use crate::history::{Action, Event, ProcessId, Stage, TopicId};
use crate::wire::Request;

/// The phases of a trial, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Starting,
    Faulting,
    /// The script has ended, and the cluster is recovering.
    Healing,
    Healed,
    /// Senders complete the sends that they have begun, and close.
    Draining,
    /// Readers finish their current record, and close.
    Stopping,
    /// Every client stops immediately.
    Abandoned,
}

#[derive(Clone, Copy, Debug)]
pub struct TrialLimits {
    /// The default timeout of a wait.
    pub timeout: Duration,
    /// How long the final read waits for replication and for open transactions.
    pub final_read_timeout: Duration,
    /// The nemesis's `deadline`, which replaces both from [`Phase::Faulting`] on.
    pub nemesis_timeout: Option<Duration>,
}

/// Receives the description of a wait that is taking unusually long.
pub type SlowWaitListener = Box<dyn Fn(&str) + Send + Sync>;

/// The arguments of [`TrialContext::new`].
pub struct TrialParameters {
    pub name: String,
    pub seed: u64,
    pub history_path: PathBuf,
    pub topics: Vec<TrialTopic>,
    pub limits: TrialLimits,
    pub on_slow_wait: SlowWaitListener,
}

pub struct TrialContext {
    /// Unique to the trial.
    pub name: String,
    pub seed: u64,
    pub history_path: PathBuf,
    /// Indexed by [`TopicId`].
    pub topics: Vec<TrialTopic>,
    pub recorder: Recorder,
    /// The events in this span make up the trial's debug log.
    pub span: Span,
    cluster: Arc<Cluster>,
    limits: TrialLimits,
    on_slow_wait: SlowWaitListener,
    phase: watch::Sender<Phase>,
    failure: watch::Sender<Option<String>>,
    /// Indexed by [`Counted`].
    progress: [watch::Sender<u64>; 3],
    partition_states: watch::Sender<PartitionStates>,
    deleted_records: final_read::DeletedRecords,
    has_unproved_stage: AtomicBool,
}

impl TrialContext {
    pub fn new(parameters: TrialParameters, cluster: Arc<Cluster>, recorder: Recorder) -> Self {
        let TrialParameters { name, seed, history_path, topics, limits, on_slow_wait } = parameters;
        Self {
            span: debug_log::create_trial_span(&name),
            name,
            seed,
            history_path,
            topics,
            recorder,
            cluster,
            limits,
            on_slow_wait,
            phase: watch::Sender::new(Phase::Starting),
            failure: watch::Sender::default(),
            progress: Default::default(),
            partition_states: watch::Sender::default(),
            deleted_records: Default::default(),
            has_unproved_stage: AtomicBool::new(false),
        }
    }

    pub fn cluster(&self) -> &Arc<Cluster> {
        &self.cluster
    }

    pub fn topic_name(&self, topic: TopicId) -> &str {
        &self.topics[usize::from(topic)].name
    }

    /// Returns the history's path with `extension` in place of `jsonl` or `jsonl.zst`.
    pub fn get_path_beside_history(&self, extension: &str) -> PathBuf {
        let name = self.history_path.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.trim_end_matches(".zst").trim_end_matches(".jsonl");
        self.history_path.with_file_name(format!("{stem}.{extension}"))
    }

    pub fn record(&self, event: Event) {
        match &event {
            Event::Fault { detail, .. } => info!(parent: &self.span, "{detail}"),
            Event::Proved { stage } => info!(parent: &self.span, ?stage, "proved"),
            Event::Unproved { stage, reason } => {
                info!(parent: &self.span, ?stage, reason, "unproved")
            }
            Event::Start { .. }
            | Event::Stop { .. }
            | Event::Fail { .. }
            | Event::Assign { .. }
            | Event::Revoke { .. }
            | Event::Leadership { .. }
            | Event::Hang { .. }
            | Event::NoProgress { .. } => debug!(parent: &self.span, "{event:?}"),
            _ => {}
        }
        self.recorder.record(event);
    }

    pub fn record_fault(
        &self,
        action: Action,
        process: Option<ProcessId>,
        detail: impl Into<String>,
    ) {
        self.record(Event::Fault { action, nodes: Vec::new(), process, detail: detail.into() });
    }

    pub fn record_wire_fault(
        &self,
        action: Action,
        request: &Request,
        process: Option<ProcessId>,
        detail: impl Into<String>,
    ) {
        let nodes = vec![request.broker];
        self.record(Event::Fault { action, nodes, process, detail: detail.into() });
    }

    /// Records `stage` as proved if `proof` is `Ok` and the trial has not failed, and otherwise as
    /// unproved, with `system`'s description of its state. Returns whether it was proved.
    pub fn record_stage(
        &self,
        stage: Stage,
        proof: Result<()>,
        system: &dyn SystemUnderTest,
    ) -> bool {
        let Some(error) = proof.err().or_else(|| self.get_failure().map(|it| anyhow!(it))) else {
            self.record(Event::Proved { stage });
            return true;
        };
        self.has_unproved_stage.store(true, Ordering::SeqCst);
        let detail = system.describe_failure().map(|it| format!("; {it}")).unwrap_or_default();
        self.record(Event::Unproved { stage, reason: format!("{error:#}{detail}") });
        false
    }

    pub fn has_unproved_stage(&self) -> bool {
        self.has_unproved_stage.load(Ordering::SeqCst)
    }

    /// Advances to `phase`. Does nothing if the trial is already past it.
    pub fn enter_phase(&self, phase: Phase) {
        self.phase.send_modify(|current| *current = phase.max(*current));
    }

    pub fn has_reached(&self, phase: Phase) -> bool {
        *self.phase.borrow() >= phase
    }

    pub async fn wait_for_phase(&self, phase: Phase) {
        watch_until(&self.phase, || self.has_reached(phase)).await;
    }

    /// Ends every current and later wait with an error. Only the first `reason` is kept.
    pub fn fail(&self, reason: impl Into<String>) {
        self.failure.send_modify(|failure| _ = failure.get_or_insert(reason.into()));
    }

    pub fn get_failure(&self) -> Option<String> {
        self.failure.borrow().clone()
    }

    pub fn add_progress(&self, counted: Counted, increment: u64) {
        self.progress[counted as usize].send_modify(|count| *count += increment);
    }

    pub fn get_progress(&self, counted: Counted) -> u64 {
        *self.progress[counted as usize].borrow()
    }

    /// Waits, without a timeout, until `counted` reaches `target`.
    pub async fn watch_progress(&self, counted: Counted, target: u64) {
        let has_reached_target = || self.get_progress(counted) >= target;
        watch_until(&self.progress[counted as usize], has_reached_target).await;
    }
}
