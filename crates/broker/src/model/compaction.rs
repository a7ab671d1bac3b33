//! Compacts a topic on request, as Kafka's log cleaner would at some later time.

use super::{Model, Status};

/// Why a topic could not be compacted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CompactionError {
    #[error("there is no topic {0:?}")]
    UnknownTopic(String),
    #[error("the cleanup.policy of topic {0:?} does not include compact")]
    NotCompacted(String),
}

impl Model {
    /// Compacts the replicas on running brokers, and returns how many records the leaders lost.
    pub fn compact(&mut self, name: &str) -> Result<usize, CompactionError> {
        let topic = self.controller.image.topic(name);
        let topic = topic.ok_or_else(|| CompactionError::UnknownTopic(name.to_owned()))?;
        if !topic.config.compacted {
            return Err(CompactionError::NotCompacted(name.to_owned()));
        }
        let mut removed_count = 0;
        for broker in &mut self.brokers {
            if let Status::Running = self.status[broker.id as usize] {
                for (partition, state) in topic.partitions() {
                    let count = broker.compact_log(partition);
                    removed_count += if state.leader == Some(broker.id) { count } else { 0 };
                }
            }
        }
        Ok(removed_count)
    }
}
