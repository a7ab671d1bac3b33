//! Claims about Kafka as conditions on recorded trials, and the known causes of disagreements.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};

use crate::history::{Guarantee, Settings};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claims {
    #[serde(rename = "claim")]
    pub claims: Vec<Claim>,
    /// By workload, the settings that a trial must have had to count for a claim.
    #[serde(default)]
    pub premises: BTreeMap<String, Settings>,
    #[serde(default, rename = "recommendation")]
    pub recommendations: Vec<Recommendation>,
    #[serde(default, rename = "finding")]
    pub findings: Vec<Finding>,
}

/// A change that should protect `guarantee`. A report shows it only if `unsafe_workload` broke that
/// guarantee, and takes the outcome of the change from the trials of `safe_workload`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recommendation {
    /// What `unsafe_workload` stands for, such as `A producer with acks=1`.
    pub subject: String,
    pub guarantee: Guarantee,
    pub unsafe_workload: String,
    pub because: String,
    pub change: String,
    pub safe_workload: String,
}

/// A defect of Kafka or a client. A report shows it only if `workload` broke `guarantee` under
/// `nemesis`, without breaking a promise.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finding {
    pub title: String,
    pub reference: Option<String>,
    pub remedy: String,
    pub guarantee: Guarantee,
    pub client: Option<String>,
    pub workload: String,
    pub nemesis: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub id: String,
    pub topic: String,
    pub says: String,
    #[serde(default, rename = "condition")]
    pub conditions: Vec<Condition>,
    #[serde(default, rename = "cost")]
    pub comparisons: Vec<Comparison>,
}

/// What must be true of each of `workloads` under each of `nemeses`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub workloads: Vec<String>,
    pub nemeses: Vec<String>,
    /// Must hold in every cell.
    #[serde(default)]
    pub holds: Vec<Property>,
    /// Must break in every cell.
    #[serde(default)]
    pub breaks: Vec<Property>,
    /// Must break in some cell. Never seeing it refutes nothing.
    #[serde(default)]
    pub can_break: Vec<Property>,
    /// One of these must break what `holds` names, under the same nemesis.
    #[serde(default)]
    pub weaker: Vec<String>,
}

/// What must be true of each setup of the benchmark, compared with the one before it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    /// As the cost table names them.
    pub setups: Vec<String>,
    pub measure: Measure,
    pub trend: Trend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Throughput,
    P50,
    P99,
}

impl Measure {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Throughput => "throughput",
            Self::P50 => "p50 latency",
            Self::P99 => "p99 latency",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trend {
    Rises,
    Falls,
    /// Stays above this share of the figure before.
    Keeps(f64),
}

/// Something that a trial can show to have held or broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged, try_from = "String")]
pub enum Property {
    Guarantee(Guarantee),
    Fact(Fact),
}

/// What some claims turn on, though no workload promises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    /// A paused follower left the ISR before it resumed.
    FollowerDropped,
    /// A record sent while a follower was paused was acknowledged before it resumed.
    WritesGoOn,
    /// No record of an aborted transaction is in the log at the end.
    AbortsLeaveNothing,
    /// A transaction that was open when its producer crashed, stalled or was replaced was aborted.
    RolledBack,
    /// Successive holders of a transactional id were given the same producer id.
    ProducerIdKept,
}

impl From<Guarantee> for Property {
    fn from(guarantee: Guarantee) -> Self {
        Self::Guarantee(guarantee)
    }
}

impl TryFrom<String> for Property {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let source = || IntoDeserializer::<value::Error>::into_deserializer(name.as_str());
        Guarantee::deserialize(source()).map(Self::Guarantee).or_else(|as_guarantee| {
            let as_fact = Fact::deserialize(source()).map(Self::Fact);
            as_fact.map_err(|as_fact| format!("{as_guarantee}; or, as a fact: {as_fact}"))
        })
    }
}

impl fmt::Display for Property {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl Claims {
    /// The claims in `path`, or the built-in ones.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        load(path, include_str!("../../claims.toml"), Self::parse)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let parsed: Self = toml::from_str(text)?;
        let mut ids = BTreeSet::new();
        for claim in &parsed.claims {
            ensure!(ids.insert(&claim.id), "two claims have the id {:?}", claim.id);
            claim.validate().with_context(|| format!("claim {:?}", claim.id))?;
        }
        Ok(parsed)
    }
}

impl Claim {
    /// A claim that asks for nothing would be confirmed by no evidence at all.
    fn validate(&self) -> Result<()> {
        ensure!(
            self.conditions.is_empty() != self.comparisons.is_empty(),
            "it needs either [[claim.condition]] or [[claim.cost]]"
        );
        for condition in &self.conditions {
            let Condition { workloads, nemeses, holds, breaks, can_break, weaker } = condition;
            ensure!(
                !workloads.is_empty() && !nemeses.is_empty(),
                "a condition needs a workload and a nemesis"
            );
            ensure!(
                holds.len() + breaks.len() + can_break.len() > 0,
                "a condition needs `holds`, `breaks` or `can_break`"
            );
            ensure!(weaker.is_empty() || !holds.is_empty(), "`weaker` needs `holds`");
        }
        let compares = |comparison: &Comparison| comparison.setups.len() >= 2;
        ensure!(self.comparisons.iter().all(compares), "a cost needs two setups to compare");
        Ok(())
    }
}

