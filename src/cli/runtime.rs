//! Sets up the process for a command: its limit on open files, and its async runtime.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

const MAX_OPEN_FILES: u64 = 1 << 20;

/// Runs `command` to completion. A panic, such as the runtime's when it cannot create a thread,
/// becomes an error.
pub fn run_to_completion(command: impl Future<Output = Result<u8>>) -> Result<u8> {
    raise_open_file_limit();
    // One worker for each core. Fewer would make fewer context switches, but on a busy machine the
    // wire and the embedded brokers then get too small a share, and trials time out.
    let run = AssertUnwindSafe(|| {
        let runtime = tokio::runtime::Runtime::new();
        let runtime = runtime.context("cannot start the async runtime")?;
        let outcome = runtime.block_on(command);
        // An interrupted run may have left a client in a blocking call.
        runtime.shutdown_background();
        outcome
    });
    catch_unwind(run).unwrap_or_else(|_| Err(anyhow!("the harness failed; see the message above")))
}

/// Raises the soft limit, which is often 1024 or less, so that more trials can run at once.
fn raise_open_file_limit() {
    let limit = getrlimit(Resource::Nofile);
    // macOS rejects values above a limit that it does not report. If both attempts fail, trials
    // are scheduled within the current limit.
    let _ = [MAX_OPEN_FILES, 10_240].iter().any(|maximum| {
        let target = limit.maximum.unwrap_or(u64::MAX).min(*maximum);
        limit.current.is_none_or(|current| current >= target)
            || setrlimit(Resource::Nofile, Rlimit { current: Some(target), ..limit }).is_ok()
    });
}
