//! Admin requests about groups, transactions, producers and brokers.

use ackaudit::protocol::text;
use anyhow::Result;
use kafka_protocol::messages::describe_log_dirs_request::DescribableLogDirTopic;
use kafka_protocol::messages::describe_producers_request::TopicRequest;
use kafka_protocol::messages::offset_delete_request::{
    OffsetDeleteRequestPartition, OffsetDeleteRequestTopic,
};
use kafka_protocol::messages::{
    DeleteGroupsRequest, DescribeClusterRequest, DescribeLogDirsRequest, DescribeProducersRequest,
    ListGroupsRequest, ListTransactionsRequest, OffsetDeleteRequest,
};

use super::client::{COORDINATOR, Client, LEADER, error, target};
use super::script::Destination;

impl Client {
    pub async fn delete_offsets(&mut self, destination: Destination) -> Result<String> {
        let partition =
            OffsetDeleteRequestPartition::default().with_partition_index(destination.partition);
        let topic = OffsetDeleteRequestTopic::default().with_name(self.name.clone().into());
        let request = OffsetDeleteRequest::default()
            .with_group_id(self.name.clone().into())
            .with_topics(vec![topic.with_partitions(vec![partition])]);
        let response =
            self.call(target(COORDINATOR, destination.misdirected), &request, [0; 3]).await?;
        let partitions = response.topics.iter().flat_map(|topic| &topic.partitions);
        let errors: Vec<_> = partitions.map(|partition| error(partition.error_code)).collect();
        let offsets = self.offsets(true, true, false).await?;
        Ok(format!("{} {errors:?}; {offsets}", error(response.error_code)))
    }

    pub async fn delete_group(&mut self, misdirected: bool) -> Result<String> {
        let request =
            DeleteGroupsRequest::default().with_groups_names(vec![self.name.clone().into()]);
        let response = self.call(target(COORDINATOR, misdirected), &request, [1, 2, 2]).await?;
        let offsets = self.offsets(true, true, false).await?;
        Ok(format!("{}; {offsets}", error(response.results[0].error_code)))
    }

    pub async fn list_groups(&mut self, state: Option<&str>) -> Result<String> {
        // Kafka lists what is replicated, and a stable fetch waits for that.
        self.offsets(true, true, false).await?;
        let request =
            ListGroupsRequest::default().with_states_filter(Vec::from_iter(state.map(text)));
        let response = self.call(COORDINATOR, &request, [4, 5, 5]).await?;
        let group = response.groups.iter().find(|group| group.group_id.0 == self.name);
        let group = group.map(|it| [&it.group_type, &it.protocol_type, &it.group_state]);
        Ok(format!("{} {group:?}", error(response.error_code)))
    }

    pub async fn list_transactions(
        &mut self,
        state: Option<&str>,
        min_duration_ms: i64,
    ) -> Result<String> {
        let request = ListTransactionsRequest::default()
            .with_state_filters(Vec::from_iter(state.map(text)))
            .with_duration_filter(min_duration_ms);
        let request = match self.steps % 5 {
            0 => request.with_transactional_id_pattern(Some(text("["))),
            1 | 2 => request.with_producer_id_filters(vec![self.transactional.id.into()]),
            _ => request.with_transactional_id_pattern(Some(self.name.replace('-', ".").into())),
        };
        let response = self.call(COORDINATOR, &request, [2; 3]).await?;
        let states = response.transaction_states.iter().map(|state| {
            let is_own_producer = state.producer_id == self.transactional.id;
            (state.transactional_id.as_str(), state.transaction_state.as_str(), is_own_producer)
        });
        let (states, unknown) = (states.collect::<Vec<_>>(), &response.unknown_state_filters);
        Ok(format!("{} {states:?}, unknown states {unknown:?}", error(response.error_code)))
    }

    pub async fn describe_producers(&mut self, destination: Destination) -> Result<String> {
        let topic = TopicRequest::default()
            .with_name(self.name.clone().into())
            .with_partition_indexes(vec![destination.partition]);
        let request = DescribeProducersRequest::default().with_topics(vec![topic]);
        let broker = target(LEADER, destination.misdirected);
        let partition = self.call(broker, &request, [0; 3]).await?.topics[0].partitions.remove(0);
        let producers = partition.active_producers.iter().map(|producer| {
            format!(
                "{:?} at epoch {}, sequence {}, coordinator epoch {}, transaction from {}",
                [self.idempotent.id, self.transactional.id].map(|id| producer.producer_id == id),
                producer.producer_epoch,
                producer.last_sequence,
                producer.coordinator_epoch,
                producer.current_txn_start_offset,
            )
        });
        let mut producers: Vec<_> = producers.collect();
        producers.sort();
        Ok(format!("{} {producers:?}", error(partition.error_code)))
    }

    /// DescribeCluster and DescribeLogDirs.
    pub async fn describe_broker(&mut self) -> Result<String> {
        let cluster = self.call(LEADER, &DescribeClusterRequest::default(), [0, 1, 2]).await?;
        let mut brokers: Vec<_> = cluster.brokers.iter().map(|broker| broker.broker_id).collect();
        brokers.sort();
        let topic = DescribableLogDirTopic::default().with_topic(self.name.clone().into());
        let request = DescribeLogDirsRequest::default()
            .with_topics(Some(vec![topic.with_partitions(vec![0, 9])]));
        let directories = self.call(LEADER, &request, [1, 4, 4]).await?.results;
        let partitions = directories.iter().flat_map(|it| &it.topics).flat_map(|it| &it.partitions);
        let partitions: Vec<_> =
            partitions.map(|it| (it.partition_index, it.offset_lag, it.is_future_key)).collect();
        Ok(format!("{} {brokers:?}, replicas {partitions:?}", error(cluster.error_code)))
    }
}
