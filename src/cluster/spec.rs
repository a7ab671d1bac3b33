//! Which cluster to start, and the settings that it runs with.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::{BROKERS, ExternalSpec, TOPIC_PREFIX, Target, embedded};
use crate::broker::Defect;
use crate::history::Settings;

pub const DEFAULT_IMAGE: &str = "apache/kafka:4.4.0";

pub(super) const BROKER_PROPERTIES: &str = include_str!("../../docker/broker.properties");
pub(super) const TIMER_PROPERTIES: &str = include_str!("../../docker/short-timers.properties");

/// Settings that define a node's identity and storage. Faults and final reads depend on them.
const RESERVED_SETTINGS: &[&str] = &[
    "advertised.listeners",
    "broker.id",
    "controller.listener.names",
    "controller.quorum.bootstrap.servers",
    "controller.quorum.voters",
    "inter.broker.listener.name",
    "listener.security.protocol.map",
    "listeners",
    "log.dir",
    "log.dirs",
    "metadata.log.dir",
    "node.id",
    "offsets.topic.num.partitions",
    "process.roles",
    "transaction.state.log.num.partitions",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timers {
    /// Failover takes seconds, and JVMs are tuned to start fast.
    #[default]
    Short,
    /// Kafka's own timers and JVM flags, for measuring cost.
    Ordinary,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec {
    pub target: Target,
    /// Unused by the embedded target.
    pub image: String,
    /// The image that an `upgrade` step starts nodes on.
    pub upgrade_image: Option<String>,
    /// Overrides of the broker settings, without the `broker.` prefix.
    pub broker: Settings,
    /// Feature levels to format the cluster with, without the `feature.` prefix.
    pub features: Settings,
    /// A deliberate bug, which only the embedded broker can have.
    pub defect: Option<Defect>,
    pub timers: Timers,
    /// The port that clients use for broker 1, which the others follow. By default any free ports.
    pub first_port: Option<u16>,
    /// Determines the delays of the embedded broker. Without it, a random seed.
    pub seed: Option<u64>,
    /// Required by the external target.
    pub external: Option<Arc<ExternalSpec>>,
}

/// The settings that every node of a cluster is actual.
#[derive(Clone, Debug, PartialEq)]
pub struct BrokerSettings {
    pub settings: Settings,
    /// Those of `settings` that are timers, shortened so that trials end sooner.
    pub shortened: BTreeSet<String>,
}

impl Spec {
    /// The image that the cluster runs, if a run starts it in containers.
    pub fn get_image(&self) -> Option<String> {
        matches!(self.target, Target::Docker | Target::Compose).then(|| self.image.clone())
    }

    /// The start of the names of the run's topics, groups and transactional ids.
    pub fn get_name_prefix(&self) -> String {
        self.external.as_ref().map_or(TOPIC_PREFIX.to_owned(), |it| it.run_id.get_prefix())
    }

    /// The highest replication factor that `topic.replicas` can be set to.
    pub fn get_max_replicas(&self) -> usize {
        BROKERS.len().max(self.external.as_ref().map_or(0, |it| it.description.broker_count))
    }

    /// The feature levels that are known to be in force.
    pub fn get_features(&self) -> &Settings {
        self.external.as_ref().map_or(&self.features, |it| &it.description.features)
    }

    /// Gives the embedded broker the delays that were measured on Kafka, unless a setting already
    /// scales them.
    pub fn with_latency(mut self) -> Self {
        self.broker.entry("ackaudit.latency.percent".to_owned()).or_insert("100".to_owned());
        self
    }

    /// The wire's port for each broker, where 0 is any free port.
    pub(super) fn list_wire_ports(&self) -> Vec<u16> {
        let first_port = self.first_port.filter(|&port| port != 0);
        (0..).zip(BROKERS).map(|(index, _)| first_port.map_or(0, |port| port + index)).collect()
    }

    pub fn broker_settings(&self) -> BrokerSettings {
        if let Some(external) = &self.external {
            let settings = external.description.broker_settings.values().next().cloned();
            return BrokerSettings { settings: settings.unwrap_or_default(), shortened: [].into() };
        }
        let mut timers = match self.timers {
            Timers::Short => parse_properties(TIMER_PROPERTIES),
            Timers::Ordinary => Settings::new(),
        };
        timers.retain(|key, _| !self.broker.contains_key(key));
        let shortened = timers.keys().cloned().collect();
        let mut settings = parse_properties(BROKER_PROPERTIES);
        settings.extend(timers);
        settings.extend(self.broker.clone());
        BrokerSettings { settings, shortened }
    }

    /// Rejects what the target does not support, without starting anything.
    pub fn validate(&self) -> Result<()> {
        if let Some(key) = self.broker.keys().find(|key| RESERVED_SETTINGS.contains(&key.as_str()))
        {
            bail!("broker.{key} cannot be set: it is part of the layout that faults rely on");
        }
        for (name, level) in &self.features {
            let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte == b'.';
            ensure!(
                !name.is_empty() && name.bytes().all(is_allowed),
                "{name:?} is not the name of a feature, such as eligible.leader.replicas.version"
            );
            ensure!(
                level.parse::<u16>().is_ok(),
                "feature.{name} takes a level, such as 0 or 1, not {level:?}"
            );
        }
        let capabilities = self.target.capabilities();
        ensure!(
            self.defect.is_none() || capabilities.supports_defects,
            "--defect needs --target embedded: Apache Kafka has no switch for bugs"
        );
        if let Some(image) = &self.upgrade_image {
            ensure!(self.target == Target::Docker, "--upgrade-image needs --target docker");
            validate_image(image)?;
        }
        ensure!(
            capabilities.is_shared == self.external.is_some(),
            "only `ackaudit run` and `ackaudit test` can use the external target"
        );
        if !capabilities.supports_broker_settings {
            self.ensure_default_settings()?;
        }
        match self.get_image() {
            Some(image) => validate_image(&image),
            None if capabilities.is_shared => Ok(()),
            None => Ok(embedded::build_config(self).validate()?),
        }
    }

    /// Rejects a topic setting that the embedded broker does not model. Kafka validates its own
    /// when the topic is created.
    pub fn validate_topic_setting(&self, key: &str, value: &str) -> Result<()> {
        if self.target.capabilities().is_in_process {
            crate::broker::validate_topic_setting(key, value)?;
        }
        Ok(())
    }

    fn ensure_default_settings(&self) -> Result<()> {
        let broker = self.broker.keys().map(|key| format!("broker.{key}"));
        let features = self.features.keys().map(|key| format!("feature.{key}"));
        if let Some(key) = broker.chain(features).next() {
            bail!("{key} cannot be applied to the {} cluster; use --target docker", self.target);
        }
        ensure!(
            self.timers == Timers::Short,
            "the {} cluster runs with shortened timers; use --target docker",
            self.target
        );
        Ok(())
    }
}

fn validate_image(image: &str) -> Result<()> {
    if let Err(cause) = image.parse::<testcontainers::core::ImageReference>() {
        bail!("{image:?} is not an image name, such as {DEFAULT_IMAGE}: {cause}");
    }
    Ok(())
}

fn parse_properties(properties: &str) -> Settings {
    let settings = java_properties::read(properties.as_bytes());
    settings.expect("the built-in settings are well formed").into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_settings(key: &str, value: &str) -> Settings {
        Settings::from([(key.to_owned(), value.to_owned())])
    }

    fn build_spec(target: Target) -> Spec {
        Spec { target, image: DEFAULT_IMAGE.to_owned(), ..Spec::default() }
    }

    fn get_validation_error(spec: Spec) -> String {
        spec.validate().unwrap_err().to_string()
    }

    #[test]
    fn an_overridden_timer_no_longer_counts_as_shortened() {
        let spec = Spec {
            broker: build_settings("replica.lag.time.max.ms", "9000"),
            ..build_spec(Target::Docker)
        };
        let BrokerSettings { settings, shortened } = spec.broker_settings();
        assert_eq!(settings["replica.lag.time.max.ms"], "9000");
        assert!(!shortened.contains("replica.lag.time.max.ms"));
        assert!(shortened.contains("broker.session.timeout.ms"));
        assert!(!shortened.contains("auto.create.topics.enable"));
    }

    #[test]
    fn ordinary_timers_shorten_nothing() {
        let actual =
            Spec { timers: Timers::Ordinary, ..build_spec(Target::Docker) }.broker_settings();
        assert!(actual.shortened.is_empty());
        assert!(!actual.settings.contains_key("broker.session.timeout.ms"));
    }

    #[test]
    fn every_target_accepts_the_defaults() {
        for target in [Target::Embedded, Target::Docker, Target::Compose] {
            build_spec(target).validate().unwrap();
        }
    }

    #[test]
    fn rejects_what_a_target_does_not_support() {
        let docker = build_spec(Target::Docker);
        let moved = Spec { broker: build_settings("log.dirs", "/tmp"), ..docker.clone() };
        assert!(get_validation_error(moved).contains("broker.log.dirs cannot be set"));
        let bad_name = Spec { features: build_settings("a --b", "1"), ..docker.clone() };
        assert!(get_validation_error(bad_name).contains("not the name of a feature"));
        let level = Spec { features: build_settings("group.version", "on"), ..docker.clone() };
        assert!(get_validation_error(level).contains("takes a level"));
        assert!(
            get_validation_error(Spec { image: String::new(), ..docker })
                .contains("not an image name")
        );
        let defect = Spec { defect: Defect::ALL.first().copied(), ..build_spec(Target::Docker) };
        assert!(get_validation_error(defect).contains("needs --target embedded"));
        let unmodelled = Spec {
            broker: build_settings("replica.selector.class", "x"),
            ..build_spec(Target::Embedded)
        };
        assert!(get_validation_error(unmodelled).contains("replica.selector.class"));
        let compose =
            Spec { broker: build_settings("num.io.threads", "2"), ..build_spec(Target::Compose) };
        assert!(get_validation_error(compose).contains("use --target docker"));
    }
}
