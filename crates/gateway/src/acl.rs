//! Names the ACL that a response shows to be missing.

use ackaudit_protocol::wire::Response;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::*;

use crate::{AccessError, Resource, ResourceType};

pub fn is_authorization_error(error: &anyhow::Error) -> bool {
    error.downcast_ref::<ResponseError>().is_some_and(|it| get_denied_type(it.code()).is_some())
}

/// `resources` are those that the request named.
pub fn find_missing_acl(
    api: ApiKey,
    resources: &[Resource],
    response: &Response,
) -> Option<AccessError> {
    let resource_type = list_error_codes(api, response)?.into_iter().find_map(get_denied_type)?;
    let unnamed = Resource { resource_type, name: "*".to_owned() };
    let resource = resources.iter().find(|it| it.resource_type == resource_type);
    Some(AccessError(format!(
        "missing ACL: {api:?} needs the {} operation on {}",
        get_operation(api, resource_type),
        resource.unwrap_or(&unnamed)
    )))
}

fn get_denied_type(error_code: i16) -> Option<ResourceType> {
    match ResponseError::try_from_code(error_code)? {
        ResponseError::TopicAuthorizationFailed => Some(ResourceType::Topic),
        ResponseError::GroupAuthorizationFailed => Some(ResourceType::Group),
        ResponseError::TransactionalIdAuthorizationFailed => Some(ResourceType::TransactionalId),
        ResponseError::ClusterAuthorizationFailed => Some(ResourceType::Cluster),
        _ => None,
    }
}

fn get_operation(api: ApiKey, resource_type: ResourceType) -> &'static str {
    use ApiKey as Api;
    match (api, resource_type) {
        (Api::Metadata | Api::ListOffsets | Api::FindCoordinator | Api::OffsetFetch, _)
        | (Api::ConsumerGroupHeartbeat, ResourceType::Topic) => "Describe",
        (Api::CreateTopics, _) => "Create",
        (Api::DeleteTopics | Api::DeleteRecords | Api::DeleteGroups, _) => "Delete",
        (Api::CreatePartitions, _) => "Alter",
        (Api::DescribeConfigs, _) => "DescribeConfigs",
        (Api::IncrementalAlterConfigs, _) => "AlterConfigs",
        (_, ResourceType::Cluster) => "IdempotentWrite",
        (Api::Produce | Api::AddPartitionsToTxn, _) | (_, ResourceType::TransactionalId) => "Write",
        _ => "Read",
    }
}

/// Lists `error_code` of each element at the end of a path of array fields in a response.
macro_rules! collect_codes {
    ($body:expr, $first:ident $(. $rest:ident)*) => {
        $body.$first.iter()$(.flat_map(|it| &it.$rest))*.map(|it| it.error_code).collect::<Vec<_>>()
    };
}

/// Omits APIs that a client sends only after one with the same ACL has succeeded.
fn list_error_codes(api: ApiKey, response: &Response) -> Option<Vec<i16>> {
    Some(match api {
        ApiKey::Metadata => collect_codes!(response.decode::<MetadataRequest>()?, topics),
        ApiKey::Produce => {
            collect_codes!(response.decode::<ProduceRequest>()?, responses.partition_responses)
        }
        ApiKey::Fetch => collect_codes!(response.decode::<FetchRequest>()?, responses.partitions),
        ApiKey::ListOffsets => {
            collect_codes!(response.decode::<ListOffsetsRequest>()?, topics.partitions)
        }
        ApiKey::FindCoordinator => {
            let body = response.decode::<FindCoordinatorRequest>()?;
            [collect_codes!(body, coordinators), vec![body.error_code]].concat()
        }
        ApiKey::OffsetFetch => {
            let body = response.decode::<OffsetFetchRequest>()?;
            [collect_codes!(body, groups), vec![body.error_code]].concat()
        }
        ApiKey::OffsetCommit => {
            collect_codes!(response.decode::<OffsetCommitRequest>()?, topics.partitions)
        }
        ApiKey::TxnOffsetCommit => {
            collect_codes!(response.decode::<TxnOffsetCommitRequest>()?, topics.partitions)
        }
        ApiKey::AddPartitionsToTxn => {
            let body = response.decode::<AddPartitionsToTxnRequest>()?;
            let topics = body.results_by_topic_v3_and_below.iter();
            topics
                .flat_map(|it| &it.results_by_partition)
                .map(|it| it.partition_error_code)
                .collect()
        }
        ApiKey::JoinGroup => vec![response.decode::<JoinGroupRequest>()?.error_code],
        ApiKey::ConsumerGroupHeartbeat => {
            vec![response.decode::<ConsumerGroupHeartbeatRequest>()?.error_code]
        }
        ApiKey::InitProducerId => vec![response.decode::<InitProducerIdRequest>()?.error_code],
        ApiKey::AddOffsetsToTxn => vec![response.decode::<AddOffsetsToTxnRequest>()?.error_code],
        ApiKey::CreateTopics => collect_codes!(response.decode::<CreateTopicsRequest>()?, topics),
        ApiKey::DeleteTopics => {
            collect_codes!(response.decode::<DeleteTopicsRequest>()?, responses)
        }
        ApiKey::DeleteGroups => collect_codes!(response.decode::<DeleteGroupsRequest>()?, results),
        ApiKey::DeleteRecords => {
            collect_codes!(response.decode::<DeleteRecordsRequest>()?, topics.partitions)
        }
        ApiKey::CreatePartitions => {
            collect_codes!(response.decode::<CreatePartitionsRequest>()?, results)
        }
        ApiKey::DescribeConfigs => {
            collect_codes!(response.decode::<DescribeConfigsRequest>()?, results)
        }
        ApiKey::IncrementalAlterConfigs => {
            collect_codes!(response.decode::<IncrementalAlterConfigsRequest>()?, responses)
        }
        _ => return None,
    })
}
