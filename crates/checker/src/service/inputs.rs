//! Each input of a service, what the service owes for it, and the results that the final read found.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::facts::{Facts, Record, Seq};
use crate::history::{
    Event, Offset, Partition, RecordId, ServiceEvent, ServiceHeader, Stage, TopicId, Visibility,
};
use crate::table::Id;
use crate::view::View;

pub const INPUT_TOPIC: TopicId = 0;

/// Where a service writes results. Each is judged separately.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Topic,
    Store,
}

impl Sink {
    pub fn name(self) -> &'static str {
        match self {
            Self::Topic => "the output topic",
            Self::Store => "the store",
        }
    }

    pub fn result_noun(self) -> &'static str {
        match self {
            Self::Topic => "output record",
            Self::Store => "stored row",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
    /// Must have exactly `outputs_per_input` results in each sink.
    Owed,
    /// Padding, or of unknown outcome: may have up to `outputs_per_input` results.
    Optional,
    Filtered,
    Aborted,
}

/// The `Stored` or `Row` entries of one input.
type Results = SmallVec<[Seq; 2]>;

pub struct Input {
    pub record: Id<Record>,
    pub id: RecordId,
    pub kind: InputKind,
    pub key: Option<u64>,
    /// The first `Send`.
    pub sent: Seq,
    pub acknowledged: Option<Seq>,
    /// The lowest offset of the input in the final read or, failing that, in an acknowledgement.
    pub position: Option<(Partition, Offset)>,
    pub dead_letter: Option<Seq>,
    /// An output or a dead letter is in a transaction that has no marker yet.
    pub has_open_result: bool,
    outputs: Results,
    rows: Results,
}

impl Input {
    pub fn get_results(&self, sink: Sink) -> &[Seq] {
        match sink {
            Sink::Topic => &self.outputs,
            Sink::Store => &self.rows,
        }
    }

    pub fn has_result(&self) -> bool {
        !self.outputs.is_empty() || !self.rows.is_empty()
    }
}

pub struct Inputs {
    /// In the order of their first sends.
    inputs: Vec<Input>,
    pub sinks: Vec<Sink>,
    pub output_topic: Option<TopicId>,
    pub outputs_per_input: usize,
    /// The service will write no further result, and the final read has all that it wrote.
    pub is_final: bool,
}

impl Inputs {
    pub fn new(view: &View, service: &ServiceHeader) -> Self {
        let facts = view.facts;
        let topics = (0..=TopicId::MAX).take(view.header.topics.len());
        let output_topic = topics.into_iter().find(|topic| view.is_output(*topic));
        let mut reader = InputReader::new(view, service, output_topic);
        let records = facts.records.iter().filter(|(_, record)| record.topic == INPUT_TOPIC);
        let inputs = records.filter_map(|(record, _)| reader.read_input(record)).collect();
        let sinks = [output_topic.map(|_| Sink::Topic), service.has_store.then_some(Sink::Store)];
        let mut result_topics = output_topic.into_iter().chain(service.dead_letter_topic);
        let is_final = facts.proved(Stage::CaughtUp)
            && facts.proved(Stage::ReadBack)
            && result_topics.all(|topic| view.read_whole_topic(topic))
            && !facts.notes.iter().any(|(_, event)| matches!(event, Event::NoProgress { .. }));
        Self {
            inputs,
            sinks: sinks.into_iter().flatten().collect(),
            output_topic,
            outputs_per_input: service.outputs_per_input.max(1) as usize,
            is_final,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Input> + Clone {
        self.inputs.iter()
    }
}

struct InputReader<'a> {
    view: &'a View<'a>,
    service: &'a ServiceHeader,
    output_topic: Option<TopicId>,
    filtered: FxHashSet<RecordId>,
    padding: FxHashSet<RecordId>,
    rows: FxHashMap<RecordId, Results>,
}

impl<'a> InputReader<'a> {
    fn new(view: &'a View, service: &'a ServiceHeader, output_topic: Option<TopicId>) -> Self {
        let (filtered, padding, rows) = Default::default();
        let mut reader = Self { view, service, output_topic, filtered, padding, rows };
        // Rows from an `output.command` that failed are not evidence.
        let has_rows = service.has_store && view.facts.proved(Stage::ReadBack);
        for (seq, event) in &view.facts.notes {
            match *event {
                Event::Service(ServiceEvent::Filtered { record }) => {
                    reader.filtered.insert(record);
                }
                Event::Service(ServiceEvent::Padding { record }) => {
                    reader.padding.insert(record);
                }
                Event::Service(ServiceEvent::Row { record }) if has_rows => {
                    reader.rows.entry(record).or_default().push(*seq);
                }
                _ => {}
            }
        }
        reader
    }

    /// Returns `None` for a record of the input topic that the harness did not send.
    fn read_input(&mut self, record: Id<Record>) -> Option<Input> {
        let (view, facts) = (self.view, self.view.facts);
        let id = facts.records[record].id;
        let first_send = &facts.sends[facts.records[record].first_send?];
        let find = |topic, state| find_stored(facts, topic, id, state);
        let dead_letter_topic = self.service.dead_letter_topic;
        let acks = facts.sends_of(record).filter_map(|send| facts.ack_of(send));
        let spots = facts.spots_of(record).map(|spot| &facts.spots[spot]);
        let spot = spots.min_by_key(|spot| (spot.stored.is_none(), spot.offset));
        let mut input = Input {
            record,
            id,
            kind: InputKind::Optional,
            key: first_send.key.map(|key| facts.keys[key].0),
            sent: first_send.seq,
            acknowledged: acks.map(|ack| ack.seq).min(),
            position: spot.map(|spot| (facts.logs[spot.log].partition, spot.offset)),
            dead_letter: find(dead_letter_topic, Visibility::Committed).first().copied(),
            has_open_result: [self.output_topic, dead_letter_topic]
                .into_iter()
                .any(|topic| !find(topic, Visibility::Open).is_empty()),
            outputs: find(self.output_topic, Visibility::Committed),
            rows: self.rows.remove(&id).unwrap_or_default(),
        };
        let is_aborted = |send| facts.sends[send].txn.is_some() && view.doomed(send);
        let is_delivered = facts.sends_of(record).any(|send| view.delivered(send));
        if facts.sends_of(record).all(is_aborted) && view.copies(record).next().is_none() {
            input.kind = InputKind::Aborted;
        } else if self.filtered.contains(&id) {
            input.kind = InputKind::Filtered;
        } else if !self.padding.contains(&id)
            && (is_delivered || self.service.has_http_input && input.has_result())
        {
            input.kind = InputKind::Owed;
        }
        Some(input)
    }
}

/// Returns the `Stored` entries of `id` in `topic` that have `state`, in the order of their lines.
pub fn find_stored(
    facts: &Facts,
    topic: Option<TopicId>,
    id: RecordId,
    state: Visibility,
) -> Results {
    let record = topic.and_then(|topic| facts.record_ids.get(topic, id));
    let spots = record.into_iter().flat_map(|record| facts.spots_of(record));
    let stored = spots.filter_map(|spot| Some(&facts.stored[facts.spots[spot].stored?]));
    let mut results: Results =
        stored.filter(|stored| stored.state == state).map(|stored| stored.seq).collect();
    results.sort_unstable();
    results
}
