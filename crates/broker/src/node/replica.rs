//! One broker's replica of a partition, and what it knows of the others when it leads.

use std::sync::Arc;
use std::time::Duration;

use crate::config::TopicConfig;
use crate::log::Log;
use crate::message::{Fetched, ReplicaFetch, Responder};
use crate::metadata::{Image, PartitionState};
use crate::{Error, NodeId, Result, Time};

pub struct Replica {
    pub log: Log,
    pub config: Arc<TopicConfig>,
    /// The last state that the controller is known to have stored.
    pub state: PartitionState,
    pub leadership: Option<Leadership>,
    last_flush: Time,
}

pub struct Leadership {
    /// Where the log ended when this leader was elected.
    pub epoch_start: i64,
    pub followers: Vec<Follower>,
    /// An ISR that the controller has been asked for, and may already have stored.
    pub proposed_isr: Option<Vec<NodeId>>,
}

pub struct Follower {
    pub id: NodeId,
    /// Both are unknown until it fetches from this leader.
    pub broker_epoch: Option<i64>,
    end: Option<i64>,
    /// Its log start offset, or -1 until it fetches.
    pub log_start: i64,
    /// When it last had everything that the leader had.
    caught_up: Time,
    /// When it last fetched, and where the leader's log ended then.
    last_fetch: (Time, i64),
    /// A fetch that found nothing new.
    pub parked: Option<(ReplicaFetch, Responder<Fetched>)>,
}

impl Follower {
    fn new(id: NodeId, caught_up: Time) -> Self {
        let last_fetch = (Time::ZERO, 0);
        Self {
            id,
            broker_epoch: None,
            end: None,
            log_start: -1,
            caught_up,
            last_fetch,
            parked: None,
        }
    }

    pub fn record_fetch(&mut self, fetch: &ReplicaFetch, leader_end: i64, now: Time) {
        // Under steady writes a follower never reaches the end, so the previous end counts too.
        if fetch.offset >= leader_end {
            self.caught_up = now;
        } else if fetch.offset >= self.last_fetch.1 {
            self.caught_up = self.caught_up.max(self.last_fetch.0);
        }
        self.broker_epoch = Some(fetch.broker_epoch);
        self.end = Some(fetch.offset);
        self.log_start = fetch.log_start;
        self.last_fetch = (now, leader_end);
    }

    fn is_caught_up(&self, leader_end: i64, now: Time, max_lag: Duration) -> bool {
        self.end == Some(leader_end) || now <= self.caught_up + max_lag
    }

    fn may_join_isr(&self, image: &Image) -> bool {
        self.broker_epoch.is_some_and(|epoch| image.is_active_at(self.id, epoch))
    }
}

impl Replica {
    /// A replica at the start of a leader epoch.
    pub fn new(
        broker: NodeId,
        mut log: Log,
        config: Arc<TopicConfig>,
        state: PartitionState,
        now: Time,
    ) -> Self {
        let leadership = (state.leader == Some(broker)).then(|| {
            log.begin_epoch(state.leader_epoch, log.end());
            let followers = state.replicas.iter().filter(|&&id| id != broker).map(|&id| {
                Follower::new(id, if state.isr.contains(&id) { now } else { Time::ZERO })
            });
            Leadership {
                epoch_start: log.end(),
                followers: followers.collect(),
                proposed_isr: None,
            }
        });
        Self { log, config, state, leadership, last_flush: now }
    }

    /// Takes a newer state of the same leader epoch.
    pub fn adopt(&mut self, state: &PartitionState) {
        if state.partition_epoch > self.state.partition_epoch {
            if let Some(leadership) = &mut self.leadership {
                let added = state.replicas.iter().filter(|id| !self.state.replicas.contains(id));
                leadership.followers.extend(added.map(|&id| Follower::new(id, Time::ZERO)));
            }
            self.state = state.clone();
            self.withdraw_proposal();
        }
    }

    pub fn withdraw_proposal(&mut self) {
        if let Some(leadership) = &mut self.leadership {
            leadership.proposed_isr = None;
        }
    }

    pub fn follower(&mut self, id: NodeId) -> Result<&mut Follower> {
        let mut followers = self.leadership.iter_mut().flat_map(|leader| &mut leader.followers);
        followers.find(|follower| follower.id == id).ok_or(Error::NotLeaderOrFollower)
    }

    pub fn min_isr(&self) -> usize {
        self.config.min_isr(self.state.replicas.len())
    }

    /// Every replica that the controller might take to be in sync. A proposal adds or removes, but
    /// never both.
    pub fn maximal_isr(&self) -> &[NodeId] {
        let proposed = self.leadership.as_ref().and_then(|leader| leader.proposed_isr.as_ref());
        proposed.filter(|isr| isr.len() > self.state.isr.len()).unwrap_or(&self.state.isr)
    }

    /// Raises the high watermark to what every in-sync replica has, and says whether it moved.
    pub fn advance_high_watermark(&mut self, image: &Image, now: Time, max_lag: Duration) -> bool {
        let Some(leadership) = &self.leadership else { return false };
        if self.state.isr.len() < self.min_isr() {
            return false;
        }
        // Waiting for a follower that is about to join lets it reach the high watermark at all.
        let (end, isr) = (self.log.end(), self.maximal_isr());
        let awaited = leadership.followers.iter().filter(|follower| {
            isr.contains(&follower.id)
                || (follower.is_caught_up(end, now, max_lag) && follower.may_join_isr(image))
        });
        let replicated = awaited.map(|follower| follower.end.unwrap_or(0)).fold(end, i64::min);
        let moved = replicated > self.log.high_watermark();
        if moved {
            self.log.set_high_watermark(replicated);
        }
        moved
    }

    /// The lowest log start offset among the replicas on unfenced brokers.
    pub fn get_low_watermark(&self, image: &Image) -> i64 {
        let followers = self.leadership.iter().flat_map(|leader| &leader.followers);
        let live = followers.filter(|follower| image.is_active(follower.id));
        live.map(|follower| follower.log_start).fold(self.log.start(), i64::min)
    }

    /// The ISR with a follower that has earned its place back.
    pub fn expanded_isr(&self, image: &Image, id: NodeId) -> Option<Vec<NodeId>> {
        let leadership = self.leadership.as_ref().filter(|_| !self.state.isr.contains(&id))?;
        let follower = leadership.followers.iter().find(|follower| follower.id == id)?;
        let needed = self.log.high_watermark().max(leadership.epoch_start);
        (follower.end? >= needed && follower.may_join_isr(image))
            .then(|| [&self.state.isr[..], &[id]].concat())
    }

    /// The ISR without the followers that lag, if any do.
    pub fn shrunk_isr(&self, now: Time, max_lag: Duration) -> Option<Vec<NodeId>> {
        let mut isr = self.state.isr.clone();
        for follower in &self.leadership.as_ref()?.followers {
            if !follower.is_caught_up(self.log.end(), now, max_lag) {
                isr.retain(|&id| id != follower.id);
            }
        }
        (isr != self.state.isr).then_some(isr)
    }

    pub fn flush_if_due(&mut self, now: Time) {
        if now - self.last_flush >= self.config.flush_interval {
            self.last_flush = now;
            self.log.flush();
        }
    }
}
