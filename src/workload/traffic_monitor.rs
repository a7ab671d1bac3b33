//! Records what only the wire shows of an application: its producer ids and automatic commits.

use std::collections::BTreeSet;
use std::sync::Arc;

use kafka_protocol::messages::{ApiKey, InitProducerIdRequest, OffsetCommitRequest};
use parking_lot::Mutex;

use super::INPUT;
use super::state::WorkloadState;
use crate::context::TrialContext;
use crate::history::{Event, Outcome, ProcessId};
use crate::wire::{Request, Response, Watch};

pub(super) struct TrafficMonitor {
    /// Members under the `consumer` group protocol, which notifies only those that get partitions.
    heartbeating_processes: Arc<Mutex<BTreeSet<ProcessId>>>,
    _watch: Watch,
}

impl TrafficMonitor {
    pub fn start(state: &Arc<WorkloadState>) -> Self {
        let heartbeating_processes = Arc::new(Mutex::new(BTreeSet::new()));
        let has_auto_commit = state.setup.settings.get_auto_commit_interval().is_some();
        let _watch = state.context.cluster().wire().watch({
            let (state, processes) = (state.clone(), heartbeating_processes.clone());
            move |request, response| {
                let get_process = || state.setup.identify_process(request.client());
                if request.api == ApiKey::InitProducerId
                    && let Some(process) = get_process()
                {
                    record_producer_id(&state.context, process, response);
                } else if request.api == ApiKey::OffsetCommit
                    && has_auto_commit
                    && let Some(process) = get_process()
                {
                    record_automatic_commit(&state.context, process, request, response);
                } else if request.api == ApiKey::ConsumerGroupHeartbeat
                    && let Some(process) = get_process()
                {
                    processes.lock().insert(process);
                    state.changes.send_replace(());
                }
            }
        });
        Self { heartbeating_processes, _watch }
    }

    pub fn has_sent_heartbeat(&self, process: ProcessId) -> bool {
        self.heartbeating_processes.lock().contains(&process)
    }
}

fn record_producer_id(context: &TrialContext, process: ProcessId, response: &Response) {
    if let Some(granted) =
        response.decode::<InitProducerIdRequest>().filter(|it| it.error_code == 0)
    {
        let (producer_id, epoch) = (granted.producer_id.0, granted.producer_epoch);
        context.record(Event::Identity { process, producer_id, epoch });
    }
}

fn record_automatic_commit(
    context: &TrialContext,
    process: ProcessId,
    request: &Request,
    response: &Response,
) {
    let (Some(request), Some(response)) =
        (request.decode::<OffsetCommitRequest>(), response.decode::<OffsetCommitRequest>())
    else {
        return;
    };
    let mut results = response.topics.iter().flat_map(|topic| &topic.partitions);
    let is_ok = results.all(|partition| partition.error_code == 0);
    for commit in request.topics.iter().flat_map(|topic| &topic.partitions) {
        context.record(Event::Commit {
            process,
            topic: INPUT,
            partition: commit.partition_index,
            offset: commit.committed_offset,
            group: None,
            txn: None,
            automatic: true,
            outcome: if is_ok { Outcome::Ok } else { Outcome::Unknown },
        });
    }
}
