//! Holds a verdict against what its workload promised.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Status, Verdict};
use crate::history::{Excuse, Expectations, Guarantee, Header, Stage};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgement {
    /// Promises that broke with no excuse.
    pub broken: BTreeSet<Guarantee>,
    /// Promises that are unknown or untested.
    pub unproved: BTreeSet<Guarantee>,
    /// Expected breaks that did not show.
    pub missing: BTreeSet<Guarantee>,
    pub conclusion: Conclusion,
}

/// Ordered from best to worst, so that `max` concludes a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    /// Every promise held, and every expected break showed.
    Passed,
    /// See the judgement's `unproved` and `missing`, and the verdict's `reasons`.
    Inconclusive,
    /// A promise broke.
    Failed,
}

impl Conclusion {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Inconclusive => 3,
        }
    }
}

pub fn judge(header: &Header, verdict: &Verdict) -> Judgement {
    let expected = &header.expectations;
    let (mut broken, mut unproved) = (BTreeSet::new(), BTreeSet::new());
    for promise in promises(header, verdict) {
        for part in promise.parts() {
            let excused = is_excused(expected, verdict, promise, *part);
            match verdict.status(*part) {
                Status::Broken if !excused => broken.insert(promise),
                Status::Unknown | Status::Untested => unproved.insert(promise),
                Status::Broken | Status::Held => false,
            };
        }
    }
    unproved.retain(|promise| !broken.contains(promise));
    let absent = |guarantee: &Guarantee| {
        let promise = *guarantee;
        let mut parts = promise.parts().iter();
        !parts.any(|part| match_violations(expected, verdict, promise, *part).contains(&true))
    };
    let missing: BTreeSet<_> = expected.breaks.iter().copied().filter(absent).collect();

    let conclusion = if !broken.is_empty() {
        Conclusion::Failed
    } else if unproved.is_empty() && missing.is_empty() && trial_counts(header, verdict) {
        Conclusion::Passed
    } else {
        Conclusion::Inconclusive
    };
    Judgement { broken, unproved, missing, conclusion }
}

fn promises(header: &Header, verdict: &Verdict) -> Vec<Guarantee> {
    if header.imported {
        let tested = |guarantee: &Guarantee| verdict.status(*guarantee) != Status::Untested;
        Guarantee::ALL.into_iter().filter(tested).collect()
    } else if header.beyond_kafka {
        Vec::new()
    } else {
        header.expectations.promises.iter().copied().collect()
    }
}

/// Whether `expected` excuses every violation of `part`, which is `promise` or one half of it.
pub fn is_excused(
    expected: &Expectations,
    verdict: &Verdict,
    promise: Guarantee,
    part: Guarantee,
) -> bool {
    let is_listed = |set: &BTreeSet<Guarantee>| set.contains(&promise) || set.contains(&part);
    (is_listed(&expected.breaks) || is_listed(&expected.may_break))
        && !match_violations(expected, verdict, promise, part).contains(&false)
}

/// For each kind of violation of `part`, whether it has an anomaly and a cause that `expected`
/// names for `part` or `promise`. If it names none, every violation matches.
fn match_violations(
    expected: &Expectations,
    verdict: &Verdict,
    promise: Guarantee,
    part: Guarantee,
) -> Vec<bool> {
    let applies = |it: &&Excuse| it.guarantees.contains(&promise) || it.guarantees.contains(&part);
    let excuses: Vec<_> = expected.excuses.iter().filter(applies).collect();
    let mut matches = Vec::new();
    for (anomaly, finding) in verdict.causes(part) {
        if excuses.is_empty() {
            matches.push(true);
            continue;
        }
        let cause_sets = finding.cause_sets.iter();
        matches
            .extend(cause_sets.map(|causes| excuses.iter().any(|it| it.matches(anomaly, causes))));
    }
    matches
}

/// Even a trial that promises nothing must have taken place. Past what Kafka claims to survive,
/// neither the cluster nor the clients need come back.
fn trial_counts(header: &Header, verdict: &Verdict) -> bool {
    let needed: &[Stage] = if header.beyond_kafka {
        &[Stage::FlowedBefore, Stage::Landed]
    } else {
        &[Stage::FlowedBefore, Stage::Landed, Stage::Healed, Stage::ReadBack]
    };
    let traffic = verdict.tally.acknowledged > 0 || header.imported;
    traffic && !verdict.cut_off && !needed.iter().any(|stage| verdict.unproved.contains(stage))
}
