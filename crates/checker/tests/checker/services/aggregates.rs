//! Services whose result is a count for each key.

use ackaudit_checker::Anomaly::*;
use ackaudit_checker::history::Guarantee::*;
use ackaudit_checker::history::{Event, ServiceEvent, Stage, Visibility};
use ackaudit_checker::{Cause, Status, Verdict};

use super::builder::*;
use crate::story::Slot::Marker;
use crate::story::{assert_anomalies, assert_breaks, assert_passes, assert_undecided};

/// Returns a history in which key 1 has one input, and key 2 has two and receives any later ones.
fn create_history() -> ServiceHistory {
    let mut history = ServiceHistory::new();
    history.service().is_aggregate = true;
    history.story.keyed(1);
    history.send([1]).story.keyed(2);
    history.send(2..=3).fetch(1, 0, 2);
    history
}

/// Checks `history` with the right count for key 1, and `count` for key 2.
fn check_count(history: &ServiceHistory, count: u64) -> Verdict {
    let mut history = history.clone();
    let (record, corrupt, state, producer) = (None, false, Visibility::Committed, None);
    let (topic, partition, offset) = (OUTPUT, 0, 0);
    history.story.event(Event::Stored {
        topic,
        partition,
        offset,
        record,
        corrupt,
        state,
        producer,
    });
    history.add(ServiceEvent::Count { key: 1, count: 1, is_stored: false });
    if count > 0 {
        history.add(ServiceEvent::Count { key: 2, count, is_stored: false });
    }
    history.check_log(&[Marker], &[])
}

#[test]
fn each_count_must_equal_the_inputs_of_its_key() {
    let mut history = create_history();
    let verdict = check_count(&history, 2);
    assert_passes(&verdict);
    assert_eq!([Ordered, Consistent].map(|it| verdict.status(it)), [Status::Untested; 2]);
    assert_anomalies(&check_count(&history, 0), &[(Unprocessed, 2)]);
    assert_anomalies(&check_count(&history, 5), &[(Reprocessed, 3)]);
    assert_cause(
        &check_count(&history, 1),
        AtLeastOnce,
        Cause::OutputMismatch,
        "key 2 has 2 inputs",
    );
    assert_undecided(&history.check(&[], &[]), "`output.count`");
    history.unproved = vec![Stage::CaughtUp];
    assert_undecided(&check_count(&history, 1), "a count is too low");
}

#[test]
fn padding_and_unknown_outcomes_widen_the_legal_range() {
    let mut history = create_history();
    history.add(ServiceEvent::Padding { record: 4 }).send([4]).send_with_unknown_outcome(5);
    (2..=4).for_each(|count| assert_passes(&check_count(&history, count)));
    assert_breaks(&check_count(&history, 1), &[AtLeastOnce]);
    assert_breaks(&check_count(&history, 5), &[AtMostOnce]);
}

#[test]
fn an_excess_within_the_aborted_inputs_breaks_only_isolated() {
    let mut history = create_history();
    history.send_aborted(4);
    assert_eq!(check_count(&history, 2).status(Isolated), Status::Held);
    assert_breaks(&check_count(&history, 3), &[Isolated]);
    let verdict = check_count(&history, 4);
    assert_breaks(&verdict, &[AtMostOnce]);
    assert_eq!(verdict.status(Isolated), Status::Unknown);

    // The third input may be the padding or the aborted one.
    history.add(ServiceEvent::Padding { record: 5 }).send([5]);
    assert_eq!(check_count(&history, 3).status(Isolated), Status::Unknown);
    history.settings.is_read_committed = Some(true);
    assert_eq!(check_count(&history, 3).status(Isolated), Status::Held);
}

#[test]
fn the_stored_count_is_judged_separately() {
    let mut history = create_history();
    history.service().has_store = true;
    history.add(ServiceEvent::Count { key: 1, count: 1, is_stored: true });
    assert_breaks(&check_count(&history, 2), &[AtLeastOnce]);
    history.add(ServiceEvent::Count { key: 2, count: 2, is_stored: true });
    assert_passes(&check_count(&history, 2));
}

#[test]
fn wrong_counts_after_a_crash_are_diagnosed() {
    let mut history = create_history();
    history.commit(1, 1).crash(1).fetch(2, 1, 2).commit(2, 3);
    let verdict = check_count(&history, 3);
    assert_cause(&verdict, AtMostOnce, Cause::OutputAndCommitNotAtomic, "was killed");
    assert_cause(&check_count(&history, 1), AtLeastOnce, Cause::StateNotRestored, "was killed");
}
