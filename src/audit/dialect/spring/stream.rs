//! Spring Cloud Stream's Kafka binder, following its `BindingUtils`.

use super::boot::{self, Kind};
use crate::audit::assumption::{Assumption, Commit};
use crate::audit::dialect::clients::{self, NamedClient};
use crate::audit::dialect::properties::{KeyMatching, Properties};
use crate::audit::dialect::{Config, Hints, products};
use crate::audit::keys::letters;
use crate::audit::source::{Entry, Input};
use crate::catalogue::{ClientName, Result};
use crate::client::Side;
use crate::history::Guarantee;

const FORMAT: &str = "the Spring Cloud Stream format";
const ORIGIN: &str = "Spring Cloud Stream's default";
const STREAM: &str = "spring.cloud.stream";
const BINDER: &str = "spring.cloud.stream.kafka.binder";
/// Stands for the bindings that the file does not name.
const UNNAMED: &str = "default";

/// The first release of the binder whose default for `required-acks` is `all` and not 1.
const ACKS_ALL_MIN_VERSION: [u32; 3] = [5, 0, 2];

struct Binding<'a> {
    name: &'a str,
    side: Side,
    properties: &'a Properties,
    /// Whether it is the output of a function that also has an input.
    has_input: bool,
    /// The default of `required-acks`, with its origin.
    default_acks: (&'a str, &'a str),
}

pub fn is_used(properties: &Properties) -> bool {
    let mentions = |word: &str| {
        properties.list_entries().filter(|entry| entry.line > 0).any(|entry| {
            letters(&entry.key).contains(word) || entry.value.eq_ignore_ascii_case(word)
        })
    };
    let has_other_binder =
        ["rabbit", "rocketmq", "pulsar", "solace", "kinesis", "pubsub"].into_iter().any(mentions);
    let has_functions = properties.get("spring.cloud.function.definition").is_some();
    match properties.find_under(STREAM) {
        Some(_) => mentions("kafka") || !has_other_binder,
        None => has_functions && mentions("kafka"),
    }
}

pub fn bind(properties: &Properties, input: &Input, hints: &Hints) -> Result<Config> {
    let mut merged = Config::new(ClientName::Java, FORMAT, input.file.syntax);
    let has_binder_keys = properties.find_under(BINDER).is_some();
    products::check_embedded(&mut merged, properties, has_binder_keys)?;
    let mut bindings = list_bindings(properties);
    clients::check_count(input, bindings.len())?;
    bindings.retain(|(name, _)| uses_kafka(properties, name));
    for side in Side::BOTH {
        let shared = [
            "spring.kafka.#",
            "spring.cloud.stream.kafka.default.#",
            "spring.cloud.stream.kafka.binder.#-properties",
        ];
        let is_configured =
            shared.iter().any(|it| properties.find_under(&it.replace('#', side.name())).is_some())
                || (side == Side::Producer && has_common_acks(properties))
                || bindings.iter().all(|(name, _)| name == UNNAMED)
                || hints.side == Some(side);
        if is_configured && !bindings.iter().any(|(_, own)| *own == side) {
            bindings.push((UNNAMED.to_owned(), side));
        }
    }
    let mut clients = Vec::new();
    for (name, side) in &bindings {
        let child = create_binder_environment(properties, name);
        let input_name = name.rsplit_once("-out-").map(|(function, _)| format!("{function}-in-0"));
        let has_input = bindings.iter().any(|(other, _)| Some(other) == input_name.as_ref());
        let binding = Binding {
            name,
            side: *side,
            properties: child.as_ref().unwrap_or(properties),
            has_input,
            default_acks: get_default_acks(hints),
        };
        let mut config = Config::new(ClientName::Java, FORMAT, input.file.syntax);
        binding.bind(&mut config)?;
        if let Some(child) = &child {
            child.list_used().for_each(|entry| drop(properties.get_all(&entry.key)));
            config
                .check_unbound(child.list_unused().filter(|it| properties.get(&it.key).is_none()));
        }
        clients.push(NamedClient {
            prefix: format!("{STREAM}.bindings.{name}"),
            side: *side,
            config,
        });
    }
    properties.mark_used(&format!("{STREAM}.binders"));
    if !properties
        .list_entries()
        .any(|it| it.line > 0 && format!("{}{}", it.key, it.value).to_lowercase().contains("kafka"))
    {
        let confirmed_by = hints.client.map(|_| "--client".to_owned());
        let what = "the bindings use the Kafka binder".to_owned();
        merged.assumptions.push(Assumption::new(what, "--client java", confirmed_by));
    }
    clients::merge(merged, clients, input, hints)
}

