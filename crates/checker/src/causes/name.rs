//! The causes that an expectation can name.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A mechanism that the history shows behind one occurrence of an anomaly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AnomalyCause {
    /// The record was acknowledged under `acks=0` or `acks=1`, by a leader that met a fault.
    UnreplicatedAck,
    /// The leader met a fault, and was or became the only in-sync replica.
    SingleReplicaIsr,
    /// The topic allows unclean leader election, and the leader met a fault.
    UncleanElection,
    /// The brokers lost the data that they had not flushed.
    UnflushedData,
    /// The client retried a batch that has no producer id.
    NonIdempotentRetry,
    /// Batches without a producer id were appended in another order than they were sent.
    NonIdempotentPipeline,
    /// The copies have different producer ids.
    NewProducerId,
    /// The copies have one producer id and different epochs.
    NewProducerEpoch,
    /// The broker refused a new producer's first batch, and accepted a later one (KAFKA-15591).
    RefusedFirstBatch,
    /// The record was deleted from the log before any poll returned it.
    RecordsDeleted,
    /// The key moved to another partition when partitions were added.
    PartitionsAdded,
    /// The input is in the log more than once.
    DuplicateInput,
    /// The partition changed owner while the record's offset was uncommitted.
    UncommittedOffset,
    /// An offset past the record was committed before the record had a result.
    EarlyCommit,
    /// The consumer read on after its transaction aborted.
    NoRewind,
    /// Offsets were committed outside the transaction, or under another group.
    OffsetsOutsideTransaction,
    /// No poll returned the record, and `auto.offset.reset` is `latest`.
    ResetToLatest,
    /// The consumer's `isolation.level` is `read_uncommitted`.
    ReadUncommitted,
    /// An earlier transaction's EndTxn ended this one (KAFKA-17754).
    LateEndTxn,
    /// The coordinator skipped the marker of a partition with no leader (KAFKA-20734).
    SkippedMarker,
    /// A poll did not return.
    PollHang,
    /// The call that sends offsets to a transaction did not return.
    SendOffsetsHang,
    /// The client stalled after a fault had cut the controller off from every broker.
    ControllerUnreachable,
}

impl AnomalyCause {
    pub const NAMES: [(&str, Self); 23] = [
        ("unreplicated-ack", Self::UnreplicatedAck),
        ("single-replica-isr", Self::SingleReplicaIsr),
        ("unclean-election", Self::UncleanElection),
        ("unflushed-data", Self::UnflushedData),
        ("non-idempotent-retry", Self::NonIdempotentRetry),
        ("non-idempotent-pipeline", Self::NonIdempotentPipeline),
        ("new-producer-id", Self::NewProducerId),
        ("new-producer-epoch", Self::NewProducerEpoch),
        ("refused-first-batch", Self::RefusedFirstBatch),
        ("records-deleted", Self::RecordsDeleted),
        ("partitions-added", Self::PartitionsAdded),
        ("duplicate-input", Self::DuplicateInput),
        ("uncommitted-offset", Self::UncommittedOffset),
        ("early-commit", Self::EarlyCommit),
        ("no-rewind", Self::NoRewind),
        ("offsets-outside-transaction", Self::OffsetsOutsideTransaction),
        ("reset-to-latest", Self::ResetToLatest),
        ("read-uncommitted", Self::ReadUncommitted),
        ("late-end-txn", Self::LateEndTxn),
        ("skipped-marker", Self::SkippedMarker),
        ("poll-hang", Self::PollHang),
        ("send-offsets-hang", Self::SendOffsetsHang),
        ("controller-unreachable", Self::ControllerUnreachable),
    ];
}

impl fmt::Display for AnomalyCause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
