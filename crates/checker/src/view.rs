//! What the logs held, as far as a history shows, and who put it there. Every rule starts here.

use super::facts::*;
use super::table::{Groups, Id, Table};
use crate::history::{Header, Product, Stage, TopicId, Visibility};

pub struct View<'a> {
    pub header: &'a Header,
    pub facts: &'a Facts,
    /// The spots of each partition, by offset.
    pub order: Groups<Log, Id<Spot>>,
    /// The send that put a record at a spot, where no other can have.
    pub sender: Table<Spot, Option<Id<Send>>>,
    /// Whether a spot was read, and holds what a `read_committed` consumer gets.
    pub seen: Table<Spot, bool>,
    /// A seen spot that a send filled.
    pub copy: Table<Send, Option<Id<Spot>>>,
    /// Whether a transaction was reported committed, or has a record that was seen.
    pub took_effect: Table<Txn, bool>,
    /// Topics whose every partition was read to its end.
    read_topics: Vec<bool>,
}

impl<'a> View<'a> {
    pub fn new(header: &'a Header, facts: &'a Facts) -> Self {
        let placed = facts.spots.iter().filter(|(_, spot)| spot.offset >= 0);
        let mut order = Groups::new(&facts.logs, placed.map(|(id, spot)| (spot.log, id)));
        order.sort_each_by_key(|spot| facts.spots[*spot].offset);
        let mut view = Self {
            header,
            facts,
            order,
            sender: facts.spots.column(None),
            seen: facts.spots.column(false),
            copy: facts.sends.column(None),
            took_effect: facts.txns.column(false),
            read_topics: read_topics(facts),
        };
        for (id, txn) in facts.txns.iter() {
            view.took_effect[id] = txn.fate == Fate::Committed;
        }
        for (record, _) in facts.records.iter() {
            view.attribute(record);
        }
        for (id, _) in facts.spots.iter().filter(|(_, spot)| spot.record.is_none()) {
            view.seen[id] = facts.state(id) == Some(Visibility::Committed);
        }
        view
    }

    fn attribute(&mut self, record: Id<Record>) {
        let facts = self.facts;
        let sends = facts.sends_of(record);
        let mut left = sends.clone().filter(|send| facts.sends[*send].left());
        let default = match (left.next(), left.next()) {
            (None, _) => facts.records[record].last_send,
            (only, None) => only,
            // Whichever of them it was, it should not be there.
            (latest, _) => latest.filter(|_| sends.clone().all(|send| self.doomed(send))),
        };
        let plain = sends.clone().all(|send| facts.sends[send].txn.is_none());
        for spot in facts.spots_of(record) {
            let ack = facts.spots[spot].ack.map(|ack| &facts.acks[ack]);
            let sender = ack.filter(|ack| ack.certain).map(|ack| ack.send).or(default);
            let txn = sender.and_then(|send| facts.sends[send].txn);
            let committed = plain || txn.is_some_and(|txn| facts.txns[txn].fate == Fate::Committed);
            self.sender[spot] = sender;
            self.seen[spot] = match facts.state(spot) {
                Some(state) => state == Visibility::Committed,
                // A live reader may be `read_uncommitted`, and the final read overrules it.
                None => {
                    facts.spots[spot].first_poll.is_some()
                        && (committed || self.header.imported)
                        && !self.covered(spot)
                }
            };
            if let Some(send) = sender.filter(|_| self.seen[spot]) {
                self.copy[send] = Some(spot);
                if let Some(txn) = txn {
                    self.took_effect[txn] = true;
                }
            }
        }
    }

    /// Whether the final read would have found this spot, which a shortened log no longer has.
    fn covered(&self, spot: Id<Spot>) -> bool {
        let Spot { log, offset, .. } = self.facts.spots[spot];
        self.read_whole(log) || self.facts.logs[log].end.is_some_and(|end| offset < end.read_to)
    }

    /// Whether a send certainly must not be visible.
    pub fn doomed(&self, send: Id<Send>) -> bool {
        let send = &self.facts.sends[send];
        !send.left() || send.txn.is_some_and(|txn| self.facts.txns[txn].fate.cannot_commit())
    }

    /// Whether the client reported a send as delivered.
    pub fn delivered(&self, send: Id<Send>) -> bool {
        let send = &self.facts.sends[send];
        match (send.txn, send.reply) {
            (_, Reply::Failed(_) | Reply::NeverLeft(_)) | (None, Reply::Awaited) => false,
            (None, Reply::Acked(_)) => true,
            (Some(txn), _) => self.facts.txns[txn].fate == Fate::Committed,
        }
    }

