//! Why a group skipped a record, or handled it twice.

use super::producers::{faults, of_duplicate, revived};
use super::transactions::wrong_marker;
use crate::AnomalyCause;
use crate::facts::*;
use crate::findings::Draft;
use crate::history::{Action, Event, Exit, Offset, Outcome, Product};
use crate::table::Id;
use crate::view::View;

/// An offset commit that would move a group past some record.
struct Commit<'a> {
    seq: Seq,
    offset: Offset,
    /// Absent for the application's own group.
    other_group: Option<&'a str>,
    transactional: bool,
    automatic: bool,
    outcome: Outcome,
}

fn commits_past<'a>(
    view: &View<'a>,
    log: Id<Log>,
    past: Offset,
) -> impl Iterator<Item = Commit<'a>> + Clone {
    let (facts, own_group) = (view.facts, view.header.group.as_deref());
    facts.notes.iter().filter_map(move |(seq, event)| match *event {
        Event::Commit { topic, partition, offset, ref group, txn, automatic, outcome, .. }
            if offset > past && facts.log(topic, partition) == Some(log) =>
        {
            let other_group = group.as_deref().filter(|group| Some(*group) != own_group);
            let transactional = txn.is_some();
            Some(Commit { seq: *seq, offset, other_group, transactional, automatic, outcome })
        }
        _ => None,
    })
}

pub fn of_second_effect(view: &View, first: &Handling, second: &Handling) -> Option<Draft> {
    let facts = view.facts;
    if (first.partition, first.offset) != (second.partition, second.offset) {
        return Some(duplicate_send(view, first.record));
    }
    let log = facts.log(facts.records[first.record].topic, first.partition)?;
    // A stalled member writes its row last, though it was the first to get the record.
    handover(view, polls_of(view, log, first.offset).next()?)
}

pub fn of_second_output(view: &View, output: Id<Record>, copies: [Id<Spot>; 2]) -> Option<Draft> {
    let facts = view.facts;
    let input = view.namesakes(output, false).next()?;
    if view.copies(input).nth(1).is_some() {
        return Some(duplicate_send(view, input));
    }
    if let Some(revived) = revived(view, copies) {
        return Some(revived);
    }
    let mut sends = facts.sends_of(output).filter(|send| !view.doomed(*send));
    let first = match (sends.next(), sends.last()) {
        (Some(_), None) => return of_duplicate(view, output, copies),
        (_, first) => copies.into_iter().filter_map(|spot| view.sender[spot]).min().or(first),
    };
    let Spot { log, offset, .. } = facts.spots[view.copies(input).next()?];
    let interrupted = match first.map(|send| &facts.sends[send]) {
        Some(send) => {
            let polls = polls_of(view, log, offset).take_while(|poll| poll.seq < send.seq);
            let poll = polls.filter(|poll| poll.process == send.process).last();
            let late = send.txn.and_then(|txn| wrong_marker(view, txn));
            both(poll.and_then(|poll| handover(view, poll)), late)
        }
        None => program_fault(view),
    };
    both(interrupted, offset_mistakes(view, log, offset))
}

/// Finds a deletion of records that followed the send of the record at `spot`.
fn find_deletion(view: &View, spot: Id<Spot>) -> Option<Draft> {
    let sent = view.facts.sends[view.sender[spot]?].seq;
    let deletion = faults(view).find(|it| it.action == Action::DeleteRecords && it.seq > sent)?;
    let draft = Draft::new("records were deleted before any poll returned it");
    Some(draft.citing([deletion.seq]).with_causes([AnomalyCause::RecordsDeleted]))
}

