//! The client interface over librdkafka, in this process.

mod config;
mod consumer;
mod native;
mod producer;

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

pub(super) use config::{canonical, names, used};
use consumer::Consumer;
use producer::Producer;

use super::log::OnLog;
use super::{
    Client, Error, OnDelivery, Outgoing, Polled, Position, Remedy, Result, Spec, TopicPartition,
};

/// How long dropping a client waits for it to close. A consumer that cannot reach its coordinator
/// takes a session timeout or more, and finishes in the background.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) fn start(
    spec: &Spec,
    on_delivery: OnDelivery,
    on_log: OnLog,
) -> Result<Box<dyn Client>> {
    let producer = spec
        .producer
        .as_ref()
        .map(|settings| Producer::start(settings, on_delivery, on_log.clone()));
    let consumer = spec.consumer.as_ref().map(|settings| Consumer::start(settings, on_log));
    Ok(Box::new(Instance { producer: producer.transpose()?, consumer: consumer.transpose()? }))
}

struct Instance {
    producer: Option<Producer>,
    consumer: Option<Consumer>,
}

impl Instance {
    fn producer(&self) -> Result<&Producer> {
        self.producer.as_ref().ok_or_else(|| Error::new(Remedy::Restart, "it has no producer"))
    }

    fn consumer(&self) -> Result<&Consumer> {
        self.consumer.as_ref().ok_or_else(|| Error::new(Remedy::Restart, "it has no consumer"))
    }
}

impl Client for Instance {
    fn send(&mut self, record: Outgoing<'_>) -> Result<()> {
        self.producer()?.send(record)
    }

    fn flush(&mut self, timeout: Duration) -> Result<()> {
        self.producer()?.flush(timeout)
    }

    fn init_transactions(&mut self, timeout: Duration) -> Result<()> {
        self.producer()?.init_transactions(timeout)
    }

    fn begin(&mut self) -> Result<()> {
        self.producer()?.begin()
    }

    fn send_offsets(
        &mut self,
        offsets: &[Position],
        group: Option<&str>,
        timeout: Duration,
    ) -> Result<()> {
        let member = match group {
            Some(group) => native::GroupMetadata::of_group(group)?,
            None => self.consumer()?.group_metadata()?,
        };
        self.producer()?.send_offsets(offsets, &member, timeout)
    }

    fn commit_transaction(&mut self, timeout: Duration) -> Result<()> {
        self.producer()?.commit(timeout)
    }

    fn abort_transaction(&mut self, timeout: Duration) -> Result<()> {
        self.producer()?.abort(timeout)
    }

    fn subscribe(&mut self, topic: &str) -> Result<()> {
        self.consumer()?.subscribe(topic)
    }

    fn assign(&mut self, from: &[Position]) -> Result<()> {
        self.consumer()?.assign(from)
    }

    fn poll(&mut self, timeout: Duration) -> Result<Vec<Polled>> {
        self.consumer()?.poll(timeout)
    }

    fn seek(&mut self, to: &Position) -> Result<()> {
        self.consumer()?.seek(to)
    }

    fn set_paused(&mut self, partitions: &[TopicPartition], paused: bool) -> Result<()> {
        self.consumer()?.set_paused(partitions, paused)
    }

    fn commit(&mut self, offsets: &[Position]) -> Result<()> {
        self.consumer()?.commit(offsets)
    }

    fn store(&mut self, offset: &Position) -> Result<()> {
        self.consumer()?.store(offset)
    }

    fn committed(
        &mut self,
        partitions: &[TopicPartition],
        timeout: Duration,
    ) -> Result<Vec<Position>> {
        self.consumer()?.committed(partitions, timeout)
    }

    fn kill(self: Box<Self>) {
        panic!("only a client started as killable can be killed");
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let parts = (self.producer.take(), self.consumer.take());
        let (closing, closed) = mpsc::channel::<()>();
        // If no thread can be created, dropping the closure closes the clients on this one.
        let _ = thread::Builder::new().name("close".to_owned()).spawn(move || {
            drop(parts);
            drop(closing);
        });
        let _ = closed.recv_timeout(CLOSE_TIMEOUT);
    }
}
