//! What happened to a record between its producer and the log.

use super::transactions::wrong_marker;
use crate::facts::*;
use crate::findings::Draft;
use crate::history::{Action, Event, NodeId, ProcessId};
use crate::table::Id;
use crate::view::View;
use crate::words::times;
use crate::{AnomalyCause, FaultState, NodeFault};

pub(super) struct Fault<'a> {
    pub seq: Seq,
    pub action: Action,
    nodes: &'a [NodeId],
    pub process: Option<ProcessId>,
}

pub(super) fn faults<'a>(view: &View<'a>) -> impl DoubleEndedIterator<Item = Fault<'a>> {
    view.facts.notes.iter().filter_map(|(seq, event)| match event {
        Event::Fault { action, nodes, process, .. } => {
            Some(Fault { seq: *seq, action: *action, nodes, process: *process })
        }
        _ => None,
    })
}

/// The broker behind an acknowledgement, what it was under, and what then became of it. The broker
/// appended the record at some moment between `sent_at` and the client's report of `ack`.
pub fn broker_trouble(view: &View, sent_at: Seq, ack: &Ack) -> Option<Draft> {
    let Log { topic: ack_topic, partition: ack_partition, .. } = view.facts.logs[ack.log];
    let mut earlier = view.facts.notes.iter().rev().filter(|(seq, _)| *seq < ack.seq);
    let leadership = earlier.find_map(|(seq, event)| match event {
        Event::Leadership { topic, partition, leader, isr, .. }
            if (*topic, *partition) == (ack_topic, ack_partition) =>
        {
            Some((*seq, *leader, isr))
        }
        _ => None,
    });
    let broker = ack.broker.or(leadership.and_then(|(_, leader, _)| leader))?;
    let alone = leadership.filter(|(.., isr)| **isr == [broker]);
    let alone = alone.map(|(seq, ..)| Draft::new("the only replica in sync").citing([seq]));
    let under = condition(view, broker, ack.seq);
    let afterwards = under.is_none().then(|| next_blow(view, broker, ack.seq)).flatten();
    let mut later = view.facts.notes.iter().filter(|(seq, _)| *seq > sent_at);
    let is_single_replica_isr = |(_, event): &(Seq, Event)| {
        matches!(event, Event::Leadership { topic, partition, isr, .. }
            if (*topic, *partition) == (ack_topic, ack_partition) && isr.len() == 1)
    };
    let has_fault =
        under.is_some() || afterwards.is_some() || next_blow(view, broker, sent_at).is_some();
    let is_set = |key, values: &[&str]| view.setting(key).is_some_and(|it| values.contains(&it));
    let is_unreplicated = is_set("producer.acks", &["0", "1"]);
    if is_unreplicated
        && !has_fault
        && ack.broker.is_none()
        && let Some(deposed) = describe_deposed_leader(view, ack, broker)
    {
        return Some(deposed.with_causes([AnomalyCause::UnreplicatedAck]));
    }
    let causes = [
        (AnomalyCause::UnreplicatedAck, is_unreplicated),
        (AnomalyCause::SingleReplicaIsr, alone.is_some() || later.any(is_single_replica_isr)),
        (AnomalyCause::UncleanElection, is_set("topic.unclean.leader.election.enable", &["true"])),
        (AnomalyCause::UnflushedData, faults(view).any(|it| it.action == Action::DropUnflushed)),
    ];
    let causes = causes.into_iter().filter(|(_, applies)| has_fault && *applies);
    let named = match (ack.spot, ack.broker) {
        (Some(_), Some(_)) => format!(" by broker {broker}"),
        (None, Some(_)) => format!(", through broker {broker}"),
        (_, None) => format!(", under leader {broker}"),
    };
    Some(
        Draft::new(named)
            .with_causes(causes.map(|(cause, _)| cause))
            .then(", while it was ", under)
            .then(", then ", alone)
            .then(", which ", afterwards),
    )
}

/// Describes the leader that `successor` replaced during a fault. It keeps acknowledging until it
/// learns of the election, and most clients do not report which broker acknowledged a record.
fn describe_deposed_leader(view: &View, ack: &Ack, successor: NodeId) -> Option<Draft> {
    let log = &view.facts.logs[ack.log];
    let mut election = None;
    for (seq, event) in view.facts.notes.iter().rev().filter(|(seq, _)| *seq < ack.seq) {
        if let Event::Leadership { topic, partition, leader: Some(leader), .. } = *event
            && (topic, partition) == (log.topic, log.partition)
        {
            if leader != successor {
                let fault = condition(view, leader, election?)?;
                let text = format!(", after leader {leader} had been replaced");
                return Some(Draft::new(text).then(" while it was ", Some(fault)));
            }
            election = Some(*seq);
        }
    }
    None
}

