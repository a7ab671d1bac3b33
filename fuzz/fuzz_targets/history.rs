//! Any text, as a history in either format, gives an error or a verdict.
#![no_main]

use std::io::Cursor;

use ackaudit::checker;
use ackaudit::history::Reader;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let reader = Reader::new("input", Cursor::new(text.to_vec()));
    if let Ok((header, verdict)) = reader.and_then(checker::check_reader) {
        checker::judge(&header, &verdict);
    }
});
