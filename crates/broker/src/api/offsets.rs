//! Committing and fetching a group's offsets, in and out of transactions.

use kafka_protocol::messages::offset_commit_response::{
    OffsetCommitResponsePartition, OffsetCommitResponseTopic,
};
use kafka_protocol::messages::offset_fetch_request::{
    OffsetFetchRequestGroup, OffsetFetchRequestTopics,
};
use kafka_protocol::messages::offset_fetch_response::{
    OffsetFetchResponseGroup, OffsetFetchResponsePartition, OffsetFetchResponsePartitions,
    OffsetFetchResponseTopic, OffsetFetchResponseTopics,
};
use kafka_protocol::messages::txn_offset_commit_response::{
    TxnOffsetCommitResponsePartition, TxnOffsetCommitResponseTopic,
};
use kafka_protocol::messages::{
    GroupId, OffsetCommitRequest, OffsetCommitResponse, OffsetFetchRequest, OffsetFetchResponse,
    TopicName, TxnOffsetCommitRequest, TxnOffsetCommitResponse,
};
use kafka_protocol::protocol::StrBytes;
use kafka_protocol::records::NO_SEQUENCE;

use super::Reply;
use crate::group::{
    CommitKind, Committed, GroupRecord, Identity, MEMBER_EPOCH_COMMIT_MIN_VERSION, Offsets,
};
use crate::log::Admission;
use crate::metadata::{Image, PartitionId};
use crate::node::{Broker, Dialect, TransactionalWrite};
use crate::{Defect, Error, Result, code, coordinator_error};
use ackaudit_protocol::batch::Producer;

/// Kafka's default `offset.metadata.max.bytes`.
const MAX_METADATA_BYTES: usize = 4096;
const LAST_TRANSACTION_V1: i16 = 4;
const BATCHED_FETCH_MIN_VERSION: i16 = 8;
/// How far [`Defect::CommitAhead`] moves an offset.
const COMMIT_AHEAD_DISTANCE: i64 = 3;

/// A commit of either kind.
struct Commit {
    group: GroupId,
    member: StrBytes,
    instance: Option<StrBytes>,
    generation: i32,
    kind: CommitKind,
    topics: Vec<(TopicName, Vec<(i32, Committed)>)>,
}

/// An error code for each partition of a commit.
type Codes = Vec<(TopicName, Vec<(i32, i16)>)>;

fn committed(offset: i64, leader_epoch: i32, metadata: Option<StrBytes>) -> Committed {
    Committed { offset, leader_epoch, metadata: metadata.unwrap_or_default() }
}

impl Commit {
    fn codes(self, image: &Image, outcome: Result) -> Codes {
        let topics = self.topics.into_iter().map(|(topic, partitions)| {
            let codes = partitions.iter().map(|(index, committed)| {
                let found = image.find(&topic, *index);
                (*index, code(&found.and(outcome).and(check_metadata(committed))))
            });
            (topic.clone(), codes.collect())
        });
        topics.collect()
    }
}

fn check_metadata(committed: &Committed) -> Result {
    let fits = committed.metadata.len() <= MAX_METADATA_BYTES;
    if fits { Ok(()) } else { Err(Error::OffsetMetadataTooLarge) }
}

impl Broker {
    pub(super) fn offset_commit(&mut self, request: OffsetCommitRequest, reply: Reply) {
        let topics = request.topics.into_iter().map(|topic| {
            let partitions = topic.partitions.into_iter().map(|it| {
                let offset = committed(
                    it.committed_offset,
                    it.committed_leader_epoch,
                    it.committed_metadata,
                );
                (it.partition_index, offset)
            });
            (topic.name, partitions.collect())
        });
        let commit = Commit {
            group: request.group_id,
            member: request.member_id,
            instance: request.group_instance_id,
            generation: request.generation_id_or_member_epoch,
            kind: CommitKind::Plain(reply.version),
            topics: topics.collect(),
        };
        self.commit(commit, Ok(None), move |broker, codes| {
            let topics = codes.into_iter().map(|(name, codes)| {
                let partitions = codes.into_iter().map(|(index, code)| {
                    OffsetCommitResponsePartition::default()
                        .with_partition_index(index)
                        .with_error_code(code)
                });
                OffsetCommitResponseTopic::default()
                    .with_name(name)
                    .with_partitions(partitions.collect())
            });
            broker.respond(&reply, &OffsetCommitResponse::default().with_topics(topics.collect()));
        });
    }

