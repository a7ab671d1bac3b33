//! Tests whether a leader would accept a write, without writing anything.
//!
//! Metadata and DescribeConfigs cannot show that: a broker updates its metadata cache before its
//! partitions apply the change. A probe is a batch with a wrong checksum, which the leader never
//! stores. The leader checks the ISR size and the batch size before the checksum, so the error code
//! shows which checks passed.

use anyhow::{Result, bail};
use kafka_protocol::ResponseError;

use super::producer::{ACKS_ALL, PRODUCE_VERSION, build_produce_request, take_partition_response};
use super::routing::Route;
use super::{Admin, check_error_code};
use crate::protocol::batch::Batch;

const ACKS_LEADER: i16 = 1;

impl Admin {
    /// Whether the leader's ISR is large enough for `acks=all`.
    pub async fn takes_writes(&self, topic: &str, partition: i32) -> Result<bool> {
        let probe = Batch::with_wrong_checksum(0);
        self.send_probe((topic, partition), probe, ACKS_ALL, ResponseError::NotEnoughReplicas).await
    }

    /// Whether `probe` is within the `max.message.bytes` that the leader applies.
    pub(super) async fn accepts_batch_size(
        &self,
        topic: &str,
        partition: i32,
        probe: Batch,
    ) -> Result<bool> {
        self.send_probe((topic, partition), probe, ACKS_LEADER, ResponseError::MessageTooLarge)
            .await
    }

    /// Returns false if the leader responds with `rejection`, and true if it reaches the checksum.
    async fn send_probe(
        &self,
        (topic, partition): (&str, i32),
        probe: Batch,
        acks: i16,
        rejection: ResponseError,
    ) -> Result<bool> {
        let request = build_produce_request(topic, partition, probe.into_bytes(), acks);
        let route = Route::to_leader(topic, partition);
        self.call_route(&route, (&request, PRODUCE_VERSION), |response| {
            match check_error_code(take_partition_response(response)?.error_code) {
                Err(ResponseError::CorruptMessage) => Ok(true),
                Err(error) if error == rejection => Ok(false),
                Err(error) => Err(error.into()),
                Ok(()) => bail!("the {route} accepted a batch with a wrong checksum"),
            }
        })
        .await
    }
}
