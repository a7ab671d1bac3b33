//! Everything that a report says, as the data of `results.json`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::answers::{self, Answered};
use super::audit::{AuditSummary, SavedAudit};
use super::clients::ClientTable;
use super::compare::{self, Comparison};
use super::conclusions::{self, FindingEvidence, TestedRecommendation};
use super::cost::Cost;
use super::matrix::Configuration;
use super::run::{self, Origin, SavedRun};
use super::{Service, Trial, text};
use crate::catalogue::claims::{Causes, Claims};

const FORMAT: u32 = 1;

/// Saved runs, oldest first, with every history checked afresh.
pub struct Runs {
    saved: Vec<SavedRun>,
    pub trials: Vec<Trial>,
    /// Runs of `ackaudit audit`, which `saved` and `trials` leave out.
    pub(super) audits: Vec<SavedAudit>,
}

impl Runs {
    /// Reads each run in `paths` once. If any cannot be used, the error names them all.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let (mut saved, mut problems) = (Vec::new(), BTreeSet::new());
        for path in paths {
            for found in SavedRun::find(path)? {
                match SavedRun::open(&found) {
                    Ok(run) => saved.push(run),
                    Err(error) => drop(problems.insert(format!("{error:#}"))),
                }
            }
        }
        saved.sort_by_cached_key(|run| (run.origin.started.clone(), run.origin.id.clone()));
        saved.dedup_by(|a, b| a.origin == b.origin);
        let audits = extract_audits(&mut saved)?;
        let histories: Vec<_> = saved.iter().flat_map(SavedRun::histories).collect();
        let mut trials = Vec::with_capacity(histories.len());
        for loaded in histories.par_iter().map(load_history).collect::<Vec<_>>() {
            match loaded {
                Ok(trial) => trials.push(trial),
                Err(error) => drop(problems.insert(format!("{error:#}"))),
            }
        }
        if !problems.is_empty() {
            let lines: Vec<_> = problems.iter().map(|problem| text::plain(problem)).collect();
            bail!("{}", lines.join("\n"));
        }
        let measured = saved.iter().any(|run| run.cost.is_some());
        ensure!(
            measured || !trials.is_empty() || !audits.is_empty(),
            "these runs hold no trial and no benchmark"
        );
        Ok(Self { saved, trials, audits })
    }

    /// Trials that were planned, and stopped short of.
    pub fn never_ran(&self) -> usize {
        self.saved.iter().map(|run| run.ending.never_ran).sum()
    }

    pub fn costs(&self) -> impl Iterator<Item = &Cost> {
        self.saved.iter().filter_map(|run| run.cost.as_ref())
    }
}

/// Removes the audits from `runs`, and loads them.
fn extract_audits(runs: &mut Vec<SavedRun>) -> Result<Vec<SavedAudit>> {
    let mut audits = Vec::new();
    for run in std::mem::take(runs) {
        let Some(summaries) = run.read_audits()? else {
            runs.push(run);
            continue;
        };
        let trials = run.histories().map(|history| load_history(&history));
        audits.push(SavedAudit { summaries, trials: trials.collect::<Result<_>>()? });
    }
    Ok(audits)
}

