//! One of Jepsen's operations, with the keys that bear on a check.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::syntax::{Cursor, Parsed, Stop};
use crate::history::{Event, FIRST_ALIAS, Line, Micros, Offset, Outcome, ProcessId};

/// A key or a value: itself if it is a whole number below 2^31, and otherwise an alias.
pub type Code = u32;

/// How much of an error, a nemesis's value or an alias is kept for showing.
const SHOWN_CHARACTERS: usize = 200;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Function {
    /// `:send` or `:poll`, which is a transaction only if it has several steps.
    Plain,
    Txn,
    Assign,
    Subscribe,
    Crash,
    /// Its process is no client.
    Nemesis,
    #[default]
    Other,
}

pub enum Step {
    Send {
        key: Code,
        value: Code,
        offset: Option<Offset>,
    },
    /// What one poll gave for one key, as positions in `Operation::pairs`.
    Read {
        key: Code,
        pairs: Range<usize>,
    },
}

/// Its vectors are reused from one operation to the next.
#[derive(Default)]
pub struct Operation {
    pub line: Line,
    pub time: Option<Micros>,
    /// Absent for an invocation.
    pub outcome: Option<Outcome>,
    pub process: ProcessId,
    pub function: Function,
    /// How many sends and polls it has, empty polls included.
    pub length: usize,
    pub polls: bool,
    pub steps: Vec<Step>,
    pub pairs: Vec<(Option<Offset>, Code)>,
    /// Those of an `:assign` or `:subscribe`.
    pub keys: Vec<Code>,
    pub seek_to_beginning: bool,
    /// The keys in its `:rebalance-log`, ascending.
    pub rebalanced: Vec<Code>,
    /// Its error, or what the nemesis did.
    pub remark: String,
}

/// The keys that say what an operation is, as far as they have been read.
#[derive(Default)]
struct Head<'a> {
    typed: bool,
    client: Option<bool>,
    f: Option<&'a [u8]>,
}

impl Head<'_> {
    fn function(&self) -> Option<Function> {
        Some(match (self.client?, self.f?) {
            (false, _) => Function::Nemesis,
            (true, b":send" | b":poll") => Function::Plain,
            (true, b":txn") => Function::Txn,
            (true, b":assign") => Function::Assign,
            (true, b":subscribe") => Function::Subscribe,
            (true, b":crash") => Function::Crash,
            (true, _) => Function::Other,
        })
    }
}

impl Operation {
    pub fn parse(&mut self, cursor: &mut Cursor, aliases: &mut Aliases) -> Parsed {
        self.clear();
        let (start, mut head, mut put_off) = (cursor.position(), Head::default(), None);
        cursor.open_map("an operation, such as {:type :ok, :process 0, :f :send, :value […]}")?;
        while cursor.more(b'}')? {
            match cursor.form()? {
                b":value" if head.function().is_some() => self.value(&head, cursor, aliases)?,
                b":value" => {
                    put_off = Some(cursor.position());
                    cursor.skip()?;
                }
                b":type" => (self.outcome, head.typed) = (outcome(cursor)?, true),
                b":f" => head.f = Some(cursor.form()?),
                b":process" => head.client = Some(self.process(cursor)?),
                b":time" => match cursor.natural()? {
                    Some(nanoseconds) => self.time = Some(nanoseconds / 1000),
                    None => cursor.skip()?,
                },
                b":seek-to-beginning?" => {
                    self.seek_to_beginning = !matches!(cursor.form()?, b"false" | b"nil");
                }
                b":rebalance-log" => self.rebalance_log(cursor, aliases)?,
                b":error" => self.remark = shown(cursor.form()?),
                [b'{', ..] => return Err(cursor.expected_at(start, "this map to be closed")),
                _ => cursor.skip()?,
            }
        }
        let Some(function) = head.function().filter(|_| head.typed) else {
            return Err(cursor.expected_at(start, "an operation with :type, :process and :f"));
        };
        self.function = function;
        if let Some(position) = put_off {
            let mut value = cursor.rewound(position);
            self.value(&head, &mut value, aliases).inspect_err(|_| *cursor = value)?;
        }
        if function == Function::Nemesis && self.remark.is_empty() {
            self.remark = shown(head.f.unwrap_or_default());
        }
        Ok(())
    }

    fn clear(&mut self) {
        (self.time, self.length, self.polls, self.seek_to_beginning) = (None, 0, false, false);
        self.steps.clear();
        self.pairs.clear();
        self.keys.clear();
        self.rebalanced.clear();
        self.remark.clear();
    }

    /// Returns whether the process is a client. Jepsen numbers those, and names the nemesis.
    fn process(&mut self, cursor: &mut Cursor) -> Parsed<bool> {
        let start = cursor.position();
        match cursor.natural()?.map(ProcessId::try_from) {
            Some(Ok(process)) => self.process = process,
            None if cursor.form()?.starts_with(b":") => return Ok(false),
            _ => return Err(cursor.expected_at(start, "a process below 2^32, or :nemesis")),
        }
        Ok(true)
    }

