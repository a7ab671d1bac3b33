//! The topic settings that are modelled.

use std::collections::BTreeMap;
use std::time::Duration;

use super::reader::{Described, Kind, Reader};
use super::{ConfigError, Settings};
use crate::Defect;

/// Any is accepted. Batches are stored as they were sent, which no consumer can tell.
pub const CODECS: &[&str] = &["producer", "uncompressed", "gzip", "snappy", "lz4", "zstd"];

const HOUR_MS: i64 = 3_600_000;
/// The segment size of Kafka Streams' repartition topics.
const MIN_SEGMENT_BYTES: i64 = 50 << 20;

/// Settings of segments, retention and the log cleaner, each with its default and its minimum.
/// Applications set them on their topics, so they are stored and described.
const WITHOUT_EFFECT: [(&str, i64, i64); 11] = [
    ("delete.retention.ms", 24 * HOUR_MS, 0),
    ("file.delete.delay.ms", 60_000, 0),
    ("index.interval.bytes", 4_096, 0),
    ("max.compaction.lag.ms", i64::MAX, 1),
    ("min.compaction.lag.ms", 0, 0),
    ("retention.bytes", -1, i64::MIN),
    ("retention.ms", 7 * 24 * HOUR_MS, -1),
    ("segment.bytes", 1 << 30, 1 << 20),
    ("segment.index.bytes", 10 << 20, 4),
    ("segment.jitter.ms", 0, 0),
    ("segment.ms", 7 * 24 * HOUR_MS, 1),
];

/// Rejects a value with which Kafka could delete or compact records within a test's duration.
pub(super) fn reject_early_deletion(name: &str, value: &str) -> Result<(), ConfigError> {
    let Ok(number) = value.trim().parse::<i64>() else { return Ok(()) };
    let expected = match name {
        "retention.bytes" if number >= 0 => "-1",
        "retention.ms" if (0..HOUR_MS).contains(&number) => "-1 or at least an hour",
        "segment.ms" | "max.compaction.lag.ms" if number < HOUR_MS => "at least an hour",
        "segment.bytes" if number < MIN_SEGMENT_BYTES => "at least 50 MiB",
        _ => return Ok(()),
    };
    let (name, value, expected) = (name.to_owned(), value.to_owned(), expected.to_owned());
    Err(ConfigError::Invalid { kind: "topic setting", name, value, expected })
}

#[derive(Debug)]
pub struct TopicConfig {
    min_isr: usize,
    pub unclean_election: bool,
    pub flush_messages: i64,
    pub flush_interval: Duration,
    pub max_batch_bytes: usize,
    pub compacted: bool,
    pub has_delete_policy: bool,
    /// The settings that the topic does not inherit from the broker.
    pub overrides: BTreeMap<String, String>,
    pub described: Vec<Described>,
}

impl TopicConfig {
    pub fn parse(
        given: &BTreeMap<String, String>,
        settings: &Settings,
    ) -> Result<Self, ConfigError> {
        let defaults = &settings.topics;
        let mut read = Reader::new(Kind::TOPIC, given);
        read.choice("compression.type", CODECS);
        read.choice("message.timestamp.type", &["CreateTime"]);

        for (name, default, min) in WITHOUT_EFFECT {
            read.number(name, default, min..=i64::MAX);
        }
        read.read("min.cleanable.dirty.ratio", 0.5, "a number from 0 to 1", |text| {
            text.parse().ok().filter(|ratio| (0.0..=1.0).contains(ratio))
        });
        read.flag("preallocate", false);
        let policies = ["delete", "compact", "compact,delete", "delete,compact"];
        let policy = read.choice("cleanup.policy", &policies);

        let min_isr = read.count("min.insync.replicas", defaults.min_isr);
        Ok(Self {
            min_isr: if settings.has(Defect::IgnoreMinIsr) { 1 } else { min_isr },
            unclean_election: read
                .flag("unclean.leader.election.enable", defaults.unclean_election),
            flush_messages: read.number("flush.messages", defaults.flush_messages, 1..=i64::MAX),
            flush_interval: read.millis("flush.ms", defaults.flush_ms, 0),
            max_batch_bytes: read.count("max.message.bytes", defaults.max_batch_bytes),
            compacted: policy.contains("compact"),
            has_delete_policy: policy.contains("delete"),
            overrides: given.clone(),
            described: read.finish()?,
        })
    }

    /// The effective minimum, which is never more than the number of replicas.
    pub fn min_isr(&self, replicas: usize) -> usize {
        self.min_isr.min(replicas)
    }
}
