//! Record batches in format 2, kept as the bytes that the producer sent.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use kafka_protocol::ResponseError;
use kafka_protocol::records::{
    Compression, NO_SEQUENCE, Record, RecordBatchEncoder, RecordEncodeOptions, TimestampType,
};

use super::MAX_FRAME_BYTES;

// Where each field of the header starts.
const BASE_OFFSET: usize = 0;
const LENGTH: usize = 8;
const LEADER_EPOCH: usize = 12;
const MAGIC: usize = 16;
const CRC: usize = 17;
const ATTRIBUTES: usize = 21;
const LAST_OFFSET_DELTA: usize = 23;
const BASE_TIMESTAMP: usize = 27;
const MAX_TIMESTAMP: usize = 35;
const PRODUCER_ID: usize = 43;
const PRODUCER_EPOCH: usize = 51;
const BASE_SEQUENCE: usize = 53;
const RECORD_COUNT: usize = 57;
const RECORDS: usize = 61;

const CODEC_BITS: i16 = 0b111;
const TRANSACTIONAL_BIT: i16 = 1 << 4;
const CONTROL_BIT: i16 = 1 << 5;

/// How Java's snappy streams begin. librdkafka sends one bare block instead.
const SNAPPY_STREAM: &[u8] = b"\x82SNAPPY\0";
const SNAPPY_STREAM_HEADER_BYTES: usize = 16;
/// No snappy block grows more than this, so a greater claim is false.
const SNAPPY_MAX_RATIO: usize = 32;

/// One incarnation of an idempotent or transactional producer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Producer {
    pub id: i64,
    pub epoch: i16,
}

impl Producer {
    /// What the protocol sends in place of a producer.
    pub const NONE: Self = Self { id: -1, epoch: -1 };
}

/// What a broker looks at in a record.
pub struct RecordSummary<'a> {
    pub offset_delta: i64,
    pub timestamp: i64,
    pub key: Option<&'a [u8]>,
    /// The whole record, with its length prefix.
    encoded: &'a [u8],
}

/// Exactly one batch, with a whole header.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Batch(Bytes);

impl Batch {
    /// Takes the records of one partition in a Produce request. Only the framing is checked.
    pub fn parse(bytes: Bytes) -> Result<Self, ResponseError> {
        if bytes.len() < RECORDS {
            return Err(ResponseError::InvalidRecord);
        }
        let batch = Self(bytes);
        let length = usize::try_from(batch.at(LENGTH).get_i32()).unwrap_or(0);
        let magic = batch.at(MAGIC).get_i8();
        if length < MAGIC - 2 || !(0..=2).contains(&magic) {
            Err(ResponseError::CorruptMessage)
        } else if LEADER_EPOCH + length != batch.size() || magic != 2 {
            Err(ResponseError::InvalidRecord)
        } else {
            Ok(batch)
        }
    }

