//! The first line of a history: what was run, on what, and what was expected of it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Expectations, ServiceHeader};

/// Settings by their Kafka names.
pub type Settings = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub workload: String,
    pub workload_description: String,
    /// `produce`, `consume`, `transact`, `transform`, `mix` or `exec`.
    pub pattern: String,
    pub nemesis: String,
    pub nemesis_description: String,
    /// Kafka never claims to survive this nemesis, so no promise covers it.
    pub beyond_kafka: bool,
    /// `embedded`, `docker`, `compose` or `external`.
    pub target: String,
    /// Present if the target cannot inject every fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// The brokers' release, or the release that the embedded broker models.
    pub kafka_version: String,
    /// A deliberate defect that was switched on in the embedded broker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defect: Option<String>,
    /// `librdkafka`, `java` or `exec`.
    pub client: String,
    pub client_version: String,
    pub seed: u64,
    /// The command that runs this trial alone.
    pub rerun: String,
    /// Every setting in force, under `producer.`, `consumer.`, `topic.`, `broker.` or `feature.`.
    pub settings: Settings,
    /// Those of `settings` that came from `--set`.
    pub overrides: Settings,
    /// Those of `settings` that are timers, shortened so that the trial ends sooner.
    pub shortened: BTreeSet<String>,
    /// Those of `settings` that were chosen for the client, each in its library's own spelling.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub native_settings: Settings,
    pub expectations: Expectations,
    /// Events name a topic by its position here.
    pub topics: Vec<Topic>,
    /// The application's consumer group, where it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    pub result: Product,
    /// Jepsen wrote this history, so it has no final read and no proof that its faults landed.
    pub imported: bool,
    /// Present when the system under test is a user's service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<ServiceHeader>,
}

/// The limits of a verdict from a cluster whose brokers the run does not control.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Coverage {
    /// The built-in nemeses that need control of the brokers.
    pub not_run: BTreeSet<String>,
    /// The user named the run's nemeses. Otherwise `at-least-once` cannot hold.
    pub is_user_selected: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub name: String,
    /// Holds the application's outputs: each record there bears the id of its input.
    #[serde(default)]
    pub output: bool,
}

/// What the application makes of a record, and so what delivery is judged on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Product {
    /// The record in the log.
    #[default]
    Records,
    /// A row in the application's database.
    Effects,
    /// A committed record in the output topic.
    Outputs,
}
