//! Sockets and a real clock around the model. Nothing here decides anything about the protocol.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use anyhow::Context;
use bytes::Bytes;
use rustc_hash::FxHashMap;
use tokio::io::{AsyncRead, AsyncWrite, BufReader, DuplexStream, duplex};
use tokio::net::TcpListener;
use tokio::sync::{Notify, mpsc, oneshot, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use super::api::{Outcome, Ticket};
use super::config::Settings;
use super::model::Model;
use super::{BROKERS, CompactionError, Config, DiskMark, FaultError, NodeId, Time, slot};
use ackaudit_protocol::{read_frame, write_frame};

/// The pause after a failed accept, which usually means that the process is out of descriptors.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(10);
const SHUTDOWN_POLL_INTERVAL: Duration = Duration::from_millis(10);
/// What an in-memory connection buffers in each direction, as a socket does.
const IN_MEMORY_BUFFER_BYTES: usize = 1024 * 1024;

/// Three brokers and a controller in this process. Dropping it stops them.
///
/// A fault takes effect before its method returns, and does nothing if it is already in effect.
pub struct Cluster {
    shared: Arc<Shared>,
    addresses: [SocketAddr; 3],
    in_memory_listeners: Vec<mpsc::UnboundedSender<DuplexStream>>,
    _tasks: JoinSet<()>,
}

struct Shared {
    state: Mutex<State>,
    /// One moment on both clocks.
    origin: (Instant, Time),
    deadline_moved: Notify,
    /// Changes whenever that broker is killed, to the time at which its connections close.
    deaths: [watch::Sender<Time>; 3],
}

struct State {
    model: Model,
    tickets_issued: u64,
    waiting: FxHashMap<Ticket, (NodeId, oneshot::Sender<Outcome>)>,
    /// When the clock task will next wake by itself.
    alarm: Time,
}

impl Cluster {
    /// Listens on loopback, and returns once all three brokers serve.
    pub async fn start(config: Config) -> anyhow::Result<Self> {
        let settings = Settings::parse(&config)?;
        let listeners =
            [listen(&config, 0).await?, listen(&config, 1).await?, listen(&config, 2).await?];
        let addresses = listeners.each_ref().map(|(_, address)| *address);
        let now = SystemTime::UNIX_EPOCH.elapsed().context("the clock is set before 1970")?;
        let advertised = config.advertised.unwrap_or(addresses);
        let model =
            Model::new(settings, advertised, now, config.seed.unwrap_or_else(|| fastrand::u64(..)));
        let state = State { model, tickets_issued: 0, waiting: FxHashMap::default(), alarm: now };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            origin: (Instant::now(), now),
            deadline_moved: Notify::new(),
            deaths: Default::default(),
        });
        let mut tasks = JoinSet::new();
        tasks.spawn(keep_time(shared.clone()));
        let mut in_memory_listeners = Vec::new();
        for (broker, (listener, _)) in BROKERS.into_iter().zip(listeners) {
            let (sender, streams) = mpsc::unbounded_channel();
            in_memory_listeners.push(sender);
            tasks.spawn(accept_connections(shared.clone(), broker, listener, streams));
        }
        Ok(Self { shared, addresses, in_memory_listeners, _tasks: tasks })
    }

    /// Where brokers 1, 2 and 3 listen.
    pub fn addresses(&self) -> [SocketAddr; 3] {
        self.addresses
    }

    /// Returns, for brokers 1, 2 and 3, a function that opens a connection without a socket.
    pub fn create_in_memory_connectors(
        &self,
    ) -> Vec<impl Fn() -> DuplexStream + Send + Sync + use<>> {
        let connectors = self.in_memory_listeners.iter().cloned().map(|listener| {
            move || {
                let (client_end, broker_end) = duplex(IN_MEMORY_BUFFER_BYTES);
                // If the cluster is gone, its end is dropped, which closes the connection.
                listener.send(broker_end).ok();
                client_end
            }
        });
        connectors.collect()
    }

    /// The addresses as a value for `bootstrap.servers`.
    pub fn bootstrap(&self) -> String {
        self.addresses.map(|address| address.to_string()).join(",")
    }

    /// The leader of a partition, in the controller's view.
    pub fn leader(&self, topic: &str, partition: i32) -> Option<NodeId> {
        self.shared.with(|state| state.model.leader(topic, partition))
    }

    /// Compacts every running replica of a topic whose `cleanup.policy` includes `compact`, up to
    /// its last stable offset. Returns the number of records removed from the leaders' logs.
    pub fn compact(&self, topic: &str) -> Result<usize, CompactionError> {
        self.shared.with(|state| state.model.compact(topic))
    }

    /// Freezes a node. Its sockets still accept and buffer, but it does nothing until resumed.
    pub fn pause(&self, node: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.pause(node))
    }

    pub fn resume(&self, node: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.resume(node))
    }

    /// Kills a node as SIGKILL would: it stops, its connections close, and its page cache survives.
    pub fn kill(&self, node: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| {
            state.model.kill(node)?;
            if BROKERS.contains(&node) {
                self.shared.deaths[slot(node)].send_replace(state.model.get_exit_time(node));
            }
            state.waiting.retain(|_, (broker, _)| *broker != node);
            Ok(())
        })
    }

    /// Stops a node as SIGTERM would. A broker first has the controller move its leaderships, so
    /// this does not return while the broker is paused or cannot reach the controller.
    pub async fn shut_down(&self, node: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.begin_shutdown(node))?;
        while !self.shared.with(|state| state.model.may_exit(node))? {
            sleep(SHUTDOWN_POLL_INTERVAL).await;
        }
        self.kill(node)
    }

    /// Starts a killed node. A broker serves again only after its old session has expired.
    pub fn restart(&self, node: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.restart(node))
    }

    /// Cuts the link between two nodes, both ways.
    pub fn cut(&self, a: NodeId, b: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.cut(a, b))
    }

    /// Cuts a node off from the other three. Clients still reach it, and it answers them from
    /// what it last knew.
    pub fn isolate(&self, node: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.isolate(node))
    }

    pub fn heal(&self, a: NodeId, b: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.heal(a, b))
    }

    /// Heals every link, and resumes or restarts every node.
    pub fn heal_all(&self) {
        self.shared.with(|state| state.model.heal_all());
    }

    /// Deletes a dead broker's logs. It keeps its identity.
    pub fn wipe(&self, broker: NodeId) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.wipe(broker))
    }

    /// Notes where every log ends, for [`Self::drop_unflushed`].
    pub fn mark_disks(&self) -> DiskMark {
        self.shared.with(|state| state.model.mark_disks())
    }

    /// Simulates a power loss on a dead broker: discards what was appended to these topics since
    /// the mark, except what their flush settings had flushed.
    pub fn drop_unflushed(
        &self,
        broker: NodeId,
        mark: &DiskMark,
        topics: &[impl AsRef<str>],
    ) -> Result<(), FaultError> {
        self.shared.with(|state| state.model.drop_unflushed(broker, mark, topics))
    }
}

