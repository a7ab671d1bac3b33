//! Binds a file, its siblings and its environment to the settings that a Kafka client receives.
//!
//! Each framework has a module that follows its precedence rules. A key that may change delivery
//! and reaches no setting is recorded as an [`UnappliedKey`], which a gate never ignores.

mod clients;
mod config;
mod dotnet;
mod micronaut;
mod placeholders;
mod plain;
mod prefixed;
mod products;
mod profiles;
mod properties;
mod quarkus;
mod spring;
mod unapplied;

use std::collections::BTreeMap;

pub use self::config::{Config, Dialect, Stated};
pub use self::unapplied::UnappliedKey;
use super::assumption::Assumption;
use super::keys::{is_decisive, split_words};
use super::source::{Entry, Input, Source, Syntax};
use crate::catalogue::{ClientName, Error, Result};
use crate::client::Side;

/// What the user says about a file, where the file cannot say it.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub client: Option<ClientName>,
    /// Jars were given, so a `.properties` file that suits both clients is meant for Java.
    pub has_classpath: bool,
    /// The files on the class path, whose names show the versions of frameworks.
    pub jars: Vec<std::path::PathBuf>,
    pub profiles: Vec<String>,
    /// Key prefixes, .NET sections, channels, bindings, or files of a ConfigMap.
    pub prefixes: Vec<String>,
    pub side: Option<Side>,
    pub environment: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Framework {
    Spring,
    Quarkus,
    Micronaut,
    DotNet,
}

impl Config {
    /// `sources` are a file and then its overlays.
    pub fn load(sources: &[Source], hints: &Hints) -> Result<Config> {
        let (file, overlays) = (sources[0].clone(), sources[1..].to_vec());
        products::check_resource_kinds(&file)?;
        let input = Input::new(file, overlays, &hints.environment, &hints.prefixes)?;
        let framework = detect_framework(&input)?;
        let mut config = match framework {
            Some(Framework::Spring) => spring::read(&input, hints)?,
            Some(Framework::Quarkus) => quarkus::read(&input, hints)?,
            Some(Framework::Micronaut) => micronaut::read(&input, hints)?,
            Some(Framework::DotNet) => dotnet::read(&input, hints)?,
            None => read_without_framework(&input, hints)?,
        };
        if hints.client.is_some_and(|requested| requested != config.client) {
            return Err(input.create_error(format!(
                "{} shows that it is for {}, and another client's verdict would not hold for it; \
                 leave out --client",
                config.chosen_by,
                describe(config.client)
            )));
        }
        for reference in &input.missing_references {
            let reference = Entry { key: reference.value.clone(), ..reference.clone() };
            config.add_unapplied(
                &reference,
                None,
                "is a missing ConfigMap, or a Secret, and is not read",
            );
        }
        if config.sides.is_empty() {
            config.sides.extend(Side::BOTH);
        }
        if framework.is_some() && input.file.syntax == Syntax::Env && input.overlays.is_empty() {
            assume_packaged_file(&mut config);
        }
        Ok(config)
    }
}

/// Variables alone cannot establish a side's defaults, which the application's own file may change.
fn assume_packaged_file(config: &mut Config) {
    let has_decisive_setting = |side: &Side| {
        let mut stated = config.stated.iter().filter(|(_, stated)| stated.written.is_some());
        stated.any(|((own, name), _)| own == side && is_decisive(name))
    };
    if !config.sides.iter().all(has_decisive_setting) {
        let what = "the application's own configuration file changes no default; audit that file, \
            with this one as --overlay";
        config.assumptions.push(Assumption::new(what.to_owned(), "", None));
    }
}

fn read_without_framework(input: &Input, hints: &Hints) -> Result<Config> {
    products::check_keys(input)?;
    if input.prefixes.is_empty() && input.list_sources().any(plain::has_client_keys) {
        plain::read(input, hints)
    } else {
        prefixed::read(input, hints)
    }
}

