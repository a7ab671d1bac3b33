//! `torn-transaction` and `unfenced-commit`.

use rustc_hash::FxHashMap;

use crate::absence::{Absence, Gone};
use crate::facts::*;
use crate::findings::{Draft, Findings};
use crate::history::{Guarantee, Visibility};
use crate::table::{Groups, Id, Table};
use crate::view::View;
use crate::{Anomaly, causes};

pub fn torn(view: &View, absence: &Absence, findings: &mut Findings) {
    let facts = view.facts;
    let landed = facts.sends.iter().filter(|(_, send)| send.left());
    let sends = Groups::new(&facts.txns, landed.filter_map(|(id, send)| Some((send.txn?, id))));
    let mut unsettled = None;
    let mut half_read = None;
    for (id, txn) in facts.txns.iter() {
        let Some(shown) = sends[id].iter().find_map(|send| view.copy[*send]) else { continue };
        let mut unseen = sends[id].iter().copied().filter(|send| view.copy[*send].is_none());
        let missing = unseen.clone().find_map(|send| {
            let unsettled = unsettled.get_or_insert_with(|| unsettled_records(view));
            let gone = (!unsettled[facts.sends[send].record]).then(|| absence.of(send));
            Some((send, gone.flatten()?))
        });
        let missing = missing.or_else(|| overtaken(view, &sends[id]));
        // A poll alone may have been a dirty read, which is `aborted-read`.
        let resurrected = txn.fate.cannot_commit() && facts.state(shown).is_some();
        if missing.is_some() || resurrected {
            let concerned = [facts.spots[shown].record, missing.map(|m| facts.sends[m.0].record)];
            let records: Vec<_> = concerned.into_iter().flatten().collect();
            let draft = || describe(view, absence, id, shown, missing);
            findings.add(Anomaly::TornTransaction, &records, draft);
        } else if view.header.imported && txn.fate == Fate::Unknown && unseen.next().is_some() {
            half_read.get_or_insert(id);
        }
    }
    if let Some(txn) = half_read {
        let reason =
            format!("{} was read in part, and the reads stop short of the rest", view.txn(txn));
        findings.doubt(Some(Guarantee::Atomic), reason);
    }
}

/// Records with a copy that is still open, or that any of several sends may have left.
fn unsettled_records(view: &View) -> Table<Record, bool> {
    let mut unsettled = view.facts.records.column(false);
    for (id, spot) in view.facts.spots.iter() {
        if let Some(record) = spot.record {
            unsettled[record] |= view.facts.state(id) == Some(Visibility::Open)
                || view.seen[id] && view.sender[id].is_none();
        }
    }
    unsettled
}

/// An imported send with no offset is also gone if its transaction's next send to that key was read.
fn overtaken(view: &View, sends: &[Id<Send>]) -> Option<(Id<Send>, Gone)> {
    let facts = view.facts;
    if !view.header.imported || !facts.finished {
        return None;
    }
    let mut unread = FxHashMap::default();
    sends.iter().find_map(|&send| match view.copy[send] {
        Some(spot) => {
            let earlier = *unread.get(&facts.log_of(send))?;
            Some((earlier, Gone::PassedOver(facts.spots[spot].first_poll?)))
        }
        None => {
            let sole = facts.sends_of(facts.sends[send].record).nth(1).is_none();
            if sole && facts.acked_spot(send).is_none() {
                unread.insert(facts.log_of(send), send);
            }
            None
        }
    })
}

fn describe(
    view: &View,
    absence: &Absence,
    txn: Id<Txn>,
    shown: Id<Spot>,
    missing: Option<(Id<Send>, Gone)>,
) -> Draft {
    let facts = view.facts;
    let (name, fate) = (view.txn(txn), view.fate(txn));
    let visible =
        Draft::new(format!("{} is visible at {}", view.content(shown), view.place(shown))).citing(
            [view.sender[shown].map(|send| facts.sends[send].seq), view.final_witness(shown)],
        );
    let hidden = missing.map(|(send, gone)| {
        let Send { seq, record, .. } = facts.sends[send];
        let to = facts.log_of(send).map(|log| Draft::new(view.log(log)));
        Draft::new(view.record(record))
            .citing([seq])
            .then(" in ", to)
            .then(" is not: ", absence.describe(gone))
    });
    let way = match facts.txns[txn].fate {
        Fate::Committed => "yet it is partly lost",
        Fate::Unknown => "and is half visible",
        Fate::Aborted | Fate::Abandoned if hidden.is_some() => "yet it is partly visible",
        Fate::Aborted | Fate::Abandoned => "yet it shows as committed",
    };
    Draft::new(format!("{name} {fate}, {way}"))
        .citing([facts.txns[txn].ended])
        .then(": ", visible)
        .then(", but ", hidden)
        .then("; ", causes::wrong_marker(view, txn))
}

pub fn unfenced(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    let fenced_by = fences(facts);
    // A client commits an empty transaction without asking any broker.
    let mut wrote = facts.txns.column(None);
    for send in facts.sends.rows().iter().filter(|send| send.left()) {
        if let Some(txn) = send.txn {
            wrote[txn] = Some(send.record);
        }
    }
    for (id, txn) in facts.txns.iter().filter(|(_, txn)| txn.fate == Fate::Committed) {
        let Some((fenced, successor)) = fenced_by[txn.process] else { continue };
        if txn.commit_called > Some(fenced) && (wrote[id].is_some() || txn.commits_offsets) {
            findings.add(Anomaly::UnfencedCommit, wrote[id].as_slice(), || {
                let (zombie, name) = (view.process(txn.process), view.txn(id));
                let successor = view.process(successor);
                Draft::new(format!(
                    "{zombie} committed {name} after {successor} had taken over its \
                     transactional id"
                ))
                .citing([Some(fenced), txn.commit_called, txn.ended])
            });
        }
    }
}

/// For each producer, the first moment at which another had certainly fenced it. One that started
/// before this one was initialized may have lost the race instead.
fn fences(facts: &Facts) -> Table<Process, Option<(Seq, Id<Process>)>> {
    let mut holders: FxHashMap<&str, Vec<_>> = FxHashMap::default();
    for (id, process) in facts.processes.iter() {
        if let (Some(name), Some(started), Some(initialized)) =
            (&process.transactional_id, process.started, process.initialized)
        {
            holders.entry(name).or_default().push((started, initialized, id));
        }
    }
    let mut fenced_by = facts.processes.column(None);
    for mut holders in holders.into_values() {
        holders.sort_unstable();
        let mut earliest: Vec<_> = holders.iter().map(|&(_, (first, _), id)| (first, id)).collect();
        for index in (1..earliest.len()).rev() {
            earliest[index - 1] = earliest[index - 1].min(earliest[index]);
        }
        for &(_, (_, last), id) in &holders {
            let successors = holders.partition_point(|(started, ..)| *started < last);
            fenced_by[id] = earliest.get(successors).copied().filter(|(_, other)| *other != id);
        }
    }
    fenced_by
}
