//! Every scripted nemesis against a workload that it must break or must not, on Apache Kafka and on
//! the embedded broker.
//!
//! Each test is one invocation, which runs every listed workload under every listed nemesis that
//! applies to it. Only the listed cases are asserted, because their faults force the outcome. The
//! other combinations can depend on a race, and the nightly catalogue covers them.

use std::collections::BTreeSet;
use std::process::Command;

use crate::{RunOutput, get_docker_options, get_variable, list_scripted_nemeses, run_trials};

/// A nemesis, a workload, a guarantee, and its expected status.
type Case = (&'static str, &'static str, &'static str, &'static str);

const ONE_IN_FLIGHT: &str = "idempotent-one-in-flight";
const NO_RETRIES: &str = "acks-1-no-retries";

/// It is the workloads' default, but only an explicit value selects crash-before-first-commit.
const EXPLICIT_OFFSET_RESET: &str = "--set consumer.auto.offset.reset=earliest";

const CLIENT_AND_NETWORK_CASES: &[Case] = &[
    ("none", "orders-inventory", "atomic", "held"),
    ("add-partitions", "keyed-order", "ordered", "broken"),
    ("crash-before-first-commit", "commit-after", "at-least-once", "held"),
    ("crash-consumer", "commit-after", "at-most-once", "broken"),
    ("crash-consumer", "commit-after", "at-least-once", "held"),
    ("crash-producer", "orders-inventory", "atomic", "held"),
    ("delay-end-txn", "orders-inventory", "atomic", "broken"),
    ("lose-ack", "acks-all", "at-most-once", "broken"),
    ("lose-ack", ONE_IN_FLIGHT, "exactly-once", "held"),
    ("lose-commit", "commit-after", "at-least-once", "held"),
    ("rebalance", "commit-after", "at-least-once", "held"),
    ("stall-consumer", "commit-after", "at-most-once", "broken"),
    ("stall-producer", "orders-inventory", "isolated", "held"),
    ("zombie-producer", "orders-inventory", "atomic", "held"),
    ("kill-coordinator", "commit-after", "at-least-once", "held"),
    ("lose-abort-marker", "orders-inventory", "isolated", "broken"),
    ("lose-commit-marker", "orders-inventory", "at-least-once", "broken"),
    ("lose-ack-then-refuse", ONE_IN_FLIGHT, "exactly-once", "held"),
    ("refuse-batch", "acks-all", "ordered", "broken"),
    ("refuse-batch", ONE_IN_FLIGHT, "ordered", "held"),
];

const REPLICATION_CASES: &[Case] = &[
    ("isolate-leader", "acks-1", "at-least-once", "broken"),
    ("isolate-leader", "acks-all", "at-least-once", "held"),
    ("kill-leader", "acks-all", "at-least-once", "held"),
    ("pause-leader", "acks-all", "at-least-once", "held"),
    ("pause-follower", "acks-all", "at-least-once", "held"),
    ("fail-back", "acks-all", "at-least-once", "held"),
    ("lose-ack-then-failover", "acks-all", "at-most-once", "broken"),
    ("lose-ack-then-failover", ONE_IN_FLIGHT, "exactly-once", "held"),
    ("restart-all", "acks-all", "at-least-once", "held"),
    ("elect-stale-replica", "acks-all", "at-least-once", "held"),
    ("elect-stale-replica", "acks-all-unclean", "at-least-once", "broken"),
    ("lose-last-replica", "acks-1", "at-least-once", "broken"),
    ("lose-last-replica", "acks-all", "at-least-once", "held"),
    ("lose-all-but-one", "acks-all", "at-least-once", "held"),
    ("power-loss", "acks-all", "at-least-once", "broken"),
];

