//! Made-up histories with known outcomes, saved as runs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ackaudit::history::{
    Action, Entry, Event, Guarantee, Header, Micros, NodeId, Role, Stage, Topic, Visibility, Writer,
};
use ackaudit::report::{RunDir, RunInfo, Trial};

/// How a made-up trial goes. In each, the leader is cut off for the middle third of the records.
#[derive(Clone, Copy, PartialEq)]
pub enum Plot {
    /// Nothing goes wrong.
    Safe,
    /// The old leader acknowledges that third, and it is lost.
    Loss,
    /// The first record is stored twice.
    Duplicate,
    /// The fault is not shown to have landed.
    Missed,
}

/// A trial on Kafka 4.4.0 that promises `at-most-once`.
pub fn header(workload: &str, nemesis: &str) -> Header {
    let acks = if workload.starts_with("acks-1") { "1" } else { "all" };
    let settings = [("producer.acks", acks), ("broker.replica.lag.time.max.ms", "2000")];
    let mut header = Header {
        workload: workload.into(),
        workload_description: format!("acks={acks}, with retries"),
        pattern: "produce".into(),
        nemesis: nemesis.into(),
        nemesis_description: "The leader is cut off from the other nodes".into(),
        target: "docker".into(),
        image: Some("apache/kafka:4.4.0".into()),
        kafka_version: "4.4.0".into(),
        client: "librdkafka".into(),
        client_version: "2.16.0".into(),
        seed: 7,
        rerun: format!("ackaudit run --workload {workload} --nemesis {nemesis} --seed 7"),
        settings: settings.map(|(key, value)| (key.into(), value.into())).into(),
        shortened: ["broker.replica.lag.time.max.ms".into()].into(),
        topics: vec![Topic { name: "records".into(), output: false }],
        ..Header::default()
    };
    header.expectations.promises.insert(Guarantee::AtMostOnce);
    header
}

/// Saves a finished run of these trials under `out`, each with `records` records.
pub fn save_run(out: &Path, info: RunInfo, trials: &[(Header, Plot)], records: u64) -> PathBuf {
    let run = RunDir::create(out, info).unwrap();
    let save = |(header, plot): &(Header, Plot)| {
        let path = run.history_path(&header.workload, &header.nemesis, 0, records > 100_000);
        let mut history = History { writer: Writer::create(&path, header).unwrap(), t: 0 };
        history.play(*plot, records);
        history.writer.finish().unwrap();
        Trial::load(path).unwrap()
    };
    run.finish(&trials.iter().map(save).collect::<Vec<_>>(), 0, Duration::from_secs(3)).unwrap();
    run.path().to_owned()
}

struct History {
    writer: Writer,
    t: Micros,
}

impl History {
    fn add(&mut self, event: Event) {
        self.writer.write(&Entry { t: self.t, event }).unwrap();
    }

    fn lead(&mut self, leader: NodeId, isr: &[NodeId]) {
        let (epoch, isr) = (leader - 1, isr.to_vec());
        self.add(Event::Leadership { topic: 0, partition: 0, leader: Some(leader), epoch, isr });
    }

    fn fault(&mut self, action: Action, detail: &str) {
        self.add(Event::Fault { action, nodes: vec![1], process: None, detail: detail.into() });
    }

    fn play(&mut self, plot: Plot, records: u64) {
        let (name, role) = ("producer".into(), Role::Application);
        self.add(Event::Start { process: 1, name, role, transactional_id: None });
        self.lead(1, &[1, 2, 3]);
        let mut log = Vec::new();
        let (cut, healed) = (records / 3, records * 2 / 3);
        for record in 1..=records {
            let broker = if record <= healed { 1 } else { 2 };
            let lost = plot == Plot::Loss && record > cut && record <= healed;
            let offset = if lost { record - 1 } else { log.len() as u64 };
            self.send(record, offset, broker, 6_000_000 / records);
            log.extend((!lost).then_some(record));
            if record == cut {
                self.add(Event::Proved { stage: Stage::FlowedBefore });
                self.fault(Action::Isolate, "broker 1 is cut off from the other nodes");
            } else if record == (cut + healed * 3) / 4 {
                self.lead(2, &[2, 3]);
            } else if record == healed {
                self.fault(Action::Heal, "every link is restored");
            } else if record == (healed * 3 + records) / 4 + 1 {
                self.lead(2, &[1, 2, 3]);
            }
        }
        log.extend((plot == Plot::Duplicate).then_some(1));
        self.add(match plot {
            Plot::Missed => {
                let reason = "no election, says /home/kim/controller.log".into();
                Event::Unproved { stage: Stage::Landed, reason }
            }
            _ => Event::Proved { stage: Stage::Landed },
        });
        for stage in [Stage::Healed, Stage::FlowedAfter, Stage::CaughtUp] {
            self.add(Event::Proved { stage });
        }
        self.read_back(&log);
    }

    fn send(&mut self, record: u64, offset: u64, broker: NodeId, takes: Micros) {
        let (process, topic, offset) = (1, 0, Some(offset as i64));
        self.add(Event::Send { process, record, topic, partition: Some(0), key: None, txn: None });
        self.t += takes;
        self.add(Event::Ack { process, record, topic, partition: 0, offset, broker: Some(broker) });
    }

    fn read_back(&mut self, log: &[u64]) {
        let (topic, partition, state) = (0, 0, Visibility::Committed);
        for (offset, record) in (0..).zip(log.iter().copied().map(Some)) {
            let (corrupt, producer) = (false, None);
            self.add(Event::Stored { topic, partition, offset, record, corrupt, state, producer });
        }
        let end = log.len() as i64;
        self.add(Event::PartitionEnd { topic, partition, read_to: end, stable: end, log_end: end });
        self.add(Event::Proved { stage: Stage::ReadBack });
        self.add(Event::Finished {});
    }
}
