//! Quarkus: SmallRye Config's sources and profiles, and the Kafka connector's channels.

use std::collections::BTreeSet;

use super::clients::{self, NamedClient};
use super::profiles::{ProfileSelection, list_file_profiles, list_profile_files, split_list};
use super::properties::{KeyMatching, Properties, format_variable};
use super::{Config, Hints, explain_missing_settings, prefixed, products};
use crate::audit::assumption::{Assumption, Commit};
use crate::audit::keys::{self, letters};
use crate::audit::source::{Entry, FileFamily, FileNaming, Input, Source, Syntax};
use crate::catalogue::{ClientName, Result};
use crate::client::Side;
use crate::history::Guarantee;

const FILE_NAMING: FileNaming = FileNaming {
    stems: &["application"],
    separator: '-',
    extensions: &["properties", "yml", "yaml"],
    has_config_directory: true,
};
const FORMAT: &str = "the Quarkus format";
const ORIGIN: &str = "Quarkus's default";
const CONNECTOR: &str = "mp.messaging.connector.smallrye-kafka";
/// The profile of a packaged application, followed by those that are never deployed.
const BUILT_IN_PROFILES: [&str; 3] = ["prod", "dev", "test"];
/// Keys that add configuration sources, or change their order.
const EXTERNAL_SOURCES: [&str; 6] = [
    "quarkus.config.locations",
    "smallrye.config.locations",
    "config_ordinal",
    "quarkus.kubernetes-config.enabled",
    "quarkus.spring-cloud-config.enabled",
    "quarkus.consul-config.enabled",
];

/// Attributes whose effect the trials lack, each with its harmless values.
const UNTESTED_ATTRIBUTES: [(Side, &str, &[&str], &str); 8] = [
    (
        Side::Producer,
        "waitForWriteCompletion",
        &["true"],
        "acknowledges a message before a broker does",
    ),
    (Side::Producer, "kafka-configuration", &[], "names a bean that supplies further settings"),
    (Side::Producer, "interceptor-bean", &[], "names a bean, which the trials do not load"),
    (Side::Consumer, "kafka-configuration", &[], "names a bean that supplies further settings"),
    (
        Side::Consumer,
        "enable.auto.commit",
        &["false"],
        "commits records that the connector has only queued",
    ),
    (
        Side::Consumer,
        "failure-strategy",
        &["fail", "dead-letter-queue"],
        "lets the connector move past a record that failed",
    ),
    (
        Side::Consumer,
        "commit-strategy",
        &["throttled", "ignore"],
        "can commit past a record that is still being handled",
    ),
    (Side::Consumer, "assign-seek", &[], "replaces the consumer group's assignment and offsets"),
];

struct Sources<'a> {
    input: &'a Input,
    family: FileFamily,
    /// `META-INF/microprofile-config.properties`, which has the lowest ordinal.
    microprofile: Option<Source>,
    /// `.env`, the environment and system properties.
    overrides: Vec<Vec<Entry>>,
}

pub fn read(input: &Input, hints: &Hints) -> Result<Config> {
    let sources = Sources::load(input)?;
    let base = sources.merge(&[])?;
    let overrides = Properties::new(sources.overrides.concat(), KeyMatching::Exact);
    let variable = overrides.get("quarkus.profile").map(|it| (&*it.key, &*it.value));
    let (requested, confirmed_by) =
        ProfileSelection::find_requested(hints, &sources.family, variable).unzip();
    let from_file = base.get_text("quarkus.profile").map(|names| split_list(&names));
    let mut selection = ProfileSelection {
        framework: "Quarkus",
        active: requested.or(from_file).unwrap_or_else(|| vec!["prod".to_owned()]),
        confirmed_by,
        is_likely: true,
        alternatives: list_file_profiles(&sources.family),
    };
    let files = sources.family.base_files.iter().chain(&input.overlays).flat_map(Source::entries);
    selection.alternatives.extend(files.flat_map(|entry| split_profiles(&entry.key).0));
    selection.check_names(input, hints, &BUILT_IN_PROFILES)?;
    selection.alternatives.retain(|name| !BUILT_IN_PROFILES.contains(&name.as_str()));
    selection.alternatives.insert("prod".to_owned());
    let config = selection.bind(input, |active| {
        let parent = sources.merge(active)?.get_text("quarkus.config.profile.parent");
        let active: Vec<_> = parent.into_iter().chain(active.iter().cloned()).collect();
        bind(&sources.merge(&active)?, input, hints)
    })?;
    let expected = "such as kafka.* or mp.messaging.* with the smallrye-kafka connector";
    config.ok_or_else(|| explain_missing_settings(input, input.file.entries(), expected))
}

