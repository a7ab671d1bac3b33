//! The events of a history.

use std::ops::Not;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::ServiceEvent;

/// Microseconds since the trial began, on a monotonic clock.
pub type Micros = u64;
/// A line of a history file, from 1.
pub type Line = u64;
/// One life of one client. A restarted client is a new process.
pub type ProcessId = u32;
/// A record's identity, from 1. An output has the id of its input, in another topic.
pub type RecordId = u64;
/// Numbers the transactions of a trial, from 1.
pub type TxnId = u64;
/// A position in [`Header::topics`](super::Header::topics).
pub type TopicId = u16;
pub type Partition = i32;
pub type Offset = i64;
/// Brokers are 1, 2 and 3, and the controller is 0.
pub type NodeId = i32;

/// An imported key or value below this stands for itself. Any other has an [`Event::Alias`].
pub const FIRST_ALIAS: u32 = 1 << 31;

/// The id of an imported record. Jepsen's values are unique only within a key, and each key is a
/// partition of topic 0, so the key goes in the upper half and the value in the lower.
pub fn imported_record(key: u32, value: u32) -> RecordId {
    u64::from(key) << 32 | u64::from(value)
}

/// One line of a history. Lines are in the order that the harness learned of things: a request
/// is written before it is made, and a result after it is known.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub t: Micros,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Event {
    /// A client is about to start. `name` is its place in the workload, such as `consumer-2`,
    /// which passes to the process that replaces it.
    Start {
        process: ProcessId,
        name: String,
        role: Role,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        transactional_id: Option<String>,
    },
    /// `init_transactions` returned, so earlier holders of the transactional id are fenced.
    Initialized {
        process: ProcessId,
    },
    /// A broker handed out a producer id, as seen on the wire.
    Identity {
        process: ProcessId,
        producer_id: i64,
        epoch: i16,
    },
    Stop {
        process: ProcessId,
        how: Exit,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    },

    /// A record is about to be sent. A resend repeats the id. `partition` is absent when the
    /// client's partitioner chooses.
    Send {
        process: ProcessId,
        record: RecordId,
        topic: TopicId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        partition: Option<Partition>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        key: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        txn: Option<TxnId>,
    },
    /// The client reported a send as delivered. With acks=0 it has no offset.
    Ack {
        process: ProcessId,
        record: RecordId,
        topic: TopicId,
        partition: Partition,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        offset: Option<Offset>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        broker: Option<NodeId>,
    },
    /// The client reported a send as failed. Its outcome is unknown unless it `never_left`.
    Fail {
        process: ProcessId,
        record: RecordId,
        topic: TopicId,
        error: String,
        #[serde(default, skip_serializing_if = "Not::not")]
        never_left: bool,
    },

    /// A consumer was given a partition, and starts wherever its group or its caller says.
    Assign {
        process: ProcessId,
        topic: TopicId,
        partition: Partition,
    },
    Revoke {
        process: ProcessId,
        topic: TopicId,
        partition: Partition,
    },
    /// The next poll of this partition starts from `offset`.
    Seek {
        process: ProcessId,
        topic: TopicId,
        partition: Partition,
        offset: Offset,
    },
    /// A record reached a consumer's caller. `record` is absent if the bytes name none, and
    /// `corrupt` means that they differ from what a sender of that id writes.
    Poll {
        process: ProcessId,
        topic: TopicId,
        partition: Partition,
        offset: Offset,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        record: Option<RecordId>,
        #[serde(default, skip_serializing_if = "Not::not")]
        corrupt: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        txn: Option<TxnId>,
    },
    /// The application handled a record, and its inbox `absorbed` it or it wrote a row.
    Effect {
        process: ProcessId,
        record: RecordId,
        topic: TopicId,
        partition: Partition,
        offset: Offset,
        #[serde(default, skip_serializing_if = "Not::not")]
        absorbed: bool,
    },
    /// A request to set the next offset that a group reads came back. `group` is absent when it is
    /// the application's own. With `txn`, it takes effect only if that transaction commits.
    Commit {
        process: ProcessId,
        topic: TopicId,
        partition: Partition,
        offset: Offset,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        group: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        txn: Option<TxnId>,
        /// The client's timer sent it, and the wire saw it.
        #[serde(default, skip_serializing_if = "Not::not")]
        automatic: bool,
        outcome: Outcome,
    },

    Begin {
        process: ProcessId,
        txn: TxnId,
    },
    /// Commit or abort is about to be called. An abort can follow a commit that failed.
    End {
        process: ProcessId,
        txn: TxnId,
        decision: Decision,
    },
    /// That call came back for good, after any retries.
    Ended {
        process: ProcessId,
        txn: TxnId,
        decision: Decision,
        outcome: Outcome,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    },

    /// The nemesis did something, to `nodes` or to a client. `detail` says it in a few words.
    Fault {
        action: Action,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        nodes: Vec<NodeId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        process: Option<ProcessId>,
        detail: String,
    },
    /// A partition's leader or in-sync replicas changed, as far as the harness can see.
    Leadership {
        topic: TopicId,
        partition: Partition,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        leader: Option<NodeId>,
        epoch: i32,
        isr: Vec<NodeId>,
    },
    /// The trial proved one of the things that a pass needs.
    Proved {
        stage: Stage,
    },
    /// The trial could not prove it. Nothing is `held` after this.
    Unproved {
        stage: Stage,
        reason: String,
    },
    /// The adapter of `process` crashed, hung or violated its protocol. Every guarantee is unknown.
    AdapterFailed {
        process: ProcessId,
        reason: String,
    },
    /// After healing, the application made no progress. `control` is whether a fresh client did.
    NoProgress {
        control: bool,
        detail: String,
    },
    /// A client stayed in `call` for `waited_ms` after that call's timeout, and the application replaced it.
    Hang {
        process: ProcessId,
        call: ClientCall,
        waited_ms: u64,
    },

    /// The harness's final read found a record. Offsets ascend within a partition.
    Stored {
        topic: TopicId,
        partition: Partition,
        offset: Offset,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        record: Option<RecordId>,
        #[serde(default, skip_serializing_if = "Not::not")]
        corrupt: bool,
        state: Visibility,
        /// The batch's producer id and epoch, if it has them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        producer: Option<(i64, i16)>,
    },
    /// The final read of a partition covered every offset below `read_to`. The leader's log ends at
    /// `log_end`, and every transaction that began below `stable` is finished.
    PartitionEnd {
        topic: TopicId,
        partition: Partition,
        read_to: Offset,
        stable: Offset,
        log_end: Offset,
    },
    /// The application's database holds this row at the end.
    Row {
        record: RecordId,
        process: ProcessId,
        partition: Partition,
        offset: Offset,
    },
    /// The next offset that the application's group would read, at the end.
    GroupOffset {
        topic: TopicId,
        partition: Partition,
        offset: Offset,
    },
    /// An observation of a service under test.
    Service(ServiceEvent),
    /// An imported history has a key or value that is no small whole number, and `code` stands for
    /// it. See [`imported_record`](super::imported_record).
    Alias {
        code: u32,
        text: String,
    },
    /// The last line of a whole history.
    Finished {},
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// A client with the settings under test.
    Application,
    /// One of the harness's own, never judged on isolation or on how it polls.
    Harness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Exit {
    Closed,
    /// By SIGKILL.
    Killed,
    /// Of a fatal error, such as being fenced.
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Ok,
    /// It certainly did not happen.
    Failed,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Commit,
    Abort,
}

