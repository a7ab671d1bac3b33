//! What a workload may ask of a client. Every call blocks, so each client gets its own thread.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Settings by the names that the chosen client library gives them.
pub type Settings = BTreeMap<String, String>;

/// One application instance: a producer, a consumer or both, which live and die together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spec {
    pub producer: Option<Settings>,
    pub consumer: Option<Settings>,
    /// Run it as a child process, so that [`Client::kill`] is a real SIGKILL.
    pub killable: bool,
}

/// Receives each send's outcome exactly once, on another thread, unless the client is killed
/// first. Every outcome has been received by the time `flush`, a commit or an abort succeeds.
pub type OnDelivery = Arc<dyn Fn(Delivery) + Send + Sync>;

pub type KillSwitch = Box<dyn FnOnce() + Send>;

pub trait Client: Send {
    /// Queues a record, waiting up to a second for room. After an error it never left the client.
    fn send(&mut self, record: Outgoing<'_>) -> Result<()>;
    /// Waits until every send has an outcome; retriable if some have none by then.
    fn flush(&mut self, timeout: Duration) -> Result<()>;

    fn init_transactions(&mut self, timeout: Duration) -> Result<()>;
    fn begin(&mut self) -> Result<()>;
    /// Adds offsets to the open transaction, as this client's consumer or under a bare `group` id.
    fn send_offsets(
        &mut self,
        offsets: &[Position],
        group: Option<&str>,
        timeout: Duration,
    ) -> Result<()>;
    fn commit_transaction(&mut self, timeout: Duration) -> Result<()>;
    fn abort_transaction(&mut self, timeout: Duration) -> Result<()>;

    fn subscribe(&mut self, topic: &str) -> Result<()>;
    /// Adds partitions to a consumer outside any group, each starting at its offset.
    fn assign(&mut self, from: &[Position]) -> Result<()>;
    /// One call of the library's own poll, with the rebalances that it served, in order.
    /// Errors that the library recovers from by itself give an empty list.
    fn poll(&mut self, timeout: Duration) -> Result<Vec<Polled>>;
    fn seek(&mut self, to: &Position) -> Result<()>;
    /// Stops or restarts fetching from assigned partitions, without moving in them.
    fn set_paused(&mut self, partitions: &[TopicPartition], paused: bool) -> Result<()>;
    /// Commits and waits for the answer.
    fn commit(&mut self, offsets: &[Position]) -> Result<()>;
    /// Leaves an offset for the library's auto-commit timer (librdkafka only).
    fn store(&mut self, offset: &Position) -> Result<()>;
    /// The group's offsets, leaving out partitions that have none.
    fn committed(
        &mut self,
        partitions: &[TopicPartition],
        timeout: Duration,
    ) -> Result<Vec<Position>>;

    /// Ends a `killable` client with SIGKILL. Dropping any client closes it in the ordinary way.
    fn kill(self: Box<Self>);
    /// For a `killable` client, a way to do the same from another thread, during a call that hangs.
    fn kill_switch(&self) -> Option<KillSwitch> {
        None
    }

    /// Returns the error if the client's adapter has crashed, hung or violated the protocol.
    fn find_adapter_failure(&mut self) -> Option<Error> {
        None
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Outgoing<'a> {
    /// Comes back in the [`Delivery`].
    pub token: u64,
    pub topic: &'a str,
    /// Absent to let the client's partitioner choose.
    pub partition: Option<i32>,
    pub key: Option<&'a str>,
    pub value: &'a str,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Delivery {
    pub token: u64,
    /// The error is the client's own word, with its persistence status where it has one.
    pub result: std::result::Result<Delivered, String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Delivered {
    pub partition: i32,
    /// Absent when the client does not know it, as with acks=0.
    pub offset: Option<i64>,
    pub broker: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TopicPartition {
    pub topic: String,
    pub partition: i32,
}

/// The next offset to read in a partition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub topic: String,
    pub partition: i32,
    pub offset: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Polled {
    Record(Incoming),
    Assigned(Vec<TopicPartition>),
    /// Revoked or lost.
    Revoked(Vec<TopicPartition>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Incoming {
    pub topic: String,
    pub partition: i32,
    pub offset: i64,
    /// Bytes that are not UTF-8 are replaced.
    pub value: String,
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub remedy: Remedy,
    pub message: String,
    /// The error comes from an adapter and not from its library, so it supports no verdict.
    #[serde(skip)]
    pub is_adapter_failure: bool,
}

/// What the client library prescribes after an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Remedy {
    /// The client is still usable, and the outcome unknown. A transaction call must be repeated.
    Retry,
    /// Abort the transaction.
    Abort,
    /// The client is finished; start another.
    Restart,
}

impl Error {
    pub(super) fn new(remedy: Remedy, message: impl ToString) -> Error {
        Error { remedy, message: message.to_string(), is_adapter_failure: false }
    }

    pub(super) fn from_adapter_failure(message: String) -> Error {
        Error { remedy: Remedy::Restart, message, is_adapter_failure: true }
    }
}
