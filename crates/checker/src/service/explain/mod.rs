//! Finds the cause of one violation in the requests and faults that concern its record.
//!
//! Only a bounded sample of violations is explained, so these functions may scan the trace. None
//! affects a count or a status.

mod counts;
mod loss;
mod repeat;

pub(super) use counts::{explain_high_count, explain_low_count};
pub(super) use loss::explain_loss;
pub(super) use repeat::explain_repeat;

use super::inputs::Input;
use super::trace::{Commit, Fault, Fetch, Produce};
use super::{Cause, Context};
use crate::facts::{Process, Seq};
use crate::findings::Draft;
use crate::history::{Action, Exit, Offset, Outcome, ProcessId};
use crate::table::Id;

/// The nemesis that sends one input at a time, and interrupts it at each dependency request.
const CRASH_AT_DEPENDENCY: &str = "crash-at-dependency";

pub(super) struct Explanation {
    pub cause: Cause,
    pub evidence: Draft,
}

impl Explanation {
    fn new(cause: Cause, evidence: Draft) -> Self {
        Self { cause, evidence }
    }

    pub fn prepend(self, subject: Draft) -> Self {
        Self { evidence: subject.then("; ", self.evidence), ..self }
    }
}

/// Returns whether the whole life of `input` was free of faults and exits.
fn is_undisturbed(context: &Context, input: &Input) -> bool {
    let trace = &context.trace;
    let has_no_fault = trace.faults.is_empty() || context.view.header.nemesis == "none";
    let is_after_faults = trace.healed.is_some_and(|healed| healed < input.sent);
    let has_failed =
        trace.stops.iter().any(|(seq, _, how)| *seq > input.sent && *how == Exit::Failed);
    (has_no_fault || is_after_faults) && !has_failed
}

/// Returns whether the service loses inputs regardless of faults. Losses after healing do not show
/// that by themselves, since a fault can leave a service broken.
pub(super) fn are_losses_systematic<'a>(
    context: &Context,
    mut lost: impl Iterator<Item = &'a Input> + Clone,
) -> bool {
    let first_fault = context.trace.faults.first();
    let precedes_faults = |input: &Input| first_fault.is_none_or(|fault| input.sent < fault.seq);
    lost.clone().any(|input| is_undisturbed(context, input))
        && (context.view.header.nemesis == "none" || lost.any(precedes_faults))
}

pub(super) fn explain_aborted_read(context: &Context, input: &Input) -> Explanation {
    let facts = context.view.facts;
    let txn = facts.sends_of(input.record).find_map(|send| facts.sends[send].txn);
    let aborted = Draft::new(format!("the transaction that wrote record {} was aborted", input.id))
        .citing([txn.and_then(|txn| facts.txns[txn].ended)]);
    let (cause, level) = match context.trace.settings.is_read_committed {
        Some(true) => (Cause::Undetermined, "although it uses read_committed"),
        Some(false) | None => (Cause::ReadUncommitted, "with read_uncommitted"),
    };
    let fetch = context
        .trace
        .find_fetches(input.position)
        .first()
        .map(|fetch| context.describe_fetch(fetch).then(" ", Draft::new(level)));
    Explanation::new(cause, aborted.then(", and ", fetch))
}

fn explain_mismatch() -> Explanation {
    Explanation::new(Cause::OutputMismatch, Draft::new("no fault or failed request explains that"))
}

