use kafka_protocol::records::{Record, RecordBatchDecoder};

use super::*;
use crate::{BROKERS, CompactionError};
use ackaudit_protocol::batch::{Batch, Producer, blank_record};

fn start_with_compacted_topic() -> Model {
    cluster(&Config::for_tests(), &[("cleanup.policy", "compact")]).unwrap()
}

/// Writes one batch, with a record for each character of `keys`.
fn write_keys(model: &mut Model, write: Write, keys: &str) -> Result<i64> {
    let records = (0..).zip(keys.bytes()).map(|(index, key)| Record {
        offset: index.into(),
        key: Some(vec![key].into()),
        transactional: write.transactional,
        sequence: write.sequence + index,
        ..blank_record(Some(write.producer), 0)
    });
    let batch = Batch::encode(&records.collect::<Vec<_>>()).unwrap();
    let mut request = write.request();
    request.topic_data[0].partition_data[0].records = Some(batch.into_bytes());
    let response = &model.call(1, &request, 12).responses[0].partition_responses[0];
    outcome(response.error_code).map(|()| response.base_offset)
}

/// The offset and key of each record that is not a marker, as in `1b 3a`.
fn list_keys(model: &Model, broker: NodeId) -> String {
    let mut bytes = Vec::new();
    for entry in model.log(broker).range(0, i64::MAX) {
        entry.batch.write_at(entry.offset, entry.leader_epoch, &mut bytes);
    }
    let batches = RecordBatchDecoder::decode_all(&mut Bytes::from(bytes)).unwrap();
    let records = batches.into_iter().flat_map(|batch| batch.records).filter(|it| !it.control);
    let keys = records.map(|it| format!("{}{}", it.offset, it.key.unwrap()[0] as char));
    keys.collect::<Vec<_>>().join(" ")
}

#[test]
fn compaction_keeps_the_last_record_of_each_key_and_the_producer_state() {
    let mut model = start_with_compacted_topic();
    let first = Write { producer: Producer { id: 1, epoch: 0 }, sequence: 0, ..Write::PLAIN };
    write_keys(&mut model, first, "aa").unwrap();
    write_keys(&mut model, Write::PLAIN, "abac").unwrap();
    model.pass(A_WHILE);
    assert_eq!(model.compact(TOPIC), Ok(3));
    assert_eq!(BROKERS.map(|broker| list_keys(&model, broker)), ["3b 4a 5c"; 3]);
    assert_eq!(model.compact(TOPIC), Ok(0));
    assert_eq!(write_keys(&mut model, first, "aa"), Ok(0), "the retry is still a duplicate");

    model.kill(2).and(model.wipe(2)).unwrap();
    model.heal_all();
    model.pass(A_WHILE);
    assert_eq!((list_keys(&model, 2), model.log(2).end()), ("3b 4a 5c".to_owned(), 6));
}

#[test]
fn an_aborted_open_or_unreplicated_record_replaces_no_other() {
    let mut model = start_with_compacted_topic();
    write_keys(&mut model, Write::PLAIN, "ab").unwrap();
    let granted = model.call(3, &requests::init(), 4);
    let producer = Producer { id: granted.producer_id.0, epoch: granted.producer_epoch };
    let write = Write { producer, sequence: 0, transactional: true, ..Write::PLAIN };
    write_keys(&mut model, write, "a").unwrap();
    assert_eq!(model.compact(TOPIC), Ok(0), "the transaction is open");

    model.call(3, &requests::end(producer, false), 5);
    model.isolate(1).unwrap();
    write_keys(&mut model, Write { acks: 1, ..Write::PLAIN }, "b").unwrap();
    assert_eq!(model.compact(TOPIC), Ok(1));
    assert_eq!(list_keys(&model, 1), "0a 1b 4b");
}

#[test]
fn only_a_compacted_topic_can_be_compacted() {
    assert_eq!(usual().compact(TOPIC), Err(CompactionError::NotCompacted(TOPIC.to_owned())));
    assert_eq!(usual().compact("other"), Err(CompactionError::UnknownTopic("other".to_owned())));
}
