//! Deletes a run's topics and groups: at its end, or later if it was killed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use ackaudit_gateway::{ConnectionConfig, ResourceType, Scope};
use anyhow::Result;
use futures_util::{StreamExt, stream};

use super::run_id::RunState;
use super::{GatewayClient, RunId};

/// Each concurrent request can need its own connection to every broker.
const MAX_CONCURRENT_REQUESTS: usize = 4;

/// What [`clean_external`] found of one run.
pub struct CleanedRun {
    run_id: RunId,
    topic_count: usize,
    groups: Vec<String>,
    /// Why its resources were not deleted.
    skip_reason: Option<String>,
}

impl fmt::Display for CleanedRun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { run_id, topic_count, groups, skip_reason } = self;
        write!(formatter, "Run {run_id} (topics: {topic_count}, groups: {}): ", groups.len())?;
        formatter.write_str(skip_reason.as_deref().unwrap_or("deleted."))
    }
}

/// Deletes the resources of `selected`, or without it those of this machine's killed runs.
pub async fn clean_external(
    config: &Arc<ConnectionConfig>,
    selected: Option<&RunId>,
) -> Result<Vec<CleanedRun>> {
    let mut runs = list_runs(config).await?;
    runs.retain(|run| selected.is_none_or(|id| *id == run.run_id));
    for run in &mut runs {
        let (id, state) = (&run.run_id, run.run_id.get_state());
        run.skip_reason = match state {
            RunState::Running => Some("kept, because it is still running.".to_owned()),
            RunState::Unknown if selected.is_none() => {
                Some(format!("kept, because it may be running elsewhere; `--run {id}` deletes it."))
            }
            _ => None,
        };
        if run.skip_reason.is_none() {
            let client = GatewayClient::connect(config, Scope::Prefix(id.get_prefix())).await?;
            client.remove_resources(run.groups.clone()).await?;
            if let RunState::Exited(lock) = state {
                lock.remove_file();
            }
        }
    }
    Ok(runs)
}

async fn list_runs(config: &Arc<ConnectionConfig>) -> Result<Vec<CleanedRun>> {
    let admin = &GatewayClient::connect(config, Scope::ReadOnly).await?.admin;
    let topics = admin.list_topics().await?.into_iter().map(|name| (name, false));
    let groups = admin.list_groups().await?.into_iter().map(|name| (name, true));
    let mut runs = BTreeMap::new();
    for (name, is_group) in topics.chain(groups) {
        let Some(run_id) = RunId::from_resource_name(&name) else { continue };
        let empty = CleanedRun { run_id, topic_count: 0, groups: Vec::new(), skip_reason: None };
        let run = runs.entry(empty.run_id.clone()).or_insert(empty);
        match is_group {
            true => run.groups.push(name),
            false => run.topic_count += 1,
        }
    }
    Ok(runs.into_values().collect())
}

impl GatewayClient {
    /// Deletes every topic in the scope, `groups`, and the groups that requests have named. It
    /// continues after an error, and returns the first.
    pub(super) async fn remove_resources(&self, mut groups: Vec<String>) -> Result<()> {
        let guard = self.gateway.guard();
        // Kafka cannot delete a transactional id. An open transaction would time out by itself.
        stream::iter(guard.list_used_names(ResourceType::TransactionalId))
            .for_each_concurrent(MAX_CONCURRENT_REQUESTS, |id| async move {
                if let Err(error) = self.admin.abort_transaction(&id).await {
                    tracing::debug!("{error:#}");
                }
            })
            .await;
        let topics = self.delete_topics().await.map_err(|it| self.gateway.explain_error(it));
        groups.extend(guard.list_used_names(ResourceType::Group));
        let deletions = stream::iter(groups).map(|group| async move {
            self.admin.delete_group(&group).await.map_err(|it| self.gateway.explain_error(it))
        });
        let results: Vec<_> = deletions.buffer_unordered(MAX_CONCURRENT_REQUESTS).collect().await;
        topics.and(results.into_iter().collect())
    }

    /// Includes the topics that requests have named, since Metadata can lack a new one.
    async fn delete_topics(&self) -> Result<()> {
        let mut topics = BTreeSet::from_iter(self.admin.list_topics().await?);
        topics.extend(self.gateway.guard().list_used_names(ResourceType::Topic));
        match topics.is_empty() {
            true => Ok(()),
            false => self.admin.delete_topics(&Vec::from_iter(topics)).await,
        }
    }
}
