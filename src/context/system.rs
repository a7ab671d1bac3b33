//! The interface between a trial and what it tests: a built-in workload or a user's service.

use std::collections::BTreeSet;
use std::iter::Sum;
use std::ops::{Add, Mul};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;

use super::TrialContext;
use crate::catalogue::{ClientFault, Pattern};
use crate::cluster::NewTopic;
use crate::history::{Action, Expectations, Header, NodeId, ProcessId, Settings};
use crate::wire::Request;

/// The asynchronous methods are declared in the order in which a trial calls them. An error leaves
/// the current stage unproved. The system reports its progress to its [`TrialContext`].
#[async_trait]
pub trait SystemUnderTest: Send + Sync {
    /// Starts the system, and returns once records have flowed through it.
    async fn start(&self) -> Result<()>;

    /// Injects `fault`, and returns once it has taken effect.
    async fn inject_fault(&self, fault: &ClientFault) -> Result<()>;

    /// Runs just before `nodes` are killed, paused, isolated or cut.
    async fn before_node_fault(&self, _action: Action, _nodes: &[NodeId]) -> Result<()> {
        Ok(())
    }

    /// Runs just after that fault has taken effect.
    async fn after_node_fault(&self, _action: Action, _nodes: &[NodeId]) -> Result<()> {
        Ok(())
    }

    /// Releases held requests and stalled clients. Runs after a failed step and after the script.
    async fn release_faults(&self) {}

    /// Fails unless the system was exposed to the faults of the script.
    async fn verify_exposure(&self) -> Result<()> {
        Ok(())
    }

    async fn verify_flow_after_healing(&self) -> Result<()>;

    /// Stops the input, and waits until the system has processed all of it.
    async fn catch_up(&self) -> Result<()>;

    /// Stops every client. Runs exactly once, even after a failure or an interruption, so it must
    /// not use the waits of the context, which then fail immediately.
    async fn stop(&self) -> Result<()>;

    /// Records the final contents of topics, group offsets and stores.
    async fn record_results(&self) -> Result<()>;

    /// Releases external resources. Runs exactly once, like [`Self::stop`].
    async fn tear_down(&self) {}

    /// Returns the process that sent `request`, if it belongs to the system. The wire calls this
    /// while it holds its lock.
    fn identify_process(&self, request: &Request) -> Option<ProcessId>;

    /// Returns the number, from 1, of the instance whose current process is `process`.
    fn get_instance_number(&self, process: ProcessId) -> Option<u32>;

    /// Names what [`Counted::Results`](crate::catalogue::Counted::Results) counts, in the plural.
    fn get_results_noun(&self) -> &'static str;

    fn get_transactional_ids(&self) -> Vec<String> {
        Vec::new()
    }

    /// Returns text to append to the reason for an unproved stage. It is saved in the history.
    fn describe_failure(&self) -> Option<String> {
        None
    }
}

/// Describes one system under one nemesis, and creates it for each trial of that pair.
#[async_trait]
pub trait SystemFactory: Send + Sync {
    fn get_spec(&self) -> &SystemSpec;

    /// Returns the trial's topics, indexed by [`TopicId`](crate::history::TopicId).
    fn get_topics(&self, trial_name: &str) -> Vec<TrialTopic>;

    /// Returns the id of the system's consumer group, if it has one.
    fn get_group(&self, trial_name: &str) -> Option<String>;

    fn get_expectations(&self, kafka_version: &str) -> Expectations;

    /// Creates the system once its topics exist, without starting it. An error ends the run.
    async fn create(&self, context: Arc<TrialContext>) -> Result<Arc<dyn SystemUnderTest>>;
}

#[derive(Clone, Debug)]
pub struct SystemSpec {
    pub pattern: Pattern,
    /// The fields that describe the system. The plan adds those of the nemesis and the cluster.
    pub header: Header,
    /// The default timeout of a wait.
    pub timeout: Duration,
    pub final_read_timeout: Duration,
    pub usage: ResourceUsage,
    /// No other trial may use its cluster at the same time.
    pub is_exclusive: bool,
    /// Its topics have fixed names, which the next trial needs.
    pub must_delete_topics: bool,
}

#[derive(Clone, Debug)]
pub struct TrialTopic {
    pub name: String,
    pub is_output: bool,
    /// Roles such as `leader` resolve against the topics that set this, or all if none does.
    pub is_fault_target: bool,
    /// The topic to create. Without one, `name` is only a label in the history.
    pub log: Option<NewTopic>,
}

/// An estimate of the peak resources that a trial uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ResourceUsage {
    /// In units of one paced librdkafka client.
    pub cpu_weight: u32,
    /// File descriptors in the harness's process.
    pub file_count: u32,
    /// Threads in the harness's process and its children.
    pub thread_count: u32,
}

impl Add for ResourceUsage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            cpu_weight: self.cpu_weight + other.cpu_weight,
            file_count: self.file_count + other.file_count,
            thread_count: self.thread_count + other.thread_count,
        }
    }
}

impl Mul<u32> for ResourceUsage {
    type Output = Self;

    fn mul(self, count: u32) -> Self {
        (0..count).map(|_| self).sum()
    }
}

impl Sum for ResourceUsage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), Add::add)
    }
}

/// Adds `settings` and the names of the `shortened` timers to `header`, under `section`.
pub fn add_header_settings(
    header: &mut Header,
    section: &str,
    settings: &Settings,
    shortened: &BTreeSet<String>,
) {
    let qualify = |key: &String| format!("{section}.{key}");
    header.settings.extend(settings.iter().map(|(key, value)| (qualify(key), value.clone())));
    header.shortened.extend(shortened.iter().map(qualify));
}
