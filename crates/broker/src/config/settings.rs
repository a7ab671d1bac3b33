//! The broker settings and features that are modelled, with Kafka 4.4's defaults.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::reader::{Described, Kind, Reader};
use super::topic::CODECS;
use super::{Config, ConfigError};
use crate::Defect;

/// Settings that tune threads, buffers and sockets that the model does not have. They are
/// accepted so that one configuration can serve Kafka too.
const WITHOUT_EFFECT: &[(&str, i64)] = &[
    ("background.threads", 10),
    ("controller.socket.timeout.ms", 30_000),
    ("group.coordinator.append.linger.ms", -1),
    ("group.coordinator.threads", 4),
    ("log.cleaner.dedupe.buffer.size", 134_217_728),
    ("log.segment.delete.delay.ms", 60_000),
    ("num.io.threads", 8),
    ("num.network.threads", 3),
    ("num.recovery.threads.per.data.dir", 2),
    ("num.replica.fetchers", 1),
    ("socket.connection.setup.timeout.max.ms", 30_000),
    ("socket.connection.setup.timeout.ms", 10_000),
];

#[derive(Debug)]
pub struct Settings {
    pub eligible_leader_replicas: bool,
    pub transaction_version: i16,
    defect: Option<Defect>,

    pub session_timeout: Duration,
    pub heartbeat_interval: Duration,
    /// How long one node waits for another, where no other setting says.
    pub request_timeout: Duration,
    pub leader_rebalance_interval: Option<Duration>,
    pub flush_check_interval: Duration,
    pub max_stored_bytes: usize,
    /// Scales the delays that were measured on Kafka.
    pub latency_percent: u32,

    pub replication: Replication,
    pub topics: TopicDefaults,
    pub groups: Groups,
    pub transactions: Transactions,
    pub described: Vec<Described>,
}

#[derive(Debug)]
pub struct Replication {
    pub max_lag: Duration,
    pub fetch_wait: Duration,
    pub fetch_backoff: Duration,
    pub fetch_timeout: Duration,
    pub fetch_bytes: usize,
    pub checkpoint_interval: Duration,
}

#[derive(Debug)]
pub struct TopicDefaults {
    pub auto_create: bool,
    pub partitions: usize,
    pub replicas: usize,
    pub min_isr: usize,
    pub unclean_election: bool,
    pub flush_messages: i64,
    pub flush_ms: i64,
    pub max_batch_bytes: usize,
}

/// The shape of a coordinator's topic, when it is created on first use.
#[derive(Debug, Clone, Copy)]
pub struct InternalTopic {
    pub partitions: usize,
    pub replicas: usize,
    pub min_isr: Option<usize>,
}

#[derive(Debug)]
pub struct Groups {
    pub topic: InternalTopic,
    pub initial_delay: Duration,
    pub session_timeouts: RangeInclusive<Duration>,
    pub commit_timeout: Duration,
    pub consumer: ConsumerGroups,
}

/// The timers of the consumer protocol, which the broker sets for its clients.
#[derive(Debug, Clone, Copy)]
pub struct ConsumerGroups {
    pub session_timeout: Duration,
    pub heartbeat_interval: Duration,
    /// The minimum time between two runs of the assignor for one group.
    pub assignment_interval: Duration,
}

#[derive(Debug)]
pub struct Transactions {
    pub topic: InternalTopic,
    pub max_timeout: Duration,
    pub timeout_check_interval: Duration,
    pub verify_partitions: bool,
    /// Kafka 4.4 takes a partition with no leader for a deleted one (KAFKA-20734).
    pub skip_leaderless_markers: bool,
    pub add_retry_backoff: Duration,
    pub add_retry_limit: Duration,
}

impl Settings {
    pub fn parse(config: &Config) -> Result<Self, ConfigError> {
        let mut features = Reader::new(Kind::FEATURE, &config.features);
        let mut read = Reader::new(Kind::BROKER, &config.settings);
        for &(name, default) in WITHOUT_EFFECT {
            read.number(name, default, -1..=i64::MAX);
        }
        read.choice("compression.type", CODECS);
        let rebalance = read.flag("auto.leader.rebalance.enable", true);
        let rebalance_s = read.count("leader.imbalance.check.interval.seconds", 300);
        let flush_check_interval = read.millis("log.flush.scheduler.interval.ms", i64::MAX, 1);
        let settings = Self {
            eligible_leader_replicas: features.number("eligible.leader.replicas.version", 1, 0..=1)
                == 1,
            transaction_version: features.number("transaction.version", 2, 0..=2) as i16,
            defect: config.defect,
            session_timeout: read.millis("broker.session.timeout.ms", 9_000, 8),
            heartbeat_interval: read.millis("broker.heartbeat.interval.ms", 2_000, 1),
            request_timeout: read.millis("request.timeout.ms", 30_000, 1),
            leader_rebalance_interval: rebalance.then(|| Duration::from_secs(rebalance_s as u64)),
            flush_check_interval,
            max_stored_bytes: read.number("ackaudit.max.stored.bytes", 2 << 30, 1..=i64::MAX)
                as usize,
            latency_percent: read.number("ackaudit.latency.percent", 0, 0..=10_000) as u32,
            replication: Replication::read(&mut read),
            topics: TopicDefaults::read(&mut read, flush_check_interval),
            groups: Groups::read(&mut read),
            transactions: Transactions::read(&mut read),
            described: read.finish()?,
        };
        features.finish()?;
        Ok(settings)
    }

