//! Faults that move partitions between a service's instances.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::hold::HoldKind;
use crate::history::{Action, ProcessId};
use crate::service::Service;
use crate::service::state::{InstanceStatus, ProcessState, ServiceState};

/// How long a member may take to hear of a rebalance, which is its heartbeat interval.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(16);
/// How long output stays held after that, for a rebalance listener to commit.
const REVOCATION_HOLD_TIME: Duration = Duration::from_millis(500);
/// How long a resumed process gets to use what it had fetched, unless it hears that it is out.
const ZOMBIE_TIME: Duration = Duration::from_secs(4);

const NO_SECOND_INSTANCE: &str =
    "a second instance exited as it started; if the service has a fixed port, use $ACKAUDIT_PORT";

impl Service {
    /// Starts another instance, and waits until it has asked to join the group.
    async fn start_joining_instance(&self) -> Result<u32> {
        let number = self.add_instance(InstanceStatus::Joining);
        let process = self.wait_for_value(|state| {
            state.processes.iter().find(|(_, it)| it.instance == number).map(|(id, _)| *id)
        });
        let process = self.context.wait_for("a new instance to start", process).await?;
        self.record_fault(Action::Join, Some(process), format!("service-{number} joins"));
        self.wait_for_instance(number, "a new instance to join the group", |process| {
            process.join_count > 0
        })
        .await?;
        Ok(number)
    }

    async fn wait_for_instance(
        &self,
        number: u32,
        description: &str,
        condition: impl Fn(&ProcessState) -> bool,
    ) -> Result<()> {
        let has_failed = |state: &ServiceState| state.instances[&number] == InstanceStatus::Failed;
        let is_decided = self.wait_until(|state| {
            has_failed(state)
                || state.processes.values().any(|it| it.instance == number && condition(it))
        });
        self.context.wait_for(description, is_decided).await?;
        if has_failed(&self.state.borrow()) {
            let mut profile = self.shared.profile.lock();
            profile
                .untested_nemeses
                .insert(self.nemesis.name.clone(), NO_SECOND_INSTANCE.to_owned());
            bail!(NO_SECOND_INSTANCE);
        }
        Ok(())
    }

    /// Adds an instance, and waits until it has taken a partition from another.
    pub(super) async fn join_instance(&self, holds_output: bool) -> Result<()> {
        let hold = if holds_output { self.hold_any_output().await? } else { None };
        let victim = hold.as_ref().and_then(|hold| hold.victim).or(self
            .state
            .borrow()
            .list_running()
            .next());
        let victim = victim.context("no process is running")?;
        let count_signals = |state: &ServiceState| {
            let process = &state.processes[&victim];
            process.rebalance_signal_count + process.join_count
        };
        let signal_count = count_signals(&self.state.borrow());
        let number = self.start_joining_instance().await?;
        if let Some(output) = &hold {
            let is_signalled = self.wait_until(|state| {
                count_signals(state) > signal_count || state.has_exited(victim)
            });
            self.context.wait_at_most(HEARTBEAT_TIMEOUT, is_signalled).await?;
            let was_ahead = self.appears_ahead(&self.state.borrow());
            let ahead = self
                .context
                .wait_at_most(REVOCATION_HOLD_TIME, self.wait_until_ahead(output.victim))
                .await?;
            // A commit that was ahead before the revocation is another nemesis's finding.
            if ahead.is_some() && !was_ahead {
                self.finish_with_output_held(victim, output.victim, "during a rebalance").await?;
            }
        }
        self.release_output(hold);
        self.wait_for_instance(number, "a partition to move to the new instance", |it| {
            !it.fetched_partitions.is_empty()
        })
        .await?;
        self.wait_for_recovery().await
    }

    /// Stops the oldest instance for good, while input flows.
    pub(super) async fn retire_instance(&self) -> Result<()> {
        self.wait_for_records_in_hand().await?;
        let running: Vec<_> = self.state.borrow().list_running().collect();
        let [oldest, _, ..] = running[..] else { bail!("the only instance cannot leave") };
        let process = self.get_process(oldest);
        self.state.send_modify(|state| {
            _ = state.instances.insert(process.instance, InstanceStatus::Retired)
        });
        self.record_fault(Action::Leave, Some(oldest), format!("{} leaves", process.format_name()));
        self.send_sigterm(oldest, "in order to leave").await;
        self.wait_for_termination(oldest).await?;
        self.wait_for_recovery().await
    }

    /// Freezes a process with records in hand, until another has taken over their partition.
    pub(super) async fn stall_process(&self) -> Result<()> {
        // An open transaction would be aborted, which fences the process whatever its own code does.
        let is_transactional = self.state.borrow().traffic.settings.is_transactional == Some(true);
        let hold = match is_transactional {
            true => Some(self.hold_output(HoldKind::TransactionStart).await?),
            false => self.hold_any_output().await?,
        };
        let victim = match hold.as_ref().and_then(|hold| hold.victim) {
            Some(victim) => victim,
            None if hold.is_some() => {
                self.state.borrow().traffic.last_recipient.context("no process was given input")?
            }
            None => self.wait_for_records_in_hand().await?,
        };
        self.freeze_process(victim, true).await;
        let name = self.get_process(victim).format_name();
        self.record_fault(
            Action::Stall,
            Some(victim),
            format!("{name} frozen with records in hand"),
        );
        // The successor needs the dependency, so only a held write stays held.
        let hold = hold.filter(|hold| hold.victim.is_some());

        self.evict_members(victim, |_| true).await?;
        let number = self.start_joining_instance().await?;
        self.wait_for_instance(number, "a partition to move to the new instance", |it| {
            !it.fetched_partitions.is_empty()
        })
        .await?;
        self.wait_for_takeover(victim).await?;

        let count_replies = |state: &ServiceState| {
            state.processes[&victim].rebalance_signal_count + state.processes[&victim].join_count
        };
        let reply_count = count_replies(&self.state.borrow());
        self.context.record_fault(Action::Wake, Some(victim), format!("{name} resumed"));
        drop(hold);
        self.resume_process(victim).await;
        let has_noticed =
            self.wait_until(|state| count_replies(state) > reply_count || state.has_exited(victim));
        self.context.wait_at_most(ZOMBIE_TIME, has_noticed).await?;
        self.wait_for_recovery().await
    }

    /// Waits until another process has worked on what `victim` holds. The victim's open transaction
    /// or database lock may keep those results from appearing, so the wait ends when all is idle.
    async fn wait_for_takeover(&self, victim: ProcessId) -> Result<()> {
        let first_id = self.start_new_window();
        let partitions = self.state.borrow().processes[&victim].delivered_offsets.clone();
        let has_taken_over = |state: &ServiceState| {
            partitions.keys().all(|partition| {
                state.ledger.has_passed(first_id, *partition, &state.traffic.committed)
            })
        };
        self.wait_unless_idle(
            "the new instance's results",
            self.get_result_timeout(),
            has_taken_over,
        )
        .await
        .map(drop)
    }
}
