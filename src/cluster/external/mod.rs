//! The external target: a cluster that others use too, reached through the gateway.
//!
//! The harness's admin client has the same scope as the wire's clients, so neither can touch a
//! resource outside the run's prefix.

mod clean;
mod description;
mod run_id;

use std::fmt;
use std::sync::Arc;

use ackaudit_gateway::{ConnectionConfig, Gateway, Scope};
use anyhow::{Context, Result};
use tokio::sync::watch;

pub use clean::{CleanedRun, clean_external};
pub use description::{ClusterDescription, TopicDescription, describe_cluster};
pub use run_id::RunId;
use run_id::RunLock;

use super::Admin;
use super::faults::FaultState;
use crate::history::Settings;
use crate::wire::Wire;

/// A connection takes several round trips for TLS and SASL, so these keep the client's defaults.
const CONNECTION_TIMERS: [&str; 3] = [
    "api.version.request.timeout.ms",
    "socket.connection.setup.timeout.ms",
    "socket.connection.setup.timeout.max.ms",
];
const DEFAULT_MIN_SESSION_TIMEOUT_MS: u64 = 6000;
/// Keeps a shortened poll interval above the session timeout.
const POLL_INTERVAL_MARGIN_MS: u64 = 500;

/// The cluster of one run, as it was before any trial.
pub struct ExternalSpec {
    pub run_id: RunId,
    pub description: ClusterDescription,
    config: Arc<ConnectionConfig>,
    max_bytes_per_second: u64,
}

impl PartialEq for ExternalSpec {
    fn eq(&self, other: &Self) -> bool {
        self.run_id == other.run_id
    }
}

impl fmt::Debug for ExternalSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ExternalSpec").field("run_id", &self.run_id).finish_non_exhaustive()
    }
}

impl ExternalSpec {
    /// Checks, with read-only requests, that a run can use the cluster and clean up after itself.
    pub async fn prepare(
        config: Arc<ConnectionConfig>,
        description: ClusterDescription,
        max_bytes_per_second: u64,
    ) -> Result<Self> {
        let run_id = RunId::generate();
        description.check_usable()?;
        let client = GatewayClient::connect(&config, Scope::ReadOnly).await?;
        for broker in client.gateway.list_brokers() {
            client.gateway.connect(broker).await.with_context(|| format!("broker {broker}"))?;
        }
        let acls = client.admin.check_topic_acls(&run_id.get_prefix()).await;
        acls.map_err(|error| client.gateway.explain_error(error))?;
        Ok(Self { run_id, description, config, max_bytes_per_second })
    }

    /// Fits a client's shortened `timers` to the cluster's limits and distance.
    pub fn adapt_client_timers(&self, timers: &mut Settings) {
        timers.retain(|key, _| !CONNECTION_TIMERS.contains(&key.as_str()));
        let minimum = self.description.get_broker_setting("group.min.session.timeout.ms");
        let minimum_ms = minimum.and_then(|it| it.parse().ok());
        let minimum_ms = minimum_ms.unwrap_or(DEFAULT_MIN_SESSION_TIMEOUT_MS);
        for (key, floor_ms) in [
            ("session.timeout.ms", minimum_ms),
            ("max.poll.interval.ms", minimum_ms + POLL_INTERVAL_MARGIN_MS),
        ] {
            if let Some(value) = timers.get_mut(key) {
                *value = value.parse().unwrap_or(0).max(floor_ms).to_string();
            }
        }
    }
}

/// A gateway, and an admin client that sends through it.
struct GatewayClient {
    gateway: Arc<Gateway>,
    admin: Admin,
    _faults: watch::Sender<FaultState>,
}

impl GatewayClient {
    async fn connect(config: &Arc<ConnectionConfig>, scope: Scope) -> Result<Self> {
        let gateway = Gateway::bootstrap(config.clone(), scope).await?;
        let faults = watch::Sender::default();
        let admin = Admin::through_gateway(gateway.clone(), faults.subscribe());
        Ok(Self { gateway, admin, _faults: faults })
    }
}

/// A run's connection to the cluster.
pub(super) struct External {
    client: GatewayClient,
    lock: RunLock,
}

impl External {
    pub async fn start(spec: &ExternalSpec) -> Result<(Self, Wire)> {
        let scope = Scope::Prefix(spec.run_id.get_prefix());
        let client = GatewayClient::connect(&spec.config, scope).await?;
        let wire = client.gateway.open_wire(spec.max_bytes_per_second).await?;
        Ok((Self { client, lock: RunLock::acquire(&spec.run_id)? }, wire))
    }

    pub fn gateway(&self) -> &Arc<Gateway> {
        &self.client.gateway
    }

    /// Deletes the run's topics and groups.
    pub async fn stop(&self) -> Result<()> {
        let removal = self.client.remove_resources(Vec::new()).await;
        removal.with_context(|| format!("resources of run {} are left", self.lock.run_id))?;
        self.lock.remove_file();
        Ok(())
    }
}