pub fn of_skip(view: &View, spot: Id<Spot>) -> Option<Draft> {
    let facts = view.facts;
    let Spot { log, offset, .. } = facts.spots[spot];
    let poll = polls_of(view, log, offset).last();
    let transactional = view.header.result == Product::Outputs && !facts.txns.rows().is_empty();
    if let Some(forgot) = poll.and_then(|poll| no_rewind(view, poll)) {
        return both(Some(forgot), offset_mistakes(view, log, offset));
    }
    if let Some(deletion) = poll.is_none().then(|| find_deletion(view, spot)).flatten() {
        return Some(deletion);
    }
    if poll.is_none() && view.setting("consumer.auto.offset.reset") == Some("latest") {
        return Some(
            Draft::new("no poll returned it, and auto.offset.reset is latest")
                .with_causes([AnomalyCause::ResetToLatest]),
        );
    }
    let outputs =
        facts.spots[spot].record.into_iter().flat_map(|input| view.namesakes(input, true));
    let mut sends = outputs.flat_map(|output| facts.sends_of(output));
    if let Some(txn) = sends.find(|send| view.delivered(*send)).map(|send| facts.sends[send].txn) {
        let late = txn.and_then(|txn| wrong_marker(view, txn));
        return Some(Draft::new("its output was reported delivered, and lost").then("; ", late));
    }
    let ahead = commits_past(view, log, offset)
        .find(|commit| commit.other_group.is_none() && commit.outcome != Outcome::Failed)
        .filter(|commit| !commit.transactional)
        .map(|commit| {
            let how =
                if commit.automatic { "auto-commit committed" } else { "the consumer committed" };
            let product = if view.header.result == Product::Outputs { "output" } else { "effect" };
            Draft::new(format!("{how} offset {} ahead of the {product}", commit.offset))
                .citing([commit.seq])
                .with_causes([AnomalyCause::EarlyCommit])
        });
    let crash = match poll {
        Some(poll) => ending(view, poll.process).map(|(seq, how)| {
            Draft::new(format!("{} {how} with the record in hand", view.process(poll.process)))
                .citing([poll.seq, seq])
        }),
        None => program_fault(view),
    };
    both(both(ahead, crash), offset_mistakes(view, log, offset).filter(|_| transactional))
}

fn both(first: Option<Draft>, second: Option<Draft>) -> Option<Draft> {
    match first {
        Some(first) => Some(first.then("; ", second)),
        None => second,
    }
}

fn polls_of<'a>(view: &View<'a>, log: Id<Log>, offset: Offset) -> impl Iterator<Item = &'a Poll> {
    let facts = view.facts;
    facts.application_polls().map(|(_, poll)| poll).filter(move |poll| {
        (facts.spots[poll.spot].log, facts.spots[poll.spot].offset) == (log, offset)
    })
}

fn duplicate_send(view: &View, input: Id<Record>) -> Draft {
    let copies = view.copies(input).nth(1).map(|_| super::copies(view, input).0);
    Draft::new("it was a duplicate send")
        .with_causes([AnomalyCause::DuplicateInput])
        .then(": ", copies)
}

/// How a process came to an end that it did not choose.
fn ending(view: &View, process: Id<Process>) -> Option<(Seq, &'static str)> {
    match view.facts.processes[process].stopped? {
        (seq, Exit::Killed) => Some((seq, "was killed")),
        (seq, Exit::Failed) => Some((seq, "failed")),
        (_, Exit::Closed) => None,
    }
}

/// How a record passed from one poll to the next, with its offset uncommitted.
fn handover(view: &View, first: &Poll) -> Option<Draft> {
    let (facts, holder, got) = (view.facts, first.process, Some(first.seq));
    let Spot { log, offset, .. } = facts.spots[first.spot];
    let (id, name) = (facts.processes[holder].id, view.process(holder));
    let again = polls_of(view, log, offset).map(|poll| poll.seq).find(|seq| *seq > first.seq);
    let between = |seq: Seq| Some(seq) > got && again.is_none_or(|again| seq < again);
    let mut notes = facts.notes.iter().filter(|(seq, _)| between(*seq));
    let stalled = notes.clone().find(|(_, event)| {
        matches!(event, Event::Fault { action: Action::Stall, process, .. } if *process == Some(id))
    });
    let revoked = notes.find(|(_, event)| {
        matches!(*event, Event::Revoke { process, topic, partition }
            if process == id && facts.log(topic, partition) == Some(log))
    });
    let killed = ending(view, holder).filter(|(seq, _)| between(*seq));
    let (what, seq) = match (killed, stalled, revoked) {
        (_, Some((seq, _)), _) => (format!("{name} stalled, and its partition was revoked"), *seq),
        (Some((seq, how)), None, None) => (format!("{name} {how}"), seq),
        (_, None, Some((seq, _))) => (format!("{} was revoked from {name}", view.log(log)), *seq),
        (None, None, None) => return None,
    };
    let own = commits_past(view, log, offset)
        .filter(|commit| commit.other_group.is_none() && between(commit.seq));
    let state = match own.min_by_key(|commit| commit.outcome != Outcome::Ok) {
        None => Draft::new(format!("while offset {offset} was uncommitted"))
            .with_causes([AnomalyCause::UncommittedOffset]),
        Some(Commit { seq, outcome: Outcome::Ok, .. }) => {
            Draft::new(format!("though a commit past offset {offset} had succeeded")).citing([seq])
        }
        Some(Commit { seq, .. }) => {
            Draft::new(format!("and its commit past offset {offset} did not go through"))
                .with_causes([AnomalyCause::UncommittedOffset])
                .citing([seq])
        }
    };
    Some(Draft::new(what).citing([got, Some(seq), again]).then(" ", state))
}

