//! What a history looks like over time: who was in what state, and when records moved.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::service::ServiceScene;
use crate::checker::{FaultState, NodeFault};
use crate::history::{
    Action, Decision, Entry, Event, Exit, Header, Micros, NodeId, Outcome, Partition, ProcessId,
    Product, RecordId, Role, TopicId,
};
use crate::report::text;

#[derive(Default)]
pub(super) struct Scene {
    /// The first and the last moment at which a record moved or a fault struck.
    pub window: Option<(Micros, Micros)>,
    /// Faults and their consequences in the cluster, in words.
    pub moments: Vec<(Micros, String)>,
    pub nodes: BTreeMap<NodeId, Node>,
    /// The application's clients, by their places in the workload.
    pub clients: BTreeMap<String, Client>,
    pub acks: Vec<Ack>,
    pub failures: Vec<Micros>,
    /// When each transaction ended, and how if that is known.
    pub transactions: Vec<(Micros, Option<Decision>)>,
    /// When each record was first sent to each topic.
    pub sent: FxHashMap<(TopicId, RecordId), Micros>,
    pub names: BTreeMap<ProcessId, String>,
    /// Present for a service, whose Produce requests then fill `acks` and `failures`.
    pub service: Option<ServiceScene>,
    fault_state: FaultState<Micros>,
    partitions: BTreeMap<(TopicId, Partition), Replicas>,
}

#[derive(Default)]
pub(super) struct Node {
    pub standing: Track<Standing>,
    pub trouble: Track<NodeFault>,
}

#[derive(Default)]
pub(super) struct Client {
    pub trouble: Track<ClientFault>,
    /// The records that it read, or the ones that it acted on where it has effects.
    pub handled: Vec<(Micros, RecordId)>,
    /// The records that it read, where it has effects. One that it skipped shows only here.
    pub polled: Vec<(Micros, RecordId)>,
}

pub(super) struct Ack {
    pub t: Micros,
    pub sent: Micros,
    pub record: RecordId,
    pub broker: Option<NodeId>,
}

#[derive(Default)]
struct Replicas {
    leader: Option<NodeId>,
    in_sync: BTreeSet<NodeId>,
    ever_in_sync: BTreeSet<NodeId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// Of some partition.
    Leader,
    /// Of some partition that has no other replica in sync.
    Alone,
    InSync,
    Behind,
}

/// The effect of a fault on a client, or on something that a service writes to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ClientFault {
    Stalled,
    Killed,
    Terminated,
    Failing,
    RejectingWrites,
}

/// A state that changes over time.
pub(super) struct Track<T>(Vec<(Micros, Option<T>)>);

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + PartialEq> Track<T> {
    pub fn set(&mut self, t: Micros, state: Option<T>) {
        if self.at(Micros::MAX) != state {
            self.0.push((t, state));
        }
    }

    pub fn at(&self, t: Micros) -> Option<T> {
        self.0[..self.0.partition_point(|(since, _)| *since <= t)].last()?.1
    }

    /// Each state with its start and end. One that never ended lasts until `Micros::MAX`.
    pub fn spans(&self) -> impl Iterator<Item = (Micros, Micros, T)> {
        let ends = self.0.iter().skip(1).map(|(t, _)| *t).chain([Micros::MAX]);
        self.0.iter().zip(ends).filter_map(|((from, state), to)| Some((*from, to, (*state)?)))
    }
}

impl Scene {
    pub fn new(header: &Header) -> Self {
        let service = header.service.as_ref().map(|_| ServiceScene::default());
        Self { service, ..Self::default() }
    }

    pub fn observe(&mut self, Entry { t, event }: Entry, product: Product) {
        let is_service_traffic = self.observe_service(t, &event);
        match event {
            _ if is_service_traffic => {}
            Event::Send { record, topic, .. } => {
                self.sent.entry((topic, record)).or_insert(t);
            }
            Event::Ack { record, topic, broker, .. } => {
                let sent = self.sent.get(&(topic, record)).copied().unwrap_or(t);
                self.acks.push(Ack { t, sent, record, broker });
            }
            Event::Fail { .. } => self.failures.push(t),
            Event::Poll { process, record: Some(record), .. } if product != Product::Effects => {
                self.client(process).into_iter().for_each(|it| it.handled.push((t, record)));
            }
            Event::Poll { process, record: Some(record), .. } => {
                self.client(process).into_iter().for_each(|it| it.polled.push((t, record)));
            }
            Event::Effect { process, record, .. } => {
                self.client(process).into_iter().for_each(|it| it.handled.push((t, record)));
            }
            Event::Ended { decision, outcome, .. } => self.transactions.push(match outcome {
                Outcome::Ok => (t, Some(decision)),
                Outcome::Failed if decision == Decision::Commit => (t, Some(Decision::Abort)),
                Outcome::Failed | Outcome::Unknown => (t, None),
            }),
            Event::Fault { action, nodes, process, detail } => {
                self.fault(t, action, &nodes, process);
                let words = if detail.is_empty() { format!("{action:?}") } else { detail };
                self.moments.push((t, text::sentence(&words)));
            }
            other => return self.observe_background(t, other),
        }
        let (first, last) = self.window.unwrap_or((t, t));
        self.window = Some((first.min(t), last.max(t)));
    }

