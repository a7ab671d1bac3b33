//! Stories of transactions, each anomaly beside a legal near miss.

use ackaudit_checker::Anomaly::*;
use ackaudit_checker::history::{
    Action, Decision, Event, Exit, Guarantee, Outcome, Product, Role, Stage,
};
use ackaudit_checker::{Status, Verdict};

use crate::story::Slot::*;
use crate::story::*;

/// Process 1 has committed record 1, and has written 2 and 3 to two topics in a second transaction.
fn ordering() -> Story {
    let mut story = Story::new();
    story.begin(1).write(1, 1, 0).commit(1);
    story.begin(1).write(1, 2, 2).at(1, 0).write(1, 3, 0).at(0, 0);
    story
}

fn ends_with(story: &mut Story, order: Slot, stock: Slot) -> Verdict {
    story.at(0, 0).log(&[Has(1), Marker, order, Marker]).at(1, 0).log(&[stock, Marker]).check()
}

#[test]
fn whole_transactions_pass_whatever_their_outcome() {
    let committed = ends_with(ordering().commit(1), Has(2), Has(3));
    assert_passes(&committed);
    assert_eq!(committed.status(Guarantee::Atomic), Status::Held);
    assert_eq!(committed.status(Guarantee::Isolated), Status::Untested);

    let aborted = ends_with(ordering().abort(1), Aborted(2), Aborted(3));
    assert_passes(&aborted);
    assert_eq!((aborted.tally.acknowledged, aborted.tally.aborted_records), (1, 2));

    let mut unknown = ordering();
    unknown.end(1, Decision::Commit, Outcome::Unknown);
    assert_passes(&ends_with(&mut unknown.clone(), Aborted(2), Aborted(3)));
    // The abort found nothing to abort.
    assert_passes(&ends_with(unknown.abort(1), Has(2), Has(3)));
}

#[test]
fn a_late_abort_takes_half_of_a_committed_transaction() {
    let mut story = ordering();
    let verdict =
        ends_with(story.fault(Action::DeliverLate, &[], Some(1)).commit(1), Aborted(2), Has(3));
    assert_anomalies(&verdict, &[(TornTransaction, 1), (LostWrite, 1)]);
    assert_breaks(&verdict, &[Guarantee::Atomic, Guarantee::AtLeastOnce]);
    assert_eq!(
        sentence(&verdict, TornTransaction),
        "transaction 2 was committed, yet it is partly lost: record 3 is visible at offset 0 of \
         partition 0 of stock, but record 2 in partition 0 of orders is not: the log has it as \
         aborted; an earlier transaction's EndTxn arrived late and ended this one, which Kafka \
         allows for a client without transaction V2 (KAFKA-17754)"
    );
}

#[test]
fn a_late_commit_shows_half_of_an_aborted_transaction() {
    let verdict = ends_with(ordering().abort(1), Has(2), Aborted(3));
    assert_anomalies(&verdict, &[(TornTransaction, 1)]);
    assert_says(&verdict, TornTransaction, "was aborted, yet it is partly visible");
    assert!(!sentence(&verdict, TornTransaction).contains("KAFKA"));
}

#[test]
fn a_skipped_marker_is_blamed_only_where_it_can_be_the_cause() {
    let blame = |version: &str, partition, also: fn(&mut Story)| {
        let mut story = ordering();
        story.header.kafka_version = version.to_owned();
        also(story.commit(1));
        story.event(Event::Leadership { topic: 0, partition, leader: None, epoch: 1, isr: vec![] });
        let verdict = ends_with(&mut story, Aborted(2), Has(3));
        assert_anomalies(&verdict, &[(TornTransaction, 1), (LostWrite, 1)]);
        sentence(&verdict, TornTransaction).split_once("; ").map(|(_, cause)| cause.to_owned())
    };
    assert_eq!(
        blame("4.3.2", 0, |_| ()).unwrap(),
        "a partition had no leader at the time, and Kafka 4.3 then skips its marker and lets the \
         next one decide (KAFKA-20734)"
    );
    assert_eq!(blame("4.2.2", 0, |_| ()), None);
    assert_eq!(blame("4.4.0", 1, |_| ()), None);
    assert_eq!(blame("4.4.0", 0, |story| _ = story.fault(Action::Wipe, &[1], None)), None);
    const SWITCH: &str = "broker.ackaudit.skip.leaderless.markers";
    assert_eq!(blame("4.4", 0, |story| _ = story.set(SWITCH, "false")), None);
}

