//! What must hold of the replicas' logs, during a schedule and after it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::clients::{Promises, is_meant_to_commit};
use super::requests::{GROUP, TOPIC};
use crate::log::{Content, Entry, Log};
use crate::metadata::{OFFSETS_TOPIC, PartitionId};
use crate::model::Model;
use crate::slot;
use ackaudit_protocol::batch::Producer;
use ackaudit_protocol::text;

/// All that has ever been seen below any replica's high watermark.
#[derive(Default)]
pub struct Committed(BTreeMap<PartitionId, Vec<Entry>>);

impl Committed {
    /// Replicas agree below their high watermarks, with each other and with the past.
    pub fn observe(&mut self, model: &Model) -> Result<()> {
        for broker in &model.brokers {
            for (partition, log) in broker.logs() {
                let known = self.0.entry(partition).or_default();
                let seen = log.range(0, log.high_watermark());
                let place = |entry: &Entry| (entry.offset, entry.leader_epoch);
                for (known, seen) in known.iter().zip(seen) {
                    let same = place(known) == place(seen) && known.batch == seen.batch;
                    ensure!(
                        same,
                        "broker {} has other data at committed offset {}",
                        broker.id,
                        known.offset
                    );
                }
                known.extend(seen.iter().skip(known.len()).cloned());
            }
        }
        Ok(())
    }

    /// Once healed and idle, every replica is in sync and holds exactly what was committed.
    pub fn check_converged(&mut self, model: &Model) -> Result<()> {
        self.observe(model)?;
        for (partition, known) in &self.0 {
            let end = known.last().map_or(0, |last| last.end);
            for broker in &model.brokers {
                let replica = broker.replica(*partition, -1)?;
                let (id, log) = (broker.id, &replica.log);
                ensure!(replica.state.isr.len() == 3, "the ISR is {:?}", replica.state.isr);
                ensure!(log.end() == end, "broker {id} ends at {}, not {end}", log.end());
                ensure!(
                    log.stable_offset() == end,
                    "broker {id} is stable to {}",
                    log.stable_offset()
                );
            }
        }
        Ok(())
    }
}

pub fn check_promises(model: &mut Model, promises: &Promises) -> Result<()> {
    let image = model.controller.image.clone();
    let partitions = [image.find(TOPIC, 0)?, image.find(TOPIC, 1)?];
    let logs = partitions.map(|id| &model.brokers[0].replicas[&id].log);

    for (write, offset) in &promises.writes {
        let copies = logs[write.partition as usize].range(0, i64::MAX).iter().filter(|entry| {
            entry.batch.producer() == Some(write.producer)
                && entry.batch.base_sequence() == write.sequence
        });
        let offsets: Vec<_> = copies.map(|entry| entry.offset).collect();
        ensure!(
            offsets == [*offset],
            "{write:?} was acknowledged at {offset}, and is at {offsets:?}"
        );
    }

    let [first, second] = logs.map(committed_transactions);
    ensure!(first == second, "the partitions show different transactions: {first:?}, {second:?}");
    for transaction in &promises.commits {
        ensure!(first.contains(transaction), "the committed transaction {transaction:?} is lost");
    }
    ensure!(first.iter().all(|it| is_meant_to_commit(*it)), "an aborted transaction is visible");

    let shard = image.find(OFFSETS_TOPIC, 0)?;
    let coordinator = &mut model.brokers[slot(image.leader(shard).context("no coordinator")?)];
    let stored = coordinator.read_offsets(shard, false)?.get(&text(GROUP).into(), partitions[0]);
    let (stored, promised) = (stored.map(|stored| stored.offset), promises.committed_offset);
    ensure!(stored >= promised, "offset {promised:?} was committed, and {stored:?} is stored");
    Ok(())
}

/// There is one transactional producer, so each marker decides all that is open.
fn committed_transactions(log: &Log) -> Vec<Producer> {
    let (mut open, mut committed) = (Vec::new(), Vec::new());
    for entry in log.range(0, i64::MAX).iter().filter(|entry| entry.batch.is_transactional()) {
        match entry.content {
            Content::Marker(marker) if marker.commit => committed.append(&mut open),
            Content::Marker(_) => open.clear(),
            _ => open.extend(entry.batch.producer()),
        }
    }
    committed
}
