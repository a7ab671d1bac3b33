//! A history that came through a failed adapter is no evidence about the client library.

use crate::history::Event;
use crate::view::View;
use crate::{Status, Verdict};

/// Makes every guarantee of `verdict` unknown, and removes its anomalies, if an adapter failed.
pub fn invalidate_verdict(view: &View, verdict: &mut Verdict) {
    let failure = view.facts.notes.iter().find_map(|(_, event)| match event {
        Event::AdapterFailed { reason, .. } => Some(reason),
        _ => None,
    });
    if let Some(reason) = failure {
        verdict.guarantees.values_mut().for_each(|status| *status = Status::Unknown);
        verdict.anomalies.clear();
        verdict.reasons = vec![reason.clone()];
        // No stage counts as proved, so that even a trial without promises is inconclusive.
        verdict.unproved.extend(crate::status::list_stages());
    }
}
