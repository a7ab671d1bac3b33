//! One client connection and its upstream connection to a broker.

use std::collections::VecDeque;
use std::future::pending;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use kafka_protocol::messages::ApiKey;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, split};
use tokio::net::TcpStream;
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::Instant;

use super::{EndpointState, Held, Observation, Request, Response, Route, Shared};
use crate::{read_frame, write_frame};

/// How long a client takes to learn that a broker is down. librdkafka reconnects with no backoff
/// once every broker has refused it, and on loopback that would take the cores from the brokers
/// that are starting.
const REFUSAL_DELAY: Duration = Duration::from_millis(300);
/// How many requests are read behind a held one before the client's socket backs up.
const MAX_QUEUED_REQUESTS: usize = 256;
/// The same on an endpoint, where the end of the stream must be seen behind any realistic backlog.
const MAX_QUEUED_ENDPOINT_REQUESTS: usize = 16_384;

pub(super) struct Connection {
    broker: i32,
    pub endpoint: Option<Arc<EndpointState>>,
    client_id: OnceLock<String>,
    pub traffic: Mutex<Traffic>,
    /// Also notified when the client closes its end.
    pub request_queued: Notify,
    response_injected: Notify,
    /// Closes the client's end only.
    pub close_client: Notify,
    /// Closes both ends.
    pub reset: Notify,
}

#[derive(Default)]
pub(super) struct Traffic {
    /// Read from the client and not forwarded yet. The first may be held by a trap.
    pub queued: VecDeque<Request>,
    /// Sent to the broker, which answers them in this order.
    pub in_flight: VecDeque<(Request, Disposition)>,
    pub is_client_closed: bool,
    has_produced: bool,
    has_responded: bool,
}

/// What to do with a request. The default forwards it.
#[derive(Default)]
pub(super) struct Disposition {
    /// The connection closes instead.
    pub is_discarded: bool,
    /// Receives a copy of the response.
    pub response_sender: Option<oneshot::Sender<Response>>,
    /// The client never gets the response, and no later request reaches the broker.
    pub is_response_lost: bool,
    /// The client gets this frame, and the request never reaches the broker.
    pub injected_response: Option<Bytes>,
}

/// Keeps a connection in the wire's list, also if its task is cancelled.
struct Registration<'a> {
    connection: &'a Arc<Connection>,
    shared: &'a Shared,
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        let Self { connection, shared } = *self;
        let (in_flight, queued) = {
            let mut traffic = connection.traffic.lock();
            (std::mem::take(&mut traffic.in_flight), std::mem::take(&mut traffic.queued))
        };
        for (request, _) in in_flight {
            shared.notify_observers(&request, Observation::Dropped { was_forwarded: true });
        }
        for request in queued {
            shared.notify_observers(&request, Observation::Dropped { was_forwarded: false });
        }
        shared.state.lock().connections.retain(|other| !Arc::ptr_eq(other, connection));
        shared.traffic_changed.notify_waiters();
    }
}

impl Connection {
    pub fn new(broker: i32, endpoint: Option<Arc<EndpointState>>) -> Arc<Self> {
        Arc::new(Self {
            broker,
            endpoint,
            client_id: OnceLock::new(),
            traffic: Mutex::default(),
            request_queued: Notify::new(),
            response_injected: Notify::new(),
            close_client: Notify::new(),
            reset: Notify::new(),
        })
    }

    pub fn get_client_id(&self) -> Option<&str> {
        self.client_id.get().map(String::as_str)
    }

    /// Whether a record could still reach a log through it. A broker may keep any other connection
    /// open long after its client has gone, in order to answer a JoinGroup.
    pub fn may_write(&self) -> bool {
        let traffic = self.traffic.lock();
        traffic.has_produced || !traffic.is_client_closed
    }