/// Takes the binder's version from its jar. Without the jar, the less safe default applies.
fn get_default_acks(hints: &Hints) -> (&'static str, &'static str) {
    let versions = hints.jars.iter().filter_map(|jar| {
        let version =
            jar.file_name()?.to_str()?.strip_prefix("spring-cloud-stream-binder-kafka-core-")?;
        Some(version.split('.').map_while(|number| number.parse().ok()).collect::<Vec<u32>>())
    });
    match versions.min() {
        Some(version) if version[..] >= ACKS_ALL_MIN_VERSION[..] => ("all", ORIGIN),
        Some(_) => ("1", ORIGIN),
        None => (
            "1",
            "Spring Cloud Stream's default before 5.0.2; put the binder's jar on --classpath for a later one",
        ),
    }
}

fn has_common_acks(properties: &Properties) -> bool {
    let keys = [format!("{BINDER}.required-acks"), format!("{BINDER}.configuration.acks")];
    keys.iter()
        .map(String::as_str)
        .chain(["spring.kafka.properties.acks"])
        .any(|it| properties.get(it).is_some())
}

/// A binding whose direction neither its name nor its keys show is listed for both sides.
fn list_bindings(properties: &Properties) -> Vec<(String, Side)> {
    let roots = [format!("{STREAM}.bindings"), format!("{STREAM}.kafka.bindings")];
    let mut names: Vec<_> = roots.iter().flat_map(|root| properties.list_children(root)).collect();
    let mut seen = std::collections::BTreeSet::new();
    names.retain(|name| seen.insert(letters(name)));
    names.truncate(clients::MAX_CLIENT_COUNT + 1);
    let mut bindings = Vec::new();
    for name in names {
        let has_key = |key: &str| {
            roots.iter().any(|it| properties.find_under(&format!("{it}.{name}.{key}")).is_some())
        };
        let lower = name.to_lowercase();
        let (is_producer, is_consumer) = match (lower.contains("-out-"), lower.contains("-in-")) {
            (false, false) => (
                has_key("producer") || lower.contains("output") || lower.ends_with("out"),
                has_key("consumer")
                    || has_key("group")
                    || lower.contains("input")
                    || lower.ends_with("-in"),
            ),
            directions => directions,
        };
        bindings.extend((is_producer || !is_consumer).then(|| (name.clone(), Side::Producer)));
        bindings.extend((is_consumer || !is_producer).then(|| (name.clone(), Side::Consumer)));
    }
    bindings
}

fn get_binder_name(properties: &Properties, binding: &str) -> Option<String> {
    let keys = [
        format!("bindings.{binding}.binder"),
        "default.binder".to_owned(),
        "default-binder".to_owned(),
    ];
    keys.iter().find_map(|key| properties.get_text(&format!("{STREAM}.{key}"))).or_else(|| {
        let binders = properties.list_children(&format!("{STREAM}.binders"));
        binders.first().filter(|_| binders.len() == 1).cloned()
    })
}

fn uses_kafka(properties: &Properties, binding: &str) -> bool {
    get_binder_name(properties, binding).is_none_or(|name| {
        let kind = properties.get_text(&format!("{STREAM}.binders.{name}.type")).unwrap_or(name);
        kind.to_lowercase().contains("kafka")
    })
}

/// The properties of a named binder, whose `environment` overrides the application's.
fn create_binder_environment(properties: &Properties, binding: &str) -> Option<Properties> {
    let binder = get_binder_name(properties, binding)?;
    let own = properties.list_under(&format!("{STREAM}.binders.{binder}.environment"));
    let own =
        own.into_iter().map(|(segments, entry)| Entry { key: segments.join("."), ..entry.clone() });
    Some(Properties::new(properties.list_entries().cloned().chain(own), KeyMatching::Relaxed))
}

