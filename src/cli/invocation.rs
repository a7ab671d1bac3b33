//! How this program was called, and how it is told to stop.

use std::io;

use tokio::signal::unix::{SignalKind, signal};

use super::exec::COMMAND_PLACEHOLDER;
use crate::history::redact_command;
use crate::report::text::shell_word;

/// The command line, without its secrets.
pub fn command() -> String {
    let mut command = "ackaudit".to_owned();
    let mut is_exec_value = false;
    for word in std::env::args_os().skip(1) {
        let word = word.to_string_lossy();
        let shown = match (
            std::mem::replace(&mut is_exec_value, word == "--exec"),
            word.starts_with("--exec="),
        ) {
            (true, _) => COMMAND_PLACEHOLDER.to_owned(),
            (_, true) => format!("--exec={COMMAND_PLACEHOLDER}"),
            _ => shell_word(&word).to_string(),
        };
        command.extend([" ", &shown]);
    }
    redact_command(&command).to_string()
}

/// Takes over Ctrl-C, SIGTERM and SIGHUP at once, and gives a future that ends on the first.
pub fn interruption() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}
