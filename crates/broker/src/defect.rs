//! Deliberate bugs, for testing that the harness notices them. Each is one `has(Defect::…)` branch
//! in the model, which a reader of the normal path can take to be false.

use std::fmt;
use std::str::FromStr;

macro_rules! defects {
    ($($variant:ident $name:literal $description:literal)*) => {
        /// A bug that Kafka does not have, which the reference broker can be told to have.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Defect {
            $(#[doc = $description] $variant,)*
        }

        impl Defect {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that `--defect` takes.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn description(self) -> &'static str {
                match self { $(Self::$variant => $description,)* }
            }
        }
    };
}

defects! {
    AckBeforeReplication "ack-before-replication"
        "A leader acknowledges acks=all writes without waiting for its followers"
    IgnoreMinIsr "ignore-min-isr"
        "Every topic behaves as if min.insync.replicas were 1"
    ElectOutsideIsr "elect-outside-isr"
        "The controller elects a stale replica even when unclean election is off"
    SkipTruncation "skip-truncation"
        "A deposed leader keeps the records that its successor never had"
    ReadPastHighWatermark "read-past-high-watermark"
        "Consumers are given records that are not yet replicated"
    CorruptValue "corrupt-value"
        "One bit is flipped in some uncompressed batches, under a valid checksum"
    SkipDeduplication "skip-deduplication"
        "A leader appends an idempotent producer's retry a second time"
    SkipSequenceCheck "skip-sequence-check"
        "A leader accepts an idempotent producer's batches in any order"
    ForgetProducerState "forget-producer-state"
        "A new leader forgets the sequence numbers of the batches it replicated"
    LoseCommittedOffsets "lose-committed-offsets"
        "A new group coordinator starts with no groups and no offsets"
    CommitAhead "commit-ahead"
        "The group coordinator stores offsets a little beyond those committed"
    CommitAbortedOffsets "commit-aborted-offsets"
        "Offsets sent in a transaction take effect even when it aborts"
    SkipFencing "skip-fencing"
        "The transaction coordinator tells a fenced producer that its commit succeeded"
    ReadPastStableOffset "read-past-stable-offset"
        "read_committed consumers are given the records of open transactions"
    HideAborts "hide-aborts"
        "Fetch responses leave out the list of aborted transactions"
    DropMarker "drop-marker"
        "One partition of a transaction that spans several gets no marker"
    FlipMarker "flip-marker"
        "One partition of a committed transaction that spans several gets an abort marker"
}

/// A name that no [`Defect`] has.
#[derive(Debug, thiserror::Error)]
#[error("no defect is called `{0}`; there are {names}", names = names())]
pub struct UnknownDefect(String);

fn names() -> String {
    Defect::ALL.iter().map(|defect| defect.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Defect {
    type Err = UnknownDefect;

    fn from_str(name: &str) -> Result<Self, UnknownDefect> {
        let known = Self::ALL.iter().find(|defect| defect.name() == name);
        known.copied().ok_or_else(|| UnknownDefect(name.to_owned()))
    }
}

impl fmt::Display for Defect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
