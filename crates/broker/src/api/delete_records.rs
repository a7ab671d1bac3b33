//! DeleteRecords: advances the log start offset, and waits until the live replicas have followed.

use kafka_protocol::messages::delete_records_request::DeleteRecordsPartition;
use kafka_protocol::messages::delete_records_response::{
    DeleteRecordsPartitionResult, DeleteRecordsTopicResult,
};
use kafka_protocol::messages::{DeleteRecordsRequest, DeleteRecordsResponse};

use super::Reply;
use crate::metadata::PartitionId;
use crate::node::Broker;
use crate::{Error, Result, code, millis};

/// The offset with which a request means the high watermark.
const HIGH_WATERMARK: i64 = -1;

/// A deletion that the leader has applied to its own log.
#[derive(Clone, Copy)]
struct Deletion {
    partition: PartitionId,
    offset: i64,
    /// The lowest log start offset among the live replicas when the leader applied it.
    initial_low_watermark: i64,
}

impl Broker {
    pub(super) fn delete_records(&mut self, request: DeleteRecordsRequest, reply: Reply) {
        let deletions: Vec<_> = (request.topics.iter())
            .flat_map(|topic| topic.partitions.iter().map(move |partition| (topic, partition)))
            .map(|(topic, partition)| self.apply_deletion(&topic.name, partition))
            .collect();
        let partitions = deletions.iter().flatten().map(|deletion| deletion.partition).collect();
        let is_complete = |broker: &Self, deletions: &mut Vec<Result<Deletion>>| {
            let mut results = deletions.iter().flatten().map(|&one| broker.check_deletion(one));
            results.all(|result| result != Err(Error::RequestTimedOut))
        };
        let timeout = millis(request.timeout_ms);
        self.wait(partitions, timeout, deletions, is_complete, move |broker, deletions| {
            let response = broker.build_delete_records_response(request, deletions);
            broker.respond(&reply, &response);
        });
    }

    fn apply_deletion(
        &mut self,
        topic: &str,
        request: &DeleteRecordsPartition,
    ) -> Result<Deletion> {
        let partition = self.image.find(topic, request.partition_index)?;
        if self.image.topics[&partition.topic].is_internal() {
            return Err(Error::InvalidTopicException);
        }
        let replica = self.leader(partition, -1)?;
        if !replica.config.has_delete_policy {
            return Err(Error::PolicyViolation);
        }
        let high_watermark = replica.log.high_watermark();
        let offset = if request.offset == HIGH_WATERMARK { high_watermark } else { request.offset };
        if !(0..=high_watermark).contains(&offset) {
            return Err(Error::OffsetOutOfRange);
        }
        self.advance_log_start(partition, offset)?;
        let initial_low_watermark = self.leader(partition, -1)?.get_low_watermark(&self.image);
        Ok(Deletion { partition, offset, initial_low_watermark })
    }

    /// The low watermark, or `RequestTimedOut` while it is below the requested offset.
    fn check_deletion(&self, deletion: Deletion) -> Result<i64> {
        let low_watermark = self.leader(deletion.partition, -1)?.get_low_watermark(&self.image);
        if low_watermark >= deletion.offset {
            Ok(low_watermark)
        } else {
            Err(Error::RequestTimedOut)
        }
    }

    fn build_delete_records_response(
        &self,
        request: DeleteRecordsRequest,
        deletions: Vec<Result<Deletion>>,
    ) -> DeleteRecordsResponse {
        let mut deletions = deletions.into_iter();
        let topics = request.topics.into_iter().map(|topic| {
            let partitions =
                topic.partitions.iter().zip(&mut deletions).map(|(asked, deletion)| {
                    let result = deletion.and_then(|deletion| self.check_deletion(deletion));
                    let low_watermark = match (result, deletion) {
                        (Err(Error::RequestTimedOut), Ok(deletion)) => {
                            deletion.initial_low_watermark
                        }
                        _ => result.unwrap_or(-1),
                    };
                    DeleteRecordsPartitionResult::default()
                        .with_partition_index(asked.partition_index)
                        .with_error_code(code(&result))
                        .with_low_watermark(low_watermark)
                });
            let partitions = partitions.collect();
            DeleteRecordsTopicResult::default().with_name(topic.name).with_partitions(partitions)
        });
        DeleteRecordsResponse::default().with_topics(topics.collect())
    }
}
