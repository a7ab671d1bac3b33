//! Any text, in each format that an audit reads, gives an error or a configuration.
#![no_main]

use std::path::Path;

use ackaudit::audit::{BrokerConfig, Config, Hints, Source};

/// A name for each parser and each framework.
const FILE_NAMES: [&str; 7] = [
    "application.yml",
    "application.properties",
    "appsettings.json",
    "client.conf",
    "client.ini",
    "client.env",
    "client",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut hints = Hints { has_classpath: true, ..Hints::default() };
    hints.environment.insert("JAVA_OPTS".to_owned(), text.to_owned());
    for name in FILE_NAMES {
        let Ok(source) = Source::parse(&Path::new("nonexistent").join(name), text) else {
            continue;
        };
        let sources = [source];
        let _ = Config::load(&sources, &hints).map_err(|error| error.to_string());
        let _ = BrokerConfig::load(&sources).map_err(|error| error.to_string());
    }
});
