//! Decides which trials run, before anything is started.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::capacity::Capacity;
use crate::catalogue::{Error, Nemesis, Result, Workload};
use crate::cluster::Spec;
use crate::context::{Options, Shard, SystemFactory, add_header_settings};
use crate::history::{Header, Settings};
use crate::workload::WorkloadFactory;

/// Keeps topic names within Kafka's limit.
const MAX_NAME_PART_LENGTH: usize = 40;

/// Under the `consumer` group protocol the session timers are broker settings.
const CONSUMER_PROTOCOL_TIMERS: [(&str, &str); 4] = [
    ("group.consumer.session.timeout.ms", "1500"),
    ("group.consumer.min.session.timeout.ms", "1000"),
    ("group.consumer.heartbeat.interval.ms", "200"),
    ("group.consumer.min.heartbeat.interval.ms", "100"),
];

/// A nemesis, and the systems to test under it.
pub struct Pairing {
    pub nemesis: Nemesis,
    pub factories: Vec<Arc<dyn SystemFactory>>,
}

/// One trial that is going to run.
#[derive(Clone)]
pub struct Planned {
    /// Complete except for the fields that depend on the running cluster.
    pub header: Header,
    /// Unique to the trial, and the start of the names of its resources.
    pub(super) name: String,
    /// From 0.
    pub repeat: u32,
    pub(super) factory: Arc<dyn SystemFactory>,
}

impl Planned {
    fn list_topics(&self) -> Vec<String> {
        let topics = self.factory.get_topics(&self.name).into_iter();
        topics.filter_map(|topic| Some(topic.log?.name)).collect()
    }

    /// Describes each resource that the trial creates on its cluster.
    pub fn list_resources(&self) -> Vec<String> {
        let topics = self.list_topics().into_iter().map(|name| format!("topic {name}"));
        let group = self.factory.get_group(&self.name).map(|id| format!("group {id}"));
        let others = format!("any other groups and transactional ids: {}*", self.name);
        topics.chain(group).chain([others]).collect()
    }
}

/// Trials that run together under one execution of a nemesis.
#[derive(Clone)]
pub(super) struct Round {
    pub nemesis: Arc<Nemesis>,
    pub seed: u64,
    pub trials: Vec<Planned>,
}

impl Round {
    /// Whether other rounds can use its cluster at the same time.
    pub fn can_share_cluster(&self) -> bool {
        !self.nemesis.is_simultaneous() && !self.is_exclusive()
    }

    pub fn is_exclusive(&self) -> bool {
        self.trials.iter().any(|trial| trial.factory.get_spec().is_exclusive)
    }
}

pub struct Plan {
    pub(super) options: Options,
    pub(super) rounds: Vec<Round>,
}

impl Plan {
    /// Pairs each of `workloads` with each of `nemeses` that applies to it. `get_rerun_command`
    /// returns the command that runs one pair with one seed.
    pub fn new(
        workloads: Vec<Workload>,
        nemeses: Vec<Nemesis>,
        mut options: Options,
        get_rerun_command: impl Fn(&Workload, &Nemesis, u64) -> String,
    ) -> Result<Self> {
        options.apply_cluster_overrides()?;
        let workloads: Vec<_> = workloads.into_iter().map(Arc::new).collect();
        let mut pairings = Vec::new();
        for nemesis in &nemeses {
            let mut factories: Vec<Arc<dyn SystemFactory>> = Vec::new();
            for workload in &workloads {
                if let Some(factory) = WorkloadFactory::new(workload, nemesis, &options)? {
                    factories.push(Arc::new(factory));
                }
            }
            pairings.push(Pairing { nemesis: nemesis.clone(), factories });
        }
        Self::with_systems(pairings, options, |header| {
            let workload = workloads.iter().find(|it| it.name == header.workload);
            let nemesis = nemeses.iter().find(|it| it.name == header.nemesis);
            let (workload, nemesis) = workload.zip(nemesis).expect("the header names a pairing");
            get_rerun_command(workload, nemesis, header.seed)
        })
    }

    /// Plans one trial for each factory and repeat. `get_rerun_command` returns the command that
    /// runs the trial with a given header.
    pub fn with_systems(
        mut pairings: Vec<Pairing>,
        mut options: Options,
        get_rerun_command: impl Fn(&Header) -> String,
    ) -> Result<Self> {
        options.apply_cluster_overrides()?;
        pairings.retain(|pairing| !pairing.factories.is_empty());
        pairings.iter().try_for_each(|pairing| check_capabilities(&pairing.nemesis, &options))?;
        let mut specs = pairings.iter().flat_map(|it| &it.factories).map(|it| it.get_spec());
        if options.cluster.external.is_none()
            && specs.any(|spec| uses_consumer_protocol(&spec.header.settings))
        {
            for (key, value) in CONSUMER_PROTOCOL_TIMERS {
                options.cluster.broker.entry(key.to_owned()).or_insert_with(|| value.to_owned());
            }
        }

        let mut rounds = Vec::new();
        for repeat in 0..options.repeat {
            let seed = options.seed.wrapping_add(repeat.into());
            for Pairing { nemesis, factories } in &pairings {
                let trials = factories.iter().map(|factory| {
                    let mut header = Header { seed, ..build_header(&**factory, nemesis, &options) };
                    header.rerun = get_rerun_command(&header);
                    let name = generate_trial_name(&header, &options.cluster);
                    Planned { header, name, repeat, factory: factory.clone() }
                });
                let nemesis = Arc::new(nemesis.clone());
                rounds.push(Round { nemesis, seed, trials: trials.collect() });
            }
        }
        if let Some(Shard { index, count }) = options.shard {
            rounds = rounds.into_iter().skip(index - 1).step_by(count).collect();
        }
        check_topic_names(&rounds, &options.cluster)?;
        Capacity::detect(&options).check_limits(&rounds)?;
        Ok(Self { options, rounds })
    }