    /// Whether a spot is part of its partition's committed order. With no final read to go by, an
    /// imported history's acknowledgements are taken at their word.
    pub fn in_log(&self, spot: Id<Spot>) -> bool {
        let acknowledged = || {
            let send = self.facts.spots[spot].ack.map(|ack| self.facts.acks[ack].send);
            let txn = |send| self.facts.sends[send].txn;
            send.is_some_and(|send| {
                !self.doomed(send) && txn(send).is_none_or(|txn| self.took_effect[txn])
            })
        };
        self.facts.spots[spot].offset >= 0
            && (self.seen[spot] || self.header.imported && acknowledged())
    }

    /// The committed copies of a record, the latest to be mentioned first.
    pub fn copies(&self, record: Id<Record>) -> impl Iterator<Item = Id<Spot>> + Clone {
        self.facts.spots_of(record).filter(|spot| self.in_log(*spot))
    }

    pub fn has_copy_in_state(&self, record: Id<Record>, state: Visibility) -> bool {
        self.facts.spots_of(record).any(|spot| self.facts.state(spot) == Some(state))
    }

    /// The claims on each offset of a partition, ascending.
    pub fn offsets(&self, log: Id<Log>) -> impl Iterator<Item = &[Id<Spot>]> {
        let spots = &self.facts.spots;
        self.order[log].chunk_by(|a, b| spots[*a].offset == spots[*b].offset)
    }

    pub fn contested_offsets(&self, log: Id<Log>) -> impl Iterator<Item = &[Id<Spot>]> {
        self.offsets(log).filter(|claims| claims.len() > 1)
    }

    pub fn is_output(&self, topic: TopicId) -> bool {
        self.header.topics.get(usize::from(topic)).is_some_and(|topic| topic.output)
    }

    pub fn get_dead_letter_topic(&self) -> Option<TopicId> {
        self.header.service.as_ref()?.dead_letter_topic
    }

    /// Returns false for the topic that only labels the HTTP input of a service.
    pub fn has_log(&self, topic: TopicId) -> bool {
        topic != 0 || !self.header.service.as_ref().is_some_and(|service| service.has_http_input)
    }

    /// Whether delivery is judged on what the application made of this topic's records.
    pub fn is_input(&self, topic: TopicId) -> bool {
        self.header.result != Product::Records && !self.is_output(topic)
    }

    /// The records in output topics, or in input topics, that share an id with `record`.
    pub fn namesakes(&self, record: Id<Record>, output: bool) -> impl Iterator<Item = Id<Record>> {
        let id = self.facts.records[record].id;
        let topics = (0..=TopicId::MAX).zip(&self.header.topics);
        topics
            .filter(move |(index, topic)| {
                topic.output == output && Some(*index) != self.get_dead_letter_topic()
            })
            .filter_map(move |(topic, _)| self.facts.record_ids.get(topic, id))
    }

    /// Whether the final read has every record that a healed cluster holds in this partition.
    pub fn read_whole(&self, log: Id<Log>) -> bool {
        self.facts.logs[log].end.is_some_and(LogEnd::reached) && self.facts.proved(Stage::Healed)
    }

    pub fn read_whole_topic(&self, topic: TopicId) -> bool {
        self.read_topics.get(usize::from(topic)) == Some(&true)
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.header.settings.get(key).map(String::as_str)
    }

    /// The earliest read of a spot or, failing that, its acknowledgement.
    pub fn witness(&self, spot: Id<Spot>) -> Option<Seq> {
        let (facts, spot) = (self.facts, &self.facts.spots[spot]);
        let poll = spot.first_poll.map(|poll| facts.polls[poll].seq);
        let stored = spot.stored.map(|stored| facts.stored[stored].seq);
        poll.or(stored).or(spot.ack.map(|ack| facts.acks[ack].seq))
    }

    /// The final read of a spot or, failing that, whatever else speaks for it.
    pub fn final_witness(&self, spot: Id<Spot>) -> Option<Seq> {
        let stored = self.facts.spots[spot].stored;
        stored.map(|stored| self.facts.stored[stored].seq).or(self.witness(spot))
    }
}

/// Only `ReadBack` says that a topic has no partitions besides those that the history names.
fn read_topics(facts: &Facts) -> Vec<bool> {
    let mut read = Vec::new();
    if facts.proved(Stage::Healed) && facts.proved(Stage::ReadBack) {
        for log in facts.logs.rows() {
            let topic = usize::from(log.topic);
            read.resize(read.len().max(topic + 1), None);
            *read[topic].get_or_insert(true) &= log.end.is_some_and(LogEnd::reached);
        }
    }
    read.into_iter().map(|topic| topic == Some(true)).collect()
}
