//! Rebuilds entries from the tables, so that evidence can quote a history that was never kept.

use super::Cited;
use super::facts::{Facts, Handling, Seq};
use super::table::Id;
use crate::history::{Entry, Event, Line, Micros};

const CHECKPOINT_EVERY: usize = 256;

/// The line and time of every entry, as differences of a few bytes each.
#[derive(Default)]
pub struct Positions {
    count: usize,
    last: (Line, Micros),
    differences: Vec<u8>,
    checkpoints: Vec<(usize, (Line, Micros))>,
}

impl Positions {
    pub fn push(&mut self, line: Line, t: Micros) -> Seq {
        if self.count.is_multiple_of(CHECKPOINT_EVERY) {
            self.checkpoints.push((self.differences.len(), self.last));
        }
        for mut rest in [line.wrapping_sub(self.last.0), t.wrapping_sub(self.last.1)] {
            while rest >= 0x80 {
                self.differences.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.differences.push(rest as u8);
        }
        self.last = (line, t);
        self.count += 1;
        Id::new(self.count - 1)
    }

    pub fn get(&self, seq: Seq) -> (Line, Micros) {
        let (start, mut position) = self.checkpoints[seq.index() / CHECKPOINT_EVERY];
        let mut differences = self.differences[start..]
            .split_inclusive(|byte| *byte < 0x80)
            .map(|bytes| bytes.iter().rfold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7f)));
        for _ in 0..=seq.index() % CHECKPOINT_EVERY {
            for part in [&mut position.0, &mut position.1] {
                *part = part.wrapping_add(differences.next().unwrap_or(0));
            }
        }
        position
    }
}

fn find<T>(rows: &[T], seq: Seq, seq_of: impl Fn(&T) -> Seq) -> Option<&T> {
    rows.binary_search_by_key(&seq, seq_of).ok().map(|index| &rows[index])
}

impl Facts {
    /// Absent only for `Assign` and `Begin`, which prove nothing and are not kept.
    pub fn cite(&self, seq: Seq) -> Option<Cited> {
        let event = find(&self.notes, seq, |note| note.0)
            .map(|note| note.1.clone())
            .or_else(|| self.send_event(seq))
            .or_else(|| self.ack_event(seq))
            .or_else(|| self.read_event(seq))
            .or_else(|| self.handling_event(seq))
            .or_else(|| self.ending_event(seq))?;
        let (line, t) = self.positions.get(seq);
        Some(Cited { line, entry: Entry { t, event } })
    }

    fn send_event(&self, seq: Seq) -> Option<Event> {
        let send = find(self.sends.rows(), seq, |send| send.seq)?;
        Some(Event::Send {
            process: self.processes[send.process].id,
            record: self.records[send.record].id,
            topic: self.records[send.record].topic,
            partition: send.log.map(|log| self.logs[log].partition),
            key: send.key.map(|key| self.keys[key].0),
            txn: send.txn.map(|txn| self.txns[txn].id),
        })
    }

    fn ack_event(&self, seq: Seq) -> Option<Event> {
        let ack = find(self.acks.rows(), seq, |ack| ack.seq)?;
        let send = &self.sends[ack.send];
        Some(Event::Ack {
            process: self.processes[send.process].id,
            record: self.records[send.record].id,
            topic: self.logs[ack.log].topic,
            partition: self.logs[ack.log].partition,
            offset: ack.spot.map(|spot| self.spots[spot].offset),
            broker: ack.broker,
        })
    }

    fn read_event(&self, seq: Seq) -> Option<Event> {
        let poll = find(self.polls.rows(), seq, |poll| poll.seq);
        let stored = find(self.stored.rows(), seq, |stored| stored.seq);
        let spot = &self.spots[poll.map(|poll| poll.spot).or(stored.map(|stored| stored.spot))?];
        let (topic, partition) = (self.logs[spot.log].topic, self.logs[spot.log].partition);
        let (offset, record) = (spot.offset, spot.record.map(|record| self.records[record].id));
        let corrupt = find(&self.corrupt, seq, |read| read.0).is_some();
        if let Some(poll) = poll {
            let process = self.processes[poll.process].id;
            let txn = poll.txn.map(|txn| self.txns[txn].id);
            return Some(Event::Poll { process, topic, partition, offset, record, corrupt, txn });
        }
        let (state, producer) = stored.map(|stored| (stored.state, stored.producer))?;
        Some(Event::Stored { topic, partition, offset, record, corrupt, state, producer })
    }

    fn handling_event(&self, seq: Seq) -> Option<Event> {
        let effect = find(self.effects.rows(), seq, |effect| effect.seq);
        let &Handling { process, record, partition, offset, absorbed, .. } =
            effect.or_else(|| find(self.rows.rows(), seq, |row| row.seq))?;
        let process = self.processes[process].id;
        let (topic, record) = (self.records[record].topic, self.records[record].id);
        Some(match effect {
            Some(_) => Event::Effect { process, record, topic, partition, offset, absorbed },
            None => Event::Row { record, process, partition, offset },
        })
    }

    fn ending_event(&self, seq: Seq) -> Option<Event> {
        let ending = find(&self.endings, seq, |ending| ending.seq)?;
        let (txn, decision) = (&self.txns[ending.txn], ending.decision);
        let (process, txn) = (self.processes[txn.process].id, txn.id);
        Some(match ending.outcome {
            Some(outcome) => Event::Ended { process, txn, decision, outcome, error: None },
            None => Event::End { process, txn, decision },
        })
    }
}
