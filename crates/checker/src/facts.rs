//! A history as tables: what it says, with nothing concluded yet.

use std::collections::BTreeMap;
use std::iter::successors;

use super::cite::Positions;
use super::table::{Id, Lookup, Table};
use crate::history::{
    Decision, Entry, Event, Exit, NodeId, Offset, Outcome, Partition, ProcessId, RecordId, Role,
    Stage, TopicId, TxnId, Visibility,
};

/// An entry's place in the history. Lines will not do: one of Jepsen's holds many entries.
pub type Seq = Id<Entry>;

/// Tables whose rows have a `seq` are in that order.
#[derive(Default)]
pub struct Facts {
    pub processes: Table<Process>,
    pub logs: Table<Log>,
    pub records: Table<Record>,
    pub spots: Table<Spot>,
    pub txns: Table<Txn>,
    pub keys: Table<Key>,

    pub sends: Table<Send>,
    pub acks: Table<Ack>,
    pub polls: Table<Poll>,
    pub stored: Table<Stored>,
    pub effects: Table<Handling>,
    pub rows: Table<Handling>,
    pub endings: Vec<Ending>,
    /// Events that are rare, or that only explanations need.
    pub notes: Vec<(Seq, Event)>,
    pub positions: Positions,

    pub jumps: Vec<Jump>,
    pub sweeps: Table<Sweep>,
    /// Reads whose bytes were not those sent.
    pub corrupt: Vec<(Seq, Id<Spot>)>,
    /// The first reply to a send that the history does not have.
    pub stray_reply: Option<Seq>,
    /// What the trial proved, or why it could not.
    pub stages: BTreeMap<Stage, Result<(), String>>,
    /// Where the harness began to read everything back.
    pub final_read: Option<Seq>,
    pub finished: bool,

    pub record_ids: Lookup<Record>,
    pub log_ids: Lookup<Log>,
}

impl Facts {
    pub fn proved(&self, stage: Stage) -> bool {
        self.stages.get(&stage).is_some_and(Result::is_ok)
    }

    pub fn log(&self, topic: TopicId, partition: Partition) -> Option<Id<Log>> {
        self.log_ids.get(topic, partition.cast_unsigned().into())
    }

    /// Every send of a record, the latest first.
    pub fn sends_of(&self, record: Id<Record>) -> impl Iterator<Item = Id<Send>> + Clone {
        successors(self.records[record].last_send, |send| self.sends[*send].previous)
    }

    /// Every place where a record was said to be.
    pub fn spots_of(&self, record: Id<Record>) -> impl Iterator<Item = Id<Spot>> + Clone {
        successors(self.records[record].last_spot, |spot| self.spots[*spot].previous)
    }

    pub fn ack_of(&self, send: Id<Send>) -> Option<&Ack> {
        match self.sends[send].reply {
            Reply::Acked(ack) => Some(&self.acks[ack]),
            _ => None,
        }
    }

    /// Where this very send was acknowledged to be.
    pub fn acked_spot(&self, send: Id<Send>) -> Option<Id<Spot>> {
        self.ack_of(send).filter(|ack| ack.certain)?.spot
    }

    /// The partition that a send went to, if anything says.
    pub fn log_of(&self, send: Id<Send>) -> Option<Id<Log>> {
        self.ack_of(send).map(|ack| ack.log).or(self.sends[send].log)
    }

    /// What the final read found at a spot, if it found that record there.
    pub fn state(&self, spot: Id<Spot>) -> Option<Visibility> {
        self.spots[spot].stored.map(|stored| self.stored[stored].state)
    }

    pub fn is_application(&self, process: Id<Process>) -> bool {
        self.processes[process].role == Role::Application
    }

    pub fn application_polls(&self) -> impl Iterator<Item = (Id<Poll>, &Poll)> + Clone {
        self.polls.iter().filter(|(_, poll)| self.is_application(poll.process))
    }
}

pub struct Process {
    pub id: ProcessId,
    pub name: Option<String>,
    pub role: Role,
    pub transactional_id: Option<String>,
    pub started: Option<Seq>,
    /// The first time and the last.
    pub initialized: Option<(Seq, Seq)>,
    /// The first that it was given, and the last.
    pub producer_ids: Option<(i64, i64)>,
    pub stopped: Option<(Seq, Exit)>,
}

