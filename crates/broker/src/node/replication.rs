//! Followers pull from their leader, which learns from that how far each has come, and asks the
//! controller to change the ISR.

use super::Broker;
use crate::latency::Delay;
use crate::message::{AlterIsr, BrokerCall, ControllerCall, Fetched, ReplicaFetch, Responder};
use crate::metadata::PartitionId;
use crate::{Defect, Error, NodeId, Result};

impl Broker {
    /// Fetches from the leader, again and again, until its epoch ends.
    pub(super) fn follow(&mut self, partition: PartitionId, leader_epoch: i32) {
        let Ok(replica) = self.replica(partition, leader_epoch) else { return };
        let Some(leader) = replica.state.leader else { return };
        let fetch = ReplicaFetch {
            partition,
            broker_epoch: self.epoch,
            leader_epoch,
            offset: replica.log.end(),
            last_epoch: replica.log.last_epoch(),
            log_start: replica.log.start(),
        };
        let again = move |broker: &mut Self| broker.follow(partition, leader_epoch);
        let timeout =
            self.settings.replication.fetch_timeout + self.settings.replication.fetch_wait;
        let call = |to| BrokerCall::Fetch(fetch, to);
        self.call_broker(leader, timeout, call, move |broker, answer| match answer {
            Ok(fetched) => {
                broker.store_fetched(&fetch, fetched);
                broker.run_with_delay(Delay::Replication, again);
            }
            Err(_) => drop(broker.after(broker.settings.replication.fetch_backoff, again)),
        });
    }

    fn store_fetched(&mut self, fetch: &ReplicaFetch, fetched: Fetched) {
        let replica = self.replicas.get_mut(&fetch.partition);
        let Some(replica) = replica.filter(|it| it.state.leader_epoch == fetch.leader_epoch) else {
            return;
        };
        match fetched {
            Fetched::Entries { entries, high_watermark, log_start } => {
                for entry in entries {
                    self.stored_bytes += entry.size();
                    replica.log.append(entry, replica.config.flush_messages);
                }
                replica.log.set_high_watermark(high_watermark);
                replica.log.advance_start(log_start);
            }
            Fetched::Diverged(leader) => {
                let own_end = replica.log.epoch_end(leader.epoch).map_or(i64::MAX, |own| own.end);
                replica.log.truncate(leader.end.min(own_end));
                self.recount_stored_bytes();
            }
        }
        self.touch(fetch.partition);
    }

    pub(super) fn serve_follower(&mut self, fetch: ReplicaFetch, to: Responder<Fetched>) {
        match self.note_fetch(to.caller, &fetch) {
            Ok(None) => {}
            Ok(Some(diverged)) => return self.answer(to, Ok(diverged)),
            Err(error) => return self.answer(to, Err(error)),
        }
        if let Some(replica) = self.replicas.get_mut(&fetch.partition)
            && fetch.offset >= replica.log.end()
            && let Ok(follower) = replica.follower(to.caller)
        {
            follower.parked = Some((fetch, to));
        } else {
            self.answer_follower(&fetch, to);
        }
    }

    /// Takes the follower's offset as proof of what it has, unless its log has diverged.
    fn note_fetch(&mut self, from: NodeId, fetch: &ReplicaFetch) -> Result<Option<Fetched>> {
        let registered = self.image.brokers.get(&from);
        if registered.is_some_and(|current| current.epoch > fetch.broker_epoch) {
            return Err(Error::NotLeaderOrFollower);
        }
        let (now, unchecked) = (self.now, self.settings.has(Defect::SkipTruncation));
        let replica = self.leader_mut(fetch.partition, fetch.leader_epoch)?;
        if let Some(last_epoch) = fetch.last_epoch.filter(|_| !unchecked) {
            let epoch_end = replica.log.epoch_end(last_epoch).ok_or(Error::OffsetOutOfRange)?;
            if epoch_end.is_divergence(fetch.offset, last_epoch) {
                return Ok(Some(Fetched::Diverged(epoch_end)));
            }
        }
        let end = replica.log.end();
        let follower = replica.follower(from)?;
        let has_new_log_start = follower.log_start != fetch.log_start;
        follower.record_fetch(fetch, end, now);
        if has_new_log_start {
            self.touch(fetch.partition);
        }
        if let Some(isr) = self.replicas[&fetch.partition].expanded_isr(&self.image, from) {
            self.propose_isr(fetch.partition, isr);
        }
        self.advance_high_watermark(fetch.partition);
        Ok(None)
    }

