//! Reads `[[step]]` tables, and rejects a step that cannot work at its position in the script.

use std::collections::BTreeSet;

use super::service::SERVICE_READERS;
use super::{
    Api, ClientFault, ClusterFault, ErrorCode, Fault, MOMENTS, Node, Scripted, Step, Trigger, Wait,
    WireAction, WireFault,
};
use crate::catalogue::error::Result;
use crate::catalogue::table::{Table, Value, name_of};
use crate::catalogue::workload::Pattern;
use crate::cluster::NODES;
use crate::history::Decision;

/// Reads the keys of a step other than `do` and `patterns`.
pub(super) type StepReader = fn(&mut Table<'_>) -> Result<Step>;

const CLUSTER_READERS: &[(&str, StepReader)] = {
    use ClusterFault as C;
    &[
        ("pause", |it| Ok(C::Pause { nodes: read_nodes(it, "nodes")? }.into())),
        ("resume", |it| Ok(C::Resume { nodes: read_nodes(it, "nodes")? }.into())),
        ("kill", |it| Ok(C::Kill { nodes: read_nodes(it, "nodes")? }.into())),
        ("restart", |it| Ok(C::Restart { nodes: read_nodes(it, "nodes")? }.into())),
        ("wipe", |it| Ok(C::Wipe { nodes: read_nodes(it, "nodes")? }.into())),
        ("isolate", |it| Ok(C::Isolate { nodes: read_nodes(it, "nodes")? }.into())),
        ("cut", |it| {
            Ok(C::Cut { nodes: read_nodes(it, "nodes")?, from: read_nodes(it, "from")? }.into())
        }),
        ("heal", |_| Ok(C::Heal.into())),
        ("mark-disks", |_| Ok(C::MarkDisks.into())),
        ("drop-unflushed", |_| Ok(C::DropUnflushed.into())),
        ("shut-down", |it| Ok(C::ShutDown { nodes: read_nodes(it, "nodes")? }.into())),
        ("upgrade", |it| Ok(C::Upgrade { nodes: read_nodes(it, "nodes")? }.into())),
        ("wait-healthy", |_| Ok(C::WaitHealthy.into())),
        ("move-leader", |it| Ok(C::MoveLeader { to: it.required("to", read_node)? }.into())),
        ("reassign", |it| Ok(C::Reassign { replicas: read_nodes(it, "replicas")? }.into())),
        ("slow-network", |it| {
            Ok(C::SlowNetwork { latency: it.required("latency", Value::duration)? }.into())
        }),
        ("chaos", |it| Ok(Step::Chaos { duration: it.required("duration", Value::duration)? })),
        ("sleep", |it| Ok(Step::Sleep { duration: it.required("duration", Value::duration)? })),
    ]
};

const WAIT_READERS: &[(&str, StepReader)] = &[
    ("wait", |it| {
        Ok(Step::Wait(Wait::Count {
            counted: it.required("for", Value::choice)?,
            count: it.required("count", |count| count.number(1..=1_000_000))?,
            or_after: it.optional("or_after", Value::duration)?,
        }))
    }),
    ("wait-leader-leaves", |it| Ok(Wait::LeaderLeaves { nodes: read_nodes(it, "nodes")? }.into())),
    ("wait-isr-drops", |it| Ok(Wait::IsrDrops { nodes: read_nodes(it, "nodes")? }.into())),
    ("observe", |it| {
        Ok(Wait::Observe { duration: it.required("duration", Value::duration)? }.into())
    }),
    ("wait-isr-full", |_| Ok(Wait::IsrFull.into())),
    ("wait-replication-lags", |_| Ok(Wait::ReplicationLags.into())),
    ("wait-coordinator-moves", |_| Ok(Wait::CoordinatorMoves.into())),
    ("wait-transaction-log-in-sync", |_| Ok(Wait::TransactionLogInSync.into())),
    ("wait-markers-pending", |it| Ok(Wait::MarkersPending { decision: read_decision(it)? }.into())),
];

const WIRE_READERS: &[(&str, StepReader)] = &[
    ("lose-request", |it| read_wire_fault(it, WireAction::LoseRequest)),
    ("lose-response", |it| read_wire_fault(it, WireAction::LoseResponse)),
    ("delay-request", |it| {
        let duration = it.required("duration", Value::duration)?;
        read_wire_fault(it, WireAction::DelayRequest { duration })
    }),
    ("return-error", |it| {
        let error = it.required("error", ErrorCode::read)?;
        read_wire_fault(it, WireAction::ReturnError { error })
    }),
];

const CLIENT_READERS: &[(&str, StepReader)] = {
    use ClientFault as C;
    &[
        ("hold-writes", |_| Ok(C::HoldWrites.into())),
        ("lose-ack-and-hold", |_| Ok(C::LoseAckAndHold.into())),
        ("refuse-writes", |_| Ok(C::RefuseWrites.into())),
        ("release-writes", |_| Ok(C::ReleaseWrites.into())),
        ("hold-first-writes", |_| Ok(C::HoldFirstWrites.into())),
        ("fill-pipeline", |_| Ok(C::FillPipeline.into())),
        ("redirect-write", |_| Ok(C::RedirectWrite.into())),
        ("withhold-ack", |_| Ok(C::WithholdAck.into())),
        ("delay-produce", |_| Ok(C::DelayProduce.into())),
        ("expire-records", |_| Ok(C::ExpireRecords.into())),
        ("delay-end-txn", |it| Ok(C::DelayEndTxn { decision: read_decision(it)? }.into())),
        ("crash", |it| Ok(C::Crash { at: it.required("at", |at| at.one_of(&MOMENTS))? }.into())),
        ("stall-consumer", |_| Ok(C::StallConsumer.into())),
        ("stall-reader", |it| {
            let count = it.required("count", |count| count.number(1..=1_000_000))?;
            Ok(C::StallReader { count }.into())
        }),
        ("stall-producer", |_| Ok(C::StallProducer.into())),
        ("stop", |it| {
            let decision = read_decision(it)?;
            Ok(C::Stop { decision, then: it.optional("then", Value::choice)? }.into())
        }),
        ("carry-on", |_| Ok(C::CarryOn.into())),
        ("usurp", |_| Ok(C::Usurp.into())),
        ("join", |_| Ok(C::Join.into())),
        ("leave", |_| Ok(C::Leave.into())),
        ("add-partitions", |it| {
            let count = it.required("count", |count| count.number(1..=64))?;
            Ok(C::AddPartitions { count }.into())
        }),
    ]
};

/// Reads one step, and leaves the keys that it does not know in `table`.
pub fn parse_step(table: &mut Table<'_>) -> Result<Step> {
    let readers =
        [CLUSTER_READERS, WAIT_READERS, WIRE_READERS, CLIENT_READERS, SERVICE_READERS].concat();
    table.required("do", |name| name.one_of(&readers))?(table)
}

fn read_wire_fault(table: &mut Table<'_>, action: WireAction) -> Result<Step> {
    let api: Api = table.required("api", Value::choice)?;
    let read_topic = |topic: Value<'_>| match api.has_topics() {
        true => topic.string(),
        false => {
            Err(topic.error(format!("cannot be set: {} requests name no topic", name_of(&api))))
        }
    };
    let trigger = Trigger {
        api,
        topic: table.optional("topic", read_topic)?,
        client_id: table.optional("client_id", |id| id.verbatim_text())?,
        count: table.optional("count", |count| count.number(1..=1_000_000))?.unwrap_or(1),
        instance: table.optional("instance", |number| number.number(1..=64))?,
        occurrence: table.optional("occurrence", |it| it.number(1..=1_000_000))?.unwrap_or(1),
        window: table.optional("window", Value::duration)?,
    };
    Ok(WireFault { action, trigger }.into())
}

