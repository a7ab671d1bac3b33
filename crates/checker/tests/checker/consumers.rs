//! Stories of a consumer group and its effects, each anomaly beside a legal near miss.

use ackaudit_checker::Anomaly::*;
use ackaudit_checker::Status;
use ackaudit_checker::history::{Action, Event, Exit, Guarantee, Product, Role, Stage};

use crate::story::Slot::*;
use crate::story::*;

const INPUT: [Slot; 3] = [Has(1), Has(2), Has(3)];

/// Process 1 has written records 1 to 3.
fn fed() -> Story {
    let mut story = Story::of(Product::Effects, &["orders"]);
    story.write(1, 1, 0).write(1, 2, 1).write(1, 3, 2);
    story
}

#[test]
fn a_crash_between_commit_and_effect_skips_the_record() {
    let mut story = fed();
    story.handle(2, 1, 0).poll(2, 2, 1).commit_offset(2, 2).stop(2, Exit::Killed).handle(3, 3, 2);
    let verdict = story.log(&INPUT).rows().group_at(3).check();
    assert_anomalies(&verdict, &[(Unprocessed, 1)]);
    assert_breaks(&verdict, &[Guarantee::AtLeastOnce]);
    assert_eq!(
        sentence(&verdict, Unprocessed),
        "record 2, at offset 1 of partition 0, has no effect, though the group has moved on to \
         offset 3; the consumer committed offset 2 ahead of the effect; process 2 was killed with \
         the record in hand"
    );
}

#[test]
fn a_group_that_is_merely_behind_has_skipped_nothing() {
    let mut story = fed();
    story.handle(2, 1, 0).stop(2, Exit::Closed).log(&INPUT).rows().group_at(1);
    assert_undecided(&story.clone().finish_without(&[Stage::CaughtUp]).verdict(), "catch up");
    // Even the trial's own word that it caught up is no pass.
    assert_undecided(&story.check(), "may yet come to 2 records");
}

#[test]
fn a_record_that_a_live_member_holds_may_yet_take_effect() {
    let mut story = fed();
    story.handle(2, 1, 0).poll(2, 2, 1).commit_offset(2, 2).handle(3, 3, 2);
    assert_undecided(&story.log(&INPUT).rows().group_at(3).check(), "record 2 at offset 1");
}

#[test]
fn a_member_that_went_on_to_a_later_record_holds_nothing() {
    let mut story = fed();
    story.handle(2, 1, 0).poll(2, 2, 1).handle(2, 3, 2).log(&INPUT).rows();
    assert_says(&story.clone().check(), Unprocessed, "went on to record 3 at offset 2");
    assert_undecided(&story.finish_without(&[Stage::CaughtUp]).verdict(), "catch up");
}

#[test]
fn an_unread_database_proves_no_skip() {
    let mut story = fed();
    story.log(&INPUT).group_at(3).finish_without(&[Stage::ReadBack]);
    assert_undecided(&story.verdict(), "final read is incomplete");
}

#[test]
fn the_rows_are_judged_and_not_the_reports_of_them() {
    let mut story = fed();
    story.handle(2, 1, 0).poll(2, 2, 1).stop(2, Exit::Killed).handle(3, 3, 2).log(&INPUT).rows();
    story.event(Event::Row { record: 2, process: 2, partition: 0, offset: 1 });
    assert_passes(&story.group_at(3).check());
}

#[test]
fn a_crash_between_effect_and_commit_repeats_unless_an_inbox_absorbs_it() {
    let after = |absorbed| {
        let mut story = fed();
        story.handle(2, 1, 0).commit_offset(2, 1).handle(2, 2, 1).stop(2, Exit::Killed);
        story.poll(3, 2, 1).effect(3, 2, 1, absorbed).handle(3, 3, 2).commit_offset(3, 3);
        story.log(&INPUT).rows().group_at(3).check()
    };
    assert_passes(&after(true));
    assert_eq!((after(true).tally.effects, after(true).tally.absorbed), (3, 1));
    assert_anomalies(&after(false), &[(Reprocessed, 1)]);
    assert_eq!(
        sentence(&after(false), Reprocessed),
        "record 2 took effect twice, by process 2 and by process 3; process 2 was killed while \
         offset 1 was uncommitted"
    );
}

