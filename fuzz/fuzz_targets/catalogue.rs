//! Any text, as a workload or a fault script, gives an error or an entry.
#![no_main]

use ackaudit::catalogue::{Entry, Nemesis, Workload};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Workload::parse("input.toml", text).map_err(|error| error.to_string());
    let _ = Nemesis::parse("input.toml", text).map_err(|error| error.to_string());
});
