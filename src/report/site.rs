//! The files of a published report, and which trials get a page in it.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::answers::{Answer, Outcome};
use super::cell::Cell;
use super::document::{Block, Line, Link, Location};
use super::fidelity::Fidelity;
use super::publish::{Files, publish, read_published};
use super::results::{Results, Runs};
use super::timeline::Timeline;
use super::{Trial, audit, conclusions, cost_chart, document, junit, pages, sections, text};
use crate::catalogue::claims::Claims;
use crate::checker::{Conclusion, Status};
use crate::history::Guarantee;

/// The size that keeps a report fit to commit.
pub const DEFAULT_BUDGET: usize = 4_800_000;
/// A larger `junit.xml` is left out of a report with a budget. Each saved run has its own.
const MAX_JUNIT_BYTES: usize = 250_000;
/// Files take whole blocks on disk.
const BLOCK: usize = 4096;
/// What the links to one page add to the other files, generously.
const LINKS: usize = 1024;
/// Pages are drawn this many at a time, since the budget may run out at any of them.
const BATCH: usize = 32;

/// A run of a cell of a configuration, each by its position.
#[derive(Clone, Copy)]
struct Place {
    configuration: usize,
    cell: usize,
    run: usize,
}

/// Why a trial deserves a page, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    /// A recommendation or a finding on the front page cites it.
    SupportsConclusion,
    /// It answers a claim on the first configuration, or answers it otherwise on another.
    DecidesClaim,
    BrokePromise,
    DiffersEveryTime,
    CitedOnFirst,
    Cited,
    NotAllHeld,
    AllHeld,
    Repeat,
}

/// Every file of the report. Trials get pages, the most telling first, while the whole stays
/// within `budget` bytes.
pub fn site(results: &mut Results, runs: &Runs, budget: usize) -> Result<Files> {
    let mut files = Files::new();
    let audit_trials = runs.audits.iter().flat_map(|run| run.list_own_trials());
    let trials: Vec<Trial> = runs.trials.iter().chain(audit_trials).cloned().collect();
    let junit = junit::render(&trials, runs.never_ran())?;
    if junit.len() <= MAX_JUNIT_BYTES || budget == usize::MAX {
        files.insert("junit.xml".to_owned(), junit);
    }
    if let Some((trial, label)) = illustration(results, &runs.trials) {
        let timeline = Timeline::load(trial)?;
        files.insert("timeline.svg".to_owned(), timeline.standalone(trial, label)?);
        results.picture = Some(format!("Timeline of {}. {}", trial.title(), timeline.outcome));
    }
    let mut used: usize =
        files.values().chain(documents(results)?.values()).map(|it| get_disk_size(it)).sum();
    used += audit::add_pages(
        &mut results.audits,
        &runs.audits,
        &mut files,
        budget.saturating_sub(used),
    )?;
    used += add_service_pages(results, &runs.trials, &mut files, budget.saturating_sub(used))?;
    'pages: for batch in by_merit(results, &runs.trials).chunks(BATCH) {
        let draw = |place: &Place| {
            let configuration = &results.configurations[place.configuration];
            let cell = &configuration.cells[place.cell];
            let page =
                pages::trial_page(&runs.trials[cell.trials[place.run]], &configuration.label)?;
            Ok((configuration.page_path(cell, place.run + 1), page))
        };
        let drawn: Vec<_> = batch.par_iter().map(draw).collect::<Result<_>>()?;
        for (place, (path, page)) in batch.iter().zip(drawn) {
            used += get_disk_size(&page) + LINKS;
            if used > budget {
                break 'pages;
            }
            results.configurations[place.configuration].cells[place.cell].pages.push(place.run + 1);
            files.insert(path, page);
        }
    }
    files.extend(documents(results)?);
    Ok(files)
}

fn get_disk_size(content: &str) -> usize {
    content.len().next_multiple_of(BLOCK)
}

