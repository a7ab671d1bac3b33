//! Length-prefixed frames. A frame here is the bytes that follow the length.

use std::io;

use anyhow::{Result, ensure};
use bytes::{Buf, BufMut, Bytes, BytesMut};
use kafka_protocol::messages::{RequestHeader, ResponseHeader};
use kafka_protocol::protocol::{
    Decodable, Encodable, HeaderVersion, Request, decode_request_header_from_buffer,
};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

/// Kafka's default `socket.request.max.bytes`.
pub const MAX_FRAME_BYTES: usize = 100 * 1024 * 1024;

/// The most that a frame's length prefix alone can make us allocate.
const TRUSTED_BYTES: usize = 1024 * 1024;

/// Reads one frame, or `None` if the peer closed the connection between frames.
pub async fn read_frame(reader: &mut (impl AsyncRead + Unpin)) -> io::Result<Option<Bytes>> {
    let length = match reader.read_u32().await {
        Ok(length) => length as usize,
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        Err(error) => return Err(error),
    };
    if length > MAX_FRAME_BYTES {
        let cause = format!("a frame of {length} bytes is over the limit of {MAX_FRAME_BYTES}");
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    let mut frame = BytesMut::with_capacity(length.min(TRUSTED_BYTES));
    while frame.len() < length {
        let missing = length - frame.len();
        if reader.read_buf(&mut (&mut frame).limit(missing)).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(Some(frame.freeze()))
}

/// Writes a frame behind its length.
pub async fn write_frame(writer: &mut (impl AsyncWrite + Unpin), frame: &[u8]) -> io::Result<()> {
    let length = (frame.len() as u32).to_be_bytes();
    writer.write_all_buf(&mut Buf::chain(&length[..], frame)).await
}

/// Splits a request frame into its header and its undecoded body.
pub fn split_request(mut frame: Bytes) -> Result<(RequestHeader, Bytes)> {
    ensure!(frame.len() >= 8, "a request of {} bytes has no header", frame.len());
    let header = decode_request_header_from_buffer(&mut frame)?;
    Ok((header, frame))
}

/// Builds the frame of a request.
pub fn encode_request<R: Request>(
    request: &R,
    version: i16,
    correlation_id: i32,
    client_id: &str,
) -> Result<Bytes> {
    let mut frame = BytesMut::new();
    RequestHeader::default()
        .with_request_api_key(R::KEY)
        .with_request_api_version(version)
        .with_correlation_id(correlation_id)
        .with_client_id(Some(super::text(client_id)))
        .encode(&mut frame, R::header_version(version))?;
    request.encode(&mut frame, version)?;
    Ok(frame.freeze())
}

/// Decodes the frame that answers a request of type `R`.
pub fn decode_response<R: Request>(mut frame: Bytes, version: i16) -> Result<R::Response> {
    ResponseHeader::decode(&mut frame, R::Response::header_version(version))?;
    R::Response::decode(&mut frame, version)
}
