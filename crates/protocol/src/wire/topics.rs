//! The topics that a request names. Newer protocol versions send a topic id in place of the name.

use std::collections::HashMap;

use kafka_protocol::messages::{
    AddPartitionsToTxnRequest, ApiKey, CreateTopicsRequest, DeleteRecordsRequest,
    DeleteTopicsRequest, FetchRequest, ListOffsetsRequest, MetadataRequest, OffsetCommitRequest,
    OffsetFetchRequest, ProduceRequest, TopicName, TxnOffsetCommitRequest,
};
use parking_lot::RwLock;
use uuid::Uuid;

use super::{Request, Response};

/// The name of each topic id in the Metadata responses so far, from which clients get their ids.
#[derive(Debug, Default)]
pub(super) struct TopicNames(RwLock<HashMap<Uuid, TopicName>>);

impl TopicNames {
    pub fn update(&self, response: &Response) {
        let Some(metadata) = response.decode::<MetadataRequest>() else { return };
        let topics = metadata.topics.into_iter().filter(|topic| !topic.topic_id.is_nil());
        // A copy of the name, because a slice would keep the whole frame allocated.
        let names = topics.filter_map(|it| Some((it.topic_id, TopicName(crate::text(&it.name?)))));
        self.0.write().extend(names);
    }
}

impl Request {
    /// Returns `name`, or the name for `id` if this request's version identifies topics by id.
    pub fn resolve_topic(&self, name: &TopicName, id: Uuid) -> Option<TopicName> {
        if name.is_empty() {
            self.topic_names.as_ref()?.0.read().get(&id).cloned()
        } else {
            Some(name.clone())
        }
    }

    /// The topics that it reads, writes, commits offsets for, creates or deletes.
    pub fn list_topics(&self) -> Vec<TopicName> {
        self.decode_topics().unwrap_or_default()
    }

    /// Whether it has `client_id` and names `topic`. `None` matches any request.
    pub fn matches(&self, client_id: Option<&str>, topic: Option<&str>) -> bool {
        client_id.is_none_or(|id| id == self.client())
            && topic.is_none_or(|topic| self.list_topics().iter().any(|it| it.as_str() == topic))
    }

    fn decode_topics(&self) -> Option<Vec<TopicName>> {
        Some(match self.api {
            ApiKey::Produce => {
                let topics = self.decode::<ProduceRequest>()?.topic_data;
                topics.iter().filter_map(|it| self.resolve_topic(&it.name, it.topic_id)).collect()
            }
            ApiKey::Fetch => {
                let topics = self.decode::<FetchRequest>()?.topics;
                topics.iter().filter_map(|it| self.resolve_topic(&it.topic, it.topic_id)).collect()
            }
            ApiKey::ListOffsets => {
                self.decode::<ListOffsetsRequest>()?.topics.into_iter().map(|it| it.name).collect()
            }
            ApiKey::OffsetCommit => {
                let topics = self.decode::<OffsetCommitRequest>()?.topics;
                topics.iter().filter_map(|it| self.resolve_topic(&it.name, it.topic_id)).collect()
            }
            ApiKey::TxnOffsetCommit => {
                let topics = self.decode::<TxnOffsetCommitRequest>()?.topics;
                topics.into_iter().map(|it| it.name).collect()
            }
            ApiKey::OffsetFetch => {
                let request = self.decode::<OffsetFetchRequest>()?;
                let grouped = request.groups.iter().flat_map(|it| it.topics.iter().flatten());
                let grouped = grouped.filter_map(|it| self.resolve_topic(&it.name, it.topic_id));
                request.topics.iter().flatten().map(|it| it.name.clone()).chain(grouped).collect()
            }
            ApiKey::AddPartitionsToTxn => {
                let topics = self.decode::<AddPartitionsToTxnRequest>()?.v3_and_below_topics;
                topics.into_iter().map(|it| it.name).collect()
            }
            ApiKey::CreateTopics => {
                self.decode::<CreateTopicsRequest>()?.topics.into_iter().map(|it| it.name).collect()
            }
            ApiKey::DeleteTopics => {
                let request = self.decode::<DeleteTopicsRequest>()?;
                let topics = request
                    .topics
                    .into_iter()
                    .filter_map(|it| self.resolve_topic(&it.name.unwrap_or_default(), it.topic_id));
                topics.chain(request.topic_names).collect()
            }
            ApiKey::DeleteRecords => {
                let topics = self.decode::<DeleteRecordsRequest>()?.topics;
                topics.into_iter().map(|it| it.name).collect()
            }
            _ => return None,
        })
    }
}
