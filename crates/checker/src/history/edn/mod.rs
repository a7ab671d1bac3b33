//! The histories of Jepsen's Kafka workload, `jepsen.tests.kafka`, in both directions.

mod export;
mod import;
mod operation;
mod plan;
mod syntax;

pub use export::{export_edn, write_edn};

use self::import::Importer;
use self::operation::{Aliases, Operation};
use self::syntax::{Cursor, Stop};
use super::input::{Flaw, Input};
use super::reader::Outlet;
use super::{Header, Topic};

const BATCH_ENTRIES: usize = 2048;

/// Jepsen's histories have no header, so each gets this one.
pub(super) fn header() -> Header {
    Header {
        workload: "jepsen".to_owned(),
        workload_description: "a history of Jepsen's Kafka workload".to_owned(),
        pattern: "mix".to_owned(),
        nemesis: "imported".to_owned(),
        target: "imported".to_owned(),
        client: "jepsen".to_owned(),
        topics: vec![Topic { name: "keys".to_owned(), output: false }],
        imported: true,
        ..Header::default()
    }
}

pub(super) fn read_entries(input: Input, mut outlet: Outlet) -> Result<(), Flaw> {
    let mut operations = Operations { input, closer: None, aliases: Aliases::default() };
    let (mut operation, mut importer) = (Operation::default(), Importer::default());
    let outcome = loop {
        match operations.next(&mut operation) {
            Ok(true) => importer.add(&operation, operations.aliases.take_new()),
            end => break end,
        }
        if importer.out.entries.len() >= BATCH_ENTRIES {
            let empty = Vec::with_capacity(2 * BATCH_ENTRIES);
            outlet.send(std::mem::replace(&mut importer.out.entries, empty))?;
        }
    };
    if outcome.is_ok() && !operations.input.cut_off && operations.closer.is_none() {
        importer.finish();
    }
    outlet.send(importer.out.entries)?;
    outcome.map(drop)
}

/// The operations of a file, whether they follow one another or fill one vector.
struct Operations {
    input: Input,
    /// The bracket that will end the vector, while inside one.
    closer: Option<u8>,
    aliases: Aliases,
}

impl Operations {
    /// Overwrites `operation` with the next, if there is one.
    fn next(&mut self, operation: &mut Operation) -> Result<bool, Flaw> {
        loop {
            self.input.skip_blanks()?;
            let mut cursor = Cursor::new(self.input.text());
            let next = cursor.peek();
            let start = cursor.position();
            let outcome = match (next, self.closer) {
                (Ok(b'[' | b'('), None) => {
                    cursor.open("a vector").map(|closer| self.closer = Some(closer))
                }
                (Ok(byte), Some(closer)) if byte == closer => {
                    cursor.more(closer).map(|_| self.closer = None)
                }
                (Ok(_), _) if start == 0 => match operation.parse(&mut cursor, &mut self.aliases) {
                    Ok(()) => {
                        operation.line = self.input.line;
                        self.input.consume(cursor.position());
                        return Ok(true);
                    }
                    Err(stop) => Err(stop),
                },
                // Comments go first, so that the operation starts on the input's own line.
                (Ok(_), _) => Ok(()),
                (Err(Stop::End), _) if self.input.at_end && cursor.is_spent() => return Ok(false),
                (Err(stop), _) => Err(stop),
            };
            match outcome {
                Ok(()) => self.input.consume(cursor.position()),
                Err(Stop::End) if self.input.at_end => return self.stops_short(),
                Err(Stop::End) => self.input.extend()?,
                Err(Stop::Expected(what)) => {
                    return Err(self.flaw(cursor.position(), &format!("expected {what}")));
                }
                Err(Stop::TooDeep) => {
                    let cause = format!("more than {} levels of nesting", super::MAX_NESTING);
                    return Err(self.flaw(cursor.position(), &cause));
                }
            }
        }
    }

    /// Blames the line on which the operation starts, since a bracket left open there shows later.
    fn flaw(&self, position: usize, cause: &str) -> Flaw {
        let text = &self.input.text()[position..];
        let excerpt = String::from_utf8_lossy(&text[..text.len().min(24)]);
        let (first, here) = (self.input.line, self.input.line_at(position));
        let place = if here == first { String::new() } else { format!(" on line {here}") };
        Flaw::at(first, format!("{cause}, at {:?}{place}", excerpt.lines().next().unwrap_or("")))
    }

    /// The file ends inside an operation. It was cut off, unless a whole line shows otherwise.
    fn stops_short(&mut self) -> Result<bool, Flaw> {
        let text = self.input.text();
        let is_operation = |line: &[u8]| {
            Operation::default().parse(&mut Cursor::new(line), &mut Aliases::default()).is_ok()
        };
        let one_whole_line = text.ends_with(b"\n") && !text.trim_ascii().contains(&b'\n');
        if one_whole_line || text.split(|byte| *byte == b'\n').skip(1).any(is_operation) {
            return Err(Flaw::at(self.input.line, "a bracket or quote here is never closed"));
        }
        self.input.cut_off = true;
        Ok(false)
    }
}
