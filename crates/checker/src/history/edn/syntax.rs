//! Just enough EDN to pick out the forms that matter, and to step over any other that Clojure prints.
//!
//! It builds no tree, because allocating one would take several times as long as the whole check.

use crate::history::MAX_NESTING;

/// Why parsing cannot go on.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// The text ran out. With more of it, parsing may succeed.
    End,
    Expected(&'static str),
    TooDeep,
}

pub type Parsed<T = ()> = Result<T, Stop>;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Blank,
    /// May start a comment or a discarded form.
    Aside,
    Delimiter,
    Token,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class::Token; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b',' | b'\t' | b'\n' | b'\r' | b'\x0c' => Class::Blank,
            b';' | b'#' => Class::Aside,
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'"' | 0..=0x1f => Class::Delimiter,
            _ => Class::Token,
        };
        byte += 1;
    }
    classes
};

fn in_token(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == Class::Token || byte == b'#'
}

pub struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, depth: 0 }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// Whether the text ended between forms, and not inside a discarded one.
    pub fn is_spent(&self) -> bool {
        self.at == self.text.len() && self.depth == 0
    }

    /// A cursor over the same text, from a position that this one has passed.
    pub fn rewound(&self, at: usize) -> Self {
        Self { at, ..*self }
    }

    /// Reports a problem with the form at `at`.
    pub fn expected_at(&mut self, at: usize, what: &'static str) -> Stop {
        self.at = at;
        Stop::Expected(what)
    }

    /// Moves to the next form or closing bracket, and returns its first byte.
    #[inline(always)]
    pub fn peek(&mut self) -> Parsed<u8> {
        loop {
            let byte = *self.text.get(self.at).ok_or(Stop::End)?;
            match CLASSES[usize::from(byte)] {
                Class::Blank => self.at += 1,
                Class::Aside if self.skip_aside()? => {}
                _ => return Ok(byte),
            }
        }
    }

    #[cold]
    fn skip_aside(&mut self) -> Parsed<bool> {
        match &self.text[self.at..] {
            rest @ [b';', ..] => self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'#', b'_', ..] => self.nested(2, Self::skip)?,
            [b'#'] => return Err(Stop::End),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Parses what follows an opening of `width` bytes.
    fn nested(&mut self, width: usize, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_NESTING {
            return Err(Stop::TooDeep);
        }
        self.at += width;
        self.depth += 1;
        parse(self)?;
        self.depth -= 1;
        Ok(())
    }

    /// A keyword, symbol or number, or nothing before a bracket or a string.
    #[inline]
    pub fn token(&mut self) -> Parsed<&'a [u8]> {
        self.peek()?;
        self.rest_of_token()
    }

    #[inline]
    fn rest_of_token(&mut self) -> Parsed<&'a [u8]> {
        let rest = &self.text[self.at..];
        let length = rest.iter().position(|byte| !in_token(*byte)).ok_or(Stop::End)?;
        self.at += length;
        Ok(&rest[..length])
    }

    /// A whole number that is not negative. Anything else is left where it is.
    #[inline(always)]
    pub fn natural(&mut self) -> Parsed<Option<u64>> {
        self.peek()?;
        let (mut at, mut number) = (self.at, 0u64);
        let after = loop {
            match *self.text.get(at).ok_or(Stop::End)? {
                digit @ b'0'..=b'9' => {
                    number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
                }
                other => break other,
            }
            at += 1;
        };
        if (1..=18).contains(&(at - self.at)) && !in_token(after) {
            self.at = at;
            return Ok(Some(number));
        }
        self.unusual_natural()
    }

    /// One with a sign, Clojure's `N` or 19 digits.
    #[cold]
    fn unusual_natural(&mut self) -> Parsed<Option<u64>> {
        let start = self.at;
        let token = self.rest_of_token()?;
        let digits = str::from_utf8(token.strip_suffix(b"N").unwrap_or(token));
        let number = digits.ok().and_then(|digits| digits.parse().ok());
        if number.is_none() {
            self.at = start;
        }
        Ok(number)
    }

    /// Steps over a `nil`, if that is next.
    pub fn nil(&mut self) -> Parsed<bool> {
        if self.peek()? != b'n' {
            return Ok(false);
        }
        let start = self.at;
        let nil = self.rest_of_token()? == b"nil";
        if !nil {
            self.at = start;
        }
        Ok(nil)
    }

    /// Enters a vector, list or set, and returns the bracket that will close it.
    #[inline(always)]
    pub fn open(&mut self, what: &'static str) -> Parsed<u8> {
        let (width, closer) = match self.peek()? {
            b'[' => (1, b']'),
            b'(' => (1, b')'),
            b'#' if self.text[self.at..].starts_with(b"#{") => (2, b'}'),
            _ => return Err(Stop::Expected(what)),
        };
        self.at += width;
        Ok(closer)
    }

    /// Enters a map, or a record, which is a map with a tag.
    pub fn open_map(&mut self, what: &'static str) -> Parsed {
        let first = self.peek()?;
        let start = self.at;
        if first == b'#' && (self.rest_of_token()? == b"#" || self.peek()? != b'{') {
            return Err(self.expected_at(start, what));
        }
        self.close(b'{', what)
    }

    /// Whether a collection has another element. If not, this leaves it.
    #[inline(always)]
    pub fn more(&mut self, closer: u8) -> Parsed<bool> {
        let closes = self.peek()? == closer;
        self.at += usize::from(closes);
        Ok(!closes)
    }

    #[inline(always)]
    pub fn close(&mut self, bracket: u8, what: &'static str) -> Parsed {
        if self.more(bracket)? { Err(Stop::Expected(what)) } else { Ok(()) }
    }

    /// Calls `element` for each one of a vector, list or set. `nil` has none.
    #[inline(always)]
    pub fn each(
        &mut self,
        what: &'static str,
        mut element: impl FnMut(&mut Self) -> Parsed,
    ) -> Parsed {
        if !self.nil()? {
            let closer = self.open(what)?;
            while self.more(closer)? {
                element(self)?;
            }
        }
        Ok(())
    }

    /// The text of the next form, whatever it is.
    #[inline]
    pub fn form(&mut self) -> Parsed<&'a [u8]> {
        let first = self.peek()?;
        if first == b':' {
            return self.rest_of_token();
        }
        let start = self.at;
        self.skip()?;
        Ok(&self.text[start..self.at])
    }

    pub fn skip(&mut self) -> Parsed {
        match self.peek()? {
            b'[' => self.skip_collection(1, b']'),
            b'(' => self.skip_collection(1, b')'),
            b'{' => self.skip_collection(1, b'}'),
            b'"' => self.skip_string(),
            b'\\' => {
                self.at = self.text.len().min(self.at + 2);
                self.rest_of_token().map(drop)
            }
            b'#' => self.skip_dispatch(),
            b'^' => self.nested(1, |cursor| cursor.skip().and_then(|()| cursor.skip())),
            byte if in_token(byte) => self.rest_of_token().map(drop),
            _ => Err(Stop::Expected("a value")),
        }
    }

    fn skip_collection(&mut self, width: usize, closer: u8) -> Parsed {
        self.nested(width, |cursor| {
            while cursor.more(closer)? {
                cursor.skip()?;
            }
            Ok(())
        })
    }

    fn skip_string(&mut self) -> Parsed {
        self.at += 1;
        loop {
            let rest = self.text.get(self.at..).ok_or(Stop::End)?;
            let found = memchr::memchr2(b'"', b'\\', rest).ok_or(Stop::End)?;
            if rest[found] == b'"' {
                self.at += found + 1;
                return Ok(());
            }
            self.at = self.text.len().min(self.at + found + 2);
        }
    }

    /// A set, a regular expression, `##Inf`, a var, or a tag and its form.
    fn skip_dispatch(&mut self) -> Parsed {
        match self.text.get(self.at + 1) {
            Some(b'{') => self.skip_collection(2, b'}'),
            Some(b'#' | b'\'') => self.rest_of_token().map(drop),
            _ => {
                self.rest_of_token()?;
                self.nested(0, Self::skip)
            }
        }
    }
}
