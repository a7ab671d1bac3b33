//! Kills and terminations, at moments that the service's own requests decide.

use std::time::Duration;

use anyhow::{Context, Result};
use kafka_protocol::messages::{ApiKey, EndTxnRequest};
use tokio::time::Instant;

use super::hold::HoldKind;
use crate::catalogue::Api;
use crate::history::{Action, ProcessId};
use crate::service::Service;
use crate::service::ledger::InputKind;
use crate::service::state::ServiceState;
use crate::wire::{Request, Trap};

/// Commits are inspected until there have been this many and the minimum time has passed, or until
/// the maximum time has passed and there have been two.
const INSPECTION_COUNT: u32 = 20;
const MIN_INSPECTION_TIME: Duration = Duration::from_secs(1);
const MAX_INSPECTION_TIME: Duration = Duration::from_secs(12);
/// An outbox rightly commits ahead of its output, and would otherwise be killed at every commit.
const MAX_INSPECTION_KILLS: u32 = 2;
/// How long the first commit of a group member is waited for.
const FIRST_COMMIT_TIMEOUT: Duration = Duration::from_secs(65);
/// Output is held for longer than the default auto-commit interval, because a service that
/// commits by itself may have left auto-commit on as well.
const MIN_HOLD_TIME: Duration = Duration::from_millis(5200);
const COMMIT_MARGIN: Duration = Duration::from_millis(700);
/// How long a service that commits on a timer gets to write results that are then uncommitted.
const UNCOMMITTED_TIME: Duration = Duration::from_millis(300);
/// How long output stays held after SIGTERM. A correct service waits for it, and so cannot exit.
const SHUTDOWN_HOLD_TIME: Duration = Duration::from_millis(1000);

impl Service {
    /// Holds each OffsetCommit, and each EndTxn that commits offsets.
    fn trap_commits(&self) -> Trap {
        let this = self.this.clone();
        self.context
            .cluster()
            .wire()
            .trap(move |request| this.upgrade().is_some_and(|it| it.is_commit(request)))
    }

    fn is_commit(&self, request: &Request) -> bool {
        let Some(process) = self.find_process(request) else { return false };
        let state = self.state.borrow();
        let Some(process) =
            state.processes.get(&process).filter(|it| !it.delivered_offsets.is_empty())
        else {
            return false;
        };
        let end = request.decode::<EndTxnRequest>().filter(|end| end.committed);
        let transaction =
            end.and_then(|end| process.transactions.get(end.transactional_id.as_str()));
        request.api == ApiKey::OffsetCommit
            || transaction.is_some_and(|it| !it.pending_offsets.is_empty())
    }

    fn may_commit(&self) -> bool {
        let has_group = self.state.borrow().traffic.group.is_some();
        has_group && !self.definition.has_http_input() && !self.shared.profile.lock().never_commits
    }

    fn get_commit_interval(&self) -> Option<Duration> {
        let own = self.state.borrow().traffic.max_commit_interval;
        own.max(self.shared.profile.lock().commit_interval)
    }

    /// Waits for the service's first commit, unless one has been seen. Returns whether it commits.
    async fn wait_for_first_commit(&self) -> Result<bool> {
        if self.may_commit() && self.get_commit_interval().is_none() {
            let commit = self.wait_until(|state| state.traffic.commit_count > 0);
            let commit = tokio::time::timeout(FIRST_COMMIT_TIMEOUT, commit);
            if self.wait_with_input("its first commit", commit).await?.is_err() {
                self.note_missing_commits();
            }
        }
        Ok(self.may_commit())
    }

    fn note_missing_commits(&self) {
        self.shared.profile.lock().never_commits = true;
        let seconds = FIRST_COMMIT_TIMEOUT.as_secs();
        self.record_coverage(false, format!("commits, since it made none in {seconds} s"));
    }

