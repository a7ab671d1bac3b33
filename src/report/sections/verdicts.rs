//! Each workload's headline verdicts, and the matrix behind them.

use super::{Page, describe_subject, summarize_statuses};
use crate::checker::Status;
use crate::history::Guarantee;
use crate::report::cell::Cell;
use crate::report::document::{Block, Line, Link, Tone};
use crate::report::headline::{Break, Headline, basic_guarantees, describe_cell_faults, headlines};
use crate::report::matrix::{Configuration, GROUP_PROTOCOL_KEY, Workload};
use crate::report::results::Results;
use crate::report::{text, trial};

fn get_path(configuration: &Configuration) -> String {
    format!("configurations/{}", configuration.id)
}

pub(super) fn render_page(configuration: &Configuration) -> Page {
    let mut blocks = Vec::from_iter(render_coverage_warning(configuration));
    blocks.push(Block::heading(2, "Which settings give which guarantee"));
    blocks.extend(render_headlines(configuration));
    let acknowledged: Vec<_> =
        configuration.cells.iter().flat_map(|cell| &cell.acknowledged).copied().collect();
    blocks.push(Block::heading(2, "Every workload under every fault"));
    blocks.push(Block::paragraph(format!(
        "A cell shows the harm, as the range over the runs that had it. It is empty where the \
         fault does not apply or was not run. A trial had {} acknowledged records.",
        text::range(&acknowledged)
    )));
    let groups = configuration.workloads.chunk_by(|a, b| kind(a) == kind(b));
    blocks.extend(groups.map(|group| matrix(configuration, group)));
    Page { path: get_path(configuration), title: configuration.label.clone(), blocks }
}

pub(super) fn render_coverage_warning(configuration: &Configuration) -> Option<Block> {
    let warning = configuration.subject.get_coverage_warning()?;
    Some(Block::Paragraph(Line::toned(Tone::Doubt).text(warning)))
}

/// Returns a table that links to the page of each configuration.
pub(super) fn render_index(results: &Results) -> Block {
    let create_row = |configuration: &Configuration| {
        let sum = |count: fn(&Cell) -> usize| {
            let total: usize = configuration.cells.iter().map(count).sum();
            Line::from(text::number(total as u64))
        };
        let label = Line::from(&configuration.label).link(Link::to_page(&get_path(configuration)));
        vec![label, sum(Cell::runs), sum(|cell| cell.inconclusive)]
    };
    let header = ["Configuration", "Trials", "Inconclusive"];
    Block::table("plain", header, results.configurations.iter().map(create_row))
}

fn render_headlines(configuration: &Configuration) -> Vec<Block> {
    let subject = &configuration.subject;
    let legend = Line::from(format!(
        "The client is {} {}. Each verdict is the worst under any fault. ",
        subject.client, subject.client_version
    ))
    .strong("Held")
    .text(" means that every fault took effect and no trial broke the guarantee, which is evidence")
    .text(" and not proof. ")
    .strong("Unknown")
    .text(" means that some trial could not decide. Where at-least-once and at-most-once both")
    .text(" held, so did exactly-once.");
    let mut blocks = vec![Block::Paragraph(legend)];
    let within = headlines(configuration, false);
    for group in within.chunk_by(|a, b| kind(a.workload) == kind(b.workload)) {
        blocks.push(headline_table(configuration, kind(group[0].workload), group, true));
    }
    let beyond = headlines(configuration, true);
    if !beyond.is_empty() {
        let warning = Line::default()
            .strong("Beyond Kafka.")
            .text(" Kafka never claims to survive the faults below, so they are left out above.");
        blocks.push(Block::Paragraph(warning));
        blocks.push(headline_table(configuration, "Workload", &beyond, false));
    }
    blocks
}

