//! `lost-write`: reported delivered, or once read, and then absent.

use super::processing::Products;
use crate::absence::{Absence, Gone, Reads};
use crate::facts::*;
use crate::findings::{Draft, Findings};
use crate::history::Visibility;
use crate::table::{Id, Table};
use crate::view::View;
use crate::words::counted;
use crate::{Anomaly, causes};

/// Why a record has to be there.
#[derive(Clone, Copy)]
enum Debt {
    Delivered(Id<Send>),
    Read(Id<Poll>),
}

/// Returns the partitions that lost something.
pub fn lost_writes(
    view: &View,
    absence: &Absence,
    products: &Products,
    findings: &mut Findings,
) -> Table<Log, bool> {
    let facts = view.facts;
    let mut truncated = facts.logs.column(false);
    let (mut unread, mut first_unread) = (0, None);
    for (id, record) in facts.records.iter() {
        let present = match &absence.reads {
            Some(reads) if reads.consumed[id] => {
                vanished(view, reads, id, findings);
                true
            }
            Some(_) => false,
            None => facts.spots_of(id).any(|spot| may_be_there(view, spot)),
        };
        let Some(debt) = (!present).then(|| debt(view, id)).flatten() else { continue };
        let Some(gone) = gone(view, absence, id, debt) else {
            unread += 1;
            first_unread.get_or_insert((id, debt));
            continue;
        };
        for log in facts.sends_of(id).filter_map(|send| facts.log_of(send)) {
            truncated[log] = true;
        }
        let harmful = !view.is_input(record.topic) || products.certainly_none(view, id);
        findings.add_if_harmful(Anomaly::LostWrite, harmful, &[id], || {
            let handled = products.any(id).then(|| Draft::new("the application had handled it"));
            describe(view, id, debt)
                .then("; ", absence.describe(gone))
                .then("; ", wrong_abort(view, debt, gone))
                .then("; ", handled)
        });
    }
    if let Some((record, debt)) = first_unread {
        let line = match debt {
            Debt::Delivered(send) => view.line(facts.sends[send].seq),
            Debt::Read(poll) => view.line(facts.polls[poll].seq),
        };
        let (count, first) = (counted(unread, "acknowledged record"), view.record(record));
        let reason = format!("the reads stop short of {count}, such as {first} (line {line})");
        findings.doubt(None, reason);
    }
    truncated
}

fn may_be_there(view: &View, spot: Id<Spot>) -> bool {
    view.seen[spot] || view.facts.state(spot) == Some(Visibility::Open)
}

fn debt(view: &View, record: Id<Record>) -> Option<Debt> {
    let facts = view.facts;
    let mut sends = facts.sends_of(record);
    // Part of an imported transaction was read, so it committed, and this part was acknowledged.
    let implied = |send: Id<Send>| {
        view.header.imported
            && facts.acked_spot(send).is_some()
            && facts.sends[send].txn.is_some_and(|txn| view.took_effect[txn])
            && !view.doomed(send)
    };
    if let Some(send) = sends.clone().find(|send| view.delivered(*send) || implied(*send)) {
        return Some(Debt::Delivered(send));
    }
    if view.header.imported || view.has_copy_in_state(record, Visibility::Aborted) {
        return None;
    }
    let isolated = view.setting("consumer.isolation.level") == Some("read_committed");
    let poll = facts.spots_of(record).find_map(|spot| facts.spots[spot].first_poll)?;
    let trusted = isolated && facts.is_application(facts.polls[poll].process);
    sends
        .any(|send| !view.doomed(send) && (trusted || facts.sends[send].txn.is_none()))
        .then_some(Debt::Read(poll))
}

/// Any send of the record could have left a copy, so each must be shown to have left none.
fn gone(view: &View, absence: &Absence, record: Id<Record>, debt: Debt) -> Option<Gone> {
    let facts = view.facts;
    match debt {
        Debt::Delivered(owed) => {
            let mut others = facts.sends_of(record).filter(|send| !view.doomed(*send));
            let certain = view.header.imported || others.all(|send| absence.of(send).is_some());
            absence.of(owed).filter(|_| certain)
        }
        Debt::Read(poll) => {
            let spot = facts.polls[poll].spot;
            let log = facts.spots[spot].log;
            let whole = view.read_whole_topic(facts.logs[log].topic);
            let replaced = absence.rival(spot).map(Gone::Replaced);
            replaced.or(Some(Gone::NotInFinalRead(Some(log)))).filter(|_| whole)
        }
    }
}

fn describe(view: &View, record: Id<Record>, debt: Debt) -> Draft {
    let (facts, name) = (view.facts, view.record(record));
    let send = match debt {
        Debt::Delivered(send) => send,
        Debt::Read(poll) => return was_read(view, poll),
    };
    let (row, ack) = (&facts.sends[send], facts.ack_of(send));
    let told = match (ack.and_then(|ack| ack.spot), facts.log_of(send)) {
        (Some(spot), _) => format!("{name} was acknowledged at {}", view.place(spot)),
        (None, Some(log)) if row.txn.is_none() => {
            format!("{name} was reported as sent to {}, with no offset", view.log(log))
        }
        (None, _) => format!("{name} was sent"),
    };
    let committed = row.txn.map(|txn| {
        let proof = if view.delivered(send) { "was committed" } else { "was read in part" };
        Draft::new(format!("in {}, which {proof}", view.txn(txn))).citing([facts.txns[txn].ended])
    });
    Draft::new(told)
        .citing([Some(row.seq), ack.map(|ack| ack.seq)])
        .then("", ack.and_then(|ack| causes::broker_trouble(view, row.seq, ack)))
        .then(", ", committed)
        .then("; ", causes::find_refused_first_batch(view, send))
}

fn was_read(view: &View, poll: Id<Poll>) -> Draft {
    let Poll { seq, process, spot, .. } = view.facts.polls[poll];
    let (reader, name, place) = (view.process(process), view.content(spot), view.place(spot));
    Draft::new(format!("{reader} read {name} at {place}")).citing([seq])
}

fn wrong_abort(view: &View, debt: Debt, gone: Gone) -> Option<Draft> {
    let (Debt::Delivered(send), Gone::Aborted(_)) = (debt, gone) else { return None };
    causes::wrong_marker(view, view.facts.sends[send].txn?)
}

/// An imported record that was read is lost if a later read from the start passes all its offsets.
fn vanished(view: &View, reads: &Reads, record: Id<Record>, findings: &mut Findings) -> Option<()> {
    let facts = view.facts;
    let last = reads.last_poll[record]?;
    let furthest = view.copies(record).max_by_key(|spot| facts.spots[*spot].offset)?;
    let Spot { log, offset, .. } = facts.spots[furthest];
    let (seek, poll) = reads.sweep_after(facts, facts.polls[last].seq, log, offset)?;
    facts.sends_of(record).find(|send| !view.doomed(*send))?;
    findings.add(Anomaly::LostWrite, &[record], || {
        let Poll { seq, process, spot, .. } = facts.polls[poll];
        let (reader, reached) = (view.process(process), facts.spots[spot].offset);
        let again = format!("{reader} later read from the start to offset {reached} without it");
        was_read(view, last).then("; ", Draft::new(again).citing([seek, seq]))
    });
    Some(())
}
