//! Waits that depend on the service making progress.

use std::time::Duration;

use anyhow::{Result, bail};
use tokio::time::{Instant, timeout};

use super::Service;
use super::feeder::MAX_WINDOW;
use super::ledger::InputKind;
use super::state::ServiceState;
use crate::history::Event;

/// How long a service may be idle with input in progress before it is sent more. It may have lost
/// that input, or be waiting to fill a batch.
const TOP_UP_DELAY: Duration = Duration::from_millis(1200);
/// The same if it already has two windows of input in progress.
const BACKLOG_TOP_UP_DELAY: Duration = Duration::from_secs(4);
/// How long a service may make no progress before it counts as stalled.
const STALL_TIMEOUT: Duration = Duration::from_secs(20);
/// The same after a fault. It outlasts the default request timeout of 30 s.
const STALL_TIMEOUT_AFTER_FAULT: Duration = Duration::from_secs(40);
/// The same with `--real-timers`. It outlasts the default session and transaction timeouts.
const REAL_STALL_TIMEOUT: Duration = Duration::from_secs(130);
/// The same when the service must notice new partitions by itself.
const REAL_METADATA_TIMEOUT: Duration = Duration::from_secs(330);
/// How long a service may be idle before any fault, if its requests or results show a mistake.
const MISCONFIGURATION_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a service has to create a topic that it has looked up, as Kafka Streams does.
const TOPIC_CREATION_TIMEOUT: Duration = Duration::from_secs(10);

/// The service made no progress, although it was running and the cluster accepted its inputs.
#[derive(Debug, thiserror::Error)]
#[error("the service made no progress for {} s while the harness waited for {description}", timeout.as_secs())]
pub struct Stalled {
    timeout: Duration,
    description: String,
}

impl Service {
    /// The longest that the service is known to take for a result, with a margin.
    pub(super) fn get_result_timeout(&self) -> Duration {
        TOP_UP_DELAY.max(self.shared.profile.lock().result_delay * 2)
    }

    pub(super) fn get_settle_timeout(&self) -> Duration {
        self.definition.settle_timeout.max(self.get_result_timeout())
    }

    fn get_stall_timeout(&self, state: &ServiceState) -> Duration {
        let base = match (
            state.ledger.complete_count,
            self.may_have_met_fault(state),
            self.shared.uses_real_timers,
        ) {
            (0, false, _) => self.definition.startup_timeout,
            (_, false, _) => STALL_TIMEOUT,
            (_, _, false) => STALL_TIMEOUT_AFTER_FAULT,
            (_, _, true) if state.feed.added_partition_count > 0 => REAL_METADATA_TIMEOUT,
            (_, _, true) => REAL_STALL_TIMEOUT,
        };
        base.max(self.get_settle_timeout() * 2)
    }

    /// Waits until every active instance reads its input.
    pub(super) async fn wait_until_ready(&self) -> Result<()> {
        let ready = async {
            loop {
                let is_ready =
                    timeout(MISCONFIGURATION_TIMEOUT * 3, self.wait_until(ServiceState::is_ready));
                if is_ready.await.is_ok() {
                    return Ok(());
                }
                self.check_configuration(&self.state.borrow(), MISCONFIGURATION_TIMEOUT)?;
            }
        };
        let description = match self.definition.has_http_input() {
            true => "the service to listen on $ACKAUDIT_PORT",
            false => "the service to read from $ACKAUDIT_INPUT",
        };
        let stall_timeout = self.get_stall_timeout(&self.state.borrow());
        let limit = match self.shared.uses_real_timers {
            true => self.definition.startup_timeout.max(stall_timeout),
            false => self.definition.startup_timeout,
        };
        self.context.wait_with_timeout(description, limit, ready).await?
    }

    /// Waits for something that needs input to flow, and sends more while the service is idle.
    pub(super) async fn wait_with_input<T>(
        &self,
        description: &str,
        future: impl Future<Output = T>,
    ) -> Result<T> {
        let limit = self.context.get_timeout() + self.get_stall_timeout(&self.state.borrow()) * 2;
        let waiting = async {
            tokio::select! {
                biased;
                output = future => Ok(output),
                error = self.top_up_until_stalled(description) => error.map(|never| match never {}),
            }
        };
        self.context.wait_with_timeout(description, limit, waiting).await?
    }

    async fn top_up_until_stalled(&self, description: &str) -> Result<std::convert::Infallible> {
        let started = Instant::now();
        let mut count = self.state.borrow().feed.window;
        loop {
            self.wait_until_idle(self.get_result_timeout()).await;
            self.wait_until_ready().await?;
            let (has_results, has_topology_changed) = {
                let state = self.state.borrow();
                // Until there is a result, commits are no sign of progress.
                let has_results = state.ledger.complete_count > 0;
                let idle_time =
                    if has_results { state.last_progress.max(started) } else { started }.elapsed();
                self.check_configuration(&state, idle_time)?;
                let timeout = self.get_stall_timeout(&state);
                if idle_time >= timeout {
                    bail!(Stalled { timeout, description: description.to_owned() });
                }
                // A service that has a backlog is slow, and needs no more unless it stays idle.
                let is_batching = !has_results || idle_time >= BACKLOG_TOP_UP_DELAY;
                let limit = if is_batching { 2 * MAX_WINDOW } else { 2 * state.feed.window };
                if state.feed.in_flight_count > 0 || state.ledger.count_in_progress(0) >= limit {
                    count = 0;
                }
                (has_results, state.has_topology_changed)
            };
            if has_topology_changed {
                self.force_metadata_refresh();
            }
            self.send_inputs(count, InputKind::Regular);
            let window = self.state.borrow().feed.window;
            // Until its first result, a service's batch size is unknown.
            count = if has_results { window } else { (count * 2).clamp(window, MAX_WINDOW) };
        }
    }

