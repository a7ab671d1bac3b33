//! Compares each input's results with what the service owes for it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::explain::{self, Explanation};
use super::inputs::{INPUT_TOPIC, Input, InputKind, Sink};
use super::{Cause, Context, Diagnoses};
use crate::facts::Stored;
use crate::findings::{Draft, Findings};
use crate::history::{Guarantee, Stage, Visibility};
use crate::words::counted;
use crate::{Anomaly, Diagnosis};

/// At most this many violations of a guarantee, evenly spaced, are diagnosed to select its cause.
const MAX_SAMPLE_SIZE: usize = 128;

/// An input, and the first sink in which its results are wrong.
pub type Violation<'a> = (&'a Input, Sink);

pub fn check_delivery(context: &Context, findings: &mut Findings) -> Diagnoses {
    let expected = context.inputs.outputs_per_input;
    let sinks = &context.inputs.sinks;
    let losses = find_losses(context, findings);
    let repeats = find_violations(context, sinks, |input, sink| match input.kind {
        InputKind::Owed | InputKind::Optional => input.get_results(sink).len() > expected,
        InputKind::Filtered => !input.get_results(sink).is_empty(),
        InputKind::Aborted => false,
    });
    let aborted_reads = find_violations(context, sinks, |input, sink| {
        let has_result = |sink: &Sink| !input.get_results(*sink).is_empty();
        input.kind == InputKind::Aborted
            && (has_result(&sink) || input.dead_letter.is_some() && !sinks.iter().any(has_result))
    });

    let is_systematic =
        explain::are_losses_systematic(context, losses.iter().map(|(input, _)| *input));
    let explain_loss = |(input, sink): Violation| {
        explain::explain_loss(context, input, sink, is_systematic)
            .prepend(describe_results(context, input, sink))
    };
    let explain_repeat = |(input, sink): Violation| {
        explain::explain_repeat(context, input, sink)
            .prepend(describe_results(context, input, sink))
    };
    let explain_aborted_read = |(input, sink): Violation| {
        explain::explain_aborted_read(context, input)
            .prepend(describe_results(context, input, sink))
    };
    let diagnoses = [
        report_violations(findings, Anomaly::Unprocessed, &losses, explain_loss),
        report_violations(findings, Anomaly::Reprocessed, &repeats, explain_repeat),
        report_violations(findings, Anomaly::AbortedRead, &aborted_reads, explain_aborted_read),
    ];
    diagnoses.into_iter().flatten().collect()
}

fn find_violations<'a>(
    context: &'a Context,
    sinks: &[Sink],
    is_violation: impl Fn(&Input, Sink) -> bool,
) -> Vec<Violation<'a>> {
    let find_sink = |input: &Input| sinks.iter().copied().find(|sink| is_violation(input, *sink));
    context.inputs.iter().filter_map(|input| Some((input, find_sink(input)?))).collect()
}

/// Returns the inputs that are proved lost, and doubts `at-least-once` for any that may be.
fn find_losses<'a>(context: &'a Context, findings: &mut Findings) -> Vec<Violation<'a>> {
    let inputs = &context.inputs;
    let owed = inputs.iter().filter(|input| input.kind == InputKind::Owed);
    let mut sinks = inputs.sinks.clone();
    sinks.retain(|sink| {
        let has_result = owed.clone().any(|input| !input.get_results(*sink).is_empty());
        if !has_result {
            doubt_empty_sink(context, *sink, findings);
        }
        has_result
    });
    let count_missing = |input: &Input, sink| match (input.kind, input.dead_letter) {
        (InputKind::Owed, None) => {
            inputs.outputs_per_input.saturating_sub(input.get_results(sink).len())
        }
        _ => 0,
    };
    // Records without an id may be the missing outputs, unless there are too few of them.
    let unidentified_count = iter_unidentified_outputs(context).count();
    let missing_count: usize = owed.map(|input| count_missing(input, Sink::Topic)).sum();
    let is_ambiguous = |sink| sink == Sink::Topic && missing_count <= unidentified_count;

    let incomplete = find_violations(context, &sinks, |input, sink| count_missing(input, sink) > 0);
    let losses = find_violations(context, &sinks, |input, sink| {
        inputs.is_final
            && count_missing(input, sink) > 0
            && !input.has_open_result
            && !is_ambiguous(sink)
    });
    if let Some((input, sink)) = incomplete.first().filter(|_| losses.is_empty()) {
        let reason = format!(
            "results are missing for {}, such as record {} in {}, and the trial does not prove \
             that they are lost",
            counted(incomplete.len(), "input"),
            input.id,
            sink.name()
        );
        findings.doubt(Some(Guarantee::AtLeastOnce), reason);
    }
    losses
}

