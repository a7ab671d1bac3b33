//! Follows a service's requests on the wire, into its state and its history.

mod groups;
mod records;
mod transactions;

use std::collections::BTreeMap;

use kafka_protocol::ResponseError;
use kafka_protocol::messages::{ApiKey, CreateTopicsRequest, MetadataRequest, TopicName};
use parking_lot::Mutex;
use tokio::time::Instant;
use uuid::Uuid;

pub use groups::find_group;

use super::Service;
use super::state::{ProcessState, ServiceState};
use crate::history::{Event, Outcome, ProcessId, ServiceEvent, TopicId};
use crate::wire::{Observation, Request, Response};

/// The names of the topic ids in Metadata responses. Newer requests carry only the id.
#[derive(Default)]
pub struct TopicNames(Mutex<BTreeMap<Uuid, String>>);

/// One observation of one request of a service.
struct Exchange<'a> {
    service: &'a Service,
    state: &'a mut ServiceState,
    process: ProcessId,
    request: &'a Request,
    observation: Observation<'a>,
}

impl Service {
    pub(super) fn observe_request(&self, request: &Request, observation: Observation<'_>) {
        let Some(process) = self.find_process(request) else { return };
        self.state.send_modify(|state| {
            let mut exchange = Exchange { service: self, state, process, request, observation };
            exchange.get_process().has_connected = true;
            match request.api {
                ApiKey::Metadata => exchange.observe_metadata(),
                ApiKey::CreateTopics => exchange.observe_create_topics(),
                ApiKey::Produce => exchange.observe_produce(),
                ApiKey::Fetch => exchange.observe_fetch(),
                ApiKey::JoinGroup => exchange.observe_join_group(),
                ApiKey::SyncGroup => exchange.observe_sync_group(),
                ApiKey::Heartbeat => exchange.observe_heartbeat(),
                ApiKey::LeaveGroup => exchange.observe_leave_group(),
                ApiKey::ConsumerGroupHeartbeat => exchange.observe_consumer_heartbeat(),
                ApiKey::OffsetFetch => exchange.observe_offset_fetch(),
                ApiKey::OffsetCommit => exchange.observe_offset_commit(),
                ApiKey::InitProducerId => exchange.observe_init_producer_id(),
                ApiKey::AddPartitionsToTxn => exchange.observe_add_partitions(),
                ApiKey::TxnOffsetCommit => exchange.observe_txn_offset_commit(),
                ApiKey::EndTxn => exchange.observe_end_txn(),
                _ => None,
            };
        });
    }
}

// Each `observe_*` returns `None` as soon as the observation is of no interest.
impl<'a> Exchange<'a> {
    fn get_process(&mut self) -> &mut ProcessState {
        self.state.processes.entry(self.process).or_default()
    }

    fn get_response(&self) -> Option<&'a Response> {
        match self.observation {
            Observation::Answered { response, .. } => Some(response),
            _ => None,
        }
    }

    /// The outcome of a request that has ended, given the error code of any response.
    fn get_outcome(&self, error_code: Option<i16>) -> Option<Outcome> {
        match self.observation {
            Observation::Received | Observation::Forwarded => None,
            Observation::Dropped { was_forwarded: false } => Some(Outcome::Failed),
            Observation::Dropped { .. } | Observation::Answered { is_delivered: false, .. } => {
                Some(Outcome::Unknown)
            }
            Observation::Answered { .. } if error_code == Some(0) => Some(Outcome::Ok),
            Observation::Answered { .. } => Some(Outcome::Failed),
        }
    }

    fn record(&self, event: ServiceEvent) {
        self.service.context.record(Event::Service(event));
    }

    /// The trial's topic that has this name or, if the name is empty, this id.
    fn find_topic(&self, name: &TopicName, id: Uuid) -> Option<TopicId> {
        let names = self.service.topic_names.0.lock();
        let name = if name.is_empty() { names.get(&id)? } else { name.as_str() };
        let index = self.service.context.topics.iter().position(|topic| topic.name == name)?;
        Some(index as TopicId)
    }

    fn observe_metadata(&mut self) -> Option<()> {
        for topic in self.get_response()?.decode::<MetadataRequest>()?.topics {
            let Some(name) = topic.name else { continue };
            let is_missing = topic.error_code == ResponseError::UnknownTopicOrPartition.code()
                && self.find_topic(&name, Uuid::nil()).is_none()
                && !self.state.traffic.created_topics.contains(name.as_str());
            if is_missing {
                self.state
                    .traffic
                    .missing_topics
                    .entry(name.to_string())
                    .or_insert_with(Instant::now);
            } else if topic.error_code == 0 {
                self.state.traffic.missing_topics.remove(name.as_str());
                self.service.topic_names.0.lock().insert(topic.topic_id, name.to_string());
            }
        }
        Some(())
    }

    fn observe_create_topics(&mut self) -> Option<()> {
        let topics = self.get_response()?.decode::<CreateTopicsRequest>()?.topics;
        for topic in topics.into_iter().filter(|topic| topic.error_code == 0) {
            self.state.traffic.missing_topics.remove(topic.name.as_str());
            self.state.traffic.created_topics.insert(topic.name.to_string());
        }
        Some(())
    }
}

/// The first code that is an error, or zero.
fn select_error_code(codes: impl IntoIterator<Item = i16>) -> i16 {
    codes.into_iter().find(|code| *code != 0).unwrap_or(0)
}

/// Kafka's name for an error code, such as `MESSAGE_TOO_LARGE`.
fn format_error_name(error: ResponseError) -> String {
    let mut name = String::new();
    for (index, character) in format!("{error:?}").char_indices() {
        if index > 0 && character.is_ascii_uppercase() {
            name.push('_');
        }
        name.push(character.to_ascii_uppercase());
    }
    name
}
