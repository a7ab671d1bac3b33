//! Injects faults into a workload's own clients.

mod crash;
mod group;
mod offset_reset;
mod transaction;

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::breakpoint::PausedInstance;
use super::instance::{Instance, Transition};
use super::state::WorkloadState;
use super::traffic_monitor::TrafficMonitor;
use crate::catalogue::{Checkpoint, ClientFault, Pattern, ServiceStep};
use crate::context::{Interceptor, TrialContext, WriteHold};
use crate::history::{Action, Decision};

pub(super) struct ClientFaultInjector {
    state: Arc<WorkloadState>,
    context: Arc<TrialContext>,
    interceptor: Interceptor,
    traffic_monitor: TrafficMonitor,
    write_hold: Mutex<Option<WriteHold>>,
    /// The producer that a `stop` step keeps paused.
    stopped_producer: Mutex<Option<PausedInstance>>,
}

impl ClientFaultInjector {
    pub fn new(state: Arc<WorkloadState>) -> Self {
        let interceptor = Interceptor::new(state.context.clone(), {
            let state = state.clone();
            move |request| state.setup.identify_process(request.client())
        });
        Self {
            context: state.context.clone(),
            interceptor,
            traffic_monitor: TrafficMonitor::start(&state),
            write_hold: Mutex::default(),
            stopped_producer: Mutex::default(),
            state,
        }
    }

    pub async fn inject(&self, fault: &ClientFault) -> Result<()> {
        match *fault {
            ClientFault::HoldWrites => {
                let hold = WriteHold::start(&self.interceptor, self.disable_batching()).await?;
                *self.write_hold.lock() = Some(hold);
            }
            ClientFault::LoseAckAndHold => {
                let hold =
                    WriteHold::start_after_lost_ack(&self.interceptor, self.disable_batching())
                        .await?;
                *self.write_hold.lock() = Some(hold);
            }
            ClientFault::RefuseWrites => {
                let mut hold = self.take_write_hold()?;
                hold.refuse(self.state.setup.settings.get_max_in_flight()).await?;
                *self.write_hold.lock() = Some(hold);
            }
            ClientFault::HoldFirstWrites => self.hold_first_writes().await?,
            ClientFault::FillPipeline => {
                let mut hold = self.take_write_hold()?;
                let setup = &self.state.setup;
                let must_pipeline = setup.library.get_client().is_primary();
                hold.fill_pipeline(setup.settings.get_max_in_flight(), must_pipeline).await?;
                *self.write_hold.lock() = Some(hold);
            }
            ClientFault::RedirectWrite => {
                let mut hold = self.take_write_hold()?;
                hold.redirect().await?;
                *self.write_hold.lock() = Some(hold);
            }
            ClientFault::WithholdAck => {
                let mut hold = self.take_write_hold()?;
                hold.withhold_ack().await?;
                *self.write_hold.lock() = Some(hold);
            }
            ClientFault::DelayProduce => self.interceptor.deliver_write_late().await?,
            ClientFault::ExpireRecords => self.expire_unread_records().await?,
            ClientFault::ReleaseWrites => {
                self.take_write_hold()?.release(|| self.enable_batching()).await?
            }
            ClientFault::DelayEndTxn { decision } => self.delay_end_txn(decision).await?,
            ClientFault::Crash { at } => self.crash(at).await?,
            ClientFault::StallConsumer => self.stall_consumer().await?,
            ClientFault::StallReader { count } => self.stall_reader(count).await?,
            ClientFault::StallProducer => self.stall_producer().await?,
            ClientFault::Stop { decision, then } => self.stop_producer(decision, then).await?,
            ClientFault::CarryOn => self.resume_stopped_producer(),
            ClientFault::Usurp => self.start_competing_producer().await?,
            ClientFault::Join => self.add_member().await?,
            ClientFault::Leave => self.remove_member().await?,
            ClientFault::AddPartitions { count } => self.add_partitions(count).await?,
            ClientFault::Service(ServiceStep::CrashBeforeFirstCommit) => {
                self.crash_before_first_commit().await?
            }
            ClientFault::Service(_) => anyhow::bail!("this step applies only to a service"),
        }
        Ok(())
    }

