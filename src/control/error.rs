//! Errors of the control API, each with its HTTP status.

use std::fmt::Display;

use axum::http::StatusCode;

use crate::catalogue::{self, near_matches};

pub type Result<T> = std::result::Result<T, ApiError>;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub status: StatusCode,
    pub message: String,
}

impl ApiError {
    /// The message includes the chain of causes of an `anyhow::Error`.
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, message: format!("{cause:#}") }
    }

    pub fn bad_request(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn not_found(cause: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, cause)
    }

    /// The request is valid, and the cluster's state does not allow it.
    pub fn conflict(cause: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, cause)
    }

    /// The request is valid, and this server can never execute it.
    pub fn unsupported(cause: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    /// The brokers cannot provide what the response needs.
    pub fn unavailable(cause: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, cause)
    }

    pub fn unknown_topic<'a>(topic: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::not_found(format!("there is no topic {topic:?}{}", near_matches(topic, known)))
    }
}

impl From<catalogue::Error> for ApiError {
    /// The location is omitted, because it refers to the TOML form of the JSON body.
    fn from(error: catalogue::Error) -> Self {
        Self::bad_request(error.cause)
    }
}
