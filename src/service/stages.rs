//! The stages of a trial, for a service.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use async_trait::async_trait;
use tokio::time::{Instant, timeout};

use super::Service;
use super::dependency::DependencyProxy;
use super::feeder::FEEDER_PROCESS;
use super::layout::INPUT_TOPIC;
use super::ledger::InputKind;
use super::state::{InstanceStatus, ServiceState};
use super::traffic::find_group;
use crate::catalogue::{ClientFault, Need, ServiceStep, Step};
use crate::context::{Phase, SystemUnderTest};
use crate::history::{Action, Event, NodeId, Partition, ProcessId, Role, ServiceEvent};
use crate::wire::Request;

/// A trial without faults lasts for this many inputs, or for this long.
const BASELINE_INPUTS: u64 = 300;
const BASELINE_DURATION: Duration = Duration::from_secs(10);
/// Before the first fault, the window grows for this many results, or for this long.
const WARM_UP_RESULTS: u64 = 60;
const WARM_UP_DURATION: Duration = Duration::from_millis(400);
/// How long the instances may take to fetch every partition, once each has fetched one.
const ASSIGNMENT_TIMEOUT: Duration = Duration::from_secs(4);
/// How long a service with every result and uncommitted offsets must write nothing at the end.
const QUIET_PERIOD: Duration = Duration::from_millis(250);
/// The same if it may still retry a write, or if its results are counts.
const LONG_QUIET_PERIOD: Duration = Duration::from_millis(2500);
const STOP_TIMEOUT: Duration = Duration::from_secs(90);

#[async_trait]
impl SystemUnderTest for Service {
    async fn start(&self) -> Result<()> {
        let started = self.start_flow().await;
        if started.is_err() && self.shared.profile.lock().diagnostics.is_empty() {
            self.report_store_error();
            self.report_log(0, "the service did not get going");
        }
        started
    }

    async fn inject_fault(&self, fault: &ClientFault) -> Result<()> {
        self.run_fault(fault).await
    }

    async fn before_node_fault(&self, _action: Action, nodes: &[NodeId]) -> Result<()> {
        self.hold_write_for_node_fault(nodes).await
    }

    async fn after_node_fault(&self, _action: Action, _nodes: &[NodeId]) -> Result<()> {
        self.release_write_into_node_fault();
        Ok(())
    }

    async fn release_faults(&self) {
        self.release_holds().await;
    }

    async fn verify_exposure(&self) -> Result<()> {
        if self.has_faults() {
            return Ok(());
        }
        let has_enough = self.wait_until(|state| state.ledger.complete_count >= BASELINE_INPUTS);
        let flowing = self
            .wait_with_input("the results of the inputs", timeout(BASELINE_DURATION, has_enough));
        flowing.await.map(drop)
    }

    async fn verify_flow_after_healing(&self) -> Result<()> {
        self.wait_for_recovery().await
    }

    async fn catch_up(&self) -> Result<()> {
        let count_sent = || self.state.borrow().feed.sent_count;
        while count_sent() < self.shared.min_input_count {
            let previous_count = count_sent();
            let has_sent_more = self.wait_until(|state| state.feed.sent_count > previous_count);
            self.wait_with_input("the inputs that --records asks for", has_sent_more).await?;
        }
        self.context.enter_phase(Phase::Draining);
        if !self.drain_inputs(self.get_settle_timeout()).await? {
            self.confirm_missing_results().await?;
        }
        self.wait_until_quiet().await
    }

    async fn stop(&self) -> Result<()> {
        self.set_flowing(false);
        let stopped = timeout(STOP_TIMEOUT, self.stop_instances()).await;
        let mut tasks = std::mem::take(&mut *self.tasks.lock());
        tasks.shutdown().await;
        self.processes.lock().clear();
        self.publish_observations();
        stopped?;
        self.abort_open_transactions().await
    }

    async fn record_results(&self) -> Result<()> {
        self.record_final_results().await
    }

