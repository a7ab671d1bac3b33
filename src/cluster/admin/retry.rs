//! Retries with backoff, and the errors that end them.

use std::time::Duration;

use ackaudit_gateway::{AccessError, is_authorization_error};
use anyhow::Result;
use kafka_protocol::ResponseError;
use tokio::time::{Instant, sleep};

use super::check_error_code;
use crate::cluster::RejectedSetting;
use crate::protocol::UnsupportedApi;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MIN_BACKOFF: Duration = Duration::from_millis(10);
const MAX_BACKOFF: Duration = Duration::from_millis(200);

/// An error code that the broker would also return for a retry.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct NonRetriableError(ResponseError);

/// Like [`check_error_code`], but a non-retriable error also ends [`retry`].
pub(super) fn check_retriable(error_code: i16) -> Result<()> {
    match check_error_code(error_code) {
        Err(error) if !error.is_retriable() && error != ResponseError::ConcurrentTransactions => {
            Err(NonRetriableError(error).into())
        }
        result => Ok(result?),
    }
}

pub(super) fn default_deadline() -> Instant {
    Instant::now() + DEFAULT_TIMEOUT
}

/// Sleeps for a tenth of the time since `start`, within limits. A long wait then sends few
/// requests, and overshoots by at most a tenth.
pub(super) async fn back_off(start: Instant) {
    sleep((start.elapsed() / 10).clamp(MIN_BACKOFF, MAX_BACKOFF)).await;
}

/// Calls `attempt` at least once, and until it succeeds. Returns its last error at `deadline`.
pub(super) async fn retry<T, F>(deadline: Instant, mut attempt: impl FnMut() -> F) -> Result<T>
where
    F: Future<Output = Result<T>>,
{
    let start = Instant::now();
    loop {
        match attempt().await {
            Err(error) if is_retriable(&error) && Instant::now() < deadline => {
                tracing::trace!("retrying an admin request: {error:#}");
                back_off(start).await;
            }
            result => return result,
        }
    }
}

fn is_retriable(error: &anyhow::Error) -> bool {
    !(error.is::<RejectedSetting>()
        || error.is::<NonRetriableError>()
        || error.is::<AccessError>()
        || error.is::<UnsupportedApi>()
        || is_authorization_error(error))
}
