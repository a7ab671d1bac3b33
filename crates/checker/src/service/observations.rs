//! What a trial showed of a service, apart from its verdicts.

use serde::{Deserialize, Serialize};

use super::inputs::Input;
use super::{Cause, Context, Diagnoses};
use crate::history::{Event, ObservedSettings, Outcome, ServiceEvent};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Observations {
    pub settings: ObservedSettings,
    /// Absent if the service committed no offset.
    pub commit_order: Option<CommitOrder>,
    pub skipped_timers: Vec<SkippedTimer>,
    pub coverage: Vec<CoveragePoint>,
}

/// When a service commits an input's offset. The maximum over several trials describes them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitOrder {
    /// It commits, but its Produce requests do not show when it wrote each input's result.
    Unobserved,
    InTransaction,
    AfterOutput,
    /// At least one commit covered an input whose output was not yet acknowledged.
    BeforeOutput,
}

/// A timer that production would have waited for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SkippedTimer {
    pub timer: String,
    pub timeout_ms: u64,
}

/// A fault point that was tried or, with the reason in `detail`, one that was not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoveragePoint {
    pub is_tested: bool,
    pub detail: String,
}

pub(super) fn collect_observations(context: &Context, diagnoses: &Diagnoses) -> Observations {
    let mut observations = Observations {
        settings: context.trace.settings.clone(),
        commit_order: find_commit_order(context, diagnoses),
        ..Observations::default()
    };
    for (_, event) in &context.view.facts.notes {
        match *event {
            Event::Service(ServiceEvent::TimerSkipped { ref timer, timeout_ms }) => {
                observations.skipped_timers.push(SkippedTimer { timer: timer.clone(), timeout_ms });
            }
            Event::Service(ServiceEvent::Coverage { is_tested, ref detail }) => {
                observations.coverage.push(CoveragePoint { is_tested, detail: detail.clone() });
            }
            _ => {}
        }
    }
    observations
}

fn find_commit_order(context: &Context, diagnoses: &Diagnoses) -> Option<CommitOrder> {
    let trace = &context.trace;
    trace.iter_commits().next()?;
    let is_blamed = diagnoses.values().any(|diagnosis| {
        use Cause::{CommitBeforeOutput, CommitOnShutdown, CommitOutOfOrder};
        matches!(diagnosis.cause, CommitBeforeOutput | CommitOnShutdown | CommitOutOfOrder)
    });
    if is_blamed {
        return Some(CommitOrder::BeforeOutput);
    }
    if trace.iter_commits().all(|(_, commit)| commit.is_transactional) {
        return Some(CommitOrder::InTransaction);
    }
    // Without acknowledgements, a write and a later commit can reach the wire in either order.
    if trace.settings.acks == Some(0) {
        return Some(CommitOrder::Unobserved);
    }
    let find_order = |input: &Input| {
        let (commit, produces) =
            (trace.find_commit_past(input.position)?, trace.get_produces(input.id));
        let write = produces.iter().find(|it| it.outcome == Outcome::Ok).or(produces.first())?;
        Some(match commit.applied < write.seq {
            true => CommitOrder::BeforeOutput,
            false => CommitOrder::AfterOutput,
        })
    };
    context.inputs.iter().filter_map(find_order).max().or(Some(CommitOrder::Unobserved))
}
