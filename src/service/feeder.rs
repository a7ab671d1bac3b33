//! Sends a service's inputs, at the pace of its results.

use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use futures_util::future::join_all;
use http_body_util::{BodyExt, Full};
use hyper::header::{CONTENT_TYPE, HOST};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::Service;
use super::definition::InputSource;
use super::layout::INPUT_TOPIC;
use super::ledger::InputKind;
use super::state::ServiceState;
use super::variables::expand;
use crate::catalogue::Counted;
use crate::cluster::RawProducer;
use crate::history::{
    Decision, Event, Offset, Outcome, Partition, ProcessId, RecordId, Role, ServiceEvent, TxnId,
};

/// The harness's process that sends the inputs.
pub const FEEDER_PROCESS: ProcessId = 1;
pub const MAX_WINDOW: usize = 1024;

/// Inputs go in bursts, so that a poll returns several records and a worker pool has them at once.
const BURST_INTERVAL: Duration = Duration::from_millis(25);
const BURST_SIZE: usize = 15;
const HTTP_CONCURRENCY: usize = 4;
const HTTP_TIMEOUT: Duration = Duration::from_secs(30);
/// With `filtered_payload`, one input in this many has it. It shares no factor with a usual number
/// of partitions or keys.
const FILTER_PERIOD: u64 = 7;
const KEYS_PER_PARTITION: u64 = 2;

#[derive(Clone, Copy)]
pub struct NewInput {
    pub id: RecordId,
    pub kind: InputKind,
    pub partition: Partition,
    pub key: Option<u64>,
}

/// Who sends a batch of inputs.
#[derive(Clone, Copy)]
struct Sender {
    process: ProcessId,
    transaction: Option<TxnId>,
}

const FEEDER: Sender = Sender { process: FEEDER_PROCESS, transaction: None };

impl Service {
    /// Keeps the window of inputs in progress full, while the input is flowing.
    pub(super) async fn feed_inputs(&self) -> Result<()> {
        let mut ticks = interval(BURST_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            self.wait_until(|state| self.count_free_slots(state) > 0).await;
            ticks.tick().await;
            let count = self.count_free_slots(&self.state.borrow());
            self.send_inputs(count, InputKind::Regular);
        }
    }

    /// A service that has dropped a whole window of inputs would otherwise never get another.
    pub(super) async fn replace_dropped_inputs(&self) -> Result<()> {
        loop {
            self.wait_until_idle(self.get_result_timeout()).await;
            let count = {
                let ServiceState { feed, ledger, traffic, .. } = &*self.state.borrow();
                let has_dropped =
                    ledger.has_only_committed_pending(feed.first_id, &traffic.committed);
                if feed.is_flowing && has_dropped { feed.window } else { 0 }
            };
            self.send_inputs(count, InputKind::Regular);
        }
    }

    fn count_free_slots(&self, state: &ServiceState) -> usize {
        let feed = &state.feed;
        let used = state.ledger.count_in_progress(feed.first_id) + feed.in_flight_count;
        let limit = match (feed.is_flowing, self.definition.has_http_input()) {
            (false, _) => 0,
            (true, false) => BURST_SIZE,
            (true, true) if state.list_running().next().is_none() => 0,
            (true, true) => HTTP_CONCURRENCY.saturating_sub(feed.in_flight_count),
        };
        feed.window.saturating_sub(used).min(limit)
    }

    pub(super) fn set_flowing(&self, is_flowing: bool) {
        self.state.send_modify(|state| {
            state.feed.is_flowing = is_flowing;
            if !is_flowing {
                state.cancel_measurements();
            }
        });
    }

    /// Sends `count` new inputs in the background, whatever the window. Some regular ones are
    /// filtered ones instead, unless there is only one.
    pub(super) fn send_inputs(&self, count: usize, kind: InputKind) {
        let may_filter = count > 1
            && kind == InputKind::Regular
            && self.definition.input.filtered_payload.is_some();
        let create_input = |_| {
            let is_filtered = may_filter
                && self.state.borrow().feed.sent_count % FILTER_PERIOD == FILTER_PERIOD - 1;
            self.create_input(if is_filtered { InputKind::Filtered } else { kind }, None)
        };
        self.send_in_background((0..count).map(create_input).collect());
    }

