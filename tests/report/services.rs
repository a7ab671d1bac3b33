//! Reports on the trials of services.

use std::time::Duration;

use ackaudit::history::{Entry, Header, Writer};
use ackaudit::report::{self, Results, RunDir, RunInfo, Trial};
use serde_json::{Value, json};

use crate::histories::{Plot, header};
use crate::{RunDirectory, assert_has};

/// A header and its events.
type History = (Value, Vec<Value>);

#[derive(Clone, Copy, PartialEq)]
enum Scenario {
    Correct,
    /// Input 2 is committed, and the process is killed before it writes the output.
    Loss,
    /// Input 2 is written, and the process is killed before it commits.
    Repeat,
    Unexposed,
}

fn create_history(name: &str, id: &str, nemesis: &str, scenario: Scenario) -> History {
    let untested = json!({"crash-consumer": "not yet run", "lose-ack": "listed in skip_nemeses"});
    let header = json!({
        "workload": name, "pattern": "exec", "client": "exec", "nemesis": nemesis,
        "target": "embedded", "result": "outputs", "expectations": {"promises": ["at-least-once"]},
        "rerun": format!("ackaudit test ackaudit.toml --nemesis {nemesis} --seed 7"),
        "topics": [{"name": "orders"}, {"name": "paid", "output": true}],
        "service": {"id": id, "outputs_per_input": 1, "untested_nemeses": untested},
    });
    let mut events = vec![json!({"start": {"process": 9, "name": "feeder", "role": "harness"}})];
    for (record, offset) in [(1, 0), (2, 1)] {
        events.push(json!({"send": {"process": 9, "record": record, "topic": 0, "partition": 0}}));
        events.push(json!({"ack":
            {"process": 9, "record": record, "topic": 0, "partition": 0, "offset": offset}}));
    }
    events.extend(create_requests(scenario));
    for stage in ["flowed-before", "landed", "healed", "flowed-after", "caught-up", "read-back"] {
        events.push(match (stage, scenario) {
            ("landed", Scenario::Unexposed) => {
                json!({"unproved": {"stage": stage, "reason": "no partition was revoked"}})
            }
            _ => json!({"proved": {"stage": stage}}),
        });
    }
    let outputs: &[u64] = match scenario {
        Scenario::Loss => &[1],
        Scenario::Repeat => &[1, 2, 2],
        Scenario::Correct | Scenario::Unexposed => &[1, 2],
    };
    for (topic, records) in [&[1, 2], outputs].into_iter().enumerate() {
        events.extend(records.iter().enumerate().map(|(offset, record)| {
            json!({"stored": {"topic": topic, "partition": 0, "offset": offset, "record": record,
                "state": "committed"}})
        }));
        let end = records.len();
        events.push(json!({"partition-end":
            {"topic": topic, "partition": 0, "read_to": end, "stable": end, "log_end": end}}));
    }
    events.push(json!({"finished": {}}));
    (header, events)
}

fn create_requests(scenario: Scenario) -> Vec<Value> {
    let start = |id| json!({"start": {"process": id, "name": "service-1", "role": "application"}});
    let fetch = |id, first| {
        json!({"service": {"fetch":
            {"process": id, "broker": 1, "partition": 0, "first_offset": first, "last_offset": 1}}})
    };
    let produce = |id, record, outcome| {
        json!({"service": {"produce":
            {"process": id, "broker": 2, "topic": 1, "records": [record], "outcome": outcome}}})
    };
    let commit = |id, offset| json!({"service": {"commit": {"process": id, "offsets": [[0, offset]], "outcome": "ok"}}});
    let crash = [
        json!({"fault": {"action": "crash", "process": 1, "detail": "service-1 is <b>killed</b>"}}),
        json!({"stop": {"process": 1, "how": "killed"}}),
        json!({"service": {"timer-skipped": {"timer": "session.timeout.ms", "timeout_ms": 45000}}}),
        json!({"service": {"coverage": {"is_tested": true, "detail": "killed after a commit"}}}),
        json!({"service": {"coverage": {"is_tested": false, "detail": "commits after the 20th"}}}),
        start(2),
    ];
    let mut events = vec![start(1), fetch(1, 0), produce(1, 1, "ok"), commit(1, 1)];
    events.extend(match scenario {
        Scenario::Loss => [&[commit(1, 2), produce(1, 2, "failed")][..], &crash].concat(),
        Scenario::Repeat => {
            let retry = [fetch(2, 1), produce(2, 2, "ok"), commit(2, 2)];
            [&[produce(1, 2, "ok")][..], &crash, &retry].concat()
        }
        Scenario::Correct | Scenario::Unexposed => vec![produce(1, 2, "ok"), commit(1, 2)],
    });
    events.push(json!({"service": {"settings": {"acks": -1, "is_idempotent": true,
        "is_transactional": false, "is_read_committed": true, "group_protocol": "classic"}}}));
    events
}

pub fn create_histories() -> Vec<History> {
    vec![
        create_history("payments", "a1", "none", Scenario::Correct),
        create_history("payments", "a1", "crash-consumer", Scenario::Loss),
        create_history("shipping", "b2", "none", Scenario::Correct),
        create_history("shipping", "b2", "crash-consumer", Scenario::Repeat),
        create_history("shipping", "b2", "rebalance", Scenario::Unexposed),
    ]
}

