//! Files each entry of a history in the tables, as it streams by.

use rustc_hash::FxHashMap;

use super::facts::*;
use super::table::{Id, Lookup};
use crate::history::{
    Decision, Entry, Event, Header, Line, NodeId, Offset, Outcome, Partition, ProcessId, RecordId,
    Role, TopicId, TxnId,
};

/// A reply belongs to one of its record's latest sends. The bound keeps a record that is resent
/// without end from costing quadratic time.
const SENDS_SEARCHED: usize = 64;

type Claim = (Id<Log>, Offset, Option<Id<Record>>);

#[derive(Default)]
pub struct Ingest {
    topics: TopicId,
    facts: Facts,
    process_ids: Lookup<Process>,
    txn_ids: Lookup<Txn>,
    key_ids: Lookup<Key>,
    /// Every spot that is not the only one of its record.
    contested: FxHashMap<Claim, Id<Spot>>,
    /// A consumer has no cursor where it may start anywhere.
    cursors: FxHashMap<(Id<Process>, Id<Log>), Cursor>,
}

#[derive(Clone, Copy)]
struct Cursor {
    set_by: Seq,
    next: Offset,
    sweep: Option<Id<Sweep>>,
}

impl Ingest {
    pub fn new(header: &Header) -> Self {
        Self { topics: header.topics.len().try_into().unwrap_or(TopicId::MAX), ..Self::default() }
    }

    pub fn finish(self) -> Facts {
        self.facts
    }

    pub fn add(&mut self, line: Line, entry: Entry) {
        let seq = self.facts.positions.push(line, entry.t);
        if !self.add_traffic(seq, &entry.event) {
            self.add_client_note(seq, &entry.event);
            self.add_trial_note(seq, &entry.event);
            self.facts.notes.push((seq, entry.event));
        }
    }

    /// Takes the events that make up the bulk of a history. True if the tables now have all of it.
    fn add_traffic(&mut self, seq: Seq, event: &Event) -> bool {
        match *event {
            Event::Send { process, record, topic, partition, key, txn } => {
                let (process, record) = (self.process(process), self.record(topic, record));
                let log = partition.map(|partition| self.log(topic, partition));
                let keys = &mut self.facts.keys;
                let key =
                    key.map(|key| self.key_ids.get_or_add(topic, key, || keys.push(Key(key))));
                let txn = txn.map(|txn| self.txn(txn, process));
                let (previous, reply) = (self.facts.records[record].last_send, Reply::Awaited);
                let send = Send { seq, record, process, log, key, txn, previous, reply };
                let send = self.facts.sends.push(send);
                self.facts.records[record].first_send.get_or_insert(send);
                self.facts.records[record].last_send = Some(send);
            }
            Event::Ack { process, record, topic, partition, offset, broker } => {
                let Some(answered) = self.answered(seq, process, topic, record) else {
                    return false;
                };
                let log = self.log(topic, partition);
                self.add_ack(seq, answered, log, offset, broker);
            }
            Event::Poll { process, topic, partition, offset, record, corrupt, txn } => {
                let process = self.process(process);
                let spot = self.spot_read(seq, (topic, partition, offset), record, corrupt);
                let txn = txn.map(|txn| self.txn(txn, process));
                self.add_poll(Poll { seq, process, spot, txn });
            }
            Event::Stored { topic, partition, offset, record, corrupt, state, producer } => {
                let spot = self.spot_read(seq, (topic, partition, offset), record, corrupt);
                let stored = self.facts.stored.push(Stored { seq, spot, state, producer });
                self.facts.spots[spot].stored = Some(stored);
                self.facts.final_read.get_or_insert(seq);
            }
            Event::Effect { process, record, topic, partition, offset, absorbed } => {
                let (process, record) = (self.process(process), self.record(topic, record));
                let effect = Handling { seq, process, record, partition, offset, absorbed };
                self.facts.effects.push(effect);
            }
            Event::Row { record, process, partition, offset } => {
                let (process, record) = (self.process(process), self.input(record));
                let row = Handling { seq, process, record, partition, offset, absorbed: false };
                self.facts.rows.push(row);
                self.facts.final_read.get_or_insert(seq);
            }
            Event::Assign { process, topic, partition } => {
                self.move_cursor(process, topic, partition, None);
            }
            Event::Begin { process, txn } => {
                let process = self.process(process);
                self.txn(txn, process);
            }
            Event::End { process, txn, decision } => {
                self.add_ending(seq, process, txn, decision, None);
            }
            Event::Ended { process, txn, decision, outcome, ref error } => {
                self.add_ending(seq, process, txn, decision, Some(outcome));
                return error.is_none();
            }
            _ => return false,
        }
        true
    }

