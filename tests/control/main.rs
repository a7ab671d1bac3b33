//! The control API of `ackaudit broker`, and the test integrations that are built on it.

mod docs;
mod faults;
mod http;
mod integrations;
mod kafka;
mod lost_writes;
mod nightly_clients;
mod openapi;
mod schema;
mod server;
