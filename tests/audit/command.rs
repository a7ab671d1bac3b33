//! `ackaudit audit`, on the files in `examples/audit`.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use serde_json::{Value, json};

use super::{Outcome, classpath};

const CONFIRMED: &str = "--set topic.replicas=3 --set topic.min.insync.replicas=2";

fn advice_for<'a>(audit: &'a Value, goal: &str) -> &'a Value {
    let mut all = audit["advice"].as_array().unwrap().iter();
    all.find(|it| it["gains"].as_array().unwrap().contains(&json!(goal))).expect(goal)
}

fn setting<'a>(audit: &'a Value, key: &str) -> &'a Value {
    audit["settings"].as_array().unwrap().iter().find(|it| it["key"] == key).expect(key)
}

/// Audits a temporary file named `name` that contains `text`.
fn audit_text(name: &str, text: &str, options: &str) -> Outcome {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join(name);
    fs::write(&file, text).unwrap();
    Outcome::of(&format!("audit {options}"), &[file.to_str().unwrap()])
}

fn saved_text(directory: &Path) -> String {
    let read = |path: &Path| match path.is_dir() {
        true => saved_text(path),
        false => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    };
    fs::read_dir(directory).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn acks_1_fails_the_gate_and_gets_tested_advice_in_its_own_spelling() {
    let line =
        "audit examples/audit/kcat.conf --nemesis isolate-leader --require at-least-once --json";
    let audit = &Outcome::of(line, &[]).exits(1).json()["audits"][0];
    assert_eq!(setting(audit, "acks")["origin"], "examples/audit/kcat.conf:8");
    let advice = advice_for(audit, "at-least-once");
    assert_eq!(advice["changes"], json!(["request.required.acks=all"]));
    assert_eq!(advice["held_under"], json!(["isolate-leader"]));
}

#[test]
fn a_single_replica_is_advised_more() {
    let line = "audit examples/audit/kcat.conf --set topic.replicas=1 --json";
    let audit = &Outcome::of(line, &[]).exits(0).json()["audits"][0];
    let advice = advice_for(audit, "at-least-once");
    assert!(advice["changes"].to_string().contains("a replication factor of 3"), "{advice:#}");
    assert!(advice["held_under"].to_string().contains("lose-only-replica"), "{advice:#}");
}

#[test]
fn a_delivery_timeout_shorter_than_a_failover_shows_as_failed_sends() {
    let line = "audit examples/audit/kcat.conf --nemesis kill-leader --json";
    let audit = &Outcome::of(line, &[]).exits(0).json()["audits"][0];
    assert!(audit["failed_sends"]["kill-leader"].as_u64() > Some(0), "{audit:#}");
    assert_eq!(
        advice_for(audit, "no-failed-sends")["changes"],
        json!(["message.timeout.ms=120000"])
    );
}

#[test]
fn the_gate_passes_only_once_its_assumptions_are_confirmed() {
    let line = "audit examples/audit/appsettings.json --side producer --nemesis lose-ack --require exactly-once";
    assert!(Outcome::of(line, &[]).exits(3).stdout.contains(CONFIRMED));
    Outcome::of(&format!("{line} {CONFIRMED}"), &[]).exits(0);
}

#[test]
fn auto_commit_skips_and_repeats_and_each_has_a_remedy() {
    let line = "audit examples/audit/appsettings.json --nemesis crash-consumer --json";
    let audit = &Outcome::of(line, &[]).exits(0).json()["audits"][0];
    let change = &advice_for(audit, "at-least-once")["changes"][0];
    assert_eq!(change, r#""EnableAutoOffsetStore": false in Kafka:Consumer"#);
    assert!(advice_for(audit, "at-most-once")["changes"][0].as_str().unwrap().contains("inbox"));
}

#[test]
fn latest_loses_records_of_a_new_group_and_of_new_partitions() {
    let faults = "--nemesis crash-before-first-commit --nemesis add-partitions --require at-least-once --json";
    let text = "group.id=billing\nenable.auto.commit=false";
    let audit = &audit_text("a.conf", text, &format!("{faults} --commit after")).exits(1).json()["audits"]
        [0];
    let advice = advice_for(audit, "at-least-once");
    assert_eq!(advice["changes"], json!(["auto.offset.reset=earliest"]));
    assert_eq!(advice["held_under"], json!(["add-partitions", "crash-before-first-commit"]));

    let line = format!(
        "run --workload commit-after --workload transform {faults} --set consumer.auto.offset.reset=latest"
    );
    let trials = &Outcome::of(&line, &[]).exits(1).json()["trials"];
    let verdicts = trials.as_array().unwrap().iter().map(|it| &it["guarantees"]["at-least-once"]);
    assert_eq!(verdicts.collect::<Vec<_>>(), ["broken"; 3], "{trials:#}");
    assert!(trials.to_string().contains("auto.offset.reset is latest"), "{trials:#}");
}

#[test]
fn a_random_partitioner_breaks_the_order_of_a_key() {
    let text = "enable.idempotence=true\npartitioner=random";
    let options = "--nemesis none --require ordered --json";
    let audit = &audit_text("a.conf", text, options).exits(1).json()["audits"][0];
    assert_eq!(audit["parts"]["producer"]["ordered"], "held");
    assert_eq!(advice_for(audit, "ordered")["changes"], json!(["remove partitioner"]));
}

#[test]
fn the_last_line_names_each_unconfirmed_assumption() {
    let text = r#"{"Out": {"Acks": "All", "EnableDeliveryReports": false}}"#;
    let options = format!("--nemesis none {CONFIRMED}");
    for (requirement, code) in [("", 0), ("--require at-least-once", 3)] {
        let stdout =
            audit_text("a.json", text, &format!("{options} {requirement}")).exits(code).stdout;
        let last_line = stdout.lines().last().unwrap();
        assert!(
            last_line.contains("a.json: ")
                && last_line.ends_with("--ignore-key EnableDeliveryReports"),
            "{last_line}"
        );
        assert!(stdout.contains("`ackaudit test`") && !last_line.contains("ackaudit test"));
    }
}

#[test]
fn a_broker_configuration_confirms_the_topic() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("server.properties");
    fs::write(&file, "default.replication.factor=3\nmin.insync.replicas=2").unwrap();
    let line = "audit examples/audit/appsettings.json --side producer --nemesis none --require at-least-once --broker-config";
    assert!(
        Outcome::of(line, &[file.to_str().unwrap()])
            .exits(0)
            .stdout
            .contains("server.properties:2")
    );
}

#[test]
fn the_html_report_opens_with_the_verdict() {
    let line = "audit examples/audit/kcat.conf --nemesis isolate-leader --require at-least-once";
    let run = Outcome::of(line, &[]).exits(1).out;
    let report = Outcome::of("report", &[run.path().to_str().unwrap()]).exits(0).out;
    let page = fs::read_to_string(report.path().join("index.html")).unwrap();
    let first_paragraph = page.split("<p").nth(1).unwrap();
    assert!(first_paragraph.contains("kcat.conf: FAILED"), "{first_paragraph}");
    assert!(
        page.contains("request.required.acks=all")
            && page.contains("trials/audit-1/isolate-leader")
    );
    assert!(!page.contains("-change-") && !page.contains("timeline.svg"));
}

#[test]
#[ignore = "needs Java"]
fn a_non_ascii_classpath_works_without_a_locale() {
    let directory = tempfile::tempdir().unwrap();
    let libraries = directory.path().join("bibliothèque");
    fs::create_dir(&libraries).unwrap();
    for jar in ackaudit::client::java_jars(&classpath()).unwrap() {
        fs::copy(&jar, libraries.join(jar.file_name().unwrap())).unwrap();
    }
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    command
        .env_remove("LANG")
        .env_remove("LC_ALL")
        .env_remove("LC_CTYPE")
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    command.args([
        "audit",
        "examples/audit/producer.properties",
        "--nemesis",
        "none",
        "--seed",
        "1",
        "--classpath",
    ]);
    command.arg(libraries).arg("--out").arg(directory.path()).assert().success();
}

#[test]
fn the_files_servers_and_secrets_stay_out_of_the_run() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("client.conf");
    let address = server.local_addr().unwrap();
    let text =
        format!("bootstrap.servers={address}\nsasl.password=hunter2\ngroup.id=hunter2\nacks=all");
    fs::write(&file, text).unwrap();
    let outcome = Outcome::of("audit --nemesis none", &[file.to_str().unwrap()]).exits(0);
    let everything = outcome.stdout + &outcome.stderr + &saved_text(outcome.out.path());
    assert!(everything.contains("producer.acks") && !everything.contains("hunter2"));
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err(), "something connected to the file's server");
}

