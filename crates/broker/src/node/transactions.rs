//! Runs the transaction coordinator on a broker: replicates its state changes, and sends its markers.

use std::sync::Arc;
use std::time::Duration;

use kafka_protocol::messages::TransactionalId;

use super::Broker;
use crate::log::{Admission, Content};
use crate::message::{AddPartitionsToTxn, BrokerCall, Responder, WriteMarker};
use crate::metadata::PartitionId;
use crate::transaction::{Ending, Transaction, TransactionCoordinator, TransactionKey};
use crate::{Error, Result};
use ackaudit_protocol::batch::{Batch, Producer};

impl Broker {
    /// Loads a shard, and resends the markers of the transactions that are decided.
    pub(super) fn load_transactions(&mut self, shard: PartitionId) {
        let replica = &self.replicas[&shard];
        for key in self.transactions.load_shard(shard, replica.state.leader_epoch, &replica.log) {
            self.send_markers(&key);
        }
    }

    /// The replicated state of a transactional id.
    pub fn get_transaction(&self, id: &TransactionalId) -> Result<&Transaction> {
        self.transactions.get_transaction(&self.transactions.find_key(&self.image, id)?)
    }

    /// Replicates the state that `plan` returns, if any, and passes the producer to `callback`.
    fn update_transaction(
        &mut self,
        id: &TransactionalId,
        plan: impl FnOnce(&TransactionCoordinator, &TransactionKey) -> Result<Option<Transaction>>,
        callback: impl FnOnce(&mut Self, Result<Producer>) + Send + 'static,
    ) {
        let key = self.transactions.find_key(&self.image, id);
        match key.and_then(|key| Ok((plan(&self.transactions, &key)?, key))) {
            Ok((Some(next), key)) => self.write_transaction(key, next, callback),
            Ok((None, key)) => {
                let producer = self.transactions.get_transaction(&key).map(|state| state.producer);
                callback(self, producer);
            }
            Err(error) => callback(self, Err(error)),
        }
    }

    /// A write that fails may be in the log nevertheless, where the next coordinator finds it.
    fn write_transaction(
        &mut self,
        key: TransactionKey,
        next: Transaction,
        callback: impl FnOnce(&mut Self, Result<Producer>) + Send + 'static,
    ) {
        let (shard, timeout, next) = (key.shard, next.timeout, Arc::new(next));
        let appended = self.check_writable(shard, true).and_then(|()| {
            self.transactions.begin_write(&key)?;
            let batch = Batch::blank(None, self.now_ms());
            self.append_state(shard, batch, Content::Transaction(next.clone()), Admission::None)
        });
        let finish = move |broker: &mut Self, result: Result| {
            let result = broker.transactions.finish_write(&key, next, result);
            callback(broker, result);
            if result.is_ok() {
                broker.send_markers(&key);
            }
        };
        match appended {
            Ok(end) => self.await_commit(shard, end, timeout, finish),
            Err(error) => finish(self, Err(error)),
        }
    }

    pub fn init_transactions(
        &mut self,
        id: &TransactionalId,
        claimed: Option<Producer>,
        timeout: Duration,
        callback: impl FnOnce(&mut Self, Result<Producer>) + Send + 'static,
    ) {
        let spare_id = self.unique_id();
        let planned = self.transactions.find_key(&self.image, id).and_then(|key| {
            Ok((self.transactions.plan_init(&key, claimed, timeout, spare_id)?, key))
        });
        match planned {
            Ok(((next, result), key)) => {
                self.write_transaction(key, next, move |broker, written| {
                    callback(broker, written.and_then(|producer| result.map(|()| producer)));
                })
            }
            Err(error) => callback(self, Err(error)),
        }
    }

    pub fn add_to_transaction(
        &mut self,
        id: &TransactionalId,
        producer: Producer,
        partitions: &[PartitionId],
        callback: impl FnOnce(&mut Self, Result) + Send + 'static,
    ) {
        let now = self.now;
        self.update_transaction(
            id,
            |coordinator, key| coordinator.plan_add(key, producer, partitions, now),
            |broker, result| callback(broker, result.map(drop)),
        );
    }

    /// Serves a partition leader, and responds with the partitions that are not in the transaction.
    pub(super) fn verify_or_add_partitions(
        &mut self,
        request: &AddPartitionsToTxn,
        responder: Responder<Vec<PartitionId>>,
    ) {
        let AddPartitionsToTxn { transactional_id: id, producer, partitions, add } = request;
        if *add {
            return self.add_to_transaction(id, *producer, partitions, |broker, result| {
                broker.answer(responder, result.map(|()| Vec::new()));
            });
        }
        let missing = self.get_transaction(id).and_then(|it| it.missing(*producer, partitions));
        self.answer(responder, missing);
    }

    /// Succeeds as soon as the decision is replicated, before any marker is written.
    pub fn end_transaction(
        &mut self,
        id: &TransactionalId,
        producer: Producer,
        ending: Ending,
        callback: impl FnOnce(&mut Self, Result<Producer>) + Send + 'static,
    ) {
        let (spare_id, now) = (self.unique_id(), self.now);
        self.update_transaction(
            id,
            |coordinator, key| coordinator.plan_end(key, producer, ending, spare_id, now),
            callback,
        );
    }

    pub(super) fn abort_timed_out(&mut self) {
        for id in self.transactions.list_timed_out(self.now) {
            let spare_id = self.unique_id();
            self.update_transaction(
                &id,
                |coordinator, key| coordinator.plan_timeout(key, spare_id).map(Some),
                |_, _| {},
            );
        }
    }

    fn send_markers(&mut self, key: &TransactionKey) {
        let Some(markers) = self.transactions.begin_markers(key) else { return };
        if markers.is_empty() {
            self.complete_transaction(key.clone());
        }
        markers.into_iter().for_each(|write| self.send_marker(key.clone(), write));
    }

    fn send_marker(&mut self, key: TransactionKey, write: WriteMarker) {
        if self.transactions.get_transaction(&key).is_err() {
            return;
        }
        let Some(state) = self.image.partition(write.partition) else {
            return self.acknowledge_marker(key);
        };
        let Some(leader) = state.leader else {
            if self.settings.transactions.skip_leaderless_markers {
                return self.acknowledge_marker(key);
            }
            return self.after_backoff(move |broker| broker.send_marker(key, write));
        };
        let call = |responder| BrokerCall::WriteMarker(write, responder);
        self.call_broker(leader, self.settings.request_timeout, call, move |broker, result| {
            match result {
                Ok(()) => broker.acknowledge_marker(key),
                // A coordinator with a higher epoch has taken over the transaction.
                Err(Error::InvalidProducerEpoch | Error::TransactionCoordinatorFenced) => {}
                Err(_) => broker.after_backoff(move |broker| broker.send_marker(key, write)),
            }
        });
    }

    fn acknowledge_marker(&mut self, key: TransactionKey) {
        if self.transactions.acknowledge_marker(&key) {
            self.complete_transaction(key);
        }
    }

    fn complete_transaction(&mut self, key: TransactionKey) {
        let Some(next) = self.transactions.plan_completion(&key) else { return };
        self.write_transaction(key.clone(), next, |broker, result| {
            if result.is_err() {
                broker.after_backoff(|broker| broker.complete_transaction(key));
            }
        });
    }
}
