//! One member of a classic group.

use std::time::Duration;

use bytes::{Buf, Bytes};
use kafka_protocol::messages::join_group_request::JoinGroupRequestProtocol;
use kafka_protocol::messages::{ConsumerProtocolSubscription, JoinGroupRequest};
use kafka_protocol::protocol::{Decodable, StrBytes};

use crate::api::{Reply, Untrusted};
use crate::{Time, millis};

#[derive(Debug, Clone, Default)]
pub struct Member {
    pub id: StrBytes,
    /// Set for a static member, which keeps its place across its own restarts.
    pub instance: Option<StrBytes>,
    pub client_id: StrBytes,
    session_timeout: Duration,
    pub rebalance_timeout: Duration,
    /// In the order of preference.
    pub protocols: Vec<JoinGroupRequestProtocol>,
    pub assignment: Bytes,
    last_heard: Time,
    pub joining: Option<Reply>,
    pub syncing: Option<Reply>,
    /// It has been told of a generation, and has not yet asked for its assignment.
    pub owes_sync: bool,
}

impl Member {
    pub fn update(&mut self, request: &JoinGroupRequest, reply: Reply) {
        self.client_id = reply.client_id.clone();
        self.session_timeout = millis(request.session_timeout_ms);
        self.rebalance_timeout = match reply.version {
            0 => self.session_timeout,
            _ => millis(request.rebalance_timeout_ms),
        };
        self.protocols.clone_from(&request.protocols);
        self.joining = Some(reply);
    }

    pub fn heard(&mut self, now: Time) {
        self.last_heard = now;
    }

    /// A member cannot send heartbeats while its request is held, and so cannot expire then.
    pub fn expiry(&self) -> Option<Time> {
        (self.joining.is_none() && self.syncing.is_none())
            .then(|| self.last_heard + self.session_timeout)
    }

    /// The topics in a consumer's metadata for `protocol`, or `None` if that is malformed.
    pub fn parse_subscription(&self, protocol: &str) -> Option<Vec<StrBytes>> {
        let mut metadata = Untrusted(self.metadata(protocol)?.clone());
        let _version = metadata.try_get_i16().ok()?;
        Some(ConsumerProtocolSubscription::decode(&mut metadata, 0).ok()?.topics)
    }

    pub fn metadata(&self, protocol: &str) -> Option<&Bytes> {
        self.protocols.iter().find(|own| own.name == *protocol).map(|own| &own.metadata)
    }
}
