//! Runs on a cluster that the test itself starts on loopback, and that ackaudit only connects to.

mod cleanup;
mod connections;
mod harness;
mod kafka;
mod mock;
mod on_kafka;
mod verdicts;
