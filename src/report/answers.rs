//! Works out from the trials whether each claim is confirmed, refuted or untested.

use serde::{Deserialize, Serialize};

use super::cell::Count;
use super::cost::{Cost, CostRow};
use super::matrix::{self, Configuration};
use super::{text, trial};
use crate::catalogue::claims::{Claim, Claims, Comparison, Condition, Property, Trend};
use crate::checker::Status;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answered {
    pub id: String,
    pub topic: String,
    pub says: String,
    /// It is answered for each benchmark of real Kafka, and not for each configuration.
    pub on_cost: bool,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    /// The label of the configuration, or the title of the benchmark.
    pub on: String,
    pub outcome: Outcome,
    /// The cells that decide it, the most telling first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub witnesses: Vec<Witness>,
    /// What is missing, or the figures that decide it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Ordered so that `max` combines the parts of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Confirmed,
    Untested,
    Refuted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    pub workload: String,
    pub nemesis: String,
    pub property: Property,
}

/// The answer to one part of a claim.
struct Part {
    outcome: Outcome,
    witness: Option<Witness>,
    note: Option<String>,
}

pub(super) fn answer(
    claims: &Claims,
    configurations: &[Configuration],
    costs: &[Cost],
) -> Vec<Answered> {
    let answered = |claim: &Claim| {
        let on_cost = !claim.comparisons.is_empty();
        let answers = if on_cost {
            let real = costs.iter().filter(|cost| !matrix::is_embedded(&cost.target));
            real.map(|cost| on_benchmark(claim, cost)).collect()
        } else {
            configurations
                .iter()
                .map(|it| Judge { claims, configuration: it }.answer(claim))
                .collect()
        };
        let Claim { id, topic, says, .. } = claim.clone();
        Answered { id, topic, says, on_cost, answers }
    };
    claims.claims.iter().map(answered).collect()
}

impl Answer {
    /// Keeps only the parts that led to the outcome.
    fn of(on: String, parts: Vec<Part>) -> Self {
        let outcome = parts.iter().map(|part| part.outcome).max().unwrap_or(Outcome::Untested);
        let mut answer = Self { on, outcome, witnesses: Vec::new(), notes: Vec::new() };
        for Part { witness, note, .. } in parts.into_iter().filter(|it| it.outcome == outcome) {
            answer.witnesses.extend(witness.filter(|it| !answer.witnesses.contains(it)));
            answer.notes.extend(note.filter(|it| !answer.notes.contains(it)));
        }
        answer
    }
}

impl Part {
    fn shown(outcome: Outcome, witness: Witness) -> Self {
        Self { outcome, witness: Some(witness), note: None }
    }

    fn noted(outcome: Outcome, note: String) -> Self {
        Self { outcome, witness: None, note: Some(note) }
    }
}

#[derive(Clone, Copy)]
struct Judge<'a> {
    claims: &'a Claims,
    configuration: &'a Configuration,
}

