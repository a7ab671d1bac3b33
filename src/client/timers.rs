//! Client timers shortened to match the test cluster's, so that a failover takes seconds.

use super::{Settings, Side};

type Milliseconds = u64;

pub(super) struct Table {
    both: &'static [(&'static str, Milliseconds)],
    producer: &'static [(&'static str, Milliseconds)],
    consumer: &'static [(&'static str, Milliseconds)],
    limits: &'static [Limit],
    pub on_requests: &'static [&'static str],
    pub on_metadata: &'static [&'static str],
}

/// `times` the `lower` timer must not exceed the `upper` one.
struct Limit {
    lower: &'static str,
    times: u64,
    upper: &'static str,
}

const fn limit(lower: &'static str, times: u64, upper: &'static str) -> Limit {
    Limit { lower, times, upper }
}

const BACKOFFS: [(&str, Milliseconds); 4] = [
    ("reconnect.backoff.ms", 20),
    ("reconnect.backoff.max.ms", 200),
    ("retry.backoff.ms", 20),
    ("retry.backoff.max.ms", 200),
];
const SESSION: [(&str, Milliseconds); 2] =
    [("session.timeout.ms", 1500), ("heartbeat.interval.ms", 200)];
const POLLING: [(&str, Milliseconds); 2] =
    [("max.poll.interval.ms", 2000), ("auto.commit.interval.ms", 300)];
const TRANSACTION: (&str, Milliseconds) = ("transaction.timeout.ms", 4000);

const LIMITS: [Limit; 4] = [
    limit("reconnect.backoff.ms", 1, "reconnect.backoff.max.ms"),
    limit("retry.backoff.ms", 1, "retry.backoff.max.ms"),
    limit("heartbeat.interval.ms", 3, "session.timeout.ms"),
    limit("session.timeout.ms", 1, "max.poll.interval.ms"),
];

pub(super) static LIBRDKAFKA: Table = Table {
    both: &[
        ("topic.metadata.refresh.interval.ms", 250),
        // Unset, this is three refresh intervals, and one slow answer would empty the cache.
        ("metadata.max.age.ms", 30_000),
        ("socket.timeout.ms", 1500),
        ("socket.connection.setup.timeout.ms", 1000),
        ("api.version.request.timeout.ms", 1000),
    ],
    producer: &[("request.timeout.ms", 1000)],
    consumer: &[
        ("fetch.wait.max.ms", 100),
        ("fetch.error.backoff.ms", 50),
        ("fetch.queue.backoff.ms", 20),
    ],
    limits: &[
        limit("socket.timeout.ms", 1, "transaction.timeout.ms"),
        limit("delivery.timeout.ms", 1, "transaction.timeout.ms"),
    ],
    on_requests: &["socket.timeout.ms", "request.timeout.ms"],
    on_metadata: &["topic.metadata.refresh.interval.ms", "metadata.max.age.ms"],
};

/// For every library behind an adapter, each of which has some of these.
pub(super) static ADAPTER: Table = Table {
    both: &[
        ("socket.timeout.ms", 2500),
        ("metadata.max.age.ms", 250),
        ("request.timeout.ms", 1500),
        ("socket.connection.setup.timeout.ms", 1000),
        ("socket.connection.setup.timeout.max.ms", 2000),
    ],
    producer: &[("max.block.ms", 1000)],
    // What one poll returns must be handled within the shortened poll interval.
    consumer: &[("fetch.max.wait.ms", 100), ("max.poll.records", 20)],
    limits: &[
        // The delivery timeout must also leave room for `linger.ms`.
        limit("request.timeout.ms", 2, "delivery.timeout.ms"),
        limit("fetch.max.wait.ms", 2, "request.timeout.ms"),
        limit("socket.connection.setup.timeout.ms", 1, "socket.connection.setup.timeout.max.ms"),
    ],
    on_requests: &["socket.timeout.ms", "request.timeout.ms"],
    on_metadata: &["metadata.max.age.ms"],
};

/// Under the `consumer` group protocol, session timers are the broker's and a client may set none.
pub(super) fn broker_runs_sessions(settings: &Settings) -> bool {
    settings.get("group.protocol").is_some_and(|protocol| protocol == "consumer")
}

/// The short timers that `chosen` leaves open, each moved as far as a chosen one requires.
pub(super) fn short(table: &Table, side: Side, chosen: &Settings) -> Settings {
    let mut timers = [table.both, &BACKOFFS].concat();
    match side {
        Side::Producer => {
            timers.extend(table.producer);
            timers.extend(chosen.contains_key("transactional.id").then_some(TRANSACTION));
        }
        Side::Consumer => {
            timers.extend(table.consumer.iter().chain(&POLLING));
            if !broker_runs_sessions(chosen) {
                timers.extend(SESSION);
            }
        }
    }
    timers.retain(|(key, _)| !chosen.contains_key(*key));

    let chosen_ms = |key: &str| chosen.get(key)?.parse::<Milliseconds>().ok();
    for limit in LIMITS.iter().chain(table.limits) {
        // Limits form chains, so a timer that one of them raised counts for the next.
        let short_ms = |key| timers.iter().find(|timer| timer.0 == key).map(|timer| timer.1);
        let lower = chosen_ms(limit.lower).or(short_ms(limit.lower));
        for (key, ms) in &mut timers {
            match (lower, chosen_ms(limit.upper)) {
                (Some(lower), None) if *key == limit.upper => {
                    *ms = lower.saturating_mul(limit.times).max(*ms);
                }
                (_, Some(upper)) if *key == limit.lower => *ms = (upper / limit.times).min(*ms),
                _ => {}
            }
        }
    }
    timers.into_iter().map(|(key, ms)| (key.to_owned(), ms.to_string())).collect()
}
