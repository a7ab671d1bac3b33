//! Kafka's protocol as clients see it: decodes a request, and hands it to its handler.

mod admin;
mod alter_configs;
mod consumer_groups;
mod delete_records;
mod describe_logs;
mod fetch;
mod groups;
mod list_offsets;
mod metadata;
mod offset_delete;
mod offsets;
mod produce;
mod transactions;
mod untrusted;

use bytes::Bytes;
use kafka_protocol::messages::api_versions_response::{
    ApiVersion, FinalizedFeatureKey, SupportedFeatureKey,
};
use kafka_protocol::messages::{self, ApiVersionsRequest, ApiVersionsResponse, ResponseHeader};
use kafka_protocol::protocol::{Decodable, Encodable, HeaderVersion, Request, StrBytes};
pub use untrusted::Untrusted;

use super::node::Broker;
use super::{Error, Time};
use ackaudit_protocol::split_request;

/// Names a request until its outcome is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ticket(pub u64);

#[derive(Debug)]
pub enum Outcome {
    /// Send this frame.
    Respond(Bytes),
    /// Send nothing, and read the next request.
    Silent,
    Close,
}

/// The means to respond to one request.
#[derive(Debug, Clone)]
pub struct Reply {
    ticket: Ticket,
    correlation_id: i32,
    pub version: i16,
    pub client_id: StrBytes,
}

macro_rules! apis {
    ($($request:ident $min:literal..=$max:literal $handler:ident)*) => {
        /// The key of each request that is served, with its first and last version.
        pub const APIS: &[(i16, i16, i16)] = &[$((messages::$request::KEY, $min, $max)),*];

        fn dispatch(broker: &mut Broker, key: i16, body: Bytes, reply: Reply) -> Option<()> {
            let mut body = Untrusted(body);
            match (key, reply.version) {
                $((messages::$request::KEY, $min..=$max) => {
                    let request = messages::$request::decode(&mut body, reply.version).ok()?;
                    broker.$handler(request, reply);
                })*
                (ApiVersionsRequest::KEY, _) => broker.refuse_api_versions(reply),
                _ => return None,
            }
            Some(())
        }
    };
}

// Like Kafka, this offers Produce 0 to 2 and fails to decode them: librdkafka before 2.8 would not
// compress otherwise.
apis! {
    ProduceRequest 0..=13 produce
    FetchRequest 4..=18 fetch
    ListOffsetsRequest 1..=11 list_offsets
    MetadataRequest 0..=13 metadata
    OffsetCommitRequest 2..=9 offset_commit
    OffsetFetchRequest 1..=9 offset_fetch
    FindCoordinatorRequest 0..=6 find_coordinator
    JoinGroupRequest 0..=9 join_group
    HeartbeatRequest 0..=4 group_heartbeat
    LeaveGroupRequest 0..=5 leave_group
    SyncGroupRequest 0..=5 sync_group
    DescribeGroupsRequest 0..=6 describe_groups
    ListGroupsRequest 0..=5 list_groups
    ApiVersionsRequest 0..=4 api_versions
    CreateTopicsRequest 2..=7 create_topics
    DeleteTopicsRequest 1..=6 delete_topics
    DeleteRecordsRequest 0..=2 delete_records
    InitProducerIdRequest 0..=5 init_producer_id
    OffsetForLeaderEpochRequest 2..=4 offset_for_leader_epoch
    AddPartitionsToTxnRequest 0..=3 add_partitions_to_txn
    AddOffsetsToTxnRequest 0..=4 add_offsets_to_txn
    EndTxnRequest 0..=5 end_txn
    TxnOffsetCommitRequest 0..=5 txn_offset_commit
    DescribeConfigsRequest 1..=4 describe_configs
    AlterConfigsRequest 0..=2 alter_configs
    DescribeLogDirsRequest 1..=4 describe_log_dirs
    CreatePartitionsRequest 0..=3 create_partitions
    DeleteGroupsRequest 0..=2 delete_groups
    ElectLeadersRequest 0..=2 elect_leaders
    IncrementalAlterConfigsRequest 0..=1 incremental_alter_configs
    AlterPartitionReassignmentsRequest 0..=1 alter_partition_reassignments
    ListPartitionReassignmentsRequest 0..=0 list_partition_reassignments
    OffsetDeleteRequest 0..=0 offset_delete
    DescribeClusterRequest 0..=2 describe_cluster
    DescribeProducersRequest 0..=0 describe_producers
    DescribeTransactionsRequest 0..=0 describe_transactions
    ListTransactionsRequest 0..=2 list_transactions
    ConsumerGroupHeartbeatRequest 0..=1 consumer_group_heartbeat
    ConsumerGroupDescribeRequest 0..=1 consumer_group_describe
    DescribeTopicPartitionsRequest 0..=0 describe_topic_partitions
}

