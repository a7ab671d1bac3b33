//! What the checker concludes from a history.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::history::{Entry, Guarantee, Line, RecordId, Stage};
use crate::{AnomalyCause, Diagnosis, Observations};

/// How many examples of each anomaly a verdict keeps.
pub const EVIDENCE_CAP: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    /// Every guarantee is here.
    pub guarantees: BTreeMap<Guarantee, Status>,
    /// Only the anomalies that occurred are here.
    pub anomalies: BTreeMap<Anomaly, Finding>,
    /// Why guarantees are [`Status::Unknown`], a sentence each, with the first cause first.
    pub reasons: Vec<String>,
    /// The stages that the trial did not prove.
    pub unproved: BTreeSet<Stage>,
    /// The history stops before its last line.
    pub cut_off: bool,
    pub tally: Tally,
    /// For a service, the cause of each broken guarantee. Those of `exactly-once` are its halves'.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub diagnoses: BTreeMap<Guarantee, Diagnosis>,
    /// Present for a service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observations: Option<Observations>,
}

impl Verdict {
    pub fn status(&self, guarantee: Guarantee) -> Status {
        self.guarantees.get(&guarantee).copied().unwrap_or(Status::Untested)
    }

    pub fn count(&self, anomaly: Anomaly) -> u64 {
        self.anomalies.get(&anomaly).map_or(0, |finding| finding.count)
    }

    /// The anomalies that broke a guarantee. Those of `exactly-once` are those of its halves.
    pub fn causes(&self, guarantee: Guarantee) -> impl Iterator<Item = (Anomaly, &Finding)> {
        self.anomalies
            .iter()
            .filter(move |(_, finding)| finding.breaks.is_some_and(|part| guarantee.needs(part)))
            .map(|(anomaly, finding)| (*anomaly, finding))
    }
}

/// Ordered from best to worst, so that `max` gives a headline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The workload does not exercise it.
    Untested,
    /// Not broken in this trial, which proved all that a pass needs.
    Held,
    Unknown,
    Broken,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Untested => "untested",
            Self::Held => "held",
            Self::Unknown => "unknown",
            Self::Broken => "broken",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Anomaly {
    LostWrite,
    Unprocessed,
    Duplicate,
    Reprocessed,
    ReorderedSend,
    ReorderedKey,
    TornTransaction,
    UnfencedCommit,
    AbortedRead,
    PrecommittedRead,
    Phantom,
    Corrupt,
    InconsistentOffsets,
    PollSkip,
    NonmonotonicPoll,
    Stalled,
    StuckTransaction,
    G0,
    G1c,
}

impl Anomaly {
    pub const ALL: [Self; 19] = [
        Self::LostWrite,
        Self::Unprocessed,
        Self::Duplicate,
        Self::Reprocessed,
        Self::ReorderedSend,
        Self::ReorderedKey,
        Self::TornTransaction,
        Self::UnfencedCommit,
        Self::AbortedRead,
        Self::PrecommittedRead,
        Self::Phantom,
        Self::Corrupt,
        Self::InconsistentOffsets,
        Self::PollSkip,
        Self::NonmonotonicPoll,
        Self::Stalled,
        Self::StuckTransaction,
        Self::G0,
        Self::G1c,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::LostWrite => "lost-write",
            Self::Unprocessed => "unprocessed",
            Self::Duplicate => "duplicate",
            Self::Reprocessed => "reprocessed",
            Self::ReorderedSend => "reordered-send",
            Self::ReorderedKey => "reordered-key",
            Self::TornTransaction => "torn-transaction",
            Self::UnfencedCommit => "unfenced-commit",
            Self::AbortedRead => "aborted-read",
            Self::PrecommittedRead => "precommitted-read",
            Self::Phantom => "phantom",
            Self::Corrupt => "corrupt",
            Self::InconsistentOffsets => "inconsistent-offsets",
            Self::PollSkip => "poll-skip",
            Self::NonmonotonicPoll => "nonmonotonic-poll",
            Self::Stalled => "stalled",
            Self::StuckTransaction => "stuck-transaction",
            Self::G0 => "g0",
            Self::G1c => "g1c",
        }
    }

    /// The guarantee that this anomaly can break. Kafka permits write cycles.
    pub fn guarantee(self) -> Option<Guarantee> {
        match self {
            Self::LostWrite | Self::Unprocessed => Some(Guarantee::AtLeastOnce),
            Self::Duplicate | Self::Reprocessed => Some(Guarantee::AtMostOnce),
            Self::ReorderedSend | Self::ReorderedKey => Some(Guarantee::Ordered),
            Self::TornTransaction | Self::UnfencedCommit => Some(Guarantee::Atomic),
            Self::AbortedRead | Self::PrecommittedRead => Some(Guarantee::Isolated),
            Self::Phantom
            | Self::Corrupt
            | Self::InconsistentOffsets
            | Self::PollSkip
            | Self::NonmonotonicPoll => Some(Guarantee::Consistent),
            Self::Stalled | Self::StuckTransaction => Some(Guarantee::Live),
            Self::G0 | Self::G1c => None,
        }
    }
}

impl fmt::Display for Anomaly {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Every occurrence of one anomaly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// Exact, however few the examples.
    pub count: u64,
    /// Absent when none of them did harm, as with duplicates that an inbox absorbed.
    pub breaks: Option<Guarantee>,
    /// At most [`EVIDENCE_CAP`] examples, those that did harm first.
    pub evidence: Vec<Evidence>,
    /// The distinct sets of named causes among the harmful occurrences that were examined. An empty
    /// set stands for an occurrence with no named cause.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub cause_sets: BTreeSet<BTreeSet<AnomalyCause>>,
    /// Every record concerned, ascending, for charts. Only a fresh check has them.
    #[serde(skip)]
    pub records: Vec<RecordId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// What happened, in plain words, with no capital or full stop.
    pub sentence: String,
    pub records: Vec<RecordId>,
    /// The few entries that prove it, in the order of their lines.
    pub proof: Vec<Cited>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cited {
    pub line: Line,
    pub entry: Entry,
}

/// Recorded facts that are no anomalies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// Distinct records sent, outputs apart. A resend does not count again.
    pub sent: u64,
    /// Those of `sent` that the client reported as delivered. One in a transaction counts when the
    /// commit succeeds.
    pub acknowledged: u64,
    /// Those of `sent` that the client reported as failed, and never as delivered.
    pub failed: u64,
    /// Committed records in the final read, outputs and dead letters apart. Every copy counts.
    pub stored: u64,
    /// Records that reached the application's consumers. Every delivery counts.
    pub polled: u64,
    /// Rows in the application's database at the end.
    pub effects: u64,
    /// Deliveries that an inbox recognised and dropped.
    pub absorbed: u64,
    /// Committed records in output topics.
    pub outputs: u64,
    /// Committed records in a service's dead-letter topic.
    pub dead_letters: u64,
    pub transactions_committed: u64,
    /// Aborted, refused, or never asked to commit.
    pub transactions_aborted: u64,
    pub transactions_unknown: u64,
    /// Transactions that a crashed or replaced producer left open, and whose records the final read
    /// found aborted.
    pub transactions_rolled_back: u64,
    /// Records of aborted transactions that the final read found in the log.
    pub aborted_records: u64,
    /// Commits that came back with a fencing error.
    pub fenced_commits: u64,
    /// Producers that took over a transactional id and got its producer id with it.
    pub producer_ids_kept: u64,
    /// Those that got another.
    pub producer_ids_changed: u64,
}
