//! What must show on the embedded broker and on Kafka alike.

use crate::{
    RunOutput, TestDirectory, count_anomalies, get_docker_options, get_variable, run_trials,
};

/// The exit code covers every promise and every expected break. The rest is what it cannot say.
fn assert_findings(output: &RunOutput) {
    let once = output.get_trial("idempotent-one-in-flight", "lose-ack-then-refuse");
    assert_eq!(once["guarantees"]["exactly-once"], "held");
    assert_eq!(
        output.get_trial("acks-all-fsync", "power-loss")["guarantees"]["at-least-once"],
        "held"
    );

    let torn = output.get_trial("orders-inventory", "delay-end-txn");
    assert_eq!(count_anomalies(&torn, "torn-transaction"), 2, "{torn:#}");
    assert!(
        count_anomalies(&torn, "lost-write") > 0 && count_anomalies(&torn, "aborted-read") > 0,
        "{torn:#}"
    );

    for (workload, nemesis, cause) in [
        ("acks-1", "isolate-leader", "by broker 1, while it was isolated"),
        ("orders-inventory", "lose-commit-marker", "KAFKA-20734"),
        ("orders-inventory", "lose-abort-marker", "KAFKA-20734"),
        ("transform-no-rewind", "none", "did not rewind"),
        ("transform-tutorial", "none", "auto-commit was left on"),
        ("transform-offsets-outside", "crash-consumer", "outside"),
    ] {
        let trial = output.get_trial(workload, nemesis);
        assert!(trial.to_string().contains(cause), "{trial:#}");
    }
}

fn assert_catalogue_passes(target: &str) {
    let output = run_trials(&format!("{target} {}", draw_seed_option())).assert_exit_code(0);
    assert!(output.get_trials().len() > 600);
    assert_findings(&output);
}

fn assert_verdicts_follow_settings(target: &str) {
    let fault = format!("{target} --nemesis isolate-leader");
    let weakened = run_trials(&format!("{fault} --workload acks-all --set producer.acks=1"))
        .assert_exit_code(1);
    assert!(count_anomalies(&weakened.get_only_trial(), "lost-write") > 0);
    let strengthened = run_trials(&format!("{fault} --workload acks-1 --set producer.acks=all"))
        .assert_exit_code(0);
    assert_eq!(strengthened.get_only_trial()["guarantees"]["at-least-once"], "held");

    let reader = "--workload orders-inventory --nemesis none --set consumer.isolation.level=read_uncommitted";
    assert_eq!(
        run_trials(&format!("{target} {reader}")).assert_exit_code(1).get_only_trial()["guarantees"]
            ["isolated"],
        "broken"
    );
}

fn assert_last_replica_loses_writes(options: &str) {
    let output = run_trials(&format!("{options} --workload acks-all --nemesis lose-last-replica"))
        .assert_exit_code(1);
    assert!(count_anomalies(&output.get_only_trial(), "lost-write") > 0);
}

fn assert_groups_work(options: &str) {
    let workloads = "--workload commit-after --workload inbox-by-id --workload transform";
    let output =
        run_trials(&format!("{options} {workloads} --nemesis rebalance --nemesis crash-consumer"))
            .assert_exit_code(0);
    assert!(
        count_anomalies(&output.get_trial("commit-after", "crash-consumer"), "reprocessed") > 0
    );
}

const NO_ELIGIBLE_LEADERS: &str = "--set feature.eligible.leader.replicas.version=0";

fn draw_seed_option() -> String {
    let option = format!("--seed {}", fastrand::u32(..));
    eprintln!("{option}");
    option
}

#[test]
fn the_findings_show_with_their_causes() {
    let workloads = "idempotent-one-in-flight acks-all-fsync acks-1 orders-inventory \
                     transform-no-rewind transform-tutorial transform-offsets-outside";
    let nemeses = "none lose-ack-then-refuse power-loss delay-end-txn isolate-leader \
                   lose-commit-marker lose-abort-marker crash-consumer";
    let workloads = workloads.split_whitespace().map(|name| format!("--workload {name} "));
    let nemeses = nemeses.split_whitespace().map(|name| format!("--nemesis {name} "));
    assert_findings(&run_trials(&workloads.chain(nemeses).collect::<String>()).assert_exit_code(0));
}

#[test]
#[ignore = "has a random seed"]
fn nightly_the_catalogue_goes_as_promised() {
    assert_catalogue_passes("");
}

#[test]
fn changing_a_setting_changes_the_verdict() {
    assert_verdicts_follow_settings("");
}

#[test]
fn acks_all_needs_eligible_leader_replicas() {
    assert_last_replica_loses_writes(NO_ELIGIBLE_LEADERS);
}

#[test]
fn groups_work_with_cooperative_assignment_and_static_members() {
    assert_groups_work("--set consumer.partition.assignment.strategy=cooperative-sticky");
    assert_groups_work("--set consumer.group.instance.id=member");
}

