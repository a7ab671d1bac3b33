//! Says in our events what each of Jepsen's operations means.

use rustc_hash::{FxHashMap, FxHashSet};

use super::operation::{Code, Function, Operation, Step};
use crate::history::reader::Batch;
use crate::history::{
    Action, Decision, Entry, Event, Line, Micros, Offset, Outcome, ProcessId, TxnId,
    imported_record,
};

#[derive(Default)]
pub struct Importer {
    clients: FxHashMap<ProcessId, Client>,
    pub out: Output,
}

#[derive(Default)]
struct Client {
    /// Whether an invocation awaits its completion.
    invoked: bool,
    txn: Option<TxnId>,
    /// The keys and values that the invocation sends.
    sends: Vec<(Code, Code)>,
    /// Its group may move it between any two operations.
    subscribed: bool,
    positions: FxHashMap<Code, Position>,
    /// Whether its last `:assign` was invoked with `:seek-to-beginning?`.
    seeking: bool,
    /// Keys that it was told to read from the start.
    sought: Vec<Code>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    /// The last operation that read the key.
    operation: u64,
    /// The offset after the last that a successful operation read.
    next: Option<Offset>,
}

/// The entries made so far, and what the next will have in common.
#[derive(Default)]
pub struct Output {
    pub entries: Batch,
    line: Line,
    t: Micros,
    process: ProcessId,
    operations: u64,
    txns: TxnId,
}

impl Importer {
    pub fn add(&mut self, operation: &Operation, aliases: impl Iterator<Item = Event>) {
        let out = &mut self.out;
        (out.line, out.process) = (operation.line, operation.process);
        out.t = operation.time.unwrap_or(out.t);
        out.operations += 1;
        aliases.for_each(|alias| out.push(alias));
        if operation.function == Function::Nemesis {
            let (nodes, detail) = (Vec::new(), operation.remark.clone());
            return out.push(Event::Fault { action: Action::Other, nodes, process: None, detail });
        }
        let client = self.clients.entry(operation.process).or_default();
        match (operation.function, operation.outcome) {
            (Function::Plain | Function::Txn, None) => client.invoke(operation, out),
            (Function::Plain | Function::Txn, Some(outcome)) => {
                client.complete(operation, outcome, out);
            }
            (Function::Assign, None) => client.seeking = operation.seek_to_beginning,
            (_, None | Some(Outcome::Failed)) | (Function::Nemesis | Function::Other, _) => {}
            (Function::Assign, Some(Outcome::Ok)) => client.assign(operation, out),
            (Function::Assign | Function::Subscribe | Function::Crash, Some(_)) => {
                client.keep_positions(|_| false, out);
                client.subscribed |= operation.function == Function::Subscribe;
            }
        }
    }

    pub fn finish(&mut self) {
        self.out.push(Event::Finished {});
    }
}

fn sends(operation: &Operation) -> impl Iterator<Item = ((Code, Code), Option<Offset>)> {
    operation.steps.iter().filter_map(|step| match *step {
        Step::Send { key, value, offset } => Some(((key, value), offset)),
        Step::Read { .. } => None,
    })
}

impl Client {
    /// The commit may be called at any moment from here on.
    fn invoke(&mut self, operation: &Operation, out: &mut Output) {
        self.invoked = true;
        self.sends.clear();
        self.sends.extend(sends(operation).map(|(send, _)| send));
        let transactional = operation.function == Function::Txn || operation.length > 1;
        self.txn = (transactional && !self.sends.is_empty()).then(|| out.begin());
        self.sends.iter().for_each(|send| out.send(*send, self.txn));
        if let Some(txn) = self.txn {
            out.call_commit(txn);
        }
    }

    fn complete(&mut self, operation: &Operation, outcome: Outcome, out: &mut Output) {
        if !self.invoked {
            self.invoke(operation, out);
        }
        self.invoked = false;
        self.answer_sends(operation, outcome, out);
        // Only a transaction can say that reads came to nothing.
        if self.txn.is_none() && outcome != Outcome::Ok && !operation.pairs.is_empty() {
            let txn = *self.txn.insert(out.begin());
            out.call_commit(txn);
        }
        self.read(operation, outcome, out);
        if outcome != Outcome::Ok && (operation.polls || operation.length == 0) {
            self.rewind(operation, out);
        }
        if let Some(txn) = self.txn {
            let (process, decision) = (out.process, Decision::Commit);
            let error = (!operation.remark.is_empty()).then(|| operation.remark.clone());
            out.push(Event::Ended { process, txn, decision, outcome, error });
        }
    }

    /// A completion repeats its invocation's sends, though after a failure it may leave some out.
    fn answer_sends(&self, operation: &Operation, outcome: Outcome, out: &mut Output) {
        let mut invoked = self.sends.iter().copied().peekable();
        for (send, offset) in sends(operation) {
            if invoked.next_if_eq(&send).is_none() {
                out.send(send, self.txn);
            }
            self.answer(send, offset, outcome, operation, out);
        }
        invoked.for_each(|send| self.answer(send, None, outcome, operation, out));
    }