    /// Relays traffic until the broker closes the connection or a fault resets it.
    pub async fn serve(self: Arc<Self>, mut client: TcpStream, route: Route, shared: Arc<Shared>) {
        if configure_socket(&client).is_ok() {
            match route {
                Route::Tcp(address) => {
                    let upstream = TcpStream::connect(address).await.ok();
                    if let Some(mut upstream) = upstream.filter(|it| configure_socket(it).is_ok()) {
                        self.relay(&mut client, upstream.split(), &shared).await;
                    }
                }
                Route::InMemory(connect) => {
                    self.relay(&mut client, split(connect()), &shared).await
                }
            }
        }
        if !self.traffic.lock().has_responded {
            tokio::time::sleep(REFUSAL_DELAY).await;
        }
    }

    async fn relay(
        self: &Arc<Self>,
        client: &mut TcpStream,
        (from_broker, to_broker): (impl AsyncRead + Unpin, impl AsyncWrite + Unpin),
        shared: &Shared,
    ) {
        shared.state.lock().connections.push(self.clone());
        let _registration = Registration { connection: self, shared };

        let (from_client, to_client) = client.split();
        let (sender, receiver) = mpsc::channel(match self.endpoint {
            Some(_) => MAX_QUEUED_ENDPOINT_REQUESTS,
            None => MAX_QUEUED_REQUESTS,
        });
        let requests = async {
            tokio::join!(
                self.read_requests(from_client, sender, shared),
                self.forward_requests(receiver, to_broker, shared)
            );
            pending::<()>().await;
        };
        tokio::select! {
            biased;
            () = self.reset.notified() => {}
            () = requests => {}
            () = self.forward_responses(from_broker, to_client, shared) => {}
        }
    }

    async fn read_requests(
        &self,
        client: ReadHalf<'_>,
        sender: mpsc::Sender<(Request, Instant)>,
        shared: &Shared,
    ) {
        let mut client = BufReader::new(client);
        while let Ok(Some(frame)) = read_frame(&mut client).await {
            let Ok(mut request) = Request::parse(self.broker, frame) else { break };
            request.endpoint = self.endpoint.as_ref().map(|endpoint| endpoint.id);
            request.topic_names = Some(shared.topic_names.clone());
            self.client_id.get_or_init(|| request.client().to_owned());
            shared.notify_observers(&request, Observation::Received);
            {
                let mut traffic = self.traffic.lock();
                traffic.has_produced |= request.api == ApiKey::Produce;
                traffic.queued.push_back(request.clone());
            }
            self.request_queued.notify_waiters();
            if sender.send((request, Instant::now())).await.is_err() {
                break;
            }
        }
        self.traffic.lock().is_client_closed = true;
        self.request_queued.notify_waiters();
        shared.traffic_changed.notify_waiters();
    }

