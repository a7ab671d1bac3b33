//! Starts, restarts, signals and kills a service's instances, as a process supervisor would.

use std::net::Ipv4Addr;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use kafka_protocol::messages::ApiKey;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout};

use super::Service;
use super::commands::{add_file_variables, find_free_port};
use super::process::{ProcessTree, ShellCommand, TreeSignal};
use super::state::{InstanceStatus, ProcessStatus};
use super::variables;
use crate::context::{Phase, poll_until};
use crate::history::{Action, Event, Exit, ProcessId, Role};
use crate::wire::{Endpoint, Request};

/// How long the connections of a killed process tree may take to close.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);
/// How long the last requests of a process that has exited may take to be answered.
const LAST_RESPONSE_TIMEOUT: Duration = Duration::from_millis(200);
/// How long a process may take to exit after SIGTERM.
const GRACE_PERIOD: Duration = Duration::from_secs(10);
/// The least time between two starts of an instance that exits by itself.
const RESTART_BACKOFF: Duration = Duration::from_millis(250);
/// Exits after healing. Those during a fault are not limited, since a fault is a reason to exit.
const MAX_RESTARTS: u32 = 5;

/// One life of one instance. Its endpoint stays open until the trial ends.
pub struct ServiceProcess {
    pub id: ProcessId,
    pub instance: u32,
    pub http_port: u16,
    pub endpoint: Endpoint,
    tree: ProcessTree,
    /// Where its output begins in the trial's log.
    log_start: u64,
}

impl ServiceProcess {
    pub fn format_name(&self) -> String {
        format!("service-{}", self.instance)
    }
}

impl Service {
    /// Starts an instance with the next number, and returns that number.
    pub(super) fn add_instance(&self, status: InstanceStatus) -> u32 {
        let number = self.state.borrow().instances.len() as u32 + 1;
        self.state.send_modify(|state| _ = state.instances.insert(number, status));
        self.spawn_task(move |service| async move { service.supervise_instance(number).await });
        number
    }

    pub(super) fn get_process(&self, id: ProcessId) -> Arc<ServiceProcess> {
        self.processes.lock()[&id].clone()
    }

    pub(super) fn find_process(&self, request: &Request) -> Option<ProcessId> {
        self.endpoints.lock().get(&request.endpoint?).copied()
    }

    async fn supervise_instance(&self, number: u32) -> Result<()> {
        let http_port = find_free_port().await?;
        let mut restart_count = 0;
        loop {
            let launched = Instant::now();
            let process = self.launch_process(number, http_port).await?;
            let ending = self.wait_for_ending(&process).await;
            let exit_status = self.finish_process(&process, ending).await?;

            let instance_status = self.state.borrow().instances[&number];
            match (instance_status, exit_status) {
                (InstanceStatus::Failed | InstanceStatus::Retired, _) => return Ok(()),
                (_, None) => {}
                (InstanceStatus::Joining, Some(_)) => {
                    self.report_log(
                        process.log_start,
                        &format!("{} exited", process.format_name()),
                    );
                    self.state.send_modify(|state| {
                        _ = state.instances.insert(number, InstanceStatus::Failed)
                    });
                    return Ok(());
                }
                (InstanceStatus::Active, Some(status)) => {
                    restart_count += u32::from(self.context.has_reached(Phase::Healed));
                    if !self.may_have_met_fault(&self.state.borrow())
                        || restart_count > MAX_RESTARTS
                    {
                        self.report_log(
                            process.log_start,
                            &format!("{} exited", process.format_name()),
                        );
                        bail!("the service exited by itself ({status})");
                    }
                    sleep(RESTART_BACKOFF.saturating_sub(launched.elapsed())).await;
                }
            }
            if self.state.borrow().instances[&number] == InstanceStatus::Retired {
                return Ok(());
            }
        }
    }

