//! The compose target: the cluster of `docker-compose.yml`, which outlives the run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use super::engine::{Engine, convert_error};
use super::{Containers, HOST_SCRIPT, Host, KAFKA_SCRIPT, route_wire};
use crate::cluster::spec::{BROKER_PROPERTIES, TIMER_PROPERTIES};
use crate::cluster::{NODES, Spec};
use crate::wire::Wire;

const COMPOSE_FILE: &str = include_str!("../../../docker-compose.yml");
const PROJECT: &str = "ackaudit";
const DOWN_HINT: &str = "`docker compose -p ackaudit down --volumes` removes it, with its data";

/// What the brokers advertise for the wire. Binding these ports also locks the cluster.
const WIRE_PORTS: [u16; 3] = [19192, 19193, 19194];
const BIND_TIMEOUT: Duration = Duration::from_secs(1);

/// Starts the cluster if it is not running, and removes any fault that a killed run left on it.
pub(in crate::cluster) async fn join_compose(spec: &Spec) -> Result<(Containers, Wire)> {
    let wire = bind_wire().await.with_context(|| {
        format!(
            "another run is using the compose cluster, or something else listens on ports \
             {WIRE_PORTS:?}: wait for it, or use --target docker"
        )
    })?;
    let engine = Engine::connect().await?;
    let mut services = list_services(&engine).await?;
    if services.len() < 2 * NODES.len() {
        engine.ensure_image(&spec.image).await?;
        start_project(&spec.image).await?;
        services = list_services(&engine).await?;
    }
    let mut container = |service: String| {
        let container = services.remove(&service);
        container
            .with_context(|| format!("the compose cluster has no service {service}; {DOWN_HINT}"))
    };
    let (mut hosts, mut kafka_containers) = (Vec::new(), Vec::new());
    for node in NODES {
        let host = container(format!("host-{node}"))?;
        engine.api.start_container(&host, None).await.map_err(convert_error)?;
        hosts.push(Host::inspect(&engine, &host).await?);
        kafka_containers.push(container(format!("kafka-{node}"))?);
    }
    route_wire(&wire, &hosts)?;
    let containers = Containers::new(engine, hosts, kafka_containers, spec, None).await?;
    check_matches_spec(&containers, spec).await?;
    containers.remove_all_faults().await?;
    Ok((containers, wire))
}

/// Retries, because a wire that was just dropped releases its ports asynchronously.
async fn bind_wire() -> io::Result<Wire> {
    let deadline = Instant::now() + BIND_TIMEOUT;
    loop {
        match Wire::bind_at(WIRE_PORTS).await {
            Err(_) if Instant::now() < deadline => tokio::time::sleep(BIND_TIMEOUT / 50).await,
            result => return result,
        }
    }
}

/// The container of each service.
async fn list_services(engine: &Engine) -> Result<HashMap<String, String>> {
    let containers =
        engine.list_containers(&format!("com.docker.compose.project={PROJECT}")).await?;
    let named = containers.into_iter().filter_map(|container| {
        Some((container.labels?.remove("com.docker.compose.service")?, container.id?))
    });
    Ok(named.collect())
}

/// Histories record the image and settings of the spec, so the cluster must really have them.
async fn check_matches_spec(containers: &Containers, spec: &Spec) -> Result<()> {
    let config = containers.hosts[0].details.config.as_ref();
    let image = config.and_then(|config| config.image.as_deref()).unwrap_or_default();
    ensure!(
        image == spec.image,
        "the compose cluster runs {image}, not {}: pass --image {image}, or start afresh ({DOWN_HINT})",
        spec.image
    );
    let settings = containers.run_on_host(0, "cat /ackaudit/*.properties", &[]).await?;
    ensure!(
        java_properties::read(&settings[..])?
            == spec.broker_settings().settings.into_iter().collect(),
        "the compose cluster has other broker settings than this build of ackaudit; {DOWN_HINT}"
    );
    Ok(())
}

async fn start_project(image: &str) -> Result<()> {
    let directory = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .context("there is no home directory to keep the compose files in")?
        .join("ackaudit/compose");
    write_project(&directory).with_context(|| format!("cannot write {}", directory.display()))?;
    let output = find_compose_command()
        .await?
        .args(["--project-name", PROJECT, "--file", "docker-compose.yml"])
        .args(["up", "--detach", "--no-recreate"])
        .current_dir(&directory)
        .env("ACKAUDIT_IMAGE", image)
        .output()
        .await?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let cause = stderr.trim().lines().last().unwrap_or_default();
    ensure!(output.status.success(), "compose could not start the cluster: {cause}");
    Ok(())
}

/// Writes the compose file and what it mounts. The containers need them for as long as they exist.
fn write_project(directory: &Path) -> Result<()> {
    fs::create_dir_all(directory.join("docker"))?;
    for (name, text) in [
        ("docker-compose.yml", COMPOSE_FILE),
        ("docker/host.sh", HOST_SCRIPT),
        ("docker/kafka.sh", KAFKA_SCRIPT),
        ("docker/broker.properties", BROKER_PROPERTIES),
        ("docker/short-timers.properties", TIMER_PROPERTIES),
    ] {
        fs::write(directory.join(name), text)?;
    }
    Ok(())
}

/// Compose v2 comes as a plugin of `docker`, or as a program of its own.
async fn find_compose_command() -> Result<Command> {
    for (program, arguments) in [("docker", &["compose"][..]), ("docker-compose", &[])] {
        let command = || {
            let mut command = Command::new(program);
            command.args(arguments).stdin(Stdio::null()).kill_on_drop(true);
            command
        };
        if command().arg("version").output().await.is_ok_and(|output| output.status.success()) {
            return Ok(command());
        }
    }
    anyhow::bail!(
        "neither `docker compose` nor `docker-compose` is installed: install Compose v2, or use \
         --target docker, which needs neither"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::DEFAULT_IMAGE;

    #[test]
    fn the_compose_file_agrees_with_the_code() {
        for port in WIRE_PORTS {
            assert!(COMPOSE_FILE.contains(&format!("WIRE_PORT: {port}\n")));
        }
        assert!(COMPOSE_FILE.contains(&format!("\nname: {PROJECT}\n")));
        assert!(COMPOSE_FILE.contains(&format!("${{ACKAUDIT_IMAGE:-{DEFAULT_IMAGE}}}")));
    }
}
