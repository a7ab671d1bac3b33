//! Why the count of a key is wrong. A count does not show which inputs it lacks or repeats, so
//! these look for an input of the key, or a fault, that can explain it.

use super::repeat::Repeat;
use super::{Explanation, explain_mismatch, is_undisturbed};
use crate::findings::Draft;
use crate::history::Action;
use crate::service::inputs::{Input, InputKind, Sink};
use crate::service::{Cause, Context};

/// At most this many inputs of a key are searched for an offset reset or a redelivery.
const MAX_SEARCHED_INPUTS: usize = 4096;

pub fn explain_low_count(context: &Context, inputs: &[&Input], sink: Sink) -> Explanation {
    let trace = &context.trace;
    let skipped = inputs
        .iter()
        .take(MAX_SEARCHED_INPUTS)
        .find_map(|input| Some((input, context.explain_offset_reset(input)?)));
    if let Some((input, explanation)) = skipped {
        return explanation.prepend(describe_member(input));
    }
    let Some(first) = inputs.first().filter(|input| !is_undisturbed(context, input)) else {
        return explain_mismatch();
    };
    let interval = (first.sent, None);
    if let Some(outage) = context.describe_dependency_fault(interval) {
        return Explanation::new(Cause::DroppedOnDependencyError, outage);
    }
    let write_fault = context.describe_write_fault(interval).filter(|_| sink == Sink::Topic);
    let interruption = trace.faults.iter().find_map(|fault| match fault.action {
        Action::Crash | Action::Terminate | Action::Stall | Action::Leave => {
            context.describe_interruption(fault.process?, fault.seq)
        }
        Action::Join => Some(Draft::new("another member joined the group").citing([fault.seq])),
        _ => None,
    });
    let abort = trace.transaction_ends.iter().find(|end| end.is_aborted);
    let rejection = trace.first_rejection.map(|produce| context.describe_produce(&produce));
    match (interruption, write_fault, abort) {
        (Some(interruption), ..) => Explanation::new(Cause::StateNotRestored, interruption),
        (None, Some(fault), Some(abort)) => {
            let aborted = Draft::new("a transaction was aborted").citing([abort.seq]);
            Explanation::new(Cause::AbortWithoutRewind, fault.then("; ", aborted))
        }
        (None, Some(fault), None) => {
            let cause = match (trace.settings.acks, &rejection) {
                (Some(0), _) | (Some(1), None) => context.get_lost_write_cause(),
                (_, Some(_)) => Cause::WriteErrorIgnored,
                (_, None) => Cause::Undetermined,
            };
            Explanation::new(cause, fault.then("; ", rejection))
        }
        (None, None, _) => {
            Explanation::new(Cause::Undetermined, Draft::new("no fault explains that"))
        }
    }
}

pub fn explain_high_count(context: &Context, inputs: &[&Input], sink: Sink) -> Explanation {
    let repeated = inputs
        .iter()
        .take(MAX_SEARCHED_INPUTS)
        .filter_map(|input| Some((input, Repeat::new(context, input, sink).find_explanation()?)));
    // A correct transactional service also fetches inputs again, so a duplicate input comes first.
    if let Some((input, explanation)) = repeated.min_by_key(|(_, explanation)| explanation.cause) {
        return explanation.prepend(describe_member(input));
    }
    if let Some(input) = inputs.iter().find(|input| input.kind == InputKind::Filtered) {
        let evidence =
            describe_member(input).then(", and ", Draft::new("has `input.filtered_payload`"));
        return Explanation::new(Cause::FilterMismatch, evidence);
    }
    if inputs.iter().all(|input| is_undisturbed(context, input)) {
        return explain_mismatch();
    }
    Explanation::new(Cause::Undetermined, Draft::new("no redelivery or retry explains that"))
}

fn describe_member(input: &Input) -> Draft {
    Draft::new(format!("record {} has that key", input.id)).citing([input.sent])
}
