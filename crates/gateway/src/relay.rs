//! Relays one client's requests to one broker, and the responses back.

use std::time::Duration;

use ackaudit_protocol::wire::Request;
use ackaudit_protocol::{read_frame, write_frame};
use anyhow::{Context, Result, bail};
use kafka_protocol::messages::{ApiKey, ApiVersionsRequest};
use tokio::io::{
    AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, DuplexStream, split,
};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep};

use crate::acl::find_missing_acl;
use crate::upstream::limit_duration;
use crate::{Gateway, RateLimiter, Resource, Upstream};

const MAX_IN_FLIGHT_REQUESTS: usize = 1024;
/// How long the responses to a client that has closed its end are awaited.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(60);

/// A request that has passed the guard, with the resources that it names.
type CheckedRequest = (Request, Vec<Resource>);

struct RequestSource<'a, R> {
    client: R,
    limiter: Option<&'a RateLimiter>,
    /// A request that was read after the SASL session became due for renewal.
    deferred: Option<CheckedRequest>,
    /// The last request forwarded was a Produce with acks=0.
    has_unconfirmed_write: bool,
}

impl Gateway {
    pub(crate) async fn relay(
        &self,
        client: DuplexStream,
        upstream: Upstream,
        limiter: Option<&RateLimiter>,
    ) {
        if let Err(error) = self.relay_sessions(client, upstream, limiter).await {
            tracing::debug!("a connection to the cluster ended: {error:#}");
        }
    }

    /// Each iteration is one SASL session, and ends with no request in flight.
    async fn relay_sessions(
        &self,
        client: DuplexStream,
        mut upstream: Upstream,
        limiter: Option<&RateLimiter>,
    ) -> Result<()> {
        let (client, mut to_client) = split(client);
        let mut source =
            RequestSource { client, limiter, deferred: None, has_unconfirmed_write: false };
        loop {
            let deadline = upstream.reauthenticate_at;
            let (from_broker, to_broker) = split(upstream.connection.get_stream());
            let (sender, in_flight) = mpsc::channel(MAX_IN_FLIGHT_REQUESTS);
            let requests = async {
                self.forward_requests(&mut source, to_broker, sender, deadline).await?;
                match source.deferred {
                    Some(_) => std::future::pending().await,
                    None => sleep(DRAIN_TIMEOUT).await,
                }
                bail!("the broker did not respond in {DRAIN_TIMEOUT:?}")
            };
            tokio::select! {
                result = requests => return result,
                result = self.forward_responses(from_broker, &mut to_client, in_flight) => result?,
            }
            if source.deferred.is_none() {
                break;
            }
            upstream.authenticate(&self.config).await?;
        }
        // The wire takes the close as proof that the broker has handled every write. A broker
        // handles a connection's requests in order, so one more response gives that proof.
        if source.has_unconfirmed_write {
            limit_duration(upstream.connection.call(&ApiVersionsRequest::default(), 0)).await?;
        }
        Ok(upstream.connection.get_stream().shutdown().await?)
    }

    /// Returns when the client closes its end, or with a deferred request after `deadline`.
    async fn forward_requests(
        &self,
        source: &mut RequestSource<'_, impl AsyncRead + Unpin>,
        mut broker: impl AsyncWrite + Unpin,
        in_flight: mpsc::Sender<CheckedRequest>,
        deadline: Option<Instant>,
    ) -> Result<()> {
        loop {
            let (request, resources) = match source.deferred.take() {
                Some(checked) => checked,
                None => {
                    let Some(checked) = self.read_request(source).await? else { return Ok(()) };
                    if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                        source.deferred = Some(checked);
                        return Ok(());
                    }
                    checked
                }
            };
            let frame = request.frame().clone();
            source.has_unconfirmed_write = !request.is_answered();
            if !source.has_unconfirmed_write {
                in_flight.send((request, resources)).await?;
            }
            write_frame(&mut broker, &frame).await?;
            broker.flush().await?;
        }
    }

    async fn read_request(
        &self,
        source: &mut RequestSource<'_, impl AsyncRead + Unpin>,
    ) -> Result<Option<CheckedRequest>> {
        let Some(frame) = read_frame(&mut source.client).await? else { return Ok(None) };
        let request = Request::parse(-1, frame)?;
        let resources = self.guard.check(&request).inspect_err(|refusal| {
            self.denial.send_replace(Some(refusal.clone()));
        })?;
        if let Some(limiter) = source.limiter.filter(|_| request.api == ApiKey::Produce) {
            limiter.acquire(request.frame().len()).await;
        }
        Ok(Some((request, resources)))
    }

    /// Returns once `in_flight` is closed and every request in it has been answered.
    async fn forward_responses(
        &self,
        broker: impl AsyncRead + Unpin,
        client: &mut (impl AsyncWrite + Unpin),
        mut in_flight: mpsc::Receiver<CheckedRequest>,
    ) -> Result<()> {
        let mut broker = BufReader::new(broker);
        loop {
            let next = tokio::select! {
                biased;
                next = in_flight.recv() => next,
                _ = broker.fill_buf() => {
                    Some(in_flight.try_recv().context("the broker closed the connection")?)
                }
            };
            let Some((request, resources)) = next else { return Ok(()) };
            let frame = read_frame(&mut broker).await?;
            let mut response =
                request.attach_response(frame.context("the broker closed the connection")?);
            self.edit_response(request.api, &mut response)?;
            if let Some(denial) = find_missing_acl(request.api, &resources, &response) {
                // A group or transactional id that cannot be looked up was never created.
                if request.api == ApiKey::FindCoordinator {
                    self.guard.remove_used_resources(&resources);
                }
                self.denial.send_replace(Some(denial));
            }
            write_frame(client, response.frame()).await?;
        }
    }
}
