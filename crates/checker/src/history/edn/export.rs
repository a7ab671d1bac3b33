//! Writes a history as the operations that Jepsen's Kafka checker reads.
//!
//! A process of Jepsen's does one thing at a time, and is retired after an unknown outcome. So each
//! of ours becomes several, and a send outside a transaction completes as soon as it is invoked.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use rustc_hash::FxHashMap;

use super::plan::{Plan, Txn, pair, txn_of};
use crate::history::input::Flaw;
use crate::history::writer::Sink;
use crate::history::{Entry, Error, Event, Header, Micros, Outcome, ProcessId, Reader, Visibility};

/// The final read is written as polls of this many records.
const RECORDS_PER_POLL: usize = 500;

/// Converts the history at `from` into a new file at `to`, compressed if that ends in `.zst`.
pub fn export_edn(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<(), Error> {
    let reader = Reader::open(from)?;
    let header = reader.header().clone();
    let entries: Vec<_> =
        reader.map(|read| read.map(|(_, entry)| entry)).collect::<Result<_, _>>()?;
    let write =
        |mut sink: Sink| write_edn(&header, &entries, &mut sink).and_then(|()| sink.finish());
    let written = Sink::create(to.as_ref()).and_then(write);
    written.map_err(|error| Error::new(to.as_ref(), Flaw::of_file(error)))
}

pub fn write_edn(header: &Header, entries: &[Entry], out: impl Write) -> io::Result<()> {
    let plan = Plan::new(header, entries);
    let out = BufWriter::with_capacity(64 << 10, out);
    let mut printer = Printer { out, index: 0, t: 0, processes: 0, lanes: FxHashMap::default() };
    let mut open = FxHashMap::default();
    for (index, entry) in entries.iter().enumerate() {
        printer.t = printer.t.max(entry.t);
        printer.event(&plan, index, &entry.event)?;
        let Some((id, txn)) = txn_of(&entry.event).map(|(_, id)| (id, &plan.txns[&id])) else {
            continue;
        };
        if index == txn.members[0] {
            open.insert(id, printer.invoke_txn(&plan, txn)?);
        }
        if txn.members.last() == Some(&index) {
            printer.complete_txn(&plan, txn, open.remove(&id).flatten())?;
        }
    }
    printer.final_read(&plan)?;
    printer.out.flush()
}

fn completion(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Ok => "ok",
        Outcome::Failed => "fail",
        Outcome::Unknown => "info",
    }
}

/// The part of one of our processes that one of Jepsen's plays.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lane {
    Sends(ProcessId),
    Polls(ProcessId),
    Txns(ProcessId),
}

struct Printer<W: Write> {
    out: BufWriter<W>,
    index: u64,
    t: Micros,
    processes: u64,
    /// The idle process of each lane.
    lanes: FxHashMap<Lane, u64>,
}

impl<W: Write> Printer<W> {
    fn line(&mut self, kind: &str, process: impl std::fmt::Display, rest: &str) -> io::Result<()> {
        let (index, time) = (self.index, u128::from(self.t) * 1000);
        self.index += 1;
        writeln!(
            self.out,
            "{{:index {index}, :time {time}, :type :{kind}, :process {process}, {rest}}}"
        )
    }

    fn fresh_process(&mut self) -> u64 {
        self.processes += 1;
        self.processes - 1
    }

    fn succeed(&mut self, process: u64, rest: &str) -> io::Result<()> {
        self.line("invoke", process, rest)?;
        self.line("ok", process, rest)
    }

