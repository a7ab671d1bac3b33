//! The ratio of two paired series of measurements, with its confidence interval.

use std::fmt;
use std::ops::RangeInclusive;

use serde::Serialize;

/// Fewer than six samples cannot give a 95% interval.
pub(super) const SAMPLE_COUNTS: RangeInclusive<usize> = 6..=100;
/// The probability that each side of the interval leaves out.
const TAIL_PROBABILITY: f64 = 0.025;

/// An estimate with the bounds of its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio {
    pub estimate: f64,
    pub lower: f64,
    pub upper: f64,
}

impl Ratio {
    /// Returns the Hodges-Lehmann estimate over the logarithms of `ratios`, with the exact interval
    /// of the Wilcoxon signed-rank test. Both depend on ranks, so one disturbed round moves them
    /// little. Returns `None` unless the count is in `SAMPLE_COUNTS`, and every ratio is positive.
    pub fn estimate(ratios: &[f64]) -> Option<Self> {
        let logarithms: Vec<_> = ratios.iter().map(|ratio| ratio.ln()).collect();
        if !SAMPLE_COUNTS.contains(&ratios.len()) || logarithms.iter().any(|it| !it.is_finite()) {
            return None;
        }
        let mut averages = Vec::new();
        for (index, first) in logarithms.iter().enumerate() {
            averages.extend(logarithms[index..].iter().map(|second| first.midpoint(*second)));
        }
        averages.sort_by(f64::total_cmp);
        let (last, excluded_count) = (averages.len() - 1, find_critical_rank_sum(ratios.len()));
        Some(Self {
            estimate: averages[last / 2].midpoint(averages[last.div_ceil(2)]).exp(),
            lower: averages[excluded_count].exp(),
            upper: averages[last - excluded_count].exp(),
        })
    }
}

/// Returns the largest `w` with P(W <= w) <= `TAIL_PROBABILITY`, where W is the signed-rank
/// statistic of `sample_count` samples under the null hypothesis.
fn find_critical_rank_sum(sample_count: usize) -> usize {
    let mut probabilities = vec![0.0; sample_count * (sample_count + 1) / 2 + 1];
    probabilities[0] = 1.0;
    for rank in 1..=sample_count {
        for sum in (0..probabilities.len()).rev() {
            let with_rank = sum.checked_sub(rank).map_or(0.0, |rest| probabilities[rest]);
            probabilities[sum] = f64::midpoint(probabilities[sum], with_rank);
        }
    }
    let mut cumulative = 0.0;
    let is_in_tail = |probability: &&f64| {
        cumulative += **probability;
        cumulative <= TAIL_PROBABILITY
    };
    probabilities.iter().take_while(is_in_tail).count() - 1
}

impl fmt::Display for Ratio {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { estimate, lower, upper } = self;
        let decimals = if *estimate < 10.0 { 2 } else { 1 };
        write!(formatter, "{estimate:.decimals$}× ({lower:.decimals$}–{upper:.decimals$})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_match_the_signed_rank_table() {
        assert_eq!([6, 10, 12, 20, 30].map(find_critical_rank_sum), [0, 8, 13, 52, 137]);
    }

    #[test]
    fn six_samples_give_their_range_and_five_give_nothing() {
        let ratios = [0.5, 1.0, 1.0, 1.0, 1.0, 2.0];
        assert_eq!(Ratio::estimate(&ratios).unwrap().to_string(), "1.00× (0.50–2.00)");
        assert_eq!(Ratio::estimate(&ratios[1..]), None);
        for invalid in [0.0, f64::INFINITY, f64::NAN] {
            assert_eq!(Ratio::estimate(&[1.0, 1.0, 1.0, 1.0, 1.0, invalid]), None);
        }
    }

    #[test]
    fn the_interval_contains_the_true_ratio_in_about_95_percent_of_experiments() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut run_experiment = || {
            let ratios: Vec<_> =
                (0..12).map(|_| 0.8 * (0.5 + rng.f64()) / (0.5 + rng.f64())).collect();
            let ratio = Ratio::estimate(&ratios).unwrap();
            (ratio.lower..=ratio.upper).contains(&0.8)
        };
        let covered_count = (0..2000).filter(|_| run_experiment()).count();
        assert!((1880..=1945).contains(&covered_count), "{covered_count} of 2000");
    }
}
