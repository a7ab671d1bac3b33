//! The whole cluster as one state machine: four nodes, the links between them, and a clock that
//! moves only when told to.

mod compaction;
mod faults;
mod network;
mod simulation;
#[cfg(test)]
mod tests;

use std::mem;
use std::net::SocketAddr;
use std::sync::Arc;

use bytes::Bytes;
pub use compaction::CompactionError;
pub use faults::{DiskMark, FaultError};
use network::Network;
pub use simulation::simulate;

use super::api::{Outcome, Ticket};
use super::config::Settings;
use super::controller::Controller;
use super::latency::Latency;
use super::message::{Envelope, Message};
use super::node::Broker;
use super::{BROKERS, CONTROLLER, NodeId, Time, slot};

enum Status {
    Running,
    /// What the node's sockets have received meanwhile.
    Paused {
        requests: Vec<(Ticket, Bytes)>,
        messages: Vec<Envelope>,
    },
    Dead,
}

pub struct Model {
    now: Time,
    controller: Controller,
    brokers: [Broker; 3],
    /// By node id.
    status: [Status; 4],
    network: Network,
    outcomes: Vec<(Ticket, Outcome)>,
    /// By broker, when the connections of its last killed process close.
    exit_times: [Time; 3],
}

impl Model {
    /// A cluster whose brokers are all serving. `seed` determines delays, topic ids and placement.
    pub fn new(settings: Settings, advertised: [SocketAddr; 3], now: Time, seed: u64) -> Self {
        let settings = Arc::new(settings);
        let mut model = Self {
            now,
            controller: Controller::new(settings.clone(), seed),
            brokers: BROKERS.map(|id| Broker::new(id, settings.clone(), advertised)),
            status: [const { Status::Dead }; 4],
            network: Network::default(),
            outcomes: Vec::new(),
            exit_times: [Time::ZERO; 3],
        };
        model.heal_all();
        model.advance(now);
        model.set_latency(seed, settings.latency_percent);
        model
    }

    fn set_latency(&mut self, seed: u64, scale_percent: u32) {
        let mut seeds = fastrand::Rng::with_seed(seed);
        for broker in &mut self.brokers {
            broker.latency = Latency::new(seeds.u64(..), scale_percent);
        }
    }

    /// When something next happens by itself.
    pub fn deadline(&self) -> Time {
        self.network.next_arrival().min(self.next_timer().0)
    }

    /// Lets everything happen that is due by `until`, each thing at its own time. So however late
    /// this is called, the heartbeats and fetches of that time come before the checks for them.
    pub fn advance(&mut self, until: Time) {
        loop {
            if let Some(envelope) = self.network.pop_arrived(self.now) {
                self.deliver(envelope);
                continue;
            }
            let (due, node) = self.next_timer();
            if due <= self.now {
                self.run(node, Controller::tick, Broker::tick);
            } else if self.now < until {
                self.now = due.min(self.network.next_arrival()).min(until);
            } else {
                return;
            }
        }
    }

    /// Whether a connection to this broker would be accepted.
    pub fn is_listening(&self, broker: NodeId) -> bool {
        self.brokers[slot(broker)].is_serving()
    }

    /// When the connections of the last killed process of `broker` close.
    pub fn get_exit_time(&self, broker: NodeId) -> Time {
        self.exit_times[slot(broker)]
    }

    /// Hands a broker a client's request. Unless the broker is killed first, one outcome follows.
    pub fn request(&mut self, broker: NodeId, ticket: Ticket, frame: Bytes) {
        if !self.is_listening(broker) {
            self.outcomes.push((ticket, Outcome::Close));
        } else if let Status::Paused { requests, .. } = &mut self.status[broker as usize] {
            requests.push((ticket, frame));
        } else {
            self.brokers[slot(broker)].request(self.now, ticket, frame);
            self.collect(broker);
        }
    }

    pub fn take_outcomes(&mut self) -> Vec<(Ticket, Outcome)> {
        mem::take(&mut self.outcomes)
    }

    /// The controller's view.
    pub fn leader(&self, topic: &str, partition: i32) -> Option<NodeId> {
        let image = &self.controller.image;
        image.leader(image.find(topic, partition).ok()?)
    }

    fn next_timer(&self) -> (Time, NodeId) {
        let brokers = self.brokers.iter().map(|broker| (broker.deadline(), broker.id));
        let timers = brokers.chain([(self.controller.deadline(), CONTROLLER)]);
        let running =
            timers.filter(|&(_, node)| matches!(self.status[node as usize], Status::Running));
        running.min_by_key(|&(due, _)| due).unwrap_or((Time::MAX, CONTROLLER))
    }

    fn run(
        &mut self,
        node: NodeId,
        controller: fn(&mut Controller, Time),
        broker: fn(&mut Broker, Time),
    ) {
        match node {
            CONTROLLER => controller(&mut self.controller, self.now),
            _ => broker(&mut self.brokers[slot(node)], self.now),
        }
        self.collect(node);
    }

    fn deliver(&mut self, envelope: Envelope) {
        let (now, to) = (self.now, envelope.to);
        let is_call = !matches!(envelope.message, Message::Answer(..) | Message::Reset);
        let starting = to != CONTROLLER && is_call && !self.is_listening(to);
        match &mut self.status[to as usize] {
            Status::Paused { messages, .. } if !starting => {
                // An answer stays in the socket however late it is read, but a caller hangs up.
                messages.retain(|held| {
                    held.expires > now || matches!(held.message, Message::Answer(..))
                });
                messages.push(envelope);
            }
            Status::Running if !starting => {
                match envelope.message {
                    Message::ToController(_, call) => self.controller.receive(now, call),
                    _ if to == CONTROLLER => {}
                    message => self.brokers[slot(to)].receive(now, envelope.from, message),
                }
                self.collect(to);
            }
            _ => self.network.send(now, envelope.refused()),
        }
    }

    /// Empties a node's outboxes.
    fn collect(&mut self, node: NodeId) {
        if node == CONTROLLER {
            return self.network.send(self.now, self.controller.outbox.drain(..));
        }
        let broker = &mut self.brokers[slot(node)];
        self.network.send(self.now, broker.outbox.drain(..));
        self.outcomes.append(&mut broker.outcomes);
    }
}
