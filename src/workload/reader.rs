//! A consumer that reads every partition of every topic as it is written.

use std::sync::atomic::Ordering::SeqCst;

use super::INPUT;
use super::instance::{Status, Transition};
use super::process::{Process, Work};
use crate::history::TopicId;

pub(super) fn run(process: &mut Process<'_>) -> Work {
    let state = process.state;
    let (mut assigned_count, mut is_paused) = (0, false);
    while process.should_continue()? {
        let partition_count = state.partition_count.load(SeqCst);
        for partition in std::mem::replace(&mut assigned_count, partition_count)..partition_count {
            for topic in 0..state.context.topics.len() as TopicId {
                process.assign(topic, partition)?;
            }
        }
        let status = process.instance.get_state().status;
        if matches!(status, Status::SuspendRequested | Status::Suspended) != is_paused {
            is_paused = !is_paused;
            let partitions: Vec<_> =
                (0..partition_count).map(|it| process.topic_partition(INPUT, it)).collect();
            process.call_with_retries(|client| client.set_paused(&partitions, is_paused))?;
        }
        if status == Status::SuspendRequested {
            process.instance.apply(Transition::ConfirmSuspension);
        }
        for read in process.poll()? {
            state.mark_processed(read.topic, read.partition, read.offset);
        }
    }
    Ok(())
}
