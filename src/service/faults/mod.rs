//! The faults on a service. Each returns once the service has been exposed to it and has recovered.

mod crash;
mod dependencies;
mod hold;
mod input;
mod membership;
mod retries;
mod writes;

use anyhow::{Context, Result, bail, ensure};

use super::Service;
use super::state::ProcessStatus;
use crate::catalogue::{Checkpoint, ClientFault, Moment, ServiceStep};
use crate::context::WriteHold;
use crate::history::ProcessId;
use crate::wire::{Held, Trap};

const MAX_FAULT_ATTEMPTS: usize = 3;

/// What one step leaves on the wire for a later one.
#[derive(Default)]
pub struct Holds {
    writes: Option<WriteHold>,
    /// The write that is released into a fault on a node.
    node_fault_write: Option<(Trap, Held)>,
    /// The first commits and output of a new group.
    new_group: Option<(Trap, Option<hold::OutputHold>)>,
}

impl Service {
    /// A service that stalls after a fault is restarted before it has shown how it would go on, as
    /// by committing past a record. The fault is then injected again, if it can be.
    pub(super) async fn run_fault(&self, fault: &ClientFault) -> Result<()> {
        let can_repeat = !matches!(
            fault,
            ClientFault::Leave
                | ClientFault::Join
                | ClientFault::StallConsumer
                | ClientFault::Service(
                    ServiceStep::CrashBeforeFirstCommit | ServiceStep::JoinWithOutputHeld
                )
        );
        for _ in 0..MAX_FAULT_ATTEMPTS {
            let stall_count = self.state.borrow().stall_count;
            self.run_fault_once(fault).await?;
            if self.state.borrow().stall_count == stall_count {
                break;
            }
            ensure!(can_repeat, "the service stalled, and its restart may have hidden a loss");
        }
        Ok(())
    }

    async fn run_fault_once(&self, fault: &ClientFault) -> Result<()> {
        let anomaly_count = self.count_anomalies();
        match fault {
            ClientFault::Crash { at: Moment::At(Checkpoint::BeforeEffect) } => {
                self.crash_with_output_held().await
            }
            ClientFault::Crash { at: Moment::At(Checkpoint::AfterEffect) } => {
                self.crash_before_commit().await
            }
            ClientFault::DelayEndTxn { decision } => self.delay_end_txn(*decision).await,
            ClientFault::StallConsumer => self.stall_process().await,
            ClientFault::Join => self.join_instance(false).await,
            ClientFault::Leave => self.retire_instance().await,
            ClientFault::AddPartitions { count } => self.add_partitions(*count).await,
            ClientFault::HoldWrites
            | ClientFault::LoseAckAndHold
            | ClientFault::RefuseWrites
            | ClientFault::ReleaseWrites => self.run_write_hold_step(fault).await,
            ClientFault::Service(step) => self.run_service_step(step).await,
            _ => bail!("this step needs a checkpoint in the application, which a service lacks"),
        }?;
        if self.count_anomalies() > anomaly_count {
            self.suspect_fault(fault.clone());
        }
        Ok(())
    }

    async fn run_service_step(&self, step: &ServiceStep) -> Result<()> {
        match step {
            ServiceStep::InspectCommits => self.inspect_commits().await,
            ServiceStep::CrashBeforeFirstCommit => self.crash_before_first_commit().await,
            ServiceStep::Terminate { hold_output } => self.terminate_process(*hold_output).await,
            ServiceStep::JoinWithOutputHeld => self.join_instance(true).await,
            ServiceStep::RejectWrites => self.reject_writes().await,
            ServiceStep::AbortInput => self.abort_input().await,
            ServiceStep::DuplicateInput => self.duplicate_input().await,
            ServiceStep::DependencyOutage { dependency } => {
                for proxy in self.select_proxies(dependency.as_deref())? {
                    self.cause_outage(proxy).await?;
                }
                Ok(())
            }
            ServiceStep::CrashAtDependency { dependency, request, at } => {
                for proxy in self.select_proxies(dependency.as_deref())? {
                    self.crash_at_requests(proxy, *request, *at).await?;
                }
                Ok(())
            }
        }
    }

    /// Counts the inputs from before the last recovery that lack a result.
    fn count_missing_results(&self) -> usize {
        let state = self.state.borrow();
        state.ledger.count_pending(0) - state.ledger.count_pending(state.feed.first_id)
    }

    fn count_anomalies(&self) -> u64 {
        let excess_count = self.state.borrow().ledger.excess_count;
        self.count_missing_results() as u64 + excess_count
    }

    /// Makes `fault` the first candidate for a minimal reproduction.
    fn suspect_fault(&self, fault: ClientFault) {
        let mut profile = self.shared.profile.lock();
        profile.suspected_faults.entry(self.nemesis.name.clone()).or_default().push(fault);
    }

    pub(super) async fn release_holds(&self) {
        *self.holds.lock() = Holds::default();
        let processes = self
            .state
            .borrow()
            .processes
            .iter()
            .filter(|(_, it)| it.status < ProcessStatus::Killing)
            .map(|(id, _)| *id)
            .collect::<Vec<_>>();
        for process in processes {
            self.resume_process(process).await;
        }
    }

    fn get_sender(&self, held: &Held) -> Result<ProcessId> {
        self.find_process(&held.request).context("a held request belongs to no process")
    }

    /// Kills `victim` or, without one, every process that is running.
    async fn kill_victims(&self, victim: Option<ProcessId>, moment: &str) -> Result<()> {
        let victims =
            victim.map_or_else(|| self.state.borrow().list_running().collect(), |id| vec![id]);
        futures_util::future::try_join_all(
            victims.into_iter().map(|id| self.kill_process(id, moment)),
        )
        .await?;
        // What they had sent to a dependency, and the proxy still holds, dies with them.
        if victim.is_none() {
            self.proxies.iter().for_each(|proxy| _ = proxy.reset_connections());
        }
        Ok(())
    }
}
