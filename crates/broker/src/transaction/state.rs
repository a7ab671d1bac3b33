//! The states of a transactional id, and which request leads from each to which.

use std::collections::BTreeSet;
use std::time::Duration;

use kafka_protocol::messages::TransactionalId;

use crate::metadata::PartitionId;
use crate::{Error, Result, Time};
use ackaudit_protocol::batch::Producer;

/// The last epoch that a producer is given. One more is kept for fencing it.
const LAST_EPOCH: i16 = i16::MAX - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Empty,
    Ongoing,
    /// Decided, with markers still to write.
    Prepared(Ending),
    Complete {
        commit: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    pub commit: bool,
    pub v2: bool,
}

impl Phase {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Empty => "Empty",
            Self::Ongoing => "Ongoing",
            Self::Prepared(Ending { commit: true, .. }) => "PrepareCommit",
            Self::Prepared(_) => "PrepareAbort",
            Self::Complete { commit: true } => "CompleteCommit",
            Self::Complete { .. } => "CompleteAbort",
        }
    }
}

/// All that the transaction log holds about one id.
#[derive(Debug, Clone)]
pub struct Transaction {
    pub id: TransactionalId,
    pub producer: Producer,
    /// The producer before the last rise of the epoch, if it may ask for that rise again.
    previous: Option<Producer>,
    /// Takes over when the markers are written, because the epochs have run out.
    successor: Option<Producer>,
    pub timeout: Duration,
    pub phase: Phase,
    /// When the latest transaction began, unless the producer was initialized after it.
    pub start_time: Option<Time>,
    pub partitions: BTreeSet<PartitionId>,
}

/// What InitProducerId leads to.
pub enum Init {
    Granted(Transaction),
    /// The open transaction must be aborted first.
    Fence,
}

impl Transaction {
    pub fn new(id: TransactionalId, producer_id: i64, timeout: Duration) -> Self {
        Self {
            id,
            producer: Producer { id: producer_id, epoch: -1 },
            previous: None,
            successor: None,
            timeout,
            phase: Phase::Empty,
            start_time: None,
            partitions: BTreeSet::new(),
        }
    }

    /// `claimed` is who the producer says it was. `spare_id` is used if the epochs have run out.
    pub fn init(
        &self,
        claimed: Option<Producer>,
        timeout: Duration,
        spare_id: i64,
    ) -> Result<Init> {
        let claimed = claimed.filter(|_| self.producer.epoch >= 0);
        if claimed.is_some_and(|it| it.id != self.producer.id && Some(it) != self.previous) {
            return Err(Error::ProducerFenced);
        }
        let (producer, previous) = match self.phase {
            Phase::Prepared(_) => return Err(Error::ConcurrentTransactions),
            Phase::Ongoing => return Ok(Init::Fence),
            _ if claimed.is_some() && claimed == self.previous => (self.producer, self.previous),
            _ if claimed.is_some_and(|it| it != self.producer) => {
                return Err(Error::ProducerFenced);
            }
            _ if self.producer.epoch >= LAST_EPOCH => {
                (Producer { id: spare_id, epoch: 0 }, claimed)
            }
            _ => (self.bumped(), claimed),
        };
        Ok(Init::Granted(Self {
            producer,
            previous,
            timeout,
            phase: Phase::Empty,
            start_time: None,
            ..self.clone()
        }))
    }

    fn bumped(&self) -> Producer {
        Producer { epoch: self.producer.epoch.saturating_add(1), ..self.producer }
    }

    fn check_producer(&self, producer: Producer) -> Result {
        if producer.id != self.producer.id {
            Err(Error::InvalidProducerIdMapping)
        } else if producer.epoch != self.producer.epoch {
            Err(Error::ProducerFenced)
        } else {
            Ok(())
        }
    }

