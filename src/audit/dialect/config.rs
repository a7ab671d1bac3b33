//! The client settings that a framework derives from a file.

use std::collections::{BTreeMap, BTreeSet};

use super::{UnappliedKey, dotnet};
use crate::audit::assumption::{Assumption, Commit};
use crate::audit::keys::{self, Key, Use};
use crate::audit::source::{Entry, Syntax};
use crate::catalogue::ClientName;
use crate::client::Side;

const KAFKA_PARTITIONER_PACKAGE: &str = "org.apache.kafka.clients.producer.";

#[derive(Clone, Debug)]
pub struct Config {
    pub dialect: Dialect,
    pub client: ClientName,
    /// What chose the client.
    pub chosen_by: String,
    /// The sides that the file configures.
    pub sides: BTreeSet<Side>,
    /// The settings of the trials, by canonical name.
    pub stated: BTreeMap<(Side, String), Stated>,
    /// When a framework commits for the application, and how that is known.
    pub commit: Option<(Commit, String)>,
    /// Names of settings that the trials do without.
    pub left_out: BTreeSet<String>,
    pub unapplied: Vec<UnappliedKey>,
    /// Things in the file that do not do what they seem to.
    pub warnings: Vec<String>,
    pub assumptions: Vec<Assumption>,
    /// What precedes a setting's name in the key that has the highest precedence, for each side.
    pub(super) key_prefixes: BTreeMap<Side, String>,
    pub(super) syntax: Syntax,
}

/// A setting as the file has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Stated {
    /// As the client would be given it. An error counts only if nothing overrides the setting.
    pub value: Result<String, String>,
    /// Its key, if the file has one for it.
    pub written: Option<String>,
    pub location: String,
    /// A variable that is not set, and whose default supplied `value`.
    pub unset_variable: Option<String>,
    pub is_variable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The client's own names, after `Config::key_prefixes`.
    Plain,
    SpringBoot,
    /// With the section that configures each side.
    DotNet(BTreeMap<Side, String>),
}

/// The parts of a `Config` that decide its trials and its assumptions.
pub(super) type Fingerprint<'a> =
    (Vec<(&'a (Side, String), Option<&'a str>)>, Option<Commit>, Vec<&'a str>);

impl Config {
    pub(super) fn new(client: ClientName, chosen_by: impl Into<String>, syntax: Syntax) -> Config {
        Config {
            dialect: Dialect::Plain,
            client,
            chosen_by: chosen_by.into(),
            sides: BTreeSet::new(),
            stated: BTreeMap::new(),
            commit: None,
            left_out: BTreeSet::new(),
            unapplied: Vec::new(),
            warnings: Vec::new(),
            assumptions: Vec::new(),
            key_prefixes: BTreeMap::new(),
            syntax,
        }
    }

    /// Records `key` for `side`, or for every side that has it.
    pub fn state(&mut self, side: Option<Side>, key: Key, stated: Stated) {
        let applies = |it: &Side| [side, key.side].iter().flatten().all(|only| only == it);
        let sides: Vec<Side> = Side::BOTH.into_iter().filter(applies).collect();
        // Templates that are meant for any client set this, so alone it shows no consumer.
        let is_boilerplate = side.is_none() && key.name == "session.timeout.ms";
        if let ([only], false) = (&sides[..], is_boilerplate) {
            self.sides.insert(*only);
        }
        let value = stated.value.as_deref().unwrap_or("unresolved");
        let used = classify_value(self.client, key, value);
        for side in sides {
            let name = key.name.to_owned();
            if used == Use::Trial {
                self.stated.insert((side, name), stated.clone());
                continue;
            }
            self.stated.remove(&(side, name.clone()));
            if used == Use::Untestable && !keys::is_inert(key.name, value) {
                self.unapplied.push(UnappliedKey::from_untestable(side, key, &stated));
            }
            self.left_out.insert(name);
        }
    }

    /// Records a framework's default, which any later `state` overrides.
    pub(super) fn set_default(&mut self, side: Side, name: &str, value: &str, origin: &str) {
        let stated = Stated {
            value: Ok(value.to_owned()),
            written: None,
            location: origin.to_owned(),
            unset_variable: None,
            is_variable: false,
        };
        self.stated.insert((side, name.to_owned()), stated);
    }

    pub(super) fn has_value(&self, side: Side, name: &str, expected: &str) -> bool {
        let stated = self.stated.get(&(side, name.to_owned()));
        stated.is_some_and(|it| it.value.as_ref().is_ok_and(|it| it.eq_ignore_ascii_case(expected)))
    }

    pub(super) fn get_fingerprint(&self) -> Fingerprint<'_> {
        let is_used = |side: &Side| self.sides.is_empty() || self.sides.contains(side);
        let stated = self.stated.iter().filter(|((side, _), _)| is_used(side));
        let values = stated.map(|(key, stated)| match key.1.as_str() {
            "transactional.id" | "group.instance.id" => (key, None),
            _ => (key, stated.value.as_deref().ok()),
        });
        let commit = self.commit.as_ref().filter(|_| is_used(&Side::Consumer)).map(|it| it.0);
        (values.collect(), commit, self.unapplied.iter().map(|it| it.key.as_str()).collect())
    }

    pub(super) fn format_key(&self, side: Side, name: &str) -> String {
        let prefix = self.key_prefixes.get(&side).map_or("", String::as_str);
        match &self.dialect {
            Dialect::Plain => format!("{prefix}{name}"),
            Dialect::SpringBoot => super::spring::format_key(side, name),
            Dialect::DotNet(_) => dotnet::format_key(name),
        }
    }

    /// The line that gives a setting this value, in the file's own spelling.
    pub fn spell(&self, side: Side, name: &str, value: &str) -> String {
        let stated = self.stated.get(&(side, name.to_owned()));
        let key = match stated.and_then(|stated| stated.written.clone()) {
            Some(written) => written,
            None if self.syntax == Syntax::Env && !matches!(self.dialect, Dialect::DotNet(_)) => {
                self.format_key(side, name).replace(['.', '-'], "_").to_uppercase()
            }
            None => self.format_key(side, name),
        };
        match (&self.dialect, self.syntax) {
            (Dialect::DotNet(sections), _) => dotnet::spell(sections.get(&side), &key, name, value),
            _ if stated.is_some_and(|stated| stated.is_variable) => format!("{key}={value}"),
            (_, Syntax::Yaml) => format!("{key}: {value}"),
            (_, Syntax::Json) => format!("\"{key}\": \"{value}\""),
            _ => format!("{key}={value}"),
        }
    }
}

/// A setting that names classes can be tested only with those of Kafka itself.
fn classify_value(client: ClientName, key: Key, value: &str) -> Use {
    let is_kafka_assignor =
        |class: &str| class.trim().starts_with("org.apache.kafka.clients.consumer.");
    match (key.name, value.strip_prefix(KAFKA_PARTITIONER_PACKAGE)) {
        ("partitioner.class", Some("RoundRobinPartitioner")) => Use::Trial,
        ("partitioner.class", Some("internals.DefaultPartitioner")) => Use::Sign,
        ("partitioner.class", _) => Use::Untestable,
        ("partition.assignment.strategy", _)
            if client == ClientName::Java && !value.split(',').all(is_kafka_assignor) =>
        {
            Use::Untestable
        }
        _ => key.used,
    }
}

impl Stated {
    pub(super) fn from_entry(entry: &Entry, value: Result<String, String>) -> Stated {
        Stated {
            value,
            written: Some(entry.key.clone()),
            location: entry.location.clone(),
            unset_variable: None,
            is_variable: entry.is_variable,
        }
    }
}
