//! The steps of a fault script. Each one serialises to the table that `parse` reads it from.

mod parse;
mod request;
mod service;

use std::collections::BTreeSet;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Serialize, Serializer};

pub(super) use self::parse::ScriptParser;
pub use self::parse::parse_step;
pub use self::request::{Api, ErrorCode};
pub use self::service::{RequestPoint, ServiceStep};
use super::workload::Pattern::{self, Consume, Exec, Mix, Produce, Transact, Transform};
use crate::cluster::{FaultKind, Role};
use crate::history::{Decision, NodeId};

/// A step, and the workload patterns that it applies to.
#[derive(Clone, Debug, PartialEq)]
pub struct Scripted {
    pub step: Step,
    pub patterns: BTreeSet<Pattern>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Step {
    /// Stands for random steps that last `duration`, or `--duration` if that is given.
    Chaos {
        #[serde(with = "humantime_serde")]
        duration: Duration,
    },
    /// Leaves the cluster as it is for `duration`.
    Sleep {
        #[serde(with = "humantime_serde")]
        duration: Duration,
    },
    #[serde(untagged)]
    Wait(Wait),
    #[serde(untagged)]
    Fault(Fault),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Fault {
    Cluster(ClusterFault),
    Wire(WireFault),
    Client(ClientFault),
}

/// A fault on nodes, links or disks, or the inverse of one. It affects every trial on the cluster.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum ClusterFault {
    Pause {
        nodes: Vec<Node>,
    },
    Resume {
        nodes: Vec<Node>,
    },
    Kill {
        nodes: Vec<Node>,
    },
    Restart {
        nodes: Vec<Node>,
    },
    Wipe {
        nodes: Vec<Node>,
    },
    Isolate {
        nodes: Vec<Node>,
    },
    Cut {
        nodes: Vec<Node>,
        from: Vec<Node>,
    },
    Heal,
    MarkDisks,
    DropUnflushed,
    /// SIGTERM, which makes a broker hand over its partitions before it exits.
    ShutDown {
        nodes: Vec<Node>,
    },
    /// Starts stopped nodes on the run's upgrade image.
    Upgrade {
        nodes: Vec<Node>,
    },
    /// Waits until every broker is unfenced, and every ISR on the cluster is full.
    WaitHealthy,
    MoveLeader {
        to: Node,
    },
    /// The first of `replicas` becomes the preferred leader.
    Reassign {
        replicas: Vec<Node>,
    },
    /// Delays each request of each client by `latency`, until `Heal`.
    SlowNetwork {
        #[serde(with = "humantime_serde")]
        latency: Duration,
    },
}

/// A fault on requests of the system under test.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WireFault {
    #[serde(flatten)]
    pub action: WireAction,
    #[serde(flatten)]
    pub trigger: Trigger,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum WireAction {
    /// Closes the connection before the request reaches the broker.
    LoseRequest,
    /// Closes the connection after the broker has responded.
    LoseResponse,
    DelayRequest {
        #[serde(with = "humantime_serde")]
        duration: Duration,
    },
    /// Answers with `error`, and the broker never gets the request. Only the control API takes it.
    ReturnError { error: ErrorCode },
}

/// Selects the requests that a [`WireFault`] acts on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trigger {
    pub api: Api,
    /// The number of the instance that sends it, from 1. By default any instance matches.
    pub instance: Option<u32>,
    /// A topic that the request names.
    pub topic: Option<String>,
    pub client_id: Option<String>,
    /// How many consecutive matching requests the fault acts on.
    #[serde(skip_serializing_if = "is_one")]
    pub count: u32,
    /// The first one's index among the matching requests after the step begins, from 1.
    #[serde(skip_serializing_if = "is_one")]
    pub occurrence: u32,
    /// If set, the step lasts at least this long, and succeeds even if no request matches in it.
    #[serde(with = "humantime_serde")]
    pub window: Option<Duration>,
}

impl Trigger {
    /// Selects the next request of `api`.
    pub fn new(api: Api) -> Self {
        Self {
            api,
            instance: None,
            topic: None,
            client_id: None,
            count: 1,
            occurrence: 1,
            window: None,
        }
    }
}

fn is_one(number: &u32) -> bool {
    *number == 1
}