/// Describes the fault that `broker` was under at `seq` or, failing that, the next one that it met.
pub fn describe_broker_fault(view: &View, broker: NodeId, seq: Seq) -> Option<Draft> {
    match condition(view, broker, seq) {
        Some(state) => Some(Draft::new("while that broker was").then(" ", state)),
        None => Some(Draft::new("and that broker").then(" ", next_blow(view, broker, seq)?)),
    }
}

/// The fault that a node was under at some moment.
fn condition(view: &View, node: NodeId, at: Seq) -> Option<Draft> {
    let mut state = FaultState::default();
    for fault in faults(view).take_while(|fault| fault.seq < at) {
        state.apply(fault.action, fault.nodes, fault.seq);
    }
    let (fault, seq) = state.get_fault(node)?;
    let description = match fault {
        NodeFault::LinkCut => "cut off from another node",
        NodeFault::Isolated => "isolated",
        NodeFault::Paused => "paused",
        NodeFault::Down | NodeFault::LostUnflushed | NodeFault::Wiped => "down",
    };
    Some(Draft::new(description).citing([seq]))
}

/// The next thing that the nemesis did to a node, up to its recovery.
fn next_blow(view: &View, node: NodeId, after: Seq) -> Option<Draft> {
    let later = faults(view).filter(|fault| fault.seq > after && fault.nodes.contains(&node));
    let until_back = later.take_while(|f| !matches!(f.action, Action::Restart | Action::Resume));
    let blows = until_back.filter_map(|fault| {
        let (severity, words) = match fault.action {
            Action::Wipe => (3, "later lost its disk"),
            Action::DropUnflushed => (3, "later lost what it had not flushed"),
            Action::Kill => (2, "was later killed"),
            Action::ShutDown => (2, "was later shut down"),
            Action::Isolate => (1, "was later isolated"),
            Action::Pause => (1, "was later paused"),
            _ => return None,
        };
        Some((severity, words, fault.seq))
    });
    let (_, words, seq) = blows.min_by_key(|(severity, ..)| -severity)?;
    Some(Draft::new(words).citing([seq]))
}

/// Where a repeated record is, and the first two of those places.
pub fn copies(view: &View, record: Id<Record>) -> (Draft, [Id<Spot>; 2]) {
    let spots = &view.facts.spots;
    let mut copies: Vec<_> = view.copies(record).collect();
    copies.sort_unstable_by_key(|spot| (spots[*spot].log, spots[*spot].offset));
    let (first, second) = (copies[0], copies[1]);
    let places = if spots[first].log == spots[second].log {
        let log = view.log(spots[first].log);
        format!("offsets {} and {} of {log}", spots[first].offset, spots[second].offset)
    } else {
        format!("{} and {}", view.place(first), view.place(second))
    };
    let (name, count) = (view.record(record), times(copies.len()));
    let at = if copies.len() > 2 { "first at" } else { "at" };
    let draft = Draft::new(format!("{name} is in the log {count}, {at} {places}"))
        .citing([view.final_witness(first), view.final_witness(second)]);
    (draft, [first, second])
}

pub fn of_duplicate(view: &View, record: Id<Record>, copies: [Id<Spot>; 2]) -> Option<Draft> {
    let facts = view.facts;
    if let Some(revived) = revived(view, copies) {
        return Some(revived);
    }
    let mut sends = facts.sends_of(record).filter(|send| !view.doomed(*send));
    let (latest, earliest) = (sends.next()?, sends.last());
    let story = match earliest.map(|send| (&facts.sends[send], &facts.sends[latest])) {
        Some((first, again)) => {
            let (one, other) = (view.process(first.process), view.process(again.process));
            Draft::new(format!("{one} sent it, and {other} sent it again"))
                .citing([first.seq, again.seq])
        }
        None => Draft::new("the application sent it once")
            .citing([facts.sends[latest].seq])
            .then(", and ", fault_during(view, latest)),
    };
    Some(story.then("; ", identities(view, copies)))
}

/// One of the copies belongs to a transaction that was not to commit.
pub fn revived(view: &View, copies: [Id<Spot>; 2]) -> Option<Draft> {
    let facts = view.facts;
    let mut txns = copies.into_iter().filter_map(|spot| facts.sends[view.sender[spot]?].txn);
    let txn = txns.find(|txn| facts.txns[*txn].fate.cannot_commit())?;
    let sentence = format!("one copy is from {}, which {}", view.txn(txn), view.fate(txn));
    Some(Draft::new(sentence).citing([facts.txns[txn].ended]).then("; ", wrong_marker(view, txn)))
}

