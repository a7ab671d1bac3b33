//! Reads typed values out of named strings, and remembers which names were asked for.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::ConfigError;

/// A setting's effective value, as DescribeConfigs reports it.
#[derive(Debug, Clone)]
pub struct Described {
    pub name: &'static str,
    pub value: String,
    /// The protocol's number for where the value came from.
    pub source: i8,
}

const DEFAULT_SOURCE: i8 = 5;

/// What is being read: its name in errors, and the protocol's number for values set there.
#[derive(Clone, Copy)]
pub struct Kind(&'static str, i8);

impl Kind {
    pub const TOPIC: Self = Self("topic setting", 1);
    pub const BROKER: Self = Self("broker setting", 4);
    pub const FEATURE: Self = Self("feature", 4);
}

/// A bad value reads as the default, and is reported by [`Reader::finish`].
pub struct Reader<'a> {
    kind: Kind,
    given: &'a BTreeMap<String, String>,
    described: Vec<Described>,
    error: Option<ConfigError>,
}

impl<'a> Reader<'a> {
    pub fn new(kind: Kind, given: &'a BTreeMap<String, String>) -> Self {
        Self { kind, given, described: Vec::new(), error: None }
    }

    pub fn read<T: ToString>(
        &mut self,
        name: &'static str,
        default: T,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> T {
        let given = self.given.get(name);
        let parsed = given.and_then(|text| parse(text.trim()));
        if let (Some(value), None) = (given, &parsed) {
            self.error.get_or_insert(ConfigError::Invalid {
                kind: self.kind.0,
                name: name.to_owned(),
                value: value.clone(),
                expected: expected.to_owned(),
            });
        }
        let value = parsed.unwrap_or(default);
        let source = if given.is_some() { self.kind.1 } else { DEFAULT_SOURCE };
        self.described.push(Described { name, value: value.to_string(), source });
        value
    }

    pub fn number(&mut self, name: &'static str, default: i64, range: RangeInclusive<i64>) -> i64 {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.read(name, default, &expected, |text| text.parse().ok().filter(|n| range.contains(n)))
    }

    pub fn count(&mut self, name: &'static str, default: usize) -> usize {
        self.number(name, default as i64, 1..=i32::MAX.into()) as usize
    }

    pub fn millis(&mut self, name: &'static str, default_ms: i64, min_ms: i64) -> Duration {
        Duration::from_millis(self.number(name, default_ms, min_ms..=i64::MAX) as u64)
    }

    pub fn flag(&mut self, name: &'static str, default: bool) -> bool {
        self.read(name, default, "true or false", |text| text.to_lowercase().parse().ok())
    }

    pub fn choice(&mut self, name: &'static str, choices: &[&'static str]) -> &'static str {
        let find = |text: &str| choices.iter().copied().find(|&choice| choice == text);
        self.read(name, choices[0], &choices.join(" or "), find)
    }

    /// Fails on the first bad value, or on a name that nobody asked for.
    pub fn finish(self) -> Result<Vec<Described>, ConfigError> {
        let is_known = |name: &str| self.described.iter().any(|known| known.name == name);
        if let Some(name) = self.given.keys().find(|name| !is_known(name)) {
            return Err(ConfigError::NotModelled { kind: self.kind.0, name: name.clone() });
        }
        self.error.map_or(Ok(self.described), Err)
    }
}
