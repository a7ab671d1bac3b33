//! Owners for the librdkafka objects that the rdkafka crate keeps private, and error mapping.

use std::ffi::{CStr, CString, c_char, c_int};
use std::time::Duration;

use rdkafka::bindings as sys;
use rdkafka::client::Client;
use rdkafka::{ClientContext, Offset, TopicPartitionList};

use crate::client::{Error, Position, Remedy, Result};

pub fn millis(timeout: Duration) -> c_int {
    c_int::try_from(timeout.as_millis()).unwrap_or(c_int::MAX)
}

/// # Safety
/// `text` must point at a C string.
pub unsafe fn string(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

pub fn offset_list(positions: &[Position]) -> Result<TopicPartitionList> {
    let mut list = TopicPartitionList::with_capacity(positions.len());
    for position in positions {
        list.add_partition(&position.topic, position.partition)
            .set_offset(Offset::from_raw(position.offset))
            .map_err(|error| Error::new(Remedy::Retry, error))?;
    }
    Ok(list)
}

/// Fails once the client has raised a fatal error, whose cause no other error states.
pub fn check_alive<C: ClientContext>(client: &Client<C>) -> Result<()> {
    match client.fatal_error() {
        Some((code, reason)) => Err(Error::new(Remedy::Restart, format!("{code:?}: {reason}"))),
        None => Ok(()),
    }
}

/// An error that leaves the client usable, unless a fatal one lies behind it.
pub fn failure<C: ClientContext>(client: &Client<C>, error: impl ToString) -> Error {
    check_alive(client).err().unwrap_or_else(|| Error::new(Remedy::Retry, error))
}

/// The outcome of a transaction call. librdkafka says to treat an error that is neither retriable
/// nor abortable as fatal.
///
/// # Safety
/// `error` must be null or an error that the caller owns, which this destroys.
pub unsafe fn transaction_result(error: *mut sys::rd_kafka_error_t) -> Result<()> {
    if error.is_null() {
        return Ok(());
    }
    unsafe {
        let remedy = if sys::rd_kafka_error_is_fatal(error) != 0 {
            Remedy::Restart
        } else if sys::rd_kafka_error_txn_requires_abort(error) != 0 {
            Remedy::Abort
        } else if sys::rd_kafka_error_is_retriable(error) != 0 {
            Remedy::Retry
        } else {
            Remedy::Restart
        };
        let name = string(sys::rd_kafka_error_name(error));
        let reason = string(sys::rd_kafka_error_string(error));
        sys::rd_kafka_error_destroy(error);
        Err(Error::new(remedy, format!("{name}: {reason}")))
    }
}

/// A reference to a queue. It must be dropped before its client.
pub struct Queue(pub *mut sys::rd_kafka_queue_t);

// SAFETY: librdkafka's queues lock themselves.
unsafe impl Send for Queue {}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: this is the only owner of the reference.
        unsafe { sys::rd_kafka_queue_destroy(self.0) }
    }
}

/// Who commits offsets in a transaction: a group, and perhaps a member and generation of it.
pub struct GroupMetadata(*mut sys::rd_kafka_consumer_group_metadata_t);

impl GroupMetadata {
    pub fn of_group(group: &str) -> Result<GroupMetadata> {
        let group = CString::new(group).map_err(|error| Error::new(Remedy::Restart, error))?;
        // SAFETY: the name is copied.
        Ok(GroupMetadata(unsafe { sys::rd_kafka_consumer_group_metadata_new(group.as_ptr()) }))
    }

    pub fn of_member<C: ClientContext>(consumer: &Client<C>) -> Result<GroupMetadata> {
        // SAFETY: the client is alive, and the result is a copy.
        let metadata = unsafe { sys::rd_kafka_consumer_group_metadata(consumer.native_ptr()) };
        if metadata.is_null() {
            return Err(Error::new(Remedy::Restart, "the consumer has no group"));
        }
        Ok(GroupMetadata(metadata))
    }

    pub fn ptr(&self) -> *const sys::rd_kafka_consumer_group_metadata_t {
        self.0
    }
}

impl Drop for GroupMetadata {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { sys::rd_kafka_consumer_group_metadata_destroy(self.0) }
    }
}
