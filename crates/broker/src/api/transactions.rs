//! The requests that a transactional producer sends to its coordinator.

use kafka_protocol::messages::add_partitions_to_txn_response::{
    AddPartitionsToTxnPartitionResult, AddPartitionsToTxnTopicResult,
};
use kafka_protocol::messages::describe_transactions_response::{TopicData, TransactionState};
use kafka_protocol::messages::{
    AddOffsetsToTxnRequest, AddOffsetsToTxnResponse, AddPartitionsToTxnRequest,
    AddPartitionsToTxnResponse, DescribeTransactionsRequest, DescribeTransactionsResponse,
    EndTxnRequest, EndTxnResponse, InitProducerIdRequest, InitProducerIdResponse,
    ListTransactionsRequest, ListTransactionsResponse, list_transactions_response,
};

use super::Reply;
use crate::metadata::{OFFSETS_TOPIC, group_by_topic};
use crate::node::Broker;
use crate::transaction::{Ending, Transaction};
use crate::{Error, Result, code, compile_regex, millis};
use ackaudit_protocol::batch::Producer;

const FIRST_V2_END_TXN: i16 = 5;
/// The states that ListTransactions accepts as filters. Kafka never lists the last two.
const STATE_NAMES: [&str; 8] = [
    "Empty",
    "Ongoing",
    "PrepareCommit",
    "PrepareAbort",
    "CompleteCommit",
    "CompleteAbort",
    "Dead",
    "PrepareEpochFence",
];

fn get_start_time_ms(transaction: &Transaction) -> i64 {
    transaction.start_time.map_or(-1, |time| time.as_millis() as i64)
}

/// The error code for a request whose versions before `first_fenced` lack `ProducerFenced`.
fn versioned_code<T>(outcome: &Result<T>, reply: &Reply, first_fenced: i16) -> i16 {
    match outcome {
        Err(Error::ProducerFenced) if reply.version < first_fenced => {
            Error::InvalidProducerEpoch.code()
        }
        _ => code(outcome),
    }
}

impl Broker {
    pub(super) fn init_producer_id(&mut self, request: InitProducerIdRequest, reply: Reply) {
        let respond = move |broker: &mut Self, outcome: Result<Producer>| {
            let producer = outcome.unwrap_or(Producer::NONE);
            let response = InitProducerIdResponse::default()
                .with_error_code(versioned_code(&outcome, &reply, 4))
                .with_producer_id(producer.id.into())
                .with_producer_epoch(producer.epoch);
            broker.respond(&reply, &response);
        };
        let claimed = match (request.producer_id.0, request.producer_epoch) {
            (-1, -1) => None,
            (-1, _) | (_, -1) => return respond(self, Err(Error::InvalidRequest)),
            (id, epoch) => Some(Producer { id, epoch }),
        };
        let timeout = millis(request.transaction_timeout_ms);
        let is_allowed = !timeout.is_zero() && timeout <= self.settings.transactions.max_timeout;
        match request.transactional_id {
            None => {
                let producer = Producer { id: self.unique_id(), epoch: 0 };
                respond(self, Ok(producer));
            }
            Some(id) if is_allowed || id.is_empty() => {
                self.init_transactions(&id, claimed, timeout, respond)
            }
            Some(_) => respond(self, Err(Error::InvalidTransactionTimeout)),
        }
    }

    pub(super) fn add_partitions_to_txn(
        &mut self,
        request: AddPartitionsToTxnRequest,
        reply: Reply,
    ) {
        let topics = request.v3_and_below_topics;
        let found: Vec<_> = (topics.iter())
            .flat_map(|topic| {
                topic.partitions.iter().map(|&index| self.image.find(&topic.name, index))
            })
            .collect();
        let partitions: Result<Vec<_>> = found.iter().copied().collect();
        let respond = move |broker: &mut Self, outcome: Result| {
            let mut found = found.into_iter();
            let results = topics.into_iter().map(|topic| {
                let results = topic.partitions.iter().zip(&mut found).map(|(&index, found)| {
                    AddPartitionsToTxnPartitionResult::default()
                        .with_partition_index(index)
                        .with_partition_error_code(versioned_code(&found.and(outcome), &reply, 2))
                });
                let results = results.collect();
                AddPartitionsToTxnTopicResult::default()
                    .with_name(topic.name)
                    .with_results_by_partition(results)
            });
            let response = AddPartitionsToTxnResponse::default();
            broker.respond(&reply, &response.with_results_by_topic_v3_and_below(results.collect()));
        };
        let id = &request.v3_and_below_transactional_id;
        let producer = Producer {
            id: request.v3_and_below_producer_id.0,
            epoch: request.v3_and_below_producer_epoch,
        };
        match partitions {
            Ok(partitions) => self.add_to_transaction(id, producer, &partitions, respond),
            Err(_) => respond(self, Err(Error::OperationNotAttempted)),
        }
    }

