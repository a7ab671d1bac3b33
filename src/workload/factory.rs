//! Plans and creates the trials of one workload under one nemesis.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;

use super::cluster_support::check_cluster_support;
use super::kind::InstanceKind;
use super::settings::TrialSettings;
use super::setup::{Setup, get_group_id};
use super::support::{
    PlanningError, check_capabilities, corrupts_transactions, has_harness_writer,
};
use super::system::WorkloadSystem;
use super::{INPUT, OUTPUT};
use crate::catalogue::{ClientName, Nemesis, Pattern, Workload};
use crate::client::Library;
use crate::context::{
    Options, ResourceUsage, SystemFactory, SystemSpec, SystemUnderTest, TrialContext, TrialTopic,
    add_header_settings,
};
use crate::history::{Expectations, Header, Product};

/// How long a wait may take beyond the application's own timers.
const BASE_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a coordinator may take to abort a transaction that has timed out.
const ABORT_TIMEOUT: Duration = Duration::from_secs(5);

/// One producer or consumer, with its wakeup pipes and the wire's sockets for its connections.
const LIBRDKAFKA_USAGE: ResourceUsage =
    ResourceUsage { cpu_weight: 1, file_count: 20, thread_count: 9 };
/// A client in a child process has its own pipes and sockets there.
const CHILD_USAGE: ResourceUsage = ResourceUsage { file_count: 10, ..LIBRDKAFKA_USAGE };
const ADAPTER_USAGE: ResourceUsage =
    ResourceUsage { cpu_weight: 2, file_count: 12, thread_count: 4 };
/// An adapter's client that is to be killed has its own process, which is slow to start.
const PROCESS_USAGE: ResourceUsage =
    ResourceUsage { cpu_weight: 0, file_count: 4, thread_count: 20 };
const JVM_WEIGHT_BESIDE_EMBEDDED_BROKER: u32 = 50;
const JVM_WEIGHT_BESIDE_KAFKA: u32 = 12;
const INTERPRETER_WEIGHT: u32 = 6;

pub struct WorkloadFactory {
    workload: Arc<Workload>,
    nemesis_name: String,
    settings: TrialSettings,
    options: Options,
    is_killable: bool,
    is_new_group: bool,
    spec: SystemSpec,
}

impl WorkloadFactory {
    /// Returns `None` if `workload` does not run under `nemesis` with these `options`.
    pub fn new(
        workload: &Arc<Workload>,
        nemesis: &Nemesis,
        options: &Options,
    ) -> Result<Option<Self>, PlanningError> {
        let pattern = workload.pattern;
        let has_harness_writer = has_harness_writer(workload, &options.library);
        if !nemesis.patterns.contains(&pattern)
            || (has_harness_writer && corrupts_transactions(nemesis))
            || workload.client.is_some_and(|only| only != options.client())
        {
            return Ok(None);
        }
        let settings = match TrialSettings::resolve(workload, nemesis, options) {
            // A missing call explains more than the settings that belong to it.
            Err(error @ PlanningError::Unsupported(_)) => {
                return check_capabilities(workload, nemesis, &options.library).and(Err(error));
            }
            settings => settings?,
        };
        if !nemesis.needs.iter().all(|need| settings.satisfies(*need, workload)) {
            return Ok(None);
        }
        let tests_offset_reset =
            nemesis.starts_new_group() || (pattern.has_group() && nemesis.adds_partitions());
        if tests_offset_reset && !settings.has_offset_reset() {
            return Ok(None);
        }
        check_capabilities(workload, nemesis, &options.library)?;
        if let Some(external) = &options.cluster.external {
            check_cluster_support(&external.description, pattern, &settings, nemesis)?;
        }
        let timeout = get_timeout(pattern, &settings);
        // A fault that is beyond Kafka often leaves a transaction open permanently, so the final
        // read stops waiting soon after the coordinator would have aborted it.
        let transaction_timeout = settings.producer.get_timer("transaction.timeout.ms");
        let abort_time =
            transaction_timeout.filter(|_| nemesis.beyond_kafka && pattern.has_transactions());
        // librdkafka's transactions can hang in a call, or fail an assertion and abort the process.
        let can_abort = pattern.has_transactions()
            && (has_harness_writer || options.client() == ClientName::Librdkafka);
        let is_killable = nemesis.kills_clients() || can_abort;
        let spec = SystemSpec {
            pattern,
            header: build_header(workload, &settings, options),
            timeout,
            final_read_timeout: abort_time.map_or(timeout, |it| it + ABORT_TIMEOUT),
            usage: estimate_usage(workload, is_killable, options),
            is_exclusive: false,
            must_delete_topics: false,
        };
        Ok(Some(Self {
            workload: workload.clone(),
            nemesis_name: nemesis.name.clone(),
            settings,
            options: options.clone(),
            is_killable,
            is_new_group: nemesis.starts_new_group(),
            spec,
        }))
    }
}

#[async_trait]
impl SystemFactory for WorkloadFactory {
    fn get_spec(&self) -> &SystemSpec {
        &self.spec
    }