impl Broker {
    /// Takes a request frame. As in Kafka, one that cannot be understood closes the connection.
    pub fn request(&mut self, now: Time, ticket: Ticket, frame: Bytes) {
        self.now = now;
        let understood = split_request(frame).ok().and_then(|(header, body)| {
            let reply = Reply {
                ticket,
                correlation_id: header.correlation_id,
                version: header.request_api_version,
                client_id: header.client_id.unwrap_or_default(),
            };
            dispatch(self, header.request_api_key, body, reply)
        });
        if understood.is_none() {
            self.outcomes.push((ticket, Outcome::Close));
        }
        self.settle();
    }

    /// Closes the connection if the request's version cannot express the response.
    pub fn respond<R: Encodable + HeaderVersion>(&mut self, reply: &Reply, response: &R) {
        let header = ResponseHeader::default().with_correlation_id(reply.correlation_id);
        let header_version = R::header_version(reply.version);
        let encode = || -> anyhow::Result<Bytes> {
            let size =
                header.compute_size(header_version)? + response.compute_size(reply.version)?;
            let mut frame = Vec::with_capacity(size);
            header.encode(&mut frame, header_version)?;
            response.encode(&mut frame, reply.version)?;
            Ok(frame.into())
        };
        self.outcomes.push((reply.ticket, encode().map_or(Outcome::Close, Outcome::Respond)));
    }

    fn api_versions(&mut self, request: ApiVersionsRequest, reply: Reply) {
        let software = [&request.client_software_name, &request.client_software_version];
        if reply.version >= 3 && !software.iter().all(|name| is_software_name(name)) {
            let refusal =
                ApiVersionsResponse::default().with_error_code(Error::InvalidRequest.code());
            return self.respond(&reply, &refusal);
        }
        let mut response = ApiVersionsResponse::default()
            .with_api_keys(APIS.iter().map(api_version).collect())
            .with_finalized_features_epoch(self.image.version);
        for (name, level, max) in [
            ("eligible.leader.replicas.version", self.settings.eligible_leader_replicas.into(), 1),
            ("group.version", 1, 1),
            ("transaction.version", self.settings.transaction_version, 2),
        ] {
            // Clients of version 3 fail on a feature whose range starts at 0.
            let supported =
                SupportedFeatureKey::default().with_name(name.into()).with_max_version(max);
            response.supported_features.extend((reply.version > 3).then_some(supported));
            let finalized = FinalizedFeatureKey::default()
                .with_name(name.into())
                .with_min_version_level(level)
                .with_max_version_level(level);
            response.finalized_features.extend((level > 0).then_some(finalized));
        }
        self.respond(&reply, &response);
    }

    /// Tells a newer client, in the oldest format, which versions to ask again with.
    fn refuse_api_versions(&mut self, reply: Reply) {
        let own = APIS.iter().filter(|(key, ..)| *key == ApiVersionsRequest::KEY);
        let refusal = ApiVersionsResponse::default()
            .with_error_code(Error::UnsupportedVersion.code())
            .with_api_keys(own.map(api_version).collect());
        self.respond(&Reply { version: 0, ..reply }, &refusal);
    }
}

fn api_version(&(key, min, max): &(i16, i16, i16)) -> ApiVersion {
    ApiVersion::default().with_api_key(key).with_min_version(min).with_max_version(max)
}

fn is_software_name(name: &str) -> bool {
    let is_word = |letter: char| letter.is_ascii_alphanumeric();
    name.starts_with(is_word)
        && name.ends_with(is_word)
        && name.chars().all(|letter| is_word(letter) || "-.".contains(letter))
}
