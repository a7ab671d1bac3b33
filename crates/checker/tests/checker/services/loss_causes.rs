//! The cause of each kind of loss. In every history, input 1 is handled and input 2 is lost.

use ackaudit_checker::Cause::{self, *};
use ackaudit_checker::Verdict;
use ackaudit_checker::history::{Action, Decision, Exit, Guarantee, Outcome, ServiceEvent};

use super::builder::*;
use crate::story::Slot::{Aborted, Has, Marker};
use crate::story::assert_passes;

/// Adds three inputs, which process 1 fetches, and of which it completes the first.
fn add_inputs(mut history: ServiceHistory) -> ServiceHistory {
    history.send(1..=3).fetch(1, 0, 2);
    if history.story.header.topics.len() > 1 {
        history.produce(1, &[1]);
    }
    history.commit(1, 1);
    history
}

#[track_caller]
fn assert_loss(verdict: &Verdict, cause: Cause, expected_text: &str) {
    assert_cause(verdict, Guarantee::AtLeastOnce, cause, expected_text);
}

#[test]
fn a_delivered_write_that_is_not_in_the_log_is_blamed_on_acks() {
    let mut history = add_inputs(ServiceHistory::new());
    history.story.fault(Action::Isolate, &[2], None);
    history.produce(1, &[2]).commit(1, 2).fault(Action::Heal, None).produce(1, &[3]).commit(1, 3);
    assert_passes(&history.check(&[1, 2, 3], &[]));
    for (acks, cause) in [(0, Acks0), (1, Acks1), (-1, AcknowledgedWriteLost)] {
        history.settings.acks = Some(acks);
        assert_loss(&history.check(&[1, 3], &[]), cause, "while that broker was isolated");
    }
}

#[test]
fn acks_is_not_blamed_for_a_record_that_was_never_written() {
    let mut history = add_inputs(ServiceHistory::new());
    history.commit(1, 2).crash(1).fetch(2, 2, 2).produce(2, &[3]).commit(2, 3);
    for acks in [0, 1] {
        history.settings.acks = Some(acks);
        assert_loss(&history.check(&[1, 3], &[]), CommitBeforeOutput, "committed offset 2 before");
    }
}

#[test]
fn a_rejected_write_is_ignored_only_if_the_service_continues() {
    let start = add_inputs(ServiceHistory::new());
    let mut ignoring = start.clone();
    ignoring.reject(1, OUTPUT, 2).produce(1, &[3]).commit(1, 3);
    assert_loss(&ignoring.check(&[1, 3], &[]), WriteErrorIgnored, "MESSAGE_TOO_LARGE");

    let mut exiting = start.clone();
    exiting.commit(1, 2).reject(1, OUTPUT, 2).story.stop(1, Exit::Failed);
    exiting.start(2).fetch(2, 2, 2).produce(2, &[3]).commit(2, 3);
    assert_loss(&exiting.check(&[1, 3], &[]), CommitBeforeOutput, "exited with an error");

    let mut timing_out = start.clone();
    timing_out.story.fault(Action::Kill, &[2], None);
    timing_out.commit(1, 2).produce(1, &[3]).commit(1, 3);
    assert_loss(&timing_out.check(&[1, 3], &[]), WriteErrorIgnored, "no write reached a broker");
}

#[test]
fn an_aborted_output_is_blamed_on_the_missing_rewind_or_on_the_separate_commit() {
    let output_log = [Has(1), Marker, Aborted(2), Marker, Has(3), Marker];
    let start = add_inputs(ServiceHistory::new());
    let mut continuing = start.clone();
    continuing.produce(1, &[2]).add_commit(1, 2, true).end_transaction(1, Decision::Abort);
    continuing.produce(1, &[3]).commit_in_transaction(1, 3);
    assert_loss(&continuing.check_log(&output_log, &[]), AbortWithoutRewind, "committed offset 3");

    let mut separate = start.clone();
    separate.produce(1, &[2]).commit(1, 2).crash(1).fetch(2, 2, 2).produce(2, &[3]).commit(2, 3);
    separate.end_transaction(2, Decision::Commit);
    let verdict = separate.check_log(&output_log, &[]);
    assert_loss(&verdict, OffsetsOutsideTransaction, "outside the transaction");
}

