//! What a workload promised, and which violations are excused. The checker's rules never read it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Guarantee;
use crate::{Anomaly, AnomalyCause};

/// What decides the exit code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expectations {
    /// Must hold, unless excused below.
    pub promises: BTreeSet<Guarantee>,
    /// Must break, and is excused.
    pub breaks: BTreeSet<Guarantee>,
    /// Is excused, and need not break.
    pub may_break: BTreeSet<Guarantee>,
    /// Limits the excuse of each guarantee that one of them names to the violations that they match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excuses: Vec<Excuse>,
}

/// Matches violations of `guarantees`. An empty `anomalies` or `causes` matches any.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Excuse {
    pub guarantees: BTreeSet<Guarantee>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub anomalies: BTreeSet<Anomaly>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub causes: BTreeSet<AnomalyCause>,
}

impl Excuse {
    /// Whether it matches an occurrence of `anomaly` for which the history shows `causes`.
    pub fn matches(&self, anomaly: Anomaly, causes: &BTreeSet<AnomalyCause>) -> bool {
        (self.anomalies.is_empty() || self.anomalies.contains(&anomaly))
            && (self.causes.is_empty() || !self.causes.is_disjoint(causes))
    }
}
