//! The pieces of an application that an audit tries one at a time.

use serde::Serialize;

use crate::client::Side;
use crate::history::Guarantee;

/// Each is tried alone, among sound clients of the harness's choosing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Producer,
    /// The producer again, with keys, on a topic with several partitions.
    Partitioner,
    Consumer,
    /// The consumer again, on a topic that others write in transactions, some of which abort.
    Reader,
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Part::Producer => "producer",
            Part::Partitioner => "partitioner",
            Part::Consumer => "consumer",
            Part::Reader => "reader",
        }
    }

    pub fn side(self) -> Side {
        match self {
            Part::Producer | Part::Partitioner => Side::Producer,
            Part::Consumer | Part::Reader => Side::Consumer,
        }
    }

    /// Whether its trials say anything about the file on this score. Isolation is the reader's
    /// alone: elsewhere nothing aborts, or the one who reads is the harness.
    pub fn speaks_for(self, guarantee: Guarantee) -> bool {
        match self {
            Part::Partitioner => guarantee == Guarantee::Ordered,
            _ => (self == Part::Reader) == (guarantee == Guarantee::Isolated),
        }
    }
}
