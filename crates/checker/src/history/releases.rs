//! Kafka version numbers, and ranges of them.

use std::str::FromStr;

/// The numbers of a Kafka version, for comparing: 4, 4 and 0 for `4.4.0-rc1`.
pub fn release(kafka_version: &str) -> Vec<u32> {
    kafka_version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}

/// An inclusive range of releases, each as its major, minor and patch number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReleaseRange {
    pub first: [u32; 3],
    pub last: [u32; 3],
}

impl ReleaseRange {
    /// A `kafka_version` without a patch number, such as the embedded broker's, counts as patch 0.
    pub fn contains(&self, kafka_version: &str) -> bool {
        let numbers = match release(kafka_version)[..] {
            [major, minor] => [major, minor, 0],
            [major, minor, patch, ..] => [major, minor, patch],
            _ => return false,
        };
        (self.first..=self.last).contains(&numbers)
    }
}

/// Reads `4.4` (every patch release), `4.4.0`, or two of those around a hyphen.
impl FromStr for ReleaseRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse_bound = |bound: &str, default_patch| {
            let numbers: Option<Vec<u32>> =
                bound.trim().split('.').map(|part| part.parse().ok()).collect();
            match numbers.as_deref() {
                Some(&[major, minor]) => Ok([major, minor, default_patch]),
                Some(&[major, minor, patch]) => Ok([major, minor, patch]),
                _ => Err(r#"expected releases such as "4.4", "4.4.0" or "4.3.0-4.3.2""#),
            }
        };
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let (first, last) = (parse_bound(first, 0)?, parse_bound(last, u32::MAX)?);
        if first > last {
            return Err("the range ends before it starts");
        }
        Ok(Self { first, last })
    }
}
