//! The configuration of a workload in one trial, and the names that follow from it.

use super::kind::InstanceKind;
use super::settings::TrialSettings;
use crate::catalogue::{Application, Pattern, name_of};
use crate::client::{Library, Settings, Side, Spec};
use crate::history::{Partition, ProcessId};

pub(super) struct Setup {
    pub pattern: Pattern,
    pub application: Application,
    pub library: Library,
    /// librdkafka writes the records, with the workload's producer settings.
    pub has_harness_writer: bool,
    pub settings: TrialSettings,
    /// Whether the main clients run in child processes, because they may crash or be killed.
    pub is_killable: bool,
    /// The number of records to send, unthrottled. Otherwise they are paced until the trial ends.
    pub record_count: Option<u64>,
    pub bootstrap: String,
    pub is_cluster_shared: bool,
    /// The prefix of the trial's client ids and transactional ids.
    pub trial_name: String,
    /// The group has no committed offsets, and the nemesis starts its only member.
    pub is_new_group: bool,
}

pub(super) fn get_group_id(trial_name: &str) -> String {
    format!("{trial_name}-group")
}

impl Setup {
    /// The number of partitions that each topic is created with.
    pub fn get_partition_count(&self) -> Partition {
        self.settings.topic.partitions
    }

    pub fn get_main_kind(&self) -> InstanceKind {
        InstanceKind::get_main(self.pattern)
    }

    /// Whether instances of `kind` use the harness's librdkafka and not the library under test.
    pub fn is_run_by_harness(&self, kind: InstanceKind) -> bool {
        kind.is_harness() || (self.has_harness_writer && kind.is_source())
    }

    pub fn get_results_noun(&self) -> &'static str {
        match self.pattern {
            Pattern::Produce => "acknowledgements",
            Pattern::Consume => "effects",
            _ => "committed transactions",
        }
    }

    pub fn get_client_id_prefix(&self, kind: InstanceKind) -> String {
        format!("{}.{}.", self.trial_name, name_of(&kind))
    }

    /// Returns the process that has `client_id`, if it is one of the application's.
    pub fn identify_process(&self, client_id: &str) -> Option<ProcessId> {
        let suffix = client_id.strip_prefix(&self.trial_name)?.strip_prefix('.')?;
        let (kind, process) = suffix.split_once('.')?;
        let kind: InstanceKind = clap::ValueEnum::from_str(kind, false).ok()?;
        process.parse().ok().filter(|_| !kind.is_harness())
    }

    pub fn get_group_id(&self) -> String {
        get_group_id(&self.trial_name)
    }

    pub fn get_transactional_id(&self, kind: InstanceKind, number: u32) -> Option<String> {
        kind.is_transactional().then(|| format!("{}.{number}", self.trial_name))
    }

    /// Returns the library and the settings for one process of one instance.
    pub fn build_client_spec(
        &self,
        kind: InstanceKind,
        number: u32,
        process: ProcessId,
    ) -> (Library, Spec) {
        let library =
            if self.is_run_by_harness(kind) { Library::Librdkafka } else { self.library.clone() };
        let build_settings = |side: Side| {
            let mut settings = match side {
                _ if kind.is_harness() => build_harness_settings(side, self.is_cluster_shared),
                Side::Producer => self.settings.producer.given.clone(),
                Side::Consumer => self.settings.consumer.given.clone(),
            };
            let mut set = |key: &str, value: String| settings.insert(key.to_owned(), value);
            set("bootstrap.servers", self.bootstrap.clone());
            set("client.id", format!("{}{process}", self.get_client_id_prefix(kind)));
            match (side, self.get_transactional_id(kind, number)) {
                (Side::Producer, Some(id)) => set("transactional.id", id),
                (Side::Consumer, _) if kind.is_group_member() => {
                    set("group.id", self.get_group_id())
                }
                (Side::Consumer, _) if kind == InstanceKind::Control => {
                    set("group.id", format!("{}.control", self.trial_name))
                }
                _ => None,
            };
            if let Some(id) = settings.get_mut("group.instance.id") {
                *id = format!("{id}-{number}");
            }
            settings
        };
        let spec = Spec {
            producer: kind.has_producer().then(|| build_settings(Side::Producer)),
            consumer: kind.has_consumer().then(|| build_settings(Side::Consumer)),
            killable: self.is_killable && kind == self.get_main_kind(),
        };
        (library, spec)
    }
}

/// Returns settings with which a client never loses, duplicates or reorders a record.
fn build_harness_settings(side: Side, is_cluster_shared: bool) -> Settings {
    let chosen: &[_] = match side {
        Side::Producer => {
            &[("enable.idempotence", "true"), ("max.in.flight.requests.per.connection", "1")]
        }
        Side::Consumer => &[("auto.offset.reset", "earliest"), ("enable.auto.commit", "false")],
    };
    let mut settings: Settings =
        chosen.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    // A shared cluster can be too distant for the short timers, and each timeout would cost it
    // another TLS handshake.
    if !is_cluster_shared {
        settings.extend(Library::Librdkafka.short_timers(side, &settings));
    }
    // A broker may require a longer session than the short one, and always accepts the default.
    settings.retain(|key, _| key != "session.timeout.ms" && key != "max.poll.interval.ms");
    settings
}
