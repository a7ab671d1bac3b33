//! A sequence diagram of the history lines that prove one violation.

use std::collections::BTreeMap;

use askama::Template;

use crate::checker::Evidence;
use crate::history::{
    Action, Decision, Event, Exit, Header, Outcome, Partition, ProcessId, ServiceEvent, TopicId,
    Visibility,
};
use crate::report::{terminal, text};

const HEADER_HEIGHT: u32 = 40;
const LINE_HEIGHT: u32 = 15;
const ROW_GAP: u32 = 20;
/// The characters in a line of an arrow's label, and of a note, that fit a 360-pixel screen.
const ARROW_LABEL_WIDTH: usize = 30;
const NOTE_WIDTH: usize = 44;

/// Horizontal coordinates are percentages, so that text keeps its size at any width.
#[derive(Template)]
#[template(path = "sequence.svg", whitespace = "suppress")]
pub struct SequenceDiagram {
    description: String,
    /// The x coordinate, title and subtitle of each lifeline.
    lifelines: Vec<(f64, String, String)>,
    rows: Vec<Row>,
    height: u32,
}

struct Row {
    y: u32,
    height: u32,
    class: &'static str,
    /// The x coordinates of its tail and head. A row without an arrow is a note.
    arrow: Option<(f64, f64)>,
    label_x: f64,
    label_anchor: &'static str,
    lines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Participant {
    Harness,
    Process(ProcessId),
    Kafka,
}

struct Message {
    /// The sender and the receiver. A message without them is a note.
    route: Option<[Participant; 2]>,
    class: &'static str,
    label: String,
}

impl SequenceDiagram {
    /// Returns `None` if `evidence` cites no request. `harm` is the last note.
    pub fn new(
        header: &Header,
        evidence: &Evidence,
        process_names: &BTreeMap<ProcessId, String>,
        harm: String,
    ) -> Option<Self> {
        let builder = MessageBuilder { header, evidence };
        let events = evidence.proof.iter().map(|cited| &cited.entry.event);
        let mut messages: Vec<_> =
            events.filter_map(|event| builder.create_message(event)).collect();
        messages.push(Message { route: None, class: "harm", label: harm });
        let mut participants: Vec<_> = messages.iter().flat_map(|it| it.route).flatten().collect();
        participants.sort_unstable();
        participants.dedup();
        let get_x = |participant: Participant| {
            let index = participants.partition_point(|other| *other < participant);
            ((index as f64 + 0.5) / participants.len() as f64 * 1000.0).round() / 10.0
        };
        let create_lifeline = |participant: &Participant| {
            let (title, subtitle) = match participant {
                Participant::Harness => ("ackaudit".to_owned(), "input".to_owned()),
                Participant::Kafka => ("Kafka".to_owned(), String::new()),
                Participant::Process(id) => {
                    let name = process_names.get(id).map_or("service", String::as_str);
                    (text::plain(name), format!("process {id}"))
                }
            };
            (get_x(*participant), title, subtitle)
        };
        let (mut rows, mut y) = (Vec::new(), HEADER_HEIGHT);
        for message in &messages {
            let row = Row::new(message, message.route.map(|route| route.map(get_x)), y);
            y += row.height + ROW_GAP / 2;
            rows.push(row);
        }
        let lifelines: Vec<_> = participants.iter().map(create_lifeline).collect();
        let description = text::public(&evidence.sentence);
        (!lifelines.is_empty()).then_some(Self { description, lifelines, rows, height: y })
    }
}

impl Row {
    fn new(message: &Message, route: Option<[f64; 2]>, y: u32) -> Self {
        let (label_x, label_anchor, width) = match route {
            None => (50.0, "middle", NOTE_WIDTH),
            // The label starts at one end of the arrow, and extends to the side with more space.
            Some([from, to]) if from + to <= 100.0 => (from.min(to) + 1.5, "", ARROW_LABEL_WIDTH),
            Some([from, to]) => (from.max(to) - 1.5, "end", ARROW_LABEL_WIDTH),
        };
        let lines = terminal::split_lines(&text::public(&message.label), width);
        let height = lines.len() as u32 * LINE_HEIGHT + ROW_GAP / 2;
        let arrow = route.map(Into::into);
        Self { y, height, class: message.class, arrow, label_x, label_anchor, lines }
    }
}

struct MessageBuilder<'a> {
    header: &'a Header,
    evidence: &'a Evidence,
}

