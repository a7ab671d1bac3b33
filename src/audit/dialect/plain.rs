//! Files in a client's own names: Java `.properties`, and librdkafka's or kcat's `.conf`.

use super::{Config, Hints, Stated, placeholders};
use crate::audit::keys::{self, Key};
use crate::audit::source::{Entry, Input, Source, Syntax};
use crate::catalogue::{ClientName, Error, Result, near_matches};
use crate::client::{Library, Side};

/// Settings that the program around librdkafka takes for itself, or that only builds with TLS and
/// SASL have.
const NOT_LIBRDKAFKAS_OWN: [&str; 11] = [
    "kcat.",
    "kafkacat.",
    "schema.registry.",
    "basic.auth.",
    "bearer.auth.",
    "dotnet.",
    "go.",
    "ssl.",
    "sasl.",
    "https.",
    "enable.sasl.",
];

/// The setting that `name` is to either client. It has a client if only one of them has it.
fn find_key(name: &str) -> Option<Key> {
    match [ClientName::Java, ClientName::Librdkafka].map(|client| keys::find(client, name)) {
        [None, Some(key)] => Some(Key { client: Some(ClientName::Librdkafka), ..key }),
        [key, _] => key,
    }
}

/// Whether `source` can be given to a client as it is.
pub fn has_client_keys(source: &Source) -> bool {
    // Any program may have a setting called `debug` or `retries`.
    let is_client_key = |entry: &Entry| {
        find_key(&entry.key).is_some() && !["debug", "retries"].contains(&entry.key.as_str())
    };
    let has_side_prefix = |entry: &Entry| {
        let names = ["producer.", "consumer."].map(|prefix| entry.key.strip_prefix(prefix));
        names.into_iter().flatten().any(|name| find_key(name).is_some())
    };
    source.syntax != Syntax::Ini
        && source.entries().any(is_client_key)
        && !source.entries().any(has_side_prefix)
}

pub fn read(input: &Input, hints: &Hints) -> Result<Config> {
    let overlay_variables =
        input.variables.iter().filter(|it| it.line > 0 && input.file.syntax == Syntax::Env);
    let entries: Vec<&Entry> =
        input.list_sources().flat_map(Source::entries).chain(overlay_variables).collect();
    let known: Vec<_> = entries.iter().filter_map(|it| Some((*it, find_key(&it.key)?))).collect();
    let (client, chosen_by) = choose_client(input, &known, hints)?.ok_or_else(|| {
        create_client_error(input, "its settings suit both clients, whose defaults differ")
    })?;
    let mut config = Config::new(client, chosen_by, input.file.syntax);
    for entry in entries {
        if let Some(key) = keys::find(client, &entry.key) {
            config.state(None, key, Stated::from_entry(entry, placeholders::refuse(&entry.value)));
            continue;
        }
        if client == ClientName::Librdkafka {
            check_librdkafka_takes(entry, &entry.key)?;
        } else {
            config.check_unbound_entry(entry, true);
        }
        let name = Some(&entry.key).filter(|key| keys::looks_like_a_name(key));
        config.left_out.extend(name.cloned());
    }
    config.check_unbound(input.variables.iter().filter(|it| keys::find(client, &it.key).is_none()));
    Ok(config)
}

/// librdkafka refuses to start on a name that it does not know, where Java only logs it.
pub fn check_librdkafka_takes(entry: &Entry, name: &str) -> Result<()> {
    let library = Library::Librdkafka;
    if library.knows(Side::Producer, name)
        || NOT_LIBRDKAFKAS_OWN.iter().any(|it| name.starts_with(it))
    {
        return Ok(());
    }
    let hint = near_matches(name, library.names(Side::Producer));
    let shown = keys::looks_like_a_name(name) || !hint.is_empty();
    let name = if shown { format!("`{name}`") } else { "of this name".to_owned() };
    Err(Error::at(&entry.location, format!("librdkafka has no setting {name}{hint}")))
}

/// Returns the client and what chose it, or `None` if nothing shows which client reads `settings`.
pub fn choose_client(
    input: &Input,
    settings: &[(&Entry, Key)],
    hints: &Hints,
) -> Result<Option<(ClientName, String)>> {
    let [java, librdkafka] = [ClientName::Java, ClientName::Librdkafka].map(|client| {
        let (entry, _) = settings.iter().find(|(_, key)| key.client == Some(client))?;
        Some(format!("{} ({})", entry.key, entry.location))
    });
    Ok(match (java, librdkafka, hints.client, input.file.syntax) {
        (Some(key), None, ..) => Some((ClientName::Java, key)),
        (None, Some(key), ..) => Some((ClientName::Librdkafka, key)),
        (_, _, Some(requested), _) => Some((requested, "--client".to_owned())),
        (None, None, None, Syntax::Conf) => {
            Some((ClientName::Librdkafka, "the .conf format".to_owned()))
        }
        (None, None, None, Syntax::Properties) if hints.has_classpath => {
            Some((ClientName::Java, "the .properties format and the class path".to_owned()))
        }
        (None, None, None, _) => None,
        (Some(java), Some(librdkafka), None, _) => {
            let cause = format!("{java} is Java's, but {librdkafka} is librdkafka's");
            return Err(create_client_error(input, &cause));
        }
    })
}

fn create_client_error(input: &Input, cause: &str) -> Error {
    input.create_error(format!(
        "{cause}; say which reads it, with --client java or --client librdkafka"
    ))
}
