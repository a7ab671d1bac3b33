//! A TCP proxy in front of a service's dependency. It knows no protocol: a request begins whenever
//! the client sends after the server has, or for the first time.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{oneshot, watch};
use tokio::task::JoinSet;

use super::definition::Dependency;

const BUFFER_BYTES: usize = 16 * 1024;

/// No handshake is taken to have more requests than this.
const MAX_HANDSHAKE_REQUESTS: usize = 12;

pub type ConnectionId = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Forward,
    /// Requests wait in the proxy.
    Hold,
    /// New connections are reset at once.
    Refuse,
    /// A connection is reset at its first request that is no part of a handshake.
    ResetRequests,
}

/// Which side of a request a [`Breakpoint`] stops at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreakSide {
    /// The server has not seen the request.
    Before,
    /// The server has responded, and the client has not seen the response.
    After,
}

#[derive(Default)]
pub struct ProxyState {
    mode: Mode,
    /// Connections end when this changes.
    reset_epoch: u64,
    breakpoint: Option<Breakpoint>,
    pub connection_count: u64,
    pub open_count: u64,
    /// Requests that are waiting in [`Mode::Hold`].
    pub held_count: u64,
    /// Connections that an outage refused or reset.
    pub failure_count: u64,
    /// The requests of each connection since the counts were last taken.
    pub request_counts: BTreeMap<ConnectionId, u64>,
    /// The lengths of those requests.
    request_lengths: BTreeSet<usize>,
    /// The index and length of each request that may belong to opening a connection.
    handshake: BTreeSet<(usize, usize)>,
    is_handshake_known: bool,
    /// Why the dependency itself could not be reached.
    pub connect_error: Option<io::ErrorKind>,
}

struct Breakpoint {
    remaining_requests: u64,
    side: BreakSide,
    ignored_connections: BTreeSet<ConnectionId>,
    sender: oneshot::Sender<StoppedConnection>,
}

/// A connection that waits at a breakpoint, and is reset when this is dropped.
pub struct StoppedConnection {
    _release: oneshot::Sender<()>,
}

/// It stops when it is dropped.
pub struct DependencyProxy {
    pub dependency: Dependency,
    pub address: SocketAddr,
    pub state: Arc<watch::Sender<ProxyState>>,
    _listener: JoinSet<()>,
}

impl DependencyProxy {
    pub async fn bind(dependency: Dependency) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let state = Arc::new(watch::Sender::default());
        let task = accept_connections(listener, dependency.address.clone(), Arc::clone(&state));
        Ok(Self { dependency, address, state, _listener: JoinSet::from_iter([task]) })
    }

    /// Sets the mode until the guard is dropped.
    pub fn set_mode(&self, mode: Mode) -> ModeGuard {
        self.state.send_modify(|state| state.mode = mode);
        ModeGuard(self.state.clone())
    }

    /// Resets every open connection, and with it any request that is held. Returns their number.
    pub fn reset_connections(&self) -> u64 {
        self.state.send_modify(|state| state.reset_epoch += 1);
        self.state.borrow().open_count
    }

    /// Returns the request counts, and starts counting again.
    pub fn take_request_counts(&self) -> BTreeMap<ConnectionId, u64> {
        let mut counts = BTreeMap::new();
        self.state.send_modify(|state| {
            counts = std::mem::take(&mut state.request_counts);
            state.request_lengths.clear();
        });
        counts
    }

    /// Takes the requests so far for the handshake. Call it before the first input, when a service
    /// that connects eagerly has sent nothing else.
    pub fn learn_handshake_before_input(&self) {
        self.state.send_modify(|state| state.is_handshake_known = !state.handshake.is_empty());
    }

    /// For a service that connects lazily, takes the requests that began its connections for the
    /// handshake, less any like those since the counts were last taken. Call it after one input.
    pub fn learn_handshake_after_input(&self) {
        self.state.send_modify(|state| {
            if !std::mem::replace(&mut state.is_handshake_known, true) {
                state.handshake.retain(|(_, length)| !state.request_lengths.contains(length));
            }
        });
    }

    /// Stops the connection that carries request `number`, counted from 1 and from now, on
    /// connections other than `ignored_connections`. Dropping the receiver cancels it.
    pub fn set_breakpoint(
        &self,
        number: u64,
        side: BreakSide,
        ignored_connections: BTreeSet<ConnectionId>,
    ) -> oneshot::Receiver<StoppedConnection> {
        let (sender, receiver) = oneshot::channel();
        let breakpoint =
            Breakpoint { remaining_requests: number, side, ignored_connections, sender };
        self.state.send_modify(|state| state.breakpoint = Some(breakpoint));
        receiver
    }

    pub async fn wait_until(&self, condition: impl FnMut(&ProxyState) -> bool) {
        // The sender is part of `self`, so the wait cannot fail.
        let _ = self.state.subscribe().wait_for(condition).await;
    }
}

