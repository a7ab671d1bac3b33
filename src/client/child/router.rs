//! Passes each line of an adapter's output to the call or client that it belongs to.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use serde_json::Value;

use super::message::{AdapterMessage, DeliveryReport};
use crate::client::log::OnLog;
use crate::client::{Delivery, OnDelivery, Result};

const MAX_LINE_BYTES: u64 = 64 << 20;
const MAX_QUOTED_CHARACTERS: usize = 200;

pub type Reply = Result<Value>;

/// The callbacks of one client, and the number of its sends that have no outcome yet.
pub struct Route {
    on_delivery: OnDelivery,
    on_log: OnLog,
    outstanding_count: Mutex<usize>,
    completion: Condvar,
}

impl Route {
    pub fn new(on_delivery: OnDelivery, on_log: OnLog) -> Self {
        Self { on_delivery, on_log, outstanding_count: Mutex::new(0), completion: Condvar::new() }
    }

    /// Returns whether every send had an outcome within `timeout`.
    pub fn wait_for_deliveries(&self, timeout: Duration) -> bool {
        let mut count = self.outstanding_count.lock();
        self.completion.wait_while_for(&mut count, |count| *count > 0, timeout);
        *count == 0
    }

    fn complete_send(&self) {
        *self.outstanding_count.lock() -= 1;
        self.completion.notify_all();
    }
}

#[derive(Default)]
struct State {
    last_id: u64,
    routes: HashMap<u64, Arc<Route>>,
    replies: HashMap<u64, Sender<Reply>>,
    /// The client and the token of each send that has no outcome yet.
    sends: HashMap<u64, (u64, u64)>,
    /// Why no more messages are accepted.
    end_reason: Option<String>,
}

#[derive(Default)]
pub struct Router(Mutex<State>);

impl Router {
    pub fn add_client(&self, route: Arc<Route>) -> u64 {
        let state = &mut *self.0.lock();
        state.last_id += 1;
        state.routes.insert(state.last_id, route);
        state.last_id
    }

    pub fn remove_client(&self, client: u64) {
        self.0.lock().routes.remove(&client);
    }

    /// Allocates the id of a request, which is a send if it has a `token`. The receiver is
    /// disconnected when the output ends.
    pub fn add_request(&self, client: u64, token: Option<u64>) -> (u64, Receiver<Reply>) {
        let (sender, receiver) = mpsc::channel();
        let state = &mut *self.0.lock();
        state.last_id += 1;
        if state.end_reason.is_none() {
            state.replies.insert(state.last_id, sender);
        }
        if let Some((token, route)) = token.zip(state.routes.get(&client)) {
            *route.outstanding_count.lock() += 1;
            state.sends.insert(state.last_id, (client, token));
        }
        (state.last_id, receiver)
    }

    pub fn get_end_reason(&self) -> Option<String> {
        self.0.lock().end_reason.clone()
    }

    /// Fails every current and later request. Only the first `reason` is kept.
    pub fn end(&self, reason: String) {
        let mut state = self.0.lock();
        state.end_reason.get_or_insert(reason);
        state.replies.clear();
    }