    fn answer_follower(&mut self, fetch: &ReplicaFetch, to: Responder<Fetched>) {
        let max_bytes = self.settings.replication.fetch_bytes;
        let fetched = self.leader(fetch.partition, fetch.leader_epoch).map(|replica| {
            let entries = replica.log.read(fetch.offset, i64::MAX, max_bytes, true).to_vec();
            let (high_watermark, log_start) = (replica.log.high_watermark(), replica.log.start());
            Fetched::Entries { entries, high_watermark, log_start }
        });
        self.run_with_delay(Delay::Replication, |broker| broker.answer(to, fetched));
    }

    /// Answers the fetches that wait on a partition with whatever it now has.
    pub(super) fn answer_followers(&mut self, partition: PartitionId) {
        let leadership = self.replicas.get_mut(&partition).and_then(|it| it.leadership.as_mut());
        let followers = leadership.into_iter().flat_map(|leader| &mut leader.followers);
        let parked: Vec<_> = followers.filter_map(|follower| follower.parked.take()).collect();
        for (fetch, to) in parked {
            self.answer_follower(&fetch, to);
        }
    }

    /// Advances the leader's log start offset, and sends it to the followers.
    pub fn advance_log_start(&mut self, partition: PartitionId, offset: i64) -> Result {
        self.leader_mut(partition, -1)?.log.advance_start(offset);
        self.answer_followers(partition);
        self.touch(partition);
        Ok(())
    }

    pub(super) fn answer_idle_followers(&mut self) {
        for partition in self.led_partitions() {
            self.answer_followers(partition);
        }
    }

    pub(super) fn shrink_isrs(&mut self) {
        for partition in self.led_partitions() {
            let max_lag = self.settings.replication.max_lag;
            if let Some(isr) = self.replicas[&partition].shrunk_isr(self.now, max_lag) {
                self.propose_isr(partition, isr);
            }
        }
    }

    fn led_partitions(&self) -> Vec<PartitionId> {
        let led = self.replicas.iter().filter(|(_, replica)| replica.leadership.is_some());
        led.map(|(id, _)| *id).collect()
    }

    pub(super) fn advance_high_watermark(&mut self, partition: PartitionId) {
        let max_lag = self.settings.replication.max_lag;
        if let Some(replica) = self.replicas.get_mut(&partition)
            && replica.advance_high_watermark(&self.image, self.now, max_lag)
        {
            self.touch(partition);
        }
    }

    /// Asks for a new ISR, unless an earlier proposal is still open.
    fn propose_isr(&mut self, partition: PartitionId, isr: Vec<NodeId>) {
        let Some(replica) = self.replicas.get_mut(&partition) else { return };
        let Some(leadership) = replica.leadership.as_mut() else { return };
        if leadership.proposed_isr.is_some() {
            return;
        }
        let epoch_of = |id| leadership.followers.iter().find(|it| it.id == id)?.broker_epoch;
        let request = AlterIsr {
            partition,
            broker_epoch: self.epoch,
            leader_epoch: replica.state.leader_epoch,
            partition_epoch: replica.state.partition_epoch,
            isr: isr.iter().map(|&id| (id, epoch_of(id))).collect(),
        };
        leadership.proposed_isr = Some(isr);
        self.alter_isr(request);
    }

    fn alter_isr(&mut self, request: AlterIsr) {
        let sent = request.clone();
        let call = |to| ControllerCall::AlterIsr(sent, to);
        self.call_controller(self.settings.request_timeout, call, move |broker, answer| {
            let Ok(replica) = broker.leader_mut(request.partition, request.leader_epoch) else {
                return;
            };
            if replica.state.partition_epoch != request.partition_epoch {
                return;
            }
            match answer {
                Ok(state) => replica.adopt(&state),
                Err(Error::IneligibleReplica) => replica.withdraw_proposal(),
                Err(Error::NetworkException) => {
                    return broker.after_backoff(|broker| broker.alter_isr(request));
                }
                // The controller knows a newer state, which the metadata will bring.
                Err(_) => return,
            }
            broker.advance_high_watermark(request.partition);
        });
    }
}
