//! Builds the history of a service with one input partition, in which input `n` has offset `n - 1`.

use ackaudit_checker::history::*;
use ackaudit_checker::{Cause, Status, Verdict};

use crate::story::{Slot, Story};

pub const INPUT: TopicId = 0;
pub const OUTPUT: TopicId = 1;
pub const DEAD_LETTER: TopicId = 2;
pub const FEEDER: ProcessId = 100;
const ABORTING_FEEDER: ProcessId = 101;

#[derive(Clone)]
pub struct ServiceHistory {
    pub story: Story,
    pub settings: ObservedSettings,
    /// The input topic at the final read.
    pub input_log: Vec<Slot>,
    pub dead_letters: Vec<RecordId>,
    pub unproved: Vec<Stage>,
}

impl ServiceHistory {
    /// A service from one topic to another, whose process 1 has started.
    pub fn new() -> Self {
        Self::with_topics(&["in", "out"])
    }

    pub fn with_dead_letter_topic() -> Self {
        let mut history = Self::with_topics(&["in", "out", "failed"]);
        history.service().dead_letter_topic = Some(DEAD_LETTER);
        history
    }

    pub fn with_only_store() -> Self {
        let mut history = Self::with_topics(&["in"]);
        history.service().has_store = true;
        history
    }

    /// A service that takes HTTP requests, and writes to a store and a topic.
    pub fn with_http_input() -> Self {
        let mut history = Self::new();
        (history.service().has_http_input, history.service().has_store) = (true, true);
        history
    }

    fn with_topics(topics: &[&str]) -> Self {
        let mut story = Story::of(Product::Outputs, topics);
        story.header.service = Some(ServiceHeader { outputs_per_input: 1, ..Default::default() });
        story.start(FEEDER, Role::Harness, None);
        let settings =
            ObservedSettings { acks: Some(-1), is_idempotent: Some(true), ..Default::default() };
        let (input_log, dead_letters, unproved) = Default::default();
        let mut history = Self { story, settings, input_log, dead_letters, unproved };
        history.start(1);
        history
    }

    pub fn service(&mut self) -> &mut ServiceHeader {
        self.story.header.service.as_mut().unwrap()
    }

    pub fn add(&mut self, event: ServiceEvent) -> &mut Self {
        self.story.event(Event::Service(event));
        self
    }

    pub fn start(&mut self, process: ProcessId) -> &mut Self {
        let (name, role) = ("service-1".into(), Role::Application);
        self.story.event(Event::Start { process, name, role, transactional_id: None });
        self
    }

    pub fn send(&mut self, records: impl IntoIterator<Item = RecordId>) -> &mut Self {
        for record in records {
            let offset = (!self.service().has_http_input).then_some(self.input_log.len() as Offset);
            self.story.at(INPUT, 0).send(FEEDER, record).ack(FEEDER, record, offset);
            self.input_log.push(Slot::Has(record));
        }
        self
    }

    pub fn send_with_unknown_outcome(&mut self, record: RecordId) -> &mut Self {
        self.story.at(INPUT, 0).send(FEEDER, record).fail(FEEDER, record, false);
        self
    }

    pub fn send_aborted(&mut self, record: RecordId) -> &mut Self {
        let offset = self.input_log.len() as Offset;
        self.story.at(INPUT, 0).start(ABORTING_FEEDER, Role::Harness, Some("feeder"));
        self.story.begin(ABORTING_FEEDER).write(ABORTING_FEEDER, record, offset);
        self.story.abort(ABORTING_FEEDER);
        self.input_log.extend([Slot::Aborted(record), Slot::Marker]);
        self
    }

    pub fn fetch(&mut self, process: ProcessId, first_offset: Offset, last: Offset) -> &mut Self {
        let (broker, partition) = (1, 0);
        self.add(ServiceEvent::Fetch {
            process,
            broker,
            partition,
            first_offset,
            last_offset: last,
        })
    }

    pub fn produce(&mut self, process: ProcessId, records: &[RecordId]) -> &mut Self {
        self.produce_with_outcome(process, records, Outcome::Ok)
    }

