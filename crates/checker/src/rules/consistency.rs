//! `phantom`, `corrupt` and `inconsistent-offsets`.

use crate::Anomaly;
use crate::facts::*;
use crate::findings::{Draft, Findings};
use crate::table::{Id, Table};
use crate::view::View;

pub fn phantoms(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    let mut damaged = facts.spots.column(false);
    facts.corrupt.iter().for_each(|(_, spot)| damaged[*spot] = true);
    let mut reported = facts.records.column(false);
    let outputs_recorded =
        facts.sends.rows().iter().any(|send| view.is_output(facts.records[send.record].topic));
    for (id, spot) in facts.spots.iter() {
        if damaged[id] || spot.first_poll.is_none() && spot.stored.is_none() {
            continue;
        }
        let why = match spot.record {
            Some(record) if reported[record] => continue,
            Some(record) => unsent(view, id, record, outputs_recorded),
            None => Some(("nobody sent them", None)),
        };
        let Some((why, proof)) = why else { continue };
        if let Some(record) = spot.record {
            reported[record] = true;
        }
        findings.add(Anomaly::Phantom, spot.record.as_slice(), || {
            let (place, name) = (view.place(id), view.content(id));
            Draft::new(format!("a read of {place} gave {name}, but {why}"))
                .citing([view.witness(id), proof])
        });
    }
    for handling in facts.effects.rows().iter().chain(facts.rows.rows()) {
        let record = handling.record;
        if facts.records[record].first_send.is_none() && !reported[record] {
            reported[record] = true;
            findings.add(Anomaly::Phantom, &[record], || {
                let (handler, name) = (view.process(handling.process), view.record(record));
                Draft::new(format!("{handler} handled {name}, but nobody sent it"))
                    .citing([handling.seq])
            });
        }
    }
}

/// Why no send accounts for a record that was read, and the entry that shows it.
fn unsent(
    view: &View,
    spot: Id<Spot>,
    record: Id<Record>,
    outputs_recorded: bool,
) -> Option<(&'static str, Option<Seq>)> {
    let facts = view.facts;
    let row = &facts.records[record];
    if view.is_output(row.topic) {
        if !view.namesakes(record, false).any(|input| facts.records[input].first_send.is_some()) {
            return Some(("no input has that id", None));
        } else if !outputs_recorded {
            return None;
        }
    }
    let Some(first) = row.first_send.map(|send| &facts.sends[send]) else {
        return Some(("nobody sent it", None));
    };
    let Spot { log, first_poll, .. } = facts.spots[spot];
    if first_poll.is_some_and(|poll| facts.polls[poll].seq < first.seq) {
        return Some(("it had not been sent yet", Some(first.seq)));
    }
    match view.sender[spot].map(|send| &facts.sends[send])? {
        Send { reply: Reply::NeverLeft(seq), .. } if !view.header.imported => {
            Some(("it never left its client", Some(*seq)))
        }
        Send { log: Some(target), seq, .. }
            if *target != log && row.first_send == row.last_send =>
        {
            Some(("it was sent to another partition", Some(*seq)))
        }
        _ => None,
    }
}

/// Counts each offset once, however often it was read.
pub fn corrupt(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    let mut reported = facts.spots.column(false);
    for &(seq, spot) in &facts.corrupt {
        if !std::mem::replace(&mut reported[spot], true) {
            let record = facts.spots[spot].record;
            findings.add(Anomaly::Corrupt, record.as_slice(), || {
                let what = match record {
                    Some(record) => {
                        format!("{} with other bytes than were sent", view.record(record))
                    }
                    None => view.content(spot),
                };
                Draft::new(format!("a read of {} gave {what}", view.place(spot))).citing([seq])
            });
        }
    }
}

/// Counts each offset that was said to hold two records.
///
/// Where a log was truncated, a trial's acknowledgement that no reader ever saw is a `lost-write`
/// or nothing: to count it here too would report one failure as two.
pub fn inconsistent_offsets(view: &View, truncated: &Table<Log, bool>, findings: &mut Findings) {
    let facts = view.facts;
    let unreplicated_acks = view.setting("producer.acks") == Some("1");
    for (log, row) in facts.logs.iter() {
        let acks_bind = !truncated[log] && !unreplicated_acks && view.read_whole_topic(row.topic);
        let binds = |spot: &Id<Spot>| {
            let Spot { first_poll, stored, ack, .. } = facts.spots[*spot];
            let delivered = ack.is_some_and(|ack| view.delivered(facts.acks[ack].send));
            first_poll.is_some() || stored.is_some() || view.in_log(*spot) || acks_bind && delivered
        };
        for claims in view.contested_offsets(log) {
            let mut binding = claims.iter().copied().filter(binds);
            let (Some(one), Some(other)) = (binding.next(), binding.next()) else { continue };
            let records: Vec<_> =
                [one, other].iter().filter_map(|s| facts.spots[*s].record).collect();
            findings.add(Anomaly::InconsistentOffsets, &records, || {
                Draft::new(view.place(one))
                    .then(" held ", claim(view, one))
                    .then(", and ", claim(view, other))
            });
        }
    }
}

fn claim(view: &View, spot: Id<Spot>) -> Draft {
    let row = &view.facts.spots[spot];
    let source = match (row.first_poll, row.stored) {
        (Some(poll), _) => format!("when {} read it", view.process(view.facts.polls[poll].process)),
        (None, Some(_)) => "in the final read".to_owned(),
        (None, None) => "by its acknowledgement".to_owned(),
    };
    Draft::new(format!("{} {source}", view.content(spot))).citing([view.witness(spot)])
}
