//! The leaders and ISRs of a trial's partitions, as last observed.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{TrialContext, watch_until};
use crate::cluster::{Ends, PartitionState};
use crate::history::{Event, Partition, TopicId};

pub type PartitionStates = BTreeMap<(TopicId, Partition), PartitionState>;

impl TrialContext {
    /// Returns the names of the topics that have a log.
    pub fn get_created_topics(&self) -> Vec<&str> {
        self.topics.iter().filter_map(|topic| Some(topic.log.as_ref()?.name.as_str())).collect()
    }

    /// Returns the names of the topics against which roles such as `leader` resolve.
    pub fn get_fault_topics(&self) -> Vec<&str> {
        let targets = self.topics.iter().filter(|topic| topic.is_fault_target);
        let names: Vec<_> = targets.map(|topic| topic.name.as_str()).collect();
        if names.is_empty() { self.get_created_topics() } else { names }
    }

    pub fn get_partition_states(&self) -> PartitionStates {
        self.partition_states.borrow().clone()
    }

    /// Returns the sums of the end offsets of all the fault topics' partitions.
    pub async fn sum_end_offsets(&self) -> Result<Ends> {
        let has_states =
            watch_until(&self.partition_states, || !self.partition_states.borrow().is_empty());
        self.wait_for("the metadata of the partitions", has_states).await?;
        let topics = self.get_fault_topics();
        let mut sum = Ends { stable: 0, high_watermark: 0, log_end: 0 };
        for PartitionState { topic, partition, .. } in self.get_partition_states().into_values() {
            if topics.contains(&topic.as_str()) {
                let ends = self.cluster.admin().ends(&topic, partition).await?;
                sum.stable += ends.stable;
                sum.high_watermark += ends.high_watermark;
                sum.log_end += ends.log_end;
            }
        }
        Ok(sum)
    }

    /// Records leader and ISR changes from a Metadata response, which may cover other trials too.
    pub fn update_partition_states(&self, observed: &[PartitionState]) {
        self.partition_states.send_if_modified(|states| {
            let mut has_changed = false;
            for state @ &PartitionState { partition, leader, epoch, .. } in observed {
                let Some(index) = self.topics.iter().position(|it| it.name == state.topic) else {
                    continue;
                };
                let topic = index as TopicId;
                let known = states.get(&(topic, partition));
                if known.is_none_or(|known| known != state && known.epoch <= epoch) {
                    states.insert((topic, partition), state.clone());
                    let isr = state.isr.clone();
                    self.record(Event::Leadership { topic, partition, leader, epoch, isr });
                    has_changed = true;
                }
            }
            has_changed
        });
    }

    /// Waits until partitions have been observed, and `predicate` holds for each of them.
    pub async fn wait_for_partitions(
        &self,
        description: &str,
        predicate: impl Fn(&PartitionState) -> bool,
    ) -> Result<()> {
        let condition = || {
            let states = self.partition_states.borrow();
            !states.is_empty() && states.values().all(&predicate)
        };
        self.wait_for(description, watch_until(&self.partition_states, condition)).await
    }

    pub async fn wait_for_full_isr(&self) -> Result<()> {
        let is_in_sync = |state: &PartitionState| state.leader.is_some() && state.has_full_isr();
        self.wait_for_partitions("every replica to be in sync", is_in_sync).await
    }
}
