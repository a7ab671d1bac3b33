//! The environment of a service's commands, `setup` and `teardown`, and the trial's log file.

use std::io::Write;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tokio::net::TcpListener;
use tokio::time::{Instant, sleep};

use super::Service;
use super::definition::Definition;
use super::layout::Layout;
use super::log::read_error_line;
use super::process::{ProcessTree, ShellCommand, open_log};
use super::variables::{self, Variables, expand};
use crate::context::TrialContext;

/// Ids must stay exact in a JSON number.
const MAX_STORED_ID: u64 = 1 << 52;
const STORE_STARTUP_TIMEOUT: Duration = Duration::from_secs(1);
const STORE_RETRY_INTERVAL: Duration = Duration::from_millis(200);

/// The environment of the commands around the service. They reach each dependency directly, so
/// that faults on it neither hit them nor count their requests.
pub async fn build_environment(
    definition: &Definition,
    layout: &Layout,
    context: &TrialContext,
    state_directory: &Path,
) -> Result<Variables> {
    let mut environment = layout.variables.clone();
    environment.extend(
        [
            (variables::STATE_DIR, state_directory.display().to_string()),
            (variables::BOOTSTRAP, context.cluster().bootstrap()),
            (variables::INSTANCE, "1".to_owned()),
            (variables::PORT, find_free_port().await?.to_string()),
        ]
        .map(|(name, value)| (name.to_owned(), value)),
    );
    for dependency in &definition.dependencies {
        environment
            .extend(variables::list_dependency_variables(&dependency.name, &dependency.address));
    }
    add_file_variables(definition, &mut environment);
    Ok(environment)
}

/// Adds the file's `[env]`, expanded with the variables that `environment` already has.
pub fn add_file_variables(definition: &Definition, environment: &mut Variables) {
    let expanded =
        definition.env.iter().map(|(name, value)| (name.clone(), expand(value, environment)));
    environment.extend(expanded.collect::<Vec<_>>());
}

pub async fn find_free_port() -> Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await;
    Ok(listener.context("cannot listen on loopback")?.local_addr()?.port())
}

impl Service {
    pub(super) fn build_shell_command<'a>(&'a self, command: &'a str) -> ShellCommand<'a> {
        ShellCommand {
            command,
            cleanup_command: None,
            directory: &self.definition.directory,
            environment: &self.environment,
            log_path: &self.log_path,
            stdout_path: None,
        }
    }

    pub(super) async fn run_setup(&self) -> Result<()> {
        let Definition { setup, teardown, startup_timeout, .. } = &*self.definition;
        if setup.is_some() || teardown.is_some() {
            let shell = self.build_shell_command(setup.as_deref().unwrap_or("true"));
            let tree =
                ProcessTree::spawn(ShellCommand { cleanup_command: teardown.as_deref(), ..shell })
                    .await?;
            let tree = self.setup_tree.get_or_init(|| tree);
            let status = self
                .context
                .wait_with_timeout("`setup` to finish", *startup_timeout, tree.wait_for_command())
                .await?;
            if !status.success() {
                // This waits until its output has been copied to the log.
                tree.kill().await;
                self.report_log(0, "`setup` failed");
                bail!("`setup` failed ({status})");
            }
        }
        Ok(())
    }

    /// Moves the ids above the largest one that the store already has. The command is retried for
    /// a while, because a service may create its table only as it starts.
    pub(super) async fn prepare_store(&self) -> Result<()> {
        let deadline = Instant::now() + STORE_STARTUP_TIMEOUT;
        let rows = loop {
            match self.context.run_until_failure(self.read_store()).await? {
                Err(_) if Instant::now() < deadline => sleep(STORE_RETRY_INTERVAL).await,
                // A store that appears only with its first row has no ids yet. If the command is
                // wrong instead, the first result never comes, and its error is reported then.
                Err(_) => break Vec::new(),
                Ok(rows) => break rows,
            }
        };
        let largest_id = rows.iter().map(|row| row.id).max().unwrap_or(0);
        ensure!(largest_id < MAX_STORED_ID, "`output.command` printed an id above {MAX_STORED_ID}");
        self.shared.next_id.fetch_max(largest_id + 1, Ordering::Relaxed);
        Ok(())
    }

    pub(super) fn get_log_length(&self) -> u64 {
        self.log_path.metadata().map_or(0, |metadata| metadata.len())
    }

    /// Prepares a message for the terminal: `event`, the first error line from byte `start` of the
    /// log on, and the log's path.
    pub(super) fn report_log(&self, start: u64, event: &str) {
        let line = read_error_line(&self.definition, &self.log_path, start);
        let line = line.map_or(", and printed nothing".to_owned(), |line| format!(": {line}"));
        let (name, nemesis, path) =
            (&self.definition.name, &self.nemesis.name, self.log_path.display());
        self.shared
            .profile
            .lock()
            .diagnostics
            .extend([format!("{name} under {nemesis}: {event}{line}"), format!("  log: {path}")]);
    }

    /// Copies the standard error of the latest `output.command` to the log, if it failed.
    pub(super) fn report_store_error(&self) {
        let Some((error, output)) = self.store_error.lock().take() else { return };
        let start = self.get_log_length();
        // The verdict does not depend on the log, so a failure to write it is ignored.
        let _ = open_log(&self.log_path).and_then(|mut log| log.write_all(&output));
        self.report_log(start, &error);
    }
}
