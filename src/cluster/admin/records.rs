//! Decodes the batches of a log into records, each with the outcome of its transaction.

use std::collections::VecDeque;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use kafka_protocol::records::{Record, RecordBatchDecoder};
use rustc_hash::FxHashMap;

use crate::history::Visibility;
use crate::protocol::batch::Batch;

#[derive(Clone, Debug, PartialEq)]
pub struct StoredRecord {
    pub offset: i64,
    pub key: Option<Bytes>,
    pub value: Option<Bytes>,
    pub headers: Vec<(String, Option<Bytes>)>,
    /// The id and epoch of an idempotent or transactional producer.
    pub producer: Option<(i64, i16)>,
    pub state: Visibility,
}

/// Delivers records in offset order, and therefore buffers everything after an open transaction.
pub(super) struct LogReader {
    /// The offset to fetch next.
    pub position: i64,
    buffered: VecDeque<StoredRecord>,
    /// The offsets of the buffered records that await a marker, by producer id. The epoch is
    /// ignored, because a marker may have a later epoch than its records.
    open: FxHashMap<i64, Vec<i64>>,
}

impl LogReader {
    pub fn new(position: i64) -> Self {
        Self { position, buffered: VecDeque::new(), open: FxHashMap::default() }
    }

    /// Processes the complete batches of a Fetch response that begin below `end`.
    pub fn feed(
        &mut self,
        log: &Bytes,
        end: i64,
        sink: &mut impl FnMut(StoredRecord),
    ) -> Result<()> {
        for batch in Batch::split_log(log.clone()).take_while(|batch| batch.base_offset() < end) {
            let offsets = batch.offsets();
            let decoded = RecordBatchDecoder::decode(&mut batch.into_bytes())
                .with_context(|| format!("the batch at offset {} is corrupt", offsets.start))?;
            for record in decoded.records {
                if record.offset < self.position {
                    continue;
                }
                if record.control {
                    self.end_transaction(&record, sink)?;
                } else {
                    self.accept_record(record, sink);
                }
            }
            self.position = self.position.max(offsets.end);
        }
        Ok(())
    }

    /// The offset below which every record has been delivered.
    pub fn get_delivered_offset(&self) -> i64 {
        self.buffered.front().map_or(self.position, |record| record.offset)
    }

    /// Delivers all buffered records.
    pub fn finish(self, sink: impl FnMut(StoredRecord)) {
        self.buffered.into_iter().for_each(sink);
    }

    fn accept_record(&mut self, record: Record, sink: &mut impl FnMut(StoredRecord)) {
        let Record { offset, key, value, producer_id, producer_epoch, .. } = record;
        let state = if record.transactional {
            self.open.entry(producer_id).or_default().push(offset);
            Visibility::Open
        } else {
            Visibility::Committed
        };
        let headers =
            record.headers.into_iter().map(|(name, value)| (name.to_string(), value)).collect();
        let producer = (producer_id >= 0).then_some((producer_id, producer_epoch));
        let stored = StoredRecord { offset, key, value, headers, producer, state };
        if self.open.is_empty() { sink(stored) } else { self.buffered.push_back(stored) }
    }

    fn end_transaction(
        &mut self,
        marker: &Record,
        sink: &mut impl FnMut(StoredRecord),
    ) -> Result<()> {
        // The key of a control record is its version and its type, in two bytes each.
        let state = match marker.key.as_deref() {
            Some([_, _, 0, 0]) => Visibility::Aborted,
            Some([_, _, 0, 1]) => Visibility::Committed,
            _ => {
                bail!("the control record at offset {} is not a transaction marker", marker.offset)
            }
        };
        for offset in self.open.remove(&marker.producer_id).unwrap_or_default() {
            let index = self.buffered.partition_point(|record| record.offset < offset);
            self.buffered[index].state = state;
        }
        while let Some(record) =
            self.buffered.pop_front_if(|record| record.state != Visibility::Open)
        {
            sink(record);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Visibility::{Aborted, Committed, Open};
    use super::*;
    use crate::cluster::test_records::{build_record, encode_log};

    fn build_transactional(offset: i64, producer_id: i64) -> Record {
        Record { transactional: true, producer_id, producer_epoch: 0, ..build_record(offset) }
    }

    fn build_marker(offset: i64, producer_id: i64, commit: bool) -> Record {
        let key = Some(Bytes::from(vec![0, 0, 0, commit.into()]));
        Record { control: true, key, producer_epoch: 1, ..build_transactional(offset, producer_id) }
    }

    /// The records that `feed` delivers, the offset after them, and those that `finish` delivers.
    type Outcome = (Vec<(i64, Visibility)>, i64, Vec<(i64, Visibility)>);

    fn read_log(log: &Bytes, from: i64, end: i64) -> Outcome {
        let (mut fed, mut finished) = (Vec::new(), Vec::new());
        let mut reader = LogReader::new(from);
        reader.feed(log, end, &mut |record| fed.push((record.offset, record.state))).unwrap();
        let delivered_to = reader.get_delivered_offset();
        reader.finish(|record| finished.push((record.offset, record.state)));
        (fed, delivered_to, finished)
    }

    #[test]
    fn interleaved_transactions_each_follow_their_own_marker() {
        let log = encode_log(&[
            &[build_transactional(0, 7)],
            &[build_transactional(1, 8)],
            &[build_record(2)],
            &[build_marker(3, 8, true)],
            &[build_transactional(4, 8)],
            &[build_marker(5, 7, false)],
            &[build_record(6)],
        ]);
        let fed = vec![(0, Aborted), (1, Committed), (2, Committed)];
        assert_eq!(read_log(&log, 0, 7), (fed, 4, vec![(4, Open), (6, Committed)]));
    }

    #[test]
    fn a_marker_beyond_the_end_decides_nothing() {
        let log = encode_log(&[&[build_transactional(0, 7)], &[build_marker(1, 7, true)]]);
        assert_eq!(read_log(&log, 0, 1), (vec![], 0, vec![(0, Open)]));
        assert_eq!(read_log(&log, 0, 2), (vec![(0, Committed)], 2, vec![]));
    }

    #[test]
    fn starts_inside_a_batch_and_stops_before_a_partial_one() {
        let log = encode_log(&[&[build_record(0), build_record(1)], &[build_record(2)]]);
        assert_eq!(read_log(&log.slice(..log.len() - 1), 1, 3), (vec![(1, Committed)], 2, vec![]));
    }

    #[test]
    fn a_corrupt_batch_is_an_error() {
        let mut log = encode_log(&[&[build_record(0)]]).to_vec();
        *log.last_mut().unwrap() ^= 1;
        let error = LogReader::new(0).feed(&log.into(), 1, &mut drop).unwrap_err();
        assert_eq!(error.to_string(), "the batch at offset 0 is corrupt");
    }
}
