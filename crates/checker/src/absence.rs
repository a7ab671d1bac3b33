//! When not finding a record proves that it is gone.

use std::cmp::Reverse;

use super::facts::*;
use super::findings::Draft;
use super::table::{Id, Table};
use super::view::View;
use crate::history::{Offset, Stage, Visibility};

/// Why a send's record cannot be in the log, given that no copy of it was seen.
#[derive(Clone, Copy)]
pub enum Gone {
    /// The final read found it, behind an abort marker.
    Aborted(Id<Spot>),
    /// Its offset was read, and holds this instead.
    Replaced(Id<Spot>),
    /// The final read covered its partition, or with `None` its whole topic.
    NotInFinalRead(Option<Id<Log>>),
    /// In an imported history, this read of a later record had no such record before it.
    PassedOver(Id<Poll>),
}

pub struct Absence<'a> {
    view: &'a View<'a>,
    /// Another record that was read at the same offset.
    rival: Table<Spot, Option<Id<Spot>>>,
    /// Stands in for the final read that an imported history lacks.
    pub reads: Option<Reads>,
}

impl<'a> Absence<'a> {
    pub fn new(view: &'a View<'a>) -> Self {
        let facts = view.facts;
        let mut rival = facts.spots.column(None);
        for (log, _) in facts.logs.iter() {
            for claims in view.contested_offsets(log) {
                let read = |spot: &&Id<Spot>| match view.header.imported {
                    true => facts.spots[**spot].first_poll.is_some(),
                    false => facts.spots[**spot].stored.is_some(),
                };
                let holder = claims.iter().rfind(read).copied();
                claims.iter().for_each(|spot| rival[*spot] = holder.filter(|held| held != spot));
            }
        }
        Self { view, rival, reads: view.header.imported.then(|| Reads::new(view)) }
    }

    pub fn of(&self, send: Id<Send>) -> Option<Gone> {
        let (view, facts) = (self.view, self.view.facts);
        let spot = facts.acked_spot(send);
        if let Some(spot) = spot.filter(|spot| facts.state(*spot) == Some(Visibility::Aborted)) {
            return Some(Gone::Aborted(spot));
        }
        if let Some(rival) = spot.and_then(|spot| self.rival[spot]) {
            return Some(Gone::Replaced(rival));
        }
        if let Some(reads) = &self.reads {
            return reads.passed_over(facts, send).map(Gone::PassedOver);
        }
        // With acks=0 an acknowledged record can still be on its way.
        let row = &facts.sends[send];
        let in_flight = row.txn.is_none() && facts.ack_of(send).is_some_and(|a| a.spot.is_none());
        let log = facts.log_of(send);
        let whole = match log {
            Some(log) => view.read_whole(log),
            None => view.read_whole_topic(facts.records[row.record].topic),
        };
        (whole && (!in_flight || facts.proved(Stage::CaughtUp)))
            .then_some(Gone::NotInFinalRead(log))
    }

    pub fn rival(&self, spot: Id<Spot>) -> Option<Id<Spot>> {
        self.rival[spot]
    }

    pub fn describe(&self, gone: Gone) -> Draft {
        let (view, facts) = (self.view, self.view.facts);
        match gone {
            Gone::Aborted(spot) => {
                Draft::new("the log has it as aborted").citing([view.final_witness(spot)])
            }
            Gone::Replaced(rival) => {
                let (offset, holder) = (facts.spots[rival].offset, view.content(rival));
                Draft::new(format!("offset {offset} now holds {holder}"))
                    .citing([view.final_witness(rival)])
            }
            Gone::NotInFinalRead(log) => match log.and_then(|log| facts.logs[log].end) {
                Some(end) => {
                    let sentence = "it is nowhere in the partition, which now ends at offset";
                    Draft::new(format!("{sentence} {}", end.log_end)).citing([end.seq])
                }
                None => Draft::new("it is in no partition of its topic"),
            },
            Gone::PassedOver(poll) => {
                let Poll { seq, process, spot, .. } = facts.polls[poll];
                let (reader, later) = (view.process(process), view.content(spot));
                let offset = facts.spots[spot].offset;
                Draft::new(format!(
                    "no successful poll returned it, though {reader} read {later}, which comes \
                     after it, at offset {offset}"
                ))
                .citing([seq])
            }
        }
    }
}

