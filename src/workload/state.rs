//! The state that the instances of one workload share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, AtomicU64};

use anyhow::Result;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::INPUT;
use super::breakpoint::Breakpoints;
use super::database::Database;
use super::instance::Instance;
use super::kind::InstanceKind;
use super::setup::Setup;
use crate::catalogue::Pattern;
use crate::context::{TrialContext, watch_until};
use crate::history::{Offset, Partition, ProcessId, RecordId, TopicId, TxnId};

pub(super) struct WorkloadState {
    pub setup: Setup,
    pub context: Arc<TrialContext>,
    pub breakpoints: Breakpoints,
    pub database: Option<Database>,
    /// The current number of partitions of each topic.
    pub partition_count: AtomicI32,
    /// A producer flushes after each record.
    pub is_batching_disabled: AtomicBool,
    /// With batching disabled, a producer sends no record while another is unacknowledged.
    pub is_pipelining_disabled: AtomicBool,
    /// A transformer commits every transaction, whatever `abort_every` says.
    pub are_aborts_disabled: AtomicBool,
    /// Acknowledged writes to the input topic.
    pub input_ack_count: AtomicU64,
    /// Records that are sent and not acknowledged, tracked only if the application resends.
    pub unacknowledged: Mutex<BTreeSet<RecordId>>,
    /// The latest error that made an instance replace its client.
    pub last_error: Mutex<Option<String>>,
    /// Announces each change to an instance's state, to a position or to the observed traffic.
    pub changes: watch::Sender<()>,
    instances: Mutex<Vec<Arc<Instance>>>,
    positions: Mutex<BTreeMap<(TopicId, Partition), Offset>>,
    record_count: AtomicU64,
    transaction_count: AtomicU64,
    process_count: AtomicU32,
}

impl WorkloadState {
    pub fn new(setup: Setup, context: Arc<TrialContext>) -> Result<Self> {
        let database = (setup.pattern == Pattern::Consume)
            .then(|| {
                Database::create(
                    &context.get_path_beside_history("sqlite"),
                    setup.application.inbox,
                )
            })
            .transpose()?;
        Ok(Self {
            partition_count: AtomicI32::new(setup.get_partition_count()),
            setup,
            context,
            database,
            breakpoints: Breakpoints::default(),
            is_batching_disabled: AtomicBool::default(),
            is_pipelining_disabled: AtomicBool::default(),
            are_aborts_disabled: AtomicBool::default(),
            input_ack_count: AtomicU64::default(),
            unacknowledged: Mutex::default(),
            last_error: Mutex::default(),
            changes: watch::Sender::default(),
            instances: Mutex::default(),
            positions: Mutex::default(),
            record_count: AtomicU64::default(),
            transaction_count: AtomicU64::default(),
            process_count: AtomicU32::default(),
        })
    }

    /// Waits, without a timeout, for a `condition` on state that [`Self::changes`] covers.
    pub async fn watch_until(&self, condition: impl Fn() -> bool) {
        watch_until(&self.changes, condition).await;
    }

    /// As [`Self::watch_until`], with the trial's timeout.
    pub async fn wait_until(&self, description: &str, condition: impl Fn() -> bool) -> Result<()> {
        self.context.wait_for(description, self.watch_until(condition)).await
    }

    /// Starts an instance with the next unused number of its `kind`.
    pub fn start_instance(self: &Arc<Self>, kind: InstanceKind) -> Arc<Instance> {
        let count = self.instances.lock().iter().filter(|it| it.kind == kind).count();
        self.start_numbered_instance(kind, count as u32 + 1)
    }

    /// Starts an instance with the name, and so the transactional id, of `original`.
    pub fn start_duplicate(self: &Arc<Self>, original: &Instance) -> Arc<Instance> {
        self.start_numbered_instance(original.kind, original.number)
    }

    fn start_numbered_instance(self: &Arc<Self>, kind: InstanceKind, number: u32) -> Arc<Instance> {
        let instance = Arc::new(Instance::new(kind, number, self.changes.clone()));
        self.instances.lock().push(instance.clone());
        instance.spawn(self.clone());
        instance
    }

    /// Returns the unfinished instances whose kind satisfies `predicate`, oldest first.
    pub fn get_instances(&self, predicate: impl Fn(InstanceKind) -> bool) -> Vec<Arc<Instance>> {
        let instances = self.instances.lock();
        instances.iter().filter(|it| predicate(it.kind) && !it.is_finished()).cloned().collect()
    }

    pub fn get_all_instances(&self) -> Vec<Arc<Instance>> {
        self.get_instances(|_| true)
    }

    pub fn get_main_instances(&self) -> Vec<Arc<Instance>> {
        self.get_instances(|kind| kind == self.setup.get_main_kind())
    }

    /// Returns the instance whose current client is `process`.
    pub fn find_instance(&self, process: ProcessId) -> Option<Arc<Instance>> {
        self.get_all_instances().into_iter().find(|instance| instance.get_process() == process)
    }

    pub fn has_stopped(&self) -> bool {
        self.get_all_instances().is_empty()
    }

    /// Returns the offset after the last record that the application has processed.
    pub fn get_position(&self, topic: TopicId, partition: Partition) -> Offset {
        self.positions.lock().get(&(topic, partition)).copied().unwrap_or(0)
    }

    /// Estimates how many acknowledged inputs the application's group has not processed.
    pub fn get_group_backlog(&self) -> u64 {
        if !self.setup.pattern.has_group() {
            return 0;
        }
        let processed_count: Offset = self.positions.lock().values().sum();
        self.input_ack_count.load(SeqCst).saturating_sub(processed_count as u64)
    }

    pub fn mark_processed(&self, topic: TopicId, partition: Partition, offset: Offset) {
        let mut positions = self.positions.lock();
        let position = positions.entry((topic, partition)).or_default();
        *position = (offset + 1).max(*position);
        drop(positions);
        self.changes.send_replace(());
    }

    /// Returns the offsets that the application's group has committed in the input topic.
    pub async fn get_committed_offsets(&self) -> Result<BTreeMap<Partition, Offset>> {
        let (group, input) = (self.setup.get_group_id(), self.context.topic_name(INPUT));
        self.context.cluster().admin().committed_offsets(&group, input).await
    }

    pub fn get_record_count(&self) -> u64 {
        self.record_count.load(SeqCst)
    }

    pub fn allocate_record_id(&self) -> RecordId {
        self.record_count.fetch_add(1, SeqCst) + 1
    }

    pub fn allocate_transaction_id(&self) -> TxnId {
        self.transaction_count.fetch_add(1, SeqCst) + 1
    }

    pub fn allocate_process_id(&self) -> ProcessId {
        self.process_count.fetch_add(1, SeqCst) + 1
    }
}
