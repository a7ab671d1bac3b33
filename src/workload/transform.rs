//! A group member that consumes, upper-cases and produces in transactions.

use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use super::instance::MonitoredCall;
use super::process::{PolledRecord, Process, Work};
use super::transaction::{Intent, generate_intents};
use super::{INPUT, OUTPUT};
use crate::catalogue::{Checkpoint, OffsetRoute};

/// A repeated call starts over, so each must have time to find a coordinator.
const CALL_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_BATCH_RECORDS: usize = 500;
/// How long a batch stays open for more records after its first.
const BATCH_LINGER: Duration = Duration::from_millis(100);

pub(super) fn run(process: &mut Process<'_>) -> Work {
    let application = &process.state.setup.application;
    process.init_transactions()?;
    process.subscribe()?;
    let mut next_intent = generate_intents(application.abort_every);
    while process.should_continue()? {
        let batch = poll_batch(process)?;
        if batch.is_empty() {
            continue;
        }
        process.reach_checkpoint(Checkpoint::BeforeEffect, batch.first())?;
        let are_aborts_disabled = process.state.are_aborts_disabled.load(SeqCst);
        let intent = if are_aborts_disabled { Intent::COMMIT } else { next_intent() };
        if process.transact(intent, |process| write_batch(process, &batch))? {
            process.reach_checkpoint(Checkpoint::AfterEffect, batch.last())?;
            if application.offsets == OffsetRoute::Outside {
                process.commit(&batch)?;
            }
        } else if application.rewind {
            rewind(process, &batch)?;
            continue;
        }
        batch
            .iter()
            .for_each(|read| process.state.mark_processed(INPUT, read.partition, read.offset));
    }
    Ok(())
}

/// Polls for a batch. Records of a partition that is revoked meanwhile are left to its next owner.
fn poll_batch(process: &mut Process<'_>) -> Work<Vec<PolledRecord>> {
    let mut batch = process.poll()?;
    process.revoked.clear();
    let deadline = Instant::now() + BATCH_LINGER;
    while !batch.is_empty() && batch.len() < MAX_BATCH_RECORDS && Instant::now() < deadline {
        let polled =
            process.poll_with_timeout(deadline.saturating_duration_since(Instant::now()))?;
        let revoked = std::mem::take(&mut process.revoked);
        batch.retain(|read| !revoked.contains(&read.partition));
        batch.extend(polled);
    }
    Ok(batch)
}

fn write_batch(process: &mut Process<'_>, batch: &[PolledRecord]) -> Work {
    for read in batch {
        if let Some(record) = read.record {
            process.send(OUTPUT, record, Some(read.partition), None)?;
        }
    }
    process.reach_midpoint()?;
    let (setup, instance) = (&process.state.setup, process.instance);
    let group = match setup.application.offsets {
        OffsetRoute::Transaction => None,
        OffsetRoute::TransactionalId => setup.get_transactional_id(instance.kind, instance.number),
        OffsetRoute::Outside => return Ok(()),
    };
    let offsets = process.get_next_offsets(batch);
    // librdkafka ignores this call's timeout while it looks for the group's coordinator, and may
    // look for ever (confluentinc/librdkafka#5456 and #5511).
    let sent = process.call_with_retries(|client| {
        let deadline = Instant::now() + CALL_TIMEOUT;
        let call = client.kill_switch().map(|kill| MonitoredCall::Killable { deadline, kill });
        instance
            .monitor_call(call, || client.send_offsets(&offsets, group.as_deref(), CALL_TIMEOUT))
    });
    process.record_commit(&offsets, group.as_deref(), sent.is_ok());
    sent
}

/// Seeks to the group's offsets where it has any, not to the start of the batch: a commit that
/// reported an error may still have succeeded.
fn rewind(process: &mut Process<'_>, batch: &[PolledRecord]) -> Work {
    let ends = process.get_next_offsets(batch);
    let partitions: Vec<_> =
        ends.iter().map(|end| process.topic_partition(INPUT, end.partition)).collect();
    let committed =
        process.call_with_retries(|client| client.committed(&partitions, CALL_TIMEOUT))?;
    for end in ends {
        let position = committed.iter().find(|position| position.partition == end.partition);
        let first =
            batch.iter().find(|read| read.partition == end.partition).map(|read| read.offset);
        process.seek(end.partition, position.map(|it| it.offset).or(first).unwrap_or_default())?;
    }
    Ok(())
}
