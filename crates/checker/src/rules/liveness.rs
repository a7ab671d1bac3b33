//! `stalled` and `stuck-transaction`.

use crate::facts::Spot;
use crate::findings::{Draft, Findings};
use crate::history::{ClientCall, Event, ProcessId, Visibility};
use crate::view::View;
use crate::{Anomaly, AnomalyCause, causes};

pub fn stalled(view: &View, findings: &mut Findings) {
    for (seq, event) in &view.facts.notes {
        match *event {
            Event::NoProgress { control: true, ref detail } => {
                findings.add(Anomaly::Stalled, &[], || {
                    let sentence =
                        "after healing, a fresh client made progress and the application none";
                    Draft::new(format!("{sentence}: {detail}"))
                        .citing([*seq])
                        .then("; ", causes::find_controller_outage(view, *seq))
                });
            }
            Event::Hang { process, call, waited_ms } => {
                findings.add(Anomaly::Stalled, &[], || {
                    describe_hang(view, process, call, waited_ms).citing([*seq])
                });
            }
            _ => {}
        }
    }
}

fn describe_hang(view: &View, process: ProcessId, call: ClientCall, waited_ms: u64) -> Draft {
    let (activity, cause) = match call {
        ClientCall::Poll => ("in a poll", AnomalyCause::PollHang),
        ClientCall::SendOffsets => {
            ("sending offsets to its transaction", AnomalyCause::SendOffsetsHang)
        }
    };
    let row = view.facts.processes.iter().find(|(_, row)| row.id == process);
    let name = row.map_or_else(|| format!("process {process}"), |(id, _)| view.process(id));
    let seconds = waited_ms as f64 / 1000.0;
    Draft::new(format!("{name} was still {activity} {seconds:.1} s after that call's timeout"))
        .with_causes([cause])
}

pub fn stuck(view: &View, findings: &mut Findings) {
    let facts = view.facts;
    let mut reported = facts.txns.column(false);
    for stored in facts.stored.rows().iter().filter(|stored| stored.state == Visibility::Open) {
        let Spot { log, offset, record, .. } = facts.spots[stored.spot];
        let Some(txn) = view.sender[stored.spot].and_then(|send| facts.sends[send].txn) else {
            continue;
        };
        // The marker could lie beyond a read that stopped early, so the broker must agree.
        let Some(end) = facts.logs[log].end.filter(|end| end.stable <= offset) else { continue };
        if facts.txns[txn].decided && view.read_whole(log) && !reported[txn] {
            reported[txn] = true;
            findings.add(Anomaly::StuckTransaction, record.as_slice(), || {
                let (name, fate) = (view.txn(txn), view.fate(txn));
                let (content, place) = (view.content(stored.spot), view.place(stored.spot));
                Draft::new(format!(
                    "{name} {fate}, yet {content} at {place} still has no marker, and \
                     read_committed consumers cannot pass offset {}",
                    end.stable
                ))
                .citing([facts.txns[txn].ended, Some(stored.seq), Some(end.seq)])
                .then("; ", causes::skipped_marker(view, txn))
            });
        }
    }
}
