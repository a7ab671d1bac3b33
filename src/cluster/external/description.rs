//! Reads a cluster's APIs, features and settings, with read-only requests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ackaudit_gateway::{ConnectionConfig, Scope};
use anyhow::{Context, Result, bail, ensure};
use kafka_protocol::messages::ApiKey;

use super::GatewayClient;
use crate::history::{NodeId, Settings};

/// Every trial needs these.
const REQUIRED_APIS: [ApiKey; 5] = [
    ApiKey::Produce,
    ApiKey::Fetch,
    ApiKey::ListOffsets,
    ApiKey::CreateTopics,
    ApiKey::DeleteTopics,
];

/// The broker settings that are kept. The others can hold host names, paths and user names.
const BROKER_SETTINGS: [&str; 12] = [
    "broker.session.timeout.ms",
    "delete.topic.enable",
    "group.initial.rebalance.delay.ms",
    "group.max.session.timeout.ms",
    "group.min.session.timeout.ms",
    "min.insync.replicas",
    "offsets.topic.replication.factor",
    "replica.lag.time.max.ms",
    "transaction.max.timeout.ms",
    "transaction.state.log.min.isr",
    "transaction.state.log.replication.factor",
    "unclean.leader.election.enable",
];

/// A broker setting that applies only when an internal topic is created, with that topic.
const INTERNAL_TOPIC_SETTINGS: [(&str, &str); 2] = [
    ("offsets.topic.replication.factor", "__consumer_offsets"),
    ("transaction.state.log.replication.factor", "__transaction_state"),
];

#[derive(Clone, Debug, Default)]
pub struct ClusterDescription {
    pub broker_count: usize,
    /// The finalized feature levels.
    pub features: Settings,
    /// Of a few brokers. It is empty if the user may not read them.
    pub broker_settings: BTreeMap<NodeId, Settings>,
    /// The keys of the APIs that all of those brokers offer.
    api_keys: BTreeSet<i16>,
}

#[derive(Clone, Debug)]
pub struct TopicDescription {
    pub name: String,
    /// The lowest among its partitions.
    pub replication_factor: usize,
    /// Includes the values that it inherits.
    pub settings: Settings,
}

impl ClusterDescription {
    pub fn get_broker_setting(&self, key: &str) -> Option<&String> {
        self.broker_settings.values().next()?.get(key)
    }

    pub fn find_missing_api(&self, apis: impl IntoIterator<Item = ApiKey>) -> Option<ApiKey> {
        apis.into_iter().find(|api| !self.api_keys.contains(&(*api as i16)))
    }

    pub(super) fn check_usable(&self) -> Result<()> {
        if let Some(api) = self.find_missing_api(REQUIRED_APIS) {
            bail!("the cluster lacks the {api:?} API, which every trial needs");
        }
        ensure!(
            self.get_broker_setting("delete.topic.enable").is_none_or(|it| it != "false"),
            "the cluster has delete.topic.enable=false, so a run could not delete its topics"
        );
        Ok(())
    }
}

pub async fn describe_cluster(
    config: &Arc<ConnectionConfig>,
    topics: &[String],
) -> Result<(ClusterDescription, Vec<TopicDescription>)> {
    let client = GatewayClient::connect(config, Scope::ReadOnly).await?;
    let mut descriptions = Vec::new();
    for topic in topics {
        let description = client.describe_topic(topic).await;
        let description = description.map_err(|error| client.gateway.explain_error(error));
        descriptions.push(description.with_context(|| format!("--topic {topic}"))?);
    }
    Ok((client.describe_brokers().await?, descriptions))
}

impl GatewayClient {
    async fn describe_topic(&self, name: &str) -> Result<TopicDescription> {
        Ok(TopicDescription {
            name: name.to_owned(),
            replication_factor: self.admin.get_replication_factor(name).await?,
            settings: self.admin.get_topic_settings(name).await?,
        })
    }

    async fn describe_brokers(&self) -> Result<ClusterDescription> {
        let broker_count = self.gateway.list_brokers().len();
        let mut description = ClusterDescription { broker_count, ..ClusterDescription::default() };
        let mut existing = Settings::new();
        for (key, topic) in INTERNAL_TOPIC_SETTINGS {
            if let Ok(count) = self.admin.get_replication_factor(topic).await {
                existing.insert(key.to_owned(), count.to_string());
            }
        }
        for (index, broker) in self.admin.list_reachable_brokers().into_iter().enumerate() {
            let (api_keys, features) = self.admin.describe_apis(broker).await?;
            description.api_keys =
                if index == 0 { api_keys } else { &api_keys & &description.api_keys };
            description.features = features;
            match self.admin.get_broker_settings(broker).await {
                Ok(mut settings) => {
                    settings.retain(|key, _| BROKER_SETTINGS.contains(&key.as_str()));
                    settings.extend(existing.clone());
                    description.broker_settings.insert(broker, settings);
                }
                Err(error) => tracing::info!("{:#}", self.gateway.explain_error(error)),
            }
        }
        Ok(description)
    }
}
