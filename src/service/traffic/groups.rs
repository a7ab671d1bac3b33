//! Group membership and offset commits.

use kafka_protocol::ResponseError;
use kafka_protocol::messages::{
    ConsumerGroupHeartbeatRequest, HeartbeatRequest, JoinGroupRequest, LeaveGroupRequest,
    OffsetCommitRequest, OffsetFetchRequest, SyncGroupRequest,
};
use tokio::time::Instant;
use uuid::Uuid;

use super::{Exchange, select_error_code};
use crate::history::{Offset, Partition, ServiceEvent};
use crate::service::layout::INPUT_TOPIC;
use crate::service::state::{Member, ProcessStatus};
use crate::wire::{Observation, Request};

/// Kafka's default `group.consumer.session.timeout.ms`, which no request reveals.
const CONSUMER_PROTOCOL_SESSION_TIMEOUT_MS: u64 = 45_000;

/// The group that a request joins, or whose offsets it looks up.
pub fn find_group(request: &Request) -> Option<String> {
    let looked_up = |fetch: OffsetFetchRequest| {
        fetch.groups.into_iter().next().map_or(fetch.group_id, |group| group.group_id)
    };
    let group = (request.decode::<JoinGroupRequest>().map(|join| join.group_id))
        .or_else(|| Some(request.decode::<ConsumerGroupHeartbeatRequest>()?.group_id))
        .or_else(|| request.decode::<OffsetFetchRequest>().map(looked_up));
    group.map(|group| group.to_string())
}

