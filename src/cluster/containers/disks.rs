//! Faults on the disks of killed brokers.
//!
//! A killed container leaves the page cache intact, so a power loss must be simulated: each log is
//! truncated to its marked size, or to its last forced flush if that is later.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use futures_util::future::try_join_all;

use super::{Containers, run_on_each};
use crate::cluster::{Admin, BROKERS, is_foreign_topic};
use crate::history::{NodeId, Settings};
use crate::protocol::batch::Batch;

/// The value with which Kafka disables a flush limit.
const NEVER: i64 = i64::MAX;

pub(in crate::cluster) struct DiskMark {
    policies: BTreeMap<String, FlushPolicy>,
    /// By broker.
    segments: BTreeMap<NodeId, Vec<Segment>>,
}

/// The file that a replica is appending to. Kafka flushes earlier ones as it leaves them.
#[derive(Debug, PartialEq)]
struct Segment {
    topic: String,
    /// Below the log directory.
    path: String,
    bytes: usize,
}

/// When Kafka forces a topic's log to disk.
#[derive(Clone, Copy, Debug, PartialEq)]
struct FlushPolicy {
    messages: i64,
    period_ms: i64,
}

impl FlushPolicy {
    const NONE: Self = Self { messages: NEVER, period_ms: NEVER };

    fn new(topic: &Settings, broker: &Settings) -> Result<Self> {
        let number = |settings: &Settings, key: &str| {
            let number = settings.get(key).map_or(Ok(NEVER), |value| value.trim().parse());
            number.with_context(|| format!("{key} is not a number"))
        };
        // Only the broker's scheduler looks at flush.ms, and by default that never runs.
        let scheduler_ms = number(broker, "log.flush.scheduler.interval.ms")?;
        let period_ms = number(topic, "flush.ms")?.max(scheduler_ms);
        Ok(Self { messages: number(topic, "flush.messages")?, period_ms })
    }

    /// How many bytes of a segment had been forced to disk when the broker died.
    fn count_flushed_bytes(self, segment: Bytes, killed_at_ms: i64) -> usize {
        let (mut position, mut flushed_bytes, mut unflushed_messages) = (0, 0, 0);
        for batch in Batch::split_log(segment) {
            position += batch.size();
            unflushed_messages += i64::from(batch.last_offset_delta()) + 1;
            let overdue = killed_at_ms.saturating_sub(batch.max_timestamp()) > self.period_ms;
            if unflushed_messages >= self.messages || overdue {
                (flushed_bytes, unflushed_messages) = (position, 0);
            }
        }
        flushed_bytes
    }
}

impl Containers {
    pub async fn wipe(&self, brokers: &[NodeId]) -> Result<()> {
        // With a new directory id, a partition can stay without a leader.
        let script = r#"cd /data/kafka; for file in * .[!.]*; do
            if [ "$file" != meta.properties ]; then rm -rf "./$file"; fi
        done"#;
        run_on_each(brokers, "wipe", |node| async move {
            self.run_on_host(node, script, &[]).await.map(drop)
        })
        .await
    }

    pub async fn mark_disks(&self, admin: &Admin, topics: Vec<String>) -> Result<DiskMark> {
        let mut policies = BTreeMap::new();
        for topic in topics {
            let policy =
                FlushPolicy::new(&admin.get_topic_settings(&topic).await?, &self.spec.broker)?;
            policies.insert(topic, policy);
        }
        let segments = try_join_all(BROKERS.map(|node| self.list_active_segments(node))).await?;
        Ok(DiskMark { policies, segments: BROKERS.into_iter().zip(segments).collect() })
    }

    pub async fn drop_unflushed(&self, brokers: &[NodeId], mark: &DiskMark) -> Result<()> {
        run_on_each(brokers, "drop the unflushed data of", |node| {
            self.drop_unflushed_on(node, mark)
        })
        .await
    }

    async fn drop_unflushed_on(&self, node: NodeId, mark: &DiskMark) -> Result<()> {
        let mut truncations = Vec::new();
        for segment in self.list_active_segments(node).await? {
            let Some(&policy) = mark.policies.get(&segment.topic) else { continue };
            let marked = mark.segments[&node].iter().find(|marked| marked.path == segment.path);
            let marked_bytes = marked.map_or(0, |marked| marked.bytes);
            let kept = marked_bytes.max(self.count_flushed_bytes(node, &segment, policy).await?);
            if kept < segment.bytes {
                truncations.extend([segment.path, kept.to_string()]);
            }
        }
        let script = r#"cd /data/kafka; while [ $# -gt 0 ]; do
            dd if=/dev/null of="$1" bs=1 seek="$2"; shift 2
        done"#;
        self.run_on_host(node, script, &truncations).await.map(drop)
    }

