//! A user's service as a system under test.
//!
//! The harness sees every request of the service, so it chooses the moment of each fault and
//! proves that the service was exposed to it. A [`Service`] lives for one trial. Its background
//! tasks supervise processes, send inputs and follow results, and all publish to one
//! [`ServiceState`], on which faults and stages wait.

mod commands;
mod definition;
mod dependency;
mod factory;
mod faults;
mod feeder;
mod file;
mod flow;
mod identifier;
mod instances;
mod layout;
mod ledger;
mod log;
mod process;
mod results;
mod stages;
mod state;
mod suite;
mod timers;
mod traffic;
mod variables;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::sync::{OnceCell, watch};
use tokio::task::JoinSet;
use tracing::Instrument;

pub use definition::{Definition, InputSource, MAX_INSTANCES};
pub use file::{DEFAULT_FILE, SCHEMA, TEMPLATE, load_file, parse_file, validate_topic_name};
pub use identifier::parse_store_rows;
pub use process::{SUPERVISOR_ARGUMENT, run_supervisor};
pub use suite::Suite;

use crate::catalogue::Nemesis;
use crate::cluster::RawProducer;
use crate::context::{Interceptor, TrialContext, watch_until};
use crate::history::{Action, Event, Partition, ProcessId, RecordId, ServiceEvent};
use crate::wire::{EndpointId, Watch};
use dependency::DependencyProxy;
use instances::ServiceProcess;
use layout::{INPUT_TOPIC, Layout};
use ledger::Ledger;
use process::ProcessTree;
use state::{Profile, ServiceState};
use variables::Variables;

/// What all trials of one service share.
struct SharedService {
    definition: Arc<Definition>,
    uses_real_timers: bool,
    /// Each trial sends at least this many inputs.
    min_input_count: u64,
    /// Ids never repeat between trials, so that trials can share a table.
    next_id: AtomicU64,
    profile: Mutex<Profile>,
}

impl SharedService {
    /// Returns the first of `count` consecutive ids.
    fn allocate_ids(&self, count: u64) -> RecordId {
        self.next_id.fetch_add(count, Ordering::Relaxed)
    }
}

struct Service {
    this: Weak<Self>,
    shared: Arc<SharedService>,
    definition: Arc<Definition>,
    nemesis: Arc<Nemesis>,
    context: Arc<TrialContext>,
    layout: Layout,
    /// The input partitions that the trial began with. HTTP input counts as one.
    partition_count: Partition,
    /// The environment of `setup`, `teardown` and `output.command`.
    environment: Variables,
    /// Receives the output of every command.
    log_path: PathBuf,
    proxies: Vec<DependencyProxy>,
    state: watch::Sender<ServiceState>,
    tasks: Mutex<JoinSet<()>>,

    processes: Mutex<BTreeMap<ProcessId, Arc<ServiceProcess>>>,
    endpoints: Arc<Mutex<BTreeMap<EndpointId, ProcessId>>>,
    last_process_id: AtomicU32,
    /// Holds whatever `setup` left running, and runs `teardown` when it is killed.
    setup_tree: OnceLock<ProcessTree>,
    _state_directory: TempDir,

    interceptor: Interceptor,
    topic_names: traffic::TopicNames,
    _wire_observer: Watch,
    holds: Mutex<faults::Holds>,

    producer: OnceCell<RawProducer>,
    send_turn: tokio::sync::Mutex<()>,
    first_aggregate_key: OnceLock<u64>,

    read_positions: tokio::sync::Mutex<results::ReadPositions>,
    store_turn: tokio::sync::Mutex<()>,
    /// The error of the latest `output.command`, and its standard error.
    store_error: Mutex<Option<(String, Vec<u8>)>>,
}

