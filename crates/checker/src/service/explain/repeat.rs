//! Why an input has too many results.

use super::{Explanation, explain_mismatch, is_undisturbed};
use crate::findings::Draft;
use crate::history::{Action, Outcome};
use crate::service::inputs::{Input, InputKind, Sink};
use crate::service::trace::{Fetch, Produce};
use crate::service::{Cause, Context};

/// The requests that concern one repeated input.
pub(super) struct Repeat<'a> {
    context: &'a Context<'a>,
    input: &'a Input,
    sink: Sink,
    /// If `sink` is the topic, the requests that may have left a committed output.
    produces: Vec<&'a Produce<'a>>,
    fetches: Vec<&'a Fetch>,
}

pub fn explain_repeat(context: &Context, input: &Input, sink: Sink) -> Explanation {
    if input.kind == InputKind::Filtered {
        let evidence = Draft::new("it has `input.filtered_payload`, so it must have none");
        return Explanation::new(Cause::FilterMismatch, evidence);
    }
    let repeat = Repeat::new(context, input, sink);
    repeat.find_explanation().unwrap_or_else(|| {
        let has_one_write = repeat.produces.len() == 1;
        if has_one_write || is_undisturbed(context, input) || repeat.fetches.len() == 1 {
            return explain_mismatch();
        }
        Explanation::new(Cause::Undetermined, Draft::new("no redelivery or retry explains that"))
    })
}

impl<'a> Repeat<'a> {
    pub fn new(context: &'a Context, input: &'a Input, sink: Sink) -> Self {
        let trace = &context.trace;
        let is_aborted = |produce: &Produce| {
            let mut ends = trace.transaction_ends.iter();
            let end = ends.find(|end| end.process == produce.process && end.seq > produce.seq);
            trace.settings.is_transactional == Some(true) && end.is_none_or(|end| end.is_aborted)
        };
        let may_be_stored = |produce: &&Produce| {
            let is_discarded = produce.outcome == Outcome::Failed && produce.error.is_none();
            sink == Sink::Topic
                && Some(produce.topic) == context.inputs.output_topic
                && !is_discarded
                && !is_aborted(produce)
        };
        let mut produces: Vec<_> =
            trace.get_produces(input.id).iter().filter(may_be_stored).collect();
        produces.dedup_by_key(|produce| produce.seq);
        Self { context, input, sink, produces, fetches: trace.find_fetches(input.position) }
    }

    pub fn find_explanation(&self) -> Option<Explanation> {
        self.explain_duplicate_input()
            .or_else(|| self.explain_producer_retry())
            .or_else(|| self.explain_redelivery())
            .or_else(|| self.explain_republication())
            .or_else(|| self.explain_handler_retry())
    }

    fn explain_duplicate_input(&self) -> Option<Explanation> {
        let (view, facts) = (self.context.view, self.context.view.facts);
        let mut sends = facts.sends_of(self.input.record).filter(|send| !view.doomed(*send));
        let (latest, earlier) = (sends.next()?, sends.next()?);
        let evidence = Draft::new("the input was sent twice")
            .citing([latest, earlier].map(|send| facts.sends[send].seq))
            .citing(self.produces.iter().take(2).map(|produce| produce.seq));
        Some(Explanation::new(Cause::DuplicateInput, evidence))
    }

    /// One process wrote the output twice for one delivery, after a write failed or timed out.
    fn explain_producer_retry(&self) -> Option<Explanation> {
        let context = self.context;
        let is_idempotent = context.trace.settings.is_idempotent == Some(true);
        self.produces.array_windows().find_map(|[first, second]| {
            let is_refetched =
                self.fetches.iter().any(|it| (first.seq..second.seq).contains(&it.seq));
            if first.process != second.process || is_refetched {
                return None;
            }
            // The broker discards an idempotent producer's retries, so they are the cause only
            // if nothing else is.
            if is_idempotent && self.find_redelivery().is_some() {
                return None;
            }
            let fault = context.describe_write_fault((first.seq, Some(second.seq)));
            let is_fan_out = context.inputs.outputs_per_input > 1 || fault.is_none();
            if first.outcome == Outcome::Ok && is_fan_out {
                return None;
            }
            let cause = if is_idempotent {
                Cause::ApplicationRetry
            } else {
                Cause::RetryWithoutIdempotence
            };
            let retry = Draft::new("it sent the write again").citing([second.seq]);
            let evidence = context.describe_produce(first).then("; ", fault).then("; ", retry);
            Some(Explanation::new(cause, evidence))
        })
    }

    /// Returns two deliveries that each led to a result, as far as the requests show.
    fn find_redelivery(&self) -> Option<[&'a Fetch; 2]> {
        let find_fetch = |produce: &&Produce| {
            let mut fetches = self.fetches.iter().copied();
            fetches.rfind(|fetch| fetch.process == produce.process && fetch.seq < produce.seq)
        };
        let commit = self.context.trace.find_commit_past(self.input.position);
        let mut uncommitted = self.fetches.clone();
        uncommitted.retain(|fetch| commit.is_none_or(|commit| fetch.seq < commit.applied));
        let deliveries: Vec<_> = match self.produces.is_empty() {
            true if uncommitted.len() >= 2 => uncommitted.split_off(uncommitted.len() - 2),
            true => self.fetches.clone(),
            false => self.produces.iter().filter_map(find_fetch).collect(),
        };
        let first = *deliveries.iter().min_by_key(|fetch| fetch.seq)?;
        let last = *deliveries.iter().max_by_key(|fetch| fetch.seq)?;
        (first.seq != last.seq).then_some([first, last])
    }

