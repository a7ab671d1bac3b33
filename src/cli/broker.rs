//! `ackaudit broker`: a cluster on its own, for anyone's tests.

use std::future::pending;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::{getppid, setsid};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;

use super::{bad_input, print};
use crate::broker::{self, Config, Defect};
use crate::cluster::{self, Cluster, DEFAULT_IMAGE, Spec, Target};
use crate::control;

const PARENT_POLL_INTERVAL: Duration = Duration::from_millis(200);
/// The settings of [`Config::for_tests`] that Kafka gets too. It keeps the timers of trials.
const TOPIC_DEFAULTS: [&str; 2] = ["default.replication.factor", "min.insync.replicas"];

#[derive(clap::Args)]
pub struct Args {
    /// The port of broker 1, which brokers 2 and 3 follow [default: any free ports]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=65533))]
    port: Option<u16>,
    /// Serve the control API on this loopback port, and print its URL; 0 is any free port
    #[arg(long, value_name = "N")]
    control_port: Option<u16>,
    /// Where the brokers run
    #[arg(long, value_enum, default_value_t)]
    target: Target,
    /// The Kafka image for the docker target
    #[arg(long, env = "ACKAUDIT_IMAGE", default_value = DEFAULT_IMAGE)]
    image: String,
    /// Change a broker setting or a feature level, as in broker.num.partitions=3
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Switch on a deliberate bug; `ackaudit list` shows them
    #[arg(long, value_name = "NAME")]
    defect: Option<Defect>,
    /// Stop when standard input closes or the parent process exits
    #[arg(long)]
    stop_with_parent: bool,
}

/// Serves until it is interrupted or terminated.
pub async fn run(args: Args) -> Result<()> {
    let config = build_config(&args).map_err(bad_input)?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let result = tokio::select! {
        biased;
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
        () = wait_for_parent_exit(), if args.stop_with_parent => Ok(()),
        result = serve(&args, config) => result,
    };
    let cleanup = cluster::clean_own().await;
    result.and(cleanup)
}

/// Returns only with an error.
async fn serve(args: &Args, config: Config) -> Result<()> {
    if args.control_port.is_none() && args.target == Target::Embedded {
        let brokers = broker::Cluster::start(config).await.map_err(bad_input)?;
        announce(&[brokers.bootstrap()])?;
        return pending().await;
    }
    let spec = build_spec(args, config).map_err(bad_input)?;
    let listener = match args.control_port {
        Some(port) => Some(bind_control_port(port).await.map_err(bad_input)?),
        None => None,
    };
    let cluster = Arc::new(Cluster::start(&spec).await.map_err(|error| {
        let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if kind == Some(io::ErrorKind::AddrInUse) { bad_input(error) } else { error }
    })?);
    // Dropping containers here would block. `clean_own` removes them.
    std::mem::forget(cluster.clone());
    let Some(listener) = listener else {
        announce(&[cluster.bootstrap()])?;
        return pending().await;
    };
    let lines = [cluster.bootstrap(), format!("http://{}", listener.local_addr()?)];
    match control::serve(listener, cluster, args.target, || announce(&lines)).await? {}
}

async fn bind_control_port(port: u16) -> Result<TcpListener> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    listener.with_context(|| format!("cannot listen on 127.0.0.1:{port}"))
}

fn announce(lines: &[String]) -> io::Result<()> {
    print(&(lines.join("\n") + "\n"))?;
    eprintln!("Three brokers are up. Ctrl-C stops them, and discards their data.");
    Ok(())
}

/// Standard input can outlive the parent in a process that it forked, so both are watched.
async fn wait_for_parent_exit() {
    // In its own session, this process survives a SIGKILL to the parent's process group, and can
    // remove its containers. The call fails only if the process already leads a group.
    let _ = setsid();
    let parent = getppid();
    let (sender, stdin_closed) = oneshot::channel();
    std::thread::spawn(move || sender.send(io::copy(&mut io::stdin(), &mut io::sink())));
    let parent_exited = async {
        while getppid() == parent {
            tokio::time::sleep(PARENT_POLL_INTERVAL).await;
        }
    };
    tokio::select! {
        _ = stdin_closed => {}
        () = parent_exited => {}
    }
}

fn build_config(args: &Args) -> Result<Config> {
    let mut config = Config { first_port: args.port, defect: args.defect, ..Config::for_tests() };
    match args.target {
        Target::Embedded => {}
        Target::Docker => config.settings.retain(|key, _| TOPIC_DEFAULTS.contains(&key.as_str())),
        other => bail!("--target must be embedded or docker, not {other}"),
    }
    for setting in &args.set {
        let scoped =
            setting.split_once('=').and_then(|(key, value)| Some((key.split_once('.')?, value)));
        match scoped {
            Some((("broker", name), value)) => config.settings.insert(name.into(), value.into()),
            Some((("feature", name), value)) => config.features.insert(name.into(), value.into()),
            _ => bail!("--set takes broker.NAME=VALUE or feature.NAME=LEVEL, not {setting:?}"),
        };
    }
    Ok(config)
}

fn build_spec(args: &Args, config: Config) -> Result<Spec> {
    let Config { mut settings, features, defect, first_port, .. } = config;
    // A spec reserves these, and sets them to 1 itself.
    for key in ["offsets.topic.num.partitions", "transaction.state.log.num.partitions"] {
        settings.retain(|name, value| name != key || value != "1");
    }
    settings.entry("auto.create.topics.enable".into()).or_insert("true".into());
    let (target, image) = (args.target, args.image.clone());
    let spec =
        Spec { target, image, broker: settings, features, defect, first_port, ..Spec::default() };
    spec.validate()?;
    Ok(spec)
}
