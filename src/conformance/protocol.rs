//! Checks of the calls that need no client.

use anyhow::{Context, Result, bail, ensure};

use super::fixture::{Fixture, TIMEOUT, ensure_equal};
use crate::client::{Settings, Side};

/// For each side, the capability that implies it, and the settings that decide which faults apply.
const REQUIRED_SETTINGS: [(Side, &str, &[&str]); 2] = [
    (Side::Producer, "send", &["acks", "enable.idempotence"]),
    (Side::Consumer, "subscribe", &["enable.auto.commit", "session.timeout.ms"]),
];

pub fn check_unknown_setting(fixture: &Fixture) -> Result<()> {
    for side in Side::BOTH {
        let settings = Settings::from([("no.such.setting".to_owned(), "1".to_owned())]);
        match fixture.adapter.query_settings(side, &settings) {
            Ok(_) => bail!("`check` accepted no.such.setting for the {}", side.name()),
            Err(error) if error.is_adapter_failure => return Err(error.into()),
            Err(_) => {}
        }
    }
    Ok(())
}

pub fn check_effective_settings(fixture: &Fixture) -> Result<()> {
    for (side, capability, keys) in REQUIRED_SETTINGS {
        if !fixture.adapter.has_capability(capability) {
            continue;
        }
        let defaults = fixture.adapter.query_settings(side, &Settings::new())?.effective;
        for key in keys {
            ensure!(defaults.contains_key(*key), "`check` does not report the default of {key}");
        }
        let timers = fixture.library.short_timers(side, &Settings::new());
        let checked = fixture.adapter.query_settings(side, &timers);
        for (key, value) in checked.context("`check` refused the short timers")?.effective {
            ensure_equal(&key, &value, timers.get(&key).unwrap_or(&value))?;
        }
    }
    Ok(())
}

pub fn check_exit(fixture: &Fixture) -> Result<()> {
    Ok(fixture.adapter.verify_exit(TIMEOUT)?)
}
