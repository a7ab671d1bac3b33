//! A Kafka-aware proxy between clients and brokers.
//!
//! Brokers advertise the wire's loopback ports, so every client request passes through it. It does
//! what a TCP network could do: it delays bytes, breaks connections and translates addresses. It
//! never drops one frame and continues with the connection. The one exception is
//! [`Held::respond_with_error`], which is for tests of error handling and which no trial uses.

mod connection;
mod endpoint;
mod error_response;
mod message;
mod topics;
mod trap;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::sync::{Notify, mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use connection::Connection;
use endpoint::EndpointState;
pub use endpoint::{Endpoint, EndpointId};
pub use message::{Request, Response};
use topics::TopicNames;
pub use trap::{Broken, Held, Trap, Watch};

/// The delay after a failed `accept`, which usually means that no file descriptor is free.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(10);

/// A proxy with one port for each broker. It stops when the last clone is dropped.
#[derive(Clone)]
pub struct Wire {
    addresses: Vec<SocketAddr>,
    shared: Arc<Shared>,
    _listeners: Arc<JoinSet<()>>,
}

/// A stage in the life of a request, as [`Wire::observe`] reports it.
#[derive(Clone, Copy, Debug)]
pub enum Observation<'a> {
    /// It was read from the client.
    Received,
    /// It is being sent to the broker. Nothing follows for a Produce with acks=0.
    Forwarded,
    /// The broker responded. The client gets the response only if `is_delivered`.
    Answered { response: &'a Response, is_delivered: bool },
    /// The connection closed before there was a response.
    Dropped { was_forwarded: bool },
}

impl Wire {
    /// Listens on three free loopback ports, as the reference broker needs.
    pub async fn bind() -> io::Result<Self> {
        Self::bind_at([0; 3]).await
    }

    /// Listens on the given loopback ports, one for each broker. Port 0 is any free port.
    pub async fn bind_at(ports: impl IntoIterator<Item = u16>) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let (listeners, addresses) = bind_listeners(ports).await?;
        let listeners = spawn_listeners(listeners, &shared, None);
        Ok(Self { addresses, shared, _listeners: Arc::new(listeners) })
    }

    /// The addresses that brokers 1, 2 and 3 must advertise.
    ///
    /// # Panics
    /// If the wire has another number of ports. Use [`Wire::list_addresses`] then.
    pub fn addresses(&self) -> [SocketAddr; 3] {
        self.list_addresses().try_into().expect("the wire has three ports")
    }

    /// The address that each broker must advertise, starting with broker 1.
    pub fn list_addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }

    /// Sets the brokers' real addresses, starting with broker 1. Until then, connections are
    /// closed at once.
    pub fn route(&self, brokers: impl IntoIterator<Item = SocketAddr>) {
        self.shared.state.lock().routes = (1..).zip(brokers.into_iter().map(Route::Tcp)).collect();
    }

    /// As [`Wire::route`], for brokers in this process. Each of `connectors` opens a connection to
    /// its broker that needs no socket.
    pub fn route_in_memory<F>(&self, connectors: impl IntoIterator<Item = F>)
    where
        F: Fn() -> DuplexStream + Send + Sync + 'static,
    {
        let routes = connectors.into_iter().map(|connect| Route::InMemory(Arc::new(connect)));
        self.shared.state.lock().routes = (1..).zip(routes).collect();
    }

    /// Gives the first port without a route to the broker with id `broker`, and returns its
    /// address. Returns `None` if every port has a route.
    pub fn add_route(
        &self,
        broker: i32,
        connect: impl Fn() -> DuplexStream + Send + Sync + 'static,
    ) -> Option<SocketAddr> {
        let routes = &mut self.shared.state.lock().routes;
        let address = *self.addresses.get(routes.len())?;
        routes.push((broker, Route::InMemory(Arc::new(connect))));
        Some(address)
    }

    /// The value for `bootstrap.servers`.
    pub fn format_bootstrap(&self) -> String {
        self.shared.join_routed_addresses(&self.addresses)
    }

    /// Opens another set of ports to the same brokers, for one process. Traps and observers apply
    /// to it, and its requests carry its id.
    pub async fn open_endpoint(&self) -> io::Result<Endpoint> {
        Endpoint::open(self.shared.clone(), &self.addresses).await
    }

    /// Delays each request until `latency` after it was read from its client. Requests on one
    /// connection overlap, as on a long link. A change also applies to those already waiting.
    pub fn set_latency(&self, latency: Duration) {
        self.shared.latency.send_replace(latency);
    }

    /// From now on, stops each matching request before it reaches its broker, and with it whatever
    /// follows on its connection. A request that one trap lets pass goes on to newer traps.
    pub fn trap(&self, matches: impl Fn(&Request) -> bool + Send + Sync + 'static) -> Trap {
        let (sender, held) = mpsc::unbounded_channel();
        let mut state = self.shared.state.lock();
        let rule = TrapRule { id: self.shared.allocate_id(), matches: Arc::new(matches), sender };
        state.traps.push(rule.clone());
        Trap::new(self.shared.clone(), rule.id, rule.matches, held)
    }

    /// Calls `callback` with every response as it leaves a broker, and the request that it answers.
    pub fn watch(&self, callback: impl Fn(&Request, &Response) + Send + Sync + 'static) -> Watch {
        self.observe(move |request, observation| {
            if let Observation::Answered { response, .. } = observation {
                callback(request, response);
            }
        })
    }

    /// Calls `callback` at each stage of every request, before that stage takes effect.
    pub fn observe(
        &self,
        callback: impl Fn(&Request, Observation<'_>) + Send + Sync + 'static,
    ) -> Watch {
        let id = self.shared.allocate_id();
        Arc::make_mut(&mut self.shared.state.lock().observers).push((id, Arc::new(callback)));
        Watch::new(self.shared.clone(), id)
    }

    /// Waits until clients whose id starts with `prefix` have closed, and all their writes have
    /// arrived. That holds for acks=0 too: a broker closes its end only after handling what it got.
    pub async fn drained(&self, prefix: &str) {
        let is_busy = |connection: &Connection| {
            connection.get_client_id().is_some_and(|id| id.starts_with(prefix))
                && connection.may_write()
        };
        self.shared.wait_until_no_connection(is_busy).await;
    }
}

