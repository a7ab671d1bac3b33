//! A named cause excuses a violation, so each is attached only if the history shows its mechanism.

use ackaudit_checker::history::{Action, Product};
use ackaudit_checker::{Anomaly, AnomalyCause};

use crate::story::Slot::Has;
use crate::story::Story;

/// Returns every cause that is attached to `anomaly`, which must have occurred.
fn list_causes(story: &mut Story, anomaly: Anomaly) -> Vec<AnomalyCause> {
    story.check().anomalies[&anomaly].cause_sets.iter().flatten().copied().collect()
}

/// Record 2 is refused, reported as delivered with no offset, and absent from the log.
fn list_causes_after_refusal(first_writer: u32, is_idempotent: bool) -> Vec<AnomalyCause> {
    let mut story = Story::new();
    story.set("producer.enable.idempotence", &is_idempotent.to_string()).write(first_writer, 1, 0);
    story.send(2, 2).fault(Action::Refuse, &[1], Some(2)).ack(2, 2, None).write(2, 3, 1);
    list_causes(story.log(&[Has(1), Has(3)]), Anomaly::LostWrite)
}

#[test]
fn only_the_first_batch_of_an_idempotent_producer_is_a_refused_first_batch() {
    assert_eq!(list_causes_after_refusal(1, true), [AnomalyCause::RefusedFirstBatch]);
    assert_eq!(list_causes_after_refusal(2, true), []);
    assert_eq!(list_causes_after_refusal(1, false), []);
}

#[test]
fn a_deletion_explains_only_a_record_that_was_sent_before_it() {
    let list_causes_of_skip = |is_deletion_first: bool| {
        let mut story = Story::of(Product::Effects, &["orders"]);
        if is_deletion_first {
            story.fault(Action::DeleteRecords, &[], None).write(1, 1, 0);
        } else {
            story.write(1, 1, 0).fault(Action::DeleteRecords, &[], None);
        }
        story.write(1, 2, 1).handle(2, 2, 1).log(&[Has(1), Has(2)]).rows().group_at(2);
        list_causes(&mut story, Anomaly::Unprocessed)
    };
    assert_eq!(list_causes_of_skip(false), [AnomalyCause::RecordsDeleted]);
    assert_eq!(list_causes_of_skip(true), []);
}