    fn explain_redelivery(&self) -> Option<Explanation> {
        let (context, [first, second]) = (self.context, self.find_redelivery()?);
        let outage = context.describe_dependency_fault((first.seq, Some(second.seq)));
        let interruption = context.describe_interruption(first.process, second.seq);
        let is_retry = first.process == second.process && outage.is_some();
        let write_fault = context.describe_write_fault((first.seq, Some(second.seq)));
        let trigger = if is_retry { outage } else { interruption.or(outage).or(write_fault) };
        if trigger.is_none() && self.produces.is_empty() && is_undisturbed(context, self.input) {
            return None;
        }
        let find_write = |fetch: &Fetch| {
            self.produces.iter().find(|it| it.process == fetch.process && it.seq > fetch.seq)
        };
        let (cause, state) = match is_retry && !context.trace.is_transactional() {
            true => (Cause::ApplicationRetry, None),
            false => self.classify_redelivery(first, second),
        };
        let again = format!("{} fetched it again", context.format_consumer(second));
        let again =
            Draft::new(again).citing([Some(second.seq), find_write(second).map(|it| it.seq)]);
        let evidence = context
            .describe_fetch(first)
            .then("; ", find_write(first).map(|produce| context.describe_produce(produce)))
            .then("; ", trigger)
            .then("; ", again)
            .then("; ", state);
        Some(Explanation::new(cause, evidence))
    }

    /// Returns why the offset did not keep `second` from delivering the input again.
    fn classify_redelivery(&self, first: &Fetch, second: &Fetch) -> (Cause, Option<Draft>) {
        let (context, trace) = (self.context, &self.context.trace);
        let commit = trace.find_commit_past(self.input.position);
        if let Some(commit) = commit.filter(|it| it.is_confirmed && it.applied < second.seq) {
            let earlier = Draft::new("before that,").then(" ", context.describe_commit(commit));
            return (Cause::RewindAfterCommit, Some(earlier));
        }
        let uncommitted = Some(Draft::new("its offset was not committed in between"));
        match (self.sink, trace.is_transactional()) {
            (Sink::Store, false) => (Cause::StoreAndCommitNotAtomic, uncommitted),
            (Sink::Store, true) => (Cause::StoreOutsideTransaction, uncommitted),
            (Sink::Topic, false) => (Cause::OutputAndCommitNotAtomic, uncommitted),
            (Sink::Topic, true) => match self.describe_zombie_commit(first, second) {
                Some(commit) => (Cause::UnfencedZombie, Some(commit)),
                None => {
                    let mut ends = trace.transaction_ends.iter();
                    let written = self.produces.first().map_or(first.seq, |produce| produce.seq);
                    let end = ends.find(|end| end.process == first.process && end.seq > written);
                    let sentence = "the first transaction committed without its offset";
                    let state = Draft::new(sentence).citing([end.map(|end| end.seq)]);
                    (Cause::OffsetsOutsideTransaction, Some(state))
                }
            },
        }
    }

    /// Describes a transactional commit past the input by a process that no longer owned it.
    fn describe_zombie_commit(&self, first: &Fetch, second: &Fetch) -> Option<Draft> {
        let (partition, offset) = self.input.position?;
        let (_, commit) = self.context.trace.iter_commits().find(|(committed, commit)| {
            (*committed, commit.process) == (partition, first.process)
                && commit.is_transactional
                && commit.offset > offset
                && first.process != second.process
        })?;
        let wake = self.context.trace.find_process_fault(first.process, &[Action::Wake]);
        let reason = match commit.is_unfenced {
            true => "in a transaction that named no group member",
            false => "in a transaction, after it had lost the partition",
        };
        let reason = Draft::new(reason).citing([wake.map(|fault| fault.seq)]);
        Some(self.context.describe_commit(commit).then(" ", reason))
    }

    /// Two processes wrote the output with no second delivery, as the relays of an outbox do.
    fn explain_republication(&self) -> Option<Explanation> {
        let (context, first) = (self.context, self.produces.first()?);
        let second = self.produces.iter().find(|produce| produce.process != first.process)?;
        let evidence = context
            .describe_produce(first)
            .then("; ", context.describe_interruption(first.process, second.seq))
            .then("; ", context.describe_produce(second));
        Some(Explanation::new(Cause::RepublishedAfterRestart, evidence))
    }

    /// A dependency failed while the service handled one delivery of the input.
    fn explain_handler_retry(&self) -> Option<Explanation> {
        let context = self.context;
        let start = self.fetches.first().map_or(self.input.sent, |fetch| fetch.seq);
        let commit = context.trace.find_commit_past(self.input.position).map(|it| it.applied);
        let end = self.produces.last().map(|produce| produce.seq).or(commit);
        let outage = context.describe_dependency_fault((start, end))?;
        let evidence = outage
            .then(" ", Draft::new("while the service handled it"))
            .citing(self.fetches.first().map(|fetch| fetch.seq))
            .citing(self.produces.iter().take(2).map(|produce| produce.seq));
        (self.produces.len() != 1).then(|| Explanation::new(Cause::ApplicationRetry, evidence))
    }
}
