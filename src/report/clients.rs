//! What each client library guarantees with its defaults and with its safest settings.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::matrix::{brokers, is_external};
use super::{RunRecord, Trial, text};
use crate::checker::Status;
use crate::history::Guarantee::{
    self, AtLeastOnce, AtMostOnce, Consistent, Isolated, Live, Ordered,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClientTable {
    /// The rows of every section, each section ordered by brokers and library.
    pub rows: Vec<ClientRow>,
    /// The description of each nemesis that a row names.
    pub nemeses: BTreeMap<String, String>,
    pub runs: Vec<RunRecord>,
}

/// The trials of one library version, with one workload, on one kind of broker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClientRow {
    pub brokers: String,
    pub client: String,
    pub client_version: String,
    pub workload: String,
    pub settings: Vec<String>,
    pub verdicts: BTreeMap<Guarantee, ClientVerdict>,
    pub nemeses: BTreeSet<String>,
    pub trial_count: usize,
}

/// The worst status of a guarantee.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClientVerdict {
    pub status: Status,
    /// If it is broken or unknown, the harm under each nemesis that gave that status.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub harms: BTreeMap<String, String>,
}

/// One table, with a row for each library.
pub(super) struct Section {
    pub title: &'static str,
    /// The title of its column on the front page.
    pub column: &'static str,
    pub introduction: &'static str,
    /// Each library is shown with the first of these that it ran.
    pub workloads: &'static [&'static str],
    /// The prefix of the settings that are shown.
    side: &'static str,
    /// If not empty, the effective values of these keys are shown, and not the chosen settings.
    default_keys: &'static [&'static str],
    pub guarantees: &'static [Guarantee],
}

const PRODUCER_GUARANTEES: &[Guarantee] = &[AtLeastOnce, AtMostOnce, Ordered, Live];
const CONSUMER_GUARANTEES: &[Guarantee] = &[AtLeastOnce, AtMostOnce, Consistent, Live];

pub(super) const SECTIONS: [Section; 5] = [
    Section {
        title: "Producers with their defaults",
        column: "Default producer",
        introduction: "The topic has three replicas and min.insync.replicas=2. A record counts as \
                       lost only if the library reported it as sent.",
        workloads: &["default-producer"],
        side: "producer.",
        default_keys: &["acks", "enable.idempotence"],
        guarantees: PRODUCER_GUARANTEES,
    },
    Section {
        title: "Producers with their safest settings",
        column: "Safest producer",
        introduction: "acks=all, with idempotence and one request in flight where the library has \
                       those settings.",
        workloads: &["idempotent-one-in-flight", "idempotent", "acks-all"],
        side: "producer.",
        default_keys: &[],
        guarantees: PRODUCER_GUARANTEES,
    },
    Section {
        title: "Consumers with their defaults",
        column: "Default consumer",
        introduction: "The library's usual read loop writes a database row for each record, and \
                       leaves offsets to the library.",
        workloads: &["default-consumer"],
        side: "consumer.",
        default_keys: &["enable.auto.commit", "auto.offset.reset", "isolation.level"],
        guarantees: CONSUMER_GUARANTEES,
    },
    Section {
        title: "Consumers with their safest settings",
        column: "Consumer that commits last",
        introduction: "The application handles each record, then commits its offset. A crash \
                       between the two duplicates the record, with any library.",
        workloads: &["commit-after"],
        side: "consumer.",
        default_keys: &[],
        guarantees: CONSUMER_GUARANTEES,
    },
    Section {
        title: "Readers of transactions",
        column: "Reader at read_committed",
        introduction: "The library reads at read_committed, while the harness aborts every third \
                       transaction.",
        workloads: &["read-committed"],
        side: "consumer.",
        default_keys: &[],
        guarantees: &[Isolated, Consistent, Live],
    },
];

impl ClientTable {
    /// `runs` are those that `trials` came from.
    pub(super) fn new(trials: &[Trial], runs: &[RunRecord]) -> Self {
        let trials: Vec<_> = trials.iter().filter(|trial| is_comparable(trial)).collect();
        let rows: Vec<_> = SECTIONS.iter().flat_map(|it| it.collect_rows(&trials)).collect();
        let headers = trials.iter().map(|trial| &trial.header);
        let used = headers.filter(|it| rows.iter().any(|row| row.nemeses.contains(&it.nemesis)));
        let nemeses = used.map(|it| (it.nemesis.clone(), it.nemesis_description.clone())).collect();
        Self { rows, nemeses, runs: runs.to_vec() }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

/// Whether only the library can be the cause of what breaks in `trial`.
fn is_comparable(trial: &Trial) -> bool {
    let header = &trial.header;
    // Some workloads let the producer repeat records under some faults.
    let has_duplicate_input = header.pattern == "consume"
        && header.settings.get("producer.enable.idempotence").is_some_and(|it| it == "false");
    !(trial.is_service()
        || header.beyond_kafka
        || has_duplicate_input
        || is_external(&header.target))
        && header.defect.is_none()
        && header.overrides.is_empty()
}

impl Section {
    pub fn contains(&self, row: &ClientRow) -> bool {
        self.workloads.contains(&row.workload.as_str())
    }

    fn collect_rows(&self, trials: &[&Trial]) -> Vec<ClientRow> {
        let mut libraries: BTreeMap<_, BTreeMap<usize, Vec<&Trial>>> = BTreeMap::new();
        for trial @ Trial { header, .. } in trials.iter().copied() {
            if let Some(rank) = self.workloads.iter().position(|name| *name == header.workload) {
                let brokers = brokers(&header.target, &header.kafka_version);
                let key = (brokers, &header.client, &header.client_version);
                libraries.entry(key).or_default().entry(rank).or_default().push(trial);
            }
        }
        let preferred = libraries.values().filter_map(|ranked| ranked.values().next());
        preferred.map(|trials| self.create_row(trials)).collect()
    }

    fn create_row(&self, trials: &[&Trial]) -> ClientRow {
        let header = &trials[0].header;
        let mut settings = self.list_settings(trials[0]);
        settings.retain(|setting| !setting.is_empty());
        ClientRow {
            brokers: brokers(&header.target, &header.kafka_version),
            client: header.client.clone(),
            client_version: header.client_version.clone(),
            workload: header.workload.clone(),
            settings,
            verdicts: self.guarantees.iter().map(|it| (*it, find_worst(trials, *it))).collect(),
            nemeses: trials.iter().map(|trial| trial.header.nemesis.clone()).collect(),
            trial_count: trials.len(),
        }
    }

    fn list_settings(&self, Trial { header, .. }: &Trial) -> Vec<String> {
        if self.default_keys.is_empty() {
            let chosen =
                header.native_settings.iter().filter(|(key, _)| key.starts_with(self.side));
            return chosen.map(|(_, spelling)| text::public(spelling)).collect();
        }
        let format_setting = |key: &&str| {
            Some(format!("{key}={}", header.settings.get(&format!("{}{key}", self.side))?))
        };
        self.default_keys.iter().filter_map(format_setting).collect()
    }
}

fn find_worst(trials: &[&Trial], guarantee: Guarantee) -> ClientVerdict {
    let get_status = |trial: &Trial| trial.verdict.status(guarantee);
    let status = trials.iter().map(|trial| get_status(trial)).max().unwrap_or(Status::Untested);
    let mut harms = BTreeMap::new();
    if matches!(status, Status::Broken | Status::Unknown) {
        for trial in trials.iter().filter(|trial| get_status(trial) == status) {
            harms.entry(trial.header.nemesis.clone()).or_insert_with(|| trial.damage(guarantee));
        }
    }
    ClientVerdict { status, harms }
}
