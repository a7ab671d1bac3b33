//! Clients that send one request at a time, and remember what they were promised.

use bytes::Bytes;
use kafka_protocol::messages::{
    EndTxnRequest, InitProducerIdRequest, OffsetCommitRequest, ProduceRequest,
};
use kafka_protocol::protocol::Request;

use super::requests::{self, TOPIC, Write};
use crate::metadata::{OFFSETS_TOPIC, TRANSACTIONS_TOPIC};
use crate::{Error, Result};
use ackaudit_protocol::batch::Producer;
use ackaudit_protocol::{decode_response, encode_request};

/// Versions that speak transaction V2, under which Kafka promises atomicity whatever is delayed.
const PRODUCE: i16 = 12;
const END_TXN: i16 = 5;
const INIT: i16 = 5;
const COMMIT: i16 = 9;

pub enum Client {
    /// Repeats each write until it is acknowledged.
    Idempotent(Write),
    /// Writes with acks=1. It is promised nothing, and makes logs diverge.
    Careless,
    Committer {
        next: i64,
    },
    Transactional(Stage),
}

#[derive(Clone, Copy)]
pub enum Stage {
    Init,
    Write(Producer, i32),
    End(Producer),
}

#[derive(Default)]
pub struct Promises {
    /// Each with its offset.
    pub writes: Vec<(Write, i64)>,
    pub committed_offset: Option<i64>,
    /// Transactions whose commit was acknowledged. In V2 an epoch names one.
    pub commits: Vec<Producer>,
}

/// A request, and the partition whose leader it is for.
pub struct Addressed {
    pub topic: &'static str,
    pub partition: i32,
    pub frame: Bytes,
}

pub fn is_meant_to_commit(transaction: Producer) -> bool {
    transaction.epoch % 3 != 0
}

pub fn frame<R: Request>(request: &R, version: i16) -> Bytes {
    encode_request(request, version, 0, "simulation").expect("the version has these fields")
}

fn decode<R: Request>(frame: Bytes, version: i16) -> R::Response {
    decode_response::<R>(frame, version).expect("the model's responses are well formed")
}

pub fn outcome(code: i16) -> Result {
    Error::try_from_code(code).map_or(Ok(()), Err)
}

fn written(frame: Bytes) -> Result<i64> {
    let response = decode::<ProduceRequest>(frame, PRODUCE);
    let partition = &response.responses[0].partition_responses[0];
    outcome(partition.error_code).map(|()| partition.base_offset)
}

impl Client {
    pub fn all() -> [Self; 5] {
        // Brokers never give out ids this small.
        let idempotent = |partition: i32| {
            let producer = Producer { id: partition.into(), epoch: 0 };
            Self::Idempotent(Write { partition, producer, sequence: 0, ..Write::PLAIN })
        };
        [
            idempotent(0),
            idempotent(1),
            Self::Careless,
            Self::Committer { next: 0 },
            Self::Transactional(Stage::Init),
        ]
    }

    pub fn request(&self) -> Addressed {
        let produce = |write: Write| (TOPIC, write.partition, frame(&write.request(), PRODUCE));
        let (topic, partition, frame) = match *self {
            Self::Idempotent(write) => produce(write),
            Self::Careless => produce(Write { acks: 1, ..Write::PLAIN }),
            Self::Committer { next } => (OFFSETS_TOPIC, 0, frame(&requests::commit(next), COMMIT)),
            Self::Transactional(Stage::Init) => {
                (TRANSACTIONS_TOPIC, 0, frame(&requests::init(), INIT))
            }
            Self::Transactional(Stage::Write(producer, partition)) => {
                produce(Write { partition, producer, sequence: 0, transactional: true, acks: -1 })
            }
            Self::Transactional(Stage::End(producer)) => {
                let request = requests::end(producer, is_meant_to_commit(producer));
                (TRANSACTIONS_TOPIC, 0, frame(&request, END_TXN))
            }
        };
        Addressed { topic, partition, frame }
    }

    /// Takes the response to the last request, and says whether it was a success.
    pub fn receive(&mut self, frame: Bytes, promises: &mut Promises) -> bool {
        match self {
            Self::Idempotent(write) => written(frame).map(|offset| {
                promises.writes.push((*write, offset));
                write.sequence += 1;
            }),
            Self::Careless => written(frame).map(drop),
            Self::Committer { next } => {
                let response = decode::<OffsetCommitRequest>(frame, COMMIT);
                outcome(response.topics[0].partitions[0].error_code).map(|()| {
                    promises.committed_offset = Some(*next);
                    *next += 1;
                })
            }
            Self::Transactional(stage) => {
                let next = stage.after(frame, promises);
                *stage = match next {
                    Ok(next) => next,
                    Err(error) if error.is_retriable() => *stage,
                    Err(_) => Stage::Init,
                };
                next.map(drop)
            }
        }
        .is_ok()
    }
}

impl Stage {
    fn after(self, frame: Bytes, promises: &mut Promises) -> Result<Self> {
        match self {
            Self::Init => {
                let granted = decode::<InitProducerIdRequest>(frame, INIT);
                outcome(granted.error_code)?;
                Ok(Self::Write(
                    Producer { id: granted.producer_id.0, epoch: granted.producer_epoch },
                    0,
                ))
            }
            Self::Write(producer, 0) => written(frame).map(|_| Self::Write(producer, 1)),
            Self::Write(producer, _) => written(frame).map(|_| Self::End(producer)),
            Self::End(producer) => {
                let ended = decode::<EndTxnRequest>(frame, END_TXN);
                outcome(ended.error_code)?;
                promises.commits.extend(is_meant_to_commit(producer).then_some(producer));
                Ok(Self::Write(
                    Producer { id: ended.producer_id.0, epoch: ended.producer_epoch },
                    0,
                ))
            }
        }
    }
}