    async fn tear_down(&self) {
        if let Some(tree) = self.setup_tree.get() {
            tree.kill().await;
        }
        // The next trial on this cluster must not inherit a changelog or a repartition topic.
        let topics = Vec::from_iter(self.state.borrow().traffic.created_topics.clone());
        if !topics.is_empty()
            && let Err(error) = self.context.cluster().admin().delete_topics(&topics).await
        {
            tracing::warn!("cannot delete the topics that the service created: {error:#}");
        }
    }

    fn identify_process(&self, request: &Request) -> Option<ProcessId> {
        self.find_process(request)
    }

    fn get_instance_number(&self, process: ProcessId) -> Option<u32> {
        self.processes.lock().get(&process).map(|process| process.instance)
    }

    fn get_results_noun(&self) -> &'static str {
        "outputs"
    }

    fn describe_failure(&self) -> Option<String> {
        let state = self.state.borrow();
        let (output, has_no_results) = (&self.definition.output, state.ledger.complete_count == 0);
        let mut hints = Vec::new();
        if !state.traffic.missing_topics.is_empty() {
            hints.push(format!(
                "it asked for a topic that does not exist ({}); name it as `input.topic`, \
                 `output.topic` or `output.dead_letter_topic`, or create it in `setup`",
                Vec::from_iter(state.traffic.missing_topics.keys().take(5).cloned()).join(", ")
            ));
        }
        if !state.processes.is_empty() && !state.processes.values().any(|it| it.has_connected) {
            hints.push("it never connected to $ACKAUDIT_BOOTSTRAP".to_owned());
        }
        if has_no_results && state.unidentified_count > 0 {
            let (count, location) =
                (state.unidentified_count, output.count.as_ref().unwrap_or(&output.id).describe());
            hints.push(match output.count {
                Some(_) => format!("{count} output records have no input's key, or no count in {location}; set `output.count`"),
                None => format!("{count} output records have no input id in {location}; set `output.id`"),
            });
        }
        if has_no_results && state.ledger.has_partial_result() {
            hints.push("no input has all its results; check `output.outputs_per_input`, `output.topic` and `output.command`".to_owned());
        }
        hints.extend(
            state.feed.last_error.as_ref().map(|error| format!("the latest request got: {error}")),
        );
        hints.extend(self.store_error.lock().as_ref().map(|(error, _)| error.clone()));
        for proxy in &self.proxies {
            let (name, error) = (&proxy.dependency.name, proxy.state.borrow().connect_error);
            hints
                .extend(error.map(|error| {
                    format!("`dependency.{name}.address` cannot be reached: {error}")
                }));
        }
        (!hints.is_empty()).then(|| hints.join("; "))
    }
}

impl Service {
    /// Whether the service may have met a fault, and so has a reason to exit or to be slow. Faults
    /// on the wire are injected without it being told.
    pub(super) fn may_have_met_fault(&self, state: &ServiceState) -> bool {
        state.has_met_fault || self.has_faults() && self.context.has_reached(Phase::Faulting)
    }

    fn has_faults(&self) -> bool {
        self.nemesis
            .steps
            .iter()
            .any(|it| matches!(it.step, Step::Fault(_)) || it.step.is_cluster_wide())
    }

    /// Whether the trial must start with a group that has no offsets.
    pub(super) fn needs_new_group(&self) -> bool {
        self.nemesis.has_service_step(&ServiceStep::CrashBeforeFirstCommit)
    }

    /// Whether the harness gave the group an offset for `partition`.
    pub(super) fn has_initial_offset(&self, partition: Partition) -> bool {
        !self.needs_new_group() && partition < self.partition_count
    }

