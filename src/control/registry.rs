//! The steps that have been posted, and what each has done so far.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axum::http::StatusCode;
use serde::Serialize;
use tokio::sync::watch;

use super::error::{ApiError, Result};
use crate::context::watch_until;
use crate::history::{Action, Event, NodeId};

const MAX_ACTIVE_FAULTS: usize = 1000;
/// Beyond this, the oldest faults that have ended are forgotten.
const MAX_STORED_FAULTS: usize = 10_000;
const MAX_EVENTS: usize = 100;

pub type FaultId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultState {
    Active,
    Finished,
    /// Cancelled while it was active.
    Removed,
    Failed,
}

/// The body of `GET /faults/ID`.
#[derive(Clone, Debug, Serialize)]
pub struct FaultStatus {
    pub id: FaultId,
    pub state: FaultState,
    /// The number of requests that it has acted on, plus the steps on the cluster that it completed.
    pub trigger_count: u64,
    /// The nodes that it has acted on, or to which those requests were addressed.
    pub nodes: BTreeSet<NodeId>,
    /// The first [`MAX_EVENTS`] descriptions of what it did.
    pub events: Vec<String>,
    pub error: Option<String>,
}

pub struct FaultEntry {
    pub holds_writes: bool,
    status: watch::Sender<FaultStatus>,
    is_cancelled: watch::Sender<bool>,
}

impl FaultEntry {
    pub fn get_status(&self) -> FaultStatus {
        self.status.borrow().clone()
    }

    fn is_active(&self) -> bool {
        self.status.borrow().state == FaultState::Active
    }

    /// Applies an event that the step would write to a trial's history.
    pub fn record(&self, event: Event) {
        let Event::Fault { action, nodes, process, detail } = event else { return };
        self.status.send_modify(|status| {
            // Only the events of requests have a process. A delayed request has two events.
            status.trigger_count += u64::from(process.is_some() && action != Action::Release);
            status.nodes.extend(nodes);
        });
        self.add_event(detail);
    }

    pub fn add_event(&self, description: String) {
        self.status.send_modify(|status| {
            status.events.push(description);
            status.events.truncate(MAX_EVENTS);
        });
    }

    pub fn count_trigger(&self) {
        self.status.send_modify(|status| status.trigger_count += 1);
    }

    pub fn finish(&self, result: &Result<()>) {
        let (state, error) = match result {
            Ok(()) => (FaultState::Finished, None),
            Err(_) if *self.is_cancelled.borrow() => (FaultState::Removed, None),
            Err(error) => (FaultState::Failed, Some(error.message.clone())),
        };
        self.status.send_modify(|status| (status.state, status.error) = (state, error));
    }

    pub fn cancel(&self) {
        self.is_cancelled.send_replace(true);
    }

    pub fn is_cancelled(&self) -> bool {
        *self.is_cancelled.borrow()
    }

    pub async fn wait_until_cancelled(&self) {
        watch_until(&self.is_cancelled, || self.is_cancelled()).await;
    }

    pub async fn wait_until_ended(&self) {
        watch_until(&self.status, || !self.is_active()).await;
    }
}

#[derive(Default)]
pub struct FaultRegistry {
    entries: BTreeMap<FaultId, Arc<FaultEntry>>,
    last_id: FaultId,
}

impl FaultRegistry {
    pub fn register(&mut self, holds_writes: bool) -> Result<Arc<FaultEntry>> {
        if self.list_active().len() >= MAX_ACTIVE_FAULTS {
            let cause =
                format!("{MAX_ACTIVE_FAULTS} faults are active; DELETE /faults removes them");
            return Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, cause));
        }
        if self.entries.len() >= MAX_STORED_FAULTS {
            self.entries.extract_if(.., |_, entry| !entry.is_active()).next();
        }
        self.last_id += 1;
        let status = FaultStatus {
            id: self.last_id,
            state: FaultState::Active,
            trigger_count: 0,
            nodes: BTreeSet::new(),
            events: Vec::new(),
            error: None,
        };
        let status = watch::Sender::new(status);
        let entry = Arc::new(FaultEntry { holds_writes, status, is_cancelled: Default::default() });
        self.entries.insert(self.last_id, entry.clone());
        Ok(entry)
    }

    pub fn get_entry(&self, id: FaultId) -> Option<Arc<FaultEntry>> {
        self.entries.get(&id).cloned()
    }

    pub fn list_active(&self) -> Vec<Arc<FaultEntry>> {
        self.entries.values().filter(|entry| entry.is_active()).cloned().collect()
    }
}