/// What the nemesis did to a program whose own doings are not in the history.
fn program_fault(view: &View) -> Option<Draft> {
    view.facts.notes.iter().find_map(|(seq, event)| {
        let sentence = match event {
            Event::Fault { action: Action::Crash, .. } => "the program was killed during the trial",
            Event::Fault { action: Action::Stall, .. } => {
                "the program was stalled during the trial"
            }
            _ => return None,
        };
        Some(Draft::new(sentence).citing([*seq]))
    })
}

/// The transaction that held an input's output aborted, and its consumer read on regardless.
fn no_rewind(view: &View, poll: &Poll) -> Option<Draft> {
    let facts = view.facts;
    let input = &facts.spots[poll.spot];
    let sends = view.namesakes(input.record?, true).flat_map(|output| facts.sends_of(output));
    let mut own = sends.map(|send| &facts.sends[send]).filter(|send| send.process == poll.process);
    let txn = own.next()?.txn.filter(|txn| facts.txns[*txn].fate == Fate::Aborted)?;
    let aborted = facts.txns[txn].ended?;
    let mut later =
        facts.application_polls().map(|(_, next)| next).filter(|next| next.seq > aborted);
    let next =
        later.find(|next| (next.process, facts.spots[next.spot].log) == (poll.process, input.log));
    let id = facts.processes[poll.process].id;
    let rewound = facts.notes.iter().any(|(seq, event)| {
        matches!(*event, Event::Seek { process, topic, partition, offset }
            if *seq > poll.seq && process == id && offset <= input.offset
                && facts.log(topic, partition) == Some(input.log))
    });
    // With no later poll, only a consumer that lived on can be said to have chosen not to.
    if rewound || next.is_none() && ending(view, poll.process).is_some() {
        return None;
    }
    let (name, fate, reader) = (view.txn(txn), view.fate(txn), view.process(poll.process));
    let read_on = next.map(|next| {
        Draft::new(format!("read on from offset {}", facts.spots[next.spot].offset))
            .citing([next.seq])
    });
    let sentence = format!("{name} {fate}, and {reader} did not rewind");
    Some(
        Draft::new(sentence)
            .with_causes([AnomalyCause::NoRewind])
            .citing([poll.seq, aborted])
            .then(", but ", read_on),
    )
}

/// The ways in which an input's offset was committed apart from its output.
fn offset_mistakes(view: &View, log: Id<Log>, offset: Offset) -> Option<Draft> {
    let commits = commits_past(view, log, offset);
    let misdirected = commits.clone().find_map(|commit| {
        let group = commit.other_group?;
        let sentence =
            format!("offsets were committed under group {group}, not the consumer's own");
        Some(Draft::new(sentence).citing([commit.seq]))
    });
    let apart = |automatic: bool, sentence: &str| {
        let found = commits.clone().find(|c| !c.transactional && c.automatic == automatic);
        found.map(|commit| Draft::new(sentence).citing([commit.seq]))
    };
    let outside = match view.facts.txns.rows() {
        [] => "offsets were committed apart from the outputs, not in one transaction with them",
        _ => "offsets were committed outside the transaction",
    };
    let mistakes =
        both(both(misdirected, apart(false, outside)), apart(true, "auto-commit was left on"));
    Some(mistakes?.with_causes([AnomalyCause::OffsetsOutsideTransaction]))
}
