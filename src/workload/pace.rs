//! Limits the rate at which a sender generates records, and decides when it stops.

use std::thread;
use std::time::{Duration, Instant};

use super::process::{Process, Work};
use super::state::WorkloadState;
use crate::context::Phase;

pub(super) const RECORD_INTERVAL: Duration = Duration::from_millis(40);
pub(super) const TRANSACTION_INTERVAL: Duration = Duration::from_millis(100);

/// Senders go this many times slower while the cluster heals, which leaves the cores to the brokers
/// that are starting, and less of a backlog afterwards.
const HEALING_SLOWDOWN: u32 = 4;

/// A group's input slows by its base interval for each so many records of backlog, up to
/// `MAX_BACKLOG_SLOWDOWN`. A member that commits each record on a slow cluster would otherwise fall
/// further behind for ever, and not reach its other partitions before a wait times out.
const BACKLOG_PER_SLOWDOWN_STEP: u64 = 25;
const MAX_BACKLOG_SLOWDOWN: u64 = 10;

/// Of `--records`, at most this many are paced, so that a fault never outlasts the traffic.
const MAX_PACED_RECORDS: u64 = 2000;
/// This many are reserved to prove that records flow after healing.
const RESERVED_RECORDS: u64 = 40;

/// The rate grows by the sender's base rate for each so many partitions, up to `MAX_RATE_FACTOR`,
/// so that every partition has traffic during a fault.
const PARTITIONS_PER_RATE_STEP: u32 = 8;
const MAX_RATE_FACTOR: u32 = 16;
/// Order can be judged only in a partition to which one producer has sent several records.
const MIN_RECORDS_PER_PARTITION: u64 = 4;

pub(super) struct RateLimiter {
    interval: Duration,
    next: Instant,
}

impl RateLimiter {
    pub fn new(interval: Duration) -> Self {
        Self { interval, next: Instant::now() }
    }

    /// Waits until the sender may send again. Returns false if it should finish instead.
    pub fn wait_for_turn(&mut self, process: &Process<'_>) -> Work<bool> {
        let state = process.state;
        loop {
            if !process.should_continue()? {
                return Ok(false);
            }
            let Some(total) = state.setup.record_count else {
                self.sleep_until_next(state);
                let min_count =
                    MIN_RECORDS_PER_PARTITION * state.setup.get_partition_count() as u64;
                return Ok(!state.context.has_reached(Phase::Draining)
                    || state.get_record_count() < min_count);
            };
            let remaining = total.saturating_sub(state.get_record_count());
            if remaining > MAX_PACED_RECORDS.min(total / 2)
                || state.context.has_reached(Phase::Healed)
            {
                return Ok(remaining > 0);
            }
            self.sleep_until_next(state);
            if remaining > RESERVED_RECORDS {
                return Ok(true);
            }
        }
    }

    /// A stall is not followed by a burst.
    fn sleep_until_next(&mut self, state: &WorkloadState) {
        thread::sleep(self.next.saturating_duration_since(Instant::now()));
        let is_healing =
            state.context.has_reached(Phase::Healing) && !state.context.has_reached(Phase::Healed);
        let partition_count = state.setup.get_partition_count() as u32;
        let rate_factor =
            partition_count.div_ceil(PARTITIONS_PER_RATE_STEP).clamp(1, MAX_RATE_FACTOR);
        let backlog_step_count =
            state.get_group_backlog() / (BACKLOG_PER_SLOWDOWN_STEP * u64::from(rate_factor));
        let slowdown = ((backlog_step_count + 1).min(MAX_BACKLOG_SLOWDOWN) as u32)
            .max(if is_healing { HEALING_SLOWDOWN } else { 1 });
        let interval = self.interval * slowdown / rate_factor;
        self.next = (self.next + interval).max(Instant::now());
    }
}
