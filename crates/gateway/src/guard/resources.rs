//! The APIs that may pass the guard, and what a request of each refers to.

use ackaudit_protocol::wire::Request;
use kafka_protocol::messages::*;
use kafka_protocol::protocol::StrBytes;
use uuid::Uuid;

use super::ResourceType::{self, Cluster, Group, Topic, TransactionalId as Transaction};

const TOPIC_CONFIG_RESOURCE: i8 = 2;
const GROUP_KEY_TYPE: i8 = 0;
const TRANSACTION_KEY_TYPE: i8 = 1;

pub enum Reference {
    Name(ResourceType, String),
    TopicId(Uuid),
    FetchSession(i32),
}

/// Returns `None` if the API is not allowed, or the body is malformed.
pub fn list_references(request: &Request) -> Option<Vec<Reference>> {
    let mut references = References(Vec::new());
    references.add_request(request)?;
    Some(references.0)
}

struct References(Vec<Reference>);

impl References {
    fn add(&mut self, resource_type: ResourceType, name: &StrBytes) {
        self.0.push(Reference::Name(resource_type, name.to_string()));
    }

    fn add_all<'a>(
        &mut self,
        resource_type: ResourceType,
        names: impl IntoIterator<Item = &'a StrBytes>,
    ) {
        names.into_iter().for_each(|name| self.add(resource_type, name));
    }

    /// Adds both the name and the id if both are set, since a broker may use either.
    fn add_topic(&mut self, name: &StrBytes, id: Uuid) {
        if !id.is_nil() {
            self.0.push(Reference::TopicId(id));
        }
        if id.is_nil() || !name.is_empty() {
            self.add(Topic, name);
        }
    }

    fn add_config_resource(&mut self, resource_type: i8, name: &StrBytes) {
        match resource_type {
            TOPIC_CONFIG_RESOURCE => self.add(Topic, name),
            _ => self.add(Cluster, &StrBytes::default()),
        }
    }

    /// Each of the functions that this calls passes an API that it does not know to the next.
    fn add_request(&mut self, request: &Request) -> Option<()> {
        match request.api {
            // These name nothing. The response to ListGroups is filtered.
            ApiKey::ApiVersions | ApiKey::DescribeCluster | ApiKey::ListGroups => {}
            ApiKey::Metadata => {
                for topic in request.decode::<MetadataRequest>()?.topics.into_iter().flatten() {
                    self.add_topic(&topic.name.unwrap_or_default(), topic.topic_id);
                }
            }
            ApiKey::Produce => {
                let body = request.decode::<ProduceRequest>()?;
                // Some clients send an empty id in place of null.
                self.add_all(
                    Transaction,
                    body.transactional_id.as_deref().filter(|it| !it.is_empty()),
                );
                body.topic_data.iter().for_each(|it| self.add_topic(&it.name, it.topic_id));
            }
            ApiKey::Fetch => {
                let body = request.decode::<FetchRequest>()?;
                let session = Some(body.session_id).filter(|id| *id > 0);
                self.0.extend(session.map(Reference::FetchSession));
                body.topics.iter().for_each(|it| self.add_topic(&it.topic, it.topic_id));
            }
            ApiKey::ListOffsets => {
                let topics = request.decode::<ListOffsetsRequest>()?.topics;
                self.add_all(Topic, topics.iter().map(|it| &*it.name));
            }
            ApiKey::OffsetForLeaderEpoch => {
                let topics = request.decode::<OffsetForLeaderEpochRequest>()?.topics;
                self.add_all(Topic, topics.iter().map(|it| &*it.topic));
            }
            ApiKey::FindCoordinator => {
                let body = request.decode::<FindCoordinatorRequest>()?;
                let resource_type = match body.key_type {
                    GROUP_KEY_TYPE => Group,
                    TRANSACTION_KEY_TYPE => Transaction,
                    _ => return None,
                };
                self.add_all(resource_type, (request.version() < 4).then_some(&body.key));
                self.add_all(resource_type, &body.coordinator_keys);
            }
            _ => self.add_group_request(request)?,
        }
        Some(())
    }

    fn add_group_request(&mut self, request: &Request) -> Option<()> {
        match request.api {
            ApiKey::JoinGroup => self.add(Group, &request.decode::<JoinGroupRequest>()?.group_id),
            ApiKey::SyncGroup => self.add(Group, &request.decode::<SyncGroupRequest>()?.group_id),
            ApiKey::Heartbeat => self.add(Group, &request.decode::<HeartbeatRequest>()?.group_id),
            ApiKey::LeaveGroup => self.add(Group, &request.decode::<LeaveGroupRequest>()?.group_id),
            ApiKey::ConsumerGroupHeartbeat => {
                let body = request.decode::<ConsumerGroupHeartbeatRequest>()?;
                // The broker would match a pattern against every topic.
                body.subscribed_topic_regex.is_none_or(|it| it.is_empty()).then_some(())?;
                self.add(Group, &body.group_id);
                self.add_all(Topic, body.subscribed_topic_names.iter().flatten().map(|it| &**it));
            }
            ApiKey::OffsetCommit => {
                let body = request.decode::<OffsetCommitRequest>()?;
                self.add(Group, &body.group_id);
                body.topics.iter().for_each(|it| self.add_topic(&it.name, it.topic_id));
            }
            ApiKey::OffsetFetch => {
                let body = request.decode::<OffsetFetchRequest>()?;
                self.add_all(Group, (request.version() < 8).then_some(&*body.group_id));
                self.add_all(Topic, body.topics.iter().flatten().map(|it| &*it.name));
                for group in &body.groups {
                    self.add(Group, &group.group_id);
                    let topics = group.topics.iter().flatten();
                    topics.for_each(|it| self.add_topic(&it.name, it.topic_id));
                }
            }
            ApiKey::DescribeGroups => {
                let groups = request.decode::<DescribeGroupsRequest>()?.groups;
                self.add_all(Group, groups.iter().map(|it| &**it));
            }
            ApiKey::ConsumerGroupDescribe => {
                let groups = request.decode::<ConsumerGroupDescribeRequest>()?.group_ids;
                self.add_all(Group, groups.iter().map(|it| &**it));
            }
            ApiKey::DeleteGroups => {
                let groups = request.decode::<DeleteGroupsRequest>()?.groups_names;
                self.add_all(Group, groups.iter().map(|it| &**it));
            }
            _ => self.add_transaction_request(request)?,
        }
        Some(())
    }

    fn add_transaction_request(&mut self, request: &Request) -> Option<()> {
        match request.api {
            ApiKey::InitProducerId => {
                let id = request.decode::<InitProducerIdRequest>()?.transactional_id;
                self.add_all(Transaction, id.as_deref());
            }
            // Later versions are for brokers.
            ApiKey::AddPartitionsToTxn if request.version() <= 3 => {
                let body = request.decode::<AddPartitionsToTxnRequest>()?;
                self.add(Transaction, &body.v3_and_below_transactional_id);
                self.add_all(Topic, body.v3_and_below_topics.iter().map(|it| &*it.name));
            }
            ApiKey::AddOffsetsToTxn => {
                let body = request.decode::<AddOffsetsToTxnRequest>()?;
                self.add(Transaction, &body.transactional_id);
                self.add(Group, &body.group_id);
            }
            ApiKey::TxnOffsetCommit => {
                let body = request.decode::<TxnOffsetCommitRequest>()?;
                self.add(Transaction, &body.transactional_id);
                self.add(Group, &body.group_id);
                body.topics.iter().for_each(|it| self.add_topic(&it.name, it.topic_id));
            }
            ApiKey::EndTxn => {
                self.add(Transaction, &request.decode::<EndTxnRequest>()?.transactional_id);
            }
            ApiKey::DescribeTransactions => {
                let ids = request.decode::<DescribeTransactionsRequest>()?.transactional_ids;
                self.add_all(Transaction, ids.iter().map(|it| &**it));
            }
            _ => self.add_topic_admin_request(request)?,
        }
        Some(())
    }

    fn add_topic_admin_request(&mut self, request: &Request) -> Option<()> {
        match request.api {
            ApiKey::CreateTopics => {
                let topics = request.decode::<CreateTopicsRequest>()?.topics;
                self.add_all(Topic, topics.iter().map(|it| &*it.name));
            }
            ApiKey::DeleteTopics => {
                let body = request.decode::<DeleteTopicsRequest>()?;
                self.add_all(Topic, body.topic_names.iter().map(|it| &**it));
                for topic in body.topics {
                    self.add_topic(&topic.name.unwrap_or_default(), topic.topic_id);
                }
            }
            ApiKey::CreatePartitions => {
                let topics = request.decode::<CreatePartitionsRequest>()?.topics;
                self.add_all(Topic, topics.iter().map(|it| &*it.name));
            }
            ApiKey::DeleteRecords => {
                let topics = request.decode::<DeleteRecordsRequest>()?.topics;
                self.add_all(Topic, topics.iter().map(|it| &*it.name));
            }
            ApiKey::DescribeConfigs => {
                for resource in request.decode::<DescribeConfigsRequest>()?.resources {
                    self.add_config_resource(resource.resource_type, &resource.resource_name);
                }
            }
            ApiKey::IncrementalAlterConfigs => {
                for resource in request.decode::<IncrementalAlterConfigsRequest>()?.resources {
                    self.add_config_resource(resource.resource_type, &resource.resource_name);
                }
            }
            _ => return None,
        }
        Some(())
    }
}
