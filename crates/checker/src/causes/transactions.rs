//! Why the log decided a transaction otherwise than its producer did, or not at all.

use super::producers::faults;
use crate::AnomalyCause;
use crate::facts::*;
use crate::findings::Draft;
use crate::history::{Action, Event, ReleaseRange};
use crate::table::Id;
use crate::view::View;

/// The releases that are known to skip the marker of a partition that has no leader.
const MARKER_SKIPPING_RELEASES: [ReleaseRange; 2] = [
    ReleaseRange { first: [4, 3, 0], last: [4, 3, 2] },
    ReleaseRange { first: [4, 4, 0], last: [4, 4, 0] },
];

pub fn wrong_marker(view: &View, txn: Id<Txn>) -> Option<Draft> {
    late_end_txn(view, txn)
        .or_else(|| skipped_marker(view, txn))
        .or_else(|| find_stalled_end_txn(view, txn))
}

/// Whether a moment is after the end of the producer's previous transaction, and before that of
/// its next.
fn around(view: &View, txn: Id<Txn>) -> impl Fn(Seq) -> bool {
    let process = view.facts.txns[txn].process;
    let own = view.facts.txns.iter().filter(|(_, other)| other.process == process);
    let previous = own.clone().rfind(|(id, _)| *id < txn).and_then(|(_, other)| other.ended);
    let next = own.clone().find(|(id, _)| *id > txn).and_then(|(_, other)| other.ended);
    move |seq| Some(seq) > previous && next.is_none_or(|next| seq < next)
}

fn late_end_txn(view: &View, txn: Id<Txn>) -> Option<Draft> {
    let is_around = around(view, txn);
    let process = view.facts.processes[view.facts.txns[txn].process].id;
    let fault = faults(view).find(|fault| {
        fault.action == Action::DeliverLate
            && is_around(fault.seq)
            && fault.process.is_none_or(|hit| hit == process)
    })?;
    let sentence = "an earlier transaction's EndTxn arrived late and ended this one, which Kafka \
                    allows for a client without transaction V2 (KAFKA-17754)";
    Some(Draft::new(sentence).citing([fault.seq]).with_causes([AnomalyCause::LateEndTxn]))
}

/// A broker or a connection that resumes delivers the requests that had queued behind it.
fn find_stalled_end_txn(view: &View, txn: Id<Txn>) -> Option<Draft> {
    let is_around = around(view, txn);
    let fault = faults(view).filter(|_| view.header.client == "librdkafka").find(|fault| {
        matches!(fault.action, Action::Resume | Action::Release) && is_around(fault.seq)
    })?;
    let sentence = "stalled requests resumed at the time, and without transaction V2 an earlier \
                    EndTxn among them ends this transaction (KAFKA-17754)";
    Some(Draft::new(sentence).citing([fault.seq]).with_causes([AnomalyCause::LateEndTxn]))
}

/// A disk that lost data may have lost the marker too, so then nothing is said.
pub fn skipped_marker(view: &View, txn: Id<Txn>) -> Option<Draft> {
    let version = &view.header.kafka_version;
    let [major, minor, _] = MARKER_SKIPPING_RELEASES.iter().find(|it| it.contains(version))?.first;
    let switch = view.setting("broker.ackaudit.skip.leaderless.markers");
    if switch.is_some_and(|value| value.eq_ignore_ascii_case("false"))
        || faults(view).any(|fault| matches!(fault.action, Action::Wipe | Action::DropUnflushed))
    {
        return None;
    }
    let (facts, is_around) = (view.facts, around(view, txn));
    let sends = facts.sends.iter().filter(|(_, send)| send.txn == Some(txn));
    let mut logs = sends.filter_map(|(send, _)| facts.log_of(send));
    let seq = logs.find_map(|log| leaderless(view, log).find(|seq| is_around(*seq)))?;
    let sentence = format!(
        "a partition had no leader at the time, and Kafka {major}.{minor} then skips its marker \
         and lets the next one decide (KAFKA-20734)"
    );
    Some(Draft::new(sentence).citing([seq]).with_causes([AnomalyCause::SkippedMarker]))
}

/// The moments at which a partition was left with no leader. No broker may be left to report that,
/// so a kill of all its in-sync replicas counts too.
fn leaderless(view: &View, log: Id<Log>) -> impl Iterator<Item = Seq> {
    let mut in_sync = None;
    view.facts.notes.iter().filter_map(move |(seq, event)| match event {
        Event::Leadership { topic, partition, leader, isr, .. }
            if view.facts.log(*topic, *partition) == Some(log) =>
        {
            in_sync = Some(isr);
            leader.is_none().then_some(*seq)
        }
        Event::Fault { action: Action::Kill, nodes, .. } => {
            in_sync?.iter().all(|node| nodes.contains(node)).then_some(*seq)
        }
        _ => None,
    })
}