    /// Which of these partitions are not in the producer's open transaction.
    pub fn missing(
        &self,
        producer: Producer,
        partitions: &[PartitionId],
    ) -> Result<Vec<PartitionId>> {
        self.check_producer(producer)?;
        if let Phase::Prepared(_) = self.phase {
            return Err(Error::ConcurrentTransactions);
        }
        Ok(partitions.iter().copied().filter(|id| !self.partitions.contains(id)).collect())
    }

    /// The state with these partitions added, or `None` if it is the same.
    pub fn add(
        &self,
        producer: Producer,
        partitions: &[PartitionId],
        now: Time,
    ) -> Result<Option<Self>> {
        let missing = self.missing(producer, partitions)?;
        let start_time = match self.phase {
            Phase::Ongoing if missing.is_empty() => return Ok(None),
            Phase::Ongoing => self.start_time,
            _ => Some(now),
        };
        let mut next = Self { phase: Phase::Ongoing, start_time, ..self.clone() };
        next.partitions.extend(missing);
        Ok(Some(next))
    }

    /// Checks who sent an EndTxn, and says whether it is known to be a retry, as only V2 can.
    pub fn check_ender(&self, producer: Producer, ending: Ending) -> Result<bool> {
        let is_decided = matches!(self.phase, Phase::Prepared(_) | Phase::Complete { .. });
        let one_behind = Producer { epoch: self.producer.epoch.wrapping_sub(1), ..self.producer };
        let rotated = producer.id != self.producer.id && Some(producer) == self.previous;
        if ending.v2 && is_decided && (producer == one_behind || rotated) {
            return Ok(true);
        }
        self.check_producer(producer)?;
        match self.phase {
            Phase::Prepared(_) if ending.v2 => Err(Error::ProducerFenced),
            _ => Ok(false),
        }
    }

    /// The state after an EndTxn, or `None` if it repeats a decision that has been carried out.
    pub fn end(
        &self,
        ending: Ending,
        is_retry: bool,
        spare_id: i64,
        now: Time,
    ) -> Result<Option<Self>> {
        let may_repeat = is_retry || !ending.v2;
        match self.phase {
            Phase::Ongoing => Ok(Some(self.prepare(ending, spare_id))),
            Phase::Prepared(decided) if decided.commit == ending.commit => {
                Err(Error::ConcurrentTransactions)
            }
            Phase::Complete { commit } if may_repeat && commit == ending.commit => Ok(None),
            // A V2 producer cannot know whether a failed write opened a transaction.
            Phase::Empty | Phase::Complete { .. } if !may_repeat && !ending.commit => {
                Ok(Some(Self { start_time: Some(now), ..self.prepare(ending, spare_id) }))
            }
            _ => Err(Error::InvalidTxnState),
        }
    }

    fn prepare(&self, ending: Ending, spare_id: i64) -> Self {
        let mut next = Self { phase: Phase::Prepared(ending), ..self.clone() };
        if ending.v2 {
            next.producer = self.bumped();
            next.previous = Some(self.producer);
            let is_exhausted = self.producer.epoch >= LAST_EPOCH;
            next.successor = is_exhausted.then_some(Producer { id: spare_id, epoch: 0 });
        }
        next
    }

    /// The coordinator's own abort, which shuts the producer out with a new epoch.
    pub fn fence(&self, v2: bool, spare_id: i64) -> Self {
        let aborted = self.prepare(Ending { commit: false, v2 }, spare_id);
        if v2 { aborted } else { Self { producer: self.bumped(), previous: None, ..aborted } }
    }

    pub fn has_timed_out(&self, now: Time) -> bool {
        self.phase == Phase::Ongoing
            && self.start_time.is_some_and(|start| start + self.timeout < now)
    }

    /// Who writes the next transaction.
    pub fn next_producer(&self) -> Producer {
        self.successor.unwrap_or(self.producer)
    }

    /// The state once every marker is written.
    pub fn complete(&self, commit: bool) -> Self {
        Self {
            producer: self.next_producer(),
            successor: None,
            phase: Phase::Complete { commit },
            partitions: BTreeSet::new(),
            ..self.clone()
        }
    }
}
