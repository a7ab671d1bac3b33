//! Shell commands whose whole process tree can be signalled and killed.

mod supervisor;

use std::fs::{File, OpenOptions};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::Signal;
use serde::Serialize;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, Command};
use tokio::sync::{Mutex, watch};
use tokio::time::timeout;

use supervisor::{CLEANUP_TIMEOUT, Launch, Notification};
pub use supervisor::{SUPERVISOR_ARGUMENT, TreeSignal, run_supervisor};

use super::variables::{Variables, expand};

const KILL_TIMEOUT: Duration = CLEANUP_TIMEOUT.saturating_add(Duration::from_secs(15));

/// A shell command and its surroundings. `${ACKAUDIT_*}` is expanded in the commands.
#[derive(Clone, Copy)]
pub struct ShellCommand<'a> {
    pub command: &'a str,
    /// Runs before the tree is killed, even if the harness itself has been killed.
    pub cleanup_command: Option<&'a str>,
    pub directory: &'a Path,
    pub environment: &'a Variables,
    pub log_path: &'a Path,
    /// Receives standard output in place of the log.
    pub stdout_path: Option<&'a Path>,
}

/// Dropping it kills the tree in the background.
pub struct ProcessTree {
    /// Absent once the tree is being killed.
    input: Mutex<Option<ChildStdin>>,
    state: watch::Receiver<TreeState>,
}

#[derive(Clone, Copy, Default)]
struct TreeState {
    signal_count: u64,
    command_status: Option<ExitStatus>,
    has_tree_exited: bool,
    has_supervisor_exited: bool,
}

impl ProcessTree {
    pub async fn spawn(shell: ShellCommand<'_>) -> Result<Self> {
        let log = open_log(shell.log_path)
            .with_context(|| format!("cannot write {}", shell.log_path.display()))?;
        let mut child = Command::new(std::env::current_exe()?)
            .arg(SUPERVISOR_ARGUMENT)
            .current_dir(shell.directory)
            .envs(shell.environment)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log)
            // In a group of its own, it is spared the terminal's Ctrl-C.
            .process_group(0)
            .spawn()
            .context("cannot start a process")?;
        let mut input = child.stdin.take().expect("standard input is piped");
        let launch = Launch {
            command: expand(shell.command, shell.environment),
            cleanup_command: shell.cleanup_command.map(|it| expand(it, shell.environment)),
            stdout_path: shell.stdout_path.map(std::path::absolute).transpose()?,
        };
        write_line(&mut input, &launch).await.context("cannot start a process")?;

        let (sender, state) = watch::channel(TreeState::default());
        let mut lines =
            BufReader::new(child.stdout.take().expect("standard output is piped")).lines();
        tokio::spawn(async move {
            while let Ok(Some(line)) = lines.next_line().await {
                let Ok(notification) = serde_json::from_str(&line) else { break };
                sender.send_modify(|state| match notification {
                    Notification::SignalSent => state.signal_count += 1,
                    Notification::CommandExited(status) => {
                        state.command_status = Some(ExitStatus::from_raw(status));
                    }
                    Notification::TreeExited => state.has_tree_exited = true,
                });
            }
            let supervisor_status = child.wait().await.ok().filter(|status| !status.success());
            sender.send_modify(|state| {
                state.command_status = state.command_status.or(supervisor_status);
                state.has_supervisor_exited = true;
            });
        });
        Ok(Self { input: Mutex::new(Some(input)), state })
    }

    /// Returns once every process of the tree has been sent `signal`.
    pub async fn send_signal(&self, signal: TreeSignal) {
        let mut input = self.input.lock().await;
        let signal_count = self.state.borrow().signal_count;
        if let Some(input) = input.as_mut()
            && write_line(input, &signal).await.is_ok()
        {
            self.wait_until(|state| state.signal_count > signal_count).await;
        }
    }

    /// Waits until the command's own process has exited. Processes that it started may remain.
    pub async fn wait_for_command(&self) -> ExitStatus {
        let state = self.wait_until(|state| state.command_status.is_some()).await;
        state.command_status.unwrap_or(ExitStatus::from_raw(Signal::KILL.as_raw()))
    }

    /// Waits until every process of the tree has exited.
    pub async fn wait_for_tree(&self) {
        self.wait_until(|state| state.has_tree_exited).await;
    }

    /// Runs the cleanup command, kills what is left of the tree, and waits until it is gone.
    pub async fn kill(&self) {
        self.input.lock().await.take();
        if timeout(KILL_TIMEOUT, self.wait_until(|_| false)).await.is_err() {
            tracing::warn!("a process tree did not exit within {KILL_TIMEOUT:?} of SIGKILL");
        }
    }

    /// Also returns when the supervisor has exited.
    async fn wait_until(&self, condition: impl Fn(&TreeState) -> bool) -> TreeState {
        let mut state = self.state.clone();
        let _ = state.wait_for(|state| condition(state) || state.has_supervisor_exited).await;
        *state.borrow()
    }
}

/// Opens a log for appending. Only its owner can read it, because a service may print secrets.
pub fn open_log(path: &Path) -> std::io::Result<File> {
    OpenOptions::new().create(true).append(true).mode(0o600).open(path)
}

async fn write_line(input: &mut ChildStdin, message: &impl Serialize) -> Result<()> {
    let line = serde_json::to_string(message)? + "\n";
    Ok(input.write_all(line.as_bytes()).await?)
}
