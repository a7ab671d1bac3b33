//! A pass must be earned: whatever a trial cannot prove leaves its verdicts unknown.

use crate::{RunOutput, TestDirectory, get_docker_options};

#[track_caller]
fn assert_unknown(output: RunOutput, guarantee: &str, reason: &str) {
    let trial = output.assert_exit_code(3).get_only_trial();
    assert_eq!(trial["guarantees"][guarantee], "unknown", "{trial:#}");
    assert!(trial["guarantees"].as_object().unwrap().values().all(|status| status != "held"));
    assert!(trial.to_string().contains(reason), "{trial:#}");
}

fn run_script(steps: &str, options: &str) -> RunOutput {
    let nemesis = format!("description = 'A test'\ndeadline = '3s'\n{steps}");
    TestDirectory::new()
        .with_file("test.toml", &nemesis)
        .run_trials(&format!("{options} --nemesis test.toml"))
}

fn assert_missed_fault_is_unknown(target: &str) {
    let steps = "[[step]]\ndo = 'wait-leader-leaves'\nnodes = 'leader'";
    let output = run_script(steps, &format!("{target} --workload acks-all"));
    assert_unknown(output, "at-least-once", "waited 3s for leadership to leave broker 1");
}

/// A killed broker cannot register again until its old session has expired.
fn assert_unhealed_cluster_is_unknown(target: &str) {
    let options =
        format!("{target} --workload acks-all --set broker.broker.session.timeout.ms=120000");
    let output = run_script("[[step]]\ndo = 'kill'\nnodes = 'follower-1'", &options);
    assert_unknown(output, "at-least-once", "the cluster did not heal");
}

#[test]
fn a_fault_that_does_not_land() {
    assert_missed_fault_is_unknown("");
}

/// The coordinator rolls the transaction back, so there is no commit whose markers could be lost.
#[test]
fn a_transaction_that_times_out_while_its_producer_is_stopped() {
    let steps = "patterns = ['transact']\n\
                 [[step]]\ndo = 'stop'\ndecision = 'commit'\n\
                 [[step]]\ndo = 'wait'\nfor = 'results'\ncount = 1\nor_after = '3s'\n\
                 [[step]]\ndo = 'carry-on'\n\
                 [[step]]\ndo = 'cut'\nnodes = 'leader'\nfrom = 'followers'\n\
                 [[step]]\ndo = 'wait-markers-pending'\ndecision = 'commit'";
    let options = "--workload orders-inventory --set producer.transaction.timeout.ms=1000";
    assert_unknown(
        run_script(steps, options),
        "atomic",
        "waited 3s for commit markers to be pending",
    );
}

#[test]
fn a_cluster_that_does_not_heal() {
    assert_unhealed_cluster_is_unknown("");
}

#[test]
fn a_final_read_that_meets_an_open_transaction() {
    let output =
        run_script("", "--workload orders-inventory --defect drop-marker --require atomic");
    assert_unknown(output, "atomic", "still open");
}

#[test]
#[ignore = "needs Docker"]
fn nightly_on_kafka_a_fault_that_does_not_land() {
    assert_missed_fault_is_unknown(&get_docker_options());
}

#[test]
#[ignore = "needs Docker"]
fn nightly_on_kafka_a_cluster_that_does_not_heal() {
    assert_unhealed_cluster_is_unknown(&get_docker_options());
}

/// Retention removes the start of the log, which must not be taken for a loss.
#[test]
#[ignore = "needs Docker"]
fn nightly_on_kafka_a_final_read_that_misses_the_start() {
    let options = format!(
        "{} --workload acks-all --set topic.retention.ms=200 --set topic.segment.ms=100 \
         --set broker.log.retention.check.interval.ms=100 --set broker.log.initial.task.delay.ms=0",
        get_docker_options()
    );
    let output = run_script("[[step]]\ndo = 'wait'\nfor = 'acks'\ncount = 50", &options);
    assert_unknown(output, "at-least-once", "retention has removed");
}
