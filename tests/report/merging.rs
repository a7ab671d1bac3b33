//! Which trials share a cell, and how configurations are compared.

use std::fs;

use ackaudit::catalogue::claims::{Causes, Claims};
use ackaudit::history::Header;
use ackaudit::report::{self, Results, RunInfo, Runs};

use crate::histories::{Plot, header, save_run};
use crate::{RunDirectory, assert_has};

fn usual() -> Header {
    header("acks-1", "isolate-leader")
}

fn embedded(header: Header) -> Header {
    Header { target: "embedded".into(), image: None, kafka_version: "4.4".into(), ..header }
}

#[test]
fn repeats_add_up_whatever_their_seeds() {
    let directory = RunDirectory::new();
    for (seed, plot) in (1..).zip([Plot::Loss, Plot::Safe, Plot::Loss, Plot::Safe, Plot::Loss]) {
        let rerun = usual().rerun.replace("--seed 7", &format!("--seed {seed}"));
        directory.add(&[(Header { seed, rerun, ..usual() }, plot)]);
    }
    let results = directory.results();
    assert_eq!(results.configurations.len(), 1);
    assert_has(&report::markdown(&results), "**30 lost**<br><sub>broken in 3 of 5 runs</sub>");
}

#[test]
fn different_settings_never_share_a_cell() {
    let changes: [fn(&mut Header); 7] = [
        |it| drop(it.settings.insert("producer.linger.ms".into(), "5".into())),
        |it| drop(it.overrides.insert("producer.acks".into(), "1".into())),
        |it| it.rerun += " --records 500",
        |it| it.kafka_version = "4.0.2".into(),
        |it| it.client = "java".into(),
        |it| it.target = "embedded".into(),
        |it| it.defect = Some("skip-truncation".into()),
    ];
    for change in changes {
        let mut changed = usual();
        change(&mut changed);
        let results = RunDirectory::of(&[(usual(), Plot::Loss), (changed, Plot::Safe)]).results();
        let [a, b] = &results.configurations[..] else { panic!("they were merged") };
        assert!(a.label != b.label && a.id != b.id);
        assert_eq!([a.cells[0].runs(), b.cells[0].runs()], [1, 1]);
    }
}

#[test]
fn a_run_named_twice_counts_once() {
    let directory = RunDirectory::new();
    let run = directory.add(&[(usual(), Plot::Loss)]);
    assert_eq!(Runs::load(&[run, directory.0.path().to_owned()]).unwrap().trials.len(), 1);
}

#[test]
fn shards_merge_and_a_missing_one_is_named() {
    let directory = RunDirectory::new();
    let add = |shard, nemesis| {
        let info = RunInfo { shard: Some((shard, 3)), ..RunInfo::default() };
        save_run(directory.0.path(), info, &[(header("acks-1", nemesis), Plot::Safe)], 90);
    };
    add(1, "kill-leader");
    add(3, "lose-ack");
    assert_has(&report::markdown(&directory.results()), "Kafka 4.4.0 lacks shard 2/3.");
    add(2, "pause-leader");
    let results = directory.results();
    assert_eq!((results.gaps().len(), results.configurations[0].cells.len()), (0, 3));
}

#[test]
fn versions_are_compared_with_the_newest() {
    let old = |header| Header { kafka_version: "4.0.2".into(), ..header };
    let results = RunDirectory::of(&[
        (old(header("acks-all", "lose-last-replica")), Plot::Loss),
        (old(usual()), Plot::Loss),
        (header("acks-all", "lose-last-replica"), Plot::Safe),
        (usual(), Plot::Loss),
    ])
    .results();
    let markdown = report::markdown(&results);
    assert_has(&markdown, "Kafka 4.0.2, against Kafka 4.4.0");
    assert_has(&markdown, "**1 of 2 cells agree**");
    assert_has(&markdown, "at-least-once</sub> | ✓ held in 1 of 1 run | ✗ broken in 1 of 1 run");
}

#[test]
fn agreement_counts_only_judged_cells_and_names_causes() {
    let cells = [
        ("isolate-leader", Plot::Loss, Plot::Loss),
        ("kill-leader", Plot::Loss, Plot::Safe),
        ("lose-ack", Plot::Safe, Plot::Duplicate),
        ("pause-leader", Plot::Safe, Plot::Missed),
    ];
    let directory =
        RunDirectory::of(&cells.map(|(nemesis, plot, _)| (header("acks-1", nemesis), plot)));
    directory.add(&cells.map(|(nemesis, _, plot)| (embedded(header("acks-1", nemesis)), plot)));
    let path = directory.0.path().join("causes.toml");
    fs::write(&path, "[[cause]]\nnemeses = ['kill-leader']\nbecause = 'A race.'").unwrap();
    let (claims, causes) = (Claims::load(None).unwrap(), Causes::load(Some(&path)).unwrap());
    let results = Results::new(&directory.load().unwrap(), &claims, &causes);

    let [agreement] = &results.agreement[..] else { panic!("one pair is to be compared") };
    assert_eq!((agreement.agreeing, agreement.compared, agreement.left_out), (1, 3, 1));
    let named: Vec<_> = agreement.differences.iter().map(|it| it.cause.as_deref()).collect();
    assert_eq!(named, [Some("A race."), None]);
    assert!(results.differences.is_empty());
}

#[test]
fn agreement_between_kafka_runs_is_published_beside_that_of_the_model() {
    use Plot::{Loss, Safe};
    let directory = RunDirectory::new();
    // The plots of three Kafka runs, and that of one embedded run.
    for (workload, nemesis, kafka_plots, model_plot) in [
        ("acks-0", "kill-leader", [Loss, Loss, Loss], Safe),
        ("acks-1", "kill-leader", [Loss, Loss, Loss], Safe),
        ("acks-1", "isolate-leader", [Loss, Loss, Loss], Loss),
        ("acks-all", "kill-leader", [Loss, Safe, Safe], Safe),
    ] {
        directory.add(&[(embedded(header(workload, nemesis)), model_plot)]);
        for (seed, plot) in (1..).zip(kafka_plots) {
            let header = header(workload, nemesis);
            let rerun = header.rerun.replace("--seed 7", &format!("--seed {seed}"));
            directory.add(&[(Header { seed, rerun, ..header }, plot)]);
        }
    }
    let markdown = report::markdown(&directory.results());
    assert_has(&markdown, "agree with each other in 83.3% (10 of 12 pairs)");
    assert_has(&markdown, "of those cells agree in 41.7% (5 of 12 pairs)");
    assert_has(&markdown, "broke in every Kafka run: 2.");
    assert_has(&markdown, "for that reason: at-least-once for acks-0 under kill-leader.");
}

#[test]
fn the_embedded_broker_is_not_held_against_a_kafka_that_it_does_not_model() {
    let old = Header { kafka_version: "4.0.2".into(), ..usual() };
    let results = RunDirectory::of(&[(old, Plot::Loss), (embedded(usual()), Plot::Loss)]).results();
    assert!(results.agreement.is_empty());
}
