//! One broker. It is told of requests, messages and the time, and leaves what it has to say in its
//! outboxes.

mod admission;
mod append;
mod groups;
mod lifecycle;
mod replica;
mod replication;
mod scheduler;
mod shutdown;
mod transactions;

use std::collections::BTreeMap;
use std::mem;
use std::net::SocketAddr;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use admission::{Admissions, Dialect, TransactionalWrite};
pub use replica::Replica;
use scheduler::Scheduler;

use super::api::{Outcome, Ticket};
use super::config::Settings;
use super::group::GroupCoordinator;
use super::latency::Latency;
use super::log::Log;
use super::message::{BrokerCall, Envelope, Message};
use super::metadata::{Image, PartitionId};
use super::transaction::TransactionCoordinator;
use super::{Error, NodeId, Result, Time};

pub struct Broker {
    pub id: NodeId,
    pub settings: Arc<Settings>,
    pub advertised: [SocketAddr; 3],
    /// Counts this broker's starts.
    incarnation: u32,
    /// Logs that are on disk and not yet open.
    pub disk: BTreeMap<PartitionId, Log>,
    /// The broker epoch in the clean shutdown file, which is on disk.
    pub clean_shutdown_epoch: Option<i64>,

    pub now: Time,
    /// Given by the controller at registration.
    epoch: i64,
    /// Set once the broker has first been unfenced. A running broker never fences itself.
    serving: bool,
    shutdown: shutdown::ShutdownState,
    pub image: Arc<Image>,
    pub replicas: FxHashMap<PartitionId, Replica>,
    stored_bytes: usize,
    ids_issued: i64,
    pub groups: GroupCoordinator,
    pub transactions: TransactionCoordinator,

    pub latency: Latency,
    scheduler: Scheduler,
    pub outbox: Vec<Envelope>,
    pub outcomes: Vec<(Ticket, Outcome)>,
}

impl Broker {
    pub fn new(id: NodeId, settings: Arc<Settings>, advertised: [SocketAddr; 3]) -> Self {
        Self {
            id,
            groups: GroupCoordinator::new(settings.clone()),
            transactions: TransactionCoordinator::new(settings.clone()),
            settings,
            advertised,
            incarnation: 0,
            disk: BTreeMap::new(),
            clean_shutdown_epoch: None,
            now: Time::ZERO,
            epoch: -1,
            serving: false,
            shutdown: shutdown::ShutdownState::Running,
            image: Arc::default(),
            replicas: FxHashMap::default(),
            stored_bytes: 0,
            ids_issued: 0,
            latency: Latency::default(),
            scheduler: Scheduler::default(),
            outbox: Vec::new(),
            outcomes: Vec::new(),
        }
    }

    pub fn boot(&mut self, now: Time) {
        self.now = now;
        self.incarnation += 1;
        self.register();
    }

    /// Loses everything but the logs.
    pub fn crash(&mut self) {
        let clean_shutdown_epoch = self.close_logs();
        let dead = mem::replace(self, Self::new(self.id, self.settings.clone(), self.advertised));
        self.clean_shutdown_epoch = clean_shutdown_epoch;
        self.incarnation = dead.incarnation;
        self.latency = dead.latency;
        self.disk = dead.disk;
        self.disk.extend(dead.replicas.into_iter().map(|(id, replica)| (id, replica.log)));
        self.disk.values_mut().for_each(Log::crash);
    }

    pub fn is_serving(&self) -> bool {
        self.serving
    }

    /// Every log on this broker's disk, open or not.
    pub fn logs(&self) -> impl Iterator<Item = (PartitionId, &Log)> {
        let open = self.replicas.iter().map(|(id, replica)| (*id, &replica.log));
        open.chain(self.disk.iter().map(|(id, log)| (*id, log)))
    }

    pub fn receive(&mut self, now: Time, from: NodeId, message: Message) {
        self.now = now;
        match message {
            Message::ToBroker(_, BrokerCall::Fetch(fetch, to)) => self.serve_follower(fetch, to),
            Message::ToBroker(_, BrokerCall::AddPartitionsToTxn(request, to)) => {
                self.verify_or_add_partitions(&request, to)
            }
            Message::ToBroker(_, BrokerCall::WriteMarker(write, to)) => {
                self.write_marker(write, to)
            }
            Message::Answer(id, answer) => self.finish_call(id.serial, id.incarnation, answer),
            Message::Reset => self.fail_calls_to(from),
            Message::ToController(..) => unreachable!("broker {} is no controller", self.id),
        }
        self.settle();
    }

    /// A number that no other broker, and no other incarnation of this one, gives out.
    pub fn unique_id(&mut self) -> i64 {
        self.ids_issued += 1;
        (self.epoch << 32) + self.ids_issued
    }

    pub fn now_ms(&self) -> i64 {
        self.now.as_millis() as i64
    }

    /// This broker's replica of a partition, if `leader_epoch` is its own or is negative.
    pub fn replica(&self, id: PartitionId, leader_epoch: i32) -> Result<&Replica> {
        let replica = self.replicas.get(&id).ok_or_else(|| match self.image.partition(id) {
            Some(_) => Error::NotLeaderOrFollower,
            None => Error::UnknownTopicOrPartition,
        })?;
        match leader_epoch {
            ..0 => Ok(replica),
            epoch if epoch < replica.state.leader_epoch => Err(Error::FencedLeaderEpoch),
            epoch if epoch > replica.state.leader_epoch => Err(Error::UnknownLeaderEpoch),
            _ => Ok(replica),
        }
    }

    /// As [`Self::replica`], if this broker believes that it leads.
    pub fn leader(&self, id: PartitionId, leader_epoch: i32) -> Result<&Replica> {
        let replica = self.replica(id, leader_epoch)?;
        if replica.leadership.is_some() { Ok(replica) } else { Err(Error::NotLeaderOrFollower) }
    }

    fn leader_mut(&mut self, id: PartitionId, leader_epoch: i32) -> Result<&mut Replica> {
        self.leader(id, leader_epoch)?;
        self.replicas.get_mut(&id).ok_or(Error::NotLeaderOrFollower)
    }

    /// Returns the number of records removed from this broker's replica, if it has one.
    pub fn compact_log(&mut self, id: PartitionId) -> usize {
        let removed_count = self.replicas.get_mut(&id).map_or(0, |replica| replica.log.compact());
        self.recount_stored_bytes();
        removed_count
    }

    fn recount_stored_bytes(&mut self) {
        self.stored_bytes = self.logs().map(|(_, log)| log.size()).sum();
    }
}
