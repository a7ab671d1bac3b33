//! The merged properties of a JVM framework, with a record of which ones were looked up.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use super::placeholders::Resolver;
use super::{Config, Stated};
use crate::audit::keys::{self, letters};
use crate::audit::source::Entry;
use crate::catalogue::ClientName;
use crate::client::Side;

/// How a framework compares the keys of files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyMatching {
    /// Spring's: case, `-` and `_` are ignored, and `a[b.c]` is `a.b.c`.
    Relaxed,
    Exact,
}

pub struct Properties {
    /// In order of increasing precedence, each with whether it was looked up.
    entries: Vec<(Entry, Cell<bool>)>,
    /// Indexes into `entries`, by the letters of the key.
    indexes: HashMap<String, Vec<usize>>,
    matching: KeyMatching,
}

pub fn relax_key(key: &str) -> String {
    remove_brackets(key).replace(['-', '_'], "").to_ascii_lowercase()
}

fn remove_brackets(key: &str) -> String {
    key.replace(".[", ".").replace('[', ".").replace(']', "")
}

pub fn format_variable(key: &str) -> String {
    key.replace(|it: char| !it.is_ascii_alphanumeric(), "_").to_ascii_uppercase()
}

impl Properties {
    pub fn new(entries: impl IntoIterator<Item = Entry>, matching: KeyMatching) -> Properties {
        let entries: Vec<_> = entries.into_iter().map(|it| (it, Cell::new(false))).collect();
        let mut indexes = HashMap::<String, Vec<usize>>::new();
        for (index, (entry, _)) in entries.iter().enumerate() {
            indexes.entry(letters(&entry.key)).or_default().push(index);
        }
        Properties { entries, indexes, matching }
    }

