//! `aborted-read` and `precommitted-read`, at the application's consumers alone.

use crate::facts::*;
use crate::findings::{Draft, Findings};
use crate::history::Visibility;
use crate::view::View;
use crate::{Anomaly, AnomalyCause, causes};

/// Counts each record once for each kind, however often it was read.
pub fn dirty_reads(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    let mut reported = facts.spots.column([false; 2]);
    let mut clean = facts.spots.column(false);
    for (_, poll) in facts.application_polls() {
        if clean[poll.spot] {
            continue;
        }
        let Some(kind) = classify(view, poll) else {
            // Once its transaction is over, every later read of a spot is like this one.
            let txn = view.sender[poll.spot].and_then(|send| facts.sends[send].txn);
            clean[poll.spot] = txn.is_none_or(|txn| {
                let Txn { commit_called, ended, .. } = facts.txns[txn];
                ended != commit_called && ended < Some(poll.seq)
            });
            continue;
        };
        let reported = &mut reported[poll.spot][usize::from(kind == Anomaly::AbortedRead)];
        if !std::mem::replace(reported, true) {
            let record = facts.spots[poll.spot].record;
            findings.add(kind, record.as_slice(), || describe(view, poll, kind));
        }
    }
}

pub fn classify(view: &View, poll: &Poll) -> Option<Anomaly> {
    let facts = view.facts;
    let send = view.sender[poll.spot].map(|send| &facts.sends[send]);
    let marked = facts.state(poll.spot) == Some(Visibility::Aborted);
    let Some(id) = send.and_then(|send| send.txn) else {
        // Jepsen's failed send is a transaction of one. In a trial, it would be a phantom.
        let failed = view.header.imported && send.is_some_and(|send| !send.left());
        return (marked || failed).then_some(Anomaly::AbortedRead);
    };
    let txn = &facts.txns[id];
    let still_open = txn.fate == Fate::Abandoned && !facts.finished && !marked;
    if poll.txn == Some(id) || still_open {
        Some(Anomaly::PrecommittedRead)
    } else if marked || txn.fate.cannot_commit() {
        Some(Anomaly::AbortedRead)
    } else {
        // A read from before the send is a phantom.
        let early =
            send.is_some_and(|send| send.seq < poll.seq) && txn.commit_called > Some(poll.seq);
        early.then_some(Anomaly::PrecommittedRead)
    }
}

fn describe(view: &View, poll: &Poll, kind: Anomaly) -> Draft {
    let facts = view.facts;
    let (reader, name) = (view.process(poll.process), view.content(poll.spot));
    let send = view.sender[poll.spot].map(|send| &facts.sends[send]);
    let txn = send.and_then(|send| send.txn);
    let why = match (txn, send.map(|send| send.reply)) {
        (Some(txn), _) if poll.txn == Some(txn) => {
            Draft::new(format!("inside {}, which had sent it and not yet committed", view.txn(txn)))
        }
        (Some(txn), _) if kind == Anomaly::PrecommittedRead => {
            Draft::new(format!("before {} was asked to commit", view.txn(txn)))
                .citing([facts.txns[txn].commit_called])
        }
        (Some(txn), _) if facts.txns[txn].fate.cannot_commit() => {
            Draft::new(format!("though {} {}", view.txn(txn), view.fate(txn)))
                .citing([facts.txns[txn].ended])
        }
        (None, Some(Reply::NeverLeft(seq))) => Draft::new("though its send failed").citing([seq]),
        _ => Draft::new("though the log has it as aborted").citing([view.final_witness(poll.spot)]),
    };
    let cause = match view.setting("consumer.isolation.level") {
        Some("read_uncommitted") => Some(
            Draft::new("its isolation.level is read_uncommitted")
                .with_causes([AnomalyCause::ReadUncommitted]),
        ),
        _ => txn.and_then(|txn| causes::wrong_marker(view, txn)),
    };
    Draft::new(format!("{reader} read {name} at {}", view.place(poll.spot)))
        .citing([send.map(|send| send.seq), Some(poll.seq)])
        .then(", ", why)
        .then("; ", cause)
}
