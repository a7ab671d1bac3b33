//! Any text, as a service file or as the output of `output.command`, gives an error or a value.
#![no_main]

use std::path::Path;

use ackaudit::service::{parse_file, parse_store_rows};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = parse_file("input.toml", Path::new("/input.toml"), text).map_err(|it| it.to_string());
    for is_aggregate in [false, true] {
        if let Ok(rows) = parse_store_rows(text, is_aggregate) {
            assert_eq!(rows.len(), text.lines().filter(|line| !line.trim().is_empty()).count());
        }
    }
});
