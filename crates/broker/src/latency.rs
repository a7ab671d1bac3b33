//! How long a broker's internal steps take. `benches/latency.rs` measures each on Apache Kafka.

use std::time::Duration;

use fastrand::Rng;

/// The cumulative probabilities, in percent, at which each [`Delay`] has a measured value.
const PERCENTILES: [f64; 5] = [0.0, 50.0, 90.0, 99.0, 100.0];

#[derive(Debug, Clone, Copy)]
pub enum Delay {
    /// Either direction between a leader and a follower: half of the measured round trip.
    Replication,
    /// From a decision of the controller until a broker reports it in Metadata responses.
    Metadata,
    /// From then until the broker's replicas have their new roles.
    RoleChange,
    /// From then until a new coordinator serves its shard.
    CoordinatorLoad,
    /// From a killed process's last response until its connections close.
    ProcessExit,
}

impl Delay {
    /// Microseconds at each of [`PERCENTILES`].
    fn get_quantiles(self) -> [u32; 5] {
        match self {
            Self::Replication => [1_177, 9_788, 46_960, 164_729, 580_499].map(|both| both / 2),
            Self::Metadata => [38_316, 87_323, 140_077, 169_321, 175_373],
            Self::RoleChange => [0, 0, 0, 0, 25_792],
            Self::CoordinatorLoad => [0, 31_823, 82_461, 313_875, 519_825],
            Self::ProcessExit => [53_134, 80_229, 97_812, 97_812, 154_783],
        }
    }

    /// The inverse of the distribution function, linear between the measured quantiles.
    fn interpolate(self, percentile: f64) -> Duration {
        let upper = PERCENTILES.partition_point(|&it| it <= percentile).min(PERCENTILES.len() - 1);
        let fraction =
            (percentile - PERCENTILES[upper - 1]) / (PERCENTILES[upper] - PERCENTILES[upper - 1]);
        let quantiles = self.get_quantiles().map(|micros| Duration::from_micros(micros.into()));
        quantiles[upper - 1] + (quantiles[upper] - quantiles[upper - 1]).mul_f64(fraction)
    }
}

/// The seeded source of one broker's delays. The default has none.
pub struct Latency {
    rng: Rng,
    scale_percent: u32,
}

impl Default for Latency {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl Latency {
    pub fn new(seed: u64, scale_percent: u32) -> Self {
        Self { rng: Rng::with_seed(seed), scale_percent }
    }

    pub fn draw_delay(&mut self, delay: Delay) -> Duration {
        match self.scale_percent {
            0 => Duration::ZERO,
            percent => delay.interpolate(self.rng.f64() * 100.0) * percent / 100,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw_delays(seed: u64, scale_percent: u32) -> Vec<Duration> {
        let mut latency = Latency::new(seed, scale_percent);
        (0..10_000).map(|_| latency.draw_delay(Delay::Metadata)).collect()
    }

    #[test]
    fn the_seed_determines_the_delays() {
        assert_eq!(draw_delays(1, 100), draw_delays(1, 100));
        assert_ne!(draw_delays(1, 100), draw_delays(2, 100));
    }

    #[test]
    fn delays_have_the_measured_quantiles_times_the_scale() {
        let delays = draw_delays(1, 200);
        for (percentile, micros) in PERCENTILES.into_iter().zip(Delay::Metadata.get_quantiles()) {
            let limit = 2 * Duration::from_micros(micros.into());
            let actual = delays.iter().filter(|&&delay| delay <= limit).count() as f64 / 100.0;
            assert!((actual - percentile).abs() < 2.0, "{actual}% are at most {limit:?}");
        }
        assert!(draw_delays(1, 0).iter().all(Duration::is_zero));
    }
}
