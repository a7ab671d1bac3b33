//! The parser of service files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use super::definition::{Definition, Dependency, Input, InputSource, MAX_INSTANCES, Output};
use super::identifier::IdLocation;
use super::variables::{self, ReferenceChecker};
use crate::catalogue::{self, Entry, Error, Nemesis, Result, Table, Value};
use crate::history::Guarantee;

pub const DEFAULT_FILE: &str = "ackaudit.toml";
/// What `ackaudit test --init` writes.
pub const TEMPLATE: &str = include_str!("../../templates/ackaudit.toml");
/// The JSON Schema of service files.
pub const SCHEMA: &str = include_str!("../../schemas/service.schema.json");

const DEFAULT_OUTAGE: Duration = Duration::from_secs(7);
const MAX_OUTPUTS_PER_INPUT: u32 = 1000;
const MAX_TOPIC_LENGTH: usize = 249;

pub fn load_file(path: &Path) -> Result<Definition> {
    let text = catalogue::read_file(path)?;
    let absolute_path =
        std::path::absolute(path).map_err(|error| Error::at(path.display(), error))?;
    parse_file(&path.display().to_string(), &absolute_path, &text)
}

/// Parses `text`. `label` names the file in errors, and `path` gives the service's default name
/// and its working directory.
pub fn parse_file(label: &str, path: &Path, text: &str) -> Result<Definition> {
    let directory = path.parent().unwrap_or(path);
    let default_name =
        if path.ends_with(DEFAULT_FILE) { directory.file_name() } else { path.file_stem() };
    let default_name = default_name.map_or("service".into(), |name| name.to_string_lossy());

    let mut file = Table::parse(label, text)?;
    let dependencies = file.or_default("dependency", read_dependencies)?;
    let checker = ReferenceChecker::for_commands(&dependencies);
    let read_command = |value| read_template(&value, &checker);

    let name = file.optional("name", |value| read_non_empty(&value))?;
    let command = file.required("command", read_command)?;
    let mut definition =
        Definition::new(name.unwrap_or(default_name.into_owned()), directory.to_owned(), command);
    definition.setup = file.optional("setup", read_command)?;
    definition.teardown = file.optional("teardown", read_command)?;
    definition.kill_command = file.optional("kill_command", read_command)?;
    definition.skip_nemeses = file.or_default("skip_nemeses", read_skipped_nemeses)?;
    definition.env = file.or_default("env", |value| read_env(value, &checker))?;
    replace(&mut definition.require, file.optional("require", read_guarantees)?);
    let instances = file.optional("instances", |value| value.number(1..=MAX_INSTANCES))?;
    replace(&mut definition.instances, instances);
    replace(&mut definition.startup_timeout, file.optional("startup_timeout", read_timeout)?);
    replace(&mut definition.settle_timeout, file.optional("settle_timeout", read_timeout)?);

    let mut topics = BTreeSet::new();
    definition.input = file.or_default("input", |value| read_input(value.table()?, &mut topics))?;
    let output = file.optional("output", |value| {
        read_output(value.table()?, &definition.input, &checker, &mut topics)
    })?;
    replace(&mut definition.output, output);
    definition.dependencies = dependencies;
    file.finish().map(|()| definition)
}

fn replace<T>(default: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *default = value;
    }
}

fn read_input(mut table: Table<'_>, topics: &mut BTreeSet<String>) -> Result<Input> {
    let checker = ReferenceChecker::for_trial();
    let mut input = Input::default();
    let topic = table.optional("topic", |value| read_topic(&value, topics))?;
    let path = table.optional("http", |value| {
        let path = read_template(&value, &checker)?;
        if topic.is_some() {
            return Err(value.error("cannot be combined with `topic`; a service has one input"));
        }
        if !path.starts_with('/') || !path.bytes().all(|byte| byte.is_ascii_graphic()) {
            let cause = "must be a path such as \"/orders\"; requests always go to \
                         127.0.0.1:$ACKAUDIT_PORT";
            return Err(value.error(cause));
        }
        Ok(path)
    })?;
    replace(&mut input.source, topic.map(InputSource::Topic).or(path.map(InputSource::Http)));
    let payload = table.optional("payload", |value| {
        let payload = read_template(&value, &checker)?;
        match &input.source {
            InputSource::Http(path) if !path.contains("{id}") && !payload.contains("{id}") => {
                Err(value.error("must contain {id}, because an HTTP request has no key"))
            }
            _ => Ok(payload),
        }
    })?;
    replace(&mut input.payload, payload);
    input.filtered_payload = table.optional("filtered_payload", |value| {
        let payload = read_template(&value, &checker)?;
        if payload == input.payload {
            return Err(value.error("must differ from `payload`"));
        }
        Ok(payload)
    })?;
    table.finish().map(|()| input)
}

