//! Requests that change a topic: DeleteRecords, IncrementalAlterConfigs and AlterConfigs.

use std::collections::BTreeMap;

use ackaudit::protocol::text;
use anyhow::Result;
use kafka_protocol::messages::delete_records_request::{
    DeleteRecordsPartition, DeleteRecordsTopic,
};
use kafka_protocol::messages::describe_configs_request::DescribeConfigsResource;
use kafka_protocol::messages::{
    AlterConfigsRequest, DeleteRecordsRequest, DescribeConfigsRequest,
    IncrementalAlterConfigsRequest, alter_configs_request, incremental_alter_configs_request,
};
use kafka_protocol::protocol::StrBytes;

use super::client::{Client, LEADER, Poller, error, target};
use super::script::{ConfigChange, ConfigOperation, Destination};

const TOPIC_RESOURCE: i8 = 2;
const TOPIC_CONFIG_SOURCE: i8 = 1;
/// Every change also sets this to the step number, which shows when a broker has applied it.
const VERSION_KEY: &str = "delete.retention.ms";

impl Client {
    pub async fn delete_records(
        &mut self,
        destination: Destination,
        offset: i64,
    ) -> Result<String> {
        let partition = DeleteRecordsPartition::default()
            .with_partition_index(destination.partition)
            .with_offset(offset);
        let topic = DeleteRecordsTopic::default()
            .with_name(self.name.clone().into())
            .with_partitions(vec![partition]);
        let request =
            DeleteRecordsRequest::default().with_topics(vec![topic]).with_timeout_ms(30_000);
        let response =
            self.call(target(LEADER, destination.misdirected), &request, [1, 2, 2]).await?;
        let result = &response.topics[0].partitions[0];
        Ok(format!("{}, low watermark {}", error(result.error_code), result.low_watermark))
    }

    pub async fn alter_configs(&mut self, change: &ConfigChange) -> Result<String> {
        let version = self.steps.to_string();
        let operations = [&change.operations[..], &[(VERSION_KEY, 0, Some(&version))]].concat();
        let topic = if change.is_topic_unknown { text("unknown") } else { self.name.clone() };
        let error_code = if change.is_incremental {
            self.send_incremental_alter_configs(topic, &operations, change.validate_only).await?
        } else {
            self.send_alter_configs(topic, &operations, change.validate_only).await?
        };
        let poller = Poller::new();
        loop {
            let overrides = self.describe_overrides().await?;
            let is_applied = overrides.get(VERSION_KEY) == Some(&version);
            if is_applied || error_code != 0 || change.validate_only {
                return Ok(format!("{}, overrides {overrides:?}", error(error_code)));
            }
            poller.sleep_or_time_out("the new settings").await?;
        }
    }

    async fn send_incremental_alter_configs(
        &mut self,
        topic: StrBytes,
        operations: &[ConfigOperation<'_>],
        validate_only: bool,
    ) -> Result<i16> {
        use incremental_alter_configs_request::{AlterConfigsResource, AlterableConfig};
        let configs = operations.iter().map(|&(key, kind, value)| {
            let config = AlterableConfig::default().with_name(text(key));
            config.with_config_operation(kind).with_value(value.map(text))
        });
        let resource = AlterConfigsResource::default()
            .with_resource_type(TOPIC_RESOURCE)
            .with_resource_name(topic)
            .with_configs(configs.collect());
        let request = IncrementalAlterConfigsRequest::default()
            .with_resources(vec![resource])
            .with_validate_only(validate_only);
        Ok(self.call(LEADER, &request, [0, 1, 1]).await?.responses[0].error_code)
    }

    async fn send_alter_configs(
        &mut self,
        topic: StrBytes,
        operations: &[ConfigOperation<'_>],
        validate_only: bool,
    ) -> Result<i16> {
        use alter_configs_request::{AlterConfigsResource, AlterableConfig};
        let configs = operations.iter().map(|&(key, _, value)| {
            AlterableConfig::default().with_name(text(key)).with_value(value.map(text))
        });
        let resource = AlterConfigsResource::default()
            .with_resource_type(TOPIC_RESOURCE)
            .with_resource_name(topic)
            .with_configs(configs.collect());
        let request = AlterConfigsRequest::default()
            .with_resources(vec![resource])
            .with_validate_only(validate_only);
        Ok(self.call(LEADER, &request, [0, 1, 2]).await?.responses[0].error_code)
    }

    async fn describe_overrides(&mut self) -> Result<BTreeMap<String, String>> {
        let resource = DescribeConfigsResource::default()
            .with_resource_type(TOPIC_RESOURCE)
            .with_resource_name(self.name.clone())
            .with_configuration_keys(None);
        let request = DescribeConfigsRequest::default().with_resources(vec![resource]);
        let configs = self.call(LEADER, &request, [1, 4, 4]).await?.results.remove(0).configs;
        let overrides = configs.into_iter().filter(|one| one.config_source == TOPIC_CONFIG_SOURCE);
        Ok(overrides.map(|one| (one.name.to_string(), one.value.unwrap().to_string())).collect())
    }
}
