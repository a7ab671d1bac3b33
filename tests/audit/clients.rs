//! One script that every way of running a client must follow.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use ackaudit::client::{
    self, Client, Delivery, Library, Outgoing, Polled, Position, Remedy, Settings, Side, Spec,
    TopicPartition,
};
use ackaudit::cluster::{self, Cluster, NewTopic};
use tokio::runtime::Runtime;

const LONG: Duration = Duration::from_secs(60);
const AWKWARD: &str = "\"quoted\" \\ \n \u{1} é 🦀";

struct Scene {
    library: Library,
    killable: bool,
    topic: String,
    cluster: Cluster,
    _runtime: Runtime,
}

impl Scene {
    fn new(library: Library, killable: bool) -> Scene {
        client::host_children_in(env!("CARGO_BIN_EXE_ackaudit"));
        let runtime = Runtime::new().unwrap();
        let topic = format!("{}clients", cluster::TOPIC_PREFIX);
        let new = NewTopic {
            name: topic.clone(),
            partitions: 1,
            replicas: 3,
            leader_index: 0,
            spreads_leaders: false,
            settings: Settings::new(),
        };
        let cluster = runtime.block_on(Cluster::start(&cluster::Spec::default())).unwrap();
        runtime.block_on(cluster.admin().create_topics(&[new])).unwrap();
        Scene { library, killable, topic, cluster, _runtime: runtime }
    }

    fn settings(&self, side: Side, chosen: &[(&str, &str)]) -> Settings {
        let chosen = chosen.iter().map(|(key, value)| (key.to_string(), value.to_string()));
        let mut settings: Settings = chosen.collect();
        settings.insert("bootstrap.servers".to_owned(), self.cluster.bootstrap());
        let mut timers = self.library.short_timers(side, &settings);
        timers.retain(|key, _| key.contains("backoff") || key.starts_with("fetch."));
        settings.extend(timers);
        settings
    }

    fn start(
        &self,
        producer: Option<&[(&str, &str)]>,
        consumer: Option<&[(&str, &str)]>,
    ) -> (Box<dyn Client>, mpsc::Receiver<Delivery>) {
        let spec = Spec {
            producer: producer.map(|chosen| self.settings(Side::Producer, chosen)),
            consumer: consumer.map(|chosen| self.settings(Side::Consumer, chosen)),
            killable: self.killable,
        };
        let (sender, deliveries) = mpsc::channel();
        let on_delivery = Arc::new(move |delivery| drop(sender.send(delivery)));
        (self.library.start(&spec, on_delivery).unwrap(), deliveries)
    }

    fn record<'a>(&'a self, token: u64, value: &'a str) -> Outgoing<'a> {
        Outgoing { token, topic: &self.topic, partition: Some(0), key: Some("key"), value }
    }

    fn at(&self, offset: i64) -> Position {
        Position { topic: self.topic.clone(), partition: 0, offset }
    }

    fn partitions(&self) -> [TopicPartition; 1] {
        [TopicPartition { topic: self.topic.clone(), partition: 0 }]
    }

    fn run(&self) {
        self.produce();
        self.consume();
        self.transact();
    }

    fn produce(&self) {
        for (acks, token, offset) in [("all", u64::MAX, Some(0)), ("0", 7, None)] {
            let (mut client, deliveries) = self.start(Some(&[("acks", acks)]), None);
            client.send(self.record(token, AWKWARD)).unwrap();
            client.flush(LONG).unwrap();
            let delivery = deliveries.try_recv().expect("a flush waits for every outcome");
            assert_eq!((delivery.token, delivery.result.unwrap().offset), (token, offset));

            let too_large = "x".repeat(2 << 20);
            assert_eq!(client.send(self.record(8, &too_large)).unwrap_err().remedy, Remedy::Retry);
            if self.killable {
                client.kill();
                assert_eq!(deliveries.recv().err(), Some(mpsc::RecvError));
            }
        }
    }

