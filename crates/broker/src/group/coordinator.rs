//! The groups and offsets of the partitions of `__consumer_offsets` that a broker leads.
//!
//! An update of a group returns [`Effect`]s: the responses to send and the records to write.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kafka_protocol::messages::GroupId;

use super::{ClassicGroup, Effect, Group, GroupRecord, Offsets};
use crate::config::Settings;
use crate::log::{Content, Log};
use crate::metadata::{OFFSETS_TOPIC, PartitionId};
use crate::shards::Shards;
use crate::{Defect, Error, Result, Time};

pub struct GroupCoordinator {
    settings: Arc<Settings>,
    pub shards: Shards<GroupShard>,
    /// The next timeout of each group that has one.
    deadlines: BTreeSet<(Time, GroupKey)>,
}

pub struct GroupShard {
    groups: BTreeMap<GroupId, Group>,
    /// Up to the log end offset.
    written: Offsets,
    /// Up to the high watermark.
    replicated: Offsets,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct GroupKey {
    pub shard: PartitionId,
    pub id: GroupId,
}

impl GroupCoordinator {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { settings, shards: Shards::new(OFFSETS_TOPIC), deadlines: BTreeSet::new() }
    }

    /// Replays `log` to its end. Every member starts a new session at `now`.
    pub fn load_shard(&mut self, shard: PartitionId, log: &Log, now: Time) {
        let start = if self.settings.has(Defect::LoseCommittedOffsets) { log.end() } else { 0 };
        let mut groups = BTreeMap::new();
        for entry in log.range(start, i64::MAX) {
            let Content::Group(record) = &entry.content else { continue };
            match &**record {
                GroupRecord::Membership(id, group) => groups.insert(id.clone(), group.restore(now)),
                GroupRecord::Offsets(id, _) if groups.contains_key(id) => None,
                GroupRecord::Offsets(id, _) => groups.insert(id.clone(), self.create_group()),
                GroupRecord::OffsetsDeleted(..) => None,
                GroupRecord::Deleted(id) => groups.remove(id),
            };
        }
        for (id, group) in &groups {
            let key = GroupKey { shard, id: id.clone() };
            self.deadlines.extend(group.get_deadline().map(|deadline| (deadline, key)));
        }
        let (written, replicated) = (Offsets::starting_at(start), Offsets::starting_at(start));
        self.shards.finish_load(shard, GroupShard { groups, written, replicated });
    }

    /// Returns the error responses to the requests that the shard's groups were holding.
    pub fn unload_shard(&mut self, shard: PartitionId) -> Vec<(GroupKey, Vec<Effect>)> {
        let Some(unloaded) = self.shards.unload(shard) else { return Vec::new() };
        self.deadlines.retain(|(_, key)| key.shard != shard);
        let effects = unloaded.groups.into_iter().map(|(id, mut group)| {
            if let Group::Classic(group) = &mut group {
                group.dismiss_all(Error::NotCoordinator);
            }
            (GroupKey { shard, id }, group.take_effects())
        });
        effects.collect()
    }

    fn create_group(&self) -> Group {
        Group::Classic(ClassicGroup::new(self.settings.groups.initial_delay))
    }

    pub fn get_group(&self, key: &GroupKey) -> Result<&Group> {
        self.shards.get(key.shard)?.groups.get(&key.id).ok_or(Error::GroupIdNotFound)
    }

    pub fn list_groups(&self) -> Result<impl Iterator<Item = (&GroupId, &Group)>> {
        self.shards.check_all_loaded()?;
        Ok(self.shards.iter_loaded().flat_map(|(_, shard)| &shard.groups))
    }

    /// Applies `update`. Returns `None` if the group does not exist and `create` is false.
    pub fn update_group<T>(
        &mut self,
        key: &GroupKey,
        create: bool,
        update: impl FnOnce(&mut Group) -> T,
    ) -> Option<(T, Vec<Effect>)> {
        let empty = self.create_group();
        let groups = &mut self.shards.get_mut(key.shard).ok()?.groups;
        let group = match create {
            true => groups.entry(key.id.clone()).or_insert(empty),
            false => groups.get_mut(&key.id)?,
        };
        if let Some(deadline) = group.get_deadline() {
            self.deadlines.remove(&(deadline, key.clone()));
        }
        let result = update(group);
        self.deadlines.extend(group.get_deadline().map(|deadline| (deadline, key.clone())));
        Some((result, group.take_effects()))
    }

    /// Removes a group that has no members.
    pub fn remove_group(&mut self, key: &GroupKey) -> Result {
        if !self.get_group(key)?.is_empty() {
            return Err(Error::NonEmptyGroup);
        }
        self.shards.get_mut(key.shard)?.groups.remove(&key.id);
        self.deadlines.retain(|(_, other)| other != key);
        Ok(())
    }

    /// The earliest timeout, and its group.
    pub fn get_next_deadline(&self) -> Option<&(Time, GroupKey)> {
        self.deadlines.first()
    }

    /// A shard's offsets up to the high watermark, or with `include_unreplicated` to the log end.
    pub fn read_offsets(
        &mut self,
        shard: PartitionId,
        log: &Log,
        include_unreplicated: bool,
    ) -> Result<&Offsets> {
        let shard = self.shards.get_mut(shard)?;
        let (offsets, end) = match include_unreplicated {
            true => (&mut shard.written, log.end()),
            false => (&mut shard.replicated, log.high_watermark()),
        };
        offsets.catch_up(log, end, &self.settings);
        Ok(offsets)
    }
}
