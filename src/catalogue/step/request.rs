//! The Kafka APIs and error codes that a step on requests can name.

use clap::ValueEnum;
use heck::ToShoutySnakeCase;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::ApiKey;
use serde::{Serialize, Serializer};

use crate::catalogue::error::{Result, near_matches};
use crate::catalogue::table::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Api {
    Produce,
    /// OffsetCommit or TxnOffsetCommit.
    OffsetCommit,
    EndTxn,
    Fetch,
    ListOffsets,
    OffsetFetch,
    FindCoordinator,
    JoinGroup,
    SyncGroup,
    /// Heartbeat or ConsumerGroupHeartbeat.
    Heartbeat,
    InitProducerId,
    AddPartitionsToTxn,
    AddOffsetsToTxn,
    CreateTopics,
}

impl Api {
    pub fn get_keys(self) -> &'static [ApiKey] {
        match self {
            Self::Produce => &[ApiKey::Produce],
            Self::OffsetCommit => &[ApiKey::OffsetCommit, ApiKey::TxnOffsetCommit],
            Self::EndTxn => &[ApiKey::EndTxn],
            Self::Fetch => &[ApiKey::Fetch],
            Self::ListOffsets => &[ApiKey::ListOffsets],
            Self::OffsetFetch => &[ApiKey::OffsetFetch],
            Self::FindCoordinator => &[ApiKey::FindCoordinator],
            Self::JoinGroup => &[ApiKey::JoinGroup],
            Self::SyncGroup => &[ApiKey::SyncGroup],
            Self::Heartbeat => &[ApiKey::Heartbeat, ApiKey::ConsumerGroupHeartbeat],
            Self::InitProducerId => &[ApiKey::InitProducerId],
            Self::AddPartitionsToTxn => &[ApiKey::AddPartitionsToTxn],
            Self::AddOffsetsToTxn => &[ApiKey::AddOffsetsToTxn],
            Self::CreateTopics => &[ApiKey::CreateTopics],
        }
    }

    /// Whether its requests name topics.
    pub fn has_topics(self) -> bool {
        matches!(
            self,
            Self::Produce
                | Self::OffsetCommit
                | Self::Fetch
                | Self::ListOffsets
                | Self::OffsetFetch
                | Self::AddPartitionsToTxn
                | Self::CreateTopics
        )
    }
}

/// An error of Kafka's protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ErrorCode(pub ResponseError);

impl ErrorCode {
    /// Kafka's name for it, such as `NOT_ENOUGH_REPLICAS`.
    pub fn get_name(self) -> String {
        format!("{:?}", self.0).to_shouty_snake_case()
    }

    /// Reads Kafka's name or number of an error.
    pub(super) fn read(value: Value<'_>) -> Result<Self> {
        let text = value.text()?;
        let errors = (-1..=i16::from(u8::MAX)).filter_map(ResponseError::try_from_code);
        let errors = errors.filter(|error| !matches!(error, ResponseError::Unknown(_))).map(Self);
        let is_match = |error: &Self| {
            text.parse() == Ok(error.0.code()) || error.get_name().eq_ignore_ascii_case(&text)
        };
        errors.clone().find(is_match).ok_or_else(|| {
            let hint = near_matches(&text, errors.map(|error| error.get_name().to_lowercase()));
            value.error(format!("cannot be {text:?}, which is not a Kafka error{hint}"))
        })
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.get_name())
    }
}
