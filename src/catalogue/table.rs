//! Reads a TOML table key by key, so that every error has its line and no key goes unnoticed.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use clap::ValueEnum;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{Error, Result, near_matches};
use crate::history::Guarantee;

#[derive(Clone, Copy)]
struct Source<'a> {
    file: &'a str,
    text: &'a str,
}

impl Source<'_> {
    fn place(self, span: Range<usize>) -> String {
        let before = &self.text.as_bytes()[..span.start.min(self.text.len())];
        format!("{}:{}", self.file, memchr::memchr_iter(b'\n', before).count() + 1)
    }
}

pub struct Table<'a> {
    source: Source<'a>,
    span: Range<usize>,
    entries: DeTable<'a>,
    /// The keys that were asked for, which are the ones that this table may have.
    known: Vec<&'static str>,
    /// Values that replace entries, and may come from another file.
    substitutes: BTreeMap<String, Value<'a>>,
}

#[derive(Clone)]
pub struct Value<'a> {
    source: Source<'a>,
    pub key: String,
    value: Spanned<DeValue<'a>>,
}

impl<'a> Table<'a> {
    pub fn parse(file: &'a str, text: &'a str) -> Result<Self> {
        let source = Source { file, text };
        let entries = DeTable::parse(text).map_err(|error| {
            Error::at(source.place(error.span().unwrap_or_default()), error.message())
        })?;
        Ok(Self {
            source,
            span: 0..0,
            entries: entries.into_inner(),
            known: Vec::new(),
            substitutes: BTreeMap::new(),
        })
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.source.place(self.span.clone()), cause)
    }

    pub fn optional<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.known.push(key);
        let source = self.source;
        let value = self.entries.remove(key);
        let value = value.map(|value| Value { source, key: key.to_owned(), value });
        self.substitutes.remove(key).or(value).map(read).transpose()
    }

    /// Replaces each value `"$NAME"` with the result of `resolve` for that name and value.
    pub fn substitute(
        &mut self,
        resolve: impl Fn(&str, &Value<'a>) -> Result<Value<'a>>,
    ) -> Result<()> {
        for (key, value) in &self.entries {
            if let Some(name) = value.get_ref().as_str().and_then(|text| text.strip_prefix('$')) {
                let key = key.get_ref().to_string();
                let reference =
                    Value { source: self.source, key: key.clone(), value: value.clone() };
                self.substitutes.insert(key, resolve(name, &reference)?);
            }
        }
        Ok(())
    }

    pub fn or_default<T: Default>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<T> {
        Ok(self.optional(key, read)?.unwrap_or_default())
    }

    pub fn required<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<T> {
        self.optional(key, read)?.ok_or_else(|| {
            let misspelt = self
                .entries
                .keys()
                .find(|other| strsim::damerau_levenshtein(other.get_ref(), key) < 3);
            match misspelt {
                Some(other) => self.unknown_key(other.get_ref(), other.span()),
                None => self.error(format!("`{key}` is missing")),
            }
        })
    }

    /// Refuses any key that nothing asked for.
    pub fn finish(self) -> Result<()> {
        match self.entries.keys().min_by_key(|key| key.span().start) {
            Some(key) => Err(self.unknown_key(key.get_ref(), key.span())),
            None => Ok(()),
        }
    }

    /// What is left, for a table whose keys are not ours to know.
    pub fn rest(self) -> impl Iterator<Item = Value<'a>> {
        let source = self.source;
        self.entries.into_iter().map(move |(key, value)| Value {
            source,
            key: key.into_inner().into_owned(),
            value,
        })
    }

    fn unknown_key(&self, key: &str, span: Range<usize>) -> Error {
        let hint = hint(key, &self.known);
        Error::at(self.source.place(span), format!("unknown key {key:?}{hint}"))
    }
}

impl<'a> Value<'a> {
    pub fn place(&self) -> String {
        self.source.place(self.value.span())
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.place(), format!("`{}` {cause}", self.key.escape_debug()))
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// Any single value as text, so that `3` and `"3"` are the same.
    pub fn text(&self) -> Result<String> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text.trim().to_owned()),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map(|number| number.to_string())
                .map_err(|_| self.error("is too large a number")),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            DeValue::Boolean(truth) => Ok(truth.to_string()),
            other => {
                Err(self.error(format!("must be a single value, not a TOML {}", other.type_str())))
            }
        }
    }

    /// As [`Self::text`], but a string keeps its leading and trailing whitespace.
    pub fn verbatim_text(&self) -> Result<String> {
        self.value.get_ref().as_str().map_or_else(|| self.text(), |text| Ok(text.to_owned()))
    }

    pub fn string(self) -> Result<String> {
        self.text()
    }

    pub fn boolean(self) -> Result<bool> {
        self.one_of(&[("true", true), ("false", false)])
    }

    pub fn number(self, range: RangeInclusive<u32>) -> Result<u32> {
        let number = self.text()?.parse().ok().filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        number.ok_or_else(|| self.error(format!("must be a whole number from {least} to {most}")))
    }

    pub fn duration(self) -> Result<Duration> {
        let duration = humantime::parse_duration(&self.text()?).ok();
        duration.filter(|duration| duration.as_secs() <= 3600).ok_or_else(|| {
            self.error("must be a time of at most an hour, such as \"500ms\" or \"2s\"")
        })
    }

    pub fn one_of<T: Clone>(self, choices: &[(impl AsRef<str>, T)]) -> Result<T> {
        let word = self.text()?;
        let chosen = choices.iter().find(|(name, _)| name.as_ref().eq_ignore_ascii_case(&word));
        chosen.map(|(_, choice)| choice.clone()).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| name.as_ref()).collect();
            self.error(format!("cannot be {word:?}{}", hint(&word, &names)))
        })
    }

    pub fn choice<T: ValueEnum>(self) -> Result<T> {
        let choices: Vec<_> =
            T::value_variants().iter().map(|it| (name_of(it), it.clone())).collect();
        self.one_of(&choices)
    }

    pub fn guarantee(self) -> Result<Guarantee> {
        self.one_of(&Guarantee::ALL.map(|guarantee| (guarantee.name(), guarantee)))
    }

    /// A list, or one item without its brackets.
    pub fn list<T, C: FromIterator<T>>(self, read: impl Fn(Self) -> Result<T>) -> Result<C> {
        let Self { source, key, value } = self;
        let items = match value.get_ref() {
            DeValue::Array(items) => items.to_vec(),
            _ => vec![value],
        };
        items.into_iter().map(|value| read(Self { source, key: key.clone(), value })).collect()
    }

    pub fn table(self) -> Result<Table<'a>> {
        let DeValue::Table(entries) = self.value.get_ref() else {
            return Err(self.error("must be a table"));
        };
        let (source, span) = (self.source, self.value.span());
        Ok(Table {
            source,
            span,
            entries: entries.clone(),
            known: Vec::new(),
            substitutes: BTreeMap::new(),
        })
    }
}

/// The word that stands for a choice in files and on the command line.
pub fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn hint(word: &str, known: &[&str]) -> String {
    let near = near_matches(word, known);
    if near.is_empty() { format!("; expected one of {}", known.join(", ")) } else { near }
}
