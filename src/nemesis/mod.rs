//! Executes a fault script against the trials that share a cluster.
//!
//! A step returns only once it has observed its own effect, so a script that reaches its end has
//! proved that its faults landed.

mod chaos;
mod cluster_faults;
mod nodes;
mod observe;
mod single_step;
mod steps;

use std::sync::Arc;

use anyhow::{Result, bail};
use futures_util::future::join_all;
use tracing::Instrument;

pub use chaos::{draw_random_steps, draw_steps};
use cluster_faults::ClusterFaultInjector;
pub use single_step::execute_single_step;

use crate::catalogue::{Fault, Nemesis, Pattern, Scripted, Step};
use crate::cluster::{Cluster, Topology};
use crate::context::{SystemUnderTest, TrialContext};
use crate::history::Stage;

/// A trial whose system under test has been created.
pub struct ActiveTrial {
    pub context: Arc<TrialContext>,
    pub system: Arc<dyn SystemUnderTest>,
    pub pattern: Pattern,
}

impl ActiveTrial {
    /// Records whether `proof` proves `stage`, and returns the same.
    pub fn record_stage(&self, stage: Stage, proof: Result<()>) -> bool {
        self.context.record_stage(stage, proof, &*self.system)
    }

    fn is_provable(&self) -> bool {
        !self.context.has_unproved_stage()
    }

    /// Runs part of the script, unless an earlier part failed. An error ends the trial's script.
    async fn run_script_part(&self, part: impl Future<Output = Result<()>>) {
        if self.is_provable()
            && let Err(error) = part.instrument(self.context.span.clone()).await
        {
            self.system.release_faults().instrument(self.context.span.clone()).await;
            self.record_stage(Stage::Landed, Err(error));
        }
    }
}

/// Executes `nemesis`, which must have no random steps left, and records for each of `trials`
/// whether it landed. Faults on nodes and links may still be in force afterwards.
pub async fn run_script(nemesis: &Nemesis, cluster: &Cluster, trials: &[ActiveTrial]) {
    let outcome = run_steps(&nemesis.steps, cluster, trials).await;
    let conclusions = trials.iter().map(async |trial| {
        trial.system.release_faults().instrument(trial.context.span.clone()).await;
        let verification = async {
            match &outcome {
                Ok(()) => trial.system.verify_exposure().await,
                Err(error) => bail!("{error:#}"),
            }
        };
        trial.run_script_part(verification).await;
        if trial.is_provable() {
            trial.record_stage(Stage::Landed, Ok(()));
        }
    });
    join_all(conclusions).await;
}

async fn run_steps(steps: &[Scripted], cluster: &Cluster, trials: &[ActiveTrial]) -> Result<()> {
    let Some(first) = trials.iter().find(|trial| trial.is_provable()) else { return Ok(()) };
    let topics = first.context.get_fault_topics();
    let topology = cluster.describe_topology(&topics, &first.context.name).await?;
    let mut injector = ClusterFaultInjector::new(cluster, &topology, trials);
    let is_per_trial = |scripted: &Scripted| !scripted.step.is_cluster_wide();
    for chunk in steps.chunk_by(|one, next| is_per_trial(one) && is_per_trial(next)) {
        match &chunk[0].step {
            _ if !trials.iter().any(ActiveTrial::is_provable) => break,
            Step::Chaos { .. } => bail!("the steps of `chaos` were not drawn"),
            Step::Sleep { duration } => tokio::time::sleep(*duration).await,
            Step::Fault(Fault::Cluster(fault)) => injector.inject(fault).await?,
            _ => run_per_trial_steps(chunk, &topology, trials).await,
        }
    }
    Ok(())
}

/// Runs `steps` in each trial independently, and returns when all trials have completed them.
async fn run_per_trial_steps(steps: &[Scripted], topology: &Topology, trials: &[ActiveTrial]) {
    let runs = trials.iter().map(|trial| {
        trial.run_script_part(async move {
            for Scripted { step, patterns } in steps {
                if patterns.contains(&trial.pattern) {
                    steps::execute_step(step, trial, topology).await?;
                }
            }
            Ok(())
        })
    });
    join_all(runs).await;
}
