//! Ports that belong to one process, so that its traffic can be told from that of any other.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use kafka_protocol::messages::{
    ApiKey, DescribeClusterRequest, FetchRequest, FindCoordinatorRequest, MetadataRequest,
    ProduceRequest,
};
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::{Connection, Request, Response, Shared, bind_listeners, spawn_listeners};

/// Unique among the endpoints of one wire.
pub type EndpointId = u64;

/// One port for each broker. Responses name these ports in place of the advertised ones, so a
/// client that bootstraps here stays here. Dropping it closes the ports and their connections.
pub struct Endpoint {
    addresses: Vec<SocketAddr>,
    state: Arc<EndpointState>,
    shared: Arc<Shared>,
    _listeners: JoinSet<()>,
}

pub(super) struct EndpointState {
    pub id: EndpointId,
    /// This endpoint's port for each advertised port.
    ports: BTreeMap<i32, i32>,
    is_paused: watch::Sender<bool>,
}

impl Endpoint {
    pub(super) async fn open(shared: Arc<Shared>, advertised: &[SocketAddr]) -> io::Result<Self> {
        let (listeners, addresses) = bind_listeners(vec![0; advertised.len()]).await?;
        let ports = advertised.iter().zip(&addresses);
        let state = Arc::new(EndpointState {
            id: shared.allocate_id(),
            ports: ports.map(|(from, to)| (from.port().into(), to.port().into())).collect(),
            is_paused: watch::Sender::new(false),
        });
        let _listeners = spawn_listeners(listeners, &shared, Some(&state));
        Ok(Self { addresses, state, shared, _listeners })
    }

    pub fn id(&self) -> EndpointId {
        self.state.id
    }

    /// The value for `bootstrap.servers`.
    pub fn format_bootstrap(&self) -> String {
        self.shared.join_routed_addresses(&self.addresses)
    }

    /// While it is paused, requests wait on the wire and reach neither traps nor brokers.
    pub fn set_paused(&self, is_paused: bool) {
        self.state.is_paused.send_replace(is_paused);
    }

    /// Waits until the client has closed every connection.
    pub async fn wait_until_closed(&self) {
        self.wait_until_no_connection(|connection| !connection.traffic.lock().is_client_closed)
            .await;
    }

    /// Waits until no matching request is at a broker without a response.
    pub async fn wait_until_answered(&self, matches: impl Fn(&Request) -> bool) {
        self.wait_until_no_connection(|connection| {
            connection.traffic.lock().in_flight.iter().any(|(request, _)| matches(request))
        })
        .await;
    }

    /// Resets every connection, which discards the requests that have not been forwarded.
    pub async fn reset_connections(&self) {
        self.reset_connections_if(|_| true);
        self.wait_until_no_connection(|connection| connection.traffic.lock().is_client_closed)
            .await;
    }

    /// Resets the connections that carry at most Fetch requests. Clients then refresh their
    /// metadata without waiting for their timer.
    pub fn reset_idle_connections(&self) {
        self.reset_connections_if(|connection| {
            let traffic = connection.traffic.lock();
            let mut in_flight = traffic.in_flight.iter();
            traffic.queued.is_empty() && in_flight.all(|(request, _)| request.api == ApiKey::Fetch)
        });
    }

    fn reset_connections_if(&self, matches: impl Fn(&Connection) -> bool) {
        for connection in &self.shared.state.lock().connections {
            if self.owns(connection) && matches(connection) {
                connection.reset.notify_one();
            }
        }
    }

    async fn wait_until_no_connection(&self, matches: impl Fn(&Connection) -> bool) {
        let matches = |connection: &Connection| self.owns(connection) && matches(connection);
        self.shared.wait_until_no_connection(matches).await;
    }

    fn owns(&self, connection: &Connection) -> bool {
        connection.endpoint.as_ref().is_some_and(|endpoint| endpoint.id == self.state.id)
    }
}

impl EndpointState {
    pub async fn wait_until_resumed(&self) {
        // The sender is part of `self`, so the wait cannot fail.
        let _ = self.is_paused.subscribe().wait_for(|is_paused| !is_paused).await;
    }

    pub fn translate_addresses(&self, response: &mut Response) -> anyhow::Result<()> {
        response.modify::<MetadataRequest>(|body| {
            self.translate_ports(body.brokers.iter_mut().map(|broker| &mut broker.port))
        })?;
        response.modify::<DescribeClusterRequest>(|body| {
            self.translate_ports(body.brokers.iter_mut().map(|broker| &mut broker.port))
        })?;
        response.modify::<FindCoordinatorRequest>(|body| {
            let ports = body.coordinators.iter_mut().map(|coordinator| &mut coordinator.port);
            self.translate_ports(ports.chain([&mut body.port]))
        })?;
        // These two name the new leader when they return NOT_LEADER_OR_FOLLOWER (KIP-951).
        response.modify::<ProduceRequest>(|body| {
            self.translate_ports(body.node_endpoints.iter_mut().map(|node| &mut node.port))
        })?;
        response.modify::<FetchRequest>(|body| {
            self.translate_ports(body.node_endpoints.iter_mut().map(|node| &mut node.port))
        })
    }

    /// Returns whether any port changed.
    fn translate_ports<'a>(&self, ports: impl Iterator<Item = &'a mut i32>) -> bool {
        let mut has_changed = false;
        for port in ports {
            if let Some(own_port) = self.ports.get(port) {
                (*port, has_changed) = (*own_port, true);
            }
        }
        has_changed
    }
}
