//! Finds containers, volumes and networks by their labels, and removes them.
//!
//! A run shows that it is alive by holding a loopback UDP port, which its labels name. The system
//! frees that port however the run ends, and anyone who can reach the run's brokers can test it:
//! unlike a process id, it means the same to other users and in other process namespaces.

use std::collections::{BTreeSet, HashMap};
use std::net::{Ipv4Addr, UdpSocket};
use std::sync::OnceLock;
use std::time::Duration;
use std::{fmt, io};

use anyhow::{Context, Result};
use futures_util::future::join_all;
use testcontainers::bollard::errors::Error;
use testcontainers::bollard::models::{Network, Volume};
use testcontainers::bollard::query_parameters::{
    ListNetworksOptionsBuilder, ListVolumesOptionsBuilder, RemoveContainerOptionsBuilder,
    RemoveVolumeOptions,
};
use tokio::sync::RwLock;
use tokio::time::{Instant, sleep};

use super::engine::{Engine, build_label_filter, convert_error, has_status};

pub(super) const CLUSTER_LABEL: &str = "ackaudit.cluster";
/// Holds the owner's port, a hyphen, and an id that tells it from earlier holders of that port.
const OWNER_LABEL: &str = "ackaudit.owner";

const REMOVAL_TIMEOUT: Duration = Duration::from_secs(20);
const REMOVAL_BACKOFF: Duration = Duration::from_millis(50);

/// Held for reading while containers are being made.
pub(super) static CREATION_LOCK: RwLock<()> = RwLock::const_new(());

static PROCESS_OWNER: OnceLock<Owner> = OnceLock::new();

struct Owner {
    label: String,
    _liveness_socket: UdpSocket,
}

impl Owner {
    fn new() -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        let label = format!("{}-{}", socket.local_addr()?.port(), uuid::Uuid::new_v4().simple());
        Ok(Self { label, _liveness_socket: socket })
    }
}

/// Whether the owner is known to have ended. A label that cannot be read is left alone.
fn has_exited(label: &str) -> bool {
    let port = label.split_once('-').and_then(|(port, _)| port.parse::<u16>().ok());
    port.is_some_and(|port| UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
}

/// The labels for everything in a cluster that this process makes.
pub(super) fn labels(cluster: &str) -> Result<HashMap<String, String>> {
    let candidate = Owner::new().context("cannot listen on loopback")?;
    let owner = PROCESS_OWNER.get_or_init(|| candidate);
    let labels = [(OWNER_LABEL, owner.label.as_str()), (CLUSTER_LABEL, cluster)];
    Ok(labels.map(|(name, value)| (name.to_owned(), value.to_owned())).into())
}

/// What [`clean`] removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cleaned {
    /// Each went with its volumes.
    pub containers: usize,
    pub networks: usize,
    /// Runs that are still going, and were left alone.
    pub live_runs: usize,
}

impl fmt::Display for Cleaned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |n: usize, noun| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
        match (self.containers, self.networks) {
            (0, 0) => write!(formatter, "Nothing to remove.")?,
            (containers, networks) => write!(
                formatter,
                "Removed {}, their volumes and {}.",
                count(containers, "container"),
                count(networks, "network")
            )?,
        }
        if self.live_runs > 0 {
            write!(formatter, " Left alone: {} still going.", count(self.live_runs, "run"))?;
        }
        Ok(())
    }
}

/// Removes all that this process made, half-started clusters too. It needs no engine if this
/// process never used one.
pub async fn clean_own() -> Result<()> {
    let Some(owner) = PROCESS_OWNER.get() else { return Ok(()) };
    let _creating = CREATION_LOCK.write().await;
    let removed = async {
        remove(&Engine::connect().await?, &format!("{OWNER_LABEL}={}", owner.label)).await
    };
    removed.await.map(drop).context("containers may be left; `ackaudit clean` removes them")
}

