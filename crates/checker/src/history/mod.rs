//! What happened in a trial, as a header and a sequence of events, and the files that hold them.

mod compact;
mod edn;
mod error;
mod event;
mod expectations;
mod guarantee;
mod header;
mod input;
mod jsonl;
mod reader;
mod releases;
mod secrets;
mod service;
mod writer;

pub use edn::{export_edn, write_edn};
pub use error::Error;
pub use event::*;
pub use expectations::{Excuse, Expectations};
pub use guarantee::Guarantee;
pub use header::*;
pub use input::{MAX_ENTRIES, MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_NESTING};
pub use jsonl::VERSION;
pub use reader::Reader;
pub use releases::{ReleaseRange, release};
pub use secrets::{REDACTED, is_secret, redact, redact_command};
pub use service::*;
pub use writer::Writer;

fn is_compressed(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension == "zst")
}
