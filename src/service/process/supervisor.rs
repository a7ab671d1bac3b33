//! The child process that owns one command's process tree.
//!
//! It adopts the tree's orphans, so a process cannot escape by changing its group or session. It
//! kills the tree when its standard input ends, so the tree cannot outlive even a killed harness.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait};
use serde::{Deserialize, Serialize};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The first argument on which the program must call [`run_supervisor`].
pub const SUPERVISOR_ARGUMENT: &str = "__supervise";
pub(super) const CLEANUP_TIMEOUT: Duration = Duration::from_secs(60);

/// How long the tree may take to exit by itself after the cleanup command.
const EXIT_TIMEOUT: Duration = Duration::from_secs(3);
/// How long killed processes may take to disappear before the tree is listed again.
const REAP_TIMEOUT: Duration = Duration::from_millis(50);
const MAX_KILL_PASSES: usize = 100;
const MAX_LOG_BYTES: u64 = 16 * 1024 * 1024;

/// The first line of standard input.
#[derive(Serialize, Deserialize)]
pub(super) struct Launch {
    pub command: String,
    /// Runs before the tree is killed: a service's `kill_command`, or the `teardown` of a `setup`.
    pub cleanup_command: Option<String>,
    /// Receives the command's standard output in place of the log.
    pub stdout_path: Option<std::path::PathBuf>,
}

/// Each later line of standard input.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum TreeSignal {
    Stop,
    Continue,
    Terminate,
}

/// Each line of standard output.
#[derive(Serialize, Deserialize)]
pub(super) enum Notification {
    SignalSent,
    /// The command's own process has exited, with this wait status.
    CommandExited(i32),
    TreeExited,
}

/// Serves the harness on standard input and output. Standard error is the log file.
pub fn run_supervisor() -> ! {
    if let Err(error) = supervise() {
        eprintln!("error: cannot run the command: {error}");
        process::exit(1);
    }
    process::exit(0)
}

fn supervise() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let mut lines = io::stdin().lines().map_while(Result::ok);
    let launch: Launch = serde_json::from_str(&lines.next().unwrap_or_default())?;

    let (log_reader, log_writer) = io::pipe()?;
    let stdout: Stdio = match &launch.stdout_path {
        Some(path) => File::create(path)?.into(),
        None => log_writer.try_clone()?.into(),
    };
    let root = build_shell(&launch.command).stdout(stdout).stderr(log_writer).spawn()?;
    let root = Pid::from_child(&root);
    let log_closed = spawn_thread(move || copy_to_log(log_reader))?;
    let tree_exited = spawn_thread(move || reap_children(root))?;

    for signal in lines.map_while(|line| serde_json::from_str(&line).ok()) {
        match signal {
            TreeSignal::Stop => {
                // Listing the tree takes milliseconds, in which a handler could finish its record.
                if tree_exited.try_recv() == Err(TryRecvError::Empty) {
                    let _ = kill_process_group(root, Signal::STOP);
                }
                stop_tree();
            }
            TreeSignal::Continue => signal_tree(Signal::CONT),
            TreeSignal::Terminate => signal_tree(Signal::TERM),
        }
        notify(&Notification::SignalSent);
    }

    let cleanup =
        launch.cleanup_command.map_or(Ok(()), |command| run_cleanup(&command, &tree_exited));
    for _ in 0..MAX_KILL_PASSES {
        // Stopping first keeps a parent from reacting to the death of its child.
        stop_tree();
        signal_tree(Signal::KILL);
        if cfg!(not(target_os = "linux")) {
            // Without a subreaper, orphans are found only by their process group.
            let _ = kill_process_group(root, Signal::KILL);
        }
        let _ = tree_exited.recv_timeout(REAP_TIMEOUT);
        if list_descendants().is_empty() {
            break;
        }
    }
    let _ = log_closed.recv_timeout(EXIT_TIMEOUT);
    cleanup
}

fn build_shell(command: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).stdin(Stdio::null()).process_group(0);
    shell
}

/// The returned channel disconnects when the thread ends.
fn spawn_thread(body: impl FnOnce() + Send + 'static) -> io::Result<Receiver<()>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        body();
        drop(sender);
    })?;
    Ok(receiver)
}

fn run_cleanup(command: &str, tree_exited: &Receiver<()>) -> io::Result<()> {
    let log = io::stderr().as_fd().try_clone_to_owned()?;
    let mut child = build_shell(command).stdout(log).spawn()?;
    // The reaper may collect the child first, and then `wait` fails just after it has exited.
    let _ = spawn_thread(move || drop(child.wait()))?.recv_timeout(CLEANUP_TIMEOUT);
    // A frozen client such as `docker run` must run in order to notice, and to remove its container.
    signal_tree(Signal::CONT);
    let _ = tree_exited.recv_timeout(EXIT_TIMEOUT);
    Ok(())
}

/// What exceeds the limit is still read, so that the command never blocks on its output.
fn copy_to_log(mut output: io::PipeReader) {
    let _ = io::copy(&mut (&mut output).take(MAX_LOG_BYTES), &mut io::stderr());
    let _ = io::copy(&mut output, &mut io::sink());
}

fn reap_children(root: Pid) {
    loop {
        match wait(WaitOptions::empty()) {
            Ok(Some((pid, status))) if pid == root => {
                notify(&Notification::CommandExited(status.as_raw()));
            }
            Ok(_) | Err(Errno::INTR) => {}
            Err(_) => return notify(&Notification::TreeExited),
        }
    }
}

fn notify(notification: &Notification) {
    let line = serde_json::to_string(notification).expect("notifications are plain data");
    // A failure means that the harness is gone, and then standard input ends too.
    let _ = writeln!(io::stdout(), "{line}");
}

/// Repeats until a listing shows no new process, since a running one may fork meanwhile.
fn stop_tree() {
    let mut stopped = BTreeSet::new();
    for _ in 0..MAX_KILL_PASSES {
        let new_pids: Vec<_> =
            list_descendants().into_iter().filter(|pid| stopped.insert(*pid)).collect();
        if new_pids.is_empty() {
            return;
        }
        new_pids.into_iter().for_each(|pid| send_signal(pid, Signal::STOP));
    }
}

fn signal_tree(signal: Signal) {
    list_descendants().into_iter().for_each(|pid| send_signal(pid, signal));
}

fn send_signal(pid: sysinfo::Pid, signal: Signal) {
    // An error means that the process has exited, or belongs to another user.
    let _ = Pid::from_raw(pid.as_u32().cast_signed()).map(|pid| kill_process(pid, signal));
}

/// The descendants of this process, parents before their children.
fn list_descendants() -> Vec<sysinfo::Pid> {
    let mut system = System::new().expect("the process list is supported on Linux and macOS");
    let kind = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, kind);
    let mut pids = vec![sysinfo::Pid::from_u32(process::id())];
    let mut index = 0;
    while let Some(&parent) = pids.get(index) {
        let children = system.processes().values().filter(|it| it.parent() == Some(parent));
        pids.extend(children.map(sysinfo::Process::pid));
        index += 1;
    }
    pids.split_off(1)
}
