//! Our own format: a header and then an entry on each line, in JSON.

use std::fmt;
use std::io;
use std::sync::LazyLock;

use rayon::prelude::*;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::input::{Flaw, Input};
use super::reader::{Batch, Outlet};
use super::{Entry, Event, Header, Line, compact};

/// The version of the format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 3;
const VERSION_KEY: &str = "ackaudit_history";

/// Each core parses this much at a time.
const PIECE_BYTES: usize = 64 << 10;

/// Not the global pool, whose threads may all be waiting for entries from here.
static PARSERS: LazyLock<rayon::ThreadPool> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().build().expect("threads can be started"));

pub(super) fn write_header(out: &mut Vec<u8>, header: &Header) -> io::Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a> {
        ackaudit_history: u32,
        #[serde(flatten)]
        header: &'a Header,
    }
    serde_json::to_writer(&mut *out, &Versioned { ackaudit_history: VERSION, header })?;
    out.push(b'\n');
    Ok(())
}

pub(super) fn read_header(input: &mut Input) -> Result<Header, Flaw> {
    let whole = input.whole_lines()?;
    let length = memchr::memchr(b'\n', input.text()).map_or(whole, |end| end + 1);
    let header = parse_header(&input.text()[..length]).map_err(|cause| Flaw::at(input.line, cause));
    input.consume(length);
    header
}

fn parse_header(line: &[u8]) -> Result<Header, String> {
    type Fields = serde_json::Map<String, serde_json::Value>;
    let mut fields: Fields = serde_json::from_slice(line).map_err(describe)?;
    match fields.remove(VERSION_KEY).and_then(|version| version.as_u64()) {
        None | Some(0) => {
            return Err(format!(
                "this is no history: its header lacks \"{VERSION_KEY}\":{VERSION}"
            ));
        }
        Some(version) if version > VERSION.into() => {
            return Err(format!(
                "this history has format version {version}, and this release reads up to \
                 {VERSION}: use a newer ackaudit"
            ));
        }
        Some(_) => {}
    }
    let header: Header = serde_json::from_slice(line).map_err(describe)?;
    // Every field has a default, which a misspelling would silently select.
    let known: Fields =
        serde_json::to_value(&header).and_then(serde_json::from_value).map_err(describe)?;
    match fields.iter().find(|(key, value)| !value.is_null() && !known.contains_key(*key)) {
        Some((key, _)) => Err(unknown("unknown field", key, known.keys().map(String::as_str))),
        None => Ok(header),
    }
}

/// Writes what `Entry`'s `Serialize` does, without the buffer that `flatten` fills for each event.
pub(super) fn write_entry(out: &mut Vec<u8>, entry: &Entry) -> io::Result<()> {
    out.extend_from_slice(b"{\"t\":");
    serde_json::to_writer(&mut *out, &entry.t)?;
    let brace = out.len();
    serde_json::to_writer(&mut *out, &entry.event)?;
    out[brace] = b',';
    out.push(b'\n');
    Ok(())
}

pub(super) fn read_entries(mut input: Input, mut outlet: Outlet) -> Result<(), Flaw> {
    loop {
        let length = input.whole_lines()?;
        if length == 0 {
            return Ok(());
        }
        let (mut rest, mut line, mut pieces) = (&input.text()[..length], input.line, Vec::new());
        while !rest.is_empty() {
            let least = PIECE_BYTES.min(rest.len());
            let end = memchr::memchr(b'\n', &rest[least..]).map_or(rest.len(), |at| least + at + 1);
            pieces.push((line, &rest[..end]));
            line += memchr::memchr_iter(b'\n', &rest[..end]).count() as Line;
            rest = &rest[end..];
        }
        let parsed: Vec<_> = PARSERS.install(|| pieces.into_par_iter().map(parse_piece).collect());
        for (batch, flaw) in parsed {
            outlet.send(batch)?;
            flaw.map_or(Ok(()), Err)?;
        }
        input.consume(length);
    }
}

/// The entries of some lines, up to the first that is bad.
fn parse_piece((mut line, mut rest): (Line, &[u8])) -> (Batch, Option<Flaw>) {
    let mut batch = Vec::with_capacity(rest.len() / 64);
    while !rest.is_empty() {
        let length = match compact::parse(rest) {
            Some((entry, length)) if rest.get(length) == Some(&b'\n') => {
                batch.push((line, entry));
                length
            }
            _ => {
                let json = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
                let harmless = json.len() == rest.len() || json.trim_ascii().is_empty();
                match serde_json::from_slice(json) {
                    Ok(entry) => batch.push((line, entry)),
                    // A blank line, or the last one cut off.
                    Err(error) if error.is_eof() && harmless => {}
                    Err(error) => return (batch, Some(Flaw::at(line, describe(error)))),
                }
                json.len()
            }
        };
        (line, rest) = (line + 1, rest.get(length + 1..).unwrap_or_default());
    }
    (batch, None)
}

/// The parser saw one line alone, so its own line number would mislead.
fn describe(error: serde_json::Error) -> String {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    let mut quoted = cause.split('`').skip(1).step_by(2);
    match (cause.split_once(" `"), quoted.next()) {
        (Some((what @ ("unknown field" | "unknown variant"), _)), Some(name)) => {
            unknown(what, name, quoted)
        }
        _ => format!("{cause} (column {})", error.column()),
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let name: String = name.chars().take(60).collect();
    match known.min_by_key(|known| strsim::damerau_levenshtein(known, &name)) {
        Some(nearest) => format!("{what} {name:?}: did you mean {nearest:?}?"),
        None => format!("{what} {name:?}"),
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = Entry;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object with \"t\" and one event")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Entry, A::Error> {
        let mut rest = WithoutTime { map, t: None };
        let event = Event::deserialize(MapAccessDeserializer::new(&mut rest))?;
        if rest.next_key::<IgnoredAny>()?.is_some() {
            return Err(de::Error::custom("a line holds \"t\" and one event, and nothing else"));
        }
        Ok(Entry { t: rest.t.ok_or_else(|| de::Error::missing_field("t"))?, event })
    }
}

/// A map with its `t` taken out, wherever it stands, which leaves the event.
struct WithoutTime<A> {
    map: A,
    t: Option<u64>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for WithoutTime<A> {
    type Error = A::Error;

    fn next_key_seed<K: de::DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        #[derive(Deserialize)]
        struct Key<'a>(#[serde(borrow)] std::borrow::Cow<'a, str>);

        while let Some(Key(key)) = self.map.next_key()? {
            if key != "t" {
                return seed.deserialize(de::value::StrDeserializer::new(&key)).map(Some);
            }
            self.t = Some(self.map.next_value()?);
        }
        Ok(None)
    }

    fn next_value_seed<V: de::DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
