//! When a claim is confirmed, refuted or untested.

use std::time::Duration;

use ackaudit::catalogue::claims::{Causes, Claims};
use ackaudit::history::Header;
use ackaudit::report::answers::Outcome::{self, Confirmed, Refuted, Untested};
use ackaudit::report::cost::{Cost, CostRow, RoundSample, Setup};
use ackaudit::report::{self, Results, RunDir, RunInfo};

use crate::histories::Plot::{self, Loss, Missed, Safe};
use crate::histories::header;
use crate::{RunDirectory, assert_has};

/// The outcome of a claim on `strong` under `fault`, given the runs of it and of `weak`.
fn outcome(condition: &str, strong: &[Plot], weak: &[Plot]) -> Outcome {
    let claim = format!(
        "[[claim]]\nid = 'A'\ntopic = 't'\nsays = 's'\n\
         [[claim.condition]]\nworkloads = ['strong']\nnemeses = ['fault']\n{condition}"
    );
    let runs = [("strong", strong), ("weak", weak)];
    let trials =
        runs.iter().flat_map(|(it, plots)| plots.iter().map(|plot| (header(it, "fault"), *plot)));
    let directory = RunDirectory::of(&trials.collect::<Vec<_>>());
    let claims = Claims::parse(&claim).unwrap();
    Results::new(&directory.load().unwrap(), &claims, &Causes::default()).claims[0].answers[0]
        .outcome
}

fn outcomes(results: &Results, id: &str) -> Vec<Outcome> {
    let claim = results.claims.iter().find(|claim| claim.id == id).unwrap();
    claim.answers.iter().map(|answer| answer.outcome).collect()
}

#[test]
fn one_break_refutes_and_an_unknown_confirms_nothing() {
    let holds = |strong| outcome("holds = ['at-least-once']", strong, &[Safe]);
    assert_eq!(holds(&[Safe, Safe]), Confirmed);
    assert_eq!(holds(&[Safe, Missed, Loss]), Refuted);
    assert_eq!(holds(&[Safe, Missed]), Untested);
    assert_eq!(holds(&[]), Untested);
    assert_eq!(outcome("holds = ['rolled-back']", &[Safe], &[]), Untested);
}

#[test]
fn protection_counts_only_where_the_weaker_workload_breaks() {
    let protects =
        |strong, weak| outcome("holds = ['at-least-once']\nweaker = ['weak']", strong, weak);
    assert_eq!(protects(&[Safe], &[Safe, Loss]), Confirmed);
    assert_eq!(protects(&[Safe], &[Safe]), Untested);
    assert_eq!(protects(&[Safe], &[Plot::Duplicate]), Untested);
    assert_eq!(protects(&[Safe], &[]), Untested);
    assert_eq!(protects(&[Loss], &[]), Refuted);
}

#[test]
fn not_seeing_a_break_refutes_only_a_claim_that_it_must_show() {
    let both = |plots| {
        ["breaks", "can_break"].map(|it| outcome(&format!("{it} = ['at-least-once']"), plots, &[]))
    };
    assert_eq!(both(&[Safe, Loss]), [Confirmed, Confirmed]);
    assert_eq!(both(&[Safe]), [Refuted, Untested]);
    assert_eq!(both(&[Missed]), [Untested, Untested]);
}

#[test]
fn a_changed_workload_or_broker_answers_no_claim() {
    let on = |change: fn(&mut Header), plot| {
        let mut header = header("acks-1", "isolate-leader");
        change(&mut header);
        outcomes(&RunDirectory::of(&[(header, plot)]).results(), "P2")[0]
    };
    assert_eq!([on(|_| {}, Loss), on(|_| {}, Safe)], [Confirmed, Refuted]);
    assert_eq!(
        on(|it| drop(it.settings.insert("producer.acks".into(), "all".into())), Safe),
        Untested
    );
    assert_eq!(
        on(|it| drop(it.overrides.insert("topic.replicas".into(), "1".into())), Safe),
        Untested
    );
    assert_eq!(on(|it| it.target = "external".into(), Safe), Untested);
    assert_eq!(on(|it| it.defect = Some("skip-truncation".into()), Safe), Untested);
}

/// A benchmark of acks=0, 1 and all in eight rounds. The machine's speed doubles from the first
/// round to the last, and each measurement has an error of 10%, in alternating directions.
pub fn create_benchmark(target: &str, throughputs: [f64; 3]) -> Cost {
    let row = |(index, (setup, throughput)): (u8, (Setup, f64))| {
        let create_sample = |round: u8| {
            let error = if (round + index).is_multiple_of(2) { 0.9 } else { 1.1 };
            let speed = (1.0 + f64::from(round) / 7.0) * error;
            let records_per_second = throughput * speed;
            let p50_ms = 1e5 / records_per_second;
            RoundSample { records_per_second, p50_ms, p99_ms: 20.0, p999_ms: 200.0 }
        };
        CostRow::new(setup, 1000, &(0..8).map(create_sample).collect::<Vec<_>>()).unwrap()
    };
    Cost {
        target: target.into(),
        image: None,
        kafka_version: "4.4.0".into(),
        client: "librdkafka".into(),
        client_version: "2.16.0".into(),
        record_bytes: 100,
        method: "Eight rounds.".into(),
        rows: (0..)
            .zip([Setup::Acks0, Setup::Acks1, Setup::AcksAll].into_iter().zip(throughputs))
            .map(row)
            .collect(),
    }
}

pub fn save_benchmark(directory: &RunDirectory, cost: &Cost) {
    let run = RunDir::create(directory.0.path(), RunInfo::default()).unwrap();
    run.save_cost(cost).unwrap();
    run.finish(&[], 0, Duration::ZERO).unwrap();
}

fn answer_benchmark(target: &str, throughputs: [f64; 3]) -> Results {
    let directory = RunDirectory::new();
    save_benchmark(&directory, &create_benchmark(target, throughputs));
    directory.results()
}

#[test]
fn a_benchmark_with_five_rounds_decides_no_claim() {
    let (directory, mut cost) = (RunDirectory::new(), create_benchmark("docker", [4e5, 2e5, 1e5]));
    cost.rows.iter_mut().for_each(|row| row.rounds.truncate(5));
    save_benchmark(&directory, &cost);
    assert_eq!(outcomes(&directory.results(), "X1"), [Untested]);
    assert!(!directory.site().contains_key("cost-1.svg"));
}

#[test]
fn a_cost_is_decided_by_the_interval_of_its_paired_ratios() {
    assert_eq!(outcomes(&answer_benchmark("docker", [4e5, 2e5, 1.5e5]), "X1"), [Confirmed]);
    assert_eq!(outcomes(&answer_benchmark("docker", [4e5, 1e5, 2e5]), "X1"), [Refuted]);
    assert_eq!(outcomes(&answer_benchmark("docker", [4e5, 2e5, 2e5]), "X1"), [Untested]);
    assert_eq!(outcomes(&answer_benchmark("docker", [4e5, 2e5, 1e5]), "X2"), [Untested]);
}

#[test]
fn embedded_figures_are_never_kafkas() {
    let results = answer_benchmark("embedded", [4e5, 2e5, 1e5]);
    assert_eq!(outcomes(&results, "X1"), []);
    let markdown = report::markdown(&results);
    assert_has(&markdown, "Embedded broker (not Kafka's figures)");
    assert_has(&markdown, "| acks=1 | acks=0 | throughput | 0.");
    assert!(!markdown.contains("Kafka 4.4.0"));
    insta::assert_snapshot!(results.costs[0].terminal());
}
