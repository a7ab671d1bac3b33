//! The page that compares client libraries, and its summary on the front page.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::{Page, summarize_statuses};
use crate::checker::Status;
use crate::history::Guarantee;
use crate::report::clients::{ClientRow, ClientTable, SECTIONS, Section};
use crate::report::document::{self, Block, Line, Link, Location, Tone};
use crate::report::results::Results;
use crate::report::{text, trial};

const PATH: &str = "clients";

/// Returns the page as Markdown.
pub fn render_client_table(results: &Results) -> Result<String> {
    ensure!(
        !results.clients.is_empty(),
        "these runs have no trial, without --set or --defect, of {}",
        text::list(SECTIONS.iter().flat_map(|section| section.workloads))
    );
    let Page { title, mut blocks, .. } = create_page(results);
    blocks.insert(0, Block::heading(1, &title));
    blocks.extend(results.gaps().into_iter().map(Block::paragraph));
    Ok(document::markdown(&blocks, Location::Standalone))
}

/// Returns `None` unless the runs compare libraries.
pub(super) fn render_page(results: &Results) -> Option<Page> {
    select_main_brokers(results).map(|_| create_page(results))
}

/// Returns the brokers on which most libraries ran, if that is more than one library.
fn select_main_brokers(results: &Results) -> Option<&str> {
    let mut libraries: BTreeMap<&str, BTreeSet<_>> = BTreeMap::new();
    for row in &results.clients.rows {
        libraries.entry(&row.brokers).or_default().insert((&row.client, &row.client_version));
    }
    // Among equals this is the last, which is the newest Kafka.
    let (brokers, libraries) = libraries.into_iter().max_by_key(|(_, it)| it.len())?;
    (libraries.len() > 1).then_some(brokers)
}

/// Returns one row for each library, with a column for each section.
pub(super) fn render_summary(results: &Results) -> Vec<Block> {
    let Some(brokers) = select_main_brokers(results) else { return Vec::new() };
    let mut libraries: BTreeMap<_, Vec<&ClientRow>> = BTreeMap::new();
    for row in results.clients.rows.iter().filter(|row| row.brokers == brokers) {
        libraries.entry((&row.client, &row.client_version)).or_default().push(row);
    }
    let rows = libraries.into_iter().map(|((client, version), rows)| {
        let cells = SECTIONS.iter().map(|section| {
            let Some(row) = rows.iter().find(|row| section.contains(row)) else {
                return Line::from("not run");
            };
            let statuses = row.verdicts.iter().map(|(guarantee, it)| (*guarantee, it.status));
            let fault_count = row.nemeses.iter().filter(|nemesis| *nemesis != "none").count();
            summarize_statuses(statuses).aside(format!("{} run", text::count(fault_count, "fault")))
        });
        [Line::default().strong(client).aside(version)].into_iter().chain(cells).collect()
    });
    let introduction = Line::from(format!(
        "On {brokers}. Each cell gives the number of faults that were run, and more faults find \
         more harm. "
    ));
    let introduction = introduction.text("Settings and faults").link(Link::to_page(PATH)).text(".");
    let header = ["Library"].into_iter().chain(SECTIONS.iter().map(|section| section.column));
    vec![Block::Paragraph(introduction), Block::table("grid", header, rows)]
}

fn create_page(results: &Results) -> Page {
    let mut blocks = vec![Block::paragraph(
        "Written by ackaudit from saved runs. A guarantee that held was not broken under the \
         faults that its row names, which is evidence and not proof.",
    )];
    let all_brokers: BTreeSet<_> = results.clients.rows.iter().map(|row| &row.brokers).collect();
    for brokers in all_brokers.into_iter().rev() {
        blocks.extend(SECTIONS.iter().flat_map(|it| render_section(results, it, brokers)));
    }
    blocks.extend(describe_method(&results.clients));
    Page { path: PATH.to_owned(), title: "What each client library guarantees".to_owned(), blocks }
}

fn render_section(results: &Results, section: &Section, brokers: &str) -> Vec<Block> {
    let rows =
        results.clients.rows.iter().filter(|row| row.brokers == brokers && section.contains(row));
    let rows: Vec<_> = rows.map(|row| render_row(section, row)).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let guarantees = section.guarantees.iter().map(|guarantee| guarantee.name());
    let header = ["Library", "Settings"].into_iter().chain(guarantees).chain(["Faults"]);
    vec![
        Block::heading(2, &format!("{} ({brokers})", section.title)),
        Block::paragraph(section.introduction),
        Block::table("plain", header, rows),
    ]
}

fn render_row(section: &Section, row: &ClientRow) -> Vec<Line> {
    let mut library = Line::default().strong(&row.client).aside(&row.client_version);
    if section.workloads.len() > 1 {
        library = library.aside(&row.workload);
    }
    let settings = Line::from(if row.settings.is_empty() { "its defaults" } else { "" });
    let settings = row.settings.iter().fold(settings, |line, it| line.newline().code(it));
    let faults = Line::from(text::list(&row.nemeses)).aside(text::count(row.trial_count, "trial"));
    let verdicts = section.guarantees.iter().map(|guarantee| render_verdict(row, *guarantee));
    [library, settings].into_iter().chain(verdicts).chain([faults]).collect()
}

fn render_verdict(row: &ClientRow, guarantee: Guarantee) -> Line {
    let Some(verdict) = row.verdicts.get(&guarantee) else { return Line::default() };
    let line = match verdict.status {
        Status::Untested => Line::from("untested"),
        Status::Held => Line::toned(Tone::Good).text("held"),
        Status::Unknown => Line::toned(Tone::Doubt).strong("unknown"),
        Status::Broken => Line::toned(Tone::Bad).strong(trial::describe_harm(guarantee)),
    };
    verdict.harms.iter().fold(line, |line, (nemesis, harm)| {
        line.aside(format!("{harm} {}", trial::describe_fault(nemesis)).trim_start())
    })
}

fn describe_method(table: &ClientTable) -> Vec<Block> {
    let faults = table.nemeses.iter().map(|(name, it)| vec![Line::name(name), Line::from(it)]);
    let runs = table.runs.iter().map(|run| {
        let origin = &run.origin;
        vec![
            Line::name(&origin.info.command).aside(&origin.hardware),
            Line::from(origin.info.seed.to_string()),
            Line::from(run.trials.to_string()),
        ]
    });
    vec![
        Block::heading(2, "Method"),
        Block::paragraph(
            "Timers are shortened to match the test cluster's. These are all the faults that were \
             run. A row lacks one that does not apply to it, such as a lost acknowledgement with \
             acks=0.",
        ),
        Block::table("plain", ["Fault", "Effect"], faults),
        Block::table("plain", ["Command", "Seed", "Trials"], runs),
    ]
}
