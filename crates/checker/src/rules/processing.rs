//! `unprocessed` and `reprocessed`: an input with no effect or output, or with several.

use rustc_hash::FxHashMap;

use crate::facts::*;
use crate::findings::{Draft, Findings};
use crate::history::{Guarantee, Offset, Product, Stage, TopicId, Visibility};
use crate::table::{Groups, Id, Table};
use crate::view::View;
use crate::words::{counted, times};
use crate::{Anomaly, causes};

/// What the application made of each input.
pub struct Products<'a> {
    /// The database's rows or, if it was never read, the effects reported on the way.
    effects: &'a Table<Handling>,
    by_record: Groups<Record, Id<Handling>>,
    has_output: Table<Record, bool>,
    /// Whether every row or output that exists was read.
    complete: bool,
}

impl<'a> Products<'a> {
    pub fn new(view: &View<'a>) -> Self {
        let facts = view.facts;
        let read_back = facts.proved(Stage::ReadBack);
        let unread = facts.rows.rows().is_empty() && !read_back;
        let effects = if unread { &facts.effects } else { &facts.rows };
        let written = effects.iter().filter(|(_, effect)| !effect.absorbed);
        let by_record = Groups::new(&facts.records, written.map(|(id, row)| (row.record, id)));

        let mut has_output = facts.records.column(false);
        for (id, _) in facts.records.iter().filter(|(_, record)| view.is_output(record.topic)) {
            if view.copies(id).next().is_some() {
                view.namesakes(id, false).for_each(|input| has_output[input] = true);
            }
        }
        let topics = (0..=TopicId::MAX).take(view.header.topics.len());
        let mut outputs = topics.filter(|topic| view.is_output(*topic));
        let complete = read_back && outputs.all(|topic| view.read_whole_topic(topic));
        Self { effects, by_record, has_output, complete }
    }

    pub fn any(&self, input: Id<Record>) -> bool {
        self.has_output[input] || !self.by_record[input].is_empty()
    }

    pub fn certainly_none(&self, view: &View, input: Id<Record>) -> bool {
        let pending = |output| view.has_copy_in_state(output, Visibility::Open);
        self.complete && !self.any(input) && !view.namesakes(input, true).any(pending)
    }
}

pub fn reprocessed(view: &View, products: &Products, findings: &mut Findings) {
    for (id, record) in view.facts.records.iter() {
        if let [first, second, more @ ..] = &products.by_record[id] {
            let (first, second) = (&products.effects[*first], &products.effects[*second]);
            findings.add(Anomaly::Reprocessed, &[id], || {
                let (name, count) = (view.record(id), times(2 + more.len()));
                let (one, other) = (view.process(first.process), view.process(second.process));
                let by = if one == other { one } else { format!("{one} and by {other}") };
                Draft::new(format!("{name} took effect {count}, by {by}"))
                    .citing([first.seq, second.seq])
                    .then("; ", causes::of_second_effect(view, first, second))
            });
        }
        if view.is_output(record.topic) && view.copies(id).nth(1).is_some() {
            findings.add(Anomaly::Reprocessed, &[id], || {
                let (copies, first_two) = causes::copies(view, id);
                copies.then("; ", causes::of_second_output(view, id, first_two))
            });
        }
    }
}

pub fn unprocessed(view: &View, products: &Products, findings: &mut Findings) {
    let facts = view.facts;
    if view.header.result == Product::Records {
        return;
    }
    let progress = Progress::new(view, products);
    let (mut waiting, mut first_waiting) = (0, None);
    for (id, _) in facts.records.iter().filter(|(_, record)| view.is_input(record.topic)) {
        let Some(spot) = view.copies(id).last().filter(|_| !products.any(id)) else { continue };
        let passed = view.copies(id).all(|copy| progress.past(view, copy).is_some());
        if !(passed && products.certainly_none(view, id)) {
            waiting += 1;
            first_waiting.get_or_insert(spot);
            continue;
        }
        findings.add(Anomaly::Unprocessed, &[id], || {
            let (name, place, product) = (view.record(id), view.place(spot), product_name(view));
            Draft::new(format!("{name}, at {place}, has no {product}"))
                .citing([view.final_witness(spot)])
                .then(", though ", progress.past(view, spot).map(|past| past.describe(view)))
                .then("; ", causes::of_skip(view, spot))
        });
    }
    if let Some(spot) = first_waiting.filter(|_| products.complete) {
        let (count, product) = (counted(waiting, "record"), product_name(view));
        let (first, place) = (view.content(spot), view.place(spot));
        let reason = format!(
            "the group may yet come to {count} with no {product}, such as {first} at {place}"
        );
        findings.doubt(Some(Guarantee::AtLeastOnce), reason);
    }
}

