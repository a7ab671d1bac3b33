//! A fresh client with the harness's settings, which shows whether the cluster can make progress.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::INPUT;
use super::instance::Instance;
use super::kind::InstanceKind;
use super::process::{Halt, Process, Work};
use super::state::WorkloadState;

pub(super) const CONTROL_TIMEOUT: Duration = Duration::from_secs(10);

/// Writes a record to every partition if `may_write` and, if the application has a group, reads one
/// through a separate group. Returns whether that succeeded within [`CONTROL_TIMEOUT`].
pub(super) async fn run_control_client(state: &Arc<WorkloadState>, may_write: bool) -> bool {
    let (sender, receiver) = oneshot::channel();
    let (shared_state, span) = (state.clone(), tracing::Span::current());
    let spawned = thread::Builder::new().name("control".to_owned()).spawn(move || {
        let _span = span.entered();
        let instance =
            Arc::new(Instance::new(InstanceKind::Control, 1, shared_state.changes.clone()));
        let outcome = Process::run(&shared_state, &instance, |it| make_progress(it, may_write));
        // The receiver is gone if the application recovered in the meantime.
        let _ = sender.send(outcome.is_ok());
    });
    if let Err(error) = spawned {
        state.context.fail(format!("cannot create a thread for the control client: {error}"));
    }
    receiver.await.unwrap_or(false)
}

fn make_progress(process: &mut Process<'_>, may_write: bool) -> Work {
    let (state, deadline) = (process.state, Instant::now() + CONTROL_TIMEOUT);
    let write_count = if may_write { state.partition_count.load(SeqCst) } else { 0 };
    for partition in 0..write_count {
        process.send(INPUT, state.allocate_record_id(), Some(partition), None)?;
    }
    let mut has_read = !state.setup.pattern.has_group();
    if !has_read {
        process.subscribe()?;
    }
    while !has_read || process.get_ack_count() < write_count as u64 {
        if Instant::now() > deadline {
            return Err(Halt::Abandoned);
        }
        has_read |= !process.poll()?.is_empty();
    }
    Ok(())
}