/// Returns one row for each workload of the first configuration.
pub(super) fn render_summary(results: &Results) -> Vec<Block> {
    let Some(configuration) = results.configurations.first() else { return Vec::new() };
    let mut introduction = Line::from(format!("On {}. ", describe_subject(configuration)));
    let mut shown = headlines(configuration, false);
    if shown.is_empty() {
        shown = headlines(configuration, true);
        introduction = introduction.text("Kafka never claims to survive these faults. ");
    }
    let introduction = introduction.text("Each harm, with its fault and its count");
    let introduction = introduction.link(Link::to_page(&get_path(configuration))).text(".");
    let create_row = |headline: &Headline| {
        let held = headline.held.iter().map(|guarantee| guarantee.name()).collect::<Vec<_>>();
        vec![
            Line::name(&headline.workload.name).aside(&headline.workload.description),
            summarize_headline(headline),
            Line::from(held.join(", ")),
        ]
    };
    let table = Block::table("plain", ["Workload", "Harm", "Held"], shown.iter().map(create_row));
    vec![Block::Paragraph(introduction), table]
}

/// Compares the first configuration that uses the consumer group protocol with its classic twin.
pub(super) fn render_group_protocols(results: &Results) -> Vec<Block> {
    let find_pair = |consumer: &'_ Configuration| {
        let mut subject = consumer.subject.clone();
        subject.overrides.remove(GROUP_PROTOCOL_KEY).filter(|value| value == "consumer")?;
        results.configurations.iter().position(|classic| classic.subject == subject)
    };
    let mut pairs = results.configurations.iter().filter_map(|it| Some((find_pair(it)?, it)));
    let Some((classic_index, consumer)) = pairs.next() else { return Vec::new() };
    let classic = &results.configurations[classic_index];
    let classic_headlines = headlines(classic, false);
    let create_row = |headline: Headline| {
        let name = &headline.workload.name;
        let twin = classic_headlines.iter().find(|it| it.workload.name == *name)?;
        let cells = [twin, &headline].map(|it| {
            summarize_headline(it).aside(format!("{} run", text::count(it.count_faults(), "fault")))
        });
        let has_group = matches!(headline.workload.pattern.as_str(), "consume" | "transform");
        has_group.then(|| [Line::name(name)].into_iter().chain(cells).collect())
    };
    let header = [
        Line::from("Workload"),
        Line::from("group.protocol=classic").link(Link::to_page(&get_path(classic))),
        Line::from("group.protocol=consumer (KIP-848)").link(Link::to_page(&get_path(consumer))),
    ];
    vec![
        Block::paragraph(format!("On {}.", describe_subject(classic))),
        Block::table(
            "plain",
            header,
            headlines(consumer, false).into_iter().filter_map(create_row),
        ),
    ]
}

fn summarize_headline(headline: &Headline) -> Line {
    let line = summarize_statuses(basic_guarantees().map(|it| (it, headline.status(it))));
    match headline.broken.iter().any(|it| it.surprise) {
        true => line.aside("FAILED: a promised guarantee broke"),
        false => line,
    }
}

fn kind(workload: &Workload) -> &'static str {
    match workload.pattern.as_str() {
        "produce" => "Producers",
        "consume" => "Consumers",
        "transact" | "transform" | "mix" => "Transactions",
        _ => "Other workloads",
    }
}

fn headline_table(
    configuration: &Configuration,
    title: &str,
    headlines: &[Headline],
    described: bool,
) -> Block {
    let tested = |it: &Guarantee| headlines.iter().any(|row| row.status(*it) != Status::Untested);
    let columns: Vec<_> = basic_guarantees().filter(tested).collect();
    let header = columns.iter().map(|it| Line::from(it.name()).aside(trial::meaning(*it)));
    let row = |headline: &Headline| {
        let mut name = Line::name(&headline.workload.name);
        if described {
            name = name.aside(&headline.workload.description);
        }
        let verdicts = columns.iter().map(|it| headline_verdict(configuration, headline, *it));
        [name].into_iter().chain(verdicts).collect()
    };
    Block::table("grid", [Line::from(title)].into_iter().chain(header), headlines.iter().map(row))
}

