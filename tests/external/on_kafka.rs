//! The external target on Apache Kafka, and on another implementation of its protocol.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::Value;

use crate::harness::{CONNECT, PASSWORD, RunOutput, TestDirectory, lock_cores, wait_until};
use crate::kafka::Operation::{Create, Delete, Describe, DescribeConfigs, Read, Write};
use crate::kafka::{KafkaCluster, ResourceType, get_variable};
use crate::verdicts::{assert_audit_uses_min_isr, assert_idempotence_prevents_duplicates};

/// More jobs overload brokers that share a small machine with the clients.
const CONSUMER_AND_TRANSACTION_TRIALS: &str = "--workload commit-after --workload commit-before \
    --workload orders-inventory --workload transform --nemesis crash-consumer \
    --nemesis crash-producer --nemesis zombie-producer --jobs 2";

fn start_shared_cluster(image: &str, broker_count: usize) -> KafkaCluster {
    let cluster = KafkaCluster::start(image, broker_count);
    cluster.allow_runs();
    cluster.inspector.create_foreign_resources();
    let output = cluster.directory.run_trials("--workload orders-inventory --nemesis none");
    output.assert_bad_input("needs the Describe operation on transactional id \"ackaudit-");
    cluster.allow(ResourceType::TransactionalId, "ackaudit-", &[Write]);
    cluster
}

/// A token that Kafka's default, unsecured validator accepts.
fn create_unsecured_token() -> String {
    let expiry = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() + 3600;
    let parts = [r#"{"alg":"none"}"#.to_owned(), format!(r#"{{"sub":"tester","exp":{expiry}}}"#)];
    parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part) + ".").concat()
}

#[test]
#[ignore = "needs Docker"]
fn kafka_accepts_each_mechanism_and_each_missing_acl_is_named() {
    const ONE_REPLICA: &str = "--set topic.replicas=1 --set topic.min.insync.replicas=1";
    let _cores = lock_cores();
    let cluster = KafkaCluster::start(&get_variable("ACKAUDIT_IMAGE"), 1);
    let directory = &cluster.directory;
    let connect = || directory.invoke(&format!("clean {CONNECT}"));
    cluster.write_config("SCRAM-SHA-512", "wrong-secret", "");
    connect().assert_bad_input("rejected the SASL SCRAM-SHA-512 user name or password");
    directory.write_file("token", &create_unsecured_token());
    for mechanism in ["PLAIN", "OAUTHBEARER", "SCRAM-SHA-256", "SCRAM-SHA-512"] {
        cluster.write_config(mechanism, PASSWORD, "sasl.oauthbearer.token.endpoint.url=file:token");
        connect().assert_exit_code(0);
    }

    let run = |workload: &str| {
        directory.run_trials(&format!("--workload {workload} --nemesis none {ONE_REPLICA}"))
    };
    run("acks-1").assert_bad_input("Metadata needs the Describe operation on topic \"ackaudit-");
    cluster.allow(ResourceType::Topic, "ackaudit-", &[Read, Write]);
    run("acks-1").assert_bad_input("needs the Delete operation on topics with the prefix");
    cluster.allow(ResourceType::Topic, "ackaudit-", &[Delete]);
    run("acks-1").assert_bad_input("CreateTopics needs the Create operation on topic \"ackaudit-");
    cluster.allow(ResourceType::Topic, "ackaudit-", &[Create]);
    run("commit-after").assert_bad_input("needs the Describe operation on group \"ackaudit-");
    assert_idempotence_prevents_duplicates(directory, ONE_REPLICA);
    cluster.inspector.assert_snapshot(&[].into());
}

fn collect_verdicts(output: RunOutput) -> BTreeMap<String, Value> {
    let trials = output.assert_exit_code(0).list_trials().into_iter();
    trials
        .map(|it| (format!("{} {}", it["workload"], it["nemesis"]), it["guarantees"].clone()))
        .collect()
}

