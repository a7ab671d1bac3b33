//! Faults on a service's writes to Kafka.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use kafka_protocol::messages::{EndTxnRequest, TxnOffsetCommitRequest};
use tokio::time::Instant;

use super::retries::wait_for_retries;
use crate::catalogue::{Api, ClientFault, name_of};
use crate::context::{WriteHold, is_success};
use crate::history::{Action, Decision, NodeId, TopicId};
use crate::report::text::count as format_count;
use crate::service::Service;
use crate::service::ledger::InputKind;
use crate::service::state::ServiceState;

const SIZE_LIMIT_KEY: &str = "max.message.bytes";
/// The size of a transaction marker. Kafka's coordinator gives up on a marker that does not fit.
const MARKER_BYTES: &str = "78";
/// Writes are rejected until the service gives up on the record, or exits, or for this long and
/// then for its remaining retries.
const MAX_REJECTION_TIME: Duration = Duration::from_secs(7);
/// A service that has retried this often, for at least this long, counts as retrying for ever.
const MAX_REJECTIONS: u64 = 30;
/// How many single inputs may be written before one is rejected.
const MAX_ACCEPTED_INPUTS: usize = 8;
const MIN_REJECTION_TIME: Duration = Duration::from_secs(1);
/// How long the writes of a transaction, or its markers, get to land around a late EndTxn.
const TRANSACTION_SETTLE_TIME: Duration = Duration::from_millis(300);

impl Service {
    /// Holds a write to one of `nodes`, so that it meets the fault. Later faults of a script find
    /// the service already blocked or failing over, so only the first one gets a write.
    pub(in crate::service) async fn hold_write_for_node_fault(
        &self,
        nodes: &[NodeId],
    ) -> Result<()> {
        let is_affected = {
            let state = self.state.borrow();
            !state.has_topology_changed
                && nodes.iter().any(|node| state.traffic.write_brokers.contains(node))
        };
        if is_affected {
            let nodes = nodes.to_vec();
            let mut trap = self
                .interceptor
                .trap_if(Api::Produce, move |_, request| nodes.contains(&request.broker));
            let held = self.wait_with_input("a write to expose to the fault", trap.next()).await?;
            self.holds.lock().node_fault_write = Some((trap, held));
        }
        self.begin_fault();
        self.state.send_modify(|state| state.has_topology_changed = true);
        Ok(())
    }

    pub(in crate::service) fn release_write_into_node_fault(&self) {
        if let Some((_, held)) = self.holds.lock().node_fault_write.take() {
            self.record_coverage(
                true,
                format!("a write to broker {} at the moment of the fault", held.request.broker),
            );
        }
    }

    pub(super) async fn run_write_hold_step(&self, fault: &ClientFault) -> Result<()> {
        self.begin_fault();
        let current = self.holds.lock().writes.take();
        let next = match (fault, current) {
            (ClientFault::HoldWrites, _) => WriteHold::start(&self.interceptor, false).await?,
            (ClientFault::LoseAckAndHold, _) => {
                WriteHold::start_after_lost_ack(&self.interceptor, false).await?
            }
            (ClientFault::RefuseWrites, Some(mut hold)) => {
                hold.refuse(usize::MAX).await.map(|()| hold)?
            }
            (_, hold) => return hold.context("no writes are being held")?.release(|| {}).await,
        };
        self.holds.lock().writes = Some(next);
        Ok(())
    }

    /// Has the broker reject the service's output and, if it has one, its dead letter too.
    pub(super) async fn reject_writes(&self) -> Result<()> {
        let output = self.layout.output_topic.context("it has no output topic")?;
        self.reject_topics(&[output]).await?;
        if self.definition.output.dead_letter_topic.is_some() {
            self.reject_topics(&[output, self.layout.dead_letter_topic]).await?;
        }
        Ok(())
    }

    async fn reject_topics(&self, topics: &[TopicId]) -> Result<()> {
        self.pause_input().await?;
        self.set_writes_rejected(topics, true).await?;
        let outcome = self.expose_to_rejection().await;
        outcome.and(self.set_writes_rejected(topics, false).await)?;
        self.wait_for_recovery().await
    }

