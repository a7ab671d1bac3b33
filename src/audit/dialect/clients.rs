//! Reduces the channels, bindings or prefixes of a file to one producer and one consumer.

use super::{Config, Hints};
use crate::audit::keys::letters;
use crate::audit::source::Input;
use crate::catalogue::Result;
use crate::client::Side;
use crate::report::text;

/// Bounds the work for a file, since every client is bound separately.
pub const MAX_CLIENT_COUNT: usize = 200;

pub struct NamedClient {
    /// The key prefix that `--prefix` selects it by. Its last segment is enough.
    pub prefix: String,
    pub side: Side,
    pub config: Config,
}

impl NamedClient {
    fn has_name(&self, name: &str) -> bool {
        let last_segment = self.prefix.rsplit('.').next().unwrap_or_default();
        [&self.prefix, last_segment].into_iter().any(|own| letters(own) == letters(name))
    }
}

pub fn check_count(input: &Input, count: usize) -> Result<()> {
    let cause = format!("it configures {count} clients, over the limit of {MAX_CLIENT_COUNT}");
    if count > MAX_CLIENT_COUNT { Err(input.create_error(cause)) } else { Ok(()) }
}

/// Adds `clients` to `merged`. Those of one side must have equal settings, unless `--prefix`
/// selects among them.
pub fn merge(
    mut merged: Config,
    mut clients: Vec<NamedClient>,
    input: &Input,
    hints: &Hints,
) -> Result<Config> {
    let is_unknown = |name: &&String| !clients.iter().any(|client| client.has_name(name));
    if let Some(unknown) = input.prefixes.iter().find(is_unknown) {
        let known = text::list(clients.iter().map(|client| &client.prefix));
        return Err(
            input.create_error(format!("no client has the prefix {unknown:?}; it has {known}"))
        );
    }
    if !input.prefixes.is_empty() {
        clients.retain(|client| input.prefixes.iter().any(|name| client.has_name(name)));
    }
    for client in &mut clients {
        client.config.sides = [client.side].into();
    }
    for side in Side::BOTH.into_iter().filter(|side| hints.side.is_none_or(|only| only == *side)) {
        let of_side: Vec<_> = clients.iter().filter(|client| client.side == side).collect();
        let Some(first) = of_side.first() else {
            if hints.side.is_some() {
                return Err(input.create_error(format!("it configures no {}", side.name())));
            }
            continue;
        };
        let (values, commit, _) = first.config.get_fingerprint();
        let mut fingerprints = of_side.iter().map(|client| client.config.get_fingerprint());
        if fingerprints.any(|other| other.0 != values || other.1 != commit) {
            return Err(input.create_error(format!(
                "the {}s {} have different settings; audit each with --prefix",
                side.name(),
                text::list(of_side.iter().map(|client| &client.prefix))
            )));
        }
        for client in of_side.into_iter().rev() {
            merged.add_side(side, client.config.clone());
        }
    }
    Ok(merged)
}

impl Config {
    fn add_side(&mut self, side: Side, other: Config) {
        self.sides.insert(side);
        for (key, stated) in other.stated.into_iter().filter(|((own, _), _)| *own == side) {
            if self.stated.get(&key).is_none_or(|existing| existing.unset_variable.is_none()) {
                self.stated.insert(key, stated);
            }
        }
        if side == Side::Consumer {
            self.commit = other.commit;
        }
        self.key_prefixes.extend(other.key_prefixes);
        self.left_out.extend(other.left_out);
        self.unapplied.extend(other.unapplied);
        self.warnings.extend(other.warnings);
    }
}
