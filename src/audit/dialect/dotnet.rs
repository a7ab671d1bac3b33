//! `appsettings.json`, whose sections Confluent.Kafka binds to `ProducerConfig` and `ConsumerConfig`.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use super::profiles::{ProfileSelection, list_file_profiles, list_profile_files};
use super::{Config, Dialect, Hints, Stated, explain_missing_settings, placeholders, plain};
use crate::audit::keys::{self, Key, letters};
use crate::audit::source::{Entry, FileFamily, FileNaming, Input, Source, Syntax};
use crate::catalogue::{ClientName, Result};
use crate::client::Side;
use crate::report::text;

const FILE_NAMING: FileNaming = FileNaming {
    stems: &["appsettings"],
    separator: '.',
    extensions: &["json"],
    has_config_directory: false,
};
const DEFAULT_ENVIRONMENT: &str = "Production";
const ENVIRONMENT_VARIABLES: [&str; 2] = ["DOTNET_ENVIRONMENT", "ASPNETCORE_ENVIRONMENT"];

/// Properties that are named after an alias. The rest are their settings' names in Pascal case.
const RENAMED: [(&str, &str); 5] = [
    ("dotnet.producer.enable.delivery.reports", "EnableDeliveryReports"),
    ("dotnet.producer.enable.background.poll", "EnableBackgroundPoll"),
    ("retries", "MessageSendMaxRetries"),
    ("max.in.flight.requests.per.connection", "MaxInFlight"),
    ("delivery.timeout.ms", "MessageTimeoutMs"),
];

/// Each enumeration's members in the order of their numbers, with librdkafka's word for them.
const ENUMERATIONS: [(&str, &[(&str, &str)]); 7] = [
    ("acks", &[("None", "0"), ("Leader", "1"), ("All", "all")]),
    ("auto.offset.reset", &[("Latest", "latest"), ("Earliest", "earliest"), ("Error", "error")]),
    (
        "isolation.level",
        &[("ReadUncommitted", "read_uncommitted"), ("ReadCommitted", "read_committed")],
    ),
    ("group.protocol", &[("Classic", "classic"), ("Consumer", "consumer")]),
    (
        "compression.type",
        &[
            ("None", "none"),
            ("Gzip", "gzip"),
            ("Snappy", "snappy"),
            ("Lz4", "lz4"),
            ("Zstd", "zstd"),
        ],
    ),
    (
        "partition.assignment.strategy",
        &[
            ("Range", "range"),
            ("RoundRobin", "roundrobin"),
            ("CooperativeSticky", "cooperative-sticky"),
        ],
    ),
    (
        "partitioner",
        &[
            ("Random", "random"),
            ("Consistent", "consistent"),
            ("ConsistentRandom", "consistent_random"),
            ("Murmur2", "murmur2"),
            ("Murmur2Random", "murmur2_random"),
        ],
    ),
];

struct Section {
    path: String,
    /// Each with its own name as its key.
    entries: Vec<Entry>,
}

pub fn is_dotnet(source: &Source) -> bool {
    let is_property = |entry: &Entry| {
        let name = entry.key.rsplit([':', '_']).next().unwrap_or_default();
        name.starts_with(char::is_uppercase) && find_setting(name).is_some()
    };
    let is_dotted = |entry: &Entry| {
        let name = entry.key.rsplit(':').next().unwrap_or_default();
        name.contains('.')
            && entry.key.starts_with(char::is_uppercase)
            && find_setting(name).is_some()
    };
    match source.syntax {
        Syntax::Json => {
            source.get_name().starts_with("appsettings")
                || source.entries().any(|entry| is_property(entry) || is_dotted(entry))
        }
        Syntax::Env => source.entries().any(|entry| entry.key.contains("__") && is_property(entry)),
        _ => false,
    }
}

pub fn format_key(name: &str) -> String {
    let pascal = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    let renamed = RENAMED.iter().find(|(setting, _)| *setting == name);
    renamed.map_or_else(|| name.split('.').map(pascal).collect(), |it| it.1.to_owned())
}

pub fn spell(section: Option<&String>, key: &str, name: &str, value: &str) -> String {
    let member = members(name).iter().find(|member| member.1 == value && !key.contains('.'));
    let is_literal = value.parse::<i64>().is_ok() || value.parse::<bool>().is_ok();
    let value = match member {
        None if is_literal => value.to_owned(),
        _ => format!("\"{}\"", member.map_or(value, |member| member.0)),
    };
    let section = section.filter(|path| !path.is_empty()).map(|path| format!(" in {path}"));
    format!("\"{key}\": {value}{}", section.unwrap_or_default())
}

