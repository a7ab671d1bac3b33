//! Unmodified librdkafka clients against the reference broker.

use std::time::{Duration, Instant};

use ackaudit::broker::{Cluster, Config};
use rdkafka::admin::{AdminClient, AdminOptions, NewTopic, TopicReplication};
use rdkafka::consumer::{BaseConsumer, CommitMode, Consumer};
use rdkafka::producer::{BaseRecord, DefaultProducerContext, Producer as _, ThreadedProducer};
use rdkafka::{ClientConfig, Message, Offset, TopicPartitionList};
use tokio::runtime::Runtime;

const TIMEOUT: Duration = Duration::from_secs(60);

type Producer = ThreadedProducer<DefaultProducerContext>;

/// A cluster on a runtime of its own, since these clients block.
struct Kafka {
    cluster: Cluster,
    runtime: Runtime,
}

impl Kafka {
    fn start() -> Self {
        let runtime = Runtime::new().unwrap();
        Self { cluster: runtime.block_on(Cluster::start(Config::for_tests())).unwrap(), runtime }
    }

    fn client(&self, settings: &[(&str, &str)]) -> ClientConfig {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", self.cluster.bootstrap());
        config.set("topic.metadata.refresh.interval.ms", "100");
        config.extend(settings.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
        config
    }

    fn producer(&self, settings: &[(&str, &str)]) -> Producer {
        self.client(settings).create().unwrap()
    }

    fn consumer(&self, settings: &[(&str, &str)]) -> BaseConsumer {
        let mut config = self.client(settings);
        config.set("group.id", "readers").set("auto.offset.reset", "earliest");
        config.set("enable.auto.commit", "false").set("check.crcs", "true").create().unwrap()
    }

    fn read(&self, topic: &str, count: usize, settings: &[(&str, &str)]) -> Vec<String> {
        let consumer = self.consumer(settings);
        consumer.assign(&position(topic, Offset::Beginning)).unwrap();
        poll(&consumer, count)
    }
}

fn position(topic: &str, offset: Offset) -> TopicPartitionList {
    let mut list = TopicPartitionList::new();
    list.add_partition_offset(topic, 0, offset).unwrap();
    list
}

fn send(producer: &Producer, topic: &str, values: &[&str]) {
    for &value in values {
        producer.send(BaseRecord::<(), str>::to(topic).payload(value)).unwrap();
    }
    producer.flush(TIMEOUT).unwrap();
}

fn poll(consumer: &BaseConsumer, count: usize) -> Vec<String> {
    let (start, mut values) = (Instant::now(), Vec::new());
    while values.len() < count && start.elapsed() < TIMEOUT {
        if let Some(Ok(message)) = consumer.poll(Duration::from_millis(50)) {
            values.push(message.payload_view::<str>().unwrap().unwrap().to_owned());
        }
    }
    values
}

#[test]
fn every_codec_makes_the_round_trip() {
    let (kafka, value) = (Kafka::start(), "compressible ".repeat(100));
    for codec in ["none", "gzip", "snappy", "lz4", "zstd"] {
        send(&kafka.producer(&[("compression.type", codec)]), "codecs", &[&value, codec]);
    }
    let expected =
        [&value, "none", &value, "gzip", &value, "snappy", &value, "lz4", &value, "zstd"];
    assert_eq!(kafka.read("codecs", 10, &[]), expected);
}

#[test]
fn an_idempotent_producer_carries_on_under_a_new_leader() {
    let kafka = Kafka::start();
    let producer = kafka.producer(&[("enable.idempotence", "true")]);
    send(&producer, "events", &["a", "b"]);
    kafka.cluster.kill(kafka.cluster.leader("events", 0).unwrap()).unwrap();
    send(&producer, "events", &["c", "d"]);
    assert_eq!(kafka.read("events", 4, &[]), ["a", "b", "c", "d"]);
}

#[test]
fn a_group_resumes_from_its_offsets_after_its_coordinator_dies() {
    for membership in [
        ("partition.assignment.strategy", "range"),
        ("partition.assignment.strategy", "cooperative-sticky"),
        ("group.instance.id", "only"),
        ("group.protocol", "consumer"),
    ] {
        let kafka = Kafka::start();
        send(&kafka.producer(&[]), "events", &["a", "b", "c"]);
        let first = kafka.consumer(&[membership]);
        first.subscribe(&["events"]).unwrap();
        assert_eq!(poll(&first, 2), ["a", "b"]);
        first.commit_consumer_state(CommitMode::Sync).unwrap();
        drop(first);

        kafka.cluster.kill(kafka.cluster.leader("__consumer_offsets", 0).unwrap()).unwrap();
        let second = kafka.consumer(&[membership]);
        second.subscribe(&["events"]).unwrap();
        assert_eq!(poll(&second, 1), ["c"], "{membership:?}");
    }
}

#[test]
fn a_consumer_of_the_new_protocol_subscribes_by_regular_expression() {
    let kafka = Kafka::start();
    let producer = kafka.producer(&[]);
    send(&producer, "other-events", &["unmatched"]);
    send(&producer, "events-1", &["matched"]);
    let consumer =
        kafka.consumer(&[("group.protocol", "consumer"), ("group.remote.assignor", "range")]);
    consumer.subscribe(&["^events-[0-9]+"]).unwrap();
    assert_eq!(poll(&consumer, 1), ["matched"]);
    assert_eq!(consumer.assignment().unwrap().count(), 1);
}

#[test]
fn a_consumer_reads_a_compacted_topic_across_its_empty_batches() {
    let kafka = Kafka::start();
    let admin: AdminClient<_> = kafka.client(&[]).create().unwrap();
    let topic =
        NewTopic::new("table", 1, TopicReplication::Fixed(3)).set("cleanup.policy", "compact");
    kafka.runtime.block_on(admin.create_topics([&topic], &AdminOptions::new())).unwrap();
    let producer = kafka.producer(&[("compression.type", "gzip"), ("linger.ms", "100")]);
    for batch in [&["a1"][..], &["a2", "b1", "c1", "b2"], &["a3"]] {
        for value in batch {
            let payload = value.repeat(100);
            producer.send(BaseRecord::to("table").key(&value[..1]).payload(&payload)).unwrap();
        }
        producer.flush(TIMEOUT).unwrap();
    }
    assert_eq!(kafka.cluster.compact("table"), Ok(3));
    assert_eq!(kafka.read("table", 3, &[]), ["c1", "b2", "a3"].map(|value| value.repeat(100)));
}

#[test]
fn only_committed_transactions_and_their_offsets_are_visible() {
    let kafka = Kafka::start();
    let (producer, consumer) = (kafka.producer(&[("transactional.id", "t")]), kafka.consumer(&[]));
    producer.init_transactions(TIMEOUT).unwrap();
    for (offset, value, commit) in
        [(1, "a", true), (2, "b", false), (3, "c", true), (4, "d", false)]
    {
        producer.begin_transaction().unwrap();
        send(&producer, "out", &[value]);
        let (offsets, group) = (position("out", Offset::Offset(offset)), consumer.group_metadata());
        producer.send_offsets_to_transaction(&offsets, &group.unwrap(), TIMEOUT).unwrap();
        match commit {
            true => producer.commit_transaction(TIMEOUT).unwrap(),
            false => producer.abort_transaction(TIMEOUT).unwrap(),
        }
    }
    assert_eq!(kafka.read("out", 2, &[]), ["a", "c"]);
    assert_eq!(
        kafka.read("out", 4, &[("isolation.level", "read_uncommitted")]),
        ["a", "b", "c", "d"]
    );
    let committed = consumer.committed_offsets(position("out", Offset::Invalid), TIMEOUT).unwrap();
    assert_eq!(committed.elements()[0].offset(), Offset::Offset(3));
}

#[test]
fn a_second_producer_fences_the_first() {
    let kafka = Kafka::start();
    let [zombie, heir] = ["zombie", "heir"].map(|name| {
        let producer = kafka.producer(&[("transactional.id", "t")]);
        producer.init_transactions(TIMEOUT).unwrap();
        producer.begin_transaction().unwrap();
        send(&producer, "out", &[name]);
        producer
    });
    let error = zombie.commit_transaction(TIMEOUT).unwrap_err();
    assert!(error.to_string().contains("fenced"), "{error}");
    heir.commit_transaction(TIMEOUT).unwrap();
    assert_eq!(kafka.read("out", 1, &[]), ["heir"]);
}