    fn get_topics(&self, trial_name: &str) -> Vec<TrialTopic> {
        let suffixes: &[&str] = match self.workload.pattern {
            Pattern::Transact => &["-orders", "-inventory"],
            Pattern::Transform => &["-input", "-output"],
            _ => &[""],
        };
        let topics = (0..).zip(suffixes).map(|(topic, suffix)| {
            let name = format!("{trial_name}{suffix}");
            let log = self.settings.topic.describe_topic(&name);
            let is_output = self.spec.header.result == Product::Outputs && OUTPUT == topic;
            TrialTopic { name, is_output, is_fault_target: true, log: Some(log) }
        });
        topics.collect()
    }

    fn get_group(&self, trial_name: &str) -> Option<String> {
        self.workload.pattern.has_group().then(|| get_group_id(trial_name))
    }

    fn get_expectations(&self, kafka_version: &str) -> Expectations {
        let (nemesis, client) = (&self.nemesis_name, self.options.client());
        let mut expectations = match &self.options.library {
            Library::Adapter(adapter) if !client.is_primary() => {
                adapter.expectations.resolve(&self.workload, nemesis, client, kafka_version)
            }
            _ => self.workload.expectations(nemesis, client, kafka_version),
        };
        // With other settings, an expected violation need not occur.
        if !self.options.overrides.flat().is_empty() {
            expectations.may_break.append(&mut expectations.breaks);
        }
        expectations
    }

    async fn create(&self, context: Arc<TrialContext>) -> Result<Arc<dyn SystemUnderTest>> {
        // The group gets the offsets of one that has always been running. A new group would skip
        // what was written before it joined, or look up the start of the log while its members
        // are still joining, which librdkafka can get wrong (see docs/findings.md).
        if let Some(group) = self.get_group(&context.name).filter(|_| !self.is_new_group) {
            let (admin, input) = (context.cluster().admin(), context.topic_name(INPUT));
            admin.start_group_at_zero(&group, input, self.settings.topic.partitions).await?;
        }
        let setup = Setup {
            pattern: self.workload.pattern,
            application: self.workload.application.clone(),
            library: self.options.library.clone(),
            has_harness_writer: has_harness_writer(&self.workload, &self.options.library),
            settings: self.settings.clone(),
            is_killable: self.is_killable,
            is_new_group: self.is_new_group,
            record_count: self.options.records,
            bootstrap: context.cluster().bootstrap(),
            is_cluster_shared: context.cluster().is_shared(),
            trial_name: context.name.clone(),
        };
        Ok(Arc::new(WorkloadSystem::new(setup, context)?))
    }
}

fn build_header(workload: &Workload, settings: &TrialSettings, options: &Options) -> Header {
    let mut header = Header {
        workload: workload.name.clone(),
        workload_description: workload.description.clone(),
        client: options.library.name().to_owned(),
        client_version: options.library.version(),
        result: match workload.pattern {
            Pattern::Consume => Product::Effects,
            Pattern::Transform => Product::Outputs,
            _ => Product::Records,
        },
        ..Header::default()
    };
    for (side, client) in settings.get_used_sides(workload) {
        add_header_settings(&mut header, side.name(), &client.effective, &client.shortened);
        let native =
            client.native.iter().map(|(key, it)| (format!("{}.{key}", side.name()), it.clone()));
        header.native_settings.extend(native);
    }
    settings.topic.add_to_header(&mut header);
    header
}

/// Returns a timeout that outlasts the application's own timers, one after the other.
fn get_timeout(pattern: Pattern, settings: &TrialSettings) -> Duration {
    let group_timers = ["session.timeout.ms", "max.poll.interval.ms"]
        .map(|key| settings.consumer.get_timer(key).filter(|_| pattern.has_group()));
    let timers =
        group_timers.into_iter().chain([settings.producer.get_timer("transaction.timeout.ms")]);
    BASE_TIMEOUT + timers.flatten().sum::<Duration>()
}

fn estimate_usage(workload: &Workload, is_killable: bool, options: &Options) -> ResourceUsage {
    let process_weight = match options.client() {
        ClientName::Java if options.cluster.target.capabilities().is_in_process => {
            JVM_WEIGHT_BESIDE_EMBEDDED_BROKER
        }
        ClientName::Java => JVM_WEIGHT_BESIDE_KAFKA,
        ClientName::KafkaGo | ClientName::Sarama | ClientName::FranzGo => 0,
        _ => INTERPRETER_WEIGHT,
    };
    let has_harness_writer = has_harness_writer(workload, &options.library);
    let estimate_instance = |kind: InstanceKind| {
        let client_count = u32::from(kind.has_producer()) + u32::from(kind.has_consumer());
        let is_child = is_killable && kind == InstanceKind::get_main(workload.pattern);
        let is_librdkafka = options.client() == ClientName::Librdkafka
            || kind.is_harness()
            || (has_harness_writer && kind.is_source());
        if is_librdkafka {
            return if is_child { CHILD_USAGE } else { LIBRDKAFKA_USAGE } * client_count;
        }
        let has_own_process = is_child || !options.library.has_capability("multiple_clients");
        let process = ResourceUsage { cpu_weight: process_weight, ..PROCESS_USAGE };
        ADAPTER_USAGE * client_count + process * u32::from(has_own_process)
    };
    let kinds = InstanceKind::list_initial(workload.pattern, &workload.application);
    kinds.into_iter().map(estimate_instance).sum()
}
