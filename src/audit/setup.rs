//! The application under audit, as far as it bears on delivery.

use std::collections::BTreeMap;

use super::assumption::Commit;
use super::part::Part;
use crate::catalogue::{Inbox, Layer};
use crate::client::Side;

/// Everything that advice can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The sides under audit.
    pub given: BTreeMap<Side, Layer>,
    pub topic: Layer,
    pub commit: Commit,
    pub inbox: Inbox,
}

impl Setup {
    pub fn is_transactional(&self) -> bool {
        self.given.get(&Side::Producer).is_some_and(|it| it.contains_key("transactional.id"))
    }

    pub fn parts(&self) -> Vec<Part> {
        let producer = self.given.get(&Side::Producer);
        // Both clients' default partitioners hash the key.
        let has_partitioner =
            producer.is_some_and(|it| it.keys().any(|key| key.starts_with("partitioner")));
        let all = [Part::Producer, Part::Partitioner, Part::Consumer, Part::Reader];
        let is_present = |part: &Part| match part {
            Part::Partitioner => has_partitioner,
            _ => self.given.contains_key(&part.side()),
        };
        all.into_iter().filter(is_present).collect()
    }
}
