//! A broker's dealings with the controller: it registers, sends heartbeats, follows the metadata,
//! and takes the roles that the metadata gives it.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use super::shutdown::ShutdownState;
use super::{Broker, Replica};
use crate::Defect;
use crate::latency::Delay;
use crate::message::{ControllerCall, Heartbeat, Register};
use crate::metadata::{
    Image, OFFSETS_TOPIC, PartitionId, PartitionState, TRANSACTIONS_TOPIC, Topic,
};

/// Kafka's default `controller.quorum.request.timeout.ms`.
const METADATA_TIMEOUT: Duration = Duration::from_secs(2);

impl Broker {
    pub(super) fn register(&mut self) {
        let request = Register {
            incarnation: self.incarnation,
            previous_broker_epoch: self.clean_shutdown_epoch,
        };
        self.call_controller(
            self.settings.heartbeat_interval,
            |to| ControllerCall::Register(request, to),
            |broker, answer| match answer {
                Ok(epoch) => broker.start(epoch),
                Err(_) => broker.after_backoff(Self::register),
            },
        );
    }

    fn start(&mut self, epoch: i64) {
        self.epoch = epoch;
        self.fetch_metadata();
        let settings = self.settings.clone();
        self.every(settings.heartbeat_interval, Self::heartbeat);
        self.every(settings.replication.fetch_wait, Self::answer_idle_followers);
        self.every(settings.replication.max_lag / 2, Self::shrink_isrs);
        self.every(settings.transactions.timeout_check_interval, Self::abort_timed_out);
        self.every(settings.replication.checkpoint_interval, |broker| {
            broker.replicas.values_mut().for_each(|replica| replica.log.write_checkpoint());
        });
        self.every(settings.flush_check_interval, |broker| {
            broker.replicas.values_mut().for_each(|replica| replica.flush_if_due(broker.now));
        });
    }

    pub(super) fn heartbeat(&mut self) {
        let heartbeat = Heartbeat {
            broker_epoch: self.epoch,
            metadata_version: self.image.version,
            want_shut_down: self.shutdown != ShutdownState::Running,
        };
        let call = |to| ControllerCall::Heartbeat(heartbeat, to);
        self.call_controller(self.settings.heartbeat_interval, call, |broker, should_shut_down| {
            if should_shut_down == Ok(true) {
                broker.shutdown = ShutdownState::Approved;
            }
        });
    }

    fn fetch_metadata(&mut self) {
        let known = self.image.version;
        let call = |to| ControllerCall::FetchMetadata(known, to);
        self.call_controller(METADATA_TIMEOUT, call, |broker, answer| match answer {
            Ok(image) if image.version > broker.image.version => {
                broker.run_with_delay(Delay::Metadata, |broker| broker.publish_image(image));
            }
            Ok(_) => broker.fetch_metadata(),
            Err(_) => broker.after_backoff(Self::fetch_metadata),
        });
    }

    /// Like Kafka, reports the new metadata to clients before the replicas have changed roles.
    fn publish_image(&mut self, image: Arc<Image>) {
        let old = mem::replace(&mut self.image, image);
        self.run_with_delay(Delay::RoleChange, move |broker| {
            broker.apply_image(&old);
            broker.fetch_metadata();
        });
    }

    fn apply_image(&mut self, old: &Image) {
        let image = self.image.clone();
        for topic in old.topics.values().filter(|topic| !image.topics.contains_key(&topic.id)) {
            topic.partitions().for_each(|(id, _)| self.remove_replica(id));
        }
        let is_same = |topic: &Arc<Topic>| {
            old.topics.get(&topic.id).is_some_and(|old| Arc::ptr_eq(old, topic))
        };
        for topic in image.topics.values().filter(|topic| !is_same(topic)) {
            for (id, state) in topic.partitions() {
                if state.replicas.contains(&self.id) {
                    self.update_replica(topic, id, state);
                } else if self.replicas.contains_key(&id) {
                    self.remove_replica(id);
                }
            }
        }
        // What is still unopened belongs to topics that were deleted while this broker was down.
        self.disk.clear();
        self.recount_stored_bytes();

        self.serving |= image.is_active_at(self.id, self.epoch);
        if !self.serving {
            self.heartbeat();
        }
    }

    fn update_replica(&mut self, topic: &Topic, id: PartitionId, state: &PartitionState) {
        match self.replicas.get_mut(&id) {
            Some(replica) if replica.state.leader_epoch == state.leader_epoch => {
                replica.config = topic.config.clone();
                replica.adopt(state);
                return self.advance_high_watermark(id);
            }
            Some(_) => self.resign(id),
            None => {}
        }
        let log = self.replicas.remove(&id).map(|replica| replica.log);
        let log = log.or_else(|| self.disk.remove(&id)).unwrap_or_default();
        let mut replica = Replica::new(self.id, log, topic.config.clone(), state.clone(), self.now);
        let leads = replica.leadership.is_some();
        if leads && self.settings.has(Defect::ForgetProducerState) {
            replica.log.producers.forget_idle();
        }
        self.replicas.insert(id, replica);
        if !leads {
            return self.follow(id, state.leader_epoch);
        }
        self.advance_high_watermark(id);
        self.begin_coordinator_load(topic, id, state.leader_epoch);
    }

    fn begin_coordinator_load(&mut self, topic: &Topic, id: PartitionId, leader_epoch: i32) {
        let load_shard = match topic.name.as_str() {
            OFFSETS_TOPIC => {
                self.groups.shards.begin_load(id);
                Self::load_groups
            }
            TRANSACTIONS_TOPIC => {
                self.transactions.shards.begin_load(id);
                Self::load_transactions
            }
            _ => return,
        };
        self.run_with_delay(Delay::CoordinatorLoad, move |broker| {
            if broker.leader(id, leader_epoch).is_ok() {
                load_shard(broker, id);
            }
        });
    }

    fn remove_replica(&mut self, id: PartitionId) {
        self.resign(id);
        self.replicas.remove(&id);
    }

    /// Ends whatever this broker did in the partition's last leader epoch.
    fn resign(&mut self, id: PartitionId) {
        self.answer_followers(id);
        self.unload_groups(id);
        self.transactions.shards.unload(id);
        self.touch(id);
    }
}