pub fn read(input: &Input, hints: &Hints) -> Result<Config> {
    let family = input.load_family(&FILE_NAMING)?;
    let variables: Vec<_> =
        ENVIRONMENT_VARIABLES.iter().filter_map(|it| input.get_variable(it)).collect();
    // Which of the two wins depends on the kind of host.
    let is_unambiguous =
        variables.iter().all(|it| it.value.eq_ignore_ascii_case(&variables[0].value));
    let variable = variables.first().filter(|_| is_unambiguous).map(|it| (&*it.key, &*it.value));
    let (active, confirmed_by) = ProfileSelection::find_requested(hints, &family, variable).unzip();
    let selection = ProfileSelection {
        framework: ".NET",
        active: active.unwrap_or_else(|| vec![DEFAULT_ENVIRONMENT.to_owned()]),
        confirmed_by,
        is_likely: true,
        alternatives: list_file_profiles(&family),
    };
    selection.check_names(input, hints, &[DEFAULT_ENVIRONMENT, "Staging", "Development"])?;
    let config = selection.bind(input, |active| bind(input, hints, &family, active))?;
    let expected = "such as a section with BootstrapServers or Acks";
    config.ok_or_else(|| explain_missing_settings(input, input.file.entries(), expected))
}

fn bind(
    input: &Input,
    hints: &Hints,
    family: &FileFamily,
    environments: &[String],
) -> Result<Option<Config>> {
    let environment_files = list_profile_files(family, environments)?;
    let files = family.base_files.iter().chain(environment_files).chain(&input.overlays);
    let (variables, other_variables): (Vec<_>, Vec<_>) = input.variables.iter().partition(|it| {
        it.key.contains("__")
            || it.key.contains(':')
            || find_setting(&it.key).is_some_and(Key::is_distinctive)
    });
    let variables =
        variables.into_iter().map(|it| Entry { key: it.key.replace("__", ":"), ..it.clone() });
    let merged = merge_sections(files.flat_map(Source::entries).cloned().chain(variables));
    let (sections, other_sections): (Vec<_>, Vec<_>) =
        merged.into_iter().partition(Section::is_kafkas);
    if sections.is_empty() {
        return Ok(None);
    }
    let prefixes: Vec<_> =
        input.prefixes.iter().map(|it| it.trim_end_matches(':').to_owned()).collect();
    let chosen = choose(&sections, &prefixes, hints.side).map_err(|it| input.create_error(it))?;
    if chosen.is_empty() {
        return Err(input.create_error("no section configures the side that --side names"));
    }
    let mut config = Config::new(ClientName::Librdkafka, "the .NET format", Syntax::Json);
    config.dialect =
        Dialect::DotNet(chosen.iter().map(|(side, it)| (*side, it.path.clone())).collect());
    for (&side, section) in &chosen {
        bind_section(&mut config, side, section)?;
    }
    for section in sections.iter().chain(&other_sections) {
        let is_related =
            |other: &&Section| other.is_in(&section.path) || section.is_in(&other.path);
        if prefixes.is_empty() || chosen.values().any(is_related) {
            check_unbound_section(&mut config, section, &chosen);
        }
    }
    config.check_unbound(other_variables);
    config.sides = chosen.into_keys().collect();
    Ok(Some(config))
}

/// Binding a section takes neither its parent's values nor, into a class, its dotted keys.
fn bind_section(config: &mut Config, side: Side, section: &Section) -> Result<()> {
    let is_dictionary = section.is_dictionary();
    for entry in &section.entries {
        let is_bound = is_dictionary || !entry.key.contains('.');
        match find_setting(&entry.key).filter(|_| is_bound) {
            Some(key) => {
                let value = placeholders::refuse(&entry.value).map(|it| convert(key.name, it));
                config.state(Some(side), key, Stated::from_entry(entry, value));
            }
            None if is_dictionary && entry.key.contains('.') => {
                plain::check_librdkafka_takes(entry, &entry.key)?;
            }
            None => config.check_unbound_entry(&section.qualify(entry), true),
        }
    }
    Ok(())
}

/// Examines the entries of `section` for the sides that it is not bound to.
fn check_unbound_section(
    config: &mut Config,
    section: &Section,
    chosen: &BTreeMap<Side, &Section>,
) {
    let is_bound = |side: Side| chosen.get(&side).is_some_and(|it| it.path == section.path);
    let is_chosen = Side::BOTH.into_iter().any(is_bound);
    let is_kafka_section = section.is_kafkas() || letters(&section.path).contains("kafka");
    for entry in &section.entries {
        let setting = find_setting(&entry.key);
        if !is_chosen || setting.and_then(|key| key.side).is_some_and(|side| !is_bound(side)) {
            let value =
                setting.map_or(entry.value.clone(), |it| convert(it.name, entry.value.clone()));
            config
                .check_unbound_entry(&Entry { value, ..section.qualify(entry) }, is_kafka_section);
        }
    }
}

