//! The stages that a trial must prove before any guarantee counts as held.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, join_all, try_join_all};
use tokio::time::timeout;
use tracing::Instrument;

use super::{FinishedTrial, Hooks, Progress};
use crate::catalogue::Nemesis;
use crate::cluster::Cluster;
use crate::context::Phase;
use crate::history::{Event, Stage};
use crate::nemesis::{ActiveTrial, run_script};

pub(super) struct StageRunner<'a> {
    pub nemesis: &'a Nemesis,
    pub cluster: &'a Cluster,
    pub hooks: &'a Hooks,
}

impl StageRunner<'_> {
    /// Runs `trials` under one execution of the nemesis, and returns whether the cluster healed.
    pub async fn run(&self, trials: &[ActiveTrial], shutdowns: &[Shutdown<'_>]) -> Result<bool> {
        let starts = trials.iter().map(async |trial| {
            let proof = trial.system.start().instrument(trial.context.span.clone()).await;
            trial.record_stage(Stage::FlowedBefore, proof)
        });
        let started = join_all(starts).await;

        trials.iter().for_each(|trial| trial.context.enter_phase(Phase::Faulting));
        if self.nemesis.needs_operator() {
            // A change counts only from known leaders. Without any, the step fails by itself.
            let waits =
                trials.iter().map(|it| it.context.wait_for_partitions("metadata", |_| true));
            join_all(waits).await;
            (self.hooks.report_progress)(Progress::Observing);
        }
        run_script(self.nemesis, self.cluster, trials).await;

        trials.iter().for_each(|trial| trial.context.enter_phase(Phase::Healing));
        let healing = self.heal_cluster().await;
        let mut endings = Vec::new();
        for (shutdown, has_started) in shutdowns.iter().zip(started) {
            let ending = self.finish_trial(shutdown, has_started, &healing);
            endings.push(ending.instrument(shutdown.trial.context.span.clone()));
        }
        try_join_all(endings).await.map(|_| healing.is_ok())
    }

    async fn heal_cluster(&self) -> Result<()> {
        if !self.nemesis.touches_cluster() {
            return Ok(());
        }
        self.cluster.restore().await?;
        let limit = self.nemesis.deadline.unwrap_or(Duration::MAX);
        timeout(limit, self.cluster.settle()).await.map_err(|_| {
            anyhow!("the cluster did not heal in {}", humantime::format_duration(limit))
        })?
    }

    async fn finish_trial(
        &self,
        shutdown: &Shutdown<'_>,
        has_started: bool,
        healing: &Result<()>,
    ) -> Result<()> {
        let trial @ ActiveTrial { context, system, .. } = shutdown.trial;
        let recovery = match healing {
            Ok(()) => context.wait_for_full_isr().await,
            Err(error) => Err(anyhow!("{error:#}")),
        };
        if trial.record_stage(Stage::Healed, recovery) && has_started {
            context.enter_phase(Phase::Healed);
            if trial.record_stage(Stage::FlowedAfter, system.verify_flow_after_healing().await) {
                trial.record_stage(Stage::CaughtUp, system.catch_up().await);
            }
            let read_back = match shutdown.stop.clone().await {
                Ok(()) => system.record_results().await,
                Err(error) => Err(anyhow!("{error:#}")),
            };
            trial.record_stage(Stage::ReadBack, read_back);
        }
        shutdown.complete().await;
        context.record(Event::Finished {});
        let path = &context.history_path;
        context.recorder.close().with_context(|| format!("cannot write {}", path.display()))?;
        (self.hooks.report_progress)(Progress::Finished(FinishedTrial {
            history_path: path.clone(),
            debug_log_path: context.get_path_beside_history("debug.log"),
            debug_log: context.get_debug_log().unwrap_or_default(),
        }));
        Ok(())
    }
}

/// Runs a system's `stop` and `tear_down` exactly once. If the stages are cancelled during either,
/// [`Self::abort`] resumes it.
pub(super) struct Shutdown<'a> {
    trial: &'a ActiveTrial,
    stop: Shared<BoxFuture<'a, Result<(), Arc<anyhow::Error>>>>,
    tear_down: Shared<BoxFuture<'a, ()>>,
}

impl<'a> Shutdown<'a> {
    pub fn new(trial: &'a ActiveTrial) -> Self {
        let stop = async {
            trial.context.enter_phase(Phase::Abandoned);
            trial.system.stop().await.map_err(Arc::new)
        };
        let tear_down = async { trial.system.tear_down().await };
        Self { trial, stop: stop.boxed().shared(), tear_down: tear_down.boxed().shared() }
    }

    async fn complete(&self) {
        if let Err(error) = self.stop.clone().await {
            tracing::debug!("the system did not stop: {error:#}");
        }
        self.tear_down.clone().await;
    }

    /// Stops the system and closes its history, unless its stages have already done so.
    pub async fn abort(&self) {
        let ActiveTrial { context, system, .. } = self.trial;
        if self.tear_down.peek().is_none() {
            context.fail("the run was interrupted");
            // The history ends here, so it cannot show a consequence of the interruption. The run
            // already has an error to report, so a second one is dropped.
            let _ = context.recorder.close();
            system.release_faults().instrument(context.span.clone()).await;
            self.complete().instrument(context.span.clone()).await;
        }
    }
}
