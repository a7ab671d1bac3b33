//! Administrative requests. Those that change something are forwarded to the controller.

use std::time::Duration;

use kafka_protocol::messages::create_partitions_response::CreatePartitionsTopicResult;
use kafka_protocol::messages::create_topics_request::{CreatableTopic, CreatableTopicConfig};
use kafka_protocol::messages::create_topics_response::CreatableTopicResult;
use kafka_protocol::messages::delete_topics_response::DeletableTopicResult;
use kafka_protocol::messages::describe_configs_request::DescribeConfigsResource;
use kafka_protocol::messages::describe_configs_response::{
    DescribeConfigsResourceResult, DescribeConfigsResult,
};
use kafka_protocol::messages::{
    AlterPartitionReassignmentsRequest, AlterPartitionReassignmentsResponse,
    CreatePartitionsRequest, CreatePartitionsResponse, CreateTopicsRequest, CreateTopicsResponse,
    DeleteTopicsRequest, DeleteTopicsResponse, DescribeConfigsRequest, DescribeConfigsResponse,
    ElectLeadersRequest, ElectLeadersResponse, ListPartitionReassignmentsRequest,
    ListPartitionReassignmentsResponse, TopicName,
};
use kafka_protocol::protocol::Request;

use super::Reply;
use crate::config::{BROKER_RESOURCE, Described, InternalTopic, TOPIC_RESOURCE};
use crate::message::{ControllerCall, Responder};
use crate::metadata::{OFFSETS_TOPIC, TRANSACTIONS_TOPIC};
use crate::node::Broker;
use crate::{Error, Result, Time, code};
use ackaudit_protocol::text;

/// How long Kafka's brokers keep trying to reach the controller on a client's behalf.
const FORWARDING_LIMIT: Duration = Duration::from_secs(60);
const TIMED_OUT: i16 = Error::RequestTimedOut.code();

/// A client's request on its way to the controller.
struct Forwarded<R: Request> {
    request: R,
    reply: Reply,
    call: fn(R, Responder<R::Response>) -> ControllerCall,
    timed_out: R::Response,
}

impl Broker {
    fn forward<R>(&mut self, forwarded: Forwarded<R>)
    where
        R: Request<Response: Send> + Clone + Send + 'static,
    {
        let Forwarded { request, reply, call, timed_out } = forwarded;
        self.forward_call(request, call, self.now, move |broker, response| {
            broker.respond(&reply, &response.unwrap_or(timed_out));
        });
    }

    /// Retries `call` until the controller responds. `finish` gets `None` if that has not happened
    /// within `FORWARDING_LIMIT` of `start`.
    pub(super) fn forward_call<R: Clone + Send + 'static, T: Send + 'static>(
        &mut self,
        request: R,
        call: fn(R, Responder<T>) -> ControllerCall,
        start: Time,
        finish: impl FnOnce(&mut Self, Option<T>) + Send + 'static,
    ) {
        let sent = request.clone();
        let on_response = move |broker: &mut Self, response: Result<T>| match response {
            Err(_) if broker.now < start + FORWARDING_LIMIT => {
                broker
                    .after_backoff(move |broker| broker.forward_call(request, call, start, finish));
            }
            _ => finish(broker, response.ok()),
        };
        self.call_controller(self.settings.request_timeout, |to| call(sent, to), on_response);
    }

    pub(super) fn create_topics(&mut self, request: CreateTopicsRequest, reply: Reply) {
        let failures = request.topics.iter().map(|topic| {
            CreatableTopicResult::default().with_name(topic.name.clone()).with_error_code(TIMED_OUT)
        });
        let timed_out = CreateTopicsResponse::default().with_topics(failures.collect());
        let call = ControllerCall::CreateTopics;
        self.forward(Forwarded { request, reply, call, timed_out });
    }

    pub(super) fn delete_topics(&mut self, request: DeleteTopicsRequest, reply: Reply) {
        let failure = || DeletableTopicResult::default().with_error_code(TIMED_OUT);
        let by_name =
            request.topic_names.iter().map(|name| failure().with_name(Some(name.clone())));
        let by_either = (request.topics.iter())
            .map(|topic| failure().with_name(topic.name.clone()).with_topic_id(topic.topic_id));
        let timed_out =
            DeleteTopicsResponse::default().with_responses(by_name.chain(by_either).collect());
        let call = ControllerCall::DeleteTopics;
        self.forward(Forwarded { request, reply, call, timed_out });
    }

