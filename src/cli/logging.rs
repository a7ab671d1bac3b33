//! Sends `tracing` events to standard error, and to the debug log of their trial.

use std::io::stderr;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

use crate::context::DebugLogLayer;

/// `verbosity` is the number of `-v` flags. Without any, `RUST_LOG` selects the events to print.
pub fn init_logging(verbosity: u8) {
    let filter = match verbosity {
        0 => EnvFilter::builder().parse_lossy(std::env::var("RUST_LOG").unwrap_or_default()),
        1 => EnvFilter::new("ackaudit=info"),
        2 => EnvFilter::new("ackaudit=debug"),
        _ => EnvFilter::new("ackaudit=trace"),
    };
    let terminal = fmt::layer().with_writer(stderr).with_ansi(console::colors_enabled_stderr());
    tracing_subscriber::registry()
        .with(DebugLogLayer.with_filter(Targets::new().with_target("ackaudit", Level::DEBUG)))
        .with(terminal.with_filter(filter))
        .init();
}