#[test]
fn a_transaction_that_was_never_committed_must_not_show() {
    let mut story = ordering();
    story.stop(1, Exit::Killed);
    let rolled_back = ends_with(&mut story.clone(), Aborted(2), Aborted(3));
    assert_passes(&rolled_back);
    assert_eq!(rolled_back.tally.transactions_rolled_back, 1);
    assert_anomalies(&ends_with(&mut story, Has(2), Has(3)), &[(TornTransaction, 1)]);
}

#[test]
fn an_unknown_outcome_is_still_all_or_nothing() {
    let mut story = ordering();
    story.call(1, Decision::Commit);
    assert_anomalies(&ends_with(&mut story, Has(2), Aborted(3)), &[(TornTransaction, 1)]);

    let mut story = ordering();
    story.send(1, 4).fail(1, 4, true).call(1, Decision::Commit);
    assert_passes(&ends_with(&mut story, Has(2), Has(3)));
}

#[test]
fn a_committed_transaction_that_is_wholly_gone_is_lost_and_not_torn() {
    assert_anomalies(&ends_with(ordering().commit(1), Aborted(2), Aborted(3)), &[(LostWrite, 2)]);
}

#[test]
fn a_transaction_left_open_is_stuck_only_if_it_was_decided() {
    let verdict = ends_with(ordering().commit(1), Has(2), Open(3));
    assert_anomalies(&verdict, &[(StuckTransaction, 1)]);
    assert_breaks(&verdict, &[Guarantee::Live]);
    assert_eq!(verdict.status(Guarantee::Atomic), Status::Unknown);
    assert_undecided(&ends_with(&mut ordering(), Open(2), Open(3)), "still open at offset 2");
}

#[test]
fn a_stuck_transaction_is_blamed_on_a_kill_only_if_that_left_no_leader() {
    let is_blamed = |killed: &[_]| {
        let mut story = ordering();
        story.header.kafka_version = "4.4.0".to_owned();
        let isr = vec![1, 2];
        story.event(Event::Leadership { topic: 1, partition: 0, leader: Some(1), epoch: 0, isr });
        let verdict = ends_with(story.commit(1).fault(Action::Kill, killed, None), Has(2), Open(3));
        sentence(&verdict, StuckTransaction).contains("KAFKA-20734")
    };
    assert!(is_blamed(&[0, 1, 2]));
    assert!(!is_blamed(&[1, 3]));
}

#[test]
fn the_application_must_not_read_an_aborted_or_open_transaction() {
    let mut story = ordering();
    story.set("consumer.isolation.level", "read_uncommitted").poll(2, 2, 2);
    let aborted = ends_with(story.clone().abort(1), Aborted(2), Aborted(3));
    assert_anomalies(&aborted, &[(AbortedRead, 1)]);
    assert_breaks(&aborted, &[Guarantee::Isolated]);
    assert_says(&aborted, AbortedRead, "2 was aborted; its isolation.level is read_uncommitted");
    assert_anomalies(&ends_with(story.commit(1), Has(2), Has(3)), &[(PrecommittedRead, 1)]);
}

#[test]
fn a_reader_may_see_a_commit_before_its_producer_does() {
    let mut story = ordering();
    story.call(1, Decision::Commit).poll(2, 1, 0).poll(2, 2, 2);
    let verdict = ends_with(story.returns(1, Decision::Commit, Outcome::Ok), Has(2), Has(3));
    assert_passes(&verdict);
    assert_eq!(verdict.status(Guarantee::Isolated), Status::Held);
}

#[test]
fn the_harness_may_read_anything() {
    let mut story = ordering();
    story.start(2, Role::Harness, None).poll(2, 2, 2).abort(1);
    assert_passes(&ends_with(&mut story, Aborted(2), Aborted(3)));
}

