//! One cell of the matrix: the repeats of a workload under a fault, added up.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Trial, text, trial};
use crate::catalogue::claims::Property;
use crate::checker::{Anomaly, Conclusion, Status};
use crate::history::Guarantee;

/// Every run of one workload under one nemesis.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cell {
    pub workload: String,
    pub nemesis: String,
    /// What no run tested is absent.
    pub verdicts: BTreeMap<Property, Count>,
    /// This has a figure for each run, in order, as has each anomaly.
    pub acknowledged: Vec<u64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub anomalies: BTreeMap<Anomaly, Vec<u64>>,
    /// Anomalies that broke nothing themselves, such as duplicates in the log of an application
    /// that is judged on its effects.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub harmless: BTreeMap<Anomaly, Vec<u64>>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub expected_breaks: BTreeSet<Guarantee>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub broken_promises: BTreeSet<Guarantee>,
    /// Runs that came to no conclusion.
    #[serde(skip_serializing_if = "is_zero")]
    pub inconclusive: usize,
    /// The runs that have a page, counted from 1, with the most telling first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<usize>,
    /// Positions in the slice that was sorted.
    #[serde(skip)]
    pub(super) trials: Vec<usize>,
}

/// In how many runs a property had each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Count {
    #[serde(skip_serializing_if = "is_zero")]
    pub held: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub broken: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub unknown: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Count {
    /// The worst verdict of any run.
    pub fn worst(self) -> Status {
        match self {
            Self { broken: 1.., .. } => Status::Broken,
            Self { unknown: 1.., .. } => Status::Unknown,
            Self { held: 1.., .. } => Status::Held,
            _ => Status::Untested,
        }
    }

    /// Whether it ever broke, if any run could tell.
    pub fn ever_broke(self) -> Option<bool> {
        (self.held + self.broken > 0).then_some(self.broken > 0)
    }
}

impl Cell {
    pub(super) fn of(trials: &[Trial], members: Vec<usize>) -> Self {
        let header = &trials[members[0]].header;
        let mut cell = Self {
            workload: header.workload.clone(),
            nemesis: header.nemesis.clone(),
            expected_breaks: header.expectations.breaks.clone(),
            ..Self::default()
        };
        for (run, trial) in members.iter().map(|member| &trials[*member]).enumerate() {
            for (guarantee, status) in &trial.verdict.guarantees {
                cell.add(Property::Guarantee(*guarantee), *status);
            }
            for (fact, status) in &trial.facts {
                cell.add(Property::Fact(*fact), *status);
            }
            for (anomaly, finding) in &trial.verdict.anomalies {
                let harmful = finding.breaks.is_some();
                let counts = if harmful { &mut cell.anomalies } else { &mut cell.harmless };
                counts.entry(*anomaly).or_insert(vec![0; members.len()])[run] = finding.count;
            }
            cell.acknowledged.push(trial.verdict.tally.acknowledged);
            cell.broken_promises.extend(trial.surprises());
            cell.inconclusive +=
                usize::from(trial.judgement.conclusion == Conclusion::Inconclusive);
        }
        Self { trials: members, ..cell }
    }

    fn add(&mut self, property: Property, status: Status) {
        if status != Status::Untested {
            let count = self.verdicts.entry(property).or_default();
            count.held += usize::from(status == Status::Held);
            count.broken += usize::from(status == Status::Broken);
            count.unknown += usize::from(status == Status::Unknown);
        }
    }

    pub fn runs(&self) -> usize {
        self.acknowledged.len()
    }

    pub fn title(&self) -> String {
        trial::title(&self.workload, &self.nemesis)
    }

    pub fn count(&self, property: impl Into<Property>) -> Count {
        self.verdicts.get(&property.into()).copied().unwrap_or_default()
    }

    /// The worst verdict of any guarantee in any run.
    pub fn worst(&self) -> Status {
        let statuses = Guarantee::ALL.map(|guarantee| self.count(guarantee).worst());
        statuses.into_iter().max().unwrap_or(Status::Untested)
    }

    /// The anomalies that broke `guarantee`, with their counts in each run.
    pub fn causes(&self, guarantee: Guarantee) -> impl Iterator<Item = (Anomaly, &Vec<u64>)> {
        let breaks =
            move |anomaly: Anomaly| anomaly.guarantee().is_some_and(|g| guarantee.needs(g));
        self.anomalies.iter().map(|(anomaly, n)| (*anomaly, n)).filter(move |(it, _)| breaks(*it))
    }

    /// What broke `guarantee`, such as `312–340 lost`.
    pub fn damage(&self, guarantee: Guarantee) -> String {
        trial::damage(self.causes(guarantee).map(|(anomaly, counts)| (anomaly, counts.clone())))
    }

    /// Such as `broken in 3 of 5 runs`.
    pub fn frequency(&self, property: impl Into<Property>) -> String {
        let count = self.count(property);
        let of = text::count(self.runs(), "run");
        let frequency = match count.ever_broke() {
            Some(true) => format!("broken in {} of {of}", count.broken),
            Some(false) => format!("held in {} of {of}", count.held),
            None if count.unknown > 0 => return format!("unknown in {} of {of}", count.unknown),
            None => return "untested".to_owned(),
        };
        match count.unknown {
            0 => frequency,
            unknown => format!("{frequency}, unknown in {unknown}"),
        }
    }
}
