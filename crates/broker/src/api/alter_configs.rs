//! IncrementalAlterConfigs and AlterConfigs, which are forwarded to the controller in one form.

use kafka_protocol::messages::{
    AlterConfigsRequest, AlterConfigsResponse, IncrementalAlterConfigsRequest,
    IncrementalAlterConfigsResponse, alter_configs_response, incremental_alter_configs_response,
};
use kafka_protocol::protocol::StrBytes;

use super::Reply;
use crate::Error;
use crate::controller::{ConfigOperation, ConfigUpdate, Refusal, ResourceUpdate, SET};
use crate::message::ControllerCall;
use crate::node::Broker;

/// The error code and the error message of one resource.
type ResourceResult = (i16, Option<StrBytes>);

impl Broker {
    pub(super) fn incremental_alter_configs(
        &mut self,
        request: IncrementalAlterConfigsRequest,
        reply: Reply,
    ) {
        let resources = request.resources.iter().map(|resource| {
            let operations = (resource.configs.iter()).map(|config| {
                build_operation(&config.name, config.config_operation, &config.value)
            });
            let (resource_type, name) =
                (resource.resource_type, resource.resource_name.to_string());
            ResourceUpdate { resource_type, name, operations: operations.collect() }
        });
        let (resources, validate_only) = (resources.collect(), request.validate_only);
        let update = ConfigUpdate { resources, is_incremental: true, validate_only };
        self.forward_config_update(update, move |broker, results| {
            let responses = request.resources.into_iter().zip(results).map(|(resource, result)| {
                incremental_alter_configs_response::AlterConfigsResourceResponse::default()
                    .with_resource_type(resource.resource_type)
                    .with_resource_name(resource.resource_name)
                    .with_error_code(result.0)
                    .with_error_message(result.1)
            });
            let response = IncrementalAlterConfigsResponse::default();
            broker.respond(&reply, &response.with_responses(responses.collect()));
        });
    }

    pub(super) fn alter_configs(&mut self, request: AlterConfigsRequest, reply: Reply) {
        let resources = request.resources.iter().map(|resource| {
            let operations = resource
                .configs
                .iter()
                .map(|config| build_operation(&config.name, SET, &config.value));
            let (resource_type, name) =
                (resource.resource_type, resource.resource_name.to_string());
            ResourceUpdate { resource_type, name, operations: operations.collect() }
        });
        let (resources, validate_only) = (resources.collect(), request.validate_only);
        let update = ConfigUpdate { resources, is_incremental: false, validate_only };
        self.forward_config_update(update, move |broker, results| {
            let responses = request.resources.into_iter().zip(results).map(|(resource, result)| {
                alter_configs_response::AlterConfigsResourceResponse::default()
                    .with_resource_type(resource.resource_type)
                    .with_resource_name(resource.resource_name)
                    .with_error_code(result.0)
                    .with_error_message(result.1)
            });
            let response = AlterConfigsResponse::default().with_responses(responses.collect());
            broker.respond(&reply, &response);
        });
    }

    fn forward_config_update(
        &mut self,
        update: ConfigUpdate,
        respond: impl FnOnce(&mut Self, Vec<ResourceResult>) + Send + 'static,
    ) {
        let resource_count = update.resources.len();
        let convert = |result: Result<(), Refusal>| match result {
            Ok(()) => (0, None),
            Err((error, message)) => (error.code(), Some(message.into())),
        };
        self.forward_call(
            update,
            ControllerCall::AlterConfigs,
            self.now,
            move |broker, results| {
                let results = match results {
                    Some(results) => results.into_iter().map(convert).collect(),
                    None => vec![(Error::RequestTimedOut.code(), None); resource_count],
                };
                respond(broker, results);
            },
        );
    }
}

fn build_operation(key: &StrBytes, kind: i8, value: &Option<StrBytes>) -> ConfigOperation {
    ConfigOperation { key: key.to_string(), kind, value: value.as_ref().map(StrBytes::to_string) }
}