    /// Allocates an input, in `partition` or else in the next one in turn.
    pub(super) fn create_input(&self, kind: InputKind, partition: Option<Partition>) -> NewInput {
        let mut input = NewInput { id: 0, kind, partition: 0, key: None };
        self.state.send_modify(|state| {
            let (sequence, partition_count) = (state.feed.sent_count, self.partition_count as u64);
            state.feed.sent_count += 1;
            input.id = self.shared.allocate_ids(1);
            input.partition = partition.unwrap_or((sequence % partition_count) as Partition);
            input.key = self
                .get_aggregate_keys()
                .map(|keys| keys.start + sequence % (keys.end - keys.start));
            state.ledger.add_input(input.id, kind, input.partition, input.key);
        });
        let record = input.id;
        match kind {
            InputKind::Filtered => {
                self.context.record(Event::Service(ServiceEvent::Filtered { record }))
            }
            InputKind::Padding => {
                self.context.record(Event::Service(ServiceEvent::Padding { record }))
            }
            InputKind::Regular | InputKind::Aborted => {}
        }
        input
    }

    /// An aggregate's keys, which are ids too, so that they never repeat between trials.
    pub(super) fn get_aggregate_keys(&self) -> Option<std::ops::Range<u64>> {
        self.definition.output.count.as_ref()?;
        let key_count = KEYS_PER_PARTITION * self.partition_count as u64;
        let first_key =
            *self.first_aggregate_key.get_or_init(|| self.shared.allocate_ids(key_count));
        Some(first_key..first_key + key_count)
    }

    pub(super) fn send_in_background(&self, inputs: Vec<NewInput>) {
        if inputs.is_empty() {
            return;
        }
        self.state.send_modify(|state| state.feed.in_flight_count += inputs.len());
        self.spawn_task(|service| async move {
            match &service.definition.input.source {
                InputSource::Topic(_) => {
                    let producer = service.producer.get_or_try_init(|| {
                        service.context.cluster().admin().create_producer(None)
                    });
                    service.produce_inputs(producer.await?, FEEDER, &inputs).await;
                }
                InputSource::Http(path) => {
                    drop(join_all(inputs.iter().map(|input| service.post_input(path, input))).await)
                }
            }
            service.state.send_modify(|state| state.feed.in_flight_count -= inputs.len());
            Ok(())
        });
    }

    pub(super) async fn wait_for_send_outcomes(&self) -> Result<()> {
        let is_done = self.wait_until(|state| state.feed.in_flight_count == 0);
        self.context.wait_for("the outcome of every input", is_done).await
    }

    /// Writes one input to each partition, in a transaction that is then aborted.
    pub(super) async fn send_aborted_inputs(&self) -> Result<()> {
        let (process, decision) = (self.allocate_process_id(), Decision::Abort);
        let (txn, id) = (TxnId::from(process), format!("{}.aborted.{process}", self.context.name));
        let producer = self.context.cluster().admin().create_producer(Some(&id)).await?;
        let name = "aborting-feeder".to_owned();
        self.context.record(Event::Start {
            process,
            name,
            role: Role::Harness,
            transactional_id: Some(id),
        });
        self.context.record(Event::Begin { process, txn });
        let inputs: Vec<_> = (0..self.partition_count)
            .map(|_| self.create_input(InputKind::Aborted, None))
            .collect();
        let is_written = self
            .produce_inputs(&producer, Sender { process, transaction: Some(txn) }, &inputs)
            .await;
        self.context.record(Event::End { process, txn, decision });
        producer.abort().await?;
        self.context.record(Event::Ended {
            process,
            txn,
            decision,
            outcome: Outcome::Ok,
            error: None,
        });
        ensure!(is_written, "the inputs of the aborted transaction could not be written");
        Ok(())
    }

