//! One client from start to exit, with every call and result recorded.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use super::INPUT;
use super::instance::{Instance, Status};
use super::kind::InstanceKind;
use super::state::WorkloadState;
use super::transaction::OpenTransaction;
use crate::catalogue::{Checkpoint, Counted};
use crate::client::{self, Client, Delivery, Outgoing, Polled, Position, Remedy, TopicPartition};
use crate::context::{Identity, Phase};
use crate::history::{
    Event, Exit, Offset, Outcome, Partition, ProcessId, RecordId, Role, TopicId, TxnId,
};

/// The longest that a blocking call keeps an instance from noticing that it must stop.
pub(super) const MAX_BLOCKING_TIME: Duration = Duration::from_millis(250);
const POLL_TIMEOUT: Duration = Duration::from_millis(100);
const RETRY_BACKOFF: Duration = Duration::from_millis(10);

/// The reason why a process stops its current work.
#[derive(Debug)]
pub(super) enum Halt {
    /// The nemesis kills it here.
    Crashed,
    Abandoned,
    MustAbort(String),
    Fatal(String),
}

pub(super) type Work<T = ()> = Result<T, Halt>;

impl From<client::Error> for Halt {
    fn from(error: client::Error) -> Self {
        match error.remedy {
            Remedy::Abort => Self::MustAbort(error.message),
            Remedy::Retry | Remedy::Restart => Self::Fatal(error.message),
        }
    }
}

/// A record that a poll returned.
#[derive(Clone, Copy)]
pub(super) struct PolledRecord {
    pub topic: TopicId,
    pub partition: Partition,
    pub offset: Offset,
    pub record: Option<RecordId>,
}

pub(super) struct Process<'a> {
    pub id: ProcessId,
    pub state: &'a WorkloadState,
    pub instance: &'a Arc<Instance>,
    pub client: Box<dyn Client>,
    pub transaction: Option<OpenTransaction>,
    /// Partitions that were revoked since this was last cleared.
    pub revoked: Vec<Partition>,
    ack_count: Arc<AtomicU64>,
}

