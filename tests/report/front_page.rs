//! The conclusions of the front page, and the pages that it links to.

use std::path::Path;

use ackaudit::history::Header;

use crate::histories::Plot::{self, Loss, Missed, Safe};
use crate::histories::header;
use crate::{RunDirectory, assert_has, claims};

/// Returns a trial of `acks-all` with the settings that the claims file assumes.
fn create_safe_header(nemesis: &str) -> Header {
    let mut header = header("acks-all", nemesis);
    let premises = [("topic.min.insync.replicas", "2"), ("producer.enable.idempotence", "false")];
    header.settings.extend(premises.map(|(key, value)| (key.to_owned(), value.to_owned())));
    header
}

/// Returns the last cell of the recommendation for acks=1, which loses under `isolate-leader`.
fn render_outcome(safe_trials: &[(Header, Plot)]) -> String {
    let directory = RunDirectory::of(&[(header("acks-1", "isolate-leader"), Loss)]);
    for trial in safe_trials.chunks(1) {
        directory.add(trial);
    }
    let page = &directory.site()["README.md"];
    let row = page.lines().find(|line| line.starts_with("| A producer with acks=1")).unwrap();
    assert_has(row, "**loses records**](trials/kafka-4-4-0/acks-1.isolate-leader.1.html)");
    assert_has(row, "30 lost under isolate-leader");
    row.trim_end_matches(" |").rsplit(" | ").next().unwrap().to_owned()
}

#[test]
fn a_recommendation_holds_only_if_it_survived_the_fault_that_broke_the_unsafe_workload() {
    let [isolate, kill] = ["isolate-leader", "kill-leader"].map(create_safe_header);
    let mut weakened = isolate.clone();
    weakened.settings.insert("topic.min.insync.replicas".into(), "1".into());
    for (trials, expected) in [
        (vec![(isolate.clone(), Safe), (kill.clone(), Safe)], "✓ held<br><sub>2 faults, 2 trials"),
        (vec![], "? untested"),
        (vec![(kill.clone(), Safe)], "? untested<br><sub>under isolate-leader"),
        (vec![(weakened, Safe)], "? untested"),
        (vec![(isolate.clone(), Safe), (isolate.clone(), Missed)], "? unknown under isolate"),
        (vec![(isolate, Safe), (kill, Loss)], "✗ still loses records<br><sub>under kill-leader"),
    ] {
        let outcome = render_outcome(&trials);
        assert!(outcome.starts_with(expected), "expected {expected:?}, got {outcome:?}");
    }
}

#[test]
fn another_configuration_is_called_safer_only_if_it_survived_the_same_faults() {
    let [isolate, kill] = ["isolate-leader", "kill-leader"].map(create_safe_header);
    let with_java = |header: &Header| Header { client: "java".into(), ..header.clone() };
    let mut trials = vec![(with_java(&isolate), Safe), (isolate, Safe), (kill.clone(), Loss)];
    assert!(!render_outcome(&trials).contains("held on"));
    trials.push((with_java(&kill), Safe));
    assert_has(&render_outcome(&trials), "held on Kafka 4.4.0, java client");
}

#[test]
fn a_finding_appears_only_if_its_cell_broke_without_breaking_a_promise() {
    let list_references = |header, plot| {
        let findings = RunDirectory::of(&[(header, plot)]).results().findings;
        findings.into_iter().filter_map(|finding| finding.reference).collect::<Vec<_>>()
    };
    let mut restart = header("acks-1", "rolling-restart");
    assert_eq!(list_references(restart.clone(), Loss), ["KAFKA-20554"]);
    assert!(list_references(restart.clone(), Safe).is_empty());
    assert!(list_references(header("acks-1", "kill-leader"), Loss).is_empty());
    restart.expectations.promises.insert(ackaudit::history::Guarantee::AtLeastOnce);
    assert!(list_references(restart, Loss).is_empty());
}

