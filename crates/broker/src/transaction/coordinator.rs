//! The transactions of the partitions of `__transaction_state` that a broker leads.
//!
//! A `plan_` method returns the next state of a transactional id. The broker replicates that state
//! between [`TransactionCoordinator::begin_write`] and [`TransactionCoordinator::finish_write`].

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use kafka_protocol::messages::TransactionalId;

use super::state::{Ending, Init, Phase, Transaction};
use crate::config::Settings;
use crate::log::{Content, Log, Marker};
use crate::message::WriteMarker;
use crate::metadata::{Image, PartitionId, TRANSACTIONS_TOPIC};
use crate::shards::Shards;
use crate::{Defect, Error, Result, Time, coordinator_error};
use ackaudit_protocol::batch::Producer;

pub struct TransactionCoordinator {
    settings: Arc<Settings>,
    pub shards: Shards<TransactionShard>,
}

pub struct TransactionShard {
    coordinator_epoch: i32,
    entries: BTreeMap<TransactionalId, Entry>,
}

struct Entry {
    replicated: Arc<Transaction>,
    /// A newer state is in the log, and not yet replicated.
    has_pending_write: bool,
    pending_marker_count: usize,
}

/// Identifies a transactional id for as long as the coordinator epoch of its shard lasts.
#[derive(Clone)]
pub struct TransactionKey {
    pub shard: PartitionId,
    coordinator_epoch: i32,
    id: TransactionalId,
}

impl Entry {
    fn new(replicated: Arc<Transaction>) -> Self {
        Self { replicated, has_pending_write: false, pending_marker_count: 0 }
    }

    /// The state that a new write may build on.
    fn get_idle_state(&self) -> Result<&Transaction> {
        match self.has_pending_write {
            true => Err(Error::ConcurrentTransactions),
            false => Ok(&self.replicated),
        }
    }
}

