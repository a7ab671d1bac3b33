//! What nodes say to each other. These messages stay inside the model and never touch a socket.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use kafka_protocol::messages::{
    AlterPartitionReassignmentsRequest, AlterPartitionReassignmentsResponse,
    CreatePartitionsRequest, CreatePartitionsResponse, CreateTopicsRequest, CreateTopicsResponse,
    DeleteTopicsRequest, DeleteTopicsResponse, ElectLeadersRequest, ElectLeadersResponse,
    ListPartitionReassignmentsRequest, ListPartitionReassignmentsResponse, TransactionalId,
};

use super::controller::{ConfigUpdate, Refusal};
use super::log::{Entry, EpochEnd, Marker};
use super::metadata::{Image, PartitionId, PartitionState};
use super::{Error, NodeId, Result, Time};
use ackaudit_protocol::batch::Producer;

pub struct Envelope {
    pub from: NodeId,
    pub to: NodeId,
    /// When the caller gives up. What a cut link has not carried by then is lost.
    pub expires: Time,
    pub message: Message,
}

pub enum Message {
    ToController(CallId, ControllerCall),
    ToBroker(CallId, BrokerCall),
    Answer(CallId, Result<Box<dyn Any + Send>>),
    /// The sender died, which fails every call that it had not answered.
    Reset,
}

/// Unique across a broker's restarts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CallId {
    pub incarnation: u32,
    pub serial: u64,
}

/// The means to answer one call with a `T`.
pub struct Responder<T> {
    pub caller: NodeId,
    callee: NodeId,
    id: CallId,
    expires: Time,
    answer: PhantomData<fn(T)>,
}

impl<T: Send + 'static> Responder<T> {
    pub fn new(caller: NodeId, callee: NodeId, id: CallId, expires: Time) -> Self {
        Self { caller, callee, id, expires, answer: PhantomData }
    }

    #[must_use]
    pub fn answer(self, answer: Result<T>) -> Envelope {
        let message = Message::Answer(self.id, answer.map(|value| Box::new(value) as _));
        Envelope { from: self.callee, to: self.caller, expires: self.expires, message }
    }
}

impl Envelope {
    /// What the sender of a call gets back when nothing listens at the other end.
    pub fn refused(self) -> Option<Self> {
        let (Message::ToController(id, _) | Message::ToBroker(id, _)) = self.message else {
            return None;
        };
        let responder = Responder::<()>::new(self.from, self.to, id, self.expires);
        Some(responder.answer(Err(Error::NetworkException)))
    }
}

pub enum ControllerCall {
    /// Gives an incarnation its broker epoch.
    Register(Register, Responder<i64>),
    /// Responds with whether the broker should shut down now.
    Heartbeat(Heartbeat, Responder<bool>),
    /// Waits for an image newer than this version.
    FetchMetadata(i64, Responder<Arc<Image>>),
    AlterIsr(AlterIsr, Responder<PartitionState>),
    CreateTopics(CreateTopicsRequest, Responder<CreateTopicsResponse>),
    DeleteTopics(DeleteTopicsRequest, Responder<DeleteTopicsResponse>),
    CreatePartitions(CreatePartitionsRequest, Responder<CreatePartitionsResponse>),
    AlterConfigs(ConfigUpdate, Responder<Vec<Result<(), Refusal>>>),
    ElectLeaders(ElectLeadersRequest, Responder<ElectLeadersResponse>),
    AlterReassignments(
        AlterPartitionReassignmentsRequest,
        Responder<AlterPartitionReassignmentsResponse>,
    ),
    ListReassignments(
        ListPartitionReassignmentsRequest,
        Responder<ListPartitionReassignmentsResponse>,
    ),
}

pub enum BrokerCall {
    Fetch(ReplicaFetch, Responder<Fetched>),
    /// Answers with the partitions that are not in the transaction.
    AddPartitionsToTxn(AddPartitionsToTxn, Responder<Vec<PartitionId>>),
    WriteMarker(WriteMarker, Responder<()>),
}

#[derive(Clone, Copy)]
pub struct Register {
    pub incarnation: u32,
    /// The broker epoch in the clean shutdown file, if the broker found one.
    pub previous_broker_epoch: Option<i64>,
}

pub struct Heartbeat {
    pub broker_epoch: i64,
    pub metadata_version: i64,
    pub want_shut_down: bool,
}

#[derive(Clone)]
pub struct AlterIsr {
    pub partition: PartitionId,
    pub broker_epoch: i64,
    pub leader_epoch: i32,
    pub partition_epoch: i32,
    /// Each member, with the broker epoch at which it last fetched, if it has.
    pub isr: Vec<(NodeId, Option<i64>)>,
}

#[derive(Clone, Copy)]
pub struct ReplicaFetch {
    pub partition: PartitionId,
    pub broker_epoch: i64,
    pub leader_epoch: i32,
    /// The end of the follower's log.
    pub offset: i64,
    pub last_epoch: Option<i32>,
    pub log_start: i64,
}

pub enum Fetched {
    Entries {
        entries: Vec<Entry>,
        high_watermark: i64,
        log_start: i64,
    },
    /// The follower's log is not a prefix of the leader's.
    Diverged(EpochEnd),
}

/// A partition leader's question to the coordinator before a transaction's first write there.
#[derive(Clone)]
pub struct AddPartitionsToTxn {
    pub transactional_id: TransactionalId,
    pub producer: Producer,
    pub partitions: Vec<PartitionId>,
    /// Transaction V2 adds the partitions. V1 only verifies that the producer has added them.
    pub add: bool,
}

#[derive(Clone, Copy)]
pub struct WriteMarker {
    pub partition: PartitionId,
    pub producer: Producer,
    pub marker: Marker,
    /// Whether the decision raised the producer's epoch, as in transaction V2.
    pub bumped: bool,
}
