//! Plans the trials of several subjects together, and gives each its own back.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::advice::{self, Advice, Experiment};
use super::builder::Builder;
use super::findings::{Findings, Gate};
use super::part::Part;
use super::scaling::{Ratio, Shortened};
use super::subject::Subject;
use crate::catalogue::{ClientName, Entry, Layer, Nemesis, Result, Workload};
use crate::history::Guarantee;
use crate::report::{Trial, text};
use crate::trial::{Options, Plan, Planned};

const LOSE_ONLY_REPLICA: &str = "lose-only-replica";
const STALL_READER: &str = "stall-reader";
/// The reader is judged on transactions that abort by themselves.
const READERS_NEMESIS: &str = "none";
const FAILOVER_SETTING: &str = "broker.session.timeout.ms";

/// Gives the command that audits a file again, under one nemesis and with one seed.
pub type Rerun<'a> = &'a (dyn Fn(&str, &Nemesis, u64) -> String + Sync);

/// Every fault that plays out the same way each time.
pub fn usual_nemeses() -> Result<Vec<Nemesis>> {
    let mut nemeses = Nemesis::built_in()?;
    nemeses.retain(|nemesis| {
        !nemesis.is_random() && !nemesis.upgrades_nodes() && !nemesis.needs_operator()
    });
    nemeses.push(Nemesis::parse(LOSE_ONLY_REPLICA, include_str!("lose-only-replica.toml"))?);
    Ok(nemeses)
}

pub fn is_in_catalogue(nemesis: &Nemesis) -> bool {
    ![LOSE_ONLY_REPLICA, STALL_READER].contains(&nemesis.name.as_str())
}

/// All that is known about one file.
#[derive(Clone, Debug)]
pub struct Audit {
    pub subject: Subject,
    pub(super) required: Vec<Guarantee>,
    pub(super) ratio: Ratio,
    pub(super) shortened: Vec<Shortened>,
    pub(super) findings: Findings,
    pub(super) advice: Vec<Advice>,
    /// Begins the names of its workloads.
    name: String,
    experiments: Vec<Experiment>,
}

impl Audit {
    pub(super) fn gate(&self) -> Gate {
        self.findings.gate(&self.required, &self.subject.assumptions)
    }

    pub fn conclusion(&self) -> crate::checker::Conclusion {
        self.gate().conclusion
    }

    fn workload_name(&self, part: Part, experiment: Option<usize>) -> String {
        let change = experiment.map(|index| format!("-change-{}", index + 1));
        format!("{}-{}{}", self.name, part.name(), change.unwrap_or_default())
    }
}

/// Subjects that share a client library, and so can share clusters.
pub struct Batch<'a> {
    audits: Vec<Audit>,
    nemeses: Vec<Nemesis>,
    options: Options,
    rerun: Rerun<'a>,
    /// The nemesis of each trial that has been planned, by workload.
    planned: BTreeMap<String, Vec<String>>,
}

impl<'a> Batch<'a> {
    /// Each subject comes with its position among the files of the run, if there are several.
    pub fn new(
        subjects: Vec<(Option<usize>, Subject)>,
        mut nemeses: Vec<Nemesis>,
        mut options: Options,
        rerun: Rerun<'a>,
    ) -> Result<Batch<'a>> {
        // Whichever faults are chosen, `ordered` must not hold with the partitioner untested.
        nemeses.retain(|nemesis| nemesis.name != STALL_READER);
        nemeses.push(Nemesis::parse(STALL_READER, include_str!("stall-reader.toml"))?);
        // These are part of each subject already, and must not reach the clients around it.
        let required = Vec::from_iter(std::mem::take(&mut options.require));
        let overrides = &mut options.overrides;
        [&mut overrides.producer, &mut overrides.consumer, &mut overrides.topic]
            .into_iter()
            .for_each(Layer::clear);

