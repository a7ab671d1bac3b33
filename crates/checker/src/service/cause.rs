//! The causes of a service's violations, each with its explanation and its fix.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a service broke a guarantee. Both sentences have no initial capital or full stop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub cause: Cause,
    pub explanation: String,
    pub fix: String,
}

/// The serialized names are stable. Of two causes that explain equally many records, the earlier
/// one is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    OutputMismatch,
    FilterMismatch,
    InputLost,
    #[serde(rename = "acks-0")]
    Acks0,
    #[serde(rename = "acks-1")]
    Acks1,
    AcknowledgedWriteLost,
    OffsetResetLatest,
    DeadLetterWriteFailed,
    AbortWithoutRewind,
    WriteErrorIgnored,
    InboxNotAtomic,
    DroppedOnDependencyError,
    CommitOnShutdown,
    DroppedOnRevocation,
    CommitOutOfOrder,
    CommitBeforeOutput,
    DualWrite,
    AcknowledgedBeforeWrite,
    StateNotRestored,
    DuplicateInput,
    RetryWithoutIdempotence,
    ApplicationRetry,
    UnfencedZombie,
    OffsetsOutsideTransaction,
    StoreOutsideTransaction,
    OutputAndCommitNotAtomic,
    StoreAndCommitNotAtomic,
    RewindAfterCommit,
    RepublishedAfterRestart,
    ReadUncommitted,
    OutputsReordered,
    UnknownOutputId,
    NoProgress,
    Undetermined,
}

