//! What is known of a service during one trial, and what its trials pass on to each other.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::time::Instant;

use super::ledger::{CommittedOffsets, Ledger};
use crate::catalogue::ClientFault;
use crate::history::{NodeId, ObservedSettings, Offset, Partition, ProcessId, RecordId, TopicId};

/// It is published on a channel, so that any condition on it can be awaited.
pub struct ServiceState {
    pub processes: BTreeMap<ProcessId, ProcessState>,
    pub instances: BTreeMap<u32, InstanceStatus>,
    pub ledger: Ledger,
    pub traffic: Traffic,
    pub feed: Feed,
    /// When a result last appeared, a commit advanced, or a process became ready.
    pub last_progress: Instant,
    /// Output records that hold no id of this trial's inputs.
    pub unidentified_count: u64,
    pub has_met_fault: bool,
    /// How often the service was restarted because it had stalled.
    pub stall_count: u64,
    /// Brokers or partitions have changed, so clients may have stale metadata.
    pub has_topology_changed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstanceStatus {
    /// It is restarted whenever it exits.
    Active,
    /// A fault added it, and it has not been ready yet. If it exits, it becomes `Failed`.
    Joining,
    Failed,
    /// It is not restarted.
    Retired,
}

/// A process moves down this list, except that `Frozen` can return to `Running`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProcessStatus {
    /// It has not yet read its input topic, or opened its HTTP port.
    #[default]
    Starting,
    Running,
    Frozen,
    /// It was sent SIGTERM.
    Terminating,
    Killing,
    /// Its connections are closed, and its group and transactions have been told.
    Exited,
}

/// One life of one instance.
#[derive(Default)]
pub struct ProcessState {
    pub instance: u32,
    pub status: ProcessStatus,
    pub has_connected: bool,
    /// The input partitions that it has ever asked for.
    pub fetched_partitions: BTreeSet<Partition>,
    /// The offset after the last one that it was given, in each input partition.
    pub delivered_offsets: BTreeMap<Partition, Offset>,
    /// By member id.
    pub members: BTreeMap<String, Member>,
    pub join_count: u64,
    /// Responses that told it of a rebalance, or that it is no longer a member.
    pub rebalance_signal_count: u64,
    /// By transactional id.
    pub transactions: BTreeMap<String, Transaction>,
    /// An OffsetFetch had to wait for another process's transaction.
    pub has_unstable_offsets: bool,
    pub acknowledged_write_count: u64,
    /// Its last commit or first delivery, unless a fault or a pause in the input has come since.
    pub commit_interval_start: Option<Instant>,
}

#[derive(Clone)]
pub struct Member {
    pub group: String,
    pub group_instance_id: Option<String>,
    pub session_timeout_ms: u64,
}

#[derive(Default)]
pub struct Transaction {
    pub timeout_ms: u64,
    pub is_open: bool,
    /// Input offsets that take effect if it commits.
    pub pending_offsets: Vec<(Partition, Offset)>,
}

/// What the wire has shown of all the service's processes together.
#[derive(Default)]
pub struct Traffic {
    pub settings: ObservedSettings,
    /// The group that last looked up or committed input offsets, or else the first one seen.
    pub group: Option<String>,
    pub committed: CommittedOffsets,
    pub commit_count: u64,
    pub max_commit_interval: Option<Duration>,
    pub delivery_count: u64,
    /// How often a process has fetched input again that it had been given, as after a seek.
    pub redelivery_counts: BTreeMap<Partition, u64>,
    pub last_recipient: Option<ProcessId>,
    pub written_topics: BTreeSet<TopicId>,
    pub write_brokers: BTreeSet<NodeId>,
    pub last_write: Option<Instant>,
    /// Inputs whose latest write is in flight, failed, or lost its response.
    pub unresolved_writes: BTreeSet<RecordId>,
    /// Produce requests that got MESSAGE_TOO_LARGE.
    pub rejection_count: u64,
    pub starts_from_end: bool,
    /// Topics that do not exist, and when the service first asked for each.
    pub missing_topics: BTreeMap<String, Instant>,
    pub created_topics: BTreeSet<String>,
}

