//! Counts the recorded facts that are no anomalies.

use rustc_hash::FxHashMap;

use super::Tally;
use super::facts::{Facts, Fate, Reply};
use super::view::View;
use crate::history::{Decision, Event, Outcome, ServiceEvent, Visibility};

pub fn tally(view: &View) -> Tally {
    let facts = view.facts;
    let is_row = |event: &Event| matches!(event, Event::Service(ServiceEvent::Row { .. }));
    let service_row_count = facts.notes.iter().filter(|(_, event)| is_row(event)).count();
    let mut tally = Tally {
        polled: facts.application_polls().count() as u64,
        effects: (facts.rows.rows().len() + service_row_count) as u64,
        absorbed: facts.effects.rows().iter().filter(|effect| effect.absorbed).count() as u64,
        fenced_commits: facts.notes.iter().filter(|(_, event)| is_fenced(event)).count() as u64,
        ..Tally::default()
    };
    for (id, record) in facts.records.iter() {
        if record.first_send.is_some() && !view.is_output(record.topic) {
            let failed =
                |send| matches!(facts.sends[send].reply, Reply::Failed(_) | Reply::NeverLeft(_));
            tally.sent += 1;
            if facts.sends_of(id).any(|send| view.delivered(send)) {
                tally.acknowledged += 1;
            } else if facts.sends_of(id).any(failed) {
                tally.failed += 1;
            }
        }
    }
    let mut marked_aborted = facts.txns.column(false);
    for stored in facts.stored.rows() {
        let topic = facts.logs[facts.spots[stored.spot].log].topic;
        match stored.state {
            Visibility::Committed if view.is_output(topic) => tally.outputs += 1,
            Visibility::Committed if view.get_dead_letter_topic() == Some(topic) => {
                tally.dead_letters += 1;
            }
            Visibility::Committed => tally.stored += 1,
            Visibility::Aborted => {
                tally.aborted_records += 1;
                if let Some(txn) = view.sender[stored.spot].and_then(|s| facts.sends[s].txn) {
                    marked_aborted[txn] = true;
                }
            }
            Visibility::Open => {}
        }
    }
    for (id, txn) in facts.txns.iter() {
        tally.transactions_rolled_back += u64::from(marked_aborted[id] && !txn.decided);
        match txn.fate {
            Fate::Committed => tally.transactions_committed += 1,
            Fate::Aborted | Fate::Abandoned => tally.transactions_aborted += 1,
            Fate::Unknown => tally.transactions_unknown += 1,
        }
    }
    count_takeovers(facts, &mut tally);
    tally
}

/// Clients word it differently, and a broker reports a timed-out producer by its epoch.
fn is_fenced(event: &Event) -> bool {
    let Event::Ended { decision: Decision::Commit, outcome, error: Some(error), .. } = event else {
        return false;
    };
    let letters = error.to_ascii_lowercase().replace(['_', ' '], "");
    *outcome != Outcome::Ok
        && ["fenced", "invalidproducerepoch"].iter().any(|mark| letters.contains(mark))
}

fn count_takeovers(facts: &Facts, tally: &mut Tally) {
    let mut last_id = FxHashMap::default();
    for process in facts.processes.rows() {
        if let (Some(name), Some((first, last))) = (&process.transactional_id, process.producer_ids)
        {
            match last_id.insert(name, last) {
                Some(previous) if previous == first => tally.producer_ids_kept += 1,
                Some(_) => tally.producer_ids_changed += 1,
                None => {}
            }
        }
    }
}
