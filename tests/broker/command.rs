//! The `ackaudit broker` command.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use ackaudit::broker::{Cluster, Config};
use ackaudit::protocol::Connection;
use kafka_protocol::messages::MetadataRequest;

/// `ackaudit broker`, killed when dropped.
pub struct BrokerProcess {
    child: Child,
    pub bootstrap: String,
}

impl BrokerProcess {
    pub fn start() -> Self {
        let mut child = build_command().stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        Self { child, bootstrap: first_line.unwrap().unwrap() }
    }
}

impl Drop for BrokerProcess {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn build_command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    command.arg("broker");
    command
}

#[tokio::test]
async fn the_command_prints_the_addresses_that_its_brokers_advertise() {
    let process = BrokerProcess::start();
    let first = process.bootstrap.split(',').next().unwrap().parse().unwrap();
    let mut connection = Connection::open(first).await.unwrap();
    let brokers = connection.call(&MetadataRequest::default(), 12).await.unwrap().brokers;
    let advertised: Vec<_> = brokers.iter().map(|it| format!("{}:{}", it.host, it.port)).collect();
    assert_eq!(advertised.join(","), process.bootstrap);
    assert!(first.ip().is_loopback());
}

#[tokio::test]
async fn the_command_names_a_port_in_use_or_a_setting_that_is_not_modelled() {
    let cluster = Cluster::start(Config::default()).await.unwrap();
    let port = cluster.addresses()[0].port().to_string();
    for (arguments, cause) in [
        (["--port", &port], format!("cannot listen on 127.0.0.1:{port}")),
        (["--set", "broker.log.dirs=/tmp"], "`log.dirs`".to_owned()),
    ] {
        let output = build_command().args(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(stderr.contains(&cause), "{stderr}");
        assert_eq!(output.status.code(), Some(2));
    }
}