#[test]
fn a_commit_that_follows_a_later_write_is_out_of_order() {
    let mut history = add_inputs(ServiceHistory::new());
    history.produce(1, &[3]).commit(1, 3).crash(1);
    assert_loss(&history.check(&[1, 3], &[]), CommitOutOfOrder, "the later record 3");

    let mut history = add_inputs(ServiceHistory::new());
    history.commit(1, 3).produce(1, &[3]).produce_with_outcome(1, &[2], Outcome::Failed).crash(1);
    assert_loss(&history.check(&[1, 3], &[]), CommitBeforeOutput, "never reached broker 2");
}

#[test]
fn a_commit_after_sigterm_is_a_commit_on_shutdown() {
    let start = add_inputs(ServiceHistory::new());
    let mut history = start.clone();
    history.fault(Action::Terminate, Some(1)).commit(1, 3).story.stop(1, Exit::Closed);
    assert_loss(&history.check(&[1], &[]), CommitOnShutdown, "SIGTERM");

    let mut history = start.clone();
    history.commit(1, 3).fault(Action::Terminate, Some(1)).story.stop(1, Exit::Closed);
    assert_loss(&history.check(&[1], &[]), CommitBeforeOutput, "SIGTERM");
}

#[test]
fn a_loss_without_an_exit_in_a_rebalance_is_blamed_on_the_revocation() {
    let mut history = add_inputs(ServiceHistory::new());
    history.start(2).fault(Action::Join, Some(2)).commit(1, 2).fetch(2, 2, 2).produce(2, &[3]);
    // The kill that ends the trial is not a cause.
    history.commit(2, 3).heal().crash(1);
    assert_loss(&history.check(&[1, 3], &[]), DroppedOnRevocation, "joined the group");
}

#[test]
fn a_reset_past_the_input_is_blamed_on_auto_offset_reset() {
    let reset = |process, offset| ServiceEvent::OffsetReset { process, partition: 0, offset };
    let mut history = ServiceHistory::new();
    history.add(reset(1, 0)).send(1..=2).fetch(1, 0, 1).produce(1, &[1]);
    let (mut from_start, mut committing) = (history.clone(), history.clone());
    history.produce_with_outcome(1, &[2], Outcome::Failed).crash(1).add(reset(2, 2));
    history.send([3]).fetch(2, 2, 2).produce(2, &[3]).commit(2, 3);
    assert_loss(&history.check(&[1, 3], &[]), OffsetResetLatest, "started at offset 2");

    // The successor commits the position that it was reset to, and never fetches the input.
    committing.crash(1).commit(2, 2);
    assert_loss(&committing.check(&[1], &[]), OffsetResetLatest, "started at offset 2");

    from_start.commit(1, 2).crash(1);
    assert_loss(&from_start.check(&[1], &[]), CommitBeforeOutput, "was killed");
}

#[test]
fn a_record_committed_during_an_outage_was_dropped() {
    let mut history = add_inputs(ServiceHistory::with_only_store());
    history.fault(Action::DependencyDown, None).commit(1, 2).fault(Action::DependencyUp, None);
    history.commit(1, 3);
    assert_loss(&history.check(&[], &[1, 3]), DroppedOnDependencyError, "dependency");

    let mut history = add_inputs(ServiceHistory::with_only_store());
    history.fault(Action::DependencyDown, None).commit(1, 2).story.stop(1, Exit::Failed);
    history.fault(Action::DependencyUp, None).start(2).fetch(2, 2, 2).commit(2, 3);
    assert_loss(&history.check(&[], &[1, 3]), CommitBeforeOutput, "exited with an error");

    let mut history = add_inputs(ServiceHistory::with_dead_letter_topic());
    history.fault(Action::DependencyDown, None).reject(1, DEAD_LETTER, 2).commit(1, 2);
    history.fault(Action::DependencyUp, None).produce(1, &[3]).commit(1, 3);
    assert_loss(&history.check(&[1, 3], &[]), DeadLetterWriteFailed, "the dead-letter write");
}

