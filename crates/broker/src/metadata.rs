//! The cluster's metadata. The controller writes it, and each broker acts on the last copy that
//! reached it.

use std::collections::BTreeMap;
use std::sync::Arc;

use kafka_protocol::messages::TopicName;
use kafka_protocol::protocol::StrBytes;
use uuid::Uuid;

use super::config::TopicConfig;
use super::{Error, NodeId, Result};

pub const OFFSETS_TOPIC: &str = "__consumer_offsets";
pub const TRANSACTIONS_TOPIC: &str = "__transaction_state";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartitionId {
    pub topic: Uuid,
    pub index: i32,
}

#[derive(Debug, Clone, Default)]
pub struct Image {
    /// Rises with every change.
    pub version: i64,
    pub brokers: BTreeMap<NodeId, Registration>,
    pub topics: BTreeMap<Uuid, Arc<Topic>>,
    pub topic_ids: BTreeMap<StrBytes, Uuid>,
}

#[derive(Debug, Clone, Copy)]
pub struct Registration {
    /// The version of the image that first held this registration.
    pub epoch: i64,
    pub incarnation: u32,
    pub fenced: bool,
    /// It is still listed to clients, and can no longer lead or join an ISR.
    pub in_controlled_shutdown: bool,
}

#[derive(Debug, Clone)]
pub struct Topic {
    pub id: Uuid,
    pub name: TopicName,
    pub config: Arc<TopicConfig>,
    pub partitions: Vec<PartitionState>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PartitionState {
    /// During a reassignment, the target replicas followed by `removing_replicas`.
    pub replicas: Vec<NodeId>,
    pub adding_replicas: Vec<NodeId>,
    pub removing_replicas: Vec<NodeId>,
    pub isr: Vec<NodeId>,
    /// Eligible leader replicas: out of the ISR, but known to hold all that is committed.
    pub elr: Vec<NodeId>,
    pub last_known_leader: Option<NodeId>,
    pub leader: Option<NodeId>,
    pub leader_epoch: i32,
    /// Rises with every change, so that the controller can refuse one based on an old state.
    pub partition_epoch: i32,
}

impl Image {
    pub fn is_active(&self, broker: NodeId) -> bool {
        self.brokers.get(&broker).is_some_and(|registration| !registration.fenced)
    }

    /// Whether `broker` may lead or join an ISR: it is unfenced and not in controlled shutdown.
    pub fn is_eligible(&self, broker: NodeId) -> bool {
        self.is_active(broker) && !self.brokers[&broker].in_controlled_shutdown
    }

    /// Whether this incarnation of a broker may join an ISR.
    pub fn is_active_at(&self, broker: NodeId, epoch: i64) -> bool {
        self.is_eligible(broker) && self.brokers[&broker].epoch == epoch
    }

    pub fn active_brokers(&self) -> impl Iterator<Item = NodeId> {
        self.brokers.keys().copied().filter(|&broker| self.is_active(broker))
    }

    pub fn topic(&self, name: &str) -> Option<&Arc<Topic>> {
        self.topics.get(self.topic_ids.get(name.as_bytes())?)
    }

    pub fn partition(&self, id: PartitionId) -> Option<&PartitionState> {
        self.topics.get(&id.topic)?.partitions.get(usize::try_from(id.index).ok()?)
    }

    pub fn find(&self, topic: &str, index: i32) -> Result<PartitionId> {
        let topic = self.topic(topic).ok_or(Error::UnknownTopicOrPartition)?;
        self.find_by_id(topic.id, index)
    }

    pub fn find_by_id(&self, topic: Uuid, index: i32) -> Result<PartitionId> {
        let id = PartitionId { topic, index };
        match self.partition(id) {
            Some(_) => Ok(id),
            None if self.topics.contains_key(&topic) => Err(Error::UnknownTopicOrPartition),
            None => Err(Error::UnknownTopicId),
        }
    }

    /// The partition of an internal topic whose leader coordinates a group or transactional id.
    pub fn coordinator_partition(&self, topic: &str, key: &str) -> Option<PartitionId> {
        let topic = self.topic(topic)?;
        let java_hash = key
            .encode_utf16()
            .fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
        let index = java_hash.checked_abs().unwrap_or(0) % topic.partitions.len() as i32;
        Some(PartitionId { topic: topic.id, index })
    }

    pub fn leader(&self, id: PartitionId) -> Option<NodeId> {
        self.partition(id)?.leader
    }
}

impl Topic {
    pub fn is_internal(&self) -> bool {
        [OFFSETS_TOPIC, TRANSACTIONS_TOPIC].contains(&self.name.as_str())
    }

    pub fn partitions(&self) -> impl Iterator<Item = (PartitionId, &PartitionState)> {
        (0..).map(|index| PartitionId { topic: self.id, index }).zip(&self.partitions)
    }
}

/// The partition indexes of each topic among `partitions`.
pub fn group_by_topic(
    partitions: impl IntoIterator<Item = PartitionId>,
) -> BTreeMap<Uuid, Vec<i32>> {
    let mut topics = BTreeMap::<_, Vec<_>>::new();
    partitions.into_iter().for_each(|id| topics.entry(id.topic).or_default().push(id.index));
    topics
}

pub fn is_legal_topic_name(name: &str) -> bool {
    let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    (1..=249).contains(&name.len()) && name != "." && name != ".." && name.bytes().all(is_legal)
}
