//! The client libraries that workloads can run on.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::log::create_log_handler;
use super::settings::{IDENTITY, normal_value};
use super::{
    Adapter, Client, OnDelivery, Rejected, Result, Settings, Side, Spec, child, java, librdkafka,
    timers,
};
use crate::catalogue::ClientName;

#[derive(Clone, Debug)]
pub enum Library {
    /// The librdkafka that is linked into this program.
    Librdkafka,
    /// The last clone to be dropped ends the adapter's processes.
    Adapter(Arc<Adapter>),
}

impl From<Adapter> for Library {
    fn from(adapter: Adapter) -> Self {
        Library::Adapter(Arc::new(adapter))
    }
}

impl Library {
    /// Kafka's Java client from `classpath`: jars, directories of jars or `directory/*`. This runs
    /// `javac` and starts a JVM.
    pub fn java(classpath: &str) -> anyhow::Result<Library> {
        java::launch_adapter(classpath).map(Library::from)
    }

    /// The library behind the adapter that a shell `command` starts.
    pub fn from_command(command: &str) -> anyhow::Result<Library> {
        Adapter::launch_command(command).map(Library::from)
    }

    pub fn get_client(&self) -> ClientName {
        match self {
            Library::Librdkafka => ClientName::Librdkafka,
            Library::Adapter(adapter) => adapter.client,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Library::Librdkafka => "librdkafka",
            Library::Adapter(adapter) => &adapter.handshake.library,
        }
    }

    pub fn version(&self) -> String {
        match self {
            Library::Librdkafka => rdkafka::util::get_rdkafka_version().1,
            Library::Adapter(adapter) => adapter.handshake.version.clone(),
        }
    }

    /// Whether it has the optional call or feature `name`, as docs/adapters.md lists them.
    pub fn has_capability(&self, name: &str) -> bool {
        match self {
            Library::Librdkafka => true,
            Library::Adapter(adapter) => adapter.has_capability(name),
        }
    }

    pub fn start(&self, spec: &Spec, on_delivery: OnDelivery) -> Result<Box<dyn Client>> {
        let normal = |side, settings: &Option<Settings>| {
            settings.as_ref().map(|settings| self.normal(side, settings))
        };
        let spec = Spec {
            producer: normal(Side::Producer, &spec.producer),
            consumer: normal(Side::Consumer, &spec.consumer),
            killable: spec.killable,
        };
        match self {
            Library::Librdkafka if spec.killable => child::start_librdkafka(spec, on_delivery),
            Library::Librdkafka => librdkafka::start(&spec, on_delivery, create_log_handler(&spec)),
            Library::Adapter(adapter) => adapter.start(spec, on_delivery),
        }
    }