impl Judge<'_> {
    fn answer(self, claim: &Claim) -> Answer {
        let subject = &self.configuration.subject;
        let parts = if subject.defect.is_some() {
            vec![Part::noted(Outcome::Untested, "the broker had a deliberate defect".to_owned())]
        } else if subject.is_external() {
            vec![Part::noted(Outcome::Untested, "the cluster was external".to_owned())]
        } else if let Some(key) =
            subject.overrides.keys().find(|it| matrix::is_workload_setting(it))
        {
            vec![Part::noted(Outcome::Untested, format!("{key} was overridden"))]
        } else {
            claim.conditions.iter().flat_map(|condition| self.parts(condition)).collect()
        };
        Answer::of(self.configuration.label.clone(), parts)
    }

    fn parts(self, condition: &Condition) -> Vec<Part> {
        let cells = |property| witnesses(&condition.workloads, &condition.nemeses, property);
        let mut parts = Vec::new();
        for (properties, claimed) in
            [(&condition.holds, Status::Held), (&condition.breaks, Status::Broken)]
        {
            let each = properties.iter().flat_map(|property| cells(*property));
            parts.extend(each.map(|witness| self.require(witness, claimed)));
        }
        for property in &condition.can_break {
            parts.push(self.some_break(cells(*property)));
        }
        for nemesis in condition.nemeses.chunks(1).filter(|_| !condition.weaker.is_empty()) {
            for property in &condition.holds {
                parts.push(self.some_break(witnesses(&condition.weaker, nemesis, *property)));
            }
        }
        parts
    }

    /// A run without a conclusion might be hiding a break, so it leaves a cell undecided.
    fn require(self, witness: Witness, claimed: Status) -> Part {
        match self.count(&witness).map(Count::worst) {
            Ok(status) if status == claimed => Part::shown(Outcome::Confirmed, witness),
            Ok(Status::Held | Status::Broken) => Part::shown(Outcome::Refuted, witness),
            Ok(Status::Unknown | Status::Untested) => Part::shown(Outcome::Untested, witness),
            Err(note) => Part::noted(Outcome::Untested, note),
        }
    }

    fn some_break(self, witnesses: Vec<Witness>) -> Part {
        let broken = |witness: &Witness| self.count(witness).map_or(0, |count| count.broken);
        match witnesses.iter().rev().max_by_key(|witness| broken(witness)) {
            Some(witness) if broken(witness) > 0 => {
                Part::shown(Outcome::Confirmed, witness.clone())
            }
            _ => {
                let cells = witnesses.iter().map(|it| trial::title(&it.workload, &it.nemesis));
                let cells = cells.collect::<Vec<_>>().join(" or ");
                let note = format!("needs {} to break in {cells}", witnesses[0].property);
                Part::noted(Outcome::Untested, note)
            }
        }
    }

    /// The verdicts of a cell, or why it cannot speak for the claim.
    fn count(self, Witness { workload, nemesis, property }: &Witness) -> Result<Count, String> {
        let Some(cell) = self.configuration.cell(workload, nemesis) else {
            return Err(format!("{} was not run", trial::title(workload, nemesis)));
        };
        let ran = self.configuration.workloads.iter().find(|it| it.name == *workload);
        for (key, value) in self.claims.premises.get(workload).into_iter().flatten() {
            if ran.and_then(|ran| ran.setting(nemesis, key)) != Some(value) {
                return Err(format!("{workload} did not run with {key}={value}"));
            }
        }
        Ok(cell.count(*property))
    }
}

fn witnesses(workloads: &[String], nemeses: &[String], property: Property) -> Vec<Witness> {
    let pairs = workloads.iter().flat_map(|workload| nemeses.iter().map(move |it| (workload, it)));
    let witness = |(workload, nemesis): (&String, &String)| Witness {
        workload: workload.clone(),
        nemesis: nemesis.clone(),
        property,
    };
    pairs.map(witness).collect()
}

fn on_benchmark(claim: &Claim, cost: &Cost) -> Answer {
    let parts = claim.comparisons.iter().flat_map(|comparison| {
        comparison.setups.windows(2).map(move |pair| {
            let row = |name: &String| cost.rows.iter().find(|row| row.setup.to_string() == *name);
            match (row(&pair[0]), row(&pair[1])) {
                (Some(from), Some(to)) => compare(comparison, from, to),
                _ => Part::noted(Outcome::Untested, format!("needs {}", text::list(pair))),
            }
        })
    });
    Answer::of(cost.title(), parts.collect())
}

/// Decides only if the confidence interval of the ratio lies on one side of the claimed bound.
fn compare(Comparison { measure, trend, .. }: &Comparison, from: &CostRow, to: &CostRow) -> Part {
    let ratio = match to.compare_with(from, *measure) {
        Ok(ratio) => ratio,
        Err(reason) => return Part::noted(Outcome::Untested, reason),
    };
    let bound = if let Trend::Keeps(share) = trend { *share } else { 1.0 };
    let (above, below) = (ratio.lower > bound, ratio.upper < bound);
    let (agrees, disagrees) = if *trend == Trend::Falls { (below, above) } else { (above, below) };
    let note = format!("{} has {ratio} the {} of {}", to.setup, measure.get_name(), from.setup);
    match (agrees, disagrees) {
        (true, _) => Part::noted(Outcome::Confirmed, note),
        (_, true) => Part::noted(Outcome::Refuted, note),
        _ => Part::noted(Outcome::Untested, format!("{note}, and the interval includes {bound}")),
    }
}