fn find_setting(property: &str) -> Option<Key> {
    static NAMES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        keys::all().map(|key| (format_key(key.name).to_lowercase(), key.name)).collect()
    });
    let name =
        if property.contains('.') { property } else { NAMES.get(&property.to_lowercase())? };
    keys::find(ClientName::Librdkafka, name)
}

fn members(name: &str) -> &'static [(&'static str, &'static str)] {
    ENUMERATIONS.iter().find(|(setting, _)| *setting == name).map_or(&[], |it| it.1)
}

fn convert(name: &str, value: String) -> String {
    // The numbers of `Acks` are Kafka's own.
    let number = value.parse::<usize>().ok().filter(|_| name != "acks");
    let by_name = members(name).iter().find(|member| member.0.eq_ignore_ascii_case(&value));
    let member = by_name.or(number.and_then(|number| members(name).get(number)));
    member.map_or(value, |member| member.1.to_owned())
}

/// Merges `entries` as .NET does, by path and whatever its case.
fn merge_sections(entries: impl Iterator<Item = Entry>) -> Vec<Section> {
    let mut sections = BTreeMap::new();
    for entry in entries {
        let (path, name) = entry.key.rsplit_once(':').unwrap_or(("", &entry.key));
        let section = sections
            .entry(path.to_lowercase())
            .or_insert_with(|| Section { path: path.to_owned(), entries: Vec::new() });
        section.entries.retain(|earlier| !earlier.key.eq_ignore_ascii_case(name));
        if !entry.value.is_empty() {
            section.entries.push(Entry { key: name.to_owned(), ..entry.clone() });
        }
    }
    sections.into_values().collect()
}

/// One section for each side: the innermost, among those that `--section` allows.
fn choose<'a>(
    sections: &'a [Section],
    prefixes: &[String],
    only_side: Option<Side>,
) -> std::result::Result<BTreeMap<Side, &'a Section>, String> {
    let paths =
        |sections: &[&Section]| text::list(sections.iter().map(|it| format!("{:?}", it.path)));
    let mut allowed: Vec<&Section> = sections.iter().collect();
    if let Some(unknown) = prefixes.iter().find(|path| !allowed.iter().any(|it| it.is_in(path))) {
        return Err(format!("it has no Kafka section {unknown:?}, only {}", paths(&allowed)));
    }
    allowed.retain(|it| prefixes.is_empty() || prefixes.iter().any(|path| it.is_in(path)));
    let any_sided = allowed.iter().any(|it| Side::BOTH.iter().any(|side| it.configures(*side)));
    let mut chosen = BTreeMap::new();
    for side in Side::BOTH.into_iter().filter(|side| only_side.is_none_or(|only| only == *side)) {
        let fitting = || allowed.iter().copied().filter(|it| !any_sided || it.configures(side));
        let has_child =
            |outer: &Section| fitting().any(|it| it.path != outer.path && it.is_in(&outer.path));
        match fitting().filter(|it| !has_child(it)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => drop(chosen.insert(side, only)),
            ref several => {
                let (paths, side) = (paths(several), side.name());
                return Err(format!("{paths} could each be the {side}; choose with --section"));
            }
        }
    }
    Ok(chosen)
}

impl Section {
    /// Whether it is bound to a dictionary, whose keys librdkafka receives as they are.
    fn is_dictionary(&self) -> bool {
        let is_property = |entry: &Entry| {
            !entry.key.contains('.')
                && find_setting(&entry.key).is_some_and(|key| key.name != entry.key)
        };
        self.entries.iter().any(|entry| entry.key.contains('.'))
            && !self.entries.iter().any(is_property)
    }

    /// `entry` with the section's path in its key.
    fn qualify(&self, entry: &Entry) -> Entry {
        let key = format!("{}:{}", self.path, entry.key).trim_start_matches(':').to_owned();
        Entry { key, ..entry.clone() }
    }

    fn keys(&self) -> impl Iterator<Item = Key> {
        self.entries.iter().filter_map(|entry| find_setting(&entry.key))
    }

    fn is_kafkas(&self) -> bool {
        let named = letters(&self.path).contains("kafka");
        self.keys().any(|key| named || key.is_distinctive())
    }

    fn is_in(&self, outer: &str) -> bool {
        let (path, outer) = (self.path.to_lowercase(), outer.to_lowercase());
        outer.is_empty() || path == outer || path.starts_with(&format!("{outer}:"))
    }

    /// By its name if that says, and otherwise by its settings.
    fn configures(&self, side: Side) -> bool {
        let named = self.path.rsplit(':').map(letters).find_map(|name| {
            let mut sides = Side::BOTH.into_iter().filter(|side| name.contains(side.name()));
            sides.next().filter(|_| sides.next().is_none())
        });
        named.map_or_else(|| self.keys().any(|key| key.side == Some(side)), |named| named == side)
    }
}
