//! The trials of users' services, grouped by service, as the data that every view of them shows.

mod observed;
pub(super) mod sequence;
pub(super) mod terminal;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::matrix::Subject;
use super::{Trial, text, trial};
use crate::checker::{Anomaly, Cause, Diagnosis, Status};
use crate::history::{Guarantee, Header};

/// The guarantees that the columns `Loses` and `Duplicates` show.
pub(super) const DELIVERY: [Guarantee; 2] = [Guarantee::AtLeastOnce, Guarantee::AtMostOnce];
/// The overview counts more untested nemeses than this, and the details name them.
const MAX_NAMED_GAPS: usize = 4;

/// Every trial of one service on one kind of cluster.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Service {
    pub name: String,
    /// Absent in a version 1 history.
    pub id: Option<String>,
    /// The name, with whatever else makes it unique in a report.
    pub label: String,
    /// The brokers, and the overrides of their settings.
    pub cluster: String,
    /// With `exactly-once` as its two halves.
    pub required: BTreeSet<Guarantee>,
    /// The worst status of each guarantee in any trial.
    pub guarantees: BTreeMap<Guarantee, Status>,
    /// One for each guarantee and cause, the most important first.
    pub violations: Vec<Violation>,
    /// `none` first, and then by nemesis.
    pub trials: Vec<ServiceTrial>,
    /// What the service's requests showed of its configuration.
    pub observed: Vec<String>,
    /// The timers that the harness skipped, and production would have waited for.
    pub stalls: Vec<String>,
    pub judged: Vec<String>,
    pub not_judged: Option<String>,
    pub tested_points: Vec<String>,
    pub untested_points: Vec<String>,
    /// Each default nemesis that no trial ran, with the reason.
    pub untested_nemeses: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Violation {
    pub guarantee: Guarantee,
    /// Absent in a version 1 history.
    pub diagnosis: Option<Diagnosis>,
    /// The evidence for one record of the first of `trials`.
    pub example: String,
    /// Indices into [`Service::trials`].
    pub trials: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ServiceTrial {
    pub nemesis: String,
    pub acknowledged: u64,
    pub guarantees: BTreeMap<Guarantee, Status>,
    /// The counts of the anomalies that broke a guarantee.
    pub anomalies: BTreeMap<Anomaly, u64>,
    /// Why guarantees are unknown.
    pub reasons: Vec<String>,
    pub rerun: Option<String>,
    /// The path of its page in a published report.
    pub page: Option<String>,
    /// Its index in the slice that was grouped.
    #[serde(skip)]
    pub(super) index: usize,
}

impl Service {
    /// Groups those of `trials` that tested a service, in the order of the services' names.
    pub fn group(trials: &[Trial]) -> Vec<Self> {
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, trial) in trials.iter().enumerate().filter(|(_, trial)| trial.is_service()) {
            let header = &trial.header;
            let key = (&header.workload, get_identity(header), Subject::of(header).label());
            groups.entry(key).or_default().push(index);
        }
        let create_service = |mut indices: Vec<usize>| {
            indices.sort_by_key(|index| {
                let nemesis = &trials[*index].header.nemesis;
                (nemesis != "none", nemesis)
            });
            Self::new(trials, &indices)
        };
        let mut services: Vec<_> = groups.into_values().map(create_service).collect();
        assign_labels(&mut services);
        services
    }

    fn new(all_trials: &[Trial], indices: &[usize]) -> Self {
        let trials: Vec<_> = indices.iter().map(|index| &all_trials[*index]).collect();
        let header = &trials[0].header;
        let promises = trials.iter().flat_map(|trial| &trial.header.expectations.promises);
        let required: BTreeSet<_> = promises.flat_map(Guarantee::parts).copied().collect();
        let find_worst = |guarantee| {
            let statuses = trials.iter().map(|trial| trial.verdict.status(guarantee));
            (guarantee, statuses.fold(Status::Untested, Ord::max))
        };
        let (tested_points, untested_points) = observed::partition_coverage(&trials);
        Self {
            name: text::plain(&header.workload),
            id: header.service.as_ref().map(|service| text::plain(&service.id)),
            label: String::new(),
            cluster: Subject::of(header).label(),
            guarantees: Guarantee::ALL.map(find_worst).into(),
            violations: collect_violations(&trials, &required),
            required,
            trials: indices.iter().map(|it| ServiceTrial::new(&all_trials[*it], *it)).collect(),
            observed: observed::describe_settings(&trials),
            stalls: observed::describe_stalls(&trials),
            judged: observed::describe_judged(&trials),
            not_judged: observed::describe_not_judged(header),
            tested_points,
            untested_points,
            untested_nemeses: observed::collect_untested_nemeses(&trials),
        }
    }

    pub(super) fn get_status(&self, guarantee: Guarantee) -> Status {
        self.guarantees.get(&guarantee).copied().unwrap_or(Status::Untested)
    }

    /// Returns the cell of `Loses` or `Duplicates` for one of [`DELIVERY`].
    pub(super) fn format_answer(&self, guarantee: Guarantee) -> &'static str {
        match self.get_status(guarantee) {
            Status::Broken if self.required.contains(&guarantee) => "yes (FAILED)",
            Status::Broken => "yes (allowed)",
            Status::Held => "no",
            Status::Unknown | Status::Untested => "unknown",
        }
    }

    /// Returns the required guarantees, with `exactly-once` for its two halves.
    pub(super) fn format_required(&self) -> String {
        let mut required: Vec<_> = self.required.iter().copied().collect();
        if required.starts_with(&DELIVERY) {
            required.splice(..DELIVERY.len(), [Guarantee::ExactlyOnce]);
        }
        text::list(required)
    }

    /// Returns whether breaking `guarantee` is a defect. A stuck service always is one.
    pub(super) fn is_defect(&self, guarantee: Guarantee) -> bool {
        is_defect(guarantee, &self.required)
    }

    /// Returns the first cause of each defect or, without any, that of the allowed loss or repeat.
    pub(super) fn select_main_violations(&self) -> Vec<&Violation> {
        let mut main: Vec<_> = self.violations.iter().collect();
        main.dedup_by_key(|violation| violation.guarantee);
        match main.iter().any(|violation| self.is_defect(violation.guarantee)) {
            true => main.retain(|violation| self.is_defect(violation.guarantee)),
            false => main.retain(|violation| DELIVERY.contains(&violation.guarantee)),
        }
        main
    }

    fn list_unknown_nemeses(&self) -> Vec<&String> {
        let rows = self.iter_rows().filter(|row| row.0.iter().any(ServiceTrial::is_unknown));
        rows.map(|row| &row.0[0].nemesis).collect()
    }

    /// Returns, in a few words each, what the verdicts of the service do not cover.
    pub(super) fn list_gaps(&self) -> Vec<String> {
        let unknown = self.list_unknown_nemeses().into_iter();
        let mut gaps: Vec<_> = unknown.map(|nemesis| format!("{nemesis} (unknown)")).collect();
        match self.untested_nemeses.len() {
            ..=MAX_NAMED_GAPS => gaps.extend(self.untested_nemeses.keys().cloned()),
            count => gaps.push(format!("{count} nemeses")),
        }
        if !self.untested_points.is_empty() {
            gaps.push(text::count(self.untested_points.len(), "fault point"));
        }
        gaps.extend(self.not_judged.as_ref().map(|_| "database writes".to_owned()));
        gaps
    }

    /// Returns what was not tested, each with its reason.
    pub(super) fn list_untested(&self) -> Vec<String> {
        let mut nemeses_by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for nemesis in self.list_unknown_nemeses() {
            nemeses_by_reason.entry("the verdict is unknown").or_default().push(nemesis);
        }
        for (nemesis, reason) in &self.untested_nemeses {
            nemeses_by_reason.entry(reason.as_str()).or_default().push(nemesis);
        }
        let format_reason =
            |(reason, nemeses)| format!("{}: {reason}", text::list::<&String>(nemeses));
        let nemeses = nemeses_by_reason.into_iter().map(format_reason);
        nemeses.chain(self.untested_points.iter().chain(&self.not_judged).cloned()).collect()
    }

    /// Returns a heading such as `at-least-once broken under rebalance (dropped-on-revocation)`.
    pub(super) fn format_violation(&self, violation: &Violation) -> String {
        let mut nemeses: Vec<_> =
            violation.trials.iter().map(|it| &self.trials[*it].nemesis).collect();
        nemeses.dedup();
        let cause = violation.diagnosis.as_ref().map(|it| format!(" ({})", it.cause));
        let (guarantee, nemeses) = (violation.guarantee, trial::describe_faults(nemeses));
        format!("{guarantee} broken {nemeses}{}", cause.unwrap_or_default())
    }

    /// Returns the trials of each nemesis.
    pub(super) fn iter_rows(&self) -> impl Iterator<Item = NemesisRow<'_>> {
        self.trials.chunk_by(|a, b| a.nemesis == b.nemesis).map(NemesisRow)
    }
}