/// Splits `%dev,prod.key` into its profiles and its key.
fn split_profiles(key: &str) -> (Vec<String>, &str) {
    let parts = key.strip_prefix('%').and_then(|rest| rest.split_once('.'));
    parts.map_or((Vec::new(), key), |(profiles, key)| (split_list(profiles), key))
}

impl<'a> Sources<'a> {
    fn load(input: &'a Input) -> Result<Sources<'a>> {
        let read = |name: &str, syntax| {
            input.read_sibling(&input.get_directory().join(name), syntax).transpose()
        };
        let dotenv = read(".env", Syntax::Env)?.map(|source| source.documents.concat());
        let (variables, system_properties) =
            input.list_jvm_variables().into_iter().partition(|it| it.is_variable);
        Ok(Sources {
            input,
            family: input.load_family(&FILE_NAMING)?,
            microprofile: read("META-INF/microprofile-config.properties", Syntax::Properties)?,
            overrides: vec![dotenv.unwrap_or_default(), variables, system_properties],
        })
    }

    /// A key with a profile overrides the plain key of its own source and of lower ones.
    fn merge(&self, profiles: &[String]) -> Result<Properties> {
        let mut files: Vec<_> = self
            .family
            .base_files
            .iter()
            .chain(list_profile_files(&self.family, profiles)?)
            .collect();
        // A profile's file has the ordinal of the base file of its directory and format.
        files.sort_by_key(|source| {
            let is_external = source.path.parent().is_some_and(|it| it.ends_with("config"));
            (is_external, source.syntax == Syntax::Yaml)
        });
        let files = self.microprofile.iter().chain(files).chain(&self.input.overlays);
        let mut merged = Vec::new();
        for entries in
            files.map(|source| source.documents.concat()).chain(self.overrides.iter().cloned())
        {
            merged
                .extend(entries.iter().filter(|entry| !entry.key.starts_with(['%', '_'])).cloned());
            for profile in profiles {
                merged.extend(entries.iter().filter_map(|entry| strip_profile(entry, profile)));
            }
        }
        Ok(Properties::new(merged, KeyMatching::Exact))
    }
}

/// `entry` without its profile, if that is `profile`. A variable spells `%prod.` as `_PROD_`.
fn strip_profile(entry: &Entry, profile: &str) -> Option<Entry> {
    let key = match split_profiles(&entry.key) {
        (profiles, key) if profiles.iter().any(|it| it == profile) => key,
        _ if entry.is_variable => {
            entry.key.strip_prefix(&format!("_{}_", format_variable(profile)))?
        }
        _ => return None,
    };
    Some(Entry { key: key.to_owned(), ..entry.clone() })
}

fn bind(properties: &Properties, input: &Input, hints: &Hints) -> Result<Option<Config>> {
    let mut merged = Config::new(ClientName::Java, FORMAT, input.file.syntax);
    let mut channels = list_channels(properties);
    clients::check_count(input, channels.len())?;
    channels.retain(|(prefix, _)| {
        let is_kafka = properties
            .get_text(&format!("{prefix}.connector"))
            .is_none_or(|it| it == "smallrye-kafka");
        let is_used = is_kafka
            && properties.get_text(&format!("{prefix}.enabled")).is_none_or(|it| it != "false");
        if !is_used {
            properties.mark_used(prefix);
        }
        is_used
    });
    products::check_embedded(&mut merged, properties, !channels.is_empty())?;
    let shared: Vec<_> =
        ["kafka", CONNECTOR].iter().flat_map(|it| properties.list_under(it)).collect();
    if channels.is_empty() && shared.iter().all(|(_, entry)| entry.line == 0) {
        return prefixed::bind(properties, input, hints, Some(FORMAT));
    }
    // Channels that only the code declares take the shared settings.
    let mut sides: BTreeSet<_> = shared
        .iter()
        .filter_map(|it| keys::find(ClientName::Java, &it.0.join("."))?.side)
        .collect();
    sides.extend(hints.side);
    if channels.is_empty() && sides.is_empty() {
        sides.extend(Side::BOTH);
    }
    sides.retain(|side| !channels.iter().any(|(_, own)| own == side));
    channels.extend(sides.into_iter().map(|side| ("kafka".to_owned(), side)));
    let clients = channels.into_iter().map(|(prefix, side)| {
        let mut config = Config::new(ClientName::Java, FORMAT, input.file.syntax);
        bind_channel(&mut config, properties, &prefix, side);
        NamedClient { prefix, side, config }
    });
    let mut config = clients::merge(merged, clients.collect(), input, hints)?;
    if let Some(entry) =
        EXTERNAL_SOURCES.iter().find_map(|key| properties.get_unless(key, &["false"]))
    {
        config.assumptions.push(Assumption::for_imports(entry, input.has_overlays));
    }
    check_shared_conflicts(&mut config, properties);
    config.check_unbound(properties.list_unused());
    Ok(Some(config))
}

/// Quarkus copies `KAFKA_ACKS` and `kafka.acks` into one map in an unspecified order, so a system
/// property does not reliably override the variable.
fn check_shared_conflicts(config: &mut Config, properties: &Properties) {
    for key in keys::all().filter(|key| key.used == keys::Use::Trial) {
        let definitions = properties.get_all(&format!("kafka.{}", key.name));
        let variable = definitions.iter().rfind(|entry| entry.is_variable);
        if let Some((variable, last)) = variable.zip(definitions.last())
            && variable.value != last.value
        {
            config.add_unapplied(
                variable,
                key.side,
                "may override the system property of that name",
            );
        }
    }
}

/// The key prefix of each channel, with its side.
fn list_channels(properties: &Properties) -> Vec<(String, Side)> {
    let mut channels: Vec<(String, Side)> = Vec::new();
    for (direction, side) in [("outgoing", Side::Producer), ("incoming", Side::Consumer)] {
        let root = format!("mp.messaging.{direction}");
        let mut entries = properties.list_under(&root);
        entries.sort_by_key(|(segments, entry)| {
            (entry.is_variable, segments.last().is_none_or(|it| it != "connector"))
        });
        for (segments, entry) in entries {
            let key = format_variable(&entry.key);
            if channels
                .iter()
                .any(|(prefix, _)| key.starts_with(&format_variable(&format!("{prefix}."))))
            {
                continue;
            }
            // A name with dots is quoted, and in a variable only a known attribute shows its end.
            let length = match segments.last().map(String::as_str) {
                _ if !entry.is_variable => {
                    segments.iter().position(|it| it.ends_with('"')).map_or(1, |it| it + 1)
                }
                Some("connector" | "topic") => segments.len() - 1,
                _ => keys::find_suffix(&segments).map_or(1, |(start, _)| start),
            };
            if (1..segments.len()).contains(&length) && channels.len() <= clients::MAX_CLIENT_COUNT
            {
                let name = segments[..length].join(if entry.is_variable { "-" } else { "." });
                channels.push((format!("{root}.{name}"), side));
            }
        }
    }
    channels
}

/// The channel's attributes override the connector's, which override `kafka.*`.
fn bind_channel(config: &mut Config, properties: &Properties, prefix: &str, side: Side) {
    let scopes = ["kafka", CONNECTOR, prefix];
    config.key_prefixes.insert(side, format!("{prefix}."));
    config.set_default(Side::Producer, "acks", "1", ORIGIN);
    config.set_default(Side::Consumer, "enable.auto.commit", "false", ORIGIN);
    config.set_default(side, "reconnect.backoff.max.ms", "10000", ORIGIN);
    for scope in scopes {
        properties.bind_map(config, Some(side), scope);
    }
    let find_key = |attribute: &str| {
        let keys = scopes.map(|scope| format!("{scope}.{attribute}"));
        let defined: Vec<_> =
            keys.into_iter().filter(|key| properties.get(key).is_some()).collect();
        defined.last().cloned().unwrap_or_default()
    };
    for (_, attribute, safe_values, cause) in
        UNTESTED_ATTRIBUTES.into_iter().filter(|it| it.0 == side)
    {
        if let Some(entry) = properties.get_unless(&find_key(attribute), safe_values) {
            config.add_unapplied(entry, Some(side), cause);
        }
    }
    if side == Side::Producer {
        if let Some(entry) = properties.get_unless(&find_key("retries"), &["0", "2147483647"]) {
            let cause =
                "also makes the connector repeat a failed send, which idempotence does not cover";
            config.add_unapplied(entry, Some(side), cause).guarantee = Some(Guarantee::AtMostOnce);
        }
    } else if properties
        .get_text(&find_key("commit-strategy"))
        .is_none_or(|it| letters(&it) == "throttled")
    {
        config.commit = Some((Commit::AfterBatch, "the throttled commit strategy".to_owned()));
    }
}
