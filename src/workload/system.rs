//! A built-in workload as a system under test: how it proves each stage of a trial.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use futures_util::future::join_all;
use tokio::time::timeout;

use super::INPUT;
use super::control::{CONTROL_TIMEOUT, run_control_client};
use super::faults::ClientFaultInjector;
use super::instance::Transition;
use super::kind::InstanceKind;
use super::setup::Setup;
use super::state::WorkloadState;
use super::watchdog::{kill_hung_clients, replace_stuck_instances};
use crate::catalogue::{ClientFault, Counted, Pattern};
use crate::cluster::StoredRecord;
use crate::context::{Phase, SystemUnderTest, TrialContext, poll_until};
use crate::history::{Event, Offset, Partition, ProcessId, TopicId, Visibility};
use crate::wire::Request;

const ACKS_BEFORE_FAULT: u32 = 5;
const ACKS_AFTER_HEALING: u64 = 3;
const RESULTS_TO_PROVE_FLOW: u64 = 2;
/// How long clients have to stop after the trial has failed.
const FAILED_STOP_TIMEOUT: Duration = Duration::from_secs(10);

/// The offset of the last committed record in each input partition that has one.
type LastOffsets = BTreeMap<(TopicId, Partition), Offset>;

pub(super) struct WorkloadSystem {
    context: Arc<TrialContext>,
    state: Arc<WorkloadState>,
    injector: ClientFaultInjector,
}

impl WorkloadSystem {
    pub fn new(setup: Setup, context: Arc<TrialContext>) -> Result<Self> {
        let state = Arc::new(WorkloadState::new(setup, context.clone())?);
        Ok(Self { context, injector: ClientFaultInjector::new(state.clone()), state })
    }

    /// Runs `stage` while the watchdogs replace clients that hang.
    async fn run_with_watchdogs(&self, stage: impl Future<Output = Result<()>>) -> Result<()> {
        tokio::select! {
            outcome = stage => outcome,
            never = replace_stuck_instances(&self.state) => match never {},
            never = kill_hung_clients(&self.state) => match never {},
        }
    }

    /// Runs `wait`. If it fails, a control client shows whether the cluster is the cause. If not,
    /// the application gets one more attempt, because its obstacle may only just have gone. After
    /// that it violates `live`, and is restarted so that the other guarantees can be judged.
    async fn verify_liveness<F: Future<Output = Result<()>>>(
        &self,
        wait: impl Fn() -> F,
    ) -> Result<()> {
        let Err(error) = wait().await else { return Ok(()) };
        let (context, state) = (&self.context, &self.state);
        // A group that is closing would never process what the control client writes.
        let may_write = !(context.has_reached(Phase::Stopping) && state.setup.pattern.has_group());
        let control = context.run_until_failure(run_control_client(state, may_write)).await?;
        let has_recovered = async || matches!(timeout(CONTROL_TIMEOUT, wait()).await, Ok(Ok(())));
        if control && has_recovered().await {
            return Ok(());
        }
        if context.get_failure().is_some() {
            return Err(error);
        }
        context.record(Event::NoProgress { control, detail: error.to_string() });
        if control {
            state.get_all_instances().iter().for_each(|it| it.apply(Transition::RequestRestart));
            if has_recovered().await {
                return Ok(());
            }
        }
        Err(error)
    }

    async fn wait_for_more_results(&self) -> Result<()> {
        let context = &self.context;
        let ack_target = context.get_progress(Counted::Acks) + ACKS_AFTER_HEALING;
        let result_target = context.get_progress(Counted::Results) + RESULTS_TO_PROVE_FLOW;
        let flow = async {
            context.watch_progress(Counted::Acks, ack_target).await;
            context.watch_progress(Counted::Results, result_target).await;
        };
        context.wait_for(&format!("{} after healing", self.get_results_noun()), flow).await
    }

    async fn stop_sources(&self) -> Result<()> {
        let (context, state) = (&self.context, &self.state);
        context.enter_phase(Phase::Draining);
        self.verify_liveness(|| {
            context.wait_with_idle_timeout(
                "the outcome of every send",
                context.get_timeout(),
                || context.get_progress(Counted::Acks),
                state.watch_until(|| state.get_instances(InstanceKind::is_source).is_empty()),
            )
        })
        .await?;
        // A late write in a transaction needs no such wait, since nothing is left to commit it.
        for kind in [InstanceKind::Producer, InstanceKind::Feeder] {
            let prefix = state.setup.get_client_id_prefix(kind);
            let drained = context.cluster().wire().drained(&prefix);
            context.wait_for("the brokers to finish with closed clients", drained).await?;
        }
        Ok(())
    }

    async fn wait_for_readers(&self) -> Result<()> {
        let (context, state) = (&self.context, &self.state);
        let last_offsets = self.read_last_offsets().await?;
        let sum_positions = || {
            last_offsets
                .keys()
                .map(|&(topic, partition)| state.get_position(topic, partition) as u64)
                .sum()
        };
        self.verify_liveness(|| {
            context.wait_with_idle_timeout(
                "the application to reach the end of its input",
                context.get_timeout(),
                sum_positions,
                self.watch_end_of_input(&last_offsets),
            )
        })
        .await
    }

    async fn read_last_offsets(&self) -> Result<LastOffsets> {
        let is_every_topic_read = self.state.setup.pattern == Pattern::Transact;
        let mut last_offsets = LastOffsets::new();
        for (topic, partition) in self.list_partitions() {
            let keep_last = |stored: StoredRecord| {
                if stored.state == Visibility::Committed {
                    last_offsets.insert((topic, partition), stored.offset);
                }
            };
            if topic == INPUT || is_every_topic_read {
                self.context.read_partition(topic, partition, keep_last).await?;
            }
        }
        Ok(last_offsets)
    }

