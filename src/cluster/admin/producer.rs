//! An idempotent producer on raw requests, with which the harness writes a service's input.

use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use kafka_protocol::messages::add_partitions_to_txn_request::AddPartitionsToTxnTopic;
use kafka_protocol::messages::produce_request::{PartitionProduceData, TopicProduceData};
use kafka_protocol::messages::produce_response::PartitionProduceResponse;
use kafka_protocol::messages::{
    AddPartitionsToTxnRequest, EndTxnRequest, ProduceRequest, ProduceResponse, TransactionalId,
};
use kafka_protocol::records::Record;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::sync::{Mutex, RwLock};

use super::retry::{check_retriable, default_deadline, retry};
use super::routing::Route;
use super::{Admin, Coordinator, to_topic_name};
use crate::protocol::batch::{Batch, Producer, blank_record};
use crate::protocol::text;

pub(super) const PRODUCE_VERSION: i16 = 9;
pub(super) const ACKS_ALL: i16 = -1;
/// Below `REQUEST_TIMEOUT`, so that the broker responds before the connection is dropped.
const REPLICATION_TIMEOUT_MS: i32 = 3000;
const TRANSACTION_TIMEOUT_MS: i32 = 60_000;

/// Writes with `acks=all`, and retries through leader and coordinator changes without duplicates.
pub struct RawProducer {
    admin: Admin,
    transactional_id: Option<String>,
    identity: Producer,
    /// `None` after a send that failed or was cancelled, whose sequence numbers the leader may or
    /// may not have stored.
    sequences: parking_lot::Mutex<FxHashMap<Route, Arc<Mutex<Option<SequenceState>>>>>,
    /// The partitions in the open transaction. Each send holds a read lock, and `abort` the write
    /// lock.
    transaction: RwLock<Mutex<FxHashSet<Route>>>,
}

#[derive(Clone, Copy)]
struct SequenceState {
    identity: Producer,
    next_sequence: i32,
}

impl Admin {
    /// With a `transactional_id`, the first send begins a transaction, and any earlier producer
    /// with that id is fenced.
    pub async fn create_producer(&self, transactional_id: Option<&str>) -> Result<RawProducer> {
        let identity = retry(default_deadline(), || async {
            match transactional_id {
                Some(id) => self.init_transactional_id(id, TRANSACTION_TIMEOUT_MS).await,
                None => self.init_idempotent_producer(self.choose_broker()?).await,
            }
        });
        Ok(RawProducer {
            admin: self.clone(),
            transactional_id: transactional_id.map(str::to_owned),
            identity: identity.await.context("cannot get a producer id")?,
            sequences: parking_lot::Mutex::default(),
            transaction: RwLock::default(),
        })
    }
}

impl RawProducer {
    /// Writes `records` (key and value) as one batch, and returns its base offset. Sends to one
    /// partition run in sequence, and sends to different partitions concurrently.
    ///
    /// The outcome of a send that fails or is cancelled is unknown. A transactional producer
    /// cannot send to that partition again.
    pub async fn send(
        &self,
        topic: &str,
        partition: i32,
        records: &[(Bytes, Bytes)],
    ) -> Result<i64> {
        let result = self.try_send(topic, partition, records).await;
        result.with_context(|| format!("cannot write to {topic}-{partition}"))
    }

    async fn try_send(
        &self,
        topic: &str,
        partition: i32,
        records: &[(Bytes, Bytes)],
    ) -> Result<i64> {
        ensure!(!records.is_empty(), "a batch needs at least one record");
        let route = Route::to_leader(topic, partition);
        let initial = SequenceState { identity: self.identity, next_sequence: 0 };
        let slot = (self.sequences.lock().entry(route.clone()))
            .or_insert_with(|| Arc::new(Mutex::new(Some(initial))))
            .clone();
        let mut slot = slot.lock().await;
        let transaction = self.transaction.read().await;
        if let Some(id) = &self.transactional_id {
            let mut partitions = transaction.lock().await;
            if !partitions.contains(&route) {
                self.add_partition_to_transaction(id, topic, partition).await?;
                partitions.insert(route.clone());
            }
        }
        let state = match slot.take() {
            Some(state) => state,
            None => self.reset_sequence().await?,
        };
        let batch = self.encode_batch(state, records)?.into_bytes();
        let request = build_produce_request(topic, partition, batch, ACKS_ALL)
            .with_transactional_id(self.transactional_id.as_deref().map(to_transactional_id));
        let base_offset = retry(default_deadline(), || {
            self.admin.call_route(&route, (&request, PRODUCE_VERSION), |response| {
                let response = take_partition_response(response)?;
                check_retriable(response.error_code).map(|()| response.base_offset)
            })
        })
        .await?;
        let next_sequence = state.next_sequence.wrapping_add(records.len() as i32) & i32::MAX;
        *slot = Some(SequenceState { next_sequence, ..state });
        Ok(base_offset)
    }