    /// Sends one batch to each partition, and returns whether all were acknowledged.
    async fn produce_inputs(
        &self,
        producer: &RawProducer,
        sender: Sender,
        inputs: &[NewInput],
    ) -> bool {
        // Bursts take turns, so that offsets follow the order of the `Send` events.
        let _turn = self.send_turn.lock().await;
        let mut inputs = inputs.to_vec();
        inputs.sort_by_key(|input| input.partition);
        let batches =
            inputs.chunk_by(|one, next| one.partition == next.partition).map(|batch| async move {
                let encode = |input: &NewInput| {
                    self.record_send(sender, input);
                    (
                        Bytes::from(input.key.unwrap_or(input.id).to_string()),
                        Bytes::from(self.format_payload(input)),
                    )
                };
                let records: Vec<_> = batch.iter().map(encode).collect();
                let sent = producer
                    .send(self.context.topic_name(INPUT_TOPIC), batch[0].partition, &records)
                    .await;
                for (index, input) in (0..).zip(batch) {
                    let outcome = sent.as_ref().map(|base_offset| Some(base_offset + index));
                    self.record_outcome(
                        sender,
                        input,
                        outcome.map_err(|error| format!("{error:#}")),
                    );
                }
                sent.is_ok()
            });
        !join_all(batches).await.contains(&false)
    }

    /// An input that finds no instance listening was never sent, and is not recorded.
    async fn post_input(&self, path: &str, input: &NewInput) {
        let running: Vec<_> = self.state.borrow().list_running().collect();
        let Some(process) = running.get(input.id as usize % running.len().max(1)) else { return };
        let port = self.get_process(*process).http_port;
        let Ok(stream) = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await else { return };
        self.record_send(FEEDER, input);
        let path = expand(path, &self.environment).replace("{id}", &input.id.to_string());
        let posted =
            timeout(HTTP_TIMEOUT, post(stream, port, &path, self.format_payload(input))).await;
        let outcome = match posted.context("no response").and_then(|status| status) {
            Ok(status) if status.is_success() => Ok(None),
            Ok(status) => Err(format!("HTTP status {status}")),
            Err(error) => Err(error.to_string()),
        };
        self.state.send_modify(|state| {
            state.feed.response_count += 1;
            state.feed.last_error = outcome.clone().err();
        });
        self.record_outcome(FEEDER, input, outcome);
    }

    fn format_payload(&self, input: &NewInput) -> String {
        let definition = &self.definition.input;
        let filtered =
            definition.filtered_payload.as_ref().filter(|_| input.kind == InputKind::Filtered);
        let payload = expand(filtered.unwrap_or(&definition.payload), &self.environment);
        let key = input.key.unwrap_or(input.id);
        payload.replace("{id}", &input.id.to_string()).replace("{key}", &key.to_string())
    }

    fn record_send(&self, sender: Sender, input: &NewInput) {
        self.context.record(Event::Send {
            process: sender.process,
            record: input.id,
            topic: INPUT_TOPIC,
            partition: (!self.definition.has_http_input()).then_some(input.partition),
            key: input.key,
            txn: sender.transaction,
        });
        self.context.add_progress(Counted::Sends, 1);
    }

    fn record_outcome(
        &self,
        sender: Sender,
        input: &NewInput,
        outcome: Result<Option<Offset>, String>,
    ) {
        let (process, record, topic, partition) =
            (sender.process, input.id, INPUT_TOPIC, input.partition);
        match outcome {
            Ok(offset) => {
                self.context.record(Event::Ack {
                    process,
                    record,
                    topic,
                    partition,
                    offset,
                    broker: None,
                });
                self.context.add_progress(Counted::Acks, 1);
                self.state.send_modify(|state| state.ledger.acknowledge(record, offset));
            }
            Err(error) => self.context.record(Event::Fail {
                process,
                record,
                topic,
                error,
                never_left: false,
            }),
        }
    }
}

async fn post(stream: TcpStream, port: u16, path: &str, body: String) -> Result<hyper::StatusCode> {
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&body).is_ok();
    let request = hyper::Request::post(path)
        .header(HOST, format!("127.0.0.1:{port}"))
        .header(CONTENT_TYPE, if is_json { "application/json" } else { "text/plain" })
        .body(Full::new(Bytes::from(body)))?;
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    let exchange = async move {
        let mut response = sender.send_request(request).await?;
        // The body is read, so that the service never sees its client go away early.
        while let Some(Ok(_)) = response.frame().await {}
        Ok(response.status())
    };
    tokio::join!(exchange, connection).0
}