#[test]
fn require_replaces_promises_and_excuses() {
    run_trials("--workload acks-all --nemesis lose-ack --require exactly-once").assert_exit_code(1);
    run_trials("--workload acks-all --nemesis lose-ack --require atomic").assert_exit_code(3);
}

#[test]
fn records_says_how_many_are_sent() {
    let output =
        run_trials("--workload idempotent --nemesis lose-ack --records 5000").assert_exit_code(0);
    assert_eq!(output.get_only_trial()["acknowledged"], 5000);
}

#[test]
fn order_is_tested_on_64_partitions() {
    let options =
        "--workload idempotent --workload commit-after --nemesis none --set topic.partitions=64";
    for trial in run_trials(options).assert_exit_code(0).get_trials() {
        assert_eq!(trial["guarantees"]["ordered"], "held", "{trial:#}");
    }
}

#[test]
fn a_users_own_files_work_like_built_in_ones() {
    let workload = "pattern = 'produce'\npromises = ['exactly-once']\n\
                    [producer]\nacks = 'All'\ncompression.type = 'zstd'\n\
                    [[expect]]\nnemeses = ['twice']\nbreaks = ['at-most-once']\n";
    let step = "[[step]]\ndo = 'lose-response'\napi = 'produce'\n";
    let nemesis = format!("description = 'Two lost acknowledgements'\n{step}{step}");
    let directory =
        TestDirectory::new().with_file("mine.toml", workload).with_file("twice.toml", &nemesis);
    let output =
        directory.run_trials("--workload mine.toml --nemesis twice.toml").assert_exit_code(0);
    assert!(count_anomalies(&output.get_trial("mine", "twice"), "duplicate") > 0);
}

#[test]
#[ignore = "needs Docker"]
fn nightly_on_kafka_the_catalogue_goes_as_promised() {
    assert_catalogue_passes(&get_docker_options());
}

#[test]
#[ignore = "needs Docker"]
fn nightly_on_kafka_changing_a_setting_changes_the_verdict() {
    assert_verdicts_follow_settings(&get_docker_options());
}

#[test]
#[ignore = "needs Docker"]
fn nightly_on_kafka_acks_all_needs_eligible_leader_replicas() {
    assert_last_replica_loses_writes(&format!("{} {NO_ELIGIBLE_LEADERS}", get_docker_options()));
    assert_last_replica_loses_writes(&format!(
        "--target docker --image {}",
        get_variable("ACKAUDIT_OLD_IMAGE")
    ));
}

#[test]
#[ignore = "needs Docker"]
fn nightly_on_kafka_groups_work_with_the_consumer_protocol() {
    assert_groups_work(&format!("{} --set consumer.group.protocol=consumer", get_docker_options()));
}

#[test]
#[ignore = "needs Java"]
fn the_java_client_escapes_librdkafkas_defects() {
    let java = format!("--client java --classpath {}", get_variable("ACKAUDIT_CLASSPATH"));
    let workloads = "--workload idempotent --workload orders-inventory --workload auto-commit";
    let nemeses = "--nemesis lose-ack-then-refuse --nemesis delay-end-txn --nemesis crash-consumer";
    let output = run_trials(&format!("{java} {workloads} {nemeses}")).assert_exit_code(0);
    for (workload, nemesis, guarantee) in [
        ("idempotent", "lose-ack-then-refuse", "exactly-once"),
        ("orders-inventory", "delay-end-txn", "atomic"),
        ("auto-commit", "crash-consumer", "at-least-once"),
    ] {
        assert_eq!(output.get_trial(workload, nemesis)["guarantees"][guarantee], "held");
    }
}

const LOST_MARKERS: &str =
    "--workload orders-inventory --nemesis lose-commit-marker --nemesis lose-abort-marker";

/// The faults land as ever, and nothing breaks.
fn assert_no_marker_is_lost(options: &str) {
    let output = run_trials(&format!("{options} {LOST_MARKERS}")).assert_exit_code(0);
    for nemesis in ["lose-commit-marker", "lose-abort-marker"] {
        let trial = output.get_trial("orders-inventory", nemesis);
        for guarantee in ["exactly-once", "atomic", "isolated"] {
            assert_eq!(trial["guarantees"][guarantee], "held", "{trial:#}");
        }
    }
}

#[test]
fn without_kafkas_defect_no_marker_is_lost() {
    assert_no_marker_is_lost("--set broker.ackaudit.skip.leaderless.markers=false");
}

#[test]
#[ignore = "needs Docker"]
fn nightly_on_kafka_4_0_no_marker_is_lost() {
    assert_no_marker_is_lost(&format!(
        "--target docker --image {}",
        get_variable("ACKAUDIT_OLD_IMAGE")
    ));
}
