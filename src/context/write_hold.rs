//! Produce requests that stay on the wire from one step of a script to a later one.

use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::future::join_all;
use kafka_protocol::ResponseError;
use tokio::sync::watch;
use tokio::time::sleep;

use super::interceptor::MAX_ATTEMPTS;
use super::{Interceptor, TrialContext, poll_until, watch_until};
use crate::catalogue::{Api, Counted};
use crate::history::Action;
use crate::wire::{Broken, Held, Request, Trap};

/// How long a client has to queue more requests behind a held one. No event shows that its
/// pipeline is full.
const PIPELINE_FILL_TIME: Duration = Duration::from_millis(150);
/// How long a leader has to apply the ISR that its metadata shows.
const ISR_APPLY_TIMEOUT: Duration = Duration::from_secs(5);
/// The number of requests to refuse. The second leaves a gap in the sequence even if the first is
/// a retry of a stored batch.
const REFUSAL_COUNT: usize = 2;
/// How long a client has to send a second request without a response to its first. One that never
/// pipelines takes this long.
const SECOND_REQUEST_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a client has to abandon the connection of a withheld acknowledgement.
const ABANDON_TIMEOUT: Duration = Duration::from_secs(2);

pub struct WriteHold {
    interceptor: Interceptor,
    trap: Trap,
    /// The connection on which an acknowledgement was lost.
    broken_connection: Option<Broken>,
    /// The connection on which an acknowledgement is withheld. It stays open after the release.
    silent_connection: Option<Broken>,
    /// The first request of the pipeline that has not been delivered.
    next_request: Option<Held>,
    /// Requests that were taken from the trap while looking for `next_request`.
    skipped_requests: Vec<Held>,
}

impl WriteHold {
    /// Holds writes, and waits for the responses to earlier ones. With `skip_batches`, it begins at
    /// the first write that has a single record.
    pub async fn start(interceptor: &Interceptor, skip_batches: bool) -> Result<Self> {
        let hold = Self::set_trap(interceptor, skip_batches, |_| true).await?;
        let context = hold.context();
        context.record_fault(Action::Hold, None, "writes held on the wire");
        context.wait_for("the responses to earlier writes", hold.trap.settled()).await?;
        Ok(hold)
    }

    /// Loses the acknowledgement of one write, and holds its retry and all later writes.
    pub async fn start_after_lost_ack(
        interceptor: &Interceptor,
        skip_batches: bool,
    ) -> Result<Self> {
        let mut hold = Self::set_trap(interceptor, skip_batches, Request::is_answered).await?;
        let lost = interceptor.lose_response_in(&mut hold.trap, Api::Produce).await?;
        hold.broken_connection = Some(lost.connection);
        hold.context().record_fault(Action::Hold, None, "writes held on the wire");
        Ok(hold)
    }

    async fn set_trap(
        interceptor: &Interceptor,
        skip_batches: bool,
        predicate: fn(&Request) -> bool,
    ) -> Result<Self> {
        let is_active = watch::Sender::new(!skip_batches);
        let trap = interceptor.trap_if(Api::Produce, {
            let is_active = is_active.clone();
            move |_, request| {
                is_active.send_modify(|it| *it = *it || request.records() == 1);
                *is_active.borrow() && predicate(request)
            }
        });
        let activation = watch_until(&is_active, || *is_active.borrow());
        interceptor.context.wait_for("a write of one record", activation).await?;
        let interceptor = interceptor.clone();
        Ok(Self {
            interceptor,
            trap,
            broken_connection: None,
            silent_connection: None,
            next_request: None,
            skipped_requests: Vec::new(),
        })
    }

    pub async fn wait_for_write(&mut self) -> Result<()> {
        self.next_request = Some(self.take_request().await?);
        Ok(())
    }

    /// Waits for a held write, and for a second one behind it unless `max_in_flight` is 1. Only
    /// with `must_pipeline` is it an error if there is none: some libraries never send one.
    pub async fn fill_pipeline(&mut self, max_in_flight: usize, must_pipeline: bool) -> Result<()> {
        let head = self.take_request().await?;
        if max_in_flight > 1 && must_pipeline {
            self.context().wait_for("a second write in flight", head.wait_for_queued(1)).await?;
        } else if max_in_flight > 1 {
            self.context().wait_at_most(SECOND_REQUEST_TIMEOUT, head.wait_for_queued(1)).await?;
        }
        let detail = format!("writes queued behind the first held one: {}", head.behind());
        self.interceptor.record_fault(Action::Hold, &head.request, detail);
        self.next_request = Some(head);
        Ok(())
    }

    /// Delivers the head of the pipeline, which a former leader must refuse, and holds the rest.
    pub async fn redirect(&mut self) -> Result<()> {
        let head = self.take_request().await?;
        let (broker, has_successor) = (head.request.broker, head.behind() > 0);
        self.deliver_for_refusal(head, ResponseError::NotLeaderOrFollower, "not the leader")
            .await?;
        while has_successor && self.next_request.is_none() {
            match self.take_request().await? {
                held if held.request.broker == broker => self.next_request = Some(held),
                held => self.skipped_requests.push(held),
            }
        }
        Ok(())
    }

