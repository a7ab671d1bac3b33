//! The KRaft controller: it tracks which brokers are alive, and decides leaders and ISRs.
//!
//! There is one, and it stores each decision before it acts on it, so its image survives a crash.

mod configs;
mod election;
mod reassignment;
mod shutdown;
mod topics;

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

pub use configs::{ConfigOperation, ConfigUpdate, ResourceUpdate, SET};
use election::{Change, Election, Rules};
pub use topics::Refusal;

use super::config::Settings;
use super::message::{AlterIsr, ControllerCall, Envelope, Heartbeat, Register, Responder};
use super::metadata::{Image, PartitionId, PartitionState, Registration};
use super::{Defect, Error, NodeId, Result, Time};

/// How long a broker's request for newer metadata is held when there is none.
const METADATA_WAIT: Duration = Duration::from_millis(500);

pub struct Controller {
    settings: Arc<Settings>,
    pub image: Arc<Image>,
    /// Makes topic ids and placements.
    random: fastrand::Rng,

    now: Time,
    last_contact: BTreeMap<NodeId, Time>,
    shutdowns: shutdown::ShutdownTracker,
    watchers: Vec<Responder<Arc<Image>>>,
    next_session_check: Time,
    next_metadata_answer: Time,
    next_rebalance: Time,
    pub outbox: Vec<Envelope>,
}

impl Controller {
    pub fn new(settings: Arc<Settings>, seed: u64) -> Self {
        Self {
            settings,
            image: Arc::default(),
            random: fastrand::Rng::with_seed(seed),
            now: Time::ZERO,
            last_contact: BTreeMap::new(),
            shutdowns: shutdown::ShutdownTracker::default(),
            watchers: Vec::new(),
            next_session_check: Time::ZERO,
            next_metadata_answer: Time::ZERO,
            next_rebalance: Time::ZERO,
            outbox: Vec::new(),
        }
    }

    /// Starts, or starts again. Every unfenced broker gets a full session.
    pub fn boot(&mut self, now: Time) {
        self.now = now;
        self.last_contact = self.image.active_brokers().map(|broker| (broker, now)).collect();
        self.shutdowns = shutdown::ShutdownTracker::default();
        self.watchers.clear();
        self.next_session_check = now;
        self.next_metadata_answer = now;
        self.schedule_rebalance();
    }

    pub fn deadline(&self) -> Time {
        self.next_session_check.min(self.next_metadata_answer).min(self.next_rebalance)
    }

    pub fn tick(&mut self, now: Time) {
        self.now = now;
        let version = self.image.version;
        if now >= self.next_session_check {
            self.next_session_check = now + self.settings.session_timeout / 8;
            self.fence_silent_brokers();
        }
        if now >= self.next_rebalance {
            self.schedule_rebalance();
            for id in self.partitions(|state| state.leader != Some(state.replicas[0])) {
                self.change(id, &Change::None, Some(Election::Preferred));
            }
        }
        if now >= self.next_metadata_answer || self.image.version != version {
            self.publish();
        }
    }

    pub fn receive(&mut self, now: Time, call: ControllerCall) {
        use ControllerCall as Call;
        self.now = now;
        let version = self.image.version;
        let answer = match call {
            Call::FetchMetadata(known, to) if known == version => return self.watchers.push(to),
            Call::FetchMetadata(_, to) => to.answer(Ok(self.image.clone())),
            Call::Register(request, to) => {
                let epoch = self.register(to.caller, request);
                to.answer(epoch)
            }
            Call::Heartbeat(heartbeat, to) => {
                let outcome = self.heartbeat(to.caller, &heartbeat);
                to.answer(outcome)
            }
            Call::AlterIsr(request, to) => {
                let state = self.alter_isr(to.caller, &request);
                to.answer(state)
            }
            Call::CreateTopics(request, to) => to.answer(Ok(self.create_topics(&request))),
            Call::DeleteTopics(request, to) => to.answer(Ok(self.delete_topics(&request))),
            Call::CreatePartitions(request, to) => to.answer(Ok(self.create_partitions(&request))),
            Call::AlterConfigs(update, to) => to.answer(Ok(self.alter_configs(&update))),
            Call::ElectLeaders(request, to) => to.answer(Ok(self.elect_leaders(&request))),
            Call::AlterReassignments(request, to) => {
                to.answer(Ok(self.alter_reassignments(&request)))
            }
            Call::ListReassignments(request, to) => {
                to.answer(Ok(self.list_reassignments(&request)))
            }
        };
        if self.image.version != version {
            self.publish();
        }
        self.outbox.push(answer);
    }

    fn schedule_rebalance(&mut self) {
        let interval = self.settings.leader_rebalance_interval;
        self.next_rebalance = interval.map_or(Time::MAX, |interval| self.now + interval);
    }

    fn publish(&mut self) {
        self.next_metadata_answer = self.now + METADATA_WAIT;
        for watcher in mem::take(&mut self.watchers) {
            self.outbox.push(watcher.answer(Ok(self.image.clone())));
        }
    }

    fn edit(&mut self) -> &mut Image {
        let image = Arc::make_mut(&mut self.image);
        image.version += 1;
        image
    }

    fn has_session(&self, broker: NodeId) -> bool {
        let last_contact = self.last_contact.get(&broker);
        last_contact.is_some_and(|&at| self.now <= at + self.settings.session_timeout)
    }

