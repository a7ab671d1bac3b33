//! The topic, the clients and the observations of one conformance check.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bytes::Bytes;
use kafka_protocol::messages::ApiKey;
use parking_lot::Mutex;
use tokio::runtime::Handle;

use crate::client::{
    self, Adapter, Client, Delivery, Library, Outgoing, Position, Remedy, Settings, Side, Spec,
    TopicPartition,
};
use crate::cluster::{Cluster, NewTopic, StoredRecord, TOPIC_PREFIX};
use crate::wire::{Request, Watch};

pub const TIMEOUT: Duration = Duration::from_secs(30);
/// How long a check waits to see that something does not happen.
pub const QUIET_PERIOD: Duration = Duration::from_secs(1);
/// Long enough for a rebalance to end within one poll. kafka-python discards a join that ends
/// between two polls, which is no fault of its adapter.
pub const POLL_TIMEOUT: Duration = Duration::from_secs(1);
pub const PARTITION_COUNT: i32 = 2;
/// A value that a wrong JSON escape or character encoding would change.
pub const SPECIAL_VALUE: &str = "\"quoted\" \\ \n \u{1} é \u{2028} 🦀";

pub type Pairs<'a> = &'a [(&'a str, &'a str)];

pub struct Fixture {
    pub adapter: Arc<Adapter>,
    pub library: Library,
    pub cluster: Arc<Cluster>,
    /// Also the id of the check's clients and group.
    pub topic: String,
    pub runtime: Handle,
    requests: Arc<Mutex<Vec<Request>>>,
    _watch: Watch,
}

impl Fixture {
    pub async fn create(name: &str, adapter: Arc<Adapter>, cluster: Arc<Cluster>) -> Result<Self> {
        let topic = format!("{TOPIC_PREFIX}{name}");
        let new_topic = NewTopic {
            name: topic.clone(),
            partitions: PARTITION_COUNT,
            replicas: 3,
            settings: Settings::new(),
            leader_index: 0,
            spreads_leaders: false,
        };
        cluster.admin().create_topics(&[new_topic]).await?;
        cluster.admin().start_group_at_zero(&topic, &topic, PARTITION_COUNT).await?;
        let requests = Arc::new(Mutex::new(Vec::new()));
        let _watch = cluster.wire().watch({
            let (requests, client_id) = (requests.clone(), topic.clone());
            move |request, _| {
                if request.client() == client_id {
                    requests.lock().push(request.clone());
                }
            }
        });
        let (library, runtime) = (Library::Adapter(adapter.clone()), Handle::current());
        Ok(Self { adapter, library, cluster, topic, runtime, requests, _watch })
    }

    /// Returns the effective settings, or `None` if the adapter refuses `chosen`.
    pub fn get_effective(&self, side: Side, chosen: Pairs) -> Result<Option<Settings>> {
        match self.library.effective(side, &to_settings(chosen)) {
            Err(rejected) if rejected.is_adapter_failure => Err(rejected.into()),
            effective => Ok(effective.ok()),
        }
    }

    /// Adds the harness's settings to `chosen`. Timers that could expire on a busy machine keep
    /// their defaults.
    pub fn build_settings(&self, side: Side, chosen: Pairs) -> Settings {
        let mut settings = to_settings(chosen);
        let mut timers = self.library.short_timers(side, &settings);
        timers.retain(|key, _| {
            !key.contains("timeout")
                && !matches!(key.as_str(), "max.poll.interval.ms" | "max.block.ms")
        });
        settings.extend(timers);
        settings.insert("bootstrap.servers".to_owned(), self.cluster.bootstrap());
        settings.insert("client.id".to_owned(), self.topic.clone());
        settings
    }

    pub fn start_client(
        &self,
        producer: Option<Pairs>,
        consumer: Option<Pairs>,
    ) -> Result<(Box<dyn Client>, mpsc::Receiver<Delivery>)> {
        let spec = Spec {
            producer: producer.map(|chosen| self.build_settings(Side::Producer, chosen)),
            consumer: consumer.map(|chosen| self.build_settings(Side::Consumer, chosen)),
            killable: false,
        };
        let (sender, deliveries) = mpsc::channel();
        let on_delivery = Arc::new(move |delivery| drop(sender.send(delivery)));
        Ok((self.library.start(&spec, on_delivery)?, deliveries))
    }

    pub fn build_record<'a>(&'a self, token: u64, partition: i32, value: &'a str) -> Outgoing<'a> {
        Outgoing { token, topic: &self.topic, partition: Some(partition), key: None, value }
    }

    pub fn build_position(&self, partition: i32, offset: i64) -> Position {
        Position { topic: self.topic.clone(), partition, offset }
    }

    pub fn build_partition(&self, partition: i32) -> TopicPartition {
        TopicPartition { topic: self.topic.clone(), partition }
    }

    /// Appends `values` to `partition` without the adapter.
    pub fn write_values(&self, partition: i32, values: &[&str]) -> Result<()> {
        let records: Vec<_> =
            values.iter().map(|it| (Bytes::new(), Bytes::copy_from_slice(it.as_bytes()))).collect();
        self.runtime.block_on(async {
            let producer = self.cluster.admin().create_producer(None).await?;
            producer.send(&self.topic, partition, &records).await.map(drop)
        })
    }

    pub fn read_partition(&self, partition: i32) -> Result<Vec<StoredRecord>> {
        let (mut records, deadline) = (Vec::new(), Instant::now() + TIMEOUT);
        let read =
            self.cluster.admin().read(&self.topic, partition, deadline, |it| records.push(it));
        self.runtime.block_on(read)?;
        Ok(records)
    }

    /// Returns the group's committed offset in partition 0.
    pub fn get_committed_offset(&self) -> Result<Option<i64>> {
        let offsets = self.cluster.admin().committed_offsets(&self.topic, &self.topic);
        Ok(self.runtime.block_on(offsets)?.get(&0).copied())
    }

    /// Removes and returns the answered requests of `api` that had the check's `client.id`.
    pub fn take_requests(&self, api: ApiKey) -> Vec<Request> {
        self.requests.lock().extract_if(.., |request| request.api == api).collect()
    }
}

fn to_settings(pairs: Pairs) -> Settings {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
}

pub fn wait_until(description: &str, mut condition: impl FnMut() -> Result<bool>) -> Result<()> {
    let started_at = Instant::now();
    while !condition()? {
        ensure!(started_at.elapsed() < TIMEOUT, "waited {TIMEOUT:?} for {description}");
        thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

/// Repeats `call` while its error is retriable, as a workload does.
pub fn call_with_retries(name: &str, mut call: impl FnMut() -> client::Result<()>) -> Result<()> {
    wait_until(&format!("`{name}` to succeed"), || match call() {
        Err(error) if error.remedy == Remedy::Retry => Ok(false),
        result => Ok(result.map(|()| true)?),
    })
}

/// Fails with both values unless they are equal.
pub fn ensure_equal<T: PartialEq + std::fmt::Debug>(
    subject: &str,
    actual: T,
    expected: T,
) -> Result<()> {
    ensure!(actual == expected, "{subject}: expected {expected:?}, got {actual:?}");
    Ok(())
}