    /// Keeps only the trials for which `predicate` holds.
    pub fn retain(&mut self, predicate: impl Fn(&Planned) -> bool) {
        self.rounds.iter_mut().for_each(|round| round.trials.retain(&predicate));
        self.rounds.retain(|round| !round.trials.is_empty());
    }

    pub fn cluster(&self) -> &Spec {
        &self.options.cluster
    }

    pub fn trials(&self) -> impl Iterator<Item = &Planned> {
        self.rounds.iter().flat_map(|round| &round.trials)
    }

    /// Whether the histories may be long enough to be worth compressing.
    pub fn is_long(&self) -> bool {
        self.options.records.is_some() || self.options.duration.is_some()
    }
}

fn uses_consumer_protocol(settings: &Settings) -> bool {
    settings.get("consumer.group.protocol").is_some_and(|protocol| protocol == "consumer")
}

fn check_capabilities(nemesis: &Nemesis, options: &Options) -> Result<()> {
    if nemesis.upgrades_nodes() && options.cluster.upgrade_image.is_none() {
        let cause = "it needs --target docker, and the new image in --upgrade-image";
        return Err(Error::at(format!("--nemesis {}", nemesis.name), cause));
    }
    let target = options.cluster.target;
    let cause = if !nemesis.is_supported_by(target) {
        format!("it needs control of the brokers, which --target {target} does not have")
    } else if nemesis.needs_operator() && target.capabilities().is_in_process {
        "it needs a cluster that you can operate, such as that of --target external".to_owned()
    } else if nemesis.needs_operator() && options.records.is_some() {
        "it sends for the whole of --duration, so it cannot take --records".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::at(format!("--nemesis {}", nemesis.name), cause))
}

fn generate_trial_name(header: &Header, cluster: &Spec) -> String {
    let [workload, nemesis] = [&header.workload, &header.nemesis].map(|name| -> String {
        let characters = name.chars().take(MAX_NAME_PART_LENGTH);
        characters.map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).collect()
    });
    format!("{}{workload}-{nemesis}-{:08x}", cluster.get_name_prefix(), fastrand::u32(..))
}

/// A service can have fixed topic names, which on a shared cluster may be those of real topics.
fn check_topic_names(rounds: &[Round], cluster: &Spec) -> Result<()> {
    let prefix = cluster.get_name_prefix();
    for trial in rounds.iter().flat_map(|it| &it.trials).filter(|_| cluster.external.is_some()) {
        if let Some(name) = trial.list_topics().iter().find(|name| !name.starts_with(&prefix)) {
            let cause = format!(
                "--target external creates only topics with the run's prefix, and not {name:?}; \
                 use ${{ACKAUDIT_INPUT}}, ${{ACKAUDIT_OUTPUT}} and ${{ACKAUDIT_DEAD_LETTER}}"
            );
            return Err(Error::at(&trial.header.workload, cause));
        }
    }
    Ok(())
}

/// Adds the fields of the nemesis and the cluster to the header of `factory`'s system.
fn build_header(factory: &dyn SystemFactory, nemesis: &Nemesis, options: &Options) -> Header {
    let spec = factory.get_spec();
    let mut header = Header {
        pattern: spec.pattern.to_string(),
        nemesis: nemesis.name.clone(),
        nemesis_description: nemesis.description.clone(),
        beyond_kafka: nemesis.beyond_kafka,
        target: options.cluster.target.to_string(),
        coverage: options.coverage.clone(),
        image: options.cluster.get_image(),
        defect: options.cluster.defect.map(|defect| defect.name().to_owned()),
        overrides: options.overrides.flat(),
        ..spec.header.clone()
    };
    let mut broker = options.cluster.broker_settings();
    let timers = CONSUMER_PROTOCOL_TIMERS.map(|(key, _)| key.to_owned());
    broker.shortened.extend(timers.into_iter().filter(|key| {
        broker.settings.contains_key(key) && !options.overrides.broker.contains_key(key)
    }));
    add_header_settings(&mut header, "broker", &broker.settings, &broker.shortened);
    add_header_settings(&mut header, "feature", options.cluster.get_features(), &BTreeSet::new());
    header
}