/// Adds the pages of services' trials, failures first, and returns how much of `budget` they use.
fn add_service_pages(
    results: &mut Results,
    trials: &[Trial],
    files: &mut Files,
    budget: usize,
) -> Result<usize> {
    let mut candidates = Vec::new();
    for (service_index, service) in results.services.iter_mut().enumerate() {
        let directory = format!("service-{}-{}", service_index + 1, text::slug(&service.name));
        for (index, trial) in service.trials.iter_mut().enumerate() {
            let name = format!("{}.{}.html", text::slug(&trial.nemesis), index + 1);
            candidates.push((&service.label, trial, format!("trials/{directory}/{name}")));
        }
    }
    candidates.sort_by_key(|(_, trial, _)| Reverse(trials[trial.index].judgement.conclusion));
    let mut used = 0;
    for (label, trial, path) in candidates {
        let page = pages::trial_page(&trials[trial.index], label)?;
        let size = get_disk_size(&page) + LINKS;
        if size > budget - used {
            break;
        }
        used += size;
        trial.page = Some(path.clone());
        files.insert(path, page);
    }
    Ok(used)
}

/// The files that follow from `results` alone.
pub fn documents(results: &Results) -> Result<Files> {
    let mut files = Files::from([("results.json".to_owned(), results.to_json()?)]);
    let front = sections::render_front_page(results);
    let front_html = document::html(&front, Location::Root);
    let has_services = !results.services.is_empty();
    files.insert("README.md".to_owned(), document::markdown(&front, Location::Root));
    files.insert(
        "index.html".to_owned(),
        pages::page(sections::get_title(results), front_html, has_services)?,
    );
    for sections::Page { path, title, blocks } in sections::list_detail_pages(results) {
        let location = if path.contains('/') { Location::Subdirectory } else { Location::Root };
        let navigation = Line::from("All results").link(Some(Link::FrontPage));
        let header = [Block::Paragraph(navigation), Block::Heading(1, "top".into(), title.clone())];
        let blocks: Vec<_> = header.into_iter().chain(blocks).collect();
        let html = pages::page(&title, document::html(&blocks, location), false)?;
        files.insert(format!("{path}.md"), document::markdown(&blocks, location));
        files.insert(format!("{path}.html"), html);
    }
    for (index, cost) in results.costs.iter().enumerate() {
        files.extend(cost_chart::render_chart(cost)?.map(|svg| (cost_chart::get_path(index), svg)));
    }
    Ok(files)
}

/// Writes the pages of the report in `directory` again from its `results.json`, with the
/// recommendations and findings of `claims`. The files that need histories stay as they are. The
/// client table of `client_results`, if given, replaces the report's own.
pub fn republish(directory: &Path, claims: &Claims, client_results: Option<Results>) -> Result<()> {
    let mut results = Results::load(&directory.join("results.json"))?;
    results.recommendations = conclusions::match_recommendations(claims, &results.configurations);
    results.findings = conclusions::match_findings(claims, &results.configurations);
    for index in 0..results.agreement.len() {
        let comparison = &results.agreement[index];
        let kafka = results.configuration(&comparison.baseline);
        let sides = kafka.zip(results.configuration(&comparison.other));
        let fidelity = sides.map(|(kafka, model)| Fidelity::measure(kafka, model));
        results.agreement[index].fidelity = fidelity;
    }
    if let Some(client_results) = client_results {
        ensure!(!client_results.clients.is_empty(), "these runs have no trial of the client table");
        results.clients = client_results.clients;
    }
    let mut files = read_published(directory)?;
    files.retain(|name, _| {
        name.starts_with("trials/") || name == "timeline.svg" || name == "junit.xml"
    });
    files.extend(documents(&results)?);
    publish(directory, &files)
}

/// Every page but those of trials as one Markdown document that links to no other file, as a job
/// summary needs.
pub fn markdown(results: &Results) -> String {
    let mut blocks = sections::render_front_page(results);
    for page in sections::list_detail_pages(results) {
        blocks.push(Block::Folded(page.title, page.blocks));
    }
    document::markdown(&blocks, Location::Standalone)
}

