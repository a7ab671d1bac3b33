//! Reads and changes topic and broker configuration.

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use kafka_protocol::messages::describe_configs_request::DescribeConfigsResource;
use kafka_protocol::messages::describe_configs_response::DescribeConfigsResourceResult;
use kafka_protocol::messages::incremental_alter_configs_request::{
    AlterConfigsResource, AlterableConfig,
};
use kafka_protocol::messages::{DescribeConfigsRequest, IncrementalAlterConfigsRequest};

use super::retry::{default_deadline, retry};
use super::topics::check_topic_error;
use super::{Admin, check_error_code};
use crate::cluster::RejectedSetting;
use crate::history::{NodeId, Settings};
use crate::protocol::batch::Batch;
use crate::protocol::text;

/// The `config_type` of a key that Kafka does not define.
const UNKNOWN_CONFIG_TYPE: i8 = 0;
/// The `config_source` of a topic's own override.
const TOPIC_CONFIG_SOURCE: i8 = 1;
const SET_OPERATION: i8 = 0;
const DELETE_OPERATION: i8 = 1;

const MAX_MESSAGE_BYTES: &str = "max.message.bytes";
/// A larger `max.message.bytes` is only verified to admit a batch of this size.
const MAX_PROBE_BYTES: usize = 8 << 20;

#[derive(Clone, Copy)]
enum ResourceType {
    Topic = 2,
    Broker = 4,
}

impl Admin {
    /// Sets one topic override, or deletes it for `None`. Returns once every reachable broker
    /// reports the change and, for `max.message.bytes`, once every partition leader enforces it.
    /// An invalid key or value gives a [`RejectedSetting`].
    pub async fn set_topic_config(
        &self,
        topic: &str,
        key: &str,
        value: Option<&str>,
    ) -> Result<()> {
        let config = AlterableConfig::default()
            .with_name(text(key))
            .with_config_operation(if value.is_some() { SET_OPERATION } else { DELETE_OPERATION })
            .with_value(value.map(text));
        let resource = AlterConfigsResource::default()
            .with_resource_type(ResourceType::Topic as i8)
            .with_resource_name(text(topic))
            .with_configs(vec![config]);
        let request = IncrementalAlterConfigsRequest::default().with_resources(vec![resource]);
        let update = async {
            let broker = retry(default_deadline(), || async {
                let broker = self.choose_broker()?;
                for result in self.call(broker, &request, 1).await?.responses {
                    check_topic_error(topic, result.error_code, result.error_message)?;
                }
                Ok(broker)
            })
            .await?;
            tracing::debug!(topic, key, value, broker, "changed a topic setting");
            retry(default_deadline(), || self.check_config_applied(topic, key, value)).await
        };
        update.await.with_context(|| format!("cannot change {key} of topic {topic}"))
    }

    async fn check_config_applied(
        &self,
        topic: &str,
        key: &str,
        value: Option<&str>,
    ) -> Result<()> {
        let describe =
            |broker| self.describe_configs(broker, ResourceType::Topic, topic, Some(key));
        let config = self.query_all(key, describe).await?.pop();
        let config = config.with_context(|| format!("DescribeConfigs does not list {key}"))?;
        let reported = config.value.as_deref().unwrap_or_default();
        let reported_override = (config.config_source == TOPIC_CONFIG_SOURCE).then_some(reported);
        ensure!(
            reported_override.map(normalize_value) == value.map(normalize_value),
            "the brokers still report {key}={reported}"
        );
        if key == MAX_MESSAGE_BYTES {
            let (limit, partitions) =
                (reported.parse()?, self.describe_partitions(&[topic]).await?);
            let checks = partitions.iter().map(|state| state.partition);
            try_join_all(checks.map(|index| self.check_size_limit(topic, index, limit))).await?;
        }
        Ok(())
    }

    /// Probes the leader with a batch on each side of `limit`.
    async fn check_size_limit(&self, topic: &str, partition: i32, limit: usize) -> Result<()> {
        for size in [limit, limit + 1] {
            let probe = Batch::with_wrong_checksum(size.min(MAX_PROBE_BYTES));
            let is_within_limit = probe.size() <= limit;
            ensure!(
                self.accepts_batch_size(topic, partition, probe).await? == is_within_limit,
                "the leader of {topic}-{partition} does not enforce {MAX_MESSAGE_BYTES}={limit} yet"
            );
        }
        Ok(())
    }

    /// The effective settings of `topic`, including inherited ones.
    pub(in crate::cluster) async fn get_topic_settings(&self, topic: &str) -> Result<Settings> {
        let configs = retry(default_deadline(), || async {
            self.describe_configs(self.choose_broker()?, ResourceType::Topic, topic, None).await
        })
        .await
        .with_context(|| format!("cannot read the settings of {topic}"))?;
        Ok(to_settings(configs))
    }

    /// Makes one attempt, since some clusters refuse the request with an unspecific error.
    pub(in crate::cluster) async fn get_broker_settings(&self, broker: NodeId) -> Result<Settings> {
        let name = broker.to_string();
        self.describe_configs(broker, ResourceType::Broker, &name, None).await.map(to_settings)
    }

    /// Kafka ignores a misspelt broker setting, which the run would then record as applied.
    pub(in crate::cluster) async fn reject_unknown_settings(
        &self,
        settings: &Settings,
    ) -> Result<()> {
        if settings.is_empty() {
            return Ok(());
        }
        let configs = retry(default_deadline(), || async {
            let broker = self.choose_broker()?;
            self.describe_configs(broker, ResourceType::Broker, &broker.to_string(), None).await
        })
        .await?;
        let known = configs.iter().filter(|config| config.config_type != UNKNOWN_CONFIG_TYPE);
        let known: Vec<&str> = known.map(|config| config.name.as_str()).collect();
        let Some(key) = settings.keys().find(|key| !known.contains(&key.as_str())) else {
            return Ok(());
        };
        let nearest = known.iter().min_by_key(|name| strsim::levenshtein(name, key));
        let cause = format!("it has no such setting; the nearest is {}", nearest.unwrap_or(&""));
        Err(RejectedSetting { subject: format!("broker.{key}"), cause }.into())
    }

    /// Describes `key`, or all keys for `None`.
    async fn describe_configs(
        &self,
        broker: NodeId,
        resource_type: ResourceType,
        resource_name: &str,
        key: Option<&str>,
    ) -> Result<Vec<DescribeConfigsResourceResult>> {
        let resource = DescribeConfigsResource::default()
            .with_resource_type(resource_type as i8)
            .with_resource_name(text(resource_name))
            .with_configuration_keys(key.map(|key| vec![text(key)]));
        let request = DescribeConfigsRequest::default().with_resources(vec![resource]);
        let mut response = self.call(broker, &request, 4).await?;
        let result = response.results.pop().context("the DescribeConfigs response is empty")?;
        check_error_code(result.error_code)?;
        Ok(result.configs)
    }
}

fn to_settings(configs: Vec<DescribeConfigsResourceResult>) -> Settings {
    let pairs = configs.into_iter().filter_map(|config| Some((config.name, config.value?)));
    pairs.map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

/// DescribeConfigs reports the parsed value, without spaces and with booleans in lower case.
fn normalize_value(value: &str) -> String {
    value.replace(' ', "").to_lowercase()
}
