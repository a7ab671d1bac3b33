//! The body of `GET /lost-writes`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use serde::Serialize;

use super::ledger::TopicPartition;
use super::partition::AckedBatch;
use crate::history::NodeId;

/// `records` ends after this many records, or once their keys and values reach this many bytes.
const MAX_LISTED_RECORDS: usize = 10_000;
const MAX_LISTED_BYTES: usize = 16 << 20;

#[derive(Debug, Default, Serialize)]
pub struct LostWrites {
    /// Includes the records that `records` omits.
    count: i64,
    records: Vec<LostRecord>,
    #[serde(skip)]
    listed_bytes: usize,
}

#[derive(Debug, Serialize)]
struct LostRecord {
    topic: String,
    partition: i32,
    offset: i64,
    /// The broker that acknowledged it.
    broker: NodeId,
    client_id: String,
    /// `None` if it is null or not UTF-8.
    key: Option<String>,
    value: Option<String>,
    key_base64: Option<String>,
    value_base64: Option<String>,
}

impl LostWrites {
    pub fn add_batch(&mut self, (topic, partition): &TopicPartition, batch: &AckedBatch) {
        self.count += batch.offsets.end - batch.offsets.start;
        if self.is_full() {
            return;
        }
        let to_text =
            |bytes: &Option<Bytes>| Some(str::from_utf8(bytes.as_ref()?).ok()?.to_owned());
        let to_base64 = |bytes: &Option<Bytes>| bytes.as_ref().map(|it| BASE64_STANDARD.encode(it));
        for (offset, record) in batch.offsets.clone().zip(batch.decode_records()) {
            if self.is_full() {
                break;
            }
            self.listed_bytes +=
                record.key.iter().chain(&record.value).map(Bytes::len).sum::<usize>();
            self.records.push(LostRecord {
                topic: topic.clone(),
                partition: *partition,
                offset,
                broker: batch.broker,
                client_id: batch.client_id.clone(),
                key: to_text(&record.key),
                value: to_text(&record.value),
                key_base64: to_base64(&record.key),
                value_base64: to_base64(&record.value),
            });
        }
    }

    fn is_full(&self) -> bool {
        self.records.len() >= MAX_LISTED_RECORDS || self.listed_bytes >= MAX_LISTED_BYTES
    }
}
