use kafka_protocol::messages::DeleteRecordsRequest;
use kafka_protocol::messages::delete_records_request::{
    DeleteRecordsPartition, DeleteRecordsTopic,
};

use super::*;
use crate::BROKERS;

/// Returns the low watermark of partition 0.
fn delete_records(model: &mut Model, broker: NodeId, offset: i64) -> Result<i64> {
    let topic = DeleteRecordsTopic::default()
        .with_name(ackaudit_protocol::text(TOPIC).into())
        .with_partitions(vec![DeleteRecordsPartition::default().with_offset(offset)]);
    let request = DeleteRecordsRequest::default().with_topics(vec![topic]).with_timeout_ms(100);
    let result = &model.call(broker, &request, 2).topics[0].partitions[0];
    outcome(result.error_code).map(|()| result.low_watermark)
}

#[test]
fn the_log_start_offset_is_replicated_and_survives_a_failover() {
    let mut model = usual();
    for offset in 0..3 {
        assert_eq!(model.write_plain(1, -1), Ok(offset));
    }
    assert_eq!(delete_records(&mut model, 1, 4), Err(Error::OffsetOutOfRange));
    assert_eq!(delete_records(&mut model, 1, 2), Ok(2));
    assert_eq!(BROKERS.map(|broker| model.log(broker).start()), [2; 3]);

    model.kill(1).and(model.wipe(1)).unwrap();
    model.pass(A_WHILE);
    assert_eq!(delete_records(&mut model, 2, 1), Ok(2));
    model.heal_all();
    model.pass(A_WHILE);
    assert_eq!((model.log(1).start(), model.log(1).end()), (2, 3));
}

#[test]
fn a_deletion_waits_for_every_unfenced_replica() {
    let mut model = usual();
    assert_eq!(model.write_plain(1, -1), Ok(0));
    model.pause(3).unwrap();
    assert_eq!(delete_records(&mut model, 1, -1), Err(Error::RequestTimedOut));
    model.pass(A_WHILE);
    assert_eq!(delete_records(&mut model, 1, -1), Ok(1));
}

#[test]
fn a_compacted_topic_rejects_deletion() {
    let mut model = cluster(&Config::for_tests(), &[("cleanup.policy", "compact")]).unwrap();
    assert_eq!(delete_records(&mut model, 1, 0), Err(Error::PolicyViolation));
}
