//! Builds the response with which a broker would reject a whole request.

use kafka_protocol::messages::*;

use super::{Request, Response};

impl Request {
    /// Returns a response that has `code` for each partition, topic or group of this request, or
    /// `None` if the request is malformed or its API is not supported here.
    pub(super) fn build_error_response(&self, code: i16) -> Option<Response> {
        let version = self.version;
        match self.api {
            ApiKey::Produce => self.respond(|request| reject_produce(request, code)),
            ApiKey::Fetch => self.respond(|request| reject_fetch(request, code)),
            ApiKey::ListOffsets => self.respond(|request| reject_list_offsets(request, code)),
            ApiKey::OffsetCommit => self.respond(|request| reject_offset_commit(request, code)),
            ApiKey::TxnOffsetCommit => self.respond(|it| reject_txn_offset_commit(it, code)),
            ApiKey::OffsetFetch => self.respond(|it| reject_offset_fetch(it, version, code)),
            ApiKey::FindCoordinator => {
                self.respond(|it| reject_find_coordinator(it, version, code))
            }
            ApiKey::AddPartitionsToTxn => self.respond(|it| reject_add_partitions(it, code)),
            ApiKey::CreateTopics => self.respond(|request| reject_create_topics(request, code)),
            ApiKey::JoinGroup => self.respond(|request: JoinGroupRequest| {
                JoinGroupResponse::default().with_error_code(code).with_member_id(request.member_id)
            }),
            ApiKey::SyncGroup => self
                .respond(|_: SyncGroupRequest| SyncGroupResponse::default().with_error_code(code)),
            ApiKey::Heartbeat => self
                .respond(|_: HeartbeatRequest| HeartbeatResponse::default().with_error_code(code)),
            ApiKey::ConsumerGroupHeartbeat => self.respond(|_: ConsumerGroupHeartbeatRequest| {
                ConsumerGroupHeartbeatResponse::default().with_error_code(code)
            }),
            ApiKey::InitProducerId => self.respond(|_: InitProducerIdRequest| {
                InitProducerIdResponse::default().with_error_code(code).with_producer_epoch(-1)
            }),
            ApiKey::AddOffsetsToTxn => self.respond(|_: AddOffsetsToTxnRequest| {
                AddOffsetsToTxnResponse::default().with_error_code(code)
            }),
            ApiKey::EndTxn => {
                self.respond(|_: EndTxnRequest| EndTxnResponse::default().with_error_code(code))
            }
            _ => None,
        }
    }
}

fn reject_produce(request: ProduceRequest, code: i16) -> ProduceResponse {
    use produce_response::{PartitionProduceResponse, TopicProduceResponse};
    let topics = request.topic_data.into_iter().map(|topic| {
        let partitions = topic.partition_data.iter().map(|partition| {
            PartitionProduceResponse::default()
                .with_index(partition.index)
                .with_error_code(code)
                .with_base_offset(-1)
        });
        TopicProduceResponse::default()
            .with_name(topic.name)
            .with_topic_id(topic.topic_id)
            .with_partition_responses(partitions.collect())
    });
    ProduceResponse::default().with_responses(topics.collect())
}

fn reject_fetch(request: FetchRequest, code: i16) -> FetchResponse {
    use fetch_response::{FetchableTopicResponse, PartitionData};
    let topics = request.topics.into_iter().map(|topic| {
        let partitions = topic.partitions.iter().map(|partition| {
            PartitionData::default()
                .with_partition_index(partition.partition)
                .with_error_code(code)
                .with_high_watermark(-1)
        });
        FetchableTopicResponse::default()
            .with_topic(topic.topic)
            .with_topic_id(topic.topic_id)
            .with_partitions(partitions.collect())
    });
    // An incremental request of a fetch session omits partitions, so it needs a top-level error.
    let session_error = if request.session_epoch > 0 { code } else { 0 };
    FetchResponse::default().with_error_code(session_error).with_responses(topics.collect())
}

fn reject_list_offsets(request: ListOffsetsRequest, code: i16) -> ListOffsetsResponse {
    use list_offsets_response::{ListOffsetsPartitionResponse, ListOffsetsTopicResponse};
    let topics = request.topics.into_iter().map(|topic| {
        let partitions = topic.partitions.iter().map(|partition| {
            ListOffsetsPartitionResponse::default()
                .with_partition_index(partition.partition_index)
                .with_error_code(code)
        });
        ListOffsetsTopicResponse::default()
            .with_name(topic.name)
            .with_partitions(partitions.collect())
    });
    ListOffsetsResponse::default().with_topics(topics.collect())
}

