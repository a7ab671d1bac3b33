//! A client for the Docker engine, with errors that name the remedy.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::{StreamExt, TryStreamExt};
use testcontainers::GenericImage;
use testcontainers::bollard::Docker;
use testcontainers::bollard::container::LogOutput;
use testcontainers::bollard::errors::Error;
use testcontainers::bollard::exec::StartExecResults;
use testcontainers::bollard::models::{ContainerInspectResponse, ContainerSummary, ExecConfig};
use testcontainers::bollard::query_parameters::{
    InspectImageOptions, ListContainersOptionsBuilder, LogsOptionsBuilder,
};
use testcontainers::core::ImageReference;
use testcontainers::core::client::docker_client_instance;
use testcontainers::runners::AsyncRunner;
use tokio::time::timeout;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const NO_ENGINE_MESSAGE: &str = "no Docker engine answers: start one, point DOCKER_HOST at one on this \
                         machine, or use --target embedded, which needs none";

#[derive(Clone)]
pub(super) struct Engine {
    pub api: Docker,
}

impl Engine {
    pub async fn connect() -> Result<Self> {
        let api =
            timeout(CONNECT_TIMEOUT, docker_client_instance()).await.context(NO_ENGINE_MESSAGE)?;
        // The error of testcontainers repeats its causes, so its own text is enough.
        Ok(Self { api: api.map_err(|error| anyhow!("{error}")).context(NO_ENGINE_MESSAGE)? })
    }

    pub async fn ensure_image(&self, image: &str) -> Result<()> {
        match self.api.inspect_image(image, None::<InspectImageOptions>).await {
            Err(error) if has_status(&error, 404) => {}
            found => return found.map(drop).map_err(convert_error),
        }
        eprintln!("Pulling {image}");
        let pulled = parse_image(image)?.pull_image().await;
        pulled.map(drop).map_err(|error| anyhow!("{error}")).with_context(|| {
            format!(
                "the image {image} is not here and cannot be pulled: check its name, or choose \
                 another with --image (.ci/kafka-image --build makes one without a registry)"
            )
        })
    }

    /// All containers, running or not, that have a label. It may be `NAME` or `NAME=VALUE`.
    pub async fn list_containers(&self, label: &str) -> Result<Vec<ContainerSummary>> {
        let options =
            ListContainersOptionsBuilder::new().all(true).filters(&build_label_filter(label));
        self.api.list_containers(Some(options.build())).await.map_err(convert_error)
    }

    pub async fn inspect(&self, container: &str) -> Result<ContainerInspectResponse> {
        self.api.inspect_container(container, None).await.map_err(convert_error)
    }

    /// Runs a shell script as root and returns its output. Arguments reach it as `$1` and so on,
    /// so that they stay text.
    pub async fn run_script(
        &self,
        container: &str,
        script: &str,
        arguments: &[String],
    ) -> Result<Vec<u8>> {
        let shell = ["sh", "-ec", script, "sh"].map(String::from);
        let config = ExecConfig {
            cmd: Some([&shell, arguments].concat()),
            user: Some("0".to_owned()),
            attach_stdout: Some(true),
            attach_stderr: Some(true),
            ..ExecConfig::default()
        };
        let exec = self.api.create_exec(container, config).await.map_err(convert_error)?.id;
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let started = self.api.start_exec(&exec, None).await.map_err(convert_error)?;
        if let StartExecResults::Attached { mut output, .. } = started {
            while let Some(chunk) = output.try_next().await.map_err(convert_error)? {
                match chunk {
                    LogOutput::StdErr { message } => stderr.extend(message),
                    other => stdout.extend(other.into_bytes()),
                }
            }
        }
        // The output can end a moment before the engine has the exit code.
        let code = loop {
            let state = self.api.inspect_exec(&exec).await.map_err(convert_error)?;
            if state.running != Some(true) {
                break state.exit_code;
            }
        };
        let stderr = String::from_utf8_lossy(&stderr);
        ensure!(code == Some(0), "`{script}` failed in a container: {}", stderr.trim());
        Ok(stdout)
    }

    /// The last few lines that a container wrote, without stack frames.
    pub async fn read_log_tail(&self, container: &str) -> String {
        const LINES: usize = 4;
        let options = LogsOptionsBuilder::new().stdout(true).stderr(true).tail("200").build();
        let chunks = self.api.logs(container, Some(options));
        let text: String =
            chunks.map(|it| it.map(|it| it.to_string()).unwrap_or_default()).collect().await;
        let lines: Vec<&str> =
            text.lines().filter(|line| !line.is_empty() && !line.starts_with('\t')).collect();
        lines[lines.len().saturating_sub(LINES)..].join("\n")
    }
}

pub(super) fn parse_image(image: &str) -> Result<GenericImage> {
    Ok(image.parse::<ImageReference>()?.into())
}

pub(super) fn build_label_filter(label: &str) -> HashMap<&str, Vec<&str>> {
    HashMap::from([("label", vec![label])])
}

pub(super) fn has_status(error: &Error, status: u16) -> bool {
    matches!(error, Error::DockerResponseServerError { status_code, .. } if *status_code == status)
}

/// Distinguishes an error response from an engine that does not respond.
pub(super) fn convert_error(error: Error) -> anyhow::Error {
    match error {
        Error::DockerResponseServerError { message, .. } => anyhow!("Docker refused: {message}"),
        other => anyhow!(
            "the Docker engine has stopped answering ({other}); when it is back, `ackaudit clean` \
             removes what this run left"
        ),
    }
}
