//! Counts every anomaly, and words only the few that a verdict shows.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Facts, Record, Seq};
use super::table::Id;
use super::{Anomaly, AnomalyCause, EVIDENCE_CAP, Evidence, Finding};
use crate::history::{Guarantee, Header};

/// How many harmful occurrences of each anomaly are examined for their causes.
const CAUSE_SAMPLE_SIZE: usize = 1000;

/// Evidence in the making.
pub struct Draft {
    sentence: String,
    proof: Vec<Seq>,
    causes: BTreeSet<AnomalyCause>,
}

impl Draft {
    pub fn new(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), proof: Vec::new(), causes: BTreeSet::new() }
    }

    /// Adds named causes that this clause shows.
    pub fn with_causes(mut self, causes: impl IntoIterator<Item = AnomalyCause>) -> Self {
        self.causes.extend(causes);
        self
    }

    pub fn citing<S: Into<Option<Seq>>>(mut self, proof: impl IntoIterator<Item = S>) -> Self {
        self.proof.extend(proof.into_iter().filter_map(Into::into));
        self
    }

    /// Joins the clauses that are present with `separator`.
    pub fn join(separator: &str, clauses: impl IntoIterator<Item = Option<Self>>) -> Self {
        let joined = clauses.into_iter().flatten().reduce(|all, next| all.then(separator, next));
        joined.unwrap_or_else(|| Self::new(""))
    }

    /// Adds a clause, if there is one, after `joint`.
    pub fn then(mut self, joint: &str, clause: impl Into<Option<Self>>) -> Self {
        if let Some(clause) = clause.into() {
            self.sentence.extend([joint, &clause.sentence]);
            self.proof.extend(clause.proof);
            self.causes.extend(clause.causes);
        }
        self
    }
}

pub struct Findings<'a> {
    facts: &'a Facts,
    /// Each finding, with how many of its occurrences did harm.
    found: BTreeMap<Anomaly, (Finding, usize)>,
    doubts: Vec<(Option<Guarantee>, String)>,
    sample_size: usize,
}

impl<'a> Findings<'a> {
    pub fn new(facts: &'a Facts, header: &Header) -> Self {
        // No expectation applies to an imported history, so its examples are enough.
        let sample_size = if header.imported { EVIDENCE_CAP } else { CAUSE_SAMPLE_SIZE };
        Self { facts, found: BTreeMap::new(), doubts: Vec::new(), sample_size }
    }

    /// Counts an anomaly that breaks its guarantee.
    pub fn add(&mut self, kind: Anomaly, records: &[Id<Record>], draft: impl FnOnce() -> Draft) {
        self.add_if_harmful(kind, true, records, draft);
    }

    /// Counts `count` anomalies, at least one, that share one example and name no record.
    pub fn add_many(&mut self, kind: Anomaly, count: u64, draft: impl FnOnce() -> Draft) {
        let total = self.found.get(&kind).map_or(0, |(finding, _)| finding.count);
        self.add(kind, &[], draft);
        self.found.entry(kind).or_default().0.count = total.saturating_add(count);
    }

    pub fn contains(&self, kind: Anomaly) -> bool {
        self.found.contains_key(&kind)
    }

    /// Counts an anomaly, which breaks its guarantee only if it is `harmful`.
    pub fn add_if_harmful(
        &mut self,
        kind: Anomaly,
        harmful: bool,
        records: &[Id<Record>],
        draft: impl FnOnce() -> Draft,
    ) {
        let (finding, harmful_count) = self.found.entry(kind).or_default();
        let ids = records.iter().map(|record| self.facts.records[*record].id);
        finding.count = finding.count.saturating_add(1);
        finding.records.extend(ids.clone());
        if harmful {
            finding.breaks = kind.guarantee();
        }
        let index = if harmful { *harmful_count } else { finding.evidence.len() };
        *harmful_count += usize::from(harmful);
        if index >= if harmful { self.sample_size } else { EVIDENCE_CAP } {
            return;
        }
        let Draft { sentence, mut proof, causes } = draft();
        if harmful {
            finding.cause_sets.insert(causes);
        }
        if index < EVIDENCE_CAP {
            proof.sort_unstable();
            proof.dedup();
            let proof = proof.into_iter().filter_map(|seq| self.facts.cite(seq)).collect();
            finding.evidence.insert(index, Evidence { sentence, records: ids.collect(), proof });
            finding.evidence.truncate(EVIDENCE_CAP);
        }
    }

    /// Takes over anomalies of other kinds, which were sought apart.
    pub fn adopt(&mut self, other: Self) {
        self.found.extend(other.found);
        self.doubts.extend(other.doubts);
    }

    /// Notes why a guarantee, or with `None` every guarantee, cannot count as held.
    pub fn doubt(&mut self, guarantee: Option<Guarantee>, reason: String) {
        self.doubts.push((guarantee, reason));
    }

    pub fn doubts(&self, guarantee: Guarantee) -> bool {
        self.doubts.iter().any(|(doubted, _)| doubted.is_none_or(|doubted| doubted == guarantee))
    }

    pub fn breaks(&self, guarantee: Guarantee) -> bool {
        self.found.values().any(|(finding, _)| finding.breaks == Some(guarantee))
    }

    /// The anomalies, and the reasons for doubt about what is not broken anyway.
    pub fn finish(self) -> (BTreeMap<Anomaly, Finding>, Vec<String>) {
        let open =
            self.doubts.iter().filter(|(about, _)| !about.is_some_and(|one| self.breaks(one)));
        let mut seen = BTreeSet::new();
        let reasons =
            open.map(|(_, reason)| reason).filter(|it| seen.insert(*it)).cloned().collect();
        let tidy = |(kind, (mut finding, _)): (Anomaly, (Finding, usize))| {
            finding.records.sort_unstable();
            finding.records.dedup();
            (kind, finding)
        };
        (self.found.into_iter().map(tidy).collect(), reasons)
    }
}