    /// Stops the service at each commit, and kills it if the commit is ahead of its output. In any
    /// case it is killed after the last one.
    pub(super) async fn inspect_commits(&self) -> Result<()> {
        if !self.may_commit() {
            return Ok(());
        }
        let started = Instant::now();
        let (mut inspected_count, mut skipped_count, mut kill_count) = (0, 0, 0);
        let mut trap = self.trap_commits();
        loop {
            let commit = tokio::time::timeout(FIRST_COMMIT_TIMEOUT, trap.next());
            let Ok(held) = self.wait_with_input("a commit to inspect", commit).await? else {
                self.note_missing_commits();
                return Ok(());
            };
            let (process, commit_count) =
                (self.get_sender(&held)?, self.state.borrow().traffic.commit_count);
            // Paused on the wire, it cannot write to a topic. It could still write to a store.
            self.freeze_process(process, self.definition.output.command.is_some()).await;
            self.context.wait_for("the response to a commit", held.deliver()).await?;
            let has_advanced = self.state.borrow().traffic.commit_count > commit_count;
            let is_ahead = self.context.run_until_failure(self.check_ahead(Some(process))).await?;
            inspected_count += u32::from(has_advanced && is_ahead.is_ok());
            skipped_count += u32::from(has_advanced && is_ahead.is_err());

            let elapsed = started.elapsed();
            let is_out_of_time =
                elapsed + self.get_commit_interval().unwrap_or_default() > MAX_INSPECTION_TIME;
            let is_last = inspected_count >= INSPECTION_COUNT && elapsed >= MIN_INSPECTION_TIME
                || inspected_count + skipped_count >= 2 && is_out_of_time
                || elapsed > FIRST_COMMIT_TIMEOUT * 3;
            let is_ahead = is_ahead.unwrap_or(false);
            if !is_ahead && !is_last {
                self.resume_process(process).await;
                continue;
            }
            drop(trap);
            let moment = if is_ahead {
                "after a commit that is ahead of its output"
            } else {
                "just after a commit"
            };
            self.kill_process(process, moment).await?;
            self.wait_for_recovery().await?;
            kill_count += 1;
            if is_last || kill_count == MAX_INSPECTION_KILLS || self.count_missing_results() > 0 {
                break;
            }
            trap = self.trap_commits();
        }
        self.record_coverage(true, format!("{inspected_count} commits inspected"));
        if skipped_count > 0 {
            self.record_coverage(
                false,
                format!("{skipped_count} commits, at which `output.command` failed"),
            );
        }
        Ok(())
    }

    /// Holds the service's output in each possible way for as long as it may take to commit, and
    /// then kills it.
    pub(super) async fn crash_with_output_held(&self) -> Result<()> {
        self.wait_for_first_commit().await?;
        let commit_time =
            self.get_commit_interval().unwrap_or_default().mul_f32(1.25) + COMMIT_MARGIN;
        let kinds = self.list_hold_kinds();
        if kinds.is_empty() {
            self.record_coverage(
                false,
                "holding its output, which needs an output topic or a `[dependency]`",
            );
            let victim = self.wait_for_records_in_hand().await?;
            self.kill_process(victim, "with records in hand").await?;
            return self.wait_for_recovery().await;
        }
        for kind in kinds {
            let hold = self.hold_output(kind).await?;
            let hold_time = match kind {
                HoldKind::DependencyConnection(_) => commit_time,
                _ => commit_time.max(MIN_HOLD_TIME),
            };
            let ahead =
                self.context.wait_at_most(hold_time, self.wait_until_ahead(hold.victim)).await?;
            let suffix = ahead.map_or("", |()| ", after confirming an input that has no result");
            self.kill_victims(hold.victim, &format!("with {} held{suffix}", kind.describe()))
                .await?;
            drop(hold);
            self.wait_for_recovery().await?;
        }
        Ok(())
    }

    /// Kills the service when it has written results and not confirmed their inputs.
    pub(super) async fn crash_before_commit(&self) -> Result<()> {
        if !self.may_commit() {
            return self.crash_after_write().await;
        }
        let mut trap = self.trap_commits();
        self.record_fault(Action::Hold, None, "the service's commits are held");
        let has_uncommitted_result = async {
            loop {
                self.wait_until(|state| {
                    state.ledger.has_uncommitted_result(&state.traffic.committed)
                })
                .await;
                tokio::time::sleep(UNCOMMITTED_TIME).await;
                let state = self.state.borrow();
                if state.ledger.has_uncommitted_result(&state.traffic.committed) {
                    return;
                }
            }
        };
        let moment = async {
            tokio::select! {
                held = trap.next() => Some(held),
                () = has_uncommitted_result => None,
            }
        };
        let held = self.wait_with_input("a commit to hold", moment).await?;
        let victim = held.as_ref().map(|held| self.get_sender(held)).transpose()?;
        if held.is_some() {
            // The results that the commit covers may still be on their way.
            let is_written = self.wait_until(|state| state.traffic.unresolved_writes.is_empty());
            self.context.wait_at_most(UNCOMMITTED_TIME, is_written).await?;
        }
        self.kill_victims(victim, "after its write and before its commit").await?;
        drop((held, trap));
        self.wait_for_recovery().await
    }