fn read_output(
    mut table: Table<'_>,
    input: &Input,
    checker: &ReferenceChecker,
    topics: &mut BTreeSet<String>,
) -> Result<Output> {
    let command = table.optional("command", |value| read_template(&value, checker))?;
    let mut output = Output { command, ..Output::default() };
    let topic = table.optional("topic", |value| read_topic(&value, topics))?;
    if topic.is_some() || output.command.is_some() {
        output.topic = topic;
    }
    output.dead_letter_topic =
        table.optional("dead_letter_topic", |value| read_topic(&value, topics))?;
    let id = table.optional("id", |value| read_location(&value))?;
    let outputs_per_input =
        table.optional("outputs_per_input", |value| value.number(1..=MAX_OUTPUTS_PER_INPUT))?;
    output.count = table.optional("count", |value| {
        let conflicts = [
            (id.is_some(), "`id`"),
            (outputs_per_input.is_some_and(|count| count > 1), "`outputs_per_input`"),
            (output.dead_letter_topic.is_some(), "`dead_letter_topic`"),
            (matches!(input.source, InputSource::Http(_)), "`input.http`"),
        ];
        match conflicts.iter().find(|(is_set, _)| *is_set) {
            Some((_, key)) => Err(value.error(format!("cannot be combined with {key}"))),
            None => read_location(&value),
        }
    })?;
    replace(&mut output.id, id);
    replace(&mut output.outputs_per_input, outputs_per_input);
    table.finish().map(|()| output)
}

fn read_dependencies(value: Value<'_>) -> Result<Vec<Dependency>> {
    let mut variable_names = BTreeSet::new();
    let read_dependency = |value: Value<'_>| {
        let name = value.key.clone();
        if name.is_empty()
            || !name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
        {
            return Err(value.error("must be a name of letters, digits, `-` and `_`"));
        }
        if !variable_names.insert(variables::format_dependency_variable(&name)) {
            return Err(value.error("has the same variable name as another dependency"));
        }
        let mut table = value.table()?;
        let address = table.required("address", read_address)?;
        let outage = table.optional("outage", read_timeout)?.unwrap_or(DEFAULT_OUTAGE);
        table.finish().map(|()| Dependency { name, address, outage })
    };
    value.table()?.rest().map(read_dependency).collect()
}

fn read_address(value: Value<'_>) -> Result<String> {
    let template = read_template(&value, &ReferenceChecker::default())?;
    let address = variables::expand(&template, &BTreeMap::new());
    let is_valid = address.rsplit_once(':').is_some_and(|(host, port)| {
        !host.is_empty() && !host.contains(['/', '@']) && port.parse::<u16>().is_ok()
    });
    if !is_valid {
        return Err(value.error("must be HOST:PORT, such as \"127.0.0.1:5432\""));
    }
    Ok(address)
}

fn read_env(value: Value<'_>, checker: &ReferenceChecker) -> Result<BTreeMap<String, String>> {
    let read_variable = |value: Value<'_>| {
        if value.key.is_empty() || value.key.contains(['=', '\0']) {
            return Err(value.error("is not a valid name for an environment variable"));
        }
        let text = value.verbatim_text()?;
        checker.check(&text).map_err(|cause| value.error(cause))?;
        Ok((value.key, text))
    };
    value.table()?.rest().map(read_variable).collect()
}

/// Reads a topic name that is not among `topics`, and adds it to them.
fn read_topic(value: &Value<'_>, topics: &mut BTreeSet<String>) -> Result<String> {
    let name = read_template(value, &ReferenceChecker::for_trial())?;
    validate_topic_name(&name).map_err(|cause| value.error(cause))?;
    if !topics.insert(name.clone()) {
        return Err(value.error("names a topic that another key already names"));
    }
    Ok(name)
}

pub fn validate_topic_name(template: &str) -> std::result::Result<(), String> {
    let name = variables::replace_references(template, |_| Some("x".to_owned()));
    let is_legal = |character: char| character.is_ascii_alphanumeric() || "._-".contains(character);
    if !name.chars().all(is_legal)
        || matches!(&*name, "" | "." | "..")
        || name.len() > MAX_TOPIC_LENGTH
    {
        return Err(format!(
            "must be a topic name: up to {MAX_TOPIC_LENGTH} letters, digits, `.`, `_` and `-`"
        ));
    }
    Ok(())
}

fn read_skipped_nemeses(value: Value<'_>) -> Result<BTreeSet<String>> {
    let names = Nemesis::names().into_iter().filter(|name| name != "none");
    let choices: Vec<_> = names.map(|name| (name.clone(), name)).collect();
    value.list(|name| name.one_of(&choices))
}

fn read_guarantees(value: Value<'_>) -> Result<BTreeSet<Guarantee>> {
    let empty_error = value.error("must name at least one guarantee");
    let guarantees: BTreeSet<_> = value.list(Value::guarantee)?;
    if guarantees.is_empty() { Err(empty_error) } else { Ok(guarantees) }
}

fn read_timeout(value: Value<'_>) -> Result<Duration> {
    let zero_error = value.error("must be longer than zero");
    Some(value.duration()?).filter(|timeout| !timeout.is_zero()).ok_or(zero_error)
}

fn read_location(value: &Value<'_>) -> Result<IdLocation> {
    value.text()?.parse().map_err(|cause| value.error(format!("is invalid: {cause}")))
}

fn read_template(value: &Value<'_>, checker: &ReferenceChecker) -> Result<String> {
    let text = read_non_empty(value)?;
    checker.check(&text).map(|()| text).map_err(|cause| value.error(cause))
}

/// A multi-line string in a file that was saved with CRLF would pass the CR on to `sh`.
fn read_non_empty(value: &Value<'_>) -> Result<String> {
    let text = value.text()?.replace("\r\n", "\n");
    if text.is_empty() { Err(value.error("must not be empty")) } else { Ok(text) }
}

#[cfg(test)]
mod tests;
