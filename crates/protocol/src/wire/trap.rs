//! The handles through which a nemesis acts on the wire.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use super::connection::{Connection, Disposition};
use super::{Matcher, Request, Response, Shared};

/// Stops matching requests until it is dropped, which lets through any that were not taken.
pub struct Trap {
    shared: Arc<Shared>,
    id: u64,
    matches: Matcher,
    held: mpsc::UnboundedReceiver<Held>,
}

impl Trap {
    pub(super) fn new(
        shared: Arc<Shared>,
        id: u64,
        matches: Matcher,
        held: mpsc::UnboundedReceiver<Held>,
    ) -> Self {
        Self { shared, id, matches, held }
    }

    /// Waits for the next request that the trap stops.
    pub async fn next(&mut self) -> Held {
        self.held.recv().await.expect("the wire keeps a sender for as long as the trap is set")
    }

    /// Waits until the matching requests that got past before the trap was set have been answered.
    pub async fn settled(&self) {
        let is_pending = |connection: &Connection| {
            connection.traffic.lock().in_flight.iter().any(|(request, _)| (self.matches)(request))
        };
        self.shared.wait_until_no_connection(is_pending).await;
    }

    /// Loses every request that the trap is holding, with its connection, and removes the trap.
    pub fn discard(mut self) {
        self.remove_rule();
        while let Ok(held) = self.held.try_recv() {
            held.discard();
        }
    }

    fn remove_rule(&self) {
        self.shared.state.lock().traps.retain(|trap| trap.id != self.id);
    }
}

impl Drop for Trap {
    fn drop(&mut self) {
        self.remove_rule();
    }
}

/// A request stopped at the head of its connection. Dropping it lets it pass.
pub struct Held {
    pub request: Request,
    connection: Arc<Connection>,
    disposition: oneshot::Sender<Disposition>,
}

impl Held {
    pub(super) fn new(
        request: Request,
        connection: Arc<Connection>,
        disposition: oneshot::Sender<Disposition>,
    ) -> Self {
        Self { request, connection, disposition }
    }

    /// How many requests of the same kind wait behind this one.
    pub fn behind(&self) -> usize {
        let traffic = self.connection.traffic.lock();
        traffic.queued.iter().skip(1).filter(|next| next.api == self.request.api).count()
    }

    /// Waits until at least `count` requests of the same kind are queued behind this one.
    pub async fn wait_for_queued(&self, count: usize) {
        loop {
            let queued = self.connection.request_queued.notified();
            if self.behind() >= count {
                return;
            }
            queued.await;
        }
    }

    /// Whether its connection to the broker is still open, so that it can be delivered.
    pub fn is_connected(&self) -> bool {
        !self.disposition.is_closed()
    }

    /// Lets it through and returns the response that the client got, unless the connection broke.
    pub async fn deliver(self) -> Option<Response> {
        self.send(false).await
    }

    /// Lets it through, but loses the response and every request behind it. The client hears
    /// nothing more until the returned [`Broken`] is dropped, which closes the connection.
    pub async fn lose_response(self) -> Option<(Response, Broken)> {
        let broken = Broken(self.connection.clone());
        Some((self.send(true).await?, broken))
    }

    /// Closes the client's end, so that the client retries while this copy stays in the network.
    pub fn hang_up(&self) {
        self.connection.close_client.notify_one();
    }

    /// Loses it, by closing the connection.
    pub fn discard(self) {
        // An error means that the connection has closed already.
        let _ = self.disposition.send(Disposition { is_discarded: true, ..Disposition::default() });
    }

    /// Answers it with `error_code`, and does not send it to the broker. If it cannot be answered,
    /// as with acks=0, the connection closes, which is how Kafka reports an error in that case.
    pub fn respond_with_error(self, error_code: i16) {
        let response = self.request.build_error_response(error_code);
        match response.filter(|_| self.request.is_answered()) {
            Some(response) => {
                let injected_response = Some(response.frame);
                let _ = self
                    .disposition
                    .send(Disposition { injected_response, ..Disposition::default() });
            }
            None => self.discard(),
        }
    }

    async fn send(self, is_response_lost: bool) -> Option<Response> {
        let (sender, response) = oneshot::channel();
        self.disposition
            .send(Disposition {
                response_sender: Some(sender),
                is_response_lost,
                ..Disposition::default()
            })
            .ok()?;
        response.await.ok()
    }
}

/// A connection that carries nothing any more, and closes when this is dropped.
pub struct Broken(Arc<Connection>);

impl Broken {
    /// Waits until the client has given up on the connection, and closed its end.
    pub async fn wait_until_client_closes(&self) {
        loop {
            let changed = self.0.request_queued.notified();
            if self.0.traffic.lock().is_client_closed {
                return;
            }
            changed.await;
        }
    }
}

impl Drop for Broken {
    fn drop(&mut self) {
        self.0.reset.notify_one();
    }
}

/// Keeps an observer in place until it is dropped.
pub struct Watch {
    shared: Arc<Shared>,
    id: u64,
}

impl Watch {
    pub(super) fn new(shared: Arc<Shared>, id: u64) -> Self {
        Self { shared, id }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        Arc::make_mut(&mut self.shared.state.lock().observers).retain(|(id, _)| *id != self.id);
    }
}
