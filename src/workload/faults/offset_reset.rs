//! Faults in which a group has no valid offset in a partition that has records.

use std::sync::atomic::Ordering::SeqCst;

use anyhow::Result;

use super::ClientFaultInjector;
use crate::catalogue::{Api, Checkpoint};
use crate::context::poll_until;
use crate::history::{Action, Partition};
use crate::workload::INPUT;

impl ClientFaultInjector {
    /// Starts the first member on a topic that has records, and kills it at the first that it gets.
    pub(super) async fn crash_before_first_commit(&self) -> Result<()> {
        let breakpoint = self.state.breakpoints.set(Checkpoint::BeforeEffect, |_| true);
        let member = self.start_member();
        let paused = self.context.wait_for("the new group's first record", breakpoint).await??;
        self.kill(&member, "about to handle the group's first record", paused).await?;
        self.wait_for_all_partitions().await
    }

    /// Adds `count` partitions, which get records before any member can be assigned them.
    pub(super) async fn add_partitions_under_group(&self, count: u32) -> Result<()> {
        let (state, context) = (&self.state, &self.context);
        let old_count = state.partition_count.load(SeqCst);
        let mut paused_members = Vec::new();
        for _ in 0..state.get_main_instances().len().min(old_count as usize) {
            let paused = self.pause_unless_aborting(Checkpoint::BeforeEffect).await?;
            self.record_stall(&paused, "partitions are added");
            paused_members.push(paused);
        }
        let new_count = self.increase_partition_count(count).await?;
        for partition in old_count..new_count {
            let has_record = poll_until(|| self.has_record(partition));
            context.wait_for("a record in each new partition", has_record).await?;
        }
        paused_members.into_iter().for_each(|paused| self.resume(paused));
        self.wait_for_all_partitions().await
    }

    /// Holds the group's fetches until each partition has a new record, and deletes every record.
    pub(super) async fn expire_unread_records(&self) -> Result<()> {
        let (state, context) = (&self.state, &self.context);
        let trap = self.interceptor.trap(Api::Fetch);
        context.record_fault(Action::Hold, None, "the group's fetches held on the wire");
        context.wait_for("the responses to earlier fetches", trap.settled()).await?;
        let (admin, topic) = (context.cluster().admin(), context.topic_name(INPUT));
        let mut log_starts = Vec::new();
        for partition in 0..state.partition_count.load(SeqCst) {
            let fetched_to = admin.ends(topic, partition).await?.high_watermark;
            let has_unread = || async {
                admin.ends(topic, partition).await.is_ok_and(|it| it.high_watermark > fetched_to)
            };
            context
                .wait_for("a record that the group has not fetched", poll_until(has_unread))
                .await?;
            log_starts.push((partition, context.delete_records(INPUT, partition).await?));
        }
        context.record_fault(Action::Release, None, "held fetches delivered");
        drop(trap);
        let has_reset =
            || log_starts.iter().all(|&(it, start)| state.get_position(INPUT, it) > start);
        state.wait_until("the group to continue behind the deleted records", has_reset).await
    }

    async fn has_record(&self, partition: Partition) -> bool {
        let mut has_record = false;
        let read = self.context.read_partition(INPUT, partition, |_| has_record = true).await;
        read.is_ok() && has_record
    }

    async fn wait_for_all_partitions(&self) -> Result<()> {
        let state = &self.state;
        let partitions = 0..state.partition_count.load(SeqCst);
        let has_read_all = || partitions.clone().all(|it| state.get_position(INPUT, it) > 0);
        state.wait_until("the group to read every partition", has_read_all).await
    }
}