#[test]
fn a_stalled_member_repeats_what_its_successor_did() {
    let mut story = fed();
    story.handle(2, 1, 0).poll(2, 2, 1).fault(Action::Stall, &[], Some(2));
    story.handle(3, 2, 1).handle(3, 3, 2).effect(2, 2, 1, false).revoke(2);
    let verdict = story.log(&INPUT).rows().group_at(3).check();
    assert_says(&verdict, Reprocessed, "process 2 stalled, and its partition was revoked while");
}

#[test]
fn a_duplicate_send_breaks_nothing_unless_it_takes_effect_twice() {
    let after = |absorbed| {
        let mut story = Story::of(Product::Effects, &["orders"]);
        story.write(1, 1, 1).handle(2, 1, 0).poll(2, 1, 1).effect(2, 1, 1, absorbed);
        story.log(&[Has(1), Has(1)]).rows().group_at(2).check()
    };
    assert_anomalies(&after(true), &[(Duplicate, 1)]);
    assert_eq!(after(true).status(Guarantee::ExactlyOnce), Status::Held);
    assert_anomalies(&after(false), &[(Duplicate, 1), (Reprocessed, 1)]);
    assert_says(
        &after(false),
        Reprocessed,
        "it was a duplicate send: record 1 is in the log twice",
    );
}

#[test]
fn a_lost_input_breaks_delivery_only_if_it_never_took_effect() {
    let mut story = fed();
    story.handle(2, 1, 0).handle(2, 2, 1);
    let harmless = story.clone().handle(2, 3, 2).log(&[Has(1)]).rows().check();
    assert_anomalies(&harmless, &[(LostWrite, 2)]);
    assert_breaks(&harmless, &[]);

    let harmful = story.log(&[Has(1)]).rows().check();
    assert_breaks(&harmful, &[Guarantee::AtLeastOnce]);
    assert_eq!(harmful.anomalies[&LostWrite].evidence[0].records, [3]);
}

/// Records 1 to 3 are judged in the log, while process 2 reads along.
fn watched() -> Story {
    let mut story = fed();
    story.header.result = Product::Records;
    story
}

#[test]
fn a_poll_that_passes_a_committed_record_is_a_skip() {
    let verdict = watched().poll(2, 1, 0).poll(2, 3, 2).log(&INPUT).check();
    assert_anomalies(&verdict, &[(PollSkip, 1)]);
    assert_breaks(&verdict, &[Guarantee::Consistent]);
    assert_says(&verdict, PollSkip, "it missed 1 record, ending with record 2");
    assert_anomalies(&watched().seek(2, 0).poll(2, 2, 1).log(&INPUT).check(), &[(PollSkip, 1)]);
}

#[test]
fn a_poll_that_goes_back_is_nonmonotonic() {
    let verdict = watched().poll(2, 1, 0).poll(2, 2, 1).poll(2, 2, 1).log(&INPUT).check();
    assert_anomalies(&verdict, &[(NonmonotonicPoll, 1)]);
}

#[test]
fn a_rebalance_or_a_seek_makes_any_move_legal() {
    let mut story = watched();
    story.poll(2, 1, 0).revoke(2).assign(2).poll(2, 3, 2).assign(2).poll(2, 1, 0);
    assert_passes(&story.seek(2, 2).poll(2, 3, 2).seek(2, 0).poll(2, 1, 0).log(&INPUT).check());
}

#[test]
fn the_harness_polls_as_it_likes() {
    let mut story = watched();
    story.start(2, Role::Harness, None).poll(2, 1, 0).poll(2, 3, 2).poll(2, 1, 0);
    assert_passes(&story.log(&INPUT).check());
}
