//! Requests and responses as the wire sees them: framed, and decoded only on demand.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use bytes::{Bytes, BytesMut};
use kafka_protocol::messages::{ApiKey, ProduceRequest, ResponseHeader};
use kafka_protocol::protocol::{self, Decodable, Encodable, HeaderVersion, StrBytes};
use kafka_protocol::records::RecordBatchDecoder;

use super::{EndpointId, TopicNames};
use crate::{decode_response, split_request};

/// A client's request on its way to a broker.
#[derive(Clone, Debug)]
pub struct Request {
    /// The broker that it is addressed to.
    pub broker: i32,
    pub api: ApiKey,
    /// The endpoint that it came through, unless it came through an advertised port.
    pub endpoint: Option<EndpointId>,
    pub(super) version: i16,
    pub(super) topic_names: Option<Arc<TopicNames>>,
    correlation_id: i32,
    client: StrBytes,
    body: Bytes,
    pub(super) frame: Bytes,
}

impl Request {
    /// Reads the header of a request frame.
    pub fn parse(broker: i32, frame: Bytes) -> Result<Self> {
        let (header, body) = split_request(frame.clone())?;
        Ok(Self {
            broker,
            api: ApiKey::try_from(header.request_api_key).map_err(|()| anyhow!("unknown API"))?,
            endpoint: None,
            version: header.request_api_version,
            topic_names: None,
            correlation_id: header.correlation_id,
            client: header.client_id.unwrap_or_default(),
            body,
            frame,
        })
    }

    /// The sender's `client.id`.
    pub fn client(&self) -> &str {
        &self.client
    }

    pub fn version(&self) -> i16 {
        self.version
    }

    /// The bytes that the client sent, without their length.
    pub fn frame(&self) -> &Bytes {
        &self.frame
    }

    /// The body, if this is a well-formed request of type `R`.
    pub fn decode<R: protocol::Request>(&self) -> Option<R> {
        (self.api as i16 == R::KEY).then(|| R::decode(&mut self.body.clone(), self.version).ok())?
    }

    /// False only for a Produce with acks=0.
    pub fn is_answered(&self) -> bool {
        self.decode::<ProduceRequest>().is_none_or(|produce| produce.acks != 0)
    }

    /// How many records a Produce carries.
    pub fn records(&self) -> usize {
        let topics = self.decode::<ProduceRequest>().map(|produce| produce.topic_data);
        let partitions = topics.into_iter().flatten().flat_map(|topic| topic.partition_data);
        let batches = partitions
            .filter_map(|it| RecordBatchDecoder::decode_batch_info(&mut it.records?).ok());
        batches.flatten().map(|batch| batch.record_count as usize).sum()
    }

    /// Encodes the response that `build_body` gives for this request, if it has type `R`.
    pub(super) fn respond<R: protocol::Request>(
        &self,
        build_body: impl FnOnce(R) -> R::Response,
    ) -> Option<Response> {
        let mut frame = BytesMut::new();
        let header = ResponseHeader::default().with_correlation_id(self.correlation_id);
        header.encode(&mut frame, R::Response::header_version(self.version)).ok()?;
        build_body(self.decode()?).encode(&mut frame, self.version).ok()?;
        Some(self.attach_response(frame.freeze()))
    }

    /// Treats `frame` as the response to this request.
    pub fn attach_response(&self, frame: Bytes) -> Response {
        Response { api: self.api, version: self.version, frame }
    }
}

/// A broker's answer.
#[derive(Clone, Debug)]
pub struct Response {
    api: ApiKey,
    version: i16,
    pub(super) frame: Bytes,
}

impl Response {
    /// The bytes that the client gets, without their length.
    pub fn frame(&self) -> &Bytes {
        &self.frame
    }

    /// The body, if this is a well-formed answer to a request of type `R`.
    pub fn decode<R: protocol::Request>(&self) -> Option<R::Response> {
        (self.api as i16 == R::KEY)
            .then(|| decode_response::<R>(self.frame.clone(), self.version).ok())?
    }

    /// Applies `change` to the body of a response to `R`, and re-encodes it if that returns true.
    /// It fails if the body is malformed, and ignores a response to another API.
    pub fn modify<R: protocol::Request>(
        &mut self,
        change: impl FnOnce(&mut R::Response) -> bool,
    ) -> Result<()> {
        if self.api as i16 != R::KEY {
            return Ok(());
        }
        let (mut original, version) = (self.frame.clone(), self.version);
        let header_version = R::Response::header_version(version);
        let header = ResponseHeader::decode(&mut original, header_version)?;
        let mut body = R::Response::decode(&mut original, version)?;
        if change(&mut body) {
            let mut frame = BytesMut::new();
            header.encode(&mut frame, header_version)?;
            body.encode(&mut frame, version)?;
            self.frame = frame.freeze();
        }
        Ok(())
    }

    /// The first error code in the answer to a Produce, or zero if every write was accepted.
    pub fn produce_error(&self) -> Option<i16> {
        let topics = self.decode::<ProduceRequest>()?.responses;
        let mut codes = topics.iter().flat_map(|topic| &topic.partition_responses);
        Some(codes.find(|partition| partition.error_code != 0).map_or(0, |it| it.error_code))
    }
}