#[test]
fn a_skipped_redelivery_is_blamed_on_the_inbox() {
    let mut history = add_inputs(ServiceHistory::with_only_store());
    history.story.header.nemesis = "crash-at-dependency".into();
    history.crash(1).fetch(2, 1, 2).commit(2, 2).crash(2).fetch(3, 2, 2).commit(3, 3);
    assert_loss(&history.check(&[], &[1, 3]), InboxNotAtomic, "killed at a dependency request");

    let mut history = add_inputs(ServiceHistory::new());
    history.produce_with_outcome(1, &[2], Outcome::Failed).crash(1).fetch(2, 1, 2);
    history.produce(2, &[3]).commit(2, 3).crash(2);
    assert_loss(&history.check(&[1, 3], &[]), InboxNotAtomic, "without writing its result");

    // Process 1 never started on the record, and process 2 committed it too early.
    let mut history = add_inputs(ServiceHistory::new());
    history.crash(1).fetch(2, 1, 2).commit(2, 3).crash(2);
    assert_loss(&history.check(&[1], &[]), CommitBeforeOutput, "process 2 was killed");
}

#[test]
fn http_losses_are_dual_writes_or_early_responses() {
    let mut history = ServiceHistory::with_http_input();
    history.send(1..=2).produce(1, &[1]).produce_with_outcome(1, &[2], Outcome::Failed).crash(1);
    assert_loss(&history.check(&[1], &[1, 2]), DualWrite, "the store has its result");
    assert_loss(&history.check(&[1], &[1]), AcknowledgedBeforeWrite, "answered 2xx");
}

#[test]
fn an_undeclared_filter_is_not_blamed_on_commits() {
    let mut history = add_inputs(ServiceHistory::new());
    history.produce(1, &[3]).commit(1, 3);
    assert_loss(&history.check(&[1, 3], &[]), OutputMismatch, "no fault");

    // Record 2 alone would look like a worker pool's loss, but record 4 met no fault.
    history.crash(1).heal().send([4]).fetch(2, 3, 3).commit(2, 4);
    let verdict = history.check(&[1, 3], &[]);
    assert_loss(&verdict, OutputMismatch, "record 2");
    assert!(!verdict.diagnoses[&Guarantee::AtLeastOnce].explanation.contains("commit"));
}

#[test]
fn losses_that_only_follow_a_fault_are_not_a_mismatch() {
    let mut history = ServiceHistory::new();
    history.send([1]).fetch(1, 0, 0).produce(1, &[1]).commit(1, 1);
    history.fault(Action::RejectWrites, None).fault(Action::AcceptWrites, None).heal();
    history.send(2..=3).fetch(1, 1, 2).commit(1, 3);
    assert_loss(&history.check(&[1], &[]), WriteErrorIgnored, "no write reached a broker");
}

#[test]
fn an_input_that_the_cluster_lost_is_not_blamed_on_the_service() {
    let mut history = add_inputs(ServiceHistory::new());
    history.crash(1).input_log.truncate(1);
    assert_loss(&history.check(&[1], &[]), InputLost, "no longer has it");
}

#[test]
fn the_evidence_starts_with_the_most_frequent_cause() {
    let mut history = ServiceHistory::new();
    history.send(1..=4).fetch(1, 0, 3).produce(1, &[1]).reject(1, OUTPUT, 2).commit(1, 4).crash(1);
    assert_loss(&history.check(&[1], &[]), CommitBeforeOutput, "record 3 ");
}
