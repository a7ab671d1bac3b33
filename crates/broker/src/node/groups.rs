//! Runs the group coordinator on a broker: sends its responses, and replicates its records.

use std::sync::Arc;

use kafka_protocol::messages::GroupId;

use super::Broker;
use crate::group::{Effect, Group, GroupKey, GroupRecord, Offsets, join_refusal};
use crate::log::{Admission, Content};
use crate::metadata::PartitionId;
use crate::{Error, Result, Time, coordinator_error};
use ackaudit_protocol::batch::{Batch, Producer};

impl Broker {
    pub(super) fn load_groups(&mut self, shard: PartitionId) {
        self.groups.load_shard(shard, &self.replicas[&shard].log, self.now);
    }

    pub(super) fn unload_groups(&mut self, shard: PartitionId) {
        for (key, effects) in self.groups.unload_shard(shard) {
            effects.into_iter().for_each(|effect| self.apply_effect(&key, effect));
        }
    }

    /// Fails unless this broker is the group's coordinator, and has loaded its shard.
    pub fn find_group_key(&self, id: &GroupId) -> Result<GroupKey> {
        Ok(GroupKey { shard: self.groups.shards.find_partition(&self.image, id)?, id: id.clone() })
    }

    /// Applies `update` and its effects. Returns `None` if the group does not exist and `create`
    /// is false.
    pub fn update_group<T>(
        &mut self,
        key: &GroupKey,
        create: bool,
        update: impl FnOnce(&mut Group, Time) -> T,
    ) -> Option<T> {
        let now = self.now;
        let (result, effects) = self.groups.update_group(key, create, |it| update(it, now))?;
        effects.into_iter().for_each(|effect| self.apply_effect(key, effect));
        Some(result)
    }

    fn apply_effect(&mut self, key: &GroupKey, effect: Effect) {
        match effect {
            Effect::Joined(reply, response) => self.respond(&reply, &response),
            Effect::Synced(reply, response) => self.respond(&reply, &response),
            Effect::StoreAssignment(generation) => {
                let owned_key = key.clone();
                self.write_membership(key, move |broker, result| {
                    broker.update_group(&owned_key, false, |group, now| {
                        if let Group::Classic(group) = group {
                            group.assignment_stored(now, generation, result);
                        }
                    });
                });
            }
            Effect::Store(pending) => self.write_membership(key, |broker, result| {
                let Some((reply, response)) = pending else { return };
                let build_error = |error| join_refusal(Default::default(), error);
                broker.respond(&reply, &result.map_or_else(build_error, |()| response));
            }),
        }
    }

    fn write_membership(
        &mut self,
        key: &GroupKey,
        callback: impl FnOnce(&mut Self, Result) + Send + 'static,
    ) {
        match self.groups.get_group(key).map(|group| Box::new(group.restore(self.now))) {
            Ok(snapshot) => {
                let record = GroupRecord::Membership(key.id.clone(), snapshot);
                self.write_group_record(key.shard, record, None, callback);
            }
            Err(error) => callback(self, Err(error)),
        }
    }

    /// Appends `record` regardless of the size of the ISR, and waits for the high watermark.
    pub fn write_group_record(
        &mut self,
        shard: PartitionId,
        record: GroupRecord,
        transaction: Option<(Producer, Admission)>,
        callback: impl FnOnce(&mut Self, Result) + Send + 'static,
    ) {
        let (producer, admission) = transaction.unzip();
        let (batch, content) =
            (Batch::blank(producer, self.now_ms()), Content::Group(Arc::new(record)));
        match self.append_state(shard, batch, content, admission.unwrap_or(Admission::None)) {
            Ok(_) => self.wait_for_shard(shard, callback),
            Err(error) => callback(self, Err(coordinator_error(error))),
        }
    }

    /// Waits until all records of `shard` are replicated. An earlier response could expose state
    /// that the next coordinator would not have.
    pub fn wait_for_shard(
        &mut self,
        shard: PartitionId,
        callback: impl FnOnce(&mut Self, Result) + Send + 'static,
    ) {
        let end = self.replicas.get(&shard).map_or(0, |replica| replica.log.end());
        let timeout = self.settings.groups.commit_timeout;
        self.await_commit(shard, end, timeout, |broker, result| match result {
            Ok(()) | Err(Error::NotEnoughReplicasAfterAppend) => callback(broker, Ok(())),
            Err(error) => callback(broker, Err(coordinator_error(error))),
        });
    }

    /// See [`crate::group::GroupCoordinator::read_offsets`].
    pub fn read_offsets(
        &mut self,
        shard: PartitionId,
        include_unreplicated: bool,
    ) -> Result<&Offsets> {
        let replica = self.replicas.get(&shard).ok_or(Error::NotCoordinator)?;
        self.groups.read_offsets(shard, &replica.log, include_unreplicated)
    }
}