    async fn start_flow(&self) -> Result<()> {
        self.run_setup().await?;
        let name = "feeder".to_owned();
        self.context.record(Event::Start {
            process: FEEDER_PROCESS,
            name,
            role: Role::Harness,
            transactional_id: None,
        });
        self.spawn_background_tasks();
        if self.needs_new_group() {
            return self.start_with_new_group().await;
        }
        self.start_instances().await?;

        let started = Instant::now();
        self.set_flowing(true);
        self.wait_with_input(
            "its first result",
            self.wait_until(|state| state.ledger.complete_count > 0),
        )
        .await?;
        {
            let mut profile = self.shared.profile.lock();
            profile.result_delay = profile.result_delay.max(started.elapsed());
        }
        self.start_new_window();
        let is_warm = self.wait_until(|state| state.ledger.complete_count >= WARM_UP_RESULTS);
        self.context.wait_at_most(WARM_UP_DURATION, is_warm).await?;
        self.check_preconditions()
    }

    fn spawn_background_tasks(&self) {
        self.spawn_task(|service| async move { service.feed_inputs().await });
        self.spawn_task(|service| async move { service.replace_dropped_inputs().await });
        self.spawn_task(|service| async move { service.follow_topics().await });
        if !self.shared.uses_real_timers {
            self.spawn_task(|service| async move { service.remove_leftovers().await });
        }
        if !self.needs_new_group() && !self.definition.has_http_input() {
            self.initialize_first_group();
        }
    }

    /// Gives the first group that the service uses the offsets of one that has always been running.
    /// Later ones get none, since a service that takes a new group at each start really has none.
    fn initialize_first_group(&self) {
        let endpoints = self.endpoints.clone();
        let mut trap = self.context.cluster().wire().trap(move |request| {
            request.endpoint.is_some_and(|id| endpoints.lock().contains_key(&id))
                && find_group(request).is_some()
        });
        self.spawn_task(|service| async move {
            let held = trap.next().await;
            let group = find_group(&held.request).unwrap_or_default();
            let (admin, topic) =
                (service.context.cluster().admin(), service.context.topic_name(INPUT_TOPIC));
            admin.start_group_at_zero(&group, topic, service.partition_count).await
        });
    }

    /// Input starts only once the service reads, so that it misses none wherever it starts from.
    pub(super) async fn start_instances(&self) -> Result<()> {
        for _ in 0..self.definition.instances {
            self.add_instance(InstanceStatus::Active);
        }
        self.wait_until_ready().await?;
        let is_assigned = |state: &ServiceState| {
            let is_fetched = |partition| {
                state.processes.values().any(|it| it.fetched_partitions.contains(&partition))
            };
            self.definition.has_http_input() || (0..self.partition_count).all(is_fetched)
        };
        self.context.wait_at_most(ASSIGNMENT_TIMEOUT, self.wait_until(is_assigned)).await?;
        self.proxies.iter().for_each(DependencyProxy::learn_handshake_before_input);
        if self.definition.output.command.is_some() {
            self.prepare_store().await?;
            self.spawn_task(|service| async move { service.follow_store().await });
        }
        Ok(())
    }

    /// Fails if the nemesis cannot mean anything for what the wire has shown.
    fn check_preconditions(&self) -> Result<()> {
        for proxy in &self.proxies {
            let name = &proxy.dependency.name;
            let variable = super::variables::format_dependency_variable(name);
            ensure!(
                proxy.state.borrow().connection_count > 0,
                "the service never connected to ${variable}, the proxy of `dependency.{name}`"
            );
        }
        let acks = self.state.borrow().traffic.settings.acks;
        let needs_acks = self.nemesis.needs.contains(&Need::Acknowledgements);
        ensure!(
            !(needs_acks && acks == Some(0)),
            "it produces with acks=0, so it has no acknowledgement to lose"
        );
        ensure!(
            !(needs_acks && acks.is_none()),
            "it does not produce to Kafka, so it has no acknowledgement to lose"
        );
        Ok(())
    }

