//! Faults that change a group's members, or the partitions that a reader reads.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::{Context, Result, bail};

use super::{ClientFaultInjector, describe_checkpoint};
use crate::catalogue::{Checkpoint, Counted};
use crate::history::{Action, Partition};
use crate::workload::INPUT;
use crate::workload::instance::{Instance, Status, Transition};
use crate::workload::kind::InstanceKind;

/// Limits the backlog that gives every key a record in the old partitions.
const MAX_BACKLOG_RECORDS: u32 = 100;

impl ClientFaultInjector {
    pub(super) async fn stall_consumer(&self) -> Result<()> {
        let state = &self.state;
        let paused = self.pause_unless_aborting(Checkpoint::BeforeEffect).await?;
        let (partition, offset) = paused.record.context("the client has no current record")?;
        let instance = paused.instance.clone();
        let previous_count = instance.get_state().assignment_count;
        self.record_stall(&paused, describe_checkpoint(Checkpoint::BeforeEffect));
        if state.get_main_instances().len() < 2 {
            self.start_member();
        }
        let is_past_record = || state.get_position(INPUT, partition) > offset + 1;
        state.wait_until("another member to take over", is_past_record).await?;
        self.resume(paused);
        let has_rejoined = || instance.get_state().assignment_count > previous_count;
        state.wait_until("the stalled member to rejoin", has_rejoined).await
    }

    pub(super) fn start_member(&self) -> Arc<Instance> {
        let member = self.state.start_instance(self.state.setup.get_main_kind());
        self.context.record_fault(Action::Join, None, format!("{} joins", member.get_name()));
        member
    }

    pub(super) async fn add_member(&self) -> Result<()> {
        let member = self.start_member();
        let has_joined = || {
            member.get_state().assignment_count > 0
                || self.traffic_monitor.has_sent_heartbeat(member.get_process())
        };
        self.state.wait_until("the new member to be assigned", has_joined).await
    }

    pub(super) async fn remove_member(&self) -> Result<()> {
        let members = self.state.get_main_instances();
        let [oldest, _, ..] = members.as_slice() else { bail!("the only member cannot leave") };
        self.record_fault(Action::Leave, oldest, "leaves");
        oldest.retire();
        self.state.wait_until("the member to leave", || oldest.is_finished()).await
    }

    /// Lets `count` records be acknowledged while the reader does not read.
    pub(super) async fn stall_reader(&self, count: u32) -> Result<()> {
        let reader = self.suspend_reader(count).await?;
        self.resume_reader(&reader);
        Ok(())
    }

    /// Adds `count` partitions while the reader has a backlog on the old ones.
    pub(super) async fn add_partitions(&self, count: u32) -> Result<()> {
        let state = &self.state;
        if state.setup.pattern.has_group() {
            return self.add_partitions_under_group(count).await;
        }
        let backlog_count = state.setup.application.keys.min(MAX_BACKLOG_RECORDS) + 1;
        let reader = self.suspend_reader(backlog_count).await?;
        let old_count = state.partition_count.load(SeqCst);
        let new_count = self.increase_partition_count(count).await?;
        let has_moved = || (old_count..new_count).any(|it| state.get_position(INPUT, it) > 0);
        state.wait_until("a key to move to a new partition", has_moved).await?;
        self.resume_reader(&reader);
        Ok(())
    }

    /// Returns the new number of partitions.
    pub(super) async fn increase_partition_count(&self, count: u32) -> Result<Partition> {
        let (state, context) = (&self.state, &self.context);
        let old_count = state.partition_count.load(SeqCst);
        let new_count = old_count + count as Partition;
        let detail = format!("partitions go from {old_count} to {new_count}");
        context.record_fault(Action::AddPartitions, None, detail);
        context.cluster().admin().add_partitions(context.topic_name(INPUT), new_count).await?;
        state.partition_count.store(new_count, SeqCst);
        Ok(new_count)
    }

    /// Returns the reader once it has a backlog of `backlog_count` records.
    async fn suspend_reader(&self, backlog_count: u32) -> Result<Arc<Instance>> {
        let (state, context) = (&self.state, &self.context);
        let readers = state.get_instances(|kind| kind == InstanceKind::Reader);
        let reader = readers.first().context("the workload has no reader")?;
        context.record_fault(Action::Stall, Some(reader.get_process()), "the reader falls behind");
        reader.apply(Transition::RequestSuspension);
        let is_suspended = || reader.get_state().status == Status::Suspended;
        state.wait_until("the reader to pause its partitions", is_suspended).await?;
        context.wait_for_count(Counted::Acks, backlog_count, "acknowledgements").await?;
        Ok(reader.clone())
    }

    fn resume_reader(&self, reader: &Instance) {
        let detail = "the reader takes up its backlog";
        self.context.record_fault(Action::Wake, Some(reader.get_process()), detail);
        reader.apply(Transition::Resume);
    }
}
