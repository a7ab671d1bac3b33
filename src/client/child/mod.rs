//! Clients in other processes, driven over pipes, so that they can really be killed.

mod host;
mod message;
mod proxy;
mod router;
mod serve;

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

pub(super) use host::Host;
pub use message::{CheckedSettings, PROTOCOL_VERSION};
pub(super) use message::{Handshake, Query};
pub(super) use proxy::{Peer, Proxy};
pub use serve::serve;

use super::{Client, Error, OnDelivery, Remedy, Result, Spec};

/// The sole argument on which a program must call [`serve`].
pub const CHILD_ARGUMENT: &str = "__client";

static EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();

/// Names the `ackaudit` binary that hosts killable clients, for a program that uses this crate and
/// does not call [`serve`] itself. Only the first call counts.
pub fn host_children_in(executable: impl Into<PathBuf>) {
    EXECUTABLE.get_or_init(|| executable.into());
}

pub(super) fn start_librdkafka(spec: Spec, on_delivery: OnDelivery) -> Result<Box<dyn Client>> {
    let executable = match EXECUTABLE.get() {
        Some(path) => path.clone(),
        None => env::current_exe().map_err(|error| Error::new(Remedy::Restart, error))?,
    };
    let host = Host::spawn(Command::new(executable).arg(CHILD_ARGUMENT))?;
    Proxy::start(host, Peer::Librdkafka, spec, on_delivery)
}
