//! Every defect of the reference broker breaks a promise in a built-in trial that forces it.

use std::collections::BTreeSet;
use std::thread;

use serde_json::Value;

use crate::{FIXED_SEED, TestDirectory, count_anomalies, lock_cores, run_trials};

/// The defect, the workload, the nemesis with any further options, and the expected anomaly.
const CANARIES: &[(&str, &str, &str, &str)] = &[
    ("ack-before-replication", "acks-all", "isolate-leader", "lost-write"),
    ("ignore-min-isr", "acks-all", "lose-last-replica", "lost-write"),
    ("elect-outside-isr", "acks-all", "elect-stale-replica", "lost-write"),
    ("skip-truncation", "acks-all-no-retries", "fail-back", "lost-write"),
    ("read-past-high-watermark", "keyed-order", "isolate-leader", "nonmonotonic-poll"),
    // The defect depends on offsets, so the record count must not depend on timing.
    ("corrupt-value", "acks-all", "none --records 200", "corrupt"),
    ("skip-deduplication", "idempotent", "lose-ack", "duplicate"),
    ("skip-sequence-check", "idempotent", "refuse-batch", "lost-write"),
    ("forget-producer-state", "idempotent-one-in-flight", "lose-ack-then-failover", "duplicate"),
    (
        "lose-committed-offsets",
        "commit-before",
        "kill-coordinator --set consumer.auto.offset.reset=earliest",
        "reprocessed",
    ),
    ("commit-ahead", "commit-after", "crash-consumer", "unprocessed"),
    ("commit-aborted-offsets", "transform", "none", "unprocessed"),
    ("skip-fencing", "orders-inventory", "zombie-producer", "unfenced-commit"),
    ("read-past-stable-offset", "orders-inventory", "stall-producer", "aborted-read"),
    ("hide-aborts", "orders-inventory", "none", "aborted-read"),
    ("drop-marker", "orders-inventory", "none", "stuck-transaction"),
    ("flip-marker", "orders-inventory", "none", "torn-transaction"),
];

#[test]
fn every_listed_defect_has_a_canary() {
    let listed: Value =
        serde_json::from_str(&TestDirectory::new().invoke("list --json").stdout).unwrap();
    let listed =
        listed["defects"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    assert_eq!(listed.collect::<BTreeSet<_>>(), CANARIES.iter().map(|it| it.0).collect());
}

#[test]
fn every_defect_breaks_a_promise() {
    let _cores = lock_cores();
    // Each of these is one trial that mostly waits.
    thread::scope(|scope| {
        for (defect, workload, nemesis, anomaly) in CANARIES {
            let canary = move || {
                let options =
                    format!("--defect {defect} --workload {workload} --nemesis {nemesis}");
                let trial = TestDirectory::new()
                    .invoke(&format!("run --json {FIXED_SEED} {options}"))
                    .assert_exit_code(1)
                    .get_only_trial();
                assert!(count_anomalies(&trial, anomaly) > 0, "no {anomaly} in {trial:#}");
            };
            thread::Builder::new().name((*defect).to_owned()).spawn_scoped(scope, canary).unwrap();
        }
    });
}

/// With `auto.offset.reset=error`, no member can continue without a committed offset.
#[test]
#[ignore = "waits through several timeouts"]
fn nightly_an_application_that_cannot_continue_has_stalled() {
    let options =
        "--defect lose-committed-offsets --workload commit-before --nemesis kill-coordinator";
    let trial = run_trials(options).assert_exit_code(1).get_only_trial();
    assert!(count_anomalies(&trial, "stalled") > 0, "{trial:#}");
}