    fn consume(&self) {
        let group = [
            ("group.id", &*self.topic),
            ("auto.offset.reset", "earliest"),
            ("enable.auto.commit", "false"),
        ];
        let (mut client, _) = self.start(None, Some(&group));
        client.subscribe(&self.topic).unwrap();
        let (assigned, values) = read(&mut *client, 2);
        assert_eq!((assigned, values), (self.partitions().to_vec(), vec![AWKWARD.to_owned(); 2]));

        assert_eq!(client.committed(&self.partitions(), LONG).unwrap(), []);
        client.commit(&[self.at(1)]).unwrap();
        assert_eq!(client.committed(&self.partitions(), LONG).unwrap(), [self.at(1)]);

        client.set_paused(&self.partitions(), true).unwrap();
        client.seek(&self.at(1)).unwrap();
        assert!(client.poll(Duration::from_millis(200)).unwrap().is_empty());
        client.set_paused(&self.partitions(), false).unwrap();
        assert_eq!(read(&mut *client, 1).1, [AWKWARD]);
    }

    fn transact(&self) {
        let id = [("transactional.id", &*self.topic)];
        let group = format!("{}-offsets", self.topic);
        let reader = [
            ("group.id", &*group),
            ("isolation.level", "read_committed"),
            ("enable.auto.commit", "false"),
        ];
        let (mut client, deliveries) = self.start(Some(&id), Some(&reader));
        client.init_transactions(LONG).unwrap();
        client.begin().unwrap();
        client.send(self.record(1, "aborted")).unwrap();
        client.flush(LONG).unwrap();
        client.abort_transaction(LONG).unwrap();
        client.begin().unwrap();
        client.send(self.record(2, "committed")).unwrap();
        client.send_offsets(&[self.at(2)], Some(&group), LONG).unwrap();
        client.commit_transaction(LONG).unwrap();
        assert_eq!(
            deliveries.try_iter().map(|delivery| delivery.token).collect::<Vec<_>>(),
            [1, 2]
        );
        client.assign(&[self.at(2)]).unwrap();
        assert_eq!(read(&mut *client, 1).1, ["committed"]);
        assert_eq!(client.committed(&self.partitions(), LONG).unwrap(), [self.at(2)]);

        client.begin().unwrap();
        client.send(self.record(3, "fenced")).unwrap();
        client.flush(LONG).unwrap();
        self.start(Some(&id), None).0.init_transactions(LONG).unwrap();
        assert_eq!(client.commit_transaction(LONG).unwrap_err().remedy, Remedy::Restart);
        assert_eq!(client.begin().unwrap_err().remedy, Remedy::Restart);
    }
}

/// Polls for `count` values, and gives them with the partitions that were assigned before them.
fn read(client: &mut dyn Client, count: usize) -> (Vec<TopicPartition>, Vec<String>) {
    let (mut assigned, mut values, started) = (Vec::new(), Vec::new(), Instant::now());
    while values.len() < count {
        assert!(started.elapsed() < LONG, "only {values:?} came");
        for polled in client.poll(Duration::from_millis(100)).unwrap() {
            match polled {
                Polled::Assigned(partitions) if values.is_empty() => assigned = partitions,
                Polled::Record(record) => values.push(record.value),
                _ => {}
            }
        }
    }
    (assigned, values)
}

#[test]
fn librdkafka_in_process() {
    Scene::new(Library::Librdkafka, false).run();
}

#[test]
fn librdkafka_as_a_child() {
    Scene::new(Library::Librdkafka, true).run();
}

#[test]
fn a_child_exits_when_its_parent_is_gone() {
    // A parent's death closes the child's input, as this does.
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    command.arg(client::CHILD_ARGUMENT).write_stdin("").timeout(LONG).assert().success();
}

#[test]
#[ignore = "needs Java"]
fn java_in_a_shared_jvm_and_in_its_own() {
    let library = Library::java(&super::classpath()).unwrap();
    Scene::new(library.clone(), false).run();
    Scene::new(library, true).run();
}
