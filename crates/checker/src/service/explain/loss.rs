//! Why an input has too few results.

use super::{CRASH_AT_DEPENDENCY, Explanation, explain_mismatch, is_undisturbed};
use crate::causes;
use crate::facts::Seq;
use crate::findings::Draft;
use crate::history::{Action, Exit, Outcome, Visibility};
use crate::service::inputs::{INPUT_TOPIC, Input, Sink, find_stored};
use crate::service::trace::{Commit, Fetch, Produce};
use crate::service::{Cause, Context};

/// The requests that concern one lost input.
struct Loss<'a> {
    context: &'a Context<'a>,
    input: &'a Input,
    sink: Sink,
    /// Writes to the dead-letter topic and, if `sink` is the topic, to the output topic.
    produces: Vec<&'a Produce<'a>>,
    /// The first commit past the input.
    commit: Option<&'a Commit>,
    /// The responses that delivered the input before `commit`.
    fetches: Vec<&'a Fetch>,
}

/// With `is_systematic`, the trial also lost inputs that met no fault, so a fault that merely
/// coincides with this loss is not blamed for it.
pub fn explain_loss(
    context: &Context,
    input: &Input,
    sink: Sink,
    is_systematic: bool,
) -> Explanation {
    let loss = Loss::new(context, input, sink);
    let direct = loss
        .explain_lost_input()
        .or_else(|| loss.explain_lost_write())
        .or_else(|| context.explain_offset_reset(input))
        .or_else(|| loss.explain_abort())
        .or_else(|| loss.explain_rejected_write());
    if let Some(explanation) = direct {
        return explanation;
    }
    if is_systematic && (loss.produces.is_empty() || is_undisturbed(context, input)) {
        return explain_mismatch();
    }
    if context.service.has_http_input {
        return loss.explain_http_loss();
    }
    loss.explain_skipped_redelivery()
        .or_else(|| loss.explain_dependency_error())
        .or_else(|| loss.commit.and_then(|commit| loss.explain_commit(commit)))
        .or_else(|| loss.explain_unsent_write())
        .unwrap_or_else(|| Explanation::new(Cause::Undetermined, loss.describe_last_attempt(None)))
}

impl<'a> Loss<'a> {
    fn new(context: &'a Context, input: &'a Input, sink: Sink) -> Self {
        let trace = &context.trace;
        let is_relevant = |produce: &&Produce| {
            sink == Sink::Topic && Some(produce.topic) == context.inputs.output_topic
                || Some(produce.topic) == context.service.dead_letter_topic
        };
        let produces = trace.get_produces(input.id).iter().filter(is_relevant).collect();
        let commit = trace.find_commit_past(input.position);
        let mut fetches = trace.find_fetches(input.position);
        fetches.retain(|fetch| commit.is_none_or(|commit| fetch.seq < commit.applied));
        Self { context, input, sink, produces, commit, fetches }
    }