impl Exchange<'_> {
    pub(super) fn observe_join_group(&mut self) -> Option<()> {
        let join = self.request.decode::<JoinGroupRequest>()?;
        if let Observation::Received = self.observation {
            self.get_process().join_count += 1;
        }
        let member_id = match self.get_response() {
            Some(response) => response.decode::<JoinGroupRequest>()?.member_id,
            None => join.member_id,
        };
        let member = Member {
            group: join.group_id.to_string(),
            group_instance_id: join.group_instance_id.map(|id| id.to_string()),
            session_timeout_ms: join.session_timeout_ms.try_into().ok()?,
        };
        self.state.traffic.settings.session_timeout_ms = Some(member.session_timeout_ms);
        self.add_member(&member_id, member, "classic");
        Some(())
    }

    pub(super) fn observe_consumer_heartbeat(&mut self) -> Option<()> {
        let heartbeat = self.request.decode::<ConsumerGroupHeartbeatRequest>()?;
        let response = self.get_response()?.decode::<ConsumerGroupHeartbeatRequest>()?;
        let member_id = response.member_id.unwrap_or(heartbeat.member_id);
        let process = self.get_process();
        process.rebalance_signal_count +=
            u64::from(response.assignment.is_some() || response.error_code != 0);
        match heartbeat.member_epoch {
            -1 => drop(process.members.remove(member_id.as_str())),
            0 => {
                process.join_count += 1;
                let member = Member {
                    group: heartbeat.group_id.to_string(),
                    group_instance_id: heartbeat.instance_id.map(|id| id.to_string()),
                    session_timeout_ms: CONSUMER_PROTOCOL_SESSION_TIMEOUT_MS,
                };
                self.add_member(&member_id, member, "consumer");
            }
            _ => {}
        }
        Some(())
    }

    fn add_member(&mut self, member_id: &str, member: Member, protocol: &str) {
        self.state.traffic.settings.group_protocol = Some(protocol.to_owned());
        self.state.traffic.group.get_or_insert_with(|| member.group.clone());
        // A static member's first JoinGroup has no member id, and is identified by its instance id.
        if !member_id.is_empty() || member.group_instance_id.is_some() {
            self.get_process().members.retain(|_, it| {
                it.group != member.group
                    || it.group_instance_id.is_none()
                    || it.group_instance_id != member.group_instance_id
            });
            self.get_process().members.insert(member_id.to_owned(), member);
        }
    }

    /// A member beside others may be assigned no partition, and is then ready without a Fetch.
    pub(super) fn observe_sync_group(&mut self) -> Option<()> {
        let is_synced = self.get_response()?.decode::<SyncGroupRequest>()?.error_code == 0;
        let mut processes = self.state.processes.values();
        if is_synced
            && processes
                .any(|it| it.status == ProcessStatus::Running && !it.fetched_partitions.is_empty())
        {
            self.state.mark_ready(self.process);
        }
        Some(())
    }

    pub(super) fn observe_heartbeat(&mut self) -> Option<()> {
        let error_code = self.get_response()?.decode::<HeartbeatRequest>()?.error_code;
        self.get_process().rebalance_signal_count += u64::from(error_code != 0);
        Some(())
    }

    pub(super) fn observe_leave_group(&mut self) -> Option<()> {
        self.get_response()?.decode::<LeaveGroupRequest>().filter(|it| it.error_code == 0)?;
        let leave = self.request.decode::<LeaveGroupRequest>()?;
        for member_id in leave.members.iter().map(|it| &it.member_id).chain([&leave.member_id]) {
            self.get_process().members.remove(member_id.as_str());
        }
        Some(())
    }

    pub(super) fn observe_offset_fetch(&mut self) -> Option<()> {
        // A service may have other groups, as for retry topics.
        if self.state.traffic.group.is_none() || self.looks_up_input_offsets() {
            self.state.traffic.group = find_group(self.request);
        }
        let response = self.get_response()?.decode::<OffsetFetchRequest>()?;
        let old_form = response.topics.iter().flat_map(|it| &it.partitions).map(|it| it.error_code);
        let topics = response.groups.iter().flat_map(|group| &group.topics);
        let mut codes =
            old_form.chain(topics.flat_map(|it| &it.partitions).map(|it| it.error_code));
        self.get_process().has_unstable_offsets =
            codes.any(|code| code == ResponseError::UnstableOffsetCommit.code());
        Some(())
    }

    fn looks_up_input_offsets(&self) -> bool {
        let Some(fetch) = self.request.decode::<OffsetFetchRequest>() else { return false };
        let old_form = fetch.topics.iter().flatten().map(|it| (&it.name, Uuid::nil()));
        let topics = fetch.groups.iter().flat_map(|group| group.topics.iter().flatten());
        let mut topics = old_form.chain(topics.map(|it| (&it.name, it.topic_id)));
        topics.any(|(name, id)| self.find_topic(name, id) == Some(INPUT_TOPIC))
    }

    pub(super) fn observe_offset_commit(&mut self) -> Option<()> {
        let response = self.get_response().and_then(|it| it.decode::<OffsetCommitRequest>());
        let error_code = response.map(|response| {
            select_error_code(
                response.topics.iter().flat_map(|it| &it.partitions).map(|it| it.error_code),
            )
        });
        let outcome = self.get_outcome(error_code)?;
        let commit = self.request.decode::<OffsetCommitRequest>()?;
        let input = commit
            .topics
            .iter()
            .find(|it| self.find_topic(&it.name, it.topic_id) == Some(INPUT_TOPIC))?;
        let offsets: Vec<_> =
            input.partitions.iter().map(|it| (it.partition_index, it.committed_offset)).collect();
        match error_code {
            Some(0) => self.apply_commit(&offsets),
            Some(_) => self.get_process().rebalance_signal_count += 1,
            None => {}
        }
        self.state.traffic.group = Some(commit.group_id.to_string());
        let process = self.process;
        self.record(ServiceEvent::Commit {
            process,
            offsets,
            is_transactional: false,
            is_unfenced: false,
            outcome,
        });
        Some(())
    }

    /// A commit that moves no offset, as an idle auto-commit timer sends, does not count as one.
    pub(super) fn apply_commit(&mut self, offsets: &[(Partition, Offset)]) {
        let (now, traffic) = (Instant::now(), &mut self.state.traffic);
        let mut has_advanced = false;
        for &(partition, offset) in offsets {
            has_advanced |= traffic.committed.insert(partition, offset).unwrap_or(0) < offset;
        }
        if !has_advanced || self.get_process().delivered_offsets.is_empty() {
            return;
        }
        let interval =
            self.get_process().commit_interval_start.replace(now).map(|start| now - start);
        let traffic = &mut self.state.traffic;
        traffic.max_commit_interval = traffic.max_commit_interval.max(interval);
        traffic.commit_count += 1;
        self.state.last_progress = now;
    }
}
