//! Turns a history into anomalies and verdicts, with no clock, socket or runtime.
//!
//! Entries stream into tables of `facts`. A `view` works out what the logs held, the `rules`
//! look for anomalies in it, and `status` decides what was tested and what was earned. The
//! history of a user's `service` has rules of its own.

mod absence;
mod adapter_failure;
mod causes;
mod cite;
mod facts;
mod fault_state;
mod findings;
pub mod history;
mod ingest;
mod judge;
mod rules;
mod service;
mod status;
mod table;
mod tally;
mod verdict;
mod view;
mod words;

use std::path::Path;

pub use causes::AnomalyCause;
pub use fault_state::{FaultState, NodeFault};
pub use judge::{Conclusion, Judgement, is_excused, judge};
pub use service::{Cause, CommitOrder, CoveragePoint, Diagnosis, Observations, SkippedTimer};
pub use verdict::{Anomaly, Cited, EVIDENCE_CAP, Evidence, Finding, Status, Tally, Verdict};

use crate::history::{Entry, Header, Line, Reader};

/// Checks the entries of a history, given with their line numbers. The header is line 1.
pub fn check(header: &Header, entries: impl IntoIterator<Item = (Line, Entry)>) -> Verdict {
    let mut ingest = ingest::Ingest::new(header);
    entries.into_iter().for_each(|(line, entry)| ingest.add(line, entry));
    let facts = ingest.finish();

    let view = view::View::new(header, &facts);
    let tally = tally::tally(&view);
    let mut findings = findings::Findings::new(&facts, header);
    status::doubt_trial(&view, &tally, &mut findings);
    let (guarantees, diagnoses, observations) = if let Some(service) = &header.service {
        let verdict = service::check_service(&view, service, &mut findings);
        let guarantees = status::statuses(&findings, |it| verdict.tested.contains(&it));
        (guarantees, verdict.diagnoses, Some(verdict.observations))
    } else {
        rules::apply(&view, &mut findings);
        (status::statuses(&findings, |it| status::is_tested(&view, it)), Default::default(), None)
    };
    let (anomalies, reasons) = findings.finish();
    let (unproved, cut_off) = (status::unproved(&view), !facts.finished);
    let mut verdict = Verdict {
        guarantees,
        anomalies,
        reasons,
        unproved,
        cut_off,
        tally,
        diagnoses,
        observations,
    };
    adapter_failure::invalidate_verdict(&view, &mut verdict);
    verdict
}

/// Checks a saved history, in any format that [`Reader`] reads.
pub fn check_file(path: impl AsRef<Path>) -> Result<(Header, Verdict), history::Error> {
    check_reader(Reader::open(path)?)
}

/// Checks all that a reader has, and gives no verdict if any of it is unreadable.
pub fn check_reader(reader: Reader) -> Result<(Header, Verdict), history::Error> {
    let header = reader.header().clone();
    let mut failure = None;
    let entries = reader.map_while(|entry| entry.map_err(|error| failure = Some(error)).ok());
    let verdict = check(&header, entries);
    failure.map_or(Ok((header, verdict)), Err)
}