    /// Returns once the service has made no progress for `duration`, counted from now at the
    /// earliest.
    pub(super) async fn wait_until_idle(&self, duration: Duration) {
        let mut deadline = Instant::now() + duration;
        while Instant::now() < deadline {
            tokio::time::sleep_until(deadline).await;
            deadline = self.state.borrow().last_progress + duration;
        }
    }

    /// Waits until `condition` holds or the service is idle for `duration`. Returns which it was.
    pub(super) async fn wait_unless_idle(
        &self,
        description: &str,
        duration: Duration,
        condition: impl Fn(&ServiceState) -> bool,
    ) -> Result<bool> {
        let outcome = async {
            tokio::select! {
                biased;
                () = self.wait_until(condition) => true,
                () = async {
                    self.wait_until_idle(duration).await;
                    // A service that is restarting is not idle.
                    while !self.state.borrow().is_ready() {
                        self.wait_until(ServiceState::is_ready).await;
                        self.wait_until_idle(duration).await;
                    }
                } => false,
            }
        };
        let count_progress = || self.state.borrow().ledger.complete_count;
        let limit = self.context.get_timeout() + duration * 2;
        self.context.wait_with_idle_timeout(description, limit, count_progress, outcome).await
    }

    /// Fails early if an idle service, before any fault, is evidently not set up for this test.
    fn check_configuration(&self, state: &ServiceState, idle_time: Duration) -> Result<()> {
        let has_no_results = state.ledger.complete_count == 0;
        let has_error = state.unidentified_count > 0
            || state.feed.last_error.is_some()
            || self.store_error.lock().is_some();
        let mut missing_since = state.traffic.missing_topics.values();
        let has_missing_topic = missing_since.any(|it| it.elapsed() >= TOPIC_CREATION_TIMEOUT);
        let has_mistake = has_missing_topic || has_no_results && has_error;
        // The rest of a result may be slow to come, as through an outbox.
        let lacks_results =
            has_no_results && (state.ledger.has_partial_result() || state.traffic.commit_count > 0);
        let is_misconfigured = has_mistake && idle_time >= MISCONFIGURATION_TIMEOUT
            || lacks_results
                && idle_time >= STALL_TIMEOUT_AFTER_FAULT.max(self.definition.settle_timeout);
        if is_misconfigured && !self.may_have_met_fault(state) {
            bail!("the service makes no progress");
        }
        Ok(())
    }

    /// Waits until the service has handled new input in every partition.
    pub(super) async fn wait_for_flow(&self) -> Result<()> {
        self.wait_until_ready().await?;
        let first_id = self.start_new_window();
        self.set_flowing(true);
        let has_flowed = |state: &ServiceState| {
            (0..self.partition_count)
                .all(|it| state.ledger.has_passed(first_id, it, &state.traffic.committed))
        };
        self.wait_with_input("the results of new inputs", self.wait_until(has_flowed)).await
    }

    /// As [`Self::wait_for_flow`], after a fault. A service that has stalled breaks `live`, and is
    /// restarted once, as an operator would, so that the other guarantees can still be judged.
    pub(super) async fn wait_for_recovery(&self) -> Result<()> {
        match self.wait_for_flow().await {
            Err(error) if error.is::<Stalled>() => {
                let control = self.state.borrow().feed.in_flight_count == 0
                    || self.definition.has_http_input();
                self.context.record(Event::NoProgress { control, detail: error.to_string() });
                if !self.may_have_met_fault(&self.state.borrow()) {
                    return Err(error);
                }
                self.state.send_modify(|state| state.stall_count += 1);
                self.restart_processes("because it has stalled").await?;
                self.wait_for_flow().await
            }
            outcome => outcome,
        }
    }

    /// Sends SIGTERM to every process, and waits until each has exited.
    pub(super) async fn restart_processes(&self, reason: &str) -> Result<()> {
        let running: Vec<_> = self.state.borrow().list_running().collect();
        for process in &running {
            self.send_sigterm(*process, reason).await;
        }
        for process in running {
            self.wait_for_termination(process).await?;
        }
        Ok(())
    }

    /// Leaves the inputs so far out of the window and of inspections. Returns the next id.
    pub(super) fn start_new_window(&self) -> u64 {
        let first_id = self.shared.allocate_ids(0);
        self.state.send_modify(|state| {
            state.feed.first_id = first_id;
            state.feed.throughput_start = Some((Instant::now(), state.ledger.complete_count));
        });
        first_id
    }

    /// Stops the input, and gives the service time to finish what it has.
    pub(super) async fn pause_input(&self) -> Result<()> {
        self.set_flowing(false);
        self.wait_for_send_outcomes().await?;
        let is_drained =
            |state: &ServiceState| state.ledger.count_in_progress(state.feed.first_id) == 0;
        self.wait_unless_idle("the inputs in progress", self.get_result_timeout(), is_drained)
            .await
            .map(drop)
    }

    /// Whether the ledger shows an input without a result that the service has confirmed.
    pub(super) fn appears_ahead(&self, state: &ServiceState) -> bool {
        state.ledger.is_confirmed_ahead(
            state.feed.first_id,
            &state.traffic.committed,
            self.definition.has_http_input(),
        )
    }
}
