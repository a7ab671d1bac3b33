//! Plays a script against one cluster, and puts each answer into words that name no ids.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use ackaudit::cluster::Cluster;
use ackaudit::protocol::batch::Producer;
use ackaudit::protocol::{Connection, text};
use anyhow::{Result, ensure};
use kafka_protocol::ResponseError;
use kafka_protocol::messages::metadata_request::MetadataRequestTopic;
use kafka_protocol::messages::{InitProducerIdRequest, MetadataRequest};
use kafka_protocol::protocol::{Request, StrBytes};

use super::Script;
use super::consumer_groups::Consumer;
use super::groups::{Member, PendingRequest};
use super::script::{Skew, Step};

const POLL_TIMEOUT: Duration = Duration::from_secs(20);

pub const LEADER: usize = 1;
pub const COORDINATOR: usize = 3;
const FOLLOWER: usize = 2;

/// The versions that a family of clients sends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    Librdkafka,
    JavaV1,
    JavaV2,
}

impl Dialect {
    pub const ALL: [Self; 3] = [Self::Librdkafka, Self::JavaV1, Self::JavaV2];

    pub fn of(seed: u64) -> Self {
        Self::ALL[seed as usize % Self::ALL.len()]
    }
}

pub struct Client {
    pub seed: u64,
    /// Of the topic, the group and the transactional id.
    pub name: StrBytes,
    pub dialect: Dialect,
    pub addresses: Vec<SocketAddr>,
    connections: Vec<Connection>,
    pub idempotent: Producer,
    pub transactional: Producer,
    /// The first sequence number and the size of each accepted batch, by producer and partition.
    pub accepted: HashMap<(i64, i16, i32), Vec<(i32, i32)>>,
    pub members: [Member; 2],
    /// Empty until the script sends a ConsumerGroupHeartbeat.
    pub consumers: Vec<Consumer>,
    pub held: Vec<PendingRequest>,
    pub steps: usize,
}

pub fn error(code: i16) -> String {
    ResponseError::try_from_code(code).map_or("ok".to_owned(), |error| format!("{error:?}"))
}

pub fn apply_skew(producer: Producer, skew: Skew) -> Producer {
    match skew {
        Skew::By(delta) => Producer { epoch: (producer.epoch + delta).max(0), ..producer },
        Skew::UnknownId => Producer { id: producer.id + (1 << 50), ..producer },
    }
}

pub fn target(proper: usize, misdirected: bool) -> usize {
    if misdirected { FOLLOWER } else { proper }
}

/// Limits the rate and the duration of a poll for something that Kafka does in the background.
pub struct Poller(Instant);

impl Poller {
    pub fn new() -> Self {
        Self(Instant::now())
    }

    pub async fn sleep_or_time_out(&self, condition: &str) -> Result<()> {
        ensure!(self.0.elapsed() < POLL_TIMEOUT, "timed out waiting for {condition}");
        tokio::time::sleep(Duration::from_millis(5)).await;
        Ok(())
    }
}

impl Client {
    pub async fn open(cluster: &Cluster, script: &Script) -> Result<Self> {
        let addresses: Vec<SocketAddr> =
            cluster.direct_bootstrap().split(',').map(str::parse).collect::<Result<_, _>>()?;
        let mut connections = Vec::new();
        for &address in &addresses {
            connections.push(Connection::open(address).await?);
        }
        let request = InitProducerIdRequest::default().with_transactional_id(None);
        let granted = connections[0].call(&request, 4).await?;
        ensure!(granted.error_code == 0, "no producer id: {}", error(granted.error_code));
        Ok(Self {
            seed: script.seed,
            name: text(&script.name),
            dialect: Dialect::of(script.seed),
            consumers: Vec::new(),
            addresses,
            connections,
            idempotent: Producer { id: granted.producer_id.0, epoch: 2 },
            transactional: Producer::NONE,
            accepted: HashMap::new(),
            members: Default::default(),
            held: Vec::new(),
            steps: 0,
        })
    }

    /// `versions` has one for each dialect.
    pub async fn call<R: Request>(
        &mut self,
        broker: usize,
        request: &R,
        versions: [i16; 3],
    ) -> Result<R::Response> {
        self.connections[broker - 1].call(request, versions[self.dialect as usize]).await
    }

    /// Waits until the follower has heard of this leader of the script's topic.
    pub async fn wait_for_leader(&mut self, leader: i32) -> Result<()> {
        let topic = MetadataRequestTopic::default().with_name(Some(self.name.clone().into()));
        let (request, poller) =
            (MetadataRequest::default().with_topics(Some(vec![topic])), Poller::new());
        while self.call(FOLLOWER, &request, [12; 3]).await?.topics[0].partitions[0].leader_id
            != leader
        {
            poller.sleep_or_time_out("a new leader").await?;
        }
        Ok(())
    }

    pub async fn perform(&mut self, step: &Step) -> Result<String> {
        self.steps += 1;
        match *step {
            Step::Produce(ref write) => self.produce(write).await,
            Step::Fetch { read, offset, last_epoch, max_bytes } => {
                self.fetch(read, offset, last_epoch, max_bytes).await
            }
            Step::ListOffsets { read, timestamp } => self.list_offsets(read, timestamp).await,
            Step::EpochEnd { read, epoch } => self.epoch_end(read, epoch).await,
            Step::Init { claim, timeout_ms, misdirected } => {
                self.init(claim, timeout_ms, misdirected).await
            }
            Step::AddPartition { skew, destination } => self.add_partition(skew, destination).await,
            Step::AddOffsets { skew } => self.add_offsets(skew).await,
            Step::EndTxn { skew, commit, misdirected } => {
                self.end_txn(skew, commit, misdirected).await
            }
            Step::TxnCommit { skew, sender, partition, offset } => {
                self.txn_commit(skew, sender, partition, offset).await
            }
            Step::Join { member_index, has_unknown_id, protocol, metadata, session_ms } => {
                self.join(member_index, has_unknown_id, (protocol, metadata), session_ms).await
            }
            Step::Sync { member_index, skew } => self.sync(member_index, skew).await,
            Step::Heartbeat { sender, misdirected } => self.heartbeat(sender, misdirected).await,
            Step::Leave { member_index, has_unknown_id } => {
                self.leave(member_index, has_unknown_id).await
            }
            Step::Commit { sender, destination, offset } => {
                self.commit(sender, destination, offset).await
            }
            Step::Offsets { stable, all, misdirected } => {
                self.offsets(stable, all, misdirected).await
            }
            Step::DeleteRecords { destination, offset } => {
                self.delete_records(destination, offset).await
            }
            Step::AlterConfigs(ref change) => self.alter_configs(change).await,
            Step::DescribeGroup => self.describe_group().await,
            Step::DeleteOffsets { destination } => self.delete_offsets(destination).await,
            Step::DeleteGroup { misdirected } => self.delete_group(misdirected).await,
            Step::ListGroups { state } => self.list_groups(state).await,
            Step::ListTransactions { state, min_duration_ms } => {
                self.list_transactions(state, min_duration_ms).await
            }
            Step::DescribeProducers { destination } => self.describe_producers(destination).await,
            Step::DescribeBroker => self.describe_broker().await,
            Step::ConsumerHeartbeat(ref heartbeat) => self.send_consumer_heartbeat(heartbeat).await,
            Step::DescribeConsumerGroup { misdirected } => {
                self.describe_consumer_group(misdirected).await
            }
            Step::FetchMemberOffsets { sender } => self.fetch_member_offsets(sender).await,
            Step::SubscribeByRegex => self.subscribe_by_regex().await,
        }
    }
}
