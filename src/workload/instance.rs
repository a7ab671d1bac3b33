//! One instance of a workload: a thread that runs one client after another as they crash or fail.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::kind::InstanceKind;
use super::process::{Halt, Process, Work};
use super::state::WorkloadState;
use super::{consume, mix, produce, reader, transact, transform};
use crate::catalogue::name_of;
use crate::client::KillSwitch;
use crate::context::Phase;
use crate::history::ProcessId;

/// The delay before a failed client is replaced.
const RESTART_BACKOFF: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Status {
    /// It has no client yet.
    #[default]
    Created,
    Running,
    /// A reader is to pause its partitions.
    SuspendRequested,
    Suspended,
    /// Its client is to be killed before its next call, and replaced.
    KillRequested,
    /// Its client has stalled, and is to be closed before its next call, and replaced.
    RestartRequested,
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transition {
    StartClient,
    RequestSuspension,
    ConfirmSuspension,
    Resume,
    RequestKill,
    RequestRestart,
    Finish,
}

impl Status {
    /// Returns the status after `transition`, which has no effect where it does not apply.
    fn apply(self, transition: Transition) -> Self {
        use {Status as S, Transition as T};
        match (self, transition) {
            (S::Finished, _) | (_, T::Finish) => S::Finished,
            (S::Created | S::KillRequested | S::RestartRequested, T::StartClient) => S::Running,
            (S::Running, T::RequestRestart) => S::RestartRequested,
            // The new client of a suspended reader must pause its partitions again.
            (S::Suspended, T::StartClient) => S::SuspendRequested,
            (S::Created | S::Running, T::RequestSuspension) => S::SuspendRequested,
            (S::SuspendRequested, T::ConfirmSuspension) => S::Suspended,
            (S::SuspendRequested | S::Suspended, T::Resume) => S::Running,
            (_, T::RequestKill) => S::KillRequested,
            (status, _) => status,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InstanceState {
    pub status: Status,
    /// Its current or latest client.
    pub process: ProcessId,
    /// Its effects or committed transactions.
    pub result_count: u64,
    /// The assignments that it has received from its group.
    pub assignment_count: u64,
    pub has_initialized_transactions: bool,
    /// It is to close its client after its current work, without a replacement.
    pub is_retired: bool,
}

pub(super) struct Instance {
    pub kind: InstanceKind,
    /// From 1, among the instances of the same kind.
    pub number: u32,
    state: Mutex<InstanceState>,
    /// Announces each change to `state`.
    changes: watch::Sender<()>,
    current_call: Mutex<Option<MonitoredCall>>,
}

/// A client call that may never return.
pub(super) enum MonitoredCall {
    Poll {
        started_at: Instant,
    },
    /// `deadline` is when the call's own timeout expires.
    Killable {
        deadline: Instant,
        kill: KillSwitch,
    },
}

impl Instance {
    pub fn new(kind: InstanceKind, number: u32, changes: watch::Sender<()>) -> Self {
        Self { kind, number, state: Mutex::default(), changes, current_call: Mutex::default() }
    }

    /// Starts the instance's thread. If that is impossible, the trial fails.
    pub fn spawn(self: &Arc<Self>, workload: Arc<WorkloadState>) {
        let (instance, context, span) =
            (self.clone(), workload.context.clone(), tracing::Span::current());
        let spawned = thread::Builder::new().name(self.get_name()).spawn(move || {
            let _span = span.entered();
            lower_thread_priority();
            if catch_unwind(AssertUnwindSafe(|| instance.run_clients(&workload))).is_err() {
                workload.context.fail(format!("the harness panicked in {}", instance.get_name()));
            }
            instance.apply(Transition::Finish);
        });
        if let Err(error) = spawned {
            context.fail(format!("cannot create a thread for {}: {error}", self.get_name()));
            self.apply(Transition::Finish);
        }
    }

    fn run_clients(self: &Arc<Self>, workload: &Arc<WorkloadState>) {
        let application = match self.kind {
            InstanceKind::Producer | InstanceKind::Feeder => produce::run,
            InstanceKind::Reader => reader::run,
            InstanceKind::Consumer => consume::run,
            InstanceKind::Transactor => transact::run,
            InstanceKind::Transformer => transform::run,
            InstanceKind::Mixer => mix::run,
            InstanceKind::Control => unreachable!("a control client has no instance thread"),
        };
        loop {
            match Process::run(workload, self, application) {
                Ok(()) | Err(Halt::Abandoned) => return,
                Err(Halt::Crashed) => {}
                Err(Halt::MustAbort(error) | Halt::Fatal(error)) => {
                    *workload.last_error.lock() = Some(format!("{}: {error}", self.get_name()));
                    thread::sleep(RESTART_BACKOFF);
                }
            }
            if self.should_stop(workload) {
                return;
            }
        }
    }

    pub fn should_stop(&self, workload: &WorkloadState) -> bool {
        self.get_state().is_retired || workload.context.has_reached(Phase::Stopping)
    }

    pub fn get_name(&self) -> String {
        format!("{}-{}", name_of(&self.kind), self.number)
    }

    pub fn get_state(&self) -> InstanceState {
        *self.state.lock()
    }

    pub fn get_process(&self) -> ProcessId {
        self.get_state().process
    }

    pub fn is_finished(&self) -> bool {
        self.get_state().status == Status::Finished
    }

    pub fn update_state(&self, update: impl FnOnce(&mut InstanceState)) {
        update(&mut self.state.lock());
        self.changes.send_replace(());
    }

    pub fn apply(&self, transition: Transition) {
        self.update_state(|state| state.status = state.status.apply(transition));
    }

    pub fn set_client(&self, process: ProcessId) {
        self.update_state(|state| {
            (state.status, state.process) = (state.status.apply(Transition::StartClient), process);
        });
    }

    /// Has its client killed and replaced: immediately if it is in a killable call.
    pub fn request_kill(&self) {
        self.apply(Transition::RequestKill);
        let call =
            self.current_call.lock().take_if(|it| matches!(it, MonitoredCall::Killable { .. }));
        if let Some(MonitoredCall::Killable { kill, .. }) = call {
            kill();
        }
    }

    pub fn retire(&self) {
        self.update_state(|state| state.is_retired = true);
    }

    /// Runs `function`, with `call` visible to the watchdogs.
    pub fn monitor_call<T>(&self, call: Option<MonitoredCall>, function: impl FnOnce() -> T) -> T {
        *self.current_call.lock() = call;
        let result = function();
        *self.current_call.lock() = None;
        result
    }

    /// Runs `poll`, and discards its result if the instance was abandoned in the meantime.
    pub fn monitor_poll<T>(&self, poll: impl FnOnce() -> Work<T>) -> Work<T> {
        let result =
            self.monitor_call(Some(MonitoredCall::Poll { started_at: Instant::now() }), poll);
        if self.is_finished() { Err(Halt::Abandoned) } else { result }
    }

    /// Returns the deadline of the killable call that it is in.
    pub fn get_call_deadline(&self) -> Option<Instant> {
        match *self.current_call.lock() {
            Some(MonitoredCall::Killable { deadline, .. }) => Some(deadline),
            _ => None,
        }
    }

    /// Marks it as finished if it has been in one poll for `timeout`, and returns whether it did.
    pub fn abandon_if_stuck(&self, timeout: Duration) -> bool {
        // While the lock is held, the poll cannot return and miss the change of status.
        let call = self.current_call.lock();
        let is_stuck = !self.is_finished()
            && matches!(*call, Some(MonitoredCall::Poll { started_at }) if started_at.elapsed() >= timeout);
        if is_stuck {
            self.apply(Transition::Finish);
        }
        is_stuck
    }
}

/// Lowers the priority of this thread, and of every thread and process that it starts. Hundreds of
/// client threads would otherwise starve the few that run the wire and the embedded broker, and
/// the resulting timeouts would look like faults.
fn lower_thread_priority() {
    // Only Linux has a priority for each thread. A failure affects only speed.
    #[cfg(target_os = "linux")]
    {
        let _ = rustix::process::nice(10);
        // A thread with this policy does not preempt the one that wakes it.
        // SAFETY: the pointer is to a valid `sched_param`, and 0 is the calling thread.
        unsafe { libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed()) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply_all(transitions: &[Transition]) -> Status {
        transitions.iter().fold(Status::Created, |status, transition| status.apply(*transition))
    }

    #[test]
    fn a_new_client_clears_a_kill_request_and_keeps_a_suspension() {
        use Transition::*;
        assert_eq!(apply_all(&[StartClient, RequestKill, Resume]), Status::KillRequested);
        assert_eq!(apply_all(&[StartClient, RequestKill, StartClient]), Status::Running);
        assert_eq!(apply_all(&[StartClient, RequestRestart]), Status::RestartRequested);
        assert_eq!(apply_all(&[StartClient, RequestRestart, StartClient]), Status::Running);
        let suspension = [StartClient, RequestSuspension, ConfirmSuspension, StartClient];
        assert_eq!(apply_all(&suspension), Status::SuspendRequested);
        assert_eq!(apply_all(&[RequestSuspension, Resume, ConfirmSuspension]), Status::Running);
        assert_eq!(apply_all(&[Finish, StartClient, RequestKill]), Status::Finished);
    }

    #[test]
    fn only_a_stuck_poll_is_abandoned_and_its_records_are_discarded() {
        let changes = watch::Sender::default();
        let (instance, receiver) =
            (Instance::new(InstanceKind::Consumer, 1, changes.clone()), changes.subscribe());
        assert!(!instance.abandon_if_stuck(Duration::ZERO), "it may be processing a record");
        let result = instance.monitor_poll(|| Ok(instance.abandon_if_stuck(Duration::MAX)));
        assert!(matches!(result, Ok(false)) && !instance.is_finished());

        let result = instance.monitor_poll(|| Ok(instance.abandon_if_stuck(Duration::ZERO)));
        assert!(matches!(result, Err(Halt::Abandoned)) && instance.is_finished());
        assert!(receiver.has_changed().unwrap());
    }
}
