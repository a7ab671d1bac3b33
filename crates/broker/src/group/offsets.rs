//! Committed offsets, as a view of the offsets log up to some point.

use std::collections::BTreeMap;

use kafka_protocol::messages::GroupId;
use kafka_protocol::protocol::StrBytes;

use super::GroupRecord;
use crate::Defect;
use crate::config::Settings;
use crate::log::{Content, Entry, Log};
use crate::metadata::PartitionId;

#[derive(Debug, Clone)]
pub struct Committed {
    pub offset: i64,
    pub leader_epoch: i32,
    pub metadata: StrBytes,
}

/// Each commit is kept with its own position in the log, because the later one wins.
type Table = BTreeMap<(GroupId, PartitionId), (i64, Committed)>;

pub struct Offsets {
    replayed: i64,
    stable: Table,
    /// What waits for a transaction's marker, by producer id.
    pending: BTreeMap<i64, Table>,
}

impl Offsets {
    pub fn starting_at(offset: i64) -> Self {
        Self { replayed: offset, stable: Table::new(), pending: BTreeMap::new() }
    }

    pub fn catch_up(&mut self, log: &Log, until: i64, settings: &Settings) {
        for entry in log.range(self.replayed, until) {
            self.replay(entry, settings);
            self.replayed = entry.end;
        }
    }

    fn replay(&mut self, entry: &Entry, settings: &Settings) {
        let producer_id = entry.batch.producer().map(|producer| producer.id);
        match &entry.content {
            Content::Group(record) => match &**record {
                GroupRecord::Offsets(group, offsets) => {
                    let table = match producer_id {
                        Some(id) => self.pending.entry(id).or_default(),
                        None => &mut self.stable,
                    };
                    for (partition, committed) in offsets {
                        table
                            .insert((group.clone(), *partition), (entry.offset, committed.clone()));
                    }
                }
                GroupRecord::Deleted(deleted) => {
                    for table in self.pending.values_mut().chain([&mut self.stable]) {
                        table.retain(|(group, _), _| group != deleted);
                    }
                }
                GroupRecord::OffsetsDeleted(group, partitions) => {
                    for table in self.pending.values_mut().chain([&mut self.stable]) {
                        for &partition in partitions {
                            table.remove(&(group.clone(), partition));
                        }
                    }
                }
                GroupRecord::Membership(..) => {}
            },
            Content::Marker(marker) => {
                let pending = producer_id.and_then(|id| self.pending.remove(&id));
                let takes_effect = marker.commit || settings.has(Defect::CommitAbortedOffsets);
                for (key, commit) in pending.filter(|_| takes_effect).unwrap_or_default() {
                    if self.stable.get(&key).is_none_or(|(position, _)| *position < commit.0) {
                        self.stable.insert(key, commit);
                    }
                }
            }
            Content::Records | Content::Transaction(_) => {}
        }
    }

    pub fn get(&self, group: &GroupId, partition: PartitionId) -> Option<&Committed> {
        self.stable.get(&(group.clone(), partition)).map(|(_, committed)| committed)
    }

    pub fn is_pending(&self, group: &GroupId, partition: PartitionId) -> bool {
        self.pending.values().any(|table| table.contains_key(&(group.clone(), partition)))
    }

    /// Where a group has offsets, with each topic's partitions together.
    pub fn partitions(&self, group: &GroupId) -> Vec<PartitionId> {
        self.stable.keys().filter(|(owner, _)| owner == group).map(|(_, id)| *id).collect()
    }
}