    pub fn list_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().map(|(entry, _)| entry)
    }

    pub fn list_unused(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|(_, is_used)| !is_used.get()).map(|(entry, _)| entry)
    }

    pub fn list_used(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|(_, is_used)| is_used.get()).map(|(entry, _)| entry)
    }

    /// Every entry that `is_match` accepts among those with the letters of `key`, now marked used.
    fn find_all(&self, key: &str, is_match: impl Fn(&Entry) -> bool) -> Vec<&Entry> {
        let indexes = self.indexes.get(&letters(key)).into_iter().flatten();
        let matches = indexes.map(|index| &self.entries[*index]).filter(|it| is_match(&it.0));
        matches.inspect(|(_, is_used)| is_used.set(true)).map(|(entry, _)| entry).collect()
    }

    /// Every definition of `key`, in order of increasing precedence.
    pub fn get_all(&self, key: &str) -> Vec<&Entry> {
        self.find_all(key, |entry| {
            let is_variable_name = |name: &str| {
                entry.is_variable && format_variable(&entry.key) == format_variable(name)
            };
            is_variable_name(key)
                || match self.matching {
                    KeyMatching::Exact => entry.key == key,
                    KeyMatching::Relaxed => {
                        let key = relax_key(key);
                        is_variable_name(&key) || relax_key(&entry.key) == key
                    }
                }
        })
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.get_all(key).pop()
    }

    /// Looks up `name` in the map at `map`. Relaxed matching does not apply to the keys of a map.
    pub fn get_in_map(&self, map: &str, name: &str) -> Option<&Entry> {
        let key = format!("{map}.{name}");
        if self.matching == KeyMatching::Exact {
            return self.get(&key).filter(|entry| !entry.value.is_empty());
        }
        let is_match = |entry: &Entry| {
            if entry.is_variable && !entry.key.contains('.') {
                // Spring does not bind a variable to a binding whose name has a dash.
                let is_addressable = !map.contains(".bindings.") || !map.contains('-');
                let variable = format_variable(&format!("{}.{name}", relax_key(map)));
                return is_addressable && entry.key.eq_ignore_ascii_case(&variable);
            }
            let written = remove_brackets(&entry.key);
            let prefix = written.strip_suffix(name).and_then(|it| it.strip_suffix('.'));
            prefix.is_some_and(|prefix| relax_key(prefix) == relax_key(map))
        };
        self.find_all(&key, is_match).pop()
    }

    /// The entries at or under `prefix`, each with the segments of its key after the prefix.
    pub fn list_under(&self, prefix: &str) -> Vec<(Vec<String>, &Entry)> {
        let prefix: Vec<_> = prefix.split('.').map(letters).collect();
        let split = |entry: &Entry| -> Vec<String> {
            match entry.is_variable && !entry.key.contains('.') {
                true => entry.key.to_lowercase().split('_').map(str::to_owned).collect(),
                false => remove_brackets(&entry.key).split('.').map(str::to_owned).collect(),
            }
        };
        let relative = self.list_entries().filter_map(|entry| {
            let segments = split(entry);
            let (start, rest) = segments.split_at_checked(prefix.len())?;
            start
                .iter()
                .map(|it| letters(it))
                .eq(prefix.iter().cloned())
                .then(|| (rest.to_vec(), entry))
        });
        relative.collect()
    }

    pub fn find_under(&self, prefix: &str) -> Option<&Entry> {
        self.list_under(prefix).first().map(|(_, entry)| *entry)
    }

    /// The distinct names directly under `prefix`.
    pub fn list_children(&self, prefix: &str) -> Vec<String> {
        let mut seen = BTreeSet::new();
        let mut entries = self.list_under(prefix);
        entries.sort_by_key(|(_, entry)| entry.is_variable);
        let names = entries.into_iter().filter_map(|(segments, _)| segments.into_iter().next());
        names.filter(|name| seen.insert(letters(name))).collect()
    }

    /// Excludes the entries under `prefix` from `list_unused`.
    pub fn mark_used(&self, prefix: &str) {
        for (_, entry) in self.list_under(prefix) {
            self.find_all(&entry.key, |other| std::ptr::eq(other, entry));
        }
    }

    /// The value of `entry` with its placeholders filled in, and its location with their sources.
    pub fn resolve(&self, entry: &Entry) -> Stated {
        let mut resolver = Resolver::new(|name: &str| {
            self.get(name).map(|entry| (entry.value.clone(), entry.location.clone()))
        });
        let value = resolver.resolve(&entry.value);
        resolver.trail.insert(0, entry.location.clone());
        Stated {
            location: resolver.trail.join(", "),
            unset_variable: resolver.unset_variable,
            ..Stated::from_entry(entry, value)
        }
    }

    /// The resolved value of `key`. It is absent if `key` is unset, empty or unresolvable.
    pub fn get_text(&self, key: &str) -> Option<String> {
        self.resolve(self.get(key)?).value.ok().filter(|value| !value.is_empty())
    }

    /// The entry for `key`, unless it is certain that its value is one of `safe_values`.
    pub fn get_unless(&self, key: &str, safe_values: &[&str]) -> Option<&Entry> {
        self.get(key).filter(|entry| {
            let value = self.resolve(entry).value.map(|value| letters(&value));
            !value
                .is_ok_and(|it| it.is_empty() || safe_values.iter().any(|safe| letters(safe) == it))
        })
    }

    /// States each setting of the Java client in the map at `map`, for `side` or for both.
    pub fn bind_map(&self, config: &mut Config, side: Option<Side>, map: &str) {
        let is_java = |key: &keys::Key| key.client != Some(ClientName::Librdkafka);
        let has_side = |key: &keys::Key| key.side.zip(side).is_none_or(|(own, it)| own == it);
        for key in keys::all().filter(is_java) {
            // Looking up the other side's settings marks them as used.
            if let Some(entry) = self.get_in_map(map, key.name).filter(|_| has_side(&key)) {
                let stated = match key.used {
                    keys::Use::Sign => Stated::from_entry(entry, Ok(String::new())),
                    _ => self.resolve(entry),
                };
                config.state(side, key, stated);
            }
        }
    }
}
