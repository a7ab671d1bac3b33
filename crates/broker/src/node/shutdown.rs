//! A broker's side of controlled shutdown, which SIGTERM starts.

use std::time::Duration;

use super::Broker;

/// The interval of heartbeats that ask to shut down, as in Kafka's `BrokerLifecycleManager`.
const SHUTDOWN_HEARTBEAT_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShutdownState {
    Running,
    /// It still serves, and asks the controller to move its leaderships.
    Pending,
    /// The controller has fenced it, and it may exit.
    Approved,
}

impl Broker {
    pub fn begin_shutdown(&mut self, now: crate::Time) {
        self.now = now;
        if self.shutdown == ShutdownState::Running {
            self.shutdown = ShutdownState::Pending;
            self.after(Duration::ZERO, Self::request_shutdown);
        }
    }

    /// A broker that has never been unfenced needs no approval.
    fn request_shutdown(&mut self) {
        if !self.serving {
            self.shutdown = ShutdownState::Approved;
        } else if self.shutdown == ShutdownState::Pending {
            self.heartbeat();
            self.after(SHUTDOWN_HEARTBEAT_INTERVAL, Self::request_shutdown);
        }
    }

    pub fn may_exit(&self) -> bool {
        self.shutdown == ShutdownState::Approved
    }

    /// Runs when the process ends. After an approved shutdown it flushes each log and writes its
    /// checkpoint. Returns the contents of the clean shutdown file.
    pub(super) fn close_logs(&mut self) -> Option<i64> {
        if !self.may_exit() {
            return None;
        }
        for replica in self.replicas.values_mut() {
            replica.log.flush();
            replica.log.write_checkpoint();
        }
        if self.epoch < 0 { self.clean_shutdown_epoch } else { Some(self.epoch) }
    }
}
