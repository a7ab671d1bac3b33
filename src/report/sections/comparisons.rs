//! The cells in which two configurations differ.

use super::Page;
use crate::report::compare::{Comparison, Difference};
use crate::report::document::{Block, Line, Link, Tone};
use crate::report::fidelity::{Fidelity, PairCount};
use crate::report::matrix::Configuration;
use crate::report::results::Results;
use crate::report::{text, trial};

/// Returns a page for each comparison, those of the embedded broker with Kafka last.
pub(super) fn list_pages(results: &Results) -> Vec<Page> {
    let create_page = |(comparison, sides): (&Comparison, [&Configuration; 2])| {
        let mut blocks = vec![Block::Paragraph(describe_agreement(comparison))];
        blocks.extend(match &comparison.fidelity {
            Some(fidelity) => render_model_differences(comparison, fidelity, sides),
            None => render_differences(comparison, sides),
        });
        Page { path: get_path(comparison), title: format_title(sides), blocks }
    };
    iter_with_sides(results).map(create_page).collect()
}

/// Returns a table that links to the page of each comparison.
pub(super) fn render_index(results: &Results) -> Option<Block> {
    let create_row = |(comparison, sides): (&Comparison, _)| {
        let constant_count = comparison.differences.iter().filter(|it| it.every_time).count();
        vec![
            Line::from(format_title(sides)).link(Link::to_page(&get_path(comparison))),
            Line::from(format!("{} of {}", comparison.agreeing, comparison.compared)),
            Line::from(constant_count.to_string()),
        ]
    };
    let rows: Vec<_> = iter_with_sides(results).map(create_row).collect();
    let header = ["Comparison", "Cells that agree", "Verdicts that differ in every run"];
    (!rows.is_empty()).then(|| Block::table("plain", header, rows))
}

/// Returns the fidelity of the first embedded configuration that has Kafka's verdicts beside it.
pub(super) fn render_fidelity_summary(results: &Results) -> Vec<Block> {
    let mut comparisons = iter_with_sides(results);
    let Some((Comparison { fidelity: Some(fidelity), .. }, [kafka, _])) =
        comparisons.find(|(comparison, _)| comparison.fidelity.is_some())
    else {
        return Vec::new();
    };
    let introduction = Block::paragraph(format!(
        "The embedded broker is ackaudit's model of Kafka, compared here with {}. A cell is one \
         workload under one fault, and two runs of it agree if the same guarantees broke.",
        kafka.label
    ));
    [introduction].into_iter().chain(render_fidelity(fidelity)).collect()
}

fn get_path(comparison: &Comparison) -> String {
    format!("comparisons/{}-against-{}", comparison.other, comparison.baseline)
}

fn format_title([baseline, other]: [&Configuration; 2]) -> String {
    format!("{}, against {}", other.label, baseline.label)
}

fn render_differences(comparison: &Comparison, sides: [&Configuration; 2]) -> Vec<Block> {
    let mut blocks = Vec::new();
    let (constant, intermittent): (Vec<_>, _) =
        comparison.differences.iter().partition(|it| it.every_time);
    if !constant.is_empty() {
        blocks.push(table(sides, &constant, false));
    }
    if !intermittent.is_empty() {
        let summary = format!(
            "{} broke on one side in only some runs, which may be chance",
            text::count(intermittent.len(), "verdict")
        );
        blocks.push(Block::Folded(summary, vec![table(sides, &intermittent, false)]));
    }
    blocks
}

fn render_model_differences(
    comparison: &Comparison,
    fidelity: &Fidelity,
    sides: [&Configuration; 2],
) -> Vec<Block> {
    let mut blocks = Vec::from(render_fidelity(fidelity));
    let mut differences: Vec<_> = comparison.differences.iter().collect();
    if differences.is_empty() {
        return blocks;
    }
    differences.sort_by_key(|it| (!it.foretold, !it.every_time));
    let count = |test: fn(&Difference) -> bool| differences.iter().filter(|it| test(it)).count();
    blocks.push(Block::paragraph(format!(
        "Verdicts that differ: {}. Promised or expected ones among them: {}. Broken in every run \
         on one side: {}. Without a named cause: {}.",
        differences.len(),
        count(|it| it.foretold),
        count(|it| it.every_time),
        count(|it| it.cause.is_none()),
    )));
    blocks.push(table(sides, &differences, true));
    blocks
}

fn render_fidelity(fidelity: &Fidelity) -> [Block; 2] {
    let format_share = |pairs: PairCount| {
        let percent = 100.0 * pairs.agreeing as f64 / pairs.compared as f64;
        format!("{percent:.1}% ({} of {} pairs)", pairs.agreeing, pairs.compared)
    };
    let pairs = match (fidelity.kafka_pairs, fidelity.model_pairs) {
        (kafka, model) if kafka.compared > 0 && model.compared > 0 => format!(
            "Two Kafka runs of a cell agree with each other in {}. An embedded run and a Kafka run \
             of those cells agree in {}.",
            format_share(kafka),
            format_share(model),
        ),
        _ => "How often two Kafka runs agree with each other needs two runs of a cell.".to_owned(),
    };
    let headlines = fidelity.missed_headlines.iter().map(|missed| {
        format!(
            "{} for {} under {}",
            missed.guarantee.name(),
            missed.workload,
            text::list(missed.nemeses.clone())
        )
    });
    let headlines: Vec<_> = headlines.collect();
    let missed = format!(
        "Cells with a guarantee that never broke on the embedded broker, and broke in every Kafka \
         run: {}. Headline verdicts that are held on the embedded broker for that reason: {}.",
        fidelity.missed_cell_count,
        if headlines.is_empty() { "none".to_owned() } else { headlines.join("; ") },
    );
    [Block::paragraph(pairs), Block::paragraph(missed)]
}

/// Returns each comparison with its baseline and its other configuration.
fn iter_with_sides(results: &Results) -> impl Iterator<Item = (&Comparison, [&Configuration; 2])> {
    results.differences.iter().chain(&results.agreement).filter_map(|it| {
        Some((it, [results.configuration(&it.baseline)?, results.configuration(&it.other)?]))
    })
}

fn describe_agreement(Comparison { agreeing, compared, left_out, .. }: &Comparison) -> Line {
    let line = match compared {
        0 => Line::from("No cell could be compared."),
        _ => Line::default()
            .strong(format!("{agreeing} of {} agree", text::count(*compared, "cell")))
            .text(": the same guarantees broke, at least once, on both."),
    };
    match left_out {
        0 => line,
        _ => line.text(format!(" Left out, as not run or not judged on both: {left_out}.")),
    }
}

fn table(sides: [&Configuration; 2], differences: &[&Difference], with_causes: bool) -> Block {
    let row = |Difference { workload, nemesis, guarantee, cause, .. }: &&Difference| {
        let side = |configuration: &Configuration| {
            let Some(cell) = configuration.cell(workload, nemesis) else { return Line::default() };
            let tone = if cell.count(*guarantee).broken > 0 { Tone::Bad } else { Tone::Good };
            let line = Line::toned(tone).text(cell.frequency(*guarantee));
            line.link(configuration.page(cell)).aside(cell.damage(*guarantee))
        };
        let mut row = vec![Line::from(trial::title(workload, nemesis)).aside(guarantee.name())];
        row.extend(sides.map(side));
        row.extend(with_causes.then(|| Line::from(cause.as_deref().unwrap_or("Not named."))));
        row
    };
    let header = ["Cell", &sides[0].label, &sides[1].label].into_iter();
    Block::table(
        "differences",
        header.chain(with_causes.then_some("Cause")),
        differences.iter().map(row),
    )
}
