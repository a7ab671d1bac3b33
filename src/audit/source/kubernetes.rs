//! Extracts the files and environment variables that Kubernetes manifests give an application.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Entry, Origin, Source, Syntax};
use crate::audit::keys::may_affect_delivery;
use crate::catalogue::{Error, Result};

/// A file in the `data` of a ConfigMap.
#[derive(Clone, Debug)]
pub struct EmbeddedFile {
    pub config_map: String,
    pub name: String,
    pub mentions_kafka: bool,
    pub source: Result<Source>,
}

#[derive(Default)]
pub struct Manifest {
    pub files: Vec<EmbeddedFile>,
    /// In order of increasing precedence.
    pub variables: Vec<Entry>,
    /// The names of ConfigMaps that the manifest lacks, and of Secrets that may configure Kafka.
    pub missing_references: Vec<Entry>,
}

fn get_value<'a>(document: &'a [Entry], key: &str) -> Option<&'a str> {
    document.iter().find(|entry| entry.key == key).map(|entry| entry.value.as_str())
}

pub fn get_kind(document: &[Entry]) -> Option<&str> {
    get_value(document, "kind").filter(|_| get_value(document, "apiVersion").is_some())
}

/// Returns `None` unless `source` has a ConfigMap or a container.
pub fn parse_manifest(source: &Source) -> Result<Option<Manifest>> {
    let mut manifest = Manifest::default();
    let resources = || source.documents.iter().filter(|document| get_kind(document).is_some());
    let mut names = Vec::new();
    for document in resources().filter(|document| get_kind(document) == Some("ConfigMap")) {
        let name = get_value(document, "metadata.name").unwrap_or_default();
        names.push(name);
        document.iter().for_each(|entry| manifest.add_data(source, name, entry));
    }
    check_conflicts(&manifest.variables)?;
    let container_variables: Vec<_> = resources().flat_map(|it| list_variables(it)).collect();
    check_conflicts(&container_variables)?;
    manifest.variables.extend(container_variables);
    let references = source.entries().filter(|entry| {
        [".configMapRef.name", ".configMap.name"].iter().any(|end| entry.key.ends_with(end))
            && !names.contains(&entry.value.as_str())
    });
    manifest.missing_references = references.cloned().collect();
    for secret in resources().filter(|document| get_kind(document) == Some("Secret")) {
        let may_configure_kafka = |entry: &Entry| {
            entry.key.split_once('.').is_some_and(|(field, name)| {
                let is_file = ["application", "appsettings"].iter().any(|it| name.starts_with(it))
                    || name.ends_with(".properties");
                ["data", "stringData"].contains(&field) && (is_file || may_affect_delivery(name))
            })
        };
        let name = secret.iter().find(|entry| entry.key == "metadata.name");
        manifest
            .missing_references
            .extend(name.filter(|_| secret.iter().any(may_configure_kafka)).cloned());
    }
    let has_container = resources().flatten().any(|entry| entry.key.contains("containers["));
    Ok((has_container || !names.is_empty()).then_some(manifest))
}

pub fn list_manifest_variables(source: &Source) -> Result<Vec<Entry>> {
    Ok(parse_manifest(source)?.map(|manifest| manifest.variables).unwrap_or_default())
}

impl Manifest {
    fn add_data(&mut self, source: &Source, config_map: &str, entry: &Entry) {
        let Some(name) = entry.key.strip_prefix("data.") else { return };
        let syntax = Syntax::from_path(Path::new(name));
        let has_extension = syntax != Syntax::Pairs && name.contains('.');
        let is_file = (has_extension && entry.value.contains(['=', ':']))
            || (entry.value.contains('\n') && name != name.to_uppercase());
        if !is_file {
            self.variables.push(Entry { key: name.to_owned(), is_variable: true, ..entry.clone() });
            return;
        }
        let origin = Origin { path: &source.path, line_offset: entry.line.saturating_sub(1) };
        let text = format!("{name} {}", entry.value).to_lowercase();
        self.files.push(EmbeddedFile {
            config_map: config_map.to_owned(),
            name: name.to_owned(),
            mentions_kafka: ["kafka", "bootstrap", "acks", "mp.messaging", "commit", "stream"]
                .iter()
                .any(|word| text.contains(word)),
            source: Source::parse_as(Path::new(name), syntax, origin, &entry.value),
        });
    }
}

/// The `env` of each container, followed by its `--name=value` and `-Dname=value` arguments.
fn list_variables(document: &[Entry]) -> Vec<Entry> {
    let values: BTreeMap<&str, &Entry> = document.iter().map(|it| (it.key.as_str(), it)).collect();
    let (mut variables, mut arguments) = (Vec::new(), Vec::new());
    for entry in document.iter().filter(|entry| entry.key.contains("containers[")) {
        let create_variable = |name: &str, value: &str| Entry {
            key: name.to_owned(),
            value: value.to_owned(),
            is_variable: true,
            ..entry.clone()
        };
        if let Some(item) = entry.key.strip_suffix("].name").filter(|it| it.contains(".env[")) {
            // A `valueFrom` is represented as an unresolved template.
            let value = values.get(format!("{item}].value").as_str());
            variables
                .push(create_variable(&entry.value, value.map_or("$(valueFrom)", |it| &it.value)));
        } else if entry.key.ends_with(".args") || entry.key.ends_with(".command") {
            let words = entry.value.split([',', ' ']);
            let options = words.filter_map(|it| it.strip_prefix("--").or(it.strip_prefix("-D")));
            let assignments = options.filter_map(|option| option.split_once('='));
            arguments.extend(assignments.map(|(name, value)| create_variable(name, value)));
        }
    }
    variables.extend(arguments);
    variables
}

/// Two values of one variable indicate two applications, whose settings must not be merged.
fn check_conflicts(variables: &[Entry]) -> Result<()> {
    let mut seen = BTreeMap::new();
    for variable in variables {
        let name = variable.key.to_lowercase();
        let may_affect_delivery = name.contains("profile")
            || name.ends_with("environment")
            || may_affect_delivery(&variable.key);
        if let Some(first) = seen.insert(&variable.key, variable)
            && first.value != variable.value
            && may_affect_delivery
        {
            let cause = format!(
                "{} has another value at {}; audit a manifest with only one application",
                variable.key, first.location
            );
            return Err(Error::at(&variable.location, cause));
        }
    }
    Ok(())
}