    fn value(&mut self, head: &Head, cursor: &mut Cursor, aliases: &mut Aliases) -> Parsed {
        match head.function().unwrap_or_default() {
            Function::Plain | Function::Txn => {
                cursor.each("a vector of sends and polls", |cursor| self.step(cursor, aliases))
            }
            Function::Assign | Function::Subscribe => cursor.each("a vector of keys", |cursor| {
                aliases.code(cursor).map(|key| self.keys.push(key))
            }),
            Function::Nemesis => {
                let (f, value) = (shown(head.f.unwrap_or_default()), shown(cursor.form()?));
                self.remark = if value == "nil" { f } else { format!("{f} {value}") };
                Ok(())
            }
            Function::Crash | Function::Other => cursor.skip(),
        }
    }

    fn step(&mut self, cursor: &mut Cursor, aliases: &mut Aliases) -> Parsed {
        const STEP: &str = "[:send key value] or [:poll]";
        let closer = cursor.open(STEP)?;
        let start = cursor.position();
        self.length += 1;
        match cursor.token()? {
            b":send" => {
                let key = aliases.code(cursor)?;
                let (offset, value) = match cursor.peek()? {
                    b'[' | b'(' => pair(cursor, aliases)?,
                    _ => (None, aliases.code(cursor)?),
                };
                self.steps.push(Step::Send { key, value, offset });
            }
            b":poll" => {
                self.polls = true;
                if cursor.peek()? != closer && !cursor.nil()? {
                    self.reads(cursor, aliases)?;
                }
            }
            _ => return Err(cursor.expected_at(start, STEP)),
        }
        cursor.close(closer, "the end of this send or poll")
    }

    fn reads(&mut self, cursor: &mut Cursor, aliases: &mut Aliases) -> Parsed {
        cursor.open_map("a map of keys to what was polled")?;
        while cursor.more(b'}')? {
            let (key, first) = (aliases.code(cursor)?, self.pairs.len());
            cursor.each("a vector of [offset value]", |cursor| {
                pair(cursor, aliases).map(|pair| self.pairs.push(pair))
            })?;
            if self.pairs.len() > first {
                self.steps.push(Step::Read { key, pairs: first..self.pairs.len() });
            }
        }
        Ok(())
    }

    fn rebalance_log(&mut self, cursor: &mut Cursor, aliases: &mut Aliases) -> Parsed {
        cursor.each("a vector of rebalances", |cursor| {
            cursor.open_map("a rebalance, such as {:keys [1 2]}")?;
            while cursor.more(b'}')? {
                match cursor.form()? {
                    b":keys" => cursor.each("a vector of keys", |cursor| {
                        aliases.code(cursor).map(|key| self.rebalanced.push(key))
                    })?,
                    _ => cursor.skip()?,
                }
            }
            Ok(())
        })?;
        self.rebalanced.sort_unstable();
        Ok(())
    }
}

fn outcome(cursor: &mut Cursor) -> Parsed<Option<Outcome>> {
    let start = cursor.position();
    match cursor.token()? {
        b":invoke" => Ok(None),
        b":ok" => Ok(Some(Outcome::Ok)),
        b":fail" => Ok(Some(Outcome::Failed)),
        b":info" => Ok(Some(Outcome::Unknown)),
        _ => Err(cursor.expected_at(start, ":invoke, :ok, :fail or :info")),
    }
}

#[inline(always)]
fn pair(cursor: &mut Cursor, aliases: &mut Aliases) -> Parsed<(Option<Offset>, Code)> {
    const PAIR: &str = "[offset value]";
    let closer = cursor.open(PAIR)?;
    let start = cursor.position();
    let offset = match cursor.natural()?.map(Offset::try_from) {
        Some(Ok(offset)) => Some(offset),
        // With acks=0, Kafka's client gives -1.
        None if matches!(cursor.token()?, b"nil" | b"-1") => None,
        _ => return Err(cursor.expected_at(start, "an offset or nil")),
    };
    let value = aliases.code(cursor)?;
    cursor.close(closer, PAIR)?;
    Ok((offset, value))
}

fn shown(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(4 * SHOWN_CHARACTERS)]);
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    printable.take(SHOWN_CHARACTERS).collect()
}

#[derive(Default)]
pub struct Aliases {
    codes: FxHashMap<Box<[u8]>, Code>,
    new: Vec<Event>,
}

impl Aliases {
    /// The `Alias` events for the codes given out since the last call.
    pub fn take_new(&mut self) -> impl Iterator<Item = Event> {
        self.new.drain(..)
    }

    #[inline(always)]
    fn code(&mut self, cursor: &mut Cursor) -> Parsed<Code> {
        match cursor.natural()? {
            Some(number) if number < FIRST_ALIAS.into() => Ok(number as Code),
            Some(number) => self.alias(number.to_string().as_bytes()),
            None => self.alias(cursor.form()?),
        }
    }

    #[cold]
    fn alias(&mut self, text: &[u8]) -> Parsed<Code> {
        if let Some(code) = self.codes.get(text) {
            return Ok(*code);
        }
        let code = Code::try_from(self.codes.len()).ok().and_then(|n| n.checked_add(FIRST_ALIAS));
        let code = code.ok_or(Stop::Expected("fewer than 2^31 names"))?;
        self.codes.insert(text.into(), code);
        self.new.push(Event::Alias { code, text: shown(text) });
        Ok(code)
    }
}
