//! Requests to the group and transaction coordinators.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::leave_group_request::MemberIdentity;
use kafka_protocol::messages::offset_commit_request::{
    OffsetCommitRequestPartition, OffsetCommitRequestTopic,
};
use kafka_protocol::messages::{
    DescribeTransactionsRequest, FindCoordinatorRequest, GroupId, InitProducerIdRequest,
    LeaveGroupRequest, OffsetCommitRequest, OffsetFetchRequest, TransactionalId,
};
use tokio::time::Instant;

use super::retry::{check_retriable, default_deadline, retry};
use super::routing::Route;
use super::{Admin, NewTopic, check_error_code, to_topic_name};
use crate::history::{Decision, NodeId, Settings};
use crate::protocol::batch::Producer;
use crate::protocol::text;

pub(super) const INTERNAL_TOPICS: [&str; 2] = ["__consumer_offsets", TRANSACTION_STATE_TOPIC];
pub(super) const TRANSACTION_STATE_TOPIC: &str = "__transaction_state";

const WARM_UP_ID: &str = "ackaudit-warm-up";
/// The transaction timeout of a producer that never writes. The coordinator also uses it as the
/// replication timeout of the InitProducerId request.
const IDLE_TRANSACTION_TIMEOUT_MS: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coordinator {
    Group = 0,
    Transaction = 1,
}

impl Admin {
    /// The coordinator of a group or a transactional id, as broker `source` reports it.
    pub async fn coordinator(
        &self,
        source: NodeId,
        kind: Coordinator,
        key: &str,
    ) -> Result<NodeId> {
        let request =
            FindCoordinatorRequest::default().with_key(text(key)).with_key_type(kind as i8);
        let response = self.call(source, &request, 2).await?;
        check_error_code(response.error_code)
            .with_context(|| format!("{key} has no coordinator"))?;
        Ok(response.node_id.0)
    }

    /// Whether any of `transactional_ids` is in the Prepare state for `decision`: the coordinator
    /// has stored the decision, and has not finished writing its markers.
    pub async fn has_markers_pending(
        &self,
        transactional_ids: &[String],
        decision: Decision,
    ) -> Result<bool> {
        let expected_state = match decision {
            Decision::Commit => "PrepareCommit",
            Decision::Abort => "PrepareAbort",
        };
        let checks = transactional_ids.iter().map(|id| async move {
            let route = Route::to_coordinator(Coordinator::Transaction, id);
            let request = DescribeTransactionsRequest::default()
                .with_transactional_ids(vec![TransactionalId(text(id))]);
            self.call_route(&route, (&request, 0), |mut response| {
                let state = response.transaction_states.pop().context("the response is empty")?;
                match check_error_code(state.error_code) {
                    Err(error) if error != ResponseError::TransactionalIdNotFound => Err(error)?,
                    _ => Ok(state.transaction_state.as_str() == expected_state),
                }
            })
            .await
        });
        Ok(try_join_all(checks).await?.contains(&true))
    }

    /// The committed offset of `group` in each partition of `topic` that has one. Offsets in open
    /// transactions are excluded.
    pub async fn committed_offsets(&self, group: &str, topic: &str) -> Result<BTreeMap<i32, i64>> {
        retry(default_deadline(), || self.fetch_offsets(group, topic))
            .await
            .with_context(|| format!("cannot read the offsets of group {group}"))
    }

    async fn fetch_offsets(&self, group: &str, topic: &str) -> Result<BTreeMap<i32, i64>> {
        let route = Route::to_coordinator(Coordinator::Group, group);
        let request =
            OffsetFetchRequest::default().with_group_id(GroupId(text(group))).with_topics(None);
        self.call_route(&route, (&request, 7), |response| {
            check_error_code(response.error_code)?;
            let mut offsets = BTreeMap::new();
            let topics = response.topics.iter().filter(|found| found.name.as_str() == topic);
            for partition in topics.flat_map(|found| &found.partitions) {
                check_error_code(partition.error_code)?;
                if partition.committed_offset >= 0 {
                    offsets.insert(partition.partition_index, partition.committed_offset);
                }
            }
            Ok(offsets)
        })
        .await
    }

    /// Commits offset zero in each partition of `topic`, for a group that has no members.
    pub async fn start_group_at_zero(
        &self,
        group: &str,
        topic: &str,
        partition_count: i32,
    ) -> Result<()> {
        let partitions = (0..partition_count)
            .map(|index| OffsetCommitRequestPartition::default().with_partition_index(index));
        let offsets = OffsetCommitRequestTopic::default()
            .with_name(to_topic_name(topic))
            .with_partitions(partitions.collect());
        let request = OffsetCommitRequest::default()
            .with_group_id(GroupId(text(group)))
            .with_topics(vec![offsets]);
        let route = Route::to_coordinator(Coordinator::Group, group);
        retry(default_deadline(), || {
            self.call_route(&route, (&request, 7), |response| {
                let mut partitions = response.topics.iter().flat_map(|topic| &topic.partitions);
                Ok(partitions.try_for_each(|partition| check_error_code(partition.error_code))?)
            })
        })
        .await
        .with_context(|| format!("cannot set the offsets of group {group}"))
    }

