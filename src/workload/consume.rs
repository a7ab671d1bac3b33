//! A member of a consumer group that writes a database row for each record.

use std::collections::BTreeMap;
use std::slice;

use super::process::{Halt, PolledRecord, Process, Work};
use crate::catalogue::{Checkpoint, CommitStyle};
use crate::history::Event;

pub(super) fn run(process: &mut Process<'_>) -> Work {
    let style = process.state.setup.application.commit;
    process.subscribe()?;
    while process.should_continue()? {
        let reads = process.poll()?;
        for (index, read) in reads.iter().enumerate() {
            let one = slice::from_ref(read);
            if style == CommitStyle::Before && !process.commit(one)? {
                seek_to_first(process, &reads[index..]);
                break;
            }
            process.reach_checkpoint(Checkpoint::BeforeEffect, Some(read))?;
            apply_effect(process, read)?;
            process.reach_checkpoint(Checkpoint::AfterEffect, Some(read))?;
            // If either fails, the partition was revoked, or a later commit covers the record.
            match style {
                CommitStyle::After => drop(process.commit(one)?),
                CommitStyle::Store => drop(process.client.store(&process.get_next_offsets(one)[0])),
                CommitStyle::Auto | CommitStyle::Before | CommitStyle::AfterBatch => {}
            }
        }
        if style == CommitStyle::AfterBatch && !reads.is_empty() {
            process.commit(&reads)?;
        }
    }
    Ok(())
}

fn apply_effect(process: &Process<'_>, read: &PolledRecord) -> Work {
    let (state, &PolledRecord { topic, partition, offset, record }) = (process.state, read);
    if let (Some(database), Some(record)) = (&state.database, record) {
        let absorbed = database.apply(process.id, record, read).map_err(|error| {
            state.context.fail(format!("the application's database failed: {error}"));
            Halt::Abandoned
        })?;
        process.record(Event::Effect {
            process: process.id,
            record,
            topic,
            partition,
            offset,
            absorbed,
        });
        process.count_result();
    }
    state.mark_processed(topic, partition, offset);
    Ok(())
}

/// Seeks to the first of `reads` in each partition.
fn seek_to_first(process: &mut Process<'_>, reads: &[PolledRecord]) {
    let first: BTreeMap<_, _> =
        reads.iter().rev().map(|read| (read.partition, read.offset)).collect();
    for (partition, offset) in first {
        // This fails if the partition was revoked, and its next owner then reads the record.
        let _ = process.seek(partition, offset);
    }
}
