//! Exit codes, from verdicts and expectations.

use ackaudit_checker::history::Guarantee::{self, *};
use ackaudit_checker::history::{ClientCall, Event, Excuse, Expectations, Stage};
use ackaudit_checker::{Anomaly, AnomalyCause, Judgement, judge};

use crate::story::Slot::*;
use crate::story::*;

/// Record 1 was acknowledged, and the log ends up as given.
fn trial(log: &[Slot], unproved: &[Stage]) -> Story {
    Story::new().write(1, 1, 0).log(log).finish_without(unproved).clone()
}

fn judged(story: &Story, [promises, breaks, may_break]: [&[Guarantee]; 3]) -> Judgement {
    let set = |guarantees: &[Guarantee]| guarantees.iter().copied().collect();
    let mut header = story.header.clone();
    header.expectations = Expectations {
        promises: set(promises),
        breaks: set(breaks),
        may_break: set(may_break),
        excuses: Vec::new(),
    };
    judge(&header, &story.verdict())
}

fn exit(story: &Story, expectations: [&[Guarantee]; 3]) -> u8 {
    judged(story, expectations).conclusion.exit_code()
}

#[test]
fn a_promise_passes_fails_or_goes_unproved() {
    assert_eq!(exit(&trial(&[Has(1)], &[]), [&[ExactlyOnce], &[], &[]]), 0);
    assert_eq!(exit(&trial(&[], &[]), [&[ExactlyOnce], &[], &[]]), 1);
    assert_eq!(exit(&trial(&[Has(1)], &[Stage::Landed]), [&[ExactlyOnce], &[], &[]]), 3);
    assert_eq!(exit(&trial(&[Has(1)], &[]), [&[Atomic], &[], &[]]), 3);
}

#[test]
fn a_broken_promise_outranks_an_unproved_one() {
    let judgement = judged(&trial(&[], &[Stage::Landed]), [&[AtLeastOnce, AtMostOnce], &[], &[]]);
    assert_eq!((judgement.broken, judgement.unproved), ([AtLeastOnce].into(), [AtMostOnce].into()));
    assert_eq!(judgement.conclusion.exit_code(), 1);
}

#[test]
fn an_expected_break_must_show_and_a_possible_one_need_not() {
    let (lossy, sound) = (trial(&[], &[]), trial(&[Has(1)], &[]));
    assert_eq!(exit(&lossy, [&[AtLeastOnce], &[AtLeastOnce], &[]]), 0);
    assert_eq!(judged(&sound, [&[], &[AtLeastOnce], &[]]).missing, [AtLeastOnce].into());
    assert_eq!(exit(&sound, [&[], &[AtLeastOnce], &[]]), 3);
    assert_eq!(exit(&sound, [&[AtLeastOnce], &[], &[AtLeastOnce]]), 0);
}

#[test]
fn excusing_half_of_exactly_once_leaves_the_other_half_promised() {
    let (lossy, repeating) = (trial(&[], &[]), trial(&[Has(1), Has(1)], &[]));
    assert_eq!(exit(&repeating, [&[ExactlyOnce], &[AtMostOnce], &[]]), 0);
    assert_eq!(exit(&lossy, [&[ExactlyOnce], &[], &[AtMostOnce]]), 1);
    assert_eq!(exit(&lossy, [&[ExactlyOnce], &[ExactlyOnce], &[]]), 0);
    assert_eq!(exit(&lossy, [&[AtLeastOnce], &[ExactlyOnce], &[]]), 1);
}

#[test]
fn beyond_kafka_nothing_is_promised_but_the_fault_must_land() {
    let beyond = |log: &[Slot], unproved: &[Stage], breaks: &[Guarantee]| {
        let mut story = trial(log, unproved);
        story.header.beyond_kafka = true;
        exit(&story, [&[ExactlyOnce], breaks, &[]])
    };
    assert_eq!(beyond(&[], &[Stage::FlowedAfter], &[AtLeastOnce]), 0);
    assert_eq!(beyond(&[], &[Stage::Landed], &[]), 3);
    assert_eq!(beyond(&[Has(1)], &[], &[AtLeastOnce]), 3);
}

#[test]
fn a_trial_with_no_promises_must_still_take_place() {
    assert_eq!(exit(&trial(&[Has(1)], &[]), [&[]; 3]), 0);
    assert_eq!(exit(&trial(&[Has(1)], &[Stage::Healed]), [&[]; 3]), 3);
    assert_eq!(exit(&Story::new(), [&[]; 3]), 3);
    assert_eq!(exit(Story::new().log(&[]).finish(), [&[]; 3]), 3);
}

/// Judges a trial that has `events`, promises `live`, and excuses it for `anomaly` with `cause`.
fn judge_liveness(events: &[Event], anomaly: Anomaly, cause: AnomalyCause) -> u8 {
    let mut story = Story::new();
    story.write(1, 1, 0);
    for event in events {
        story.event(event.clone());
    }
    story.log(&[Has(1)]).finish();
    let excuse =
        Excuse { guarantees: [Live].into(), anomalies: [anomaly].into(), causes: [cause].into() };
    story.header.expectations = Expectations {
        promises: [Live].into(),
        may_break: [Live].into(),
        excuses: vec![excuse],
        ..Expectations::default()
    };
    judge(&story.header, &story.verdict()).conclusion.exit_code()
}

fn create_hang(call: ClientCall) -> Event {
    Event::Hang { process: 1, call, waited_ms: 10_000 }
}

#[test]
fn an_excuse_covers_only_its_anomaly_and_cause() {
    let events = [create_hang(ClientCall::Poll)];
    assert_eq!(judge_liveness(&events, Anomaly::Stalled, AnomalyCause::PollHang), 0);
    assert_eq!(judge_liveness(&events, Anomaly::Stalled, AnomalyCause::SendOffsetsHang), 1);
    assert_eq!(judge_liveness(&events, Anomaly::StuckTransaction, AnomalyCause::PollHang), 1);
}

#[test]
fn an_unexplained_occurrence_behind_many_excused_ones_breaks_the_promise() {
    let mut events = vec![create_hang(ClientCall::Poll); 50];
    assert_eq!(judge_liveness(&events, Anomaly::Stalled, AnomalyCause::PollHang), 0);
    events.push(Event::NoProgress { control: true, detail: "no sends".into() });
    assert_eq!(judge_liveness(&events, Anomaly::Stalled, AnomalyCause::PollHang), 1);
}

#[test]
fn each_cause_has_the_same_name_in_workloads_and_histories() {
    for (name, cause) in AnomalyCause::NAMES {
        assert_eq!(cause.to_string(), name);
    }
}
