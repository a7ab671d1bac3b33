//! Holding a service's output, and finding out whether it confirms inputs meanwhile.

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};
use kafka_protocol::messages::ApiKey;
use tokio::time::timeout;

use crate::catalogue::Api;
use crate::history::{Action, ProcessId};
use crate::service::Service;
use crate::service::dependency::{BreakSide, DependencyProxy, Mode, ModeGuard, StoppedConnection};
use crate::service::ledger::InputKind;
use crate::wire::{Held, Request, Trap};

/// How long a write that the broker has accepted may take to become readable.
const VISIBILITY_TIMEOUT: Duration = Duration::from_millis(100);
/// The same for a committed transaction, whose markers are written after EndTxn has returned.
const MARKER_TIMEOUT: Duration = Duration::from_secs(1);
/// `output.command` may wait for a lock that the frozen service holds.
const INSPECTION_TIMEOUT: Duration = Duration::from_secs(3);
/// How many inputs each partition gets, as one record batch, just before output is held.
const HELD_BATCH_SIZE: usize = 3;

/// A way to keep a service's results from being written.
#[derive(Clone, Copy)]
pub enum HoldKind<'a> {
    /// The Produce requests of one process to one broker, so that others can overtake them.
    Produce,
    /// The requests that would open the next transaction of one process.
    TransactionStart,
    /// Every request to a dependency.
    Dependency(&'a DependencyProxy),
    /// One connection to a dependency, so that work on the others can overtake it.
    DependencyConnection(&'a DependencyProxy),
}

/// Dropping it releases the output.
#[derive(Default)]
pub struct OutputHold {
    /// Absent for a dependency, whose connections do not tell processes apart.
    pub victim: Option<ProcessId>,
    trap: Option<Trap>,
    held: Option<Held>,
    _mode: Option<ModeGuard>,
    _connection: Option<StoppedConnection>,
}

impl HoldKind<'_> {
    pub fn describe(self) -> String {
        match self {
            Self::Produce => "its writes to one broker".to_owned(),
            Self::TransactionStart => "the start of a transaction".to_owned(),
            Self::Dependency(proxy) => format!("its requests to {}", proxy.dependency.name),
            Self::DependencyConnection(proxy) => {
                format!("one of its connections to {}", proxy.dependency.name)
            }
        }
    }
}

