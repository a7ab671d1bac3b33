//! Changes to topic configuration: IncrementalAlterConfigs and AlterConfigs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Controller;
use super::topics::{Refusal, require};
use crate::Error;
use crate::config::{TOPIC_RESOURCE, TopicConfig};
use crate::metadata::Topic;

pub const SET: i8 = 0;
const DELETE: i8 = 1;
const APPEND: i8 = 2;
const SUBTRACT: i8 = 3;

/// The only modelled topic setting whose value is a list, and its default.
const LIST_SETTING: (&str, &str) = ("cleanup.policy", "delete");

/// The content of either request.
#[derive(Clone)]
pub struct ConfigUpdate {
    pub resources: Vec<ResourceUpdate>,
    /// AlterConfigs deletes every override that it does not name.
    pub is_incremental: bool,
    pub validate_only: bool,
}

#[derive(Clone)]
pub struct ResourceUpdate {
    pub resource_type: i8,
    pub name: String,
    pub operations: Vec<ConfigOperation>,
}

#[derive(Clone)]
pub struct ConfigOperation {
    pub key: String,
    pub kind: i8,
    pub value: Option<String>,
}

impl Controller {
    /// Returns one result for each resource, in the order of the request.
    pub(super) fn alter_configs(&mut self, update: &ConfigUpdate) -> Vec<Result<(), Refusal>> {
        let mut counts = BTreeMap::<_, usize>::new();
        for resource in &update.resources {
            *counts.entry((resource.resource_type, &resource.name)).or_default() += 1;
        }
        let alter = |resource: &ResourceUpdate| {
            let is_unique = counts[&(resource.resource_type, &resource.name)] == 1;
            require(is_unique, Error::InvalidRequest, "The request names the resource twice.")?;
            let topic = self.plan_config_update(resource, update.is_incremental)?;
            if !update.validate_only {
                self.edit().topics.insert(topic.id, Arc::new(topic));
            }
            Ok(())
        };
        update.resources.iter().map(alter).collect()
    }

    fn plan_config_update(
        &self,
        resource: &ResourceUpdate,
        is_incremental: bool,
    ) -> Result<Topic, Refusal> {
        let message = "The embedded broker changes only topic settings at run time.";
        require(resource.resource_type == TOPIC_RESOURCE, Error::InvalidRequest, message)?;
        let keys: BTreeSet<_> = resource.operations.iter().map(|change| &change.key).collect();
        let message = "The request names a setting twice.";
        require(keys.len() == resource.operations.len(), Error::InvalidRequest, message)?;
        let has_value = |change: &ConfigOperation| change.kind == DELETE || change.value.is_some();
        let message = "Only a DELETE operation may have a null value.";
        require(resource.operations.iter().all(has_value), Error::InvalidRequest, message)?;

        let current = self.image.topic(&resource.name);
        let kept = current.filter(|_| is_incremental).map(|topic| topic.config.overrides.clone());
        let mut overrides = kept.unwrap_or_default();
        for operation in &resource.operations {
            apply_operation(&mut overrides, operation)?;
        }
        let config = TopicConfig::parse(&overrides, &self.settings)
            .map_err(|error| (Error::InvalidConfig, error.to_string()))?;

        // Kafka validates the settings before it looks the topic up.
        let message = format!("The topic '{}' does not exist.", resource.name);
        let mut topic = Topic::clone(current.ok_or((Error::UnknownTopicOrPartition, message))?);
        let min_isr_key = "min.insync.replicas";
        if topic.config.overrides.get(min_isr_key) != overrides.get(min_isr_key) {
            clear_eligible_leader_replicas(&mut topic);
        }
        topic.config = Arc::new(config);
        Ok(topic)
    }
}

fn apply_operation(
    overrides: &mut BTreeMap<String, String>,
    operation: &ConfigOperation,
) -> Result<(), Refusal> {
    let (key, value) = (&operation.key, operation.value.as_deref().unwrap_or_default());
    let new_value = match operation.kind {
        SET => value.to_owned(),
        DELETE => {
            overrides.remove(key);
            return Ok(());
        }
        APPEND | SUBTRACT => {
            let message = format!("The value of {key} is not a list.");
            require(key == LIST_SETTING.0, Error::InvalidConfig, &message)?;
            let current = overrides.get(key).map_or(LIST_SETTING.1, String::as_str);
            let mut items: Vec<_> = current.split(',').filter(|item| !item.is_empty()).collect();
            for item in value.split(',') {
                if operation.kind == SUBTRACT {
                    items.retain(|&other| other != item);
                } else if !items.contains(&item) {
                    items.push(item);
                }
            }
            items.join(",")
        }
        kind => return Err((Error::InvalidRequest, format!("Operation {kind} is not defined."))),
    };
    overrides.insert(key.clone(), new_value);
    Ok(())
}

/// Under a different minimum ISR, the high watermark can pass the logs of these replicas.
fn clear_eligible_leader_replicas(topic: &mut Topic) {
    for state in &mut topic.partitions {
        if !state.elr.is_empty() || state.last_known_leader.is_some() {
            state.elr.clear();
            state.last_known_leader = None;
            state.partition_epoch += 1;
        }
    }
}
