//! The Docker target: containers that this process starts with testcontainers, and removes.

use std::collections::HashMap;
use std::fmt::Write;
use std::net::Ipv4Addr;

use anyhow::{Context, Result};
use futures_util::future::join_all;
use parking_lot::Mutex;
use testcontainers::bollard::models::{
    Mount, MountType, MountVolumeOptions, NetworkCreateRequest, PortBinding,
};
use testcontainers::bollard::query_parameters::RemoveContainerOptions;
use testcontainers::runners::AsyncRunner;
use testcontainers::{ContainerAsync, ContainerRequest, GenericImage, ImageExt};

use super::clean::{self, CLUSTER_LABEL};
use super::engine::{Engine, convert_error, parse_image};
use super::{
    Containers, DIRECT_LISTENER, HOST_SCRIPT, Host, KAFKA_SCRIPT, WIRE_LISTENER, route_wire,
};
use crate::cluster::{CONTROLLER, NODES, Spec, Timers};
use crate::history::{NodeId, Settings};
use crate::wire::Wire;

/// The resources of one cluster. Dropping it removes the containers, but not the network.
pub(super) struct OwnedResources {
    launcher: Launcher,
    /// Kafka's containers come first, because a host's volume can only go after its last user.
    containers: Mutex<Vec<ContainerAsync<GenericImage>>>,
}

impl OwnedResources {
    pub async fn remove(&self, engine: &Engine) -> Result<()> {
        remove(engine, &self.launcher.name).await
    }

    /// Removes the stopped Kafka container of `node`, and starts one of `image` under its name.
    pub async fn replace_kafka(&self, node: NodeId, image: &str, hosts: &[Host]) -> Result<()> {
        let request = self.launcher.build_kafka(node, image, hosts)?;
        let name = self.launcher.get_container_name("kafka", node);
        let removal =
            self.launcher.engine.api.remove_container(&name, None::<RemoveContainerOptions>);
        removal.await.map_err(convert_error)?;
        // As in `start_docker`, the creation runs to its end even if the caller is cancelled.
        let creating = clean::CREATION_LOCK.read().await;
        let task = tokio::spawn(async move {
            let _creating = creating;
            start_container(request).await
        });
        let container = task.await??;
        self.containers.lock().insert(0, container);
        Ok(())
    }
}

async fn remove(engine: &Engine, cluster: &str) -> Result<()> {
    clean::remove(engine, &format!("{CLUSTER_LABEL}={cluster}")).await.map(drop)
}

pub(in crate::cluster) async fn start_docker(spec: &Spec) -> Result<(Containers, Wire)> {
    let engine = Engine::connect().await?;
    engine.ensure_image(&spec.image).await?;
    let wire = Wire::bind_at(spec.list_wire_ports()).await.context("cannot listen on loopback")?;
    let name = format!("ackaudit-{}", &uuid::Uuid::new_v4().simple().to_string()[..12]);
    let launch = Launcher { labels: clean::labels(&name)?, spec: spec.clone(), name, engine, wire };

    // The engine completes a request that its caller gave up on. So this runs to its end even if
    // the caller is cancelled, and `clean_own` waits for it.
    let creating = clean::CREATION_LOCK.read().await;
    let task = tokio::spawn(async move {
        let started = launch.start().await;
        if started.is_err() {
            // The startup error is more useful, and `clean_own` tries again.
            let _ = remove(&launch.engine, &launch.name).await;
        }
        drop(creating);
        Ok((started?, launch.wire))
    });
    task.await?
}

#[derive(Clone)]
struct Launcher {
    engine: Engine,
    spec: Spec,
    wire: Wire,
    /// Of the cluster and its network.
    name: String,
    labels: HashMap<String, String>,
}

impl Launcher {
    async fn start(&self) -> Result<Containers> {
        let network = NetworkCreateRequest {
            name: self.name.clone(),
            labels: Some(self.labels.clone()),
            ..NetworkCreateRequest::default()
        };
        self.engine.api.create_network(network).await.map_err(convert_error)?;

        let host_containers = start_all(|node| self.build_host(node)).await?;
        let mut hosts = Vec::new();
        for container in &host_containers {
            hosts.push(Host::inspect(&self.engine, container.id()).await?);
        }
        route_wire(&self.wire, &hosts)?;

        let mut containers =
            start_all(|node| self.build_kafka(node, &self.spec.image, &hosts)).await?;
        let kafka_containers = NODES.map(|node| self.get_container_name("kafka", node)).into();
        containers.extend(host_containers);
        let owned = OwnedResources { launcher: self.clone(), containers: Mutex::new(containers) };
        Containers::new(self.engine.clone(), hosts, kafka_containers, &self.spec, Some(owned)).await
    }

    fn get_container_name(&self, role: &str, node: NodeId) -> String {
        format!("{}-{role}-{node}", self.name)
    }

