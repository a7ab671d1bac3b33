//! The settings of a trial's topics, with the run's overrides applied.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{Options, add_header_settings, get_values};
use crate::catalogue::{Error, Layer, Result, Setting};
use crate::cluster::{BROKERS, NewTopic};
use crate::history::{Header, Partition, Settings};

#[derive(Clone)]
pub struct TopicSettings {
    pub partitions: Partition,
    pub replicas: usize,
    pub min_isr: usize,
    configs: Settings,
}

impl TopicSettings {
    /// `chosen` holds topic configs, and may also hold `partitions` and `replicas`.
    pub fn resolve(chosen: &Layer, options: &Options) -> Result<Self> {
        let mut topic = chosen.clone();
        topic.extend(options.overrides.topic.clone());
        let partitions =
            parse_count(topic.remove("partitions"), "partitions", 1..=64)?.unwrap_or(1);
        let replicas = parse_count(
            topic.remove("replicas"),
            "replicas",
            1..=options.cluster.get_max_replicas(),
        )?;
        let replicas = replicas.unwrap_or(BROKERS.len());
        let min_isr = topic
            .get("min.insync.replicas")
            .or(options.overrides.broker.get("min.insync.replicas"));
        let min_isr = parse_count(min_isr.cloned(), "min.insync.replicas", 1..=i16::MAX as usize)?;
        for (key, setting) in &topic {
            let checked = options.cluster.validate_topic_setting(key, &setting.value);
            checked.map_err(|cause| Error::at(&setting.place, cause))?;
        }
        Ok(Self {
            partitions: partitions as Partition,
            replicas,
            min_isr: min_isr.unwrap_or(1).min(replicas),
            configs: get_values(&topic),
        })
    }

    /// Returns a topic with these settings, which the first broker leads.
    pub fn describe_topic(&self, name: &str) -> NewTopic {
        let Self { partitions, replicas, .. } = *self;
        NewTopic {
            name: name.to_owned(),
            partitions,
            replicas,
            settings: self.configs.clone(),
            leader_index: 0,
            spreads_leaders: false,
        }
    }

    pub fn add_to_header(&self, header: &mut Header) {
        let mut settings = self.configs.clone();
        settings.insert("partitions".to_owned(), self.partitions.to_string());
        settings.insert("replicas".to_owned(), self.replicas.to_string());
        add_header_settings(header, "topic", &settings, &BTreeSet::new());
    }
}

fn parse_count(
    setting: Option<Setting>,
    key: &str,
    range: RangeInclusive<usize>,
) -> Result<Option<usize>> {
    let Some(Setting { value, place }) = setting else { return Ok(None) };
    let cause = format!("`{key}` must be a whole number from {} to {}", range.start(), range.end());
    value
        .parse()
        .ok()
        .filter(|count| range.contains(count))
        .map(Some)
        .ok_or(Error::at(place, cause))
}