/// One partition of one topic.
pub struct Log {
    pub topic: TopicId,
    pub partition: Partition,
    pub end: Option<LogEnd>,
    pub group_offset: Option<(Seq, Offset)>,
}

#[derive(Clone, Copy)]
pub struct LogEnd {
    pub seq: Seq,
    pub read_to: Offset,
    pub stable: Offset,
    pub log_end: Offset,
}

impl LogEnd {
    pub fn reached(self) -> bool {
        self.read_to >= self.log_end
    }
}

/// An id within a topic, so an output is another record than its input.
pub struct Record {
    pub id: RecordId,
    pub topic: TopicId,
    pub first_send: Option<Id<Send>>,
    pub last_send: Option<Id<Send>>,
    pub last_spot: Option<Id<Spot>>,
}

/// A claim, by an acknowledgement or a read, that an offset holds a record.
pub struct Spot {
    pub log: Id<Log>,
    /// Negative when an imported read gives none.
    pub offset: Offset,
    pub record: Option<Id<Record>>,
    /// The record's spot before this one.
    pub previous: Option<Id<Spot>>,
    pub ack: Option<Id<Ack>>,
    pub first_poll: Option<Id<Poll>>,
    pub stored: Option<Id<Stored>>,
}

pub struct Txn {
    pub id: TxnId,
    pub process: Id<Process>,
    /// When commit was first called.
    pub commit_called: Option<Seq>,
    /// The entry that settles `fate`, or else the last word on it.
    pub ended: Option<Seq>,
    pub fate: Fate,
    /// A commit or an abort succeeded, so the coordinator owes its markers.
    pub decided: bool,
    pub commits_offsets: bool,
}

/// What a transaction's producer was told.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// Neither commit nor abort was called.
    Abandoned,
    /// Abort was called, or commit certainly failed.
    Aborted,
    Unknown,
    Committed,
}

impl Fate {
    pub fn cannot_commit(self) -> bool {
        matches!(self, Self::Abandoned | Self::Aborted)
    }
}

pub struct Key(pub u64);

pub struct Send {
    pub seq: Seq,
    pub record: Id<Record>,
    pub process: Id<Process>,
    pub log: Option<Id<Log>>,
    pub key: Option<Id<Key>>,
    pub txn: Option<Id<Txn>>,
    /// The record's send before this one.
    pub previous: Option<Id<Send>>,
    pub reply: Reply,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Awaited,
    Acked(Id<Ack>),
    Failed(Seq),
    NeverLeft(Seq),
}

impl Send {
    pub fn left(&self) -> bool {
        !matches!(self.reply, Reply::NeverLeft(_))
    }
}

pub struct Ack {
    pub seq: Seq,
    pub send: Id<Send>,
    /// False when the process awaited several replies for this record, and so it may be another's.
    pub certain: bool,
    pub log: Id<Log>,
    pub spot: Option<Id<Spot>>,
    pub broker: Option<NodeId>,
}

pub struct Poll {
    pub seq: Seq,
    pub process: Id<Process>,
    pub spot: Id<Spot>,
    pub txn: Option<Id<Txn>>,
}

pub struct Stored {
    pub seq: Seq,
    pub spot: Id<Spot>,
    pub state: Visibility,
    pub producer: Option<(i64, i16)>,
}

/// An effect as it was reported, or its row at the end.
pub struct Handling {
    pub seq: Seq,
    pub process: Id<Process>,
    pub record: Id<Record>,
    pub partition: Partition,
    pub offset: Offset,
    pub absorbed: bool,
}

/// A call to commit or abort or, with an `outcome`, its return.
pub struct Ending {
    pub seq: Seq,
    pub txn: Id<Txn>,
    pub decision: Decision,
    pub outcome: Option<Outcome>,
}

/// An application's poll at another offset than the one it had come to.
pub struct Jump {
    /// The poll or seek that set its position.
    pub from: Seq,
    pub expected: Offset,
    pub poll: Id<Poll>,
}

/// One consumer's unbroken read of a partition from its start.
pub struct Sweep {
    pub seek: Seq,
    pub log: Id<Log>,
    pub furthest: Option<Id<Poll>>,
}
