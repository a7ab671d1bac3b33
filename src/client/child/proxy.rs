//! The client interface over a client in a child process.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::de::{DeserializeOwned, IgnoredAny};

use super::host::Host;
use super::message::Call;
use super::router::{Reply, Route};
use crate::client::log::{create_log_handler, create_redactor};
use crate::client::{
    Client, Error, KillSwitch, OnDelivery, Outgoing, Polled, Position, Remedy, Result, Spec,
    TopicPartition,
};

/// How long past its own timeout a call may go without a reply.
const REPLY_TIMEOUT: Duration = Duration::from_secs(45);
/// The same for an adapter's poll. It expires before the workload's watchdog replaces the client.
const POLL_REPLY_TIMEOUT: Duration = Duration::from_secs(9);
/// The same for a call that is unanswered when its client ends. It is shorter than the time after
/// which a trial reports that the application makes no progress.
const FINAL_REPLY_TIMEOUT: Duration = Duration::from_secs(20);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// The program that runs in the child process.
#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    /// This program, in which a crash or a hang is librdkafka's own.
    Librdkafka,
    Adapter {
        reports_commit_result: bool,
    },
}

/// A request that has been written, and whose reply has not been read.
struct PendingCall {
    name: &'static str,
    reply: Receiver<Reply>,
    started_at: Instant,
}

pub struct Proxy {
    host: Arc<Host>,
    peer: Peer,
    id: u64,
    route: Arc<Route>,
    is_killable: bool,
    was_killed: Arc<AtomicBool>,
    /// A transaction call that has outlasted its timeout, and that the caller is going to repeat.
    pending: Option<PendingCall>,
    /// The topics that a poll may return.
    topics: BTreeSet<String>,
    redact: Box<dyn Fn(&str) -> String + Send>,
    /// Why no more calls can be made.
    failure: Option<Error>,
}

impl Proxy {
    /// A `killable` client must have the host to itself.
    pub fn start(
        host: Arc<Host>,
        peer: Peer,
        spec: Spec,
        on_delivery: OnDelivery,
    ) -> Result<Box<dyn Client>> {
        let route = Arc::new(Route::new(on_delivery, create_log_handler(&spec)));
        let mut proxy = Proxy {
            id: host.router.add_client(route.clone()),
            host,
            peer,
            route,
            is_killable: spec.killable,
            was_killed: Arc::default(),
            pending: None,
            topics: BTreeSet::new(),
            redact: Box::new(create_redactor(&spec)),
            failure: None,
        };
        proxy.call(&Call::Start { producer: spec.producer, consumer: spec.consumer })?;
        Ok(Box::new(proxy))
    }

    fn call(&mut self, call: &Call) -> Result<()> {
        self.call_with_limit::<IgnoredAny>(call, REPLY_TIMEOUT).map(drop)
    }

    fn call_with_limit<T: DeserializeOwned>(&mut self, call: &Call, limit: Duration) -> Result<T> {
        let pending = self.write_request(call, None)?;
        self.read_reply(&pending, limit)
    }

