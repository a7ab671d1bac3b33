//! Before a transaction's first write to a partition, its leader asks the transaction coordinator.
//! Otherwise a late write could open a transaction that nobody would ever end.

use std::collections::BTreeMap;

use kafka_protocol::messages::TransactionalId;

use super::Broker;
use crate::log::Admission;
use crate::message::{AddPartitionsToTxn, BrokerCall};
use crate::metadata::{PartitionId, TRANSACTIONS_TOPIC};
use crate::{Error, Result, Time};
use ackaudit_protocol::batch::Producer;

/// What a client understands, going by the version of its request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    V1,
    /// V1, and the error `TransactionAbortable`.
    V1Abortable,
    V2,
}

impl Dialect {
    /// `last_v1` is the request's last version before V2, which is also the first with the error.
    pub fn of(version: i16, last_v1: i16) -> Self {
        match version - last_v1 {
            ..0 => Self::V1,
            0 => Self::V1Abortable,
            1.. => Self::V2,
        }
    }
}

pub struct TransactionalWrite {
    pub transactional_id: TransactionalId,
    pub producer: Producer,
    pub dialect: Dialect,
    /// Each partition, with the first sequence number of the batch for it.
    pub partitions: Vec<(PartitionId, i32)>,
}

pub type Admissions = BTreeMap<PartitionId, Result<Admission>>;

type Then = Box<dyn FnOnce(&mut Broker, Result<Vec<PartitionId>>) + Send>;

impl Broker {
    pub fn admit(
        &mut self,
        write: TransactionalWrite,
        then: impl FnOnce(&mut Self, Admissions) + Send + 'static,
    ) {
        let TransactionalWrite { transactional_id, producer, dialect, partitions } = write;
        let v2 = dialect == Dialect::V2;
        let trusted = !v2 && !self.settings.transactions.verify_partitions;
        let mut start = |id, sequence| match self.leader_mut(id, -1)? {
            _ if trusted => Ok(Admission::Trusted),
            replica => replica.log.producers.start_verification(producer, sequence, v2),
        };
        let mut admissions: Admissions =
            partitions.into_iter().map(|(id, sequence)| (id, start(id, sequence))).collect();
        let open = admissions.iter().filter(|(_, it)| matches!(it, Ok(Admission::Verified(_))));
        let asked: Vec<_> = open.map(|(id, _)| *id).collect();
        if asked.is_empty() {
            return then(self, admissions);
        }

        let request =
            AddPartitionsToTxn { transactional_id, producer, partitions: asked.clone(), add: v2 };
        let give_up = self.now + self.settings.transactions.add_retry_limit;
        let conclude = move |broker: &mut Self, answer: Result<Vec<PartitionId>>| {
            let (refused, error) = match answer {
                Ok(missing) if dialect == Dialect::V1 => (missing, Error::InvalidTxnState),
                Ok(missing) => (missing, Error::TransactionAbortable),
                Err(Error::ProducerFenced) => (asked, Error::InvalidProducerEpoch),
                Err(error) => (asked, error),
            };
            admissions.extend(refused.into_iter().map(|id| (id, Err(error))));
            then(broker, admissions);
        };
        self.ask_coordinator(request, give_up, Box::new(conclude));
    }

    /// Under V2 the leader, not the client, waits a little for the last transaction's markers.
    fn ask_coordinator(&mut self, request: AddPartitionsToTxn, give_up: Time, then: Then) {
        let shard = self.image.coordinator_partition(TRANSACTIONS_TOPIC, &request.transactional_id);
        let Some(coordinator) = shard.and_then(|shard| self.image.leader(shard)) else {
            return then(self, Err(Error::CoordinatorNotAvailable));
        };
        let sent = request.clone();
        let call = |to| BrokerCall::AddPartitionsToTxn(sent, to);
        self.call_broker(
            coordinator,
            self.settings.request_timeout,
            call,
            move |broker, answer| {
                if request.add
                    && answer == Err(Error::ConcurrentTransactions)
                    && broker.now < give_up
                {
                    let backoff = broker.settings.transactions.add_retry_backoff;
                    broker.after(backoff, move |broker| {
                        broker.ask_coordinator(request, give_up, then)
                    });
                } else {
                    then(broker, answer);
                }
            },
        );
    }
}