/// A fault that the system under test injects into its own clients.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum ClientFault {
    HoldWrites,
    LoseAckAndHold,
    RefuseWrites,
    ReleaseWrites,
    /// Replaces the producer, and holds the new one's writes from its first batch on.
    HoldFirstWrites,
    /// Waits until a second write is queued behind the first held one.
    FillPipeline,
    /// Delivers the first held write to a broker that no longer leads.
    RedirectWrite,
    /// Delivers the next held write, and keeps its response and its connection on the wire.
    WithholdAck,
    /// Delivers a write on an abandoned connection, after newer ones have landed.
    DelayProduce,
    /// Deletes records that the group has not fetched.
    ExpireRecords,
    DelayEndTxn {
        decision: Decision,
    },
    Crash {
        at: Moment,
    },
    StallConsumer,
    StallProducer,
    StallReader {
        count: u32,
    },
    Stop {
        decision: Decision,
        then: Option<Decision>,
    },
    CarryOn,
    Usurp,
    Join,
    Leave,
    AddPartitions {
        count: u32,
    },
    #[serde(untagged)]
    Service(ServiceStep),
}

/// A condition that each trial waits for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do")]
pub enum Wait {
    /// `counted` grows by `count`. With `or_after`, the step also succeeds when that time elapses.
    #[serde(rename = "wait")]
    Count {
        #[serde(rename = "for")]
        counted: Counted,
        count: u32,
        #[serde(with = "humantime_serde")]
        or_after: Option<Duration>,
    },
    /// None of `nodes` leads a partition.
    #[serde(rename = "wait-leader-leaves")]
    LeaderLeaves { nodes: Vec<Node> },
    /// None of `nodes` is in an ISR.
    #[serde(rename = "wait-isr-drops")]
    IsrDrops { nodes: Vec<Node> },
    #[serde(rename = "wait-isr-full")]
    IsrFull,
    /// A leader has records that its followers have not fetched.
    #[serde(rename = "wait-replication-lags")]
    ReplicationLags,
    #[serde(rename = "wait-coordinator-moves")]
    CoordinatorMoves,
    #[serde(rename = "wait-transaction-log-in-sync")]
    TransactionLogInSync,
    /// The coordinator has stored `decision`, and has not completed the transaction.
    #[serde(rename = "wait-markers-pending")]
    MarkersPending { decision: Decision },
    /// Lasts `duration`, or `--duration` if that is given, and succeeds if a leader has changed.
    #[serde(rename = "observe")]
    Observe {
        #[serde(with = "humantime_serde")]
        duration: Duration,
    },
}

/// Nodes by their role when the script starts, or one node by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Node {
    Role(Role),
    Id(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Counted {
    Sends,
    Acks,
    /// The application's results: acknowledged sends, effects, commits or outputs.
    Results,
}

/// A point in an application's code at which a nemesis can set a breakpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checkpoint {
    BeforeEffect,
    AfterEffect,
    AfterBegin,
    /// Some writes of the transaction are acknowledged, and more writes or its offsets follow.
    MidTransaction,
    /// Every write is acknowledged, and the transaction is about to end.
    BeforeEnd,
}

/// When a client is killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    At(Checkpoint),
    /// The broker has executed this request, and the client has not received the response.
    Unanswered(Api),
}

const MOMENTS: [(&str, Moment); 7] = [
    ("before-effect", Moment::At(Checkpoint::BeforeEffect)),
    ("after-effect", Moment::At(Checkpoint::AfterEffect)),
    ("after-begin", Moment::At(Checkpoint::AfterBegin)),
    ("mid-transaction", Moment::At(Checkpoint::MidTransaction)),
    ("before-commit", Moment::At(Checkpoint::BeforeEnd)),
    ("during-commit", Moment::Unanswered(Api::EndTxn)),
    ("before-ack", Moment::Unanswered(Api::Produce)),
];

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match MOMENTS.iter().find(|(_, moment)| moment == self) {
            Some((name, _)) => serializer.serialize_str(name),
            None => Err(serde::ser::Error::custom(format!("{self:?} has no name in a file"))),
        }
    }
}

impl Step {
    /// Whether it runs once for all the trials on a cluster, when each of them has reached it.
    pub fn is_cluster_wide(&self) -> bool {
        matches!(self, Self::Chaos { .. } | Self::Sleep { .. } | Self::Fault(Fault::Cluster(_)))
    }