    /// For a service that commits nothing: kills it when a write has landed and it does not know.
    async fn crash_after_write(&self) -> Result<()> {
        let acks = self.state.borrow().traffic.settings.acks;
        if acks.is_some_and(|acks| acks != 0) {
            let (_trap, lost) = self
                .wait_with_input("a write", self.interceptor.lose_response(Api::Produce))
                .await??;
            self.kill_victims(
                self.find_process(&lost.request),
                "after its write and before the acknowledgement",
            )
            .await?;
        } else {
            let count = self.state.borrow().ledger.complete_count;
            self.wait_with_input(
                "a result",
                self.wait_until(|state| state.ledger.complete_count > count),
            )
            .await?;
            self.kill_victims(None, "just after a result").await?;
        }
        self.wait_for_recovery().await
    }

    /// Starts the service with a group that has no offsets, and returns when it has fetched records
    /// and can neither commit them nor write their results.
    pub(in crate::service) async fn start_with_new_group(&self) -> Result<()> {
        // A service that skips these starts from the end of the log.
        if self.definition.output.command.is_some() {
            self.prepare_store().await?;
        }
        let padding =
            (0..self.partition_count).map(|_| self.create_input(InputKind::Padding, None));
        self.send_in_background(padding.collect());
        self.wait_for_send_outcomes().await?;

        let commits = self.trap_commits();
        // A dependency is needed for starting, so it can be held only afterwards.
        let kind = self.list_hold_kinds().first().copied();
        let mut hold =
            kind.filter(|kind| matches!(kind, HoldKind::Produce)).map(|kind| self.arm_hold(kind));
        self.start_instances().await?;
        hold = hold.or_else(|| kind.map(|kind| self.arm_hold(kind)));
        self.set_flowing(true);
        let has_fetched = self.wait_until(|state| state.traffic.delivery_count > 0);
        self.wait_with_input("the service to fetch records", has_fetched).await?;
        self.holds.lock().new_group = Some((commits, hold));
        Ok(())
    }

    pub(super) async fn crash_before_first_commit(&self) -> Result<()> {
        let holds = self.holds.lock().new_group.take();
        let holds = holds.context("crash-before-first-commit can occur only once in a nemesis")?;
        let killed = self.kill_victims(None, "before its new group's first commit");
        // These wait in the log while the service is down, even if it was fast with the others.
        self.send_inputs(self.partition_count as usize, InputKind::Regular);
        killed.await?;
        drop(holds);
        self.wait_for_recovery().await
    }

    /// Returns a process that has just been given input.
    pub(super) async fn wait_for_records_in_hand(&self) -> Result<ProcessId> {
        let count_deliveries =
            |state: &ServiceState| state.traffic.delivery_count + state.feed.response_count;
        let count = count_deliveries(&self.state.borrow());
        let recipient = self.wait_for_value(|state| {
            let mut running = state.list_running().filter(|_| count_deliveries(state) > count);
            running.find(|id| state.traffic.last_recipient.is_none_or(|recipient| recipient == *id))
        });
        self.wait_with_input("the service to be given input", recipient).await
    }

    /// Sends SIGTERM while input flows and, with `holds_output`, while a write is held.
    pub(super) async fn terminate_process(&self, holds_output: bool) -> Result<()> {
        let hold = if holds_output { self.hold_any_output().await? } else { None };
        let victim = match &hold {
            Some(hold) => hold
                .victim
                .or(self.state.borrow().list_running().next())
                .context("no process is running")?,
            None => self.wait_for_records_in_hand().await?,
        };
        self.send_sigterm(
            victim,
            if hold.is_some() { "with its output held" } else { "with input flowing" },
        )
        .await;
        if let Some(output) = &hold {
            let outcome = async {
                tokio::select! {
                    () = self.wait_until(|state| state.has_exited(victim)) => {}
                    () = self.wait_until_ahead(output.victim) => {}
                }
            };
            if self.context.wait_at_most(SHUTDOWN_HOLD_TIME, outcome).await?.is_some() {
                self.finish_with_output_held(victim, output.victim, "during its shutdown").await?;
            }
        }
        self.release_output(hold);
        self.wait_for_termination(victim).await?;
        self.wait_for_recovery().await
    }

    /// Kills `process` if it has not exited, and discards the output that is held for it.
    pub(super) async fn finish_with_output_held(
        &self,
        process: ProcessId,
        hold_victim: Option<ProcessId>,
        moment: &str,
    ) -> Result<()> {
        if !self.state.borrow().has_exited(process) {
            self.kill_process(
                process,
                &format!("{moment}, after confirming an input that has no result"),
            )
            .await?;
        }
        if hold_victim.is_none() {
            self.proxies.iter().for_each(|proxy| _ = proxy.reset_connections());
        }
        Ok(())
    }
}
