//! What a broker tells clients about the cluster. It answers from its own copy of the metadata,
//! however stale that is.

use kafka_protocol::messages::describe_cluster_response::DescribeClusterBroker;
use kafka_protocol::messages::describe_topic_partitions_response::{
    DescribeTopicPartitionsResponsePartition, DescribeTopicPartitionsResponseTopic,
};
use kafka_protocol::messages::find_coordinator_response::Coordinator;
use kafka_protocol::messages::metadata_request::MetadataRequestTopic;
use kafka_protocol::messages::metadata_response::{
    MetadataResponseBroker, MetadataResponsePartition, MetadataResponseTopic,
};
use kafka_protocol::messages::{
    BrokerId, DescribeClusterRequest, DescribeClusterResponse, DescribeTopicPartitionsRequest,
    DescribeTopicPartitionsResponse, FindCoordinatorRequest, FindCoordinatorResponse,
    MetadataRequest, MetadataResponse, TopicName,
};
use kafka_protocol::protocol::StrBytes;

use super::Reply;
use crate::metadata::{
    OFFSETS_TOPIC, PartitionId, PartitionState, TRANSACTIONS_TOPIC, Topic, is_legal_topic_name,
};
use crate::node::Broker;
use crate::{Error, NodeId, Result, code, slot};

const CLUSTER_ID: &str = "YWNrYXVkaXQtY2x1c3Rlcg";
const BROKER_ENDPOINTS: i8 = 1;

pub struct Endpoint {
    pub id: BrokerId,
    pub host: StrBytes,
    pub port: i32,
}

fn broker_ids(ids: &[NodeId]) -> Vec<BrokerId> {
    ids.iter().copied().map(BrokerId).collect()
}

pub(super) fn missing_topic_error(name: &str) -> Error {
    if is_legal_topic_name(name) {
        Error::UnknownTopicOrPartition
    } else {
        Error::InvalidTopicException
    }
}

impl Broker {
    fn endpoint(&self, broker: NodeId) -> Endpoint {
        let address = self.advertised[slot(broker)];
        Endpoint {
            id: broker.into(),
            host: address.ip().to_string().into(),
            port: address.port().into(),
        }
    }

    /// The leader and its epoch, for a client that asked the wrong broker.
    pub(super) fn leader_hint(&self, partition: PartitionId) -> Option<(Endpoint, i32)> {
        let local = self.replicas.get(&partition).map(|replica| &replica.state);
        let state = local.or_else(|| self.image.partition(partition))?;
        Some((self.endpoint(state.leader?), state.leader_epoch))
    }

    /// Clients send administrative requests to this broker, which forwards them. Any will do.
    fn admin_broker(&self) -> BrokerId {
        let own = Some(self.id).filter(|&id| self.image.is_active(id));
        own.or_else(|| self.image.active_brokers().next()).unwrap_or(-1).into()
    }

    fn offline_replicas(&self, state: &PartitionState) -> Vec<BrokerId> {
        let offline = state.replicas.iter().copied().filter(|&id| !self.image.is_active(id));
        offline.map(BrokerId).collect()
    }

    pub(super) fn metadata(&mut self, request: MetadataRequest, reply: Reply) {
        // Version 0 has no null, and asks for every topic by naming none.
        let topics = match request.topics.filter(|named| reply.version > 0 || !named.is_empty()) {
            None => self.image.topics.values().map(|topic| self.topic_metadata(topic)).collect(),
            Some(mut named) => {
                named.sort_by_key(|wanted| (wanted.name.clone(), wanted.topic_id));
                named.dedup();
                let create = request.allow_auto_topic_creation && self.settings.topics.auto_create;
                named.into_iter().map(|wanted| self.look_up(wanted, create)).collect()
            }
        };
        let brokers = self.image.active_brokers().map(|id| {
            let Endpoint { id, host, port } = self.endpoint(id);
            MetadataResponseBroker::default().with_node_id(id).with_host(host).with_port(port)
        });
        let response = MetadataResponse::default()
            .with_brokers(brokers.collect())
            .with_cluster_id(Some(CLUSTER_ID.into()))
            .with_controller_id(self.admin_broker())
            .with_topics(topics);
        self.respond(&reply, &response);
    }

    fn look_up(&mut self, wanted: MetadataRequestTopic, create: bool) -> MetadataResponseTopic {
        let missing = MetadataResponseTopic::default();
        let Some(name) = wanted.name.filter(|_| wanted.topic_id.is_nil()) else {
            return match self.image.topics.get(&wanted.topic_id) {
                Some(topic) => self.topic_metadata(topic),
                None => missing
                    .with_error_code(Error::UnknownTopicId.code())
                    .with_name(None)
                    .with_topic_id(wanted.topic_id),
            };
        };
        if let Some(topic) = self.image.topic(&name) {
            return self.topic_metadata(topic);
        }
        if create {
            self.create_on_first_use(&name);
        }
        missing.with_error_code(missing_topic_error(&name).code()).with_name(Some(name))
    }