/// A sink with no result at all is more likely misconfigured than lossy, and it tests nothing.
pub fn doubt_empty_sink(context: &Context, sink: Sink, findings: &mut Findings) {
    if !context.view.facts.proved(Stage::ReadBack) {
        // The unproved stage already keeps every guarantee from holding.
        return;
    }
    let keys = match (sink, context.service.is_aggregate) {
        (Sink::Topic, false) => "`output.topic` and `output.id`",
        (Sink::Topic, true) => "`output.topic` and `output.count`",
        (Sink::Store, _) => "`output.command`",
    };
    let mut reason = format!("no input has a result in {}; check {keys}", sink.name());
    let dead_letter_count = context.inputs.iter().filter(|it| it.dead_letter.is_some()).count();
    if dead_letter_count > 0 {
        let dead_letters = counted(dead_letter_count, "input");
        reason += &format!(", and `input.payload`, since the dead-letter topic has {dead_letters}");
    }
    findings.doubt(None, reason);
}

fn iter_unidentified_outputs<'a>(context: &'a Context) -> impl Iterator<Item = &'a Stored> {
    let (view, facts) = (context.view, context.view.facts);
    facts.stored.rows().iter().filter(|stored| {
        let spot = &facts.spots[stored.spot];
        stored.state == Visibility::Committed
            && spot.record.is_none()
            && view.is_output(facts.logs[spot.log].topic)
    })
}

/// Reports each output whose id no input has, and doubts what outputs without an id could hide.
pub fn check_output_ids(context: &Context, findings: &mut Findings) {
    let (view, facts) = (context.view, context.view.facts);
    for (output, record) in facts.records.iter().filter(|(_, it)| view.is_output(it.topic)) {
        let input = facts.record_ids.get(INPUT_TOPIC, record.id);
        let is_sent = input.is_some_and(|input| facts.records[input].first_send.is_some());
        if !is_sent && let Some(spot) = view.copies(output).next() {
            findings.add(Anomaly::Phantom, &[output], || {
                Draft::new(format!("{} has id {}, which no input has", view.place(spot), record.id))
                    .citing([view.final_witness(spot)])
            });
        }
    }
    let mut unidentified = iter_unidentified_outputs(context);
    if let Some(first) = unidentified.next() {
        let reason = format!(
            "the output topic has {} without an input id, such as line {}; set `output.id`",
            counted(1 + unidentified.count(), "record"),
            view.line(first.seq)
        );
        for guarantee in [Guarantee::AtMostOnce, Guarantee::Consistent] {
            findings.doubt(Some(guarantee), reason.clone());
        }
    }
}

/// Returns a clause such as `record 7 (offset 6 of partition 0) has 2 stored rows`.
fn describe_results(context: &Context, input: &Input, sink: Sink) -> Draft {
    let (results, noun) = (input.get_results(sink), sink.result_noun());
    let position = input.position.map_or_else(String::new, |(partition, offset)| {
        format!(" (offset {offset} of partition {partition})")
    });
    let mut count = match (results.len(), input.dead_letter) {
        (0, Some(_)) => "a dead letter".to_owned(),
        (0, None) => format!("no {noun}"),
        (count, _) => counted(count, noun),
    };
    let expected = context.inputs.outputs_per_input;
    if expected > 1 && matches!(input.kind, InputKind::Owed | InputKind::Optional) {
        count += &format!(" instead of {expected}");
    }
    Draft::new(format!("record {}{position} has {count}", input.id))
        .citing([Some(input.sent), input.acknowledged, input.dead_letter])
        .citing(results.iter().copied().take(expected.saturating_add(1).min(4)))
}

/// Counts `violations`, and returns their most frequent cause, whose examples come first.
fn report_violations(
    findings: &mut Findings,
    anomaly: Anomaly,
    violations: &[Violation],
    explain: impl Fn(Violation) -> Explanation,
) -> Option<(Guarantee, Diagnosis)> {
    let mut indices_by_cause: BTreeMap<Cause, Vec<usize>> = BTreeMap::new();
    let step = violations.len().div_ceil(MAX_SAMPLE_SIZE).max(1);
    for (index, violation) in violations.iter().enumerate().step_by(step) {
        indices_by_cause.entry(explain(*violation).cause).or_default().push(index);
    }
    let (cause, examples) = indices_by_cause
        .into_iter()
        .min_by_key(|(cause, indices)| (*cause == Cause::Undetermined, Reverse(indices.len())))?;
    let others = (0..violations.len()).filter(|index| examples.binary_search(index).is_err());
    for violation in examples.iter().copied().chain(others).map(|index| violations[index]) {
        findings.add(anomaly, &[violation.0.record], || explain(violation).evidence);
    }
    Some((anomaly.guarantee()?, cause.into()))
}
