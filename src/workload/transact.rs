//! A producer that writes an order and its stock change to two topics in one transaction.

use super::pace::{RateLimiter, TRANSACTION_INTERVAL};
use super::process::{Process, Work};
use super::produce::select_round_robin_partition;
use super::transaction::generate_intents;
use super::{INPUT, OUTPUT};

pub(super) fn run(process: &mut Process<'_>) -> Work {
    let state = process.state;
    process.init_transactions()?;
    let mut next_intent = generate_intents(state.setup.application.abort_every);
    let mut limiter = RateLimiter::new(TRANSACTION_INTERVAL);
    while limiter.wait_for_turn(process)? {
        process.transact(next_intent(), |process| {
            let partition =
                process.get_transaction_id().map(|txn| select_round_robin_partition(process, txn));
            process.send(INPUT, state.allocate_record_id(), partition, None)?;
            process.reach_midpoint()?;
            process.send(OUTPUT, state.allocate_record_id(), partition, None)
        })?;
    }
    Ok(())
}
