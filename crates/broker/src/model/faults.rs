//! What can be done to nodes, links and disks. None of it decides what is lost: the nodes do.

use std::collections::BTreeMap;
use std::mem;

use super::{Model, Status};
use crate::controller::Controller;
use crate::latency::Delay;
use crate::message::{Envelope, Message};
use crate::metadata::PartitionId;
use crate::node::Broker;
use crate::{BROKERS, CONTROLLER, NODES, NodeId, Time, slot};

/// Why a fault could not be applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum FaultError {
    #[error("there is no node {0}: the controller is 0, and the brokers are 1 to 3")]
    NoSuchNode(NodeId),
    #[error("broker {0} must be killed before its disk is changed")]
    Alive(NodeId),
    #[error("the controller's disk cannot be changed: it holds the only copy of the metadata")]
    ControllerDisk,
}

/// Where every log ended at some moment.
#[derive(Debug, Clone)]
pub struct DiskMark(BTreeMap<(NodeId, PartitionId), i64>);

type Result<T = ()> = std::result::Result<T, FaultError>;

impl Model {
    fn status(&mut self, node: NodeId) -> Result<&mut Status> {
        self.status.get_mut(node as usize).ok_or(FaultError::NoSuchNode(node))
    }

    pub fn pause(&mut self, node: NodeId) -> Result {
        if let status @ Status::Running = self.status(node)? {
            *status = Status::Paused { requests: Vec::new(), messages: Vec::new() };
        }
        Ok(())
    }

    /// Clients' requests go first, so they meet the broker before it learns what it missed.
    pub fn resume(&mut self, node: NodeId) -> Result {
        let status = self.status(node)?;
        let Status::Paused { requests, messages } = status else { return Ok(()) };
        let (requests, messages) = (mem::take(requests), mem::take(messages));
        *status = Status::Running;
        requests.into_iter().for_each(|(ticket, frame)| self.request(node, ticket, frame));
        messages.into_iter().for_each(|envelope| self.deliver(envelope));
        Ok(())
    }

    pub fn kill(&mut self, node: NodeId) -> Result {
        if let Status::Dead = mem::replace(self.status(node)?, Status::Dead) {
            return Ok(());
        }
        let mut exit_time = self.now;
        if node != CONTROLLER {
            let broker = &mut self.brokers[slot(node)];
            broker.crash();
            exit_time += broker.latency.draw_delay(Delay::ProcessExit);
            self.exit_times[slot(node)] = exit_time;
        }
        let reset = |to| Envelope { from: node, to, expires: Time::MAX, message: Message::Reset };
        self.network.send(exit_time, BROKERS.into_iter().filter(|&to| to != node).map(reset));
        Ok(())
    }

    /// Delivers SIGTERM. Once [`Self::may_exit`] holds, [`Self::kill`] is a clean exit.
    pub fn begin_shutdown(&mut self, node: NodeId) -> Result {
        if !matches!(self.status(node)?, Status::Dead) && node != CONTROLLER {
            self.brokers[slot(node)].begin_shutdown(self.now);
        }
        Ok(())
    }

    /// Whether `node` has nothing left to do in its shutdown. The only controller never has.
    pub fn may_exit(&mut self, node: NodeId) -> Result<bool> {
        let is_dead = matches!(self.status(node)?, Status::Dead);
        Ok(is_dead || node == CONTROLLER || self.brokers[slot(node)].may_exit())
    }

    pub fn restart(&mut self, node: NodeId) -> Result {
        if let status @ Status::Dead = self.status(node)? {
            *status = Status::Running;
            self.run(node, Controller::boot, Broker::boot);
        }
        Ok(())
    }

    pub fn cut(&mut self, a: NodeId, b: NodeId) -> Result {
        self.status(a)?;
        self.status(b)?;
        self.network.cut(a, b);
        Ok(())
    }

    pub fn isolate(&mut self, node: NodeId) -> Result {
        NODES.into_iter().try_for_each(|other| self.cut(node, other))
    }

    pub fn heal(&mut self, a: NodeId, b: NodeId) -> Result {
        self.status(a)?;
        self.status(b)?;
        self.network.heal(self.now, a, b);
        Ok(())
    }

    pub fn heal_all(&mut self) {
        for node in NODES {
            NODES.into_iter().for_each(|other| self.network.heal(self.now, node, other));
            self.resume(node).and_then(|()| self.restart(node)).expect("the node exists");
        }
    }

    fn dead_broker(&mut self, node: NodeId) -> Result<&mut Broker> {
        match self.status(node)? {
            _ if node == CONTROLLER => Err(FaultError::ControllerDisk),
            Status::Dead => Ok(&mut self.brokers[slot(node)]),
            _ => Err(FaultError::Alive(node)),
        }
    }

    pub fn wipe(&mut self, broker: NodeId) -> Result {
        let broker = self.dead_broker(broker)?;
        broker.disk.clear();
        broker.clean_shutdown_epoch = None;
        Ok(())
    }

    pub fn mark_disks(&self) -> DiskMark {
        let ends = self.brokers.iter().flat_map(|broker| {
            broker.logs().map(|(partition, log)| ((broker.id, partition), log.end()))
        });
        DiskMark(ends.collect())
    }

    pub fn drop_unflushed(
        &mut self,
        broker: NodeId,
        mark: &DiskMark,
        topics: &[impl AsRef<str>],
    ) -> Result {
        let image = self.controller.image.clone();
        let disk = &mut self.dead_broker(broker)?.disk;
        let topics = topics.iter().filter_map(|name| image.topic(name.as_ref()));
        for (partition, _) in topics.flat_map(|topic| topic.partitions()) {
            let marked = mark.0.get(&(broker, partition)).copied().unwrap_or(0);
            disk.entry(partition).and_modify(|log| log.drop_unflushed(marked));
        }
        Ok(())
    }
}
