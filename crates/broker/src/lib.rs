//! The reference broker: a model of Kafka 4.4 with three brokers and a KRaft controller, which
//! speaks Kafka's protocol on loopback.
//!
//! Each replica has its own log, and data is lost only as Kafka loses it: through replication,
//! elections and truncation. Everything but [`Cluster`] is a state machine without I/O, which takes
//! requests and the time, and gives responses and its next deadline.
//!
//! ```
//! # #[tokio::main] async fn main() -> anyhow::Result<()> {
//! use ackaudit_broker::{Cluster, Config};
//!
//! let cluster = Cluster::start(Config::for_tests()).await?;
//! println!("bootstrap.servers={}", cluster.bootstrap());
//! cluster.isolate(1)?;
//! cluster.heal_all();
//! # Ok(()) }
//! ```

mod api;
mod config;
mod controller;
mod defect;
mod group;
mod latency;
mod log;
mod message;
mod metadata;
mod model;
mod node;
mod server;
mod shards;
mod transaction;

use std::time::Duration;

use regex_lite::Regex;

pub use config::{Config, ConfigError, validate_topic_setting};
pub use defect::{Defect, UnknownDefect};
pub use model::{CompactionError, DiskMark, FaultError};
pub use server::Cluster;

/// The state machine without its server, for the fuzzer and the benchmarks.
#[doc(hidden)]
pub mod machine {
    pub use super::api::{APIS, Ticket};
    pub use super::config::Settings;
    pub use super::model::{Model, simulate};
}

/// A broker or the controller.
pub type NodeId = i32;

/// The only controller. Clients never talk to it.
pub const CONTROLLER: NodeId = 0;

/// The brokers, in the order of [`Cluster::addresses`].
pub const BROKERS: [NodeId; 3] = [1, 2, 3];

/// The controller and the brokers.
pub const NODES: [NodeId; 4] = [CONTROLLER, BROKERS[0], BROKERS[1], BROKERS[2]];

/// Time since the Unix epoch, on a clock that never goes back.
type Time = Duration;

/// One of Kafka's error codes.
type Error = kafka_protocol::ResponseError;

type Result<T = (), E = Error> = std::result::Result<T, E>;

/// The protocol's number for an outcome.
fn code<T>(outcome: &Result<T>) -> i16 {
    outcome.as_ref().err().map_or(0, Error::code)
}

/// A timeout from a request, in which a negative one means no wait.
fn millis(timeout_ms: i32) -> Duration {
    Duration::from_millis(timeout_ms.max(0) as u64)
}

/// Where a broker is in an array of all three.
fn slot(broker: NodeId) -> usize {
    broker as usize - 1
}

/// Compiles a client's regular expression so that it matches only a whole name.
fn compile_regex(source: &str) -> Result<Regex> {
    // The first compilation rejects a `source` whose parentheses would close the added group.
    let anchored = Regex::new(source).and_then(|_| Regex::new(&format!("^(?:{source})$")));
    anchored.map_err(|_| Error::InvalidRegularExpression)
}

/// What a coordinator tells its client when a write to its own log fails.
fn coordinator_error(error: Error) -> Error {
    match error {
        Error::NotLeaderOrFollower => Error::NotCoordinator,
        Error::NetworkException => Error::CoordinatorLoadInProgress,
        Error::UnknownTopicOrPartition
        | Error::NotEnoughReplicas
        | Error::NotEnoughReplicasAfterAppend
        | Error::RequestTimedOut => Error::CoordinatorNotAvailable,
        _ => error,
    }
}
