//! Apache Kafka in containers. The Docker and compose targets differ only in who starts them.

mod clean;
mod compose;
mod disks;
mod docker;
mod engine;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::future::join_all;
use testcontainers::bollard::models::ContainerInspectResponse;
use testcontainers::bollard::query_parameters::StopContainerOptionsBuilder;

pub use clean::{Cleaned, clean, clean_own};
pub(super) use compose::join_compose;
pub(super) use disks::DiskMark;
pub(super) use docker::start_docker;

use super::operations::SHUTDOWN_TIMEOUT;
use super::{BROKERS, BrokerAddresses, NODES, RejectedSetting, Spec};
use crate::history::NodeId;
use crate::wire::Wire;
use engine::{Engine, convert_error};

const HOST_SCRIPT: &str = include_str!("../../../docker/host.sh");
const KAFKA_SCRIPT: &str = include_str!("../../../docker/kafka.sh");

/// The ports that `docker/kafka.sh` listens on.
const WIRE_LISTENER: u16 = 9092;
const DIRECT_LISTENER: u16 = 9093;

/// The exit code of a JVM that has run its shutdown hooks after SIGTERM.
const SIGTERM_EXIT_CODE: i64 = 143;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub(super) async fn ensure_image(image: &str) -> Result<()> {
    Engine::connect().await?.ensure_image(image).await
}

/// The container that owns a node's address, ports and disk.
struct Host {
    container: String,
    address: IpAddr,
    details: ContainerInspectResponse,
}

impl Host {
    async fn inspect(engine: &Engine, container: &str) -> Result<Self> {
        let details = engine.inspect(container).await?;
        let networks = details.network_settings.as_ref().and_then(|it| it.networks.as_ref());
        let address = networks.and_then(|it| it.values().next()?.ip_address.as_ref()?.parse().ok());
        match address {
            Some(address) => Ok(Self { container: container.to_owned(), address, details }),
            None => Err(anyhow!("a container stopped: {}", engine.read_log_tail(container).await)),
        }
    }

    /// Where on this machine one of the container's ports is published.
    fn get_published_address(&self, port: u16) -> Result<SocketAddr> {
        let ports = self.details.network_settings.as_ref().and_then(|it| it.ports.as_ref());
        let bindings = ports.and_then(|ports| ports.get(&format!("{port}/tcp"))?.as_ref());
        let published = bindings.and_then(|it| it.first()?.host_port.as_ref()?.parse().ok());
        let published: u16 = published.with_context(|| format!("port {port} is not published"))?;
        Ok((Ipv4Addr::LOCALHOST, published).into())
    }
}

fn get_listener_addresses(hosts: &[Host], listener: u16) -> Result<BrokerAddresses> {
    let get_address = |broker: NodeId| hosts[broker as usize].get_published_address(listener);
    BROKERS.into_iter().map(|broker| Ok((broker, get_address(broker)?))).collect()
}

/// Reads the version from the name of a jar in the running `container`, which is made of `image`.
async fn read_kafka_version(engine: &Engine, container: &str, image: &str) -> Result<String> {
    let jar =
        engine.run_script(container, "cd /opt/kafka/libs; echo kafka-clients-*.jar", &[]).await;
    let jar = jar.with_context(|| format!("{image} is not an image of Kafka"))?;
    let jar = String::from_utf8_lossy(&jar);
    Ok(jar.trim().trim_start_matches("kafka-clients-").trim_end_matches(".jar").to_owned())
}

/// Points the wire at the listeners that advertise it.
fn route_wire(wire: &Wire, hosts: &[Host]) -> Result<()> {
    wire.route(get_listener_addresses(hosts, WIRE_LISTENER)?.into_values());
    Ok(())
}

pub(super) struct Containers {
    engine: Engine,
    /// By node id.
    hosts: Vec<Host>,
    /// The containers that run Kafka, by node id.
    kafka_containers: Vec<String>,
    direct_addresses: BrokerAddresses,
    kafka_version: String,
    spec: Spec,
    /// When nodes were last killed, on the clock of record timestamps.
    killed_at_ms: AtomicI64,
    /// Absent for the compose cluster, which this process must not remove.
    owned: Option<docker::OwnedResources>,
}

impl Containers {
    async fn new(
        engine: Engine,
        hosts: Vec<Host>,
        kafka_containers: Vec<String>,
        spec: &Spec,
        owned: Option<docker::OwnedResources>,
    ) -> Result<Self> {
        Ok(Self {
            direct_addresses: get_listener_addresses(&hosts, DIRECT_LISTENER)?,
            kafka_version: read_kafka_version(&engine, &hosts[0].container, &spec.image).await?,
            spec: spec.clone(),
            killed_at_ms: AtomicI64::new(0),
            engine,
            hosts,
            kafka_containers,
            owned,
        })
    }

    pub fn get_direct_addresses(&self) -> BrokerAddresses {
        self.direct_addresses.clone()
    }

    pub fn kafka_version(&self) -> &str {
        &self.kafka_version
    }

    fn get_kafka_container(&self, node: NodeId) -> &str {
        &self.kafka_containers[node as usize]
    }

    async fn run_on_host(
        &self,
        node: NodeId,
        script: &str,
        arguments: &[String],
    ) -> Result<Vec<u8>> {
        self.engine.run_script(&self.hosts[node as usize].container, script, arguments).await
    }

    pub async fn pause(&self, nodes: &[NodeId]) -> Result<()> {
        run_on_each(nodes, "pause", |node| async move {
            self.engine
                .api
                .pause_container(self.get_kafka_container(node))
                .await
                .map_err(convert_error)
        })
        .await
    }