    /// The kinds of fault that the target must support.
    pub fn get_fault_kinds(&self) -> &'static [FaultKind] {
        use {ClusterFault as C, FaultKind as K};
        match self {
            Self::Chaos { .. } => &[K::Pause, K::Kill, K::Partition],
            Self::Fault(Fault::Cluster(fault)) => match fault {
                C::Pause { .. } | C::Resume { .. } => &[K::Pause],
                C::Kill { .. } | C::Restart { .. } | C::ShutDown { .. } | C::Upgrade { .. } => {
                    &[K::Kill]
                }
                C::WaitHealthy | C::MoveLeader { .. } | C::Reassign { .. } => &[K::Leadership],
                C::SlowNetwork { .. } | C::Heal => &[],
                C::Isolate { .. } | C::Cut { .. } => &[K::Partition],
                C::Wipe { .. } | C::MarkDisks | C::DropUnflushed => &[K::DiskLoss],
            },
            // These refer to node roles or internal topics.
            Self::Wait(
                Wait::LeaderLeaves { .. }
                | Wait::IsrDrops { .. }
                | Wait::CoordinatorMoves
                | Wait::TransactionLogInSync,
            ) => &[K::Leadership],
            _ => &[],
        }
    }

    /// The patterns in which this step has something to act on.
    fn get_supported_patterns(&self) -> &'static [Pattern] {
        use {Checkpoint::AfterEffect, Checkpoint::BeforeEffect, ClientFault as C};
        const WITH_GROUP: &[Pattern] = &[Consume, Transform, Exec];
        const WITH_END_TXN: &[Pattern] = &[Transact, Transform, Mix, Exec];
        const WITH_CHECKPOINTS_IN_TRANSACTIONS: &[Pattern] = &[Transact, Transform, Mix];
        let all = Pattern::value_variants();
        match self {
            Self::Wait(Wait::MarkersPending { .. }) => WITH_CHECKPOINTS_IN_TRANSACTIONS,
            Self::Wait(Wait::CoordinatorMoves) => &[Consume, Transact, Transform, Mix, Exec],
            Self::Fault(Fault::Wire(WireFault { trigger, .. })) if trigger.window.is_none() => {
                match trigger.api {
                    Api::OffsetCommit
                    | Api::OffsetFetch
                    | Api::JoinGroup
                    | Api::SyncGroup
                    | Api::Heartbeat => WITH_GROUP,
                    Api::EndTxn | Api::AddPartitionsToTxn | Api::AddOffsetsToTxn => WITH_END_TXN,
                    _ => all,
                }
            }
            Self::Fault(Fault::Client(fault)) => match fault {
                C::HoldWrites | C::LoseAckAndHold | C::RefuseWrites | C::ReleaseWrites => all,
                C::Crash { at: Moment::At(BeforeEffect | AfterEffect) }
                | C::StallConsumer
                | C::Join
                | C::Leave => WITH_GROUP,
                C::StallReader { .. }
                | C::HoldFirstWrites
                | C::FillPipeline
                | C::RedirectWrite
                | C::WithholdAck
                | C::DelayProduce => &[Produce],
                C::ExpireRecords => &[Consume],
                C::DelayEndTxn { .. } => WITH_END_TXN,
                C::Crash { at: Moment::Unanswered(Api::Produce) } => {
                    &[Produce, Transact, Transform, Mix]
                }
                C::Crash { .. } | C::StallProducer | C::Stop { .. } | C::CarryOn | C::Usurp => {
                    WITH_CHECKPOINTS_IN_TRANSACTIONS
                }
                C::AddPartitions { .. } => &[Produce, Consume, Exec],
                C::Service(ServiceStep::CrashBeforeFirstCommit) => WITH_GROUP,
                C::Service(_) => &[Exec],
            },
            _ => all,
        }
    }
}

impl From<Wait> for Step {
    fn from(wait: Wait) -> Self {
        Self::Wait(wait)
    }
}

impl From<ClusterFault> for Step {
    fn from(fault: ClusterFault) -> Self {
        Self::Fault(Fault::Cluster(fault))
    }
}

impl From<WireFault> for Step {
    fn from(fault: WireFault) -> Self {
        Self::Fault(Fault::Wire(fault))
    }
}

impl From<ClientFault> for Step {
    fn from(fault: ClientFault) -> Self {
        Self::Fault(Fault::Client(fault))
    }
}
