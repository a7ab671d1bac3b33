//! Runs each posted step as a trial of its own, through the code that executes nemesis files.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use futures_util::poll;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::sleep;

use super::FaultRequest;
use super::clients::ExternalClients;
use super::error::{ApiError, Result};
use super::lost_writes::WriteAuditor;
use super::registry::{FaultEntry, FaultId, FaultRegistry, FaultStatus};
use super::request::Completion;
use super::roles::{RoleResolver, select_partitions};
use crate::catalogue::{ClientFault, Fault, Pattern, Step, Wait};
use crate::cluster::{Cluster, DiskMark, NewTopic, Topology};
use crate::context::{Recorder, TrialContext, TrialLimits, TrialParameters, TrialTopic};
use crate::nemesis::{ActiveTrial, draw_steps, execute_single_step};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// A step on requests waits for them until it is removed.
const ARMED_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
/// How long a cancelled step has to finish changing a node.
const CANCELLATION_TIMEOUT: Duration = Duration::from_secs(10);
const PARTITION_POLL_INTERVAL: Duration = Duration::from_millis(25);
/// The group id and transactional id of the `coordinator` role. Every id has the same coordinator.
const COORDINATOR_KEY: &str = "ackaudit-control";
const CANCELLED_MESSAGE: &str = "the step was cancelled by DELETE /faults";

pub struct StepExecutor {
    cluster: Arc<Cluster>,
    auditor: Arc<WriteAuditor>,
    registry: Mutex<FaultRegistry>,
    roles: Mutex<RoleResolver>,
    /// Locked while a fault on the cluster is injected or removed, so that those run one at a time.
    disk_mark: tokio::sync::Mutex<Option<DiskMark>>,
}

impl StepExecutor {
    pub async fn new(cluster: Arc<Cluster>, auditor: Arc<WriteAuditor>) -> anyhow::Result<Self> {
        let roles = Mutex::new(RoleResolver::new(cluster.admin().describe_cluster().await?));
        Ok(Self {
            cluster,
            auditor,
            roles,
            registry: Mutex::default(),
            disk_mark: Default::default(),
        })
    }

    /// Starts `request`, and returns as its [`Completion`] says.
    pub async fn start_step(self: Arc<Self>, request: FaultRequest) -> Result<FaultStatus> {
        let topology = self.resolve_topology(&request).await?;
        if request.step == ClientFault::ReleaseWrites.into() {
            self.cancel_steps(|entry| entry.holds_writes).await;
        }
        let entry = self.registry.lock().register(request.holds_writes())?;
        let (sender, receiver) = oneshot::channel();
        tokio::spawn({
            let entry = entry.clone();
            async move {
                let mut run = pin!(async {
                    let result = self.run_request(&request, &topology, &entry).await;
                    entry.finish(&result);
                    result
                });
                match request.get_completion() {
                    Completion::Finished => drop(sender.send(run.await)),
                    // A step on requests sets its trap in the first poll.
                    Completion::Armed => match poll!(&mut run) {
                        std::task::Poll::Ready(result) => drop(sender.send(result)),
                        std::task::Poll::Pending => drop((sender.send(Ok(())), run.await)),
                    },
                }
            }
        });
        receiver.await.map_err(ApiError::unavailable)??;
        Ok(entry.get_status())
    }

    pub fn get_status(&self, id: FaultId) -> Option<FaultStatus> {
        self.registry.lock().get_entry(id).map(|entry| entry.get_status())
    }

    /// Cancels every step, undoes the faults on the cluster, and waits until it has recovered.
    pub async fn remove_faults(&self) -> Result<()> {
        self.cancel_steps(|_| true).await;
        let _guard = self.disk_mark.lock().await;
        self.roles.lock().clear_bindings();
        self.cluster.restore().await.map_err(ApiError::unavailable)?;
        self.cluster.settle().await.map_err(ApiError::unavailable)
    }

    async fn cancel_steps(&self, is_selected: impl Fn(&FaultEntry) -> bool) {
        let mut entries = self.registry.lock().list_active();
        entries.retain(|entry| is_selected(entry));
        entries.iter().for_each(|entry| entry.cancel());
        join_all(entries.iter().map(|entry| entry.wait_until_ended())).await;
    }

    async fn resolve_topology(&self, request: &FaultRequest) -> Result<Topology> {
        let current = self.cluster.admin().describe_cluster().await;
        self.roles.lock().resolve(request, current)
    }