    fn register(&mut self, broker: NodeId, request: Register) -> Result<i64> {
        let Register { incarnation, previous_broker_epoch } = request;
        match self.image.brokers.get(&broker) {
            Some(known) if known.incarnation == incarnation => return Ok(known.epoch),
            Some(_) if self.has_session(broker) => return Err(Error::DuplicateBrokerRegistration),
            _ => {}
        }
        let image = self.edit();
        let epoch = image.version;
        let registration =
            Registration { epoch, incarnation, fenced: true, in_controlled_shutdown: false };
        let previous = image.brokers.insert(broker, registration);
        let was_clean_shutdown = previous.map(|it| it.epoch) == previous_broker_epoch;
        let change =
            if was_clean_shutdown { Change::Fenced(broker) } else { Change::Crashed(broker) };
        for id in
            self.partitions(|state| state.isr.contains(&broker) || state.elr.contains(&broker))
        {
            self.change(id, &change, None);
        }
        Ok(epoch)
    }

    fn heartbeat(&mut self, broker: NodeId, heartbeat: &Heartbeat) -> Result<bool> {
        let registration = self.registration(broker, heartbeat.broker_epoch)?;
        self.last_contact.insert(broker, self.now);
        self.shutdowns.record_heartbeat(broker, heartbeat);
        if heartbeat.want_shut_down {
            return Ok(self.advance_shutdown(broker, registration));
        }
        if registration.fenced && heartbeat.metadata_version >= registration.epoch {
            self.edit().brokers.insert(broker, Registration { fenced: false, ..registration });
            for id in self.partitions(|state| state.leader.is_none()) {
                self.change(id, &Change::None, None);
            }
        }
        Ok(false)
    }

    fn registration(&self, broker: NodeId, epoch: i64) -> Result<Registration> {
        let current = self.image.brokers.get(&broker).filter(|known| known.epoch == epoch);
        current.copied().ok_or(Error::StaleBrokerEpoch)
    }

    fn fence_silent_brokers(&mut self) {
        let mut silent: Vec<_> =
            self.image.active_brokers().filter(|&broker| !self.has_session(broker)).collect();
        silent.sort_by_key(|broker| self.last_contact.get(broker));
        silent.into_iter().for_each(|broker| self.fence_broker(broker));
    }

    fn fence_broker(&mut self, broker: NodeId) {
        self.edit().brokers.entry(broker).and_modify(|known| known.fenced = true);
        self.remove_from_isrs(broker);
    }

    fn remove_from_isrs(&mut self, broker: NodeId) {
        for id in self.partitions(|state| state.isr.contains(&broker)) {
            self.change(id, &Change::Fenced(broker), None);
        }
    }

    fn alter_isr(&mut self, leader: NodeId, request: &AlterIsr) -> Result<PartitionState> {
        self.registration(leader, request.broker_epoch)?;
        let state = self.image.partition(request.partition).ok_or(Error::UnknownTopicId)?;
        if request.leader_epoch != state.leader_epoch {
            return Err(Error::FencedLeaderEpoch);
        }
        if request.partition_epoch != state.partition_epoch {
            return Err(Error::InvalidUpdateVersion);
        }
        let is_eligible = |&(broker, epoch): &(NodeId, Option<i64>)| match epoch {
            Some(epoch) => self.image.is_active_at(broker, epoch),
            None => self.image.is_eligible(broker),
        };
        if !request.isr.iter().all(is_eligible) {
            return Err(Error::IneligibleReplica);
        }
        let isr = request.isr.iter().map(|&(broker, _)| broker).collect();
        self.change(request.partition, &Change::Isr(isr), None);
        let state = self.image.partition(request.partition).ok_or(Error::UnknownTopicId)?;
        // The new ISR can complete a reassignment, which ends the leader epoch.
        let is_same_epoch = state.leader_epoch == request.leader_epoch;
        is_same_epoch.then(|| state.clone()).ok_or(Error::NewLeaderElected)
    }

    fn partitions(&self, wanted: impl Fn(&PartitionState) -> bool) -> Vec<PartitionId> {
        let all = self.image.topics.values().flat_map(|topic| topic.partitions());
        all.filter(|(_, state)| wanted(state)).map(|(id, _)| id).collect()
    }

    /// Applies a change, with the given election or else the one that the topic allows. Returns
    /// whether anything came of it.
    fn change(&mut self, id: PartitionId, change: &Change, election: Option<Election>) -> bool {
        let topic = &self.image.topics[&id.topic];
        let old = &topic.partitions[id.index as usize];
        let unclean = topic.config.unclean_election || self.settings.has(Defect::ElectOutsideIsr);
        let rules = Rules {
            election: election.unwrap_or(if unclean { Election::Unclean } else { Election::Clean }),
            min_isr: topic.config.min_isr(old.replicas.len()),
            eligible_leader_replicas: self.settings.eligible_leader_replicas,
            is_active: &|broker| self.image.is_eligible(broker),
        };
        let Some(new) = election::next_state(old, change, &rules) else { return false };
        self.edit().topics.entry(id.topic).and_modify(|topic| {
            Arc::make_mut(topic).partitions[id.index as usize] = new;
        });
        true
    }
}
