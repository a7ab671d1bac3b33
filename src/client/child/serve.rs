//! The child's end of the pipes: one librdkafka client that does as it is told.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;
use std::{process, thread};

use serde::Serialize;
use serde_json::Value;

use super::message::{AdapterMessage, Call, DeliveryReport, Request, encode_line};
use crate::client::{Client, Delivery, Error, Outgoing, Remedy, Result, Spec, librdkafka};

/// Serves the parent process on standard input and output, and exits when the input ends.
pub fn serve() -> ! {
    // A call can block indefinitely, so another thread watches for the parent's death.
    if let Err(error) = thread::Builder::new().spawn(exit_on_hangup) {
        eprintln!("cannot create a thread: {error}");
        process::exit(3);
    }
    let mut hosted = None;
    for line in io::stdin().lines().map_while(io::Result::ok) {
        let Ok(request) = serde_json::from_str(&line) else {
            eprintln!("this command serves ackaudit itself, and could not parse its input");
            process::exit(2);
        };
        let Request { id, client, call } = request;
        let reply = AdapterMessage { id: Some(id), ..AdapterMessage::default() };
        send_message(&match execute_call(&mut hosted, id, client, call) {
            Ok(value) => AdapterMessage { result: Some(value), ..reply },
            Err(error) => AdapterMessage { error: Some(error), ..reply },
        });
    }
    process::exit(0)
}

/// Exits once the other end of standard input is closed.
fn exit_on_hangup() {
    let mut input = libc::pollfd { fd: libc::STDIN_FILENO, events: libc::POLLHUP, revents: 0 };
    // SAFETY: the pointer is to one valid `pollfd`. A negative result is an interruption.
    while unsafe { libc::poll(&raw mut input, 1, -1) } < 0 {}
    process::exit(0)
}

fn send_message(message: &AdapterMessage) {
    // A failure means that the parent is gone, and then the input ends too.
    let _ = io::stdout().lock().write_all(&encode_line(message));
}

fn send_delivery(Delivery { token, result }: Delivery) {
    let report =
        result.map_or_else(|error| DeliveryReport::Failed { error }, DeliveryReport::Delivered);
    send_message(&AdapterMessage { id: Some(token), delivery: Some(report), ..Default::default() });
}

fn execute_call(
    hosted: &mut Option<Box<dyn Client>>,
    id: u64,
    client_id: u64,
    call: Call,
) -> Result<Value> {
    let ms = Duration::from_millis;
    match (call, hosted.as_deref_mut()) {
        (Call::Start { producer, consumer }, _) => {
            let on_log = Arc::new(move |line: &str| {
                let (client, log) = (Some(client_id), Some(line.to_owned()));
                send_message(&AdapterMessage { client, log, ..Default::default() });
            });
            let spec = Spec { producer, consumer, killable: false };
            *hosted = Some(librdkafka::start(&spec, Arc::new(send_delivery), on_log)?);
            Ok(Value::Null)
        }
        (Call::Close, _) => {
            *hosted = None;
            Ok(Value::Null)
        }
        (_, None) => Err(Error::new(Remedy::Restart, "no client was started")),
        (Call::Send { topic, partition, key, value }, Some(client)) => {
            let key = key.as_deref();
            json(client.send(Outgoing { token: id, topic: &topic, partition, key, value: &value }))
        }
        (Call::Flush { timeout_ms }, Some(client)) => json(client.flush(ms(timeout_ms))),
        (Call::InitTransactions { timeout_ms }, Some(client)) => {
            json(client.init_transactions(ms(timeout_ms)))
        }
        (Call::Begin, Some(client)) => json(client.begin()),
        (Call::SendOffsets { offsets, group, timeout_ms }, Some(client)) => {
            json(client.send_offsets(&offsets, group.as_deref(), ms(timeout_ms)))
        }
        (Call::CommitTransaction { timeout_ms }, Some(client)) => {
            json(client.commit_transaction(ms(timeout_ms)))
        }
        (Call::AbortTransaction { timeout_ms }, Some(client)) => {
            json(client.abort_transaction(ms(timeout_ms)))
        }
        (Call::Subscribe { topic }, Some(client)) => json(client.subscribe(&topic)),
        (Call::Assign { offsets }, Some(client)) => json(client.assign(&offsets)),
        (Call::Poll { timeout_ms }, Some(client)) => json(client.poll(ms(timeout_ms))),
        (Call::Seek { to }, Some(client)) => json(client.seek(&to)),
        (Call::SetPaused { partitions, paused }, Some(client)) => {
            json(client.set_paused(&partitions, paused))
        }
        (Call::Commit { offsets }, Some(client)) => json(client.commit(&offsets)),
        (Call::Store { offset }, Some(client)) => json(client.store(&offset)),
        (Call::Committed { partitions, timeout_ms }, Some(client)) => {
            json(client.committed(&partitions, ms(timeout_ms)))
        }
    }
}

fn json(result: Result<impl Serialize>) -> Result<Value> {
    result.map(|value| serde_json::to_value(value).expect("replies are plain data"))
}
