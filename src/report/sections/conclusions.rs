//! The recommendations and findings that open the front page.

use super::describe_subject;
use crate::checker::Status;
use crate::history::Guarantee;
use crate::report::cell::Cell;
use crate::report::conclusions::{CellReference, FindingEvidence, TestedRecommendation};
use crate::report::document::{Block, Line, Tone};
use crate::report::headline::{Headline, describe_cell_faults, headlines};
use crate::report::matrix::Configuration;
use crate::report::results::Results;
use crate::report::{text, trial};

pub(super) fn render_recommendations(results: &Results) -> Vec<Block> {
    let rows = results.recommendations.iter().filter_map(|it| render_recommendation(results, it));
    let rows: Vec<_> = rows.collect();
    let Some(configuration) = results.configurations.first().filter(|_| !rows.is_empty()) else {
        return Vec::new();
    };
    let mut scope = format!(
        "Measured on {}. Held means that no trial showed the harm, which is evidence and not proof.",
        describe_subject(configuration)
    );
    let beyond_kafka = configuration.nemeses.iter().filter(|nemesis| nemesis.beyond_kafka);
    let beyond_kafka = text::list(beyond_kafka.map(|nemesis| &nemesis.name));
    if !beyond_kafka.is_empty() {
        scope +=
            &format!(" Faults that Kafka never claims to survive are left out: {beyond_kafka}.");
    }
    let header = ["Harm", "Why", "Change", "After the change"];
    vec![Block::table("cards recommendations", header, rows), Block::paragraph(scope)]
}

fn render_recommendation(results: &Results, tested: &TestedRecommendation) -> Option<Vec<Line>> {
    let recommendation = &tested.recommendation;
    let (configuration, cell) = resolve_cell(results, &tested.example)?;
    let guarantee = recommendation.guarantee;
    let example = format!("{} {}", cell.damage(guarantee), trial::describe_fault(&cell.nemesis));
    let harm = Line::from(format!("{} ", recommendation.subject));
    let harm = harm.strong(trial::describe_harm(guarantee)).link(configuration.page(cell));
    Some(vec![
        harm.aside(example),
        Line::from(text::sentence(&recommendation.because)),
        Line::from(text::sentence(&recommendation.change)),
        render_outcome(results, tested, configuration),
    ])
}

/// Returns the verdict of the safe workload. It is `held` only if that workload also ran under the
/// fault that broke the unsafe one.
fn render_outcome(
    results: &Results,
    tested: &TestedRecommendation,
    configuration: &Configuration,
) -> Line {
    let guarantee = tested.recommendation.guarantee;
    let untested = Line::toned(Tone::Doubt).text("untested");
    let Some(headline) = find_safe_headline(tested, configuration) else { return untested };
    let list_cells = |status| {
        headline.cells.iter().copied().filter(move |it| it.count(guarantee).worst() == status)
    };
    let held_count: usize = headline.cells.iter().map(|cell| cell.count(guarantee).held).sum();
    match headline.status(guarantee) {
        Status::Broken => {
            let harm = format!("still {}", trial::describe_harm(guarantee));
            let line = Line::toned(Tone::Bad).text(harm);
            let line = line.aside(describe_cell_faults(list_cells(Status::Broken)));
            let faults: Vec<_> = list_cells(Status::Broken).map(|it| it.nemesis.as_str()).collect();
            line.aside(describe_safer_configurations(results, tested, &faults))
        }
        Status::Unknown => Line::toned(Tone::Doubt)
            .text(format!("unknown {}", describe_cell_faults(list_cells(Status::Unknown))))
            .aside(format!(
                "held in {}, and broke in none",
                text::count(held_count, "other trial")
            )),
        Status::Held if has_held_under(&headline, guarantee, &tested.example.nemesis) => {
            let fault_count = list_cells(Status::Held).filter(|it| it.nemesis != "none").count();
            Line::toned(Tone::Good).text("held").aside(format!(
                "{}, {}",
                text::count(fault_count, "fault"),
                text::count(held_count, "trial")
            ))
        }
        Status::Held | Status::Untested => {
            untested.aside(trial::describe_fault(&tested.example.nemesis))
        }
    }
}

/// Names the Kafka configurations in which the safe workload always held, also under `nemeses`.
fn describe_safer_configurations(
    results: &Results,
    tested: &TestedRecommendation,
    nemeses: &[&str],
) -> String {
    let guarantee = tested.recommendation.guarantee;
    let is_safer = |configuration: &&Configuration| {
        let mut required = nemeses.iter().copied().chain([tested.example.nemesis.as_str()]);
        !configuration.subject.is_embedded()
            && find_safe_headline(tested, configuration).is_some_and(|headline| {
                headline.status(guarantee) == Status::Held
                    && required.all(|nemesis| has_held_under(&headline, guarantee, nemesis))
            })
    };
    let labels: Vec<_> =
        results.configurations.iter().filter(is_safer).map(|it| &*it.label).collect();
    if labels.is_empty() { String::new() } else { format!("held on {}", labels.join("; ")) }
}

fn find_safe_headline<'a>(
    tested: &TestedRecommendation,
    configuration: &'a Configuration,
) -> Option<Headline<'a>> {
    let mut headlines = headlines(configuration, false).into_iter();
    let headline = headlines.find(|it| it.workload.name == tested.recommendation.safe_workload);
    headline.filter(|_| tested.safe_configurations.contains(&configuration.id))
}

fn has_held_under(headline: &Headline, guarantee: Guarantee, nemesis: &str) -> bool {
    let mut cells = headline.cells.iter();
    cells.any(|cell| cell.nemesis == nemesis && cell.count(guarantee).worst() == Status::Held)
}

pub(super) fn render_findings(results: &Results) -> Vec<Block> {
    let create_row = |finding: &FindingEvidence| {
        let (configuration, cell) = resolve_cell(results, &finding.example)?;
        let title = Line::default().strong(&finding.title);
        let frequency = format!(
            "in {} of {} on {}",
            cell.count(finding.guarantee).broken,
            text::count(cell.runs(), "run"),
            configuration.label
        );
        let evidence = Line::from(cell.title()).link(configuration.page(cell));
        Some(vec![
            title.aside(finding.reference.as_deref().unwrap_or_default()),
            evidence.aside(format!("{} {frequency}", cell.damage(finding.guarantee))),
            Line::from(text::sentence(&finding.remedy)),
        ])
    };
    let rows: Vec<_> = results.findings.iter().filter_map(create_row).collect();
    let header = ["Finding", "Evidence", "Remedy"];
    Vec::from_iter((!rows.is_empty()).then(|| Block::table("cards findings", header, rows)))
}

fn resolve_cell<'a>(
    results: &'a Results,
    reference: &CellReference,
) -> Option<(&'a Configuration, &'a Cell)> {
    let configuration = results.configuration(&reference.configuration)?;
    Some((configuration, configuration.cell(&reference.workload, &reference.nemesis)?))
}
