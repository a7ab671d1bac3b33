//! Prolongs a fault until a service with a bounded number of retries has used them up.

use std::time::Duration;

use tokio::time::sleep;

/// More than the ten attempts of Spring's default error handler, which is the largest usual bound.
const MIN_ATTEMPT_COUNT: u64 = 12;
/// A service that makes no attempt for this long is blocked, or has a backoff that is too long to
/// wait for.
const RETRY_IDLE_TIMEOUT: Duration = Duration::from_secs(3);

/// Waits for `min_duration`, and then for as long as the service keeps retrying with too few
/// attempts. `count_attempts` returns the number of its attempts since the fault began.
///
/// A duration alone would let a slow service, or one on a busy machine, outlast the fault.
pub(super) async fn wait_for_retries(min_duration: Duration, count_attempts: impl Fn() -> u64) {
    sleep(min_duration).await;
    let mut previous_count = 1;
    loop {
        let attempt_count = count_attempts();
        if attempt_count <= previous_count || attempt_count >= MIN_ATTEMPT_COUNT {
            return;
        }
        previous_count = attempt_count;
        sleep(RETRY_IDLE_TIMEOUT).await;
    }
}
