//! Stories of records on their way into the log, each anomaly beside a legal near miss.

use ackaudit_checker::Anomaly::*;
use ackaudit_checker::history::{Action, Event, Exit, Guarantee, Product, Stage, Visibility};
use ackaudit_checker::{EVIDENCE_CAP, Status};

use crate::story::Slot::*;
use crate::story::*;

fn one_topic() -> Story {
    Story::of(Product::Records, &["orders"])
}

/// An isolated leader acknowledges record 2. Its successor never had it, and reuses the offset.
fn isolated_leader() -> Story {
    let mut story = one_topic();
    story.write(1, 1, 0).fault(Action::Isolate, &[1], None).write(1, 2, 1);
    story.fault(Action::Heal, &[], None).write(1, 3, 1);
    story
}

#[test]
fn an_acknowledged_record_that_is_gone_is_lost() {
    let verdict = isolated_leader().log(&[Has(1), Has(3)]).check();
    assert_anomalies(&verdict, &[(LostWrite, 1)]);
    assert_breaks(&verdict, &[Guarantee::AtLeastOnce]);
    assert_eq!(verdict.status(Guarantee::ExactlyOnce), Status::Broken);
    assert_eq!(
        sentence(&verdict, LostWrite),
        "record 2 was acknowledged at offset 1 of partition 0 by broker 1, while it was isolated; \
         offset 1 now holds record 3"
    );
    let proof = &verdict.anomalies[&LostWrite].evidence[0].proof;
    assert_eq!(proof.iter().map(|cited| cited.line).collect::<Vec<_>>(), [4, 5, 6, 11]);
}

#[test]
fn a_reused_offset_proves_the_loss_even_if_the_cluster_never_healed() {
    let verdict =
        isolated_leader().log(&[Has(1), Has(3)]).finish_without(&[Stage::Healed]).verdict();
    assert_anomalies(&verdict, &[(LostWrite, 1)]);
    assert_eq!(verdict.status(Guarantee::AtMostOnce), Status::Unknown);
}

#[test]
fn a_failed_send_may_be_there_or_not() {
    let mut story = one_topic();
    story.write(1, 1, 0).send(1, 2).fail(1, 2, false).send(1, 3).fail(1, 3, false).send(1, 4);
    let verdict = story.log(&[Has(1), Has(3)]).check();
    assert_passes(&verdict);
    let tally = verdict.tally;
    assert_eq!((tally.sent, tally.acknowledged, tally.failed, tally.stored), (4, 1, 2, 2));
}

#[test]
fn absence_proves_nothing_without_a_whole_read_of_a_healed_cluster() {
    let mut story = one_topic();
    story.write(1, 1, 0).write(1, 2, 1).fault(Action::Wipe, &[1], None).log(&[Has(1)]);
    assert_undecided(&story.clone().finish_without(&[Stage::Healed]).verdict(), "heal");
    assert_says(&story.clone().check(), LostWrite, "which later lost its disk; it is nowhere");

    story.event(Event::PartitionEnd { topic: 0, partition: 0, read_to: 1, stable: 2, log_end: 2 });
    assert_undecided(&story.check(), "stopped at offset 1 of 2");
}

#[test]
fn a_partition_that_the_final_read_left_out_is_unknown() {
    let verdict = one_topic().write(1, 1, 0).log(&[Has(1)]).at(0, 1).write(1, 2, 0).check();
    assert_undecided(&verdict, "does not cover partition 1");
}

#[test]
fn with_acks_0_a_record_is_lost_only_once_the_wire_has_drained() {
    let mut story = one_topic();
    story.send(1, 1).ack(1, 1, None).log(&[]);
    assert_undecided(&story.clone().finish_without(&[Stage::CaughtUp]).verdict(), "catch up");
    assert_anomalies(&story.check(), &[(LostWrite, 1)]);
}

