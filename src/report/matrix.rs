//! Sorts trials into configurations, each a matrix of workloads and faults.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::{Trial, text};
use crate::history::{Header, Settings};

pub(super) const GROUP_PROTOCOL_KEY: &str = "consumer.group.protocol";

/// The brokers, the client and the overrides that some trials have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub target: String,
    pub image: Option<String>,
    pub kafka_version: String,
    pub defect: Option<String>,
    pub client: String,
    pub client_version: String,
    pub overrides: Settings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Configuration {
    /// Unique in a report, and safe in a path or an anchor.
    pub id: String,
    /// Unique in a report.
    pub label: String,
    #[serde(flatten)]
    pub subject: Subject,
    /// The values that each shortened timer took.
    pub timers: BTreeMap<String, BTreeSet<String>>,
    pub workloads: Vec<Workload>,
    pub nemeses: Vec<Nemesis>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Workload {
    pub name: String,
    pub description: String,
    pub pattern: String,
    /// The client and topic settings that most of its cells had, shortened timers apart.
    pub settings: Settings,
    /// By nemesis, the settings that had other values.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub under: BTreeMap<String, Settings>,
}

impl Workload {
    /// From the header of each of its cells.
    fn of(headers: &[&Header]) -> Self {
        let chosen = |header: &&Header| -> Settings {
            let own = |key: &String| is_workload_setting(key) && !header.shortened.contains(key);
            public(&header.settings).into_iter().filter(|(key, _)| own(key)).collect()
        };
        let each: Vec<_> = headers.iter().map(chosen).collect();
        let usual = |(key, value): &(String, String)| {
            each.iter().filter(|other| other.get(key) == Some(value)).count() * 2 > each.len()
        };
        let (mut settings, mut under) = (Settings::new(), BTreeMap::new());
        for (header, own) in headers.iter().zip(&each) {
            let (shared, unusual): (Settings, Settings) = own.clone().into_iter().partition(usual);
            settings.extend(shared);
            if !unusual.is_empty() {
                under.insert(header.nemesis.clone(), unusual);
            }
        }
        let Header { workload: name, workload_description, pattern, .. } = headers[0].clone();
        Self { name, description: workload_description, pattern, settings, under }
    }

    /// The settings that it has only under `nemesis`, as `a=1 and b=2`.
    pub fn exceptions(&self, nemesis: &str, shown: impl Fn(&str) -> bool) -> Option<String> {
        let unusual = self.under.get(nemesis)?.iter().filter(|(key, _)| shown(key));
        let unusual: Vec<_> = unusual.map(|(key, value)| format!("{key}={value}")).collect();
        (!unusual.is_empty()).then(|| text::list(unusual))
    }

    pub fn setting(&self, nemesis: &str, key: &str) -> Option<&String> {
        self.under.get(nemesis).and_then(|unusual| unusual.get(key)).or(self.settings.get(key))
    }
}

/// `settings` as they may be published.
pub(super) fn public(settings: &Settings) -> Settings {
    settings.iter().map(|(key, value)| (key.clone(), text::without_directories(value))).collect()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Nemesis {
    pub name: String,
    pub description: String,
    pub beyond_kafka: bool,
}

impl Nemesis {
    fn of(header: &Header) -> Self {
        Self {
            name: header.nemesis.clone(),
            description: header.nemesis_description.clone(),
            beyond_kafka: header.beyond_kafka,
        }
    }
}

impl Subject {
    pub(super) fn of(header: &Header) -> Self {
        Self {
            target: header.target.clone(),
            image: header.image.clone(),
            kafka_version: header.kafka_version.clone(),
            defect: header.defect.clone(),
            client: header.client.clone(),
            client_version: header.client_version.clone(),
            overrides: public(&header.overrides),
        }
    }

    pub fn is_embedded(&self) -> bool {
        is_embedded(&self.target)
    }

    /// Returns whether the brokers are a user's cluster, whose trials are no evidence about Kafka.
    pub fn is_external(&self) -> bool {
        is_external(&self.target)
    }

    /// Returns what limits the verdicts on an external cluster.
    pub(super) fn get_coverage_warning(&self) -> Option<&'static str> {
        self.is_external().then_some(
            "ackaudit injects no broker fault into an external cluster, so these verdicts cover \
             only the nemeses that ran.",
        )
    }

    /// The parts of the Kafka version, for comparing.
    pub fn release(&self) -> Vec<u32> {
        crate::history::release(&self.kafka_version)
    }

    pub(super) fn label(&self) -> String {
        let mut parts = vec![brokers(&self.target, &self.kafka_version)];
        parts.extend(self.defect.iter().map(|defect| format!("defect {defect}")));
        if !matches!(self.client.as_str(), "" | "librdkafka" | "exec") {
            parts.push(format!("{} client", self.client));
        }
        parts.extend(self.overrides.iter().map(|(key, value)| match (&**key, &**value) {
            ("feature.eligible.leader.replicas.version", "0") => {
                "no eligible leader replicas".to_owned()
            }
            (GROUP_PROTOCOL_KEY, "consumer") => "consumer group protocol".to_owned(),
            _ => format!("{key}={value}"),
        }));
        text::plain(&parts.join(", "))
    }
}

pub(super) fn is_embedded(target: &str) -> bool {
    target == "embedded"
}

pub(super) fn is_external(target: &str) -> bool {
    target == "external"
}

/// Names the brokers, and never calls the embedded ones Kafka.
pub(super) fn brokers(target: &str, kafka_version: &str) -> String {
    match kafka_version {
        _ if is_embedded(target) => "Embedded broker".to_owned(),
        _ if is_external(target) => "External cluster".to_owned(),
        "" => "Unnamed brokers".to_owned(),
        version => format!("Kafka {version}"),
    }
}

impl Configuration {
    /// Sorts `trials`: real Kafka before the embedded broker, and the plainest and newest first.
    /// The trials of services are left out.
    pub fn group(trials: &[Trial]) -> Vec<Self> {
        type Members<'a> = BTreeMap<(&'a str, &'a str), Vec<usize>>;
        let mut groups: Vec<(Subject, Members)> = Vec::new();
        let workload_trials = trials.iter().enumerate().filter(|(_, trial)| !trial.is_service());
        for (index, Trial { header, .. }) in workload_trials {
            let (subject, cell) = (Subject::of(header), (&*header.workload, &*header.nemesis));
            let repeats = |members: &Vec<usize>| is_repeat(&trials[members[0]].header, header);
            let fits = |(other, cells): &(Subject, Members)| {
                *other == subject && cells.get(&cell).is_none_or(repeats)
            };
            let group = groups.iter().position(fits).unwrap_or_else(|| {
                groups.push((subject, Members::new()));
                groups.len() - 1
            });
            groups[group].1.entry(cell).or_default().push(index);
        }
        groups.sort_by_cached_key(|(it, _)| {
            let unusual = (it.defect.clone(), it.is_embedded(), it.client != "librdkafka");
            (unusual, Reverse(it.release()), it.overrides.clone(), it.target != "docker")
        });
        let mut configurations: Vec<_> = groups
            .into_iter()
            .map(|(subject, cells)| Self::of(subject, trials, cells.into_values()))
            .collect();
        name_apart(&mut configurations);
        configurations
    }

    /// `cells` are in the order of their workloads' names.
    fn of(subject: Subject, trials: &[Trial], cells: impl Iterator<Item = Vec<usize>>) -> Self {
        const PATTERNS: [&str; 5] = ["produce", "consume", "transact", "transform", "mix"];
        let cells: Vec<_> = cells.map(|members| Cell::of(trials, members)).collect();
        let headers: Vec<_> = cells.iter().map(|cell| &trials[cell.trials[0]].header).collect();
        let mut workloads: Vec<_> =
            headers.chunk_by(|a, b| a.workload == b.workload).map(Workload::of).collect();
        workloads.sort_by_key(|workload| {
            PATTERNS.iter().position(|known| *known == workload.pattern).unwrap_or(PATTERNS.len())
        });
        let mut nemeses: Vec<_> = headers.iter().copied().map(Nemesis::of).collect();
        nemeses.sort_by_cached_key(|it| (it.beyond_kafka, it.name != "none", it.name.clone()));
        nemeses.dedup_by(|a, b| a.name == b.name);
        let mut timers: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for Header { settings, shortened, .. } in headers {
            for (key, value) in settings.iter().filter(|(key, _)| shortened.contains(*key)) {
                timers.entry(key.clone()).or_default().insert(value.clone());
            }
        }
        let (id, label) = (String::new(), subject.label());
        Self { id, label, subject, timers, workloads, nemeses, cells }
    }

    pub fn cell(&self, workload: &str, nemesis: &str) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.workload == workload && cell.nemesis == nemesis)
    }

    /// Where the page of a cell's run goes. Its position keeps apart names with the same slug.
    pub fn page_path(&self, cell: &Cell, run: usize) -> String {
        let names = [&cell.workload, &cell.nemesis];
        let mut stem = names.map(|name| text::slug(name)).join(".");
        if names.iter().any(|name| text::slug(name) != **name) {
            let position = self.cells.iter().position(|other| std::ptr::eq(other, cell));
            stem += &format!("_{}", position.unwrap_or_default());
        }
        format!("trials/{}/{stem}.{run}.html", self.id)
    }

    /// The page that shows a cell best, if it has any.
    pub fn page(&self, cell: &Cell) -> Option<String> {
        cell.pages.first().map(|run| self.page_path(cell, *run))
    }

    /// The settings that a workload chose for one fault alone. A timer that the harness shortens
    /// under other faults is not among them.
    pub fn exceptions(&self, workload: &Workload, cell: &Cell) -> Option<String> {
        workload.exceptions(&cell.nemesis, |key| !self.timers.contains_key(key))
    }

    pub fn is_beyond_kafka(&self, cell: &Cell) -> bool {
        self.nemeses.iter().any(|nemesis| nemesis.name == cell.nemesis && nemesis.beyond_kafka)
    }
}

/// Whether a setting is the workload's to choose, rather than the cluster's.
pub(super) fn is_workload_setting(key: &str) -> bool {
    !key.starts_with("broker.") && !key.starts_with("feature.")
}

/// Whether two trials differ only in their seed. Options such as `--records` show only in the
/// command.
fn is_repeat(a: &Header, b: &Header) -> bool {
    let command = |header: &Header| {
        let unseeded = header.rerun.replace(&format!("--seed {}", header.seed), "");
        text::without_directories(&unseeded)
    };
    a.settings == b.settings
        && a.expectations == b.expectations
        && (&a.pattern, a.beyond_kafka) == (&b.pattern, b.beyond_kafka)
        && a.workload_description == b.workload_description
        && a.nemesis_description == b.nemesis_description
        && command(a) == command(b)
}

fn name_apart(configurations: &mut [Configuration]) {
    let (mut labels, mut ids) = (BTreeMap::new(), BTreeSet::new());
    for (index, it) in configurations.iter_mut().enumerate() {
        let uses = labels.entry(it.label.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            it.label = format!("{} (variant {uses})", it.label);
        }
        it.id = text::slug(&it.label);
        if !ids.insert(it.id.clone()) {
            it.id = format!("{}_{index}", it.id);
        }
    }
}
