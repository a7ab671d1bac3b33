//! `reordered-send` and `reordered-key`, both judged on first occurrences.

use rustc_hash::FxHashMap;

use crate::facts::*;
use crate::findings::{Draft, Findings};
use crate::table::Id;
use crate::view::View;
use crate::{Anomaly, causes};

/// Calls `visit` with the first copy of each record in each partition, in offset order.
fn first_copies(view: &View, mut visit: impl FnMut(Id<Spot>, Id<Record>)) {
    let facts = view.facts;
    let mut met_in = facts.records.column(None);
    for (log, _) in facts.logs.iter() {
        for &spot in view.order[log].iter().filter(|spot| view.in_log(**spot)) {
            if let Some(record) = facts.spots[spot].record
                && met_in[record].replace(log) != Some(log)
            {
                visit(spot, record);
            }
        }
    }
}

/// Counts each record that lies behind one that its producer sent later.
pub fn reordered_sends(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    let mut newest = facts.processes.column(None::<(Id<Send>, Id<Spot>)>);
    first_copies(view, |spot, record| {
        let Some(send) = view.sender[spot].filter(|send| !view.doomed(*send)) else { return };
        let (row, here) = (&facts.sends[send], &facts.spots[spot]);
        let newest = &mut newest[row.process];
        let Some((later, ahead)) =
            newest.filter(|(later, ahead)| *later > send && facts.spots[*ahead].log == here.log)
        else {
            *newest = Some((send, spot));
            return;
        };
        // Two records at one offset are in no order, and `inconsistent-offsets` has them.
        if facts.spots[ahead].offset == here.offset {
            return;
        }
        let later = &facts.sends[later];
        findings.add(Anomaly::ReorderedSend, &[record, later.record], || {
            let (sender, first) = (view.process(row.process), view.record(record));
            let (second, place) = (view.record(later.record), view.place(ahead));
            Draft::new(format!(
                "{sender} sent {first} before {second}, yet {second} is at {place} and {first} \
                 first appears at offset {}",
                here.offset
            ))
            .citing([row.seq, later.seq])
            .citing([view.final_witness(ahead), view.final_witness(spot)])
            .with_causes(causes::of_reorder(view, spot))
            .then("; ", causes::fault_during(view, send))
        });
    });
}

/// A program's sends are not in the history, so its outputs are held to the order of their inputs.
/// Returns whether any two outputs could be compared.
pub fn reordered_outputs(view: &View, findings: &mut Findings) -> bool {
    let facts = view.facts;
    if !view.header.topics.iter().any(|topic| topic.output) {
        return false;
    }
    let offset = |spot: Id<Spot>| facts.spots[spot].offset;
    let (mut newest, mut is_tested) = (FxHashMap::default(), false);
    first_copies(view, |spot, record| {
        let row = &facts.records[record];
        if !view.is_output(row.topic) || row.first_send.is_some() {
            return;
        }
        let mut inputs = view.namesakes(record, false).flat_map(|input| view.copies(input));
        let (Some(input), None) = (inputs.next(), inputs.next()) else { return };
        let route = (facts.spots[input].log, facts.spots[spot].log);
        let newest = newest.entry(route).or_insert((input, spot, record));
        let (later, ahead, other) = *newest;
        is_tested |= other != record;
        if offset(later) <= offset(input) {
            *newest = (input, spot, record);
            return;
        }
        findings.add(Anomaly::ReorderedSend, &[record, other], || {
            let (first, second) = (view.content(input), view.content(later));
            let (from, to) = (view.log(route.0), view.log(route.1));
            Draft::new(format!(
                "{first} comes before {second} in {from}, yet their outputs first appear at \
                 offsets {} and {} of {to}",
                offset(spot),
                offset(ahead)
            ))
            .citing([input, later, spot, ahead].map(|spot| view.final_witness(spot)))
        });
    });
    is_tested
}

/// Counts each record that reached the application after one sent later with the same key.
pub fn reordered_keys(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    if facts.keys.rows().is_empty() {
        return;
    }
    let mut delivered = facts.records.column(false);
    let mut newest = FxHashMap::default();
    for (_, poll) in facts.application_polls() {
        let Some(record) = facts.spots[poll.spot].record else { continue };
        let sender = view.sender[poll.spot];
        if sender.is_some_and(|send| view.doomed(send))
            || std::mem::replace(&mut delivered[record], true)
        {
            continue;
        }
        let Some(send @ &Send { key: Some(key), .. }) = sender.map(|send| &facts.sends[send])
        else {
            continue;
        };
        let newest = newest.entry((send.process, key)).or_insert((send, poll));
        let (later, ahead) = *newest;
        if later.seq <= send.seq {
            *newest = (send, poll);
            continue;
        }
        findings.add(Anomaly::ReorderedKey, &[record, later.record], || {
            let (first, second) = (view.record(record), view.record(later.record));
            let (reader, key) = (view.process(poll.process), facts.keys[key].0);
            let moved = facts.spots[poll.spot].log != facts.spots[ahead.spot].log;
            Draft::new(format!(
                "{first} was sent before {second}, both with key {key}, yet {reader} got {first} \
                 ({}) after {second} ({})",
                view.place(poll.spot),
                view.place(ahead.spot)
            ))
            .citing([send.seq, later.seq, ahead.seq, poll.seq])
            .with_causes(causes::of_reorder(view, poll.spot).filter(|_| !moved))
            .then("; ", moved.then(|| causes::key_moved(view, later.seq)))
        });
    }
}
