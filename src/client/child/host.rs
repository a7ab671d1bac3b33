//! A child process that hosts clients, and the thread that reads its output.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process_group};
use serde::Serialize;

use super::message::{Request, encode_line};
use super::router::{Reply, Router};
use crate::client::{Error, Remedy, Result};

const STDERR_TAIL_BYTES: u64 = 2000;
/// How long the remaining output may take after a kill. A descendant that left the process group
/// can keep the pipe open indefinitely.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// The child exits when its input ends, so it never outlives this process, however that dies.
pub struct Host {
    pub(super) router: Arc<Router>,
    /// `None` once the child has been reaped.
    process: Mutex<Option<(Child, JoinHandle<()>)>>,
    input: Mutex<Option<ChildStdin>>,
    stderr: File,
}

impl Host {
    pub fn spawn(command: &mut Command) -> Result<Arc<Host>> {
        Host::try_spawn(command).map(Arc::new).map_err(|error| {
            let program = command.get_program().display();
            Error::from_adapter_failure(format!("cannot run {program}: {error}"))
        })
    }

    fn try_spawn(command: &mut Command) -> io::Result<Host> {
        let stderr = tempfile::tempfile()?;
        // In its own process group, the child does not get the terminal's Ctrl-C.
        command.process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.try_clone()?);
        let mut child = command.spawn()?;
        let input = Mutex::new(child.stdin.take());
        let output = child.stdout.take().expect("its output is piped");
        let router = Arc::new(Router::default());
        let reader = thread::Builder::new().name("child-output".to_owned()).spawn({
            let router = router.clone();
            move || router.read_output(output)
        });
        let reader = reader.inspect_err(|_| drop(child.kill().and_then(|()| child.wait())))?;
        Ok(Host { router, process: Mutex::new(Some((child, reader))), input, stderr })
    }

    pub fn has_ended(&self) -> bool {
        self.router.get_end_reason().is_some()
    }

    /// Writes a request, which is a send if it has a `token`, and returns the channel of its reply.
    pub(super) fn send_request(
        &self,
        client: u64,
        call: &impl Serialize,
        token: Option<u64>,
    ) -> Receiver<Reply> {
        let (id, reply) = self.router.add_request(client, token);
        let line = encode_line(&Request { id, client, call });
        // A write fails if the child has exited, which the end of its output reports.
        let _ = self.input.lock().as_mut().map(|input| input.write_all(&line));
        reply
    }

    /// Makes a call that belongs to no client.
    pub fn query(&self, name: &str, call: &impl Serialize, timeout: Duration) -> Reply {
        match self.send_request(0, call, None).recv_timeout(timeout) {
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout) => Err(self.fail_for_timeout(name, timeout)),
            Err(RecvTimeoutError::Disconnected) => Err(self.fail("exited")),
        }
    }

    pub(super) fn fail_for_timeout(&self, name: &str, elapsed: Duration) -> Error {
        self.fail(format!("did not reply to `{name}` within {} s", elapsed.as_secs()))
    }

    /// Kills the child, and returns an error with its first failure and its standard error.
    pub fn fail(&self, predicate: impl Into<String>) -> Error {
        self.router.end(predicate.into());
        self.kill();
        let length = self.stderr.metadata().map_or(0, |file| file.len());
        let mut tail = vec![0; length.min(STDERR_TAIL_BYTES) as usize];
        let start = length - tail.len() as u64;
        let tail = self.stderr.read_exact_at(&mut tail, start).map(|()| tail).unwrap_or_default();
        let reason = self.router.get_end_reason().unwrap_or_default();
        Error::from_adapter_failure(match String::from_utf8_lossy(&tail).trim() {
            "" => format!("the adapter {reason}"),
            output => format!("the adapter {reason}; its standard error ends with: {output}"),
        })
    }

    /// Closes the child's input, and fails unless its output ends within `timeout`.
    pub fn close_input(&self, timeout: Duration) -> Result<()> {
        let (_, end) = self.router.add_request(0, None);
        drop(self.input.lock().take());
        match end.recv_timeout(timeout) {
            Err(RecvTimeoutError::Disconnected) => Ok(()),
            _ => Err(Error::new(Remedy::Restart, "the adapter kept running after its input ended")),
        }
    }

    /// Kills the child's process group, and returns once its output has been routed.
    pub(super) fn kill(&self) {
        let mut process = self.process.lock();
        let Some((mut child, reader)) = process.take() else { return };
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let _ = child.kill().and_then(|()| child.wait());
        let started_at = Instant::now();
        while !reader.is_finished() && started_at.elapsed() < DRAIN_TIMEOUT {
            thread::sleep(Duration::from_millis(1));
        }
        self.router.end("was killed".to_owned());
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.kill();
    }
}