fn product_name(view: &View) -> &'static str {
    if view.header.result == Product::Outputs { "committed output" } else { "effect" }
}

/// How the group is known to have left a record behind.
#[derive(Clone, Copy)]
enum Past {
    GroupOffset(Seq, Offset),
    Handled(Id<Spot>),
}

impl Past {
    fn describe(self, view: &View) -> Draft {
        match self {
            Self::GroupOffset(seq, offset) => {
                Draft::new(format!("the group has moved on to offset {offset}")).citing([seq])
            }
            Self::Handled(spot) => {
                let (later, offset) = (view.content(spot), view.facts.spots[spot].offset);
                Draft::new(format!("the group went on to {later} at offset {offset}"))
                    .citing([view.final_witness(spot)])
            }
        }
    }
}

struct Progress {
    /// The last input of each partition that has a product, and is its record's only copy.
    last_handled: Table<Log, Option<Id<Spot>>>,
    /// Inputs that a member polled, and may still have been working on during the final read.
    held: Table<Spot, bool>,
    /// Whether the history shows what the members polled. It does not for a program under test.
    members_known: bool,
}

impl Progress {
    fn new(view: &View, products: &Products) -> Self {
        let facts = view.facts;
        let mut last_handled = facts.logs.column(None);
        for (log, _) in facts.logs.iter() {
            last_handled[log] = view.order[log].iter().copied().rfind(|spot| {
                let alone = |record| products.any(record) && view.copies(record).nth(1).is_none();
                view.in_log(*spot) && facts.spots[*spot].record.is_some_and(alone)
            });
        }
        let members_known = facts.application_polls().next().is_some();
        Self { last_handled, held: held(view), members_known }
    }

    fn past(&self, view: &View, spot: Id<Spot>) -> Option<Past> {
        let facts = view.facts;
        let Spot { log, offset, .. } = facts.spots[spot];
        // A group that has not caught up may restart from its offset, and go over this again.
        let caught_up = facts.proved(Stage::CaughtUp);
        let committed = facts.logs[log]
            .group_offset
            .filter(|(_, next)| *next > offset && (self.members_known || caught_up))
            .map(|(seq, next)| Past::GroupOffset(seq, next));
        let handled = self.last_handled[log]
            .filter(|later| caught_up && facts.spots[*later].offset > offset)
            .map(Past::Handled);
        committed.or(handled).filter(|_| !self.held[spot])
    }
}

/// A member works through a partition in order, so it holds a record that it polled until it stops
/// or finishes a later one.
fn held(view: &View) -> Table<Spot, bool> {
    let facts = view.facts;
    let before_final_read = |seq: Seq| facts.final_read.is_none_or(|read| seq < read);
    let mut finished: FxHashMap<(Id<Process>, Id<Log>), (Seq, Offset)> = FxHashMap::default();
    for effect in facts.effects.rows().iter().filter(|effect| before_final_read(effect.seq)) {
        if let Some(log) = facts.log(facts.records[effect.record].topic, effect.partition) {
            finished.insert((effect.process, log), (effect.seq, effect.offset));
        }
    }
    for (id, send) in facts.sends.iter() {
        if view.is_output(facts.records[send.record].topic) && view.copy[id].is_some() {
            let inputs = view.namesakes(send.record, false).flat_map(|input| view.copies(input));
            if let Some(input) = inputs.take(2).last().map(|spot| &facts.spots[spot]) {
                finished.insert((send.process, input.log), (send.seq, input.offset));
            }
        }
    }
    let mut held = facts.spots.column(false);
    for (_, poll) in facts.application_polls() {
        let Spot { log, offset, .. } = facts.spots[poll.spot];
        let stopped = facts.processes[poll.process].stopped;
        let moved_on = finished.get(&(poll.process, log));
        held[poll.spot] |= !stopped.is_some_and(|(seq, _)| before_final_read(seq))
            && !moved_on.is_some_and(|(seq, later)| *seq > poll.seq && *later > offset);
    }
    held
}