impl Violation {
    /// Returns why it happened or, without a diagnosis, what happened.
    pub(super) fn get_explanation(&self) -> &str {
        self.diagnosis.as_ref().map_or(&self.example, |diagnosis| &diagnosis.explanation)
    }

    fn get_cause(&self) -> Option<Cause> {
        self.diagnosis.as_ref().map(|diagnosis| diagnosis.cause)
    }
}

impl ServiceTrial {
    fn new(trial: &Trial, index: usize) -> Self {
        let Trial { header, verdict, .. } = trial;
        let harmful = verdict.anomalies.iter().filter(|(_, finding)| finding.breaks.is_some());
        Self {
            nemesis: text::plain(&header.nemesis),
            acknowledged: verdict.tally.acknowledged,
            guarantees: verdict.guarantees.clone(),
            anomalies: harmful.map(|(anomaly, finding)| (*anomaly, finding.count)).collect(),
            reasons: verdict.reasons.iter().map(|reason| text::public(reason)).collect(),
            rerun: trial.get_rerun().map(text::public),
            page: None,
            index,
        }
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.guarantees.values().any(|status| *status == Status::Unknown)
    }
}

/// The repeats of one nemesis, which share a row of a table.
pub(super) struct NemesisRow<'a>(pub &'a [ServiceTrial]);

