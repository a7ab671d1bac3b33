use bytes::{BufMut, BytesMut};
use kafka_protocol::messages::{ApiVersionsRequest, MetadataRequest, ProduceRequest};

use super::*;
use crate::api::APIS;
use ackaudit_protocol::batch::Batch;

/// A frame with the header of versions that have no tagged fields.
fn raw(key: i16, version: i16, body: &[u8]) -> Bytes {
    [&key.to_be_bytes()[..], &version.to_be_bytes(), &[0; 6], body].concat().into()
}

fn closes(frame: Bytes) -> bool {
    matches!(usual().exchange(1, frame), Outcome::Close)
}

#[test]
fn a_request_that_cannot_be_understood_closes_the_connection() {
    assert!(closes(Bytes::new()));
    assert!(closes(raw(9999, 0, &[])), "an unknown key");
    assert!(closes(raw(MetadataRequest::KEY, 99, &[0; 9])), "an unknown version");
    assert!(closes(raw(ProduceRequest::KEY, 2, &[0; 10])), "a version that Kafka 4 dropped");
    assert!(closes(raw(MetadataRequest::KEY, 1, &[0, 0])), "a body that is cut short");
    assert!(!closes(raw(MetadataRequest::KEY, 1, &[0; 4])));
}

#[test]
fn an_array_may_not_claim_more_than_the_limit_however_long_the_frame() {
    let topics = |count: i32| {
        let mut body = BytesMut::new();
        body.put_i32(count);
        body.put_bytes(0, 1 << 18);
        raw(MetadataRequest::KEY, 1, &body)
    };
    assert!(closes(topics(i32::MAX)));
    assert!(closes(topics((1 << 16) + 1)));
    assert!(!closes(topics(1 << 16)));
}

#[test]
fn a_newer_api_versions_request_is_told_which_versions_to_use() {
    let Outcome::Respond(frame) = usual().exchange(1, raw(ApiVersionsRequest::KEY, 99, &[0]))
    else {
        panic!("no response");
    };
    let response = decode_response::<ApiVersionsRequest>(frame, 0).unwrap();
    assert_eq!(outcome(response.error_code), Err(Error::UnsupportedVersion));
    assert_eq!(response.api_keys[0].max_version, 4);
}

#[test]
fn a_compressed_batch_that_claims_gigabytes_is_invalid() {
    let mut request = Write::PLAIN.request();
    let records = &mut request.topic_data[0].partition_data[0].records;
    let mut bytes = records.take().unwrap().to_vec();
    // The low byte of the attributes names snappy, whose block starts with its length as a varint.
    bytes[22] = 2;
    let batch = Batch::parse(bytes.into()).unwrap().edited(|block| {
        block[..5].copy_from_slice(&[0xff, 0xff, 0xff, 0xff, 0x0f]);
    });
    let mut bytes = Vec::new();
    batch.write_at(0, -1, &mut bytes);
    *records = Some(bytes.into());
    let response = usual().call(1, &request, 10);
    assert_eq!(
        outcome(response.responses[0].partition_responses[0].error_code),
        Err(Error::InvalidRecord)
    );
}

#[test]
fn past_the_cap_writes_are_refused_with_the_name_of_the_setting() {
    let mut model =
        cluster(&Config::for_tests().with("ackaudit.max.stored.bytes", "4000"), &[]).unwrap();
    let stored = (0..100).take_while(|_| model.write_plain(1, -1).is_ok()).count();
    assert!((1..100).contains(&stored), "{stored}");
    let response = model.call(1, &Write::PLAIN.request(), 10);
    let refusal = &response.responses[0].partition_responses[0];
    assert_eq!(outcome(refusal.error_code), Err(Error::PolicyViolation));
    assert!(refusal.error_message.as_ref().unwrap().contains("ackaudit.max.stored.bytes is 4000"));
    let response = model.call(3, &requests::commit(1), 9);
    assert_eq!(response.topics[0].partitions[0].error_code, 0, "consumers can still commit");
}

#[test]
fn no_version_of_any_request_panics_on_noise() {
    let (mut model, mut random) = (usual(), fastrand::Rng::with_seed(1));
    let mut answered = 0;
    for &(key, min, max) in APIS {
        for _ in 0..1000 {
            // Small bytes make lengths that fit, so that much of this gets past the decoder.
            let body: Vec<_> =
                (0..120).map(|_| [0, 0, 0, 0, 1, 1, 2, 255][random.usize(..8)]).collect();
            model.request(3, Ticket(0), raw(key, random.i16(min..=max), &body));
            model.pass(Duration::from_millis(1));
            let outcomes = model.take_outcomes();
            answered += outcomes.iter().filter(|(_, it)| matches!(it, Outcome::Respond(_))).count();
        }
    }
    assert!(answered > 1000, "only {answered} were decoded");
}
