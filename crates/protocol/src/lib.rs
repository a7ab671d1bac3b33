//! Kafka's framing and raw requests, over the `kafka-protocol` crate.

pub mod batch;
mod connection;
mod frame;
pub mod wire;

pub use connection::{Connection, Stream, UnsupportedApi};
pub use frame::{
    MAX_FRAME_BYTES, decode_response, encode_request, read_frame, split_request, write_frame,
};

use kafka_protocol::protocol::StrBytes;

/// Copies a string into the protocol's own string type.
pub fn text(value: &str) -> StrBytes {
    StrBytes::from_string(value.to_owned())
}
