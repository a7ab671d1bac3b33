//! Topic settings from `--broker-config`: `server.properties`, or Strimzi's `Kafka` and
//! `KafkaTopic` resources. `--topic` reads the same from a cluster.

use std::collections::BTreeMap;

use super::dialect::UnappliedKey;
use super::keys::letters;
use super::source::{Entry, Source, get_kind, list_manifest_variables};
use crate::catalogue::{Error, Layer, Result, Setting};
use crate::client::Side;
use crate::cluster::{ClusterDescription, TopicDescription};
use crate::history::{Guarantee, Settings};

const REPLICAS: &str = "replicas";
const MIN_ISR: &str = "min.insync.replicas";
const UNCLEAN_ELECTION: &str = "unclean.leader.election.enable";
/// The test cluster's number of brokers.
const MAX_REPLICAS: u32 = 3;

/// Each topic setting with the broker's name for it, and Kafka's default.
const SETTINGS: [(&str, &str, &str); 3] = [
    (REPLICAS, "default.replication.factor", "1"),
    (MIN_ISR, MIN_ISR, "1"),
    (UNCLEAN_ELECTION, UNCLEAN_ELECTION, "false"),
];

/// Keys that only a broker has.
const BROKER_KEYS: [&str; 9] = [
    "broker.id",
    "node.id",
    "process.roles",
    "log.dirs",
    "listeners",
    "num.partitions",
    "default.replication.factor",
    MIN_ISR,
    UNCLEAN_ELECTION,
];

/// Settings of internal topics, each with the least value that the trials represent.
const INTERNAL_TOPICS: [(&str, u32, Option<Side>, Guarantee); 3] = [
    ("offsets.topic.replication.factor", 3, Some(Side::Consumer), Guarantee::AtMostOnce),
    ("transaction.state.log.replication.factor", 3, None, Guarantee::Atomic),
    ("transaction.state.log.min.isr", 2, None, Guarantee::Atomic),
];

/// The features that decide delivery, each with the highest level that the trials support.
const FEATURES: [(&str, u16); 2] =
    [("eligible.leader.replicas.version", 1), ("transaction.version", 2)];

#[derive(Clone, Debug, Default)]
pub struct BrokerConfig {
    /// The settings that the files determine. With several topics, each has its least safe value.
    pub topic: Layer,
    /// Only a cluster reports these.
    pub features: Layer,
    pub unapplied: Vec<UnappliedKey>,
}

/// The entries of one broker or topic, by the letters of their keys.
struct Resource<'a> {
    entries: BTreeMap<String, &'a Entry>,
    file: String,
}

impl BrokerConfig {
    pub fn load(sources: &[Source]) -> Result<BrokerConfig> {
        let (mut brokers, mut topics) = (Vec::new(), Vec::new());
        let variables = sources.iter().map(list_manifest_variables).collect::<Result<Vec<_>>>()?;
        for (source, variables) in sources.iter().zip(&variables) {
            let count = brokers.len() + topics.len();
            for document in &source.documents {
                match get_kind(document) {
                    Some("Kafka") => {
                        brokers.push(Resource::new(source, document, &["spec.kafka.config."]))
                    }
                    Some("KafkaTopic") => {
                        topics.push(Resource::new(source, document, &["spec.config.", "spec."]))
                    }
                    _ => {}
                }
            }
            let entries = variables.iter().chain(source.entries());
            let plain = Resource::new(source, entries, &["KAFKA_CFG_", "KAFKA_", ""]);
            if BROKER_KEYS.iter().any(|key| plain.get(key).is_some()) {
                brokers.push(plain);
            }
            if brokers.len() + topics.len() == count {
                let cause = "--broker-config takes a broker's server.properties, or a Strimzi Kafka \
                    or KafkaTopic resource, and this file is none of them";
                return Err(Error::at(source.path.display(), cause));
            }
        }
        Self::from_resources(&brokers, &topics)
    }

    pub fn from_cluster(
        cluster: &ClusterDescription,
        topics: &[TopicDescription],
    ) -> Result<BrokerConfig> {
        let brokers = cluster.broker_settings.iter();
        let brokers =
            brokers.map(|(id, settings)| create_entries(&format!("broker {id}"), settings));
        let topics = topics.iter().map(|topic| {
            let mut settings = topic.settings.clone();
            settings.insert(REPLICAS.to_owned(), topic.replication_factor.to_string());
            create_entries(&format!("topic {}", topic.name), &settings)
        });
        let entries: [Vec<_>; 2] = [brokers.collect(), topics.collect()];
        let [brokers, topics] = entries.each_ref().map(|all| {
            all.iter().map(|entries| Resource::from_cluster(entries)).collect::<Vec<_>>()
        });
        let mut config = Self::from_resources(&brokers, &topics)?;
        let location = "the cluster";
        for (name, max_level) in FEATURES {
            let level = cluster.features.get(name).and_then(|it| it.parse().ok()).unwrap_or(0);
            let (value, place) = (max_level.min(level).to_string(), location.to_owned());
            config.features.insert(name.to_owned(), Setting { value, place });
        }
        for (name, _, side, guarantee) in INTERNAL_TOPICS {
            let cause = "was not reported; that needs the DescribeConfigs ACL on the cluster";
            config.unapplied.extend(cluster.get_broker_setting(name).is_none().then(|| {
                let [key, location, cause] = [name, location, cause].map(str::to_owned);
                UnappliedKey {
                    key,
                    location,
                    side,
                    cause,
                    intent: None,
                    guarantee: Some(guarantee),
                }
            }));
        }
        Ok(config)
    }

