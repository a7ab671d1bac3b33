//! `ackaudit report --clients`, from a saved run of two libraries.

use super::{RunOutput, build_command};

fn render_table(fixture: &str) -> RunOutput {
    let run = format!("{}/tests/fixtures/{fixture}", env!("CARGO_MANIFEST_DIR"));
    RunOutput::capture(build_command("report --clients").arg(run))
}

#[test]
fn each_library_has_its_verdicts_and_its_own_spelling() {
    let page = render_table("run-clients").assert_exit_code(0).stdout;
    let (defaults, safest) = page.split_once("Producers with their safest settings").unwrap();
    let find_row = |table: &'_ str, library: &str| -> Vec<String> {
        let row = table.lines().find(|line| line.starts_with(&format!("| **{library}"))).unwrap();
        row.split(" | ").map(str::to_owned).collect()
    };
    assert!(defaults.contains("(Embedded broker)"), "{page}");
    let row = find_row(defaults, "sarama");
    assert!(
        row[1].contains("acks=1") && row[2].contains("loses records") && row[2].contains("isolate"),
        "{row:?}"
    );
    let row = find_row(safest, "sarama");
    assert!(row[1].contains("sarama.WaitForAll") && row[2].contains("held"), "{row:?}");
    assert!(find_row(defaults, "franz")[2].contains("held"), "{page}");
}

/// sarama does not report which broker acknowledged a record.
#[test]
fn a_loss_through_a_deposed_leader_has_its_cause() {
    let run = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/run-clients");
    let history = format!("{run}/histories/sarama-default-producer.isolate-leader.jsonl");
    let output = RunOutput::capture(build_command("check --json").arg(history));
    let trial = output.assert_exit_code(0).get_only_trial();
    assert_eq!(trial["causes"]["lost-write"], serde_json::json!([["unreplicated-ack"]]));
}

#[test]
fn a_run_without_those_workloads_is_an_error() {
    render_table("run-0.1.0").assert_error(2, "default-producer");
}
