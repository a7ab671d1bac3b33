//! Polls the leaders and ISRs of a round's partitions, and flushes its histories.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::{sleep, timeout};

use crate::cluster::Cluster;
use crate::context::Phase;
use crate::nemesis::ActiveTrial;

/// The interval while a fault on the cluster can change leaders and ISRs.
const FAULT_POLL_INTERVAL: Duration = Duration::from_millis(50);
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A broker that takes longer has probably just been paused.
const RESPONSE_TIMEOUT: Duration = Duration::from_millis(500);
/// A request to a shared cluster may first need a connection, with TLS and SASL.
const SHARED_RESPONSE_TIMEOUT: Duration = Duration::from_secs(3);

/// Returns only if a history cannot be written.
pub(super) async fn observe_partitions(
    cluster: &Cluster,
    trials: &[ActiveTrial],
    has_cluster_faults: bool,
) -> Result<Infallible> {
    let topics: Vec<_> = trials.iter().flat_map(|it| it.context.get_created_topics()).collect();
    let (response_timeout, has_cluster_faults) = match cluster.is_shared() {
        true => (SHARED_RESPONSE_TIMEOUT, false),
        false => (RESPONSE_TIMEOUT, has_cluster_faults),
    };
    let mut source = None;
    loop {
        // A broker that has just returned has stale metadata, so keep one that never left.
        let reachable = cluster.reachable();
        source = source.filter(|broker| reachable.contains(broker)).or(reachable.last().copied());
        if let Some(broker) = source {
            match timeout(response_timeout, cluster.admin().leadership(broker, &topics)).await {
                Ok(Ok(states)) => {
                    for ActiveTrial { context, .. } in trials {
                        context.update_partition_states(&states);
                    }
                }
                _ => source = reachable.into_iter().rfind(|other| *other < broker),
            }
        }
        for ActiveTrial { context, .. } in trials {
            let path = context.history_path.display();
            context.recorder.flush().with_context(|| format!("cannot write {path}"))?;
        }
        let is_healed = trials.iter().all(|it| it.context.has_reached(Phase::Healed));
        sleep(if has_cluster_faults && !is_healed {
            FAULT_POLL_INTERVAL
        } else {
            IDLE_POLL_INTERVAL
        })
        .await;
    }
}