    async fn launch_process(&self, instance: u32, http_port: u16) -> Result<Arc<ServiceProcess>> {
        let id = self.allocate_process_id();
        let endpoint = self
            .context
            .cluster()
            .wire()
            .open_endpoint()
            .await
            .context("cannot listen on loopback")?;
        let mut environment = self.environment.clone();
        environment.insert(variables::BOOTSTRAP.to_owned(), endpoint.format_bootstrap());
        environment.insert(variables::INSTANCE.to_owned(), instance.to_string());
        environment.insert(variables::PORT.to_owned(), http_port.to_string());
        for proxy in &self.proxies {
            let address = proxy.address.to_string();
            environment
                .extend(variables::list_dependency_variables(&proxy.dependency.name, &address));
        }
        add_file_variables(&self.definition, &mut environment);

        let name = format!("service-{instance}");
        self.context.record(Event::Start {
            process: id,
            name,
            role: Role::Application,
            transactional_id: None,
        });
        self.endpoints.lock().insert(endpoint.id(), id);
        let log_start = self.get_log_length();
        let tree = ProcessTree::spawn(ShellCommand {
            cleanup_command: self.definition.kill_command.as_deref(),
            environment: &environment,
            ..self.build_shell_command(&self.definition.command)
        })
        .await?;
        let process =
            Arc::new(ServiceProcess { id, instance, http_port, endpoint, tree, log_start });
        self.processes.lock().insert(id, process.clone());
        self.state.send_modify(|state| {
            let is_retired = state.instances[&instance] == InstanceStatus::Retired;
            state.processes.entry(id).or_default().instance = instance;
            if is_retired {
                state.advance_process(id, ProcessStatus::Killing);
            }
        });
        Ok(process)
    }

    /// Returns the exit status, or nothing if the process must be killed.
    async fn wait_for_ending(&self, process: &ServiceProcess) -> Option<ExitStatus> {
        let get_status = || self.state.borrow().processes[&process.id].status;
        let exit = async {
            let status = process.tree.wait_for_command().await;
            // A command may leave the service in the background, and SIGTERM ends a wrapper first.
            if status.success() || get_status() == ProcessStatus::Terminating {
                process.tree.wait_for_tree().await;
            }
            status
        };
        let open_port = async {
            if self.definition.has_http_input() {
                let address = (Ipv4Addr::LOCALHOST, process.http_port);
                poll_until(|| async move { TcpStream::connect(address).await.is_ok() }).await;
                self.state.send_modify(|state| state.mark_ready(process.id));
            }
            std::future::pending().await
        };
        tokio::select! {
            status = exit => Some(status),
            () = self.wait_until(|state| state.processes[&process.id].status == ProcessStatus::Killing) => None,
            never = open_port => never,
        }
    }

    /// Removes what is left of a process. Returns its exit status if nobody asked it to exit.
    async fn finish_process(
        &self,
        process: &ServiceProcess,
        exit_status: Option<ExitStatus>,
    ) -> Result<Option<ExitStatus>> {
        process.tree.kill().await;
        let is_closed = timeout(CLOSE_TIMEOUT, process.endpoint.wait_until_closed()).await.is_ok();
        let is_listening = self.definition.has_http_input()
            && TcpStream::connect((Ipv4Addr::LOCALHOST, process.http_port)).await.is_ok();
        if exit_status.is_some() {
            let is_brief = |request: &Request| {
                !matches!(request.api, ApiKey::Fetch | ApiKey::JoinGroup | ApiKey::SyncGroup)
            };
            let _ = timeout(LAST_RESPONSE_TIMEOUT, process.endpoint.wait_until_answered(is_brief))
                .await;
        }
        let is_gone = is_closed && !is_listening;
        let mut released = Ok(());
        if is_gone {
            process.endpoint.reset_connections().await;
            released = self.evict_dynamic_members(process.id).await;
        }

        let was_asked =
            self.state.borrow().processes[&process.id].status >= ProcessStatus::Terminating;
        let unexpected_status = exit_status.filter(|_| !was_asked);
        let how = match (exit_status, unexpected_status) {
            (None, _) => Exit::Killed,
            (_, None) => Exit::Closed,
            (_, Some(_)) => Exit::Failed,
        };
        let error = unexpected_status.map(|status| status.to_string());
        self.context.record(Event::Stop { process: process.id, how, error });
        if !is_gone {
            self.context.fail(self.describe_survivor());
        }
        self.state.send_modify(|state| {
            state.advance_process(process.id, ProcessStatus::Exited);
            state.traffic.unresolved_writes.clear();
        });
        ensure!(is_gone, self.describe_survivor());
        released.map(|()| unexpected_status)
    }

