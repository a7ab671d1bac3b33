//! The cause of each kind of repeat. In every history, input 1 has two results.

use ackaudit_checker::Cause::{self, *};
use ackaudit_checker::Verdict;
use ackaudit_checker::history::{Action, Decision, Guarantee, Outcome};

use super::builder::*;
use crate::story::Slot::{Aborted, Has};
use crate::story::assert_passes;

fn create_history() -> ServiceHistory {
    let mut history = ServiceHistory::new();
    history.send([1]).fetch(1, 0, 0);
    history
}

#[track_caller]
fn assert_repeat(verdict: &Verdict, cause: Cause, expected_text: &str) {
    assert_cause(verdict, Guarantee::AtMostOnce, cause, expected_text);
}

#[test]
fn a_retry_after_a_lost_response_is_blamed_on_idempotence() {
    let mut history = create_history();
    history.fault(Action::LoseResponse, None).produce_with_outcome(1, &[1], Outcome::Unknown);
    history.produce(1, &[1]).commit(1, 1);
    assert_passes(&history.check(&[1], &[]));
    assert_repeat(&history.check(&[1, 1], &[]), ApplicationRetry, "got no response");
    history.settings.is_idempotent = Some(false);
    assert_repeat(&history.check(&[1, 1], &[]), RetryWithoutIdempotence, "sent the write again");
}

#[test]
fn an_interruption_between_the_output_and_the_commit_repeats_the_input() {
    let mut written = create_history();
    written.produce(1, &[1]).settings.is_idempotent = Some(false);
    let mut crashed = written.clone();
    crashed.crash(1).fetch(2, 0, 0).produce(2, &[1]).commit(2, 1);
    assert_repeat(&crashed.check(&[1, 1], &[]), OutputAndCommitNotAtomic, "was killed");

    let mut rebalanced = written.clone();
    rebalanced.start(2).fault(Action::Join, Some(2)).fetch(2, 0, 0).produce(2, &[1]).commit(2, 1);
    assert_repeat(&rebalanced.check(&[1, 1], &[]), OutputAndCommitNotAtomic, "joined the group");

    written.commit(1, 1).crash(1).fetch(2, 0, 0).produce(2, &[1]);
    assert_repeat(&written.check(&[1, 1], &[]), RewindAfterCommit, "committed offset 1");
}

#[test]
fn kafka_transactions_do_not_cover_the_store() {
    let mut history = create_history();
    history.service().has_store = true;
    history.produce(1, &[1]).crash(1).fetch(2, 0, 0).produce(2, &[1]).commit_in_transaction(2, 1);
    assert_passes(&history.check_log(&[Aborted(1), Has(1)], &[1]));
    let verdict = history.check_log(&[Aborted(1), Has(1)], &[1, 1]);
    assert_repeat(&verdict, StoreOutsideTransaction, "2 stored rows");

    let mut history = ServiceHistory::with_only_store();
    history.send([1]).fetch(1, 0, 0).crash(1).fetch(2, 0, 0).commit(2, 1);
    // This response starts at a batch boundary, before the committed offset.
    history.crash(2).fetch(3, 0, 1);
    assert_repeat(&history.check(&[], &[1, 1]), StoreAndCommitNotAtomic, "was killed");
}

#[test]
fn a_transaction_without_offsets_repeats_its_input() {
    let mut history = create_history();
    history.produce(1, &[1]).end_transaction(1, Decision::Commit).crash(1).fetch(2, 0, 0);
    history.produce(2, &[1]).end_transaction(2, Decision::Commit).commit(2, 1);
    assert_repeat(&history.check(&[1, 1], &[]), OffsetsOutsideTransaction, "without its offset");
}

#[test]
fn a_commit_by_a_frozen_instance_is_an_unfenced_zombie() {
    let mut history = create_history();
    history.fault(Action::Stall, Some(1)).start(2).fault(Action::Join, Some(2));
    history.fetch(2, 0, 0).produce(2, &[1]);
    history.commit_in_transaction(2, 1).fault(Action::Wake, Some(1));
    history.produce(1, &[1]).commit_in_transaction(1, 1);
    assert_repeat(&history.check(&[1, 1], &[]), UnfencedZombie, "was frozen");
}

#[test]
fn a_duplicate_input_must_be_deduplicated() {
    let mut history = create_history();
    history.fault(Action::DuplicateInput, None).send([1]).fetch(1, 1, 1).produce(1, &[1]);
    assert_passes(&history.check(&[1], &[]));
    assert_repeat(&history.produce(1, &[1]).check(&[1, 1], &[]), DuplicateInput, "sent twice");
}

#[test]
fn an_outbox_relay_publishes_again_after_a_crash() {
    let mut history = ServiceHistory::with_http_input();
    history.send([1]).produce(1, &[1]).crash(1).produce(2, &[1]);
    assert_repeat(&history.check(&[1, 1], &[1]), RepublishedAfterRestart, "was killed");
}

#[test]
fn a_retry_after_a_dependency_error_repeats_the_row() {
    let mut history = ServiceHistory::with_only_store();
    history.send([1]).fetch(1, 0, 0).fault(Action::DependencyDown, None);
    history.fault(Action::DependencyUp, None).commit(1, 1);
    assert_repeat(&history.check(&[], &[1, 1]), ApplicationRetry, "dependency");
}

#[test]
fn undeclared_fan_out_is_not_blamed_on_a_fault() {
    let mut history = create_history();
    history.produce(1, &[1]).produce(1, &[1]).commit(1, 1).crash(1);
    assert_repeat(&history.check(&[1, 1], &[]), OutputMismatch, "no fault");
}
