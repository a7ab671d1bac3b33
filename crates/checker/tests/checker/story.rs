//! Writes tiny histories in the order that things happen.

use std::collections::{BTreeMap, BTreeSet};

use ackaudit_checker::history::*;
use ackaudit_checker::{self as checker, Anomaly, Status, Verdict};

pub const STAGES: [Stage; 6] = [
    Stage::FlowedBefore,
    Stage::Landed,
    Stage::Healed,
    Stage::FlowedAfter,
    Stage::CaughtUp,
    Stage::ReadBack,
];

/// One offset of a log at the end of a story.
#[derive(Clone, Copy)]
pub enum Slot {
    Has(RecordId),
    Aborted(RecordId),
    Open(RecordId),
    /// With this producer id and epoch.
    From(RecordId, i64, i16),
    Marker,
}

/// Events go to the partition and the transaction that were last named.
#[derive(Clone, Default)]
pub struct Story {
    pub header: Header,
    pub events: Vec<Event>,
    topic: TopicId,
    partition: Partition,
    key: Option<u64>,
    open: BTreeMap<ProcessId, TxnId>,
    txns: TxnId,
}

impl Story {
    pub fn new() -> Self {
        Self::of(Product::Records, &["orders", "stock"])
    }

    pub fn of(result: Product, topics: &[&str]) -> Self {
        let topic = |name: &&str| Topic { name: (*name).to_owned(), output: *name == "out" };
        let topics = topics.iter().map(topic).collect();
        let header = Header { result, topics, group: Some("app".into()), ..Header::default() };
        Self { header, ..Self::default() }
    }

    pub fn set(&mut self, key: &str, value: &str) -> &mut Self {
        self.header.settings.insert(key.into(), value.into());
        self
    }

    pub fn at(&mut self, topic: TopicId, partition: Partition) -> &mut Self {
        (self.topic, self.partition) = (topic, partition);
        self
    }

    pub fn keyed(&mut self, key: u64) -> &mut Self {
        self.key = Some(key);
        self
    }

    pub fn event(&mut self, event: Event) -> &mut Self {
        self.events.push(event);
        self
    }

    pub fn start(&mut self, process: ProcessId, role: Role, id: Option<&str>) -> &mut Self {
        let (name, transactional_id) = ("client".into(), id.map(Into::into));
        self.event(Event::Start { process, name, role, transactional_id })
    }

    pub fn stop(&mut self, process: ProcessId, how: Exit) -> &mut Self {
        self.event(Event::Stop { process, how, error: None })
    }

    pub fn send(&mut self, process: ProcessId, record: RecordId) -> &mut Self {
        let (topic, partition, key) = (self.topic, Some(self.partition), self.key);
        let txn = self.open.get(&process).copied();
        self.event(Event::Send { process, record, topic, partition, key, txn })
    }

    pub fn ack(&mut self, process: ProcessId, record: RecordId, at: Option<Offset>) -> &mut Self {
        let (topic, partition) = (self.topic, self.partition);
        self.event(Event::Ack { process, record, topic, partition, offset: at, broker: Some(1) })
    }

    pub fn write(&mut self, process: ProcessId, record: RecordId, offset: Offset) -> &mut Self {
        self.send(process, record).ack(process, record, Some(offset))
    }

    pub fn fail(&mut self, process: ProcessId, record: RecordId, never_left: bool) -> &mut Self {
        let topic = self.topic;
        self.event(Event::Fail { process, record, topic, error: "timed out".into(), never_left })
    }

    pub fn poll(&mut self, process: ProcessId, record: RecordId, offset: Offset) -> &mut Self {
        let (topic, partition, record) = (self.topic, self.partition, Some(record));
        let txn = self.open.get(&process).copied();
        self.event(Event::Poll { process, topic, partition, offset, record, corrupt: false, txn })
    }

    /// Polls a record and writes its row.
    pub fn handle(&mut self, process: ProcessId, record: RecordId, offset: Offset) -> &mut Self {
        self.poll(process, record, offset).effect(process, record, offset, false)
    }

