//! Reads from a history the facts that some claims turn on.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalogue::claims::Fact;
use crate::checker::Tally;
use crate::history::{
    Action, Event, NodeId, Partition, ProcessId, RecordId, TopicId, TxnId, Visibility,
};

/// Watches a history go by. A fact is absent if the trial never put it to the test.
#[derive(Default)]
pub(super) struct Facts {
    found: BTreeMap<Fact, bool>,
    leaders: BTreeMap<(TopicId, Partition), Option<NodeId>>,
    pause: Option<Pause>,
    transactional_ids: BTreeMap<ProcessId, String>,
    /// Transactions that have begun, and that nobody has asked to end.
    open: BTreeMap<TxnId, ProcessId>,
    interrupted: FxHashSet<TxnId>,
    /// The transaction that sent a record, or `None` if several did, since then a stored copy
    /// could belong to any of them.
    senders: FxHashMap<(TopicId, RecordId), Option<TxnId>>,
}

/// A follower that is paused now.
struct Pause {
    follower: NodeId,
    dropped: bool,
    sent: FxHashSet<(TopicId, RecordId)>,
    acknowledged: bool,
}

impl Facts {
    pub fn observe(&mut self, event: &Event) {
        self.observe_replication(event);
        self.observe_transactions(event);
    }

    pub fn finish(mut self, tally: &Tally) -> BTreeMap<Fact, bool> {
        if tally.transactions_aborted > 0 {
            self.record(Fact::AbortsLeaveNothing, tally.aborted_records == 0);
        }
        if tally.producer_ids_kept + tally.producer_ids_changed > 0 {
            self.record(Fact::ProducerIdKept, tally.producer_ids_changed == 0);
        }
        self.found
    }

    /// One counterexample outweighs any number of examples.
    fn record(&mut self, fact: Fact, held: bool) {
        *self.found.entry(fact).or_insert(true) &= held;
    }

    fn observe_replication(&mut self, event: &Event) {
        match (event, &mut self.pause) {
            (Event::Leadership { topic, partition, leader, isr, .. }, pause) => {
                self.leaders.insert((*topic, *partition), *leader);
                if let Some(pause) = pause {
                    pause.dropped |= !isr.contains(&pause.follower);
                }
            }
            (Event::Fault { action: Action::Pause, nodes, .. }, None) => {
                if let [follower] = nodes[..]
                    && !self.leaders.is_empty()
                    && self.leaders.values().all(|leader| *leader != Some(follower))
                {
                    let sent = FxHashSet::default();
                    self.pause =
                        Some(Pause { follower, dropped: false, sent, acknowledged: false });
                }
            }
            (Event::Send { topic, record, .. }, Some(pause)) => {
                pause.sent.insert((*topic, *record));
            }
            (Event::Ack { topic, record, .. }, Some(pause)) => {
                pause.acknowledged |= pause.sent.contains(&(*topic, *record));
            }
            (Event::Fault { action: Action::Resume, nodes, .. }, Some(pause))
                if nodes.contains(&pause.follower) =>
            {
                let (dropped, acknowledged) = (pause.dropped, pause.acknowledged);
                self.record(Fact::FollowerDropped, dropped);
                self.record(Fact::WritesGoOn, acknowledged);
                self.pause = None;
            }
            _ => {}
        }
    }

    fn observe_transactions(&mut self, event: &Event) {
        match event {
            Event::Start { process, transactional_id: Some(id), .. } => {
                self.transactional_ids.insert(*process, id.clone());
            }
            Event::Begin { process, txn } => {
                self.open.insert(*txn, *process);
            }
            Event::End { txn, .. } => {
                self.open.remove(txn);
            }
            Event::Send { topic, record, txn: Some(txn), .. } => {
                let sender = self.senders.entry((*topic, *record)).or_insert(Some(*txn));
                sender.take_if(|first| first != txn);
            }
            Event::Fault {
                action: Action::Crash | Action::Stall | Action::Usurp,
                process: Some(struck),
                ..
            } => {
                let id = self.transactional_ids.get(struck);
                let shares_id = |owner| self.transactional_ids.get(owner) == id;
                let open = self.open.iter().filter(|(_, owner)| shares_id(*owner));
                self.interrupted.extend(open.map(|(txn, _)| *txn));
            }
            Event::Stored { topic, record: Some(record), state, .. } => {
                let sender = self.senders.get(&(*topic, *record)).copied().flatten();
                if sender.is_some_and(|txn| self.interrupted.contains(&txn)) {
                    self.record(Fact::RolledBack, *state == Visibility::Aborted);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::Entry;

    /// The facts of a history, given as its events.
    fn facts(events: &[&str], tally: &Tally) -> Vec<(Fact, bool)> {
        let mut facts = Facts::default();
        for event in events {
            let entry: Entry = serde_json::from_str(&format!(r#"{{"t":0,{event}}}"#)).unwrap();
            facts.observe(&entry.event);
        }
        facts.finish(tally).into_iter().collect()
    }

    const LED: &str = r#""leadership":{"topic":0,"partition":0,"leader":1,"epoch":0,"isr":[1,2]}"#;
    const SEND: &str = r#""send":{"process":1,"record":1,"topic":0,"txn":1}"#;

    #[test]
    fn writes_go_on_only_if_one_is_sent_and_acknowledged_during_the_pause() {
        let pause = r#""fault":{"action":"pause","nodes":[2],"detail":""}"#;
        let (resume, shrunk) = (&pause.replace("pause", "resume"), &LED.replace("1,2", "1"));
        let ack = r#""ack":{"process":1,"record":1,"topic":0,"partition":0}"#;
        let of = |events: &[&str]| facts(events, &Tally::default());
        let both = |dropped, on| [(Fact::FollowerDropped, dropped), (Fact::WritesGoOn, on)];
        assert_eq!(of(&[LED, pause, SEND, shrunk, ack, resume]), both(true, true));
        assert_eq!(of(&[LED, SEND, pause, ack, shrunk, resume]), both(true, false));
        assert_eq!(of(&[LED, pause, SEND, resume, shrunk, ack]), both(false, false));
        // A paused leader says nothing about followers.
        assert_eq!(of(&[LED, &pause.replace('2', "1"), &resume.replace('2', "1")]), []);
    }

    #[test]
    fn only_a_transaction_that_was_open_at_the_fault_must_be_rolled_back() {
        let begin = r#""begin":{"process":1,"txn":1}"#;
        let end = r#""end":{"process":1,"txn":1,"decision":"commit"}"#;
        let stall = r#""fault":{"action":"stall","process":1,"detail":""}"#;
        let aborted =
            r#""stored":{"topic":0,"partition":0,"offset":0,"record":1,"state":"aborted"}"#;
        let committed = &aborted.replace("aborted", "committed");
        let of = |events: &[&str]| facts(events, &Tally::default());
        assert_eq!(of(&[begin, SEND, stall, end, aborted]), [(Fact::RolledBack, true)]);
        assert_eq!(of(&[begin, SEND, stall, end, committed]), [(Fact::RolledBack, false)]);
        assert_eq!(of(&[begin, SEND, end, stall, committed]), []);
    }

    #[test]
    fn one_counterexample_in_the_tally_breaks_a_fact() {
        let tally = Tally {
            transactions_aborted: 3,
            aborted_records: 1,
            producer_ids_kept: 2,
            ..Tally::default()
        };
        assert_eq!(
            facts(&[], &tally),
            [(Fact::AbortsLeaveNothing, false), (Fact::ProducerIdKept, true)]
        );
    }
}
