//! Does at once what a production cluster does when a timer expires, unless `--real-timers` is set.
//!
//! It touches only members and transactional ids that were seen on a dead or frozen process's own
//! connections.

use std::time::Duration;

use anyhow::Result;

use super::Service;
use super::state::{InstanceStatus, Member, ProcessState, ProcessStatus, ServiceState};
use crate::context::Phase;
use crate::history::{Action, Event, ProcessId, ServiceEvent};

/// The default `metadata.max.age.ms` of the Java client, and librdkafka's refresh interval.
const DEFAULT_METADATA_AGE: Duration = Duration::from_secs(300);

/// Something that a dead or frozen process holds, and that would block its successors.
enum Leftover {
    Member(ProcessId, String),
    Transaction(ProcessId, String),
}

impl Service {
    /// Evicts the members of a process that has exited. A static member stays, since the next
    /// process of its instance normally takes its place.
    pub(super) async fn evict_dynamic_members(&self, process: ProcessId) -> Result<()> {
        if self.context.has_reached(Phase::Stopping) {
            return Ok(());
        }
        self.evict_members(process, |member| member.group_instance_id.is_none()).await
    }

    pub(super) async fn evict_members(
        &self,
        process: ProcessId,
        matches: impl Fn(&Member) -> bool,
    ) -> Result<()> {
        if self.shared.uses_real_timers {
            return Ok(());
        }
        let members = self.state.borrow().processes[&process].members.clone();
        for (member_id, _) in members.iter().filter(|(_, member)| matches(member)) {
            self.evict_member(process, member_id).await?;
        }
        Ok(())
    }

    async fn evict_member(&self, process: ProcessId, member_id: &str) -> Result<()> {
        let mut member = None;
        self.state.send_modify(|state| {
            member = state.processes.get_mut(&process).and_then(|it| it.members.remove(member_id))
        });
        let Some(Member { group, group_instance_id, session_timeout_ms }) = member else {
            return Ok(());
        };
        let name = self.get_process(process).format_name();
        self.context.record_fault(
            Action::Evict,
            Some(process),
            format!("{name} evicted from its group"),
        );
        self.record_skipped_timer("session.timeout.ms", session_timeout_ms);
        let admin = self.context.cluster().admin();
        admin.remove_group_member(&group, member_id, group_instance_id.as_deref()).await
    }

    async fn abort_transaction(&self, process: ProcessId, id: &str) -> Result<()> {
        let mut transaction = None;
        self.state.send_modify(|state| {
            transaction =
                state.processes.get_mut(&process).and_then(|it| it.transactions.remove(id))
        });
        let Some(transaction) = transaction else { return Ok(()) };
        if !self.context.has_reached(Phase::Stopping) {
            let name = self.get_process(process).format_name();
            self.context.record_fault(
                Action::AbortTransaction,
                Some(process),
                format!("the open transaction of {name} aborted"),
            );
            self.record_skipped_timer("transaction.timeout.ms", transaction.timeout_ms);
        }
        self.context.cluster().admin().abort_transaction(id).await
    }

    /// Aborts what the last processes left open, which would otherwise block the final read.
    pub(super) async fn abort_open_transactions(&self) -> Result<()> {
        let mut open = Vec::new();
        for (id, process) in &self.state.borrow().processes {
            open.extend(
                list_open_transactions(process)
                    .map(|transactional_id| (*id, transactional_id.clone())),
            );
        }
        for (process, transactional_id) in open {
            self.abort_transaction(process, &transactional_id).await?;
        }
        Ok(())
    }

    /// Removes each leftover as soon as it is clear that no successor will take it over.
    pub(super) async fn remove_leftovers(&self) -> Result<()> {
        loop {
            let leftover = self.wait_for_value(find_leftover).await;
            if self.context.has_reached(Phase::Stopping) {
                return Ok(());
            }
            match leftover {
                Leftover::Member(process, member_id) => {
                    self.evict_member(process, &member_id).await?
                }
                Leftover::Transaction(process, id) => self.abort_transaction(process, &id).await?,
            }
        }
    }

    /// Makes clients refresh their metadata, by resetting their idle connections.
    pub(super) fn force_metadata_refresh(&self) {
        if self.shared.uses_real_timers {
            return;
        }
        let running: Vec<_> = self.state.borrow().list_running().collect();
        running.into_iter().for_each(|id| self.get_process(id).endpoint.reset_idle_connections());
    }

    pub(super) fn record_skipped_metadata_refresh(&self) {
        if !self.shared.uses_real_timers {
            self.record_skipped_timer(
                "metadata.max.age.ms",
                DEFAULT_METADATA_AGE.as_millis() as u64,
            );
        }
    }

    fn record_skipped_timer(&self, timer: &str, timeout_ms: u64) {
        self.context.record(Event::Service(ServiceEvent::TimerSkipped {
            timer: timer.to_owned(),
            timeout_ms,
        }));
    }
}

fn list_open_transactions(process: &ProcessState) -> impl Iterator<Item = &String> {
    process.transactions.iter().filter(|(_, it)| it.is_open).map(|(id, _)| id)
}

fn find_leftover(state: &ServiceState) -> Option<Leftover> {
    let live = || state.processes.iter().filter(|(_, it)| it.status < ProcessStatus::Frozen);
    let is_blocked = live().any(|(_, it)| it.has_unstable_offsets);
    state.processes.iter().find_map(|(&id, process)| {
        if process.status == ProcessStatus::Frozen && is_blocked {
            return list_open_transactions(process)
                .next()
                .map(|it| Leftover::Transaction(id, it.clone()));
        }
        if process.status != ProcessStatus::Exited {
            return None;
        }
        let is_retired = state.instances[&process.instance] != InstanceStatus::Active;
        let successor =
            live().find(|(other_id, it)| **other_id > id && it.instance == process.instance);
        let successor = successor.map(|(_, process)| process);
        // A successor that reuses a transactional id takes it out of `transactions`.
        let has_other_id = successor.is_some_and(|it| !it.transactions.is_empty());
        let transaction = list_open_transactions(process)
            .next()
            .filter(|_| is_retired || is_blocked || has_other_id);

        let is_replaced = |member: &Member| {
            let mut members =
                state.processes.range(id + 1..).flat_map(|(_, it)| it.members.values());
            member.group_instance_id.is_some()
                && members.any(|it| it.group_instance_id == member.group_instance_id)
        };
        let has_joined_as_other =
            successor.is_some_and(|it| it.join_count > 0 && !it.members.is_empty());
        let member = process
            .members
            .iter()
            .find(|(_, it)| (is_retired || has_joined_as_other) && !is_replaced(it));
        (transaction.map(|it| Leftover::Transaction(id, it.clone())))
            .or(member.map(|(member_id, _)| Leftover::Member(id, member_id.clone())))
    })
}
