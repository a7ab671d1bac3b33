//! Reads a service's results: continuously into the ledger, and once more into the history.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::future::{join_all, try_join_all};
use tokio::time::{Instant, sleep, timeout};

use super::Service;
use super::feeder::MAX_WINDOW;
use super::identifier::{IdLocation, RecordFields, StoreRow, parse_store_rows};
use super::layout::INPUT_TOPIC;
use super::ledger::{Ledger, Sink};
use super::process::{ProcessTree, ShellCommand};
use super::state::ServiceState;
use crate::catalogue::Counted;
use crate::cluster::StoredRecord;
use crate::context::Identity;
use crate::history::{Event, Offset, Partition, RecordId, ServiceEvent, TopicId, Visibility};

const TOPIC_POLL_INTERVAL: Duration = Duration::from_millis(15);
const MIN_STORE_POLL_INTERVAL: Duration = Duration::from_millis(40);
/// While no result is awaited, reads only look for repeats.
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(500);
const STORE_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_STORE_OUTPUT_BYTES: u64 = 256 * 1024 * 1024;
/// The window holds this many times the most results that appeared at once. A service that works
/// in batches therefore gets full ones, and a slow one never gets a backlog.
const WINDOW_BURSTS: usize = 3;

/// The next offset to read in each partition of the output and dead-letter topics.
pub type ReadPositions = BTreeMap<(TopicId, Partition), Offset>;

impl Service {
    /// No request tells when a result becomes visible, so topics are polled.
    pub(super) async fn follow_topics(&self) -> Result<()> {
        loop {
            // An error means that a fault is in the way, and the next read makes up for it.
            let _ = self.refresh_topics().await;
            self.wait_for_next_read(TOPIC_POLL_INTERVAL).await;
        }
    }

    /// The command takes at most a third of the time.
    pub(super) async fn follow_store(&self) -> Result<()> {
        loop {
            let started = Instant::now();
            let _ = self.refresh_store().await;
            self.wait_for_next_read(MIN_STORE_POLL_INTERVAL.max(started.elapsed() * 2)).await;
        }
    }

    async fn wait_for_next_read(&self, interval: Duration) {
        sleep(interval).await;
        let is_awaited = self.wait_until(|state| state.ledger.count_pending(0) > 0);
        let _ = timeout(IDLE_POLL_INTERVAL, is_awaited).await;
    }

    /// Brings the ledger up to date with everything that is visible now.
    pub(super) async fn refresh_results(&self) -> Result<()> {
        tokio::try_join!(self.refresh_topics(), self.refresh_store()).map(drop)
    }

    async fn refresh_topics(&self) -> Result<()> {
        let mut positions = self.read_positions.lock().await;
        let admin = self.context.cluster().admin();
        // A topic that the service has never written to needs no request.
        let topics = self.state.borrow().traffic.written_topics.clone();
        let partitions = topics.into_iter().flat_map(|topic| self.list_partitions(topic));
        let fetches = partitions.map(|(topic, partition)| {
            let offset = positions.get(&(topic, partition)).copied().unwrap_or(0);
            async move {
                (
                    topic,
                    partition,
                    admin.fetch(self.context.topic_name(topic), partition, offset).await,
                )
            }
        });
        let (mut records, mut result) = (Vec::new(), Ok(()));
        for (topic, partition, fetched) in join_all(fetches.collect::<Vec<_>>()).await {
            match fetched {
                Ok(fetched) => {
                    positions.insert((topic, partition), fetched.next_offset);
                    let committed =
                        fetched.records.into_iter().filter(|it| it.state == Visibility::Committed);
                    records.extend(committed.map(|record| (topic, record)));
                }
                Err(error) => result = Err(error),
            }
        }
        if !records.is_empty() {
            self.update_ledger(|state| {
                records.iter().for_each(|(topic, record)| self.add_result(state, *topic, record))
            });
        }
        result
    }

    fn add_result(&self, state: &mut ServiceState, topic: TopicId, record: &StoredRecord) {
        if let Some((key, count)) = self.find_aggregate_count(record) {
            return state.ledger.set_aggregate_count(key, Sink::Topic, count);
        }
        let id = self.identify_result(topic, record.into(), &state.ledger);
        match id.filter(|id| state.ledger.contains(*id)) {
            _ if topic == self.layout.dead_letter_topic
                && self.definition.output.dead_letter_topic.is_none() =>
            {
                self.context.fail(format!(
                    "the service wrote to the dead-letter topic {}, which is not declared; set \
                     `output.dead_letter_topic = \"${{ACKAUDIT_DEAD_LETTER}}\"` in a service file",
                    self.context.topic_name(topic)
                ));
            }
            Some(id) if topic == self.layout.dead_letter_topic => state.ledger.add_dead_letter(id),
            Some(id) => state.ledger.add_output(id),
            None => state.unidentified_count += 1,
        }
    }