/// Why the embedded broker and Kafka differ where they do.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Causes {
    #[serde(default, rename = "cause")]
    causes: Vec<Cause>,
}

/// An empty list covers everything.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Cause {
    #[serde(default)]
    workloads: Vec<String>,
    #[serde(default)]
    nemeses: Vec<String>,
    #[serde(default)]
    guarantees: Vec<Guarantee>,
    because: String,
}

impl Causes {
    /// The causes in `path`, or the built-in ones.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        load(path, include_str!("../../causes.toml"), |text| Ok(toml::from_str(text)?))
    }

    pub fn of(&self, workload: &str, nemesis: &str, guarantee: Guarantee) -> Option<&str> {
        fn covers<T: PartialEq<U>, U: ?Sized>(list: &[T], wanted: &U) -> bool {
            list.is_empty() || list.iter().any(|item| item == wanted)
        }
        let fits = |cause: &&Cause| {
            covers(&cause.workloads, workload)
                && covers(&cause.nemeses, nemesis)
                && covers(&cause.guarantees, &guarantee)
        };
        self.causes.iter().find(fits).map(|cause| cause.because.as_str())
    }
}

fn load<T>(path: Option<&Path>, built_in: &str, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    let Some(path) = path else { return parse(built_in) };
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(&text).with_context(|| path.display().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::{Entry, Nemesis, Workload};

    const HEAD: &str = "[[claim]]\nid = 'A'\ntopic = 't'\nsays = 's'\n";

    fn error(rest: &str) -> String {
        format!("{:#}", Claims::parse(&format!("{HEAD}{rest}")).unwrap_err())
    }

    #[test]
    fn the_built_in_files_are_valid() {
        let ids: BTreeSet<_> =
            Claims::load(None).unwrap().claims.into_iter().map(|c| c.id).collect();
        for (letter, last) in [('P', 14), ('C', 7), ('T', 12), ('X', 2)] {
            assert!((1..=last).all(|number| ids.contains(&format!("{letter}{number}"))));
        }
        Causes::load(None).unwrap();
    }

    #[test]
    fn the_built_in_files_name_only_built_in_workloads_and_nemeses() {
        let (claims, causes) = (Claims::load(None).unwrap(), Causes::load(None).unwrap().causes);
        let (mut workloads, mut nemeses) = (Vec::from_iter(claims.premises.keys()), Vec::new());
        for condition in claims.claims.iter().flat_map(|claim| &claim.conditions) {
            workloads.extend(condition.workloads.iter().chain(&condition.weaker));
            nemeses.extend(&condition.nemeses);
        }
        let recommendations = claims.recommendations.iter();
        workloads.extend(recommendations.flat_map(|it| [&it.unsafe_workload, &it.safe_workload]));
        workloads.extend(claims.findings.iter().map(|finding| &finding.workload));
        nemeses.extend(claims.findings.iter().map(|finding| &finding.nemesis));
        workloads.extend(causes.iter().flat_map(|cause| &cause.workloads));
        nemeses.extend(causes.iter().flat_map(|cause| &cause.nemeses));
        for (mut unknown, known) in [(workloads, Workload::names()), (nemeses, Nemesis::names())] {
            unknown.retain(|name| !known.contains(name));
            assert!(unknown.is_empty(), "{unknown:?}");
        }
    }

    #[test]
    fn a_claim_cannot_store_its_answer() {
        let message = error("verdict = 'confirmed'");
        assert!(message.contains("line 5") && message.contains("`verdict`"), "{message}");
    }

    #[test]
    fn a_claim_must_ask_for_something() {
        assert!(error("").contains("either"));
        let empty = "[[claim.condition]]\nworkloads = ['w']\nnemeses = ['n']";
        assert!(error(empty).contains("needs `holds`"));
    }

    #[test]
    fn an_unknown_property_lists_the_known_ones() {
        let message = error("[[claim.condition]]\nworkloads = []\nnemeses = []\nholds = ['x']");
        assert!(message.contains("at-least-once") && message.contains("rolled-back"), "{message}");
    }

    #[test]
    fn a_cause_covers_only_what_it_names() {
        let causes: Causes = toml::from_str("[[cause]]\nnemeses = ['n']\nbecause = 'b'").unwrap();
        assert_eq!(causes.of("w", "n", Guarantee::Live), Some("b"));
        assert_eq!(causes.of("w", "other", Guarantee::Live), None);
    }
}
