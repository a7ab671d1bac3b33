//! Transactions, and the offsets that they commit.

use kafka_protocol::messages::{
    AddPartitionsToTxnRequest, EndTxnRequest, InitProducerIdRequest, TxnOffsetCommitRequest,
};
use uuid::Uuid;

use super::{Exchange, select_error_code};
use crate::history::{Decision, ServiceEvent};
use crate::service::layout::INPUT_TOPIC;
use crate::service::state::Transaction;
use crate::wire::Observation;

impl Exchange<'_> {
    pub(super) fn observe_init_producer_id(&mut self) -> Option<()> {
        let init = self.request.decode::<InitProducerIdRequest>()?;
        let (id, timeout_ms) =
            (init.transactional_id?.to_string(), init.transaction_timeout_ms.try_into().ok()?);
        // The coordinator now ends what the id's earlier holders left open.
        for process in self.state.processes.values_mut() {
            process.transactions.remove(&id);
        }
        self.get_process()
            .transactions
            .insert(id, Transaction { timeout_ms, ..Transaction::default() });
        Some(())
    }

    pub(super) fn observe_add_partitions(&mut self) -> Option<()> {
        let id = self.request.decode::<AddPartitionsToTxnRequest>()?.v3_and_below_transactional_id;
        matches!(self.observation, Observation::Forwarded)
            .then(|| self.open_transaction(&id))?
            .map(drop)
    }

    /// Returns nothing if another process has taken over the id.
    pub(super) fn open_transaction(&mut self, id: &str) -> Option<&mut Transaction> {
        let transaction = self.get_process().transactions.get_mut(id)?;
        transaction.is_open = true;
        Some(transaction)
    }

    pub(super) fn observe_txn_offset_commit(&mut self) -> Option<()> {
        let commit = self.request.decode::<TxnOffsetCommitRequest>()?;
        let input = commit
            .topics
            .iter()
            .find(|it| self.find_topic(&it.name, Uuid::nil()) == Some(INPUT_TOPIC))?;
        let offsets: Vec<_> =
            input.partitions.iter().map(|it| (it.partition_index, it.committed_offset)).collect();
        let response = self.get_response().and_then(|it| it.decode::<TxnOffsetCommitRequest>());
        let error_code = response.map(|response| {
            select_error_code(
                response.topics.iter().flat_map(|it| &it.partitions).map(|it| it.error_code),
            )
        });
        if let Observation::Forwarded = self.observation {
            self.open_transaction(&commit.transactional_id);
        }
        let outcome = self.get_outcome(error_code)?;
        // Offsets that go to another group than the consumer's own do not move the consumer.
        let group = self.state.traffic.group.get_or_insert_with(|| commit.group_id.to_string());
        if error_code == Some(0)
            && group == commit.group_id.as_str()
            && let Some(transaction) = self.open_transaction(&commit.transactional_id)
        {
            transaction.pending_offsets.extend(&offsets);
        }
        let (process, is_unfenced) = (self.process, commit.member_id.is_empty());
        self.record(ServiceEvent::Commit {
            process,
            offsets,
            is_transactional: true,
            is_unfenced,
            outcome,
        });
        Some(())
    }

    pub(super) fn observe_end_txn(&mut self) -> Option<()> {
        let response = self.get_response().and_then(|it| it.decode::<EndTxnRequest>());
        let error_code = response.map(|response| response.error_code);
        let outcome = self.get_outcome(error_code)?;
        let end = self.request.decode::<EndTxnRequest>()?;
        let decision = if end.committed { Decision::Commit } else { Decision::Abort };
        self.record(ServiceEvent::EndTransaction { process: self.process, decision, outcome });
        error_code.filter(|code| *code == 0)?;
        let transaction = self.get_process().transactions.get_mut(end.transactional_id.as_str())?;
        transaction.is_open = false;
        let offsets = std::mem::take(&mut transaction.pending_offsets);
        end.committed.then(|| self.apply_commit(&offsets))
    }
}
