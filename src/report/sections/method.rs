//! How everything was measured.

use std::collections::{BTreeMap, BTreeSet};

use crate::report::document::{Block, Line};
use crate::report::matrix::{Configuration, Subject};
use crate::report::results::{Results, RunRecord};
use crate::report::text;

pub(super) fn method(results: &Results) -> Vec<Block> {
    let distinct = |field: fn(&RunRecord) -> &String| {
        results.runs.iter().map(field).map(String::as_str).collect::<BTreeSet<_>>()
    };
    let mut blocks = vec![Block::paragraph(format!(
        "Run by ackaudit {}, on {}. A seed fixes the harness's random choices, and not the timing \
         of brokers or clients.",
        text::list(distinct(|run| &run.origin.tool_version)),
        Vec::from_iter(distinct(|run| &run.origin.hardware)).join("; and on "),
    ))];
    if !results.configurations.is_empty() {
        let header =
            ["Configuration", "Brokers", "Client", "Cells", "Runs of each", "Inconclusive"];
        let rows = results.configurations.iter().map(configuration);
        blocks.push(Block::table("plain", header, rows));
        blocks.push(Block::Folded("Workloads and their settings".into(), vec![workloads(results)]));
        blocks.push(Block::Folded("Faults".into(), vec![nemeses(results)]));
        blocks.push(Block::Folded("Shortened timers".into(), timers(results)));
    }
    let header = ["Started", "Command", "Seed", "Trials", "Took"];
    let runs = Block::table("plain", header, results.runs.iter().map(run));
    blocks.push(Block::Folded("Runs, with their commands and seeds".into(), vec![runs]));
    blocks
}

fn configuration(it: &Configuration) -> Vec<Line> {
    let Subject { target, image, kafka_version, client, client_version, overrides, .. } =
        &it.subject;
    let brokers = match image {
        _ if it.subject.is_embedded() => {
            Line::from(format!("ackaudit's model of Kafka {kafka_version}"))
        }
        Some(image) => Line::name(image).text(format!(" ({target})")),
        None => Line::from(target),
    };
    let overrides = overrides.iter().map(|(key, value)| format!("{key}={value}"));
    let runs: Vec<_> = it.cells.iter().map(|cell| cell.runs() as u64).collect();
    let inconclusive = it.cells.iter().map(|cell| cell.inconclusive).sum();
    vec![
        Line::from(&it.label),
        overrides.fold(brokers, Line::aside),
        Line::from(format!("{client} {client_version}")),
        Line::from(it.cells.len().to_string()),
        Line::from(text::range(&runs)),
        Line::from(text::count(inconclusive, "trial")),
    ]
}

/// A workload appears again for each configuration that gave it other settings.
fn workloads(results: &Results) -> Block {
    let mut seen = BTreeSet::new();
    let mut rows = Vec::new();
    for configuration in &results.configurations {
        for workload in &configuration.workloads {
            if seen.insert((&workload.name, &workload.settings, &workload.under)) {
                let mut settings = Line::default();
                for (key, value) in &workload.settings {
                    settings = settings.newline().code(format!("{key}={value}"));
                }
                for nemesis in workload.under.keys() {
                    let unusual = workload.exceptions(nemesis, |_| true).unwrap_or_default();
                    settings = settings.aside(format!("under {nemesis}: {unusual}"));
                }
                let name = Line::name(&workload.name).aside(&workload.description);
                rows.push(vec![name, Line::from(&configuration.label), settings]);
            }
        }
    }
    Block::table("plain", ["Workload", "As first run on", "Settings"], rows)
}

fn nemeses(results: &Results) -> Block {
    let all = results.configurations.iter().flat_map(|it| &it.nemeses);
    let distinct: BTreeSet<_> = all.map(|it| (&it.name, &it.description)).collect();
    let rows = distinct.into_iter().map(|(name, does)| vec![Line::name(name), Line::from(does)]);
    Block::table("plain", ["Fault", "What happens"], rows)
}

fn timers(results: &Results) -> Vec<Block> {
    let mut timers: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
    for (key, values) in results.configurations.iter().flat_map(|it| &it.timers) {
        timers.entry(key).or_default().extend(values);
    }
    let rows =
        timers.into_iter().map(|(key, values)| vec![Line::name(key), text::list(values).into()]);
    vec![
        Block::paragraph(
            "These are shorter than their defaults, so that a trial takes seconds. The counts of lost \
             and duplicated records depend on them, and on a busy machine a short timeout can cause a \
             retry with no fault at all.",
        ),
        Block::table("plain", ["Setting", "Value"], rows),
    ]
}

fn run(run: &RunRecord) -> Vec<Line> {
    let mut trials = Line::from(text::number(run.trials as u64));
    if run.never_ran > 0 {
        trials = trials.aside(format!("{} never ran", run.never_ran));
    }
    if let Some((shard, shards)) = run.origin.info.shard {
        trials = trials.aside(format!("shard {shard}/{shards}"));
    }
    let started = run.origin.started.split('.').next().unwrap_or_default().replace('T', " ");
    vec![
        Line::from(format!("{started} UTC")),
        run.subjects.iter().fold(Line::name(&run.origin.info.command), Line::aside),
        Line::from(run.origin.info.seed.to_string()),
        trials,
        Line::from(format!("{:.1} s", run.elapsed_ms as f64 / 1e3)),
    ]
}