        let short = options.cluster.broker_settings().settings[FAILOVER_SETTING].parse();
        let short = Duration::from_millis(short.expect("the built-in value is a number"));
        // A failover time that the user gives is the real one, so nothing has shrunk.
        let is_given = options.overrides.broker.contains_key(FAILOVER_SETTING);
        let ratio = if is_given { Ratio(1.0) } else { Ratio::of(short) };
        let mut audits = Vec::new();
        for (position, subject) in subjects {
            let stem = std::path::Path::new(&subject.file).file_stem().unwrap_or_default();
            let position = position.map(|it| format!("{it}-")).unwrap_or_default();
            audits.push(Audit {
                name: format!("{position}{:.24}", text::slug(&stem.to_string_lossy())),
                shortened: Builder { subject: &subject, ratio, nemeses: &nemeses }.shortened()?,
                subject,
                required: required.clone(),
                ratio,
                findings: Findings::default(),
                advice: Vec::new(),
                experiments: Vec::new(),
            });
        }
        Ok(Batch { audits, nemeses, options, rerun, planned: BTreeMap::new() })
    }

    /// The trials of the files as they are.
    pub fn first_plan(&mut self) -> Result<Plan> {
        let mut entrants = Vec::new();
        for audit in &self.audits {
            for part in audit.subject.setup.parts() {
                let name = audit.workload_name(part, None);
                let mut workload =
                    self.builder(audit).workload(name, part, &audit.subject.setup)?;
                workload.promises.extend(audit.required.iter().filter(|it| part.speaks_for(**it)));
                let replicas = audit.subject.setup.topic.get("replicas");
                let has_followers = replicas.is_none_or(|replicas| replicas.value != "1");
                let mut skips = list_slow_nemeses(audit);
                skips.extend(has_followers.then(|| LOSE_ONLY_REPLICA.to_owned()));
                entrants.push(Entrant { workload, part, file: audit.subject.file.clone(), skips });
            }
        }
        self.plan(entrants, self.options.clone())
    }

    /// Takes the trials of the first plan, and gives those of the changes that might help. A change
    /// meets the faults that broke the original, and those that the original was too weak to meet.
    pub fn second_plan(&mut self, trials: &[Trial]) -> Result<Plan> {
        let mut entrants = Vec::new();
        for index in 0..self.audits.len() {
            let audit = &self.audits[index];
            let parts = audit.subject.setup.parts().into_iter();
            let findings =
                self.findings(parts.map(|it| (it, audit.workload_name(it, None))), trials);
            let experiments = advice::experiments(&audit.subject, &findings);
            for (number, Experiment { part, changes, faults, .. }) in experiments.iter().enumerate()
            {
                let mut setup = audit.subject.setup.clone();
                changes.iter().for_each(|change| change.apply(&mut setup));
                let name = audit.workload_name(*part, Some(number));
                // A change that the library refuses beside the file's other settings is no advice.
                let Ok(workload) = self.builder(audit).workload(name, *part, &setup) else {
                    continue;
                };
                let met = &self.planned[&audit.workload_name(*part, None)];
                let mut skips: BTreeSet<_> = met.iter().cloned().collect();
                skips.insert(LOSE_ONLY_REPLICA.to_owned());
                skips.extend(list_slow_nemeses(audit));
                skips.retain(|it| !faults.contains(it));
                skips.extend(
                    self.nemeses.iter().filter(|it| it.beyond_kafka).map(|it| it.name.clone()),
                );
                entrants.push(Entrant {
                    workload,
                    part: *part,
                    file: audit.subject.file.clone(),
                    skips,
                });
            }
            (self.audits[index].findings, self.audits[index].experiments) = (findings, experiments);
        }
        self.plan(entrants, Options { shard: None, ..self.options.clone() })
    }

    /// Takes the trials of the second plan.
    pub fn finish(mut self, trials: &[Trial]) -> Vec<Audit> {
        let mut audits = std::mem::take(&mut self.audits);
        for audit in &mut audits {
            let mut experiments = std::mem::take(&mut audit.experiments);
            for (number, experiment) in experiments.iter_mut().enumerate() {
                let name = audit.workload_name(experiment.part, Some(number));
                experiment.findings = self.findings([(experiment.part, name)].into_iter(), trials);
            }
            audit.advice = advice::choose(&audit.subject, &audit.findings, &experiments);
        }
        audits
    }

    fn builder<'b>(&'b self, audit: &'b Audit) -> Builder<'b> {
        Builder { subject: &audit.subject, ratio: audit.ratio, nemeses: &self.nemeses }
    }

    fn plan(&mut self, entrants: Vec<Entrant>, options: Options) -> Result<Plan> {
        let entrant = |name: &str| {
            entrants.iter().find(|it| it.workload.name == name).expect("only entrants are planned")
        };
        let workloads = entrants.iter().map(|it| it.workload.clone()).collect();
        let mut plan =
            Plan::new(workloads, self.nemeses.clone(), options, |workload, nemesis, seed| {
                (self.rerun)(&entrant(&workload.name).file, nemesis, seed)
            })?;
        plan.retain(|trial| entrant(&trial.header.workload).meets(trial));
        for Planned { header, .. } in plan.trials() {
            self.planned.entry(header.workload.clone()).or_default().push(header.nemesis.clone());
        }
        Ok(plan)
    }

    fn findings(
        &self,
        workloads: impl Iterator<Item = (Part, String)>,
        trials: &[Trial],
    ) -> Findings {
        let (mut findings, mut planned) = (Findings::default(), 0);
        for (part, name) in workloads {
            let own = trials.iter().filter(|trial| trial.header.workload == name);
            findings.trials.extend(own.map(|trial| (part, trial.clone())));
            planned += self.planned.get(&name).map_or(0, Vec::len);
        }
        findings.never_ran = planned - findings.trials.len();
        findings
    }
}

/// The Java client retries a refused first batch for its whole delivery timeout, and then reports
/// the failure, which breaks no guarantee.
fn list_slow_nemeses(audit: &Audit) -> BTreeSet<String> {
    let is_java = audit.subject.config.client == ClientName::Java;
    is_java.then(|| "refuse-first-batch".to_owned()).into_iter().collect()
}

struct Entrant {
    workload: Workload,
    part: Part,
    file: String,
    /// Nemeses that apply, and are not worth its time.
    skips: BTreeSet<String>,
}

impl Entrant {
    fn meets(&self, Planned { header, .. }: &Planned) -> bool {
        match header.nemesis.as_str() {
            nemesis if self.skips.contains(nemesis) => false,
            nemesis if self.part == Part::Partitioner => nemesis == STALL_READER,
            nemesis if self.part == Part::Reader => nemesis == READERS_NEMESIS,
            _ => true,
        }
    }
}
