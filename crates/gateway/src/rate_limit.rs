//! Limits the bytes per second that all the clients of a wire produce.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

/// The traffic of this much time can pass at once.
const BURST_DURATION: Duration = Duration::from_millis(250);

pub struct RateLimiter {
    bytes_per_second: f64,
    /// When the bytes so far will have been sent at the full rate.
    idle_at: Mutex<Instant>,
}

impl RateLimiter {
    pub fn new(bytes_per_second: u64) -> Self {
        let bytes_per_second = bytes_per_second.max(1) as f64;
        Self { bytes_per_second, idle_at: Mutex::new(Instant::now()) }
    }

    /// Waits until `byte_count` more bytes are within the rate.
    pub async fn acquire(&self, byte_count: usize) {
        let now = Instant::now();
        let delay = self.reserve(byte_count, now);
        if !delay.is_zero() {
            sleep_until(now + delay).await;
        }
    }

    fn reserve(&self, byte_count: usize, now: Instant) -> Duration {
        let mut idle_at = self.idle_at.lock();
        let cost = Duration::from_secs_f64(byte_count as f64 / self.bytes_per_second);
        *idle_at = now.max(*idle_at) + cost;
        (*idle_at - now).saturating_sub(BURST_DURATION)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_what_exceeds_the_burst_and_saves_no_credit_while_idle() {
        let limiter = RateLimiter::new(1000);
        let now = Instant::now() + Duration::from_secs(60);
        assert_eq!(limiter.reserve(250, now), Duration::ZERO);
        assert_eq!(limiter.reserve(1000, now), Duration::from_secs(1));
        assert_eq!(limiter.reserve(500, now + Duration::from_secs(1)), Duration::from_millis(500));
    }
}