#[test]
fn a_record_that_was_read_must_stay_though_its_send_failed() {
    let mut story = one_topic();
    story.send(1, 1).poll(2, 1, 0).fail(1, 1, false).write(1, 2, 0);
    let verdict = story.log(&[Has(2)]).check();
    assert_anomalies(&verdict, &[(LostWrite, 1), (InconsistentOffsets, 1)]);
    assert_says(&verdict, LostWrite, "process 2 read record 1 at offset 0");
}

#[test]
fn a_truncated_copy_is_no_loss_if_another_survives() {
    let mut story = one_topic();
    story.set("producer.acks", "1").write(1, 1, 1).write(1, 2, 1);
    assert_passes(&story.log(&[Has(1), Has(2)]).check());
}

#[test]
fn an_acknowledgement_with_the_wrong_offset_is_inconsistent() {
    let verdict = one_topic().write(1, 1, 1).write(1, 2, 1).log(&[Has(1), Has(2)]).check();
    assert_anomalies(&verdict, &[(InconsistentOffsets, 1)]);
    assert_breaks(&verdict, &[Guarantee::Consistent]);
}

#[test]
fn a_retry_under_a_new_epoch_is_a_duplicate_and_no_reordering() {
    let mut story = one_topic();
    story.send(1, 1).send(1, 2).fault(Action::LoseResponse, &[], Some(1));
    story.ack(1, 2, Some(1)).ack(1, 1, Some(2));
    let verdict = story.log(&[From(1, 7, 0), From(2, 7, 0), From(1, 7, 1)]).check();
    assert_anomalies(&verdict, &[(Duplicate, 1)]);
    assert_breaks(&verdict, &[Guarantee::AtMostOnce]);
    assert_eq!(
        sentence(&verdict, Duplicate),
        "record 1 is in the log twice, at offsets 0 and 2 of partition 0; the application sent it \
         once, and a response was lost while it was in flight; the copies have producer epochs 0 \
         and 1, and a new epoch defeats deduplication"
    );
}

#[test]
fn a_replacement_that_resends_makes_a_duplicate_only_if_the_first_landed() {
    let mut story = one_topic();
    story.send(1, 1).send(1, 2).stop(1, Exit::Killed).write(2, 1, 1).write(2, 2, 2);
    let verdict = story.log(&[From(2, 7, 0), From(1, 8, 0), From(2, 8, 0)]).check();
    assert_anomalies(&verdict, &[(Duplicate, 1)]);
    assert_says(
        &verdict,
        Duplicate,
        "process 2 sent it again; the copies have producer ids 7 and 8",
    );
}

#[test]
fn a_retried_batch_that_lands_late_is_reordered() {
    let mut story = one_topic();
    story.send(1, 1).send(1, 2).send(1, 3).fault(Action::Refuse, &[], None);
    story.ack(1, 3, Some(0)).ack(1, 1, Some(1)).ack(1, 2, Some(2));
    let verdict = story.log(&[Has(3), Has(1), Has(2)]).check();
    assert_anomalies(&verdict, &[(ReorderedSend, 2)]);
    assert_breaks(&verdict, &[Guarantee::Ordered]);
    assert_says(
        &verdict,
        ReorderedSend,
        "sent record 1 before record 3, yet record 3 is at offset 0",
    );
    assert_says(&verdict, ReorderedSend, "the broker refused a batch");
}

#[test]
fn order_is_owed_only_within_one_producer_and_partition() {
    let mut story = one_topic();
    story.write(1, 1, 1).write(2, 2, 0).log(&[Has(2), Has(1)]);
    let verdict = story.at(0, 1).write(1, 3, 0).log(&[Has(3)]).check();
    assert_passes(&verdict);
    assert_eq!(verdict.status(Guarantee::Ordered), Status::Untested);
}

#[test]
fn a_key_that_moves_can_overtake_its_own_backlog() {
    let mut story = one_topic();
    story.keyed(5).write(1, 1, 0).fault(Action::AddPartitions, &[], None).at(0, 1).write(1, 2, 0);
    let read = |story: &mut Story| story.at(0, 0).log(&[Has(1)]).at(0, 1).log(&[Has(2)]).check();

    assert_passes(&read(story.clone().at(0, 0).poll(2, 1, 0).at(0, 1).poll(2, 2, 0)));
    let verdict = read(story.poll(2, 2, 0).at(0, 0).poll(2, 1, 0));
    assert_anomalies(&verdict, &[(ReorderedKey, 1)]);
    assert_says(&verdict, ReorderedKey, "moved to another partition when partitions were added");
}