/// Clauses that several explanations share.
impl Context<'_> {
    fn find_process(&self, id: ProcessId) -> Option<(Id<Process>, &Process)> {
        self.view.facts.processes.iter().find(|(_, process)| process.id == id)
    }

    /// Returns the instance and the process of `fetch`. Later clauses name only the process.
    fn format_consumer(&self, fetch: &Fetch) -> String {
        match self.find_process(fetch.process) {
            Some((process, _)) => self.view.process(process),
            None => format!("process {}", fetch.process),
        }
    }

    fn describe_fetch(&self, fetch: &Fetch) -> Draft {
        Draft::new(format!("{} fetched it", self.format_consumer(fetch))).citing([fetch.seq])
    }

    fn describe_commit(&self, commit: &Commit) -> Draft {
        let process = commit.process;
        Draft::new(format!("process {process} committed offset {}", commit.offset))
            .citing([commit.seq, commit.applied])
    }

    fn describe_produce(&self, produce: &Produce) -> Draft {
        let (process, broker) = (produce.process, produce.broker);
        let write = match Some(produce.topic) == self.service.dead_letter_topic {
            true => format!("the dead-letter write of process {process}"),
            false => format!("the write of process {process}"),
        };
        let sentence = match (produce.outcome, produce.error) {
            (_, Some(error)) => format!("broker {broker} answered {write} with {error}"),
            (Outcome::Ok, None) if self.trace.settings.acks == Some(0) => {
                format!("{write} was sent to broker {broker} with acks=0")
            }
            (Outcome::Ok, None) => format!("broker {broker} acknowledged {write}"),
            (Outcome::Failed, None) => format!("{write} never reached broker {broker}"),
            (Outcome::Unknown, None) => format!("{write} got no response from broker {broker}"),
        };
        Draft::new(sentence).citing([produce.seq])
    }

    /// Describes how `process` ended, if it was killed or exited on an error.
    fn describe_crash(&self, process: ProcessId) -> Option<Draft> {
        let stop = self.trace.stops.iter().find(|(_, stopped, _)| *stopped == process);
        let kill = self.trace.find_process_fault(process, &[Action::Crash]).map(|fault| fault.seq);
        let (seq, verb) = match (kill, stop) {
            (Some(seq), _) if self.view.header.nemesis == CRASH_AT_DEPENDENCY => {
                (seq, "was killed at a dependency request")
            }
            (Some(seq), _) | (None, Some(&(seq, _, Exit::Killed))) => (seq, "was killed"),
            (None, Some(&(seq, _, Exit::Failed))) if self.find_shutdown(process).is_none() => {
                (seq, "exited with an error")
            }
            (None, _) => return None,
        };
        Some(Draft::new(format!("process {process} {verb}")).citing([seq]))
    }

    fn find_shutdown(&self, process: ProcessId) -> Option<Seq> {
        let actions = [Action::Terminate, Action::Leave];
        self.trace.find_process_fault(process, &actions).map(|fault| fault.seq)
    }

    fn describe_shutdown(&self, process: ProcessId) -> Option<Draft> {
        let seq = self.find_shutdown(process)?;
        Some(Draft::new(format!("process {process} was sent SIGTERM")).citing([seq]))
    }

    /// Describes what could revoke the partitions of a live `process`: its own stall, or else the
    /// change of membership nearest to `near`.
    fn describe_rebalance(&self, process: ProcessId, near: Seq) -> Option<Draft> {
        let (_, row) = self.find_process(process)?;
        let stall = self.trace.find_process_fault(process, &[Action::Stall]).map(|fault| fault.seq);
        let triggers = self.trace.faults.iter().filter_map(|fault| {
            let is_own = fault.process == Some(process);
            let sentence = match (fault.action, is_own) {
                (Action::Stall, true) => {
                    format!("process {process} was frozen and lost its partitions")
                }
                (Action::Join | Action::Wake, false) => "another member joined the group".into(),
                (Action::Leave | Action::Terminate | Action::Stall | Action::Crash, false) => {
                    "another member left the group".into()
                }
                _ => return None,
            };
            let is_alive = row.started < Some(fault.seq)
                && row.stopped.is_none_or(|(stopped, _)| fault.seq < stopped);
            is_alive.then_some((fault.seq, sentence))
        });
        let (seq, sentence) = triggers
            .min_by_key(|(seq, _)| (Some(*seq) != stall, seq.index().abs_diff(near.index())))?;
        Some(Draft::new(sentence).citing([seq]))
    }

    /// Describes what made `process` give up its partitions, at about the time of `near`.
    fn describe_interruption(&self, process: ProcessId, near: Seq) -> Option<Draft> {
        self.describe_crash(process)
            .or_else(|| self.describe_rebalance(process, near))
            .or_else(|| self.describe_shutdown(process))
    }

    /// Describes a failure of a dependency that overlaps `interval`.
    fn describe_dependency_fault(&self, interval: (Seq, Option<Seq>)) -> Option<Draft> {
        let (starts, ends) = ([Action::DependencyDown], [Action::DependencyUp]);
        if let Some(outage) = self.trace.find_overlapping_fault(&starts, &ends, interval) {
            return Some(Draft::new("requests to a dependency were failing").citing([outage.seq]));
        }
        let is_lost_response = |fault: &&Fault| {
            self.view.header.nemesis == CRASH_AT_DEPENDENCY
                && fault.action == Action::LoseResponse
                && fault.seq > interval.0
                && interval.1.is_none_or(|end| fault.seq < end)
        };
        let fault = self.trace.faults.iter().find(is_lost_response)?;
        Some(Draft::new("the response of a dependency was lost").citing([fault.seq]))
    }

    /// Describes a fault that overlaps `interval` and makes Produce requests fail or time out.
    fn describe_write_fault(&self, interval: (Seq, Option<Seq>)) -> Option<Draft> {
        use Action::*;
        let faults: [(&[Action], &[Action], &str); 5] = [
            (&[RejectWrites], &[AcceptWrites], "the topic was rejecting writes"),
            (&[Kill], &[Restart], "a broker was down"),
            (&[Pause], &[Resume], "a broker was paused"),
            (&[Isolate, Cut], &[Heal], "a broker was isolated"),
            (&[LoseRequest, LoseResponse], &[], "a request or its response was lost"),
        ];
        faults.into_iter().find_map(|(starts, ends, sentence)| {
            let fault = self.trace.find_overlapping_fault(starts, ends, interval)?;
            let is_at_dependency = self.view.header.nemesis == CRASH_AT_DEPENDENCY;
            (!is_at_dependency).then(|| Draft::new(sentence).citing([fault.seq]))
        })
    }

    /// Returns the line, the process and the offset of a reset that skipped `input`.
    fn find_offset_reset(&self, input: &Input) -> Option<(Seq, ProcessId, Offset)> {
        let (trace, (partition, offset)) = (&self.trace, input.position?);
        let commit = trace.find_commit_past(input.position);
        let mut resets =
            trace.resets.iter().filter(|(_, _, reset, _)| *reset == partition).peekable();
        resets.peek()?;
        let reset = resets.find(|(seq, _, _, start)| {
            *start > offset && commit.is_none_or(|it| it.applied > *seq)
        });
        // Some frameworks commit the position that they were reset to before they fetch from it.
        let initial_commit = commit.filter(|commit| {
            let mut commits = trace.iter_commits().filter(|(committed, _)| *committed == partition);
            commits.next().is_some_and(|(_, first)| first.seq == commit.seq)
                && trace.find_fetches(input.position).iter().all(|it| it.process != commit.process)
        });
        let reset = reset.map(|&(seq, process, _, start)| (seq, process, start));
        reset.or(initial_commit.map(|commit| (commit.seq, commit.process, commit.offset)))
    }

    /// Explains an input that a consumer skipped because its partition had no committed offset.
    fn explain_offset_reset(&self, input: &Input) -> Option<Explanation> {
        let (seq, process, start) = self.find_offset_reset(input)?;
        let (partition, _) = input.position?;
        let mut earlier_faults = self.trace.faults.iter().filter(|fault| fault.seq < seq);
        let added = earlier_faults.find(|fault| fault.action == Action::AddPartitions);
        let fetches = self.trace.find_fetches(input.position);
        let trigger = match (fetches.last(), added) {
            (Some(fetch), _) => {
                let interruption = self.describe_interruption(fetch.process, seq);
                Some(self.describe_fetch(fetch).then(", and ", interruption))
            }
            (None, Some(fault)) => Some(Draft::new("partitions were added").citing([fault.seq])),
            (None, None) => None,
        };
        let reset = Draft::new(format!(
            "process {process} found no committed offset for partition {partition}, and started at \
             offset {start}"
        ));
        let evidence = Draft::join("; ", [trigger, Some(reset.citing([seq]))]);
        Some(Explanation::new(Cause::OffsetResetLatest, evidence))
    }

    /// Returns why a write that the producer considered delivered is not in the log.
    fn get_lost_write_cause(&self) -> Cause {
        match self.trace.settings.acks {
            Some(0) => Cause::Acks0,
            Some(1) => Cause::Acks1,
            _ => Cause::AcknowledgedWriteLost,
        }
    }
}
