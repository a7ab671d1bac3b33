//! The messages of the adapter protocol, which docs/adapters.md specifies: one JSON object a line.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::client::{Error, Position, Settings, Side, TopicPartition};

pub const PROTOCOL_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Request<T> {
    /// Unique in the process. The reply has it, and so has the delivery of a `send`.
    pub id: u64,
    pub client: u64,
    #[serde(flatten)]
    pub call: T,
}

/// The calls of [`Client`](crate::client::Client), between a start and a close.
#[derive(Serialize, Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Call {
    Start { producer: Option<Settings>, consumer: Option<Settings> },
    Send { topic: String, partition: Option<i32>, key: Option<String>, value: String },
    Flush { timeout_ms: u64 },
    InitTransactions { timeout_ms: u64 },
    Begin,
    SendOffsets { offsets: Vec<Position>, group: Option<String>, timeout_ms: u64 },
    CommitTransaction { timeout_ms: u64 },
    AbortTransaction { timeout_ms: u64 },
    Subscribe { topic: String },
    Assign { offsets: Vec<Position> },
    Poll { timeout_ms: u64 },
    Seek { to: Position },
    SetPaused { partitions: Vec<TopicPartition>, paused: bool },
    Commit { offsets: Vec<Position> },
    Store { offset: Position },
    Committed { partitions: Vec<TopicPartition>, timeout_ms: u64 },
    Close,
}

impl Call {
    pub fn get_name(&self) -> &'static str {
        match self {
            Self::Start { .. } => "start",
            Self::Send { .. } => "send",
            Self::Flush { .. } => "flush",
            Self::InitTransactions { .. } => "init_transactions",
            Self::Begin => "begin",
            Self::SendOffsets { .. } => "send_offsets",
            Self::CommitTransaction { .. } => "commit_transaction",
            Self::AbortTransaction { .. } => "abort_transaction",
            Self::Subscribe { .. } => "subscribe",
            Self::Assign { .. } => "assign",
            Self::Poll { .. } => "poll",
            Self::Seek { .. } => "seek",
            Self::SetPaused { .. } => "set_paused",
            Self::Commit { .. } => "commit",
            Self::Store { .. } => "store",
            Self::Committed { .. } => "committed",
            Self::Close => "close",
        }
    }
}

/// Calls about the library, which need no client.
#[derive(Serialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum Query<'a> {
    Hello { protocol: u32 },
    Check { side: Side, settings: &'a Settings, keys: &'a [&'a str] },
}

/// The reply to `hello`.
#[derive(Debug, Deserialize)]
pub struct Handshake {
    pub library: String,
    pub version: String,
    /// The names of the optional calls and features that the library has.
    pub capabilities: BTreeSet<String>,
    /// The settings that the adapter maps, by Kafka's names.
    pub settings: BTreeMap<Side, Vec<String>>,
    /// Changes to the harness's short timers, in milliseconds. `None` keeps a timer's default.
    #[serde(default)]
    pub timers: BTreeMap<Side, BTreeMap<String, Option<u64>>>,
}

/// The reply to `check`.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct CheckedSettings {
    pub effective: Settings,
    /// For each given key, the setting in the library's own spelling.
    #[serde(default)]
    pub native: Settings,
}

/// One line of an adapter's output. It has exactly one of the last four fields.
#[derive(Default, Serialize, Deserialize)]
pub struct AdapterMessage {
    /// The request that a result, an error or a delivery belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
    /// The client that a log line belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<u64>,
    #[serde(default, deserialize_with = "keep_null", skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery: Option<DeliveryReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
}

/// Distinguishes `"result": null` from an absent field.
fn keep_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum DeliveryReport {
    Failed { error: String },
    Delivered(crate::client::Delivered),
}

pub fn encode_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("messages are plain data");
    line.push(b'\n');
    line
}
