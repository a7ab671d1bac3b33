//! Topic administration, which brokers forward to the controller.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kafka_protocol::messages::create_partitions_request::CreatePartitionsTopic;
use kafka_protocol::messages::create_partitions_response::CreatePartitionsTopicResult;
use kafka_protocol::messages::create_topics_request::CreatableTopic;
use kafka_protocol::messages::create_topics_response::{
    CreatableTopicConfigs, CreatableTopicResult,
};
use kafka_protocol::messages::delete_topics_response::DeletableTopicResult;
use kafka_protocol::messages::elect_leaders_response::{PartitionResult, ReplicaElectionResult};
use kafka_protocol::messages::{
    BrokerId, CreatePartitionsRequest, CreatePartitionsResponse, CreateTopicsRequest,
    CreateTopicsResponse, DeleteTopicsRequest, DeleteTopicsResponse, ElectLeadersRequest,
    ElectLeadersResponse, TopicName,
};
use uuid::Uuid;

use super::Controller;
use super::election::{Change, Election};
use crate::config::TopicConfig;
use crate::metadata::{PartitionState, Topic, is_legal_topic_name};
use crate::{Error, NodeId, Result, code};

/// The most partitions in a cluster. Kafka has this limit for one request.
const MAX_PARTITIONS: usize = 10_000;

/// An error, with a sentence for whoever asked.
pub type Refusal = (Error, String);

pub(super) fn require(holds: bool, error: Error, why: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err((error, why.to_owned())) }
}

impl Controller {
    pub(super) fn create_topics(&mut self, request: &CreateTopicsRequest) -> CreateTopicsResponse {
        let mut mentions = BTreeMap::<&TopicName, usize>::new();
        request.topics.iter().for_each(|topic| *mentions.entry(&topic.name).or_default() += 1);
        let results = request.topics.iter().map(|wanted| {
            let once = mentions[&wanted.name] == 1;
            let planned =
                require(once, Error::InvalidRequest, "The request names the topic twice.")
                    .and_then(|()| self.plan_topic(wanted));
            match planned {
                Ok(topic) => {
                    let result = describe_created(&topic);
                    if !request.validate_only {
                        let image = self.edit();
                        image.topic_ids.insert(topic.name.0.clone(), topic.id);
                        image.topics.insert(topic.id, Arc::new(topic));
                    }
                    result
                }
                Err((error, why)) => CreatableTopicResult::default()
                    .with_name(wanted.name.clone())
                    .with_error_code(error.code())
                    .with_error_message(Some(why.into())),
            }
        });
        CreateTopicsResponse::default().with_topics(results.collect())
    }

    fn plan_topic(&mut self, wanted: &CreatableTopic) -> Result<Topic, Refusal> {
        let name = wanted.name.as_str();
        let why = "A topic's name is 1 to 249 ASCII letters, digits, '.', '_' and '-'.";
        require(is_legal_topic_name(name), Error::InvalidTopicException, why)?;
        let why = format!("Topic '{name}' already exists.");
        require(self.image.topic(name).is_none(), Error::TopicAlreadyExists, &why)?;

        let given = wanted.configs.iter().map(|config| {
            (config.name.to_string(), config.value.as_deref().unwrap_or_default().to_owned())
        });
        let config = TopicConfig::parse(&given.collect(), &self.settings)
            .map_err(|error| (Error::InvalidConfig, error.to_string()))?;

        let partitions = if wanted.assignments.is_empty() {
            let or_default = |given: i32, default| match given {
                -1 => Some(default),
                _ => usize::try_from(given).ok().filter(|&count| count > 0),
            };
            let defaults = &self.settings.topics;
            let replicas = or_default(wanted.replication_factor.into(), defaults.replicas)
                .ok_or((Error::InvalidReplicationFactor, "A topic needs a replica.".to_owned()))?;
            let count = or_default(wanted.num_partitions, defaults.partitions)
                .ok_or((Error::InvalidPartitions, "A topic needs a partition.".to_owned()))?;
            self.place(count, replicas)?
        } else {
            let unset = wanted.num_partitions == -1 && wanted.replication_factor == -1;
            let why = "With an assignment, the partition and replica counts must be -1.";
            require(unset, Error::InvalidRequest, why)?;
            let mut assignments: Vec<_> = wanted.assignments.iter().collect();
            assignments.sort_by_key(|assignment| assignment.partition_index);
            let dense = (0..).zip(&assignments).all(|(index, one)| one.partition_index == index);
            let why = "Partitions must be numbered from 0, each once.";
            require(dense, Error::InvalidReplicaAssignment, why)?;
            let lists: Vec<_> = assignments.iter().map(|one| &one.broker_ids[..]).collect();
            self.assign(&lists, lists[0].len())?
        };
        let id = Uuid::from_u128(self.random.u128(1 << 64..1 << 127));
        Ok(Topic { id, name: wanted.name.clone(), config: Arc::new(config), partitions })
    }

