//! Any body of `POST /faults` gives an error or a step.
#![no_main]

use ackaudit::control::FaultRequest;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let _ = FaultRequest::parse(body).map_err(|error| error.to_string());
});