/// The classic loss if the report has it, or else the first thing that broke.
fn illustration<'a>(results: &'a Results, trials: &'a [Trial]) -> Option<(&'a Trial, &'a str)> {
    let cells =
        results.configurations.iter().flat_map(|it| it.cells.iter().map(move |cell| (it, cell)));
    let (configuration, cell) =
        cells.filter(|(_, cell)| cell.worst() == Status::Broken).min_by_key(|(_, cell)| {
            let lost = cell.count(Guarantee::AtLeastOnce).broken > 0;
            (!lost, cell.workload != "acks-1", cell.nemesis != "isolate-leader")
        })?;
    Some((&trials[cell.trials[most_telling(cell, trials)]], &configuration.label))
}

/// The first of a cell's runs among those in which most went wrong.
fn most_telling(cell: &Cell, trials: &[Trial]) -> usize {
    let harm = |run: &usize| {
        let Trial { verdict, judgement, .. } = &trials[cell.trials[*run]];
        let broken = verdict.guarantees.values().filter(|it| **it == Status::Broken).count();
        Reverse((judgement.conclusion == Conclusion::Failed, broken, judgement.conclusion))
    };
    (0..cell.runs()).min_by_key(harm).unwrap_or_default()
}

fn by_merit(results: &Results, trials: &[Trial]) -> Vec<Place> {
    let mut places = Vec::new();
    for (configuration, it) in results.configurations.iter().enumerate() {
        for (index, cell) in it.cells.iter().enumerate() {
            let (telling, merit) =
                (most_telling(cell, trials), merit(results, configuration, cell));
            places.extend((0..cell.runs()).map(|run| {
                let merit = if run == telling { merit } else { Merit::Repeat };
                (merit, Place { configuration, cell: index, run })
            }));
        }
    }
    places.sort_by_key(|(merit, _)| *merit);
    places.into_iter().map(|(_, place)| place).collect()
}

fn merit(results: &Results, configuration: usize, cell: &Cell) -> Merit {
    let is_cell =
        |workload: &str, nemesis: &str| cell.workload == workload && cell.nemesis == nemesis;
    let mut merits =
        vec![if cell.worst() == Status::Held { Merit::AllHeld } else { Merit::NotAllHeld }];
    merits.extend((!cell.broken_promises.is_empty()).then_some(Merit::BrokePromise));
    for claim in results.claims.iter().filter(|claim| !claim.on_cost) {
        let Answer { outcome, witnesses, .. } = &claim.answers[configuration];
        let notable = *outcome != Outcome::Untested && *outcome != claim.answers[0].outcome;
        let rank = witnesses.iter().position(|it| is_cell(&it.workload, &it.nemesis));
        merits.extend(rank.map(|rank| match (rank, configuration) {
            (0, 0) => Merit::DecidesClaim,
            (0, _) if notable => Merit::DecidesClaim,
            (_, 0) => Merit::CitedOnFirst,
            _ => Merit::Cited,
        }));
    }
    let id = &results.configurations[configuration].id;
    let citations = results.recommendations.iter().map(|it| &it.example);
    let mut citations = citations.chain(results.findings.iter().map(|it| &it.example));
    if citations.any(|it| it.configuration == *id && is_cell(&it.workload, &it.nemesis)) {
        merits.push(Merit::SupportsConclusion);
    }
    let comparisons =
        results.differences.iter().filter(|it| [&it.baseline, &it.other].contains(&id));
    let mut differences = comparisons.flat_map(|it| &it.differences);
    if differences.any(|it| it.every_time && it.foretold && is_cell(&it.workload, &it.nemesis)) {
        merits.push(Merit::DiffersEveryTime);
    }
    merits.into_iter().min().unwrap_or(Merit::AllHeld)
}
