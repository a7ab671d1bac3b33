//! What a cluster is started with. A setting that the model would not honour is refused by name.

mod reader;
mod settings;
mod topic;

use std::collections::BTreeMap;
use std::net::SocketAddr;

pub use reader::Described;
pub use settings::{ConsumerGroups, InternalTopic, Settings};
pub use topic::TopicConfig;

use super::Defect;

/// Resource types in requests about configuration.
pub const TOPIC_RESOURCE: i8 = 2;
pub const BROKER_RESOURCE: i8 = 4;

/// The configuration of a [`Cluster`](super::Cluster). The default is Kafka's own.
#[derive(Debug, Clone, Default)]
pub struct Config {
    /// Broker settings by their Kafka names, for all four nodes.
    pub settings: BTreeMap<String, String>,
    /// Levels of `eligible.leader.replicas.version` and `transaction.version`.
    pub features: BTreeMap<String, String>,
    pub defect: Option<Defect>,
    /// The port of broker 1, which the other two follow. Without it, any free ports.
    pub first_port: Option<u16>,
    /// Where clients are told that the brokers are, if they are behind a proxy.
    pub advertised: Option<[SocketAddr; 3]>,
    /// Determines delays, topic ids and replica placement. Without it, a random seed.
    pub seed: Option<u64>,
}

impl Config {
    /// What an application's tests want: topics with three replicas and a minimum ISR of two,
    /// groups that form at once, and a new leader within about a second of a fault.
    pub fn for_tests() -> Self {
        Self::default()
            .with("default.replication.factor", "3")
            .with("min.insync.replicas", "2")
            .with("offsets.topic.num.partitions", "1")
            .with("transaction.state.log.num.partitions", "1")
            .with("group.initial.rebalance.delay.ms", "0")
            .with("group.min.session.timeout.ms", "0")
            .with("group.consumer.assignment.interval.ms", "0")
            .with("group.consumer.heartbeat.interval.ms", "200")
            .with("group.consumer.min.heartbeat.interval.ms", "1")
            .with("group.consumer.min.session.timeout.ms", "1")
            .with("broker.session.timeout.ms", "1000")
            .with("broker.heartbeat.interval.ms", "250")
            .with("replica.lag.time.max.ms", "1000")
            .with("replica.socket.timeout.ms", "1000")
            .with("replica.fetch.backoff.ms", "100")
            .with("request.timeout.ms", "3000")
            .with("transaction.abort.timed.out.transaction.cleanup.interval.ms", "500")
    }

    /// Sets one broker setting.
    #[must_use]
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.settings.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Checks every setting and feature, without starting anything.
    pub fn validate(&self) -> Result<(), ConfigError> {
        Settings::parse(self).map(drop)
    }
}

/// Checks a topic setting as CreateTopics would, without starting anything. It also rejects a
/// value with which Kafka could delete records during a test, since this broker would not.
pub fn validate_topic_setting(name: &str, value: &str) -> Result<(), ConfigError> {
    let given = BTreeMap::from([(name.to_owned(), value.to_owned())]);
    TopicConfig::parse(&given, &Settings::parse(&Config::default())?)?;
    topic::reject_early_deletion(name, value)
}

/// Why a setting was refused. `kind` is "broker setting", "topic setting" or "feature".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    #[error("the embedded broker does not model the {kind} `{name}`")]
    NotModelled { kind: &'static str, name: String },
    #[error("on the embedded broker the {kind} `{name}` must be {expected}, not `{value}`")]
    Invalid { kind: &'static str, name: String, value: String, expected: String },
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_that_is_not_modelled_is_refused_by_name() {
        let error = Config::default().with("replica.selector.class", "x").validate().unwrap_err();
        assert!(error.to_string().contains("broker setting `replica.selector.class`"), "{error}");
        let error = validate_topic_setting("remote.storage.enable", "true").unwrap_err();
        assert!(error.to_string().contains("topic setting `remote.storage.enable`"), "{error}");
        let features = [("share.version".to_owned(), "1".to_owned())].into();
        let error = Config { features, ..Config::default() }.validate().unwrap_err();
        assert!(error.to_string().contains("feature `share.version`"), "{error}");
    }

    #[test]
    fn a_bad_value_is_refused_with_what_was_expected() {
        let error = Config::default().with("min.insync.replicas", "0").validate().unwrap_err();
        assert!(error.to_string().contains("from 1 to"), "{error}");
        assert!(validate_topic_setting("unclean.leader.election.enable", "yes").is_err());
        assert!(validate_topic_setting("unclean.leader.election.enable", "TRUE").is_ok());
    }

    #[test]
    fn retention_is_refused_where_kafka_would_delete_during_a_test() {
        assert!(validate_topic_setting("retention.ms", "1000").is_err());
        assert!(validate_topic_setting("retention.ms", "-1").is_ok());
        assert!(validate_topic_setting("retention.ms", "86400000").is_ok());
    }

    #[test]
    fn the_settings_of_kafka_streams_internal_topics_are_accepted() {
        for (name, value) in [
            ("segment.bytes", "52428800"),
            ("cleanup.policy", "compact,delete"),
            ("message.timestamp.type", "CreateTime"),
            ("min.compaction.lag.ms", "86460000"),
        ] {
            validate_topic_setting(name, value).unwrap();
        }
    }

    #[test]
    fn a_follower_must_be_able_to_fetch_within_its_lag_limit() {
        let error = Config::default().with("replica.lag.time.max.ms", "100").validate();
        assert!(error.unwrap_err().to_string().contains("from 500 to"));
    }
}