    async fn forward_requests(
        self: &Arc<Self>,
        mut receiver: mpsc::Receiver<(Request, Instant)>,
        mut broker: impl AsyncWrite + Unpin,
        shared: &Shared,
    ) {
        'requests: while let Some((request, received_at)) = receiver.recv().await {
            shared.wait_for_latency(received_at).await;
            if let Some(endpoint) = &self.endpoint {
                endpoint.wait_until_resumed().await;
            }
            let mut first_trap_id = 0;
            let mut is_response_lost = false;
            while let Some((trap_id, decision)) =
                self.offer_to_traps(&request, first_trap_id, shared)
            {
                first_trap_id = trap_id + 1;
                let Ok(disposition) = decision.await else { continue };
                if disposition.is_discarded {
                    return self.reset.notify_one();
                }
                if disposition.injected_response.is_some() {
                    self.mark_forwarded(disposition);
                    self.response_injected.notify_one();
                    continue 'requests;
                }
                is_response_lost = disposition.is_response_lost;
                self.mark_forwarded(disposition);
                break;
            }
            shared.notify_observers(&request, Observation::Forwarded);
            if write_frame(&mut broker, &request.frame).await.is_err() {
                return;
            }
            if is_response_lost {
                return pending().await;
            }
        }
        // The broker closes its end in turn, once it has handled what it was sent.
        let _ = broker.shutdown().await;
    }

    /// Gives a request to the first matching trap from `first_trap_id` on, or marks it as
    /// forwarded. One lock covers both, so that a new trap knows of every request that passed
    /// before it was set.
    fn offer_to_traps(
        self: &Arc<Self>,
        request: &Request,
        first_trap_id: u64,
        shared: &Shared,
    ) -> Option<(u64, oneshot::Receiver<Disposition>)> {
        let state = shared.state.lock();
        let mut traps = state.traps.iter();
        let Some(trap) = traps.find(|trap| trap.id >= first_trap_id && (trap.matches)(request))
        else {
            self.mark_forwarded(Disposition::default());
            return None;
        };
        let (sender, decision) = oneshot::channel();
        // If the trap is being dropped, so is the request's `Held`, which lets it pass.
        let _ = trap.sender.send(Held::new(request.clone(), self.clone(), sender));
        Some((trap.id, decision))
    }

    fn mark_forwarded(&self, disposition: Disposition) {
        let mut traffic = self.traffic.lock();
        if let Some(request) = traffic.queued.pop_front().filter(Request::is_answered) {
            traffic.in_flight.push_back((request, disposition));
        }
    }

    async fn forward_responses(
        &self,
        broker: impl AsyncRead + Unpin,
        mut client: WriteHalf<'_>,
        shared: &Shared,
    ) {
        let mut broker = BufReader::new(broker);
        loop {
            let mut next_frame = std::pin::pin!(read_frame(&mut broker));
            let frame = loop {
                while let Some(frame) = self.get_injected_response() {
                    if self.deliver_response(frame, &mut client, shared).await.is_break() {
                        return;
                    }
                }
                // An injected response precedes the broker's responses to later requests.
                tokio::select! {
                    biased;
                    () = self.response_injected.notified() => {}
                    () = self.close_client.notified() => drop(client.shutdown().await),
                    frame = &mut next_frame => break frame,
                }
            };
            let Ok(Some(frame)) = frame else { return };
            if self.deliver_response(frame, &mut client, shared).await.is_break() {
                return;
            }
        }
    }

    /// The response to the oldest request in flight, if that request was not sent to the broker.
    fn get_injected_response(&self) -> Option<Bytes> {
        self.traffic.lock().in_flight.front()?.1.injected_response.clone()
    }

    /// Handles `frame` as the response to the oldest request in flight.
    async fn deliver_response(
        &self,
        frame: Bytes,
        client: &mut WriteHalf<'_>,
        shared: &Shared,
    ) -> ControlFlow<()> {
        let (request, disposition, is_client_closed) = {
            let mut traffic = self.traffic.lock();
            let Some((request, disposition)) = traffic.in_flight.pop_front() else {
                return ControlFlow::Break(());
            };
            traffic.has_responded = true;
            (request, disposition, traffic.is_client_closed)
        };
        let mut response = request.attach_response(frame);
        shared.topic_names.update(&response);
        if let Some(endpoint) = &self.endpoint
            && let Err(error) = endpoint.translate_addresses(&mut response)
        {
            tracing::warn!(%error, api = ?request.api, "cannot translate a response's addresses");
        }
        let is_delivered = !disposition.is_response_lost && !is_client_closed;
        let observation = Observation::Answered { response: &response, is_delivered };
        shared.notify_observers(&request, observation);
        shared.traffic_changed.notify_waiters();

        let has_failed =
            !disposition.is_response_lost && write_frame(client, &response.frame).await.is_err();
        if let Some(sender) = disposition.response_sender {
            let _ = sender.send(response);
        }
        // As after a reset, the broker stops working through the backlog of a closed client.
        if has_failed && !self.traffic.lock().in_flight.is_empty() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

/// Sockets close with a reset. Clients of a dead broker reconnect many times a second, and orderly
/// closes would leave every ephemeral port of the machine in TIME_WAIT.
fn configure_socket(socket: &TcpStream) -> std::io::Result<()> {
    socket.set_nodelay(true).and(socket.set_zero_linger())
}