/// Restores [`Mode::Forward`] when it is dropped.
#[must_use]
pub struct ModeGuard(Arc<watch::Sender<ProxyState>>);

impl Drop for ModeGuard {
    fn drop(&mut self) {
        self.0.send_modify(|state| (state.mode, state.held_count) = (Mode::Forward, 0));
    }
}

async fn accept_connections(
    listener: TcpListener,
    upstream_address: String,
    state: Arc<watch::Sender<ProxyState>>,
) {
    let mut tasks = JoinSet::new();
    while let Ok((client, _)) = listener.accept().await {
        state.send_modify(|state| state.connection_count += 1);
        let id = state.borrow().connection_count;
        let connection = Connection { id, state: state.clone(), opening_lengths: Vec::new() };
        tasks.spawn(connection.serve(client, upstream_address.clone()));
        while tasks.try_join_next().is_some() {}
    }
}

struct Connection {
    id: ConnectionId,
    state: Arc<watch::Sender<ProxyState>>,
    /// The lengths of its first requests.
    opening_lengths: Vec<usize>,
}

impl Connection {
    async fn serve(mut self, mut client: TcpStream, upstream_address: String) {
        let state = self.state.clone();
        let mut epochs = state.subscribe();
        let epoch = epochs.borrow().reset_epoch;
        state.send_modify(|state| state.open_count += 1);
        let is_clean_close = tokio::select! {
            biased;
            _ = epochs.wait_for(|state| state.reset_epoch != epoch) => false,
            result = self.relay(&mut client, &upstream_address) => result.is_ok(),
        };
        if !is_clean_close {
            let _ = client.set_zero_linger();
        }
        state.send_modify(|state| state.open_count -= 1);
    }

    async fn relay(&mut self, client: &mut TcpStream, upstream_address: &str) -> io::Result<()> {
        self.fail_if(|state| state.mode == Mode::Refuse)?;
        let mut server = TcpStream::connect(upstream_address).await.inspect_err(|error| {
            self.state.send_modify(|state| state.connect_error = Some(error.kind()));
        })?;
        client.set_nodelay(true).and(server.set_nodelay(true))?;
        let (mut request, mut response) = (vec![0; BUFFER_BYTES], vec![0; BUFFER_BYTES]);
        let (mut is_in_request, mut is_client_open) = (false, true);
        let mut response_breakpoint = None;
        loop {
            tokio::select! {
                length = client.read(&mut request), if is_client_open => {
                    let bytes = &request[..length?];
                    if bytes.is_empty() {
                        is_client_open = false;
                        server.shutdown().await?;
                        continue;
                    }
                    if !std::mem::replace(&mut is_in_request, true) {
                        response_breakpoint = self.admit_request(bytes.len()).await?;
                    }
                    server.write_all(bytes).await?;
                }
                length = server.read(&mut response) => {
                    let bytes = &response[..length?];
                    if bytes.is_empty() {
                        return Ok(());
                    }
                    if let Some(breakpoint) = response_breakpoint.take() {
                        stop_at(breakpoint).await?;
                    }
                    is_in_request = false;
                    client.write_all(bytes).await?;
                }
            }
        }
    }