    /// Spreads leaders over the live brokers. Fenced ones get replicas only if they must.
    fn place(&mut self, count: usize, replicas: usize) -> Result<Vec<PartitionState>, Refusal> {
        self.check_room(count)?;
        let (mut live, fenced): (Vec<NodeId>, Vec<NodeId>) =
            self.image.brokers.keys().partition(|&&broker| self.image.is_eligible(broker));
        let why = format!("{replicas} replicas do not fit on the brokers that are up.");
        let fits = !live.is_empty() && replicas <= self.image.brokers.len();
        require(fits, Error::InvalidReplicationFactor, &why)?;
        self.random.shuffle(&mut live);
        let next = |_| {
            live.rotate_left(1);
            self.new_partition(live.iter().chain(&fenced).copied().take(replicas).collect())
        };
        (0..count).map(next).collect()
    }

    fn assign(
        &self,
        lists: &[&[BrokerId]],
        replicas: usize,
    ) -> Result<Vec<PartitionState>, Refusal> {
        self.check_room(lists.len())?;
        let check = |list: &&[BrokerId]| {
            let known: BTreeSet<_> =
                list.iter().filter(|id| self.image.brokers.contains_key(id)).collect();
            let why = "Each partition needs the same number of distinct, registered brokers.";
            let valid = list.len() == replicas && known.len() == replicas;
            require(valid, Error::InvalidReplicaAssignment, why)?;
            self.new_partition(list.iter().map(|id| id.0).collect())
        };
        lists.iter().map(check).collect()
    }

    fn check_room(&self, more: usize) -> Result<(), Refusal> {
        let held: usize = self.image.topics.values().map(|topic| topic.partitions.len()).sum();
        let why = format!("The embedded broker holds at most {MAX_PARTITIONS} partitions.");
        require(held + more <= MAX_PARTITIONS, Error::PolicyViolation, &why)
    }

    fn new_partition(&self, replicas: Vec<NodeId>) -> Result<PartitionState, Refusal> {
        let isr: Vec<_> =
            replicas.iter().copied().filter(|&id| self.image.is_eligible(id)).collect();
        let why = "A new partition needs a replica on a broker that is up.";
        require(!isr.is_empty(), Error::InvalidReplicaAssignment, why)?;
        Ok(PartitionState { leader: Some(isr[0]), replicas, isr, ..PartitionState::default() })
    }

    pub(super) fn delete_topics(&mut self, request: &DeleteTopicsRequest) -> DeleteTopicsResponse {
        let by_name = request.topic_names.iter().map(|name| (Some(name.clone()), Uuid::nil()));
        let by_either = request.topics.iter().map(|topic| (topic.name.clone(), topic.topic_id));
        let results = by_name.chain(by_either).map(|(name, id)| {
            let found = match &name {
                Some(name) => self.image.topic(name).ok_or(Error::UnknownTopicOrPartition),
                None => self.image.topics.get(&id).ok_or(Error::UnknownTopicId),
            };
            let result = DeletableTopicResult::default().with_error_code(code(&found));
            let Ok(topic) = found.cloned() else { return result.with_name(name).with_topic_id(id) };
            let image = self.edit();
            image.topics.remove(&topic.id);
            image.topic_ids.remove(&topic.name.0);
            result.with_name(Some(topic.name.clone())).with_topic_id(topic.id)
        });
        DeleteTopicsResponse::default().with_responses(results.collect())
    }

