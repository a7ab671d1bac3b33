//! What checking settings has in common across client libraries.

use serde::{Deserialize, Serialize};

/// Settings that name a client or its cluster. They differ in every trial and change no behaviour.
pub(super) const IDENTITY: [&str; 3] = ["bootstrap.servers", "client.id", "group.id"];

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Producer,
    Consumer,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Producer, Side::Consumer];

    pub fn name(self) -> &'static str {
        match self {
            Side::Producer => "producer",
            Side::Consumer => "consumer",
        }
    }

    /// The settings that bear on delivery in either library. Each library has some of them.
    pub(super) fn delivery_settings(self) -> &'static [&'static str] {
        match self {
            Side::Producer => &[
                "acks",
                "enable.idempotence",
                "retries",
                "max.in.flight.requests.per.connection",
                "delivery.timeout.ms",
                "request.timeout.ms",
                "socket.timeout.ms",
                "max.block.ms",
                "linger.ms",
                "partitioner",
                "transaction.timeout.ms",
            ],
            Side::Consumer => &[
                "enable.auto.commit",
                "enable.auto.offset.store",
                "auto.commit.interval.ms",
                "auto.offset.reset",
                "isolation.level",
                "group.protocol",
                "session.timeout.ms",
                "heartbeat.interval.ms",
                "max.poll.interval.ms",
            ],
        }
    }
}

/// Why a client library would not start with some settings.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Rejected {
    /// The setting at fault, as it was spelled, where one can be singled out.
    pub key: Option<String>,
    pub cause: String,
    /// The library's adapter failed, so the settings may be valid.
    pub is_adapter_failure: bool,
}

impl Rejected {
    pub(super) fn new(key: Option<String>, cause: impl Into<String>) -> Rejected {
        Rejected { key, cause: cause.into(), is_adapter_failure: false }
    }

    pub(super) fn at(key: &str, cause: impl Into<String>) -> Rejected {
        Rejected::new(Some(key.to_owned()), cause)
    }

    pub(super) fn unknown(library: &str, key: &str, known: &[String]) -> Rejected {
        let nearest = known
            .iter()
            .map(|name| (strsim::normalized_damerau_levenshtein(key, name), name))
            .filter(|(likeness, _)| *likeness >= 0.6)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = nearest.map(|(_, name)| format!("; did you mean `{name}`?")).unwrap_or_default();
        Rejected::at(key, format!("{library} has no setting `{key}`{hint}"))
    }
}

/// The one spelling of a value that histories and reports use.
pub(super) fn normal_value(canonical_key: &str, value: &str) -> String {
    let lower = value.trim().to_ascii_lowercase();
    match (canonical_key, lower.as_str()) {
        ("acks", "-1" | "all") => "all".to_owned(),
        ("auto.offset.reset", "smallest" | "beginning") => "earliest".to_owned(),
        ("auto.offset.reset", "largest" | "end") => "latest".to_owned(),
        ("group.protocol", _) | (_, "true" | "false") => lower,
        _ => value.trim().to_owned(),
    }
}