impl Service {
    /// The holds that this service's traffic allows, the most general first.
    pub(super) fn list_hold_kinds(&self) -> Vec<HoldKind<'_>> {
        let produces = self.definition.output.topic.is_some();
        let pooled = self.proxies.iter().filter(|proxy| proxy.state.borrow().open_count > 1);
        (produces.then_some(HoldKind::Produce).into_iter())
            .chain(self.proxies.iter().map(HoldKind::Dependency))
            .chain(pooled.map(HoldKind::DependencyConnection))
            .collect()
    }

    /// Starts to hold output, without waiting for any.
    pub(super) fn arm_hold(&self, kind: HoldKind<'_>) -> OutputHold {
        match kind {
            HoldKind::Produce => {
                let route = OnceLock::new();
                let trap = self.interceptor.trap_if(Api::Produce, move |process, request| {
                    *route.get_or_init(|| (process, request.broker)) == (process, request.broker)
                });
                OutputHold { trap: Some(trap), ..OutputHold::default() }
            }
            HoldKind::Dependency(proxy) => {
                OutputHold { _mode: Some(proxy.set_mode(Mode::Hold)), ..OutputHold::default() }
            }
            HoldKind::TransactionStart => {
                let (this, victim) = (self.this.clone(), OnceLock::new());
                let trap = self.context.cluster().wire().trap(move |request| {
                    let process = this.upgrade().and_then(|it| it.find_transaction_opener(request));
                    process.is_some_and(|process| *victim.get_or_init(|| process) == process)
                });
                OutputHold { trap: Some(trap), ..OutputHold::default() }
            }
            HoldKind::DependencyConnection(_) => OutputHold::default(),
        }
    }

    /// The sender of `request`, if that would open a transaction and it has none open.
    fn find_transaction_opener(&self, request: &Request) -> Option<ProcessId> {
        use ApiKey::{AddOffsetsToTxn, AddPartitionsToTxn, Produce, TxnOffsetCommit};
        let process = self.find_process(request)?;
        let is_open =
            self.state.borrow().processes.get(&process)?.transactions.values().any(|it| it.is_open);
        let opens =
            matches!(request.api, AddOffsetsToTxn | AddPartitionsToTxn | Produce | TxnOffsetCommit);
        (opens && !is_open).then_some(process)
    }

    /// Waits until `hold` has stopped some output.
    pub(super) async fn wait_for_held_output(
        &self,
        kind: HoldKind<'_>,
        hold: &mut OutputHold,
    ) -> Result<()> {
        match kind {
            HoldKind::Produce | HoldKind::TransactionStart => {
                let trap = hold.trap.as_mut().context("no trap is set")?;
                let held = self.wait_with_input("a write to hold", trap.next()).await?;
                hold.victim = Some(self.get_sender(&held)?);
                hold.held = Some(held);
            }
            HoldKind::Dependency(proxy) => {
                self.wait_with_input(
                    "a request to hold",
                    proxy.wait_until(|state| state.held_count > 0),
                )
                .await?;
            }
            HoldKind::DependencyConnection(proxy) => {
                let stopped = proxy.set_breakpoint(1, BreakSide::Before, BTreeSet::new());
                hold._connection = Some(self.wait_with_input("a request to hold", stopped).await??);
            }
        }
        self.record_fault(
            Action::Hold,
            hold.victim,
            format!("the service has {} held", kind.describe()),
        );
        Ok(())
    }

    pub(super) async fn hold_output(&self, kind: HoldKind<'_>) -> Result<OutputHold> {
        let mut hold = self.arm_hold(kind);
        self.wait_for_held_output(kind, &mut hold).await.map(|()| hold)
    }

    /// Holds output in the most general way, if the service has any that the harness can hold.
    ///
    /// The held write is for the first record of a batch. After a batch's last record, a service
    /// has nothing left in hand to commit by mistake.
    pub(super) async fn hold_any_output(&self) -> Result<Option<OutputHold>> {
        let Some(&kind) = self.list_hold_kinds().first() else { return Ok(None) };
        if self.definition.has_http_input() {
            return self.hold_output(kind).await.map(Some);
        }
        self.pause_input().await?;
        let mut hold = self.arm_hold(kind);
        self.send_inputs(HELD_BATCH_SIZE * self.partition_count as usize, InputKind::Regular);
        self.set_flowing(true);
        self.wait_for_held_output(kind, &mut hold).await.map(|()| Some(hold))
    }

    pub(super) fn release_output(&self, hold: Option<OutputHold>) {
        if let Some(hold) = hold {
            self.context.record_fault(Action::Release, hold.victim, "the held output is released");
        }
    }

    /// Waits until the service has confirmed an input whose result is really absent.
    pub(super) async fn wait_until_ahead(&self, victim: Option<ProcessId>) {
        loop {
            self.wait_until(|state| self.appears_ahead(state)).await;
            match self.check_ahead(victim).await {
                Ok(true) => return,
                Ok(false) => {}
                Err(_) => tokio::time::sleep(VISIBILITY_TIMEOUT).await,
            }
        }
    }

    /// Reads the results, and returns whether a confirmed input has none. The service's output must
    /// be stopped, and an error means that the results cannot be read while it is.
    pub(super) async fn check_ahead(&self, victim: Option<ProcessId>) -> Result<bool> {
        let is_ahead = || self.appears_ahead(&self.state.borrow());
        if !is_ahead() {
            return Ok(false);
        }
        let read = async {
            if let Some(victim) = victim {
                self.get_process(victim)
                    .endpoint
                    .wait_until_answered(|request| request.api == ApiKey::Produce)
                    .await;
            }
            self.refresh_results().await?;
            let is_transactional =
                self.state.borrow().processes.values().any(|it| !it.transactions.is_empty());
            let limit = if is_transactional { MARKER_TIMEOUT } else { VISIBILITY_TIMEOUT };
            if timeout(limit, self.wait_until(|state| !self.appears_ahead(state))).await.is_err() {
                self.refresh_results().await?;
            }
            anyhow::Ok(is_ahead())
        };
        timeout(INSPECTION_TIMEOUT + MARKER_TIMEOUT, read).await?
    }
}
