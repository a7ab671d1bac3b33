//! Keeps the decoder from allocating what a request merely claims.

use std::ops::Range;

use bytes::{Buf, Bytes};
use kafka_protocol::protocol::buf::{ByteBuf, NotEnoughBytesError};

/// The most elements that an array in a request may have.
pub const MAX_ARRAY_LENGTH: usize = 1 << 16;

/// A request's body.
///
/// The decoder reserves an array's claimed length if that many *bytes* remain, which lets a large
/// frame claim a hundred times its size. So this never admits to more than [`MAX_ARRAY_LENGTH`]
/// remaining bytes, while strings and records, which are sliced and not allocated, see them all.
pub struct Untrusted(pub Bytes);

impl Buf for Untrusted {
    fn remaining(&self) -> usize {
        self.0.len().min(MAX_ARRAY_LENGTH)
    }

    fn chunk(&self) -> &[u8] {
        &self.0[..self.remaining()]
    }

    fn advance(&mut self, count: usize) {
        self.0.advance(count);
    }
}

impl ByteBuf for Untrusted {
    fn peek_bytes(&mut self, range: Range<usize>) -> Bytes {
        self.0.peek_bytes(range)
    }

    fn get_bytes(&mut self, size: usize) -> Bytes {
        self.0.get_bytes(size)
    }

    fn try_get_bytes(&mut self, size: usize) -> Result<Bytes, NotEnoughBytesError> {
        self.0.try_get_bytes(size)
    }
}