    fn add_client_note(&mut self, seq: Seq, event: &Event) {
        match *event {
            Event::Start { process, ref name, role, ref transactional_id } => {
                let process = self.process_row(process);
                process.name = Some(name.clone());
                process.role = role;
                process.transactional_id.clone_from(transactional_id);
                process.started = Some(seq);
            }
            Event::Initialized { process } => {
                self.process_row(process).initialized.get_or_insert((seq, seq)).1 = seq;
            }
            Event::Identity { process, producer_id: id, .. } => {
                self.process_row(process).producer_ids.get_or_insert((id, id)).1 = id;
            }
            Event::Stop { process, how, .. } => {
                self.process_row(process).stopped.get_or_insert((seq, how));
            }
            Event::Fail { process, record, topic, never_left, .. } => {
                let Some((send, certain)) = self.answered(seq, process, topic, record) else {
                    return;
                };
                let reply = &mut self.facts.sends[send].reply;
                if *reply == Reply::Awaited {
                    let definite = never_left && certain;
                    *reply = if definite { Reply::NeverLeft(seq) } else { Reply::Failed(seq) };
                }
            }
            Event::Revoke { process, topic, partition } => {
                self.move_cursor(process, topic, partition, None);
            }
            Event::Seek { process, topic, partition, offset } => {
                let log = self.log(topic, partition);
                let sweep = (offset == 0)
                    .then(|| self.facts.sweeps.push(Sweep { seek: seq, log, furthest: None }));
                let cursor = (offset >= 0).then_some(Cursor { set_by: seq, next: offset, sweep });
                self.move_cursor(process, topic, partition, cursor);
            }
            Event::Commit { process, txn: Some(txn), outcome: Outcome::Ok, .. } => {
                let process = self.process(process);
                let txn = self.txn(txn, process);
                self.facts.txns[txn].commits_offsets = true;
            }
            _ => {}
        }
    }

    fn add_trial_note(&mut self, seq: Seq, event: &Event) {
        match *event {
            Event::Proved { stage } => {
                self.facts.stages.entry(stage).or_insert(Ok(()));
            }
            Event::Unproved { stage, ref reason } => {
                let proof = self.facts.stages.entry(stage).or_insert(Ok(()));
                if proof.is_ok() {
                    *proof = Err(reason.clone());
                }
            }
            Event::PartitionEnd { topic, partition, read_to, stable, log_end } => {
                let log = self.log(topic, partition);
                self.facts.logs[log].end = Some(LogEnd { seq, read_to, stable, log_end });
                self.facts.final_read.get_or_insert(seq);
            }
            Event::Finished {} => self.facts.finished = true,
            Event::GroupOffset { topic, partition, offset } => {
                let log = self.log(topic, partition);
                self.facts.logs[log].group_offset = Some((seq, offset));
            }
            _ => {}
        }
    }

    /// The send that a reply answers, and whether no other could be meant. Replies come in order.
    fn answered(
        &mut self,
        seq: Seq,
        process: ProcessId,
        topic: TopicId,
        record: RecordId,
    ) -> Option<(Id<Send>, bool)> {
        let (process, record) = (self.process(process), self.record(topic, record));
        let facts = &self.facts;
        let own = || {
            let latest = facts.sends_of(record).take(SENDS_SEARCHED);
            latest.filter(|send| facts.sends[*send].process == process)
        };
        let awaited = own().filter(|send| facts.sends[*send].reply == Reply::Awaited);
        let found = match awaited.enumerate().last() {
            Some((later, oldest)) => Some((oldest, later == 0)),
            None => own().next().map(|latest| (latest, own().nth(1).is_none())),
        };
        if found.is_none() {
            self.facts.stray_reply.get_or_insert(seq);
        }
        found
    }

    fn add_ack(
        &mut self,
        seq: Seq,
        (send, certain): (Id<Send>, bool),
        log: Id<Log>,
        offset: Option<Offset>,
        broker: Option<NodeId>,
    ) {
        let record = Some(self.facts.sends[send].record);
        let spot = offset.filter(|at| *at >= 0).map(|offset| self.spot((log, offset, record)));
        let ack = self.facts.acks.push(Ack { seq, send, certain, log, spot, broker });
        self.facts.sends[send].reply = Reply::Acked(ack);
        if let Some(spot) = spot {
            self.facts.spots[spot].ack.get_or_insert(ack);
        }
    }

    fn add_poll(&mut self, row: Poll) {
        let Poll { seq, process, spot, .. } = row;
        let poll = self.facts.polls.push(row);
        self.facts.spots[spot].first_poll.get_or_insert(poll);
        let Spot { log, offset, .. } = self.facts.spots[spot];
        if offset < 0 || !self.facts.is_application(process) {
            self.cursors.remove(&(process, log));
            return;
        }
        let start = Cursor { set_by: seq, next: offset, sweep: None };
        let cursor = self.cursors.entry((process, log)).or_insert(start);
        if offset != cursor.next {
            self.facts.jumps.push(Jump { from: cursor.set_by, expected: cursor.next, poll });
        }
        cursor.sweep = cursor.sweep.filter(|_| offset >= cursor.next);
        if let Some(sweep) = cursor.sweep {
            self.facts.sweeps[sweep].furthest = Some(poll);
        }
        (cursor.set_by, cursor.next) = (seq, offset.saturating_add(1));
    }

