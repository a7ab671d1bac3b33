//! Where two configurations give different verdicts.

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::fidelity::Fidelity;
use super::headline::basic_guarantees;
use super::matrix::{Configuration, Subject};
use crate::catalogue::claims::Causes;
use crate::history::Guarantee;

/// Two configurations, by their ids, cell by cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub baseline: String,
    pub other: String,
    /// Cells with a guarantee that both could judge.
    pub compared: usize,
    /// Those in which the same guarantees broke at least once.
    pub agreeing: usize,
    /// Cells that only one ran, or that one could not judge.
    pub left_out: usize,
    pub differences: Vec<Difference>,
    /// Present if `other` is the embedded broker, and `baseline` the Kafka that it models.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fidelity: Option<Fidelity>,
}

/// A guarantee that broke in one configuration and never in the other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    pub workload: String,
    pub nemesis: String,
    pub guarantee: Guarantee,
    /// Where it broke, it never held.
    pub every_time: bool,
    /// The workload promises this guarantee here, or expects it to break.
    pub foretold: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

/// Each configuration against the most similar one before it, on the same kind of broker.
pub(super) fn differences(configurations: &[Configuration]) -> Vec<Comparison> {
    let against_earlier = |(index, other): (usize, &Configuration)| {
        let alike = |it: &&Configuration| it.subject.is_embedded() == other.subject.is_embedded();
        let earlier = configurations[..index].iter().filter(alike);
        let baseline = earlier.min_by_key(|it| distance(&it.subject, &other.subject))?;
        Some(Comparison::of(baseline, other, &Causes::default()))
    };
    configurations.iter().enumerate().filter_map(against_earlier).collect()
}

/// Each embedded configuration against the real Kafka that it models.
pub(super) fn agreement(configurations: &[Configuration], causes: &Causes) -> Vec<Comparison> {
    let against_kafka = |embedded: &Configuration| {
        let model = &embedded.subject;
        let modelled = |Configuration { subject: real, .. }: &&Configuration| {
            !real.is_embedded()
                && real.release().iter().take(2).eq(model.release().iter().take(2))
                && (&real.client, &real.overrides, &real.defect)
                    == (&model.client, &model.overrides, &model.defect)
        };
        let kafka = configurations.iter().find(modelled)?;
        let fidelity = Some(Fidelity::measure(kafka, embedded));
        Some(Comparison { fidelity, ..Comparison::of(kafka, embedded, causes) })
    };
    configurations.iter().filter(|it| it.subject.is_embedded()).filter_map(against_kafka).collect()
}

fn distance(a: &Subject, b: &Subject) -> usize {
    let differs = [
        a.kafka_version != b.kafka_version,
        a.client != b.client,
        a.overrides != b.overrides,
        a.defect != b.defect,
    ];
    differs.into_iter().filter(|differs| *differs).count()
}

impl Comparison {
    fn of(baseline: &Configuration, other: &Configuration, causes: &Causes) -> Self {
        let (mut shared, mut compared, mut agreeing) = (0, 0, 0);
        let mut differences = Vec::new();
        for ours in &baseline.cells {
            let Some(theirs) = other.cell(&ours.workload, &ours.nemesis) else { continue };
            let broke =
                |it| Some((it, ours.count(it).ever_broke()? != theirs.count(it).ever_broke()?));
            let judged: Vec<_> = basic_guarantees().filter_map(broke).collect();
            let differing = judged.iter().filter(|(_, differs)| *differs);
            let before = differences.len();
            differences
                .extend(differing.map(|(it, _)| Difference::of([ours, theirs], *it, causes)));
            // A guarantee that one side could not judge might be the one that differs.
            let tested =
                |it: Guarantee| [ours, theirs].map(|cell| cell.count(it).ever_broke().is_some());
            let one_sided = basic_guarantees().map(tested).any(|[a, b]| a != b);
            let agrees = !judged.is_empty() && differences.len() == before && !one_sided;
            shared += 1;
            compared += usize::from(agrees || differences.len() > before);
            agreeing += usize::from(agrees);
        }
        Self {
            baseline: baseline.id.clone(),
            other: other.id.clone(),
            compared,
            agreeing,
            left_out: baseline.cells.len() + other.cells.len() - shared - compared,
            differences,
            fidelity: None,
        }
    }
}

impl Difference {
    fn of(cells: [&Cell; 2], guarantee: Guarantee, causes: &Causes) -> Self {
        let Cell { workload, nemesis, .. } = cells[0];
        let foretold = |cell: &&Cell| {
            cell.broken_promises.contains(&guarantee) || cell.expected_breaks.contains(&guarantee)
        };
        Self {
            workload: workload.clone(),
            nemesis: nemesis.clone(),
            guarantee,
            every_time: cells.iter().any(|cell| cell.count(guarantee).held == 0),
            foretold: cells.iter().any(foretold),
            cause: causes.of(workload, nemesis, guarantee).map(str::to_owned),
        }
    }
}
