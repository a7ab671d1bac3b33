//! A consumer that hands over one record at a time, as librdkafka itself does.

use std::cell::Cell;
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{mem, ptr, slice};

use parking_lot::Mutex;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::consumer::{BaseConsumer, Consumer as _, ConsumerContext, Rebalance};
use rdkafka::error::{KafkaError, RDKafkaErrorCode};
use rdkafka::{ClientContext, Message, Offset, TopicPartitionList, bindings as sys};

use super::config::client_config;
use super::native::{self, GroupMetadata, Queue, millis, offset_list};
use crate::client::log::OnLog;
use crate::client::{Error, Incoming, Polled, Position, Remedy, Result, Settings, TopicPartition};

const COMMIT_TIMEOUT: Duration = Duration::from_secs(5);
const SEEK_TIMEOUT: Duration = Duration::from_secs(5);
const PROBE_EVERY: Duration = Duration::from_secs(1);

pub struct Consumer {
    inner: BaseConsumer<Context>,
    probed: Cell<Instant>,
}

impl Consumer {
    pub fn start(settings: &Settings, on_log: OnLog) -> Result<Consumer> {
        let mut config = client_config(settings, RDKafkaLogLevel::Info)
            .map_err(|error| Error::new(Remedy::Restart, error))?;
        if !settings.contains_key("group.id") {
            // librdkafka assigns partitions only to a consumer that names a group, joined or not.
            // The client id has the prefix that a shared cluster requires.
            let client_id = settings.get("client.id").map_or("ackaudit", String::as_str);
            config
                .set("group.id", format!("{client_id}-no-group"))
                .set("enable.auto.commit", "false");
        }
        let inner = config.create_with_context(Context {
            served: Mutex::default(),
            stranded: OnceLock::new(),
            on_log,
        });
        let inner = inner.map_err(|error| Error::new(Remedy::Restart, error))?;
        Ok(Consumer { inner, probed: Cell::new(Instant::now()) })
    }

    pub fn group_metadata(&self) -> Result<GroupMetadata> {
        GroupMetadata::of_member(self.inner.client())
    }

    pub fn subscribe(&self, topic: &str) -> Result<()> {
        self.inner.subscribe(&[topic]).map_err(|error| self.failure(error))
    }

    pub fn assign(&self, from: &[Position]) -> Result<()> {
        self.inner.incremental_assign(&offset_list(from)?).map_err(|error| self.failure(error))
    }

    pub fn poll(&self, timeout: Duration) -> Result<Vec<Polled>> {
        self.probe();
        // The rdkafka crate spins through any fraction of a millisecond.
        let polled = self.inner.poll(Duration::from_millis(timeout.as_millis() as u64));
        let record = match polled {
            Some(Ok(message)) => Some(Polled::Record(Incoming {
                topic: message.topic().to_owned(),
                partition: message.partition(),
                offset: message.offset(),
                value: String::from_utf8_lossy(message.payload().unwrap_or_default()).into_owned(),
            })),
            // With `auto.offset.reset=error` the partition stays stopped, however often it is polled.
            Some(Err(
                error @ KafkaError::MessageConsumption(RDKafkaErrorCode::AutoOffsetReset),
            )) => {
                return Err(Error::new(Remedy::Restart, error));
            }
            Some(Err(_)) | None => {
                native::check_alive(self.inner.client())?;
                None
            }
        };
        let context = self.inner.context();
        if let Some(reason) = context.stranded.get() {
            return Err(Error::new(Remedy::Restart, reason));
        }
        let mut served = mem::take(&mut *context.served.lock());
        served.extend(record);
        Ok(served)
    }

    /// Waits for an answer from librdkafka's main thread. If that has deadlocked
    /// (confluentinc/librdkafka#5476), the poll then hangs for all to see, instead of staying empty.
    fn probe(&self) {
        if self.probed.get().elapsed() >= PROBE_EVERY {
            let _ = self.inner.assignment();
            self.probed.set(Instant::now());
        }
    }

    pub fn seek(&self, to: &Position) -> Result<()> {
        let sought = self.inner.seek_partitions(offset_list(slice::from_ref(to))?, SEEK_TIMEOUT);
        self.check_each(&sought.map_err(|error| self.failure(error))?)
    }

    pub fn set_paused(&self, partitions: &[TopicPartition], paused: bool) -> Result<()> {
        let list = partition_list(partitions);
        let result = if paused { self.inner.pause(&list) } else { self.inner.resume(&list) };
        result.map_err(|error| self.failure(error))
    }