    fn describe_survivor(&self) -> String {
        let remedy = match self.definition.kill_command {
            Some(_) => "check `kill_command`",
            None => "give its service file a `kill_command`, such as `docker kill NAME`",
        };
        format!(
            "the service kept its connections open after its process tree was killed, so it runs \
             outside that tree and is still running; stop it, and {remedy}"
        )
    }

    /// Kills a process with SIGKILL. Requests of it that the wire holds are discarded.
    pub(super) async fn kill_process(&self, id: ProcessId, moment: &str) -> Result<()> {
        let name = self.get_process(id).format_name();
        self.record_fault(Action::Crash, Some(id), format!("{name} killed {moment}"));
        self.state.send_modify(|state| state.advance_process(id, ProcessStatus::Killing));
        self.context
            .wait_for("the killed service to exit", self.wait_until(|state| state.has_exited(id)))
            .await
    }

    pub(super) async fn send_sigterm(&self, id: ProcessId, moment: &str) {
        let process = self.get_process(id);
        self.record_fault(
            Action::Terminate,
            Some(id),
            format!("{} sent SIGTERM {moment}", process.format_name()),
        );
        self.state.send_modify(|state| state.advance_process(id, ProcessStatus::Terminating));
        process.tree.send_signal(TreeSignal::Terminate).await;
    }

    /// Waits for a process that was sent SIGTERM, and kills it after the grace period.
    pub(super) async fn wait_for_termination(&self, id: ProcessId) -> Result<()> {
        match timeout(GRACE_PERIOD, self.wait_until(|state| state.has_exited(id))).await {
            Ok(()) => Ok(()),
            Err(_) => {
                self.kill_process(id, &format!("{} s after SIGTERM", GRACE_PERIOD.as_secs())).await
            }
        }
    }

    /// Stops a process's requests on the wire and, if `sends_signal`, the process itself.
    pub(super) async fn freeze_process(&self, id: ProcessId, sends_signal: bool) {
        let process = self.get_process(id);
        process.endpoint.set_paused(true);
        if sends_signal {
            self.state.send_modify(|state| state.advance_process(id, ProcessStatus::Frozen));
            process.tree.send_signal(TreeSignal::Stop).await;
        }
    }

    pub(super) async fn resume_process(&self, id: ProcessId) {
        let process = self.get_process(id);
        let was_frozen = self.state.send_if_modified(|state| {
            let frozen =
                state.processes.get_mut(&id).filter(|it| it.status == ProcessStatus::Frozen);
            frozen.map(|process| process.status = ProcessStatus::Running).is_some()
        });
        if was_frozen {
            process.tree.send_signal(TreeSignal::Continue).await;
        }
        process.endpoint.set_paused(false);
    }

    /// Kills every process for good, and returns when all have exited.
    pub(super) async fn stop_instances(&self) {
        self.state.send_modify(|state| {
            state.instances.values_mut().for_each(|status| *status = InstanceStatus::Retired);
            for process in state.processes.values_mut() {
                process.status = process.status.max(ProcessStatus::Killing);
            }
        });
        self.wait_until(|state| state.processes.keys().all(|id| state.has_exited(*id))).await;
    }
}