    /// Applies the mode and the breakpoint to a new request. Returns the breakpoint if it is for
    /// this request's response.
    async fn admit_request(&mut self, length: usize) -> io::Result<Option<Breakpoint>> {
        let index = self.opening_lengths.len();
        self.opening_lengths.extend((index <= MAX_HANDSHAKE_REQUESTS).then_some(length));
        self.fail_if(|state| {
            let mut opening = self.opening_lengths.iter().copied().enumerate();
            state.mode == Mode::ResetRequests && !opening.all(|it| state.handshake.contains(&it))
        })?;
        let mut reached = None;
        self.state.send_modify(|state| {
            *state.request_counts.entry(self.id).or_default() += 1;
            state.request_lengths.insert(length);
            if !state.is_handshake_known && index < MAX_HANDSHAKE_REQUESTS {
                state.handshake.insert((index, length));
            }
            state.held_count += u64::from(state.mode == Mode::Hold);
            reached = state.breakpoint.take_if(|breakpoint| {
                let is_counted = !breakpoint.ignored_connections.contains(&self.id);
                breakpoint.remaining_requests -= u64::from(is_counted);
                breakpoint.remaining_requests == 0
            });
        });
        let _ = self.state.subscribe().wait_for(|state| state.mode != Mode::Hold).await;
        match reached {
            Some(breakpoint) if breakpoint.side == BreakSide::Before => {
                stop_at(breakpoint).await.map(|()| None)
            }
            other => Ok(other),
        }
    }

    fn fail_if(&self, is_failing: impl Fn(&ProxyState) -> bool) -> io::Result<()> {
        let has_failed = self.state.send_if_modified(|state| {
            let has_failed = is_failing(state);
            state.failure_count += u64::from(has_failed);
            has_failed
        });
        if has_failed { Err(io::ErrorKind::ConnectionReset.into()) } else { Ok(()) }
    }
}

/// Succeeds only if the breakpoint was cancelled.
async fn stop_at(breakpoint: Breakpoint) -> io::Result<()> {
    let (_release, released) = oneshot::channel();
    if breakpoint.sender.send(StoppedConnection { _release }).is_err() {
        return Ok(());
    }
    let _ = released.await;
    Err(io::ErrorKind::ConnectionReset.into())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio::sync::mpsc;

    use super::*;

    /// A proxy in front of an echo server, and the bytes that the server receives.
    async fn start_proxy() -> (DependencyProxy, mpsc::UnboundedReceiver<u8>) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let (sender, received) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            while let Ok((mut stream, _)) = listener.accept().await {
                while let Ok(byte) = stream.read_u8().await {
                    sender.send(byte).unwrap();
                    let _ = stream.write_u8(byte).await;
                }
            }
        });
        let dependency = Dependency { name: "db".to_owned(), address, outage: Duration::ZERO };
        (DependencyProxy::bind(dependency).await.unwrap(), received)
    }

    async fn send_requests(address: SocketAddr, count: u8) -> u8 {
        let mut client = TcpStream::connect(address).await.unwrap();
        for number in 1..=count {
            if client.write_u8(number).await.is_err() || client.read_u8().await.is_err() {
                return number - 1;
            }
        }
        count
    }

    #[tokio::test]
    async fn a_breakpoint_stops_before_or_after_the_server_sees_the_request() {
        for (side, expected_count) in [(BreakSide::Before, 1), (BreakSide::After, 2)] {
            let (proxy, received) = start_proxy().await;
            let stopped = proxy.set_breakpoint(2, side, BTreeSet::new());
            let client = tokio::spawn(send_requests(proxy.address, 3));
            drop(stopped.await.unwrap());
            assert_eq!(client.await.unwrap(), 1);
            assert_eq!(received.len(), expected_count);
        }
    }

    #[tokio::test]
    async fn an_outage_ends_when_its_guard_is_dropped() {
        let (proxy, _received) = start_proxy().await;
        send_requests(proxy.address, 2).await;
        proxy.learn_handshake_before_input();
        for (mode, expected_count) in [(Mode::Refuse, 0), (Mode::ResetRequests, 2)] {
            let _guard = proxy.set_mode(mode);
            assert_eq!(send_requests(proxy.address, 3).await, expected_count);
        }
        assert_eq!(send_requests(proxy.address, 3).await, 3);
        assert_eq!(proxy.state.borrow().failure_count, 2);
    }
}
