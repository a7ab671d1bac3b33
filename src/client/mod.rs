//! One narrow interface over real Kafka clients.

mod adapter;
mod child;
mod interface;
mod java;
mod library;
mod librdkafka;
mod log;
mod settings;
mod timers;

pub use adapter::{Adapter, BundledAdapter, find_bundled_adapter};
pub use child::{CHILD_ARGUMENT, CheckedSettings, PROTOCOL_VERSION, host_children_in, serve};
pub use interface::*;
pub use java::{jars as java_jars, list_files as list_classpath};
pub use library::Library;
pub use settings::{Rejected, Side};