    /// Delivers held writes until one succeeds, withholds its response, and waits until it has been
    /// replicated.
    pub async fn withhold_ack(&mut self) -> Result<()> {
        let first = self.take_request().await?;
        let lost = match self.interceptor.try_lose_response(first, Api::Produce).await? {
            Some(lost) => lost,
            None => {
                self.skipped_requests.clear();
                self.interceptor.lose_response_in(&mut self.trap, Api::Produce).await?
            }
        };
        self.silent_connection = Some(lost.connection);
        let context = self.context();
        let is_replicated = || async { context.sum_end_offsets().await.is_ok_and(|it| it.agree()) };
        context.wait_for("the write to be replicated", poll_until(is_replicated)).await
    }

    /// Delivers the head of the client's pipeline, which the leader must refuse, and holds the
    /// rest. The step also succeeds if `max_in_flight` keeps the client from having a rest.
    pub async fn refuse(&mut self, max_in_flight: usize) -> Result<()> {
        self.wait_for_leaders(false).await?;
        self.broken_connection = None;
        for _ in 0..MAX_ATTEMPTS / REFUSAL_COUNT {
            let head = self.take_request().await?;
            self.context()
                .wait_at_most(PIPELINE_FILL_TIME, head.wait_for_queued(REFUSAL_COUNT))
                .await?;
            let queued_count = head.behind();
            self.deliver_below_min_isr(head).await?;
            for _ in 0..queued_count.min(REFUSAL_COUNT - 1) {
                let held = self.take_request().await?;
                self.deliver_below_min_isr(held).await?;
            }
            if queued_count >= REFUSAL_COUNT {
                self.next_request = Some(self.take_request().await?);
            }
            if self.next_request.is_some() || max_in_flight <= REFUSAL_COUNT {
                break;
            }
        }
        Ok(())
    }

    /// Calls `before_delivery`, delivers the held writes, and waits for one acknowledgement.
    pub async fn release(mut self, before_delivery: impl FnOnce()) -> Result<()> {
        self.broken_connection = None;
        sleep(PIPELINE_FILL_TIME).await;
        if self.next_request.is_some() {
            self.wait_for_leaders(true).await?;
        }
        before_delivery();
        let Self { interceptor, trap, next_request, skipped_requests, silent_connection, .. } =
            self;
        let context = interceptor.context;
        context.record_fault(Action::Release, None, "held writes delivered");
        if let Some(held) = next_request {
            context.wait_for("the response to a held write", held.deliver()).await?;
        }
        drop((trap, skipped_requests));
        if let Some(connection) = silent_connection {
            context.wait_at_most(ABANDON_TIMEOUT, connection.wait_until_client_closes()).await?;
        }
        context.wait_for_count(Counted::Acks, 1, "acknowledgements").await
    }

    fn context(&self) -> &TrialContext {
        &self.interceptor.context
    }

    async fn take_request(&mut self) -> Result<Held> {
        match self.next_request.take() {
            Some(held) => Ok(held),
            None => self.interceptor.next_request(&mut self.trap, Api::Produce).await,
        }
    }

    /// Waits until each leader accepts writes, or refuses them, as `should_accept` says. A timeout
    /// is no error, because the response to the next write shows the leader's state.
    async fn wait_for_leaders(&self, should_accept: bool) -> Result<()> {
        let context = self.context();
        let (admin, states) = (context.cluster().admin(), context.get_partition_states());
        let topics = context.get_fault_topics();
        let mut waits = Vec::new();
        for state in states.values().filter(|state| topics.contains(&state.topic.as_str())) {
            waits.push(poll_until(move || async move {
                let accepts = admin.takes_writes(&state.topic, state.partition).await;
                accepts.is_ok_and(|accepts| accepts == should_accept)
            }));
        }
        context.wait_at_most(ISR_APPLY_TIMEOUT, join_all(waits)).await.map(drop)
    }

    async fn deliver_below_min_isr(&self, held: Held) -> Result<()> {
        self.deliver_for_refusal(held, ResponseError::NotEnoughReplicas, "not enough replicas")
            .await
    }

    /// Fails unless the broker responds to `held` with `expected`, which `reason` describes.
    async fn deliver_for_refusal(
        &self,
        held: Held,
        expected: ResponseError,
        reason: &str,
    ) -> Result<()> {
        let request = held.request.clone();
        let response =
            self.context().wait_for("the broker to refuse a write", held.deliver()).await?;
        match response.and_then(|it| it.produce_error()).map(ResponseError::try_from_code) {
            Some(Some(error)) if error == expected => {
                let detail = format!("write refused: {reason}");
                self.interceptor.record_fault(Action::Refuse, &request, detail);
                Ok(())
            }
            Some(Some(other)) => bail!("a write that should have been refused got {other}"),
            Some(None) => bail!("a write that should have been refused was accepted"),
            None => bail!("the connection closed before a held write could be refused"),
        }
    }
}