    pub(super) fn txn_offset_commit(&mut self, request: TxnOffsetCommitRequest, reply: Reply) {
        let topics = request.topics.into_iter().map(|topic| {
            let partitions = topic.partitions.into_iter().map(|it| {
                let offset = committed(
                    it.committed_offset,
                    it.committed_leader_epoch,
                    it.committed_metadata,
                );
                (it.partition_index, offset)
            });
            (topic.name, partitions.collect())
        });
        let commit = Commit {
            group: request.group_id,
            member: request.member_id,
            instance: request.group_instance_id,
            generation: request.generation_id_or_member_epoch,
            kind: CommitKind::Transactional,
            topics: topics.collect(),
        };
        let dialect = Dialect::of(reply.version, LAST_TRANSACTION_V1);
        let respond = move |broker: &mut Self, codes: Codes| {
            let topics = codes.into_iter().map(|(name, codes)| {
                let partitions = codes.into_iter().map(|(index, code)| {
                    TxnOffsetCommitResponsePartition::default()
                        .with_partition_index(index)
                        .with_error_code(code)
                });
                TxnOffsetCommitResponseTopic::default()
                    .with_name(name)
                    .with_partitions(partitions.collect())
            });
            broker
                .respond(&reply, &TxnOffsetCommitResponse::default().with_topics(topics.collect()));
        };
        let shard = match self.find_group_key(&commit.group) {
            Ok(key) => key.shard,
            Err(error) => return self.commit(commit, Err(error), respond),
        };
        let producer = Producer { id: request.producer_id.0, epoch: request.producer_epoch };
        let (transactional_id, partitions) = (request.transactional_id, vec![(shard, NO_SEQUENCE)]);
        let write = TransactionalWrite { transactional_id, producer, dialect, partitions };
        self.admit(write, move |broker, admissions| {
            let admitted = admissions[&shard].map(|admission| Some((producer, admission)));
            broker.commit(commit, admitted.map_err(coordinator_error), respond);
        });
    }

    fn commit(
        &mut self,
        commit: Commit,
        transaction: Result<Option<(Producer, Admission)>>,
        callback: impl FnOnce(&mut Self, Codes) + Send + 'static,
    ) {
        let Commit { group: id, member, instance, generation, kind, topics } = &commit;
        let identity = Identity { member, instance: instance.as_ref(), generation: *generation };
        let shift = if self.settings.has(Defect::CommitAhead) { COMMIT_AHEAD_DISTANCE } else { 0 };
        let offsets = topics.iter().flat_map(|(topic, partitions)| {
            partitions.iter().filter_map(|(index, committed)| {
                let partition =
                    check_metadata(committed).and(self.image.find(topic, *index)).ok()?;
                let offset = committed.offset.saturating_add(shift);
                Some((partition, Committed { offset, ..committed.clone() }))
            })
        });
        let offsets: Vec<_> = offsets.collect();
        let partitions: Vec<_> = offsets.iter().map(|(partition, _)| *partition).collect();
        let checked = transaction.and_then(|transaction| {
            let key = self.find_group_key(id)?;
            let checked = self.update_group(&key, identity.generation < 0, |group, now| {
                group.check_commit(now, identity, *kind, &partitions)
            });
            let not_found = match kind {
                CommitKind::Plain(MEMBER_EPOCH_COMMIT_MIN_VERSION..) => Error::GroupIdNotFound,
                _ => Error::IllegalGeneration,
            };
            checked.unwrap_or(Err(not_found)).map(|()| (key.shard, transaction))
        });
        let record = GroupRecord::Offsets(id.clone(), offsets);
        let image = self.image.clone();
        let finish =
            move |broker: &mut Self, outcome| callback(broker, commit.codes(&image, outcome));
        match checked {
            Ok((shard, transaction)) => self.write_group_record(shard, record, transaction, finish),
            Err(error) => finish(self, Err(error)),
        }
    }

    pub(super) fn offset_fetch(&mut self, mut request: OffsetFetchRequest, reply: Reply) {
        if reply.version < BATCHED_FETCH_MIN_VERSION {
            let topics = request.topics.map(|topics| {
                let topics = topics.into_iter().map(|topic| {
                    let batched = OffsetFetchRequestTopics::default().with_name(topic.name);
                    batched.with_partition_indexes(topic.partition_indexes)
                });
                topics.collect()
            });
            let group = OffsetFetchRequestGroup::default().with_group_id(request.group_id);
            request.groups = vec![group.with_topics(topics)];
        }
        request.groups.reverse();
        self.fetch_next_group(request.groups, request.require_stable, Vec::new(), reply);
    }

