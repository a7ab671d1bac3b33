//! A client library behind a program that speaks the adapter protocol.

mod build;

use std::collections::BTreeMap;
use std::fmt;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use parking_lot::Mutex;
use serde::Deserialize;

pub use self::build::{BundledAdapter, find_bundled_adapter};
use super::child::{CheckedSettings, Handshake, Host, PROTOCOL_VERSION, Peer, Proxy, Query};
use super::{Client, OnDelivery, Rejected, Result, Settings, Side, Spec};
use crate::catalogue::{ClientExpectations, ClientName};

/// Covers a JVM that starts on a busy machine.
const QUERY_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_NAME_LENGTH: usize = 64;

/// Returns the command that starts one process of an adapter.
pub(super) type Launcher = Box<dyn Fn() -> Command + Send + Sync>;

type CheckResult = std::result::Result<CheckedSettings, Rejected>;

pub struct Adapter {
    pub(super) client: ClientName,
    pub(super) handshake: Handshake,
    pub expectations: ClientExpectations,
    /// Answers queries, and hosts every client that does not need its own process.
    shared_host: Mutex<Arc<Host>>,
    check_results: Mutex<BTreeMap<(Side, Settings), CheckResult>>,
    launcher: Launcher,
}

impl Adapter {
    /// Starts the adapter's first process, and reads its capabilities.
    pub(super) fn launch(client: ClientName, launcher: Launcher) -> Result<Self> {
        let (host, handshake) = spawn_host(&launcher)?;
        let (shared_host, check_results) = (Mutex::new(host), Mutex::default());
        let expectations = ClientExpectations::default();
        Ok(Self { client, handshake, expectations, shared_host, check_results, launcher })
    }

    /// Launches a shell command.
    pub(super) fn launch_command(command: &str) -> anyhow::Result<Self> {
        let script = command.to_owned();
        let launcher = move || {
            let mut command = Command::new("sh");
            command.arg("-c").arg(&script);
            command
        };
        Self::launch(ClientName::Adapter, Box::new(launcher)).context("--adapter")
    }

    pub fn has_capability(&self, name: &str) -> bool {
        self.handshake.capabilities.contains(name)
    }

    pub(super) fn get_setting_names(&self, side: Side) -> &[String] {
        self.handshake.settings.get(&side).map_or(&[], Vec::as_slice)
    }

    pub(super) fn start(&self, spec: Spec, on_delivery: OnDelivery) -> Result<Box<dyn Client>> {
        let host = match spec.killable || !self.has_capability("multiple_clients") {
            true => spawn_host(&self.launcher)?.0,
            false => self.get_shared_host()?,
        };
        let peer = Peer::Adapter { reports_commit_result: self.has_capability("commit_result") };
        Proxy::start(host, peer, spec, on_delivery)
    }

    /// Replaces a process that has failed, so that it affects only the trials that were using it.
    fn get_shared_host(&self) -> Result<Arc<Host>> {
        let mut host = self.shared_host.lock();
        if host.has_ended() {
            *host = spawn_host(&self.launcher)?.0;
        }
        Ok(host.clone())
    }

    /// Has the library validate `settings`, and report the values that it would use.
    pub(super) fn check_settings(&self, side: Side, settings: Settings) -> CheckResult {
        // Some libraries only log a name that they do not know, which would hide a misspelling.
        let names = self.get_setting_names(side);
        if let Some(unknown) = settings.keys().find(|key| !names.contains(key)) {
            let Handshake { library, version, .. } = &self.handshake;
            let library = if self.client == ClientName::Java { "Java" } else { library };
            let subject = format!("the {library} {} {version}", side.name());
            return Err(Rejected::unknown(&subject, unknown, names));
        }
        let mut results = self.check_results.lock();
        let check = |(_, settings): &(Side, Settings)| {
            self.query_settings(side, settings).map_err(|error| build_rejection(error, settings))
        };
        results.entry((side, settings)).or_insert_with_key(check).clone()
    }

    /// As [`Self::check_settings`], and leaves even the names to the adapter.
    pub fn query_settings(&self, side: Side, settings: &Settings) -> Result<CheckedSettings> {
        let host = self.get_shared_host()?;
        let query = Query::Check { side, settings, keys: side.delivery_settings() };
        serde_json::from_value(host.query("check", &query, QUERY_TIMEOUT)?)
            .map_err(|error| host.fail(format!("gave an invalid result for `check`: {error}")))
    }

    /// Starts another process, and fails unless it exits within `timeout` of the end of its input.
    pub fn verify_exit(&self, timeout: Duration) -> Result<()> {
        spawn_host(&self.launcher)?.0.close_input(timeout)
    }
}

impl fmt::Debug for Adapter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.handshake.library, self.handshake.version)
    }
}

fn spawn_host(launcher: &Launcher) -> Result<(Arc<Host>, Handshake)> {
    let host = Host::spawn(&mut launcher())?;
    let reply = host.query("hello", &Query::Hello { protocol: PROTOCOL_VERSION }, QUERY_TIMEOUT);
    let reply = reply.map_err(|error| host.fail(format!("refused `hello`: {error}")))?;
    let handshake = parse_handshake(&reply).map_err(|problem| host.fail(problem))?;
    Ok((host, handshake))
}

fn parse_handshake(reply: &serde_json::Value) -> std::result::Result<Handshake, String> {
    let protocol = &reply["protocol"];
    if *protocol != PROTOCOL_VERSION {
        return Err(format!("has protocol version {protocol}, not {PROTOCOL_VERSION}"));
    }
    let handshake = Handshake::deserialize(reply)
        .map_err(|error| format!("gave an invalid result for `hello`: {error}"))?;
    for name in [&handshake.library, &handshake.version] {
        let is_printable = name.chars().all(|character| character.is_ascii_graphic());
        if !is_printable || !(1..=MAX_NAME_LENGTH).contains(&name.len()) {
            return Err(format!(
                "gave {name:?} as `library` or `version`; expected 1 to {MAX_NAME_LENGTH} \
                 printable ASCII characters without spaces"
            ));
        }
    }
    Ok(handshake)
}

/// Attributes `error` to the first of `settings` that its message mentions.
fn build_rejection(error: super::Error, settings: &Settings) -> Rejected {
    let words = error.message.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let key =
        words.map(|word| word.trim_end_matches('.')).find(|word| settings.contains_key(*word));
    let key = key.map(str::to_owned);
    Rejected { key, cause: error.message, is_adapter_failure: error.is_adapter_failure }
}
