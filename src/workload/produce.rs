//! A producer that sends numbered records until the trial drains.

use std::sync::atomic::Ordering::SeqCst;

use super::INPUT;
use super::pace::{RECORD_INTERVAL, RateLimiter};
use super::process::{MAX_BLOCKING_TIME, Process, Work};
use crate::history::{Partition, RecordId};

pub(super) fn run(process: &mut Process<'_>) -> Work {
    let state = process.state;
    let unacknowledged = state.unacknowledged.lock().clone();
    for record in unacknowledged {
        send(process, record)?;
    }
    let mut limiter = RateLimiter::new(RECORD_INTERVAL);
    while limiter.wait_for_turn(process)? {
        let record = state.allocate_record_id();
        if state.setup.application.resend {
            state.unacknowledged.lock().insert(record);
        }
        send(process, record)?;
        if state.is_batching_disabled.load(SeqCst) {
            // It times out while writes are held, and the next send returns any fatal error.
            while process.client.flush(MAX_BLOCKING_TIME).is_err()
                && state.is_pipelining_disabled.load(SeqCst)
            {
                process.check_halted()?;
            }
        }
    }
    process.flush()
}

fn send(process: &mut Process<'_>, record: RecordId) -> Work {
    match u64::from(process.state.setup.application.keys) {
        0 => process.send(INPUT, record, Some(select_round_robin_partition(process, record)), None),
        keys => process.send(INPUT, record, None, Some(record % keys)),
    }
}

/// Spreads consecutive numbers evenly over the current partitions.
pub(super) fn select_round_robin_partition(process: &Process<'_>, number: u64) -> Partition {
    (number % process.state.partition_count.load(SeqCst) as u64) as Partition
}
