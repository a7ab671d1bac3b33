//! The harness's admin client: raw requests, sent directly to brokers and not through the wire.

mod configs;
mod coordinators;
mod health;
mod inspect;
mod metadata;
mod pool;
mod probe;
mod producer;
mod read;
mod reassignment;
mod records;
mod retry;
mod routing;
mod shared;
mod topics;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ackaudit_gateway::Gateway;
use anyhow::{Context, Result, anyhow};
use kafka_protocol::ResponseError;
use kafka_protocol::messages::TopicName;
use kafka_protocol::protocol::Request;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::timeout;

pub use coordinators::Coordinator;
pub use producer::RawProducer;
pub use read::{Ends, Fetched, LogSnapshot, ReadEnd};
pub use records::StoredRecord;
pub use topics::NewTopic;

use super::BrokerAddresses;
use super::faults::FaultState;
use crate::history::NodeId;
use crate::protocol::text;
use pool::{ConnectionPool, Connector};
use routing::RouteCache;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
/// How many brokers of a shared cluster, which can have hundreds, are asked for metadata.
const MAX_METADATA_SOURCES: usize = 5;

/// Cheap to clone: clones share their connections and cached routes.
#[derive(Clone)]
pub struct Admin {
    pools: Arc<Mutex<BTreeMap<NodeId, Arc<ConnectionPool>>>>,
    /// Set for a shared cluster, whose brokers can change.
    gateway: Option<Arc<Gateway>>,
    routes: Arc<RouteCache>,
    faults: watch::Receiver<FaultState>,
}

impl Admin {
    pub(super) fn new(addresses: BrokerAddresses, faults: watch::Receiver<FaultState>) -> Self {
        let pools = addresses
            .into_iter()
            .map(|(id, address)| (id, Arc::new(ConnectionPool::new(Connector::Tcp(address)))));
        let pools = Arc::new(Mutex::new(pools.collect()));
        Self { pools, gateway: None, routes: Arc::default(), faults }
    }

    pub(super) fn through_gateway(
        gateway: Arc<Gateway>,
        faults: watch::Receiver<FaultState>,
    ) -> Self {
        Self { gateway: Some(gateway), ..Self::new(BrokerAddresses::new(), faults) }
    }

    fn is_shared(&self) -> bool {
        self.gateway.is_some()
    }

    fn get_pool(&self, broker: NodeId) -> Result<Arc<ConnectionPool>> {
        let mut pools = self.pools.lock();
        if let Some(gateway) = &self.gateway {
            let create = || ConnectionPool::new(Connector::Gateway(gateway.clone(), broker)).into();
            pools.entry(broker).or_insert_with(create);
        }
        pools.get(&broker).cloned().with_context(|| format!("there is no broker {broker}"))
    }

    /// Sends one request to one broker.
    async fn call<R: Request>(
        &self,
        broker: NodeId,
        request: &R,
        version: i16,
    ) -> Result<R::Response> {
        let pool = self.get_pool(broker)?;
        timeout(REQUEST_TIMEOUT, pool.call(request, version))
            .await
            .unwrap_or_else(|_| Err(anyhow!("timed out after {REQUEST_TIMEOUT:?}")))
            .with_context(|| format!("broker {broker} does not respond"))
    }

    /// All brokers, in ascending order.
    fn list_brokers(&self) -> Vec<NodeId> {
        match &self.gateway {
            Some(gateway) => gateway.list_brokers(),
            None => self.pools.lock().keys().copied().collect(),
        }
    }

    pub(super) fn list_reachable_brokers(&self) -> Vec<NodeId> {
        let (brokers, faults) = (self.list_brokers().into_iter(), self.faults.borrow());
        brokers.filter(|&broker| faults.is_reachable(broker)).take(MAX_METADATA_SOURCES).collect()
    }

    /// A random reachable broker, so that a retry can avoid one that is still starting.
    fn choose_broker(&self) -> Result<NodeId> {
        fastrand::choice(self.list_reachable_brokers()).context("no broker is reachable")
    }
}

fn check_error_code(error_code: i16) -> Result<(), ResponseError> {
    ResponseError::try_from_code(error_code).map_or(Ok(()), Err)
}

fn to_topic_name(name: &str) -> TopicName {
    TopicName(text(name))
}
