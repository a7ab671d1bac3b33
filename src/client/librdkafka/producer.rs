//! A producer whose delivery reports are served the moment they arrive.
//!
//! The rdkafka crate's `flush`, `commit_transaction` and polling thread all work in slices of
//! 100 ms, which would set the pace of transactions and keep idle producers busy. Here a thread
//! sleeps until librdkafka has an event, and the blocking calls go straight to librdkafka.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

use rdkafka::config::RDKafkaLogLevel;
use rdkafka::error::{KafkaError, RDKafkaErrorCode};
use rdkafka::message::BorrowedMessage;
use rdkafka::producer::{
    BaseProducer, BaseRecord, DeliveryResult, Producer as _, ProducerContext, PurgeConfig,
};
use rdkafka::{ClientContext, Message, bindings as sys};

use super::config::client_config;
use super::native::{self, GroupMetadata, Queue, millis, transaction_result};
use crate::client::log::OnLog;
use crate::client::{
    Delivered, Delivery, Error, OnDelivery, Outgoing, Position, Remedy, Result, Settings,
};

const WAIT_FOR_ROOM: Duration = Duration::from_secs(1);
const WAIT_FOR_PURGE: Duration = Duration::from_millis(500);

// A token travels through librdkafka as a pointer.
const _: () = assert!(usize::BITS >= u64::BITS);

pub struct Producer {
    inner: Arc<BaseProducer<Reports>>,
    stopping: Arc<AtomicBool>,
    reporter: Option<JoinHandle<()>>,
}

impl Producer {
    pub fn start(settings: &Settings, on_delivery: OnDelivery, on_log: OnLog) -> Result<Producer> {
        let failed = |error: &dyn ToString| Error::new(Remedy::Restart, error.to_string());
        let mut config =
            client_config(settings, RDKafkaLogLevel::Info).map_err(|error| failed(&error))?;
        config.set("delivery.report.only.error", "false");
        let inner: Arc<BaseProducer<Reports>> = Arc::new(
            config
                .create_with_context(Reports { on_delivery, on_log })
                .map_err(|error| failed(&error))?,
        );
        let stopping = Arc::new(AtomicBool::new(false));
        let reporter = thread::Builder::new().name("deliveries".to_owned()).spawn({
            let (inner, stopping) = (inner.clone(), stopping.clone());
            move || serve_events(&inner, &stopping)
        });
        Ok(Producer { inner, stopping, reporter: Some(reporter.map_err(|error| failed(&error))?) })
    }

    pub fn send(&self, record: Outgoing<'_>) -> Result<()> {
        let mut queued: BaseRecord<str, str, usize> =
            BaseRecord::with_opaque_to(record.topic, record.token as usize).payload(record.value);
        queued.partition = record.partition;
        queued.key = record.key;
        let mut full_since = None;
        loop {
            let Err((error, returned)) = self.inner.send(queued) else { return Ok(()) };
            match error.rdkafka_error_code() {
                Some(RDKafkaErrorCode::QueueFull)
                    if full_since.get_or_insert_with(Instant::now).elapsed() < WAIT_FOR_ROOM =>
                {
                    queued = returned;
                    thread::sleep(Duration::from_millis(1));
                }
                // Only a transaction that has already failed refuses records this way.
                Some(RDKafkaErrorCode::State) => {
                    native::check_alive(self.inner.client())?;
                    return Err(Error::new(Remedy::Abort, describe(&error)));
                }
                _ => return Err(native::failure(self.inner.client(), describe(&error))),
            }
        }
    }

    pub fn flush(&self, timeout: Duration) -> Result<()> {
        // SAFETY, here and below: `self.handle()` lives as long as `self`.
        let code = unsafe { sys::rd_kafka_flush(self.handle(), millis(timeout)) };
        match RDKafkaErrorCode::from(code) {
            RDKafkaErrorCode::NoError => native::check_alive(self.inner.client()),
            code => Err(native::failure(self.inner.client(), code)),
        }
    }

    pub fn init_transactions(&self, timeout: Duration) -> Result<()> {
        unsafe {
            transaction_result(sys::rd_kafka_init_transactions(self.handle(), millis(timeout)))
        }
    }

    pub fn begin(&self) -> Result<()> {
        unsafe { transaction_result(sys::rd_kafka_begin_transaction(self.handle())) }
    }

    pub fn send_offsets(
        &self,
        offsets: &[Position],
        member: &GroupMetadata,
        timeout: Duration,
    ) -> Result<()> {
        let offsets = native::offset_list(offsets)?;
        unsafe {
            transaction_result(sys::rd_kafka_send_offsets_to_transaction(
                self.handle(),
                offsets.ptr(),
                member.ptr(),
                millis(timeout),
            ))
        }
    }