    /// Iterates over the complete batches at the start of `log`. A Fetch response or a crash can
    /// leave a partial batch at the end.
    pub fn split_log(mut log: Bytes) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let size = LEADER_EPOCH + log.get(LENGTH..LEADER_EPOCH)?.get_u32() as usize;
            (RECORDS..=log.len()).contains(&size).then(|| Self(log.split_to(size)))
        })
    }

    /// Encodes `records`, which must have one producer and consecutive sequence numbers.
    pub fn encode(records: &[Record]) -> anyhow::Result<Self> {
        let mut bytes = BytesMut::new();
        let options = RecordEncodeOptions { version: 2, compression: Compression::None };
        RecordBatchEncoder::encode(&mut bytes, records, &options)?;
        Ok(Self::parse(bytes.freeze())?)
    }

    /// A batch that no broker stores, padded to `min_size` bytes if it is smaller.
    pub fn with_wrong_checksum(min_size: usize) -> Self {
        let mut bytes = Self::blank(None, 0).0.to_vec();
        bytes.resize(min_size.max(bytes.len()), 0);
        let length = (bytes.len() - LEADER_EPOCH) as u32;
        bytes[LENGTH..LEADER_EPOCH].copy_from_slice(&length.to_be_bytes());
        let wrong_crc = !crc32c::crc32c(&bytes[ATTRIBUTES..]);
        bytes[CRC..ATTRIBUTES].copy_from_slice(&wrong_crc.to_be_bytes());
        Self(bytes.into())
    }

    /// The marker that ends a transaction in a partition.
    pub fn marker(producer: Producer, commit: bool, coordinator_epoch: i32, now_ms: i64) -> Self {
        let key = [0, 0, 0, u8::from(commit)];
        let value = [&[0, 0][..], &coordinator_epoch.to_be_bytes()].concat();
        Self::of(Record {
            control: true,
            key: Some(Bytes::copy_from_slice(&key)),
            value: Some(value.into()),
            ..blank_record(Some(producer), now_ms)
        })
    }

    /// A batch of one [`blank_record`].
    pub fn blank(transaction: Option<Producer>, now_ms: i64) -> Self {
        Self::of(blank_record(transaction, now_ms))
    }

    fn of(record: Record) -> Self {
        Self::encode(&[record]).expect("one small record")
    }

    fn at(&self, field: usize) -> &[u8] {
        &self.0[field..]
    }

    fn attributes(&self) -> i16 {
        self.at(ATTRIBUTES).get_i16()
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn base_offset(&self) -> i64 {
        self.at(BASE_OFFSET).get_i64()
    }

    pub fn offsets(&self) -> Range<i64> {
        let base_offset = self.base_offset();
        base_offset..base_offset.saturating_add(i64::from(self.last_offset_delta()) + 1)
    }

    pub fn into_bytes(self) -> Bytes {
        self.0
    }

    pub fn last_offset_delta(&self) -> i32 {
        self.at(LAST_OFFSET_DELTA).get_i32()
    }

    pub fn max_timestamp(&self) -> i64 {
        self.at(MAX_TIMESTAMP).get_i64()
    }

    pub fn producer(&self) -> Option<Producer> {
        let id = self.at(PRODUCER_ID).get_i64();
        (id >= 0).then(|| Producer { id, epoch: self.at(PRODUCER_EPOCH).get_i16() })
    }

    pub fn base_sequence(&self) -> i32 {
        self.at(BASE_SEQUENCE).get_i32()
    }

    /// Sequence numbers wrap from the greatest `i32` to zero.
    pub fn last_sequence(&self) -> i32 {
        match self.base_sequence() {
            NO_SEQUENCE => NO_SEQUENCE,
            base => base.wrapping_add(self.last_offset_delta()) & i32::MAX,
        }
    }

    pub fn record_count(&self) -> i32 {
        self.at(RECORD_COUNT).get_i32()
    }

    pub fn leader_epoch(&self) -> i32 {
        self.at(LEADER_EPOCH).get_i32()
    }

    /// Whether the two are equal apart from the offset and leader epoch that a broker assigns.
    pub fn has_same_content(&self, other: &Self) -> bool {
        self.at(MAGIC) == other.at(MAGIC)
    }

    pub fn is_transactional(&self) -> bool {
        self.attributes() & TRANSACTIONAL_BIT != 0
    }

    pub fn is_control(&self) -> bool {
        self.attributes() & CONTROL_BIT != 0
    }

    /// The codec, or `None` for one that Kafka does not define.
    pub fn compression(&self) -> Option<Compression> {
        use Compression::{Gzip, Lz4, Snappy, Zstd};
        let codecs = [Compression::None, Gzip, Snappy, Lz4, Zstd];
        codecs.get((self.attributes() & CODEC_BITS) as usize).copied()
    }

    pub fn crc_matches(&self) -> bool {
        crc32c::crc32c(self.at(ATTRIBUTES)) == self.at(CRC).get_u32()
    }

    /// A copy whose records were edited in place, with a checksum to match.
    pub fn edited(&self, edit: impl FnOnce(&mut [u8])) -> Self {
        let mut bytes = self.0.to_vec();
        edit(&mut bytes[RECORDS..]);
        let crc = crc32c::crc32c(&bytes[ATTRIBUTES..]);
        bytes[CRC..ATTRIBUTES].copy_from_slice(&crc.to_be_bytes());
        Self(bytes.into())
    }

    /// Writes the batch as a log holds it. The two fields that change lie outside the checksum.
    pub fn write_at(&self, offset: i64, leader_epoch: i32, out: &mut impl BufMut) {
        out.put_i64(offset);
        out.put_slice(&self.0[LENGTH..LEADER_EPOCH]);
        out.put_i32(leader_epoch);
        out.put_slice(self.at(MAGIC));
    }

    /// Visits each record, and fails unless there are exactly as many as the header says.
    pub fn scan(&self, mut visit: impl FnMut(RecordSummary)) -> Result<(), ResponseError> {
        let records = self.decompress().ok_or(ResponseError::InvalidRecord)?;
        let base_timestamp = self.at(BASE_TIMESTAMP).get_i64();
        let mut rest = &records[..];
        for _ in 0..self.record_count() {
            visit(read_record(&mut rest, base_timestamp).ok_or(ResponseError::InvalidRecord)?);
        }
        if rest.is_empty() { Ok(()) } else { Err(ResponseError::InvalidRecord) }
    }

    /// The batch with only the records that satisfy `predicate`, uncompressed if any is removed.
    /// As after compaction, it spans the same offsets and sequence numbers.
    pub fn retain_records(
        &self,
        mut predicate: impl FnMut(&RecordSummary) -> bool,
    ) -> Result<Self, ResponseError> {
        let (mut bytes, mut record_count) = (self.0[..RECORDS].to_vec(), 0);
        self.scan(|record| {
            if predicate(&record) {
                bytes.extend(record.encoded);
                record_count += 1;
            }
        })?;
        if record_count == self.record_count() {
            return Ok(self.clone());
        }
        let length = (bytes.len() - LEADER_EPOCH) as u32;
        (&mut bytes[LENGTH..]).put_u32(length);
        (&mut bytes[ATTRIBUTES..]).put_i16(self.at(ATTRIBUTES).get_i16() & !CODEC_BITS);
        (&mut bytes[RECORD_COUNT..]).put_i32(record_count);
        Ok(Self(bytes.into()).edited(|_| {}))
    }

    fn decompress(&self) -> Option<Cow<'_, [u8]>> {
        let stored = self.at(RECORDS);
        let records = match self.compression()? {
            Compression::None => return Some(stored.into()),
            Compression::Gzip => read_bounded(flate2::read::MultiGzDecoder::new(stored)),
            Compression::Snappy => read_snappy(stored),
            Compression::Lz4 => read_bounded(lz4::Decoder::new(stored).ok()?),
            Compression::Zstd => read_bounded(zstd::Decoder::with_buffer(stored).ok()?),
        };
        records.map(Cow::Owned)
    }
}

