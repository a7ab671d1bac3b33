//! Compares the final count of each key of an aggregate with the number of its inputs.

use std::collections::BTreeMap;

use super::delivery::doubt_empty_sink;
use super::explain::{self, Explanation};
use super::inputs::{Input, InputKind, Sink};
use super::{Context, Diagnoses};
use crate::Anomaly;
use crate::facts::Seq;
use crate::findings::{Draft, Findings};
use crate::history::{Event, Guarantee, ServiceEvent, Stage};
use crate::words::counted;

/// The inputs of one key, and the counts that they allow.
#[derive(Default)]
struct KeyInputs<'a> {
    inputs: Vec<&'a Input>,
    min_count: u64,
    max_count: u64,
    aborted_count: u64,
}

/// The final count of one key in one sink.
struct KeyCount<'a> {
    key: u64,
    expected: &'a KeyInputs<'a>,
    sink: Sink,
    count: u64,
    seq: Option<Seq>,
}

pub fn check_counts(context: &Context, findings: &mut Findings) -> Diagnoses {
    let keys = group_inputs(context);
    let mut counts_by_sink = Vec::new();
    for &sink in &context.inputs.sinks {
        let counts = read_counts(context, &keys, sink);
        if counts.iter().any(|it| it.count > 0 && it.expected.min_count > 0) {
            counts_by_sink.push(counts);
        } else {
            doubt_empty_sink(context, sink, findings);
        }
    }
    if context.inputs.iter().any(|input| input.key.is_none()) {
        findings.doubt(None, "an input of the aggregate has no key".to_owned());
    }
    let mut checker = CountChecker { context, findings, diagnoses: Diagnoses::new() };
    for index in 0..keys.len() {
        let counts = counts_by_sink.iter().map(|counts| &counts[index]);
        counts.clone().min_by_key(|it| it.count).inspect(|lowest| checker.check_minimum(lowest));
        counts.max_by_key(|it| it.count).inspect(|highest| checker.check_maximum(highest));
    }
    checker.diagnoses
}

fn group_inputs<'a>(context: &'a Context) -> BTreeMap<u64, KeyInputs<'a>> {
    let mut keys: BTreeMap<u64, KeyInputs> = BTreeMap::new();
    for input in context.inputs.iter() {
        let Some(key) = input.key.map(|key| keys.entry(key).or_default()) else { continue };
        key.inputs.push(input);
        key.min_count += u64::from(input.kind == InputKind::Owed && input.dead_letter.is_none());
        key.max_count += u64::from(matches!(input.kind, InputKind::Owed | InputKind::Optional));
        key.aborted_count += u64::from(input.kind == InputKind::Aborted);
    }
    keys
}

/// Returns a count for each of `keys`, in their order.
fn read_counts<'a>(
    context: &Context,
    keys: &'a BTreeMap<u64, KeyInputs>,
    sink: Sink,
) -> Vec<KeyCount<'a>> {
    let facts = context.view.facts;
    let mut counts = BTreeMap::new();
    for (seq, event) in &facts.notes {
        if let Event::Service(ServiceEvent::Count { key, count, is_stored }) = *event
            && is_stored == (sink == Sink::Store)
            && (!is_stored || facts.proved(Stage::ReadBack))
        {
            counts.insert(key, (count, Some(*seq)));
        }
    }
    let read_count = |(&key, expected)| {
        let (count, seq) = counts.get(&key).copied().unwrap_or_default();
        KeyCount { key, expected, sink, count, seq }
    };
    keys.iter().map(read_count).collect()
}

struct CountChecker<'a, 'f> {
    context: &'a Context<'a>,
    findings: &'a mut Findings<'f>,
    diagnoses: Diagnoses,
}

impl CountChecker<'_, '_> {
    fn check_minimum(&mut self, actual: &KeyCount) {
        let (context, expected) = (self.context, actual.expected);
        if actual.count >= expected.min_count {
            return;
        }
        if context.inputs.is_final {
            let explain = || explain::explain_low_count(context, &expected.inputs, actual.sink);
            self.report(Anomaly::Unprocessed, expected.min_count - actual.count, actual, explain);
        } else {
            let reason = "a count is too low, and the trial does not prove that it is final";
            self.findings.doubt(Some(Guarantee::AtLeastOnce), reason.to_owned());
        }
    }

    fn check_maximum(&mut self, actual: &KeyCount) {
        let (context, expected) = (self.context, actual.expected);
        let excess = actual.count.saturating_sub(expected.max_count);
        let aborted = expected.inputs.iter().find(|input| input.kind == InputKind::Aborted);
        if let Some(input) = aborted.filter(|_| (1..=expected.aborted_count).contains(&excess)) {
            let explain = || explain::explain_aborted_read(context, input);
            return self.report(Anomaly::AbortedRead, excess, actual, explain);
        }
        if excess > 0 {
            let explain = || explain::explain_high_count(context, &expected.inputs, actual.sink);
            self.report(Anomaly::Reprocessed, excess, actual, explain);
        }
        if aborted.is_some()
            && actual.count > expected.min_count
            && context.trace.settings.is_read_committed != Some(true)
        {
            let reason = "a count may include aborted inputs, and the service was not seen to \
                          fetch with isolation.level=read_committed";
            self.findings.doubt(Some(Guarantee::Isolated), reason.to_owned());
        }
    }

    /// Counts `difference` anomalies. The first key that breaks a guarantee gives its diagnosis.
    fn report(
        &mut self,
        anomaly: Anomaly,
        difference: u64,
        actual: &KeyCount,
        explain: impl FnOnce() -> Explanation,
    ) {
        let KeyCount { key, expected, sink, count, seq } = *actual;
        let inputs = match (expected.min_count, expected.max_count) {
            (min, max) if min == max => counted(min as usize, "input"),
            (min, max) => format!("{min} to {max} inputs"),
        };
        let subject = format!("key {key} has {inputs}, and a count of {count} in {}", sink.name());
        let proof = seq.or(expected.inputs.first().map(|input| input.sent));
        self.findings.add_many(anomaly, difference, || {
            let explanation = explain().prepend(Draft::new(subject).citing([proof]));
            if let Some(guarantee) = anomaly.guarantee() {
                self.diagnoses.entry(guarantee).or_insert_with(|| explanation.cause.into());
            }
            explanation.evidence
        });
    }
}