    /// The one name for a setting that has several, so that an override replaces it.
    pub fn canonical<'a>(&self, _side: Side, key: &'a str) -> &'a str {
        match self {
            Library::Librdkafka => librdkafka::canonical(key),
            Library::Adapter(_) => key,
        }
    }

    /// Whether the library has a setting of this name.
    pub fn knows(&self, side: Side, key: &str) -> bool {
        let key = self.canonical(side, key);
        self.names(side).iter().any(|name| name == key)
    }

    /// The canonical name of each of the library's settings.
    pub fn names(&self, side: Side) -> &[String] {
        match self {
            Library::Librdkafka => librdkafka::names(),
            Library::Adapter(adapter) => adapter.get_setting_names(side),
        }
    }

    /// Has the library check `given`, contacting nothing. Returns it under canonical names, with
    /// the value that the library would really use for every setting that bears on delivery.
    pub fn effective(
        &self,
        side: Side,
        given: &Settings,
    ) -> std::result::Result<Settings, Rejected> {
        let spellings = self.spellings(side, given)?;
        let mut effective = self.normal(side, given);
        let probe = build_probe(effective.clone());
        let used = match self {
            Library::Librdkafka => librdkafka::used(side, probe),
            Library::Adapter(adapter) => adapter.check_settings(side, probe).map(|it| it.effective),
        };
        let used = used.map_err(|rejected| Rejected {
            key: rejected
                .key
                .and_then(|key| spellings.get(key.as_str()).map(|&given| given.to_owned())),
            ..rejected
        })?;
        let broker_runs_sessions = timers::broker_runs_sessions(&effective);
        for (key, value) in used {
            let applies = match key.as_str() {
                "transactional.id" => false,
                "transaction.timeout.ms" => effective.contains_key("transactional.id"),
                "session.timeout.ms" | "heartbeat.interval.ms" => !broker_runs_sessions,
                _ => true,
            };
            if applies {
                let value = normal_value(&key, &value);
                effective.insert(key, value);
            }
        }
        Ok(effective)
    }

    /// Returns each setting of `given`, which must be valid, in the library's own spelling.
    pub fn get_native_settings(&self, side: Side, given: &Settings) -> Settings {
        let given = self.normal(side, given);
        let mut native = match self {
            Library::Librdkafka => Settings::new(),
            Library::Adapter(adapter) => {
                adapter.check_settings(side, build_probe(given.clone())).unwrap_or_default().native
            }
        };
        let spell = |(key, value): (String, String)| {
            let spelling = native.remove(&key).unwrap_or_else(|| format!("{key}={value}"));
            (key, spelling)
        };
        given.into_iter().map(spell).collect()
    }

    /// Timers that let a client keep pace with the shortened ones of the test cluster. None of
    /// them is in `chosen` or conflicts with it, so `chosen` must hold any `transactional.id`.
    pub fn short_timers(&self, side: Side, chosen: &Settings) -> Settings {
        let mut short = timers::short(self.timers(), side, &self.normal(side, chosen));
        if let Library::Adapter(adapter) = self {
            for (key, milliseconds) in adapter.handshake.timers.get(&side).into_iter().flatten() {
                match milliseconds.filter(|_| !chosen.contains_key(key)) {
                    Some(milliseconds) => short.insert(key.clone(), milliseconds.to_string()),
                    None => short.remove(key),
                };
            }
        }
        short.retain(|key, _| self.knows(side, key));
        short
    }

    /// Those of the short timers that make a client give up on a slow request.
    pub fn request_timers(&self) -> &'static [&'static str] {
        self.timers().on_requests
    }

    /// Those of the short timers that make a client notice a change of leaders or partitions.
    pub fn metadata_timers(&self) -> &'static [&'static str] {
        self.timers().on_metadata
    }

    fn timers(&self) -> &'static timers::Table {
        match self {
            Library::Librdkafka => &timers::LIBRDKAFKA,
            Library::Adapter(_) => &timers::ADAPTER,
        }
    }

    fn normal(&self, side: Side, settings: &Settings) -> Settings {
        let normal = |(key, value): (&String, &String)| {
            let key = self.canonical(side, key);
            (key.to_owned(), normal_value(key, value))
        };
        settings.iter().map(normal).collect()
    }

    /// Maps canonical names back to those given, refusing a setting that has two values.
    fn spellings<'a>(
        &self,
        side: Side,
        given: &'a Settings,
    ) -> std::result::Result<BTreeMap<&'a str, &'a str>, Rejected> {
        let mut spellings = BTreeMap::new();
        for (key, value) in given {
            let canonical = self.canonical(side, key);
            if let Some(other) = spellings.insert(canonical, key.as_str())
                && normal_value(canonical, &given[other]) != normal_value(canonical, value)
            {
                let cause = format!("`{other}` and `{key}` are one setting, with two values");
                return Err(Rejected::at(key, cause));
            }
        }
        Ok(spellings)
    }
}

/// Removes what differs between trials from `settings`, so that the library's answer can be cached.
fn build_probe(mut settings: Settings) -> Settings {
    settings.retain(|key, _| !IDENTITY.contains(&key.as_str()));
    settings.entry("transactional.id".to_owned()).and_modify(|id| *id = "probe".to_owned());
    settings
}

#[cfg(test)]
mod tests;
