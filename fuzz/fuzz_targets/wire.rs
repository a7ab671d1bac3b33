//! Any bytes, as frames on the wire or as a record batch, are decoded or refused.
#![no_main]

use ackaudit::protocol::batch::Batch;
use ackaudit::protocol::{decode_response, read_frame};
use ackaudit::wire;
use bytes::Bytes;
use futures_util::FutureExt;
use kafka_protocol::messages::*;
use kafka_protocol::protocol::Request;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut stream = data;
    while let Some(Ok(Some(frame))) = read_frame(&mut stream).now_or_never() {
        inspect(frame);
    }
    // Few mutations keep a length prefix right.
    let whole = Bytes::copy_from_slice(data);
    inspect(whole.clone());
    for batch in Batch::split_log(whole.clone()) {
        let _ = (batch.offsets(), batch.max_timestamp());
    }
    if let Ok(batch) = Batch::parse(whole) {
        let _ = (batch.crc_matches(), batch.last_sequence(), batch.scan(drop));
    }
});

fn inspect(frame: Bytes) {
    let Ok(request) = wire::Request::parse(1, frame.clone()) else { return };
    let _ = (request.client(), request.is_answered(), request.list_topics());
    decode::<ProduceRequest>(&request, &frame);
    decode::<FetchRequest>(&request, &frame);
    decode::<MetadataRequest>(&request, &frame);
    decode::<OffsetCommitRequest>(&request, &frame);
    decode::<TxnOffsetCommitRequest>(&request, &frame);
    decode::<InitProducerIdRequest>(&request, &frame);
    decode::<EndTxnRequest>(&request, &frame);
}

/// Reads a frame as a request, and what follows its key and version as the answer.
fn decode<R: Request>(request: &wire::Request, frame: &Bytes) {
    if request.api as i16 == R::KEY {
        request.decode::<R>();
        let _ = decode_response::<R>(frame.slice(4..), i16::from_be_bytes([frame[2], frame[3]]));
    }
}
