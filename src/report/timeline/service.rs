//! Adds the inputs and the requests of a service to a scene.

use std::collections::BTreeMap;

use super::scene::{Ack, ClientFault, Scene, Track};
use crate::history::{
    Action, Decision, Event, Micros, Offset, Outcome, Partition, RecordId, ServiceEvent,
};

#[derive(Default)]
pub(super) struct ServiceScene {
    /// When each input was acknowledged.
    pub inputs: Vec<(Micros, RecordId)>,
    pub dependency: Track<ClientFault>,
    pub writes: Track<ClientFault>,
    records_by_position: BTreeMap<(Partition, Offset), RecordId>,
}

impl Scene {
    /// Returns whether `event` is traffic of a service or its feeder, and needs no other handling.
    pub fn observe_service(&mut self, t: Micros, event: &Event) -> bool {
        let Some(service) = &mut self.service else { return false };
        match *event {
            Event::Ack { record, partition, offset, .. } => {
                service.inputs.push((t, record));
                service.records_by_position.extend(offset.map(|it| ((partition, it), record)));
                true
            }
            // Only the harness's own transactions end with this event.
            Event::Ended { .. } => true,
            Event::Fault { action, .. } => {
                match action {
                    Action::DependencyDown => service.dependency.set(t, Some(ClientFault::Failing)),
                    Action::DependencyUp => service.dependency.set(t, None),
                    Action::RejectWrites => {
                        service.writes.set(t, Some(ClientFault::RejectingWrites))
                    }
                    Action::AcceptWrites => service.writes.set(t, None),
                    _ => {}
                }
                false
            }
            Event::Service(ServiceEvent::Fetch {
                process,
                partition,
                first_offset,
                last_offset,
                ..
            }) => {
                let positions =
                    (partition, first_offset)..=(partition, last_offset.max(first_offset));
                let records = service.records_by_position.range(positions);
                let fetched: Vec<_> = records.map(|(_, record)| (t, *record)).collect();
                self.client(process).into_iter().for_each(|client| client.handled.extend(&fetched));
                true
            }
            Event::Service(ref request) => self.observe_request(t, request),
            _ => false,
        }
    }

    fn observe_request(&mut self, t: Micros, request: &ServiceEvent) -> bool {
        match *request {
            ServiceEvent::Produce { broker, ref records, outcome: Outcome::Ok, .. } => {
                for &record in records {
                    let sent = self.sent.get(&(0, record)).copied().unwrap_or(t);
                    self.acks.push(Ack { t, sent, record, broker: Some(broker) });
                }
            }
            ServiceEvent::Produce { .. } => self.failures.push(t),
            ServiceEvent::Commit { is_transactional: false, outcome, .. } => {
                self.transactions.push((t, (outcome == Outcome::Ok).then_some(Decision::Commit)));
            }
            ServiceEvent::EndTransaction { decision, outcome, .. } => {
                self.transactions.push((t, (outcome == Outcome::Ok).then_some(decision)));
            }
            _ => return false,
        }
        true
    }
}
