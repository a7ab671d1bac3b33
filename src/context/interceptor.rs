//! Faults on the requests of one system under test.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use kafka_protocol::messages::EndTxnRequest;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::TrialContext;
use crate::catalogue::{Api, Trigger, WireAction, WireFault, name_of};
use crate::history::{Action, Decision, ProcessId};
use crate::wire::{Broken, Held, Request, Response, Trap};

/// The number of consecutive requests that may be unsuitable for a fault before the step fails.
pub(super) const MAX_ATTEMPTS: usize = 8;

type ProcessIdentifier = Arc<dyn Fn(&Request) -> Option<ProcessId> + Send + Sync>;

#[derive(Clone)]
pub struct Interceptor {
    pub(super) context: Arc<TrialContext>,
    identify_process: ProcessIdentifier,
}

/// A request that the broker executed, and whose response the client has not received.
pub struct LostResponse {
    pub request: Request,
    /// Dropping it closes the connection, so that the client retries.
    pub connection: Broken,
}

impl Interceptor {
    /// `identify_process` returns the sender of each request that belongs to the system.
    pub fn new(
        context: Arc<TrialContext>,
        identify_process: impl Fn(&Request) -> Option<ProcessId> + Send + Sync + 'static,
    ) -> Self {
        Self { context, identify_process: Arc::new(identify_process) }
    }

    /// Holds the system's requests of type `api`.
    pub fn trap(&self, api: Api) -> Trap {
        self.trap_if(api, |_, _| true)
    }

    pub fn trap_if(
        &self,
        api: Api,
        predicate: impl Fn(ProcessId, &Request) -> bool + Send + Sync + 'static,
    ) -> Trap {
        let identify_process = self.identify_process.clone();
        self.context.cluster().wire().trap(move |request| {
            api.get_keys().contains(&request.api)
                && identify_process(request).is_some_and(|process| predicate(process, request))
        })
    }

    pub async fn next_request(&self, trap: &mut Trap, api: Api) -> Result<Held> {
        self.context.wait_for(&format!("the next {} request", name_of(&api)), trap.next()).await
    }

    pub fn record_fault(&self, action: Action, request: &Request, detail: impl Into<String>) {
        self.context.record_wire_fault(action, request, (self.identify_process)(request), detail);
    }

    /// Injects `fault` into requests of the processes for which `is_selected` holds. The trap is set
    /// when the future is first polled.
    pub async fn inject(
        &self,
        fault: &WireFault,
        is_selected: impl Fn(ProcessId) -> bool + Send + Sync + 'static,
    ) -> Result<()> {
        let Trigger { api, occurrence, count, window, .. } = fault.trigger;
        let needs_response = fault.action == WireAction::LoseResponse && window.is_none();
        let trigger = fault.trigger.clone();
        let mut trap = self.trap_if(api, move |process, request| {
            is_selected(process)
                && request.matches(trigger.client_id.as_deref(), trigger.topic.as_deref())
                && (!needs_response || request.is_answered())
        });
        let window_end = window.map(|window| Instant::now() + window);
        for _ in 1..occurrence {
            self.take_request(&mut trap, api, window_end).await?;
        }
        if needs_response {
            for _ in 0..count {
                self.lose_response_in(&mut trap, api).await?;
            }
            return Ok(());
        }
        // The stream drops the trap when it ends, while delayed requests are still held.
        let requests = stream::try_unfold(trap, |mut trap| async move {
            let held = self.take_request(&mut trap, api, window_end).await?;
            anyhow::Ok(held.map(|held| (held, trap)))
        });
        let apply = |held| self.context.run_until_failure(self.apply(fault, held));
        requests.take(count as usize).try_for_each_concurrent(None, apply).await?;
        match window_end {
            Some(window_end) => self.context.run_until_failure(sleep_until(window_end)).await,
            None => Ok(()),
        }
    }

