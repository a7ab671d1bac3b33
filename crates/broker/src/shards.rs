//! The partitions of an internal topic that a coordinator is loading or serving.

use std::collections::BTreeMap;

use crate::metadata::{Image, PartitionId};
use crate::{Error, Result};

pub struct Shards<S> {
    topic: &'static str,
    /// A shard is `None` while it is loading.
    shards: BTreeMap<PartitionId, Option<S>>,
}

impl<S> Shards<S> {
    pub fn new(topic: &'static str) -> Self {
        Self { topic, shards: BTreeMap::new() }
    }

    pub fn begin_load(&mut self, partition: PartitionId) {
        self.shards.insert(partition, None);
    }

    pub fn finish_load(&mut self, partition: PartitionId, shard: S) {
        self.shards.insert(partition, Some(shard));
    }

    pub fn unload(&mut self, partition: PartitionId) -> Option<S> {
        self.shards.remove(&partition).flatten()
    }

    /// The partition that holds a group id or a transactional id, if its shard is loaded.
    pub fn find_partition(&self, image: &Image, key: &str) -> Result<PartitionId> {
        let partition = image.coordinator_partition(self.topic, key);
        let partition = partition.ok_or(Error::NotCoordinator)?;
        self.get(partition).map(|_| partition)
    }

    pub fn get(&self, partition: PartitionId) -> Result<&S> {
        let shard = self.shards.get(&partition).ok_or(Error::NotCoordinator)?;
        shard.as_ref().ok_or(Error::CoordinatorLoadInProgress)
    }

    pub fn get_mut(&mut self, partition: PartitionId) -> Result<&mut S> {
        let shard = self.shards.get_mut(&partition).ok_or(Error::NotCoordinator)?;
        shard.as_mut().ok_or(Error::CoordinatorLoadInProgress)
    }

    pub fn iter_loaded(&self) -> impl Iterator<Item = (PartitionId, &S)> {
        self.shards.iter().filter_map(|(&partition, shard)| Some((partition, shard.as_ref()?)))
    }

    /// Fails while a shard is loading, since a listing would then be incomplete.
    pub fn check_all_loaded(&self) -> Result {
        self.shards.keys().try_for_each(|&partition| self.get(partition).map(drop))
    }
}
