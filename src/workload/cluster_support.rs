//! Decides whether an external cluster can run a workload under a nemesis.

use kafka_protocol::messages::ApiKey;

use super::settings::TrialSettings;
use super::support::{PlanningError, list_client_faults};
use crate::catalogue::{ClientFault, Nemesis, Pattern};
use crate::cluster::ClusterDescription;

pub(super) fn check_cluster_support(
    cluster: &ClusterDescription,
    pattern: Pattern,
    settings: &TrialSettings,
    nemesis: &Nemesis,
) -> Result<(), PlanningError> {
    use ApiKey as Api;
    let is_consumer_protocol = settings.consumer.has_value("group.protocol", "consumer");
    let requirements: [(bool, &[ApiKey]); 8] = [
        (settings.producer.has_value("enable.idempotence", "true"), &[Api::InitProducerId]),
        (pattern.has_transactions(), &[Api::InitProducerId, Api::AddPartitionsToTxn, Api::EndTxn]),
        (pattern == Pattern::Transform, &[Api::AddOffsetsToTxn, Api::TxnOffsetCommit]),
        (pattern.has_group(), &[Api::FindCoordinator, Api::OffsetCommit, Api::OffsetFetch]),
        (pattern.has_group() && !is_consumer_protocol, &[Api::JoinGroup, Api::SyncGroup]),
        (pattern.has_group() && is_consumer_protocol, &[Api::ConsumerGroupHeartbeat]),
        (nemesis.adds_partitions(), &[Api::CreatePartitions]),
        (
            list_client_faults(nemesis).any(|fault| *fault == ClientFault::ExpireRecords),
            &[Api::DeleteRecords],
        ),
    ];
    let apis = requirements.iter().filter(|(is_required, _)| *is_required).flat_map(|it| it.1);
    let (replicas, broker_count) = (settings.topic.replicas, cluster.broker_count);
    let reason = match cluster.find_missing_api(apis.copied()) {
        Some(api) => format!("it lacks the {api:?} API"),
        None if replicas > broker_count => format!(
            "it has fewer brokers than the topic's {replicas} replicas; use --set \
             topic.replicas={broker_count} with a topic.min.insync.replicas that fits"
        ),
        None => return Ok(()),
    };
    Err(PlanningError::UnsupportedByCluster(reason))
}
