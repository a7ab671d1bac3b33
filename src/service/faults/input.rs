//! Faults in a service's input.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::history::{Action, Partition};
use crate::service::Service;
use crate::service::feeder::NewInput;
use crate::service::layout::INPUT_TOPIC;
use crate::service::ledger::InputKind;
use crate::service::state::ServiceState;

const INPUTS_PER_NEW_PARTITION: usize = 3;
const DUPLICATES_PER_PARTITION: usize = 2;
/// How long a client gets to notice new partitions after each forced metadata refresh.
const REFRESH_TIMEOUT: Duration = Duration::from_secs(3);
const REFRESH_ATTEMPTS: usize = 2;

impl Service {
    pub(super) async fn abort_input(&self) -> Result<()> {
        ensure!(!self.definition.has_http_input(), "its input is HTTP, which has no transactions");
        self.record_fault(
            Action::AbortInput,
            None,
            "inputs written in a transaction that is aborted",
        );
        self.context.wait_for("the aborted transaction", self.send_aborted_inputs()).await??;
        self.wait_for_recovery().await
    }

    pub(super) async fn duplicate_input(&self) -> Result<()> {
        ensure!(
            self.definition.output.count.is_none(),
            "an aggregate's results hold no ids, so a duplicate cannot be traced"
        );
        self.pause_input().await?;
        let count = DUPLICATES_PER_PARTITION * self.partition_count as usize;
        let mut inputs = self.state.borrow().ledger.list_latest_inputs(count);
        inputs.reverse();
        self.record_fault(
            Action::DuplicateInput,
            None,
            format!("{} inputs sent again", inputs.len()),
        );
        let copy = |(id, input): (_, crate::service::ledger::Input)| NewInput {
            id,
            kind: input.kind,
            partition: input.partition,
            key: input.key,
        };
        self.send_in_background(inputs.into_iter().map(copy).collect());
        self.wait_for_send_outcomes().await?;
        self.wait_for_recovery().await
    }

    /// Adds input partitions, and writes to them before the service can know of them.
    pub(super) async fn add_partitions(&self, count: u32) -> Result<()> {
        ensure!(!self.definition.has_http_input(), "its input is HTTP, which has no partitions");
        let old_count = self.partition_count + self.state.borrow().feed.added_partition_count;
        let new_partitions = old_count..old_count + count as Partition;
        let running: Vec<_> = self.state.borrow().list_running().collect();
        for process in &running {
            self.freeze_process(*process, false).await;
        }
        self.record_fault(
            Action::AddPartitions,
            None,
            format!("input partitions go from {old_count} to {}", new_partitions.end),
        );
        let (admin, topic) = (self.context.cluster().admin(), self.context.topic_name(INPUT_TOPIC));
        admin.add_partitions(topic, new_partitions.end).await?;
        self.state.send_modify(|state| state.feed.added_partition_count += count as Partition);
        let send_to_new_partitions = || {
            let partitions = new_partitions.clone().flat_map(|it| [it; INPUTS_PER_NEW_PARTITION]);
            self.send_in_background(
                partitions.map(|it| self.create_input(InputKind::Regular, Some(it))).collect(),
            );
        };
        self.set_flowing(false);
        send_to_new_partitions();
        self.wait_for_send_outcomes().await?;
        for process in running {
            self.resume_process(process).await;
        }

        let is_assigned = |state: &ServiceState| {
            new_partitions.clone().all(|partition| {
                state.processes.values().any(|it| it.fetched_partitions.contains(&partition))
            })
        };
        self.force_partition_discovery(&is_assigned).await?;
        self.wait_with_input(
            "the service to read the new partitions",
            self.wait_until(is_assigned),
        )
        .await?;
        // These show that the service has moved past the earlier ones.
        send_to_new_partitions();
        self.wait_for_recovery().await
    }

    /// A client that no reconnection makes refresh its subscription is restarted instead.
    async fn force_partition_discovery(
        &self,
        is_assigned: &(impl Fn(&ServiceState) -> bool + Sync),
    ) -> Result<()> {
        if self.shared.uses_real_timers {
            return Ok(());
        }
        self.record_skipped_metadata_refresh();
        for _ in 0..REFRESH_ATTEMPTS {
            self.force_metadata_refresh();
            if self
                .context
                .wait_at_most(REFRESH_TIMEOUT, self.wait_until(is_assigned))
                .await?
                .is_some()
            {
                return Ok(());
            }
        }
        self.restart_processes("so that it finds the new partitions").await
    }
}