impl Service {
    async fn create(
        shared: Arc<SharedService>,
        nemesis: Arc<Nemesis>,
        context: Arc<TrialContext>,
    ) -> Result<Arc<Self>> {
        let definition = shared.definition.clone();
        let layout = Layout::new(&definition, &context.name);
        let state_directory = tempfile::Builder::new().prefix("ackaudit-state-").tempdir();
        let state_directory = state_directory.context("cannot create a temporary directory")?;
        let environment =
            commands::build_environment(&definition, &layout, &context, state_directory.path())
                .await?;
        let mut proxies = Vec::new();
        for dependency in &definition.dependencies {
            proxies.push(
                DependencyProxy::bind(dependency.clone())
                    .await
                    .context("cannot listen on loopback")?,
            );
        }
        let partition_count =
            context.topics[usize::from(INPUT_TOPIC)].log.as_ref().map_or(1, |log| log.partitions);
        let output = &definition.output;
        let ledger =
            Ledger::new(output.outputs_per_input, output.topic.is_some(), output.command.is_some());
        let window = shared.profile.lock().window.max(partition_count as usize);

        let endpoints: Arc<Mutex<BTreeMap<_, _>>> = Arc::default();
        let interceptor = Interceptor::new(context.clone(), {
            let endpoints = endpoints.clone();
            move |request| endpoints.lock().get(&request.endpoint?).copied()
        });
        Ok(Arc::new_cyclic(|this: &Weak<Self>| Self {
            _wire_observer: context.cluster().wire().observe({
                let this = this.clone();
                move |request, observation| {
                    this.upgrade().iter().for_each(|it| it.observe_request(request, observation))
                }
            }),
            this: this.clone(),
            log_path: context.get_path_beside_history("log"),
            shared,
            definition,
            nemesis,
            context,
            layout,
            partition_count,
            environment,
            proxies,
            state: watch::Sender::new(ServiceState::new(ledger, window)),
            tasks: Mutex::default(),
            processes: Mutex::default(),
            endpoints,
            last_process_id: AtomicU32::new(feeder::FEEDER_PROCESS),
            setup_tree: OnceLock::new(),
            _state_directory: state_directory,
            interceptor,
            topic_names: traffic::TopicNames::default(),
            holds: Mutex::default(),
            producer: OnceCell::new(),
            send_turn: tokio::sync::Mutex::default(),
            first_aggregate_key: OnceLock::new(),
            read_positions: tokio::sync::Mutex::default(),
            store_turn: tokio::sync::Mutex::default(),
            store_error: Mutex::default(),
        }))
    }

    /// Runs a task until the service is stopped. If it fails, so does the trial.
    fn spawn_task<F>(&self, create_task: impl FnOnce(Arc<Self>) -> F)
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let Some(this) = self.this.upgrade() else { return };
        let (task, context) = (create_task(this), self.context.clone());
        let mut tasks = self.tasks.lock();
        while tasks.try_join_next().is_some() {}
        let task = async move {
            if let Err(error) = task.await {
                context.fail(format!("{error:#}"));
            }
        };
        tasks.spawn(task.in_current_span());
    }

    fn allocate_process_id(&self) -> ProcessId {
        self.last_process_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Waits, without a timeout, until `condition` holds.
    async fn wait_until(&self, condition: impl Fn(&ServiceState) -> bool) {
        watch_until(&self.state, || condition(&self.state.borrow())).await;
    }

    /// Waits, without a timeout, until `find` returns a value.
    async fn wait_for_value<T>(&self, find: impl Fn(&ServiceState) -> Option<T>) -> T {
        let mut receiver = self.state.subscribe();
        loop {
            let value = find(&receiver.borrow_and_update());
            if let Some(value) = value {
                return value;
            }
            receiver.changed().await.expect("the sender is part of `self`");
        }
    }

    /// Notes that a fault begins.
    fn begin_fault(&self) {
        self.state.send_modify(|state| {
            state.has_met_fault = true;
            state.cancel_measurements();
        });
    }

    fn record_fault(&self, action: Action, process: Option<ProcessId>, detail: impl Into<String>) {
        self.begin_fault();
        self.context.record_fault(action, process, detail);
    }

    fn record_coverage(&self, is_tested: bool, detail: impl Into<String>) {
        self.context
            .record(Event::Service(ServiceEvent::Coverage { is_tested, detail: detail.into() }));
    }
}
