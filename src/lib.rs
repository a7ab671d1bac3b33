//! Tests what Kafka guarantees with a given set of settings, under real faults.
//!
//! The library API is [`broker`], a Kafka cluster that runs in your process and takes faults, and
//! [`wire`], a proxy that holds, delays and loses Kafka requests. Everything else implements the
//! `ackaudit` program, and can change in any release.

pub use ackaudit_broker as broker;
pub use ackaudit_protocol::wire;

mod bench;
mod conformance;
mod nemesis;
mod trial;
mod workload;

// This package's own binary, tests, benchmarks and fuzz targets use these.
#[doc(hidden)]
pub mod audit;
#[doc(hidden)]
pub mod catalogue;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod client;
#[doc(hidden)]
pub mod cluster;
#[doc(hidden)]
pub mod context;
#[doc(hidden)]
pub mod control;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod service;
#[doc(hidden)]
pub use ackaudit_checker::{self as checker, history};
#[doc(hidden)]
pub use ackaudit_protocol as protocol;
