//! `poll-skip` and `nonmonotonic-poll`: a consumer's position moved with no assignment or seek.

use crate::Anomaly;
use crate::facts::*;
use crate::findings::{Draft, Findings};
use crate::table::{Id, Table};
use crate::view::View;
use crate::words::counted;

pub fn jumps(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    let due_before = due_before(view);
    for jump in &facts.jumps {
        let poll = &facts.polls[jump.poll];
        let Spot { log, offset, record, .. } = facts.spots[poll.spot];
        let moved = |verb: &str| {
            let (reader, from, log) = (view.process(poll.process), jump.expected, view.log(log));
            Draft::new(format!(
                "{reader} was due to read offset {from} of {log}, and {verb} to offset {offset} \
                 with no seek or rebalance"
            ))
            .citing([jump.from, poll.seq])
        };
        if offset < jump.expected {
            findings.add(Anomaly::NonmonotonicPoll, record.as_slice(), || moved("went back"));
            continue;
        }
        let skipped =
            |spot: &Id<Spot>| (jump.expected..offset).contains(&facts.spots[*spot].offset);
        if let Some(last) = due_before[poll.spot].filter(skipped) {
            findings.add(Anomaly::PollSkip, facts.spots[last].record.as_slice(), || {
                let all =
                    view.order[log].iter().filter(|spot| skipped(spot) && is_due(view, **spot));
                let count = counted(all.count(), "record");
                let missed = format!("it missed {count}, ending with {}", view.content(last));
                moved("jumped").then("; ", Draft::new(missed).citing([view.final_witness(last)]))
            });
        }
    }
}

/// For each spot, the nearest at a lower offset that no consumer may pass over. Markers and aborted
/// records leave gaps too, so a gap alone is no skip.
fn due_before(view: &View) -> Table<Spot, Option<Id<Spot>>> {
    let mut before = view.facts.spots.column(None);
    for (log, _) in view.facts.logs.iter() {
        let mut last = None;
        for claims in view.offsets(log) {
            claims.iter().for_each(|spot| before[*spot] = last);
            last = claims.iter().copied().find(|spot| is_due(view, *spot)).or(last);
        }
    }
    before
}

/// One consumer's dirty read, or phantom, obliges no other to read the same.
fn is_due(view: &View, spot: Id<Spot>) -> bool {
    let facts = view.facts;
    let sent = facts.spots[spot].record.is_some_and(|r| facts.records[r].first_send.is_some());
    let sound = sent && !view.sender[spot].is_some_and(|send| view.doomed(send));
    view.in_log(spot) && (sound || facts.spots[spot].stored.is_some())
}