#[test]
#[ignore = "needs Docker"]
fn nightly_five_brokers_give_the_docker_targets_verdicts_and_stay_unchanged() {
    let _cores = lock_cores();
    let cluster = start_shared_cluster(&get_variable("ACKAUDIT_IMAGE"), 5);
    let snapshot = cluster.inspector.take_snapshot();
    assert_idempotence_prevents_duplicates(&cluster.directory, "");
    let verdicts = collect_verdicts(cluster.directory.run_trials(CONSUMER_AND_TRANSACTION_TRIALS));
    cluster.inspector.assert_snapshot(&snapshot);
    cluster.directory.assert_not_saved(PASSWORD);
    drop(cluster);

    let on_docker =
        format!("run --json --seed 1 --target docker {CONSUMER_AND_TRANSACTION_TRIALS}");
    assert_eq!(verdicts, collect_verdicts(TestDirectory::new().invoke(&on_docker)));
}

#[test]
#[ignore = "needs Docker"]
fn nightly_observe_finds_the_losses_of_a_rolling_kill() {
    const BROKER_COUNT: usize = 3;
    let _cores = lock_cores();
    let cluster = KafkaCluster::start(&get_variable("ACKAUDIT_IMAGE"), BROKER_COUNT);
    cluster.allow_runs();
    let mut run = cluster.directory.spawn_trials(
        "--workload acks-0 --workload acks-all --set topic.partitions=3 --nemesis observe --duration 100s",
    );
    run.wait_for_message("Observing");
    for node in 1..=BROKER_COUNT {
        // A broker that hangs before it dies always has writes that it has not replicated.
        cluster.send_signal(node, "STOP");
        wait_until("a failover", || {
            let metadata = cluster.inspector.fetch_metadata(node % BROKER_COUNT);
            metadata.is_some_and(|it| it.brokers.len() < BROKER_COUNT)
        });
        cluster.send_signal(node, "KILL");
        cluster.start_node(node);
        wait_until("the broker to return", || cluster.inspector.is_healthy());
    }
    let output = run.wait().assert_exit_code(0);
    assert_eq!(output.get_status("acks-0", "at-least-once"), "broken");
    assert_eq!(output.get_status("acks-all", "at-least-once"), "held");
    cluster.inspector.assert_snapshot(&[].into());
}

#[test]
#[ignore = "needs Docker"]
fn nightly_an_audit_finds_the_loss_of_a_kafka_topic() {
    let _cores = lock_cores();
    let cluster = KafkaCluster::start(&get_variable("ACKAUDIT_IMAGE"), 3);
    cluster.inspector.create_topic("weak", 3, 1);
    cluster.inspector.create_topic("strong", 3, 2);
    for topic in ["weak", "strong"] {
        cluster.allow(ResourceType::Topic, topic, &[Describe, DescribeConfigs]);
    }
    cluster.allow(ResourceType::Cluster, "kafka-cluster", &[DescribeConfigs]);
    let snapshot = cluster.inspector.take_snapshot();
    assert_audit_uses_min_isr(&cluster.directory);
    cluster.inspector.assert_snapshot(&snapshot);
}

#[test]
#[ignore = "needs Docker"]
fn nightly_runs_on_kafka_3_9() {
    let _cores = lock_cores();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/kafka-image");
    let image = Command::new(script).arg("3.9.2").stderr(Stdio::inherit()).output().unwrap().stdout;
    let cluster = start_shared_cluster(String::from_utf8(image).unwrap().trim(), 3);
    let snapshot = cluster.inspector.take_snapshot();
    assert_idempotence_prevents_duplicates(&cluster.directory, "");
    cluster.directory.run_trials(CONSUMER_AND_TRANSACTION_TRIALS).assert_exit_code(0);
    cluster.inspector.assert_snapshot(&snapshot);
}

#[test]
#[ignore = "needs Go"]
fn nightly_runs_on_kfake() {
    let _cores = lock_cores();
    let mut command = Command::new("go");
    command
        .args(["run", "."])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/external/kfake"));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let addresses = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let directory = TestDirectory::new();
    directory.write_file("client.properties", &format!("bootstrap.servers={addresses}"));
    assert_idempotence_prevents_duplicates(&directory, "--workload commit-after");
    assert_eq!(directory.invoke(&format!("clean {CONNECT}")).stdout, "Nothing to remove.\n");
    server.wait().unwrap();
}
