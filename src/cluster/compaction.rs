//! Compaction on request, which only the embedded broker has.

use anyhow::{Result, bail};

use super::{Cluster, Nodes};

impl Cluster {
    /// Compacts every replica of `topic`, and returns the number of records removed.
    pub fn compact_topic(&self, topic: &str) -> Result<usize> {
        match &self.nodes {
            Nodes::Embedded(cluster) => Ok(cluster.compact(topic)?),
            _ => bail!("Apache Kafka does not compact on request"),
        }
    }
}
