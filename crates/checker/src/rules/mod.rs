//! The anomalies, a family to a file. A rule reports only what the history proves.

mod consistency;
mod cycles;
mod duplicates;
mod isolation;
mod liveness;
mod loss;
mod order;
mod polls;
mod processing;
mod transactions;

pub use liveness::stalled;
pub use order::reordered_outputs;

use super::Anomaly;
use super::absence::Absence;
use super::findings::Findings;
use super::view::View;

/// The two halves take about as long as each other, and find different kinds of anomaly.
pub fn apply<'a>(view: &View<'a>, findings: &mut Findings<'a>) {
    let mut others = Findings::new(view.facts, view.header);
    std::thread::scope(|scope| {
        scope.spawn(|| on_sequence(view, &mut others));
        on_content(view, findings);
    });
    findings.adopt(others);
    if findings.contains(Anomaly::G1c) {
        cycles::find_read_cycles(view, findings);
    }
}

fn on_content(view: &View, findings: &mut Findings) {
    let absence = Absence::new(view);
    let products = processing::Products::new(view);
    let truncated = loss::lost_writes(view, &absence, &products, findings);
    duplicates::duplicates(view, findings);
    processing::reprocessed(view, &products, findings);
    processing::unprocessed(view, &products, findings);
    transactions::torn(view, &absence, findings);
    transactions::unfenced(view, findings);
    isolation::dirty_reads(view, findings);
    consistency::phantoms(view, findings);
    consistency::corrupt(view, findings);
    consistency::inconsistent_offsets(view, &truncated, findings);
    liveness::stalled(view, findings);
    liveness::stuck(view, findings);
}

fn on_sequence(view: &View, findings: &mut Findings) {
    order::reordered_sends(view, findings);
    order::reordered_outputs(view, findings);
    order::reordered_keys(view, findings);
    polls::jumps(view, findings);
    cycles::cycles(view, findings);
}