/// Removes what dead runs left. It touches neither a live run nor the compose cluster.
pub async fn clean() -> Result<Cleaned> {
    let engine = Engine::connect().await?;
    let containers =
        engine.list_containers(OWNER_LABEL).await?.into_iter().filter_map(|it| it.labels);
    let networks = networks(&engine, OWNER_LABEL).await?.into_iter().filter_map(|it| it.labels);
    let volumes = volumes(&engine, OWNER_LABEL).await?.into_iter().map(|it| it.labels);
    let labels = containers.chain(networks).chain(volumes);
    let owners: BTreeSet<String> = labels.filter_map(|mut it| it.remove(OWNER_LABEL)).collect();

    let mut total = Cleaned::default();
    for owner in owners {
        if has_exited(&owner) {
            let removed = remove(&engine, &format!("{OWNER_LABEL}={owner}")).await?;
            total.containers += removed.containers;
            total.networks += removed.networks;
        } else {
            total.live_runs += 1;
        }
    }
    Ok(total)
}

/// Removes everything that has a label.
pub(super) async fn remove(engine: &Engine, label: &str) -> Result<Cleaned> {
    let (api, containers) = (&engine.api, engine.list_containers(label).await?);
    // A volume goes with the last container that uses it, which must be the host that made it.
    let (kafka_containers, hosts): (Vec<_>, Vec<_>) = containers.iter().partition(|container| {
        let mode = container.host_config.as_ref().and_then(|it| it.network_mode.as_ref());
        mode.is_some_and(|mode| mode.starts_with("container:"))
    });
    for group in [kafka_containers, hosts] {
        let options = || Some(RemoveContainerOptionsBuilder::new().force(true).v(true).build());
        let mut removals = Vec::new();
        for id in group.iter().filter_map(|container| container.id.as_ref()) {
            removals.push(retry_removal(move || api.remove_container(id, options())));
        }
        join_all(removals).await.into_iter().collect::<Result<()>>()?;
    }
    for volume in volumes(engine, label).await? {
        retry_removal(|| api.remove_volume(&volume.name, None::<RemoveVolumeOptions>)).await?;
    }
    let networks = networks(engine, label).await?;
    for network in &networks {
        retry_removal(|| api.remove_network(network.id.as_deref().unwrap_or_default())).await?;
    }
    Ok(Cleaned { containers: containers.len(), networks: networks.len(), live_runs: 0 })
}

/// Repeats a removal for as long as it conflicts with another that is under way.
async fn retry_removal<F>(removal: impl Fn() -> F) -> Result<()>
where
    F: Future<Output = Result<(), Error>>,
{
    let deadline = Instant::now() + REMOVAL_TIMEOUT;
    loop {
        match removal().await {
            Err(error) if has_status(&error, 404) => return Ok(()),
            Err(error) if has_status(&error, 409) && Instant::now() < deadline => {}
            result => return result.map_err(convert_error),
        }
        sleep(REMOVAL_BACKOFF).await;
    }
}

async fn networks(engine: &Engine, label: &str) -> Result<Vec<Network>> {
    let options = ListNetworksOptionsBuilder::new().filters(&build_label_filter(label)).build();
    engine.api.list_networks(Some(options)).await.map_err(convert_error)
}

async fn volumes(engine: &Engine, label: &str) -> Result<Vec<Volume>> {
    let options = ListVolumesOptionsBuilder::new().filters(&build_label_filter(label)).build();
    Ok(engine
        .api
        .list_volumes(Some(options))
        .await
        .map_err(convert_error)?
        .volumes
        .unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_live_owner_nor_a_strange_label_has_ended() {
        let owner = Owner::new().unwrap();
        assert!(!has_exited(&owner.label));
        assert!(!has_exited("someone-else"));
    }

    #[test]
    fn the_summary_counts_what_was_removed_and_what_was_spared() {
        assert_eq!(Cleaned::default().to_string(), "Nothing to remove.");
        assert_eq!(
            Cleaned { containers: 8, networks: 1, live_runs: 1 }.to_string(),
            "Removed 8 containers, their volumes and 1 network. Left alone: 1 run still going."
        );
    }
}