impl NemesisRow<'_> {
    pub fn get_status(&self, guarantee: Guarantee) -> Status {
        let statuses = self.0.iter().filter_map(|trial| trial.guarantees.get(&guarantee));
        statuses.copied().fold(Status::Untested, Ord::max)
    }

    pub fn format_input_count(&self) -> String {
        text::range(&self.0.iter().map(|trial| trial.acknowledged).collect::<Vec<_>>())
    }

    /// Returns the harm of a broken guarantee, such as `3–5 lost in 4/5 runs`, or else its status.
    pub fn format_verdict(&self, guarantee: Guarantee) -> String {
        let mut counts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (anomaly, count) in self.0.iter().flat_map(|trial| &trial.anomalies) {
            if anomaly.guarantee() == Some(guarantee) {
                counts.entry(*anomaly).or_default().push(*count);
            }
        }
        let status = self.get_status(guarantee);
        let verdict = if counts.is_empty() { status.to_string() } else { trial::damage(counts) };
        let matching = self.0.iter().filter(|it| it.guarantees.get(&guarantee) == Some(&status));
        match self.0.len() {
            1 => verdict,
            run_count => format!("{verdict} in {}/{run_count}", matching.count()),
        }
    }

    /// Returns the guarantees besides [`DELIVERY`] that broke, and `isolated` if it was tested.
    pub fn list_other_verdicts(&self) -> Vec<(Guarantee, Status)> {
        let others = Guarantee::ALL.into_iter().filter(|it| it.parts().len() == 1);
        let verdicts =
            others.filter(|it| !DELIVERY.contains(it)).map(|it| (it, self.get_status(it)));
        let is_notable = |(guarantee, status): &(Guarantee, Status)| {
            *status == Status::Broken
                || *guarantee == Guarantee::Isolated && *status != Status::Untested
        };
        verdicts.filter(is_notable).collect()
    }
}