impl Shared {
    fn now(&self) -> Time {
        self.origin.1 + self.origin.0.elapsed()
    }

    /// Brings the model up to the present, acts on it, and passes on all that follows at once.
    fn with<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        let state = &mut *self.state.lock().expect("the model panicked");
        let now = self.now();
        state.model.advance(now);
        state.hand_out();
        let result = act(state);
        state.model.advance(now);
        state.hand_out();
        if state.model.deadline() < state.alarm {
            state.alarm = now;
            self.deadline_moved.notify_one();
        }
        result
    }
}

impl State {
    fn submit(&mut self, broker: NodeId, frame: Bytes) -> oneshot::Receiver<Outcome> {
        self.tickets_issued += 1;
        let (ticket, (sender, receiver)) = (Ticket(self.tickets_issued), oneshot::channel());
        self.waiting.insert(ticket, (broker, sender));
        self.model.request(broker, ticket, frame);
        receiver
    }

    fn hand_out(&mut self) {
        for (ticket, outcome) in self.model.take_outcomes() {
            if let Some((_, connection)) = self.waiting.remove(&ticket) {
                // The connection may be gone, and then nobody is owed the outcome.
                connection.send(outcome).ok();
            }
        }
    }
}

async fn listen(config: &Config, index: u16) -> anyhow::Result<(TcpListener, SocketAddr)> {
    let port = match config.first_port {
        None | Some(0) => 0,
        Some(first) => first.checked_add(index).context("the first port must be at most 65533")?,
    };
    let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let listener =
        TcpListener::bind(wanted).await.with_context(|| format!("cannot listen on {wanted}"))?;
    let address = listener.local_addr()?;
    Ok((listener, address))
}

async fn keep_time(shared: Arc<Shared>) {
    loop {
        let alarm = shared.with(|state| {
            state.alarm = state.model.deadline();
            state.alarm
        });
        timeout(alarm.saturating_sub(shared.now()), shared.deadline_moved.notified()).await.ok();
    }
}

/// A broker that is down keeps its port, so that nothing else takes it, and closes each connection.
async fn accept_connections(
    shared: Arc<Shared>,
    broker: NodeId,
    listener: TcpListener,
    mut in_memory_streams: mpsc::UnboundedReceiver<DuplexStream>,
) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) if stream.set_nodelay(true).is_ok() => {
                    spawn_connection(&mut connections, &shared, broker, stream);
                }
                _ => sleep(ACCEPT_BACKOFF).await,
            },
            Some(stream) = in_memory_streams.recv() => {
                spawn_connection(&mut connections, &shared, broker, stream);
            }
        }
        while connections.try_join_next().is_some() {}
    }
}

fn spawn_connection(
    connections: &mut JoinSet<()>,
    shared: &Arc<Shared>,
    broker: NodeId,
    mut stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
) {
    let mut deaths = shared.deaths[slot(broker)].subscribe();
    if shared.with(|state| state.model.is_listening(broker)) {
        let shared = shared.clone();
        connections.spawn(async move {
            tokio::select! {
                biased;
                _ = deaths.changed() => {}
                _ = serve_connection(&shared, broker, &mut stream) => {}
            }
            // The socket of a killed process accepts bytes until the kernel closes it.
            let exit_time = *deaths.borrow();
            if let Some(remaining) = exit_time.checked_sub(shared.now()) {
                sleep(remaining).await;
            }
        });
    }
}

/// Like Kafka, reads a request only after the last one has had its outcome.
async fn serve_connection(
    shared: &Shared,
    broker: NodeId,
    stream: impl AsyncRead + AsyncWrite + Unpin,
) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    while let Some(frame) = read_frame(&mut stream).await? {
        match shared.with(|state| state.submit(broker, frame)).await {
            Ok(Outcome::Respond(frame)) => write_frame(&mut stream, &frame).await?,
            Ok(Outcome::Silent) => {}
            Ok(Outcome::Close) | Err(_) => break,
        }
    }
    Ok(())
}
