//! The clients of another program, as the system under test of one step.

use std::future::pending;
use std::sync::Arc;

use anyhow::{Result, bail};
use async_trait::async_trait;

use super::FaultRequest;
use crate::catalogue::{ClientFault, Counted};
use crate::context::{Interceptor, SystemUnderTest, TrialContext, WriteHold};
use crate::history::ProcessId;
use crate::wire::{Observation, Request, Watch};

/// All selected requests are attributed to this process.
const PROCESS: ProcessId = 0;

/// Every client on the wire that has the request's `client_id` and uses its `topic`. Their owner
/// starts and stops them, so the stages of a trial do nothing.
#[derive(Clone)]
pub struct ExternalClients {
    context: Arc<TrialContext>,
    topic: Option<String>,
    client_id: Option<String>,
}

impl ExternalClients {
    pub fn new(context: Arc<TrialContext>, request: &FaultRequest) -> Self {
        Self { context, topic: request.topic.clone(), client_id: request.client_id.clone() }
    }

    /// Reports sent and acknowledged records to the context until the result is dropped.
    pub fn count_progress(&self) -> Watch {
        let clients = self.clone();
        self.context.cluster().wire().observe(move |request, observation| {
            let counted = match observation {
                Observation::Received => Counted::Sends,
                Observation::Answered { response, is_delivered: true }
                    if response.produce_error() == Some(0) =>
                {
                    Counted::Acks
                }
                _ => return,
            };
            if clients.identify_process(request).is_some() {
                clients.context.add_progress(counted, request.records() as u64);
            }
        })
    }

    /// Holds writes until the step is cancelled.
    async fn hold_writes(&self, loses_ack: bool) -> Result<()> {
        let clients = self.clone();
        let interceptor =
            Interceptor::new(self.context.clone(), move |it| clients.identify_process(it));
        let _hold = if loses_ack {
            WriteHold::start_after_lost_ack(&interceptor, false).await?
        } else {
            WriteHold::start(&interceptor, false).await?
        };
        self.context.run_until_failure(pending()).await
    }

    async fn add_partitions(&self, count: u32) -> Result<()> {
        let topic = self.context.topic_name(0);
        let admin = self.context.cluster().admin();
        let partitions = admin.describe_cluster().await?.partitions;
        let current_count = partitions.iter().filter(|state| state.topic == topic).count();
        admin.add_partitions(topic, current_count as i32 + count as i32).await
    }
}

#[async_trait]
impl SystemUnderTest for ExternalClients {
    async fn inject_fault(&self, fault: &ClientFault) -> Result<()> {
        match *fault {
            ClientFault::HoldWrites => self.hold_writes(false).await,
            ClientFault::LoseAckAndHold => self.hold_writes(true).await,
            // The executor has cancelled the steps that hold writes.
            ClientFault::ReleaseWrites => Ok(()),
            ClientFault::AddPartitions { count } => self.add_partitions(count).await,
            _ => bail!("{fault:?} needs a workload"),
        }
    }

    fn identify_process(&self, request: &Request) -> Option<ProcessId> {
        request.matches(self.client_id.as_deref(), self.topic.as_deref()).then_some(PROCESS)
    }

    fn get_instance_number(&self, _process: ProcessId) -> Option<u32> {
        None
    }

    fn get_results_noun(&self) -> &'static str {
        "results"
    }

    async fn start(&self) -> Result<()> {
        Ok(())
    }

    async fn verify_flow_after_healing(&self) -> Result<()> {
        Ok(())
    }

    async fn catch_up(&self) -> Result<()> {
        Ok(())
    }

    async fn stop(&self) -> Result<()> {
        Ok(())
    }

    async fn record_results(&self) -> Result<()> {
        Ok(())
    }
}