    /// A synchronous commit has no timeout, so this one waits on a queue of its own instead.
    pub fn commit(&self, offsets: &[Position]) -> Result<()> {
        let offsets = offset_list(offsets)?;
        let handle = self.inner.client().native_ptr();
        // SAFETY: the client outlives the queue, and the event is read before it is destroyed.
        let code = unsafe {
            let answers = Queue(sys::rd_kafka_queue_new(handle));
            let asked =
                sys::rd_kafka_commit_queue(handle, offsets.ptr(), answers.0, None, ptr::null_mut());
            if RDKafkaErrorCode::from(asked) != RDKafkaErrorCode::NoError {
                return Err(self.failure(RDKafkaErrorCode::from(asked)));
            }
            let answer = sys::rd_kafka_queue_poll(answers.0, millis(COMMIT_TIMEOUT));
            if answer.is_null() {
                return Err(self.failure(RDKafkaErrorCode::OperationTimedOut));
            }
            let code = first_error(answer);
            sys::rd_kafka_event_destroy(answer);
            code
        };
        code.map_or(Ok(()), |code| Err(self.failure(code)))
    }

    pub fn store(&self, offset: &Position) -> Result<()> {
        let list = offset_list(slice::from_ref(offset))?;
        self.inner.store_offsets(&list).map_err(|error| self.failure(error))
    }

    pub fn committed(
        &self,
        partitions: &[TopicPartition],
        timeout: Duration,
    ) -> Result<Vec<Position>> {
        let list = self.inner.committed_offsets(partition_list(partitions), timeout);
        let list = list.map_err(|error| self.failure(error))?;
        self.check_each(&list)?;
        let positions = list.elements().into_iter().filter_map(|element| {
            let Offset::Offset(offset) = element.offset() else { return None };
            let topic = element.topic().to_owned();
            Some(Position { topic, partition: element.partition(), offset })
        });
        Ok(positions.collect())
    }

    fn check_each(&self, list: &TopicPartitionList) -> Result<()> {
        let checked = list.elements().iter().try_for_each(|element| element.error());
        checked.map_err(|error| self.failure(error))
    }

    fn failure(&self, error: impl ToString) -> Error {
        native::failure(self.inner.client(), error)
    }
}

impl Drop for Consumer {
    /// Closes as the rdkafka crate would, without its last idle poll of 100 ms.
    fn drop(&mut self) {
        // The polls below would take prefetched records that nobody handles, and auto-commit would
        // then commit them. librdkafka's own close drops them unread, and so does a pause.
        let _ = self.inner.assignment().and_then(|assigned| self.inner.pause(&assigned));
        if self.inner.close_queue().is_ok() {
            while !self.inner.closed() {
                self.inner.poll(Duration::from_millis(5));
            }
        }
    }
}

/// The error of a commit as a whole, or else of any one partition in it.
///
/// # Safety
/// `answer` must be a live event.
unsafe fn first_error(answer: *mut sys::rd_kafka_event_t) -> Option<RDKafkaErrorCode> {
    let mut codes = vec![unsafe { sys::rd_kafka_event_error(answer) }];
    if let Some(list) = unsafe { sys::rd_kafka_event_topic_partition_list(answer).as_ref() } {
        codes.extend((0..list.cnt as usize).map(|index| unsafe { (*list.elems.add(index)).err }));
    }
    codes.into_iter().map(RDKafkaErrorCode::from).find(|code| *code != RDKafkaErrorCode::NoError)
}

fn partition_list(partitions: &[TopicPartition]) -> TopicPartitionList {
    let mut list = TopicPartitionList::with_capacity(partitions.len());
    for TopicPartition { topic, partition } in partitions {
        list.add_partition(topic, *partition);
    }
    list
}

struct Context {
    on_log: OnLog,
    served: Mutex<Vec<Polled>>,
    /// Why librdkafka has given up on some of the consumer's partitions.
    stranded: OnceLock<String>,
}

impl ClientContext for Context {
    fn log(&self, _: RDKafkaLogLevel, facility: &str, message: &str) {
        (self.on_log)(&format!("{facility} {message}"));
    }

    /// When the coordinator moves between an assignment and the lookup of its offsets, librdkafka
    /// reports this once, and never reads those partitions (confluentinc/librdkafka#5586).
    fn error(&self, _: KafkaError, reason: &str) {
        (self.on_log)(reason);
        if reason.starts_with("Failed to fetch committed offset") {
            self.stranded.get_or_init(|| reason.to_owned());
        }
    }
}

impl ConsumerContext for Context {
    fn post_rebalance(&self, _: &BaseConsumer<Self>, rebalance: &Rebalance<'_>) {
        let partitions = |list: &TopicPartitionList| {
            let elements = list.elements().into_iter();
            elements
                .map(|at| TopicPartition {
                    topic: at.topic().to_owned(),
                    partition: at.partition(),
                })
                .collect()
        };
        match rebalance {
            Rebalance::Assign(list) => self.served.lock().push(Polled::Assigned(partitions(list))),
            Rebalance::Revoke(list) => self.served.lock().push(Polled::Revoked(partitions(list))),
            Rebalance::Error(_) => {}
        }
    }
}