fn headline_verdict(configuration: &Configuration, headline: &Headline, of: Guarantee) -> Line {
    if let Some(Break { cell, others, surprise, .. }) = headline.break_of(of) {
        let line = Line::toned(if *surprise { Tone::Alarm } else { Tone::Bad });
        let harm = format!("{} {}", cell.damage(of), trial::describe_fault(&cell.nemesis));
        let mut line =
            line.strong(trial::describe_harm(of)).link(configuration.page(cell)).aside(harm);
        if let Some(settings) = configuration.exceptions(headline.workload, cell) {
            line = line.aside(format!("with {settings}"));
        }
        if *others > 0 {
            line = line.aside(format!("and {}", text::count(*others, "other fault")));
        }
        return if *surprise { line.aside("FAILED: it was promised") } else { line };
    }
    match headline.status(of) {
        Status::Held => Line::toned(Tone::Good).text("held"),
        Status::Unknown => {
            let cells = headline.doubtful.iter().copied().filter(|it| it.count(of).unknown > 0);
            Line::toned(Tone::Doubt).text("unknown").aside(describe_cell_faults(cells))
        }
        Status::Broken | Status::Untested => Line::default(),
    }
}

fn matrix(configuration: &Configuration, workloads: &[Workload]) -> Block {
    let rows = configuration.nemeses.iter().filter_map(|nemesis| {
        let cells = || workloads.iter().map(|it| configuration.cell(&it.name, &nemesis.name));
        cells().flatten().next()?;
        let mut name = Line::name(&nemesis.name);
        if nemesis.beyond_kafka {
            name = name.aside("beyond Kafka");
        }
        let cells =
            cells().map(|cell| cell.map_or_else(Line::default, |it| entry(configuration, it)));
        Some([name].into_iter().chain(cells).collect())
    });
    let header = workloads.iter().map(|workload| Line::name(&workload.name));
    Block::table("grid matrix", [Line::from(kind(&workloads[0]))].into_iter().chain(header), rows)
}

fn entry(configuration: &Configuration, cell: &Cell) -> Line {
    let page = configuration.page(cell);
    let having = |status| basic_guarantees().filter(move |it| cell.count(*it).worst() == status);
    let mut line = match cell.worst() {
        Status::Broken => {
            let tone = if cell.broken_promises.is_empty() { Tone::Bad } else { Tone::Alarm };
            having(Status::Broken).fold(Line::toned(tone), |line, it| {
                let line = line.newline().strong(cell.damage(it)).link(page.clone());
                if cell.runs() > 1 { line.aside(cell.frequency(it)) } else { line }
            })
        }
        Status::Unknown => Line::toned(Tone::Doubt).text("unknown").link(page),
        Status::Held => Line::toned(Tone::Good).text("held").link(page),
        Status::Untested => Line::toned(Tone::Doubt).text("untested").link(page),
    };
    if let Some(doubtful) = having(Status::Unknown).next() {
        let unknown = cell.count(doubtful).unknown;
        let what = if cell.worst() == Status::Broken { "the rest unknown " } else { "" };
        line = line.aside(format!("{what}in {unknown} of {}", text::count(cell.runs(), "run")));
    }
    if !cell.broken_promises.is_empty() {
        line = line.aside("FAILED: it was promised");
    }
    if !cell.harmless.is_empty() {
        line = line.aside(format!("also seen: {}", trial::damage(cell.harmless.clone())));
    }
    if cell.pages.len() > 1 {
        let mut runs = cell.pages.clone();
        runs.sort_unstable();
        line = runs.into_iter().fold(line.newline().text("run"), |line, run| {
            line.text(" ").text(run.to_string()).link(Some(configuration.page_path(cell, run)))
        });
    }
    line
}