fn is_defect(guarantee: Guarantee, required: &BTreeSet<Guarantee>) -> bool {
    guarantee == Guarantee::Live || required.contains(&guarantee)
}

/// Returns what distinguishes services of one name. For a version 1 history that is its command
/// line, which is never shown.
fn get_identity(header: &Header) -> String {
    match &header.service {
        Some(service) => service.id.clone(),
        None => {
            let options = header.rerun.rsplit_once(" --nemesis ").map(|(options, _)| options);
            options.unwrap_or(&header.rerun).to_owned()
        }
    }
}

fn assign_labels(services: &mut [Service]) {
    for namesakes in services.chunk_by_mut(|a, b| a.name == b.name) {
        let has_several_ids = namesakes.iter().any(|it| it.id != namesakes[0].id);
        let has_several_clusters = namesakes.iter().any(|it| it.cluster != namesakes[0].cluster);
        let mut label_counts: BTreeMap<String, usize> = BTreeMap::new();
        for service in namesakes {
            let id = service.id.clone().filter(|_| has_several_ids);
            let cluster = has_several_clusters.then(|| service.cluster.clone());
            let mut qualifiers: Vec<_> = id.into_iter().chain(cluster).collect();
            let count = label_counts.entry(qualifiers.join(", ")).or_default();
            *count += 1;
            qualifiers.extend((*count > 1).then(|| format!("variant {count}")));
            service.label = match qualifiers.is_empty() {
                true => service.name.clone(),
                false => format!("{} ({})", service.name, qualifiers.join(", ")),
            };
        }
    }
}

fn collect_violations(trials: &[&Trial], required: &BTreeSet<Guarantee>) -> Vec<Violation> {
    let mut violations: Vec<Violation> = Vec::new();
    for (index, trial) in trials.iter().enumerate() {
        for violation in list_violations(trial) {
            let key = (violation.guarantee, violation.get_cause());
            match violations.iter_mut().find(|it| (it.guarantee, it.get_cause()) == key) {
                Some(existing) => existing.trials.push(index),
                None => violations.push(Violation { trials: vec![index], ..violation }),
            }
        }
    }
    violations.sort_by_key(|it| {
        let is_undetermined = it.get_cause() == Some(Cause::Undetermined);
        (!is_defect(it.guarantee, required), it.guarantee, is_undetermined)
    });
    violations
}

/// Returns a violation, without `trials`, for each guarantee that `trial` broke, defects first.
pub(super) fn list_violations(trial: &Trial) -> Vec<Violation> {
    let create_violation = |guarantee: Guarantee| {
        let (_, finding) = trial.verdict.causes(guarantee).next()?;
        Some(Violation {
            guarantee,
            diagnosis: trial.verdict.diagnoses.get(&guarantee).cloned(),
            example: text::public(&finding.evidence.first()?.sentence),
            trials: Vec::new(),
        })
    };
    let guarantees = Guarantee::ALL.into_iter().filter(|it| it.parts().len() == 1);
    let mut violations: Vec<_> = guarantees.filter_map(create_violation).collect();
    let surprises = trial.surprises();
    violations.sort_by_key(|violation| !is_defect(violation.guarantee, &surprises));
    violations
}