    /// Returns the fetch that began the last attempt: the committer's, if it has one.
    fn find_last_fetch(&self) -> Option<&'a Fetch> {
        let is_committer =
            |fetch: &&&Fetch| self.commit.is_some_and(|c| c.process == fetch.process);
        self.fetches.iter().rfind(is_committer).or(self.fetches.last()).copied()
    }

    /// Returns the interval from the last delivery of the input to its commit or HTTP response.
    fn get_interval(&self) -> (Seq, Option<Seq>) {
        let start = self.find_last_fetch().map_or(self.input.sent, |fetch| fetch.seq);
        let response = self.input.acknowledged.filter(|_| self.context.service.has_http_input);
        (start, self.commit.map(|commit| commit.applied).or(response))
    }

    /// Describes the last fetch, then `event`, then the commit.
    fn describe_last_attempt(&self, event: Option<Draft>) -> Draft {
        let fetch = self.find_last_fetch().map(|fetch| self.context.describe_fetch(fetch));
        let commit = self.commit.map(|commit| self.context.describe_commit(commit));
        let is_empty = fetch.is_none() && event.is_none() && commit.is_none();
        let nothing = is_empty.then(|| Draft::new("no request of the service concerns it"));
        Draft::join("; ", [fetch, event, commit, nothing])
    }

    fn explain_lost_input(&self) -> Option<Explanation> {
        let view = self.context.view;
        let is_lost = !self.context.service.has_http_input
            && view.read_whole_topic(INPUT_TOPIC)
            && view.copies(self.input.record).next().is_none();
        let evidence = Draft::new("the input topic no longer has it");
        is_lost.then(|| Explanation::new(Cause::InputLost, evidence))
    }

    /// The producer considered more writes delivered than the log has, in any state.
    fn explain_lost_write(&self) -> Option<Explanation> {
        let Context { view, trace, inputs, service } = self.context;
        let is_delivered =
            |produce: &&&Produce| produce.outcome == Outcome::Ok || trace.settings.acks == Some(0);
        let delivered: Vec<_> = self.produces.iter().filter(is_delivered).collect();
        let output_topic = inputs.output_topic.filter(|_| self.sink == Sink::Topic);
        let mut stored_count = 0;
        for topic in [output_topic, service.dead_letter_topic] {
            for state in [Visibility::Committed, Visibility::Aborted] {
                stored_count += find_stored(view.facts, topic, self.input.id, state).len();
            }
        }
        let produce = delivered.last().filter(|_| delivered.len() > stored_count)?;
        let write = self.context.describe_produce(produce);
        let write = match causes::describe_broker_fault(view, produce.broker, produce.seq) {
            Some(fault) => write.then(", ", fault),
            None => {
                let interval = (self.get_interval().0, Some(produce.seq));
                write.then(" while ", self.context.describe_write_fault(interval))
            }
        };
        let evidence = self
            .describe_last_attempt(Some(write))
            .then("; ", Draft::new("the log does not have the write"));
        Some(Explanation::new(self.context.get_lost_write_cause(), evidence))
    }

    /// The last attempt was in a transaction that did not commit.
    fn explain_abort(&self) -> Option<Explanation> {
        let (context, commit) = (self.context, self.commit?);
        let write = self.produces.last().map(|produce| context.describe_produce(produce));
        let own_write = self.produces.last().filter(|it| it.process == commit.process);
        let start = own_write.map_or(self.get_interval().0, |produce| produce.seq);
        let abort = context
            .trace
            .transaction_ends
            .iter()
            .find(|end| end.is_aborted && end.process == commit.process && start < end.seq);
        if let Some(abort) = abort.filter(|abort| abort.seq < commit.applied) {
            let aborted = Draft::new("the transaction was aborted, and it was not written again");
            let event = Draft::join("; ", [write, Some(aborted.citing([abort.seq]))]);
            let evidence = self.describe_last_attempt(Some(event));
            return Some(Explanation::new(Cause::AbortWithoutRewind, evidence));
        }
        let (facts, topic) = (context.view.facts, context.inputs.output_topic);
        let aborted_copies = find_stored(facts, topic, self.input.id, Visibility::Aborted);
        let aborted_copy = aborted_copies.last().filter(|_| own_write.is_some())?;
        let aborted = Draft::new("the log has its output as aborted").citing([*aborted_copy]);
        if commit.is_transactional {
            let evidence = self.describe_last_attempt(write).then("; ", aborted);
            return Some(Explanation::new(Cause::AbortWithoutRewind, evidence));
        }
        let evidence = self
            .describe_last_attempt(write)
            .then(" ", Draft::new("outside the transaction"))
            .then("; ", context.describe_crash(commit.process))
            .then("; ", aborted);
        Some(Explanation::new(Cause::OffsetsOutsideTransaction, evidence))
    }

    /// A broker answered the last write with an error.
    fn explain_rejected_write(&self) -> Option<Explanation> {
        let context = self.context;
        let produce = self.produces.iter().rfind(|produce| produce.outcome != Outcome::Ok)?;
        produce.error?;
        let is_dead_letter = Some(produce.topic) == context.service.dead_letter_topic;
        // A service that exits on the error did not ignore it: an earlier commit is at fault.
        let has_exited = context.describe_crash(produce.process).is_some()
            && self
                .commit
                .is_none_or(|it| it.applied < produce.seq || it.process != produce.process);
        let is_answered_later = self.input.acknowledged > Some(produce.seq);
        let is_ignored = match context.service.has_http_input {
            true => is_answered_later && !self.has_other_result(),
            false => !has_exited,
        };
        let cause =
            if is_dead_letter { Cause::DeadLetterWriteFailed } else { Cause::WriteErrorIgnored };
        let outage = context.describe_dependency_fault(self.get_interval());
        let event = Draft::join("; ", [outage, Some(context.describe_produce(produce))]);
        is_ignored.then(|| Explanation::new(cause, self.describe_last_attempt(Some(event))))
    }

    fn has_other_result(&self) -> bool {
        let other = if self.sink == Sink::Topic { Sink::Store } else { Sink::Topic };
        !self.input.get_results(other).is_empty()
    }

    fn explain_http_loss(&self) -> Explanation {
        let (context, input) = (self.context, self.input);
        let response = Draft::new(match input.acknowledged {
            Some(_) => "the service answered 2xx",
            None => "the request got no 2xx response",
        });
        let write = self.produces.last().map(|produce| context.describe_produce(produce));
        let outage = context.describe_dependency_fault(self.get_interval());
        let mut later_faults = context.trace.faults.iter().filter(|fault| fault.seq > input.sent);
        let exit = later_faults.find_map(|fault| match fault.action {
            Action::Crash => context.describe_crash(fault.process?),
            Action::Terminate => context.describe_shutdown(fault.process?),
            _ => None,
        });
        let (cause, other_result) = if self.has_other_result() {
            let other = if self.sink == Sink::Topic { Sink::Store } else { Sink::Topic };
            let result = Draft::new(format!("{} has its result", other.name()));
            (Cause::DualWrite, Some(result.citing([input.get_results(other)[0]])))
        } else if input.acknowledged.is_none() {
            (Cause::Undetermined, None)
        } else if outage.is_some() && exit.is_none() {
            (Cause::DroppedOnDependencyError, None)
        } else {
            (Cause::AcknowledgedBeforeWrite, None)
        };
        let fault = exit.or(outage).or_else(|| context.describe_write_fault((input.sent, None)));
        Explanation::new(cause, Draft::join("; ", [Some(response), write, fault, other_result]))
    }

    /// One process was interrupted while it handled the input, and its successor wrote nothing.
    fn explain_skipped_redelivery(&self) -> Option<Explanation> {
        let (context, last) = (self.context, self.find_last_fetch()?);
        let earlier =
            self.fetches.iter().rfind(|it| it.seq < last.seq && it.process != last.process)?;
        let attempt = self.produces.last();
        if attempt.is_some_and(|produce| produce.process == last.process) {
            return None;
        }
        // A process also fetches inputs that it never starts on, so redelivery alone shows nothing
        // if the successor can have lost the input by itself.
        let has_started = attempt.is_some() || context.view.header.nemesis == CRASH_AT_DEPENDENCY;
        let has_other_cause = context.describe_interruption(last.process, last.seq).is_some()
            || context.describe_dependency_fault(self.get_interval()).is_some();
        if !has_started && has_other_cause {
            return None;
        }
        let first = attempt.and_then(|it| self.fetches.iter().rfind(|f| f.process == it.process));
        let first = first.unwrap_or(earlier);
        let interruption = context.describe_interruption(first.process, last.seq)?;
        let evidence = context
            .describe_fetch(first)
            .then("; ", attempt.map(|produce| context.describe_produce(produce)))
            .then("; ", interruption)
            .then("; ", self.describe_last_attempt(None))
            .then(" ", self.commit.map(|_| Draft::new("without writing its result")));
        Some(Explanation::new(Cause::InboxNotAtomic, evidence))
    }

    fn explain_dependency_error(&self) -> Option<Explanation> {
        let trace = &self.context.trace;
        let outage = self.context.describe_dependency_fault(self.get_interval())?;
        // A service that exits on the error did not give up on the input: its commit is at fault.
        if let Some(commit) = self.commit
            && trace.stops.iter().any(|(_, id, how)| (*id, *how) == (commit.process, Exit::Failed))
            && !trace
                .iter_commits()
                .any(|(_, it)| it.process == commit.process && it.seq > commit.seq)
        {
            return None;
        }
        let evidence = self.describe_last_attempt(Some(outage));
        Some(Explanation::new(Cause::DroppedOnDependencyError, evidence))
    }

    /// The committer had the input unwritten when it was interrupted.
    fn explain_commit(&self, commit: &Commit) -> Option<Explanation> {
        let (context, process) = (self.context, commit.process);
        let write = self.produces.last().map(|produce| context.describe_produce(produce));
        if context.find_shutdown(process).is_some_and(|shutdown| shutdown < commit.seq) {
            let evidence = self.describe_last_attempt(context.describe_shutdown(process));
            return Some(Explanation::new(Cause::CommitOnShutdown, evidence.then("; ", write)));
        }
        let crash = context.describe_crash(process);
        if crash.is_none()
            && let Some(rebalance) = context.describe_rebalance(process, commit.seq)
        {
            let evidence = self.describe_last_attempt(Some(rebalance)).then("; ", write);
            return Some(Explanation::new(Cause::DroppedOnRevocation, evidence));
        }
        let exit = crash.or_else(|| context.describe_shutdown(process))?;
        let overtaking = self.describe_overtaking(commit);
        let cause =
            if overtaking.is_some() { Cause::CommitOutOfOrder } else { Cause::CommitBeforeOutput };
        let evidence = self
            .describe_last_attempt(overtaking)
            .then(" ", Draft::new("before its result was written"))
            .then("; ", write)
            .then("; ", exit);
        Some(Explanation::new(cause, evidence))
    }

    /// Describes the last input that `commit` covers, if that one was written before the commit.
    fn describe_overtaking(&self, commit: &Commit) -> Option<Draft> {
        let (partition, offset) = self.input.position?;
        let covered = self.context.inputs.iter().filter(|other| {
            other.position.is_some_and(|(other_partition, other_offset)| {
                other_partition == partition
                    && offset < other_offset
                    && other_offset < commit.offset
            })
        });
        let last = covered.max_by_key(|other| other.position)?;
        let proof = match self.sink {
            Sink::Store => *last.get_results(Sink::Store).first()?,
            Sink::Topic => {
                let mut produces = self.context.trace.get_produces(last.id).iter();
                produces.find(|it| it.outcome == Outcome::Ok && it.seq < commit.seq)?.seq
            }
        };
        Some(Draft::new(format!("the later record {} was written first", last.id)).citing([proof]))
    }

    /// The client failed the write by itself, after a delivery timeout or a fatal error.
    fn explain_unsent_write(&self) -> Option<Explanation> {
        let context = self.context;
        let start = context.inputs.iter().next()?.sent;
        let fault =
            context.describe_write_fault((start, None)).filter(|_| self.sink == Sink::Topic)?;
        let write = self.produces.last().map(|produce| context.describe_produce(produce));
        let cause = match context.trace.settings.acks {
            Some(0) => Cause::Acks0,
            _ => Cause::WriteErrorIgnored,
        };
        let event =
            fault.then("; ", write.unwrap_or_else(|| Draft::new("no write reached a broker")));
        Some(Explanation::new(cause, self.describe_last_attempt(Some(event))))
    }
}
