//! What the audit knows about each client setting.
//!
//! Only settings listed here as [`Use::Trial`] ever reach a client, a history or a report. That
//! is what keeps a file's servers, classes and secrets out of all three.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::catalogue::ClientName;
use crate::client::{Library, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// The trials run with it.
    Trial,
    /// It only shows which client, or which side, the file is for.
    Sign,
    /// It can change delivery, and the trials cannot run with it.
    Untestable,
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    /// Absent if both sides have it.
    pub side: Option<Side>,
    /// Absent if both libraries have it.
    pub client: Option<ClientName>,
    pub used: Use,
}

const PRODUCER: Option<Side> = Some(Side::Producer);
const CONSUMER: Option<Side> = Some(Side::Consumer);
const JAVA: Option<ClientName> = Some(ClientName::Java);
const LIBRDKAFKA: Option<ClientName> = Some(ClientName::Librdkafka);

/// Names are canonical, and separated by white space.
const TABLE: [(Use, Option<Side>, Option<ClientName>, &str); 21] = [
    (
        Use::Trial,
        PRODUCER,
        None,
        "acks enable.idempotence retries max.in.flight.requests.per.connection linger.ms
         delivery.timeout.ms batch.size compression.type transactional.id transaction.timeout.ms",
    ),
    (
        Use::Trial,
        PRODUCER,
        JAVA,
        "buffer.memory max.block.ms max.request.size partitioner.class partitioner.ignore.keys",
    ),
    (
        Use::Trial,
        PRODUCER,
        LIBRDKAFKA,
        "batch.num.messages queue.buffering.max.messages queue.buffering.max.kbytes partitioner
         enable.gapless.guarantee queuing.strategy",
    ),
    (
        Use::Trial,
        CONSUMER,
        None,
        "enable.auto.commit auto.commit.interval.ms auto.offset.reset isolation.level check.crcs
         session.timeout.ms heartbeat.interval.ms max.poll.interval.ms group.protocol
         partition.assignment.strategy group.remote.assignor fetch.min.bytes fetch.max.bytes
         max.partition.fetch.bytes group.instance.id",
    ),
    (Use::Trial, CONSUMER, JAVA, "max.poll.records fetch.max.wait.ms"),
    (
        Use::Trial,
        CONSUMER,
        LIBRDKAFKA,
        "enable.auto.offset.store fetch.wait.max.ms queued.min.messages queued.max.messages.kbytes",
    ),
    (
        Use::Trial,
        None,
        None,
        "request.timeout.ms retry.backoff.ms retry.backoff.max.ms reconnect.backoff.ms
         reconnect.backoff.max.ms",
    ),
    (Use::Trial, None, LIBRDKAFKA, "socket.timeout.ms message.max.bytes"),
    (
        Use::Untestable,
        None,
        JAVA,
        "interceptor.classes transaction.two.phase.commit.enable share.acknowledgement.mode",
    ),
    (Use::Untestable, None, LIBRDKAFKA, "plugin.library.paths test.mock.num.brokers"),
    (
        Use::Untestable,
        PRODUCER,
        LIBRDKAFKA,
        "delivery.report.only.error dotnet.producer.enable.delivery.reports go.delivery.reports
         dotnet.producer.enable.background.poll",
    ),
    (Use::Untestable, CONSUMER, LIBRDKAFKA, "auto.commit.enable go.events.channel.enable"),
    (Use::Sign, PRODUCER, JAVA, "key.serializer value.serializer"),
    (Use::Sign, PRODUCER, LIBRDKAFKA, "compression.level"),
    (Use::Sign, CONSUMER, None, "group.id"),
    (Use::Sign, CONSUMER, JAVA, "key.deserializer value.deserializer exclude.internal.topics"),
    (Use::Sign, CONSUMER, LIBRDKAFKA, "enable.partition.eof"),
    (Use::Sign, None, None, "bootstrap.servers security.protocol sasl.mechanism"),
    (
        Use::Sign,
        None,
        JAVA,
        "sasl.jaas.config sasl.login.callback.handler.class sasl.client.callback.handler.class
         ssl.truststore.location ssl.truststore.password ssl.truststore.type ssl.keystore.type
         ssl.truststore.certificates ssl.protocol ssl.enabled.protocols",
    ),
    (
        Use::Sign,
        None,
        JAVA,
        "metric.reporters config.providers default.api.timeout.ms
         send.buffer.bytes receive.buffer.bytes",
    ),
    (
        Use::Sign,
        None,
        LIBRDKAFKA,
        "sasl.username sasl.password sasl.kerberos.keytab sasl.kerberos.principal ssl.ca.location
         ssl.ca.pem ssl.certificate.location ssl.key.location enable.ssl.certificate.verification
         api.version.request broker.version.fallback broker.address.family socket.keepalive.enable
         statistics.interval.ms topic.metadata.refresh.interval.ms debug",
    ),
];

/// librdkafka's other names for settings of the table.
const ALIASES: &str = "metadata.broker.list request.required.acks message.send.max.retries
    max.in.flight message.timeout.ms queue.buffering.max.ms compression.codec sasl.mechanisms";

/// Settings whose names no other library uses.
const DISTINCTIVE_SETTINGS: &str = "bootstrap.servers acks enable.idempotence transactional.id
    linger.ms enable.auto.commit enable.auto.offset.store auto.offset.reset max.poll.interval.ms
    max.in.flight.requests.per.connection dotnet.producer.enable.delivery.reports";

