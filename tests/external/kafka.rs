//! Apache Kafka with SASL_SSL and ACLs, in one container whose ports are on loopback.

use std::net::{SocketAddr, TcpListener};
use std::process::Command;

use ackaudit::protocol::text;
use kafka_protocol::messages::create_acls_request::AclCreation;
use kafka_protocol::messages::{CreateAclsRequest, DescribeAclsRequest};

use crate::harness::{Inspector, PASSWORD, TestDirectory, wait_until};

/// The container exits by itself after this time, if the test process was killed.
const CONTAINER_LIFETIME_SECONDS: &str = "1800";

#[derive(Clone, Copy)]
pub enum ResourceType {
    Topic = 2,
    Group = 3,
    Cluster = 4,
    TransactionalId = 5,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Read = 3,
    Write = 4,
    Create = 5,
    Delete = 6,
    Alter = 7,
    Describe = 8,
    DescribeConfigs = 10,
    AlterConfigs = 11,
}

pub struct KafkaCluster {
    pub directory: TestDirectory,
    pub inspector: Inspector,
    container: String,
    bootstrap_port: u16,
}

pub fn get_variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("this test needs {name}; `.ci/run` sets it"))
}

fn run_docker(arguments: &[&str]) -> String {
    let output = Command::new("docker").args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

impl KafkaCluster {
    /// The user `tester` has no ACLs yet. `client.properties` logs in with SCRAM-SHA-512.
    pub fn start(image: &str, broker_count: usize) -> Self {
        let directory = TestDirectory::new();
        directory.write_file("kafka-node.sh", include_str!("kafka-node.sh"));
        let listeners = (0..broker_count * 2).map(|_| TcpListener::bind("127.0.0.1:0").unwrap());
        let listeners: Vec<_> = listeners.collect();
        let addresses: Vec<_> = listeners.into_iter().map(|it| it.local_addr().unwrap()).collect();
        let (secure, admin) = addresses.split_at(broker_count);
        let join_ports = |addresses: &[SocketAddr]| {
            addresses.iter().map(|it| it.port().to_string()).collect::<Vec<_>>().join(",")
        };
        let mut options: Vec<_> =
            addresses.iter().map(|it| format!("--publish={it}:{}", it.port())).collect();
        options.extend([
            format!("--volume={}:/secrets:ro", directory.path().display()),
            format!("--env=SECURE_PORTS={}", join_ports(secure)),
            format!("--env=ADMIN_PORTS={}", join_ports(admin)),
        ]);
        let mut arguments = vec!["run", "--detach", "--rm", "--init"];
        arguments.extend(options.iter().map(String::as_str));
        arguments.extend([image, "sleep", CONTAINER_LIFETIME_SECONDS]);
        let (container, inspector) = (run_docker(&arguments), Inspector(admin.to_vec()));
        let cluster = Self { directory, inspector, container, bootstrap_port: secure[0].port() };
        (0..=broker_count).for_each(|node| cluster.start_node(node));
        cluster.write_config("SCRAM-SHA-512", PASSWORD, "");
        wait_until("Kafka to start", || cluster.inspector.is_healthy());
        cluster
    }

    pub fn write_config(&self, mechanism: &str, password: &str, overrides: &str) {
        let config = format!(
            "bootstrap.servers=localhost:{}\nsecurity.protocol=SASL_SSL\nsasl.mechanism={mechanism}\n\
             sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \\\n  \
             username=\"tester\" password=\"{password}\";\n\
             ssl.truststore.location=ca.p12\nssl.truststore.password=store-secret\n{overrides}\n",
            self.bootstrap_port
        );
        self.directory.write_file("client.properties", &config);
    }

    pub fn start_node(&self, node: usize) {
        let node = node.to_string();
        run_docker(&["exec", "--detach", &self.container, "sh", "/secrets/kafka-node.sh", &node]);
    }

    pub fn send_signal(&self, node: usize, signal: &str) {
        let command = format!("kill -{signal} $(cat /tmp/pid-{node})");
        run_docker(&["exec", &self.container, "sh", "-c", &command]);
    }

    /// Allows `tester` the `operations` on the resources whose names start with `prefix`.
    pub fn allow(&self, resource_type: ResourceType, prefix: &str, operations: &[Operation]) {
        const ANY: i8 = 1;
        const LITERAL: i8 = 3;
        const PREFIXED: i8 = 4;
        const ALLOW: i8 = 3;
        let count_acls = |index| {
            let request = DescribeAclsRequest::default()
                .with_resource_type_filter(ANY)
                .with_resource_name_filter(None)
                .with_pattern_type_filter(ANY)
                .with_principal_filter(None)
                .with_host_filter(None)
                .with_operation(ANY)
                .with_permission_type(ANY);
            let resources = self.inspector.call(index, &request, 2).unwrap().resources;
            resources.iter().map(|resource| resource.acls.len()).sum::<usize>()
        };
        let expected_count = count_acls(0) + operations.len();
        let is_cluster = matches!(resource_type, ResourceType::Cluster);
        let creations = operations.iter().map(|operation| {
            AclCreation::default()
                .with_resource_type(resource_type as i8)
                .with_resource_name(text(prefix))
                .with_resource_pattern_type(if is_cluster { LITERAL } else { PREFIXED })
                .with_principal(text("User:tester"))
                .with_host(text("*"))
                .with_operation(*operation as i8)
                .with_permission_type(ALLOW)
        });
        let request = CreateAclsRequest::default().with_creations(creations.collect());
        self.inspector.call(0, &request, 2).unwrap();
        let indexes = 0..self.inspector.0.len();
        wait_until("the ACLs", || indexes.clone().all(|index| count_acls(index) == expected_count));
    }

    /// The ACLs that docs/your-cluster.md lists for a run without transactions.
    pub fn allow_runs(&self) {
        use Operation::{Alter, AlterConfigs, Create, Delete, Read, Write};
        let on_topics = [Create, Delete, Read, Write, Alter, AlterConfigs];
        self.allow(ResourceType::Topic, "ackaudit-", &on_topics);
        self.allow(ResourceType::Group, "ackaudit-", &[Read, Delete]);
    }
}

impl Drop for KafkaCluster {
    fn drop(&mut self) {
        let _ =
            Command::new("docker").args(["rm", "--force", "--volumes", &self.container]).output();
    }
}