fn load_history((path, bytes): &(PathBuf, u64)) -> Result<Trial> {
    let trial = Trial::load(path)?;
    // A history that has lost its end still reads, and would pass for an interrupted trial.
    let found = path.metadata()?.len();
    ensure!(
        found == *bytes,
        "{} is damaged: it has {found} bytes, and had {bytes} when its run finished",
        path.display()
    );
    Ok(trial)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    format: u32,
    pub runs: Vec<RunRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub audits: Vec<AuditSummary>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub services: Vec<Service>,
    pub configurations: Vec<Configuration>,
    pub claims: Vec<Answered>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recommendations: Vec<TestedRecommendation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<FindingEvidence>,
    #[serde(default, skip_serializing_if = "ClientTable::is_empty")]
    pub clients: ClientTable,
    /// Between Kafka versions, settings and clients.
    pub differences: Vec<Comparison>,
    /// Between the embedded broker and the Kafka that it models.
    pub agreement: Vec<Comparison>,
    pub costs: Vec<Cost>,
    /// What `timeline.svg` shows, if the report has one.
    pub picture: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunRecord {
    #[serde(flatten)]
    pub origin: Origin,
    /// The labels of the services and configurations that its trials went to, or the title of its benchmark.
    pub subjects: Vec<String>,
    pub trials: usize,
    pub never_ran: usize,
    pub elapsed_ms: u64,
}

impl Results {
    pub fn new(runs: &Runs, claims: &Claims, causes: &Causes) -> Self {
        let configurations = Configuration::group(&runs.trials);
        let costs: Vec<_> = runs.costs().cloned().collect();
        let services = Service::group(&runs.trials);
        let mut first = 0;
        let record = |run: &SavedRun| {
            let own = first..first + run.ending.histories.len();
            first = own.end;
            let ran = |it: &&Configuration| {
                it.cells.iter().flat_map(|cell| &cell.trials).any(|trial| own.contains(trial))
            };
            let labels = configurations.iter().filter(ran).map(|it| it.label.clone());
            let tested = |it: &&Service| it.trials.iter().any(|trial| own.contains(&trial.index));
            let labels = services.iter().filter(tested).map(|it| it.label.clone()).chain(labels);
            let mut origin = run.origin.clone();
            // Version 1 saved the command line of a service, which can hold secrets.
            if runs.trials[own.clone()].iter().any(|it| it.is_service() && it.get_rerun().is_none())
            {
                origin.info.command = "ackaudit run --exec …".to_owned();
            }
            RunRecord {
                origin,
                subjects: labels.chain(run.cost.as_ref().map(Cost::title)).collect(),
                trials: own.len(),
                never_ran: run.ending.never_ran,
                elapsed_ms: run.ending.elapsed_ms,
            }
        };
        let records: Vec<_> = runs.saved.iter().map(record).collect();
        let mut results = Self {
            format: FORMAT,
            clients: ClientTable::new(&runs.trials, &records),
            runs: records,
            audits: runs.audits.iter().flat_map(|run| run.summaries.clone()).collect(),
            claims: answers::answer(claims, &configurations, &costs),
            recommendations: conclusions::match_recommendations(claims, &configurations),
            findings: conclusions::match_findings(claims, &configurations),
            differences: compare::differences(&configurations),
            agreement: compare::agreement(&configurations, causes),
            services,
            configurations,
            costs,
            picture: None,
        };
        if results.has_only_services() || results.has_only_audits() {
            results.claims.clear();
        }
        results
    }

    /// Returns whether the runs measured nothing that a claim about Kafka could rest on.
    pub(super) fn has_only_services(&self) -> bool {
        !self.services.is_empty() && self.configurations.is_empty() && self.costs.is_empty()
    }

    pub(super) fn has_only_audits(&self) -> bool {
        !self.audits.is_empty() && self.runs.is_empty()
    }

    /// Returns the number of trials that have a page.
    pub fn count_pages(&self) -> usize {
        let cells = self.configurations.iter().flat_map(|it| &it.cells);
        let service_trials = self.services.iter().flat_map(|service| &service.trials);
        cells.map(|cell| cell.pages.len()).sum::<usize>()
            + service_trials.filter(|trial| trial.page.is_some()).count()
    }

    /// Reads a `results.json`.
    pub fn load(path: &Path) -> Result<Self> {
        run::read_versioned(path, FORMAT)
    }

    /// A line for each cell, claim and run, which keeps the file small and its diffs readable.
    pub fn to_json(&self) -> Result<String> {
        let mut json = String::new();
        write_json(&serde_json::to_value(self)?, &mut json);
        Ok(json + "\n")
    }

    pub(super) fn configuration(&self, id: &str) -> Option<&Configuration> {
        self.configurations.iter().find(|it| it.id == id)
    }

    /// Sentences on what the runs were meant to cover, and do not.
    pub fn gaps(&self) -> Vec<String> {
        let never_ran = self.runs.iter().map(|run| run.never_ran).sum();
        let mut gaps = BTreeSet::new();
        if never_ran > 0 {
            gaps.insert(format!("{} never ran.", text::count(never_ran, "planned trial")));
        }
        for run in self.runs.iter().filter(|run| !run.subjects.is_empty()) {
            let Some((_, shards)) = run.origin.info.shard else { continue };
            let present = |shard: &usize| {
                let sibling = |other: &RunRecord| {
                    other.origin.info.shard == Some((*shard, shards))
                        && (other.subjects.is_empty() || other.subjects == run.subjects)
                };
                self.runs.iter().any(sibling)
            };
            let missing: Vec<_> = (1..=shards).filter(|shard| !present(shard)).take(20).collect();
            if !missing.is_empty() {
                let missing = text::list(missing.iter().map(|shard| format!("{shard}/{shards}")));
                gaps.insert(format!("{} lacks shard {missing}.", text::list(&run.subjects)));
            }
        }
        gaps.into_iter().collect()
    }
}

/// Breaks lines only between the objects of an array, and around such arrays.
fn write_json(value: &Value, json: &mut String) {
    let is_table = |value: &Value| value.get(0).is_some_and(Value::is_object);
    match value {
        Value::Array(items) if is_table(value) => {
            for (index, item) in items.iter().enumerate() {
                json.push_str(if index == 0 { "[\n" } else { ",\n" });
                write_json(item, json);
            }
            json.push_str("\n]");
        }
        Value::Object(fields) if fields.values().any(is_table) => {
            for (index, (key, field)) in fields.iter().enumerate() {
                json.push(if index == 0 { '{' } else { ',' });
                json.push_str(&format!("{}:", Value::from(key.as_str())));
                write_json(field, json);
            }
            json.push('}');
        }
        other => json.push_str(&other.to_string()),
    }
}
