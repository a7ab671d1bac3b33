//! Jepsen's queue workload: transactions of random sends and polls.

use std::iter;
use std::time::Duration;

use super::INPUT;
use super::pace::{RateLimiter, TRANSACTION_INTERVAL};
use super::process::{Process, Work};
use super::transaction::generate_intents;
use crate::history::{Decision, Partition};

const MAX_OPERATIONS: usize = 5;
/// One poll operation takes what is ready, up to this many records.
const MAX_POLLED_RECORDS: usize = 32;
/// The Java client talks to brokers only inside a poll, so one with no timeout makes no progress.
const FIRST_POLL_TIMEOUT: Duration = Duration::from_millis(20);

pub(super) fn run(process: &mut Process<'_>) -> Work {
    let (state, setup) = (process.state, &process.state.setup);
    process.init_transactions()?;
    for partition in 0..setup.get_partition_count() {
        process.assign(INPUT, partition)?;
    }
    let mut rng = fastrand::Rng::with_seed(state.context.seed.wrapping_add(process.id.into()));
    let mut next_intent = generate_intents(setup.application.abort_every);
    let mut limiter = RateLimiter::new(TRANSACTION_INTERVAL * setup.application.instances);
    while limiter.wait_for_turn(process)? {
        let (intent, partition_count) = (next_intent(), setup.get_partition_count());
        // `Some` is a send to that partition, and `None` is a poll.
        let operations: Vec<Option<Partition>> = (0..rng.usize(1..=MAX_OPERATIONS))
            .map(|_| (rng.u8(..3) != 0).then(|| rng.i32(0..partition_count)))
            .collect();
        let needs_disjoint_halves = intent.decision == Decision::Commit && partition_count > 1;
        process.transact(intent, |process| {
            for (index, &operation) in operations.iter().enumerate() {
                if operation.is_none() {
                    poll(process)?;
                    continue;
                }
                if is_midpoint(operations.split_at(index), needs_disjoint_halves) {
                    process.reach_midpoint()?;
                }
                process.send(INPUT, state.allocate_record_id(), operation, None)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Whether a nemesis may stop a transaction between the operations in `halves`. After a late abort,
/// a partition of the first half rejects further writes, so only a transaction with disjoint halves
/// goes on to a successful commit.
fn is_midpoint(
    halves: (&[Option<Partition>], &[Option<Partition>]),
    must_be_disjoint: bool,
) -> bool {
    let (done, remaining) = halves;
    let is_disjoint = done.iter().all(|it| it.is_none() || !remaining.contains(it));
    done.iter().any(Option::is_some) && (is_disjoint || !must_be_disjoint)
}

fn poll(process: &mut Process<'_>) -> Work {
    for wait in
        iter::once(FIRST_POLL_TIMEOUT).chain(iter::repeat(Duration::ZERO)).take(MAX_POLLED_RECORDS)
    {
        let reads = process.poll_with_timeout(wait)?;
        let Some(last) = reads.last() else { break };
        process.state.mark_processed(last.topic, last.partition, last.offset);
    }
    Ok(())
}