    fn build_container(
        &self,
        role: &str,
        node: NodeId,
        image: &str,
        script: &str,
    ) -> Result<Request> {
        Ok(parse_image(image)?
            .with_entrypoint("sh")
            .with_cmd(["-c", script])
            .with_container_name(self.get_container_name(role, node))
            .with_labels(self.labels.clone()))
    }

    fn build_host(&self, node: NodeId) -> Result<Request> {
        let listeners =
            if node == CONTROLLER { &[][..] } else { &[WIRE_LISTENER, DIRECT_LISTENER] };
        let mut request = self.build_container("host", node, &self.spec.image, HOST_SCRIPT)?;
        for &listener in listeners {
            request = request.with_mapped_port(0, listener.into());
        }
        let labels = Some(self.labels.clone());
        let disk = Mount {
            typ: Some(MountType::VOLUME),
            target: Some("/data".to_owned()),
            volume_options: Some(MountVolumeOptions { labels, ..MountVolumeOptions::default() }),
            ..Mount::default()
        };
        let request = request.with_user("0").with_cap_add("NET_ADMIN").with_network(&self.name);
        Ok(request.with_host_config_modifier(move |config| {
            config.mounts = Some(vec![disk.clone()]);
            // Left alone, testcontainers publishes ports on every interface.
            config.publish_all_ports = Some(false);
            for bindings in config.port_bindings.iter_mut().flat_map(HashMap::values_mut) {
                let host_ip = Some(Ipv4Addr::LOCALHOST.to_string());
                *bindings = Some(vec![PortBinding { host_ip, host_port: None }]);
            }
        }))
    }

    fn build_kafka(&self, node: NodeId, image: &str, hosts: &[Host]) -> Result<Request> {
        let host = &hosts[node as usize];
        let features = self.spec.features.iter().map(|(name, level)| format!("{name}={level}"));
        let jvm = match self.spec.timers {
            Timers::Short => "quick",
            Timers::Ordinary => "ordinary",
        };
        let mut request = self
            .build_container("kafka", node, image, KAFKA_SCRIPT)?
            .with_network(format!("container:{}", host.container))
            .with_env_var("NODE", node.to_string())
            .with_env_var("ADDRESS", host.address.to_string())
            .with_env_var("CONTROLLER", hosts[CONTROLLER as usize].address.to_string())
            .with_env_var("SETTINGS", format_properties(&self.spec.broker_settings().settings))
            .with_env_var("FEATURES", features.collect::<Vec<_>>().join(" "))
            .with_env_var("JVM", jvm);
        if node != CONTROLLER {
            let wire = self.wire.addresses()[node as usize - 1];
            request = request.with_env_var("WIRE_PORT", wire.port().to_string()).with_env_var(
                "DIRECT_PORT",
                host.get_published_address(DIRECT_LISTENER)?.port().to_string(),
            );
        }
        let host = host.container.clone();
        Ok(request.with_host_config_modifier(move |config| {
            config.volumes_from = Some(vec![host.clone()])
        }))
    }
}

type Request = ContainerRequest<GenericImage>;

/// Starts a container for each node, and lets every start end even if one fails.
async fn start_all(
    request: impl Fn(NodeId) -> Result<Request>,
) -> Result<Vec<ContainerAsync<GenericImage>>> {
    let requests = NODES.into_iter().map(request).collect::<Result<Vec<_>>>()?;
    let starts: Vec<_> = requests.into_iter().map(start_container).collect();
    join_all(starts).await.into_iter().collect()
}

async fn start_container(request: Request) -> Result<ContainerAsync<GenericImage>> {
    request
        .start()
        .await
        .map_err(|error| anyhow::anyhow!("{error}"))
        .context("cannot start a container")
}

/// The text of a properties file, in ASCII, that Java reads back as exactly these settings.
fn format_properties(settings: &Settings) -> String {
    let escape = |text: &str| {
        text.encode_utf16().fold(String::new(), |mut escaped, unit| {
            match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii_alphanumeric() || b".,-_".contains(&byte) => {
                    escaped.push(byte.into());
                }
                _ => write!(escaped, "\\u{unit:04x}").expect("a string takes any text"),
            }
            escaped
        })
    };
    settings.iter().map(|(key, value)| format!("{}={}\n", escape(key), escape(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_setting_stays_one_setting() {
        let special_cases = [("a.b", "1\nlog.dirs=/"), ("#c =d", " $(e) `f` \\"), ("g", "é\0")];
        let settings = Settings::from(special_cases.map(|(key, value)| (key.into(), value.into())));
        let read = java_properties::read(format_properties(&settings).as_bytes()).unwrap();
        assert_eq!(read.into_iter().collect::<Settings>(), settings);
    }
}