/// Settings of the trials that decide a guarantee, as opposed to throughput or latency.
const DECISIVE_SETTINGS: &str = "acks enable.idempotence retries transactional.id
    max.in.flight.requests.per.connection delivery.timeout.ms partitioner partitioner.class
    partitioner.ignore.keys queuing.strategy enable.auto.commit enable.auto.offset.store
    auto.offset.reset isolation.level";

/// Words that applications use in their own names for delivery settings.
const DELIVERY_WORDS: &str = "ack acks acknowledge acknowledgment acknowledgement acknowledgments
    acknowledgements requiredacks ackmode idempotence idempotent idempotency commit autocommit
    isolation transactional partitioner offset flight guarantee semantic semantics async forget";

/// Words that mark a key as the name of a resource or as a timer, whatever else it contains.
const UNRELATED_WORDS: &str =
    "topic topics destination group url name logging management metrics interval timeout ms";

fn contains_word(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

impl Key {
    pub fn is_distinctive(self) -> bool {
        contains_word(DISTINCTIVE_SETTINGS, self.name)
    }

    pub fn is_decisive(self) -> bool {
        self.used == Use::Untestable || is_decisive(self.name)
    }
}

pub fn is_decisive(name: &str) -> bool {
    contains_word(DECISIVE_SETTINGS, name)
}

/// Whether `value` is the default of the untestable setting `name`, or otherwise disables it.
pub fn is_inert(name: &str, value: &str) -> bool {
    let is_enabled_by_default = name.ends_with("delivery.reports")
        || name.ends_with("background.poll")
        || name == "auto.commit.enable";
    value.is_empty() || value.eq_ignore_ascii_case(&is_enabled_by_default.to_string())
}

/// Splits `key` into lower-case words at punctuation and at camel-case boundaries.
pub fn split_words(key: &str) -> Vec<String> {
    heck::ToSnakeCase::to_snake_case(key).split('_').map(str::to_owned).collect()
}

/// The setting that the longest suffix of `words` spells, and the index where that suffix starts.
/// A match through one of librdkafka's aliases has that client.
pub fn find_suffix(words: &[String]) -> Option<(usize, Key)> {
    static KEYS: LazyLock<HashMap<String, Key>> = LazyLock::new(|| {
        let aliases = ALIASES.split_whitespace().filter_map(|alias| {
            Some((alias, Key { client: LIBRDKAFKA, ..find(ClientName::Librdkafka, alias)? }))
        });
        let names = all().map(|key| (key.name, key)).chain(aliases);
        names.map(|(name, key)| (letters(name), key)).collect()
    });
    const MAX_WORD_COUNT: usize = 7;
    (words.len().saturating_sub(MAX_WORD_COUNT)..words.len())
        .find_map(|start| Some((start, *KEYS.get(&letters(&words[start..].concat()))?)))
}

/// Whether `words` contain a term that applications use for a delivery setting.
pub fn has_delivery_word(words: &[String]) -> bool {
    let last_words = &words[words.len().saturating_sub(3)..];
    last_words.iter().any(|word| contains_word(DELIVERY_WORDS, word))
        && !words.iter().any(|word| contains_word(UNRELATED_WORDS, word))
}

/// Whether `key`, in any spelling and under any prefix, may name a decisive setting.
pub fn may_affect_delivery(key: &str) -> bool {
    let words = split_words(key);
    find_suffix(&words).is_some_and(|(_, key)| key.is_decisive()) || has_delivery_word(&words)
}

pub fn all() -> impl Iterator<Item = Key> {
    TABLE.into_iter().flat_map(|(used, side, client, names)| {
        names.split_whitespace().map(move |name| Key { name, side, client, used })
    })
}

/// The setting that `client` takes `written` to mean.
pub fn find(client: ClientName, written: &str) -> Option<Key> {
    let name = match client {
        ClientName::Librdkafka => Library::Librdkafka.canonical(Side::Producer, written),
        _ => written,
    };
    all().find(|key| key.name == name && key.client.is_none_or(|only| only == client))
}

/// The setting of the trials that `written` looks like an attempt at.
pub fn resembling(client: ClientName, written: &str) -> Option<Key> {
    let own = all().filter(|key| key.used == Use::Trial && find(client, key.name).is_some());
    let likeness = |key: &Key| {
        if written.ends_with(&format!(".{}", key.name)) {
            return 1.0;
        }
        strsim::normalized_damerau_levenshtein(&letters(written), &letters(key.name))
    };
    // `partitions` is a common key of its own.
    let own = own.filter(|key| key.name != "partitioner" || likeness(key) > 0.9);
    let best = own.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.filter(|key| likeness(key) >= 0.75)
}

/// A name without its case and punctuation, which is how Spring and .NET compare them.
pub fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether `written` may be shown. A stray line of a broken secret is parsed as a key too.
pub fn looks_like_a_name(written: &str) -> bool {
    let is_word = |word: &str| word.len() <= 32 && word.chars().all(|c| c.is_ascii_alphabetic());
    written.contains('.') && written.split(['.', '-', '_', ':', '[', ']']).all(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_librdkafka() {
        for key in all().filter(|key| key.used == Use::Trial) {
            let known = Library::Librdkafka.knows(Side::Producer, key.name);
            // librdkafka has this one for share consumers only.
            let expected = key.client != JAVA || key.name == "max.poll.records";
            assert_eq!(known, expected, "{}", key.name);
        }
    }

    #[test]
    fn no_setting_of_the_trials_holds_a_secret() {
        assert!(all().all(|key| key.used != Use::Trial || !crate::history::is_secret(key.name)));
    }
}