impl TransactionCoordinator {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { settings, shards: Shards::new(TRANSACTIONS_TOPIC) }
    }

    /// Replays `log` to its end, and returns the key of each transactional id in it.
    pub fn load_shard(
        &mut self,
        shard: PartitionId,
        coordinator_epoch: i32,
        log: &Log,
    ) -> Vec<TransactionKey> {
        let mut entries = BTreeMap::new();
        for entry in log.range(0, i64::MAX) {
            if let Content::Transaction(state) = &entry.content {
                entries.insert(state.id.clone(), Entry::new(state.clone()));
            }
        }
        let ids = entries.keys().cloned();
        let keys = ids.map(|id| TransactionKey { shard, coordinator_epoch, id }).collect();
        self.shards.finish_load(shard, TransactionShard { coordinator_epoch, entries });
        keys
    }

    pub fn find_key(&self, image: &Image, id: &TransactionalId) -> Result<TransactionKey> {
        if id.is_empty() {
            return Err(Error::InvalidRequest);
        }
        let shard = self.shards.find_partition(image, id)?;
        let coordinator_epoch = self.shards.get(shard)?.coordinator_epoch;
        Ok(TransactionKey { shard, coordinator_epoch, id: id.clone() })
    }

    fn get_entry(&self, key: &TransactionKey) -> Result<&Entry> {
        let shard = self.shards.get(key.shard)?;
        if shard.coordinator_epoch != key.coordinator_epoch {
            return Err(Error::NotCoordinator);
        }
        shard.entries.get(&key.id).ok_or(Error::InvalidProducerIdMapping)
    }

    fn get_entry_mut(&mut self, key: &TransactionKey) -> Result<&mut Entry> {
        self.get_entry(key)?;
        let entries = &mut self.shards.get_mut(key.shard)?.entries;
        entries.get_mut(&key.id).ok_or(Error::InvalidProducerIdMapping)
    }

    /// The replicated state of a transactional id.
    pub fn get_transaction(&self, key: &TransactionKey) -> Result<&Transaction> {
        Ok(&self.get_entry(key)?.replicated)
    }

    pub fn list_transactions(&self) -> Result<impl Iterator<Item = &Transaction>> {
        self.shards.check_all_loaded()?;
        let entries = self.shards.iter_loaded().flat_map(|(_, shard)| shard.entries.values());
        Ok(entries.map(|entry| &*entry.replicated))
    }

    fn is_v2_enabled(&self) -> bool {
        self.settings.transaction_version >= 2
    }

    /// Returns the next state, and the result for the client once that state is replicated.
    pub fn plan_init(
        &mut self,
        key: &TransactionKey,
        claimed: Option<Producer>,
        timeout: Duration,
        spare_id: i64,
    ) -> Result<(Transaction, Result)> {
        let is_v2 = self.is_v2_enabled();
        let create = || Entry::new(Arc::new(Transaction::new(key.id.clone(), spare_id, timeout)));
        let entries = &mut self.shards.get_mut(key.shard)?.entries;
        let current = entries.entry(key.id.clone()).or_insert_with(create).get_idle_state()?;
        Ok(match current.init(claimed, timeout, spare_id)? {
            Init::Granted(next) => (next, Ok(())),
            Init::Fence => (current.fence(is_v2, spare_id), Err(Error::ConcurrentTransactions)),
        })
    }

    /// Returns `None` if the open transaction has all of `partitions` already.
    pub fn plan_add(
        &self,
        key: &TransactionKey,
        producer: Producer,
        partitions: &[PartitionId],
        now: Time,
    ) -> Result<Option<Transaction>> {
        self.get_entry(key)?.get_idle_state()?.add(producer, partitions, now)
    }

    /// Returns `None` if the request repeats a decision whose markers are written.
    pub fn plan_end(
        &self,
        key: &TransactionKey,
        producer: Producer,
        ending: Ending,
        spare_id: i64,
        now: Time,
    ) -> Result<Option<Transaction>> {
        let entry = self.get_entry(key)?;
        if ending.v2 {
            entry.get_idle_state()?;
        }
        match entry.replicated.check_ender(producer, ending) {
            Err(Error::ProducerFenced) if self.settings.has(Defect::SkipFencing) => Ok(None),
            Err(error) => Err(error),
            Ok(is_retry) => entry.get_idle_state()?.end(ending, is_retry, spare_id, now),
        }
    }

    pub fn list_timed_out(&self, now: Time) -> Vec<TransactionalId> {
        let entries = self.shards.iter_loaded().flat_map(|(_, shard)| shard.entries.values());
        let idle = entries.filter_map(|entry| entry.get_idle_state().ok());
        idle.filter(|state| state.has_timed_out(now)).map(|state| state.id.clone()).collect()
    }

    pub fn plan_timeout(&self, key: &TransactionKey, spare_id: i64) -> Result<Transaction> {
        Ok(self.get_transaction(key)?.fence(self.is_v2_enabled(), spare_id))
    }

    /// The state after the last marker, if the transaction is decided and not yet complete.
    pub fn plan_completion(&self, key: &TransactionKey) -> Option<Transaction> {
        let current = self.get_transaction(key).ok()?;
        let Phase::Prepared(ending) = current.phase else { return None };
        Some(current.complete(ending.commit))
    }

    pub fn begin_write(&mut self, key: &TransactionKey) -> Result {
        self.get_entry_mut(key)?.has_pending_write = true;
        Ok(())
    }

    /// Adopts `next` if `result` is a success, and returns the producer of the next transaction.
    pub fn finish_write(
        &mut self,
        key: &TransactionKey,
        next: Arc<Transaction>,
        result: Result,
    ) -> Result<Producer> {
        let entry = self.get_entry_mut(key)?;
        entry.has_pending_write = false;
        result.map_err(coordinator_error)?;
        entry.replicated = next;
        Ok(entry.replicated.next_producer())
    }

    /// The markers to write, if the transaction is decided and not yet complete. Each is then
    /// passed to [`Self::acknowledge_marker`].
    pub fn begin_markers(&mut self, key: &TransactionKey) -> Option<Vec<WriteMarker>> {
        let decided = self.get_transaction(key).ok()?;
        let Phase::Prepared(ending) = decided.phase else { return None };
        let markers = decided.partitions.iter().enumerate().filter_map(|(index, &partition)| {
            let has_defect = |defect| index == 1 && self.settings.has(defect);
            let commit = ending.commit && !has_defect(Defect::FlipMarker);
            let marker = Marker { commit, coordinator_epoch: key.coordinator_epoch };
            let write =
                WriteMarker { partition, producer: decided.producer, marker, bumped: ending.v2 };
            (!has_defect(Defect::DropMarker)).then_some(write)
        });
        let markers: Vec<_> = markers.collect();
        self.get_entry_mut(key).ok()?.pending_marker_count = markers.len();
        Some(markers)
    }

    /// Returns whether that was the last marker of the transaction.
    pub fn acknowledge_marker(&mut self, key: &TransactionKey) -> bool {
        self.get_entry_mut(key).is_ok_and(|entry| {
            entry.pending_marker_count -= 1;
            entry.pending_marker_count == 0
        })
    }
}
