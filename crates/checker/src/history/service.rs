//! The header fields and events that only the history of a service has.
//!
//! They never hold command text, environment values or anything that the service printed.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Decision, NodeId, Offset, Outcome, Partition, ProcessId, RecordId, TopicId};

/// The shape of a service. Its name is [`Header::workload`](super::Header::workload).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ServiceHeader {
    /// Distinguishes services that have the same name, and reveals nothing of their commands.
    pub id: String,
    /// Inputs are HTTP requests, so topic 0 is only a label and has no log. A 2xx response is an
    /// `Ack` in partition 0 without an offset, and any other result is a `Fail`.
    pub has_http_input: bool,
    /// Results are also, or only, read with `output.command`.
    pub has_store: bool,
    /// Results are counts per key, which [`ServiceEvent::Count`] reports. Each `Send` has a `key`.
    pub is_aggregate: bool,
    /// The number of records, and of rows, that each input must produce.
    pub outputs_per_input: u32,
    /// An input that is found in this topic is accounted for, and counted separately.
    pub dead_letter_topic: Option<TopicId>,
    /// The default nemeses that the run leaves out, as far as known when this trial began, each
    /// with the reason.
    pub untested_nemeses: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum ServiceEvent {
    /// Precedes the `Send` of an input that has `input.filtered_payload`, and must have no output.
    Filtered { record: RecordId },
    /// Precedes the `Send` of an input that only pushes earlier inputs out of the service's
    /// buffers. It needs no output, and may not have too many.
    Padding { record: RecordId },

    /// A Fetch response gave the service the input offsets from `first_offset` to `last_offset`.
    Fetch {
        process: ProcessId,
        broker: NodeId,
        partition: Partition,
        first_offset: Offset,
        last_offset: Offset,
    },
    /// The service began to read an input partition that had no committed offset at `offset`.
    OffsetReset { process: ProcessId, partition: Partition, offset: Offset },
    /// The records of one topic in a Produce request of the service, recorded once its outcome is
    /// known. `Ok`: the broker acknowledged them or, with acks=0, was sent them. `Failed`: the
    /// broker returned `error`, or the request was discarded before it reached the broker.
    /// `Unknown`: the service never received the response.
    Produce {
        process: ProcessId,
        broker: NodeId,
        topic: TopicId,
        records: Vec<RecordId>,
        outcome: Outcome,
        /// Kafka's name for the error, such as `MESSAGE_TOO_LARGE`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    },
    /// A commit of input offsets, each the next offset to read: an OffsetCommit or, if
    /// `is_transactional`, a TxnOffsetCommit. The latter takes effect with the process's next
    /// `EndTransaction`, if that commits. `outcome` is as for `Produce`.
    Commit {
        process: ProcessId,
        offsets: Vec<(Partition, Offset)>,
        #[serde(default, skip_serializing_if = "Not::not")]
        is_transactional: bool,
        /// A TxnOffsetCommit named no group member, so the coordinator cannot fence it.
        #[serde(default, skip_serializing_if = "Not::not")]
        is_unfenced: bool,
        outcome: Outcome,
    },
    /// An EndTxn request of the service. `outcome` is as for `Produce`.
    EndTransaction { process: ProcessId, decision: Decision, outcome: Outcome },
    /// What the service's requests showed of its configuration, recorded at the end of the trial.
    Settings(ObservedSettings),
    /// The harness did at once what production would do when `timer` expires, after `timeout_ms`.
    TimerSkipped { timer: String, timeout_ms: u64 },
    /// A fault point that was tried or, with the reason in `detail`, one that was not.
    Coverage { is_tested: bool, detail: String },

    /// The final `output.command` printed a row for this input. There is one event for each row.
    Row { record: RecordId },
    /// The final count of an aggregate's key, in the output topic or, if `is_stored`, in the store.
    /// A key that has no event has a count of zero.
    Count {
        key: u64,
        count: u64,
        #[serde(default, skip_serializing_if = "Not::not")]
        is_stored: bool,
    },
}

/// A field is absent if no request revealed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ObservedSettings {
    /// The weakest `acks` of any Produce request: 0, 1, or -1 for `all`.
    pub acks: Option<i16>,
    /// Every batch had a producer id.
    pub is_idempotent: Option<bool>,
    /// Every batch was part of a transaction.
    pub is_transactional: Option<bool>,
    /// Every Fetch of the input had `isolation.level=read_committed`.
    pub is_read_committed: Option<bool>,
    /// `classic` or `consumer`.
    pub group_protocol: Option<String>,
    pub session_timeout_ms: Option<u64>,
}
