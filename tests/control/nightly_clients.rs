//! The admin clients of third-party libraries, and Kafka Connect, against the embedded broker.

use std::process::Command;

use crate::integrations::{get_repository_path, run_maven_tests, run_pytest};
use crate::server::{Server, run_command};

/// The programs delete records and topics, which must not count as lost.
fn run_with_broker(directory: &str, command: &mut Command) {
    let server = Server::start(&[]);
    command.current_dir(get_repository_path("tests/control/clients").join(directory));
    println!("{}", run_command(command.env("BOOTSTRAP_SERVERS", &server.bootstrap)));
    assert_eq!(server.get("/lost-writes")["count"], 0);
}

#[test]
#[ignore = "needs `.ci/integrations full`"]
fn spring_kafka_admin_and_kafka_connect_work() {
    run_maven_tests("clients/java");
}

#[test]
#[ignore = "needs `.ci/integrations full`"]
fn kafka_python_and_aiokafka_work() {
    run_pytest("clients/python", "integrations-wheel", |_| {});
}

#[test]
#[ignore = "needs `.ci/integrations full`"]
fn kafkajs_works() {
    run_with_broker("node", Command::new("node").arg("admin.js"));
}

#[test]
#[ignore = "needs `.ci/integrations full`"]
fn sarama_kafka_go_and_franz_go_work() {
    let binary = get_repository_path("target/ci/go-clients.test");
    run_with_broker("go", Command::new(binary).args(["-test.v", "-test.timeout=2m"]));
}
