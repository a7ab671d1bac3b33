//! The options that name a team's own cluster, and what is read from it before any trial.

use std::path::PathBuf;
use std::sync::Arc;

use ackaudit_gateway::{ConnectionConfig, Property};
use anyhow::{Result, ensure};

use super::bad_input;
use crate::audit::{BrokerConfig, Source};
use crate::cluster::{ExternalSpec, Target, describe_cluster};
use crate::report::text::{list, plain};

const HEADING: &str = "Your own cluster";

#[derive(clap::Args)]
pub struct ConnectionOptions {
    /// The cluster's brokers, as HOST:PORT,... [default: bootstrap.servers in --command-config]
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    bootstrap_server: Option<String>,
    /// A Java or librdkafka properties file with the cluster's TLS and SASL settings
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    command_config: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ClusterOptions {
    #[command(flatten)]
    connection: ConnectionOptions,
    /// Read this topic's settings from the cluster, and run the trials with them
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    topic: Vec<String>,
    /// The most that the clients on the external target together produce [default: 1000000]
    #[arg(long, value_name = "N", help_heading = HEADING, value_parser = clap::value_parser!(u64).range(10_000..))]
    max_bytes_per_second: Option<u64>,
    /// Set by [`Self::connect`] for the external target.
    #[arg(skip)]
    pub external: Option<Arc<ExternalSpec>>,
    /// Set by [`Self::connect`] for `--topic`.
    #[arg(skip)]
    pub broker_config: Option<BrokerConfig>,
}

const DEFAULT_MAX_BYTES_PER_SECOND: u64 = 1_000_000;

impl ConnectionOptions {
    pub fn is_given(&self) -> bool {
        self.bootstrap_server.is_some() || self.command_config.is_some()
    }

    pub fn load_config(&self) -> Result<Arc<ConnectionConfig>> {
        let source = self.command_config.as_deref().map(Source::read).transpose()?;
        let properties = source.iter().flat_map(Source::entries).map(|entry| Property {
            key: entry.key.clone(),
            value: entry.value.clone(),
            location: entry.location.clone(),
        });
        let properties: Vec<_> = properties.collect();
        let config = ConnectionConfig::load(self.bootstrap_server.as_deref(), &properties);
        config.map(Arc::new).map_err(bad_input)
    }
}

impl ClusterOptions {
    /// Reads what `target` and `--topic` need from the cluster. It changes nothing there.
    pub async fn connect(&mut self, target: Target) -> Result<()> {
        self.try_connect(target == Target::External).await.map_err(bad_input)
    }

    async fn try_connect(&mut self, is_external: bool) -> Result<()> {
        ensure!(
            is_external || self.max_bytes_per_second.is_none(),
            "--max-bytes-per-second needs --target external"
        );
        if !is_external && self.topic.is_empty() {
            ensure!(
                !self.connection.is_given(),
                "--bootstrap-server and --command-config need --topic or --target external"
            );
            return Ok(());
        }
        let config = self.connection.load_config()?;
        let (cluster, topics) = describe_cluster(&config, &self.topic).await?;
        if !topics.is_empty() {
            let broker_config = BrokerConfig::from_cluster(&cluster, &topics)?;
            let settings = broker_config.topic.iter().chain(&broker_config.features);
            let settings = settings.map(|(key, setting)| format!("{key}={}", setting.value));
            eprintln!("{}", plain(&format!("From the cluster: {}", list(settings))));
            self.broker_config = Some(broker_config);
        }
        if is_external {
            let rate = self.max_bytes_per_second.unwrap_or(DEFAULT_MAX_BYTES_PER_SECOND);
            self.external = Some(Arc::new(ExternalSpec::prepare(config, cluster, rate).await?));
        }
        Ok(())
    }

    /// The options, without their `--`, that a rerun command must repeat.
    pub fn list_rerun_options(&self) -> Vec<(&'static str, String)> {
        let ConnectionOptions { bootstrap_server, command_config } = &self.connection;
        let single = [
            ("bootstrap-server", bootstrap_server.clone()),
            ("command-config", command_config.as_ref().map(|it| it.display().to_string())),
            ("max-bytes-per-second", self.max_bytes_per_second.map(|it| it.to_string())),
        ];
        let single = single.into_iter().filter_map(|(option, value)| Some((option, value?)));
        single.chain(self.topic.iter().map(|topic| ("topic", topic.clone()))).collect()
    }
}
