//! Finds the records that a broker acknowledged to a client, and that the log no longer holds.
//!
//! It uses only Kafka's protocol, so it works the same on every target. A deletion destroys the
//! evidence of a loss. The logs are therefore audited after every election, and before every
//! deletion that a client or the control API requests.

mod ledger;
mod partition;
mod report;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use futures_util::{StreamExt, stream};
use kafka_protocol::messages::ApiKey;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, timeout};

use crate::cluster::Cluster;
use crate::wire::Watch;
use ledger::{Ledger, TopicPartition};
use partition::BatchStatus;
pub use report::LostWrites;

const LEADER_POLL_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_BACKOFF: Duration = Duration::from_millis(20);
/// How long a report waits for elections and replication.
const REPORT_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest delay that an audit adds to a fault or a deletion.
const CHECKPOINT_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_CONCURRENT_READS: usize = 8;

pub struct WriteAuditor {
    cluster: Arc<Cluster>,
    ledger: Arc<Mutex<Ledger>>,
    /// Held during an audit, so that snapshots are applied in the order in which they were read.
    audit_lock: tokio::sync::Mutex<()>,
    _observer: Watch,
}

impl WriteAuditor {
    /// Records every acknowledgement from now on.
    pub fn new(cluster: Arc<Cluster>) -> Self {
        let ledger = Arc::new(Mutex::new(Ledger::default()));
        let _observer = cluster.wire().observe({
            let ledger = ledger.clone();
            move |request, observation| {
                if matches!(request.api, ApiKey::Produce | ApiKey::DeleteTopics) {
                    ledger.lock().observe(request, observation);
                }
            }
        });
        Self { cluster, ledger, audit_lock: Default::default(), _observer }
    }

    /// Returns the future that audits after elections and before clients' deletions.
    pub fn audit_continuously(&self) -> impl Future<Output = Infallible> {
        let is_deletion = |api| matches!(api, ApiKey::DeleteRecords | ApiKey::DeleteTopics);
        let mut trap = self.cluster.wire().trap(move |request| is_deletion(request.api));
        let audit_before_deletions = async move {
            loop {
                let held = trap.next().await;
                let topics = held.request.list_topics();
                self.checkpoint(|topic| topics.iter().any(|it| it.as_str() == topic)).await;
            }
        };
        async {
            tokio::select! {
                never = audit_before_deletions => never,
                never = self.audit_after_elections() => never,
            }
        }
    }

    async fn audit_after_elections(&self) -> Infallible {
        loop {
            sleep(LEADER_POLL_INTERVAL).await;
            let ack_limit = self.ledger.lock().ack_count;
            if let Ok(topology) = self.cluster.admin().describe_cluster().await {
                self.ledger.lock().remove_absent_topics(&topology.partitions, ack_limit);
                let changed = self.ledger.lock().update_leaders(&topology.partitions);
                self.audit_briefly(changed).await;
            }
        }
    }

    /// Audits the selected topics once, before something that can hide or cause a loss.
    pub async fn checkpoint(&self, is_selected: impl Fn(&str) -> bool) {
        let mut partitions = self.list_partitions();
        partitions.retain(|(topic, _)| is_selected(topic));
        self.audit_briefly(partitions).await;
    }

    /// A failure is only logged. The batches keep their status, and a report audits them again.
    async fn audit_briefly(&self, partitions: Vec<TopicPartition>) {
        if let Ok(Err(error)) = timeout(CHECKPOINT_TIMEOUT, self.audit(partitions)).await {
            tracing::debug!("an audit of acknowledged writes failed: {error:#}");
        }
    }

    /// Reports on the acknowledgements so far. Fails if the outcome of any of them is unknown.
    pub async fn find_lost_writes(&self) -> Result<LostWrites> {
        let (ack_limit, deadline) = (self.ledger.lock().ack_count, Instant::now() + REPORT_TIMEOUT);
        loop {
            if let Some(cause) = &self.ledger.lock().tracking_error {
                bail!("{cause}; DELETE /lost-writes starts a new count");
            }
            let audit = self.audit(self.list_partitions()).await;
            match audit.and_then(|()| self.build_report(ack_limit)) {
                Err(_) if Instant::now() < deadline => sleep(RETRY_BACKOFF).await,
                result => return result,
            }
        }
    }

    pub fn clear(&self) {
        self.ledger.lock().clear();
    }

    fn list_partitions(&self) -> Vec<TopicPartition> {
        self.ledger.lock().partitions.keys().cloned().collect()
    }

    /// Audits all of `partitions`, and returns the first error.
    async fn audit(&self, partitions: Vec<TopicPartition>) -> Result<()> {
        let _guard = self.audit_lock.lock().await;
        let audits = stream::iter(partitions).map(|partition| self.audit_partition(partition));
        let results: Vec<_> = audits.buffer_unordered(MAX_CONCURRENT_READS).collect().await;
        results.into_iter().collect()
    }

    async fn audit_partition(&self, partition: TopicPartition) -> Result<()> {
        let (from_offset, ack_limit) = {
            let ledger = self.ledger.lock();
            let batches = ledger.partitions.get(&partition);
            (batches.and_then(|it| it.get_first_live_offset()), ledger.ack_count)
        };
        let (Some(from_offset), (topic, index)) = (from_offset, &partition) else { return Ok(()) };
        let snapshot = self.cluster.admin().read_snapshot(topic, *index, from_offset).await;
        let snapshot = snapshot.with_context(|| format!("cannot read {topic}-{index}"))?;
        if let Some(batches) = self.ledger.lock().partitions.get_mut(&partition) {
            batches.apply_snapshot(&snapshot, from_offset, ack_limit);
        }
        Ok(())
    }

    fn build_report(&self, ack_limit: u64) -> Result<LostWrites> {
        let (ledger, mut report) = (self.ledger.lock(), LostWrites::default());
        for (partition, batch) in &ledger.lost_in_deleted_topics {
            report.add_batch(partition, batch);
        }
        for (partition @ (topic, index), batches) in &ledger.partitions {
            for batch in batches.list_batches(ack_limit) {
                ensure!(
                    batch.status != BatchStatus::Unknown,
                    "offset {} of {topic}-{index} is not readable after an election: it is above \
                     the high watermark, or was deleted before it could be audited",
                    batch.offsets.start
                );
                if batch.status == BatchStatus::Lost {
                    report.add_batch(partition, batch);
                }
            }
        }
        Ok(report)
    }
}
