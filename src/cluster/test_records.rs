//! Builds record batches for unit tests.

use bytes::{Bytes, BytesMut};
use kafka_protocol::records::Record;

use crate::protocol::batch::{Batch, blank_record};

/// A non-transactional record whose timestamp is `offset` seconds.
pub fn build_record(offset: i64) -> Record {
    let value = Some(Bytes::from_static(b"value"));
    Record { offset, sequence: offset as i32, value, ..blank_record(None, offset * 1000) }
}

pub fn encode_log(batches: &[&[Record]]) -> Bytes {
    let mut log = BytesMut::new();
    for records in batches {
        log.extend(Batch::encode(records).unwrap().into_bytes());
    }
    log.freeze()
}