#[test]
fn republishing_restores_the_pages_and_keeps_those_of_trials() {
    let (files, out) = (create_mixed_runs().site(), tempfile::tempdir().unwrap());
    ackaudit::report::publish(out.path(), &files).unwrap();
    std::fs::write(out.path().join("README.md"), "outdated").unwrap();
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    command.args(["report", "--republish"]).arg(out.path()).assert().success();
    assert!(ackaudit::report::read_published(out.path()).unwrap() == files);
}

#[test]
fn an_external_cluster_supports_no_conclusion_and_has_a_warning() {
    let trials = [("acks-1", "rolling-restart", Loss), ("default-producer", "lose-ack", Safe)];
    let directory = RunDirectory::of(&trials.map(|(workload, nemesis, plot)| {
        (Header { target: "external".into(), ..header(workload, nemesis) }, plot)
    }));
    let results = directory.results();
    assert_eq!(
        [results.recommendations.len(), results.findings.len(), results.clients.rows.len()],
        [0; 3]
    );
    let summary = ackaudit::report::summary(&directory.load().unwrap().trials, 0, false);
    for view in [&summary, &directory.site()["README.md"]] {
        assert_has(view, "injects no broker fault into an external cluster");
    }
}

/// Returns runs of two clients, both group protocols, the embedded broker and a benchmark.
fn create_mixed_runs() -> RunDirectory {
    let mut classic = Header { pattern: "consume".into(), ..header("commit-after", "rebalance") };
    classic.expectations.promises.clear();
    let mut consumer = classic.clone();
    consumer.overrides.insert("consumer.group.protocol".into(), "consumer".into());
    let producer = header("default-producer", "isolate-leader");
    let directory = RunDirectory::of(&[
        (classic, Plot::Duplicate),
        (consumer, Safe),
        (header("acks-1", "isolate-leader"), Loss),
        (Header { client: "sarama".into(), ..producer.clone() }, Loss),
        (Header { target: "embedded".into(), ..producer.clone() }, Safe),
        (producer, Safe),
    ]);
    claims::save_benchmark(&directory, &claims::create_benchmark("docker", [4e5, 2e5, 1e5]));
    directory
}

#[test]
fn the_front_page_compares_clients_and_group_protocols() {
    let page = &create_mixed_runs().site()["README.md"];
    assert_has(page, "**sarama**<br><sub>2.16.0</sub> | ✗ loses records<br><sub>1 fault run</sub>");
    let protocols = "✗ duplicates records<br><sub>1 fault run</sub> | ✓ no harm seen";
    assert_has(page, &format!("| `commit-after` | {protocols}"));
    assert_has(page, "](cost-1.svg)");
}

#[test]
fn every_link_resolves_and_every_page_is_linked() {
    let site = create_mixed_runs().site();
    let mut targets = Vec::new();
    for (name, content) in &site {
        let (opening, closing) = match Path::new(name).extension().and_then(|it| it.to_str()) {
            Some("html") => ("<a href=\"", '"'),
            Some("md") => ("](", ')'),
            _ => continue,
        };
        for link in content.split(opening).skip(1).filter_map(|it| it.split(closing).next()) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { name } else { path.trim_start_matches("../") };
            let depth = if path.is_empty() { 0 } else { name.matches('/').count() };
            assert_eq!(path.matches("../").count(), depth, "{link} in {name}");
            let id = format!("id=\"{anchor}\"");
            assert!(anchor.is_empty() || site[target].contains(&id), "{link} in {name}");
            assert!(site.contains_key(target), "{link} in {name}");
            targets.push(target);
        }
    }
    for name in site.keys().filter(|name| name.ends_with(".html") || name.ends_with(".md")) {
        assert!(targets.contains(&name.as_str()), "no page links to {name}");
    }
}

#[test]
fn a_job_summary_links_to_no_file() {
    let markdown = ackaudit::report::markdown(&create_mixed_runs().results());
    assert!(markdown.split("](").skip(1).all(|link| link.starts_with('#')), "{markdown}");
    assert_has(&markdown, "Every workload under every fault");
}
