//! Random steps, most of them proper and some of them not. A step names producers and members by
//! role, because each cluster gives out its own ids.

use fastrand::Rng;

use super::consumer_script::ConsumerHeartbeat;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Writer {
    Plain,
    Idempotent,
    Transactional,
    /// The transactional producer's id on a batch that is not transactional.
    OutsideTransaction,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sequence {
    Next,
    /// The batch that was accepted this many batches ago.
    Repeat(usize),
    Gap,
    Zero,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Corruption {
    None,
    Checksum,
    Truncated,
    TwoBatches,
    Oversized,
    BadAcks,
}

/// How an epoch or generation differs from the true one, or that the id itself is unknown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Skew {
    By(i16),
    UnknownId,
}

/// Where a request goes. Partition 2 does not exist.
#[derive(Debug, Clone, Copy)]
pub struct Destination {
    pub partition: i32,
    pub misdirected: bool,
}

#[derive(Debug, Clone)]
pub struct Write {
    pub destination: Destination,
    pub writer: Writer,
    pub skew: Skew,
    pub sequence: Sequence,
    pub records: i32,
    pub acks: i16,
    pub corruption: Corruption,
}

#[derive(Debug, Clone, Copy)]
pub struct Read {
    pub destination: Destination,
    pub committed: bool,
    pub leader_epoch: i32,
}

/// One of a group's members, or with `member_index: None` a client that is not a member.
#[derive(Debug, Clone, Copy)]
pub struct Sender {
    pub member_index: Option<usize>,
    pub skew: Skew,
}

/// A key, the protocol's number for an operation, and a value.
pub type ConfigOperation<'a> = (&'a str, i8, Option<&'a str>);

#[derive(Debug, Clone)]
pub struct ConfigChange {
    pub operations: Vec<ConfigOperation<'static>>,
    pub is_incremental: bool,
    pub is_topic_unknown: bool,
    pub validate_only: bool,
}

#[derive(Debug, Clone)]
pub enum Step {
    Produce(Write),
    Fetch {
        read: Read,
        offset: i64,
        last_epoch: i32,
        max_bytes: i32,
    },
    ListOffsets {
        read: Read,
        timestamp: i64,
    },
    EpochEnd {
        read: Read,
        epoch: i32,
    },
    Init {
        claim: Option<Skew>,
        timeout_ms: i32,
        misdirected: bool,
    },
    AddPartition {
        skew: Skew,
        destination: Destination,
    },
    AddOffsets {
        skew: Skew,
    },
    EndTxn {
        skew: Skew,
        commit: bool,
        misdirected: bool,
    },
    TxnCommit {
        skew: Skew,
        sender: Sender,
        partition: i32,
        offset: i64,
    },
    Join {
        member_index: usize,
        has_unknown_id: bool,
        protocol: &'static str,
        metadata: u8,
        session_ms: i32,
    },
    Sync {
        member_index: usize,
        skew: Skew,
    },
    Heartbeat {
        sender: Sender,
        misdirected: bool,
    },
    Leave {
        member_index: usize,
        has_unknown_id: bool,
    },
    Commit {
        sender: Sender,
        destination: Destination,
        offset: i64,
    },
    Offsets {
        stable: bool,
        all: bool,
        misdirected: bool,
    },
    DescribeGroup,
    DeleteRecords {
        destination: Destination,
        offset: i64,
    },
    AlterConfigs(ConfigChange),
    DeleteOffsets {
        destination: Destination,
    },
    DeleteGroup {
        misdirected: bool,
    },
    ListGroups {
        state: Option<&'static str>,
    },
    ListTransactions {
        state: Option<&'static str>,
        min_duration_ms: i64,
    },
    DescribeProducers {
        destination: Destination,
    },
    DescribeBroker,
    ConsumerHeartbeat(ConsumerHeartbeat),
    DescribeConsumerGroup {
        misdirected: bool,
    },
    FetchMemberOffsets {
        sender: Sender,
    },
    SubscribeByRegex,
}

impl Step {
    pub const INIT: Self = Self::Init { claim: None, timeout_ms: LONG_MS, misdirected: false };

    /// A valid write of two records to partition 0.
    pub fn build_write(writer: Writer, sequence: Sequence) -> Self {
        Self::Produce(Write {
            destination: Destination { partition: 0, misdirected: false },
            writer,
            skew: Skew::By(0),
            sequence,
            records: 2,
            acks: -1,
            corruption: Corruption::None,
        })
    }
}

pub fn draw_mixed_script(seed: u64, steps: usize) -> Vec<Step> {
    let mut generator = StepGenerator(Rng::with_seed(seed));
    // Deletions come only in the last quarter, so that most reads see the whole log.
    let draw_step = |index| {
        let is_admin = index >= steps * 3 / 4 && generator.0.u8(..4) == 0;
        match generator.0.u8(..12) {
            _ if is_admin => generator.draw_admin_step(),
            0 => generator.draw_coordinator_admin_step(),
            _ => generator.draw_step(),
        }
    };
    [Step::INIT].into_iter().chain((1..steps).map(draw_step)).collect()
}

/// A retry of a batch of one transaction arrives after its commit, before or after the next
/// transaction has added the partition. The next batch has the correct sequence number.
pub fn build_late_retry_script(is_partition_added_first: bool) -> Vec<Step> {
    let (skew, destination) = (Skew::By(0), Destination { partition: 0, misdirected: false });
    let add = Step::AddPartition { skew, destination };
    let commit = Step::EndTxn { skew, commit: true, misdirected: false };
    let write = Step::build_write(Writer::Transactional, Sequence::Next);
    let retry = Step::build_write(Writer::Transactional, Sequence::Repeat(0));
    let late = if is_partition_added_first { [&add, &retry] } else { [&retry, &add] };
    let steps = [&Step::INIT, &add, &write, &commit, &add, &write, &commit];
    steps.into_iter().chain(late).chain([&write, &write]).cloned().collect()
}

/// No session or transaction expires during a script.
pub const LONG_MS: i32 = 600_000;

pub struct StepGenerator(pub Rng);

impl StepGenerator {
    pub fn draw_rare(&mut self) -> bool {
        self.0.u8(..12) == 0
    }

    /// The first choice four times in five, and otherwise any.
    pub fn choose_mostly_first<T: Copy>(&mut self, choices: &[T]) -> T {
        if self.0.u8(..5) > 0 { choices[0] } else { self.choose(&choices[1..]) }
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub fn draw_skew(&mut self) -> Skew {
        self.choose_mostly_first(&[
            Skew::By(0),
            Skew::By(-1),
            Skew::By(-1),
            Skew::By(-2),
            Skew::By(1),
            Skew::UnknownId,
        ])
    }

    pub fn draw_destination(&mut self) -> Destination {
        Destination {
            partition: self.choose_mostly_first(&[0, 1, 1, 1, 2]),
            misdirected: self.draw_rare(),
        }
    }

    fn draw_read(&mut self) -> Read {
        Read {
            destination: self.draw_destination(),
            committed: self.0.bool(),
            leader_epoch: self.choose_mostly_first(&[-1, 1, 2, 3]),
        }
    }

    fn draw_sender(&mut self) -> Sender {
        Sender { member_index: self.choose(&[None, Some(0), Some(1)]), skew: self.draw_skew() }
    }

    fn draw_write(&mut self) -> Write {
        use Corruption::{BadAcks, Checksum, Oversized, Truncated, TwoBatches};
        use Writer::{Idempotent, OutsideTransaction, Plain, Transactional};
        let repeat = Sequence::Repeat(self.0.usize(..7));
        let odd_writer = self.choose(&[Plain, OutsideTransaction]);
        let writer = self.choose(&[Idempotent, Transactional, Transactional]);
        let corruption = self.choose(&[Checksum, Truncated, TwoBatches, Oversized, BadAcks]);
        let writer = self.choose_mostly_first(&[writer, odd_writer]);
        // A forged future epoch would make the partition refuse the transaction's marker for good.
        let skew = match self.draw_skew() {
            Skew::By(1) if writer == OutsideTransaction => Skew::By(0),
            skew => skew,
        };
        Write {
            destination: self.draw_destination(),
            writer,
            skew,
            sequence: self.choose_mostly_first(&[
                Sequence::Next,
                Sequence::Repeat(0),
                repeat,
                Sequence::Gap,
                Sequence::Zero,
            ]),
            records: self.0.i32(1..4),
            acks: self.choose_mostly_first(&[-1, 1]),
            corruption: if self.draw_rare() { corruption } else { Corruption::None },
        }
    }

    pub fn draw_coordinator_admin_step(&mut self) -> Step {
        let destination = self.draw_destination();
        match self.0.u8(..12) {
            0..3 => Step::DeleteOffsets { destination },
            3..5 => Step::DeleteGroup { misdirected: destination.misdirected },
            5..7 => Step::ListGroups { state: self.choose(&[None, Some("stable"), Some("Empty")]) },
            7..9 => Step::ListTransactions {
                state: self.choose(&[None, Some("Ongoing"), Some("CompleteCommit"), Some("Open")]),
                min_duration_ms: self.choose_mostly_first(&[-1, LONG_MS.into()]),
            },
            9..11 => Step::DescribeProducers { destination },
            _ => Step::DescribeBroker,
        }
    }

    fn draw_admin_step(&mut self) -> Step {
        // None of these changes the response to any other request.
        const OPERATIONS: &[ConfigOperation] = &[
            ("flush.ms", 0, Some("5000")),
            ("flush.ms", 1, None),
            ("flush.ms", 0, None),
            ("flush.ms", 2, Some("1")),
            ("min.compaction.lag.ms", 0, Some("7")),
            ("min.compaction.lag.ms", 0, Some("soon")),
            ("retention.ms", 0, Some("-1")),
            ("retention.ms", 1, None),
            ("retention.ms", 0, Some("-2")),
            ("segment.bytes", 0, Some("1048575")),
            ("segment.bytes", 0, Some("16777216")),
            ("segment.ms", 0, Some("0")),
            ("min.cleanable.dirty.ratio", 0, Some("0.01")),
            ("min.cleanable.dirty.ratio", 0, Some("2")),
            ("no.such.key", 0, Some("1")),
            ("cleanup.policy", 2, Some("delete")),
            ("cleanup.policy", 2, Some("shred")),
        ];
        if self.0.bool() {
            return Step::DeleteRecords {
                destination: self.draw_destination(),
                offset: self.0.i64(-2..20),
            };
        }
        Step::AlterConfigs(ConfigChange {
            operations: (0..self.0.usize(1..3)).map(|_| self.choose(OPERATIONS)).collect(),
            is_incremental: self.choose_mostly_first(&[true, false]),
            is_topic_unknown: self.draw_rare(),
            validate_only: self.draw_rare(),
        })
    }

    fn draw_step(&mut self) -> Step {
        let (skew, member_index, misdirected) =
            (self.draw_skew(), self.0.usize(..2), self.draw_rare());
        let offset = self.0.i64(-1..20);
        match self.0.u8(..100) {
            0..26 => Step::Produce(self.draw_write()),
            26..34 => Step::Fetch {
                read: self.draw_read(),
                offset: self.choose(&[0, offset]),
                last_epoch: self.choose_mostly_first(&[-1, 0, 1, 2, 3]),
                max_bytes: self.choose_mostly_first(&[1 << 20, 1]),
            },
            34..38 => Step::ListOffsets {
                read: self.draw_read(),
                timestamp: self.choose(&[-1, -1, -2, 0, offset * 5]),
            },
            38..40 => Step::EpochEnd { read: self.draw_read(), epoch: self.0.i32(-1..4) },
            40..43 => Step::Init {
                claim: self.choose(&[None, Some(skew), Some(Skew::By(-1))]),
                timeout_ms: self.choose_mostly_first(&[LONG_MS, 0, i32::MAX]),
                misdirected,
            },
            43..51 => Step::AddPartition { skew, destination: self.draw_destination() },
            51..55 => Step::AddOffsets { skew },
            55..63 => Step::EndTxn { skew, commit: self.0.bool(), misdirected },
            63..68 => Step::TxnCommit {
                skew,
                sender: self.draw_sender(),
                partition: self.draw_destination().partition,
                offset,
            },
            68..79 => Step::Join {
                member_index,
                has_unknown_id: self.draw_rare(),
                protocol: if self.draw_rare() { "other" } else { "range" },
                metadata: self.choose_mostly_first(&[0, 1]),
                session_ms: if self.draw_rare() { 1 } else { LONG_MS },
            },
            79..86 => Step::Sync { member_index, skew },
            86..89 => Step::Heartbeat { sender: self.draw_sender(), misdirected },
            89..91 => Step::Leave { member_index, has_unknown_id: self.draw_rare() },
            91..95 => Step::Commit {
                sender: self.draw_sender(),
                destination: self.draw_destination(),
                offset,
            },
            95..99 => Step::Offsets { stable: self.0.bool(), all: self.0.bool(), misdirected },
            _ => Step::DescribeGroup,
        }
    }
}
