//! A nemesis: a fault script, and the workloads that it applies to.

use std::collections::BTreeSet;
use std::ops::Not;
use std::time::Duration;

use clap::ValueEnum;
use serde::Serialize;

use super::error::Result;
use super::step::{
    ClientFault, ClusterFault, Fault, ScriptParser, Scripted, ServiceStep, Step, Wait,
};
use super::table::{Table, Value};
use super::workload::Pattern;
use crate::cluster::Target;

#[derive(Clone, Debug, PartialEq)]
pub struct Nemesis {
    pub name: String,
    pub description: String,
    pub patterns: BTreeSet<Pattern>,
    /// It applies only to workloads that have all of these.
    pub needs: BTreeSet<Need>,
    /// Kafka never claims to survive it, so no promise covers it.
    pub beyond_kafka: bool,
    /// How long a step, the healing or the final read may take, where the default does not suit.
    pub deadline: Option<Duration>,
    pub steps: Vec<Scripted>,
}

/// Something that a workload must have for a fault to mean anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    /// acks=1 or acks=all.
    Acknowledgements,
    /// acks=all with a minimum ISR of two or more, so that a lone leader refuses writes.
    MinIsr,
    /// Two or more replicas.
    Followers,
    /// A replica on every broker.
    ThreeReplicas,
    /// Keyed records and a live reader, or a consumer group.
    KeyedReader,
    /// Some transactions that are aborted on purpose.
    Aborts,
    /// A producer with sequence numbers.
    Idempotence,
    /// A consumer that continues when its position is out of range.
    OffsetReset,
}

/// The serialised form of a [`Nemesis`].
#[derive(Serialize)]
struct NemesisFile<'a> {
    name: &'a str,
    description: &'a str,
    patterns: &'a BTreeSet<Pattern>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    needs: &'a BTreeSet<Need>,
    #[serde(skip_serializing_if = "Not::not")]
    beyond_kafka: bool,
    #[serde(with = "humantime_serde")]
    deadline: Option<Duration>,
    step: Vec<StepTable<'a>>,
}

#[derive(Serialize)]
struct StepTable<'a> {
    #[serde(flatten)]
    step: &'a Step,
    patterns: Option<&'a BTreeSet<Pattern>>,
}

impl Nemesis {
    /// Returns the text of a nemesis file that parses to this value.
    pub fn to_toml(&self) -> String {
        let steps = self.steps.iter().map(|Scripted { step, patterns }| StepTable {
            step,
            patterns: (*patterns != self.patterns && !step.is_cluster_wide()).then_some(patterns),
        });
        let file = NemesisFile {
            name: &self.name,
            description: &self.description,
            patterns: &self.patterns,
            needs: &self.needs,
            beyond_kafka: self.beyond_kafka,
            deadline: self.deadline,
            step: steps.collect(),
        };
        toml::to_string(&file).expect("every step that can be parsed can be serialised")
    }

    fn has_step(&self, predicate: impl Fn(&Step) -> bool) -> bool {
        self.steps.iter().any(|scripted| predicate(&scripted.step))
    }

    fn has_client_fault(&self, predicate: impl Fn(&ClientFault) -> bool) -> bool {
        self.has_step(|step| matches!(step, Step::Fault(Fault::Client(it)) if predicate(it)))
    }

    pub fn has_service_step(&self, step: &ServiceStep) -> bool {
        self.has_client_fault(|fault| matches!(fault, ClientFault::Service(it) if it == step))
    }

    /// Whether it affects every client of the cluster.
    pub fn touches_cluster(&self) -> bool {
        self.has_step(Step::is_cluster_wide)
    }

    pub fn destroys_data(&self) -> bool {
        use ClusterFault::{DropUnflushed, Wipe};
        self.has_step(|it| matches!(it, Step::Fault(Fault::Cluster(Wipe { .. } | DropUnflushed))))
    }

    /// Whether it needs `--upgrade-image`.
    pub fn upgrades_nodes(&self) -> bool {
        self.has_step(|it| matches!(it, Step::Fault(Fault::Cluster(ClusterFault::Upgrade { .. }))))
    }

    /// Whether it waits for an operator to cause the faults.
    pub fn needs_operator(&self) -> bool {
        self.has_step(|step| matches!(step, Step::Wait(Wait::Observe { .. })))
    }

    /// Whether all its trials must run at the same time.
    pub fn is_simultaneous(&self) -> bool {
        self.touches_cluster() || self.needs_operator()
    }

    /// Whether `target` has every kind of fault that it needs.
    pub fn is_supported_by(&self, target: Target) -> bool {
        let mut kinds = self.steps.iter().flat_map(|scripted| scripted.step.get_fault_kinds());
        kinds.all(|kind| target.capabilities().supports(*kind))
    }

    pub fn kills_clients(&self) -> bool {
        self.starts_new_group()
            || self.has_client_fault(|fault| matches!(fault, ClientFault::Crash { .. }))
    }

    /// Whether the consumer group starts without committed offsets.
    pub fn starts_new_group(&self) -> bool {
        self.has_service_step(&ServiceStep::CrashBeforeFirstCommit)
    }

    pub fn holds_writes(&self) -> bool {
        self.has_client_fault(|it| {
            matches!(
                it,
                ClientFault::HoldWrites
                    | ClientFault::HoldFirstWrites
                    | ClientFault::LoseAckAndHold
            )
        })
    }

    /// Whether clients may have to time out on an unresponsive broker and find another. A script
    /// that holds writes on the wire requires them to wait instead.
    pub fn needs_failover(&self) -> bool {
        self.touches_cluster() && !self.holds_writes()
    }

    /// Whether it keeps a transaction open that its producer must still be able to end.
    pub fn holds_transactions(&self) -> bool {
        self.has_client_fault(|fault| matches!(fault, ClientFault::Stop { .. }))
    }

    pub fn adds_partitions(&self) -> bool {
        self.has_client_fault(|fault| matches!(fault, ClientFault::AddPartitions { .. }))
    }

    /// Whether clients must learn of a change that no error response tells them about.
    pub fn needs_metadata_refresh(&self) -> bool {
        self.adds_partitions() || self.has_client_fault(|fault| *fault == ClientFault::WithholdAck)
    }

    pub fn is_random(&self) -> bool {
        self.has_step(|step| matches!(step, Step::Chaos { .. }))
    }
}

pub(super) fn parse(default_name: String, mut file: Table<'_>) -> Result<Nemesis> {
    let patterns = file.optional("patterns", |all| all.list(Value::choice))?;
    let patterns = patterns.unwrap_or_else(|| Pattern::value_variants().iter().copied().collect());
    let mut parser = ScriptParser::new(&patterns);
    let steps = super::parameters::read_step_tables(&mut file)?;
    let nemesis = Nemesis {
        name: file.optional("name", Value::string)?.unwrap_or(default_name),
        description: file.required("description", Value::string)?,
        needs: file.or_default("needs", |all| all.list(Value::choice))?,
        beyond_kafka: file.or_default("beyond_kafka", Value::boolean)?,
        deadline: file.optional("deadline", Value::duration)?,
        steps: steps.into_iter().map(|table| parser.parse(table)).collect::<Result<_>>()?,
        patterns: patterns.clone(),
    };
    file.finish().map(|()| nemesis)
}
