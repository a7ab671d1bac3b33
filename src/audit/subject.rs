//! One file under audit: its client, its settings, and what is assumed around them.

use std::collections::BTreeMap;

use super::assumption::{Assumption, Commit};
use super::broker_config::BrokerConfig;
use super::dialect::{Config, Stated, UnappliedKey, describe};
use super::effective::{self, Effective};
use super::keys::{self, Use};
use super::setup::Setup;
use crate::catalogue::{Error, Inbox, Layer, Overrides, Result, Setting};
use crate::client::{Library, Settings, Side};

/// Settings that matter by being there. Each trial gives its own value in place of the file's.
const IDENTIFIERS: [&str; 2] = ["transactional.id", "group.instance.id"];
const IDENTIFIER: &str = "set";

const ASSUMED_REPLICAS: u8 = 3;
const ASSUMED_MIN_ISR: u8 = 2;

/// What the user says about the application around the settings.
#[derive(Clone, Debug, Default)]
pub struct Statements {
    pub overrides: Overrides,
    /// Audits this side alone, whatever the file configures.
    pub side: Option<Side>,
    pub commit: Option<Commit>,
    pub inbox: Inbox,
    pub broker_config: BrokerConfig,
    /// Keys that the user confirms to have no effect on delivery.
    pub ignored_keys: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub file: String,
    pub library: Library,
    pub config: Config,
    pub setup: Setup,
    pub effective: Vec<Effective>,
    pub assumptions: Vec<Assumption>,
}

impl Statements {
    /// Puts them on top of the file, whose settings must then all have values.
    pub fn apply(&self, config: &mut Config) -> Result<()> {
        set(config, &self.overrides)?;
        if let Some(side) = self.side {
            config.sides = [side].into();
        }
        let used = config.stated.iter().filter(|((side, _), _)| config.sides.contains(side));
        used.into_iter().try_for_each(|((side, name), stated)| value(*side, name, stated).map(drop))
    }

    /// The assumptions about the keys and variables of `config`. `effective` has the values that
    /// the library reports, against which a key without effect may turn out to be redundant.
    pub fn list_assumptions(&self, config: &Config, effective: &[Effective]) -> Vec<Assumption> {
        let mut assumptions = config.assumptions.clone();
        let is_audited =
            |key: &&UnappliedKey| key.side.zip(self.side).is_none_or(|(own, only)| own == only);
        for key in config.unapplied.iter().chain(&self.broker_config.unapplied).filter(is_audited) {
            let is_ignored =
                self.ignored_keys.iter().any(|it| keys::letters(it) == keys::letters(&key.key));
            let assumption =
                Assumption::for_unapplied_key(key, is_ignored.then(|| "--ignore-key".to_owned()));
            if !is_redundant(key, config, effective) && !assumptions.contains(&assumption) {
                assumptions.push(assumption);
            }
        }
        for ((side, name), stated) in &config.stated {
            if let (Some(variable), Ok(value)) = (&stated.unset_variable, &stated.value)
                && config.sides.contains(side)
                && keys::is_decisive(name)
                && !IDENTIFIERS.contains(&name.as_str())
            {
                let what = format!("the deployment does not set {variable}, so {name} is {value}");
                let option = format!("--set {}.{name}={value}", side.name());
                assumptions.push(Assumption::new(what, &option, None));
            }
        }
        assumptions
    }
}

