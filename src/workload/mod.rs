//! The built-in applications, which drive real clients and record each call and its result.
//!
//! Each instance of an application is a thread that owns one client at a time. A nemesis pauses an
//! instance by setting a breakpoint at one of the application's checkpoints.

mod breakpoint;
mod cluster_support;
mod consume;
mod control;
mod database;
mod factory;
mod faults;
mod instance;
mod kind;
mod mix;
mod pace;
mod payload;
mod process;
mod produce;
mod reader;
mod settings;
mod setup;
mod state;
mod support;
mod system;
mod traffic_monitor;
mod transact;
mod transaction;
mod transform;
mod watchdog;

pub use factory::WorkloadFactory;
pub use support::PlanningError;

use crate::history::TopicId;

/// The topic that producers write to and groups read from.
const INPUT: TopicId = 0;
/// The topic that a transformer writes to, and that gets the second record of a transaction.
const OUTPUT: TopicId = 1;
