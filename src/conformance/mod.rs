//! Tests an adapter itself, on a cluster without faults. Each check compares what the adapter
//! reports with what the broker stores or the wire carries.

mod consumer;
mod fixture;
mod producer;
mod protocol;

use std::sync::Arc;

use anyhow::Result;
use futures_util::future::try_join_all;
use serde::Serialize;
use tokio::task::spawn_blocking;

use self::fixture::Fixture;
use crate::client::{Adapter, Library};
use crate::cluster::{Cluster, Spec};

/// A name, the capabilities that the check needs, and its function.
type Check = (&'static str, &'static [&'static str], fn(&Fixture) -> Result<()>);

const CHECKS: [Check; 18] = [
    ("rejects-unknown-setting", &[], protocol::check_unknown_setting),
    ("reports-effective-settings", &[], protocol::check_effective_settings),
    ("exits-at-end-of-input", &[], protocol::check_exit),
    ("reports-deliveries", &["send"], producer::check_deliveries),
    ("applies-acks", &["send"], producer::check_acks),
    ("applies-idempotence", &["send"], producer::check_idempotence),
    ("waits-for-acknowledgement", &["send"], producer::check_held_write),
    ("ends-transactions", &["send", "transactions"], producer::check_transactions),
    (
        "sends-offsets",
        &["send", "transactions", "send_offsets", "subscribe"],
        producer::check_offsets,
    ),
    ("reads-in-group", &["subscribe"], consumer::check_subscription),
    ("reports-rebalances", &["subscribe"], consumer::check_rebalance),
    ("commits-automatically", &["subscribe"], consumer::check_auto_commit),
    ("commits-on-request", &["subscribe", "commit"], consumer::check_commit),
    ("reads-committed-offsets", &["subscribe", "committed"], consumer::check_committed),
    ("seeks", &["subscribe", "seek"], consumer::check_seek),
    ("reads-assigned-partitions", &["assign"], consumer::check_assignment),
    ("applies-isolation-level", &["assign"], consumer::check_isolation_level),
    ("pauses", &["assign", "set_paused"], consumer::check_pause),
];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// The adapter does not declare a capability that the check needs.
    Skipped,
}

#[derive(Serialize)]
pub struct CheckResult {
    pub client: String,
    pub name: &'static str,
    pub outcome: Outcome,
    pub detail: Option<String>,
}

/// Runs every check concurrently, each on its own topic of one embedded cluster.
pub async fn run_checks(adapter: &Arc<Adapter>) -> Result<Vec<CheckResult>> {
    let cluster = Arc::new(Cluster::start(&Spec::default()).await?);
    let results = try_join_all(CHECKS.map(|check| run_check(check, adapter, &cluster))).await;
    cluster.stop().await?;
    results
}

async fn run_check(
    (name, capabilities, check): Check,
    adapter: &Arc<Adapter>,
    cluster: &Arc<Cluster>,
) -> Result<CheckResult> {
    let client = Library::Adapter(adapter.clone()).name().to_owned();
    let (outcome, detail) = match capabilities.iter().find(|it| !adapter.has_capability(it)) {
        Some(missing) => (Outcome::Skipped, Some(format!("it lacks the capability `{missing}`"))),
        None => {
            let fixture = Fixture::create(name, adapter.clone(), cluster.clone()).await?;
            match spawn_blocking(move || check(&fixture)).await? {
                Ok(()) => (Outcome::Passed, None),
                Err(error) => (Outcome::Failed, Some(format!("{error:#}"))),
            }
        }
    };
    Ok(CheckResult { client, name, outcome, detail })
}