/// Process 1 holds a transactional id, and has an open transaction with record 1 in it.
fn holder() -> Story {
    let mut story = Story::new();
    story.start(1, Role::Application, Some("id")).event(Event::Initialized { process: 1 });
    story.begin(1).write(1, 1, 0);
    story
}

fn usurp(story: &mut Story) -> &mut Story {
    story.start(2, Role::Application, Some("id")).event(Event::Initialized { process: 2 })
}

#[test]
fn a_zombie_must_not_commit() {
    let verdict = usurp(&mut holder()).commit(1).log(&[Has(1), Marker]).check();
    assert_anomalies(&verdict, &[(UnfencedCommit, 1)]);
    assert_breaks(&verdict, &[Guarantee::Atomic]);

    let mut story = holder();
    story.event(Event::Identity { process: 1, producer_id: 7, epoch: 0 });
    usurp(&mut story).event(Event::Identity { process: 2, producer_id: 7, epoch: 2 });
    story.end(1, Decision::Commit, Outcome::Unknown).begin(2).write(2, 2, 2).commit(2);
    let verdict = story.log(&[Aborted(1), Marker, Has(2), Marker]).check();
    assert_passes(&verdict);
    assert_eq!((verdict.tally.fenced_commits, verdict.tally.producer_ids_kept), (1, 1));
}

#[test]
fn a_commit_may_race_the_takeover_or_be_empty() {
    let mut story = holder();
    usurp(story.call(1, Decision::Commit)).returns(1, Decision::Commit, Outcome::Ok);
    assert_passes(&story.begin(1).commit(1).log(&[Has(1), Marker]).check());
}

#[test]
fn of_two_producers_that_start_together_either_may_win() {
    let mut story = Story::new();
    story.start(1, Role::Application, Some("id")).start(2, Role::Application, Some("id"));
    story.event(Event::Initialized { process: 1 }).event(Event::Initialized { process: 2 });
    assert_passes(&story.begin(1).write(1, 1, 0).commit(1).log(&[Has(1), Marker]).check());
}

#[test]
fn interleaved_writes_are_a_cycle_that_breaks_nothing() {
    let mut story = Story::new();
    story.begin(1).begin(2).write(1, 1, 0).write(2, 2, 1);
    assert_passes(&story.clone().commit(1).commit(2).log(&[Has(1), Has(2)]).check());

    let verdict = story.write(1, 3, 2).commit(1).commit(2).log(&[Has(1), Has(2), Has(3)]).check();
    assert_anomalies(&verdict, &[(G0, 1)]);
    assert_breaks(&verdict, &[]);
}

#[test]
fn reading_a_transaction_that_wrote_after_you_is_a_cycle_that_breaks_nothing() {
    let mut story = Story::new();
    story.begin(1).begin(2).write(1, 1, 0).write(2, 2, 1).at(1, 0).write(2, 3, 0).commit(2);
    story.poll(1, 3, 0).commit(1).log(&[Has(3)]);
    let verdict = story.at(0, 0).log(&[Has(1), Has(2)]).check();
    assert_anomalies(&verdict, &[(G1c, 1)]);
    assert_breaks(&verdict, &[]);
    assert_says(&verdict, G1c, "transaction 1 read record 3, which transaction 2 wrote");
}

const INPUT: [Slot; 2] = [Has(1), Has(2)];

/// Process 9 has written inputs 1 and 2.
fn pipeline() -> Story {
    let mut story = Story::of(Product::Outputs, &["in", "out"]);
    story.write(9, 1, 0).write(9, 2, 1);
    story
}

/// Opens a transaction, and turns input `id` into an output at `offset`.
fn transform(story: &mut Story, process: u32, id: u64, offset: i64) -> &mut Story {
    story.begin(process).at(0, 0).poll(process, id, id as i64 - 1);
    story.at(1, 0).write(process, id, offset).at(0, 0)
}

fn outputs(story: &mut Story, slots: &[Slot]) -> Verdict {
    story.at(0, 0).log(&INPUT).group_at(2).at(1, 0).log(slots).check()
}