    pub(super) fn create_partitions(
        &mut self,
        request: &CreatePartitionsRequest,
    ) -> CreatePartitionsResponse {
        let results = request.topics.iter().map(|wanted| {
            let result = CreatePartitionsTopicResult::default().with_name(wanted.name.clone());
            match self.plan_growth(wanted) {
                Ok(_) if request.validate_only => result,
                Ok(topic) => {
                    self.edit().topics.insert(topic.id, Arc::new(topic));
                    result
                }
                Err((error, why)) => {
                    result.with_error_code(error.code()).with_error_message(Some(why.into()))
                }
            }
        });
        CreatePartitionsResponse::default().with_results(results.collect())
    }

    fn plan_growth(&mut self, wanted: &CreatePartitionsTopic) -> Result<Topic, Refusal> {
        let unknown = (Error::UnknownTopicOrPartition, "There is no such topic.".to_owned());
        let mut topic = Topic::clone(self.image.topic(&wanted.name).ok_or(unknown)?);
        let more =
            usize::try_from(wanted.count).unwrap_or(0).saturating_sub(topic.partitions.len());
        let why = format!("The topic already has {} partitions.", topic.partitions.len());
        require(more > 0, Error::InvalidPartitions, &why)?;
        let replicas = topic.partitions[0].replicas.len();
        topic.partitions.extend(match &wanted.assignments {
            None => self.place(more, replicas)?,
            Some(assignments) => {
                let why = "Each new partition needs one assignment.";
                require(assignments.len() == more, Error::InvalidReplicaAssignment, why)?;
                let lists: Vec<_> = assignments.iter().map(|one| &one.broker_ids[..]).collect();
                self.assign(&lists, replicas)?
            }
        });
        Ok(topic)
    }

    pub(super) fn elect_leaders(&mut self, request: &ElectLeadersRequest) -> ElectLeadersResponse {
        let election = match request.election_type {
            0 => Election::Preferred,
            1 => Election::Unclean,
            _ => {
                return ElectLeadersResponse::default()
                    .with_error_code(Error::InvalidRequest.code());
            }
        };
        let wanted: Vec<(TopicName, Vec<i32>)> = match &request.topic_partitions {
            Some(list) => {
                list.iter().map(|one| (one.topic.clone(), one.partitions.clone())).collect()
            }
            None => (self.image.topics.values())
                .map(|topic| (topic.name.clone(), (0..topic.partitions.len() as i32).collect()))
                .collect(),
        };
        let results = wanted.into_iter().map(|(topic, indexes)| {
            let partitions = indexes.into_iter().filter_map(|index| {
                let outcome = self.elect_leader(&topic, index, election);
                let named = request.topic_partitions.is_some();
                (named || outcome != Err(Error::ElectionNotNeeded)).then(|| {
                    PartitionResult::default()
                        .with_partition_id(index)
                        .with_error_code(code(&outcome))
                        .with_error_message(None)
                })
            });
            ReplicaElectionResult::default()
                .with_partition_result(partitions.collect())
                .with_topic(topic)
        });
        ElectLeadersResponse::default().with_replica_election_results(results.collect())
    }

    fn elect_leader(&mut self, topic: &str, index: i32, election: Election) -> Result {
        let id = self.image.find(topic, index)?;
        let state = self.image.partition(id).ok_or(Error::UnknownTopicOrPartition)?;
        let (needed, failure) = match election {
            Election::Preferred => {
                (state.leader != Some(state.replicas[0]), Error::PreferredLeaderNotAvailable)
            }
            _ => (state.leader.is_none(), Error::EligibleLeadersNotAvailable),
        };
        if !needed {
            return Err(Error::ElectionNotNeeded);
        }
        if self.change(id, &Change::None, Some(election)) { Ok(()) } else { Err(failure) }
    }
}

fn describe_created(topic: &Topic) -> CreatableTopicResult {
    let configs = topic.config.described.iter().map(|setting| {
        CreatableTopicConfigs::default()
            .with_name(setting.name.into())
            .with_value(Some(setting.value.clone().into()))
            .with_config_source(setting.source)
    });
    CreatableTopicResult::default()
        .with_name(topic.name.clone())
        .with_topic_id(topic.id)
        .with_error_message(None)
        .with_num_partitions(topic.partitions.len() as i32)
        .with_replication_factor(topic.partitions[0].replicas.len() as i16)
        .with_configs(Some(configs.collect()))
}