    /// Releases whatever earlier steps still hold.
    pub fn release(&self) {
        drop(self.write_hold.lock().take());
        drop(self.stopped_producer.lock().take());
        self.enable_batching();
        self.enable_aborts();
        self.state.get_all_instances().iter().for_each(|it| it.apply(Transition::Resume));
    }

    /// Closes the producer, and starts another whose writes are held from the first.
    async fn hold_first_writes(&self) -> Result<()> {
        let state = &self.state;
        for producer in state.get_main_instances() {
            self.record_fault(Action::Leave, &producer, "closes");
            producer.retire();
            state.wait_until("the producer to close", || producer.is_finished()).await?;
        }
        self.disable_batching();
        // Records would otherwise gather in the first batch while the producer connects.
        state.is_pipelining_disabled.store(true, SeqCst);
        let hold = WriteHold::start(&self.interceptor, false).await;
        state.start_instance(state.setup.get_main_kind());
        let mut hold = hold?;
        hold.wait_for_write().await?;
        state.is_pipelining_disabled.store(false, SeqCst);
        *self.write_hold.lock() = Some(hold);
        Ok(())
    }

    /// Makes a plain producer send one record in each request, and returns whether there is one.
    /// librdkafka counts records against its limit of five in flight, so larger batches would
    /// never fill a pipeline.
    fn disable_batching(&self) -> bool {
        let is_plain_producer = self.state.setup.pattern == Pattern::Produce;
        self.state.is_batching_disabled.store(is_plain_producer, SeqCst);
        is_plain_producer
    }

    fn enable_batching(&self) {
        self.state.is_batching_disabled.store(false, SeqCst);
        self.state.is_pipelining_disabled.store(false, SeqCst);
    }

    /// Keeps a loop that does not rewind from aborting, which would skip the very input that a
    /// crash makes it repeat.
    fn disable_aborts_without_rewind(&self) {
        self.state.are_aborts_disabled.store(!self.state.setup.application.rewind, SeqCst);
    }

    fn enable_aborts(&self) {
        self.state.are_aborts_disabled.store(false, SeqCst);
    }

    fn take_write_hold(&self) -> Result<WriteHold> {
        self.write_hold.lock().take().context("no writes are being held")
    }

    /// Pauses the first instance that reaches `checkpoint` and satisfies `condition`.
    async fn pause_at(
        &self,
        checkpoint: Checkpoint,
        condition: impl Fn(&PausedInstance) -> bool + Send + 'static,
    ) -> Result<PausedInstance> {
        let description = format!("the application to be {}", describe_checkpoint(checkpoint));
        Ok(self
            .context
            .wait_for(&description, self.state.breakpoints.set(checkpoint, condition))
            .await??)
    }

    /// Pauses an instance that has no open transaction, or intends to commit it.
    async fn pause_unless_aborting(&self, checkpoint: Checkpoint) -> Result<PausedInstance> {
        self.pause_at(checkpoint, |paused| !paused.intends(Decision::Abort)).await
    }

    /// Records a fault on `instance`, whose name begins the detail.
    fn record_fault(&self, action: Action, instance: &Instance, predicate: &str) {
        let detail = format!("{} {predicate}", instance.get_name());
        self.context.record_fault(action, Some(instance.get_process()), detail);
    }

    fn record_stall(&self, paused: &PausedInstance, activity: &str) {
        self.record_fault(Action::Stall, &paused.instance, &format!("stalls while {activity}"));
    }

    fn resume(&self, paused: PausedInstance) {
        self.record_fault(Action::Wake, &paused.instance, "carries on");
    }
}

fn describe_checkpoint(checkpoint: Checkpoint) -> &'static str {
    match checkpoint {
        Checkpoint::BeforeEffect => "about to handle a record",
        Checkpoint::AfterEffect => "just done with a record",
        Checkpoint::AfterBegin => "starting a transaction",
        Checkpoint::MidTransaction => "halfway through a transaction",
        Checkpoint::BeforeEnd => "about to commit",
    }
}
