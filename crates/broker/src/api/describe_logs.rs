//! Requests about the logs on one broker: DescribeProducers and DescribeLogDirs.

use std::collections::BTreeSet;

use kafka_protocol::messages::describe_log_dirs_response::{
    DescribeLogDirsPartition, DescribeLogDirsResult, DescribeLogDirsTopic,
};
use kafka_protocol::messages::describe_producers_response::{PartitionResponse, TopicResponse};
use kafka_protocol::messages::{
    DescribeLogDirsRequest, DescribeLogDirsResponse, DescribeProducersRequest,
    DescribeProducersResponse,
};

use super::Reply;
use super::metadata::missing_topic_error;
use crate::code;
use crate::metadata::{PartitionId, group_by_topic};
use crate::node::Broker;

/// Reported as the only log directory. It does not exist, since logs are in memory.
const LOG_DIRECTORY: &str = "/ackaudit-memory";

impl Broker {
    /// Any replica responds, from its own log.
    pub(super) fn describe_producers(&mut self, request: DescribeProducersRequest, reply: Reply) {
        let topics = request.topics.into_iter().map(|topic| {
            let partitions = topic.partition_indexes.iter().map(|&index| {
                let producers = (self.image.find(&topic.name, index))
                    .map_err(|_| missing_topic_error(&topic.name))
                    .and_then(|id| self.replica(id, -1))
                    .map(|replica| replica.log.producers.describe_producers());
                PartitionResponse::default()
                    .with_partition_index(index)
                    .with_error_code(code(&producers))
                    .with_active_producers(producers.unwrap_or_default())
            });
            TopicResponse::default().with_partitions(partitions.collect()).with_name(topic.name)
        });
        let response = DescribeProducersResponse::default().with_topics(topics.collect());
        self.respond(&reply, &response);
    }

    pub(super) fn describe_log_dirs(&mut self, request: DescribeLogDirsRequest, reply: Reply) {
        let mut partitions: BTreeSet<_> = match &request.topics {
            None => self.replicas.keys().copied().collect(),
            Some(topics) => (topics.iter())
                .flat_map(|it| it.partitions.iter().map(|&index| self.image.find(&it.topic, index)))
                .flatten()
                .collect(),
        };
        partitions.retain(|id| self.replicas.contains_key(id));
        let topics = group_by_topic(partitions).into_iter().filter_map(|(topic, indexes)| {
            let partitions = indexes.into_iter().map(|index| {
                let log = &self.replicas[&PartitionId { topic, index }].log;
                let entries = log.range(0, i64::MAX).iter();
                DescribeLogDirsPartition::default()
                    .with_partition_index(index)
                    .with_partition_size(entries.map(|entry| entry.batch.size() as i64).sum())
            });
            let name = self.image.topics.get(&topic)?.name.clone();
            Some(
                DescribeLogDirsTopic::default()
                    .with_name(name)
                    .with_partitions(partitions.collect()),
            )
        });
        let directory = DescribeLogDirsResult::default()
            .with_log_dir(LOG_DIRECTORY.into())
            .with_topics(topics.collect());
        self.respond(&reply, &DescribeLogDirsResponse::default().with_results(vec![directory]));
    }
}
