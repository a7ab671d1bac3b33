//! How evidence names records, places and clients. An imported history keeps Jepsen's terms.

use super::facts::*;
use super::table::Id;
use super::view::View;
use crate::history::{Event, FIRST_ALIAS};

impl View<'_> {
    pub fn record(&self, record: Id<Record>) -> String {
        let Record { id, topic, .. } = self.facts.records[record];
        if self.header.imported {
            format!("value {}", self.alias(id as u32))
        } else if self.is_output(topic) {
            format!("the output of record {id}")
        } else {
            format!("record {id}")
        }
    }

    /// What a spot holds.
    pub fn content(&self, spot: Id<Spot>) -> String {
        let record = self.facts.spots[spot].record;
        record.map_or_else(|| "bytes that name no record".to_owned(), |record| self.record(record))
    }

    pub fn log(&self, log: Id<Log>) -> String {
        let Log { topic, partition, .. } = self.facts.logs[log];
        match self.header.topics.get(usize::from(topic)) {
            _ if self.header.imported => format!("key {}", self.alias(partition.cast_unsigned())),
            Some(_) if self.header.topics.len() == 1 => format!("partition {partition}"),
            Some(topic) => format!("partition {partition} of {}", self.short_name(&topic.name)),
            None => format!("partition {partition} of topic {topic}"),
        }
    }

    /// A topic's name without the words that make all of a trial's names unique.
    fn short_name<'n>(&self, name: &'n str) -> &'n str {
        let shared = |end: &usize| {
            let mut others = self.header.topics.iter().map(|topic| &topic.name);
            others.all(|other| other.len() > *end && other.starts_with(&name[..*end]))
        };
        let word_starts = name.match_indices('-').map(|(dash, _)| dash + 1);
        &name[word_starts.take_while(shared).last().unwrap_or(0)..]
    }

    pub fn place(&self, spot: Id<Spot>) -> String {
        match self.facts.spots[spot] {
            Spot { log, offset: ..0, .. } => format!("an unknown offset of {}", self.log(log)),
            Spot { log, offset, .. } => format!("offset {offset} of {}", self.log(log)),
        }
    }

    pub fn process(&self, process: Id<Process>) -> String {
        match &self.facts.processes[process] {
            Process { id, name: Some(name), .. } => format!("{name} (process {id})"),
            Process { id, .. } => format!("process {id}"),
        }
    }

    pub fn txn(&self, txn: Id<Txn>) -> String {
        let txn = &self.facts.txns[txn];
        match txn.commit_called.filter(|_| self.header.imported) {
            Some(invoked) => format!("the transaction of line {}", self.line(invoked)),
            None => format!("transaction {}", txn.id),
        }
    }

    /// What a transaction's producer was told, to follow its name.
    pub fn fate(&self, txn: Id<Txn>) -> &'static str {
        let txn = &self.facts.txns[txn];
        match txn.fate {
            Fate::Committed => "was committed",
            Fate::Unknown => "has an unknown outcome",
            Fate::Aborted if txn.commit_called.is_some() => "failed to commit",
            Fate::Aborted => "was aborted",
            Fate::Abandoned => "was never committed",
        }
    }

    pub fn line(&self, seq: Seq) -> u64 {
        self.facts.positions.get(seq).0
    }

    fn alias(&self, wanted: u32) -> String {
        if wanted < FIRST_ALIAS {
            return wanted.to_string();
        }
        let text = self.facts.notes.iter().find_map(|(_, event)| match event {
            Event::Alias { code, text } if *code == wanted => Some(text.clone()),
            _ => None,
        });
        text.unwrap_or_else(|| wanted.to_string())
    }
}

/// `1 record`, `2 records`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn times(count: usize) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}