impl MessageBuilder<'_> {
    fn create_message(&self, event: &Event) -> Option<Message> {
        let is_http = self.header.service.as_ref().is_some_and(|service| service.has_http_input);
        let note = |class, label| Some(Message { route: None, class, label });
        let http_server = self.find_first_process().filter(|_| is_http);
        match *event {
            Event::Send { record, .. } => {
                let (receiver, verb) = match is_http {
                    true => (http_server, "POST"),
                    false => (Some(Participant::Kafka), "Produce"),
                };
                let route = receiver.map(|receiver| [Participant::Harness, receiver]);
                Some(Message { route, class: "request", label: format!("{verb} input {record}") })
            }
            Event::Ack { .. } if is_http => {
                let route = http_server.map(|server| [server, Participant::Harness]);
                Some(Message { route, class: "request", label: "2xx response".to_owned() })
            }
            Event::Ended { decision: Decision::Abort, .. } => {
                let route = Some([Participant::Harness, Participant::Kafka]);
                Some(Message { route, class: "request", label: "EndTxn: abort".to_owned() })
            }
            Event::Fault { action, process, ref detail, .. } => {
                note("fault", describe_fault(action, process, detail))
            }
            Event::Stop { process, how, .. } => {
                let verb = if how == Exit::Killed { "is killed" } else { "exits" };
                note("fault", format!("process {process} {verb}"))
            }
            Event::Stored { topic, partition, offset, state, .. } => {
                let state = if state == Visibility::Aborted { ", aborted" } else { "" };
                let topic = self.get_topic_role(topic);
                let position = format!("offset {offset} of {topic} partition {partition}");
                note("read", format!("final read: {position}{state}"))
            }
            Event::Service(ServiceEvent::Row { record }) => {
                note("read", format!("final read: a stored row for input {record}"))
            }
            Event::Service(ref event) => self.create_request(event),
            _ => None,
        }
    }

    fn create_request(&self, event: &ServiceEvent) -> Option<Message> {
        let (process, label, outcome, error) = match *event {
            ServiceEvent::Fetch { process, partition, first_offset, last_offset, .. } => {
                let offsets = match first_offset == last_offset {
                    true => format!("offset {first_offset}"),
                    false => format!("offsets {first_offset}–{last_offset}"),
                };
                let label = format!("Fetch response: {offsets} of partition {partition}");
                let route = Some([Participant::Kafka, Participant::Process(process)]);
                return Some(Message { route, class: "request", label });
            }
            ServiceEvent::OffsetReset { process, partition, offset } => {
                let label =
                    format!("no committed offset: Fetch partition {partition} from {offset}");
                (process, label, Outcome::Ok, None)
            }
            ServiceEvent::Produce { process, broker, topic, ref records, outcome, ref error } => {
                let own = self.evidence.records.iter().find(|record| records.contains(record));
                let ids = own.map_or_else(|| text::short_list(records), ToString::to_string);
                let label =
                    format!("Produce {} {ids} to broker {broker}", self.get_topic_role(topic));
                let discarded = (outcome == Outcome::Failed).then_some("never delivered");
                (process, label, outcome, error.as_deref().or(discarded))
            }
            ServiceEvent::Commit { process, ref offsets, is_transactional, outcome, .. } => {
                let api = if is_transactional { "TxnOffsetCommit" } else { "OffsetCommit" };
                let own = self.find_input_partition();
                let offsets = offsets.iter().filter(|(it, _)| own.is_none_or(|own| own == *it));
                let offsets =
                    offsets.map(|(partition, it)| format!("{it} for partition {partition}"));
                (process, format!("{api}: {}", text::list(offsets)), outcome, None)
            }
            ServiceEvent::EndTransaction { process, decision, outcome } => {
                let decision = if decision == Decision::Commit { "commit" } else { "abort" };
                (process, format!("EndTxn: {decision}"), outcome, None)
            }
            _ => return None,
        };
        let (class, label) = match outcome {
            Outcome::Ok => ("request", label),
            Outcome::Failed => ("failure", format!("{label}: {}", error.unwrap_or("failed"))),
            Outcome::Unknown => ("failure", format!("{label}: {}", error.unwrap_or("no response"))),
        };
        Some(Message {
            route: Some([Participant::Process(process), Participant::Kafka]),
            class,
            label,
        })
    }

    /// Returns the process that an HTTP input most likely reached: a `Send` does not name it.
    fn find_first_process(&self) -> Option<Participant> {
        let process = self.evidence.proof.iter().find_map(|cited| match cited.entry.event {
            Event::Service(ServiceEvent::Produce { process, .. }) => Some(process),
            Event::Fault { process, .. } => process,
            _ => None,
        });
        process.map(Participant::Process)
    }

    fn find_input_partition(&self) -> Option<Partition> {
        self.evidence.proof.iter().find_map(|cited| match cited.entry.event {
            Event::Ack { partition, .. }
            | Event::Service(ServiceEvent::Fetch { partition, .. }) => Some(partition),
            _ => None,
        })
    }

    fn get_topic_role(&self, topic: TopicId) -> &'static str {
        match self.header.topics.get(usize::from(topic)) {
            Some(topic) if topic.output => "output",
            _ if topic == 0 => "input",
            _ => "dead-letter",
        }
    }
}

fn describe_fault(action: Action, process: Option<ProcessId>, detail: &str) -> String {
    match process {
        _ if !detail.is_empty() => detail.to_owned(),
        Some(process) => format!("{action:?}: process {process}"),
        None => format!("{action:?}"),
    }
}
