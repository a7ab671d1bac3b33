//! Client settings under a prefix or in a section, which the application's code strips.

use std::collections::BTreeMap;

use super::properties::{KeyMatching, Properties};
use super::{Config, Hints, Stated, explain_missing_settings, plain};
use crate::audit::assumption::Assumption;
use crate::audit::keys::{self, Key, Use, letters};
use crate::audit::source::{Entry, Input, Source, Syntax};
use crate::catalogue::{ClientName, Result};
use crate::client::Side;
use crate::report::text;

/// Segments that group settings without naming a client.
const FILLER_SEGMENTS: [&str; 9] = [
    "properties",
    "props",
    "config",
    "configs",
    "configuration",
    "settings",
    "options",
    "default",
    "common",
];
const EXPECTED_KEYS: &str = "such as bootstrap.servers or acks, with or without a prefix";

/// An entry whose key ends in the name of a setting.
struct Match<'a> {
    entry: &'a Entry,
    key: Key,
    /// The key up to the setting's name, with its separator.
    written_prefix: &'a str,
    /// The prefix without the segments that `side` and `FILLER_SEGMENTS` account for.
    root: Vec<String>,
    side: Option<Side>,
}

fn split_segments(key: &str) -> Vec<String> {
    key.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase).collect()
}

fn parse_prefix(mut segments: Vec<String>) -> (Vec<String>, Option<Side>) {
    let mut side = None;
    segments.retain(|segment| {
        let is_named = |it: &Side| segment.trim_end_matches('s') == it.name();
        let named = Side::BOTH.into_iter().find(is_named);
        side = named.or(side);
        named.is_none() && !segment.is_empty() && !FILLER_SEGMENTS.contains(&segment.as_str())
    });
    (segments, side)
}

fn match_entry(entry: &Entry) -> Option<Match<'_>> {
    let mut segments = split_segments(&entry.key);
    let (start, key) = keys::find_suffix(&segments)?;
    segments.truncate(start);
    let separators = entry.key.match_indices(|it: char| !it.is_alphanumeric());
    let prefix_end = separators.take(start).last().map_or(0, |(index, it)| index + it.len());
    let (root, side) = parse_prefix(segments);
    Some(Match { entry, key, written_prefix: &entry.key[..prefix_end], root, side })
}

/// Reads a file that belongs to no framework.
pub fn read(input: &Input, hints: &Hints) -> Result<Config> {
    let is_env = input.file.syntax == Syntax::Env;
    let files =
        input.list_sources().filter(|it| it.syntax != Syntax::Env).flat_map(Source::entries);
    // In these files, `${NAME:-1}` is the shell's syntax for the default 1.
    let entries = files.chain(&input.variables).map(|entry| Entry {
        value: entry.value.replace(":-", ":"),
        // A variable of the process overrides the same variable of a `.env` file.
        line: match is_env && input.file.entries().any(|it| it.key == entry.key) {
            true => entry.line.max(1),
            false => entry.line,
        },
        ..entry.clone()
    });
    let properties = Properties::new(entries, KeyMatching::Exact);
    let config = bind(&properties, input, hints, None)?;
    let mut config = config
        .ok_or_else(|| explain_missing_settings(input, properties.list_entries(), EXPECTED_KEYS))?;
    let has_kafka_prefix = config.key_prefixes.values().any(|prefix| prefix == "kafka.");
    if input.file.get_name().starts_with("application") && has_kafka_prefix {
        let what = "the application is not Quarkus, whose default for acks is 1".to_owned();
        let confirmed_by = (!input.prefixes.is_empty()).then(|| "--prefix".to_owned());
        config.assumptions.push(Assumption::new(what, "--prefix kafka", confirmed_by));
    }
    Ok(config)
}

/// Binds the only prefix, or those of `--prefix`. `jvm_format` names the format that implies the
/// Java client. Returns `None` if no prefix has client settings.
pub fn bind(
    properties: &Properties,
    input: &Input,
    hints: &Hints,
    jvm_format: Option<&str>,
) -> Result<Option<Config>> {
    let is_own =
        |entry: &&Entry| entry.line > 0 && (!entry.is_variable || input.file.syntax == Syntax::Env);
    let mut matches: Vec<_> =
        properties.list_entries().filter(is_own).filter_map(match_entry).collect();
    let mut groups = BTreeMap::<Vec<String>, Vec<&Match<'_>>>::new();
    matches.sort_by_key(|it| it.side.is_some());
    for found in &matches {
        groups.entry(found.root.clone()).or_default().push(found);
    }
    groups.retain(|root, group| {
        root.concat().contains("kafka")
            || group.iter().any(|it| it.key.is_distinctive() || it.side.is_some())
    });
    let selected = select_groups(&groups, input)?;
    if selected.is_empty() {
        return Ok(None);
    }
    let settings: Vec<_> = groups.values().flatten().map(|it| (it.entry, it.key)).collect();
    let mut config = create_config(input, hints, &settings, jvm_format)?;
    for (group, side) in &selected {
        bind_group(&mut config, properties, input, group, *side);
    }
    let roots: Vec<_> = selected.iter().map(|(group, _)| &group[0].root).collect();
    for entry in properties.list_unused() {
        let (prefix, _) = parse_prefix(split_segments(&entry.key));
        let is_other_client = match_entry(entry).is_some_and(|found| {
            groups.contains_key(&found.root) && !roots.iter().any(|it| it.starts_with(&found.root))
        });
        let is_inside = entry.line > 0 && roots.iter().any(|root| prefix.starts_with(root));
        match (is_other_client && !input.prefixes.is_empty(), is_inside) {
            (true, _) => {}
            (false, true) => config.check_unbound_entry(entry, true),
            (false, false) => config.check_unbound([entry]),
        }
    }
    Ok(Some(config))
}

