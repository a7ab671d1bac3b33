//! Controlled shutdown: a broker gives up its leaderships before it exits.

use std::collections::BTreeMap;

use super::Controller;
use crate::NodeId;
use crate::message::Heartbeat;
use crate::metadata::Registration;

/// The state of Kafka's `BrokerHeartbeatManager` that a shutdown needs. It is not persisted.
#[derive(Default)]
pub struct ShutdownTracker {
    /// The metadata version in each broker's last heartbeat.
    applied_versions: BTreeMap<NodeId, i64>,
    /// For each broker in controlled shutdown, the version that removed its leaderships.
    shutdown_versions: BTreeMap<NodeId, i64>,
}

impl ShutdownTracker {
    pub fn record_heartbeat(&mut self, broker: NodeId, heartbeat: &Heartbeat) {
        self.applied_versions.insert(broker, heartbeat.metadata_version);
        if !heartbeat.want_shut_down {
            self.shutdown_versions.remove(&broker);
        }
    }
}

impl Controller {
    /// Handles a heartbeat with `want_shut_down`, and returns whether `broker` may exit. A leader
    /// must wait until every other active broker has applied the elections of its successors.
    pub(super) fn advance_shutdown(&mut self, broker: NodeId, registration: Registration) -> bool {
        if registration.fenced {
            return true;
        }
        if !self.partitions(|state| state.leader == Some(broker)).is_empty() {
            let registration = Registration { in_controlled_shutdown: true, ..registration };
            self.edit().brokers.insert(broker, registration);
            self.remove_from_isrs(broker);
            self.shutdowns.shutdown_versions.insert(broker, self.image.version);
            return false;
        }
        let ShutdownTracker { applied_versions, shutdown_versions } = &self.shutdowns;
        let mut peers = self.image.active_brokers().filter(|&id| self.image.is_eligible(id));
        let may_exit = peers.all(|id| applied_versions.get(&id) >= shutdown_versions.get(&broker));
        drop(peers);
        if may_exit {
            self.fence_broker(broker);
        }
        may_exit
    }
}