    /// Returns the next request that `trap` holds, or `None` once `window_end` has passed.
    async fn take_request(
        &self,
        trap: &mut Trap,
        api: Api,
        window_end: Option<Instant>,
    ) -> Result<Option<Held>> {
        match window_end.map(|window_end| window_end - Instant::now()) {
            Some(Duration::ZERO) => Ok(None),
            Some(remaining) => self.context.wait_at_most(remaining, trap.next()).await,
            None => self.next_request(trap, api).await.map(Some),
        }
    }

    /// Applies the action of `fault` to `held`, whatever the broker's response is.
    async fn apply(&self, fault: &WireFault, held: Held) {
        let (request, api) = (held.request.clone(), name_of(&fault.trigger.api));
        match fault.action {
            WireAction::LoseRequest => {
                self.record_fault(Action::LoseRequest, &request, format!("{api} request lost"));
                held.discard();
            }
            WireAction::LoseResponse => {
                self.record_fault(Action::LoseResponse, &request, format!("{api} response lost"));
                // The connection closes on a timeout too: with acks=0 there is no response.
                drop(timeout(fault.trigger.window.unwrap_or_default(), held.lose_response()).await);
            }
            WireAction::DelayRequest { duration } => {
                self.record_fault(Action::Hold, &request, format!("{api} request delayed"));
                sleep(duration).await;
                drop(held);
                self.record_fault(Action::Release, &request, format!("{api} request delivered"));
            }
            WireAction::ReturnError { error } => {
                let detail = format!("{api} request answered with {}", error.get_name());
                self.record_fault(Action::Refuse, &request, detail);
                held.respond_with_error(error.0.code());
            }
        }
    }

    /// Loses the response to a request that the broker executed. The trap holds the retries.
    pub async fn lose_response(&self, api: Api) -> Result<(Trap, LostResponse)> {
        let mut trap = self.trap_if(api, |_, request| request.is_answered());
        let lost = self.lose_response_in(&mut trap, api).await?;
        Ok((trap, lost))
    }

    /// As [`Self::lose_response`], for a request that `trap` holds.
    pub async fn lose_response_in(&self, trap: &mut Trap, api: Api) -> Result<LostResponse> {
        for _ in 0..MAX_ATTEMPTS {
            let held = self.next_request(trap, api).await?;
            if let Some(lost) = self.try_lose_response(held, api).await? {
                return Ok(lost);
            }
        }
        bail!("the broker rejected {MAX_ATTEMPTS} consecutive {} requests", name_of(&api))
    }

    /// Loses the response to `held`. If that is an error, closes the connection and returns `None`.
    pub(super) async fn try_lose_response(
        &self,
        held: Held,
        api: Api,
    ) -> Result<Option<LostResponse>> {
        let request = held.request.clone();
        let lost = self.context.wait_for("the broker's response", held.lose_response()).await?;
        Ok(lost.filter(|(response, _)| is_success(response)).map(|(_, connection)| {
            let detail = format!("{} response lost", name_of(&api));
            self.record_fault(Action::LoseResponse, &request, detail);
            LostResponse { request, connection }
        }))
    }

    /// Holds an EndTxn with `decision`, and disconnects its sender so that it retries.
    pub async fn strand_end_txn(&self, decision: Decision) -> Result<Held> {
        let is_commit = decision == Decision::Commit;
        let mut trap = self.trap_if(Api::EndTxn, move |_, request| {
            request.decode::<EndTxnRequest>().is_some_and(|end| end.committed == is_commit)
        });
        let held = self.next_request(&mut trap, Api::EndTxn).await?;
        drop(trap);
        let detail = format!("EndTxn ({}) delayed", name_of(&decision));
        self.record_fault(Action::Hold, &held.request, detail);
        held.hang_up();
        Ok(held)
    }
}

/// Whether a Produce or EndTxn response has no error. Any other response counts as a success.
pub fn is_success(response: &Response) -> bool {
    let get_end_txn_error = || response.decode::<EndTxnRequest>().map(|it| it.error_code);
    response.produce_error().or_else(get_end_txn_error).is_none_or(|code| code == 0)
}