impl<'a> Process<'a> {
    /// Starts a client, does `work` with it, and closes or kills it.
    pub fn run(
        state: &'a Arc<WorkloadState>,
        instance: &'a Arc<Instance>,
        work: impl FnOnce(&mut Process<'a>) -> Work,
    ) -> Work {
        let (id, kind, number) = (state.allocate_process_id(), instance.kind, instance.number);
        instance.set_client(id);
        state.context.record(Event::Start {
            process: id,
            name: instance.get_name(),
            role: if state.setup.is_run_by_harness(kind) {
                Role::Harness
            } else {
                Role::Application
            },
            transactional_id: state.setup.get_transactional_id(kind, number),
        });
        let (library, spec) = state.setup.build_client_spec(kind, number, id);
        let ack_count = Arc::new(AtomicU64::new(0));
        let on_delivery = create_delivery_handler(state.clone(), id, kind, ack_count.clone());
        let record_failure = |error: &client::Error| {
            if error.is_adapter_failure {
                state
                    .context
                    .record(Event::AdapterFailed { process: id, reason: error.to_string() });
                state.context.fail(error.to_string());
                state.context.enter_phase(Phase::Abandoned);
            }
        };
        let started = library.start(&spec, on_delivery).inspect_err(record_failure);
        let outcome = started.map_err(Halt::from).and_then(|client| {
            let revoked = Vec::new();
            let mut process =
                Self { id, state, instance, client, transaction: None, revoked, ack_count };
            let outcome = work(&mut process);
            process.client.find_adapter_failure().inspect(record_failure);
            if matches!(outcome, Err(Halt::Crashed)) {
                process.client.kill();
            }
            outcome
        });
        let (how, error) = match &outcome {
            Ok(()) | Err(Halt::Abandoned) => (Exit::Closed, None),
            Err(Halt::Crashed) => (Exit::Killed, None),
            Err(Halt::MustAbort(error) | Halt::Fatal(error)) => (Exit::Failed, Some(error.clone())),
        };
        state.context.record(Event::Stop { process: id, how, error });
        outcome
    }

    pub fn record(&self, event: Event) {
        self.state.context.record(event);
    }

    pub fn get_ack_count(&self) -> u64 {
        self.ack_count.load(SeqCst)
    }

    pub fn count_result(&self) {
        self.instance.update_state(|state| state.result_count += 1);
        self.state.context.add_progress(Counted::Results, 1);
    }

    pub fn check_halted(&self) -> Work {
        match self.instance.get_state().status {
            Status::KillRequested => Err(Halt::Crashed),
            _ if self.state.context.has_reached(Phase::Abandoned) => Err(Halt::Abandoned),
            Status::RestartRequested => Err(Halt::Fatal("the application has stalled".to_owned())),
            _ => Ok(()),
        }
    }

    /// Whether the process should begin more work.
    pub fn should_continue(&self) -> Work<bool> {
        self.check_halted().map(|()| !self.instance.should_stop(self.state))
    }

    /// Lets a nemesis stall or crash the process while it handles `current`.
    pub fn reach_checkpoint(&self, checkpoint: Checkpoint, current: Option<&PolledRecord>) -> Work {
        let record = current.map(|read| (read.partition, read.offset));
        let intent = self.transaction.as_ref().map(|open| open.intent);
        self.state.breakpoints.pause_if_set(checkpoint, self.instance, record, intent);
        self.check_halted()
    }

    /// Repeats `call` for as long as its error is retriable.
    pub fn call_with_retries<T>(
        &mut self,
        mut call: impl FnMut(&mut dyn Client) -> client::Result<T>,
    ) -> Work<T> {
        loop {
            self.check_halted()?;
            match call(self.client.as_mut()) {
                Err(error) if error.remedy == Remedy::Retry => thread::sleep(RETRY_BACKOFF),
                Ok(value) => return Ok(value),
                // It may have failed because it was killed.
                Err(error) => return self.check_halted().and(Err(error.into())),
            }
        }
    }

    pub fn flush(&mut self) -> Work {
        self.call_with_retries(|client| client.flush(MAX_BLOCKING_TIME))
    }

    pub fn get_transaction_id(&self) -> Option<TxnId> {
        self.transaction.as_ref().map(|open| open.id)
    }

    pub fn send(
        &mut self,
        topic: TopicId,
        record: RecordId,
        partition: Option<Partition>,
        key: Option<u64>,
    ) -> Work {
        self.transaction.iter_mut().for_each(|open| open.has_written = true);
        let (process, state, txn) = (self.id, self.state, self.get_transaction_id());
        self.record(Event::Send { process, record, topic, partition, key, txn });
        state.context.add_progress(Counted::Sends, 1);
        let (key, value) = (key.map(|key| format!("key-{key}")), state.encode_value(topic, record));
        let sent = self.client.send(Outgoing {
            token: record << TopicId::BITS | u64::from(topic),
            topic: state.context.topic_name(topic),
            partition,
            key: key.as_deref(),
            value: &value,
        });
        let Err(error) = sent else { return Ok(()) };
        self.record(Event::Fail {
            process,
            record,
            topic,
            error: error.to_string(),
            never_left: true,
        });
        match error.remedy {
            // A transaction that is missing one of its writes must not commit.
            Remedy::Retry if txn.is_some() => Err(Halt::MustAbort(error.message)),
            Remedy::Retry => Ok(()),
            Remedy::Abort | Remedy::Restart => Err(error.into()),
        }
    }

    pub fn subscribe(&mut self) -> Work {
        let topic = self.state.context.topic_name(INPUT);
        self.call_with_retries(|client| client.subscribe(topic))
    }

    /// Assigns a partition outside any group, at the application's position in it.
    pub fn assign(&mut self, topic: TopicId, partition: Partition) -> Work {
        let (process, offset) = (self.id, self.state.get_position(topic, partition));
        let from = [self.build_position(topic, partition, offset)];
        self.call_with_retries(|client| client.assign(&from))?;
        self.record(Event::Assign { process, topic, partition });
        self.record(Event::Seek { process, topic, partition, offset });
        Ok(())
    }

    pub fn poll(&mut self) -> Work<Vec<PolledRecord>> {
        self.poll_with_timeout(POLL_TIMEOUT)
    }

    pub fn poll_with_timeout(&mut self, timeout: Duration) -> Work<Vec<PolledRecord>> {
        let (process, txn, instance) = (self.id, self.get_transaction_id(), self.instance);
        let mut reads = Vec::new();
        for polled in
            instance.monitor_poll(|| self.call_with_retries(|client| client.poll(timeout)))?
        {
            match polled {
                Polled::Record(incoming) => {
                    let (topic, partition, offset) =
                        (self.find_topic_id(&incoming.topic)?, incoming.partition, incoming.offset);
                    let Identity { record, corrupt } =
                        self.state.identify_value(topic, incoming.value.as_bytes());
                    self.record(Event::Poll {
                        process,
                        topic,
                        partition,
                        offset,
                        record,
                        corrupt,
                        txn,
                    });
                    reads.push(PolledRecord { topic, partition, offset, record });
                }
                Polled::Assigned(partitions) => {
                    self.instance.update_state(|state| state.assignment_count += 1);
                    for TopicPartition { topic, partition } in partitions {
                        let topic = self.find_topic_id(&topic)?;
                        self.record(Event::Assign { process, topic, partition });
                    }
                }
                Polled::Revoked(partitions) => {
                    for TopicPartition { topic, partition } in partitions {
                        let topic = self.find_topic_id(&topic)?;
                        self.record(Event::Revoke { process, topic, partition });
                        self.revoked.push(partition);
                    }
                }
            }
        }
        Ok(reads)
    }

    pub fn seek(&mut self, partition: Partition, offset: Offset) -> Work {
        self.client.seek(&self.build_position(INPUT, partition, offset))?;
        self.record(Event::Seek { process: self.id, topic: INPUT, partition, offset });
        Ok(())
    }

    /// Commits the offsets that follow these records, and returns whether that is known to have succeeded.
    pub fn commit(&mut self, reads: &[PolledRecord]) -> Work<bool> {
        let offsets = self.get_next_offsets(reads);
        let committed = self.client.commit(&offsets);
        self.record_commit(&offsets, None, committed.is_ok());
        match committed {
            Err(error) if error.remedy == Remedy::Restart => Err(error.into()),
            committed => Ok(committed.is_ok()),
        }
    }

    pub fn record_commit(&self, offsets: &[Position], group: Option<&str>, is_ok: bool) {
        for &Position { partition, offset, .. } in offsets {
            self.record(Event::Commit {
                process: self.id,
                topic: INPUT,
                partition,
                offset,
                group: group.map(str::to_owned),
                txn: self.get_transaction_id(),
                automatic: false,
                outcome: if is_ok { Outcome::Ok } else { Outcome::Unknown },
            });
        }
    }

    /// For each partition among `reads`, the offset after its last one.
    pub fn get_next_offsets(&self, reads: &[PolledRecord]) -> Vec<Position> {
        let last: BTreeMap<_, _> = reads.iter().map(|read| (read.partition, read.offset)).collect();
        last.into_iter()
            .map(|(partition, offset)| self.build_position(INPUT, partition, offset + 1))
            .collect()
    }

    pub fn topic_partition(&self, topic: TopicId, partition: Partition) -> TopicPartition {
        TopicPartition { topic: self.state.context.topic_name(topic).to_owned(), partition }
    }

    fn build_position(&self, topic: TopicId, partition: Partition, offset: Offset) -> Position {
        Position { topic: self.topic_partition(topic, partition).topic, partition, offset }
    }

    fn find_topic_id(&self, name: &str) -> Work<TopicId> {
        let index = self.state.context.topics.iter().position(|topic| topic.name == name);
        index
            .map(|index| index as TopicId)
            .ok_or_else(|| Halt::Fatal(format!("a poll returned a record of {name}")))
    }
}

/// Returns a callback that records the outcome of each send.
fn create_delivery_handler(
    state: Arc<WorkloadState>,
    process: ProcessId,
    kind: InstanceKind,
    ack_count: Arc<AtomicU64>,
) -> client::OnDelivery {
    let is_result = kind == InstanceKind::Producer && state.setup.get_main_kind() == kind;
    Arc::new(move |Delivery { token, result }| {
        let (record, topic) = (token >> TopicId::BITS, token as TopicId);
        let client::Delivered { partition, offset, broker } = match result {
            Ok(delivered) => delivered,
            Err(error) => {
                return state.context.record(Event::Fail {
                    process,
                    record,
                    topic,
                    error,
                    never_left: false,
                });
            }
        };
        state.context.record(Event::Ack { process, record, topic, partition, offset, broker });
        if state.setup.application.resend {
            state.unacknowledged.lock().remove(&record);
        }
        ack_count.fetch_add(1, SeqCst);
        state.input_ack_count.fetch_add(u64::from(topic == INPUT), SeqCst);
        state.context.add_progress(Counted::Acks, 1);
        if is_result {
            state.context.add_progress(Counted::Results, 1);
        }
    })
}
