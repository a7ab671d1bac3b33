//! Waits with timeouts, which also end when the trial fails.

use std::future::pending;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use super::{Phase, TrialContext};
use crate::catalogue::Counted;

const BROKER_POLL_INTERVAL: Duration = Duration::from_millis(30);
/// The resolution of an idle timeout.
const PROGRESS_SAMPLE_INTERVAL: Duration = Duration::from_millis(500);
const SLOW_WAIT_THRESHOLD: Duration = Duration::from_secs(8);

impl TrialContext {
    pub fn get_timeout(&self) -> Duration {
        let replacement = self.limits.nemesis_timeout.filter(|_| self.has_reached(Phase::Faulting));
        replacement.unwrap_or(self.limits.timeout)
    }

    /// Waits for `future`, with the trial's timeout. `description` completes "waited 3s for …".
    pub async fn wait_for<T>(
        &self,
        description: &str,
        future: impl Future<Output = T>,
    ) -> Result<T> {
        self.wait_with_timeout(description, self.get_timeout(), future).await
    }

    pub async fn wait_with_timeout<T>(
        &self,
        description: &str,
        timeout: Duration,
        future: impl Future<Output = T>,
    ) -> Result<T> {
        self.wait_with_timer(description, timeout, sleep, future).await
    }

    /// Waits for `future`, and fails once `progress` has not increased for `timeout`.
    pub async fn wait_with_idle_timeout<T>(
        &self,
        description: &str,
        timeout: Duration,
        progress: impl Fn() -> u64,
        future: impl Future<Output = T>,
    ) -> Result<T> {
        let create_timer = |duration| wait_until_idle(duration, &progress);
        self.wait_with_timer(description, timeout, create_timer, future).await
    }

    /// Waits until `counted` has grown by `count`. `noun` names what is counted in an error.
    pub async fn wait_for_count(&self, counted: Counted, count: u32, noun: &str) -> Result<()> {
        let target = self.get_progress(counted) + u64::from(count);
        self.wait_with_idle_timeout(
            &format!("{count} more {noun}"),
            self.get_timeout(),
            || self.get_progress(counted),
            self.watch_progress(counted, target),
        )
        .await
    }

    /// Waits for `future`, but succeeds with `None` once `limit` has elapsed.
    pub async fn wait_at_most<T>(
        &self,
        limit: Duration,
        future: impl Future<Output = T>,
    ) -> Result<Option<T>> {
        self.run_until_failure(tokio::time::timeout(limit, future)).await.map(Result::ok)
    }

    /// Runs `future`, and cancels it with an error if the trial fails first.
    pub async fn run_until_failure<T>(&self, future: impl Future<Output = T>) -> Result<T> {
        tokio::select! {
            biased;
            () = watch_until(&self.failure, || self.failure.borrow().is_some()) => {
                bail!(self.get_failure().unwrap_or_default())
            }
            output = future => Ok(output),
        }
    }

    async fn wait_with_timer<T, Timer: Future<Output = ()>>(
        &self,
        description: &str,
        timeout: Duration,
        create_timer: impl Fn(Duration) -> Timer,
        future: impl Future<Output = T>,
    ) -> Result<T> {
        tracing::debug!(parent: &self.span, "waiting for {description}");
        let report_slow_wait = async {
            create_timer(SLOW_WAIT_THRESHOLD).await;
            (self.on_slow_wait)(description);
            pending().await
        };
        tokio::select! {
            biased;
            output = self.run_until_failure(future) => output,
            () = create_timer(timeout) => {
                bail!("waited {} for {description}", humantime::format_duration(timeout))
            }
            never = report_slow_wait => never,
        }
    }
}

/// Returns once `progress` has not increased for `duration`.
async fn wait_until_idle(duration: Duration, progress: impl Fn() -> u64) {
    let (mut last_value, mut idle_since) = (progress(), Instant::now());
    while idle_since.elapsed() < duration {
        sleep(PROGRESS_SAMPLE_INTERVAL.min(duration)).await;
        let value = progress();
        if value > last_value {
            (last_value, idle_since) = (value, Instant::now());
        }
    }
}

/// Waits, without a timeout, until `condition` holds. It is evaluated whenever `channel` changes.
pub async fn watch_until<T>(channel: &watch::Sender<T>, condition: impl Fn() -> bool) {
    let mut receiver = channel.subscribe();
    while !condition() {
        receiver.changed().await.expect("the sender is borrowed, so it is not dropped");
    }
}

/// Waits, without a timeout, for a `condition` that only a request to a broker can evaluate.
pub async fn poll_until<F: Future<Output = bool>>(condition: impl Fn() -> F) {
    while !condition().await {
        sleep(BROKER_POLL_INTERVAL).await;
    }
}
