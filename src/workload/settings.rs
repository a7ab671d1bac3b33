//! Resolves the settings of one trial, and rejects those that cannot work.

use std::collections::BTreeSet;
use std::time::Duration;

use super::support::{PlanningError, has_harness_writer};
use crate::catalogue::{
    CommitStyle, Error, Layer, Need, Nemesis, Pattern, Result, Setting, Workload, Writer,
};
use crate::client::{Library, Side};
use crate::cluster::BROKERS;
use crate::context::{Options, TopicSettings, get_values};
use crate::history::{Settings, is_secret};

/// Only the harness sets a client's address and identity.
const RESERVED_KEYS: [&str; 6] = [
    "bootstrap.servers",
    "metadata.broker.list",
    "client.id",
    "group.id",
    "transactional.id",
    "plugin.library.paths",
];

/// A broker setting, with Kafka's default.
type BrokerLimit = (&'static str, u64);

/// Client timers, and the minimum and maximum that a broker accepts for each.
const TIMER_LIMITS: [(Side, &str, Option<BrokerLimit>, BrokerLimit); 2] = [
    (
        Side::Consumer,
        "session.timeout.ms",
        Some(("group.min.session.timeout.ms", 6000)),
        ("group.max.session.timeout.ms", 1_800_000),
    ),
    (Side::Producer, "transaction.timeout.ms", None, ("transaction.max.timeout.ms", 900_000)),
];

/// The settings of a producer or a consumer.
#[derive(Clone, Default)]
pub(super) struct ResolvedSettings {
    /// What the client is started with.
    pub given: Settings,
    /// What it really uses, with defaults and silent changes.
    pub effective: Settings,
    pub shortened: BTreeSet<String>,
    /// What was chosen for the library under test, in its own spelling.
    pub native: Settings,
    chosen: Layer,
}

#[derive(Clone)]
pub(super) struct TrialSettings {
    pub producer: ResolvedSettings,
    pub consumer: ResolvedSettings,
    pub topic: TopicSettings,
}

impl TrialSettings {
    pub fn resolve(
        workload: &Workload,
        nemesis: &Nemesis,
        options: &Options,
    ) -> std::result::Result<Self, PlanningError> {
        let topic = TopicSettings::resolve(&workload.topic, options)?;
        let settings = Self {
            producer: resolve_side(Side::Producer, workload, nemesis, options)?,
            consumer: resolve_side(Side::Consumer, workload, nemesis, options)?,
            topic,
        };
        settings.check_consistency(workload, options)?;
        Ok(settings)
    }

    fn check_consistency(&self, workload: &Workload, options: &Options) -> Result<()> {
        let consumer = &self.consumer;
        if workload.application.commit == CommitStyle::Store
            && !consumer.has_value("enable.auto.offset.store", "false")
        {
            let cause = "an application that stores its own offsets needs librdkafka, with \
                         enable.auto.offset.store=false";
            return Err(consumer.build_error("enable.auto.offset.store", workload, cause));
        }
        let broker = options.cluster.broker_settings().settings;
        let get_limit = |(key, default): BrokerLimit| {
            broker.get(key).and_then(|ms| ms.parse().ok()).unwrap_or(default)
        };
        for (side, key, min, max) in TIMER_LIMITS {
            let client = if side == Side::Producer { &self.producer } else { consumer };
            let Some(ms) = client.get_timer(key).map(|timer| timer.as_millis() as u64) else {
                continue;
            };
            let violated = min.filter(|&min| ms < get_limit(min)).map(|min| ("below", min));
            if let Some((direction, limit)) =
                violated.or((ms > get_limit(max)).then_some(("above", max)))
            {
                let cause = format!(
                    "{key}={ms} is {direction} the broker's {}={}, so the broker would refuse the client",
                    limit.0,
                    get_limit(limit)
                );
                return Err(client.build_error(key, workload, cause));
            }
        }
        Ok(())
    }

    pub fn satisfies(&self, need: Need, workload: &Workload) -> bool {
        let application = &workload.application;
        match need {
            Need::Acknowledgements => !self.producer.has_value("acks", "0"),
            Need::MinIsr => self.producer.has_value("acks", "all") && self.topic.min_isr >= 2,
            Need::Followers => self.topic.replicas >= 2,
            Need::ThreeReplicas => self.topic.replicas == BROKERS.len(),
            Need::KeyedReader => {
                workload.pattern.has_group() || (application.keys > 0 && application.reader)
            }
            Need::Aborts => application.abort_every > 0,
            Need::Idempotence => self.producer.has_value("enable.idempotence", "true"),
            Need::OffsetReset => self.resets_offsets(),
        }
    }

    /// Whether `auto.offset.reset` is stated, with a value under which a consumer keeps running.
    pub fn has_offset_reset(&self) -> bool {
        self.consumer.chosen.contains_key("auto.offset.reset") && self.resets_offsets()
    }

    fn resets_offsets(&self) -> bool {
        ["earliest", "latest"].iter().any(|it| self.consumer.has_value("auto.offset.reset", it))
    }

    /// Returns the auto-commit interval, if the application's consumers commit automatically.
    pub fn get_auto_commit_interval(&self) -> Option<Duration> {
        let is_enabled = self.consumer.has_value("enable.auto.commit", "true");
        self.consumer.get_timer("auto.commit.interval.ms").filter(|_| is_enabled)
    }

    /// Returns how many requests a producer may have unanswered on one connection.
    pub fn get_max_in_flight(&self) -> usize {
        let count = self.producer.get_number("max.in.flight.requests.per.connection");
        count.map_or(usize::MAX, |count| count as usize)
    }

    /// The sides of a client that the workload uses, and whose settings its history shows.
    pub fn get_used_sides(&self, workload: &Workload) -> Vec<(Side, &ResolvedSettings)> {
        let (producer, consumer) =
            ((Side::Producer, &self.producer), (Side::Consumer, &self.consumer));
        if has_consumer(workload) { vec![producer, consumer] } else { vec![producer] }
    }
}

impl ResolvedSettings {
    pub fn has_value(&self, key: &str, value: &str) -> bool {
        self.effective.get(key).is_some_and(|effective| effective == value)
    }

    pub fn get_number(&self, key: &str) -> Option<u64> {
        self.effective.get(key)?.parse().ok()
    }

    pub fn get_timer(&self, key: &str) -> Option<Duration> {
        self.get_number(key).map(Duration::from_millis)
    }

    fn build_error(&self, key: &str, workload: &Workload, cause: impl std::fmt::Display) -> Error {
        let Some(Setting { place, .. }) = self.chosen.get(key) else {
            return Error::at(format!("workload {}", workload.name), cause);
        };
        Error::at(place, format!("{cause} (in workload {})", workload.name))
    }
}

fn has_consumer(workload: &Workload) -> bool {
    workload.pattern != Pattern::Produce || workload.application.reader
}

fn resolve_side(
    side: Side,
    workload: &Workload,
    nemesis: &Nemesis,
    options: &Options,
) -> std::result::Result<ResolvedSettings, PlanningError> {
    let is_harness = side == Side::Producer && has_harness_writer(workload, &options.library);
    let library = if is_harness { &Library::Librdkafka } else { &options.library };
    let is_primary = library.get_client().is_primary();
    if side == Side::Consumer && !is_primary && !has_consumer(workload) {
        return Ok(ResolvedSettings::default());
    }
    let mut resolved = ResolvedSettings {
        chosen: merge_layers(side, workload, nemesis, options, library)?,
        ..ResolvedSettings::default()
    };
    let mut given = get_values(&resolved.chosen);
    if side == Side::Consumer {
        const OFFSET_RESET: &str = "auto.offset.reset";
        let tests_defaults = workload.application.writer == Writer::Harness && given.is_empty();
        if !tests_defaults && library.knows(side, OFFSET_RESET) {
            given.entry(OFFSET_RESET.to_owned()).or_insert_with(|| "earliest".to_owned());
        }
    } else if workload.pattern.has_transactions() {
        given.insert("transactional.id".to_owned(), "any".to_owned());
    }
    let mut short = library.short_timers(side, &given);
    // A timer that the fault does not wait for keeps its default, so that a slow machine cannot
    // cause a retry that is then attributed to the fault.
    if !nemesis.needs_failover() {
        short.retain(|key, _| !library.request_timers().contains(&key.as_str()));
        if !nemesis.needs_metadata_refresh() {
            short.retain(|key, _| !library.metadata_timers().contains(&key.as_str()));
        }
    }
    if nemesis.holds_transactions() {
        short.remove("transaction.timeout.ms");
    }
    if let Some(external) = &options.cluster.external {
        external.adapt_client_timers(&mut short);
    }
    resolved.shortened = short.keys().cloned().collect();
    given.extend(short);
    resolved.effective = library.effective(side, &given).map_err(|rejected| match rejected {
        _ if rejected.is_adapter_failure => PlanningError::AdapterFailed(rejected.cause),
        _ if !is_primary => PlanningError::Unsupported(rejected.cause),
        _ => {
            resolved.build_error(&rejected.key.unwrap_or_default(), workload, rejected.cause).into()
        }
    })?;
    if !is_harness {
        resolved.native = library.get_native_settings(side, &given);
        resolved.native.retain(|key, _| resolved.chosen.contains_key(key) && !is_secret(key));
    }
    given.remove("transactional.id");
    resolved.effective.remove("transactional.id");
    Ok(ResolvedSettings { given, ..resolved })
}

/// Merges what the user chose, under canonical names. A later layer replaces an earlier one.
fn merge_layers(
    side: Side,
    workload: &Workload,
    nemesis: &Nemesis,
    options: &Options,
    library: &Library,
) -> Result<Layer> {
    let is_producer = side == Side::Producer;
    let under = workload.under.iter().filter(|under| under.nemeses.contains(&nemesis.name));
    let tables = [(&workload.producer, &workload.consumer)]
        .into_iter()
        .chain(under.map(|it| (&it.producer, &it.consumer)));
    let layers = tables.flat_map(|(producer, consumer)| {
        if is_producer { producer } else { consumer }.layers(library.get_client())
    });
    let overrides =
        if is_producer { &options.overrides.producer } else { &options.overrides.consumer };

    let mut chosen = Layer::new();
    for layer in layers.chain([overrides]) {
        let mut canonical = Layer::new();
        for (key, setting) in layer {
            if RESERVED_KEYS.contains(&key.as_str()) {
                return Err(Error::at(&setting.place, format!("`{key}` is the harness's to set")));
            }
            let name = library.canonical(side, key).to_owned();
            if let Some(alias) =
                canonical.insert(name, setting.clone()).filter(|alias| alias.value != setting.value)
            {
                let cause = format!("`{key}` is also set, under another name, at {}", alias.place);
                return Err(Error::at(&setting.place, cause));
            }
        }
        chosen.extend(canonical);
    }
    Ok(chosen)
}
