//! Requests to the transaction coordinator.

use ackaudit::protocol::batch::Producer;
use anyhow::Result;
use kafka_protocol::messages::add_partitions_to_txn_request::AddPartitionsToTxnTopic;
use kafka_protocol::messages::txn_offset_commit_request::{
    TxnOffsetCommitRequestPartition, TxnOffsetCommitRequestTopic,
};
use kafka_protocol::messages::{
    AddOffsetsToTxnRequest, AddPartitionsToTxnRequest, DescribeTransactionsRequest, EndTxnRequest,
    InitProducerIdRequest, TxnOffsetCommitRequest,
};

use super::client::{COORDINATOR, Client, Poller, apply_skew, error, target};
use super::script::{Destination, Sender, Skew};

impl Client {
    /// Waits until no marker is outstanding, and adopts the producer that the coordinator holds.
    async fn wait_for_markers(&mut self) -> Result<String> {
        let request = DescribeTransactionsRequest::default()
            .with_transactional_ids(vec![self.name.clone().into()]);
        let poller = Poller::new();
        loop {
            let state =
                self.call(COORDINATOR, &request, [0; 3]).await?.transaction_states.remove(0);
            if !state.transaction_state.starts_with("Prepare") {
                self.transactional =
                    Producer { id: state.producer_id.0, epoch: state.producer_epoch };
                let partitions: usize =
                    state.topics.iter().map(|topic| topic.partitions.len()).sum();
                return Ok(format!(
                    "{} at epoch {}, {partitions} partitions, has start time {}",
                    state.transaction_state,
                    state.producer_epoch,
                    state.transaction_start_time_ms >= 0
                ));
            }
            poller.sleep_or_time_out("markers").await?;
        }
    }

    pub async fn init(
        &mut self,
        claim: Option<Skew>,
        timeout_ms: i32,
        misdirected: bool,
    ) -> Result<String> {
        let claimed = claim.map_or(Producer::NONE, |skew| apply_skew(self.transactional, skew));
        let request = InitProducerIdRequest::default()
            .with_transactional_id(Some(self.name.clone().into()))
            .with_transaction_timeout_ms(timeout_ms)
            .with_producer_id(claimed.id.into())
            .with_producer_epoch(claimed.epoch);
        let response = self.call(target(COORDINATOR, misdirected), &request, [4, 3, 5]).await?;
        let state = self.wait_for_markers().await?;
        Ok(format!("{}, epoch {}; {state}", error(response.error_code), response.producer_epoch))
    }

    pub async fn add_partition(&mut self, skew: Skew, destination: Destination) -> Result<String> {
        let producer = apply_skew(self.transactional, skew);
        let topic = AddPartitionsToTxnTopic::default().with_name(self.name.clone().into());
        let partitions = (0..=destination.partition).collect();
        let request = AddPartitionsToTxnRequest::default()
            .with_v3_and_below_transactional_id(self.name.clone().into())
            .with_v3_and_below_producer_id(producer.id.into())
            .with_v3_and_below_producer_epoch(producer.epoch)
            .with_v3_and_below_topics(vec![topic.with_partitions(partitions)]);
        let mut response =
            self.call(target(COORDINATOR, destination.misdirected), &request, [0, 3, 3]).await?;
        let results = &mut response.results_by_topic_v3_and_below[0].results_by_partition;
        results.sort_by_key(|result| result.partition_index);
        let errors: Vec<_> =
            results.iter().map(|result| error(result.partition_error_code)).collect();
        Ok(errors.join(" "))
    }

    pub async fn add_offsets(&mut self, skew: Skew) -> Result<String> {
        let producer = apply_skew(self.transactional, skew);
        let request = AddOffsetsToTxnRequest::default()
            .with_transactional_id(self.name.clone().into())
            .with_producer_id(producer.id.into())
            .with_producer_epoch(producer.epoch)
            .with_group_id(self.name.clone().into());
        Ok(error(self.call(COORDINATOR, &request, [0, 4, 4]).await?.error_code))
    }

    pub async fn end_txn(&mut self, skew: Skew, commit: bool, misdirected: bool) -> Result<String> {
        let producer = apply_skew(self.transactional, skew);
        let request = EndTxnRequest::default()
            .with_transactional_id(self.name.clone().into())
            .with_producer_id(producer.id.into())
            .with_producer_epoch(producer.epoch)
            .with_committed(commit);
        let response = self.call(target(COORDINATOR, misdirected), &request, [1, 4, 5]).await?;
        let state = self.wait_for_markers().await?;
        Ok(format!("{}, epoch {}; {state}", error(response.error_code), response.producer_epoch))
    }

    pub async fn txn_commit(
        &mut self,
        skew: Skew,
        sender: Sender,
        partition: i32,
        offset: i64,
    ) -> Result<String> {
        let (producer, member) = (apply_skew(self.transactional, skew), self.identity(sender));
        let partition = TxnOffsetCommitRequestPartition::default()
            .with_partition_index(partition)
            .with_committed_offset(offset);
        let topic = TxnOffsetCommitRequestTopic::default().with_name(self.name.clone().into());
        let request = TxnOffsetCommitRequest::default()
            .with_transactional_id(self.name.clone().into())
            .with_group_id(self.name.clone().into())
            .with_producer_id(producer.id.into())
            .with_producer_epoch(producer.epoch)
            .with_generation_id_or_member_epoch(member.generation)
            .with_member_id(member.id)
            .with_group_instance_id(member.instance)
            .with_topics(vec![topic.with_partitions(vec![partition])]);
        let response = self.call(COORDINATOR, &request, [3, 4, 5]).await?;
        Ok(error(response.topics[0].partitions[0].error_code))
    }
}
