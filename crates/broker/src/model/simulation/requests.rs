//! The few raw requests that drive the model without sockets.

use bytes::BytesMut;
use kafka_protocol::messages::create_topics_request::{
    CreatableReplicaAssignment, CreatableTopic, CreatableTopicConfig,
};
use kafka_protocol::messages::offset_commit_request::{
    OffsetCommitRequestPartition, OffsetCommitRequestTopic,
};
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::{
    CreateTopicsRequest, EndTxnRequest, InitProducerIdRequest, OffsetCommitRequest, ProduceRequest,
    TopicName,
};
use kafka_protocol::records::{Compression, Record, RecordBatchEncoder, RecordEncodeOptions};

use crate::NodeId;
use ackaudit_protocol::batch::{Producer, blank_record};
use ackaudit_protocol::text;

pub const TOPIC: &str = "events";
pub const GROUP: &str = "group";
pub const TRANSACTIONAL_ID: &str = "transaction";
pub const TRANSACTION_TIMEOUT_MS: i32 = 5_000;

fn topic() -> TopicName {
    text(TOPIC).into()
}

/// A topic with a partition for each list of replicas.
pub fn create(
    name: &str,
    partitions: &[[NodeId; 3]],
    settings: &[(&str, &str)],
) -> CreateTopicsRequest {
    let assignments = (0..).zip(partitions).map(|(index, replicas)| {
        let assignment = CreatableReplicaAssignment::default().with_partition_index(index);
        assignment.with_broker_ids(replicas.map(Into::into).into())
    });
    let configs = settings.iter().map(|(name, value)| {
        CreatableTopicConfig::default().with_name(text(name)).with_value(Some(text(value)))
    });
    let topic = CreatableTopic::default()
        .with_name(text(name).into())
        .with_num_partitions(-1)
        .with_replication_factor(-1)
        .with_assignments(assignments.collect())
        .with_configs(configs.collect());
    CreateTopicsRequest::default().with_topics(vec![topic])
}

/// One record, known by its producer and sequence number.
#[derive(Debug, Clone, Copy)]
pub struct Write {
    pub partition: i32,
    pub producer: Producer,
    pub sequence: i32,
    pub transactional: bool,
    pub acks: i16,
}

impl Write {
    pub const PLAIN: Self = Self {
        partition: 0,
        producer: Producer::NONE,
        sequence: -1,
        transactional: false,
        acks: -1,
    };

    pub fn request(self) -> ProduceRequest {
        let record = Record {
            transactional: self.transactional,
            sequence: self.sequence,
            ..blank_record(Some(self.producer), 0)
        };
        let mut batch = BytesMut::new();
        let options = RecordEncodeOptions { version: 2, compression: Compression::None };
        RecordBatchEncoder::encode(&mut batch, [&record], &options).expect("one small record");
        let data = PartitionProduceData::default().with_index(self.partition);
        let data = vec![data.with_records(Some(batch.freeze()))];
        ProduceRequest::default()
            .with_transactional_id(self.transactional.then(|| text(TRANSACTIONAL_ID).into()))
            .with_acks(self.acks)
            .with_timeout_ms(1_000)
            .with_topic_data(vec![
                TopicProduceData::default().with_name(topic()).with_partition_data(data),
            ])
    }
}

pub fn init() -> InitProducerIdRequest {
    InitProducerIdRequest::default()
        .with_transactional_id(Some(text(TRANSACTIONAL_ID).into()))
        .with_transaction_timeout_ms(TRANSACTION_TIMEOUT_MS)
}

pub fn end(producer: Producer, commit: bool) -> EndTxnRequest {
    EndTxnRequest::default()
        .with_transactional_id(text(TRANSACTIONAL_ID).into())
        .with_producer_id(producer.id.into())
        .with_producer_epoch(producer.epoch)
        .with_committed(commit)
}

/// A commit for partition 0, from outside the group.
pub fn commit(offset: i64) -> OffsetCommitRequest {
    let partition = OffsetCommitRequestPartition::default().with_committed_offset(offset);
    let topic =
        OffsetCommitRequestTopic::default().with_name(topic()).with_partitions(vec![partition]);
    OffsetCommitRequest::default().with_group_id(text(GROUP).into()).with_topics(vec![topic])
}
