//! Saved runs of each history format, which every later release must open. Never regenerate them:
//! when a format changes, add another.

use assert_cmd::Command;
use serde_json::{Value, json};

const RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/run-0.1.0");
const SERVICE_RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/run-service-v2");
const VERSION_3_RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/run-v3");

fn ackaudit() -> Command {
    Command::new(env!("CARGO_BIN_EXE_ackaudit"))
}

#[test]
fn version_1_histories_keep_their_verdicts() {
    let torn = json!({"aborted-read": 1, "lost-write": 1, "torn-transaction": 2});
    for (trial, acknowledged, anomalies) in [
        ("acks-1.isolate-leader", 80, json!({"lost-write": 51})),
        ("orders-inventory.delay-end-txn", 24, torn),
        ("orders-inventory.isolate-leader", 18, json!({})),
    ] {
        let history = format!("{RUN}/histories/{trial}.jsonl");
        let check = ackaudit().args(["check", "--json", &history]).assert().success();
        let output: Value = serde_json::from_slice(&check.get_output().stdout).unwrap();
        assert_eq!(output["trials"][0]["anomalies"], anomalies, "{trial}");
        assert_eq!(output["trials"][0]["acknowledged"], acknowledged, "{trial}");
    }
}

#[test]
fn version_2_histories_of_a_service_keep_their_verdicts_and_causes() {
    for (nemesis, exit_code, anomalies, cause) in [
        ("crash-before-first-commit", 1, json!({"unprocessed": 6}), json!("offset-reset-latest")),
        ("lose-ack", 0, json!({}), Value::Null),
    ] {
        let history = format!("{SERVICE_RUN}/histories/reset-to-latest.{nemesis}.jsonl");
        let check = ackaudit().args(["check", "--json", &history]).assert().code(exit_code);
        let output: Value = serde_json::from_slice(&check.get_output().stdout).unwrap();
        assert_eq!(output["trials"][0]["anomalies"], anomalies, "{nemesis}");
        assert_eq!(output["trials"][0]["diagnoses"]["at-least-once"]["cause"], cause, "{nemesis}");
    }
}

#[test]
fn a_version_3_history_keeps_its_hang_and_the_excuse_for_it() {
    let history = format!("{VERSION_3_RUN}/histories/transform.kill-coordinator.jsonl");
    let check = ackaudit().args(["check", "--json", &history]).assert().success();
    let output: Value = serde_json::from_slice(&check.get_output().stdout).unwrap();
    assert_eq!(output["trials"][0]["guarantees"]["live"], "broken");
    assert_eq!(output["trials"][0]["causes"], json!({"stalled": [["send-offsets-hang"]]}));
}

#[test]
fn every_saved_run_can_be_reported_on() {
    for run in [RUN, SERVICE_RUN, VERSION_3_RUN] {
        let out = tempfile::tempdir().unwrap();
        ackaudit().args(["report", run, "--out"]).arg(out.path()).assert().success();
        assert!(out.path().join("trials").read_dir().unwrap().next().is_some());
    }
}
