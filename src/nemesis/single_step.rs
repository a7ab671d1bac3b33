//! Executes one step outside a script, for the control API.

use anyhow::{Result, bail};

use super::{ActiveTrial, ClusterFaultInjector, steps};
use crate::catalogue::{Fault, Step};
use crate::cluster::{DiskMark, Topology};

/// Executes `step` as a script would. `disk_mark` carries over from one call to the next.
pub async fn execute_single_step(
    step: &Step,
    trial: &ActiveTrial,
    topology: &Topology,
    disk_mark: &mut Option<DiskMark>,
) -> Result<()> {
    match step {
        Step::Chaos { .. } => bail!("the steps of `chaos` were not drawn"),
        Step::Sleep { duration } => {
            trial.context.run_until_failure(tokio::time::sleep(*duration)).await
        }
        Step::Fault(Fault::Cluster(fault)) => {
            let (cluster, trials) = (trial.context.cluster(), std::slice::from_ref(trial));
            let mut injector = ClusterFaultInjector::new(cluster, topology, trials);
            injector.disk_mark = disk_mark.take();
            let result = injector.inject(fault).await;
            *disk_mark = injector.disk_mark;
            result
        }
        _ => steps::execute_step(step, trial, topology).await,
    }
}
