//! A correct Kafka under Jepsen's workload, which writes legal concurrent histories.
//!
//! The property tests and the benchmark share it.

use std::collections::BTreeMap;
use std::fmt;

use fastrand::Rng;

const CLIENTS: usize = 8;
const LIVE_KEYS: usize = 6;
const WRITES_PER_KEY: u64 = 256;
/// A read from the start polls this many records at a time.
const FINAL_POLL: usize = 64;

pub type Key = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Send { key: Key, value: u64, offset: Option<usize> },
    Poll(BTreeMap<Key, Vec<(usize, u64)>>),
}

#[derive(Clone, Debug, Default)]
pub struct Op {
    pub index: usize,
    pub kind: &'static str,
    pub process: usize,
    pub f: &'static str,
    pub steps: Vec<Step>,
    pub keys: Vec<Key>,
    pub from_start: bool,
}

impl fmt::Display for Op {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { index, kind, process, f, .. } = self;
        let time = 5_000_000_000 + index * 1_234_567;
        write!(out, "{{:index {index}, :time {time}, :type :{kind}, :process {process}, :f :{f}")?;
        let keys = self.keys.iter().map(Key::to_string);
        let value: Vec<_> = keys.chain(self.steps.iter().map(Step::to_string)).collect();
        write!(out, ", :value [{}]", value.join(" "))?;
        out.write_str(match *kind {
            _ if self.from_start => ", :seek-to-beginning? true}",
            "fail" | "info" => ", :error [:timeout \"no answer in 10000 ms\"]}",
            _ => "}",
        })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Send { key, value, offset: Some(at) } => {
                write!(out, "[:send {key} [{at} {value}]]")
            }
            Self::Send { key, value, offset: None } => write!(out, "[:send {key} {value}]"),
            Self::Poll(reads) if reads.is_empty() => out.write_str("[:poll]"),
            Self::Poll(reads) => {
                let read = |(key, pairs): (&Key, &Vec<(usize, u64)>)| {
                    let pairs: Vec<_> =
                        pairs.iter().map(|(at, value)| format!("[{at} {value}]")).collect();
                    format!("{key} [{}]", pairs.join(" "))
                };
                write!(out, "[:poll {{{}}}]", reads.iter().map(read).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Committed(u64),
    Open(u64),
    /// A marker, or an aborted record.
    Hidden,
}

#[derive(Default)]
struct Log {
    cells: Vec<Cell>,
    values: u64,
}

impl Log {
    /// What a `read_committed` consumer gets from `position` on, which this advances.
    fn read(&self, position: &mut usize, most: usize) -> Vec<(usize, u64)> {
        let mut pairs = Vec::new();
        while pairs.len() < most {
            match self.cells.get(*position) {
                Some(Cell::Committed(value)) => pairs.push((*position, *value)),
                Some(Cell::Hidden) => {}
                Some(Cell::Open(_)) | None => break,
            }
            *position += 1;
        }
        pairs
    }
}

#[derive(Default)]
struct Client {
    process: usize,
    subscribed: bool,
    positions: BTreeMap<Key, usize>,
    /// The positions to return to if the operation fails.
    checkpoint: BTreeMap<Key, usize>,
    /// The operation under way, and how many of its steps are done.
    running: Option<(Op, usize)>,
}

struct Model<F> {
    rng: Rng,
    logs: Vec<Log>,
    live: Vec<Key>,
    lines: usize,
    processes: usize,
    poll_size: usize,
    emit: F,
}

/// Emits an invocation and a completion for each of `operations`, and then for a last write to each
/// key and a read of everything from the start. A poll gives up to `poll_size` records of a key.
pub fn generate(seed: u64, operations: usize, poll_size: usize, emit: impl FnMut(Op)) {
    let (rng, live) = (Rng::with_seed(seed), (0..LIVE_KEYS).collect());
    let logs = (0..LIVE_KEYS).map(|_| Log::default()).collect();
    let mut model = Model { rng, logs, live, lines: 0, processes: 0, poll_size, emit };
    let mut clients: Vec<_> = (0..CLIENTS).map(|_| model.client()).collect();
    let mut left = operations;
    while left > 0 || clients.iter().any(|client| client.running.is_some()) {
        let client = &mut clients[model.rng.usize(..CLIENTS)];
        if client.running.is_some() {
            model.advance(client);
        } else if left > 0 {
            left -= 1;
            model.invoke(client);
        }
    }
    model.drain();
}

impl<F: FnMut(Op)> Model<F> {
    fn record(&mut self, kind: &'static str, op: &Op) {
        (self.emit)(Op { index: self.lines, kind, ..op.clone() });
        self.lines += 1;
    }

    fn client(&mut self) -> Client {
        self.processes += 1;
        Client { process: self.processes, ..Client::default() }
    }

    fn invoke(&mut self, client: &mut Client) {
        let process = client.process;
        if client.positions.is_empty() || self.rng.u8(..32) == 0 {
            return self.reassign(client);
        }
        let steps: Vec<_> = (0..self.rng.usize(1..=4)).map(|_| self.step()).collect();
        let f = match steps.iter().filter(|step| matches!(step, Step::Poll(_))).count() {
            0 => "send",
            polls if polls == steps.len() => "poll",
            _ => "txn",
        };
        let op = Op { process, f, steps, ..Op::default() };
        self.record("invoke", &op);
        client.checkpoint = client.positions.clone();
        client.running = Some((op, 0));
    }

    fn step(&mut self) -> Step {
        if self.rng.bool() {
            return Step::Poll(BTreeMap::new());
        }
        let key = &mut self.live[self.rng.usize(..LIVE_KEYS)];
        if self.logs[*key].values == WRITES_PER_KEY {
            *key = self.logs.len();
            self.logs.push(Log::default());
        }
        self.logs[*key].values += 1;
        Step::Send { key: *key, value: self.logs[*key].values, offset: None }
    }

    /// A key that stays assigned keeps its position. A new one starts anywhere.
    fn reassign(&mut self, client: &mut Client) {
        let subscribe = self.rng.u8(..3) == 0;
        let from_start = !subscribe && self.rng.u8(..4) == 0;
        let kept = std::mem::take(&mut client.positions);
        for _ in 0..3 {
            let key = self.live[self.rng.usize(..LIVE_KEYS)];
            let anywhere = self.rng.usize(..=self.logs[key].cells.len());
            let position = kept.get(&key).copied().unwrap_or(anywhere);
            client.positions.insert(key, if from_start { 0 } else { position });
        }
        client.subscribed = subscribe;
        let f = if subscribe { "subscribe" } else { "assign" };
        let keys = client.positions.keys().copied().collect();
        let op = Op { process: client.process, f, keys, from_start, ..Op::default() };
        self.record("invoke", &op);
        self.record("ok", &op);
    }

    fn advance(&mut self, client: &mut Client) {
        let Some((op, done)) = &mut client.running else { return };
        match op.steps.get_mut(*done) {
            Some(Step::Send { key, value, offset }) => {
                *offset = Some(self.logs[*key].cells.len());
                self.logs[*key].cells.push(Cell::Open(*value));
            }
            Some(Step::Poll(reads)) => {
                for (key, position) in &mut client.positions {
                    let pairs = self.logs[*key].read(position, self.rng.usize(..=self.poll_size));
                    reads.extend((!pairs.is_empty()).then_some((*key, pairs)));
                }
            }
            None => return self.complete(client),
        }
        *done += 1;
    }

    fn complete(&mut self, client: &mut Client) {
        let Some((mut op, _)) = client.running.take() else { return };
        let (kind, commits) = match self.rng.u8(..40) {
            0 | 1 => ("fail", false),
            2 => ("info", self.rng.bool()),
            _ => ("ok", true),
        };
        for step in &mut op.steps {
            if let Step::Send { key, value, offset } = step {
                let cells = &mut self.logs[*key].cells;
                cells[offset.unwrap()] =
                    if commits { Cell::Committed(*value) } else { Cell::Hidden };
                cells.push(Cell::Hidden);
                *offset = offset.filter(|_| kind == "ok" || self.rng.bool());
            }
        }
        self.record(kind, &op);
        match kind {
            "info" => *client = self.client(),
            "fail" => client.positions = std::mem::take(&mut client.checkpoint),
            _ if client.subscribed && self.rng.u8(..8) == 0 => {
                for (key, position) in &mut client.positions {
                    *position = self.rng.usize(..=self.logs[*key].cells.len());
                }
            }
            _ => {}
        }
    }

    fn drain(&mut self) {
        let process = self.client().process;
        for key in 0..self.logs.len() {
            let offset = Some(self.logs[key].cells.len());
            self.logs[key].cells.push(Cell::Committed(0));
            for (kind, offset) in [("invoke", None), ("ok", offset)] {
                let steps = vec![Step::Send { key, value: 0, offset }];
                self.record(kind, &Op { process, f: "send", steps, ..Op::default() });
            }
        }
        let keys = (0..self.logs.len()).collect();
        let assign = Op { process, f: "assign", keys, from_start: true, ..Op::default() };
        self.record("invoke", &assign);
        self.record("ok", &assign);
        for key in 0..self.logs.len() {
            let mut position = 0;
            while position < self.logs[key].cells.len() {
                let pairs = self.logs[key].read(&mut position, FINAL_POLL);
                for (kind, reads) in [("invoke", BTreeMap::new()), ("ok", [(key, pairs)].into())] {
                    let steps = vec![Step::Poll(reads)];
                    self.record(kind, &Op { process, f: "poll", steps, ..Op::default() });
                }
            }
        }
    }
}
