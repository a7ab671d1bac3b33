//! Any requests, with time passing between them, leave the reference broker running.
#![no_main]

use std::net::SocketAddr;
use std::time::Duration;

use ackaudit::broker::Config;
use ackaudit::broker::machine::{APIS, Model, Settings, Ticket};
use ackaudit::protocol::batch::Batch;
use ackaudit::protocol::{encode_request, text};
use bytes::{Bytes, BytesMut};
use kafka_protocol::messages::create_topics_request::CreatableTopic;
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::*;

const STEP: Duration = Duration::from_millis(100);
/// A batch's checksum covers the bytes from here on, and comes just before them.
const CHECKED_FROM: usize = 21;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let settings = Settings::parse(&Config::default()).unwrap();
    // Only ever written into answers: the model has no sockets.
    let advertised = [SocketAddr::from(([127, 0, 0, 1], 0)); 3];
    let mut now = Duration::from_secs(1_000_000_000);
    let mut model = Model::new(settings, advertised, now, 1);

    let mut rest = data;
    let requests = std::iter::from_fn(|| {
        let (&[kind, version, length], after) = rest.split_first_chunk()?;
        let (body, after) = after.split_at(after.len().min(length.into()));
        rest = after;
        Some(frame(kind, version, body))
    });
    // Every broker gets each request, so that one of them is its leader or coordinator.
    for (index, frame) in (0..24).zip(setup().into_iter().chain(requests.flatten())) {
        for broker in 1..=3 {
            model.request(broker, Ticket(index * 3 + broker as u64), frame.clone());
        }
        now += STEP;
        model.advance(now);
        model.take_outcomes();
    }
});

/// A topic and both coordinators, with names that a mutation can hit.
fn setup() -> [Bytes; 3] {
    let topic = CreatableTopic::default().with_name(TopicName(text("t")));
    let topic = topic.with_num_partitions(1).with_replication_factor(3);
    let create = CreateTopicsRequest::default().with_topics(vec![topic]).with_timeout_ms(1000);
    let find = |kind| FindCoordinatorRequest::default().with_key(text("t")).with_key_type(kind);
    [
        encode_request(&create, 4, 0, ""),
        encode_request(&find(0), 2, 0, ""),
        encode_request(&find(1), 2, 0, ""),
    ]
    .map(Result::unwrap)
}

/// Mostly a sound header before any body, sometimes any bytes, and sometimes a Produce whose batch
/// has the right checksum, which no mutation would find.
fn frame(kind: u8, version: u8, body: &[u8]) -> Option<Bytes> {
    match kind {
        240.. => Some(Bytes::copy_from_slice(body)),
        208.. => {
            let mut records = BytesMut::new();
            Batch::blank(None, 0).write_at(0, 0, &mut records);
            let (head, checked) = records.split_at_mut(CHECKED_FROM);
            for &[at, value] in body.as_chunks().0 {
                checked[usize::from(at) % checked.len()] = value;
            }
            head[CHECKED_FROM - 4..].copy_from_slice(&crc32c::crc32c(checked).to_be_bytes());
            let partition = PartitionProduceData::default().with_records(Some(records.freeze()));
            let topic = TopicProduceData::default().with_name(TopicName(text("t")));
            let request = ProduceRequest::default()
                .with_transactional_id((kind & 1 == 1).then(|| TransactionalId(text("t"))))
                .with_acks(i16::from(kind % 3) - 1)
                .with_topic_data(vec![topic.with_partition_data(vec![partition])]);
            encode_request(&request, 3 + i16::from(version % 10), 0, "").ok()
        }
        _ => {
            let (key, oldest, newest) = APIS[usize::from(kind) % APIS.len()];
            let version = oldest + i16::from(version) % (newest - oldest + 1);
            Some([&key.to_be_bytes()[..], &version.to_be_bytes(), &[0; 6], body].concat().into())
        }
    }
}