    pub fn effect(&mut self, by: ProcessId, id: RecordId, at: Offset, absorbed: bool) -> &mut Self {
        let (topic, partition) = (self.topic, self.partition);
        self.event(Event::Effect {
            process: by,
            record: id,
            topic,
            partition,
            offset: at,
            absorbed,
        })
    }

    pub fn assign(&mut self, process: ProcessId) -> &mut Self {
        self.event(Event::Assign { process, topic: self.topic, partition: self.partition })
    }

    pub fn revoke(&mut self, process: ProcessId) -> &mut Self {
        self.event(Event::Revoke { process, topic: self.topic, partition: self.partition })
    }

    pub fn seek(&mut self, process: ProcessId, offset: Offset) -> &mut Self {
        self.event(Event::Seek { process, topic: self.topic, partition: self.partition, offset })
    }

    pub fn commit_offset(&mut self, process: ProcessId, offset: Offset) -> &mut Self {
        self.commit_offset_as(process, offset, None, false)
    }

    pub fn commit_offset_as(
        &mut self,
        process: ProcessId,
        offset: Offset,
        group: Option<&str>,
        automatic: bool,
    ) -> &mut Self {
        let (topic, partition, group) = (self.topic, self.partition, group.map(Into::into));
        let txn = self.open.get(&process).copied().filter(|_| !automatic);
        let outcome = Outcome::Ok;
        self.event(Event::Commit {
            process,
            topic,
            partition,
            offset,
            group,
            txn,
            automatic,
            outcome,
        })
    }

    pub fn begin(&mut self, process: ProcessId) -> &mut Self {
        self.txns += 1;
        self.open.insert(process, self.txns);
        self.event(Event::Begin { process, txn: self.txns })
    }

    pub fn call(&mut self, process: ProcessId, decision: Decision) -> &mut Self {
        self.event(Event::End { process, txn: self.open[&process], decision })
    }

    pub fn returns(
        &mut self,
        process: ProcessId,
        decision: Decision,
        outcome: Outcome,
    ) -> &mut Self {
        let txn = self.open[&process];
        let error = (outcome != Outcome::Ok).then(|| "_FENCED".to_owned());
        if outcome == Outcome::Ok {
            self.open.remove(&process);
        }
        self.event(Event::Ended { process, txn, decision, outcome, error })
    }

    pub fn end(&mut self, process: ProcessId, decision: Decision, outcome: Outcome) -> &mut Self {
        self.call(process, decision).returns(process, decision, outcome)
    }

    pub fn commit(&mut self, process: ProcessId) -> &mut Self {
        self.end(process, Decision::Commit, Outcome::Ok)
    }

    pub fn abort(&mut self, process: ProcessId) -> &mut Self {
        self.end(process, Decision::Abort, Outcome::Ok)
    }

    pub fn fault(&mut self, action: Action, nodes: &[NodeId], hit: Option<ProcessId>) -> &mut Self {
        self.event(Event::Fault {
            action,
            nodes: nodes.into(),
            process: hit,
            detail: String::new(),
        })
    }

    /// The final read of the current partition.
    pub fn log(&mut self, slots: &[Slot]) -> &mut Self {
        let (topic, partition, log_end) = (self.topic, self.partition, slots.len() as Offset);
        let mut stable = log_end;
        for (offset, slot) in (0..).zip(slots) {
            let (id, state, producer) = match *slot {
                Slot::Has(id) => (id, Visibility::Committed, None),
                Slot::From(id, producer, epoch) => {
                    (id, Visibility::Committed, Some((producer, epoch)))
                }
                Slot::Aborted(id) => (id, Visibility::Aborted, None),
                Slot::Open(id) => {
                    stable = stable.min(offset);
                    (id, Visibility::Open, None)
                }
                Slot::Marker => continue,
            };
            let (record, corrupt) = (Some(id), false);
            self.event(Event::Stored {
                topic,
                partition,
                offset,
                record,
                corrupt,
                state,
                producer,
            });
        }
        self.event(Event::PartitionEnd { topic, partition, read_to: log_end, stable, log_end })
    }

