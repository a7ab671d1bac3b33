//! The embedded broker gives the verdicts of Kafka, under both group protocols.

use std::fs;

use serde_json::Value;

use crate::{TestDirectory, count_anomalies, get_docker_options, get_variable, run_trials};

/// How many more times a cell runs on Kafka before a break counts as one of every run.
const CONFIRMATION_COUNT: usize = 3;

/// Runs `kafka_options` and `selection` as the reference for an embedded run of `selection`.
/// Returns each headline verdict that is held there, and that every reference run breaks.
fn list_missed_headlines(kafka_options: &str, selection: &str) -> Vec<String> {
    let directory = TestDirectory::new();
    for options in [kafka_options, ""] {
        let output = directory.run_trials(&format!("--out runs {options} {selection}"));
        assert!(!output.get_trials().is_empty(), "{}", output.stderr);
    }
    directory.invoke("report runs --out site").assert_exit_code(0);
    let results = fs::read(directory.path().join("site/results.json")).unwrap();
    let results: Value = serde_json::from_slice(&results).unwrap();
    let candidates = results["agreement"][0]["fidelity"]["missed_headlines"].as_array();

    let mut confirmed = Vec::new();
    for candidate in candidates.expect("the report compares the two targets") {
        let [workload, guarantee] =
            ["workload", "guarantee"].map(|it| candidate[it].as_str().unwrap());
        for nemesis in candidate["nemeses"].as_array().unwrap().iter().filter_map(Value::as_str) {
            let cell = format!("--workload {workload} --nemesis {nemesis}");
            let options = format!("{kafka_options} {cell} --seed 2 --repeat {CONFIRMATION_COUNT}");
            let trials = run_trials(&options).get_trials();
            if trials.iter().all(|trial| trial["guarantees"][guarantee] != "held") {
                confirmed.push(format!("{guarantee} with {cell}"));
            }
        }
    }
    confirmed
}

#[test]
#[ignore = "needs Docker"]
fn nightly_no_headline_verdict_is_held_on_the_model_and_always_broken_on_kafka() {
    let missed = list_missed_headlines(&get_docker_options(), "");
    assert!(missed.is_empty(), "held on the embedded broker, and broken on Kafka: {missed:#?}");
}

fn assert_consumer_protocol_verdicts(options: &str) {
    let output = run_trials(&format!(
        "{options} --set consumer.group.protocol=consumer --workload commit-after \
         --workload transform --nemesis rebalance --nemesis crash-consumer --nemesis kill-coordinator"
    ))
    .assert_exit_code(0);
    assert!(
        count_anomalies(&output.get_trial("commit-after", "crash-consumer"), "reprocessed") > 0
    );
    assert_eq!(output.get_trial("transform", "rebalance")["guarantees"]["exactly-once"], "held");
}

#[test]
fn librdkafka_runs_the_consumer_protocol_on_the_model() {
    assert_consumer_protocol_verdicts("");
}

#[test]
#[ignore = "needs Java"]
fn nightly_java_runs_the_consumer_protocol_on_the_model() {
    let classpath = get_variable("ACKAUDIT_CLASSPATH");
    assert_consumer_protocol_verdicts(&format!("--client java --classpath {classpath}"));
}