    async fn refresh_store(&self) -> Result<()> {
        if self.definition.output.command.is_none() {
            return Ok(());
        }
        let rows = self.read_store().await?;
        self.update_ledger(|state| {
            if self.definition.output.count.is_some() {
                return rows.iter().for_each(|row| {
                    state.ledger.set_aggregate_count(row.id, Sink::Store, row.count)
                });
            }
            let mut counts: BTreeMap<RecordId, u32> = BTreeMap::new();
            rows.iter()
                .filter(|row| state.ledger.contains(row.id))
                .for_each(|row| *counts.entry(row.id).or_default() += 1);
            counts
                .into_iter()
                .for_each(|(id, count)| state.ledger.set_result_count(id, Sink::Store, count));
        });
        Ok(())
    }

    fn update_ledger(&self, update: impl FnOnce(&mut ServiceState)) {
        let (mut new_count, max_backlog_time) = (0, self.get_result_timeout());
        self.state.send_modify(|state| {
            let (complete_count, excess_count) =
                (state.ledger.complete_count, state.ledger.excess_count);
            update(state);
            new_count = state.ledger.complete_count - complete_count;
            if new_count > 0 || state.ledger.excess_count > excess_count {
                state.last_progress = Instant::now();
            }
            if new_count > 0 {
                self.adjust_window(state, new_count as usize, max_backlog_time);
            }
        });
        self.context.add_progress(Counted::Results, new_count);
    }

    /// Grows the window to fit the service's batches, and shrinks it to what the service completes
    /// in `max_backlog_time`.
    fn adjust_window(
        &self,
        state: &mut ServiceState,
        burst_size: usize,
        max_backlog_time: Duration,
    ) {
        let may_have_met_fault = self.may_have_met_fault(state);
        let (feed, complete_count) = (&mut state.feed, state.ledger.complete_count);
        // After a fault, results appear together because they were delayed together.
        if !may_have_met_fault {
            feed.window = (burst_size * WINDOW_BURSTS).min(MAX_WINDOW).max(feed.window);
        }
        if let Some((start, start_count)) = feed.throughput_start
            && start.elapsed() >= max_backlog_time
        {
            let capacity = (complete_count - start_count) as usize;
            let minimum = (self.partition_count as usize).max(burst_size * WINDOW_BURSTS);
            feed.window = feed.window.min(capacity.max(minimum));
            feed.throughput_start = Some((Instant::now(), complete_count));
        }
    }

    /// Runs `output.command`. An error never quotes what it printed.
    pub(super) async fn read_store(&self) -> Result<Vec<StoreRow>> {
        let Some(command) = &self.definition.output.command else { return Ok(Vec::new()) };
        let directory = tempfile::tempdir()?;
        let (stdout_path, log_path) =
            (directory.path().join("stdout"), directory.path().join("stderr"));
        let _turn = self.store_turn.lock().await;
        let shell = ShellCommand {
            stdout_path: Some(&stdout_path),
            log_path: &log_path,
            ..self.build_shell_command(command)
        };
        let tree = ProcessTree::spawn(shell).await?;
        let status = timeout(STORE_TIMEOUT, tree.wait_for_command()).await;
        let rows = async {
            let status = status
                .map_err(|_| anyhow!("it did not finish in {} s", STORE_TIMEOUT.as_secs()))?;
            if !status.success() {
                // This waits until its standard error has been copied.
                tree.kill().await;
                bail!("{status}");
            }
            ensure!(
                stdout_path.metadata()?.len() <= MAX_STORE_OUTPUT_BYTES,
                "it printed more than {MAX_STORE_OUTPUT_BYTES} bytes"
            );
            let text = std::fs::read_to_string(&stdout_path).context("its output is not UTF-8")?;
            parse_store_rows(&text, self.definition.output.count.is_some())
                .map_err(|cause| anyhow!(cause))
        };
        let rows = rows.await.context("`output.command` failed");
        *self.store_error.lock() = rows
            .as_ref()
            .err()
            .map(|error| (format!("{error:#}"), std::fs::read(&log_path).unwrap_or_default()));
        rows
    }

