//! Outages of a service's dependencies, and crashes at its requests to them.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::retries::wait_for_retries;
use crate::catalogue::{ClientFault, RequestPoint, ServiceStep, name_of};
use crate::history::Action;
use crate::service::Service;
use crate::service::dependency::{BreakSide, ConnectionId, DependencyProxy, Mode};
use crate::service::ledger::InputKind;
use crate::service::state::ServiceState;

const MAX_REQUEST_POINTS: u64 = 8;
/// How long an idle service is watched for background requests, such as an outbox relay's polls.
const BACKGROUND_WINDOW: Duration = Duration::from_millis(300);
/// How long after an input's result its last requests may follow.
const TRAILING_REQUEST_TIME: Duration = Duration::from_millis(50);
/// An outage of an HTTP service ends once this many requests have had their response.
const HTTP_RESPONSES: u64 = 8;
const TRICKLE_INTERVAL: Duration = Duration::from_millis(120);
/// The most input that is added during an outage, in windows.
const TRICKLE_WINDOWS: usize = 8;

/// The requests that one input causes.
struct RequestProfile {
    count: u64,
    /// Background requests go over connections of their own, which can be left out.
    skips_background: bool,
}

impl Service {
    pub(super) fn select_proxies(&self, name: Option<&str>) -> Result<Vec<&DependencyProxy>> {
        let proxies: Vec<_> = self
            .proxies
            .iter()
            .filter(|it| name.is_none_or(|name| it.dependency.name == name))
            .collect();
        ensure!(
            !proxies.is_empty(),
            "its file declares no `[dependency.{}]`",
            name.unwrap_or("NAME")
        );
        Ok(proxies)
    }

    /// Pauses the input, and returns the connections that carry requests nevertheless.
    async fn find_background_connections(
        &self,
        proxy: &DependencyProxy,
        is_needed: bool,
    ) -> Result<BTreeSet<ConnectionId>> {
        self.pause_input().await?;
        self.wait_for_trailing_requests(proxy).await?;
        proxy.take_request_counts();
        if is_needed {
            self.context.run_until_failure(tokio::time::sleep(BACKGROUND_WINDOW)).await?;
        }
        Ok(proxy.take_request_counts().into_keys().collect())
    }

    async fn wait_for_trailing_requests(&self, proxy: &DependencyProxy) -> Result<()> {
        let count_requests = || proxy.state.borrow().request_counts.values().sum::<u64>();
        let is_quiet = async {
            loop {
                let count = count_requests();
                let next_request =
                    proxy.wait_until(|state| state.request_counts.values().sum::<u64>() > count);
                if tokio::time::timeout(TRAILING_REQUEST_TIME, next_request).await.is_err() {
                    return;
                }
            }
        };
        self.context.wait_at_most(BACKGROUND_WINDOW, is_quiet).await.map(drop)
    }

    /// Sends a single input to an idle service, and waits for its results.
    async fn process_one_input(&self, proxy: &DependencyProxy) -> Result<()> {
        let complete_count = self.state.borrow().ledger.complete_count;
        self.start_new_window();
        self.send_inputs(1, InputKind::Regular);
        self.wait_for_send_outcomes().await?;
        let is_complete = |state: &ServiceState| state.ledger.complete_count > complete_count;
        self.wait_unless_idle("the result of one input", self.get_result_timeout(), is_complete)
            .await?;
        self.wait_for_trailing_requests(proxy).await
    }

    async fn measure_requests(&self, proxy: &DependencyProxy) -> Result<RequestProfile> {
        let background = self.find_background_connections(proxy, true).await?;
        self.process_one_input(proxy).await?;
        proxy.learn_handshake_after_input();
        let counts = proxy.take_request_counts();
        let own_count =
            counts.iter().filter(|(id, _)| !background.contains(id)).map(|(_, count)| count).sum();
        Ok(match own_count {
            0 => RequestProfile { count: counts.values().sum(), skips_background: false },
            count => RequestProfile { count, skips_background: !background.is_empty() },
        })
    }

    /// Takes a dependency down in two ways and, if the service has a dead-letter topic, once more
    /// while that rejects writes.
    pub(super) async fn cause_outage(&self, proxy: &DependencyProxy) -> Result<()> {
        self.measure_requests(proxy).await?;
        self.wait_for_flow().await?;
        let mut dead_letter_mode = None;
        for mode in [Mode::Refuse, Mode::ResetRequests] {
            let dead_letter_count = self.state.borrow().ledger.dead_letter_count;
            self.run_outage_phase(proxy, mode).await?;
            self.wait_for_recovery().await?;
            if self.state.borrow().ledger.dead_letter_count > dead_letter_count {
                dead_letter_mode.get_or_insert(mode);
            }
        }
        if let Some(mode) = dead_letter_mode {
            let topics = [self.layout.dead_letter_topic];
            self.set_writes_rejected(&topics, true).await?;
            let outcome = self.run_outage_phase(proxy, mode).await;
            outcome.and(self.set_writes_rejected(&topics, false).await)?;
            self.wait_for_recovery().await?;
        }
        let (name, outage) =
            (&proxy.dependency.name, humantime::format_duration(proxy.dependency.outage));
        self.record_coverage(false, format!("outages of {name} longer than {outage}"));
        Ok(())
    }

