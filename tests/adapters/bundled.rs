//! The adapters in `adapters/`, built with the installed toolchains (see `.ci/adapters`).

use ackaudit::catalogue::{Entry, Nemesis};

use super::run_ackaudit;

const CLIENTS: [&str; 6] =
    ["kafka-go", "sarama", "franz-go", "kafkajs", "kafka-python", "aiokafka"];

#[test]
#[ignore = "needs Go, Node.js, Python and Java"]
fn every_adapter_conforms() {
    for client in CLIENTS.iter().chain(&["java"]) {
        let output = run_ackaudit(&format!("conformance --json --client {client}"));
        let checks = output.assert_exit_code(0).get_list("checks");
        let passed_count = checks.iter().filter(|check| check["outcome"] == "passed").count();
        assert!(passed_count >= 13, "{client} passed only {passed_count} checks");
    }
}

/// A lost acknowledgement repeats a record unless the producer is idempotent.
#[test]
#[ignore = "needs Go, Node.js and Python"]
fn every_adapter_shows_the_duplicate_of_a_retry() {
    let clients = CLIENTS.map(|client| format!("--client {client}")).join(" ");
    let words = format!("run --json --seed 1 --workload acks-all --nemesis lose-ack {clients}");
    let trials = run_ackaudit(&words).assert_exit_code(0).get_list("trials");
    assert_eq!(trials.len(), CLIENTS.len());
    for trial in trials {
        assert_eq!(trial["guarantees"]["at-least-once"], "held", "{trial}");
    }
}

fn run_matrix(target: &str) {
    let mut nemeses = Nemesis::built_in().unwrap();
    nemeses.retain(|nemesis| !nemesis.is_random() && !nemesis.needs_operator());
    let nemeses: String = nemeses.iter().map(|it| format!(" --nemesis {}", it.name)).collect();
    let failures = CLIENTS.iter().filter_map(|client| {
        let output = run_ackaudit(&format!("run --target {target} --client {client}{nemeses}"));
        (output.exit_code != 0).then(|| output.stderr + &output.stdout)
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
#[ignore = "needs Go, Node.js and Python"]
fn nightly_every_client_meets_its_expectations_on_the_embedded_broker() {
    run_matrix("embedded");
}

#[test]
#[ignore = "needs Docker, Go, Node.js and Python"]
fn nightly_every_client_meets_its_expectations_in_docker() {
    run_matrix("docker");
}

/// The defect is a race, which about one trial in three shows.
#[test]
#[ignore = "needs Go"]
fn nightly_a_sarama_release_fixed_a_lost_write() {
    let trials = "run --json --client sarama --workload idempotent-one-in-flight \
                  --nemesis lose-ack-then-failover --nemesis kill-leader --repeat 30 \
                  --set producer.retries=1 --set producer.batch.num.messages=1";
    let old = run_ackaudit(&format!("{trials} --client-version 1.61.0")).assert_exit_code(1);
    assert!(old.get_list("trials").iter().any(|it| it["anomalies"]["lost-write"].is_u64()));
    run_ackaudit(&format!("{trials} --client-version 1.61.1")).assert_exit_code(0);
}

#[test]
#[ignore = "needs Go and Node.js"]
fn nightly_the_deterministic_findings_reproduce() {
    for (options, anomaly) in [
        ("kafka-go --workload read-committed --nemesis none --require isolated", "aborted-read"),
        (
            "kafkajs --workload idempotent --nemesis lose-ack-then-failover \
             --set producer.retries=1 --require at-least-once",
            "lost-write",
        ),
    ] {
        let output = run_ackaudit(&format!("run --json --client {options}")).assert_exit_code(1);
        assert!(output.get_only_trial()["anomalies"][anomaly].is_u64(), "{}", output.stdout);
    }
}
