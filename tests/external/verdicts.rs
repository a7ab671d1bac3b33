//! Verdicts from a cluster whose brokers the run does not control.

use std::time::Duration;

use kafka_protocol::messages::ApiKey;

use crate::harness::{CONNECT, PASSWORD, RunOutput, TestDirectory, lock_cores, wait_until};
use crate::mock::{MockCluster, MockOptions};

/// Asserts that a lost acknowledgement duplicates a record only without idempotence.
pub fn assert_idempotence_prevents_duplicates(
    directory: &TestDirectory,
    options: &str,
) -> RunOutput {
    let options = format!("--nemesis lose-ack --workload acks-all --workload idempotent {options}");
    let output = directory.run_trials(&options).assert_exit_code(0);
    assert_eq!(output.get_status("acks-all", "at-most-once"), "broken");
    assert_eq!(output.get_status("idempotent", "exactly-once"), "held");
    output
}

/// Audits a safe producer against the topics `weak` and `strong`, whose minimum ISRs are 1 and 2.
pub fn assert_audit_uses_min_isr(directory: &TestDirectory) {
    directory.write_file("producer.conf", "acks=all\nenable.idempotence=true\n");
    let audit = format!(
        "audit producer.conf --client librdkafka --side producer --require at-least-once \
         --nemesis lose-last-replica --seed 1 {CONNECT} --topic"
    );
    let stdout = directory.invoke(&format!("{audit} weak")).assert_exit_code(1).stdout;
    assert!(stdout.contains("min.insync.replicas=1 (from topic weak)"), "{stdout}");
    directory.invoke(&format!("{audit} strong")).assert_exit_code(0);
    directory.invoke(&format!("{audit} absent")).assert_bad_input("--topic absent");
}

#[test]
fn trials_run_through_tls_and_expiring_sasl_sessions_and_leave_no_trace() {
    let _cores = lock_cores();
    let session_lifetime = Some(Duration::from_secs(3));
    let cluster = MockCluster::start(MockOptions { session_lifetime, ..MockOptions::default() });
    cluster.inspector.create_foreign_resources();
    let snapshot = cluster.inspector.take_snapshot();
    let output =
        assert_idempotence_prevents_duplicates(&cluster.directory, "--workload transform -vvv");
    assert_eq!(output.get_status("transform", "exactly-once"), "held");

    // Nothing happens to the cluster, so nothing may hold.
    let idle = cluster.directory.run_trials("--workload acks-1 --nemesis observe --duration 3s");
    let trial = idle.assert_exit_code(3).list_trials().remove(0);
    assert!(trial["guarantees"].as_object().unwrap().values().all(|status| status != "held"));
    assert!(trial["reasons"][0].as_str().unwrap().contains("no leader of its partitions changed"));
    assert!(cluster.get_reauthentication_count() > 0);

    cluster.inspector.assert_snapshot(&snapshot);
    cluster.directory.assert_not_saved(PASSWORD);
    assert!(!output.stdout.contains(PASSWORD) && !output.stderr.contains(PASSWORD));
}

#[test]
fn at_least_once_is_unknown_unless_the_nemeses_are_named() {
    let (_cores, cluster) = (lock_cores(), MockCluster::start(MockOptions::default()));
    // The first of the default nemeses that applies is enough.
    let options = "--workload acks-1 --require at-least-once";
    let output =
        cluster.directory.run_trials(&format!("{options} --shard 1/99")).assert_exit_code(3);
    let trial = output.list_trials().remove(0);
    assert_eq!(trial["guarantees"]["at-least-once"], "unknown");
    assert_eq!(trial["guarantees"]["consistent"], "held");
    assert!(trial["coverage"]["not_run"].as_array().unwrap().contains(&"isolate-leader".into()));
    let history = trial["history"].as_str().unwrap();
    cluster.directory.invoke(&format!("check {history}")).assert_exit_code(3);

    let named = format!("run --target external {CONNECT} {options} --nemesis none");
    let stdout = cluster.directory.invoke(&named).assert_exit_code(0).stdout;
    assert!(stdout.contains("These verdicts cover only: none."), "{stdout}");
    for nemesis in ["isolate-leader", "move-leader", "chaos"] {
        let output = cluster.directory.run_trials(&format!("{options} --nemesis {nemesis}"));
        output.assert_bad_input("it needs control of the brokers");
    }
}

#[test]
#[ignore = "the failover must fit in the duration"]
fn nightly_observe_finds_what_a_failover_loses() {
    let (_cores, cluster) = (lock_cores(), MockCluster::start(MockOptions::default()));
    let mut run = cluster.directory.spawn_trials(
        "--workload acks-0 --workload acks-all --set topic.partitions=3 --nemesis observe --duration 5s",
    );
    run.wait_for_message("Observing");
    cluster.brokers.pause(3).unwrap();
    wait_until("a failover", || cluster.inspector.fetch_metadata(0).unwrap().brokers.len() == 2);
    cluster.brokers.kill(3).unwrap();
    cluster.brokers.restart(3).unwrap();
    let output = run.wait().assert_exit_code(0);
    assert_eq!(output.get_status("acks-0", "at-least-once"), "broken");
    assert_eq!(output.get_status("acks-all", "at-least-once"), "held");
}

#[test]
fn a_missing_api_makes_a_workload_not_supported() {
    let options = MockOptions { missing_api: Some(ApiKey::EndTxn), ..MockOptions::default() };
    let (_cores, cluster) = (lock_cores(), MockCluster::start(options));
    let output =
        cluster.directory.run_trials("--workload transform --workload acks-1 --nemesis none");
    let json = output.assert_exit_code(0).parse_json();
    assert_eq!(json["trials"].as_array().unwrap().len(), 1);
    assert_eq!(json["not_supported"][0]["workload"], "transform");
    assert_eq!(json["not_supported"][0]["reason"], "it lacks the EndTxn API");
}

#[test]
#[ignore = "slow"]
fn nightly_an_audit_reads_the_topics_settings_and_changes_nothing() {
    let (_cores, cluster) = (lock_cores(), MockCluster::start(MockOptions::default()));
    cluster.inspector.create_topic("weak", 3, 1);
    cluster.inspector.create_topic("strong", 3, 2);
    let snapshot = cluster.inspector.take_snapshot();
    assert_audit_uses_min_isr(&cluster.directory);
    cluster.inspector.assert_snapshot(&snapshot);
}

#[test]
#[ignore = "needs Python with confluent-kafka"]
fn nightly_a_service_meets_the_faults_that_need_no_control_of_brokers() {
    const SERVICE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/python/exactly-once.toml");
    let (_cores, cluster) = (lock_cores(), MockCluster::start(MockOptions::default()));
    cluster.inspector.create_foreign_resources();
    let snapshot = cluster.inspector.take_snapshot();
    let command = format!("test {SERVICE} --json --seed 1 --target external {CONNECT}");
    let trials = cluster.directory.invoke(&command).assert_exit_code(3).list_trials();
    assert!(trials.iter().any(|trial| trial["nemesis"] == "crash-consumer"));
    for trial in trials {
        assert_eq!(trial["guarantees"]["at-least-once"], "unknown", "{trial}");
        assert_eq!(trial["guarantees"]["at-most-once"], "held", "{trial}");
        assert!(trial["service"]["untested_nemeses"]["kill-leader"].is_string(), "{trial}");
    }
    cluster.inspector.assert_snapshot(&snapshot);
    cluster.directory.assert_not_saved(PASSWORD);
}