    pub fn has(&self, defect: Defect) -> bool {
        self.defect == Some(defect)
    }
}

impl Replication {
    fn read(read: &mut Reader) -> Self {
        let fetch_wait = read.millis("replica.fetch.wait.max.ms", 500, 1);
        let wait_ms = fetch_wait.as_millis() as i64;
        Self {
            max_lag: read.millis("replica.lag.time.max.ms", 30_000, wait_ms),
            fetch_wait,
            fetch_backoff: read.millis("replica.fetch.backoff.ms", 1_000, 0),
            fetch_timeout: read.millis("replica.socket.timeout.ms", 30_000, wait_ms),
            fetch_bytes: read.count("replica.fetch.max.bytes", 1 << 20),
            checkpoint_interval: read.millis(
                "replica.high.watermark.checkpoint.interval.ms",
                5_000,
                1,
            ),
        }
    }
}

impl TopicDefaults {
    fn read(read: &mut Reader, flush_check_interval: Duration) -> Self {
        let flush_check_ms = flush_check_interval.as_millis() as i64;
        Self {
            auto_create: read.flag("auto.create.topics.enable", true),
            partitions: read.count("num.partitions", 1),
            replicas: read.count("default.replication.factor", 1),
            min_isr: read.count("min.insync.replicas", 1),
            unclean_election: read.flag("unclean.leader.election.enable", false),
            flush_messages: read.number("log.flush.interval.messages", i64::MAX, 1..=i64::MAX),
            flush_ms: read.number("log.flush.interval.ms", flush_check_ms, 0..=i64::MAX),
            max_batch_bytes: read.count("message.max.bytes", 1_048_588),
        }
    }
}

impl Groups {
    fn read(read: &mut Reader) -> Self {
        Self {
            topic: InternalTopic {
                partitions: read.count("offsets.topic.num.partitions", 50),
                replicas: read.count("offsets.topic.replication.factor", 3),
                min_isr: None,
            },
            initial_delay: read.millis("group.initial.rebalance.delay.ms", 3_000, 0),
            session_timeouts: read.millis("group.min.session.timeout.ms", 6_000, 0)
                ..=read.millis("group.max.session.timeout.ms", 1_800_000, 0),
            commit_timeout: read.millis("offsets.commit.timeout.ms", 5_000, 1),
            consumer: ConsumerGroups::read(read),
        }
    }
}

impl ConsumerGroups {
    fn read(read: &mut Reader) -> Self {
        read.choice("group.consumer.migration.policy", &["disabled"]);
        let mut read_bounded = |[name, min_name, max_name]: [&'static str; 3],
                                [default, min, max]: [i64; 3]| {
            let min = read.number(min_name, min, min.min(1)..=i32::MAX.into());
            let max = read.number(max_name, max, min..=i32::MAX.into());
            Duration::from_millis(read.number(name, default, min..=max) as u64)
        };
        Self {
            session_timeout: read_bounded(
                [
                    "group.consumer.session.timeout.ms",
                    "group.consumer.min.session.timeout.ms",
                    "group.consumer.max.session.timeout.ms",
                ],
                [45_000, 45_000, 60_000],
            ),
            heartbeat_interval: read_bounded(
                [
                    "group.consumer.heartbeat.interval.ms",
                    "group.consumer.min.heartbeat.interval.ms",
                    "group.consumer.max.heartbeat.interval.ms",
                ],
                [5_000, 5_000, 15_000],
            ),
            assignment_interval: read_bounded(
                [
                    "group.consumer.assignment.interval.ms",
                    "group.consumer.min.assignment.interval.ms",
                    "group.consumer.max.assignment.interval.ms",
                ],
                [1_000, 0, 15_000],
            ),
        }
    }
}

impl Transactions {
    fn read(read: &mut Reader) -> Self {
        Self {
            topic: InternalTopic {
                partitions: read.count("transaction.state.log.num.partitions", 50),
                replicas: read.count("transaction.state.log.replication.factor", 3),
                min_isr: Some(read.count("transaction.state.log.min.isr", 2)),
            },
            max_timeout: read.millis("transaction.max.timeout.ms", 900_000, 1),
            timeout_check_interval: read.millis(
                "transaction.abort.timed.out.transaction.cleanup.interval.ms",
                10_000,
                1,
            ),
            verify_partitions: read.flag("transaction.partition.verification.enable", true),
            skip_leaderless_markers: read.flag("ackaudit.skip.leaderless.markers", true),
            add_retry_backoff: read.millis("add.partitions.to.txn.retry.backoff.ms", 20, 1),
            add_retry_limit: read.millis("add.partitions.to.txn.retry.backoff.max.ms", 100, 0),
        }
    }
}