impl Binding<'_> {
    /// The prefixes of the binding's Kafka properties, in order of increasing precedence.
    fn list_scopes(&self) -> [String; 2] {
        let side = self.side.name();
        [
            format!("{STREAM}.kafka.default.{side}"),
            format!("{STREAM}.kafka.bindings.{}.{side}", self.name),
        ]
    }

    /// The key that supplies `property`, whether or not it is set.
    fn find_key(&self, property: &str) -> String {
        let [default, own] = self.list_scopes().map(|scope| format!("{scope}.{property}"));
        let has_default = self.properties.get(&default).is_some();
        if self.properties.get(&own).is_none() && has_default { default } else { own }
    }

    fn bind_property(&self, config: &mut Config, key: &str, name: &str) -> bool {
        boot::bind_property(config, self.properties, self.side, key, name, Kind::Text)
    }

    fn bind(&self, config: &mut Config) -> Result<()> {
        let transaction_key = format!("{BINDER}.transaction.transaction-id-prefix");
        let is_transactional =
            self.properties.get(&transaction_key).is_some_and(|it| !it.value.is_empty());
        let scopes = self.list_scopes();
        let scope = &scopes[usize::from(self.name != UNNAMED)];
        config.key_prefixes.insert(self.side, format!("{scope}.configuration."));
        if let Some(entry) = self.properties.get(&self.find_key("transaction-manager")) {
            config.add_unapplied(entry, Some(self.side), "names a bean that replaces the producer");
        }
        match self.side {
            Side::Producer => {
                self.bind_producer(config, is_transactional.then_some(&transaction_key))
            }
            Side::Consumer => self.bind_consumer(config, is_transactional)?,
        }
        Ok(())
    }

    /// Spring Boot's settings, then the binder's common map, then its map for this side.
    fn bind_binder_settings(&self, config: &mut Config) {
        boot::bind_client_settings(config, self.properties);
        self.properties.bind_map(config, Some(self.side), &format!("{BINDER}.configuration"));
        let own = format!("{BINDER}.{}-properties", self.side.name());
        self.properties.bind_map(config, Some(self.side), &own);
    }

    fn bind_configuration(&self, config: &mut Config, scopes: &[String]) {
        for scope in scopes {
            self.properties.bind_map(config, Some(self.side), &format!("{scope}.configuration"));
        }
    }

    fn bind_producer(&self, config: &mut Config, transaction_key: Option<&String>) {
        config.set_default(Side::Producer, "acks", self.default_acks.0, self.default_acks.1);
        config.set_default(Side::Producer, "linger.ms", "0", ORIGIN);
        self.bind_property(config, &format!("{BINDER}.required-acks"), "acks");
        // All bindings of a transactional binder share one producer, and their own settings are ignored.
        let scopes = match transaction_key {
            Some(_) => vec![format!("{BINDER}.transaction.producer")],
            None => self.list_scopes().to_vec(),
        };
        for scope in &scopes {
            for (property, name) in [
                ("buffer-size", "batch.size"),
                ("batch-timeout", "linger.ms"),
                ("compression-type", "compression.type"),
            ] {
                self.bind_property(config, &format!("{scope}.{property}"), name);
            }
        }
        self.bind_binder_settings(config);
        self.bind_configuration(config, &scopes);
        if let Some(key) = transaction_key {
            self.bind_property(config, key, "transactional.id");
            config.key_prefixes.insert(Side::Producer, format!("{}.configuration.", scopes[0]));
            return;
        }
        let sync_key = self.find_key("sync");
        if self.properties.get_text(&sync_key).is_some_and(|it| it.eq_ignore_ascii_case("true")) {
            return;
        }
        if self.has_input {
            let location = ORIGIN.to_owned();
            let default = Entry {
                key: sync_key.clone(),
                value: String::new(),
                location,
                line: 0,
                is_variable: false,
            };
            let cause = "is not true, so the input's offset is committed before a broker acknowledges the output";
            config.add_unapplied(
                self.properties.get(&sync_key).unwrap_or(&default),
                Some(Side::Producer),
                cause,
            );
        } else {
            config.warnings.push(format!(
                "{sync_key} is not true, so a send returns before a broker acknowledges it"
            ));
        }
    }

    fn bind_consumer(&self, config: &mut Config, is_transactional: bool) -> Result<()> {
        let properties = self.properties;
        let group_keys =
            [format!("{STREAM}.bindings.{}.group", self.name), format!("{STREAM}.default.group")];
        let has_group =
            group_keys.iter().any(|key| properties.get(key).is_some_and(|it| !it.value.is_empty()));
        let (reset, origin) = match has_group {
            true => ("earliest", ORIGIN),
            false => ("latest", "Spring Cloud Stream's default for a binding without a group"),
        };
        config.set_default(Side::Consumer, "auto.offset.reset", reset, origin);
        config.set_default(Side::Consumer, "auto.commit.interval.ms", "100", ORIGIN);
        self.bind_binder_settings(config);
        // The binder discards `true` here, and accepts it from a binding.
        config.set_default(Side::Consumer, "enable.auto.commit", "false", ORIGIN);
        self.bind_configuration(config, &self.list_scopes());
        self.bind_property(config, &self.find_key("start-offset"), "auto.offset.reset");

        let ack_mode =
            properties.get(&self.find_key("ack-mode")).or(properties.get(boot::ACK_MODE));
        boot::bind_ack_mode(config, properties, ack_mode)?;
        if properties.get_unless(&self.find_key("auto-commit-offset"), &["true"]).is_some() {
            config.commit = None;
        }
        if is_transactional {
            config.commit = Some((Commit::Transaction, "the transactional binder".to_owned()));
        }
        for (property, cause) in [
            ("reset-offsets", "discards the committed offsets at each start"),
            ("reactive-at-most-once", "commits before a record is handled"),
        ] {
            if let Some(entry) = properties.get_unless(&self.find_key(property), &["false"]) {
                config.add_unapplied(entry, Some(Side::Consumer), cause);
            }
        }
        if !has_group {
            let location = origin.to_owned();
            let [key, _] = group_keys;
            let entry = Entry { key, value: String::new(), location, line: 0, is_variable: false };
            let cause = "is not set, so each start joins a new group without committed offsets";
            config.add_unapplied(&entry, Some(Side::Consumer), cause).guarantee =
                Some(Guarantee::AtMostOnce);
        }
        Ok(())
    }
}