    fn from_resources(brokers: &[Resource<'_>], topics: &[Resource<'_>]) -> Result<BrokerConfig> {
        let mut config = BrokerConfig::default();
        for (name, broker_name, default) in SETTINGS {
            let of_brokers = brokers.iter().map(|broker| {
                let place = format!("Kafka's default, which {} does not change", broker.file);
                let default = Setting { value: default.to_owned(), place };
                Ok(Some(broker.parse_setting(broker_name)?.unwrap_or(default)))
            });
            let inherited = select_least_safe(of_brokers.collect::<Result<_>>()?);
            let of_topics =
                topics.iter().map(|it| Ok(it.parse_setting(name)?.or(inherited.clone())));
            let setting = match topics.is_empty() {
                true => inherited.clone(),
                false => select_least_safe(of_topics.collect::<Result<_>>()?),
            };
            config.topic.extend(setting.map(|setting| (name.to_owned(), setting)));
        }
        config.fit_test_cluster();
        brokers.iter().chain(topics).for_each(|resource| config.check_untested(resource));
        Ok(config)
    }

    /// Scales a replication factor above `MAX_REPLICAS` down to one that is no safer.
    fn fit_test_cluster(&mut self) {
        if self.topic.get(REPLICAS).is_none_or(|it| rank_safety(it) <= MAX_REPLICAS) {
            return;
        }
        for (name, limit) in [(REPLICAS, MAX_REPLICAS), (MIN_ISR, MAX_REPLICAS - 1)] {
            if let Some(setting) = self.topic.get_mut(name).filter(|it| rank_safety(it) > limit) {
                setting.place += &format!(", whose {} is tested as {limit}", setting.value);
                setting.value = limit.to_string();
            }
        }
    }

    fn check_untested(&mut self, resource: &Resource<'_>) {
        let mut add = |entry: &Entry, side, guarantee, cause: String| {
            let (key, location) = (entry.key.clone(), entry.location.clone());
            self.unapplied.push(UnappliedKey {
                key,
                location,
                side,
                cause,
                intent: None,
                guarantee: Some(guarantee),
            });
        };
        for (name, minimum, side, guarantee) in INTERNAL_TOPICS {
            if let Some(entry) =
                resource.get(name).filter(|it| !it.value.parse().is_ok_and(|it: u32| it >= minimum))
            {
                add(entry, side, guarantee, format!("is below the {minimum} of the trials"));
            }
        }
        let policy = resource.get("cleanup.policy").or(resource.get("log.cleanup.policy"));
        if let Some(entry) = policy.filter(|entry| entry.value.contains("compact")) {
            let cause = "lets compaction remove a record before it is consumed".to_owned();
            add(entry, Some(Side::Consumer), Guarantee::AtLeastOnce, cause);
        }
    }
}

impl<'a> Resource<'a> {
    fn new(
        source: &Source,
        entries: impl IntoIterator<Item = &'a Entry>,
        prefixes: &[&str],
    ) -> Self {
        let relative = entries.into_iter().filter_map(|entry| {
            let name = prefixes.iter().find_map(|prefix| entry.key.strip_prefix(prefix))?;
            // A broker ignores a key in another letter case, except as a container's variable.
            let is_exact = entry.is_variable
                || !name.contains(|it: char| it.is_uppercase() || it == '-' || it == '_');
            is_exact.then(|| (letters(name), entry))
        });
        Resource { entries: relative.collect(), file: source.path.display().to_string() }
    }

    fn from_cluster(entries: &'a [Entry]) -> Self {
        let entries = entries.iter().map(|entry| (letters(&entry.key), entry));
        Resource { entries: entries.collect(), file: "the cluster".to_owned() }
    }

    fn get(&self, name: &str) -> Option<&'a Entry> {
        self.entries.get(&letters(name)).copied()
    }

    fn parse_setting(&self, name: &str) -> Result<Option<Setting>> {
        let Some(entry) = self.get(name) else { return Ok(None) };
        let value = entry.value.to_ascii_lowercase();
        let (is_valid, expected) = match name {
            UNCLEAN_ELECTION => (value.parse::<bool>().is_ok(), "true or false"),
            _ => (value.parse().is_ok_and(|count: u16| count > 0), "a positive whole number"),
        };
        if !is_valid {
            return Err(Error::at(&entry.location, format!("{name} must be {expected}")));
        }
        Ok(Some(Setting { value, place: entry.location.clone() }))
    }
}

fn create_entries(location: &str, settings: &Settings) -> Vec<Entry> {
    let entries = settings.iter().map(|(key, value)| {
        let [key, value, location] = [key, value, location].map(str::to_owned);
        Entry { key, value, location, line: 0, is_variable: false }
    });
    entries.collect()
}

fn rank_safety(setting: &Setting) -> u32 {
    setting.value.parse().unwrap_or(u32::from(setting.value == "false") * 2 + 1)
}

/// An unknown value outranks every known one but the least safe that is possible.
fn select_least_safe(settings: Vec<Option<Setting>>) -> Option<Setting> {
    let has_unknown = settings.contains(&None);
    let least = settings.into_iter().flatten().min_by_key(rank_safety);
    least.filter(|setting| !has_unknown || rank_safety(setting) == 1)
}