fn read_decision(table: &mut Table<'_>) -> Result<Decision> {
    table.required("decision", Value::choice)
}

fn read_nodes(table: &mut Table<'_>, key: &'static str) -> Result<Vec<Node>> {
    let nodes: Vec<Node> = table.required(key, |nodes| nodes.list(read_node))?;
    if nodes.is_empty() { Err(table.error(format!("`{key}` names no node"))) } else { Ok(nodes) }
}

fn read_node(value: Value<'_>) -> Result<Node> {
    match value.text()?.parse() {
        Ok(id) if NODES.contains(&id) => Ok(Node::Id(id)),
        Ok(id) => Err(value.error(format!("cannot be {id}; the node ids are {NODES:?}"))),
        Err(_) => value.choice().map(Node::Role),
    }
}

/// Reads the steps of one script, in order.
pub(in crate::catalogue) struct ScriptParser<'a> {
    default_patterns: &'a BTreeSet<Pattern>,
    is_holding_writes: bool,
    has_marked_disks: bool,
}

impl<'a> ScriptParser<'a> {
    pub fn new(default_patterns: &'a BTreeSet<Pattern>) -> Self {
        Self { default_patterns, is_holding_writes: false, has_marked_disks: false }
    }

    pub fn parse(&mut self, mut table: Table<'_>) -> Result<Scripted> {
        let step = parse_step(&mut table)?;
        let own_patterns = match step.is_cluster_wide() {
            true => None,
            false => table.optional("patterns", |all| all.list(Value::choice))?,
        };
        let patterns = own_patterns.unwrap_or_else(|| self.default_patterns.clone());
        let supported = step.get_supported_patterns();
        if let Some(unsupported) = patterns.iter().find(|pattern| !supported.contains(pattern)) {
            let names: Vec<_> = supported.iter().map(Pattern::to_string).collect();
            return Err(table.error(format!(
                "this step has nothing to act on in a {unsupported} workload; set `patterns`, on \
                 the step or at the top of the file, to some of {}",
                names.join(", ")
            )));
        }
        self.check_order(&step).map_err(|cause| table.error(cause))?;
        table.finish().map(|()| Scripted { step, patterns })
    }

    fn check_order(&mut self, step: &Step) -> std::result::Result<(), &'static str> {
        use {ClientFault as C, Fault::Client, Fault::Cluster};
        let Step::Fault(fault) = step else { return Ok(()) };
        match fault {
            Fault::Wire(WireFault { action: WireAction::ReturnError { .. }, .. }) => {
                return Err("return-error is only for the control API: in a trial, every error \
                            comes from a broker");
            }
            Cluster(ClusterFault::MarkDisks) => self.has_marked_disks = true,
            Cluster(ClusterFault::DropUnflushed) if !self.has_marked_disks => {
                return Err("drop-unflushed needs an earlier mark-disks");
            }
            Client(C::HoldWrites | C::HoldFirstWrites | C::LoseAckAndHold) => {
                self.is_holding_writes = true
            }
            Client(
                C::FillPipeline
                | C::RedirectWrite
                | C::WithholdAck
                | C::RefuseWrites
                | C::ReleaseWrites,
            ) if !self.is_holding_writes => {
                return Err("this step needs an earlier hold-writes or lose-ack-and-hold");
            }
            Client(C::ReleaseWrites) => self.is_holding_writes = false,
            _ => {}
        }
        Ok(())
    }
}
