//! A quick path for lines exactly as our writer makes them: no spaces, no escapes, fields in order.
//!
//! Knowing the order, it compares each key with the one expected, where a general parser must scan
//! and then look it up. It takes its schema from `Event`'s own `Deserialize`, and gives up on
//! anything else, which leaves other spellings and all errors to `serde_json`.

use std::fmt;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::{Entry, Event};

/// The entry that `text` starts with, and its length.
#[inline]
pub(super) fn parse(text: &[u8]) -> Option<(Entry, usize)> {
    let mut rest = Rest(text);
    rest.expect(b"{\"t\":").ok()?;
    let t = rest.digits().ok()?;
    rest.expect(b",").ok()?;
    let event = Event::deserialize(&mut rest).ok()?;
    rest.expect(b"}").ok()?;
    Some((Entry { t, event }, text.len() - rest.0.len()))
}

#[derive(Debug, thiserror::Error)]
#[error("not as the writer writes it")]
struct Unusual;

impl de::Error for Unusual {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

type Result<T> = std::result::Result<T, Unusual>;

struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    #[inline(always)]
    fn take(&mut self, text: &[u8]) -> bool {
        self.0.strip_prefix(text).map(|rest| self.0 = rest).is_some()
    }

    #[inline(always)]
    fn expect(&mut self, text: &[u8]) -> Result<()> {
        if self.take(text) { Ok(()) } else { Err(Unusual) }
    }

    #[inline(always)]
    fn digits(&mut self) -> Result<u64> {
        let (mut length, mut number) = (0, 0u64);
        while let Some(digit @ b'0'..=b'9') = self.0.get(length) {
            number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
            length += 1;
        }
        if !(length == 1 || (2..=19).contains(&length) && self.0[0] != b'0') {
            return Err(Unusual);
        }
        self.0 = &self.0[length..];
        Ok(number)
    }

    #[inline(always)]
    fn string(&mut self) -> Result<&'a [u8]> {
        self.expect(b"\"")?;
        let special = |byte: &u8| matches!(byte, b'"' | b'\\' | ..b' ');
        let (string, rest) = self.0.split_at(self.0.iter().position(special).ok_or(Unusual)?);
        self.0 = rest;
        self.expect(b"\"").map(|()| string)
    }
}

impl<'a> Deserializer<'a> for &mut Rest<'a> {
    type Error = Unusual;

    /// What is left for this is a number that is not negative, or a flag that is set.
    #[inline(always)]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.digits() {
            Ok(number) => visitor.visit_u64(number),
            Err(_) => self.expect(b"true").and_then(|()| visitor.visit_bool(true)),
        }
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_bytes(self.string()?)
    }

    #[inline(always)]
    fn deserialize_tuple<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        let value = visitor.visit_seq(Elements { rest: self, before: b'[' })?;
        self.expect(b"]").map(|()| value)
    }

    #[inline(always)]
    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let name = self.string()?;
        let name = variants.iter().find(|variant| variant.as_bytes() == name).ok_or(Unusual)?;
        visitor.visit_enum(Variant { rest: self, name })
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct
        newtype_struct seq tuple_struct map struct identifier ignored_any
    }
}

struct Variant<'r, 'a> {
    rest: &'r mut Rest<'a>,
    name: &'static str,
}

impl<'a> de::EnumAccess<'a> for Variant<'_, 'a> {
    type Error = Unusual;
    type Variant = Self;

    #[inline(always)]
    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(BorrowedStrDeserializer::new(self.name))?, self))
    }
}

impl<'a> de::VariantAccess<'a> for Variant<'_, 'a> {
    type Error = Unusual;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, _: S) -> Result<S::Value> {
        Err(Unusual)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, _: V) -> Result<V::Value> {
        Err(Unusual)
    }

    #[inline(always)]
    fn struct_variant<V: Visitor<'a>>(
        self,
        names: &'static [&str],
        visitor: V,
    ) -> Result<V::Value> {
        self.rest.expect(b":")?;
        let mut fields = Fields { names, elements: Elements { rest: self.rest, before: b'{' } };
        let value = visitor.visit_seq(&mut fields)?;
        let Elements { rest, before } = fields.elements;
        rest.expect(if before == b'{' { b"{}" } else { b"}" }).map(|()| value)
    }
}

struct Elements<'r, 'a> {
    rest: &'r mut Rest<'a>,
    /// The opening bracket, and after that a comma.
    before: u8,
}

impl<'a> de::SeqAccess<'a> for Elements<'_, 'a> {
    type Error = Unusual;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.rest.expect(&[std::mem::replace(&mut self.before, b',')])?;
        seed.deserialize(&mut *self.rest).map(Some)
    }
}

/// An event's fields as a sequence, in which one that is left out takes its default.
struct Fields<'r, 'a> {
    names: &'static [&'static str],
    elements: Elements<'r, 'a>,
}

impl<'a> de::SeqAccess<'a> for Fields<'_, 'a> {
    type Error = Unusual;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let name = self.names.split_off_first().ok_or(Unusual)?;
        let Elements { rest, before } = &mut self.elements;
        let mut ahead = Rest(rest.0);
        if !(ahead.take(&[*before, b'"']) && ahead.take(name.as_bytes()) && ahead.take(b"\":")) {
            return Ok(None);
        }
        (rest.0, *before) = (ahead.0, b',');
        seed.deserialize(&mut **rest).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINES: [&str; 5] = [
        r#"{"t":10,"send":{"process":1,"record":20,"topic":0,"txn":3}}"#,
        r#"{"t":0,"fail":{"process":1,"record":2,"topic":0,"error":"é","never_left":true}}"#,
        r#"{"t":5,"ended":{"process":1,"txn":3,"decision":"abort","outcome":"ok"}}"#,
        r#"{"t":7,"stored":{"topic":0,"partition":1,"offset":2,"state":"open","producer":[7,1]}}"#,
        r#"{"t":9,"finished":{}}"#,
    ];

    #[test]
    fn it_takes_the_writer_s_lines_and_never_disagrees_with_the_general_parser() {
        for line in LINES.map(str::as_bytes) {
            assert_eq!(parse(line), Some((serde_json::from_slice(line).unwrap(), line.len())));
            for (at, byte) in (0..line.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
                let (head, tail) = line.split_at(at);
                for changed in [tail, &tail[1..]].map(|tail| [head, &[byte], tail].concat()) {
                    if let Some((entry, length)) = parse(&changed) {
                        assert_eq!(serde_json::from_slice(&changed[..length]).ok(), Some(entry));
                    }
                }
            }
        }
    }
}
