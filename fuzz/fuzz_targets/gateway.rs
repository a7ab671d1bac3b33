//! Any bytes, as connection settings or as a request, are accepted or refused. The guard passes
//! no request that names a topic outside its prefix.
#![no_main]

use ackaudit::wire::Request;
use ackaudit_gateway::{ConnectionConfig, Guard, Property, Scope, parse_jaas_options};
use bytes::Bytes;

const PREFIX: &str = "a";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(request) = Request::parse(1, Bytes::copy_from_slice(data))
        && Guard::new(Scope::Prefix(PREFIX.to_owned())).check(&request).is_ok()
    {
        assert!(request.list_topics().iter().all(|topic| topic.starts_with(PREFIX)));
    }
    let Ok(text) = str::from_utf8(data) else { return };
    let _ = parse_jaas_options(text);
    // These keys name no file.
    let properties = [("security.protocol", "SSL"), ("ssl.ca.pem", text)]
        .map(|(key, value)| Property { key: key.into(), value: value.into(), location: "".into() });
    let _ = ConnectionConfig::load(Some(text), &properties);
});
