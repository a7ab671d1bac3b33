//! The steps that each trial executes independently.

use std::time::Duration;

use anyhow::Result;
use tokio::time::Instant;

use super::ActiveTrial;
use super::nodes::{describe_nodes, resolve_nodes};
use crate::catalogue::{Counted, Fault, Step, Wait, WireFault, name_of};
use crate::cluster::{Coordinator, PartitionState, Topology};
use crate::context::{Interceptor, TrialContext, poll_until};

/// How long a log may stay the same before its producer is taken to be waiting for replication.
const APPEND_TIMEOUT: Duration = Duration::from_millis(300);

pub(super) async fn execute_step(
    step: &Step,
    trial: &ActiveTrial,
    topology: &Topology,
) -> Result<()> {
    tracing::debug!(?step, "executing a step");
    match step {
        Step::Wait(wait) => execute_wait(wait, trial, topology).await,
        Step::Fault(Fault::Wire(fault)) => inject_wire_fault(fault, trial).await,
        Step::Fault(Fault::Client(fault)) => trial.system.inject_fault(fault).await,
        Step::Chaos { .. } | Step::Sleep { .. } | Step::Fault(Fault::Cluster(_)) => {
            unreachable!("{step:?} is a cluster-wide step")
        }
    }
}

async fn inject_wire_fault(fault: &WireFault, trial: &ActiveTrial) -> Result<()> {
    let system = trial.system.clone();
    let interceptor =
        Interceptor::new(trial.context.clone(), move |it| system.identify_process(it));
    let (system, instance) = (trial.system.clone(), fault.trigger.instance);
    let is_selected =
        move |process| instance.is_none() || system.get_instance_number(process) == instance;
    interceptor.inject(fault, is_selected).await
}

async fn execute_wait(wait: &Wait, trial: &ActiveTrial, topology: &Topology) -> Result<()> {
    let ActiveTrial { context, system, .. } = trial;
    let admin = context.cluster().admin();
    match *wait {
        Wait::Count { counted, count, or_after: Some(limit) } => {
            let target = context.get_progress(counted) + u64::from(count);
            context.wait_at_most(limit, context.watch_progress(counted, target)).await.map(drop)
        }
        Wait::Count { counted, count, or_after: None } => {
            let noun = match counted {
                Counted::Sends => "sends",
                Counted::Acks => "acknowledgements",
                Counted::Results => system.get_results_noun(),
            };
            context.wait_for_count(counted, count, noun).await
        }
        Wait::LeaderLeaves { ref nodes } => {
            let nodes = resolve_nodes(nodes, topology)?;
            let description = format!("leadership to leave {}", describe_nodes(&nodes));
            let has_left = |it: &PartitionState| it.leader.is_none_or(|id| !nodes.contains(&id));
            wait_for_fault_partitions(context, &description, has_left).await
        }
        Wait::IsrDrops { ref nodes } => {
            let nodes = resolve_nodes(nodes, topology)?;
            let description = format!("the ISR to drop {}", describe_nodes(&nodes));
            let has_dropped = |it: &PartitionState| !it.isr.iter().any(|id| nodes.contains(id));
            wait_for_fault_partitions(context, &description, has_dropped).await
        }
        Wait::Observe { duration } => super::observe::observe_leaders(context, duration).await,
        Wait::IsrFull => context.wait_for_full_isr().await,
        Wait::ReplicationLags => wait_for_replication_lag(context).await,
        Wait::CoordinatorMoves => {
            let has_moved = poll_until(|| have_coordinators_moved(context, topology));
            context.wait_for("a new coordinator", has_moved).await
        }
        Wait::TransactionLogInSync => {
            let is_in_sync = poll_until(|| admin.transaction_log_is_in_sync());
            context.wait_for("the transaction log to be in sync", is_in_sync).await
        }
        Wait::MarkersPending { decision } => {
            let ids = system.get_transactional_ids();
            let is_pending =
                || async { admin.has_markers_pending(&ids, decision).await.unwrap_or(false) };
            let description = format!("{} markers to be pending", name_of(&decision));
            context.wait_for(&description, poll_until(is_pending)).await
        }
    }
}

/// Prefers a record that is appended during the step: a follower may have fetched an earlier one
/// without having reported it.
async fn wait_for_replication_lag(context: &TrialContext) -> Result<()> {
    let (start, initial) = (Instant::now(), context.sum_end_offsets().await?);
    let is_lagging = || async {
        context.sum_end_offsets().await.is_ok_and(|ends| {
            ends.log_end > ends.high_watermark
                && (ends.log_end > initial.log_end || start.elapsed() >= APPEND_TIMEOUT)
        })
    };
    context.wait_for("a record that the followers lack", poll_until(is_lagging)).await
}

async fn wait_for_fault_partitions(
    context: &TrialContext,
    description: &str,
    predicate: impl Fn(&PartitionState) -> bool,
) -> Result<()> {
    let topics = context.get_fault_topics();
    let is_satisfied = |it: &PartitionState| !topics.contains(&it.topic.as_str()) || predicate(it);
    context.wait_for_partitions(description, is_satisfied).await
}

/// Whether both coordinators differ from those in `original`.
async fn have_coordinators_moved(context: &TrialContext, original: &Topology) -> bool {
    let cluster = context.cluster();
    let Some(&broker) = cluster.reachable().first() else { return false };
    for (kind, previous) in [
        (Coordinator::Group, original.group_coordinator),
        (Coordinator::Transaction, original.transaction_coordinator),
    ] {
        let current = cluster.admin().coordinator(broker, kind, &context.name).await;
        if !current.is_ok_and(|node| node != previous) {
            return false;
        }
    }
    true
}
