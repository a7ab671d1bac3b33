//! The pages of the published report, in either format.

mod claims;
mod clients;
mod comparisons;
mod conclusions;
mod costs;
mod method;
mod services;
mod verdicts;

pub use clients::render_client_table;
pub(super) use services::list_diagnosis;

use super::document::{Block, Line, Link, Tone};
use super::matrix::Configuration;
use super::results::Results;
use super::{text, trial};
use crate::checker::Status;
use crate::history::Guarantee;

const METHOD_PATH: &str = "method";

/// A page that the front page links to.
pub(super) struct Page {
    /// Relative to the report's directory, and without an extension.
    pub path: String,
    pub title: String,
    pub blocks: Vec<Block>,
}

/// The verdicts of audits and services come first, then the conclusions from built-in workloads.
pub(super) fn render_front_page(results: &Results) -> Vec<Block> {
    let mut page = vec![Block::heading(1, get_title(results))];
    page.extend(render_gaps(results));
    page.extend(results.configurations.iter().find_map(verdicts::render_coverage_warning));
    page.extend(super::audit::render(&results.audits));
    if results.has_only_audits() {
        return page;
    }
    if !results.services.is_empty() {
        page.extend(services::render_overview(&results.services));
    }
    page.push(Block::Paragraph(render_introduction(results)));
    for (index, service) in results.services.iter().enumerate() {
        page.extend(services::render_details(index, service));
    }
    let timeline =
        results.picture.iter().map(|it| Block::Picture("timeline.svg".into(), it.clone()));
    let sections = [
        ("Which settings to use", conclusions::render_recommendations(results)),
        ("Findings", conclusions::render_findings(results)),
        ("Client libraries", clients::render_summary(results)),
        ("Workloads", verdicts::render_summary(results)),
        ("One trial", timeline.collect()),
        ("Both consumer group protocols", verdicts::render_group_protocols(results)),
        ("Popular claims", claims::render_summary(results)),
        ("What the guarantees cost", costs::render_summary(results)),
        (
            "How well the embedded broker matches Kafka",
            comparisons::render_fidelity_summary(results),
        ),
        ("All results", render_index(results)),
    ];
    for (title, blocks) in sections.into_iter().filter(|(_, blocks)| !blocks.is_empty()) {
        page.push(Block::heading(2, title));
        page.extend(blocks);
    }
    if results.has_only_services() {
        page.push(Block::heading(2, "Method"));
        page.extend(method::method(results));
    }
    page
}

pub(super) fn list_detail_pages(results: &Results) -> Vec<Page> {
    if results.has_only_services() || results.has_only_audits() {
        return Vec::new();
    }
    let mut pages: Vec<_> = results.configurations.iter().map(verdicts::render_page).collect();
    pages.extend(comparisons::list_pages(results));
    pages.push(claims::render_page(results));
    pages.extend(clients::render_page(results));
    pages.extend(costs::render_page(results));
    let blocks = method::method(results);
    pages.push(Page { path: METHOD_PATH.to_owned(), title: "Method".to_owned(), blocks });
    pages
}

pub(super) fn get_title(results: &Results) -> &'static str {
    if results.has_only_audits() {
        "Audit of Kafka client settings"
    } else if results.has_only_services() {
        "Delivery guarantees of services"
    } else if results
        .configurations
        .iter()
        .any(|it| !it.subject.is_embedded() && !it.subject.is_external())
    {
        "What Kafka guarantees, as measured"
    } else {
        "Delivery guarantees, as measured"
    }
}

fn render_introduction(results: &Results) -> Line {
    Line::from(format!(
        "ackaudit wrote this from {} in {}. In a trial, real clients send and read numbered \
         records during a fault. The log is then read back, and compared with what the clients \
         were told.",
        text::count(results.runs.iter().map(|run| run.trials).sum(), "trial"),
        text::count(results.runs.len(), "run"),
    ))
}

fn render_gaps(results: &Results) -> Option<Block> {
    let gaps = results.gaps();
    let warning = Line::default().strong("Incomplete.").text(format!(" {}", gaps.join(" ")));
    (!gaps.is_empty()).then_some(Block::Paragraph(warning))
}

fn render_index(results: &Results) -> Vec<Block> {
    if results.has_only_services() {
        return Vec::new();
    }
    let mut blocks = Vec::new();
    if !results.configurations.is_empty() {
        blocks.push(verdicts::render_index(results));
    }
    blocks.extend(comparisons::render_index(results));
    blocks.push(Block::List(vec![
        Line::from("Popular claims").link(Link::to_page(claims::PATH)),
        Line::from("Method")
            .link(Link::to_page(METHOD_PATH))
            .text(": settings, faults and commands"),
        Line::name("results.json").link(Some("results.json".to_owned())).text(": the data"),
    ]));
    blocks
}

/// Returns the label of `configuration` with its client, such as `Kafka 4.4.0, with java 4.4.0`.
fn describe_subject(configuration: &Configuration) -> String {
    super::terminal::format_caption(&configuration.label, &configuration.subject)
}

/// Returns the harm of each broken guarantee, and names those that are unknown.
fn summarize_statuses(statuses: impl Iterator<Item = (Guarantee, Status)>) -> Line {
    let statuses: Vec<_> = statuses.collect();
    let list = |expected| statuses.iter().filter(move |it| it.1 == expected).map(|it| it.0);
    match statuses.iter().map(|(_, status)| *status).max() {
        Some(Status::Broken) => {
            let harms: Vec<_> = list(Status::Broken).map(trial::describe_harm).collect();
            let line = Line::toned(Tone::Bad).text(harms.join(", "));
            match text::list(list(Status::Unknown)) {
                unknown if unknown.is_empty() => line,
                unknown => line.aside(format!("unknown: {unknown}")),
            }
        }
        Some(Status::Unknown) => Line::toned(Tone::Doubt).text("unknown"),
        Some(Status::Held) => Line::toned(Tone::Good).text("no harm seen"),
        Some(Status::Untested) | None => Line::from("untested"),
    }
}