    pub(super) fn add_offsets_to_txn(&mut self, request: AddOffsetsToTxnRequest, reply: Reply) {
        let respond = move |broker: &mut Self, outcome: Result| {
            let error_code = versioned_code(&outcome, &reply, 2);
            broker.respond(&reply, &AddOffsetsToTxnResponse::default().with_error_code(error_code));
        };
        let producer = Producer { id: request.producer_id.0, epoch: request.producer_epoch };
        match self.image.coordinator_partition(OFFSETS_TOPIC, &request.group_id) {
            Some(shard) => {
                self.add_to_transaction(&request.transactional_id, producer, &[shard], respond)
            }
            None => {
                self.create_on_first_use(OFFSETS_TOPIC);
                respond(self, Err(Error::CoordinatorLoadInProgress));
            }
        }
    }

    pub(super) fn end_txn(&mut self, request: EndTxnRequest, reply: Reply) {
        let producer = Producer { id: request.producer_id.0, epoch: request.producer_epoch };
        let ending = Ending { commit: request.committed, v2: reply.version >= FIRST_V2_END_TXN };
        self.end_transaction(
            &request.transactional_id,
            producer,
            ending,
            move |broker, outcome| {
                let next = outcome.ok().filter(|_| ending.v2).unwrap_or(Producer::NONE);
                let response = EndTxnResponse::default()
                    .with_error_code(versioned_code(&outcome, &reply, 2))
                    .with_producer_id(next.id.into())
                    .with_producer_epoch(next.epoch);
                broker.respond(&reply, &response);
            },
        );
    }

    pub(super) fn describe_transactions(
        &mut self,
        request: DescribeTransactionsRequest,
        reply: Reply,
    ) {
        let states = request.transactional_ids.into_iter().map(|id| {
            let refusal = |error: Error| TransactionState::default().with_error_code(error.code());
            let state = match self.get_transaction(&id) {
                Ok(transaction) => self.describe_transaction(transaction),
                Err(Error::InvalidProducerIdMapping) => refusal(Error::TransactionalIdNotFound),
                Err(error) => refusal(error),
            };
            state.with_transactional_id(id)
        });
        let response =
            DescribeTransactionsResponse::default().with_transaction_states(states.collect());
        self.respond(&reply, &response);
    }

    pub(super) fn list_transactions(&mut self, request: ListTransactionsRequest, reply: Reply) {
        let build_error =
            |error: Error| ListTransactionsResponse::default().with_error_code(error.code());
        let response = self.filter_transactions(request).unwrap_or_else(build_error);
        self.respond(&reply, &response);
    }

    fn filter_transactions(
        &self,
        request: ListTransactionsRequest,
    ) -> Result<ListTransactionsResponse> {
        let ListTransactionsRequest {
            mut state_filters, producer_id_filters, duration_filter, ..
        } = request;
        let transactions = self.transactions.list_transactions()?;
        let pattern = request.transactional_id_pattern.filter(|pattern| !pattern.is_empty());
        let pattern = pattern.map(|pattern| compile_regex(&pattern)).transpose()?;
        let matches = transactions.filter(|it| {
            (producer_id_filters.is_empty() || producer_id_filters.contains(&it.producer.id.into()))
                && (state_filters.is_empty() || state_filters.contains(&it.phase.get_name().into()))
                && (duration_filter < 0 || self.now_ms() - get_start_time_ms(it) > duration_filter)
                && pattern.as_ref().is_none_or(|pattern| pattern.is_match(&it.id))
        });
        let states = matches.map(|transaction| {
            list_transactions_response::TransactionState::default()
                .with_transactional_id(transaction.id.clone())
                .with_producer_id(transaction.producer.id.into())
                .with_transaction_state(transaction.phase.get_name().into())
        });
        let response =
            ListTransactionsResponse::default().with_transaction_states(states.collect());
        state_filters.retain(|name| !STATE_NAMES.contains(&name.as_str()));
        Ok(response.with_unknown_state_filters(state_filters))
    }

    fn describe_transaction(&self, transaction: &Transaction) -> TransactionState {
        let topics = group_by_topic(transaction.partitions.iter().copied());
        let topics = topics.into_iter().filter_map(|(id, indexes)| {
            let name = self.image.topics.get(&id)?.name.clone();
            Some(TopicData::default().with_topic(name).with_partitions(indexes))
        });
        TransactionState::default()
            .with_transaction_state(transaction.phase.get_name().into())
            .with_transaction_timeout_ms(transaction.timeout.as_millis() as i32)
            .with_transaction_start_time_ms(get_start_time_ms(transaction))
            .with_producer_id(transaction.producer.id.into())
            .with_producer_epoch(transaction.producer.epoch)
            .with_topics(topics.collect())
    }
}
