//! Shrinks a file's timers to the time scale of the test cluster.
//!
//! The timers that decide whether a send outlasts a failover shrink by the ratio that the failover
//! did, so a send that would fail in production fails here. The rest only set the pace of a
//! trial, and give way to the short ones that every workload uses.

use std::time::Duration;

use serde::Serialize;

use crate::client::{Library, Settings, Side};

/// Kafka's default `broker.session.timeout.ms`, which is how long a failover takes.
const DEFAULT_FAILOVER: Duration = Duration::from_secs(9);

/// Each with the least value that a client accepts. Zero is never changed: it can mean "no limit".
const SCALED: [(&str, u64); 7] = [
    ("delivery.timeout.ms", 2),
    ("request.timeout.ms", 1),
    ("socket.timeout.ms", 10),
    ("max.block.ms", 1),
    ("retry.backoff.ms", 1),
    ("retry.backoff.max.ms", 1),
    ("linger.ms", 0),
];
const TRANSACTION_TIMEOUT: (&str, u64) = ("transaction.timeout.ms", 1000);
/// A longer wait for a batch to fill would starve a fault of traffic.
const LONGEST_LINGER_MS: u64 = 50;

/// How much sooner a leader is replaced in a trial than with Kafka's defaults.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio(pub f64);

impl Ratio {
    pub fn of(failover: Duration) -> Ratio {
        Ratio(failover.as_secs_f64() / DEFAULT_FAILOVER.as_secs_f64())
    }

    fn apply(self, ms: u64, least: u64) -> u64 {
        if ms == 0 { 0 } else { ((ms as f64 * self.0) as u64).max(least) }
    }
}

/// A timer that a trial does not leave as the application has it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shortened {
    pub side: Side,
    pub key: String,
    /// Absent for a default that the effective settings do not show.
    pub from: Option<String>,
    pub to: String,
}

/// The settings for a trial: `given`, with its timers scaled or left to [`Library::short_timers`].
/// `used` is the library's view of `given`, which has the defaults that need scaling too.
pub fn for_trial(
    library: &Library,
    side: Side,
    given: &Settings,
    used: &Settings,
    ratio: Ratio,
) -> Settings {
    let mut shape = given.clone();
    shape.retain(|key, _| key == "transactional.id" || key == "group.protocol");
    let short = library.short_timers(side, &shape);
    let mut trial = given.clone();
    trial.retain(|key, value| match short.get(key) {
        Some(most) if key == "max.poll.records" => value.parse::<u64>().ok() <= most.parse().ok(),
        Some(_) => value == "0",
        None => true,
    });
    if side == Side::Consumer {
        return trial;
    }
    let ms = |settings: &Settings, key: &str| Some(settings.get(key)?.parse::<f64>().ok()? as u64);
    // A transaction must time out within a trial, and librdkafka keeps every timer below that one.
    // Its sends are never lost in silence, as a failed one fails the commit.
    let (key, least) = TRANSACTION_TIMEOUT;
    let transaction = ms(used, key).zip(ms(&short, key));
    let longest = transaction.map(|(own, short)| ratio.apply(own, least).min(short));
    trial.extend(longest.map(|ms| (key.to_owned(), ms.to_string())));
    for (key, least) in SCALED {
        let Some(own) = ms(if longest.is_some() { given } else { used }, key) else { continue };
        let cap = match (key, longest) {
            ("linger.ms", _) => LONGEST_LINGER_MS,
            ("delivery.timeout.ms", Some(longest)) => longest,
            (_, Some(longest)) => longest / 3,
            (_, None) => u64::MAX,
        };
        trial.insert(key.to_owned(), ratio.apply(own, least).min(cap).to_string());
    }
    trial
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trial(side: Side, given: &[(&str, &str)]) -> Settings {
        let library = Library::Librdkafka;
        let given = given.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
        let used = library.effective(side, &given).unwrap();
        let mut trial = for_trial(&library, side, &given, &used, Ratio::of(Duration::from_secs(3)));
        trial.extend(library.short_timers(side, &trial));
        assert_eq!(library.effective(side, &trial).err(), None);
        trial
    }

    #[test]
    fn a_delivery_timeout_stays_on_its_side_of_a_failover() {
        for (own, scaled) in [("6000", "2000"), ("12000", "4000"), ("0", "0")] {
            let trial = trial(Side::Producer, &[("delivery.timeout.ms", own)]);
            assert_eq!(trial["delivery.timeout.ms"], scaled);
        }
        assert_eq!(trial(Side::Producer, &[])["delivery.timeout.ms"], "100000");
    }

    #[test]
    fn timers_that_only_set_the_pace_give_way() {
        let given = [("session.timeout.ms", "45000"), ("auto.commit.interval.ms", "0")];
        let trial = trial(Side::Consumer, &given);
        assert_eq!(
            (&*trial["session.timeout.ms"], &*trial["auto.commit.interval.ms"]),
            ("1500", "0")
        );
    }

    #[test]
    fn a_transaction_times_out_within_a_trial() {
        let given = [("transactional.id", "t"), ("delivery.timeout.ms", "50000")];
        let trial = trial(Side::Producer, &given);
        assert_eq!(
            (&*trial["transaction.timeout.ms"], &*trial["delivery.timeout.ms"]),
            ("4000", "4000")
        );
    }
}
