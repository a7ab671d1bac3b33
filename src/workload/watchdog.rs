//! Replaces clients that hang in a call after the cluster has healed.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::control::run_control_client;
use super::state::WorkloadState;
use crate::context::Phase;
use crate::history::{Action, ClientCall, Event, Exit};

/// A hundred times the longest timeout that a poll is given.
const STUCK_POLL_TIMEOUT: Duration = Duration::from_secs(10);
/// How far past its own timeout a call must be before it is suspected of hanging.
const HANG_THRESHOLD: Duration = Duration::from_secs(1);
/// The resolution of both limits.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// An instance that hangs in a poll violates `live`. It holds no record, so it is recorded as
/// failed, and replaced while there is work to do, so that the other guarantees can be judged.
pub(super) async fn replace_stuck_instances(state: &Arc<WorkloadState>) -> Infallible {
    loop {
        for stuck in
            state.get_all_instances().iter().filter(|it| it.abandon_if_stuck(STUCK_POLL_TIMEOUT))
        {
            let (process, error) = (stuck.get_process(), Some("it hangs in a poll".to_owned()));
            let waited_ms = STUCK_POLL_TIMEOUT.as_millis() as u64;
            state.context.record(Event::Hang { process, call: ClientCall::Poll, waited_ms });
            state.context.record(Event::Stop { process, how: Exit::Failed, error });
            if !state.context.has_reached(Phase::Stopping) {
                state.start_duplicate(stuck);
            }
        }
        sleep(CHECK_INTERVAL).await;
    }
}

/// A client that stays in one call well past its timeout, on a healed cluster where a fresh client
/// makes progress, violates `live`. It is restarted so that the other guarantees can be judged.
pub(super) async fn kill_hung_clients(state: &Arc<WorkloadState>) -> Infallible {
    // A call may also need time to notice that the cluster has healed.
    sleep(HANG_THRESHOLD).await;
    loop {
        let is_overdue = |deadline: &Instant| deadline.elapsed() > HANG_THRESHOLD;
        let instances = state.get_all_instances().into_iter();
        let suspects: Vec<_> = instances
            .filter_map(|it| Some((it.get_call_deadline().filter(is_overdue)?, it)))
            .collect();
        if !suspects.is_empty() && run_control_client(state, false).await {
            for (deadline, instance) in suspects {
                if instance.get_call_deadline() != Some(deadline) {
                    continue;
                }
                let (name, process) = (instance.get_name(), instance.get_process());
                let waited_ms = deadline.elapsed().as_millis() as u64;
                state.context.record(Event::Hang {
                    process,
                    call: ClientCall::SendOffsets,
                    waited_ms,
                });
                let detail = format!("{name} killed, as it hangs");
                state.context.record_fault(Action::Crash, Some(process), detail);
                instance.request_kill();
            }
        }
        sleep(CHECK_INTERVAL).await;
    }
}