/// How far the consumers of an imported history got.
pub struct Reads {
    /// Whether an operation that succeeded polled a record. Any other poll is to be repeated.
    pub consumed: Table<Record, bool>,
    pub last_poll: Table<Record, Option<Id<Poll>>>,
    /// Of the successful polls of a partition, the one at the highest offset.
    highest: Table<Log, Option<(Offset, Id<Poll>)>>,
    /// And the one of the record that was sent last.
    youngest: Table<Log, Option<(Seq, Id<Poll>)>>,
    /// Sweeps by partition, the latest first, each with the furthest poll of it or a later one.
    sweeps: Table<Log, Vec<(Seq, Id<Sweep>)>>,
    /// Jumps by partition and starting offset, each with the furthest landing of it or an earlier one.
    jumps: Table<Log, Vec<(Offset, Id<Poll>)>>,
}

impl Reads {
    fn new(view: &View) -> Self {
        let facts = view.facts;
        let mut reads = Self {
            consumed: facts.records.column(false),
            last_poll: facts.records.column(None),
            highest: facts.logs.column(None),
            youngest: facts.logs.column(None),
            sweeps: facts.logs.column(Vec::new()),
            jumps: facts.logs.column(Vec::new()),
        };
        // Polls far outnumber spots, so each costs only this much.
        let mut latest = facts.spots.column([None; 2]);
        for (id, poll) in facts.polls.iter() {
            let successful = poll.txn.is_none_or(|txn| facts.txns[txn].fate == Fate::Committed);
            latest[poll.spot][usize::from(successful)] = Some(id);
        }
        for (id, spot) in facts.spots.iter() {
            let &Spot { log, offset, record: Some(record), .. } = spot else { continue };
            let [failed, successful] = latest[id];
            reads.last_poll[record] = reads.last_poll[record].max(failed).max(successful);
            if let Some(poll) = successful {
                reads.consumed[record] = true;
                reads.highest[log] = reads.highest[log].max(Some((offset, poll)));
                let sent = facts.records[record].first_send.map(|send| facts.sends[send].seq);
                reads.youngest[log] = reads.youngest[log].max(sent.map(|seq| (seq, poll)));
            }
        }
        reads.index_sweeps(facts);
        if !facts.finished {
            reads.index_jumps(facts);
        }
        reads
    }

    fn index_sweeps(&mut self, facts: &Facts) {
        let reach = |sweep: &Id<Sweep>| facts.sweeps[*sweep].furthest.map(|p| offset_of(facts, p));
        for (id, sweep) in facts.sweeps.iter().rev() {
            let sweeps = &mut self.sweeps[sweep.log];
            let best = sweeps.last().map(|later| later.1).into_iter().chain([id]).max_by_key(reach);
            sweeps.extend(best.map(|best| (sweep.seek, best)));
        }
    }

    fn index_jumps(&mut self, facts: &Facts) {
        let mut jumps: Vec<_> = facts.jumps.iter().collect();
        jumps.sort_unstable_by_key(|jump| (jump.expected, Reverse(jump.poll)));
        for jump in jumps {
            let known = &mut self.jumps[facts.spots[facts.polls[jump.poll].spot].log];
            if known
                .last()
                .is_none_or(|last| offset_of(facts, last.1) < offset_of(facts, jump.poll))
            {
                known.push((jump.expected, jump.poll));
            }
        }
    }

    /// A read from the start of a partition that began after `seq`, and came as far as `offset`.
    pub fn sweep_after(
        &self,
        facts: &Facts,
        seq: Seq,
        log: Id<Log>,
        offset: Offset,
    ) -> Option<(Seq, Id<Poll>)> {
        let sweeps = &self.sweeps[log];
        let later = sweeps.partition_point(|(seek, _)| *seek > seq);
        let sweep = &facts.sweeps[sweeps[..later].last()?.1];
        sweep.furthest.filter(|poll| offset_of(facts, *poll) >= offset).map(|p| (sweep.seek, p))
    }

    fn passed_over(&self, facts: &Facts, send: Id<Send>) -> Option<Id<Poll>> {
        let log = facts.log_of(send)?;
        let Some(spot) = facts.acked_spot(send) else {
            // A send that has returned lies before any that began afterwards.
            let row = &facts.sends[send];
            let returned = match row.txn.map(|txn| &facts.txns[txn]) {
                Some(txn) => txn.ended.filter(|_| txn.ended != txn.commit_called),
                None => facts.ack_of(send).map(|ack| ack.seq),
            }?;
            let (sent, poll) = self.youngest[log]?;
            return (facts.finished && sent > returned).then_some(poll);
        };
        let offset = facts.spots[spot].offset;
        let poll = if facts.finished {
            self.highest[log]?.1
        } else {
            // The reads that were cut off may have it, unless a consumer went right past it.
            let jumps = &self.jumps[log];
            jumps[..jumps.partition_point(|(from, _)| *from <= offset)].last()?.1
        };
        (offset_of(facts, poll) > offset).then_some(poll)
    }
}

fn offset_of(facts: &Facts, poll: Id<Poll>) -> Offset {
    facts.spots[facts.polls[poll].spot].offset
}
