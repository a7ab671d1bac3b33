//! The control API of `ackaudit broker`: injects the steps of nemesis files into a cluster that
//! another program's tests use, and reports the acknowledged writes that were lost.

mod clients;
mod error;
mod executor;
mod http;
mod lost_writes;
mod registry;
mod request;
mod roles;

pub use http::serve;
pub use request::FaultRequest;
