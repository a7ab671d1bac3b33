//! Which inputs are owed, and when their results break a guarantee.

use ackaudit_checker::Anomaly::*;
use ackaudit_checker::history::Guarantee::*;
use ackaudit_checker::history::{Event, ServiceEvent, Stage, Visibility};
use ackaudit_checker::{Cause, CommitOrder, Status};

use super::builder::*;
use crate::story::Slot::{Aborted, Has, Open};
use crate::story::{assert_anomalies, assert_breaks, assert_passes, assert_undecided};

#[test]
fn a_correct_service_holds_only_what_its_history_tests() {
    let verdict = ServiceHistory::new().send([501, 507]).check(&[501, 507], &[]);
    assert_passes(&verdict);
    let statuses = [Ordered, Consistent, Live, Atomic, Isolated].map(|it| verdict.status(it));
    assert_eq!(statuses[..3], [Status::Held; 3]);
    assert_eq!(statuses[3..], [Status::Untested; 2]);

    let stored = ServiceHistory::with_only_store().send(1..=2).check(&[], &[2, 1, 99, 99]);
    assert_passes(&stored);
    assert_eq!([Ordered, Consistent].map(|it| stored.status(it)), [Status::Untested; 2]);
}

#[test]
fn a_missing_output_is_lost_only_once_the_service_caught_up_and_the_read_is_complete() {
    let mut history = ServiceHistory::new();
    history.send(1..=2);
    assert_anomalies(&history.check(&[1], &[]), &[(Unprocessed, 1)]);
    assert_anomalies(&history.check_log(&[Has(1), Aborted(2)], &[]), &[(Unprocessed, 1)]);
    assert_undecided(&history.check_log(&[Has(1), Open(2)], &[]), "still open");
    for stage in [Stage::CaughtUp, Stage::ReadBack, Stage::Healed] {
        history.unproved = vec![stage];
        assert_undecided(&history.check(&[1], &[]), "results are missing for 1 input");
    }
}

#[test]
fn the_topic_and_the_store_are_judged_separately() {
    let mut history = ServiceHistory::new();
    history.send(1..=2).service().has_store = true;
    assert_passes(&history.check(&[1, 2], &[1, 2]));
    assert_breaks(&history.check(&[1, 2], &[1]), &[AtLeastOnce]);
    assert_breaks(&history.check(&[1, 2], &[1, 2, 2]), &[AtMostOnce]);
    assert_breaks(&history.check(&[1, 2, 2], &[1]), &[AtLeastOnce, AtMostOnce]);
    history.unproved = vec![Stage::ReadBack];
    assert_undecided(&history.check(&[1, 2], &[1, 1]), "the final read is incomplete");
}

#[test]
fn fan_out_requires_exactly_outputs_per_input() {
    let mut history = ServiceHistory::new();
    history.send(1..=2).service().outputs_per_input = 2;
    assert_passes(&history.check(&[1, 1, 2, 2], &[]));
    let verdict = history.check(&[1, 1, 1, 2], &[]);
    assert_anomalies(&verdict, &[(Unprocessed, 1), (Reprocessed, 1)]);
    assert_cause(&verdict, AtLeastOnce, Cause::OutputMismatch, "1 output record instead of 2");
    let fix = &verdict.diagnoses[&AtMostOnce].fix;
    for key in ["outputs_per_input", "filtered_payload", "dead_letter_topic"] {
        assert!(fix.contains(key), "{fix}");
    }
}

#[test]
fn a_dead_letter_accounts_for_its_input_in_every_output() {
    let mut history = ServiceHistory::with_dead_letter_topic();
    history.send(1..=2).service().has_store = true;
    assert_breaks(&history.check(&[1], &[1]), &[AtLeastOnce]);
    history.dead_letters = vec![2];
    let verdict = history.check(&[1], &[1]);
    assert_passes(&verdict);
    let tally = verdict.tally;
    assert_eq!((tally.stored, tally.outputs, tally.effects, tally.dead_letters), (2, 1, 1, 1));
}

#[test]
fn nothing_holds_for_a_service_without_results() {
    let mut history = ServiceHistory::with_dead_letter_topic();
    assert_undecided(&history.send(1..=2).check(&[], &[]), "`output.id`");
    history.dead_letters = vec![1, 2];
    let verdict = history.check(&[], &[]);
    assert_undecided(&verdict, "the dead-letter topic has 2 inputs");
    assert!(verdict.guarantees.values().all(|status| *status != Status::Held));

    history.service().has_store = true;
    assert_undecided(&history.check(&[1, 2], &[]), "`output.command`");
}