impl Subject {
    /// `config` has had `statements` applied.
    pub fn new(
        file: String,
        mut config: Config,
        library: Library,
        statements: &Statements,
    ) -> Result<Subject> {
        let (mut given, mut effective) = (BTreeMap::new(), Vec::new());
        for side in config.sides.clone() {
            let layer = layer(&mut config, &library, side)?;
            effective.extend(effective::explain(&library, side, &layer, &file)?);
            given.insert(side, layer);
        }
        config.left_out.retain(|name| !effective.iter().any(|it| it.key == *name));
        let mut assumptions = statements.list_assumptions(&config, &effective);
        let topic = assume_topic(statements, &mut assumptions);
        let mut setup = Setup { given, topic, commit: Commit::After, inbox: statements.inbox };
        if let Some(consumer) = setup.given.get(&Side::Consumer) {
            let used = effective::check(&library, Side::Consumer, consumer, &file)?;
            let (commit, confirmed_by) = match statements.commit {
                Some(commit) => (commit, Some("--commit".to_owned())),
                None => infer_commit(&config, &setup, &used),
            };
            if let Some(need) = unmet_need(commit, &setup, &used) {
                return Err(Error::at(&file, format!("{} needs {need}", commit.option())));
            }
            setup.commit = commit;
            assumptions.push(Assumption::for_commit(commit, confirmed_by));
            assumptions.extend(assume_reset_duration(&used));
        }
        Ok(Subject { file, library, config, setup, effective, assumptions })
    }
}

fn set(config: &mut Config, overrides: &Overrides) -> Result<()> {
    let layers = [(Side::Producer, &overrides.producer), (Side::Consumer, &overrides.consumer)];
    for (side, layer) in layers {
        for (name, Setting { value, place }) in layer {
            let key = keys::find(config.client, name);
            let key =
                key.filter(|key| key.used == Use::Trial && key.side.is_none_or(|it| it == side));
            let key = key.ok_or_else(|| {
                let near = keys::resembling(config.client, name).filter(|near| near.name != name);
                let hint = near.map(|key| format!("; did you mean {}?", key.name));
                let (client, hint) = (describe(config.client), hint.unwrap_or_default());
                Error::at(place, format!("an audit with {client} uses no such setting{hint}"))
            })?;
            let replaced = config.stated.get(&(side, key.name.to_owned()));
            let written = replaced.and_then(|stated| stated.written.clone());
            let stated = Stated {
                value: Ok(value.clone()),
                written,
                location: place.clone(),
                unset_variable: None,
                is_variable: replaced.is_some_and(|stated| stated.is_variable),
            };
            config.state(Some(side), key, stated);
        }
    }
    Ok(())
}

/// `None` for an identifier that is blank.
fn value(
    side: Side,
    name: &str,
    Stated { value, written, location, .. }: &Stated,
) -> Result<Option<String>> {
    match value {
        Ok(value) if value.is_empty() && IDENTIFIERS.contains(&name) => Ok(None),
        _ if IDENTIFIERS.contains(&name) => Ok(Some(IDENTIFIER.to_owned())),
        Ok(value) => Ok(Some(value.clone())),
        Err(cause) => {
            let (key, side) = (written.as_deref().unwrap_or(name), side.name());
            let remedy = format!("correct it, or give it with --set {side}.{name}=VALUE");
            Err(Error::at(location, format!("{key}: {cause}; {remedy}")))
        }
    }
}

/// One side's settings, all resolved and all safe to hand to the library.
fn layer(config: &mut Config, library: &Library, side: Side) -> Result<Layer> {
    let mut layer = Layer::new();
    let of_side = config.stated.iter().filter(|((it, _), _)| *it == side);
    for ((_, name), stated) in of_side {
        let (Some(value), place) = (value(side, name, stated)?, &stated.location) else { continue };
        if !library.knows(side, name) {
            let version = library.version();
            config.warnings.push(format!("{place}: {name} has no effect in version {version}"));
        } else {
            layer.insert(name.clone(), Setting { value, place: place.clone() });
        }
    }
    Ok(layer)
}

/// Whether the setting that `key` seems to mean has that value already.
fn is_redundant(key: &UnappliedKey, config: &Config, effective: &[Effective]) -> bool {
    let Some((side, (name, intended))) = key.side.zip(key.intent.as_ref()) else { return false };
    let normalize =
        |value: &str| if value == "-1" { "all".to_owned() } else { keys::letters(value) };
    let used = effective.iter().find(|it| it.side == side && it.key == *name).map(|it| &it.value);
    let stated =
        config.stated.get(&(side, (*name).to_owned())).and_then(|it| it.value.as_ref().ok());
    used.or(stated).is_some_and(|value| normalize(value) == normalize(intended))
}