    /// Stops the input, and returns whether every input got its results before the service had
    /// been idle for `idle_timeout`.
    async fn drain_inputs(&self, idle_timeout: Duration) -> Result<bool> {
        self.set_flowing(false);
        self.wait_for_send_outcomes().await?;
        let description = "the results of the last inputs";
        let is_drained = |state: &ServiceState| state.ledger.count_pending(0) == 0;
        if self.wait_unless_idle(description, self.get_result_timeout(), is_drained).await? {
            return Ok(true);
        }
        let window = self.state.borrow().feed.window;
        self.send_inputs(window, InputKind::Padding);
        self.wait_for_send_outcomes().await?;
        self.wait_unless_idle(description, idle_timeout, is_drained).await
    }

    /// Restarts the service, because a result is lost only if it does not come after that either.
    async fn confirm_missing_results(&self) -> Result<()> {
        if !self.state.borrow().traffic.missing_topics.is_empty() {
            bail!("some inputs have no result");
        }
        let missing_count = self.state.borrow().ledger.count_pending(0);
        self.restart_processes("to see whether it then produces the missing results").await?;
        self.wait_for_flow().await?;
        let first_id = self.state.borrow().feed.first_id;
        if self.drain_inputs(self.get_result_timeout()).await? {
            let detail = format!("{missing_count} inputs got their results only after a restart");
            self.context.record(Event::NoProgress { control: true, detail });
            return Ok(());
        }
        // A loss is certain only if the service has moved past a missing result.
        let is_behind = |state: &ServiceState| {
            self.definition.has_http_input()
                || state.ledger.count_pending(0) == 0
                || state.ledger.has_passed_any_pending(&state.traffic.committed)
        };
        let has_late_inputs = self.state.borrow().ledger.count_pending(first_id) > 0;
        if has_late_inputs {
            let is_drained = |state: &ServiceState| state.ledger.count_pending(first_id) == 0;
            self.wait_unless_idle(
                "the results of the last inputs",
                self.get_settle_timeout(),
                is_drained,
            )
            .await?;
        }
        ensure!(
            is_behind(&self.state.borrow()),
            "some inputs have no result, and the service has not moved past them"
        );
        Ok(())
    }

    /// Gives a repeat that is still on its way the time to arrive.
    async fn wait_until_quiet(&self) -> Result<()> {
        let get_deadline = |state: &ServiceState| {
            let traffic = &state.traffic;
            let is_committed = !state.ledger.has_uncommitted_result(&traffic.committed);
            let period = match (
                traffic.unresolved_writes.is_empty(),
                is_committed,
                &self.definition.output.count,
            ) {
                (false, false, _) => self.get_settle_timeout(),
                (false, true, _) | (true, false, Some(_)) => LONG_QUIET_PERIOD,
                (true, false, None) | (true, true, Some(_)) => QUIET_PERIOD,
                (true, true, None) => Duration::ZERO,
            };
            traffic.last_write.unwrap_or(state.last_progress).max(state.last_progress) + period
        };
        let is_quiet = async {
            let mut receiver = self.state.subscribe();
            loop {
                let deadline = get_deadline(&receiver.borrow_and_update());
                if Instant::now() >= deadline
                    || tokio::time::timeout_at(deadline, receiver.changed()).await.is_err()
                {
                    return;
                }
            }
        };
        // A service may also write on a timer of its own, and then it is never quiet.
        self.context.wait_at_most(self.get_settle_timeout() * 2, is_quiet).await.map(drop)
    }

    /// Puts what the wire showed into the history, and into the profile for later trials.
    fn publish_observations(&self) {
        let state = self.state.borrow();
        let traffic = &state.traffic;
        self.context.record(Event::Service(ServiceEvent::Settings(traffic.settings.clone())));
        let mut profile = self.shared.profile.lock();
        profile.starts_from_end |= traffic.starts_from_end;
        profile.commit_interval = profile.commit_interval.max(traffic.max_commit_interval);
        if !self.has_faults() {
            (profile.settings, profile.window) = (traffic.settings.clone(), state.feed.window);
        }
    }
}