    /// Events that also happen during set-up and the final read, and so do not stretch the axis.
    fn observe_background(&mut self, t: Micros, event: Event) {
        match event {
            Event::Start { process, name, role: Role::Application, .. } => {
                self.names.insert(process, name.clone());
                let client = self.clients.entry(name).or_default();
                if matches!(
                    client.trouble.at(t),
                    Some(ClientFault::Killed | ClientFault::Terminated)
                ) {
                    client.trouble.set(t, None);
                }
            }
            Event::Stop { process, how: Exit::Failed, error } => {
                let (Some(name), error) = (self.names.get(&process), error) else { return };
                let cause = error.map(|error| format!(": {error}")).unwrap_or_default();
                self.moments.push((t, text::sentence(&format!("{name} stops on an error{cause}"))));
            }
            Event::Leadership { topic, partition, leader, isr, .. } => {
                self.leadership(t, (topic, partition), leader, isr.into_iter().collect());
            }
            _ => {}
        }
    }

    pub fn client(&mut self, process: ProcessId) -> Option<&mut Client> {
        self.clients.get_mut(self.names.get(&process)?)
    }

    fn fault(&mut self, t: Micros, action: Action, nodes: &[NodeId], process: Option<ProcessId>) {
        if let Some(client) = process.and_then(|process| self.client(process)) {
            match action {
                Action::Crash => client.trouble.set(t, Some(ClientFault::Killed)),
                Action::Terminate => client.trouble.set(t, Some(ClientFault::Terminated)),
                Action::Stall => client.trouble.set(t, Some(ClientFault::Stalled)),
                Action::Wake => client.trouble.set(t, None),
                _ => {}
            }
        }
        for id in self.fault_state.apply(action, nodes, t) {
            let fault = self.fault_state.get_fault(id).map(|(fault, _)| fault);
            self.nodes.entry(id).or_default().trouble.set(t, fault);
        }
    }

    fn leadership(
        &mut self,
        t: Micros,
        partition: (TopicId, Partition),
        leader: Option<NodeId>,
        in_sync: BTreeSet<NodeId>,
    ) {
        if let Some(before) = self.partitions.get(&partition) {
            self.moments.extend(changes(before, leader, &in_sync).into_iter().map(|it| (t, it)));
        }
        let replicas = self.partitions.entry(partition).or_default();
        replicas.ever_in_sync.extend(in_sync.iter().chain(&leader));
        (replicas.leader, replicas.in_sync) = (leader, in_sync);
        for id in &self.partitions[&partition].ever_in_sync {
            let hosted = || self.partitions.values().filter(|it| it.ever_in_sync.contains(id));
            let led = || hosted().filter(|it| it.leader == Some(*id));
            let standing = if led().any(|it| it.in_sync.len() == 1) {
                Standing::Alone
            } else if led().next().is_some() {
                Standing::Leader
            } else if hosted().all(|it| it.in_sync.contains(id)) {
                Standing::InSync
            } else {
                Standing::Behind
            };
            self.nodes.entry(*id).or_default().standing.set(t, Some(standing));
        }
    }
}

fn changes(before: &Replicas, leader: Option<NodeId>, in_sync: &BTreeSet<NodeId>) -> Vec<String> {
    let mut changes = Vec::new();
    if leader != before.leader {
        changes.push(match leader {
            Some(leader) => format!("Broker {leader} becomes leader."),
            None => "There is no leader.".to_owned(),
        });
    }
    for (ids, one, many) in [
        (&before.in_sync - in_sync, "drops out of sync", "drop out of sync"),
        (in_sync - &before.in_sync, "is back in sync", "are back in sync"),
    ] {
        match ids.len() {
            0 => {}
            1 => changes.push(format!("Broker {} {one}.", text::list(ids))),
            _ => changes.push(format!("Brokers {} {many}.", text::list(ids))),
        }
    }
    changes
}
