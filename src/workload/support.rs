//! Decides whether a client library can run a workload under a nemesis.

use crate::catalogue::{
    self, ClientFault, CommitStyle, Fault, Nemesis, OffsetRoute, Pattern, Step, Workload, Writer,
};
use crate::client::{Library, Side};

/// Why a workload cannot be planned.
#[derive(Debug, thiserror::Error)]
pub enum PlanningError {
    #[error(transparent)]
    Invalid(#[from] catalogue::Error),
    /// The library lacks a setting, a call or a feature that the trial needs.
    #[error("{0}")]
    Unsupported(String),
    /// An external cluster lacks an API or brokers that the trial needs.
    #[error("{0}")]
    UnsupportedByCluster(String),
    #[error("{0}")]
    AdapterFailed(String),
}

impl From<PlanningError> for catalogue::Error {
    fn from(error: PlanningError) -> Self {
        match error {
            PlanningError::Invalid(error) => error,
            other => Self::at("--client", other),
        }
    }
}

/// Whether librdkafka writes the workload's input, so that `library` is tested only as a reader.
/// A `consume` workload needs an idempotent producer, which some libraries lack.
pub(super) fn has_harness_writer(workload: &Workload, library: &Library) -> bool {
    workload.application.writer == Writer::Harness
        || (workload.pattern == Pattern::Consume && !library.get_client().is_primary())
}

/// Whether `nemesis` corrupts transactions, so that their reader is not what a verdict is about.
pub(super) fn corrupts_transactions(nemesis: &Nemesis) -> bool {
    nemesis.holds_transactions()
        || list_client_faults(nemesis).any(|it| matches!(it, ClientFault::DelayEndTxn { .. }))
}

/// Fails if `library` lacks a call or a feature that the workload or the nemesis uses.
pub(super) fn check_capabilities(
    workload: &Workload,
    nemesis: &Nemesis,
    library: &Library,
) -> Result<(), PlanningError> {
    let (pattern, application) = (workload.pattern, &workload.application);
    let is_writer = !has_harness_writer(workload, library);
    let commit = (pattern == Pattern::Consume).then_some(application.commit);
    let offsets = (pattern == Pattern::Transform).then_some(application.offsets);
    let rewinds = offsets.is_some() && application.rewind;
    let commits = offsets == Some(OffsetRoute::Outside)
        || matches!(
            commit,
            Some(CommitStyle::Before | CommitStyle::After | CommitStyle::AfterBatch)
        );
    let has_fault =
        |predicate: fn(&ClientFault) -> bool| list_client_faults(nemesis).any(predicate);
    let suspends_reader =
        nemesis.adds_partitions() || has_fault(|it| matches!(it, ClientFault::StallReader { .. }));
    let requirements = [
        ("send", is_writer),
        ("transactions", is_writer && pattern.has_transactions()),
        ("subscribe", pattern.has_group()),
        ("assign", application.reader || matches!(pattern, Pattern::Transact | Pattern::Mix)),
        ("send_offsets", offsets.is_some_and(|route| route != OffsetRoute::Outside)),
        ("commit", commits),
        ("commit_result", commit == Some(CommitStyle::Before)),
        ("seek", rewinds || commit == Some(CommitStyle::Before)),
        ("committed", rewinds),
        ("store", commit == Some(CommitStyle::Store)),
        ("set_paused", suspends_reader && !pattern.has_group()),
        ("end_txn_retry", has_fault(|it| matches!(it, ClientFault::DelayEndTxn { .. }))),
        ("stall_detection", has_fault(|it| matches!(it, ClientFault::StallConsumer))),
    ];
    let is_missing =
        |(name, is_required): &(&str, bool)| *is_required && !library.has_capability(name);
    if let Some((name, _)) = requirements.into_iter().find(is_missing) {
        return Err(PlanningError::Unsupported(format!("it lacks the capability `{name}`")));
    }
    const METADATA_AGE: &str = "metadata.max.age.ms";
    if nemesis.adds_partitions() && !library.knows(Side::Consumer, METADATA_AGE) {
        return Err(PlanningError::Unsupported(format!("its consumer has no `{METADATA_AGE}`")));
    }
    Ok(())
}

pub(super) fn list_client_faults(nemesis: &Nemesis) -> impl Iterator<Item = &ClientFault> {
    nemesis.steps.iter().filter_map(|scripted| match &scripted.step {
        Step::Fault(Fault::Client(fault)) => Some(fault),
        _ => None,
    })
}