#[test]
fn bad_input_is_placed_and_starts_nothing() {
    let directory = tempfile::tempdir().unwrap();
    for (name, text, complaint) in [
        ("a.conf", "enable.idempotence=true\n\nacks=1", "a.conf:3: the producer would not start"),
        ("a.yml", "spring.kafka.producer.acks: ${NO_SUCH_VARIABLE}", "--set producer.acks=VALUE"),
        ("a.json", "{\n\"Acks\": \"Some\"}", "a.json:2"),
    ] {
        let file = directory.path().join(name);
        fs::write(&file, text).unwrap();
        let outcome = Outcome::of("audit", &[file.to_str().unwrap()]).exits(2);
        assert!(outcome.stderr.contains(complaint), "{}", outcome.stderr);
        assert_eq!(saved_text(outcome.out.path()), "");
    }
}

#[test]
#[ignore = "needs Java"]
fn java_files_are_judged_by_the_java_client() {
    let line = "audit examples/audit/producer.properties examples/audit/application.yml \
        --nemesis lose-ack --nemesis none --json --classpath";
    let audits = &Outcome::of(line, &[&classpath()]).exits(0).json()["audits"];
    let origin = &setting(&audits[0], "enable.idempotence")["origin"];
    assert_eq!(origin, "silently changed from true because of retries");
    assert_eq!(audits[0]["guarantees"]["at-most-once"], "held");
    assert_eq!(audits[1]["parts"]["producer"]["at-most-once"], "broken");
    let change = "spring.kafka.consumer.isolation-level: read_committed";
    assert_eq!(advice_for(&audits[1], "isolated")["changes"], json!([change]));
}
