//! Looks ahead in a history for what an export must know when it writes each operation.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::history::{
    Decision, Entry, Event, Header, Offset, Outcome, Partition, ProcessId, RecordId, Role, TopicId,
    TxnId,
};

pub fn txn_of(event: &Event) -> Option<(ProcessId, TxnId)> {
    match *event {
        Event::Send { process, txn, .. } | Event::Poll { process, txn, .. } => {
            Some((process, txn?))
        }
        Event::End { process, txn, .. } | Event::Ended { process, txn, .. } => Some((process, txn)),
        _ => None,
    }
}

pub struct Txn {
    pub process: ProcessId,
    /// The positions of its entries.
    pub members: Vec<usize>,
    pub outcome: Outcome,
    /// Partitions in which its consumer was moved meanwhile.
    pub moved: BTreeSet<(TopicId, Partition)>,
}

/// What must be known ahead, since an operation names its outcome and all its steps.
pub struct Plan<'a> {
    header: &'a Header,
    pub entries: &'a [Entry],
    /// The position of each send's reply.
    replies: FxHashMap<usize, usize>,
    pub txns: FxHashMap<TxnId, Txn>,
    partitions: FxHashMap<(TopicId, RecordId), Partition>,
    /// Records with a send that may have taken effect.
    viable: FxHashSet<(TopicId, RecordId)>,
    harness: FxHashSet<ProcessId>,
    pub outputs_sent: bool,
    /// A key is `topic * stride + partition`.
    stride: u64,
}

impl<'a> Plan<'a> {
    pub fn new(header: &'a Header, entries: &'a [Entry]) -> Self {
        let mut plan = Self {
            header,
            entries,
            replies: FxHashMap::default(),
            txns: FxHashMap::default(),
            partitions: FxHashMap::default(),
            viable: FxHashSet::default(),
            harness: FxHashSet::default(),
            outputs_sent: false,
            stride: 1000,
        };
        plan.pair_sends();
        plan.gather_txns();
        for (index, entry) in entries.iter().enumerate() {
            match entry.event {
                Event::Start { process, role: Role::Harness, .. } => {
                    plan.harness.insert(process);
                }
                Event::Send { topic, record, partition, .. } => {
                    plan.outputs_sent |= plan.is_output(topic);
                    plan.widen(partition.unwrap_or(0));
                    if plan.outcome(index) != Outcome::Failed {
                        plan.viable.insert((topic, record));
                    }
                }
                Event::Ack { partition, .. } => plan.widen(partition),
                Event::Poll { topic, partition, record, .. }
                | Event::Stored { topic, partition, record, .. } => {
                    plan.widen(partition);
                    plan.partitions.extend(record.map(|record| ((topic, record), partition)));
                }
                _ => {}
            }
        }
        plan
    }

    fn pair_sends(&mut self) {
        let mut awaited: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
        for (index, entry) in self.entries.iter().enumerate() {
            match entry.event {
                Event::Send { process, record, topic, txn, .. } => {
                    let sends = awaited.entry((process, topic, record)).or_default();
                    // An earlier transaction is over, and may have left its send unanswered.
                    if sends.back().is_some_and(|(_, earlier)| *earlier != txn) {
                        sends.clear();
                    }
                    sends.push_back((index, txn));
                }
                Event::Ack { process, record, topic, .. }
                | Event::Fail { process, record, topic, .. } => {
                    let key = (process, topic, record);
                    let mut sends = awaited.remove(&key).unwrap_or_default();
                    self.replies.extend(sends.pop_front().map(|(send, _)| (send, index)));
                    awaited.extend((!sends.is_empty()).then_some((key, sends)));
                }
                _ => {}
            }
        }
    }

