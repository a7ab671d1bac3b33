//! Changes that might win what an audit found broken. Trials decide which of them are offered.

use std::fmt;

use super::assumption::Commit;
use super::part::Part;
use super::setup::Setup;
use super::subject::Subject;
use crate::catalogue::{ClientName, Inbox, Setting};
use crate::client::Side;
use crate::history::Guarantee;

const IN_FLIGHT: &str = "max.in.flight.requests.per.connection";
const UNLIMITED_RETRIES: &str = "2147483647";
/// The Java client's default, which is the shorter of the two.
const DELIVERY_TIMEOUT: &str = "120000";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Guarantee(Guarantee),
    /// An application that ignores a failed send loses the record, whatever Kafka guarantees.
    NoFailedSends,
}

impl fmt::Display for Goal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Goal::Guarantee(guarantee) => guarantee.fmt(formatter),
            Goal::NoFailedSends => formatter.pad("no-failed-sends"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Client(Side, &'static str, &'static str),
    /// Removes a setting of the producer.
    Remove(&'static str),
    Topic(&'static str, &'static str),
    Commit(Commit),
    Inbox,
}

impl Change {
    pub fn apply(self, setup: &mut Setup) {
        let setting = |value: &str| Setting { value: value.to_owned(), place: "advice".to_owned() };
        match self {
            Change::Client(side, key, value) => {
                setup.given.entry(side).or_default().insert(key.to_owned(), setting(value));
            }
            Change::Topic(key, value) => drop(setup.topic.insert(key.to_owned(), setting(value))),
            Change::Remove(key) => drop(setup.given.entry(Side::Producer).or_default().remove(key)),
            Change::Commit(commit) => setup.commit = commit,
            Change::Inbox => setup.inbox = Inbox::Id,
        }
    }

    pub fn is_in_file(self) -> bool {
        matches!(self, Change::Client(..))
    }

    /// A line for the file, or a sentence where the change is not the file's to make.
    pub fn spell(self, subject: &Subject) -> String {
        match self {
            Change::Client(side, key, value) => subject.config.spell(side, key, value),
            Change::Remove(key) => format!("remove {key}"),
            Change::Topic("replicas", value) => {
                format!("on the topic: a replication factor of {value}")
            }
            Change::Topic(key, value) => format!("on the topic: {key}={value}"),
            Change::Commit(commit) => format!("in the code: it {}", commit.habit()),
            Change::Inbox => "in the code: an inbox, which saves each message's id in the same \
                database transaction as its effect, and skips ids that it has"
                .to_owned(),
        }
    }
}

/// Sets of changes to try for `goal`, the smallest first.
pub fn candidates(subject: &Subject, part: Part, goal: Goal) -> Vec<Vec<Change>> {
    let now = Current(subject);
    let ladder = match part {
        Part::Producer => now.for_producer(goal),
        Part::Partitioner => vec![now.hash_keys()],
        Part::Consumer => now.add_offset_reset(now.for_consumer(goal), goal),
        Part::Reader => vec![now.set(Side::Consumer, "isolation.level", "read_committed")],
    };
    let mut candidates: Vec<Vec<Change>> = Vec::new();
    for steps in ladder {
        let mut changes = Vec::new();
        for change in steps {
            changes.extend((!changes.contains(&change)).then_some(change));
        }
        if !changes.is_empty() && !candidates.contains(&changes) {
            candidates.push(changes);
        }
    }
    candidates.sort_by_key(Vec::len);
    candidates
}

/// Each method gives only the changes that the subject does not have already.
struct Current<'a>(&'a Subject);