/// How input is being sent.
#[derive(Default)]
pub struct Feed {
    pub is_flowing: bool,
    /// The most inputs that may be in progress.
    pub window: usize,
    /// Inputs with a lower id belong to an earlier fault. They neither fill the window nor make a
    /// commit count as ahead.
    pub first_id: RecordId,
    /// When the current measurement of throughput began, and the result count then. It is
    /// absent during a fault or a pause, whose delay is not the service's own.
    pub throughput_start: Option<(Instant, u64)>,
    /// Sends that have no outcome yet.
    pub in_flight_count: usize,
    pub sent_count: u64,
    pub added_partition_count: Partition,
    /// HTTP requests that have their outcome.
    pub response_count: u64,
    /// Why the latest HTTP request was not acknowledged.
    pub last_error: Option<String>,
}

/// What earlier trials of a service have shown.
#[derive(Default)]
pub struct Profile {
    pub settings: ObservedSettings,
    pub window: usize,
    /// The time from the first input to the first result.
    pub result_delay: Duration,
    pub commit_interval: Option<Duration>,
    pub never_commits: bool,
    pub starts_from_end: bool,
    /// Nemeses that were left out, or could not be carried out, each with the reason.
    pub untested_nemeses: BTreeMap<String, String>,
    /// For each nemesis, the faults after which results were first missing or repeated.
    pub suspected_faults: BTreeMap<String, Vec<ClientFault>>,
    /// Lines for the terminal. They quote the service's output, so no history may hold them.
    pub diagnostics: Vec<String>,
}

impl ServiceState {
    pub fn new(ledger: Ledger, window: usize) -> Self {
        Self {
            processes: BTreeMap::new(),
            instances: BTreeMap::new(),
            ledger,
            traffic: Traffic::default(),
            feed: Feed { window, ..Feed::default() },
            last_progress: Instant::now(),
            unidentified_count: 0,
            has_met_fault: false,
            stall_count: 0,
            has_topology_changed: false,
        }
    }

    /// The running processes, oldest first.
    pub fn list_running(&self) -> impl Iterator<Item = ProcessId> {
        let running = self.processes.iter().filter(|(_, it)| it.status == ProcessStatus::Running);
        running.map(|(id, _)| *id)
    }

    /// Whether each active instance has a process that has finished starting.
    pub fn is_ready(&self) -> bool {
        let is_ready = |number: u32| {
            self.processes.values().any(|process| {
                process.instance == number
                    && matches!(process.status, ProcessStatus::Running | ProcessStatus::Frozen)
            })
        };
        self.instances
            .iter()
            .all(|(number, status)| *status != InstanceStatus::Active || is_ready(*number))
    }

    pub fn mark_ready(&mut self, process: ProcessId) {
        let Some(process) = self.processes.get_mut(&process) else { return };
        if process.status == ProcessStatus::Starting {
            process.status = ProcessStatus::Running;
            self.last_progress = Instant::now();
            if let Some(status @ InstanceStatus::Joining) =
                self.instances.get_mut(&process.instance)
            {
                *status = InstanceStatus::Active;
            }
        }
    }

    /// Moves a process forward to `status`, unless it is past it.
    pub fn advance_process(&mut self, process: ProcessId, status: ProcessStatus) {
        self.processes.entry(process).and_modify(|it| it.status = it.status.max(status));
    }

    pub fn has_exited(&self, process: ProcessId) -> bool {
        self.processes[&process].status == ProcessStatus::Exited
    }

    /// Keeps a delay that the harness causes from counting as the service's own.
    pub fn cancel_measurements(&mut self) {
        self.feed.throughput_start = None;
        self.processes.values_mut().for_each(|process| process.commit_interval_start = None);
    }
}
