//! The harness's side of the adapter protocol, against a mock adapter.

use serde_json::json;

use super::{RunOutput, build_command, run_ackaudit};

const MOCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/adapters/mock-adapter.sh");
const PRODUCER_TRIAL: &str = "run --json --seed 1 --workload default-producer --nemesis none";

fn run_with_mock(words: &str, mock_arguments: &str) -> RunOutput {
    let adapter = format!("'{MOCK}' {mock_arguments}");
    RunOutput::capture(build_command(words).arg("--adapter").arg(adapter))
}

#[track_caller]
fn assert_unknown(output: RunOutput, expected_texts: &[&str]) {
    let trial = output.assert_exit_code(3).get_only_trial();
    assert!(trial["guarantees"].as_object().unwrap().values().all(|it| it == "unknown"), "{trial}");
    assert_eq!(trial["anomalies"], json!({}));
    let reason = trial["reasons"][0].as_str().unwrap();
    assert!(expected_texts.iter().all(|text| reason.contains(text)), "{reason}");
}

/// The control for the tests below, whose mock would otherwise get the same verdict.
#[test]
fn an_adapter_that_follows_the_protocol_gets_a_verdict() {
    let trial = run_with_mock(PRODUCER_TRIAL, r#"'"send"'"#).assert_exit_code(1).get_only_trial();
    assert_eq!((&trial["client"], &trial["client_version"]), (&json!("mock"), &json!("1.0")));
    assert_eq!(trial["guarantees"]["at-least-once"], "broken");
    assert!(trial["rerun"].as_str().unwrap().contains(" --adapter "));
}

#[test]
fn a_crash_gives_unknown_with_the_adapters_output() {
    let output = run_with_mock(PRODUCER_TRIAL, r#"'"send"' send 'echo out of memory >&2; exit 1'"#);
    assert_unknown(output, &["exited", "out of memory"]);
}

#[test]
fn a_saved_history_of_a_failed_adapter_stays_unknown() {
    let history = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/adapter-failed.jsonl");
    assert_unknown(
        RunOutput::capture(build_command("check --json").arg(history)),
        &["out of memory"],
    );
}

#[test]
fn an_invalid_line_gives_unknown_and_is_quoted() {
    let output = run_with_mock(PRODUCER_TRIAL, r#"'"send"' send 'echo Reconnecting'"#);
    assert_unknown(output, &["invalid message", "Reconnecting"]);
}

#[test]
fn a_second_delivery_of_one_send_gives_unknown() {
    let repeat = r#"'echo "{\"id\": $id, \"delivery\": {\"partition\": 0}}"'"#;
    let output = run_with_mock(PRODUCER_TRIAL, &format!(r#"'"send"' send {repeat}"#));
    assert_unknown(output, &["awaits no delivery"]);
}

#[test]
fn a_hang_gives_unknown() {
    let trial = "run --json --seed 1 --workload default-consumer --nemesis none";
    let output =
        run_with_mock(trial, r#"'"subscribe"' poll 'echo waiting for a lock >&2; sleep 600'"#);
    assert_unknown(output, &["did not reply to `poll`", "waiting for a lock"]);
}

#[test]
fn a_failed_handshake_gives_no_conclusion() {
    let run_adapter =
        |adapter: &str| RunOutput::capture(build_command("run --adapter").arg(adapter));
    run_adapter("echo no module named kafka >&2").assert_error(3, "no module named kafka");
    run_adapter(&format!("MOCK_PROTOCOL=2 '{MOCK}' ''"))
        .assert_error(3, "protocol version 2, not 1");
}

#[test]
fn a_missing_setting_or_call_is_reported_and_never_ignored() {
    let words = format!("{PRODUCER_TRIAL} --workload acks-0 --workload orders-inventory");
    let output = run_with_mock(&words, r#"'"send"'"#);
    assert_eq!(output.get_only_trial()["workload"], "default-producer");
    let [setting, call] = output.get_list("not_supported").try_into().unwrap();
    assert!(setting["reason"].as_str().unwrap().contains("no setting `retries`"), "{setting}");
    assert!(call["reason"].as_str().unwrap().contains("`transactions`"), "{call}");

    let words = format!("{PRODUCER_TRIAL} --set producer.linger.ms=5");
    run_with_mock(&words, r#"'"send"'"#).assert_error(2, "Not supported by mock: default-producer");
}

fn list_failed_checks(output: RunOutput) -> Vec<String> {
    let checks = output.assert_exit_code(1).get_list("checks").into_iter();
    let failed = checks.filter(|check| check["outcome"] == "failed");
    failed.map(|check| check["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn conformance_finds_an_ignored_setting() {
    assert_eq!(
        list_failed_checks(run_with_mock("conformance --json", "''")),
        ["rejects-unknown-setting"]
    );
}

#[test]
#[ignore = "waits for the checks' timeouts"]
fn nightly_conformance_finds_invented_deliveries_and_missing_records() {
    let failed =
        list_failed_checks(run_with_mock("conformance --json", r#"'"send", "subscribe"'"#));
    for name in
        ["reports-deliveries", "applies-acks", "waits-for-acknowledgement", "reads-in-group"]
    {
        assert!(failed.iter().any(|it| it == name), "{name} is not among {failed:?}");
    }
}

#[test]
fn a_missing_toolchain_is_named_with_its_source() {
    let cache = tempfile::tempdir().unwrap();
    for (client, source) in
        [("sarama", "go.dev"), ("kafkajs", "nodejs.org"), ("aiokafka", "python.org")]
    {
        let mut command = build_command(&format!("run --client {client}"));
        RunOutput::capture(command.env("PATH", cache.path()).env("ACKAUDIT_CACHE", cache.path()))
            .assert_error(2, source);
    }
}

#[test]
fn client_options_that_cannot_apply_are_refused() {
    for (words, text) in [
        ("run --client librdkafka --client-version 2.0.0", "exactly one --client"),
        ("run --client sarama --client kafka-go --client-version 1.0", "exactly one --client"),
        ("run --client sarama --client-version ../x", "not a release number"),
        ("run --client sarama --adapter true", "cannot be used with"),
        ("audit app.properties --client sarama", "librdkafka or java"),
        ("conformance", "librdkafka has no adapter"),
    ] {
        run_ackaudit(words).assert_error(2, text);
    }
}