    /// Takes a new producer id. Under the old one, the leader could discard the next batch as a
    /// duplicate of the batch whose outcome is unknown.
    async fn reset_sequence(&self) -> Result<SequenceState> {
        ensure!(self.transactional_id.is_none(), "an earlier transactional send did not complete");
        let identity = self.admin.create_producer(None).await?.identity;
        Ok(SequenceState { identity, next_sequence: 0 })
    }

    fn encode_batch(&self, state: SequenceState, records: &[(Bytes, Bytes)]) -> Result<Batch> {
        let timestamp_ms = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as i64;
        let records = (0..).zip(records).map(|(index, (key, value))| Record {
            transactional: self.transactional_id.is_some(),
            offset: i64::from(index),
            sequence: state.next_sequence.wrapping_add(index),
            key: Some(key.clone()),
            value: Some(value.clone()),
            ..blank_record(Some(state.identity), timestamp_ms)
        });
        Batch::encode(&records.collect::<Vec<_>>())
    }

    async fn add_partition_to_transaction(
        &self,
        id: &str,
        topic: &str,
        partition: i32,
    ) -> Result<()> {
        let topic = AddPartitionsToTxnTopic::default()
            .with_name(to_topic_name(topic))
            .with_partitions(vec![partition]);
        let request = AddPartitionsToTxnRequest::default()
            .with_v3_and_below_transactional_id(to_transactional_id(id))
            .with_v3_and_below_producer_id(self.identity.id.into())
            .with_v3_and_below_producer_epoch(self.identity.epoch)
            .with_v3_and_below_topics(vec![topic]);
        let route = Route::to_coordinator(Coordinator::Transaction, id);
        retry(default_deadline(), || {
            self.admin.call_route(&route, (&request, 3), |response| {
                (response.results_by_topic_v3_and_below.iter())
                    .flat_map(|topic| &topic.results_by_partition)
                    .try_for_each(|result| check_retriable(result.partition_error_code))
            })
        })
        .await
    }

    /// Aborts the open transaction, if there is one. Returns once the coordinator has stored the
    /// decision; the markers follow. The next send begins a new transaction.
    pub async fn abort(&self) -> Result<()> {
        let id =
            self.transactional_id.as_deref().context("the producer has no transactional id")?;
        let mut transaction = self.transaction.write().await;
        let partitions = transaction.get_mut();
        if partitions.is_empty() {
            return Ok(());
        }
        let request = EndTxnRequest::default()
            .with_transactional_id(to_transactional_id(id))
            .with_producer_id(self.identity.id.into())
            .with_producer_epoch(self.identity.epoch)
            .with_committed(false);
        let route = Route::to_coordinator(Coordinator::Transaction, id);
        retry(default_deadline(), || {
            self.admin
                .call_route(&route, (&request, 3), |response| check_retriable(response.error_code))
        })
        .await
        .with_context(|| format!("cannot abort the transaction of {id}"))?;
        partitions.clear();
        Ok(())
    }
}

fn to_transactional_id(id: &str) -> TransactionalId {
    TransactionalId(text(id))
}

pub(super) fn build_produce_request(
    topic: &str,
    partition: i32,
    batch: Bytes,
    acks: i16,
) -> ProduceRequest {
    let data = PartitionProduceData::default().with_index(partition).with_records(Some(batch));
    let data =
        TopicProduceData::default().with_name(to_topic_name(topic)).with_partition_data(vec![data]);
    ProduceRequest::default()
        .with_acks(acks)
        .with_timeout_ms(REPLICATION_TIMEOUT_MS)
        .with_topic_data(vec![data])
}

pub(super) fn take_partition_response(
    response: ProduceResponse,
) -> Result<PartitionProduceResponse> {
    let mut partitions = response.responses.into_iter().flat_map(|topic| topic.partition_responses);
    partitions.next().context("the Produce response is empty")
}