type Matcher = Arc<dyn Fn(&Request) -> bool + Send + Sync>;
type Observer = Arc<dyn Fn(&Request, Observation<'_>) + Send + Sync>;

/// How to connect to a broker.
#[derive(Clone)]
enum Route {
    Tcp(SocketAddr),
    InMemory(Arc<dyn Fn() -> DuplexStream + Send + Sync>),
}

#[derive(Clone)]
struct TrapRule {
    id: u64,
    matches: Matcher,
    sender: mpsc::UnboundedSender<Held>,
}

/// What all connections share.
#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    next_id: AtomicU64,
    latency: watch::Sender<Duration>,
    topic_names: Arc<TopicNames>,
    /// Notified when a request is answered, a client closes, or a connection ends.
    traffic_changed: Notify,
}

#[derive(Default)]
struct State {
    /// Each with its broker's id, in the order of the ports.
    routes: Vec<(i32, Route)>,
    /// In ascending order of id.
    traps: Vec<TrapRule>,
    observers: Arc<Vec<(u64, Observer)>>,
    connections: Vec<Arc<Connection>>,
}

impl Shared {
    fn allocate_id(&self) -> u64 {
        self.next_id.fetch_add(1, Ordering::Relaxed)
    }

    /// Omits spare ports, unless no port has a route yet.
    fn join_routed_addresses(&self, addresses: &[SocketAddr]) -> String {
        let route_count = self.state.lock().routes.len();
        let routed = addresses.iter().take(if route_count == 0 { usize::MAX } else { route_count });
        routed.map(SocketAddr::to_string).collect::<Vec<_>>().join(",")
    }

    fn notify_observers(&self, request: &Request, observation: Observation<'_>) {
        let observers = self.state.lock().observers.clone();
        observers.iter().for_each(|(_, observer)| observer(request, observation));
    }

    async fn wait_for_latency(&self, received_at: Instant) {
        let mut latency = self.latency.subscribe();
        loop {
            let remaining = latency.borrow_and_update().saturating_sub(received_at.elapsed());
            if remaining.is_zero() {
                return;
            }
            tokio::select! {
                () = sleep(remaining) => {}
                _ = latency.changed() => {}
            }
        }
    }

    async fn wait_until_no_connection(&self, matches: impl Fn(&Connection) -> bool) {
        loop {
            let changed = self.traffic_changed.notified();
            if !self.state.lock().connections.iter().any(|connection| matches(connection)) {
                return;
            }
            changed.await;
        }
    }
}

async fn bind_listeners(
    ports: impl IntoIterator<Item = u16>,
) -> io::Result<(Vec<TcpListener>, Vec<SocketAddr>)> {
    let (mut listeners, mut addresses) = (Vec::new(), Vec::new());
    for port in Vec::from_iter(ports) {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        addresses.push(listener.local_addr()?);
        listeners.push(listener);
    }
    Ok((listeners, addresses))
}

fn spawn_listeners(
    listeners: Vec<TcpListener>,
    shared: &Arc<Shared>,
    endpoint: Option<&Arc<EndpointState>>,
) -> JoinSet<()> {
    let listeners = listeners.into_iter().enumerate();
    listeners
        .map(|(index, listener)| {
            accept_connections(listener, index, shared.clone(), endpoint.cloned())
        })
        .collect()
}

async fn accept_connections(
    listener: TcpListener,
    broker_index: usize,
    shared: Arc<Shared>,
    endpoint: Option<Arc<EndpointState>>,
) {
    let mut tasks = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((client, _)) => {
                if let Some((broker, route)) = shared.state.lock().routes.get(broker_index) {
                    let connection = Connection::new(*broker, endpoint.clone());
                    tasks.spawn(connection.serve(client, route.clone(), shared.clone()));
                }
            }
            Err(error) => {
                tracing::debug!(%error, "the wire cannot accept a connection");
                tokio::time::sleep(ACCEPT_BACKOFF).await;
            }
        }
        while tasks.try_join_next().is_some() {}
    }
}

#[cfg(test)]
mod tests;
