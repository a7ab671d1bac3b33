//! One connection to one broker, for requests that no client library should mediate.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use kafka_protocol::messages::{ApiKey, ApiVersionsRequest};
use kafka_protocol::protocol::Request;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::frame::{decode_response, encode_request, read_frame, write_frame};

/// A transport for Kafka's frames.
pub trait Stream: AsyncRead + AsyncWrite + Send + Sync + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin> Stream for T {}

/// The broker offers no version of an API that the caller can use.
#[derive(Debug)]
pub struct UnsupportedApi {
    key: i16,
    max_version: i16,
}

impl std::fmt::Display for UnsupportedApi {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let api = ApiKey::try_from(self.key).map_or(self.key.to_string(), |it| format!("{it:?}"));
        write!(formatter, "the broker does not support {api} v{} or earlier", self.max_version)
    }
}

impl std::error::Error for UnsupportedApi {}

/// A connection that sends one request at a time. It has no timeouts of its own, and must be
/// dropped after a call that failed or was cancelled.
pub struct Connection {
    stream: BufReader<Box<dyn Stream>>,
    correlation_id: i32,
    /// The broker's versions of each API key, once they have been negotiated.
    versions: Option<BTreeMap<i16, RangeInclusive<i16>>>,
}

impl Connection {
    pub async fn open(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address)
            .await
            .with_context(|| format!("cannot connect to {address}"))?;
        stream.set_nodelay(true)?;
        Ok(Self::from_stream(Box::new(stream)))
    }

    pub fn from_stream(stream: Box<dyn Stream>) -> Self {
        Self { stream: BufReader::new(stream), correlation_id: 0, versions: None }
    }

    /// The transport, for frames that the caller exchanges between two calls.
    pub fn get_stream(&mut self) -> &mut impl Stream {
        &mut self.stream
    }

    /// Requests the broker's API versions. From then on, [`Self::call`] takes its `version` as a
    /// maximum.
    pub async fn negotiate_versions(&mut self) -> Result<()> {
        let response = self.call(&ApiVersionsRequest::default(), 0).await?;
        ensure!(response.error_code == 0, "ApiVersions failed with error {}", response.error_code);
        let apis = response.api_keys.iter();
        self.versions =
            Some(apis.map(|it| (it.api_key, it.min_version..=it.max_version)).collect());
        Ok(())
    }

    fn select_version<R: Request>(&self, max_version: i16) -> Result<i16, UnsupportedApi> {
        let Some(versions) = &self.versions else { return Ok(max_version) };
        let usable = versions.get(&R::KEY).and_then(|offered| {
            let version = max_version.min(*offered.end());
            (offered.contains(&version) && version >= R::VERSIONS.min).then_some(version)
        });
        usable.ok_or(UnsupportedApi { key: R::KEY, max_version })
    }

    /// Sends a request and waits for its response.
    pub async fn call<R: Request>(&mut self, request: &R, version: i16) -> Result<R::Response> {
        let version = self.select_version::<R>(version)?;
        self.correlation_id += 1;
        let frame = encode_request(request, version, self.correlation_id, "ackaudit-admin")?;
        write_frame(&mut self.stream, &frame).await?;
        self.stream.flush().await?;
        let response = read_frame(&mut self.stream).await?;
        decode_response::<R>(response.context("the broker closed the connection")?, version)
    }
}

#[cfg(test)]
mod tests {
    use kafka_protocol::messages::{FetchRequest, MetadataRequest, ProduceRequest};

    use super::*;

    #[test]
    fn selects_the_highest_version_that_both_sides_support() {
        let mut connection = Connection::from_stream(Box::new(tokio::io::empty()));
        connection.versions =
            Some([(FetchRequest::KEY, 5..=11), (ProduceRequest::KEY, 0..=2)].into());
        assert_eq!(connection.select_version::<FetchRequest>(12).unwrap(), 11);
        assert_eq!(connection.select_version::<FetchRequest>(7).unwrap(), 7);
        assert!(connection.select_version::<FetchRequest>(4).is_err());
        assert!(connection.select_version::<ProduceRequest>(9).is_err());
        let error = connection.select_version::<MetadataRequest>(12).unwrap_err();
        assert_eq!(error.to_string(), "the broker does not support Metadata v12 or earlier");
    }
}
