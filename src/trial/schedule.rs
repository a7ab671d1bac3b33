//! Orders the rounds of a plan, and assigns them to clusters.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, bail};
use futures_util::future::join_all;
use tokio::task::JoinSet;

use super::capacity::Capacity;
use super::plan::{Plan, Round};
use super::round::RoundRunner;
use super::{Hooks, Progress};
use crate::catalogue::{Error, Pattern};
use crate::cluster::{Cluster, Spec};

/// A longer run leaves no topics on a persistent cluster for inspection. Each topic slows every
/// later failover and restart, until trials time out.
const MAX_TRIALS_WITH_KEPT_TOPICS: usize = 50;

/// Runs plans in sequence, and reuses a cluster of containers from one to the next.
#[derive(Default)]
pub struct Scheduler {
    cluster: Option<(Spec, Arc<Cluster>)>,
    trial_count: usize,
}

impl Scheduler {
    /// Runs every trial of `plan`. On an error or a cancellation, it returns once every system has
    /// stopped. The histories of the trials that had ended are complete.
    pub async fn run(&mut self, plan: Plan, mut hooks: Hooks) -> Result<()> {
        self.trial_count += plan.trials().count();
        let Plan { options, rounds } = plan;
        let capabilities = options.cluster.target.capabilities();
        let capacity = Capacity::detect(&options);
        let rounds = rounds.into_iter().flat_map(|round| capacity.split(round)).collect();
        // A failed round cancels the others, without affecting the caller's token.
        hooks.cancellation = hooks.cancellation.child_token();
        let keeps_topics = capabilities.is_in_process
            || capabilities.is_persistent
                && !capabilities.is_shared
                && self.trial_count <= MAX_TRIALS_WITH_KEPT_TOPICS;
        let runner = Arc::new(RoundRunner { options, hooks, keeps_topics });
        if capabilities.is_in_process {
            run_on_separate_clusters(rounds, &capacity, runner).await
        } else {
            self.run_on_shared_cluster(rounds, &capacity, &runner).await
        }
    }

    /// Stops the cluster that was kept for the next plan, if there is one.
    pub async fn stop_cluster(&mut self) -> Result<()> {
        match self.cluster.take() {
            Some((_, cluster)) => cluster.stop().await,
            None => Ok(()),
        }
    }

    async fn run_on_shared_cluster(
        &mut self,
        mut rounds: Vec<Round>,
        capacity: &Capacity,
        runner: &RoundRunner,
    ) -> Result<()> {
        // This order gives an early first verdict, and the fewest replacements of the cluster.
        rounds.sort_by_key(|round| {
            (
                round.nemesis.destroys_data() || round.nemesis.upgrades_nodes(),
                !round.can_share_cluster(),
                round.nemesis.name != "none",
            )
        });
        let mut must_check_topics = rounds.iter().any(|round| round.nemesis.destroys_data());
        for batch in
            rounds.chunk_by(|one, next| one.can_share_cluster() && next.can_share_cluster())
        {
            let cancellation = &runner.hooks.cancellation;
            let Some(cluster) = cancellation.run_until_cancelled(self.get_cluster(runner)).await
            else {
                break;
            };
            let cluster = cluster?;
            if std::mem::take(&mut must_check_topics) {
                reject_foreign_topics(&cluster).await?;
            }
            let runs = batch.iter().map(async |round| {
                let _permits = capacity.acquire(round).await;
                runner.run(round, &cluster).await
            });
            let health: Vec<bool> = join_all(runs).await.into_iter().collect::<Result<_>>()?;
            if health.contains(&false) || cluster.damaged() {
                self.stop_cluster().await?;
            }
        }
        Ok(())
    }

    /// Returns the kept cluster if it has the required spec, and otherwise starts one.
    async fn get_cluster(&mut self, runner: &RoundRunner) -> Result<Arc<Cluster>> {
        let spec = &runner.options.cluster;
        if let Some((_, cluster)) = self.cluster.as_ref().filter(|(kept, _)| kept == spec) {
            return Ok(cluster.clone());
        }
        self.stop_cluster().await?;
        (runner.hooks.report_progress)(Progress::StartingCluster);
        tracing::info!(target = %spec.target, "starting a cluster");
        let cluster = Arc::new(Cluster::start(spec).await?);
        self.cluster = Some((spec.clone(), cluster.clone()));
        Ok(cluster)
    }
}

async fn run_on_separate_clusters(
    mut rounds: Vec<Round>,
    capacity: &Capacity,
    runner: Arc<RoundRunner>,
) -> Result<()> {
    // Long rounds go first, so that short ones fill the end. Exclusive rounds keep their order.
    rounds.sort_by_key(|round| {
        let nemesis = &round.nemesis;
        (!round.is_exclusive())
            .then(|| (Reverse(nemesis.is_random()), Reverse(nemesis.steps.len())))
    });
    let cancellation = &runner.hooks.cancellation;
    let mut tasks = JoinSet::new();
    for round in rounds {
        let Some(permits) = cancellation.run_until_cancelled(capacity.acquire(&round)).await else {
            break;
        };
        let runner = runner.clone();
        tasks.spawn(async move {
            let _permits = permits;
            // An error or a panic drops the guard, which cancels the other rounds.
            let guard = runner.hooks.cancellation.clone().drop_guard();
            // Latency doubles the time of a service's trials, whose faults force their races.
            let has_service =
                round.trials.iter().any(|it| it.factory.get_spec().pattern == Pattern::Exec);
            let spec = Spec { seed: Some(round.seed), ..runner.options.cluster.clone() };
            let spec = if has_service { spec } else { spec.with_latency() };
            let cluster = Arc::new(Cluster::start(&spec).await?);
            runner.run(&round, &cluster).await.map(|_| drop(guard.disarm()))
        });
    }
    let mut outcome = Ok(());
    while let Some(joined) = tasks.join_next().await {
        outcome = outcome.and(joined.unwrap_or_else(|panic| Err(panic.into())));
    }
    outcome
}

async fn reject_foreign_topics(cluster: &Cluster) -> Result<()> {
    let foreign = cluster.foreign_topics().await?;
    if !foreign.is_empty() {
        let cause = format!(
            "some of these faults destroy data, and the cluster has topics that ackaudit did not \
             make ({}); choose other faults with --nemesis, or use --target docker",
            foreign.join(", ")
        );
        bail!(Error::at("--target compose", cause));
    }
    Ok(())
}
