//! What each guarantee costs: throughput and latency of one producer on a healthy cluster.

mod load;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::client::Library;
use crate::cluster::{Cluster, NewTopic, Spec, TOPIC_PREFIX, Target, Timers};
use crate::history::Settings;
use crate::report::cost::{Cost, CostRow, RoundSample, Setup};
use crate::report::text;
use load::{Latency, Load, Pace};

const SETUPS: [Setup; 9] = [
    Setup::Acks0,
    Setup::Acks1,
    Setup::AcksAll,
    Setup::Idempotent,
    Setup::Transaction(1),
    Setup::Transaction(10),
    Setup::Transaction(100),
    Setup::Transaction(1_000),
    Setup::Transaction(10_000),
];

const MAX_TRANSACTIONS_PER_SECOND: u64 = 20;
const STORE_PATIENCE: Duration = Duration::from_secs(30);

pub struct Plan {
    pub target: Target,
    pub image: String,
    pub library: Library,
    pub record_bytes: usize,
    /// Measured rounds. One more comes first, to warm up.
    pub rounds: usize,
    /// How long each measurement sends.
    pub duration: Duration,
    /// The records a second that are offered while latency is measured outside transactions.
    pub rate: u64,
}

impl Plan {
    pub fn spec(&self) -> Spec {
        // Kafka would keep each deleted topic for a minute, which is gigabytes here.
        let broker = Settings::from([("log.segment.delete.delay.ms".into(), "100".into())]);
        let is_configurable = self.target.capabilities().supports_broker_settings;
        Spec {
            target: self.target,
            image: self.image.clone(),
            broker: if is_configurable { broker } else { Settings::new() },
            timers: Timers::Ordinary,
            ..Spec::default()
        }
    }

    /// How often [`measure`] reports progress.
    pub fn steps(&self) -> usize {
        (1 + 2 * self.rounds) * SETUPS.len()
    }

    fn method(&self) -> String {
        format!(
            "One producer writes to one partition with three replicas and min.insync.replicas=2. \
             The brokers have their ordinary timers, share the producer's machine, and are reached \
             with no wire in the path. After a round of warm-up, every setup is measured for {1} \
             a round, in {0}, with batches of up to 256 KiB, 5 requests in flight and the client's \
             default backoffs. Setups run consecutively, in reverse order every second round. A \
             ratio is the Hodges-Lehmann estimate over the rounds' own ratios, with the 95% \
             interval of the Wilcoxon signed-rank test. Throughput is unthrottled, with linger.ms=5. Latency is at the \
             offered rate, with linger.ms=0, from when a record was due until it was reported \
             delivered, which for acks=0 only means written to the socket. A transaction's records \
             are all due at once and are delivered by its commit; at most \
             {MAX_TRANSACTIONS_PER_SECOND} transactions a second are offered, so their high \
             percentiles rest on few samples.",
            text::count(self.rounds, "round"),
            humantime::format_duration(self.duration),
        )
    }
}

/// Starts a cluster, measures every setup on it, and removes it. `begins` hears of each step.
pub async fn measure(plan: &Plan, begins: impl Fn(String)) -> Result<Cost> {
    let cluster = Cluster::start(&plan.spec()).await?;
    let rows = Bench { plan, cluster: &cluster }.rows(begins).await;
    let stopped = cluster.stop().await;
    let rows = rows?;
    stopped?;
    Ok(Cost {
        target: plan.target.to_string(),
        image: plan.spec().get_image(),
        kafka_version: cluster.kafka_version().to_owned(),
        client: plan.library.name().to_owned(),
        client_version: plan.library.version(),
        record_bytes: plan.record_bytes,
        method: plan.method(),
        rows,
    })
}

struct Bench<'a> {
    plan: &'a Plan,
    cluster: &'a Cluster,
}

