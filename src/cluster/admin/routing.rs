//! Routes requests to partition leaders and coordinators.
//!
//! A lookup requires all reachable brokers to agree, because a broker that was just resumed still
//! reports its old metadata. The result is cached until a fault changes or a request fails.

use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::future::try_join_all;
use kafka_protocol::protocol::Request;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Admin, Coordinator};
use crate::history::NodeId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Route {
    Leader(String, i32),
    Coordinator(Coordinator, String),
}

impl Route {
    pub fn to_leader(topic: &str, partition: i32) -> Self {
        Self::Leader(topic.to_owned(), partition)
    }

    pub fn to_coordinator(kind: Coordinator, key: &str) -> Self {
        Self::Coordinator(kind, key.to_owned())
    }
}

impl fmt::Display for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leader(topic, partition) => write!(formatter, "leader of {topic}-{partition}"),
            Self::Coordinator(_, key) => write!(formatter, "coordinator of {key}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Destination {
    pub broker: NodeId,
    /// Makes a former leader reject the request. It is -1 for a coordinator.
    pub leader_epoch: i32,
}

/// Each destination, with the version of the fault state at which it was looked up.
#[derive(Default)]
pub(super) struct RouteCache(Mutex<FxHashMap<Route, (u64, Destination)>>);

impl RouteCache {
    pub fn invalidate(&self, route: &Route) {
        self.0.lock().remove(route);
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}

impl Admin {
    /// Runs `operation` once against the destination of `route`. It fails as soon as a fault makes
    /// that broker unreachable.
    pub(super) async fn with_route<T, F>(
        &self,
        route: &Route,
        operation: impl FnOnce(Destination) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let destination = self.resolve_route(route).await?;
        let broker = destination.broker;
        let result = tokio::select! {
            biased;
            () = self.wait_until_unreachable(broker) => {
                Err(anyhow!("the {route}, broker {broker}, is not reachable"))
            }
            result = operation(destination) => result,
        };
        result.inspect_err(|_| self.routes.invalidate(route))
    }

    /// Sends `request` once to the destination of `route`. An error from `parse` invalidates the
    /// cached route.
    pub(super) async fn call_route<R: Request, T>(
        &self,
        route: &Route,
        (request, version): (&R, i16),
        parse: impl FnOnce(R::Response) -> Result<T>,
    ) -> Result<T> {
        self.with_route(route, |destination| async move {
            parse(self.call(destination.broker, request, version).await?)
        })
        .await
    }

    async fn wait_until_unreachable(&self, broker: NodeId) {
        // An error means that the cluster was dropped.
        let _ = self.faults.clone().wait_for(|faults| !faults.is_reachable(broker)).await;
    }

    pub(super) async fn resolve_route(&self, route: &Route) -> Result<Destination> {
        let version = self.faults.borrow().version;
        let cached = self.routes.0.lock().get(route).copied();
        if let Some((_, destination)) = cached.filter(|entry| entry.0 == version) {
            return Ok(destination);
        }
        let destination = self.query_all(route, |broker| self.look_up(broker, route)).await?;
        ensure!(
            self.faults.borrow().is_reachable(destination.broker),
            "the {route}, broker {}, is not reachable",
            destination.broker
        );
        self.routes.0.lock().insert(route.clone(), (version, destination));
        Ok(destination)
    }

    async fn look_up(&self, source: NodeId, route: &Route) -> Result<Destination> {
        match route {
            Route::Leader(topic, partition) => {
                let states = self.leadership(source, &[topic]).await?;
                let state = states.iter().find(|state| state.partition == *partition);
                let state = state.with_context(|| format!("{topic}-{partition} does not exist"))?;
                let broker = state.leader.with_context(|| format!("there is no {route}"))?;
                Ok(Destination { broker, leader_epoch: state.epoch })
            }
            Route::Coordinator(kind, key) => {
                let broker = self.coordinator(source, *kind, key).await?;
                Ok(Destination { broker, leader_epoch: -1 })
            }
        }
    }

    /// Runs `query` on every reachable broker, and fails unless all return the same value.
    pub(super) async fn query_all<T, F>(
        &self,
        description: impl fmt::Display,
        query: impl Fn(NodeId) -> F,
    ) -> Result<T>
    where
        T: PartialEq,
        F: Future<Output = Result<T>>,
    {
        let brokers = self.list_reachable_brokers();
        let queries = brokers.iter().map(|&broker| {
            let response = query(broker);
            async move {
                tokio::select! {
                    biased;
                    () = self.wait_until_unreachable(broker) => bail!("broker {broker} is not reachable"),
                    result = response => result,
                }
            }
        });
        let mut values = try_join_all(queries).await?;
        if let Some(index) = values.iter().position(|value| *value != values[0]) {
            bail!("brokers {} and {} disagree on the {description}", brokers[0], brokers[index]);
        }
        values.pop().context("no broker is reachable")
    }
}
