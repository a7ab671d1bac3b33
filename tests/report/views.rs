//! What each format says.

use ackaudit::history::{Guarantee, Header};
use ackaudit::report::{self, Results, Trial};

use crate::histories::{Plot, header};
use crate::{RunDirectory, assert_has, results};

/// An expected loss, a broken promise, a fault that missed, and one beyond Kafka.
fn mixed() -> RunDirectory {
    let mut expected = header("acks-1", "isolate-leader");
    expected.expectations.breaks.insert(Guarantee::AtLeastOnce);
    RunDirectory::of(&[
        (expected, Plot::Loss),
        (header("acks-1", "kill-leader"), Plot::Loss),
        (header("acks-all", "isolate-leader"), Plot::Safe),
        (header("acks-all", "lose-ack"), Plot::Duplicate),
        (Header { beyond_kafka: true, ..header("acks-all", "power-loss") }, Plot::Loss),
        (header("idempotent", "isolate-leader"), Plot::Safe),
        (header("idempotent", "pause-leader"), Plot::Missed),
    ])
}

/// The trials, with paths that do not depend on the directory, nor sentences on the checker's wording.
fn trials(directory: &RunDirectory) -> Vec<Trial> {
    let mut trials = directory.load().unwrap().trials;
    for Trial { path, verdict, .. } in &mut trials {
        *path = path.file_name().unwrap().into();
        verdict.reasons.fill("the reason why".to_owned());
        for evidence in verdict.anomalies.values_mut().flat_map(|it| &mut it.evidence) {
            let record = evidence.records[0];
            evidence.sentence = format!("record {record} {}", ["and what befell it"; 6].join(", "));
            evidence.proof.truncate(1);
        }
    }
    trials
}

#[test]
fn the_summary_tells_surprises_from_expected_breaks() {
    insta::assert_snapshot!(report::summary(&trials(&mixed()), 2, false));
}

#[test]
fn the_detail_of_a_trial_cites_its_evidence() {
    insta::assert_snapshot!(report::detail(&trials(&mixed())[0], false));
}

#[test]
fn colour_changes_no_word_and_no_width() {
    let trials = trials(&mixed());
    let coloured = report::summary(&trials, 0, true);
    assert_has(&coloured, "\x1b[");
    assert_eq!(console::strip_ansi_codes(&coloured), report::summary(&trials, 0, false));
}

#[test]
fn long_names_fit_a_hundred_columns() {
    let directory = RunDirectory::of(&[(header(&"寬".repeat(60), &"n".repeat(150)), Plot::Loss)]);
    let summary = report::summary(&trials(&directory), 0, false);
    let table: Vec<_> = summary.lines().take_while(|line| !line.is_empty()).collect();
    assert!(table.len() > 6);
    assert!(table.iter().all(|line| console::measure_text_width(line) <= 100), "{summary}");
}

#[test]
fn a_broken_promise_outranks_a_missing_conclusion() {
    let trials = trials(&mixed());
    let codes = [&trials[..3], &trials[5..], &trials[..], &[]].map(report::exit_code);
    assert_eq!(codes, [0, 3, 1, 3]);
}

#[test]
fn json_has_the_documented_fields() {
    let json: serde_json::Value = serde_json::from_str(&report::json(&trials(&mixed()))).unwrap();
    let first = &json["trials"][0];
    assert_eq!([&first["workload"], &first["nemesis"]], ["acks-1", "isolate-leader"]);
    assert_eq!([&first["target"], &first["client"]], ["docker", "librdkafka"]);
    assert_eq!(first["guarantees"]["at-least-once"], "broken");
    assert_eq!([&first["anomalies"]["lost-write"], &first["acknowledged"]], [30, 90]);
    assert_eq!(first["history"], "acks-1.isolate-leader.jsonl");
    assert_eq!(first["judgement"]["conclusion"], "passed");
    assert!(first["evidence"]["lost-write"][0]["sentence"].is_string());
}

#[test]
fn junit_keeps_failures_and_errors_apart() {
    let xml = &mixed().site()["junit.xml"];
    assert_has(xml, r#"tests="7""#);
    assert_eq!([xml.matches("<failure ").count(), xml.matches("<error ").count()], [1, 1]);
    assert_has(xml, "at-most-once was promised, and broke: 1 duplicated");
}

#[test]
fn a_page_says_why_records_were_lost() {
    let site = mixed().site();
    for name in ["trials/kafka-4-4-0/acks-1.isolate-leader.1.html", "timeline.svg"] {
        assert_has(&site[name], "90 records acknowledged: 30 lost.");
        assert_has(&site[name], "delivered to broker 1 while it was cut off");
        assert_has(&site[name], "Broker 2 becomes leader.");
        assert_has(&site[name], r#"<path class="lost""#);
    }
    let safe = &site["trials/kafka-4-4-0/acks-all.isolate-leader.1.html"];
    assert!(!safe.contains(r#"class="lost""#));
}

#[test]
fn a_large_run_has_one_row_for_each_workload_unless_details_are_requested() {
    let plots = [Plot::Safe, Plot::Loss, Plot::Duplicate, Plot::Missed].into_iter().cycle();
    let headers = (1..=20).map(|number| header(&format!("workload-{number:02}"), "lose-ack"));
    let trials = trials(&RunDirectory::of(&headers.zip(plots).collect::<Vec<_>>()));
    insta::assert_snapshot!(report::summary(&trials, 0, false));
    let full_summary = report::render_full_summary(&trials, 0, false);
    assert_eq!(full_summary.matches("inspect: ackaudit check").count(), 10);
    assert_has(&full_summary, "at-least-once  30 lost under lose-ack");
}

#[test]
fn the_nemesis_none_is_called_no_fault() {
    assert_eq!(report::describe_faults(["none"]), "with no fault");
    assert_eq!(report::describe_faults(["a", "b"]), "under a and b");
    assert_eq!(report::describe_faults(["a", "none"]), "with no fault, and under a");
}

#[test]
fn the_same_runs_give_the_same_bytes_and_the_json_gives_them_again() {
    let directory = mixed();
    let site = directory.site();
    assert!(site == directory.site());
    let path = directory.0.path().join("results.json");
    std::fs::write(&path, &site["results.json"]).unwrap();
    for (name, content) in report::documents(&Results::load(&path).unwrap()).unwrap() {
        assert_eq!(content, site[&name], "{name}");
    }
}

#[test]
fn a_tight_budget_goes_to_the_trials_that_decide_claims() {
    let directory = mixed();
    let runs = directory.load().unwrap();
    let site = |budget| report::site(&mut results(&runs), &runs, budget).unwrap();
    let pages =
        |budget| Vec::from_iter(site(budget).into_keys().filter(|it| it.starts_with("trials/")));
    assert_eq!([pages(0).len(), pages(usize::MAX).len()], [0, 7]);
    let budget = (0..).step_by(4096).find(|budget| !pages(*budget).is_empty()).unwrap();
    assert_eq!(pages(budget), ["trials/kafka-4-4-0/acks-1.isolate-leader.1.html"]);
    assert!(site(budget).values().map(String::len).sum::<usize>() <= budget);
}