    async fn count_flushed_bytes(
        &self,
        node: NodeId,
        segment: &Segment,
        policy: FlushPolicy,
    ) -> Result<usize> {
        if policy == FlushPolicy::NONE {
            return Ok(0);
        }
        if policy.messages <= 1 {
            return Ok(segment.bytes);
        }
        let path = std::slice::from_ref(&segment.path);
        let log = self.run_on_host(node, r#"cat "/data/kafka/$1""#, path).await?;
        Ok(policy.count_flushed_bytes(log.into(), self.killed_at_ms.load(Ordering::Relaxed)))
    }

    async fn list_active_segments(&self, node: NodeId) -> Result<Vec<Segment>> {
        // The names of segments sort by age, and those of deleted partitions end in a word.
        let script = r#"cd /data/kafka; for partition in *-*[0-9]; do
            last=; for file in "$partition"/*.log; do last=$file; done
            if [ -f "$last" ]; then set -- "$@" "./$last"; fi
        done; wc -c /dev/null "$@""#;
        Ok(parse_segments(&String::from_utf8_lossy(&self.run_on_host(node, script, &[]).await?)))
    }

    /// Fails if the compose cluster holds a user's topic. It lists the log directories, because
    /// all brokers may be down.
    pub async fn ensure_no_foreign_topics(&self) -> Result<()> {
        if self.owned.is_some() {
            return Ok(());
        }
        let segments = try_join_all(BROKERS.map(|node| self.list_active_segments(node))).await?;
        let mut topics = segments.iter().flatten().map(|segment| segment.topic.as_str());
        if let Some(topic) = topics.find(|topic| is_foreign_topic(topic)) {
            bail!(
                "the compose cluster holds the topic {topic}, which ackaudit did not make, so it \
                 takes no fault that destroys data: delete the topic, or use --target docker"
            );
        }
        Ok(())
    }
}

/// Reads the output of `wc -c`.
fn parse_segments(sizes: &str) -> Vec<Segment> {
    let segments = sizes.lines().filter_map(|line| {
        let (bytes, path) = line.trim().split_once(" ./")?;
        let (topic, _partition) = path.split_once('/')?.0.rsplit_once('-')?;
        Some(Segment { topic: topic.into(), path: path.into(), bytes: bytes.trim().parse().ok()? })
    });
    segments.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::test_records::{build_record, encode_log};

    fn build_settings(key: &str, value: &str) -> Settings {
        Settings::from([(key.to_owned(), value.to_owned())])
    }

    #[test]
    fn flush_ms_acts_only_through_the_scheduler() {
        let topic = build_settings("flush.ms", "10");
        assert_eq!(FlushPolicy::new(&topic, &Settings::new()).unwrap(), FlushPolicy::NONE);
        let broker = build_settings("log.flush.scheduler.interval.ms", "50");
        assert_eq!(FlushPolicy::new(&topic, &broker).unwrap().period_ms, 50);
    }

    #[test]
    fn keeps_whole_batches_up_to_the_last_forced_flush() {
        let log = encode_log(&[
            &[build_record(0)],
            &[build_record(1), build_record(2)],
            &[build_record(3)],
            &[build_record(4)],
        ]);
        let sizes: Vec<usize> = Batch::split_log(log.clone()).map(|batch| batch.size()).collect();
        let ends = [1, 2, 3, 4].map(|count| sizes[..count].iter().sum::<usize>());
        let kept = |messages, period_ms| {
            FlushPolicy { messages, period_ms }.count_flushed_bytes(log.clone(), 4500)
        };
        assert_eq!(kept(NEVER, NEVER), 0);
        assert_eq!(kept(2, NEVER), ends[3]);
        assert_eq!(kept(3, NEVER), ends[1]);
        assert_eq!(kept(NEVER, 1000), ends[2]);
    }

    #[test]
    fn reads_topics_and_sizes_from_wc() {
        let sizes = "   0 /dev/null\n  85 ./a-b-12/00000000000000000000.log\n  85 total\n";
        let path = "a-b-12/00000000000000000000.log".to_owned();
        assert_eq!(parse_segments(sizes), [Segment { topic: "a-b".into(), path, bytes: 85 }]);
    }
}
