//! Describes the trials of a service under one nemesis, and creates the service for each.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;

use super::layout::{INPUT_TOPIC, Layout};
use super::{Definition, Service, SharedService};
use crate::catalogue::{self, Layer, Nemesis, Pattern, ServiceStep, Setting};
use crate::cluster::NewTopic;
use crate::context::{
    Options, ResourceUsage, SystemFactory, SystemSpec, SystemUnderTest, TopicSettings,
    TrialContext, TrialTopic,
};
use crate::history::{Expectations, Guarantee, Header, Product, ServiceHeader, TopicId};

const WAIT_TIMEOUT: Duration = Duration::from_secs(120);
const FINAL_READ_TIMEOUT: Duration = Duration::from_secs(30);
const MIN_PARTITIONS: u32 = 3;
/// `rebalance` adds this many instances, and each must get a partition.
const ADDED_INSTANCES: u32 = 2;
const INSTANCE_USAGE: ResourceUsage =
    ResourceUsage { cpu_weight: 20, file_count: 100, thread_count: 100 };

pub(super) struct ServiceFactory {
    shared: Arc<SharedService>,
    nemesis: Arc<Nemesis>,
    topic_settings: TopicSettings,
    spec: SystemSpec,
}

impl ServiceFactory {
    pub fn new(
        shared: Arc<SharedService>,
        nemesis: Nemesis,
        options: &Options,
    ) -> catalogue::Result<Self> {
        let definition = &shared.definition;
        let topic_settings =
            TopicSettings::resolve(&get_default_topic_settings(definition), options)?;
        let layout = Layout::new(definition, "");
        let service = ServiceHeader {
            id: definition.compute_id(),
            has_http_input: definition.has_http_input(),
            has_store: definition.output.command.is_some(),
            is_aggregate: definition.output.count.is_some(),
            outputs_per_input: definition.output.outputs_per_input,
            dead_letter_topic: definition
                .output
                .dead_letter_topic
                .as_ref()
                .map(|_| layout.dead_letter_topic),
            untested_nemeses: shared.profile.lock().untested_nemeses.clone(),
        };
        let mut header = Header {
            workload: definition.name.clone(),
            workload_description: "A user's service".to_owned(),
            client: "exec".to_owned(),
            result: Product::Outputs,
            service: Some(service),
            ..Header::default()
        };
        topic_settings.add_to_header(&mut header);
        let other_names = Layout::new(definition, "other").topic_names;
        let spec = SystemSpec {
            pattern: Pattern::Exec,
            header,
            timeout: WAIT_TIMEOUT.max(definition.startup_timeout),
            final_read_timeout: FINAL_READ_TIMEOUT,
            usage: INSTANCE_USAGE * definition.instances,
            is_exclusive: true,
            must_delete_topics: layout.topic_names.iter().any(|name| other_names.contains(name)),
        };
        Ok(Self { shared, nemesis: Arc::new(nemesis), topic_settings, spec })
    }
}

fn get_default_topic_settings(definition: &Definition) -> Layer {
    let partitions = MIN_PARTITIONS.max(definition.instances + ADDED_INSTANCES);
    [("partitions", partitions), ("replicas", 3), ("min.insync.replicas", 2)]
        .map(|(key, value)| {
            (key.to_owned(), Setting { value: value.to_string(), place: definition.name.clone() })
        })
        .into()
}

#[async_trait]
impl SystemFactory for ServiceFactory {
    fn get_spec(&self) -> &SystemSpec {
        &self.spec
    }

    /// The input has another leader than the output, so that input still flows when the output's
    /// leader fails. Where no leader fails, the output's partitions have different ones, so that
    /// writes to one can be held while later writes to the others overtake them.
    fn get_topics(&self, trial_name: &str) -> Vec<TrialTopic> {
        let layout = Layout::new(&self.shared.definition, trial_name);
        let describe_topic = |(id, name): (TopicId, String)| {
            let has_log = id != INPUT_TOPIC || !self.shared.definition.has_http_input();
            let log = NewTopic {
                leader_index: usize::from(id == INPUT_TOPIC),
                spreads_leaders: id != INPUT_TOPIC && !self.nemesis.touches_cluster(),
                ..self.topic_settings.describe_topic(&name)
            };
            let is_output = layout.output_topic == Some(id);
            let is_fault_target =
                is_output || layout.output_topic.is_none() && id == INPUT_TOPIC && has_log;
            TrialTopic { name, is_output, is_fault_target, log: has_log.then_some(log) }
        };
        (0..).zip(layout.topic_names.clone()).map(describe_topic).collect()
    }

    fn get_group(&self, trial_name: &str) -> Option<String> {
        let definition = &self.shared.definition;
        (!definition.has_http_input())
            .then(|| Layout::new(definition, trial_name).get_group().to_owned())
    }

    /// Only a trial that aborts inputs can test `isolated`.
    fn get_expectations(&self, _kafka_version: &str) -> Expectations {
        let aborts_input = self.nemesis.has_service_step(&ServiceStep::AbortInput);
        let required = self.shared.definition.require.iter().copied();
        let promises: BTreeSet<_> =
            required.filter(|it| aborts_input || *it != Guarantee::Isolated).collect();
        Expectations { promises, ..Expectations::default() }
    }

    async fn create(&self, context: Arc<TrialContext>) -> Result<Arc<dyn SystemUnderTest>> {
        Ok(Service::create(self.shared.clone(), self.nemesis.clone(), context).await?)
    }
}
