//! Decides which requests may reach the cluster. A request passes only if its API is listed, its
//! body decodes, and everything that it names is in the scope.

mod resources;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;

use ackaudit_protocol::wire::Request;
use kafka_protocol::messages::{ApiKey, MetadataRequest};
use parking_lot::{Mutex, RwLock};
use uuid::Uuid;

use crate::AccessError;
use resources::Reference;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Requests that read metadata or configuration, for any resource.
    ReadOnly,
    /// Requests for the topics, groups and transactional ids whose names start with this.
    Prefix(String),
}

/// The resource types of Kafka's ACLs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ResourceType {
    Topic,
    Group,
    TransactionalId,
    Cluster,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resource {
    pub resource_type: ResourceType,
    pub name: String,
}

impl fmt::Display for Resource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.resource_type {
            ResourceType::Topic => "topic",
            ResourceType::Group => "group",
            ResourceType::TransactionalId => "transactional id",
            ResourceType::Cluster => return formatter.write_str("the cluster"),
        };
        write!(formatter, "{noun} {:?}", self.name)
    }
}

pub struct Guard {
    scope: Scope,
    /// The ids that brokers have reported for topics in the scope.
    topic_names: RwLock<HashMap<Uuid, String>>,
    /// The fetch sessions that brokers have granted. A session gives access to its topics.
    fetch_sessions: RwLock<HashSet<i32>>,
    used_resources: Mutex<BTreeSet<Resource>>,
}

impl Guard {
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            topic_names: RwLock::default(),
            fetch_sessions: RwLock::default(),
            used_resources: Mutex::default(),
        }
    }

    /// Returns the resources that `request` names, or the reason to refuse it.
    pub fn check(&self, request: &Request) -> Result<Vec<Resource>, AccessError> {
        let resources = self.resolve_resources(request).map_err(|cause| {
            let (api, client) = (request.api, request.client());
            AccessError(format!("the wire refused {api:?} from client {client:?}: {cause}"))
        })?;
        self.used_resources.lock().extend(resources.iter().cloned());
        Ok(resources)
    }

    fn resolve_resources(&self, request: &Request) -> Result<Vec<Resource>, String> {
        if self.scope == Scope::ReadOnly && !is_read_only(request) {
            return Err("the connection is read-only".to_owned());
        }
        let references = resources::list_references(request)
            .ok_or("the request is malformed, or can affect more than this run's resources")?;
        let mut resources = Vec::new();
        for reference in references {
            let resource = match reference {
                Reference::Name(resource_type, name) => Resource { resource_type, name },
                Reference::TopicId(id) => {
                    let name = self.topic_names.read().get(&id).cloned();
                    let name = name.ok_or_else(|| format!("topic id {id} is not this run's"))?;
                    Resource { resource_type: ResourceType::Topic, name }
                }
                Reference::FetchSession(id) if self.fetch_sessions.read().contains(&id) => continue,
                Reference::FetchSession(id) => {
                    Err(format!("fetch session {id} is not this run's"))?
                }
            };
            if let Scope::Prefix(prefix) = &self.scope
                && !resource.name.starts_with(prefix)
            {
                return Err(format!(
                    "{resource} is not this run's, whose names start with {prefix}"
                ));
            }
            resources.push(resource);
        }
        Ok(resources)
    }

    /// Whether a response may list the topic or group `name`.
    pub(crate) fn is_visible(&self, name: &str) -> bool {
        match &self.scope {
            Scope::ReadOnly => true,
            Scope::Prefix(prefix) => name.starts_with(prefix),
        }
    }

    pub(crate) fn add_topic_id(&self, id: Uuid, name: &str) {
        if !id.is_nil() {
            self.topic_names.write().entry(id).or_insert_with(|| name.to_owned());
        }
    }

    pub(crate) fn add_fetch_session(&self, id: i32) {
        self.fetch_sessions.write().insert(id);
    }

    pub(crate) fn remove_used_resources(&self, resources: &[Resource]) {
        self.used_resources.lock().retain(|resource| !resources.contains(resource));
    }

    /// The names of the resources of `resource_type` in the requests that have passed.
    pub fn list_used_names(&self, resource_type: ResourceType) -> Vec<String> {
        let resources = self.used_resources.lock();
        let matching = resources.iter().filter(|it| it.resource_type == resource_type);
        matching.map(|it| it.name.clone()).collect()
    }
}

fn is_read_only(request: &Request) -> bool {
    match request.api {
        ApiKey::ApiVersions | ApiKey::DescribeConfigs | ApiKey::ListGroups => true,
        _ => request.decode::<MetadataRequest>().is_some_and(|it| !it.allow_auto_topic_creation),
    }
}