/// Uses the keys of the file, or else of its overlays and siblings.
fn detect_framework(input: &Input) -> Result<Option<Framework>> {
    let mut framework = input.list_sources().find_map(find_framework);
    let has_standard_name = input.file.get_name().starts_with("application");
    if has_standard_name && !plain::has_client_keys(&input.file) {
        let family = input.load_family(&spring::FILE_NAMING)?;
        let profile_files = family.profile_files.iter().filter_map(|(_, it)| it.as_ref().ok());
        let siblings = family.base_files.iter().chain(profile_files);
        framework = framework.or(siblings.into_iter().find_map(find_framework));
        let variables = Source { documents: vec![input.variables.clone()], ..input.file.clone() };
        framework = framework.or(find_jvm_framework(&variables));
    }
    let is_incompatible = |source: &&Source| match (framework, find_framework(source)) {
        (Some(Framework::DotNet), _) => !matches!(source.syntax, Syntax::Json | Syntax::Env),
        (Some(expected), Some(actual)) => expected != actual,
        (Some(_), None) => plain::has_client_keys(source),
        (None, _) => false,
    };
    if let Some(other) = input.list_sources().find(is_incompatible) {
        let cause = "a file and its overlays must be for one framework";
        return Err(Error::at(other.path.display(), cause));
    }
    Ok(framework)
}

fn find_framework(source: &Source) -> Option<Framework> {
    find_jvm_framework(source).or(dotnet::is_dotnet(source).then_some(Framework::DotNet))
}

fn find_jvm_framework(source: &Source) -> Option<Framework> {
    let keys: Vec<_> = source.entries().map(|it| it.key.to_lowercase().replace('_', ".")).collect();
    let has_prefix =
        |prefixes: &[&str]| keys.iter().any(|key| prefixes.iter().any(|it| key.starts_with(it)));
    let is_application = source.get_name().starts_with("application");
    if has_prefix(&["spring.kafka.", "spring.cloud.stream."]) {
        Some(Framework::Spring)
    } else if has_prefix(&["quarkus.", "mp.messaging.", "%"]) && source.syntax != Syntax::Ini {
        Some(Framework::Quarkus)
    } else if has_prefix(&["micronaut."]) {
        Some(Framework::Micronaut)
    } else if has_prefix(&["spring."]) {
        Some(Framework::Spring)
    } else {
        let has_named_clients = has_prefix(&["kafka.producers.", "kafka.consumers."]);
        (is_application && has_named_clients).then_some(Framework::Micronaut)
    }
}

pub fn describe(client: ClientName) -> &'static str {
    match client {
        ClientName::Librdkafka => "librdkafka",
        ClientName::Java => "the Java client",
        _ => "a library that `audit` does not support",
    }
}

/// The error for `entries` of which none binds. `expected` names keys that would.
fn explain_missing_settings<'a>(
    input: &Input,
    entries: impl IntoIterator<Item = &'a Entry>,
    expected: &str,
) -> Error {
    let is_related = |entry: &&Entry| {
        let text = format!("{} {}", entry.key, entry.value);
        let terms = ["bootstrap", "broker", "brokers", "9092", "acks", "producer", "consumer"];
        let is_term = |word: &String| word.contains("kafka") || terms.contains(&word.as_str());
        entry.line > 0 && split_words(&text).iter().any(is_term)
    };
    let mut related: Vec<_> = entries.into_iter().filter(is_related).collect();
    related.sort_by_key(|entry| !entry.key.to_lowercase().contains("kafka"));
    match related.first() {
        Some(entry) => Error::at(
            &entry.location,
            format!(
                "this line may concern Kafka, but no key names a client setting ({expected}), so \
                 the application's code decides them; run the service with `ackaudit test`"
            ),
        ),
        None => input.create_error(format!("it has no Kafka settings ({expected})")),
    }
}

#[cfg(test)]
mod tests;