type Group<'a, 'b> = Vec<&'b Match<'a>>;

/// Each selected group comes with the side that `--prefix` restricts it to.
fn select_groups<'a, 'b, 'c>(
    groups: &'c BTreeMap<Vec<String>, Group<'a, 'b>>,
    input: &Input,
) -> Result<Vec<(&'c Group<'a, 'b>, Option<Side>)>> {
    let describe = |group: &Group<'_, '_>| format!("{:?}", group[0].root.join("."));
    let mut selected = Vec::new();
    for prefix in &input.prefixes {
        let (root, side) = parse_prefix(split_segments(prefix));
        let Some(group) = groups.get(&root) else {
            let known = match groups.len() {
                0 => String::new(),
                _ => format!("; it has {}", text::list(groups.values().map(describe))),
            };
            return Err(
                input.create_error(format!("no Kafka setting has the prefix {prefix:?}{known}"))
            );
        };
        if selected
            .iter()
            .any(|(_, other): &(_, Option<Side>)| side.zip(*other).is_none_or(|(a, b)| a == b))
        {
            let cause = "give --prefix once, or once for the producer and once for the consumer";
            return Err(input.create_error(cause));
        }
        selected.push((group, side));
    }
    if !selected.is_empty() {
        return Ok(selected);
    }
    // A prefix that only says how to connect is another client, unless it is nested with one that
    // names a side or has settings.
    let has_settings = |group: &&Group<'_, '_>| {
        group.iter().any(|it| it.key.used != Use::Sign || it.side.is_some())
    };
    let roots: Vec<_> = groups.values().filter(has_settings).map(|group| &group[0].root).collect();
    let is_client = |group: &&Group<'_, '_>| {
        let own = &group[0].root;
        let is_separate = roots.iter().all(|root| !root.starts_with(own) && !own.starts_with(root));
        let has_servers = group.iter().any(|it| it.key.name == "bootstrap.servers");
        has_settings(group) || (is_separate && has_servers && !roots.is_empty())
    };
    match groups.values().filter(is_client).collect::<Vec<_>>()[..] {
        [] => {
            let best = groups.values().max_by_key(|it| it.iter().any(|it| it.key.side.is_some()));
            Ok(Vec::from_iter(best.map(|group| (group, None))))
        }
        [only] => Ok(vec![(only, None)]),
        ref several => Err(input.create_error(format!(
            "it has Kafka settings under the prefixes {}; choose one with --prefix",
            text::list(several.iter().map(|group| describe(group)))
        ))),
    }
}

fn create_config(
    input: &Input,
    hints: &Hints,
    settings: &[(&Entry, Key)],
    jvm_format: Option<&str>,
) -> Result<Config> {
    let chosen = match jvm_format {
        Some(format) => Some((ClientName::Java, format.to_owned())),
        None => plain::choose_client(input, settings, hints)?,
    };
    let is_assumed = chosen.is_none();
    let (client, chosen_by) = chosen.unwrap_or((ClientName::Librdkafka, "assumption".to_owned()));
    let mut config = Config::new(client, chosen_by, input.file.syntax);
    config.assumptions.extend(is_assumed.then(Assumption::for_client));
    Ok(config)
}

fn bind_group(
    config: &mut Config,
    properties: &Properties,
    input: &Input,
    group: &Group<'_, '_>,
    only_side: Option<Side>,
) {
    let is_common = |found: &&Match<'_>| found.side.is_none() && found.written_prefix.is_empty();
    let has_unprefixed_keys = group.iter().any(is_common);
    let mut first_spellings = BTreeMap::new();
    for found in group {
        let Some(key) = keys::find(config.client, found.key.name) else { continue };
        properties.get_all(&found.entry.key);
        if found.side.zip(only_side).is_some_and(|(own, only)| own != only) {
            continue;
        }
        let side = found.side.or(only_side);
        let stated = match key.used {
            Use::Sign => Stated::from_entry(found.entry, Ok(String::new())),
            _ => properties.resolve(properties.get(&found.entry.key).unwrap_or(found.entry)),
        };
        let first = *first_spellings.entry((found.side, key.name)).or_insert(found.entry);
        let is_conflict =
            first.key != found.entry.key && letters(&first.value) != letters(&found.entry.value);
        if is_conflict && key.is_decisive() {
            config.add_unapplied(
                first,
                side,
                "is another spelling of a setting, with another value",
            );
        }
        // The client itself would ignore such a key, if the file were given to it whole.
        let may_be_ignored =
            has_unprefixed_keys && found.side.is_some() && input.prefixes.is_empty();
        if may_be_ignored && key.is_decisive() && input.file.syntax != Syntax::Ini {
            config.add_unapplied(
                found.entry,
                side,
                "applies only if the application strips its prefix",
            );
        }
        config.sides.extend(side);
        for side in Side::BOTH.into_iter().filter(|it| side.is_none_or(|side| side == *it)) {
            config.key_prefixes.insert(side, found.written_prefix.to_owned());
        }
        config.state(side, key, stated);
    }
}