pub fn save_run(runs: &RunDirectory, histories: &[History]) -> Vec<Trial> {
    let command = histories[0].0["rerun"].as_str().unwrap().to_owned();
    let run = RunDir::create(runs.0.path(), RunInfo { command, seed: 7, shard: None }).unwrap();
    let save_history = |(header, events): &History| {
        let header: Header = serde_json::from_value(header.clone()).unwrap();
        let path = run.history_path(&header.workload, &header.nemesis, 0, false);
        let mut writer = Writer::create(&path, &header).unwrap();
        for (index, mut event) in events.iter().cloned().enumerate() {
            event["t"] = json!(index * 100_000);
            writer.write(&serde_json::from_value::<Entry>(event).unwrap()).unwrap();
        }
        writer.finish().unwrap();
        Trial::load(path).unwrap()
    };
    let trials: Vec<_> = histories.iter().map(save_history).collect();
    run.finish(&trials, 0, Duration::from_secs(3)).unwrap();
    trials
}

#[test]
fn the_terminal_report_opens_with_a_row_for_each_service() {
    let mut trials = save_run(&RunDirectory::new(), &create_histories());
    for trial in &mut trials {
        trial.path = trial.path.file_name().unwrap().into();
    }
    let output = report::render_services(&trials, 0, false);
    assert_eq!(report::summary(&trials, 0, false), output);
    insta::assert_snapshot!(output);
    assert_has(&report::render_services(&trials, 2, false), "2 trials of this run never ran");
}

#[test]
fn every_view_of_a_violation_has_its_cause_and_its_fix() {
    let runs = RunDirectory::new();
    let trials = save_run(&runs, &create_histories());
    let (files, loss) = (runs.site(), &trials[1]);
    for view in [
        &report::render_violation(loss, false),
        &report::detail(loss, false),
        &report::json(&trials),
        &files["junit.xml"],
        &files["README.md"],
        &files["index.html"],
        &files["trials/service-1-payments/crash-consumer.2.html"],
    ] {
        assert_has(view, "offset before its result is written");
        assert_has(view, "enable.auto.commit=false");
    }
    let diagnoses = &report::json_value(&trials)["trials"][1]["diagnoses"];
    assert_eq!(diagnoses["at-least-once"]["cause"], "commit-before-output");
    assert_has(&files["junit.xml"], r#"name="payments under crash-consumer" classname="payments""#);
}

#[test]
fn a_page_shows_the_requests_of_the_first_violating_record_as_text() {
    let runs = RunDirectory::new();
    save_run(&runs, &create_histories());
    let page = &runs.site()["trials/service-1-payments/crash-consumer.2.html"];
    let labels = [
        "1 lost",
        "Produce input 2",
        "Fetch response",
        "OffsetCommit: 2",
        "Produce output 2",
        "service-1 is &#60;b&#62;killed",
        "Timeline",
    ];
    let mut rest = page.as_str();
    for label in labels {
        rest = &rest[rest.find(label).unwrap_or_else(|| panic!("no {label:?} in:\n{rest}"))..];
    }
    assert!(!page.contains("<b>killed"));
}

#[test]
fn claims_appear_only_beside_the_trials_of_workloads() {
    let runs = RunDirectory::new();
    save_run(&runs, &create_histories());
    let files = runs.site();
    assert!(!files["README.md"].contains("Popular claims") && !files.contains_key("claims.md"));
    let reloaded: Results = serde_json::from_str(&files["results.json"]).unwrap();
    assert_eq!(report::documents(&reloaded).unwrap()["index.html"], files["index.html"]);

    runs.add(&[(header("acks-1", "isolate-leader"), Plot::Loss)]);
    let markdown = report::markdown(&runs.results());
    assert!(markdown.find("| Loses |").unwrap() < markdown.find("Popular claims").unwrap());
}

#[test]
fn services_with_one_name_are_not_merged() {
    let runs = RunDirectory::new();
    let histories = [("a1", Scenario::Loss), ("b2", Scenario::Correct)];
    save_run(&runs, &histories.map(|(id, it)| create_history("app", id, "crash-consumer", it)));
    let services = runs.results().services;
    let rows: Vec<_> = services.iter().map(|it| (&*it.label, it.violations.len())).collect();
    assert_eq!(rows, [("app (a1)", 1), ("app (b2)", 0)]);
}

#[test]
fn version_1_services_are_separated_by_their_commands_which_are_not_published() {
    let create_version_1_history = |command: &str, nemesis: &str, scenario| {
        let (mut header, mut events) = create_history("service", "", nemesis, scenario);
        header["service"] = Value::Null;
        header["rerun"] = json!(format!("ackaudit run --exec '{command}' --nemesis {nemesis}"));
        events.retain(|event| event.get("service").is_none());
        (header, events)
    };
    let runs = RunDirectory::new();
    let trials = save_run(
        &runs,
        &[
            create_version_1_history("a.py --password hunter2", "none", Scenario::Correct),
            create_version_1_history("a.py --password hunter2", "crash-consumer", Scenario::Repeat),
            create_version_1_history("b.py", "kill-leader", Scenario::Correct),
        ],
    );
    let services = runs.results().services;
    let rows: Vec<_> = services.iter().map(|it| (&*it.label, it.trials.len())).collect();
    assert_eq!(rows, [("service", 2), ("service (variant 2)", 1)]);
    let terminal = [report::summary(&trials, 0, false), report::detail(&trials[0], false)];
    for content in runs.site().values().chain(&terminal) {
        assert!(!content.contains("hunter2"), "{content}");
    }
}