/// Whether a `read_committed` consumer gets a stored record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    /// Written outside a transaction, or in one that has its commit marker.
    Committed,
    Aborted,
    /// In a transaction with no marker yet.
    Open,
}

/// What a trial must prove before any guarantee counts as held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// Records flowed before the fault.
    FlowedBefore,
    /// Every step of the nemesis had its effect.
    Landed,
    /// Every node is back, and every replica is in sync.
    Healed,
    /// Records flowed after healing.
    FlowedAfter,
    /// Senders had every outcome reported, and readers reached the end of their input.
    CaughtUp,
    /// The final read covered every partition, and the database and group where there are any.
    ReadBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Pause,
    Resume,
    Kill,
    Restart,
    /// `nodes` are cut from every other node, and not from clients.
    Isolate,
    /// The link between the two `nodes` is cut.
    Cut,
    /// Every link is restored.
    Heal,
    Wipe,
    DropUnflushed,
    /// `nodes` get SIGTERM, and exit after a controlled shutdown.
    ShutDown,
    /// A preferred election gives the partitions to the broker in `nodes`.
    MoveLeader,
    /// The partitions are reassigned to the brokers in `nodes`.
    Reassign,
    /// The wire delays every request of every client, until the next `Heal`.
    SlowNetwork,
    /// A partition's log start offset is advanced, as retention does.
    DeleteRecords,
    AddPartitions,
    /// The wire starts to hold requests back.
    Hold,
    /// The wire lets them go.
    Release,
    /// The broker refused requests that the wire let through.
    Refuse,
    LoseRequest,
    LoseResponse,
    /// A request is delivered after its sender has retried and moved on.
    DeliverLate,
    Crash,
    Stall,
    /// A stalled client carries on.
    Wake,
    /// A second producer starts with the same transactional id.
    Usurp,
    Join,
    Leave,
    /// A service process is sent SIGTERM.
    Terminate,
    /// The harness removes a dead or frozen process's member from its group.
    Evict,
    /// The harness aborts the open transaction of a dead or frozen process.
    AbortTransaction,
    /// A topic's `max.message.bytes` is lowered, so that the broker rejects the service's writes.
    RejectWrites,
    /// `max.message.bytes` is restored.
    AcceptWrites,
    /// The harness writes inputs in a transaction that it aborts.
    AbortInput,
    /// The harness writes inputs a second time, as an upstream retry would.
    DuplicateInput,
    /// The proxy of a dependency starts to reset connections or requests.
    DependencyDown,
    /// The proxy of a dependency forwards traffic again.
    DependencyUp,
    /// Something in an imported history that has no name here.
    Other,
}

/// A call into a client library that is monitored for hangs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClientCall {
    Poll,
    SendOffsets,
}