    async fn run_request(
        &self,
        request: &FaultRequest,
        topology: &Topology,
        entry: &Arc<FaultEntry>,
    ) -> Result<()> {
        let Step::Chaos { duration } = request.step else {
            return self.run_step(request, topology, entry).await;
        };
        let seed = request.seed.unwrap_or_else(|| fastrand::u32(..));
        entry.add_event(format!("chaos with seed {seed}"));
        for step in draw_steps(seed.into(), duration) {
            self.run_step(&FaultRequest::new(step), topology, entry).await?;
        }
        Ok(())
    }

    async fn run_step(
        &self,
        request: &FaultRequest,
        topology: &Topology,
        entry: &Arc<FaultEntry>,
    ) -> Result<()> {
        let is_cluster_fault = matches!(request.step, Step::Fault(Fault::Cluster(_)));
        let (mut guard, mut no_disk_mark) = (None, None);
        if is_cluster_fault {
            guard = Some(self.disk_mark.lock().await);
            self.auditor.checkpoint(|_| true).await;
        }
        if entry.is_cancelled() {
            return Err(ApiError::conflict(CANCELLED_MESSAGE));
        }
        let context = Arc::new(self.create_context(request, topology, entry.clone()));
        let clients = ExternalClients::new(context.clone(), request);
        let is_counting = matches!(request.step, Step::Wait(Wait::Count { .. }));
        let _progress = is_counting.then(|| clients.count_progress());
        let trial = ActiveTrial { context, system: Arc::new(clients), pattern: Pattern::Exec };
        let disk_mark = guard.as_deref_mut().unwrap_or(&mut no_disk_mark);
        let result = tokio::select! {
            biased;
            result = execute_single_step(&request.step, &trial, topology, disk_mark) => result,
            error = self.supervise_step(request, &trial.context, entry) => Err(error),
        };
        result.map_err(ApiError::conflict)?;
        if is_cluster_fault {
            entry.count_trigger();
        }
        Ok(())
    }

    /// Publishes leaders and ISRs to `context`, and fails it when `entry` is cancelled. Returns only
    /// if the step outlasts [`CANCELLATION_TIMEOUT`] after that.
    async fn supervise_step(
        &self,
        request: &FaultRequest,
        context: &TrialContext,
        entry: &FaultEntry,
    ) -> anyhow::Error {
        let poll_partitions = async {
            loop {
                if let Ok(topology) = self.cluster.admin().describe_cluster().await
                    && let Ok(topology) = select_partitions(topology, request)
                {
                    context.update_partition_states(&topology.partitions);
                }
                sleep(PARTITION_POLL_INTERVAL).await;
            }
        };
        tokio::select! {
            () = entry.wait_until_cancelled() => context.fail(CANCELLED_MESSAGE),
            () = poll_partitions, if request.get_completion() == Completion::Finished => {}
        }
        sleep(CANCELLATION_TIMEOUT).await;
        anyhow::anyhow!(CANCELLED_MESSAGE)
    }

    fn create_context(
        &self,
        request: &FaultRequest,
        topology: &Topology,
        entry: Arc<FaultEntry>,
    ) -> TrialContext {
        let timeout = match request.get_completion() {
            Completion::Finished => request.timeout.unwrap_or(DEFAULT_TIMEOUT),
            Completion::Armed => ARMED_TIMEOUT,
        };
        let topics = topology.partitions.chunk_by(|a, b| a.topic == b.topic).map(|partitions| {
            let name = partitions[0].topic.clone();
            let log = NewTopic {
                name: name.clone(),
                partitions: partitions.len() as i32,
                replicas: partitions[0].replicas.len(),
                settings: Default::default(),
                leader_index: 0,
                spreads_leaders: true,
            };
            TrialTopic { name, is_output: false, is_fault_target: true, log: Some(log) }
        });
        let parameters = TrialParameters {
            name: COORDINATOR_KEY.to_owned(),
            seed: fastrand::u64(..),
            history_path: Default::default(),
            topics: topics.collect(),
            limits: TrialLimits { timeout, final_read_timeout: timeout, nemesis_timeout: None },
            on_slow_wait: Box::new(|_| {}),
        };
        let recorder = Recorder::from_listener(move |event| entry.record(event));
        TrialContext::new(parameters, self.cluster.clone(), recorder)
    }
}