const OPERATION_CASES: &[Case] = &[
    ("add-partitions", "auto-commit", "at-least-once", "broken"),
    ("delay-produce", NO_RETRIES, "ordered", "broken"),
    ("delay-produce", "idempotent", "ordered", "held"),
    ("expire-retention", "auto-commit", "at-least-once", "broken"),
    ("move-leader", NO_RETRIES, "ordered", "broken"),
    ("move-leader", "idempotent", "ordered", "held"),
    ("lose-ack-then-fence", NO_RETRIES, "at-most-once", "broken"),
    ("lose-ack-then-fence", ONE_IN_FLIGHT, "exactly-once", "held"),
    ("refuse-first-batch", "idempotent", "at-least-once", "broken"),
    ("refuse-first-batch", ONE_IN_FLIGHT, "exactly-once", "held"),
    ("reassign-partitions", NO_RETRIES, "at-least-once", "broken"),
    ("reassign-partitions", ONE_IN_FLIGHT, "exactly-once", "held"),
    ("rolling-restart", NO_RETRIES, "at-least-once", "broken"),
    ("rolling-restart", ONE_IN_FLIGHT, "exactly-once", "held"),
    ("slow-network", ONE_IN_FLIGHT, "exactly-once", "held"),
];

const UPGRADE_CASES: &[Case] = &[
    ("rolling-upgrade", "acks-1", "at-least-once", "broken"),
    ("rolling-upgrade", ONE_IN_FLIGHT, "exactly-once", "held"),
    ("rolling-upgrade", "commit-after", "at-least-once", "held"),
    ("rolling-upgrade", "orders-inventory", "atomic", "held"),
];

fn check_cases(cases: &[Case], options: &str) {
    check_cases_on_target(cases, &format!("{} {options}", get_docker_options()));
}

fn check_cases_on_target(cases: &[Case], options: &str) {
    let selections = cases.iter().flat_map(|(nemesis, workload, ..)| {
        [format!(" --nemesis {nemesis}"), format!(" --workload {workload}")]
    });
    let selections: String = selections.collect::<BTreeSet<_>>().into_iter().collect();
    let output = run_trials(&format!("{options}{selections}"));
    let mismatches = cases.iter().filter_map(|&(nemesis, workload, guarantee, expected)| {
        let trial = output.get_trial(workload, nemesis);
        (trial["guarantees"][guarantee] != expected)
            .then(|| format!("expected {guarantee} to be {expected} in {trial:#}\n"))
    });
    let mismatches: String = mismatches.collect();
    assert!(mismatches.is_empty(), "{mismatches}{}", output.stderr);
}

#[test]
fn every_scripted_nemesis_has_a_case() {
    let cases = CLIENT_AND_NETWORK_CASES.iter().chain(REPLICATION_CASES).chain(OPERATION_CASES);
    let covered: BTreeSet<String> = cases.map(|case| case.0.to_owned()).collect();
    assert_eq!(covered, list_scripted_nemeses());
}

#[test]
fn the_embedded_broker_has_the_same_outcomes() {
    check_cases_on_target(CLIENT_AND_NETWORK_CASES, EXPLICIT_OFFSET_RESET);
    check_cases_on_target(REPLICATION_CASES, "");
    check_cases_on_target(OPERATION_CASES, "");
}

#[test]
#[ignore = "needs Docker"]
fn client_and_network_faults_force_their_outcomes() {
    check_cases(CLIENT_AND_NETWORK_CASES, EXPLICIT_OFFSET_RESET);
}

#[test]
#[ignore = "needs Docker"]
fn replication_faults_force_their_outcomes() {
    check_cases(REPLICATION_CASES, "");
}

#[test]
#[ignore = "needs Docker"]
fn operations_force_their_outcomes() {
    check_cases(OPERATION_CASES, "");
}

#[test]
#[ignore = "needs Docker"]
fn nightly_a_rolling_upgrade_from_kafka_3_9_forces_its_outcomes() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/kafka-image");
    let image = RunOutput::capture(Command::new(script).arg("3.9.2"));
    assert_eq!(image.exit_code, 0, "{}", image.stderr);
    let (old, new) = (image.stdout.trim(), get_variable("ACKAUDIT_IMAGE"));
    let options = format!("--target docker --image {old} --upgrade-image {new}");
    check_cases_on_target(UPGRADE_CASES, &options);
}