    pub fn commit(&self, timeout: Duration) -> Result<()> {
        unsafe {
            transaction_result(sys::rd_kafka_commit_transaction(self.handle(), millis(timeout)))
        }
    }

    pub fn abort(&self, timeout: Duration) -> Result<()> {
        unsafe {
            transaction_result(sys::rd_kafka_abort_transaction(self.handle(), millis(timeout)))
        }
    }

    fn handle(&self) -> *mut sys::rd_kafka_t {
        self.inner.client().native_ptr()
    }
}

impl Drop for Producer {
    fn drop(&mut self) {
        // Purging gives every outstanding send its outcome.
        self.inner.purge(PurgeConfig::default().queue().inflight());
        let _ = self.flush(WAIT_FOR_PURGE);
        self.stopping.store(true, Ordering::Release);
        if let Some(reporter) = self.reporter.take() {
            reporter.thread().unpark();
            let _ = reporter.join();
        }
    }
}

fn serve_events(producer: &BaseProducer<Reports>, stopping: &AtomicBool) {
    unsafe extern "C" fn wake(_: *mut sys::rd_kafka_t, thread: *mut c_void) {
        // SAFETY: the callback is removed, under the queue's lock, before `Alarm` lets go of this.
        unsafe { &*thread.cast::<Thread>() }.unpark();
    }

    struct Alarm(Queue, Box<Thread>);
    impl Drop for Alarm {
        fn drop(&mut self) {
            // SAFETY: the queue is still alive.
            unsafe { sys::rd_kafka_queue_cb_event_enable(self.0.0, None, ptr::null_mut()) }
        }
    }

    // SAFETY: the producer outlives this function, and so the queue.
    let events = Queue(unsafe { sys::rd_kafka_queue_get_main(producer.client().native_ptr()) });
    let alarm = Alarm(events, Box::new(thread::current()));
    let this_thread = ptr::from_ref::<Thread>(&alarm.1).cast_mut().cast();
    unsafe { sys::rd_kafka_queue_cb_event_enable(alarm.0.0, Some(wake), this_thread) };
    while !stopping.load(Ordering::Acquire) {
        if unsafe { sys::rd_kafka_queue_length(alarm.0.0) } == 0 {
            thread::park();
        } else {
            producer.poll(Duration::ZERO);
        }
    }
}

struct Reports {
    on_delivery: OnDelivery,
    on_log: OnLog,
}

impl ClientContext for Reports {
    fn log(&self, _: RDKafkaLogLevel, facility: &str, message: &str) {
        (self.on_log)(&format!("{facility} {message}"));
    }
}

impl ProducerContext for Reports {
    type DeliveryOpaque = usize;

    fn delivery(&self, report: &DeliveryResult<'_>, token: usize) {
        let result = match report {
            Ok(message) => Ok(delivered(message)),
            Err((error, message)) => Err(format!("{}, {}", describe(error), persistence(message))),
        };
        (self.on_delivery)(Delivery { token: token as u64, result });
    }
}

fn delivered(message: &BorrowedMessage<'_>) -> Delivered {
    // SAFETY, here and below: the message is borrowed from a live event.
    let (status, broker) = unsafe {
        (
            sys::rd_kafka_message_status(message.ptr()),
            sys::rd_kafka_message_broker_id(message.ptr()),
        )
    };
    // With acks=0, offsets count up from -1001 within a batch, so a long batch has some that look
    // real. Only a record that a broker confirmed has a true one.
    let confirmed = status == sys::rd_kafka_msg_status_t::RD_KAFKA_MSG_STATUS_PERSISTED;
    Delivered {
        partition: message.partition(),
        offset: Some(message.offset()).filter(|offset| confirmed && *offset >= 0),
        broker: Some(broker).filter(|broker| *broker >= 0),
    }
}

fn persistence(message: &BorrowedMessage<'_>) -> &'static str {
    use sys::rd_kafka_msg_status_t as Status;
    match unsafe { sys::rd_kafka_message_status(message.ptr()) } {
        Status::RD_KAFKA_MSG_STATUS_NOT_PERSISTED => "not persisted",
        Status::RD_KAFKA_MSG_STATUS_POSSIBLY_PERSISTED => "possibly persisted",
        Status::RD_KAFKA_MSG_STATUS_PERSISTED => "persisted",
    }
}

fn describe(error: &KafkaError) -> String {
    error.rdkafka_error_code().map_or_else(|| error.to_string(), |code| code.to_string())
}
