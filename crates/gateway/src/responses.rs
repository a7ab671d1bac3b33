//! Edits responses so that clients see only the wire's addresses and the scope's resources.

use ackaudit_protocol::wire::Response;
use anyhow::Result;
use kafka_protocol::messages::*;
use kafka_protocol::protocol::{Message, StrBytes};

use crate::{Address, Gateway};

/// The guard refuses these, and clients send them unprompted to a broker that offers them.
const HIDDEN_APIS: [ApiKey; 3] =
    [ApiKey::GetTelemetrySubscriptions, ApiKey::PushTelemetry, ApiKey::DescribeTopicPartitions];

/// Translates the address of each element of an array of brokers, and returns whether it has any.
macro_rules! translate_all {
    ($gateway:expr, $brokers:expr, $id:ident) => {{
        for broker in &mut $brokers {
            $gateway.translate_address(broker.$id, &mut broker.host, &mut broker.port);
        }
        !$brokers.is_empty()
    }};
}

impl Gateway {
    /// Fails if the response is malformed, since it could then reveal a broker's address.
    pub(crate) fn edit_response(&self, api: ApiKey, response: &mut Response) -> Result<()> {
        match api {
            ApiKey::ApiVersions if is_error_response(response) => Ok(()),
            ApiKey::ApiVersions => response.modify::<ApiVersionsRequest>(restrict_versions),
            ApiKey::Metadata => response.modify::<MetadataRequest>(|it| self.edit_metadata(it)),
            ApiKey::DescribeCluster => response
                .modify::<DescribeClusterRequest>(|it| translate_all!(self, it.brokers, broker_id)),
            ApiKey::FindCoordinator => response.modify::<FindCoordinatorRequest>(|body| {
                self.translate_address(body.node_id, &mut body.host, &mut body.port);
                let _ = translate_all!(self, body.coordinators, node_id);
                true
            }),
            ApiKey::Produce => response
                .modify::<ProduceRequest>(|it| translate_all!(self, it.node_endpoints, node_id)),
            ApiKey::Fetch => response.modify::<FetchRequest>(|body| {
                self.guard.add_fetch_session(body.session_id);
                translate_all!(self, body.node_endpoints, node_id)
            }),
            ApiKey::ListGroups => response.modify::<ListGroupsRequest>(|body| {
                body.groups.retain(|group| self.guard.is_visible(&group.group_id));
                true
            }),
            _ => Ok(()),
        }
    }

    fn edit_metadata(&self, body: &mut MetadataResponse) -> bool {
        let _ = translate_all!(self, body.brokers, node_id);
        self.brokers.lock().set_live(body.brokers.iter().map(|it| it.node_id.0).collect());
        // The error for an unknown topic id has no name.
        let get_name = |topic: &metadata_response::MetadataResponseTopic| {
            topic.name.clone().filter(|name| !name.is_empty())
        };
        body.topics.retain(|topic| get_name(topic).is_none_or(|it| self.guard.is_visible(&it)));
        for topic in &body.topics {
            if let Some(name) = get_name(topic) {
                self.guard.add_topic_id(topic.topic_id, &name);
            }
        }
        true
    }

    /// Leaves the empty address of an error response unchanged.
    fn translate_address(&self, broker: BrokerId, host: &mut StrBytes, port: &mut i32) {
        if !host.is_empty() {
            let address = Address { host: host.to_string(), port: *port as u16 };
            *port = self.brokers.lock().register(broker.0, address).into();
            *host = StrBytes::from_static_str("127.0.0.1");
        }
    }
}

/// A broker answers an ApiVersions request that is too new in version 0, with an error code after
/// the correlation id.
fn is_error_response(response: &Response) -> bool {
    response.frame().get(4..6).is_some_and(|error_code| error_code != [0, 0])
}

/// Limits each API to the versions that the guard can decode.
fn restrict_versions(body: &mut ApiVersionsResponse) -> bool {
    body.api_keys.retain_mut(|offered| {
        let Ok(api) = ApiKey::try_from(offered.api_key) else { return false };
        offered.max_version = offered.max_version.min(match api {
            ApiKey::InitProducerId => InitProducerIdRequest::VERSIONS.max,
            _ => api.valid_versions().max,
        });
        !HIDDEN_APIS.contains(&api) && offered.min_version <= offered.max_version
    });
    true
}
