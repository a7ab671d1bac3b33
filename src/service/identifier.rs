//! Finds input ids and counts in what a service writes.

use std::str::FromStr;

use bytes::Bytes;

use crate::cluster::StoredRecord;
use crate::history::RecordId;

/// Where an output record holds a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IdLocation {
    Key,
    Value,
    Header(String),
    /// A JSON pointer into the value.
    Json(String),
}

impl FromStr for IdLocation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once(':') {
            None if text.eq_ignore_ascii_case("key") => Ok(Self::Key),
            None if text.eq_ignore_ascii_case("value") => Ok(Self::Value),
            Some(("header", name)) if !name.is_empty() => Ok(Self::Header(name.to_owned())),
            Some(("json", pointer)) if pointer.starts_with('/') => {
                Ok(Self::Json(pointer.to_owned()))
            }
            _ => Err("expected key, value, header:NAME or json:/POINTER"),
        }
    }
}

/// The parts of a record that can hold a number.
#[derive(Clone, Copy)]
pub struct RecordFields<'a> {
    pub key: Option<&'a [u8]>,
    pub value: Option<&'a [u8]>,
    pub headers: &'a [(String, Option<Bytes>)],
}

impl<'a> From<&'a StoredRecord> for RecordFields<'a> {
    fn from(record: &'a StoredRecord) -> Self {
        let (key, value) = (record.key.as_deref(), record.value.as_deref());
        Self { key, value, headers: &record.headers }
    }
}

impl IdLocation {
    pub fn find_number(&self, record: RecordFields<'_>) -> Option<u64> {
        match self {
            Self::Key => parse_number(record.key?),
            Self::Value => parse_number(record.value?),
            Self::Header(name) => {
                parse_number(record.headers.iter().rfind(|(key, _)| key == name)?.1.as_ref()?)
            }
            Self::Json(pointer) => {
                let document: serde_json::Value = serde_json::from_slice(record.value?).ok()?;
                match document.pointer(pointer)? {
                    serde_json::Value::String(text) => parse_number(text.as_bytes()),
                    other => other.as_u64(),
                }
            }
        }
    }

    /// The location, as the end of "has no id in".
    pub fn describe(&self) -> String {
        match self {
            Self::Key => "their key".to_owned(),
            Self::Value => "their value".to_owned(),
            Self::Header(name) => format!("their header {name}"),
            Self::Json(pointer) => format!("their value at {pointer}"),
        }
    }
}

/// The first decimal number in text, or a big-endian integer as Kafka's `LongSerializer` and
/// `IntegerSerializer` write it. Text never starts with a NUL, and those integers do.
fn parse_number(bytes: &[u8]) -> Option<u64> {
    if let [0, _, _, _] | [0, _, _, _, _, _, _, _] = bytes {
        return Some(bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte)));
    }
    let digits = bytes.split(|byte| !byte.is_ascii_digit()).find(|run| !run.is_empty())?;
    str::from_utf8(digits).ok()?.parse().ok()
}

/// One line of what `output.command` printed: an id, or an aggregate's key and count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoreRow {
    pub id: RecordId,
    pub count: u64,
}

/// Parses the standard output of `output.command`. An id may have a label, as in `order-17`. Any
/// other line is an error, which gives its number and never its text.
pub fn parse_store_rows(text: &str, is_aggregate: bool) -> Result<Vec<StoreRow>, String> {
    let parse_field = |field: &str| {
        let field = field.trim_matches('"');
        let label = field.trim_end_matches(|character: char| character.is_ascii_digit());
        field[label.len()..]
            .parse()
            .ok()
            .filter(|_| !label.contains(|it: char| it.is_ascii_digit()))
    };
    let parse_line = |(index, line): (usize, &str)| {
        let fields = line.split([' ', '\t', '|', ',']).filter(|field| !field.is_empty());
        let numbers: Option<Vec<u64>> = fields.map(parse_field).collect();
        match (numbers.as_deref(), is_aggregate) {
            (Some(&[id]), false) => Ok(StoreRow { id, count: 1 }),
            (Some(&[id, count]), true) => Ok(StoreRow { id, count }),
            (_, false) => Err(format!("line {} of its output is not one id", index + 1)),
            (_, true) => Err(format!("line {} of its output is not a key and a count", index + 1)),
        }
    };
    let lines = text.lines().map(str::trim).enumerate();
    lines.filter(|(_, line)| !line.is_empty()).map(parse_line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_number_at_each_location() {
        let value = br#"{"at": 1700, "order": {"id": 42, "ref": "ORDER-43"}}"#;
        let headers = [("source".to_owned(), Some(Bytes::from("44")))];
        let record = RecordFields { key: Some(b"41"), value: Some(value), headers: &headers };
        let find = |location: &str| location.parse::<IdLocation>().unwrap().find_number(record);
        assert_eq!(find("key"), Some(41));
        assert_eq!(find("json:/order/id"), Some(42));
        assert_eq!(find("json:/order/ref"), Some(43));
        assert_eq!(find("header:source"), Some(44));
        assert_eq!(find("value"), Some(1700));
        assert_eq!(find("header:other"), None);
        assert_eq!(find("json:/order"), None);
    }

    #[test]
    fn a_binary_integer_is_not_read_as_text() {
        assert_eq!(parse_number(&49_u64.to_be_bytes()), Some(49));
        assert_eq!(parse_number(&305_u32.to_be_bytes()), Some(305));
        assert_eq!(parse_number(b"1234"), Some(1234));
    }

    #[test]
    fn store_output_is_ids_or_an_error() {
        let ids = |text| {
            parse_store_rows(text, false)
                .map(|rows| rows.iter().map(|it| it.id).collect::<Vec<_>>())
        };
        assert_eq!(ids(" 1\r\n\n\"2\"\norder-3\n3"), Ok(vec![1, 2, 3, 3]));
        for text in ["1\nid", "1\n(1 row)", "1\n1.5", "1\n2|3", "1\nERROR 1045"] {
            assert_eq!(ids(text), Err("line 2 of its output is not one id".to_owned()), "{text}");
        }
        assert_eq!(parse_store_rows("7|12", true), Ok(vec![StoreRow { id: 7, count: 12 }]));
    }
}