    /// The input that a record of the output or dead-letter topic belongs to.
    pub(super) fn identify_result(
        &self,
        topic: TopicId,
        record: RecordFields<'_>,
        ledger: &Ledger,
    ) -> Option<RecordId> {
        let output = &self.definition.output;
        if topic == self.layout.dead_letter_topic {
            // A dead letter is usually a copy of the input, and sometimes shaped like an output.
            let locations = [&IdLocation::Key, &output.id, &IdLocation::Value];
            return locations
                .into_iter()
                .filter_map(|it| it.find_number(record))
                .find(|id| ledger.contains(*id));
        }
        output.id.find_number(record).filter(|_| output.count.is_none())
    }

    fn find_aggregate_count(&self, record: &StoredRecord) -> Option<(u64, u64)> {
        let count = self.definition.output.count.as_ref()?.find_number(record.into())?;
        let key = IdLocation::Key.find_number(record.into())?;
        self.get_aggregate_keys()?.contains(&key).then_some((key, count))
    }

    fn list_partitions(
        &self,
        topic: TopicId,
    ) -> impl Iterator<Item = (TopicId, Partition)> + use<> {
        let added_count =
            if topic == INPUT_TOPIC { self.state.borrow().feed.added_partition_count } else { 0 };
        let count = self.context.topics[usize::from(topic)]
            .log
            .as_ref()
            .map_or(0, |log| log.partitions + added_count);
        (0..count).map(move |partition| (topic, partition))
    }

    /// The final read. It puts every result into the history, and fails if any may be missing.
    pub(super) async fn record_final_results(&self) -> Result<()> {
        let counts = parking_lot::Mutex::new(BTreeMap::new());
        let identify = |topic: TopicId, stored: &StoredRecord| {
            let record = match (topic, &self.definition.output.count) {
                (INPUT_TOPIC, None) => IdLocation::Key.find_number(stored.into()),
                (INPUT_TOPIC, Some(_)) => self.identify_aggregate_input(stored),
                _ => self.identify_result(topic, stored.into(), &self.state.borrow().ledger),
            };
            if topic != INPUT_TOPIC && stored.state == Visibility::Committed {
                counts.lock().extend(self.find_aggregate_count(stored));
            }
            Identity { record, corrupt: false }
        };
        let partitions =
            (0..self.context.topics.len() as TopicId).flat_map(|topic| self.list_partitions(topic));
        let reads = partitions.map(|(topic, partition)| {
            self.context.record_partition(topic, partition, move |stored| identify(topic, stored))
        });
        try_join_all(reads.collect::<Vec<_>>()).await?;
        for (key, count) in counts.into_inner() {
            self.context.record(Event::Service(ServiceEvent::Count {
                key,
                count,
                is_stored: false,
            }));
        }
        self.record_group_offsets().await?;
        self.record_store_rows().await
    }

    /// An aggregate's input has no id in its key, and its payload need not have one either.
    fn identify_aggregate_input(&self, stored: &StoredRecord) -> Option<RecordId> {
        let key = IdLocation::Key.find_number(stored.into())?;
        self.state.borrow().ledger.find_input(key, stored.offset)
    }

    async fn record_group_offsets(&self) -> Result<()> {
        let group = self.state.borrow().traffic.group.clone();
        let Some(group) = group.filter(|_| !self.definition.has_http_input()) else {
            return Ok(());
        };
        let admin = self.context.cluster().admin();
        for (partition, offset) in
            admin.committed_offsets(&group, self.context.topic_name(INPUT_TOPIC)).await?
        {
            self.context.record(Event::GroupOffset { topic: INPUT_TOPIC, partition, offset });
        }
        Ok(())
    }

    async fn record_store_rows(&self) -> Result<()> {
        let rows = self.read_store().await.inspect_err(|_| self.report_store_error())?;
        let state = self.state.borrow();
        for StoreRow { id, count } in rows {
            let event = match self.get_aggregate_keys() {
                Some(keys) if keys.contains(&id) => {
                    ServiceEvent::Count { key: id, count, is_stored: true }
                }
                None if state.ledger.contains(id) => ServiceEvent::Row { record: id },
                _ => continue,
            };
            self.context.record(Event::Service(event));
        }
        Ok(())
    }
}