    fn move_cursor(
        &mut self,
        process: ProcessId,
        topic: TopicId,
        partition: Partition,
        to: Option<Cursor>,
    ) {
        let reader = (self.process(process), self.log(topic, partition));
        match to {
            Some(cursor) => self.cursors.insert(reader, cursor),
            None => self.cursors.remove(&reader),
        };
    }

    fn add_ending(
        &mut self,
        seq: Seq,
        process: ProcessId,
        txn: TxnId,
        decision: Decision,
        outcome: Option<Outcome>,
    ) {
        let process = self.process(process);
        let txn = self.txn(txn, process);
        self.facts.endings.push(Ending { seq, txn, decision, outcome });
        let txn = &mut self.facts.txns[txn];
        let first_commit = txn.commit_called.is_none();
        let only_call_so_far = first_commit || txn.commit_called == txn.ended;
        if decision == Decision::Commit && first_commit {
            txn.commit_called = Some(seq);
        }
        txn.decided |= outcome == Some(Outcome::Ok);
        txn.fate = match (txn.fate, decision, outcome) {
            (Fate::Committed, ..) => return,
            (_, Decision::Commit, Some(Outcome::Ok)) => Fate::Committed,
            (_, Decision::Commit, Some(Outcome::Failed)) if only_call_so_far => Fate::Aborted,
            // An abort that follows a commit of unknown outcome may have found nothing to abort.
            (_, Decision::Commit, _) | (Fate::Unknown, ..) => Fate::Unknown,
            (_, Decision::Abort, _) => Fate::Aborted,
        };
        txn.ended = Some(seq);
    }

    fn spot_read(
        &mut self,
        seq: Seq,
        (topic, partition, offset): (TopicId, Partition, Offset),
        record: Option<RecordId>,
        corrupt: bool,
    ) -> Id<Spot> {
        let claim = (self.log(topic, partition), offset, record.map(|id| self.record(topic, id)));
        let spot = self.spot(claim);
        if corrupt {
            self.facts.corrupt.push((seq, spot));
        }
        spot
    }

    fn spot(&mut self, claim: Claim) -> Id<Spot> {
        let (log, offset, record) = claim;
        let Facts { records, spots, .. } = &mut self.facts;
        let previous = record.and_then(|record| records[record].last_spot);
        if let Some(latest) = previous {
            let other = (spots[latest].log, spots[latest].offset, record);
            if other == claim {
                return latest;
            }
            self.contested.insert(other, latest);
        }
        let mut add = || {
            let new =
                Spot { log, offset, record, previous, ack: None, first_poll: None, stored: None };
            let spot = spots.push(new);
            if let Some(record) = record {
                records[record].last_spot = Some(spot);
            }
            spot
        };
        if record.is_some() && previous.is_none() {
            add()
        } else {
            *self.contested.entry(claim).or_insert_with(add)
        }
    }

    fn record(&mut self, topic: TopicId, id: RecordId) -> Id<Record> {
        let new = Record { id, topic, first_send: None, last_send: None, last_spot: None };
        self.facts.record_ids.get_or_add(topic, id, || self.facts.records.push(new))
    }

    /// A row names no topic, so it is of whichever topic has had its id.
    fn input(&mut self, id: RecordId) -> Id<Record> {
        let known = (0..self.topics).find_map(|topic| self.facts.record_ids.get(topic, id));
        known.unwrap_or_else(|| self.record(0, id))
    }

    fn log(&mut self, topic: TopicId, partition: Partition) -> Id<Log> {
        let add = || self.facts.logs.push(Log { topic, partition, end: None, group_offset: None });
        self.facts.log_ids.get_or_add(topic, partition.cast_unsigned().into(), add)
    }

    fn txn(&mut self, id: TxnId, process: Id<Process>) -> Id<Txn> {
        self.txn_ids.get_or_add(0, id, || {
            self.facts.txns.push(Txn {
                id,
                process,
                commit_called: None,
                ended: None,
                fate: Fate::Abandoned,
                decided: false,
                commits_offsets: false,
            })
        })
    }

    fn process(&mut self, id: ProcessId) -> Id<Process> {
        self.process_ids.get_or_add(0, id.into(), || {
            self.facts.processes.push(Process {
                id,
                name: None,
                role: Role::Application,
                transactional_id: None,
                started: None,
                initialized: None,
                producer_ids: None,
                stopped: None,
            })
        })
    }

    fn process_row(&mut self, id: ProcessId) -> &mut Process {
        let process = self.process(id);
        &mut self.facts.processes[process]
    }
}
