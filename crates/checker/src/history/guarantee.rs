//! The names of the guarantees that a workload can promise.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Guarantee {
    AtLeastOnce,
    AtMostOnce,
    ExactlyOnce,
    Ordered,
    Atomic,
    Isolated,
    Consistent,
    Live,
}

impl Guarantee {
    pub const ALL: [Self; 8] = [
        Self::AtLeastOnce,
        Self::AtMostOnce,
        Self::ExactlyOnce,
        Self::Ordered,
        Self::Atomic,
        Self::Isolated,
        Self::Consistent,
        Self::Live,
    ];

    /// The two halves of `exactly-once`, and any other guarantee itself.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::ExactlyOnce => &[Self::AtLeastOnce, Self::AtMostOnce],
            whole => std::slice::from_ref(whole),
        }
    }

    /// Whether breaking `part` breaks this guarantee.
    pub fn needs(self, part: Self) -> bool {
        self.parts().contains(&part)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::AtLeastOnce => "at-least-once",
            Self::AtMostOnce => "at-most-once",
            Self::ExactlyOnce => "exactly-once",
            Self::Ordered => "ordered",
            Self::Atomic => "atomic",
            Self::Isolated => "isolated",
            Self::Consistent => "consistent",
            Self::Live => "live",
        }
    }
}

impl fmt::Display for Guarantee {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
