//! Requests to the group coordinator. It may hold a join or a sync, so each has its own connection.

use ackaudit::protocol::{Connection, text};
use anyhow::Result;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::join_group_request::JoinGroupRequestProtocol;
use kafka_protocol::messages::leave_group_request::MemberIdentity;
use kafka_protocol::messages::offset_commit_request::{
    OffsetCommitRequestPartition, OffsetCommitRequestTopic,
};
use kafka_protocol::messages::offset_fetch_request::OffsetFetchRequestTopic;
use kafka_protocol::messages::sync_group_request::SyncGroupRequestAssignment;
use kafka_protocol::messages::{
    ConsumerProtocolSubscription, DescribeGroupsRequest, HeartbeatRequest, JoinGroupRequest,
    JoinGroupResponse, LeaveGroupRequest, OffsetCommitRequest, OffsetFetchRequest,
    SyncGroupRequest, SyncGroupResponse,
};
use kafka_protocol::protocol::{Encodable, Request, StrBytes};
use tokio::task::JoinHandle;

use super::client::{COORDINATOR, Client, Poller, error, target};
use super::script::{Destination, LONG_MS, Sender, Skew};

/// A new request counts as held if it is still unanswered after this many short sleeps.
const MAX_POLL_COUNT: usize = 30;

#[derive(Default, Clone)]
pub struct Member {
    pub id: StrBytes,
    pub instance: Option<StrBytes>,
    pub generation: i32,
}

pub struct PendingRequest {
    step: usize,
    member_index: usize,
    answer: JoinHandle<Result<Response>>,
}

enum Response {
    Join(JoinGroupResponse),
    Sync(SyncGroupResponse),
}

impl Client {
    /// In every other script, the second member is static.
    pub fn identity(&self, sender: Sender) -> Member {
        let Some(member_index) = sender.member_index else {
            return Member { generation: -1, ..Member::default() };
        };
        let instance = (member_index == 1 && self.seed % 2 == 1).then(|| text("static"));
        let member = match self.consumers.get(member_index) {
            Some(consumer) => consumer.identity.clone(),
            None => Member { instance, ..self.members[member_index].clone() },
        };
        match sender.skew {
            Skew::By(delta) => {
                Member { generation: member.generation + i32::from(delta), ..member }
            }
            Skew::UnknownId => Member { id: text("unknown"), ..member },
        }
    }

    fn member(&self, member_index: usize, has_unknown_id: bool) -> Member {
        self.identity(Sender {
            member_index: Some(member_index),
            skew: if has_unknown_id { Skew::UnknownId } else { Skew::By(0) },
        })
    }

    fn is_waiting(&self, member_index: usize) -> bool {
        self.held.iter().any(|held| held.member_index == member_index)
    }

    async fn hold<R>(
        &mut self,
        member_index: usize,
        request: R,
        versions: [i16; 3],
        wrap: fn(R::Response) -> Response,
    ) -> Result<String>
    where
        R: Request + Send + Sync + 'static,
    {
        if self.is_waiting(member_index) {
            return Ok("skipped".to_owned());
        }
        let mut connection = Connection::open(self.addresses[COORDINATOR - 1]).await?;
        let version = versions[self.dialect as usize];
        let answer =
            tokio::spawn(async move { connection.call(&request, version).await.map(wrap) });
        self.held.push(PendingRequest { step: self.steps, member_index, answer });
        Ok("sent".to_owned())
    }

    /// The answers that held requests now have, by the step that sent them. Those that the other
    /// cluster has released are waited for.
    pub async fn released(&mut self, expected: &[usize]) -> Result<Vec<(usize, String)>> {
        let (poller, mut poll_count) = (Poller::new(), 0);
        while self.held.iter().any(|held| {
            let limit = if held.step == self.steps { MAX_POLL_COUNT } else { 2 };
            !held.answer.is_finished()
                && (poll_count < limit || (expected.contains(&held.step) && poll_count < 1000))
        }) {
            poller.sleep_or_time_out("a held request").await?;
            poll_count += 1;
        }
        let mut answers = Vec::new();
        for held in self.held.extract_if(.., |held| held.answer.is_finished()).collect::<Vec<_>>() {
            answers.push((
                held.step,
                match held.answer.await?? {
                    Response::Join(response) => self.joined(held.member_index, response),
                    Response::Sync(response) => {
                        format!("{} {:?}", error(response.error_code), response.assignment)
                    }
                },
            ));
        }
        Ok(answers)
    }

    pub async fn join(
        &mut self,
        member_index: usize,
        has_unknown_id: bool,
        (name, metadata): (&str, u8),
        session_ms: i32,
    ) -> Result<String> {
        // Kafka would drop an empty consumer group from memory, although it rejects the member.
        if !self.consumers.is_empty() && self.is_consumer_group_empty().await? {
            return Ok("skipped".to_owned());
        }
        let mut member = self.member(member_index, has_unknown_id);
        if member.instance.is_some() && self.steps.is_multiple_of(3) {
            // The static member has restarted.
            member.id = StrBytes::default();
        }
        // The coordinator parses the metadata of consumers only.
        let protocol_type = if self.seed % 4 < 2 { "consumer" } else { "script" };
        let topics = (metadata == 0).then(|| self.name.clone()).into_iter().collect();
        let mut subscription = vec![0, 0];
        ConsumerProtocolSubscription::default().with_topics(topics).encode(&mut subscription, 0)?;
        let protocol = JoinGroupRequestProtocol::default().with_name(text(name));
        let request = JoinGroupRequest::default()
            .with_group_id(self.name.clone().into())
            .with_session_timeout_ms(session_ms)
            .with_rebalance_timeout_ms(LONG_MS)
            .with_member_id(member.id)
            .with_group_instance_id(member.instance)
            .with_protocol_type(text(protocol_type))
            .with_protocols(vec![protocol.with_metadata(subscription.into())]);
        self.hold(member_index, request, [5, 7, 9], Response::Join).await
    }