impl Bench<'_> {
    async fn rows(&self, begins: impl Fn(String)) -> Result<Vec<CostRow>> {
        let mut offered_rates = Vec::new();
        for (setup, topic) in SETUPS.into_iter().zip(self.fresh_topics().await?) {
            begins(format!("warming up: {setup}"));
            let throughput = self.run(&topic, setup, Pace::Unthrottled).await?.records_per_second;
            let offered_rate = offered_rate(setup, self.plan.rate, throughput);
            self.run(&topic, setup, Pace::PerSecond(offered_rate)).await?;
            self.cluster.admin().delete_topics(&[topic]).await?;
            offered_rates.push(offered_rate);
        }
        let mut samples = SETUPS.map(|_| Vec::new());
        for round in 1..=self.plan.rounds {
            for (index, sample) in self.measure_round(round, &offered_rates, &begins).await? {
                samples[index].push(sample);
            }
        }
        let create_row = |index: usize| {
            CostRow::new(SETUPS[index], offered_rates[index], &samples[index])
                .context("nothing was measured")
        };
        (0..SETUPS.len()).map(create_row).collect()
    }

    /// Measures the latency of every setup, and then the throughput of every setup, so that the two
    /// sides of each ratio are measured consecutively. Returns each sample with its setup's index.
    async fn measure_round(
        &self,
        round: usize,
        offered_rates: &[u64],
        begins: impl Fn(String),
    ) -> Result<Vec<(usize, RoundSample)>> {
        let (topics, order) = (self.fresh_topics().await?, order_setups(round));
        let report_step = |measure: &str, setup: Setup| {
            begins(format!("round {round} of {}: {measure} of {setup}", self.plan.rounds));
        };
        let mut latencies = Vec::new();
        for index in order {
            report_step("latency", SETUPS[index]);
            let pace = Pace::PerSecond(offered_rates[index]);
            let outcome = self.run(&topics[index], SETUPS[index], pace).await?;
            latencies.push(outcome.latency.context("no latency was measured")?);
        }
        let mut samples = Vec::new();
        for (index, Latency { p50_ms, p99_ms, p999_ms }) in order.into_iter().zip(latencies) {
            report_step("throughput", SETUPS[index]);
            let outcome = self.run(&topics[index], SETUPS[index], Pace::Unthrottled).await?;
            self.cluster.admin().delete_topics(&topics[index..=index]).await?;
            let records_per_second = outcome.records_per_second;
            samples.push((index, RoundSample { records_per_second, p50_ms, p99_ms, p999_ms }));
        }
        Ok(samples)
    }

    /// A topic for each setup, whose followers are already fetching. They can take a second to
    /// begin, which would flatter the setups that do not wait for them.
    async fn fresh_topics(&self) -> Result<[String; SETUPS.len()]> {
        let topics = SETUPS.map(|_| NewTopic {
            name: format!("{TOPIC_PREFIX}bench-{}", uuid::Uuid::new_v4().simple()),
            partitions: 1,
            replicas: 3,
            leader_index: 0,
            spreads_leaders: false,
            settings: Settings::from([("min.insync.replicas".into(), "2".into())]),
        });
        self.cluster.admin().create_topics(&topics).await?;
        for topic in &topics {
            let load = self.load(&topic.name, Setup::AcksAll, Pace::Unthrottled);
            Load { duration: Duration::ZERO, ..load }.spawn().await?;
        }
        Ok(topics.map(|topic| topic.name))
    }

    /// One measurement, with a producer of its own.
    async fn run(&self, topic: &str, setup: Setup, pace: Pace) -> Result<load::Outcome> {
        let before = self.cluster.admin().ends(topic, 0).await?.log_end as u64;
        let outcome = self.load(topic, setup, pace).spawn().await?;
        self.await_stored(topic, before + outcome.sent).await?;
        Ok(outcome)
    }

    fn load(&self, topic: &str, setup: Setup, pace: Pace) -> Load {
        Load {
            library: self.plan.library.clone(),
            bootstrap: self.cluster.direct_bootstrap(),
            topic: topic.to_owned(),
            value: "x".repeat(self.plan.record_bytes),
            duration: self.plan.duration,
            setup,
            pace,
        }
    }

    /// A figure counts only if Kafka has the records, of which acks=0 gives no sign.
    async fn await_stored(&self, topic: &str, sent: u64) -> Result<()> {
        let deadline = Instant::now() + STORE_PATIENCE;
        loop {
            let ends = self.cluster.admin().ends(topic, 0).await?;
            if ends.agree() && ends.stable as u64 >= sent {
                return Ok(());
            }
            ensure!(
                Instant::now() < deadline,
                "{sent} records were sent, but the log has {ends:?}"
            );
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }
}

/// Returns the indices of [`SETUPS`], reversed in even rounds so that drift and the background work
/// of the previous measurement favour neither side of a ratio.
fn order_setups(round: usize) -> [usize; SETUPS.len()] {
    std::array::from_fn(|index| if round % 2 == 1 { index } else { SETUPS.len() - 1 - index })
}

/// The rate at which to measure latency. Transactions are offered at no more than half of what
/// they managed, since beyond capacity latency only tells how long the measurement ran.
fn offered_rate(setup: Setup, rate: u64, throughput: f64) -> u64 {
    let Setup::Transaction(size) = setup else { return rate };
    let half = (throughput / f64::from(size) / 2.0) as u64;
    let round = [MAX_TRANSACTIONS_PER_SECOND, 10, 5, 2].into_iter().find(|&round| round <= half);
    round.unwrap_or(1) * u64::from(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transactions_are_offered_well_within_their_capacity() {
        assert_eq!(offered_rate(Setup::AcksAll, 2000, 10.0), 2000);
        assert_eq!(offered_rate(Setup::Transaction(10), 2000, 9000.0), 200);
        assert_eq!(offered_rate(Setup::Transaction(10), 2000, 390.0), 100);
        assert_eq!(offered_rate(Setup::Transaction(10_000), 2000, 5000.0), 10_000);
    }
}
