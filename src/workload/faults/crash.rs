//! Kills a client at a chosen moment, and waits for its replacement.

use std::pin::pin;

use anyhow::{Context, Result};

use super::{ClientFaultInjector, describe_checkpoint};
use crate::catalogue::{Api, Checkpoint, Counted, Moment, Pattern};
use crate::context::poll_until;
use crate::history::{Action, Offset, Partition};
use crate::wire::Trap;
use crate::workload::INPUT;
use crate::workload::instance::Instance;

/// The number of effects that are inspected for one whose offset is uncommitted. An application
/// that commits first has none, and is killed after the last.
const MAX_INSPECTED_EFFECTS: usize = 4;
const RESULTS_AFTER_RECOVERY: u32 = 3;

impl ClientFaultInjector {
    pub(super) async fn crash(&self, moment: Moment) -> Result<()> {
        match moment {
            Moment::At(Checkpoint::AfterEffect) => self.crash_after_effect().await,
            Moment::At(checkpoint) => self.crash_at_checkpoint(checkpoint).await,
            Moment::Unanswered(api) => self.crash_before_response(api).await,
        }
    }

    async fn crash_at_checkpoint(&self, checkpoint: Checkpoint) -> Result<()> {
        let paused = self.pause_unless_aborting(checkpoint).await?;
        let (instance, record) = (paused.instance.clone(), paused.record);
        if let Some((interval, record)) =
            self.state.setup.settings.get_auto_commit_interval().zip(record)
        {
            self.context
                .wait_at_most(interval * 3, poll_until(|| self.is_committed(record)))
                .await?;
        }
        self.kill(&instance, describe_checkpoint(checkpoint), paused).await?;
        self.wait_for_recovery(&instance, record).await
    }

    async fn crash_before_response(&self, api: Api) -> Result<()> {
        let (trap, lost) = self.interceptor.lose_response(api).await?;
        let process = self.state.setup.identify_process(lost.request.client());
        let instance = process.and_then(|process| self.state.find_instance(process));
        let instance = instance.context("the client exited before it could be killed")?;
        let activity = match api {
            Api::EndTxn => "ending a transaction",
            _ => "awaiting an acknowledgement",
        };
        let own_trap = self.interceptor.trap_if(api, move |sender, _| Some(sender) == process);
        self.kill(&instance, activity, ()).await?;
        drop(lost);
        trap.discard();
        self.discard_until_recovered(own_trap, &instance, None).await
    }

    /// Holds the client's commits during each inspection, so that the committed offset that it
    /// reads is the one that the next owner of the partition gets.
    async fn crash_after_effect(&self) -> Result<()> {
        let mut inspected_count = 0;
        loop {
            let paused = self.pause_unless_aborting(Checkpoint::AfterEffect).await?;
            let (instance, record) = (paused.instance.clone(), paused.record);
            let process = instance.get_process();
            let trap =
                self.interceptor.trap_if(Api::OffsetCommit, move |sender, _| sender == process);
            self.context.wait_for("the responses to commits in flight", trap.settled()).await?;
            inspected_count += 1;
            if inspected_count == MAX_INSPECTED_EFFECTS
                || !self.is_committed(record.context("the client has no current record")?).await
            {
                self.disable_aborts_without_rewind();
                self.kill(&instance, describe_checkpoint(Checkpoint::AfterEffect), paused).await?;
                self.discard_until_recovered(trap, &instance, record).await?;
                self.enable_aborts();
                return Ok(());
            }
        }
    }

    /// Kills the client of `instance`, and drops `guard` once the kill is requested.
    pub(super) async fn kill(
        &self,
        instance: &Instance,
        activity: &str,
        guard: impl Sized,
    ) -> Result<()> {
        let process = instance.get_process();
        self.record_fault(Action::Crash, instance, &format!("killed while {activity}"));
        instance.request_kill();
        drop(guard);
        self.state.wait_until("the client to die", || instance.get_process() != process).await
    }

    /// Discards what `trap` holds during the recovery. A request that the killed client had already
    /// written to its socket can reach the wire after its death.
    async fn discard_until_recovered(
        &self,
        mut trap: Trap,
        instance: &Instance,
        record: Option<(Partition, Offset)>,
    ) -> Result<()> {
        let mut recovery = pin!(self.wait_for_recovery(instance, record));
        loop {
            tokio::select! {
                outcome = &mut recovery => return outcome,
                held = trap.next() => held.discard(),
            }
        }
    }

    /// Waits until the replacement produces results, and the application is past `record`.
    async fn wait_for_recovery(
        &self,
        instance: &Instance,
        record: Option<(Partition, Offset)>,
    ) -> Result<()> {
        let state = &self.state;
        if let Some((partition, offset)) = record {
            let is_past_record = || state.get_position(INPUT, partition) > offset + 1;
            state.wait_until("the partition to be read again", is_past_record).await?;
        } else if state.setup.pattern == Pattern::Transform {
            let previous_count = instance.get_state().assignment_count;
            let has_rejoined = || instance.get_state().assignment_count > previous_count;
            state.wait_until("the client to rejoin its group", has_rejoined).await?;
        }
        let noun = state.setup.get_results_noun();
        self.context.wait_for_count(Counted::Results, RESULTS_AFTER_RECOVERY, noun).await
    }

    async fn is_committed(&self, (partition, offset): (Partition, Offset)) -> bool {
        let committed = self.state.get_committed_offsets().await;
        committed.is_ok_and(|offsets| offsets.get(&partition).is_some_and(|next| *next > offset))
    }
}