    fn answer(
        &self,
        (key, value): (Code, Code),
        offset: Option<Offset>,
        outcome: Outcome,
        operation: &Operation,
        out: &mut Output,
    ) {
        let (process, record, topic) = (out.process, imported_record(key, value), 0);
        if outcome == Outcome::Ok || self.txn.is_some() && offset.is_some() {
            let partition = key.cast_signed();
            out.push(Event::Ack { process, record, topic, partition, offset, broker: None });
        } else if self.txn.is_none() {
            let (error, never_left) = (operation.remark.clone(), outcome == Outcome::Failed);
            out.push(Event::Fail { process, record, topic, error, never_left });
        }
    }

    fn read(&mut self, operation: &Operation, outcome: Outcome, out: &mut Output) {
        for step in &operation.steps {
            let Step::Read { key, ref pairs } = *step else { continue };
            let position = self.positions.entry(key).or_default();
            let last_read = std::mem::replace(&mut position.operation, out.operations);
            let rebalanced = operation.rebalanced.binary_search(&key).is_ok();
            if self.subscribed && last_read != out.operations && last_read != 0 {
                out.move_to(key, None);
            }
            for &(offset, value) in &operation.pairs[pairs.clone()] {
                if rebalanced {
                    out.move_to(key, None);
                }
                out.poll(key, offset, value, self.txn);
                if outcome == Outcome::Ok {
                    position.next = offset.map(|offset| offset.saturating_add(1));
                }
            }
        }
    }

    /// After a failure, Jepsen expects a consumer to carry on from its last successful poll. One
    /// that has had none may have dropped records unreported, so it could be anywhere.
    fn rewind(&mut self, operation: &Operation, out: &mut Output) {
        let next = |key: &Code| self.positions.get(key).and_then(|position| position.next);
        for step in operation.steps.iter().filter(|_| !self.subscribed) {
            if let Step::Read { key, .. } = step {
                out.move_to(*key, next(key));
            }
        }
        for key in self.sought.drain(..).filter(|key| next(key).is_none()) {
            out.move_to(key, None);
        }
    }

    /// A key that stays assigned keeps its position, as in Kafka's consumer.
    fn assign(&mut self, operation: &Operation, out: &mut Output) {
        let keys: FxHashSet<_> = operation.keys.iter().collect();
        let was_subscribed = std::mem::take(&mut self.subscribed);
        self.keep_positions(|key| !was_subscribed && keys.contains(&key), out);
        if std::mem::take(&mut self.seeking) || operation.seek_to_beginning {
            self.sought.clone_from(&operation.keys);
            for &key in &operation.keys {
                self.positions.insert(key, Position::default());
                out.move_to(key, Some(0));
            }
        }
    }

    fn keep_positions(&mut self, keep: impl Fn(Code) -> bool, out: &mut Output) {
        for (key, position) in std::mem::take(&mut self.positions) {
            if keep(key) {
                self.positions.insert(key, position);
            } else {
                let (process, partition) = (out.process, key.cast_signed());
                out.push(Event::Revoke { process, topic: 0, partition });
            }
        }
    }
}

impl Output {
    #[inline]
    fn push(&mut self, event: Event) {
        self.entries.push((self.line, Entry { t: self.t, event }));
    }

    fn begin(&mut self) -> TxnId {
        self.txns += 1;
        self.push(Event::Begin { process: self.process, txn: self.txns });
        self.txns
    }

    fn call_commit(&mut self, txn: TxnId) {
        self.push(Event::End { process: self.process, txn, decision: Decision::Commit });
    }

    fn send(&mut self, (key, value): (Code, Code), txn: Option<TxnId>) {
        let (process, record) = (self.process, imported_record(key, value));
        let partition = Some(key.cast_signed());
        self.push(Event::Send { process, record, topic: 0, partition, key: None, txn });
    }

    fn poll(&mut self, key: Code, offset: Option<Offset>, value: Code, txn: Option<TxnId>) {
        let (process, record) = (self.process, Some(imported_record(key, value)));
        let (partition, offset) = (key.cast_signed(), offset.unwrap_or(-1));
        self.push(Event::Poll {
            process,
            topic: 0,
            partition,
            offset,
            record,
            corrupt: false,
            txn,
        });
    }

    /// With no offset, the next poll of the key may start anywhere.
    fn move_to(&mut self, key: Code, offset: Option<Offset>) {
        let (process, topic, partition) = (self.process, 0, key.cast_signed());
        self.push(match offset {
            Some(offset) => Event::Seek { process, topic, partition, offset },
            None => Event::Assign { process, topic, partition },
        });
    }
}
