//! The links between nodes. Like TCP, each keeps its order, and holds what it cannot deliver until
//! the caller gives up.

use std::collections::{BTreeSet, VecDeque};
use std::mem;
use std::time::Duration;

use crate::message::Envelope;
use crate::{NodeId, Time};

#[derive(Default)]
pub struct Network {
    /// In the order of arrival.
    in_flight: VecDeque<(Time, Envelope)>,
    cuts: BTreeSet<(NodeId, NodeId)>,
    /// What has run into a cut.
    blocked: Vec<Envelope>,
    /// How long each link takes, by sender and receiver. Only simulations raise it from zero.
    pub latency: [[Duration; 4]; 4],
}

impl Network {
    pub fn send(&mut self, now: Time, envelopes: impl IntoIterator<Item = Envelope>) {
        for envelope in envelopes {
            let arrival = now + self.latency[envelope.from as usize][envelope.to as usize];
            let place = self.in_flight.partition_point(|(earlier, _)| *earlier <= arrival);
            self.in_flight.insert(place, (arrival, envelope));
        }
    }

    pub fn next_arrival(&self) -> Time {
        self.in_flight.front().map_or(Time::MAX, |(arrival, _)| *arrival)
    }

    pub fn pop_arrived(&mut self, now: Time) -> Option<Envelope> {
        loop {
            let (_, envelope) = self.in_flight.pop_front_if(|(arrival, _)| *arrival <= now)?;
            if !self.cuts.contains(&(envelope.from, envelope.to)) {
                return Some(envelope);
            }
            self.blocked.retain(|blocked| blocked.expires > now);
            self.blocked.push(envelope);
        }
    }

    pub fn cut(&mut self, a: NodeId, b: NodeId) {
        if a != b {
            self.cuts.extend([(a, b), (b, a)]);
        }
    }

    pub fn heal(&mut self, now: Time, a: NodeId, b: NodeId) {
        self.cuts.retain(|&link| link != (a, b) && link != (b, a));
        let blocked = mem::take(&mut self.blocked).into_iter().rev();
        for envelope in blocked.filter(|blocked| blocked.expires > now) {
            self.in_flight.push_front((now, envelope));
        }
    }
}