    async fn watch_end_of_input(&self, last_offsets: &LastOffsets) {
        let list_unprocessed = || {
            last_offsets.iter().filter(|&(&(topic, partition), &offset)| {
                self.state.get_position(topic, partition) <= offset
            })
        };
        // A group can also commit past a record that no member has processed.
        let has_committed_past_end = || async {
            self.state.get_committed_offsets().await.is_ok_and(|committed| {
                list_unprocessed()
                    .all(|((_, partition), offset)| committed.get(partition) > Some(offset))
            })
        };
        tokio::select! {
            biased;
            () = self.state.watch_until(|| list_unprocessed().next().is_none()) => {}
            () = poll_until(has_committed_past_end), if self.state.setup.pattern.has_group() => {}
        }
    }

    fn list_partitions(&self) -> Vec<(TopicId, Partition)> {
        let partition_count = self.state.partition_count.load(SeqCst);
        let topics = 0..self.context.topics.len() as TopicId;
        topics
            .flat_map(|topic| (0..partition_count).map(move |partition| (topic, partition)))
            .collect()
    }
}

#[async_trait]
impl SystemUnderTest for WorkloadSystem {
    async fn start(&self) -> Result<()> {
        let (state, setup) = (&self.state, &self.state.setup);
        for kind in InstanceKind::list_initial(setup.pattern, &setup.application) {
            if !(setup.is_new_group && kind.is_group_member()) {
                state.start_instance(kind);
            }
        }
        self.context.wait_for_count(Counted::Acks, ACKS_BEFORE_FAULT, "acknowledgements").await?;
        if setup.pattern == Pattern::Produce || setup.is_new_group {
            return Ok(());
        }
        let partition_count = setup.get_partition_count();
        if setup.pattern == Pattern::Mix {
            let has_polled = || (0..partition_count).any(|it| state.get_position(INPUT, it) > 0);
            state.wait_until("a poll that returns a record", has_polled).await?;
        }
        // A group is stable once every member that can have a partition produces results.
        let members = state.get_main_instances();
        let is_stable = || {
            let active =
                members.iter().filter(|it| it.get_state().result_count >= RESULTS_TO_PROVE_FLOW);
            active.count() >= members.len().min(partition_count as usize)
        };
        state.wait_until(&format!("the first {}", self.get_results_noun()), is_stable).await
    }

    async fn inject_fault(&self, fault: &ClientFault) -> Result<()> {
        self.injector.inject(fault).await
    }

    async fn release_faults(&self) {
        self.injector.release();
    }

    async fn verify_flow_after_healing(&self) -> Result<()> {
        self.run_with_watchdogs(self.verify_liveness(|| self.wait_for_more_results())).await
    }

    async fn catch_up(&self) -> Result<()> {
        self.run_with_watchdogs(async {
            self.stop_sources().await?;
            if !self.state.has_stopped() {
                self.wait_for_readers().await?;
            }
            self.context.enter_phase(Phase::Stopping);
            let has_stopped = || self.state.has_stopped();
            self.verify_liveness(|| self.state.wait_until("the application to close", has_stopped))
                .await
        })
        .await
    }

    async fn stop(&self) -> Result<()> {
        let limit = match self.context.get_failure() {
            Some(_) => FAILED_STOP_TIMEOUT,
            None => self.context.get_timeout(),
        };
        tokio::select! {
            stopped = timeout(limit, self.state.watch_until(|| self.state.has_stopped())) => {
                stopped.map_err(|_| anyhow!("waited {limit:?} for the application to stop"))
            }
            never = replace_stuck_instances(&self.state) => match never {},
        }
    }

    async fn record_results(&self) -> Result<()> {
        let (context, state) = (&self.context, &self.state);
        let reads = self.list_partitions().into_iter().map(|(topic, partition)| {
            context.record_partition(topic, partition, move |stored| {
                state.identify_value(topic, stored.value.as_deref().unwrap_or_default())
            })
        });
        let logs: Result<()> = join_all(reads).await.into_iter().collect();
        if state.setup.pattern.has_group() {
            for (partition, offset) in state.get_committed_offsets().await? {
                context.record(Event::GroupOffset { topic: INPUT, partition, offset });
            }
        }
        if let Some(database) = &state.database {
            database.for_each_row(|row| context.record(row))?;
        }
        logs
    }

    fn identify_process(&self, request: &Request) -> Option<ProcessId> {
        self.state.setup.identify_process(request.client())
    }

    fn get_instance_number(&self, process: ProcessId) -> Option<u32> {
        self.state.find_instance(process).map(|instance| instance.number)
    }

    fn get_results_noun(&self) -> &'static str {
        self.state.setup.get_results_noun()
    }

    fn get_transactional_ids(&self) -> Vec<String> {
        let instances = self.state.get_all_instances().into_iter();
        instances
            .filter_map(|it| self.state.setup.get_transactional_id(it.kind, it.number))
            .collect()
    }

    fn describe_failure(&self) -> Option<String> {
        let error = self.state.last_error.lock().clone()?;
        Some(format!("the last client error was {error}"))
    }
}

impl Drop for WorkloadSystem {
    /// Stops the instance threads even if the trial's task panicked or was aborted.
    fn drop(&mut self) {
        self.context.enter_phase(Phase::Abandoned);
    }
}
