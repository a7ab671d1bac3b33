//! Short stories told to the model on a fake clock.

mod compaction;
mod consumer_groups;
mod coordinators;
mod delete_records;
mod latency;
mod malformed;
mod operations;
mod replication;

use std::time::Duration;

use bytes::Bytes;
use kafka_protocol::protocol::Request;

use super::Model;
use super::simulation::requests::{self, TOPIC, Write};
use super::simulation::{cluster, frame, outcome};
use crate::api::{Outcome, Ticket};
use crate::log::Log;
use crate::{Config, Error, NodeId, Result, slot};
use ackaudit_protocol::decode_response;

/// Longer than any timer in [`Config::for_tests`].
const A_WHILE: Duration = Duration::from_secs(4);

fn usual() -> Model {
    cluster(&Config::for_tests(), &[]).unwrap()
}

impl Model {
    fn pass(&mut self, time: Duration) {
        self.advance(self.now + time);
    }

    /// Sends a frame, and lets time pass until it has an outcome.
    fn exchange(&mut self, broker: NodeId, frame: Bytes) -> Outcome {
        let (ticket, give_up) = (Ticket(u64::MAX), self.now + 30 * A_WHILE);
        self.request(broker, ticket, frame);
        self.advance(self.now);
        while self.now < give_up {
            if let Some(index) = self.outcomes.iter().position(|(done, _)| *done == ticket) {
                return self.outcomes.remove(index).1;
            }
            self.advance(self.deadline());
        }
        panic!("broker {broker} never answered");
    }

    fn call<R: Request>(&mut self, broker: NodeId, request: &R, version: i16) -> R::Response {
        match self.exchange(broker, frame(request, version)) {
            Outcome::Respond(frame) => decode_response::<R>(frame, version).unwrap(),
            other => panic!("broker {broker} gave {other:?}"),
        }
    }

    fn write(&mut self, broker: NodeId, write: Write, version: i16) -> Result<i64> {
        let response = self.call(broker, &write.request(), version);
        let partition = &response.responses[0].partition_responses[0];
        outcome(partition.error_code).map(|()| partition.base_offset)
    }

    fn write_plain(&mut self, broker: NodeId, acks: i16) -> Result<i64> {
        self.write(broker, Write { acks, ..Write::PLAIN }, 10)
    }

    /// A broker's log of partition 0.
    fn log(&self, broker: NodeId) -> &Log {
        let partition = self.controller.image.find(TOPIC, 0).unwrap();
        self.brokers[slot(broker)].logs().find(|(id, _)| *id == partition).unwrap().1
    }

    fn isr(&self) -> &[NodeId] {
        &self.controller.image.topic(TOPIC).unwrap().partitions[0].isr
    }
}
