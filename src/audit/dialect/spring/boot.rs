//! Spring Boot's `spring.kafka.*`, and how its listener container commits.

use crate::audit::assumption::Commit;
use crate::audit::dialect::properties::Properties;
use crate::audit::dialect::{Config, Stated};
use crate::audit::keys::{self, letters};
use crate::audit::source::Entry;
use crate::catalogue::{ClientName, Error, Result};
use crate::client::Side;

pub const ACK_MODE: &str = "spring.kafka.listener.ack-mode";
const TRANSACTION_ID_PREFIX: &str = "spring.kafka.producer.transaction-id-prefix";

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    Flag,
    /// Such as `5s`, for milliseconds.
    Duration,
    /// Such as `16KB`, for bytes.
    Size,
    Isolation,
}

/// The properties that Spring Boot has names of its own for, with Kafka's.
const TYPED: [(Side, &str, &str, Kind); 14] = [
    (Side::Producer, "acks", "acks", Kind::Text),
    (Side::Producer, "retries", "retries", Kind::Text),
    (Side::Producer, "batch-size", "batch.size", Kind::Size),
    (Side::Producer, "buffer-memory", "buffer.memory", Kind::Size),
    (Side::Producer, "compression-type", "compression.type", Kind::Text),
    (Side::Consumer, "enable-auto-commit", "enable.auto.commit", Kind::Flag),
    (Side::Consumer, "auto-commit-interval", "auto.commit.interval.ms", Kind::Duration),
    (Side::Consumer, "auto-offset-reset", "auto.offset.reset", Kind::Text),
    (Side::Consumer, "isolation-level", "isolation.level", Kind::Isolation),
    (Side::Consumer, "heartbeat-interval", "heartbeat.interval.ms", Kind::Duration),
    (Side::Consumer, "max-poll-records", "max.poll.records", Kind::Text),
    (Side::Consumer, "max-poll-interval", "max.poll.interval.ms", Kind::Duration),
    (Side::Consumer, "fetch-max-wait", "fetch.max.wait.ms", Kind::Duration),
    (Side::Consumer, "fetch-min-size", "fetch.min.bytes", Kind::Size),
];

pub fn format_key(side: Side, name: &str) -> String {
    let typed = TYPED.iter().find(|typed| (typed.0, typed.2) == (side, name));
    let own = typed.map_or_else(|| format!("properties.{name}"), |typed| typed.1.to_owned());
    format!("spring.kafka.{}.{own}", side.name())
}

/// Binds the clients that Spring Boot configures automatically.
pub fn bind(config: &mut Config, properties: &Properties) -> Result<()> {
    config.set_default(
        Side::Consumer,
        "enable.auto.commit",
        "false",
        "Spring's listener container",
    );
    bind_client_settings(config, properties);
    // A raw `transactional.id` makes the producer transactional, but not the listener container.
    let is_transactional = bind_property(
        config,
        properties,
        Side::Producer,
        TRANSACTION_ID_PREFIX,
        "transactional.id",
        Kind::Text,
    );
    bind_ack_mode(config, properties, properties.get(ACK_MODE))?;
    if is_transactional {
        let container = "Spring's transactional listener container".to_owned();
        config.commit = Some((Commit::Transaction, container));
    }
    if let Some(entry) = properties.get_unless("spring.kafka.retry.topic.enabled", &["false"]) {
        let cause = "sends failed records through retry topics, which the trials do not";
        config.add_unapplied(entry, Some(Side::Consumer), cause);
    }
    let excluded = properties.list_under("spring.autoconfigure.exclude");
    if let Some((_, entry)) =
        excluded.iter().find(|(_, it)| it.value.contains("KafkaAutoConfiguration"))
    {
        config.add_unapplied(entry, None, "turns off the binding of spring.kafka.*");
    }
    Ok(())
}

/// `KafkaProperties`: the common map, then each side's typed properties, then its own map.
pub fn bind_client_settings(config: &mut Config, properties: &Properties) {
    properties.bind_map(config, None, "spring.kafka.properties");
    // This typed property always has a value, so it overwrites the common map.
    let common = config.stated.remove(&(Side::Consumer, "isolation.level".to_owned()));
    config.set_default(
        Side::Consumer,
        "isolation.level",
        "read_uncommitted",
        "Spring Boot's default",
    );
    for (side, property, name, kind) in TYPED {
        let property = format!("spring.kafka.{}.{property}", side.name());
        bind_property(config, properties, side, &property, name, kind);
    }
    for side in Side::BOTH {
        properties.bind_map(
            config,
            Some(side),
            &format!("spring.kafka.{}.properties", side.name()),
        );
    }
    if let Some(common) = common.filter(|it| it.value.as_deref() != Ok("read_uncommitted"))
        && config.has_value(Side::Consumer, "isolation.level", "read_uncommitted")
    {
        config.warnings.push(format!(
            "{}: spring.kafka.consumer.isolation-level overwrites isolation.level of the common map",
            common.location
        ));
    }
    for (group, side) in [
        ("producer", Side::Producer),
        ("template", Side::Producer),
        ("consumer", Side::Consumer),
        ("listener", Side::Consumer),
    ] {
        config.sides.extend(properties.find_under(&format!("spring.kafka.{group}")).map(|_| side));
    }
    for inert in
        ["admin", "streams", "listener.ack-count", "listener.ack-time", "listener.async-acks"]
    {
        properties.mark_used(&format!("spring.kafka.{inert}"));
    }
}