impl Current<'_> {
    fn for_producer(&self, goal: Goal) -> Vec<Vec<Change>> {
        let set = |key, value| self.set(Side::Producer, key, value);
        let (acks, topic, one) = (set("acks", "all"), self.safe_topic(), set(IN_FLIGHT, "1"));
        if self.0.setup.is_transactional() {
            return vec![topic];
        }
        let patient = [
            self.raise("retries", UNLIMITED_RETRIES),
            self.raise("delivery.timeout.ms", DELIVERY_TIMEOUT),
        ];
        let exact = [self.idempotent(false), one.clone()].concat();
        match goal {
            Goal::Guarantee(Guarantee::AtLeastOnce) => {
                vec![acks.clone(), [acks, topic.clone()].concat(), [exact, topic].concat()]
            }
            Goal::Guarantee(Guarantee::AtMostOnce) => vec![self.idempotent(true), exact],
            Goal::Guarantee(Guarantee::Ordered) => vec![self.idempotent(true), one, exact],
            Goal::Guarantee(_) => vec![[acks, topic].concat()],
            Goal::NoFailedSends => {
                let both = patient.concat();
                patient.into_iter().chain([both.clone(), [both, exact].concat()]).collect()
            }
        }
    }

    fn for_consumer(&self, goal: Goal) -> Vec<Vec<Change>> {
        let set = |key, value| self.set(Side::Consumer, key, value);
        let (manual, topic) = (set("enable.auto.commit", "false"), self.safe_topic());
        if self.0.setup.commit == Commit::Transaction {
            let stable = set("isolation.level", "read_committed");
            return vec![
                manual.clone(),
                stable.clone(),
                topic.clone(),
                [manual, stable, topic].concat(),
            ];
        }
        let commit = |commit| (self.0.setup.commit != commit).then_some(Change::Commit(commit));
        let is_careful = [Commit::After, Commit::AfterBatch].contains(&self.0.setup.commit);
        let after =
            [manual, commit(Commit::After).filter(|_| !is_careful).into_iter().collect()].concat();
        let inbox = Vec::from_iter((self.0.setup.inbox != Inbox::Id).then_some(Change::Inbox));
        match goal {
            Goal::Guarantee(Guarantee::AtLeastOnce) => {
                let mut ladder = Vec::new();
                if self.0.config.client == ClientName::Librdkafka
                    && self.0.setup.commit == Commit::Auto
                {
                    let store = set("enable.auto.offset.store", "false");
                    ladder.push(store.into_iter().chain(commit(Commit::Store)).collect());
                }
                ladder.extend([after.clone(), topic.clone(), [after, topic].concat()]);
                ladder
            }
            Goal::Guarantee(Guarantee::AtMostOnce) => vec![inbox],
            _ => vec![topic],
        }
    }

    /// Replaces `latest` with `earliest`: alone, and in each set of changes of `ladder`.
    fn add_offset_reset(&self, ladder: Vec<Vec<Change>>, goal: Goal) -> Vec<Vec<Change>> {
        let is_latest = self.value(Side::Consumer, "auto.offset.reset") == Some("latest");
        if !is_latest || goal != Goal::Guarantee(Guarantee::AtLeastOnce) {
            return ladder;
        }
        // With `latest` kept, no change can hold under a new group, so none is tried.
        let earliest = self.set(Side::Consumer, "auto.offset.reset", "earliest");
        let combined = ladder.into_iter().map(|changes| [changes, earliest.clone()].concat());
        [earliest.clone()].into_iter().chain(combined).collect()
    }

    /// Restores the client's default partitioner, which sends each key to one partition.
    fn hash_keys(&self) -> Vec<Change> {
        let given = &self.0.setup.given[&Side::Producer];
        let keys = ["partitioner", "partitioner.class", "partitioner.ignore.keys"];
        keys.into_iter().filter(|key| given.contains_key(*key)).map(Change::Remove).collect()
    }

    /// Idempotence with what it requires. It allows five requests in flight, and sets that limit
    /// itself unless the file has another.
    fn idempotent(&self, limit_in_flight: bool) -> Vec<Change> {
        let set = |key, value| self.set(Side::Producer, key, value);
        let mut changes = [set("enable.idempotence", "true"), set("acks", "all")].concat();
        if self.number("retries") == Some(0) {
            changes.extend(set("retries", UNLIMITED_RETRIES));
        }
        let is_stated = self.0.setup.given[&Side::Producer].contains_key(IN_FLIGHT);
        if limit_in_flight && is_stated && self.number(IN_FLIGHT) > Some(5) {
            changes.extend(set(IN_FLIGHT, "5"));
        }
        changes
    }

    fn safe_topic(&self) -> Vec<Change> {
        let safe = [
            ("replicas", "3"),
            ("min.insync.replicas", "2"),
            ("unclean.leader.election.enable", "false"),
        ];
        let differs = |(key, value): &(&str, &str)| {
            self.0.setup.topic.get(*key).is_some_and(|setting| setting.value != *value)
        };
        safe.into_iter().filter(differs).map(|(key, value)| Change::Topic(key, value)).collect()
    }

    fn value(&self, side: Side, key: &str) -> Option<&str> {
        let found = self.0.effective.iter().find(|it| it.side == side && it.key == key);
        found.map(|it| it.value.as_str())
    }

    fn number(&self, key: &str) -> Option<u64> {
        self.value(Side::Producer, key)?.parse().ok()
    }

    fn set(&self, side: Side, key: &'static str, value: &'static str) -> Vec<Change> {
        let differs = self.value(side, key) != Some(value);
        Vec::from_iter(differs.then_some(Change::Client(side, key, value)))
    }

    fn raise(&self, key: &'static str, to: &'static str) -> Vec<Change> {
        let is_unlimited = key == "delivery.timeout.ms" && self.number(key) == Some(0);
        let is_low = !is_unlimited && self.number(key) < to.parse().ok();
        Vec::from_iter(is_low.then_some(Change::Client(Side::Producer, key, to)))
    }
}