    /// Answers for groups from the end of the list. A stable answer is read from all that has been
    /// written, and is held until that is replicated.
    fn fetch_next_group(
        &mut self,
        mut requested: Vec<OffsetFetchRequestGroup>,
        stable: bool,
        mut answers: Vec<OffsetFetchResponseGroup>,
        reply: Reply,
    ) {
        let Some(group) = requested.pop() else {
            let response = offset_fetch_response(answers, reply.version);
            return self.respond(&reply, &response);
        };
        let (image, key) = (self.image.clone(), self.find_group_key(&group.group_id));
        let topics = key.clone().and_then(|key| {
            if let Ok(found) = self.groups.get_group(&key) {
                found.check_offset_fetch(group.member_id.as_ref(), group.member_epoch)?;
            }
            Ok(read_offsets(self.read_offsets(key.shard, stable)?, &image, &group, stable))
        });
        let next = move |broker: &mut Self, stored: Result| {
            let topics = stored.and(topics);
            let answer = OffsetFetchResponseGroup::default().with_group_id(group.group_id);
            answers.push(
                answer.with_error_code(code(&topics)).with_topics(topics.unwrap_or_default()),
            );
            broker.after(Default::default(), move |broker| {
                broker.fetch_next_group(requested, stable, answers, reply);
            });
        };
        match key {
            Ok(key) if stable => self.wait_for_shard(key.shard, next),
            _ => next(self, Ok(())),
        }
    }
}

fn read_offsets(
    offsets: &Offsets,
    image: &Image,
    requested: &OffsetFetchRequestGroup,
    stable: bool,
) -> Vec<OffsetFetchResponseTopics> {
    let group = &requested.group_id;
    let read = |index: i32, id: Option<PartitionId>| {
        let answer = OffsetFetchResponsePartitions::default().with_partition_index(index);
        match id.map(|id| (offsets.get(group, id), stable && offsets.is_pending(group, id))) {
            Some((_, true)) => {
                answer.with_committed_offset(-1).with_error_code(Error::UnstableOffsetCommit.code())
            }
            Some((Some(committed), _)) => answer
                .with_committed_offset(committed.offset)
                .with_committed_leader_epoch(committed.leader_epoch)
                .with_metadata(Some(committed.metadata.clone())),
            _ => answer.with_committed_offset(-1),
        }
    };
    let topic = |name: &TopicName, partitions| {
        OffsetFetchResponseTopics::default().with_name(name.clone()).with_partitions(partitions)
    };
    let Some(named) = &requested.topics else {
        let partitions = offsets.partitions(group);
        let topics = partitions.chunk_by(|a, b| a.topic == b.topic).filter_map(|ids| {
            let name = &image.topics.get(&ids[0].topic)?.name;
            Some(topic(name, ids.iter().map(|&id| read(id.index, Some(id))).collect()))
        });
        return topics.collect();
    };
    let topics =
        named.iter().map(|OffsetFetchRequestTopics { name, partition_indexes, .. }| {
            let partitions =
                partition_indexes.iter().map(|&index| read(index, image.find(name, index).ok()));
            topic(name, partitions.collect())
        });
    topics.collect()
}

fn offset_fetch_response(
    mut groups: Vec<OffsetFetchResponseGroup>,
    version: i16,
) -> OffsetFetchResponse {
    let Some(only) = groups.pop_if(|_| version < BATCHED_FETCH_MIN_VERSION) else {
        return OffsetFetchResponse::default().with_groups(groups);
    };
    let topics = only.topics.into_iter().map(|topic| {
        let partitions = topic.partitions.into_iter().map(|partition| {
            OffsetFetchResponsePartition::default()
                .with_partition_index(partition.partition_index)
                .with_committed_offset(partition.committed_offset)
                .with_committed_leader_epoch(partition.committed_leader_epoch)
                .with_metadata(partition.metadata)
                .with_error_code(partition.error_code)
        });
        OffsetFetchResponseTopic::default()
            .with_name(topic.name)
            .with_partitions(partitions.collect())
    });
    OffsetFetchResponse::default().with_error_code(only.error_code).with_topics(topics.collect())
}