/// States the setting `name` from the typed `property`. Returns whether that has a value.
pub fn bind_property(
    config: &mut Config,
    properties: &Properties,
    side: Side,
    property: &str,
    name: &str,
    kind: Kind,
) -> bool {
    let stated = properties.get(property).map(|entry| properties.resolve(entry));
    let stated = stated.filter(|stated| stated.value.as_deref() != Ok(""));
    let Some((key, stated)) = keys::find(ClientName::Java, name).zip(stated) else { return false };
    let value = stated.value.and_then(|value| convert(kind, &value));
    config.state(Some(side), key, Stated { value, ..stated });
    true
}

fn convert(kind: Kind, value: &str) -> std::result::Result<String, String> {
    let lower = value.to_ascii_lowercase();
    let (converted, expected) = match kind {
        Kind::Text => return Ok(value.to_owned()),
        Kind::Flag => {
            let is = |words: [&str; 4]| words.contains(&lower.as_str());
            let (yes, no) = (is(["true", "on", "yes", "1"]), is(["false", "off", "no", "0"]));
            ((yes || no).then(|| yes.to_string()), "true or false")
        }
        Kind::Duration => {
            // ISO 8601's PT1M30S is 1m30s without its prefix.
            let duration = humantime::parse_duration(lower.trim_start_matches("pt")).ok();
            let ms = lower.parse::<u128>().ok().or(duration.map(|it| it.as_millis()));
            (ms.map(|ms| ms.to_string()), "a duration such as 500ms or 5s")
        }
        Kind::Size => {
            let digits = lower.trim_end_matches(char::is_alphabetic);
            let unit = ["b", "kb", "mb", "gb"].iter().position(|it| *it == &lower[digits.len()..]);
            let power = unit.or((digits == lower).then_some(0));
            let bytes = digits.trim().parse::<u32>().ok().zip(power);
            let bytes = bytes.map(|(count, power)| u64::from(count) << (10 * power));
            (bytes.map(|bytes| bytes.to_string()), "a size such as 16384 or 16KB")
        }
        Kind::Isolation => {
            let levels = ["read_committed", "read_uncommitted"];
            let level = levels.into_iter().find(|level| letters(level) == letters(value));
            (level.map(str::to_owned), "read-committed or read-uncommitted")
        }
    };
    converted.ok_or_else(|| format!("{value:?} is not {expected}"))
}

/// Sets `config.commit` from the listener container's ack mode, which `entry` may give.
pub fn bind_ack_mode(
    config: &mut Config,
    properties: &Properties,
    entry: Option<&Entry>,
) -> Result<()> {
    let Some(entry) = entry else {
        config.commit = Some((Commit::AfterBatch, "Spring's default ack mode, batch".to_owned()));
        return Ok(());
    };
    let create_error =
        |cause: String| Error::at(&entry.location, format!("{}: {cause}", entry.key));
    let Stated { value, location, unset_variable, .. } = properties.resolve(entry);
    let mode = value.map_err(create_error)?;
    let commit = match letters(&mode).as_str() {
        "record" => Some(Commit::After),
        // The last three commit less often, which changes how many records repeat but not whether.
        "" | "batch" | "time" | "count" | "counttime" => Some(Commit::AfterBatch),
        "manual" | "manualimmediate"
            if config.has_value(Side::Consumer, "enable.auto.commit", "true") =>
        {
            let cause = "Spring refuses a manual ack mode with auto-commit on";
            return Err(create_error(cause.to_owned()));
        }
        // The listener's own code decides when to acknowledge.
        "manual" | "manualimmediate" => None,
        _ => {
            let modes = "record, batch, time, count, count-time, manual or manual-immediate";
            return Err(create_error(format!("{mode:?} is not {modes}")));
        }
    };
    let commit = commit.filter(|_| unset_variable.is_none());
    config.commit = commit.map(|commit| (commit, format!("ack mode {mode} ({location})")));
    Ok(())
}