fn reject_offset_commit(request: OffsetCommitRequest, code: i16) -> OffsetCommitResponse {
    use offset_commit_response::{OffsetCommitResponsePartition, OffsetCommitResponseTopic};
    let topics = request.topics.into_iter().map(|topic| {
        let partitions = topic.partitions.iter().map(|partition| {
            OffsetCommitResponsePartition::default()
                .with_partition_index(partition.partition_index)
                .with_error_code(code)
        });
        OffsetCommitResponseTopic::default()
            .with_name(topic.name)
            .with_topic_id(topic.topic_id)
            .with_partitions(partitions.collect())
    });
    OffsetCommitResponse::default().with_topics(topics.collect())
}

fn reject_txn_offset_commit(request: TxnOffsetCommitRequest, code: i16) -> TxnOffsetCommitResponse {
    use txn_offset_commit_response::{
        TxnOffsetCommitResponsePartition, TxnOffsetCommitResponseTopic,
    };
    let topics = request.topics.into_iter().map(|topic| {
        let partitions = topic.partitions.iter().map(|partition| {
            TxnOffsetCommitResponsePartition::default()
                .with_partition_index(partition.partition_index)
                .with_error_code(code)
        });
        TxnOffsetCommitResponseTopic::default()
            .with_name(topic.name)
            .with_partitions(partitions.collect())
    });
    TxnOffsetCommitResponse::default().with_topics(topics.collect())
}

/// Version 1 has errors only on partitions, and version 8 moves them from the top level to groups.
fn reject_offset_fetch(
    request: OffsetFetchRequest,
    version: i16,
    code: i16,
) -> OffsetFetchResponse {
    use offset_fetch_response::{
        OffsetFetchResponseGroup, OffsetFetchResponsePartition, OffsetFetchResponseTopic,
    };
    let groups = request.groups.into_iter().map(|group| {
        OffsetFetchResponseGroup::default().with_group_id(group.group_id).with_error_code(code)
    });
    let topics = request.topics.into_iter().flatten().map(|topic| {
        let partitions = topic.partition_indexes.iter().map(|&index| {
            OffsetFetchResponsePartition::default()
                .with_partition_index(index)
                .with_committed_offset(-1)
                .with_error_code(code)
        });
        OffsetFetchResponseTopic::default()
            .with_name(topic.name)
            .with_partitions(partitions.collect())
    });
    match version {
        ..2 => OffsetFetchResponse::default().with_topics(topics.collect()),
        2..8 => OffsetFetchResponse::default().with_error_code(code),
        8.. => OffsetFetchResponse::default().with_groups(groups.collect()),
    }
}

fn reject_find_coordinator(
    request: FindCoordinatorRequest,
    version: i16,
    code: i16,
) -> FindCoordinatorResponse {
    let response = FindCoordinatorResponse::default();
    if version < 4 {
        return response.with_error_code(code).with_node_id(BrokerId(-1)).with_port(-1);
    }
    let coordinators = request.coordinator_keys.into_iter().map(|key| {
        find_coordinator_response::Coordinator::default()
            .with_key(key)
            .with_error_code(code)
            .with_node_id(BrokerId(-1))
            .with_port(-1)
    });
    response.with_coordinators(coordinators.collect())
}

/// Clients send versions up to 3. Later versions are for brokers.
fn reject_add_partitions(
    request: AddPartitionsToTxnRequest,
    code: i16,
) -> AddPartitionsToTxnResponse {
    use add_partitions_to_txn_response::{
        AddPartitionsToTxnPartitionResult, AddPartitionsToTxnTopicResult,
    };
    let topics = request.v3_and_below_topics.into_iter().map(|topic| {
        let partitions = topic.partitions.iter().map(|&index| {
            AddPartitionsToTxnPartitionResult::default()
                .with_partition_index(index)
                .with_partition_error_code(code)
        });
        AddPartitionsToTxnTopicResult::default()
            .with_name(topic.name)
            .with_results_by_partition(partitions.collect())
    });
    AddPartitionsToTxnResponse::default().with_results_by_topic_v3_and_below(topics.collect())
}

fn reject_create_topics(request: CreateTopicsRequest, code: i16) -> CreateTopicsResponse {
    let topics = request.topics.into_iter().map(|topic| {
        create_topics_response::CreatableTopicResult::default()
            .with_name(topic.name)
            .with_error_code(code)
    });
    CreateTopicsResponse::default().with_topics(topics.collect())
}

#[cfg(test)]
mod tests {
    use kafka_protocol::protocol::{self, Message};