    pub async fn resume(&self, nodes: &[NodeId]) -> Result<()> {
        run_on_each(nodes, "resume", |node| async move {
            self.engine
                .api
                .unpause_container(self.get_kafka_container(node))
                .await
                .map_err(convert_error)
        })
        .await
    }

    pub async fn kill(&self, nodes: &[NodeId]) -> Result<()> {
        let now = SystemTime::UNIX_EPOCH.elapsed()?;
        self.killed_at_ms.store(now.as_millis() as i64, Ordering::Relaxed);
        run_on_each(nodes, "kill", |node| async move {
            // The engine answers a SIGKILL only once the container has exited.
            self.engine
                .api
                .kill_container(self.get_kafka_container(node), None)
                .await
                .map_err(convert_error)
        })
        .await
    }

    pub async fn shut_down(&self, nodes: &[NodeId]) -> Result<()> {
        run_on_each(nodes, "shut down", |node| async move {
            let container = self.get_kafka_container(node);
            let options = StopContainerOptionsBuilder::new()
                .signal("SIGTERM")
                .t(SHUTDOWN_TIMEOUT.as_secs() as i32);
            self.engine
                .api
                .stop_container(container, Some(options.build()))
                .await
                .map_err(convert_error)?;
            let state = self.engine.inspect(container).await?.state.unwrap_or_default();
            let code = state.exit_code.unwrap_or_default();
            ensure!(
                code == SIGTERM_EXIT_CODE,
                "it exited with code {code} instead of {SIGTERM_EXIT_CODE}"
            );
            Ok(())
        })
        .await
    }

    /// Replaces the stopped container of `node`, and returns the Kafka version of the new one.
    pub async fn upgrade(&self, node: NodeId) -> Result<String> {
        let (owned, image) = self
            .owned
            .as_ref()
            .zip(self.spec.upgrade_image.as_ref())
            .context("an upgrade needs --target docker and --upgrade-image")?;
        owned.replace_kafka(node, image, &self.hosts).await?;
        read_kafka_version(&self.engine, self.get_kafka_container(node), image).await
    }

    pub async fn restart(&self, nodes: &[NodeId]) -> Result<()> {
        run_on_each(nodes, "restart", |node| async move {
            self.engine
                .api
                .start_container(self.get_kafka_container(node), None)
                .await
                .map(drop)
                .map_err(convert_error)
        })
        .await
    }

    pub async fn cut(&self, links: &[(NodeId, NodeId)]) -> Result<()> {
        run_on_each(&NODES, "cut the links of", |node| async move {
            let peers: Vec<String> = NODES
                .into_iter()
                .filter(|&peer| links.contains(&(node, peer)) || links.contains(&(peer, node)))
                .map(|peer| self.hosts[peer as usize].address.to_string())
                .collect();
            if !peers.is_empty() {
                let script = r#"for peer; do ip route replace blackhole "$peer/32"; done"#;
                self.run_on_host(node, script, &peers).await?;
            }
            Ok(())
        })
        .await
    }

    pub async fn heal(&self) -> Result<()> {
        let script = r#"routes=$(ip route); echo "$routes" | while read -r kind peer rest; do
            if [ "$kind" = blackhole ]; then ip route del blackhole "$peer"; fi
        done"#;
        run_on_each(&NODES, "heal the links of", |node| async move {
            self.run_on_host(node, script, &[]).await.map(drop)
        })
        .await
    }

    /// Removes every fault that the engine reports, including those of earlier runs.
    async fn remove_all_faults(&self) -> Result<()> {
        self.heal().await?;
        run_on_each(&NODES, "restore", |node| async move {
            let state = self
                .engine
                .inspect(self.get_kafka_container(node))
                .await?
                .state
                .unwrap_or_default();
            if state.paused == Some(true) {
                self.resume(&[node]).await
            } else if state.running == Some(true) {
                Ok(())
            } else {
                self.restart(&[node]).await
            }
        })
        .await
    }

    /// Returns only when a node has exited or the engine does not respond, with the cause.
    pub async fn wait_for_failure(&self, is_starting: bool) -> anyhow::Error {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            for node in NODES {
                let state = match self.engine.inspect(self.get_kafka_container(node)).await {
                    Ok(details) => details.state.unwrap_or_default(),
                    Err(error) => return error,
                };
                if state.running == Some(true) {
                    continue;
                }
                let cause = self.engine.read_log_tail(self.get_kafka_container(node)).await;
                let code = state.exit_code.unwrap_or_default();
                let overridden = !(self.spec.broker.is_empty() && self.spec.features.is_empty());
                return if is_starting && overridden && code == 1 {
                    RejectedSetting { subject: "a broker or feature setting".into(), cause }.into()
                } else {
                    anyhow!("node {node} has exited with code {code}\n{cause}")
                };
            }
        }
    }

    pub async fn stop(&self) -> Result<()> {
        match &self.owned {
            Some(owned) => owned.remove(&self.engine).await,
            None => self.remove_all_faults().await,
        }
    }
}

/// Runs `action` on all `nodes` concurrently, and lets each finish even if another fails.
async fn run_on_each<F>(nodes: &[NodeId], verb: &str, action: impl Fn(NodeId) -> F) -> Result<()>
where
    F: Future<Output = Result<()>>,
{
    let actions: Vec<F> = nodes.iter().copied().map(action).collect();
    let results = nodes.iter().zip(join_all(actions).await);
    results
        .into_iter()
        .try_for_each(|(node, result)| result.context(format!("cannot {verb} node {node}")))
}
