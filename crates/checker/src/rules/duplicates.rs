//! `duplicate`: twice among the committed records.

use crate::findings::Findings;
use crate::view::View;
use crate::{Anomaly, causes};

pub fn duplicates(view: &View, findings: &mut Findings) {
    for (id, record) in view.facts.records.iter() {
        // Two outputs are `reprocessed`.
        if view.copies(id).nth(1).is_none() || view.is_output(record.topic) {
            continue;
        }
        findings.add_if_harmful(Anomaly::Duplicate, !view.is_input(record.topic), &[id], || {
            let (copies, first_two) = causes::copies(view, id);
            copies.then("; ", causes::of_duplicate(view, id, first_two))
        });
    }
}
