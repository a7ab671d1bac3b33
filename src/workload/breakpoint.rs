//! Pauses an instance at a checkpoint in the application's code.

use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::instance::Instance;
use super::transaction::Intent;
use crate::catalogue::Checkpoint;
use crate::history::{Decision, Offset, Partition};

/// An instance that is paused at a breakpoint. Dropping this resumes it.
pub(super) struct PausedInstance {
    pub instance: Arc<Instance>,
    /// The input record that it is processing, if there is one.
    pub record: Option<(Partition, Offset)>,
    /// How its open transaction is going to end, if it has one.
    intent: Option<Intent>,
    _resume_guard: mpsc::Sender<()>,
}

impl PausedInstance {
    pub fn intends(&self, decision: Decision) -> bool {
        self.intent.is_some_and(|intent| intent.decision == decision)
    }

    pub fn intends_next(&self, decision: Decision) -> bool {
        self.intent.is_some_and(|intent| intent.next == decision)
    }
}

struct Breakpoint {
    checkpoint: Checkpoint,
    condition: Box<dyn Fn(&PausedInstance) -> bool + Send>,
    sender: oneshot::Sender<PausedInstance>,
}

/// Holds at most one breakpoint, which is removed when it is hit.
#[derive(Default)]
pub(super) struct Breakpoints(Mutex<Option<Breakpoint>>);

impl Breakpoints {
    /// Pauses the first instance that reaches `checkpoint` and satisfies `condition`.
    pub fn set(
        &self,
        checkpoint: Checkpoint,
        condition: impl Fn(&PausedInstance) -> bool + Send + 'static,
    ) -> oneshot::Receiver<PausedInstance> {
        let (sender, receiver) = oneshot::channel();
        *self.0.lock() = Some(Breakpoint { checkpoint, condition: Box::new(condition), sender });
        receiver
    }

    pub fn is_set(&self, checkpoint: Checkpoint) -> bool {
        self.0.lock().as_ref().is_some_and(|breakpoint| breakpoint.checkpoint == checkpoint)
    }

    /// Blocks for as long as a nemesis keeps `instance` paused at `checkpoint`.
    pub fn pause_if_set(
        &self,
        checkpoint: Checkpoint,
        instance: &Arc<Instance>,
        record: Option<(Partition, Offset)>,
        intent: Option<Intent>,
    ) {
        if !self.is_set(checkpoint) {
            return;
        }
        let (_resume_guard, resumption) = mpsc::channel();
        let paused = PausedInstance { instance: instance.clone(), record, intent, _resume_guard };
        let hit =
            self.0.lock().take_if(|it| it.checkpoint == checkpoint && (it.condition)(&paused));
        if hit.is_some_and(|breakpoint| breakpoint.sender.send(paused).is_ok()) {
            // Nothing is ever sent, so this returns when the guard is dropped.
            let _ = resumption.recv();
        }
    }
}