    fn gather_txns(&mut self) {
        let mut latest = FxHashMap::default();
        for (index, entry) in self.entries.iter().enumerate() {
            if let Some((process, topic, partition)) = moved(&entry.event)
                && let Some(txn) = latest.get(&process).and_then(|id| self.txns.get_mut(id))
            {
                txn.moved.insert((topic, partition));
            }
            let Some((process, id)) = txn_of(&entry.event) else { continue };
            let (members, moved) = (Vec::new(), BTreeSet::new());
            let txn = Txn { process, members, outcome: Outcome::Failed, moved };
            let txn = self.txns.entry(id).or_insert(txn);
            txn.members.push(index);
            latest.insert(process, id);
            match entry.event {
                _ if txn.outcome == Outcome::Ok => {}
                Event::End { decision: Decision::Commit, .. } => txn.outcome = Outcome::Unknown,
                Event::Ended { decision: Decision::Commit, outcome, .. } => txn.outcome = outcome,
                _ => {}
            }
            if matches!(entry.event, Event::Ended { .. }) {
                latest.remove(&process);
            }
        }
    }

    fn widen(&mut self, partition: Partition) {
        while self.stride <= partition.cast_unsigned().into() {
            self.stride *= 10;
        }
    }

    pub fn key(&self, topic: TopicId, partition: Partition) -> u64 {
        u64::from(topic) * self.stride + u64::from(partition.cast_unsigned())
    }

    pub fn is_output(&self, topic: TopicId) -> bool {
        self.header.topics.get(usize::from(topic)).is_some_and(|topic| topic.output)
    }

    fn reply(&self, send: usize) -> Option<&Event> {
        self.replies.get(&send).map(|reply| &self.entries[*reply].event)
    }

    pub fn outcome(&self, send: usize) -> Outcome {
        match (self.reply(send), txn_of(&self.entries[send].event)) {
            (Some(Event::Fail { never_left: true, .. }), _) => Outcome::Failed,
            (_, Some((_, txn))) => self.txns[&txn].outcome,
            (Some(Event::Ack { .. }), None) => Outcome::Ok,
            (_, None) => Outcome::Unknown,
        }
    }

    /// A send or a poll, as invoked and as completed.
    pub fn step(&self, index: usize) -> Option<[String; 2]> {
        match self.entries[index].event {
            Event::Send { record, topic, partition, .. } => {
                let (partition, offset) = match self.reply(index) {
                    Some(&Event::Ack { partition, offset, .. }) => (partition, offset),
                    _ => (partition.or(self.partitions.get(&(topic, record)).copied())?, None),
                };
                let key = self.key(topic, partition);
                let offset = offset.map_or("nil".to_owned(), |offset| offset.to_string());
                // Jepsen takes each value to be sent once, and would blame the failed attempt.
                let superseded = self.outcome(index) == Outcome::Failed
                    && self.viable.contains(&(topic, record));
                let sent = format!("[:send {key} {record}]");
                (!superseded).then(|| [sent, format!("[:send {key} [{offset} {record}]]")])
            }
            Event::Poll { process, topic, partition, offset, record, corrupt, .. }
                if !self.harness.contains(&process) =>
            {
                let (key, pair) = (self.key(topic, partition), pair(offset, record, corrupt));
                Some(["[:poll]".to_owned(), format!("[:poll {{{key} [{pair}]}}]")])
            }
            _ => None,
        }
    }

    pub fn txn_steps(&self, txn: &Txn, side: usize) -> String {
        let left = |index: &usize| {
            !matches!(self.reply(*index), Some(Event::Fail { never_left: true, .. }))
        };
        let steps = txn.members.iter().copied().filter(left).filter_map(|index| self.step(index));
        steps.map(|mut step| std::mem::take(&mut step[side])).collect::<Vec<_>>().join(" ")
    }
}

fn moved(event: &Event) -> Option<(ProcessId, TopicId, Partition)> {
    match *event {
        Event::Assign { process, topic, partition }
        | Event::Revoke { process, topic, partition }
        | Event::Seek { process, topic, partition, .. } => Some((process, topic, partition)),
        _ => None,
    }
}

pub fn pair(offset: Offset, record: Option<RecordId>, corrupt: bool) -> String {
    match record {
        Some(record) if !corrupt => format!("[{offset} {record}]"),
        _ => format!("[{offset} :corrupt]"),
    }
}