/// A record with neither key nor value, in the producer's transaction if there is one.
pub fn blank_record(transaction: Option<Producer>, timestamp: i64) -> Record {
    let producer = transaction.unwrap_or(Producer::NONE);
    Record {
        transactional: transaction.is_some(),
        control: false,
        delete_horizon: false,
        partition_leader_epoch: -1,
        producer_id: producer.id,
        producer_epoch: producer.epoch,
        timestamp_type: TimestampType::Creation,
        offset: 0,
        sequence: NO_SEQUENCE,
        timestamp,
        key: None,
        value: None,
        headers: Default::default(),
    }
}

/// Stops at the size of the largest frame, which leaves a larger batch looking truncated.
fn read_bounded(decoder: impl Read) -> Option<Vec<u8>> {
    let mut records = Vec::new();
    decoder.take(MAX_FRAME_BYTES as u64).read_to_end(&mut records).ok()?;
    Some(records)
}

fn read_snappy(stored: &[u8]) -> Option<Vec<u8>> {
    let mut records = Vec::new();
    let mut read_block = |block: &[u8]| {
        let limit = (block.len() * SNAPPY_MAX_RATIO).min(MAX_FRAME_BYTES - records.len());
        snap::raw::decompress_len(block).ok().filter(|&claimed| claimed <= limit)?;
        records.extend(snap::raw::Decoder::new().decompress_vec(block).ok()?);
        Some(())
    };
    if stored.starts_with(SNAPPY_STREAM) {
        let mut rest = stored.get(SNAPPY_STREAM_HEADER_BYTES..)?;
        while !rest.is_empty() {
            let length = rest.try_get_u32().ok()? as usize;
            read_block(rest.split_off(..length)?)?;
        }
    } else {
        read_block(stored)?;
    }
    Some(records)
}

fn read_record<'a>(rest: &mut &'a [u8], base_timestamp: i64) -> Option<RecordSummary<'a>> {
    let start = *rest;
    let record = &mut read_field(rest)??;
    let _attributes = record.split_off_first()?;
    let timestamp = base_timestamp.wrapping_add(read_varint(record)?);
    let offset_delta = read_varint(record)?;
    let key = read_field(record)?;
    let _value = read_field(record)?;
    for _ in 0..u32::try_from(read_varint(record)?).ok()? {
        let _header = (read_field(record)??, read_field(record)?);
    }
    let encoded = &start[..start.len() - rest.len()];
    record.is_empty().then_some(RecordSummary { offset_delta, timestamp, key, encoded })
}

/// Reads bytes behind their length. The inner `None` is a null field.
fn read_field<'a>(rest: &mut &'a [u8]) -> Option<Option<&'a [u8]>> {
    match usize::try_from(read_varint(rest)?) {
        Ok(length) => rest.split_off(..length).map(Some),
        Err(_) => Some(None),
    }
}

fn read_varint(rest: &mut &[u8]) -> Option<i64> {
    let (mut zigzag, mut shift) = (0_u64, 0);
    while shift < u64::BITS {
        let byte = *rest.split_off_first()?;
        zigzag |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
        }
        shift += 7;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn split_log_stops_before_a_partial_batch() {
        let encode = |offsets: Range<i64>| {
            let build = |offset| Record {
                offset,
                sequence: offset as i32,
                ..blank_record(None, offset * 1000)
            };
            Batch::encode(&offsets.map(build).collect::<Vec<_>>()).unwrap().into_bytes()
        };
        let log = Bytes::from([encode(4..6), encode(6..7)].concat());
        let summarize = |log| -> Vec<_> {
            Batch::split_log(log).map(|batch| (batch.offsets(), batch.max_timestamp())).collect()
        };
        assert_eq!(summarize(log.clone()), [(4..6, 5000), (6..7, 6000)]);
        assert_eq!(summarize(log.slice(..log.len() - 1)), [(4..6, 5000)]);
        assert_eq!(summarize(vec![0; 100].into()), []);
    }

    #[test]
    fn a_batch_with_a_wrong_checksum_has_valid_framing() {
        for (min_size, expected_size) in [(0, 68), (1000, 1000)] {
            let batch = Batch::parse(Batch::with_wrong_checksum(min_size).into_bytes()).unwrap();
            assert_eq!((batch.size(), batch.crc_matches()), (expected_size, false));
        }
    }
}