    fn joined(&mut self, member_index: usize, response: JoinGroupResponse) -> String {
        let member = &mut self.members[member_index];
        if response.error_code == 0 {
            member.generation = response.generation_id;
        }
        if [0, ResponseError::MemberIdRequired.code()].contains(&response.error_code) {
            member.id = response.member_id.clone();
        }
        format!(
            "{}, generation {}, protocol {:?}, leads {}, {} members, skips {}",
            error(response.error_code),
            response.generation_id,
            response.protocol_name.unwrap_or_default(),
            response.error_code == 0 && response.leader == response.member_id,
            response.members.len(),
            response.skip_assignment,
        )
    }

    pub async fn sync(&mut self, member_index: usize, skew: Skew) -> Result<String> {
        let assignments = self.members.iter().enumerate().map(|(member_index, member)| {
            SyncGroupRequestAssignment::default()
                .with_member_id(member.id.clone())
                .with_assignment(format!("{}.{member_index}", self.steps).into())
        });
        let member = self.identity(Sender { member_index: Some(member_index), skew });
        let request = SyncGroupRequest::default()
            .with_group_id(self.name.clone().into())
            .with_generation_id(member.generation)
            .with_member_id(member.id)
            .with_group_instance_id(member.instance)
            .with_assignments(assignments.collect());
        self.hold(member_index, request, [3, 4, 4], Response::Sync).await
    }

    pub async fn heartbeat(&mut self, sender: Sender, misdirected: bool) -> Result<String> {
        let member = self.identity(sender);
        let request = HeartbeatRequest::default()
            .with_group_id(self.name.clone().into())
            .with_generation_id(member.generation)
            .with_member_id(member.id)
            .with_group_instance_id(member.instance);
        Ok(error(
            self.call(target(COORDINATOR, misdirected), &request, [3, 4, 4]).await?.error_code,
        ))
    }

    pub async fn leave(&mut self, member_index: usize, has_unknown_id: bool) -> Result<String> {
        if self.is_waiting(member_index) {
            return Ok("skipped".to_owned());
        }
        let member = self.member(member_index, has_unknown_id);
        let identity = MemberIdentity::default()
            .with_member_id(member.id)
            .with_group_instance_id(member.instance);
        let request = LeaveGroupRequest::default().with_group_id(self.name.clone().into());
        let response =
            self.call(COORDINATOR, &request.with_members(vec![identity]), [3, 4, 5]).await?;
        if !has_unknown_id && self.consumers.is_empty() {
            self.members[member_index].id = StrBytes::default();
        }
        let members: Vec<_> =
            response.members.iter().map(|member| error(member.error_code)).collect();
        Ok(format!("{} {members:?}", error(response.error_code)))
    }

    pub async fn commit(
        &mut self,
        sender: Sender,
        destination: Destination,
        offset: i64,
    ) -> Result<String> {
        let member = self.identity(sender);
        let partition = OffsetCommitRequestPartition::default()
            .with_partition_index(destination.partition)
            .with_committed_offset(offset)
            .with_committed_leader_epoch(offset as i32 % 3)
            .with_committed_metadata(Some("m".repeat(if offset == 7 { 5000 } else { 1 }).into()));
        let topic = OffsetCommitRequestTopic::default().with_name(self.name.clone().into());
        let request = OffsetCommitRequest::default()
            .with_group_id(self.name.clone().into())
            .with_generation_id_or_member_epoch(member.generation)
            .with_member_id(member.id)
            .with_group_instance_id(member.instance)
            .with_topics(vec![topic.with_partitions(vec![partition])]);
        let response =
            self.call(target(COORDINATOR, destination.misdirected), &request, [9, 8, 9]).await?;
        Ok(error(response.topics[0].partitions[0].error_code))
    }

    pub async fn offsets(&mut self, stable: bool, all: bool, misdirected: bool) -> Result<String> {
        let topic = OffsetFetchRequestTopic::default().with_name(self.name.clone().into());
        let request = OffsetFetchRequest::default()
            .with_group_id(self.name.clone().into())
            .with_topics((!all).then(|| vec![topic.with_partition_indexes(vec![0, 1, 2])]))
            .with_require_stable(stable);
        let response = self.call(target(COORDINATOR, misdirected), &request, [7; 3]).await?;
        let partitions = response.topics.iter().flat_map(|topic| &topic.partitions).map(|it| {
            let position = (it.committed_offset, it.committed_leader_epoch, &it.metadata);
            format!("{}: {} {position:?}", it.partition_index, error(it.error_code))
        });
        let mut partitions: Vec<_> = partitions.collect();
        partitions.sort();
        Ok(format!("{} {}", error(response.error_code), partitions.join(", ")))
    }

    pub async fn describe_group(&mut self) -> Result<String> {
        // Kafka describes what is replicated, and a stable fetch waits for that.
        self.offsets(true, true, false).await?;
        let request = DescribeGroupsRequest::default().with_groups(vec![self.name.clone().into()]);
        let group = self.call(COORDINATOR, &request, [4, 5, 6]).await?.groups.remove(0);
        let (outcome, members) = (error(group.error_code), group.members.len());
        Ok(format!(
            "{outcome}, {}, {:?}, {members} members",
            group.group_state, group.protocol_data
        ))
    }
}