    /// Removes a member from `group` without waiting for its session to expire, even if its
    /// JoinGroup is pending. It succeeds if `member_id` is not a member.
    pub async fn remove_group_member(
        &self,
        group: &str,
        member_id: &str,
        group_instance_id: Option<&str>,
    ) -> Result<()> {
        use ResponseError::{FencedInstanceId, GroupIdNotFound, UnknownMemberId};
        let member = MemberIdentity::default()
            .with_member_id(text(member_id))
            .with_group_instance_id(group_instance_id.map(text));
        let request = LeaveGroupRequest::default()
            .with_group_id(GroupId(text(group)))
            .with_members(vec![member]);
        let check_removed = |error_code| match check_error_code(error_code) {
            Err(UnknownMemberId | GroupIdNotFound | FencedInstanceId) => Ok(()),
            _ => check_retriable(error_code),
        };
        let route = Route::to_coordinator(Coordinator::Group, group);
        retry(default_deadline(), || {
            self.call_route(&route, (&request, 4), |response| {
                check_removed(response.error_code)?;
                response.members.iter().try_for_each(|member| check_removed(member.error_code))
            })
        })
        .await
        .with_context(|| format!("cannot remove member {member_id} from group {group}"))
    }

    /// Fences the producer that has `transactional_id`, and aborts its open transaction. Returns
    /// once the markers are written. A commit that was already decided completes as a commit.
    pub async fn abort_transaction(&self, transactional_id: &str) -> Result<()> {
        let attempt = || self.init_transactional_id(transactional_id, IDLE_TRANSACTION_TIMEOUT_MS);
        retry(default_deadline(), attempt)
            .await
            .map(drop)
            .with_context(|| format!("cannot abort the transaction of {transactional_id}"))
    }

    pub(super) async fn init_transactional_id(
        &self,
        transactional_id: &str,
        transaction_timeout_ms: i32,
    ) -> Result<Producer> {
        let route = Route::to_coordinator(Coordinator::Transaction, transactional_id);
        let request = InitProducerIdRequest::default()
            .with_transactional_id(Some(TransactionalId(text(transactional_id))))
            .with_transaction_timeout_ms(transaction_timeout_ms);
        self.with_route(&route, |coordinator| self.init_producer_id(coordinator.broker, request))
            .await
    }

    pub(super) async fn init_idempotent_producer(&self, broker: NodeId) -> Result<Producer> {
        let request = InitProducerIdRequest::default().with_transactional_id(None);
        self.init_producer_id(broker, request).await
    }

    async fn init_producer_id(
        &self,
        broker: NodeId,
        request: InitProducerIdRequest,
    ) -> Result<Producer> {
        let response = self.call(broker, &request, 4).await?;
        check_retriable(response.error_code)?;
        Ok(Producer { id: response.producer_id.0, epoch: response.producer_epoch })
    }

    /// Assigns the brokers in descending order. Other topics are assigned in ascending order, so a
    /// fault on their leader does not also affect the coordinators.
    pub(in crate::cluster) async fn create_internal_topics(&self) -> Result<()> {
        let settings = [("cleanup.policy", "compact"), ("min.insync.replicas", "2")];
        let settings = Settings::from(settings.map(|(key, value)| (key.into(), value.into())));
        let brokers: Vec<_> = self.list_brokers().into_iter().rev().collect();
        let topics = INTERNAL_TOPICS.iter().map(|&name| {
            let (name, replicas, settings) = (name.into(), brokers.len(), settings.clone());
            NewTopic {
                name,
                partitions: 1,
                replicas,
                settings,
                leader_index: 0,
                spreads_leaders: false,
            }
            .to_request(&brokers)
        });
        self.ensure_topics(topics.collect::<Result<_>>()?).await
    }

    /// Waits until both coordinators have loaded and each broker can allocate producer ids. A
    /// client that sent these requests earlier would back off for 500 ms or more.
    pub(super) async fn warm_up_coordinators(&self, deadline: Instant) -> Result<()> {
        let group = retry(deadline, || self.fetch_offsets(WARM_UP_ID, ""));
        let transaction =
            retry(deadline, || self.init_transactional_id(WARM_UP_ID, IDLE_TRANSACTION_TIMEOUT_MS));
        let producer_ids = (self.list_brokers().into_iter())
            .map(|broker| retry(deadline, move || self.init_idempotent_producer(broker)));
        let (group, transaction, producer_ids) =
            tokio::join!(group, transaction, try_join_all(producer_ids));
        group.context("the group coordinator is not ready")?;
        transaction.context("the transaction coordinator is not ready")?;
        producer_ids.map(drop).context("a broker cannot allocate producer ids")
    }
}