    /// Routes `output` until it ends or violates the protocol. Nothing after that is trusted.
    pub fn read_output(&self, output: impl Read) {
        let (mut reader, mut line) = (BufReader::new(output), Vec::new());
        let reason = loop {
            line.clear();
            if !matches!(reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line), Ok(1..))
            {
                break "exited".to_owned();
            }
            if let Err(problem) = self.route_line(&line) {
                let text = String::from_utf8_lossy(&line);
                let quoted: String = text.trim().chars().take(MAX_QUOTED_CHARACTERS).collect();
                break format!("printed an invalid message ({problem}): {quoted}");
            }
        };
        self.end(reason);
    }

    fn route_line(&self, line: &[u8]) -> std::result::Result<(), String> {
        let AdapterMessage { id, client, result, error, delivery, log } =
            serde_json::from_slice(line).map_err(|error| error.to_string())?;
        match (id, result, error, delivery, log) {
            (Some(id), Some(value), None, None, None) => self.route_reply(id, Ok(value)),
            (Some(id), None, Some(error), None, None) => self.route_reply(id, Err(error)),
            (Some(id), None, None, Some(report), None) => self.route_delivery(id, report),
            (None, None, None, None, Some(line)) => {
                let route = client.and_then(|client| self.0.lock().routes.get(&client).cloned());
                route.inspect(|route| (route.on_log)(&line));
                Ok(())
            }
            _ => Err("expected `log`, or `id` and one of `result`, `error` and `delivery`".into()),
        }
    }

    fn route_reply(&self, id: u64, reply: Reply) -> std::result::Result<(), String> {
        let mut state = self.0.lock();
        let sender = state.replies.remove(&id).ok_or(format!("request {id} awaits no reply"))?;
        // A send that is refused has no delivery.
        if reply.is_err()
            && let Some((client, _)) = state.sends.remove(&id)
            && let Some(route) = state.routes.get(&client)
        {
            route.complete_send();
        }
        // The receiver is gone if its client has closed.
        let _ = sender.send(reply);
        Ok(())
    }

    fn route_delivery(&self, id: u64, report: DeliveryReport) -> std::result::Result<(), String> {
        let result = match report {
            DeliveryReport::Delivered(it) if it.partition < 0 || it.offset.unwrap_or(0) < 0 => {
                return Err("`partition` or `offset` is negative".to_owned());
            }
            DeliveryReport::Delivered(delivered) => Ok(delivered),
            DeliveryReport::Failed { error } => Err(error),
        };
        let mut state = self.0.lock();
        let (client, token) =
            state.sends.remove(&id).ok_or(format!("request {id} awaits no delivery"))?;
        let route = state.routes.get(&client).cloned();
        drop(state);
        if let Some(route) = route {
            (route.on_delivery)(Delivery { token, result });
            route.complete_send();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Routes `output` to one client whose only request, with id 2, is a send of token 7.
    fn route_output(output: &str) -> (Vec<Delivery>, String) {
        let (router, (sender, deliveries)) = (Router::default(), mpsc::channel());
        let on_delivery = Arc::new(move |delivery| sender.send(delivery).unwrap());
        let client = router.add_client(Arc::new(Route::new(on_delivery, Arc::new(|_| {}))));
        assert_eq!(router.add_request(client, Some(7)).0, 2);
        router.read_output(output.as_bytes());
        (deliveries.try_iter().collect(), router.get_end_reason().unwrap())
    }

    #[test]
    fn a_delivery_can_precede_its_reply() {
        let (deliveries, reason) = route_output(
            "{\"id\":2,\"delivery\":{\"partition\":0,\"offset\":4}}\n{\"id\":2,\"result\":null}\n",
        );
        let [Delivery { token: 7, result: Ok(delivered) }] = &deliveries[..] else { panic!() };
        assert_eq!((delivered.offset, reason.as_str()), (Some(4), "exited"));
    }

    #[test]
    fn a_protocol_violation_ends_the_output() {
        let delivery = r#"{"id":2,"delivery":{"partition":0}}"#;
        let refusal = r#"{"id":2,"error":{"remedy":"retry","message":"full"}}"#;
        for (lines, problem) in [
            (&["Connecting..."][..], "Connecting..."),
            (&[r#"{"id":2}"#], "one of `result`"),
            (&[r#"{"id":3,"result":null}"#], "request 3 awaits no reply"),
            (&[r#"{"id":2,"delivery":{"partition":-1}}"#], "negative"),
            (&[r#"{"id":2,"error":{"remedy":"ignore","message":""}}"#], "unknown variant"),
            (&[refusal, delivery], "request 2 awaits no delivery"),
        ] {
            let (deliveries, reason) = route_output(&format!("{}\n{delivery}\n", lines.join("\n")));
            assert!(deliveries.is_empty() && reason.contains(problem), "{reason}");
        }
    }
}
