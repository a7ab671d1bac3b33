//! Decides which guarantees a history tests, and whether it has earned a pass.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Log, LogEnd};
use super::findings::Findings;
use super::view::View;
use super::words::counted;
use super::{Status, Tally};
use crate::history::{Event, Guarantee, Stage, TopicId, Visibility};

const STAGES: [(Stage, &str); 6] = [
    (Stage::FlowedBefore, "no records were shown to flow before the fault"),
    (Stage::Landed, "the fault was not shown to land"),
    (Stage::Healed, "the cluster was not shown to heal"),
    (Stage::FlowedAfter, "no records were shown to flow after healing"),
    (Stage::CaughtUp, "the clients did not catch up"),
    (Stage::ReadBack, "the final read is incomplete"),
];

pub fn list_stages() -> impl Iterator<Item = Stage> {
    STAGES.into_iter().map(|(stage, _)| stage)
}

/// An imported history is not asked for any stage.
pub fn unproved(view: &View) -> BTreeSet<Stage> {
    list_stages().filter(|stage| !view.header.imported && !view.facts.proved(*stage)).collect()
}

/// Notes whatever keeps every guarantee from counting as held.
pub fn doubt_trial(view: &View, tally: &Tally, findings: &mut Findings) {
    let facts = view.facts;
    let mut reasons = Vec::new();
    if !facts.finished {
        reasons.push("the history stops before its end".to_owned());
    }
    let mut listed_reasons = BTreeSet::new();
    for (stage, words) in STAGES {
        // One failure of a trial leaves each later stage unproved for the same reason.
        if let Some(Err(reason)) = facts.stages.get(&stage)
            && listed_reasons.insert(reason)
        {
            reasons.push(format!("{words}: {reason}"));
        }
    }
    // A stage that was never reached needs a mention only if nothing above explains it.
    if reasons.is_empty() && !view.header.imported {
        let skipped = STAGES.into_iter().find(|(stage, _)| !facts.proved(*stage));
        reasons.extend(skipped.map(|(_, words)| words.to_owned()));
    }
    reasons.extend(facts.notes.iter().find_map(|(_, event)| match event {
        Event::NoProgress { control: false, detail } => {
            Some(format!("after healing, not even a fresh client made progress: {detail}"))
        }
        _ => None,
    }));
    if facts.final_read.is_some() || reasons.is_empty() && !view.header.imported {
        reasons.extend(final_read_gap(view));
    }
    if let Some(seq) = facts.stray_reply {
        reasons.push(format!("line {} answers a send that is not in the history", view.line(seq)));
    }
    if tally.acknowledged == 0 && !(view.header.imported && tally.polled > 0) {
        reasons.push("no record was acknowledged".to_owned());
    }
    reasons.into_iter().for_each(|reason| findings.doubt(None, reason));
    if view.header.coverage.as_ref().is_some_and(|coverage| !coverage.is_user_selected) {
        let reason = "no broker could be isolated or killed, which at-least-once must survive";
        findings.doubt(Some(Guarantee::AtLeastOnce), reason.to_owned());
    }
}

/// The first way in which the final read falls short.
fn final_read_gap(view: &View) -> Option<String> {
    let facts = view.facts;
    let mut logs = facts.logs.iter().filter(|(_, log)| view.has_log(log.topic));
    let short = logs.find_map(|(id, Log { end, .. })| match *end {
        None => Some(format!("the final read does not cover {}", view.log(id))),
        Some(end @ LogEnd { read_to, log_end, .. }) if !end.reached() => Some(format!(
            "the final read of {} stopped at offset {read_to} of {log_end}",
            view.log(id)
        )),
        Some(LogEnd { stable, log_end, .. }) if stable < log_end => {
            Some(format!("a transaction is still open at offset {stable} of {}", view.log(id)))
        }
        Some(_) => None,
    });
    let covered: BTreeSet<_> = facts.logs.rows().iter().map(|log| log.topic).collect();
    let outputs = (0..=TopicId::MAX).zip(&view.header.topics).filter(|(_, topic)| topic.output);
    let used = facts.records.rows().iter().map(|record| record.topic);
    let mut topics = used.chain(outputs.map(|(id, _)| id)).chain(view.get_dead_letter_topic());
    let skipped = topics.find(|topic| view.has_log(*topic) && !covered.contains(topic));
    let open = facts.stored.rows().iter().filter(|row| row.state == Visibility::Open).count();
    short
        .or(skipped.map(|topic| format!("the final read covers no partition of topic {topic}")))
        .or((open > 0).then(|| format!("open transactions hold {}", counted(open, "record"))))
}

pub fn statuses(
    findings: &Findings,
    is_tested: impl Fn(Guarantee) -> bool,
) -> BTreeMap<Guarantee, Status> {
    let status = |part: &Guarantee| match () {
        () if findings.breaks(*part) => Status::Broken,
        () if !is_tested(*part) => Status::Untested,
        () if findings.doubts(*part) => Status::Unknown,
        () => Status::Held,
    };
    let worst =
        |whole: Guarantee| whole.parts().iter().map(status).fold(Status::Untested, Ord::max);
    Guarantee::ALL.into_iter().map(|guarantee| (guarantee, worst(guarantee))).collect()
}

pub fn is_tested(view: &View, guarantee: Guarantee) -> bool {
    let facts = view.facts;
    let transactions = || facts.sends.rows().iter().any(|send| send.txn.is_some());
    match guarantee {
        Guarantee::AtLeastOnce
        | Guarantee::AtMostOnce
        | Guarantee::ExactlyOnce
        | Guarantee::Consistent => true,
        Guarantee::Ordered => {
            let mut routes = BTreeSet::new();
            facts.sends.iter().any(|(id, send)| {
                facts.log_of(id).is_some_and(|log| !routes.insert((send.process, log)))
            })
        }
        Guarantee::Atomic => transactions(),
        Guarantee::Isolated => transactions() && facts.application_polls().next().is_some(),
        Guarantee::Live => !view.header.imported,
    }
}