    pub fn produce_with_outcome(
        &mut self,
        process: ProcessId,
        records: &[RecordId],
        outcome: Outcome,
    ) -> &mut Self {
        let (broker, topic, records) = (2, OUTPUT, records.to_vec());
        self.add(ServiceEvent::Produce { process, broker, topic, records, outcome, error: None })
    }

    pub fn reject(&mut self, process: ProcessId, topic: TopicId, record: RecordId) -> &mut Self {
        let (broker, records, outcome) = (2, vec![record], Outcome::Failed);
        let error = Some("MESSAGE_TOO_LARGE".into());
        self.fault(Action::RejectWrites, None)
            .add(ServiceEvent::Produce { process, broker, topic, records, outcome, error })
            .fault(Action::AcceptWrites, None)
    }

    pub fn commit(&mut self, process: ProcessId, offset: Offset) -> &mut Self {
        self.add_commit(process, offset, false)
    }

    pub fn commit_in_transaction(&mut self, process: ProcessId, offset: Offset) -> &mut Self {
        self.add_commit(process, offset, true).end_transaction(process, Decision::Commit)
    }

    pub fn add_commit(&mut self, process: ProcessId, offset: Offset, is_txn: bool) -> &mut Self {
        self.add(ServiceEvent::Commit {
            process,
            offsets: vec![(0, offset)],
            is_transactional: is_txn,
            is_unfenced: false,
            outcome: Outcome::Ok,
        })
    }

    pub fn end_transaction(&mut self, process: ProcessId, decision: Decision) -> &mut Self {
        self.settings.is_transactional = Some(true);
        self.add(ServiceEvent::EndTransaction { process, decision, outcome: Outcome::Ok })
    }

    pub fn fault(&mut self, action: Action, process: Option<ProcessId>) -> &mut Self {
        self.story.fault(action, &[], process);
        self
    }

    /// Kills `process`, and starts the next one.
    pub fn crash(&mut self, process: ProcessId) -> &mut Self {
        self.fault(Action::Crash, Some(process)).story.stop(process, Exit::Killed);
        self.start(process + 1)
    }

    pub fn heal(&mut self) -> &mut Self {
        self.story.event(Event::Proved { stage: Stage::Healed });
        self
    }

    /// Checks the history with these committed `outputs` and these `rows` in the final read.
    pub fn check(&self, outputs: &[RecordId], rows: &[RecordId]) -> Verdict {
        self.check_log(&to_slots(outputs), rows)
    }

    pub fn check_log(&self, output_log: &[Slot], rows: &[RecordId]) -> Verdict {
        let mut history = self.clone();
        history.add(ServiceEvent::Settings(self.settings.clone()));
        if !history.service().has_http_input {
            history.story.at(INPUT, 0).log(&self.input_log);
        }
        let logs = [(OUTPUT, output_log), (DEAD_LETTER, &to_slots(&self.dead_letters))];
        for (topic, log) in logs.into_iter().take(self.story.header.topics.len() - 1) {
            history.story.at(topic, 0).log(log);
        }
        for &record in rows {
            history.add(ServiceEvent::Row { record });
        }
        let verdict = history.story.finish_without(&self.unproved).verdict();
        for guarantee in Guarantee::ALL.into_iter().filter(|it| *it != Guarantee::ExactlyOnce) {
            let is_broken = verdict.status(guarantee) == Status::Broken;
            assert_eq!(verdict.diagnoses.contains_key(&guarantee), is_broken, "{verdict:#?}");
        }
        verdict
    }
}

fn to_slots(records: &[RecordId]) -> Vec<Slot> {
    records.iter().copied().map(Slot::Has).collect()
}

/// Asserts the cause of `guarantee`, and that its first evidence contains `expected_text`.
#[track_caller]
pub fn assert_cause(verdict: &Verdict, guarantee: Guarantee, cause: Cause, expected_text: &str) {
    let (_, finding) = verdict.causes(guarantee).next().unwrap_or_else(|| panic!("{verdict:#?}"));
    let sentence = &finding.evidence[0].sentence;
    println!("{cause}: {sentence}");
    assert_eq!(verdict.diagnoses[&guarantee].cause, cause, "{sentence}");
    assert!(sentence.contains(expected_text), "{sentence}");
}
