//! Faults on a producer that has an open transaction.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{ClientFaultInjector, describe_checkpoint};
use crate::catalogue::{Checkpoint, Pattern, name_of};
use crate::context::{is_success, poll_until};
use crate::history::{Action, Decision, Offset, Partition, TopicId};
use crate::workload::breakpoint::PausedInstance;
use crate::workload::{INPUT, OUTPUT};

/// How long the coordinator has to write the markers of a late EndTxn that it accepted.
const MARKER_TIMEOUT: Duration = Duration::from_secs(1);

/// The log end offset of each partition that the application writes to.
type LogEnds = Vec<(TopicId, Partition, Offset)>;

impl ClientFaultInjector {
    pub(super) async fn stall_producer(&self) -> Result<()> {
        let paused = self.pause_unless_aborting(Checkpoint::BeforeEnd).await?;
        self.record_stall(&paused, describe_checkpoint(Checkpoint::BeforeEnd));
        let log_ends = self.read_log_ends().await?;
        self.context
            .wait_for("the transaction to time out", self.poll_until_stable(&log_ends))
            .await?;
        let (instance, before) = (paused.instance.clone(), paused.instance.get_state());
        self.resume(paused);
        let has_response = || {
            let current = instance.get_state();
            current.process != before.process || current.result_count > before.result_count
        };
        self.state.wait_until("the response to the late commit", has_response).await
    }

    /// Pauses a producer that is about to end its transaction with `decision`, until a later step.
    pub(super) async fn stop_producer(
        &self,
        decision: Decision,
        next_decision: Option<Decision>,
    ) -> Result<()> {
        self.resume_stopped_producer();
        let condition = move |paused: &PausedInstance| {
            paused.intends(decision) && next_decision.is_none_or(|next| paused.intends_next(next))
        };
        let paused = self.pause_at(Checkpoint::BeforeEnd, condition).await?;
        self.record_stall(&paused, &format!("about to {}", name_of(&decision)));
        *self.stopped_producer.lock() = Some(paused);
        Ok(())
    }

    pub(super) fn resume_stopped_producer(&self) {
        if let Some(paused) = self.stopped_producer.lock().take() {
            self.resume(paused);
        }
    }

    /// Starts a second producer with the transactional id of one that is about to commit.
    pub(super) async fn start_competing_producer(&self) -> Result<()> {
        let state = &self.state;
        let paused = self.pause_unless_aborting(Checkpoint::BeforeEnd).await?;
        let zombie = paused.instance.clone();
        self.record_stall(&paused, describe_checkpoint(Checkpoint::BeforeEnd));
        let detail = format!("a second {} takes the transactional id", zombie.get_name());
        self.context.record_fault(Action::Usurp, Some(zombie.get_process()), detail);
        zombie.retire();
        let successor = state.start_duplicate(&zombie);
        let has_started = || successor.get_state().has_initialized_transactions;
        state.wait_until("the second producer to start", has_started).await?;
        if !state.setup.pattern.has_group() {
            let has_committed = || successor.get_state().result_count > 0;
            state.wait_until("the second producer to commit", has_committed).await?;
        }
        self.resume(paused);
        state.wait_until("the response to the zombie's commit", || zombie.is_finished()).await
    }

    /// Delays an EndTxn with `decision` until the middle of a transaction with the other decision.
    pub(super) async fn delay_end_txn(&self, decision: Decision) -> Result<()> {
        let held = self.interceptor.strand_end_txn(decision).await?;
        let sender = self.state.setup.identify_process(held.request.client());
        let condition = move |paused: &PausedInstance| {
            Some(paused.instance.get_process()) == sender && !paused.intends(decision)
        };
        let paused = self.pause_at(Checkpoint::MidTransaction, condition).await?;

        let log_ends = self.read_log_ends().await?;
        let detail = format!("old EndTxn ({}) delivered", name_of(&decision));
        self.interceptor.record_fault(Action::DeliverLate, &held.request, detail);
        let delivery =
            self.context.wait_for("the response to the late EndTxn", held.lose_response()).await?;
        let (response, _) =
            delivery.context("the coordinator closed the connection of the late EndTxn")?;
        if is_success(&response) {
            self.context.wait_at_most(MARKER_TIMEOUT, self.poll_until_stable(&log_ends)).await?;
        }

        let instance = paused.instance.clone();
        let previous_count = instance.get_state().result_count;
        let setup = &self.state.setup;
        let skips_aborted_input = setup.pattern == Pattern::Transform && !setup.application.rewind;
        if decision == Decision::Commit && skips_aborted_input && setup.is_killable {
            self.crash_before_next_transaction(paused).await?;
        } else {
            drop(paused);
        }
        let has_continued = || instance.get_state().result_count > previous_count + 1;
        self.state.wait_until("the producer to commit again", has_continued).await
    }

    /// Resumes `paused`, and kills it once it has ended its transaction and polled again. A loop
    /// that does not rewind repeats the input of a late commit only if it restarts at that point,
    /// before its next commit passes over that input.
    async fn crash_before_next_transaction(&self, paused: PausedInstance) -> Result<()> {
        let instance = paused.instance.clone();
        let is_same = move |next: &PausedInstance| Arc::ptr_eq(&next.instance, &instance);
        let breakpoint = self.state.breakpoints.set(Checkpoint::BeforeEffect, is_same);
        self.disable_aborts_without_rewind();
        drop(paused);
        let next = self.context.wait_for("the application's next batch", breakpoint).await??;
        let instance = next.instance.clone();
        let partitions = 0..self.state.setup.get_partition_count();
        let positions: Vec<_> =
            partitions.map(|it| (it, self.state.get_position(INPUT, it))).collect();
        self.kill(&instance, describe_checkpoint(Checkpoint::BeforeEffect), next).await?;
        let has_passed = || {
            positions.iter().all(|&(it, position)| self.state.get_position(INPUT, it) > position)
        };
        self.state.wait_until("every partition to be read again", has_passed).await?;
        self.enable_aborts();
        Ok(())
    }

    async fn read_log_ends(&self) -> Result<LogEnds> {
        let (context, setup) = (&self.context, &self.state.setup);
        let first_topic = if setup.pattern.has_group() { OUTPUT } else { INPUT };
        let mut log_ends = LogEnds::new();
        for topic in first_topic..context.topics.len() as TopicId {
            for partition in 0..setup.get_partition_count() {
                let ends =
                    context.cluster().admin().ends(context.topic_name(topic), partition).await?;
                log_ends.push((topic, partition, ends.log_end));
            }
        }
        Ok(log_ends)
    }

    /// Waits until every transaction with a record below `log_ends` has its markers.
    async fn poll_until_stable(&self, log_ends: &LogEnds) {
        let admin = self.context.cluster().admin();
        for &(topic, partition, log_end) in log_ends {
            let name = self.context.topic_name(topic);
            poll_until(|| async {
                admin.ends(name, partition).await.is_ok_and(|it| it.stable >= log_end)
            })
            .await;
        }
    }
}