#[test]
fn different_keys_and_second_deliveries_come_in_any_order() {
    let mut story = one_topic();
    story.keyed(5).write(1, 1, 0).write(1, 2, 1).at(0, 1).keyed(6).write(1, 3, 0).poll(2, 3, 0);
    story.log(&[Has(3)]).at(0, 0).poll(2, 1, 0).poll(2, 2, 1).seek(2, 0).poll(2, 1, 0);
    assert_passes(&story.log(&[Has(1), Has(2)]).check());
}

#[test]
fn a_record_that_no_send_explains_is_a_phantom() {
    let mut story = one_topic();
    story.write(1, 1, 0).poll(2, 2, 1).write(1, 2, 1).send(1, 3).fail(1, 3, true);
    let verdict = story.log(&[Has(1), Has(2), Has(3), Has(9)]).check();
    assert_anomalies(&verdict, &[(Phantom, 3)]);
    let reasons = ["had not been sent yet", "never left its client", "nobody sent it"];
    for (evidence, reason) in verdict.anomalies[&Phantom].evidence.iter().zip(reasons) {
        assert!(evidence.sentence.ends_with(reason), "{}", evidence.sentence);
    }
}

#[test]
fn a_reader_may_be_quicker_than_the_acknowledgement() {
    assert_passes(&one_topic().send(1, 1).poll(2, 1, 0).ack(1, 1, Some(0)).log(&[Has(1)]).check());
}

#[test]
fn changed_bytes_are_corrupt_and_foreign_bytes_a_phantom() {
    let stored = |offset, record, corrupt| {
        let (state, producer) = (Visibility::Committed, None);
        Event::Stored { topic: 0, partition: 0, offset, record, corrupt, state, producer }
    };
    let mut story = one_topic();
    story.write(1, 1, 0).event(stored(0, Some(1), true)).event(stored(1, None, false));
    story.event(Event::PartitionEnd { topic: 0, partition: 0, read_to: 2, stable: 2, log_end: 2 });
    assert_anomalies(&story.check(), &[(Corrupt, 1), (Phantom, 1)]);
}

#[test]
fn counts_are_exact_and_evidence_is_capped() {
    let mut story = one_topic();
    for record in 1..=1000 {
        story.write(1, record, record as i64 - 1);
    }
    let lost = &story.log(&[]).check().anomalies[&LostWrite];
    assert_eq!((lost.count, lost.evidence.len()), (1000, EVIDENCE_CAP));
    assert_eq!(lost.records, Vec::from_iter(1..=1000));
}

#[test]
fn a_client_is_stalled_only_if_a_fresh_one_gets_through() {
    let after = |control| {
        let mut story = one_topic();
        story.write(1, 1, 0).event(Event::NoProgress { control, detail: "no sends".into() });
        story.log(&[Has(1)]).finish_without(&[Stage::FlowedAfter]).verdict()
    };
    assert_anomalies(&after(true), &[(Stalled, 1)]);
    assert_breaks(&after(true), &[Guarantee::Live]);
    assert_undecided(&after(false), "not even a fresh client");
}

#[test]
fn every_stage_is_needed_for_a_pass() {
    let mut story = one_topic();
    story.write(1, 1, 0).write(1, 2, 1).log(&[Has(1), Has(2)]);
    for stage in STAGES {
        let verdict = story.clone().finish_without(&[stage]).verdict();
        assert_undecided(&verdict, "time ran out");
        assert!(!verdict.guarantees.values().any(|status| *status == Status::Held));
    }
    story.finish().events.pop();
    assert_undecided(&story.verdict(), "stops before its end");
    assert_undecided(&one_topic().log(&[]).check(), "no record was acknowledged");
}
