//! OffsetDelete: removes a group's offsets for topics to which no member subscribes.

use kafka_protocol::messages::offset_delete_response::{
    OffsetDeleteResponsePartition, OffsetDeleteResponseTopic,
};
use kafka_protocol::messages::{OffsetDeleteRequest, OffsetDeleteResponse};

use super::Reply;
use crate::group::{CONSUMER_PROTOCOL_TYPE, Group, GroupRecord};
use crate::metadata::PartitionId;
use crate::node::Broker;
use crate::{Error, Result, code};

impl Broker {
    pub(super) fn offset_delete(&mut self, request: OffsetDeleteRequest, reply: Reply) {
        let build_error =
            |error: Error| OffsetDeleteResponse::default().with_error_code(error.code());
        let planned = self.find_named_group_key(&request.group_id).and_then(|key| {
            Ok((self.plan_offset_deletion(self.groups.get_group(&key)?, &request)?, key))
        });
        match planned {
            Ok(((partitions, response), key)) => {
                let record = GroupRecord::OffsetsDeleted(key.id, partitions);
                self.write_group_record(key.shard, record, None, move |broker, result| {
                    broker.respond(&reply, &result.map_or_else(build_error, |()| response));
                });
            }
            Err(error) => self.respond(&reply, &build_error(error)),
        }
    }

    /// Returns the partitions whose offsets may be deleted, and the response for after that.
    fn plan_offset_deletion(
        &self,
        group: &Group,
        request: &OffsetDeleteRequest,
    ) -> Result<(Vec<PartitionId>, OffsetDeleteResponse)> {
        if !group.is_empty() && group.get_protocol_type() != *CONSUMER_PROTOCOL_TYPE {
            return Err(Error::NonEmptyGroup);
        }
        let mut deleted = Vec::new();
        let topics = request.topics.iter().map(|topic| {
            let is_subscribed = group.is_subscribed(&topic.name);
            let partitions = topic.partitions.iter().map(|partition| {
                let result = match self.image.find(&topic.name, partition.partition_index) {
                    Ok(_) if is_subscribed => Err(Error::GroupSubscribedToTopic),
                    result => result,
                };
                deleted.extend(result);
                OffsetDeleteResponsePartition::default()
                    .with_partition_index(partition.partition_index)
                    .with_error_code(code(&result))
            });
            OffsetDeleteResponseTopic::default()
                .with_name(topic.name.clone())
                .with_partitions(partitions.collect())
        });
        let response = OffsetDeleteResponse::default().with_topics(topics.collect());
        Ok((deleted, response))
    }
}