    /// Makes a call that a library may be unable to time out or to repeat. After `timeout` it
    /// stays pending, and the caller's next attempt waits for the same reply.
    fn call_resumably(&mut self, call: &Call, timeout: Duration) -> Result<()> {
        let limit = timeout + REPLY_TIMEOUT;
        let pending = match self.pending.take_if(|pending| pending.name == call.get_name()) {
            Some(pending) => pending,
            None => self.write_request(call, None)?,
        };
        if self.peer != Peer::Librdkafka && pending.started_at.elapsed() < limit {
            match pending.reply.recv_timeout(timeout) {
                Ok(reply) => return reply.map(drop),
                Err(RecvTimeoutError::Timeout) => {
                    let name = self.pending.insert(pending).name;
                    return Err(Error::new(Remedy::Retry, format!("`{name}` is still running")));
                }
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.read_reply::<IgnoredAny>(&pending, limit).map(drop)
    }

    fn write_request(&mut self, call: &Call, token: Option<u64>) -> Result<PendingCall> {
        if let Some(earlier) = self.pending.take() {
            // A client runs one call at a time. The caller has abandoned this one's result.
            let _ = self.read_reply::<IgnoredAny>(&earlier, REPLY_TIMEOUT);
        }
        self.failure.clone().map_or(Ok(()), Err)?;
        let reply = self.host.send_request(self.id, call, token);
        Ok(PendingCall { name: call.get_name(), reply, started_at: Instant::now() })
    }

    fn read_reply<T: DeserializeOwned>(
        &mut self,
        call: &PendingCall,
        limit: Duration,
    ) -> Result<T> {
        let remaining = limit.saturating_sub(call.started_at.elapsed());
        let error = match call.reply.recv_timeout(remaining) {
            Ok(reply) => match serde_json::from_value(reply?) {
                Ok(value) => return Ok(value),
                Err(error) => {
                    self.host.fail(format!("gave an invalid result for `{}`: {error}", call.name))
                }
            },
            Err(RecvTimeoutError::Disconnected) => self.host.fail("exited"),
            Err(RecvTimeoutError::Timeout) => self.host.fail_for_timeout(call.name, limit),
        };
        Err(self.store_failure(error))
    }

    fn store_failure(&mut self, error: Error) -> Error {
        let is_adapter_failure =
            self.peer != Peer::Librdkafka && !self.was_killed.load(Ordering::SeqCst);
        let error = Error { message: (self.redact)(&error.message), is_adapter_failure, ..error };
        self.failure.insert(error).clone()
    }

    fn is_valid(&self, polled: &Polled) -> bool {
        let is_known = |topic: &String, partition| self.topics.contains(topic) && partition >= 0;
        match polled {
            Polled::Record(it) => is_known(&it.topic, it.partition) && it.offset >= 0,
            Polled::Assigned(all) | Polled::Revoked(all) => {
                all.iter().all(|it| is_known(&it.topic, it.partition))
            }
        }
    }
}

fn to_millis(timeout: Duration) -> u64 {
    timeout.as_millis() as u64
}

impl Client for Proxy {
    fn send(&mut self, record: Outgoing<'_>) -> Result<()> {
        let call = Call::Send {
            topic: record.topic.to_owned(),
            partition: record.partition,
            key: record.key.map(str::to_owned),
            value: record.value.to_owned(),
        };
        let pending = self.write_request(&call, Some(record.token))?;
        let queued = self.read_reply::<IgnoredAny>(&pending, REPLY_TIMEOUT).map(drop);
        // An error would promise that the record never left, and a child that died may have sent
        // it. So the send stays without an outcome, as after a kill, and the next call fails.
        if self.failure.is_some() { Ok(()) } else { queued }
    }

    fn flush(&mut self, timeout: Duration) -> Result<()> {
        let (call, started_at) = (Call::Flush { timeout_ms: to_millis(timeout) }, Instant::now());
        self.call_with_limit::<IgnoredAny>(&call, timeout + REPLY_TIMEOUT)?;
        match self.route.wait_for_deliveries(timeout.saturating_sub(started_at.elapsed())) {
            true => Ok(()),
            false => Err(Error::new(Remedy::Retry, "some sends have no outcome yet")),
        }
    }

    fn init_transactions(&mut self, timeout: Duration) -> Result<()> {
        self.call_resumably(&Call::InitTransactions { timeout_ms: to_millis(timeout) }, timeout)
    }

    fn begin(&mut self) -> Result<()> {
        self.call(&Call::Begin)
    }

    fn send_offsets(
        &mut self,
        offsets: &[Position],
        group: Option<&str>,
        timeout: Duration,
    ) -> Result<()> {
        let (offsets, group) = (offsets.to_vec(), group.map(str::to_owned));
        let call = Call::SendOffsets { offsets, group, timeout_ms: to_millis(timeout) };
        self.call_resumably(&call, timeout)
    }

    fn commit_transaction(&mut self, timeout: Duration) -> Result<()> {
        self.call_resumably(&Call::CommitTransaction { timeout_ms: to_millis(timeout) }, timeout)
    }

    fn abort_transaction(&mut self, timeout: Duration) -> Result<()> {
        self.call_resumably(&Call::AbortTransaction { timeout_ms: to_millis(timeout) }, timeout)
    }

    fn subscribe(&mut self, topic: &str) -> Result<()> {
        self.topics.insert(topic.to_owned());
        self.call(&Call::Subscribe { topic: topic.to_owned() })
    }

    fn assign(&mut self, from: &[Position]) -> Result<()> {
        self.topics.extend(from.iter().map(|position| position.topic.clone()));
        self.call(&Call::Assign { offsets: from.to_vec() })
    }

    fn poll(&mut self, timeout: Duration) -> Result<Vec<Polled>> {
        let margin = if self.peer == Peer::Librdkafka { REPLY_TIMEOUT } else { POLL_REPLY_TIMEOUT };
        let call = Call::Poll { timeout_ms: to_millis(timeout) };
        let polled: Vec<Polled> = self.call_with_limit(&call, timeout + margin)?;
        let Some(invalid) = polled.iter().find(|it| !self.is_valid(it)) else { return Ok(polled) };
        let error = self.host.fail(format!("polled an unknown partition or offset: {invalid:?}"));
        Err(self.store_failure(error))
    }

    fn seek(&mut self, to: &Position) -> Result<()> {
        self.call(&Call::Seek { to: to.clone() })
    }

    fn set_paused(&mut self, partitions: &[TopicPartition], paused: bool) -> Result<()> {
        self.call(&Call::SetPaused { partitions: partitions.to_vec(), paused })
    }

    fn commit(&mut self, offsets: &[Position]) -> Result<()> {
        self.call(&Call::Commit { offsets: offsets.to_vec() })?;
        if self.peer == (Peer::Adapter { reports_commit_result: false }) {
            return Err(Error::new(Remedy::Retry, "the library does not report a commit's result"));
        }
        Ok(())
    }

    fn store(&mut self, offset: &Position) -> Result<()> {
        self.call(&Call::Store { offset: offset.clone() })
    }

    fn committed(
        &mut self,
        partitions: &[TopicPartition],
        timeout: Duration,
    ) -> Result<Vec<Position>> {
        let (partitions, timeout_ms) = (partitions.to_vec(), to_millis(timeout));
        self.call_with_limit(&Call::Committed { partitions, timeout_ms }, timeout + REPLY_TIMEOUT)
    }

    fn kill(self: Box<Self>) {
        assert!(self.is_killable, "only a client started as killable can be killed");
        self.host.kill();
    }

    fn kill_switch(&self) -> Option<KillSwitch> {
        let (host, was_killed) = (Arc::downgrade(&self.host), self.was_killed.clone());
        let kill = move || {
            was_killed.store(true, Ordering::SeqCst);
            host.upgrade().inspect(|host| host.kill());
        };
        self.is_killable.then(|| Box::new(kill) as _)
    }

    fn find_adapter_failure(&mut self) -> Option<Error> {
        if let Some(call) = self.pending.take_if(|it| it.started_at.elapsed() > FINAL_REPLY_TIMEOUT)
        {
            let _ = self.read_reply::<IgnoredAny>(&call, FINAL_REPLY_TIMEOUT);
        }
        if self.failure.is_none() && self.host.has_ended() {
            self.store_failure(self.host.fail("exited"));
        }
        self.failure.clone().filter(|error| error.is_adapter_failure)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.host.send_request(self.id, &Call::Close, None).recv_timeout(CLOSE_TIMEOUT);
        self.host.router.remove_client(self.id);
    }
}
