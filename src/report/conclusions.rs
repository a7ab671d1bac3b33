//! Finds the cells that support each recommendation and finding of the claims file.

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::headline::headlines;
use super::matrix::{self, Configuration};
use crate::catalogue::claims::{Claims, Finding, Recommendation};
use crate::history::Guarantee;

/// A cell of the configuration with this id.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellReference {
    pub configuration: String,
    pub workload: String,
    pub nemesis: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestedRecommendation {
    pub recommendation: Recommendation,
    /// A cell in which the unsafe workload broke the guarantee.
    pub example: CellReference,
    /// The ids of the configurations that ran the safe workload with its premises.
    pub safe_configurations: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindingEvidence {
    pub title: String,
    pub reference: Option<String>,
    pub remedy: String,
    pub guarantee: Guarantee,
    pub example: CellReference,
}

impl CellReference {
    fn new(configuration: &Configuration, cell: &Cell) -> Self {
        Self {
            configuration: configuration.id.clone(),
            workload: cell.workload.clone(),
            nemesis: cell.nemesis.clone(),
        }
    }
}

/// Returns the recommendations whose unsafe workload broke in the first configuration.
pub(super) fn match_recommendations(
    claims: &Claims,
    configurations: &[Configuration],
) -> Vec<TestedRecommendation> {
    let Some(first) = configurations.first() else { return Vec::new() };
    let headlines = headlines(first, false);
    let match_recommendation = |recommendation: &Recommendation| {
        let Recommendation { unsafe_workload, safe_workload, guarantee, .. } = recommendation;
        let headline = headlines.iter().find(|it| it.workload.name == *unsafe_workload)?;
        let example = CellReference::new(first, headline.break_of(*guarantee)?.cell);
        let safe = configurations.iter().filter(|it| meets_premises(claims, it, safe_workload));
        meets_premises(claims, first, unsafe_workload).then(|| TestedRecommendation {
            recommendation: recommendation.clone(),
            example,
            safe_configurations: safe.map(|it| it.id.clone()).collect(),
        })
    };
    claims.recommendations.iter().filter_map(match_recommendation).collect()
}

/// Returns whether `configuration` ran `workload` as the claims file assumes.
fn meets_premises(claims: &Claims, configuration: &Configuration, workload: &str) -> bool {
    let mut premises = claims.premises.get(workload).into_iter().flatten();
    let found = configuration.workloads.iter().find(|it| it.name == workload);
    is_unmodified(configuration)
        && found.is_some_and(|it| premises.all(|(key, value)| it.settings.get(key) == Some(value)))
}

fn is_unmodified(Configuration { subject, .. }: &Configuration) -> bool {
    subject.defect.is_none()
        && !subject.is_external()
        && !subject.overrides.keys().any(|it| matrix::is_workload_setting(it))
}

/// Returns the findings whose cell broke, each with the first configuration in which it did.
pub(super) fn match_findings(
    claims: &Claims,
    configurations: &[Configuration],
) -> Vec<FindingEvidence> {
    let match_in = |finding: &Finding, configuration: &Configuration| {
        let cell = configuration.cell(&finding.workload, &finding.nemesis)?;
        // A broken promise has another cause than the known one, which the workload excuses.
        let is_shown = cell.count(finding.guarantee).broken > 0
            && !cell.broken_promises.contains(&finding.guarantee)
            && finding.client.as_ref().is_none_or(|it| *it == configuration.subject.client)
            && meets_premises(claims, configuration, &finding.workload);
        let Finding { title, reference, remedy, guarantee, .. } = finding.clone();
        let example = CellReference::new(configuration, cell);
        is_shown.then_some(FindingEvidence { title, reference, remedy, guarantee, example })
    };
    let match_finding =
        |finding: &Finding| configurations.iter().find_map(|it| match_in(finding, it));
    claims.findings.iter().filter_map(match_finding).collect()
}