/// Each cause with its explanation and its fix.
const DESCRIPTIONS: [(Cause, &str, &str); Cause::Undetermined as usize + 1] = [
    (
        Cause::OutputMismatch,
        "inputs have a different number of results than the service file declares, with no fault \
         involved",
        "if that is intended, declare it with `output.outputs_per_input`, \
         `input.filtered_payload` or `output.dead_letter_topic`; otherwise fix the handler",
    ),
    (
        Cause::FilterMismatch,
        "inputs that have `input.filtered_payload` produced results",
        "set `input.filtered_payload` to a value that the service discards, or fix its filter",
    ),
    (
        Cause::InputLost,
        "the cluster lost acknowledged records of the input topic, which is not the service's fault",
        "check the input topic's replication factor, min.insync.replicas and \
         unclean.leader.election.enable",
    ),
    (
        Cause::Acks0,
        "the producer uses acks=0, so it treats a write as delivered although no broker stored it",
        "set acks=all and enable.idempotence=true, and wait for each acknowledgement",
    ),
    (
        Cause::Acks1,
        "the producer uses acks=1, so a leader acknowledged writes that were not replicated, and \
         they were truncated when the leader changed",
        "set acks=all and enable.idempotence=true, with min.insync.replicas=2 on the topic",
    ),
    (
        Cause::AcknowledgedWriteLost,
        "the cluster acknowledged the service's writes and then lost them",
        "use acks=all, a replication factor of 3, min.insync.replicas=2 and \
         unclean.leader.election.enable=false",
    ),
    (
        Cause::OffsetResetLatest,
        "the consumer starts at the end of a partition that has no committed offset \
         (auto.offset.reset=latest), as in a new group or an added partition",
        "set auto.offset.reset=earliest",
    ),
    (
        Cause::DeadLetterWriteFailed,
        "a write to the dead-letter topic failed, and the service continued past the input",
        "commit only after the dead-letter write is acknowledged; if it fails, retry or exit",
    ),
    (
        Cause::AbortWithoutRewind,
        "the service aborted a transaction and kept consuming, so the aborted inputs were never \
         processed again",
        "after an abort, seek every assigned partition back to its committed offset",
    ),
    (
        Cause::WriteErrorIgnored,
        "a write failed, and the service ignored the delivery error and continued past the input",
        "check the delivery result of every write; on an error, retry or exit without committing \
         or acknowledging the input",
    ),
    (
        Cause::InboxNotAtomic,
        "the service skipped a redelivered input whose first attempt was interrupted, as when an \
         inbox records the id before the result is written",
        "record the id and write the result in one database transaction; publish to Kafka through \
         an outbox",
    ),
    (
        Cause::DroppedOnDependencyError,
        "the service gave up on inputs while requests to a dependency were failing",
        "retry without a limit or write to a dead-letter topic before committing, and make sure \
         that a retry is not skipped as a duplicate",
    ),
    (
        Cause::CommitOnShutdown,
        "on shutdown, the service committed the offsets of inputs that it had not written",
        "on SIGTERM, finish and flush buffered inputs before the last commit, or commit only \
         written ones; closing a consumer commits if enable.auto.commit=true",
    ),
    (
        Cause::DroppedOnRevocation,
        "in a rebalance, the service discarded buffered inputs, and their offsets were committed",
        "in the revocation callback, finish and flush buffered inputs before committing, or \
         commit only written ones and seek back to the rest",
    ),
    (
        Cause::CommitOutOfOrder,
        "inputs of one partition finish out of order, as with asynchronous sends or a worker pool, \
         and the service committed a later offset while an earlier input was unwritten",
        "set enable.auto.commit=false, and commit an offset only when the writes of all earlier \
         inputs of its partition are acknowledged",
    ),
    (
        Cause::CommitBeforeOutput,
        "the service commits an input's offset before its result is written",
        "set enable.auto.commit=false, and commit only after the write is acknowledged; with an \
         outbox, keep each row until then",
    ),
    (
        Cause::DualWrite,
        "the service writes to its store and to Kafka separately (a dual write), and only one of \
         the writes happened",
        "insert the event into an outbox in the same database transaction, and mark it as sent \
         only after Kafka acknowledges it",
    ),
    (
        Cause::AcknowledgedBeforeWrite,
        "the service answers 2xx before the result is written, as in a dual write that publishes \
         in the background",
        "respond only after the write is acknowledged, or after it is committed to an outbox",
    ),
    (
        Cause::StateNotRestored,
        "after an interruption, the counts lack inputs whose offsets were committed",
        "make the state durable before committing offsets, and restore it on assignment",
    ),
    (
        Cause::DuplicateInput,
        "an input arrived twice, as after an upstream retry, and the service processed both copies",
        "deduplicate by the input's id, with a unique key or an inbox; Kafka transactions do not \
         detect this",
    ),
    (
        Cause::RetryWithoutIdempotence,
        "the producer retried a write that the broker had stored, and it is not idempotent",
        "set enable.idempotence=true and acks=all",
    ),
    (
        Cause::ApplicationRetry,
        "after an error, the service repeated a write that had already taken effect",
        "make the write idempotent with a unique key or a transaction, and leave Produce retries \
         to an idempotent producer",
    ),
    (
        Cause::UnfencedZombie,
        "a frozen instance committed its transaction although its partitions had moved to another \
         instance",
        "pass the consumer's current group metadata to sendOffsetsToTransaction, so that the \
         coordinator fences a stale member",
    ),
    (
        Cause::OffsetsOutsideTransaction,
        "the service writes in transactions that do not commit the offsets of their inputs",
        "set enable.auto.commit=false, and pass each input's offset + 1 to \
         sendOffsetsToTransaction in the transaction that writes its output",
    ),
    (
        Cause::StoreOutsideTransaction,
        "Kafka transactions do not cover the store, so a redelivered input was stored again",
        "record each input's id under a unique key, in the same database transaction as its result",
    ),
    (
        Cause::OutputAndCommitNotAtomic,
        "the output and the offset commit are not atomic, so inputs that were written but not \
         committed were processed again",
        "write outputs and offsets in one Kafka transaction (in Kafka Streams, set \
         processing.guarantee=exactly_once_v2), or deduplicate downstream",
    ),
    (
        Cause::StoreAndCommitNotAtomic,
        "the write to the store and the offset commit are not atomic, so a redelivered input was \
         stored again",
        "record each input's id under a unique key, in the same database transaction as its result",
    ),
    (
        Cause::RewindAfterCommit,
        "the service fetched and processed inputs again after their offsets were committed",
        "resume from the group's committed offsets, and never commit or seek to an older offset",
    ),
    (
        Cause::RepublishedAfterRestart,
        "publishing a record and marking it as sent are not atomic, so another process published \
         it again",
        "deduplicate downstream by id; an outbox relay gives at-least-once only",
    ),
    (
        Cause::ReadUncommitted,
        "the consumer uses isolation.level=read_uncommitted, so it processes inputs of aborted \
         transactions",
        "set isolation.level=read_committed",
    ),
    (
        Cause::OutputsReordered,
        "outputs are in a different order than their inputs within a partition",
        "process each partition sequentially, set enable.idempotence=true, and write no later \
         input until a failed write succeeds",
    ),
    (
        Cause::UnknownOutputId,
        "the output topic has ids that no input has",
        "check that `output.id` selects the input's id",
    ),
    (
        Cause::NoProgress,
        "the service stopped making progress although the cluster was healthy",
        "look in the service's log for a blocked handler, an endless retry or a dead consumer \
         thread",
    ),
    (
        Cause::Undetermined,
        "the service's requests do not show the cause",
        "compare the service's log with the history lines that the evidence cites",
    ),
];

// `DESCRIPTIONS` is indexed by discriminant.
const _: () = {
    let mut index = 0;
    while index < DESCRIPTIONS.len() {
        assert!(DESCRIPTIONS[index].0 as usize == index);
        index += 1;
    }
};

impl From<Cause> for Diagnosis {
    fn from(cause: Cause) -> Self {
        let (_, explanation, fix) = DESCRIPTIONS[cause as usize];
        Self { cause, explanation: explanation.to_owned(), fix: fix.to_owned() }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}