/// Why the broker took two copies for different records.
fn identities(view: &View, copies: [Id<Spot>; 2]) -> Option<Draft> {
    let facts = view.facts;
    let [first, second] = copies.map(|spot| facts.spots[spot].stored);
    let (sentence, cause) = match (facts.stored[first?].producer, facts.stored[second?].producer) {
        (None, None) => (
            "without idempotence, a broker cannot recognise a repeat".to_owned(),
            Some(AnomalyCause::NonIdempotentRetry),
        ),
        (Some((one, _)), Some((other, _))) if one != other => (
            format!(
                "the copies have producer ids {one} and {other}, and idempotence spans only one"
            ),
            Some(AnomalyCause::NewProducerId),
        ),
        (Some((_, one)), Some((_, other))) if one != other => (
            format!(
                "the copies have producer epochs {one} and {other}, and a new epoch defeats \
                 deduplication"
            ),
            Some(AnomalyCause::NewProducerEpoch),
        ),
        (Some((id, epoch)), Some(_)) => {
            (format!("both have producer id {id} and epoch {epoch}"), None)
        }
        _ => return None,
    };
    Some(Draft::new(sentence).with_causes(cause))
}

/// Names why the broker appended the record at `spot` after one that was sent later.
pub fn of_reorder(view: &View, spot: Id<Spot>) -> Option<AnomalyCause> {
    let stored = &view.facts.stored[view.facts.spots[spot].stored?];
    stored.producer.is_none().then_some(AnomalyCause::NonIdempotentPipeline)
}

/// Finds the refusal of `send` in the first batch of an idempotent producer, which then reported it
/// as delivered without an offset.
pub fn find_refused_first_batch(view: &View, send: Id<Send>) -> Option<Draft> {
    let facts = view.facts;
    let (row, ack) = (&facts.sends[send], facts.ack_of(send)?);
    if ack.spot.is_some() || view.setting("producer.enable.idempotence") != Some("true") {
        return None;
    }
    let sender = Some(facts.processes[row.process].id);
    let refusal = faults(view).find(|it| {
        it.action == Action::Refuse && it.process == sender && (row.seq..ack.seq).contains(&it.seq)
    })?;
    let has_earlier_ack = facts.sends.iter().any(|(id, other)| {
        other.process == row.process && facts.ack_of(id).is_some_and(|it| it.seq < refusal.seq)
    });
    let draft = Draft::new(
        "the broker refused its producer's first batch, and accepts any sequence number from a \
         new producer (KAFKA-15591)",
    );
    (!has_earlier_ack)
        .then(|| draft.citing([refusal.seq]).with_causes([AnomalyCause::RefusedFirstBatch]))
}

/// Finds a fault before `before` after which the controller fences every broker.
pub fn find_controller_outage(view: &View, before: Seq) -> Option<Draft> {
    const CONTROLLER: NodeId = 0;
    let fault = faults(view).rfind(|fault| {
        matches!(fault.action, Action::Isolate | Action::Pause)
            && fault.nodes == [CONTROLLER]
            && fault.seq < before
    })?;
    let draft = Draft::new("the controller had been unreachable from every broker");
    Some(draft.citing([fault.seq]).with_causes([AnomalyCause::ControllerUnreachable]))
}

/// A fault that struck while a send awaited its reply, and so may have made the client retry.
pub fn fault_during(view: &View, send: Id<Send>) -> Option<Draft> {
    let facts = view.facts;
    let row = &facts.sends[send];
    let replied = match row.reply {
        Reply::Acked(ack) => facts.acks[ack].seq,
        Reply::Failed(seq) | Reply::NeverLeft(seq) => seq,
        Reply::Awaited => return None,
    };
    let sender = facts.processes[row.process].id;
    let mut during = faults(view).filter(|fault| {
        (row.seq..replied).contains(&fault.seq) && fault.process.is_none_or(|hit| hit == sender)
    });
    during.find_map(|fault| {
        let words = match fault.action {
            Action::LoseResponse => "a response was lost",
            Action::LoseRequest => "a request was lost",
            Action::Refuse => "the broker refused a batch",
            Action::Kill => "a node was killed",
            Action::ShutDown => "a node was shut down",
            Action::Reassign => "the partition was reassigned",
            Action::SlowNetwork => "the network became slow",
            Action::Pause => "a node was paused",
            Action::Isolate | Action::Cut => "the network was cut",
            _ => return None,
        };
        Some(Draft::new(format!("{words} while it was in flight")).citing([fault.seq]))
    })
}

pub fn key_moved(view: &View, before: Seq) -> Draft {
    let added = faults(view).rfind(|f| f.action == Action::AddPartitions && f.seq < before);
    let added = added.map(|fault| {
        Draft::new("when partitions were added")
            .citing([fault.seq])
            .with_causes([AnomalyCause::PartitionsAdded])
    });
    Draft::new("the key moved to another partition").then(" ", added)
}