    /// Begins with a single input, because the Java client splits a rejected batch of several
    /// records and retries it without ever telling the application. A service that retries then
    /// gets more, so that its error handler also meets a poll with several partitions.
    async fn expose_to_rejection(&self) -> Result<()> {
        let count_writes = |state: &ServiceState| match state.traffic.settings.acks {
            // With acks=0 the broker rejects a write by closing the connection.
            Some(0) => state.processes.values().map(|it| it.acknowledged_write_count).sum(),
            _ => state.traffic.rejection_count,
        };
        let initial_count = count_writes(&self.state.borrow());
        let count_rejections = |state: &ServiceState| count_writes(state) - initial_count;
        let process_count = self.state.borrow().processes.len();
        let first_id = self.start_new_window();
        let is_complete = |state: &ServiceState| {
            state.feed.in_flight_count == 0 && state.ledger.count_pending(first_id) == 0
        };
        // An input may go to the dead-letter topic for reasons of the service's own.
        for _ in 0..MAX_ACCEPTED_INPUTS {
            self.send_inputs(1, InputKind::Regular);
            let is_written =
                self.wait_until(|state| count_rejections(state) > 0 || is_complete(state));
            self.wait_with_input("a write to be rejected", is_written).await?;
            if count_rejections(&self.state.borrow()) > 0 {
                break;
            }
        }
        ensure!(
            count_rejections(&self.state.borrow()) > 0,
            "its writes were accepted, because they are no larger than a transaction marker \
             ({MARKER_BYTES} bytes); use a longer `input.payload`"
        );

        let started = Instant::now();
        let has_given_up = |state: &ServiceState| {
            state.processes.len() > process_count || is_complete(state) || self.appears_ahead(state)
        };
        for half in 1..=2 {
            let is_over = self.wait_until(|state| {
                has_given_up(state)
                    || count_rejections(state) >= MAX_REJECTIONS * u64::from(half) / 2
                        && started.elapsed() >= MIN_REJECTION_TIME * half / 2
            });
            self.context.wait_at_most(MAX_REJECTION_TIME / 2, is_over).await?;
            let is_retrying = count_rejections(&self.state.borrow()) > 1;
            if half == 1 && is_retrying && !has_given_up(&self.state.borrow()) {
                self.send_inputs(2 * self.partition_count as usize, InputKind::Regular);
            }
        }
        let is_over = async {
            let count_attempts = || count_rejections(&self.state.borrow());
            tokio::select! {
                () = self.wait_until(has_given_up) => {}
                () = wait_for_retries(Duration::ZERO, count_attempts) => {}
            }
        };
        self.context.run_until_failure(is_over).await?;
        let count = count_rejections(&self.state.borrow()) as usize;
        let seconds = started.elapsed().as_secs_f32();
        self.record_coverage(
            true,
            format!("{} rejected, over {seconds:.1} s", format_count(count, "write")),
        );
        Ok(())
    }

    pub(super) async fn set_writes_rejected(
        &self,
        topics: &[TopicId],
        is_rejected: bool,
    ) -> Result<()> {
        let is_transactional =
            self.state.borrow().processes.values().any(|it| !it.transactions.is_empty());
        let names: Vec<_> = topics.iter().map(|topic| self.context.topic_name(*topic)).collect();
        let describe = |topic: &TopicId| {
            if *topic == self.layout.dead_letter_topic {
                "the dead-letter topic"
            } else {
                "the output topic"
            }
        };
        let description = topics.iter().map(describe).collect::<Vec<_>>().join(" and ");
        if is_rejected {
            self.record_fault(
                Action::RejectWrites,
                None,
                format!("writes to {description} are rejected"),
            );
        }
        let changes = topics.iter().zip(names).map(|(topic, name)| {
            let settings =
                self.context.topics[usize::from(*topic)].log.as_ref().map(|log| &log.settings);
            let original =
                settings.and_then(|settings| settings.get(SIZE_LIMIT_KEY)).map(String::as_str);
            let limit = if is_transactional { MARKER_BYTES } else { "1" };
            self.context.cluster().admin().set_topic_config(
                name,
                SIZE_LIMIT_KEY,
                if is_rejected { Some(limit) } else { original },
            )
        });
        try_join_all(changes.collect::<Vec<_>>()).await?;
        if !is_rejected {
            self.context.record_fault(
                Action::AcceptWrites,
                None,
                format!("writes to {description} are accepted"),
            );
        }
        Ok(())
    }

    /// Delivers an old EndTxn when a later transaction has its output but not yet its offsets. A
    /// torn transaction then shows only if the service does not get to add them, so it is killed.
    pub(super) async fn delay_end_txn(&self, decision: Decision) -> Result<()> {
        let is_transactional = self.state.borrow().traffic.settings.is_transactional;
        ensure!(is_transactional == Some(true), "it does not use transactions");
        self.begin_fault();
        let late = self.interceptor.strand_end_txn(decision).await?;
        let id = late.request.decode::<EndTxnRequest>().map(|end| end.transactional_id);
        let mut trap = self.interceptor.trap_if(Api::OffsetCommit, move |_, request| {
            request.decode::<TxnOffsetCommitRequest>().map(|commit| commit.transactional_id) == id
        });
        let offsets =
            self.wait_with_input("the offsets of a later transaction", trap.next()).await?;
        let victim = self.get_sender(&offsets)?;
        let write_count = self.state.borrow().processes[&victim].acknowledged_write_count;
        let has_written = self.wait_until(|state| {
            state.processes[&victim].acknowledged_write_count > write_count
                && state.traffic.unresolved_writes.is_empty()
        });
        self.context.wait_at_most(TRANSACTION_SETTLE_TIME, has_written).await?;

        let result_count = self.state.borrow().ledger.complete_count;
        self.interceptor.record_fault(
            Action::DeliverLate,
            &late.request,
            format!("old EndTxn ({}) delivered", name_of(&decision)),
        );
        let response =
            self.context.wait_for("the response to the late EndTxn", late.lose_response()).await?;
        let (response, _connection) =
            response.context("the coordinator closed the connection of the late EndTxn")?;
        if is_success(&response) {
            let is_visible = self.wait_until(|state| state.ledger.complete_count > result_count);
            self.context.wait_at_most(TRANSACTION_SETTLE_TIME, is_visible).await?;
        }
        self.kill_process(victim, "with output and no offsets in its transaction").await?;
        drop((offsets, trap));
        self.wait_for_recovery().await
    }
}