/// Topics are assumed to be safe ones, unless `--set` or `--broker-config` describes them.
fn assume_topic(statements: &Statements, assumptions: &mut Vec<Assumption>) -> Layer {
    let mut topic = statements.broker_config.topic.clone();
    topic.extend(statements.overrides.topic.clone());
    let mut assume = |key: &str, label: &str, default: Option<u8>| {
        let confirmed_by = topic.get(key).map(|setting| match setting.place.starts_with("--set") {
            true => "--set".to_owned(),
            false => setting.place.clone(),
        });
        let default =
            default.map(|it| Setting { value: it.to_string(), place: "assumed".to_owned() });
        let setting = topic.get(key).cloned().or(default)?;
        let (what, option) = (
            format!("topics have {label}{}", setting.value),
            format!("--set topic.{key}={}", setting.value),
        );
        assumptions.push(Assumption::new(what, &option, confirmed_by));
        topic.entry(key.to_owned()).or_insert(setting).value.parse::<u8>().ok()
    };
    let replicas = assume("replicas", "a replication factor of ", Some(ASSUMED_REPLICAS));
    let min_isr = ASSUMED_MIN_ISR.min(replicas.unwrap_or(ASSUMED_REPLICAS));
    assume("min.insync.replicas", "min.insync.replicas=", Some(min_isr));
    assume("unclean.leader.election.enable", "unclean.leader.election.enable=", None);
    for (name, Setting { value, place }) in &statements.broker_config.features {
        if !statements.overrides.feature.contains_key(name) {
            let (what, option) =
                (format!("{name} is {value}"), format!("--set feature.{name}={value}"));
            assumptions.push(Assumption::new(what, &option, Some(place.clone())));
        }
    }
    topic
}

fn is_on(used: &Settings, key: &str) -> Option<bool> {
    used.get(key).map(|value| value == "true")
}

/// How such an application usually commits, and what in the file settles it, if anything does.
fn infer_commit(config: &Config, setup: &Setup, used: &Settings) -> (Commit, Option<String>) {
    let framework = config.commit.clone();
    match (is_on(used, "enable.auto.commit"), is_on(used, "enable.auto.offset.store")) {
        (Some(true), Some(false)) => (Commit::Store, None),
        (Some(true), _) => (Commit::Auto, Some("enable.auto.commit".to_owned())),
        _ => match framework {
            // With `--side consumer`, the container's transactions are not tested.
            Some((Commit::Transaction, how)) if !setup.is_transactional() => {
                (Commit::AfterBatch, Some(how))
            }
            Some((commit, how)) => (commit, Some(how)),
            None if setup.is_transactional() => (Commit::Transaction, None),
            None => (Commit::After, None),
        },
    }
}

fn unmet_need(commit: Commit, setup: &Setup, used: &Settings) -> Option<&'static str> {
    let automatic = is_on(used, "enable.auto.commit") == Some(true);
    let stores = is_on(used, "enable.auto.offset.store");
    match commit {
        Commit::Auto | Commit::Store if !automatic => Some("enable.auto.commit=true"),
        Commit::Auto if stores == Some(false) => Some("enable.auto.offset.store=true"),
        Commit::Store if stores.is_none() => Some("librdkafka: the Java client stores no offsets"),
        Commit::Store if stores == Some(true) => Some("enable.auto.offset.store=false"),
        Commit::Transaction if !setup.is_transactional() => {
            Some("a producer with a transactional id")
        }
        _ => None,
    }
}

/// A trial's records are too recent for `by_duration` to skip any.
fn assume_reset_duration(used: &Settings) -> Option<Assumption> {
    let duration = used.get("auto.offset.reset")?.strip_prefix("by_duration:")?;
    let what = format!("no partition without a committed offset has records older than {duration}");
    Some(Assumption::new(what, "--set consumer.auto.offset.reset=earliest", None))
}
