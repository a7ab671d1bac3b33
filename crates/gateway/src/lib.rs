//! The only path from a run to a cluster that others use too.
//!
//! The gateway adds TLS and SASL to plain Kafka connections, checks each request against a
//! [`Scope`], and replaces the brokers' addresses in responses with those of a wire. Credentials
//! stay in this crate: no type that holds one implements `Debug`, and no error quotes one.

mod acl;
mod brokers;
mod config;
mod guard;
mod jaas;
mod rate_limit;
mod relay;
mod responses;
mod sasl;
mod tls;
mod upstream;

use std::sync::{Arc, Weak};
use std::time::Duration;

use ackaudit_protocol::Connection;
use ackaudit_protocol::wire::Wire;
use anyhow::{Context, Result};
use kafka_protocol::messages::MetadataRequest;
use parking_lot::Mutex;
use tokio::io::{DuplexStream, duplex};
use tokio::sync::watch;
use tokio::time::timeout;

pub use acl::is_authorization_error;
use brokers::Brokers;
pub use config::{Address, ConnectionConfig, Property};
pub use guard::{Guard, Resource, ResourceType, Scope};
pub use jaas::parse_jaas_options;
use rate_limit::RateLimiter;
use upstream::Upstream;

/// Below the 10 s after which clients abandon a connection, so that few handshakes are wasted.
const HANDSHAKE_QUEUE_TIMEOUT: Duration = Duration::from_secs(7);
const BUFFER_BYTES: usize = 256 * 1024;
/// The least number of ports for brokers that join during a run.
const MIN_SPARE_PORTS: usize = 3;

/// A missing ACL, a rejected certificate or password, or a request outside the scope. A retry
/// cannot succeed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AccessError(pub String);

pub struct Gateway {
    config: Arc<ConnectionConfig>,
    guard: Guard,
    brokers: Mutex<Brokers>,
    /// The latest request that the guard refused or that an ACL denied.
    denial: watch::Sender<Option<AccessError>>,
    weak_self: Weak<Self>,
}

impl Gateway {
    /// Learns the brokers from the first bootstrap server that responds.
    pub async fn bootstrap(config: Arc<ConnectionConfig>, scope: Scope) -> Result<Arc<Self>> {
        let gateway = Arc::new_cyclic(|weak_self| Self {
            config,
            guard: Guard::new(scope),
            brokers: Mutex::default(),
            denial: watch::Sender::default(),
            weak_self: weak_self.clone(),
        });
        let mut failures = Vec::new();
        for address in &gateway.config.bootstrap_servers {
            match gateway.discover_brokers(address).await {
                Ok(()) => return Ok(gateway.clone()),
                Err(error) if error.is::<AccessError>() => return Err(error),
                Err(error) => failures.push(format!("{error:#}")),
            }
        }
        anyhow::bail!("no bootstrap server responds: {}", failures.join("; "))
    }

    async fn discover_brokers(self: &Arc<Self>, address: &Address) -> Result<()> {
        let mut connection = self.open_connection(address).await?;
        let request = MetadataRequest::default()
            .with_topics(Some(Vec::new()))
            .with_allow_auto_topic_creation(false);
        let response = upstream::limit_duration(connection.call(&request, 12)).await;
        response.with_context(|| describe_missing_response(address))?;
        anyhow::ensure!(!self.list_brokers().is_empty(), "{address} lists no brokers");
        Ok(())
    }

    /// Opens a connection for the harness itself. It has the same scope as the wire's.
    pub async fn connect(self: &Arc<Self>, broker: i32) -> Result<Connection> {
        self.open_connection(&self.get_address(broker)?).await
    }

    async fn open_connection(self: &Arc<Self>, address: &Address) -> Result<Connection> {
        let upstream = Upstream::connect(&self.config, address).await?;
        let (local, remote) = duplex(BUFFER_BYTES);
        let gateway = self.clone();
        tokio::spawn(async move { gateway.relay(remote, upstream, None).await });
        let mut connection = Connection::from_stream(Box::new(local));
        let negotiation = upstream::limit_duration(connection.negotiate_versions()).await;
        negotiation.with_context(|| describe_missing_response(address))?;
        Ok(connection)
    }

    /// Starts a wire with a port for each broker, and as many again for brokers that join later.
    /// Its clients can together produce at most `max_bytes_per_second`.
    pub async fn open_wire(&self, max_bytes_per_second: u64) -> Result<Wire> {
        let broker_count = self.list_brokers().len();
        let port_count = broker_count + broker_count.max(MIN_SPARE_PORTS);
        let wire = Wire::bind_at(vec![0; port_count]).await.context("cannot listen on loopback")?;
        let (gateway, limiter) =
            (self.weak_self.clone(), Arc::new(RateLimiter::new(max_bytes_per_second)));
        let connect = move |broker| Self::accept_client(&gateway, broker, limiter.clone());
        self.brokers.lock().attach_wire(wire.clone(), Arc::new(connect));
        Ok(wire)
    }

    /// The returned stream closes at once if `broker` cannot be reached.
    fn accept_client(gateway: &Weak<Self>, broker: i32, limiter: Arc<RateLimiter>) -> DuplexStream {
        let (local, remote) = duplex(BUFFER_BYTES);
        if let Some(gateway) = gateway.upgrade() {
            tokio::spawn(async move {
                match gateway.connect_for_client(broker).await {
                    Ok(upstream) => gateway.relay(remote, upstream, Some(&limiter)).await,
                    Err(error) => tracing::debug!(broker, "{error:#}"),
                }
            });
        }
        local
    }

    /// Waits for one of the broker's permits, so that clients that reconnect in a loop cannot
    /// overload it with TLS handshakes.
    async fn connect_for_client(&self, broker: i32) -> Result<Upstream> {
        let permits = self.brokers.lock().get_handshake_permits(broker);
        let permit = timeout(HANDSHAKE_QUEUE_TIMEOUT, permits.acquire()).await;
        let _permit = permit.context("too many connections are waiting for a handshake")??;
        Upstream::connect(&self.config, &self.get_address(broker)?).await
    }

    fn get_address(&self, broker: i32) -> Result<Address> {
        let address = self.brokers.lock().get_address(broker);
        address.with_context(|| format!("no Metadata response has listed broker {broker}"))
    }

    /// The ids of the brokers in the latest Metadata response, in ascending order.
    pub fn list_brokers(&self) -> Vec<i32> {
        self.brokers.lock().list_live()
    }

    pub fn guard(&self) -> &Guard {
        &self.guard
    }

    pub fn get_denial(&self) -> Option<AccessError> {
        self.denial.borrow().clone()
    }

    /// Returns once the guard has refused a request, or a broker has reported a missing ACL.
    pub async fn wait_for_denial(&self) -> AccessError {
        let mut receiver = self.denial.subscribe();
        let denial = receiver.wait_for(Option::is_some).await.map(|it| it.clone());
        denial.ok().flatten().expect("the sender is part of `self`")
    }

    /// Replaces a broker's authorization error with one that names the missing ACL.
    pub fn explain_error(&self, error: anyhow::Error) -> anyhow::Error {
        match self.get_denial() {
            Some(denial) if is_authorization_error(&error) => denial.into(),
            _ => error,
        }
    }
}

/// A SASL listener answers one ApiVersions request, and then closes a connection without SASL.
fn describe_missing_response(address: &Address) -> String {
    format!("{address} stopped responding; its listener may require SASL")
}