#[test]
fn a_loop_that_rewinds_after_an_abort_is_exactly_once() {
    let mut story = pipeline();
    transform(&mut story, 1, 1, 0).abort(1).seek(1, 0);
    transform(&mut story, 1, 1, 2).commit_offset(1, 1).commit(1);
    transform(&mut story, 1, 2, 4).commit_offset(1, 2).commit(1);
    assert_passes(&outputs(&mut story, &[Aborted(1), Marker, Has(1), Marker, Has(2), Marker]));
}

#[test]
fn a_send_that_an_abort_left_unanswered_is_not_mistaken_for_its_retry() {
    let mut story = pipeline();
    story.begin(1).poll(1, 1, 0).at(1, 0).send(1, 1).abort(1).at(0, 0).seek(1, 0);
    transform(&mut story, 1, 1, 2).commit(1);
    transform(&mut story, 1, 2, 4).commit(1);
    assert_passes(&outputs(&mut story, &[Aborted(1), Marker, Has(1), Marker, Has(2), Marker]));
}

#[test]
fn a_loop_that_reads_on_after_an_abort_drops_its_input() {
    let mut story = pipeline();
    transform(&mut story, 1, 1, 0).abort(1);
    transform(&mut story, 1, 2, 2).commit_offset(1, 2).commit(1);
    let verdict = outputs(&mut story, &[Aborted(1), Marker, Has(2), Marker]);
    assert_anomalies(&verdict, &[(Unprocessed, 1)]);
    assert_says(&verdict, Unprocessed, "transaction 1 was aborted, and process 1 did not rewind");
}

#[test]
fn offsets_kept_apart_from_the_transaction_are_named() {
    let mut story = pipeline();
    transform(&mut story, 1, 1, 0).commit_offset_as(1, 1, Some("txn-1"), false).commit(1);
    transform(story.stop(1, Exit::Killed), 2, 1, 2).commit(2).commit_offset_as(2, 1, None, true);
    transform(&mut story, 2, 2, 4).commit(2).commit_offset(2, 2);
    let verdict = outputs(&mut story, &[Has(1), Marker, Has(1), Marker, Has(2), Marker]);
    assert_anomalies(&verdict, &[(Reprocessed, 1)]);
    for cause in ["was killed", "under group txn-1", "outside the transaction", "auto-commit"] {
        assert_says(&verdict, Reprocessed, cause);
    }
}

#[test]
fn a_program_is_judged_on_its_committed_outputs_alone() {
    assert_passes(&outputs(&mut pipeline(), &[Aborted(1), Marker, Has(1), Has(2)]));
    for (slots, anomaly) in [
        (&[Has(2)][..], Unprocessed),
        (&[Has(1), Has(2), Has(1)], Reprocessed),
        (&[Has(1), Has(2), Has(7)], Phantom),
        (&[Has(2), Has(1)], ReorderedSend),
    ] {
        assert_anomalies(&outputs(&mut pipeline(), slots), &[(anomaly, 1)]);
    }
}

#[test]
fn a_program_that_has_not_caught_up_may_still_hold_what_it_committed() {
    let mut story = pipeline();
    story.log(&INPUT).group_at(2).at(1, 0).log(&[Has(1)]).finish_without(&[Stage::CaughtUp]);
    assert_undecided(&story.verdict(), "catch up");
}

#[test]
fn an_aborted_output_that_shows_beside_its_retry_is_blamed_on_its_transaction() {
    let mut story = pipeline();
    transform(&mut story, 1, 1, 0).fault(Action::DeliverLate, &[], Some(1)).abort(1).seek(1, 0);
    transform(&mut story, 1, 1, 2).commit(1);
    transform(&mut story, 1, 2, 4).commit(1);
    let verdict = outputs(&mut story, &[Has(1), Marker, Has(1), Marker, Has(2), Marker]);
    assert_anomalies(&verdict, &[(Reprocessed, 1), (TornTransaction, 1)]);
    assert_says(&verdict, Reprocessed, "from transaction 1, which was aborted; an earlier");
}

#[test]
fn evidence_leaves_out_what_the_names_of_all_topics_share() {
    let mut story = Story::of(Product::Records, &["run-1f-new-orders", "run-1f-stock"]);
    assert_says(&story.write(1, 1, 0).log(&[]).check(), LostWrite, "partition 0 of new-orders ");
}