    pub(super) fn create_partitions(&mut self, request: CreatePartitionsRequest, reply: Reply) {
        let failures = request.topics.iter().map(|topic| {
            let failure = CreatePartitionsTopicResult::default().with_error_code(TIMED_OUT);
            failure.with_name(topic.name.clone())
        });
        let timed_out = CreatePartitionsResponse::default().with_results(failures.collect());
        let call = ControllerCall::CreatePartitions;
        self.forward(Forwarded { request, reply, call, timed_out });
    }

    pub(super) fn elect_leaders(&mut self, request: ElectLeadersRequest, reply: Reply) {
        let timed_out = ElectLeadersResponse::default().with_error_code(TIMED_OUT);
        let call = ControllerCall::ElectLeaders;
        self.forward(Forwarded { request, reply, call, timed_out });
    }

    /// Asks for a topic without waiting for it. The client finds it when it asks again.
    pub(super) fn create_on_first_use(&mut self, name: &str) {
        let internal = match name {
            OFFSETS_TOPIC => Some(self.settings.groups.topic),
            TRANSACTIONS_TOPIC => Some(self.settings.transactions.topic),
            _ => None,
        };
        let topic = internal.map_or_else(
            || CreatableTopic::default().with_num_partitions(-1).with_replication_factor(-1),
            internal_topic,
        );
        let request = CreateTopicsRequest::default()
            .with_topics(vec![topic.with_name(TopicName(text(name)))]);
        let call = |to| ControllerCall::CreateTopics(request, to);
        self.call_controller(self.settings.request_timeout, call, |_, _| {});
    }

    pub(super) fn alter_partition_reassignments(
        &mut self,
        request: AlterPartitionReassignmentsRequest,
        reply: Reply,
    ) {
        let timed_out = AlterPartitionReassignmentsResponse::default().with_error_code(TIMED_OUT);
        let call = ControllerCall::AlterReassignments;
        self.forward(Forwarded { request, reply, call, timed_out });
    }

    pub(super) fn list_partition_reassignments(
        &mut self,
        request: ListPartitionReassignmentsRequest,
        reply: Reply,
    ) {
        let timed_out = ListPartitionReassignmentsResponse::default().with_error_code(TIMED_OUT);
        let call = ControllerCall::ListReassignments;
        self.forward(Forwarded { request, reply, call, timed_out });
    }

    pub(super) fn describe_configs(&mut self, request: DescribeConfigsRequest, reply: Reply) {
        let results = request.resources.into_iter().map(|resource| {
            let found = self.settings_of(&resource);
            let keys = resource.configuration_keys.unwrap_or_default();
            let wanted = found
                .unwrap_or_default()
                .iter()
                .filter(|setting| keys.is_empty() || keys.iter().any(|key| key == setting.name));
            let configs = wanted.map(|setting| {
                DescribeConfigsResourceResult::default()
                    .with_name(setting.name.into())
                    .with_value(Some(setting.value.clone().into()))
                    .with_config_source(setting.source)
            });
            DescribeConfigsResult::default()
                .with_error_code(code(&found))
                .with_resource_type(resource.resource_type)
                .with_resource_name(resource.resource_name)
                .with_configs(configs.collect())
        });
        let response = DescribeConfigsResponse::default().with_results(results.collect());
        self.respond(&reply, &response);
    }

    fn settings_of(&self, resource: &DescribeConfigsResource) -> Result<&[Described]> {
        match (resource.resource_type, resource.resource_name.as_str()) {
            (TOPIC_RESOURCE, name) => {
                Ok(&self.image.topic(name).ok_or(Error::UnknownTopicOrPartition)?.config.described)
            }
            // The empty name asks for defaults that were changed at run time, which none can be.
            (BROKER_RESOURCE, "") => Ok(&[]),
            (BROKER_RESOURCE, id) if id.parse() == Ok(self.id) => Ok(&self.settings.described),
            _ => Err(Error::InvalidRequest),
        }
    }
}

fn internal_topic(shape: InternalTopic) -> CreatableTopic {
    let setting = |name: &'static str, value: String| {
        CreatableTopicConfig::default().with_name(name.into()).with_value(Some(value.into()))
    };
    let mut configs = vec![setting("cleanup.policy", "compact".to_owned())];
    if let Some(min_isr) = shape.min_isr {
        configs.push(setting("min.insync.replicas", min_isr.to_string()));
        configs.push(setting("unclean.leader.election.enable", "false".to_owned()));
    }
    CreatableTopic::default()
        .with_num_partitions(shape.partitions as i32)
        .with_replication_factor(shape.replicas.try_into().unwrap_or(i16::MAX))
        .with_configs(configs)
}