#[test]
fn filtered_inputs_must_have_no_output_and_padding_at_most_one() {
    let mut history = ServiceHistory::new();
    history.add(ServiceEvent::Filtered { record: 2 }).add(ServiceEvent::Padding { record: 3 });
    history.send(1..=3);
    assert_passes(&history.check(&[1], &[]));
    assert_passes(&history.check(&[1, 3], &[]));
    assert_breaks(&history.check(&[1, 3, 3], &[]), &[AtMostOnce]);
    let verdict = history.check(&[1, 2], &[]);
    assert_cause(&verdict, AtMostOnce, Cause::FilterMismatch, "filtered_payload");
    assert_undecided(&history.check(&[3], &[]), "no input has a result");
}

#[test]
fn the_output_of_an_aborted_input_breaks_only_isolated() {
    let mut history = ServiceHistory::with_dead_letter_topic();
    history.send([1]).send_aborted(2).fetch(1, 0, 1);
    let verdict = history.check(&[1], &[]);
    assert_passes(&verdict);
    assert_eq!([Isolated, Atomic].map(|it| verdict.status(it)), [Status::Held, Status::Untested]);

    let verdict = history.check(&[2, 1, 2], &[]);
    assert_breaks(&verdict, &[Isolated]);
    assert_cause(&verdict, Isolated, Cause::ReadUncommitted, "was aborted");
    history.dead_letters = vec![2];
    assert_cause(&history.check(&[1], &[]), Isolated, Cause::ReadUncommitted, "a dead letter");
}

#[test]
fn an_http_input_of_unknown_outcome_is_owed_once_it_appears_anywhere() {
    let mut history = ServiceHistory::with_http_input();
    history.send([1]).send_with_unknown_outcome(2);
    assert_passes(&history.check(&[1], &[1]));
    let verdict = history.check(&[2, 1], &[1, 2]);
    assert_passes(&verdict);
    assert_eq!(verdict.status(Ordered), Status::Untested);
    assert_anomalies(&history.check(&[1], &[1, 2]), &[(Unprocessed, 1)]);
    assert_anomalies(&history.check(&[1, 2], &[1]), &[(Unprocessed, 1)]);
}

#[test]
fn a_stuck_service_breaks_only_live() {
    let mut history = ServiceHistory::new();
    history.send(1..=2).story.event(Event::NoProgress { control: true, detail: "idle".into() });
    for unproved in [vec![], vec![Stage::CaughtUp]] {
        history.unproved = unproved;
        let verdict = history.check(&[1], &[]);
        assert_breaks(&verdict, &[Live]);
        assert_eq!(verdict.status(AtLeastOnce), Status::Unknown);
        assert_cause(&verdict, Live, Cause::NoProgress, "idle");
    }
}

#[test]
fn an_output_without_an_id_is_neither_a_pass_nor_a_loss() {
    let mut history = ServiceHistory::new();
    history.send(1..=3).story.event(Event::Stored {
        topic: OUTPUT,
        partition: 1,
        offset: 0,
        record: None,
        corrupt: false,
        state: Visibility::Committed,
        producer: None,
    });
    let (topic, partition) = (OUTPUT, 1);
    history.story.event(Event::PartitionEnd {
        topic,
        partition,
        read_to: 1,
        stable: 1,
        log_end: 1,
    });
    let verdict = history.check(&[1, 2], &[]);
    assert_undecided(&verdict, "1 record without an input id");
    assert_eq!(verdict.status(AtMostOnce), Status::Unknown);
    assert_breaks(&history.check(&[1], &[]), &[AtLeastOnce]);
}

#[test]
fn unknown_ids_and_reordered_outputs_are_diagnosed() {
    let mut history = ServiceHistory::new();
    history.send(1..=2);
    assert_cause(&history.check(&[1, 2, 9], &[]), Consistent, Cause::UnknownOutputId, "id 9");
    assert_cause(&history.check(&[2, 1], &[]), Ordered, Cause::OutputsReordered, "record 1");
}

#[test]
fn the_commit_order_is_observed() {
    let get_order = |history: &ServiceHistory| history.check(&[1], &[]).observations?.commit_order;
    let mut fetched = ServiceHistory::new();
    fetched.send([1]).fetch(1, 0, 0);
    assert_eq!(get_order(fetched.clone().produce(1, &[1])), None);
    for (history, expected) in [
        (fetched.clone().produce(1, &[1]).commit(1, 1), CommitOrder::AfterOutput),
        (fetched.clone().commit(1, 1).produce(1, &[1]), CommitOrder::BeforeOutput),
        (fetched.clone().produce(1, &[1]).commit_in_transaction(1, 1), CommitOrder::InTransaction),
        (fetched.clone().commit(1, 1), CommitOrder::Unobserved),
    ] {
        assert_eq!(get_order(history), Some(expected));
    }
}
