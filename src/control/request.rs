//! Parses the body of `POST /faults` with the parser of nemesis files.

use std::time::Duration;

use serde_json::{Map, Value as Json};

use super::error::{ApiError, Result};
use crate::catalogue::{
    ClientFault, Counted, Fault, Step, Table, Value, Wait, WireFault, parse_step,
};

/// One step, and the keys that take the place of a trial's own topics and limits.
#[derive(Clone, Debug, PartialEq)]
pub struct FaultRequest {
    pub step: Step,
    /// The topic against which roles resolve, and to which the step is limited.
    pub topic: Option<String>,
    /// The partition of `topic` against which roles and waits resolve.
    pub partition: Option<i32>,
    /// Limits a step on writes to one client. A [`WireFault`] has this in its trigger.
    pub client_id: Option<String>,
    /// The timeout of each wait in the step.
    pub timeout: Option<Duration>,
    /// The seed of `chaos`.
    pub seed: Option<u32>,
}

/// When `POST /faults` returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// Once the step has taken effect.
    Finished,
    /// Once the step has started. It continues in the background.
    Armed,
}

impl FaultRequest {
    pub fn parse(body: &[u8]) -> Result<Self> {
        let mut object: Map<String, Json> = serde_json::from_slice(body).map_err(|error| {
            ApiError::bad_request(format!("the body is not a JSON object: {error}"))
        })?;
        object.retain(|_, value| !value.is_null());
        let text = toml::to_string(&object).map_err(|error| {
            ApiError::bad_request(format!("the body has a value that no step takes: {error}"))
        })?;
        let mut table = Table::parse("body", &text)?;
        let mut request = Self::new(parse_step(&mut table)?);
        request.read_options(&mut table)?;
        table.finish()?;
        if let Some(reason) = find_workload_dependency(&request.step) {
            let name = object["do"].as_str().unwrap_or_default();
            return Err(ApiError::unsupported(format!(
                "the step {name:?} needs a workload, and `ackaudit broker` runs none: {reason}"
            )));
        }
        Ok(request)
    }

    pub fn new(step: Step) -> Self {
        Self { step, topic: None, partition: None, client_id: None, timeout: None, seed: None }
    }

    /// Reads only the keys that have an effect on the step, so that any other is an error.
    fn read_options(&mut self, table: &mut Table<'_>) -> Result<()> {
        match &self.step {
            Step::Fault(Fault::Wire(fault)) => {
                self.topic = fault.trigger.topic.clone();
                return Ok(());
            }
            Step::Chaos { .. } => {
                self.seed = table.optional("seed", |seed| seed.number(0..=u32::MAX))?;
                return Ok(());
            }
            Step::Wait(Wait::Count { .. })
            | Step::Fault(Fault::Client(ClientFault::HoldWrites | ClientFault::LoseAckAndHold)) => {
                self.client_id = table.optional("client_id", |id| id.verbatim_text())?;
            }
            _ => {
                let read_index = |index: Value<'_>| index.number(0..=i32::MAX as u32);
                self.partition = table.optional("partition", read_index)?.map(|it| it as i32);
            }
        }
        self.topic = table.optional("topic", Value::string)?;
        if self.get_completion() == Completion::Finished {
            self.timeout = table.optional("timeout", Value::duration)?;
        }
        let needs_topic = self.partition.is_some()
            || matches!(self.step, Step::Fault(Fault::Client(ClientFault::AddPartitions { .. })));
        if needs_topic && self.topic.is_none() {
            return Err(ApiError::bad_request("`topic` is missing"));
        }
        Ok(())
    }

    pub fn get_completion(&self) -> Completion {
        match self.step {
            Step::Chaos { .. } | Step::Fault(Fault::Wire(_)) => Completion::Armed,
            _ if self.holds_writes() => Completion::Armed,
            _ => Completion::Finished,
        }
    }

    pub fn holds_writes(&self) -> bool {
        use ClientFault::{HoldWrites, LoseAckAndHold};
        matches!(self.step, Step::Fault(Fault::Client(HoldWrites | LoseAckAndHold)))
    }
}

/// Returns why `step` cannot run without a workload or a service, if that is so.
fn find_workload_dependency(step: &Step) -> Option<&'static str> {
    use ClientFault::{AddPartitions, HoldWrites, LoseAckAndHold, ReleaseWrites};
    match step {
        Step::Fault(Fault::Client(
            HoldWrites | LoseAckAndHold | ReleaseWrites | AddPartitions { .. },
        )) => None,
        Step::Fault(Fault::Client(_)) => {
            Some("it controls a client process; use `ackaudit test` to run it on a service")
        }
        Step::Fault(Fault::Wire(WireFault { trigger, .. })) if trigger.instance.is_some() => {
            Some("`instance` numbers a workload's processes; use `client_id`")
        }
        Step::Wait(Wait::Count { counted: Counted::Results, .. }) => {
            Some("only a workload has results; wait for \"sends\" or \"acks\"")
        }
        Step::Wait(Wait::Observe { .. }) => Some("it follows a workload's partitions"),
        Step::Wait(Wait::MarkersPending { .. }) => Some("it reads a workload's transactional ids"),
        _ => None,
    }
}