    pub fn group_at(&mut self, offset: Offset) -> &mut Self {
        self.event(Event::GroupOffset { topic: self.topic, partition: self.partition, offset })
    }

    /// The database at the end: a row for each effect that no inbox absorbed.
    pub fn rows(&mut self) -> &mut Self {
        for event in self.events.clone() {
            if let Event::Effect { process, record, partition, offset, absorbed: false, .. } = event
            {
                self.event(Event::Row { record, process, partition, offset });
            }
        }
        self
    }

    pub fn finish(&mut self) -> &mut Self {
        self.finish_without(&[])
    }

    pub fn finish_without(&mut self, unproved: &[Stage]) -> &mut Self {
        for stage in STAGES {
            self.event(match unproved.contains(&stage) {
                true => Event::Unproved { stage, reason: "time ran out".into() },
                false => Event::Proved { stage },
            });
        }
        self.event(Event::Finished {})
    }

    pub fn entries(&self) -> Vec<(Line, Entry)> {
        let entry =
            |(line, event): (Line, &Event)| (line, Entry { t: line * 999, event: event.clone() });
        (2..).zip(&self.events).map(entry).collect()
    }

    /// Checks the story as it stands, and that its evidence quotes it faithfully.
    pub fn verdict(&self) -> Verdict {
        let entries = self.entries();
        let verdict = checker::check(&self.header, entries.clone());
        for evidence in verdict.anomalies.values().flat_map(|finding| &finding.evidence) {
            assert!(!evidence.proof.is_empty(), "no proof: {}", evidence.sentence);
            for cited in &evidence.proof {
                assert_eq!(cited.entry, entries[cited.line as usize - 2].1);
            }
        }
        verdict
    }

    pub fn check(&mut self) -> Verdict {
        self.finish().verdict()
    }
}

#[track_caller]
pub fn assert_anomalies(verdict: &Verdict, expected: &[(Anomaly, u64)]) {
    let found: BTreeMap<_, _> =
        verdict.anomalies.iter().map(|(kind, f)| (*kind, f.count)).collect();
    assert_eq!(found, expected.iter().copied().collect(), "{verdict:#?}");
}

/// Nothing is amiss, and every guarantee that was tested held.
#[track_caller]
pub fn assert_passes(verdict: &Verdict) {
    assert_anomalies(verdict, &[]);
    assert_eq!(verdict.reasons, [""; 0]);
    assert_eq!(verdict.status(Guarantee::ExactlyOnce), Status::Held);
}

#[track_caller]
pub fn assert_undecided(verdict: &Verdict, reason: &str) {
    assert_anomalies(verdict, &[]);
    assert_eq!(verdict.status(Guarantee::AtLeastOnce), Status::Unknown);
    assert!(verdict.reasons.iter().any(|found| found.contains(reason)), "{:?}", verdict.reasons);
}

#[track_caller]
pub fn assert_breaks(verdict: &Verdict, expected: &[Guarantee]) {
    let broken = |part: &Guarantee| verdict.status(*part) == Status::Broken;
    let parts = Guarantee::ALL.into_iter().filter(|whole| *whole != Guarantee::ExactlyOnce);
    assert_eq!(parts.filter(broken).collect::<BTreeSet<_>>(), expected.iter().copied().collect());
}

#[track_caller]
pub fn sentence(verdict: &Verdict, anomaly: Anomaly) -> &str {
    &verdict.anomalies[&anomaly].evidence[0].sentence
}

#[track_caller]
pub fn assert_says(verdict: &Verdict, anomaly: Anomaly, words: &str) {
    let sentence = sentence(verdict, anomaly);
    assert!(sentence.contains(words), "{sentence}");
}

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
