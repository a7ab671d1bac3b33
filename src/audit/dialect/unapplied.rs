//! Keys that may change delivery and that the trials do not apply.

use super::{Config, Stated};
use crate::audit::keys::{self, Key, Use};
use crate::audit::source::Entry;
use crate::client::Side;
use crate::history::Guarantee;

/// Settings that a value, such as a URI or an inline table, may assign.
const EMBEDDED_SETTINGS: [&str; 5] =
    ["acks", "idempotence", "auto.commit", "auto.offset.reset", "isolation.level"];

#[derive(Clone, Debug, PartialEq)]
pub struct UnappliedKey {
    pub key: String,
    pub location: String,
    /// Absent if it may concern either side.
    pub side: Option<Side>,
    /// Completes a sentence whose subject is the key.
    pub cause: String,
    /// The setting and the value that the key seems to mean.
    pub intent: Option<(&'static str, String)>,
    /// The only guarantee that it can break, if that is known.
    pub guarantee: Option<Guarantee>,
}

impl UnappliedKey {
    pub(super) fn from_untestable(side: Side, key: Key, stated: &Stated) -> UnappliedKey {
        let cause = match key.name {
            name if name.ends_with("delivery.reports") => {
                "disables delivery reports, so a send succeeds before any broker acknowledges it"
            }
            "partitioner.class" | "partition.assignment.strategy" | "interceptor.classes" => {
                "names a class, which the trials do not load"
            }
            _ => "is left out of the trials",
        };
        UnappliedKey {
            key: stated.written.clone().unwrap_or_else(|| key.name.to_owned()),
            location: stated.location.clone(),
            side: Some(side),
            cause: cause.to_owned(),
            intent: None,
            guarantee: None,
        }
    }
}

impl Config {
    pub(super) fn add_unapplied(
        &mut self,
        entry: &Entry,
        side: Option<Side>,
        cause: &str,
    ) -> &mut UnappliedKey {
        self.unapplied.push_mut(UnappliedKey {
            key: entry.key.clone(),
            location: entry.location.clone(),
            side,
            cause: cause.to_owned(),
            intent: None,
            guarantee: None,
        })
    }

    /// Examines entries that reached no setting, and whose keys may not concern Kafka at all.
    pub(super) fn check_unbound<'a>(&mut self, entries: impl IntoIterator<Item = &'a Entry>) {
        for entry in entries {
            let name = entry.key.to_lowercase();
            self.check_unbound_entry(entry, name.contains("kafka") || name.contains("messaging."));
        }
    }

    /// Records `entry` if it may be meant as a client setting. `is_kafka_key` says whether its
    /// prefix or its section is known to concern Kafka.
    pub(super) fn check_unbound_entry(&mut self, entry: &Entry, is_kafka_key: bool) {
        let words = keys::split_words(&entry.key);
        let has_word = |side: &Side| words.iter().any(|word| word == side.name());
        let named_sides: Vec<_> = Side::BOTH.into_iter().filter(has_word).collect();
        let named_side = named_sides.first().copied().filter(|_| named_sides.len() == 1);
        let is_from_process = entry.line == 0;
        let exact = keys::find_suffix(&words).map(|(_, key)| key);
        let is_fuzzy_allowed = is_kafka_key && !is_from_process;
        let setting = exact.or_else(|| self.guess_setting(entry).filter(|_| is_fuzzy_allowed));
        match setting.filter(|key| is_kafka_key || (key.is_distinctive() && !is_from_process)) {
            _ if entry.value.is_empty() => {}
            Some(key) if key.side.zip(named_side).is_some_and(|(own, named)| own != named) => {}
            Some(key) if key.used == Use::Sign => drop(self.left_out.insert(key.name.to_owned())),
            Some(key) if key.used == Use::Untestable && keys::is_inert(key.name, &entry.value) => {}
            Some(key) => self.add_misplaced(entry, key.side.or(named_side), key),
            None if is_from_process => {}
            None if is_fuzzy_allowed && keys::has_delivery_word(&words) && is_printable(entry) => {
                self.add_unapplied(entry, named_side, "is not a setting that the client binds");
            }
            None if has_embedded_setting(&entry.value) && is_printable(entry) => {
                self.add_unapplied(entry, named_side, "has client settings inside its value");
            }
            None => {}
        }
    }

    /// The setting that the last segments of the key resemble.
    fn guess_setting(&self, entry: &Entry) -> Option<Key> {
        let starts = entry.key.match_indices(['.', ':']).map(|(index, _)| index + 1);
        let suffixes = [0].into_iter().chain(starts).map(|start| &entry.key[start..]);
        let mut short_suffixes = suffixes.filter(|suffix| (5..48).contains(&suffix.len()));
        short_suffixes.find_map(|suffix| keys::resembling(self.client, suffix))
    }

    fn add_misplaced(&mut self, entry: &Entry, side: Option<Side>, key: Key) {
        let expected = self.format_key(side.unwrap_or(Side::Producer), key.name);
        let is_known = keys::find(self.client, key.name).is_some();
        if is_known && !entry.key.ends_with(&format!(":{expected}")) && entry.key != expected {
            let Entry { key: actual, location, .. } = entry;
            let warning = format!("{location}: {actual} has no effect; did you mean {expected}?");
            self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
        }
        if key.is_decisive() {
            let cause = "does not reach the client unless the application's code applies it";
            let is_testable = key.used == Use::Trial;
            self.add_unapplied(entry, side, cause).intent =
                is_testable.then(|| (key.name, entry.value.clone()));
        }
    }
}

/// A stray line of a broken secret is parsed as a key too, and must not be shown.
fn is_printable(entry: &Entry) -> bool {
    !entry.key.contains(['+', '/']) && keys::split_words(&entry.key).iter().all(|it| it.len() <= 32)
}

fn has_embedded_setting(value: &str) -> bool {
    let value = value.to_lowercase().replace('_', ".");
    EMBEDDED_SETTINGS.into_iter().any(|name| {
        value.match_indices(name).any(|(index, _)| {
            let rest = value[index + name.len()..].trim_start_matches(['"', '\'', ' ']);
            let is_other_word =
                ["b", "st", "tr", "p"].iter().any(|it| value[..index].ends_with(it));
            rest.starts_with(['=', ':']) && !is_other_word
        })
    })
}
