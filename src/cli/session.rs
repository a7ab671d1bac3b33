//! Runs plans into one saved run, shows their progress, and cleans up however they end.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::{JoinError, JoinSet, spawn_blocking};
use tokio_util::sync::CancellationToken;

use super::external::announce_resources;
use super::options::Shared;
use super::progress::Display;
use super::{NO_CONCLUSION, bad_input, complain, invocation};
use crate::checker::Conclusion;
use crate::cluster::{self, Spec};
use crate::report::{self, RunDir, RunInfo, Trial};
use crate::trial::{FinishedTrial, Hooks, Plan, Planned, Progress, Scheduler};

pub struct Session {
    /// Every trial that has ended, ordered by workload and nemesis within each plan.
    pub trials: Vec<Trial>,
    pub never_ran: usize,
    /// The error that ended the run early. No further plan runs after it.
    pub failure: Option<anyhow::Error>,
    directory: Arc<RunDir>,
    scheduler: Scheduler,
    /// Cancelled by the first termination signal.
    interruption: CancellationToken,
    started: Instant,
}

impl Session {
    /// Checks that the target can start, and creates the run's directory.
    pub async fn begin(shared: &Shared, cluster: &Spec, seed: u64) -> Result<Self> {
        let started = Instant::now();
        cluster::preflight(cluster).await.map_err(bad_input)?;
        let command = invocation::command();
        let info = RunInfo { command, seed, shard: shared.shard.map(|it| (it.index, it.count)) };
        let directory = RunDir::create(&shared.out, info).map_err(bad_input)?;
        let (signal, interruption) = (invocation::interruption()?, CancellationToken::new());
        tokio::spawn({
            let interruption = interruption.clone();
            async move {
                signal.await;
                interruption.cancel();
            }
        });
        let session = Self {
            trials: Vec::new(),
            never_ran: 0,
            failure: None,
            directory: Arc::new(directory),
            scheduler: Scheduler::default(),
            interruption,
            started,
        };
        let (target, path) = (cluster.target, session.get_directory().display());
        eprintln!("Seed {seed}, on the {target} target; saving to {path}");
        Ok(session)
    }

    pub fn get_directory(&self) -> &Path {
        self.directory.path()
    }

    pub fn save_audits(&self, summaries: &[report::AuditSummary]) -> Result<()> {
        self.directory.save_audits(summaries)
    }

    /// Runs `plan`, and returns those of its trials that ended.
    pub async fn run(&mut self, plan: Plan) -> &[Trial] {
        self.run_with(plan, |_| {}).await
    }

    /// As [`Self::run`], and passes each trial to `on_trial` as soon as it has been checked.
    pub async fn run_with(&mut self, plan: Plan, mut on_trial: impl FnMut(&Trial)) -> &[Trial] {
        let (planned_count, first_index) = (plan.trials().count(), self.trials.len());
        if self.failure.is_none() {
            self.failure = self.supervise(plan, &mut on_trial).await.err();
        }
        let ended = &mut self.trials[first_index..];
        self.never_ran += planned_count - ended.len();
        ended.sort_by_cached_key(|it| {
            (it.header.workload.clone(), it.header.nemesis.clone(), it.header.seed)
        });
        ended
    }

    async fn supervise(&mut self, plan: Plan, on_trial: &mut impl FnMut(&Trial)) -> Result<()> {
        announce_resources(&plan, self.get_directory())?;
        let (sender, mut events) = mpsc::unbounded_channel();
        let (directory, is_long) = (self.directory.clone(), plan.is_long());
        let clients: BTreeSet<_> = plan.trials().map(|it| &it.header.client).collect();
        let has_several_clients = clients.len() > 1;
        let hooks = Hooks {
            get_history_path: Arc::new(move |Planned { header, repeat, .. }: &Planned| {
                let name = match has_several_clients {
                    true => format!("{}-{}", header.client, header.workload),
                    false => header.workload.clone(),
                };
                directory.history_path(&name, &header.nemesis, *repeat as usize, is_long)
            }),
            report_progress: Arc::new(move |progress| drop(sender.send(progress))),
            cancellation: self.interruption.clone(),
        };
        let mut display = Display::new(plan.trials().count());
        let mut scheduler = std::mem::take(&mut self.scheduler);
        let mut run = tokio::spawn(async move { (scheduler.run(plan, hooks).await, scheduler) });
        let check_slots = Arc::new(Semaphore::new(available_parallelism().map_or(1, usize::from)));
        let (mut checks, mut outcome) = (JoinSet::new(), None);
        let outcome = loop {
            tokio::select! {
                biased;
                Some(progress) = events.recv(), if outcome.is_none() || !events.is_empty() => match progress {
                    Progress::Finished(trial) => drop(checks.spawn(check_trial(trial, check_slots.clone()))),
                    other => display.show(other),
                },
                Some(checked) = checks.join_next() => self.add_trial(checked, &mut display, on_trial),
                joined = &mut run, if outcome.is_none() => outcome = Some(joined),
                else => break outcome.expect("the run has ended"),
            }
        };
        let result;
        (result, self.scheduler) = outcome.context("the harness failed")?;
        ensure!(!self.interruption.is_cancelled(), "interrupted");
        result
    }

    /// A trial that cannot be checked is counted with those that never ran.
    fn add_trial(
        &mut self,
        checked: Result<Result<Trial>, JoinError>,
        display: &mut Display,
        on_trial: &mut impl FnMut(&Trial),
    ) {
        match checked.context("the checker failed").flatten() {
            Ok(trial) => {
                display.count_trial(&trial);
                display.suspend(|| on_trial(&trial));
                self.trials.push(trial);
            }
            Err(error) => complain(&error),
        }
    }

    /// Removes the cluster, saves the run's summary, and returns the exit code for its trials.
    pub async fn end(mut self) -> Result<u8> {
        if let Err(error) = self.scheduler.stop_cluster().await.and(cluster::clean_own().await) {
            complain(&error.context("cannot clean up; run `ackaudit clean`"));
        }
        let saved = self.directory.finish(&self.trials, self.never_ran, self.started.elapsed());
        let code = report::exit_code(&self.trials);
        match self.failure.or(saved.err()) {
            // A broken promise outranks whatever else went wrong.
            Some(error) if code == 1 => complain(&error),
            Some(error) => return Err(error),
            None if code == 0 && self.never_ran > 0 => return Ok(NO_CONCLUSION),
            None => {}
        }
        Ok(code)
    }
}

/// Checks a history once one of `slots` is free, and saves the debug log of an inconclusive trial.
async fn check_trial(finished: FinishedTrial, slots: Arc<Semaphore>) -> Result<Trial> {
    let FinishedTrial { history_path, debug_log_path, debug_log } = finished;
    let _slot = slots.acquire().await?;
    let trial =
        spawn_blocking(|| Trial::load(history_path)).await.context("the checker failed")??;
    if trial.judgement.conclusion == Conclusion::Inconclusive
        && let Err(error) = std::fs::write(&debug_log_path, debug_log)
    {
        complain(
            &anyhow::Error::from(error)
                .context(format!("cannot write {}", debug_log_path.display())),
        );
    }
    Ok(trial)
}
