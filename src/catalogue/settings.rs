//! Kafka settings as a user wrote them, each with the place that it came from.

use std::collections::BTreeMap;

use clap::ValueEnum;

use super::error::{Error, Result, near_matches};
use super::table::{Table, Value};

/// A client library that a file can single out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum ClientName {
    Librdkafka,
    Java,
    KafkaGo,
    Sarama,
    FranzGo,
    Kafkajs,
    KafkaPython,
    Aiokafka,
    /// Whatever `--adapter` runs.
    #[value(hide = true)]
    Adapter,
}

impl ClientName {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Librdkafka => "librdkafka",
            Self::Java => "java",
            Self::KafkaGo => "kafka-go",
            Self::Sarama => "sarama",
            Self::FranzGo => "franz-go",
            Self::Kafkajs => "kafkajs",
            Self::KafkaPython => "kafka-python",
            Self::Aiokafka => "aiokafka",
            Self::Adapter => "adapter",
        }
    }

    /// Whether it is librdkafka or Kafka's Java client, for which the workloads are written.
    pub fn is_primary(self) -> bool {
        matches!(self, Self::Librdkafka | Self::Java)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub value: String,
    /// `file:line`, or the option that gave it.
    pub place: String,
}

/// Settings by their Kafka names.
pub type Layer = BTreeMap<String, Setting>;

/// A `[producer]` or `[consumer]` table.
#[derive(Clone, Debug, Default)]
pub struct ClientSettings {
    pub common: Layer,
    /// Settings for one library only, which win over the common ones.
    pub only: BTreeMap<ClientName, Layer>,
}

impl ClientSettings {
    /// The layers that apply to `client`, weakest first.
    pub fn layers(&self, client: ClientName) -> impl Iterator<Item = &Layer> {
        [&self.common].into_iter().chain(self.only.get(&client))
    }

    pub(super) fn parse(value: Value<'_>) -> Result<Self> {
        let mut table = value.table()?;
        let mut only = BTreeMap::new();
        for &client in ClientName::value_variants() {
            let layer = table.optional(client.get_name(), parse_layer)?;
            only.extend(layer.map(|layer| (client, layer)));
        }
        let mut common = Layer::new();
        flatten(table, "", &mut common)?;
        Ok(Self { common, only })
    }
}

pub(super) fn parse_layer(value: Value<'_>) -> Result<Layer> {
    let mut layer = Layer::new();
    flatten(value.table()?, "", &mut layer)?;
    Ok(layer)
}

/// TOML reads a bare `a.b` as a nested table and a quoted one as a key. Both mean the same here.
fn flatten(table: Table<'_>, prefix: &str, layer: &mut Layer) -> Result<()> {
    for value in table.rest() {
        let key = format!("{prefix}{}", value.key);
        if value.is_table() {
            flatten(value.table()?, &format!("{key}."), layer)?;
            continue;
        }
        let setting = Setting { value: value.text()?, place: value.place() };
        if let Some(first) = layer.insert(key.clone(), setting) {
            return Err(Error::at(
                value.place(),
                format!("{key:?} is also set at {}", first.place),
            ));
        }
    }
    Ok(())
}

/// What `--set` changes.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub producer: Layer,
    pub consumer: Layer,
    pub topic: Layer,
    pub broker: Layer,
    pub feature: Layer,
}

impl Overrides {
    const SECTIONS: [&str; 5] = ["producer", "consumer", "topic", "broker", "feature"];

    /// Reads assignments such as `producer.acks=1`. A later one replaces an earlier one.
    pub fn parse(assignments: &[String]) -> Result<Self> {
        let mut layers: [Layer; 5] = Default::default();
        for assignment in assignments {
            let Some((name, value)) = assignment.split_once('=') else {
                let cause = "write it as SECTION.KEY=VALUE, such as producer.acks=1";
                return Err(Error::at("--set", cause));
            };
            let place = format!("--set {}", name.trim().escape_debug());
            let (section, key) = name.trim().split_once('.').unwrap_or((name, ""));
            let index = Self::SECTIONS.iter().position(|known| *known == section);
            let Some(index) = index.filter(|_| !key.is_empty()) else {
                let (all, hint) =
                    (Self::SECTIONS.join("., "), near_matches(section, Self::SECTIONS));
                return Err(Error::at(
                    place,
                    format!("the key must start with one of {all}.{hint}"),
                ));
            };
            layers[index].insert(key.to_owned(), Setting { value: value.trim().to_owned(), place });
        }
        let [producer, consumer, topic, broker, feature] = layers;
        Ok(Self { producer, consumer, topic, broker, feature })
    }

    /// Every override, under its full name.
    pub fn flat(&self) -> BTreeMap<String, String> {
        let layers = [&self.producer, &self.consumer, &self.topic, &self.broker, &self.feature];
        let named = Self::SECTIONS.into_iter().zip(layers).flat_map(|(section, layer)| {
            layer.iter().map(move |(key, it)| (format!("{section}.{key}"), it.value.clone()))
        });
        named.collect()
    }
}