    fn event(&mut self, plan: &Plan, index: usize, event: &Event) -> io::Result<()> {
        let (lane, f, outcome) = match *event {
            Event::Send { process, txn: None, .. } => {
                (Lane::Sends(process), "send", plan.outcome(index))
            }
            Event::Poll { process, txn: None, .. } => (Lane::Polls(process), "poll", Outcome::Ok),
            // The consumer moves, so a new process takes up its reads.
            Event::Poll { process, .. }
            | Event::Assign { process, .. }
            | Event::Revoke { process, .. }
            | Event::Seek { process, .. } => {
                self.lanes.remove(&Lane::Polls(process));
                return Ok(());
            }
            Event::Fault { action, ref detail, .. } => {
                // A JSON string is an EDN string too.
                let (f, value) = (serde_json::to_string(&action)?, serde_json::to_string(detail)?);
                let rest = format!(":f :{}, :value {value}", f.trim_matches('"'));
                return self.line("info", ":nemesis", &rest);
            }
            _ => return Ok(()),
        };
        let Some([invoked, completed]) = plan.step(index) else { return Ok(()) };
        let process = self.lanes.remove(&lane).unwrap_or_else(|| self.fresh_process());
        self.lanes.extend((outcome != Outcome::Unknown).then_some((lane, process)));
        self.line("invoke", process, &format!(":f :{f}, :value [{invoked}]"))?;
        self.line(completion(outcome), process, &format!(":f :{f}, :value [{completed}]"))
    }

    /// Transactions subscribe, since Jepsen would otherwise demand a rewind after every abort.
    fn invoke_txn(&mut self, plan: &Plan, txn: &Txn) -> io::Result<Option<u64>> {
        let steps = plan.txn_steps(txn, 0);
        if steps.is_empty() {
            return Ok(None);
        }
        let process = match self.lanes.remove(&Lane::Txns(txn.process)) {
            Some(idle) => idle,
            None => {
                let process = self.fresh_process();
                self.succeed(process, ":f :subscribe, :value []")?;
                process
            }
        };
        self.line("invoke", process, &format!(":f :txn, :value [{steps}]"))?;
        Ok(Some(process))
    }

    fn complete_txn(&mut self, plan: &Plan, txn: &Txn, process: Option<u64>) -> io::Result<()> {
        let Some(process) = process else { return Ok(()) };
        if txn.outcome != Outcome::Unknown {
            self.lanes.insert(Lane::Txns(txn.process), process);
        }
        let mut rest = format!(":f :txn, :value [{}]", plan.txn_steps(txn, 1));
        if !txn.moved.is_empty() {
            let keys = txn.moved.iter().map(|(topic, partition)| plan.key(*topic, *partition));
            rest += &format!(", :rebalance-log [{{:keys [{}]}}]", spaced(keys));
        }
        self.line(completion(txn.outcome), process, &rest)
    }

    /// A program's outputs stay out, because Jepsen's checker throws on a value that nobody sent.
    fn final_read(&mut self, plan: &Plan) -> io::Result<()> {
        let mut records = Vec::new();
        for entry in plan.entries {
            if let Event::Stored { topic, partition, offset, record, corrupt, state, .. } =
                entry.event
                && state == Visibility::Committed
                && (plan.outputs_sent || !plan.is_output(topic))
            {
                records.push((plan.key(topic, partition), offset, record, corrupt));
            }
        }
        records.sort_by_key(|(key, ..)| *key);
        let logs = records.chunk_by(|one, other| one.0 == other.0);
        let (process, keys) = (self.fresh_process(), spaced(logs.clone().map(|log| log[0].0)));
        self.succeed(process, &format!(":f :assign, :value [{keys}], :seek-to-beginning? true"))?;
        for poll in logs.flat_map(|log| log.chunks(RECORDS_PER_POLL)) {
            let pairs =
                poll.iter().map(|&(_, offset, record, corrupt)| pair(offset, record, corrupt));
            let value = format!("[[:poll {{{} [{}]}}]]", poll[0].0, spaced(pairs));
            self.line("invoke", process, ":f :poll, :value [[:poll]]")?;
            self.line("ok", process, &format!(":f :poll, :value {value}"))?;
        }
        Ok(())
    }
}

fn spaced(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
