//! Requests that only a shared cluster needs: to describe it, and to clean up on it.

use std::collections::BTreeSet;
use std::time::Duration;

use ackaudit_gateway::{AccessError, is_authorization_error};
use anyhow::{Context, Result, bail};
use kafka_protocol::ResponseError;
use kafka_protocol::messages::metadata_request::MetadataRequestTopic;
use kafka_protocol::messages::{
    ApiVersionsRequest, DeleteGroupsRequest, DescribeGroupsRequest, GroupId, ListGroupsRequest,
    MetadataRequest,
};
use tokio::time::Instant;

use super::retry::{default_deadline, retry};
use super::routing::Route;
use super::{Admin, Coordinator, check_error_code, to_topic_name};
use crate::history::{NodeId, Settings};
use crate::protocol::text;

/// The operations that every trial needs on its topics, with their bits in a Metadata response.
/// Create is absent, because an ACL on the cluster can grant it.
const TOPIC_OPERATIONS: [(&str, u32); 3] = [("Read", 3), ("Write", 4), ("Delete", 6)];
/// Longer than the default session timeout, after which a dead member has left its group.
const GROUP_DELETION_TIMEOUT: Duration = Duration::from_secs(60);

impl Admin {
    /// Returns the API keys that `broker` offers, and the cluster's finalized feature levels.
    pub(in crate::cluster) async fn describe_apis(
        &self,
        broker: NodeId,
    ) -> Result<(BTreeSet<i16>, Settings)> {
        let request = ApiVersionsRequest::default()
            .with_client_software_name(text(env!("CARGO_PKG_NAME")))
            .with_client_software_version(text(env!("CARGO_PKG_VERSION")));
        let response = retry(default_deadline(), || self.call(broker, &request, 3)).await?;
        check_error_code(response.error_code)?;
        let features = response.finalized_features.iter();
        let features = features.map(|it| (it.name.to_string(), it.max_version_level.to_string()));
        Ok((response.api_keys.iter().map(|it| it.api_key).collect(), features.collect()))
    }

    /// The lowest number of replicas among the partitions of `topic`.
    pub(in crate::cluster) async fn get_replication_factor(&self, topic: &str) -> Result<usize> {
        let states = self.leadership(self.choose_broker()?, &[topic]).await?;
        states.iter().map(|state| state.replicas.len()).min().context("it has no partitions")
    }

    /// Fails if the broker reports that an operation on topics with `prefix` is not authorized.
    pub(in crate::cluster) async fn check_topic_acls(&self, prefix: &str) -> Result<()> {
        let name = format!("{prefix}acl-check");
        let topic = MetadataRequestTopic::default().with_name(Some(to_topic_name(&name)));
        let request = MetadataRequest::default()
            .with_topics(Some(vec![topic]))
            .with_allow_auto_topic_creation(false)
            .with_include_topic_authorized_operations(true);
        // Versions before 8 cannot report operations.
        let Ok(response) = self.call(self.choose_broker()?, &request, 12).await else {
            return Ok(());
        };
        for topic in response.topics {
            match check_error_code(topic.error_code).map_err(anyhow::Error::from) {
                Err(error) if is_authorization_error(&error) => return Err(error),
                _ => {}
            }
            let operations = topic.topic_authorized_operations;
            let is_missing = |(_, bit): &&(&str, u32)| operations > 0 && operations >> bit & 1 == 0;
            if let Some((operation, _)) = TOPIC_OPERATIONS.iter().find(is_missing) {
                bail!(AccessError(format!(
                    "missing ACL: a run needs the {operation} operation on topics with the prefix \
                     {prefix:?}"
                )));
            }
        }
        Ok(())
    }

    pub(in crate::cluster) async fn list_groups(&self) -> Result<BTreeSet<String>> {
        let mut groups = BTreeSet::new();
        for broker in self.list_brokers() {
            let response = retry(default_deadline(), || async {
                let response = self.call(broker, &ListGroupsRequest::default(), 2).await?;
                Ok(check_error_code(response.error_code).map(|()| response)?)
            });
            groups.extend(response.await?.groups.iter().map(|it| it.group_id.to_string()));
        }
        Ok(groups)
    }

    /// Removes the members of `group`, and deletes it. It succeeds if the group does not exist.
    pub(in crate::cluster) async fn delete_group(&self, group: &str) -> Result<()> {
        let route = Route::to_coordinator(Coordinator::Group, group);
        let request = DeleteGroupsRequest::default().with_groups_names(vec![GroupId(text(group))]);
        retry(Instant::now() + GROUP_DELETION_TIMEOUT, || async {
            let deletion = self.call_route(&route, (&request, 1), |response| {
                let result = response.results.first().context("the response is empty")?;
                match check_error_code(result.error_code) {
                    Err(ResponseError::GroupIdNotFound) => Ok(()),
                    result => Ok(result?),
                }
            });
            let result = deletion.await;
            if let Err(error) = &result
                && error.downcast_ref() == Some(&ResponseError::NonEmptyGroup)
                && let Err(error) = self.remove_group_members(&route, group).await
            {
                tracing::debug!("waiting for the sessions of group {group} to expire: {error:#}");
            }
            result
        })
        .await
        .with_context(|| format!("cannot delete group {group}"))
    }

    async fn remove_group_members(&self, route: &Route, group: &str) -> Result<()> {
        let request = DescribeGroupsRequest::default().with_groups(vec![GroupId(text(group))]);
        let response = self.call_route(route, (&request, 4), Ok).await?;
        for member in response.groups.iter().flat_map(|it| &it.members) {
            let instance_id = member.group_instance_id.as_deref();
            self.remove_group_member(group, &member.member_id, instance_id).await?;
        }
        Ok(())
    }
}
