//! Raw Kafka requests, so that a test decides which broker gets each one.

use std::io::{Read, Write};
use std::net::TcpStream;

use ackaudit::protocol::batch::{Batch, Producer, blank_record};
use ackaudit::protocol::{decode_response, encode_request, text};
use bytes::Bytes;
use kafka_protocol::messages::delete_records_request::{
    DeleteRecordsPartition, DeleteRecordsTopic,
};
use kafka_protocol::messages::fetch_request::{FetchPartition, FetchTopic};
use kafka_protocol::messages::incremental_alter_configs_request::{
    AlterConfigsResource, AlterableConfig,
};
use kafka_protocol::messages::list_offsets_request::{ListOffsetsPartition, ListOffsetsTopic};
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::{
    DeleteRecordsRequest, DeleteTopicsRequest, FetchRequest, IncrementalAlterConfigsRequest,
    ListOffsetsRequest, ProduceRequest, TopicName,
};
use kafka_protocol::protocol::Request;
use kafka_protocol::records::{Record, RecordBatchDecoder};

use crate::server::{Server, TIMEOUT, wait_until};

/// Fixed, so that two records can be identical. A test on Kafka must disable retention.
const TIMESTAMP_MS: i64 = 1_700_000_000_000;
const TOPIC_RESOURCE: i8 = 2;

pub struct Client {
    stream: TcpStream,
    client_id: &'static str,
}

impl Client {
    pub fn connect(server: &Server, broker: i32) -> Self {
        Self::connect_as(server, broker, "test")
    }

    pub fn connect_as(server: &Server, broker: i32, client_id: &'static str) -> Self {
        let address = server.bootstrap.split(',').nth(broker as usize - 1).unwrap();
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        Self { stream, client_id }
    }

    pub fn send<R: Request>(&mut self, request: &R, version: i16) {
        let frame = encode_request(request, version, 1, self.client_id).unwrap();
        self.stream.write_all(&[&(frame.len() as u32).to_be_bytes()[..], &frame].concat()).unwrap();
    }

    /// Returns `None` if the connection closes.
    pub fn receive<R: Request>(&mut self, version: i16) -> Option<R::Response> {
        let mut length = [0; 4];
        self.stream.read_exact(&mut length).ok()?;
        let mut frame = vec![0; u32::from_be_bytes(length) as usize];
        self.stream.read_exact(&mut frame).ok()?;
        Some(decode_response::<R>(frame.into(), version).unwrap())
    }

    pub fn call<R: Request>(&mut self, request: &R, version: i16) -> Option<R::Response> {
        self.send(request, version);
        self.receive::<R>(version)
    }

    /// Returns the error code, or `None` if the connection closes.
    pub fn produce(&mut self, request: &ProduceRequest) -> Option<i16> {
        Some(self.call(request, 9)?.responses[0].partition_responses[0].error_code)
    }

    /// Writes `value` to `orders`. Retries while a new leader has not learned of its election.
    pub fn write(&mut self, acks: i16, value: &str) {
        let request = build_produce("orders", acks, value);
        wait_until(|| self.produce(&request).unwrap() == 0);
    }

    /// Returns the high watermark of `orders` for -1, and its log start offset for -2.
    pub fn get_offset(&mut self, timestamp: i64) -> i64 {
        let topic = ListOffsetsTopic::default()
            .with_name(to_name("orders"))
            .with_partitions(vec![ListOffsetsPartition::default().with_timestamp(timestamp)]);
        let request =
            ListOffsetsRequest::default().with_replica_id((-1).into()).with_topics(vec![topic]);
        self.call(&request, 7).unwrap().topics[0].partitions[0].offset
    }

    /// The values in `orders`, from offset 0.
    pub fn list_values(&mut self) -> Vec<String> {
        let partition = FetchPartition::default().with_partition_max_bytes(1 << 20);
        let topic =
            FetchTopic::default().with_topic(to_name("orders")).with_partitions(vec![partition]);
        let response = self.call(&FetchRequest::default().with_topics(vec![topic]), 12).unwrap();
        let mut log = response.responses[0].partitions[0].records.clone().unwrap();
        let records =
            RecordBatchDecoder::decode_all(&mut log).unwrap().into_iter().flat_map(|it| it.records);
        records.map(|record| String::from_utf8(record.value.unwrap().into()).unwrap()).collect()
    }

    pub fn set_topic_setting(&mut self, name: &str, value: &str) {
        let setting =
            AlterableConfig::default().with_name(text(name)).with_value(Some(text(value)));
        let resource = AlterConfigsResource::default()
            .with_resource_type(TOPIC_RESOURCE)
            .with_resource_name(text("orders"))
            .with_configs(vec![setting]);
        let request = IncrementalAlterConfigsRequest::default().with_resources(vec![resource]);
        assert_eq!(self.call(&request, 1).unwrap().responses[0].error_code, 0);
    }

    pub fn delete_records(&mut self, before_offset: i64) {
        let topic = DeleteRecordsTopic::default()
            .with_name(to_name("orders"))
            .with_partitions(vec![DeleteRecordsPartition::default().with_offset(before_offset)]);
        let request =
            DeleteRecordsRequest::default().with_topics(vec![topic]).with_timeout_ms(1000);
        wait_until(|| {
            self.call(&request, 2).unwrap();
            self.get_offset(-2) == before_offset
        });
    }

    pub fn delete_topic(&mut self) {
        let request = DeleteTopicsRequest::default()
            .with_topic_names(vec![to_name("orders")])
            .with_timeout_ms(30_000);
        assert_eq!(self.call(&request, 4).unwrap().responses[0].error_code, 0);
    }
}

pub fn to_name(topic: &str) -> TopicName {
    TopicName(text(topic))
}

pub fn build_produce(topic: &str, acks: i16, value: &str) -> ProduceRequest {
    build_idempotent_produce(topic, acks, value, Producer::NONE)
}

/// Every record has the same key, and is the producer's first.
pub fn build_idempotent_produce(
    topic: &str,
    acks: i16,
    value: &str,
    producer: Producer,
) -> ProduceRequest {
    let record = Record {
        key: Some(Bytes::from_static(b"key")),
        value: Some(Bytes::copy_from_slice(value.as_bytes())),
        producer_id: producer.id,
        producer_epoch: producer.epoch,
        sequence: if producer == Producer::NONE { -1 } else { 0 },
        ..blank_record(None, TIMESTAMP_MS)
    };
    let records = Some(Batch::encode(&[record]).unwrap().into_bytes());
    let topic = TopicProduceData::default()
        .with_name(to_name(topic))
        .with_partition_data(vec![PartitionProduceData::default().with_records(records)]);
    ProduceRequest::default().with_acks(acks).with_timeout_ms(30_000).with_topic_data(vec![topic])
}