    /// Lasts until the service gives up on a record, or has retried it for the dependency's `outage`.
    async fn run_outage_phase(&self, proxy: &DependencyProxy, mode: Mode) -> Result<()> {
        let name = &proxy.dependency.name;
        let behavior = if mode == Mode::Refuse {
            "refuses connections"
        } else {
            "accepts connections and resets requests"
        };
        self.record_fault(Action::DependencyDown, None, format!("{name} {behavior}"));
        let failure_count = proxy.state.borrow().failure_count;
        let guard = proxy.set_mode(mode);
        let reset_count = if mode == Mode::Refuse { proxy.reset_connections() } else { 0 };
        let (dead_letter_count, response_count) = {
            let state = self.state.borrow();
            (state.ledger.dead_letter_count, state.feed.response_count)
        };
        let has_reacted = self.wait_until(|state| {
            state.ledger.dead_letter_count > dead_letter_count
                || state.feed.response_count >= response_count + HTTP_RESPONSES
        });
        let has_given_up = async {
            proxy.wait_until(|state| state.failure_count > failure_count || reset_count > 0).await;
            tokio::select! {
                () = has_reacted => {}
                () = self.wait_until_ahead(None) => {}
                () = self.trickle_inputs() => {}
            }
        };
        let initial_counts = self.state.borrow().traffic.redelivery_counts.clone();
        // A connection pool can make several requests for one attempt, so a seek is the better sign.
        let count_attempts = || {
            let state = self.state.borrow();
            let seek_counts = (state.traffic.redelivery_counts.iter())
                .map(|(partition, count)| count - initial_counts.get(partition).unwrap_or(&0));
            let seek_count = seek_counts.max().filter(|count| *count > 0);
            seek_count.unwrap_or_else(|| proxy.state.borrow().failure_count - failure_count)
        };
        let is_over = async {
            tokio::select! {
                () = has_given_up => {}
                () = wait_for_retries(proxy.dependency.outage, count_attempts) => {}
            }
        };
        self.context.run_until_failure(is_over).await?;
        drop(guard);
        self.context.record_fault(Action::DependencyUp, None, format!("{name} is available again"));
        let has_failed = proxy.state.borrow().failure_count > failure_count;
        ensure!(
            has_failed || reset_count > 0,
            "the service sent no request to {name} during its outage"
        );
        Ok(())
    }

    /// Never returns. A consumer that seeks back in order to retry first waits for its pending Fetch,
    /// and new input ends that wait, so more retries fit into the outage.
    async fn trickle_inputs(&self) {
        let (window, count) = (self.state.borrow().feed.window, self.partition_count as usize);
        // A slow service has the smallest window, and would need long for the backlog.
        if window > count && !self.definition.has_http_input() {
            for _ in 0..window * TRICKLE_WINDOWS / count {
                tokio::time::sleep(TRICKLE_INTERVAL).await;
                self.send_inputs(count, InputKind::Regular);
            }
        }
        std::future::pending().await
    }

    /// Tries each side of each request that one input causes, or only the given ones.
    pub(super) async fn crash_at_requests(
        &self,
        proxy: &DependencyProxy,
        request: Option<u32>,
        at: Option<RequestPoint>,
    ) -> Result<()> {
        let name = &proxy.dependency.name;
        let requests = self.measure_requests(proxy).await?;
        ensure!(requests.count > 0, "a single input caused no request to {name}");
        let last_number = requests.count.min(MAX_REQUEST_POINTS) as u32;
        let numbers = request.map_or(1..=last_number, |number| number..=number);
        let points = at.map_or(RequestPoint::value_variants().to_vec(), |point| vec![point]);
        let cases: Vec<_> =
            numbers.flat_map(|number| points.iter().map(move |point| (number, *point))).collect();
        let mut tried = Vec::new();
        for (number, point) in cases {
            let anomaly_count = self.count_anomalies();
            let label = format!("{number} {}", name_of(&point));
            if self.crash_at_request(proxy, &requests, number, point).await? {
                tried.push(label);
            } else {
                self.record_coverage(
                    false,
                    format!("request {label} to {name}, which did not occur"),
                );
            }
            if self.count_anomalies() > anomaly_count {
                let (dependency, request, at) = (Some(name.clone()), Some(number), Some(point));
                self.suspect_fault(ClientFault::Service(ServiceStep::CrashAtDependency {
                    dependency,
                    request,
                    at,
                }));
            }
        }
        ensure!(!tried.is_empty(), "no request to {name} could be stopped");
        self.record_coverage(
            true,
            format!(
                "requests to {name}, of {} for each input: {}",
                requests.count,
                tried.join(", ")
            ),
        );
        if request.is_none() && requests.count > MAX_REQUEST_POINTS {
            self.record_coverage(
                false,
                format!("requests to {name} after number {MAX_REQUEST_POINTS}"),
            );
        }
        Ok(())
    }

    /// Returns whether the request occurred.
    async fn crash_at_request(
        &self,
        proxy: &DependencyProxy,
        requests: &RequestProfile,
        number: u32,
        point: RequestPoint,
    ) -> Result<bool> {
        let name = &proxy.dependency.name;
        let background = self.find_background_connections(proxy, requests.skips_background).await?;
        let side = if point == RequestPoint::Before { BreakSide::Before } else { BreakSide::After };
        let breakpoint = proxy.set_breakpoint(number.into(), side, background);
        self.send_inputs(1, InputKind::Regular);
        let stopped = self.context.wait_at_most(self.get_result_timeout(), breakpoint).await?;
        // A request that ends its connection has no response to stop at.
        let stopped = stopped.and_then(Result::ok);
        match (&stopped, point) {
            (None, _) => {}
            (Some(_), RequestPoint::LostResponse) => {
                self.record_fault(
                    Action::LoseResponse,
                    None,
                    format!("the response to request {number} to {name} is lost"),
                );
            }
            (Some(_), _) => {
                self.kill_victims(None, &format!("{} request {number} to {name}", name_of(&point)))
                    .await?
            }
        }
        let has_occurred = stopped.is_some();
        drop(stopped);
        self.wait_for_recovery().await.map(|()| has_occurred)
    }
}
