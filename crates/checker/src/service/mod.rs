//! Judges the history of a user's service, and diagnoses each guarantee that it broke.
//!
//! `inputs` lists each input with its results, `delivery` and `aggregate` compare those with what
//! was owed, and `explain` finds the cause of a violation in the requests that `trace` indexes.

mod aggregate;
mod cause;
mod delivery;
mod explain;
mod inputs;
mod observations;
mod trace;

use std::collections::{BTreeMap, BTreeSet};

pub use cause::{Cause, Diagnosis};
pub use observations::{CommitOrder, CoveragePoint, Observations, SkippedTimer};

use self::inputs::{InputKind, Inputs};
use self::trace::Trace;
use crate::findings::Findings;
use crate::history::{Guarantee, ServiceHeader};
use crate::view::View;
use crate::{Anomaly, rules};

pub type Diagnoses = BTreeMap<Guarantee, Diagnosis>;

/// What every rule for a service reads.
struct Context<'a> {
    view: &'a View<'a>,
    service: &'a ServiceHeader,
    inputs: Inputs,
    trace: Trace<'a>,
}

pub struct ServiceVerdict {
    pub tested: BTreeSet<Guarantee>,
    pub diagnoses: Diagnoses,
    pub observations: Observations,
}

pub fn check_service(view: &View, service: &ServiceHeader, found: &mut Findings) -> ServiceVerdict {
    let (inputs, trace) = (Inputs::new(view, service), Trace::new(view.facts));
    let context = Context { view, service, inputs, trace };
    let mut tested =
        BTreeSet::from([Guarantee::AtLeastOnce, Guarantee::AtMostOnce, Guarantee::Live]);
    if context.inputs.iter().any(|input| input.kind == InputKind::Aborted) {
        tested.insert(Guarantee::Isolated);
    }
    if context.inputs.sinks.is_empty() {
        found.doubt(None, "the service has neither an output topic nor a store".to_owned());
    }
    let mut diagnoses = match service.is_aggregate {
        true => aggregate::check_counts(&context, found),
        false => delivery::check_delivery(&context, found),
    };
    if !service.is_aggregate && context.inputs.output_topic.is_some() {
        tested.insert(Guarantee::Consistent);
        delivery::check_output_ids(&context, found);
        if !service.has_http_input && rules::reordered_outputs(view, found) {
            tested.insert(Guarantee::Ordered);
        }
    }
    rules::stalled(view, found);
    for (anomaly, cause) in [
        (Anomaly::Phantom, Cause::UnknownOutputId),
        (Anomaly::ReorderedSend, Cause::OutputsReordered),
        (Anomaly::Stalled, Cause::NoProgress),
    ] {
        let broken = anomaly.guarantee().filter(|_| found.contains(anomaly));
        diagnoses.extend(broken.map(|guarantee| (guarantee, cause.into())));
    }
    let observations = observations::collect_observations(&context, &diagnoses);
    ServiceVerdict { tested, diagnoses, observations }
}
