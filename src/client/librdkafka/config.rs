//! librdkafka's settings: their names, and the values that it settles on.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use parking_lot::Mutex;
use rdkafka::client::{Client, DefaultClientContext};
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::error::KafkaError;
use rdkafka::types::{RDKafkaConfRes, RDKafkaType};
use rdkafka::{ClientConfig, bindings as sys};

use super::native::string;
use crate::client::{Rejected, Settings, Side};

/// Each alias with its canonical name, which is the one that the Java client shares.
const ALIASES: [(&str, &str); 9] = [
    ("metadata.broker.list", "bootstrap.servers"),
    ("request.required.acks", "acks"),
    ("message.send.max.retries", "retries"),
    ("max.in.flight", "max.in.flight.requests.per.connection"),
    ("message.timeout.ms", "delivery.timeout.ms"),
    ("queue.buffering.max.ms", "linger.ms"),
    ("compression.codec", "compression.type"),
    ("fetch.message.max.bytes", "max.partition.fetch.bytes"),
    ("sasl.mechanisms", "sasl.mechanism"),
];

/// librdkafka lists only the settings that have a value, and these have none by default.
const WITHOUT_DEFAULT: [&str; 5] = [
    "bootstrap.servers",
    "group.id",
    "group.instance.id",
    "group.remote.assignor",
    "transactional.id",
];

/// librdkafka loads these libraries as soon as it sees the setting.
const PLUGINS: &str = "plugin.library.paths";

static TOPIC_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    // SAFETY: the configuration is made, listed and destroyed here.
    unsafe {
        let conf = sys::rd_kafka_topic_conf_new();
        let names = dumped_names(|count| sys::rd_kafka_topic_conf_dump(conf, count));
        sys::rd_kafka_topic_conf_destroy(conf);
        names
    }
});

static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    // SAFETY: as above.
    let mut names = unsafe {
        let conf = sys::rd_kafka_conf_new();
        let names = dumped_names(|count| sys::rd_kafka_conf_dump(conf, count));
        sys::rd_kafka_conf_destroy(conf);
        names
    };
    names.extend(TOPIC_NAMES.iter().cloned().chain(WITHOUT_DEFAULT.map(str::to_owned)));
    names.sort();
    names.dedup();
    names
});

/// # Safety
/// `dump` must be one of librdkafka's dump functions, which give names and values in turn.
unsafe fn dumped_names(dump: impl FnOnce(&mut usize) -> *mut *const c_char) -> Vec<String> {
    let mut count = 0;
    let entries = dump(&mut count);
    let name = |index| unalias(&unsafe { string(*entries.add(index)) }).to_owned();
    let names = (0..count).step_by(2).map(name).collect();
    unsafe { sys::rd_kafka_conf_dump_free(entries, count) };
    names
}

pub fn names() -> &'static [String] {
    &NAMES
}

pub fn canonical(key: &str) -> &str {
    // A setting of topics may carry `topic.` in front, as kcat's do.
    let of_topics = key.strip_prefix("topic.").map(unalias);
    of_topics.filter(|key| TOPIC_NAMES.iter().any(|name| name == key)).unwrap_or(unalias(key))
}

fn unalias(key: &str) -> &str {
    ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, canonical)| canonical)
}

pub(super) fn client_config(
    settings: &Settings,
    log_level: RDKafkaLogLevel,
) -> Result<ClientConfig, Rejected> {
    if settings.contains_key(PLUGINS) {
        return Err(Rejected::at(PLUGINS, "ackaudit never loads plugins named in settings"));
    }
    let mut config: ClientConfig = settings.clone().into_iter().collect();
    config.set("log_level", (log_level as i32).to_string()).set_log_level(log_level);
    Ok(config)
}

/// The values of the delivery settings in a client made from `settings`, which name no server.
pub fn used(side: Side, settings: Settings) -> Result<Settings, Rejected> {
    type Answers = BTreeMap<(Side, Settings), Result<Settings, Rejected>>;
    static ANSWERS: Mutex<Answers> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock();
    answers.entry((side, settings)).or_insert_with_key(|(_, given)| probe(side, given)).clone()
}

fn probe(side: Side, settings: &Settings) -> Result<Settings, Rejected> {
    let mut config = client_config(settings, RDKafkaLogLevel::Emerg)?;
    // Any setting of topics makes librdkafka keep their defaults where they can be read.
    config.set("consume.callback.max.messages", "0");
    let kind = match side {
        Side::Producer => RDKafkaType::RD_KAFKA_PRODUCER,
        Side::Consumer => RDKafkaType::RD_KAFKA_CONSUMER,
    };
    let client = config
        .create_native_config()
        .and_then(|native| Client::new(&config, native, kind, DefaultClientContext))
        .map_err(|error| rejection(error, settings))?;
    let used: Settings = (side.delivery_settings().iter())
        .filter_map(|&key| Some((key.to_owned(), value_in(&client, key)?)))
        .collect();
    match used.get("acks").map(String::as_str) {
        None | Some("-1" | "0" | "1") => Ok(used),
        Some(acks) => {
            Err(Rejected::at("acks", format!("brokers take acks 0, 1 or all, not {acks}")))
        }
    }
}

fn value_in(client: &Client, key: &str) -> Option<String> {
    let key = CString::new(key).ok()?;
    let mut value = [0 as c_char; 128];
    let mut size = value.len();
    // SAFETY: the client is alive, and librdkafka writes a C string of at most `size` bytes.
    unsafe {
        let conf = sys::rd_kafka_conf(client.native_ptr());
        let found = sys::rd_kafka_conf_get(conf, key.as_ptr(), value.as_mut_ptr(), &mut size);
        (found == RDKafkaConfRes::RD_KAFKA_CONF_OK).then(|| string(value.as_ptr()))
    }
}

fn rejection(error: KafkaError, settings: &Settings) -> Rejected {
    match error {
        KafkaError::ClientConfig(RDKafkaConfRes::RD_KAFKA_CONF_UNKNOWN, _, key, _) => {
            Rejected::unknown("librdkafka", &key, names())
        }
        KafkaError::ClientConfig(_, cause, key, _) => Rejected::at(&key, cause),
        // A conflict names its settings between backquotes, the offender first.
        KafkaError::ClientCreation(cause) => {
            let mut named = cause.split('`').map(canonical);
            let key = named.find(|name| settings.contains_key(*name)).map(str::to_owned);
            Rejected::new(key, cause)
        }
        other => Rejected::new(None, other.to_string()),
    }
}