    fn topic_metadata(&self, topic: &Topic) -> MetadataResponseTopic {
        let partitions = topic.partitions().map(|(id, state)| {
            MetadataResponsePartition::default()
                .with_error_code(code(&state.leader.ok_or(Error::LeaderNotAvailable)))
                .with_partition_index(id.index)
                .with_leader_id(state.leader.unwrap_or(-1).into())
                .with_leader_epoch(state.leader_epoch)
                .with_replica_nodes(broker_ids(&state.replicas))
                .with_isr_nodes(broker_ids(&state.isr))
                .with_offline_replicas(self.offline_replicas(state))
        });
        MetadataResponseTopic::default()
            .with_name(Some(topic.name.clone()))
            .with_topic_id(topic.id)
            .with_is_internal(topic.is_internal())
            .with_partitions(partitions.collect())
    }

    /// Everything fits in one response, so there is never a cursor to follow.
    pub(super) fn describe_topic_partitions(
        &mut self,
        request: DescribeTopicPartitionsRequest,
        reply: Reply,
    ) {
        let mut names: Vec<_> = request.topics.into_iter().map(|topic| topic.name).collect();
        if names.is_empty() {
            names.extend(self.image.topic_ids.keys().cloned().map(TopicName));
        }
        names.sort();
        names.dedup();
        let topics = names.into_iter().map(|name| {
            let described = match self.image.topic(&name) {
                Some(topic) => self.describe_topic(topic),
                None => DescribeTopicPartitionsResponseTopic::default()
                    .with_error_code(missing_topic_error(&name).code()),
            };
            described.with_name(Some(name))
        });
        let response = DescribeTopicPartitionsResponse::default().with_topics(topics.collect());
        self.respond(&reply, &response);
    }

    fn describe_topic(&self, topic: &Topic) -> DescribeTopicPartitionsResponseTopic {
        let partitions = topic.partitions().map(|(id, state)| {
            DescribeTopicPartitionsResponsePartition::default()
                .with_partition_index(id.index)
                .with_leader_id(state.leader.unwrap_or(-1).into())
                .with_leader_epoch(state.leader_epoch)
                .with_replica_nodes(broker_ids(&state.replicas))
                .with_isr_nodes(broker_ids(&state.isr))
                .with_eligible_leader_replicas(Some(broker_ids(&state.elr)))
                .with_last_known_elr(Some(broker_ids(state.last_known_leader.as_slice())))
                .with_offline_replicas(self.offline_replicas(state))
        });
        DescribeTopicPartitionsResponseTopic::default()
            .with_topic_id(topic.id)
            .with_is_internal(topic.is_internal())
            .with_partitions(partitions.collect())
    }

    pub(super) fn describe_cluster(&mut self, request: DescribeClusterRequest, reply: Reply) {
        let mut response = DescribeClusterResponse::default();
        if request.endpoint_type != BROKER_ENDPOINTS {
            response.error_code = Error::MismatchedEndpointType.code();
            return self.respond(&reply, &response);
        }
        for (&id, registration) in &self.image.brokers {
            let Endpoint { id, host, port } = self.endpoint(id);
            let broker = DescribeClusterBroker::default().with_broker_id(id).with_host(host);
            if request.include_fenced_brokers || !registration.fenced {
                response.brokers.push(broker.with_port(port).with_is_fenced(registration.fenced));
            }
        }
        let response =
            response.with_cluster_id(CLUSTER_ID.into()).with_controller_id(self.admin_broker());
        self.respond(&reply, &response);
    }

    pub(super) fn find_coordinator(&mut self, request: FindCoordinatorRequest, reply: Reply) {
        let mut find = |key: StrBytes| {
            let found = self.coordinator(request.key_type, &key);
            let error_code = code(&found);
            let nobody = Endpoint { id: BrokerId(-1), host: StrBytes::default(), port: -1 };
            let Endpoint { id, host, port } = found.unwrap_or(nobody);
            let coordinator = Coordinator::default().with_key(key).with_error_code(error_code);
            coordinator.with_node_id(id).with_host(host).with_port(port)
        };
        let response = FindCoordinatorResponse::default();
        let response = if reply.version >= 4 {
            response.with_coordinators(request.coordinator_keys.into_iter().map(find).collect())
        } else {
            let Coordinator { error_code, node_id, host, port, .. } = find(request.key);
            response
                .with_error_code(error_code)
                .with_node_id(node_id)
                .with_host(host)
                .with_port(port)
        };
        self.respond(&reply, &response);
    }

    fn coordinator(&mut self, key_type: i8, key: &str) -> Result<Endpoint> {
        let topic = match key_type {
            0 => OFFSETS_TOPIC,
            1 => TRANSACTIONS_TOPIC,
            _ => return Err(Error::InvalidRequest),
        };
        let partition = self.image.coordinator_partition(topic, key);
        if partition.is_none() {
            self.create_on_first_use(topic);
        }
        let leader = partition.and_then(|partition| self.image.leader(partition));
        Ok(self.endpoint(leader.ok_or(Error::CoordinatorNotAvailable)?))
    }
}