    use super::*;
    use crate::{encode_request, text};

    /// Asserts that `get_code` finds the error in the response to each version of `request`.
    fn assert_rejected<R: protocol::Request>(
        versions: impl IntoIterator<Item = i16>,
        request: &R,
        get_code: impl Fn(R::Response) -> i16,
    ) {
        for version in versions {
            let frame = encode_request(request, version, 7, "test").unwrap();
            let response = Request::parse(1, frame).unwrap().build_error_response(19);
            let response = response.unwrap_or_else(|| panic!("key {} v{version}", R::KEY));
            assert_eq!(response.frame[..4], 7_i32.to_be_bytes());
            assert_eq!(get_code(response.decode::<R>().unwrap()), 19, "key {} v{version}", R::KEY);
        }
    }

    fn list_versions<R: Message>() -> impl Iterator<Item = i16> {
        R::VERSIONS.min..=R::VERSIONS.max
    }

    fn assert_all_rejected<R: protocol::Request>(request: R, get_code: fn(R::Response) -> i16) {
        assert_rejected(list_versions::<R>(), &request, get_code);
    }

    #[test]
    fn every_version_has_the_error_on_its_partitions() {
        let topic = produce_request::TopicProduceData::default()
            .with_partition_data(vec![Default::default()]);
        assert_all_rejected(ProduceRequest::default().with_topic_data(vec![topic]), |it| {
            it.responses[0].partition_responses[0].error_code
        });
        let topic = fetch_request::FetchTopic::default().with_partitions(vec![Default::default()]);
        assert_all_rejected(FetchRequest::default().with_topics(vec![topic]), |it| {
            it.responses[0].partitions[0].error_code
        });
        let topic = list_offsets_request::ListOffsetsTopic::default()
            .with_partitions(vec![Default::default()]);
        assert_all_rejected(ListOffsetsRequest::default().with_topics(vec![topic]), |it| {
            it.topics[0].partitions[0].error_code
        });
        let topic = offset_commit_request::OffsetCommitRequestTopic::default()
            .with_partitions(vec![Default::default()]);
        assert_all_rejected(OffsetCommitRequest::default().with_topics(vec![topic]), |it| {
            it.topics[0].partitions[0].error_code
        });
        let topic = txn_offset_commit_request::TxnOffsetCommitRequestTopic::default()
            .with_partitions(vec![Default::default()]);
        assert_all_rejected(TxnOffsetCommitRequest::default().with_topics(vec![topic]), |it| {
            it.topics[0].partitions[0].error_code
        });
        let topic = add_partitions_to_txn_request::AddPartitionsToTxnTopic::default()
            .with_partitions(vec![0]);
        let request = AddPartitionsToTxnRequest::default().with_v3_and_below_topics(vec![topic]);
        assert_rejected(0..=3, &request, |it| {
            it.results_by_topic_v3_and_below[0].results_by_partition[0].partition_error_code
        });
    }

    #[test]
    fn every_version_has_the_error_on_its_group_or_topic() {
        assert_all_rejected(JoinGroupRequest::default(), |it| it.error_code);
        assert_all_rejected(SyncGroupRequest::default(), |it| it.error_code);
        assert_all_rejected(HeartbeatRequest::default(), |it| it.error_code);
        assert_all_rejected(ConsumerGroupHeartbeatRequest::default(), |it| it.error_code);
        assert_all_rejected(InitProducerIdRequest::default(), |it| it.error_code);
        assert_all_rejected(AddOffsetsToTxnRequest::default(), |it| it.error_code);
        assert_all_rejected(EndTxnRequest::default(), |it| it.error_code);
        let request = CreateTopicsRequest::default().with_topics(vec![Default::default()]);
        assert_all_rejected(request, |it| it.topics[0].error_code);

        assert_rejected(0..=3, &FindCoordinatorRequest::default(), |it| it.error_code);
        let request = FindCoordinatorRequest::default().with_coordinator_keys(vec![text("group")]);
        assert_rejected(4..=6, &request, |it| it.coordinators[0].error_code);
        let topic = offset_fetch_request::OffsetFetchRequestTopic::default()
            .with_partition_indexes(vec![0]);
        let request = OffsetFetchRequest::default().with_topics(Some(vec![topic]));
        assert_rejected([1], &request, |it| it.topics[0].partitions[0].error_code);
        assert_rejected(2..=7, &request, |it| it.error_code);
        let request = OffsetFetchRequest::default().with_groups(vec![Default::default()]);
        assert_rejected(8..=9, &request, |it| it.groups[0].error_code);
    }
}
