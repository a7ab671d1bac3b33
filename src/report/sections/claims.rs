//! The answers to popular claims, and the evidence for each.

use super::Page;
use crate::catalogue::claims::Property;
use crate::report::answers::{Answer, Answered, Outcome, Witness};
use crate::report::document::{Block, Line, Link, Tone};
use crate::report::results::Results;
use crate::report::text;

pub(super) const PATH: &str = "claims";

/// Returns the totals of the first configuration and benchmark, and the refuted claims.
pub(super) fn render_summary(results: &Results) -> Vec<Block> {
    let get_outcome =
        |claim: &Answered| claim.answers.first().map_or(Outcome::Untested, |it| it.outcome);
    let list = |outcome| results.claims.iter().filter(move |claim| get_outcome(claim) == outcome);
    let [confirmed, refuted, untested] =
        [Outcome::Confirmed, Outcome::Refuted, Outcome::Untested].map(|it| list(it).count());
    if confirmed + refuted == 0 {
        return Vec::new();
    }
    let totals = Line::from(format!(
        "Of {} that guides to Kafka make, these trials confirm {confirmed}, refute {refuted} and \
         leave {untested} untested. ",
        text::count(results.claims.len(), "claim")
    ));
    let totals = totals.text("All claims, with evidence").link(Link::to_page(PATH)).text(".");
    let refuted_claims = list(Outcome::Refuted).map(|claim| {
        let line = Line::default().strong("Refuted:").text(" ").text(&claim.says);
        line.link(Some(Link::Page(PATH.to_owned(), Some(text::slug(&claim.id)))))
    });
    let refuted_claims = (refuted > 0).then(|| Block::List(refuted_claims.collect()));
    [Block::Paragraph(totals)].into_iter().chain(refuted_claims).collect()
}

pub(super) fn render_page(results: &Results) -> Page {
    let blocks = render_tables(results).into_iter().chain(render_evidence(results)).collect();
    Page { path: PATH.to_owned(), title: "Popular claims".to_owned(), blocks }
}

/// Returns whether `label` needs a column. A configuration that decides no claim has none, unless
/// it is the first.
fn is_column_shown(results: &Results, index: usize, label: &str) -> bool {
    let mut answers = results.claims.iter().flat_map(|claim| &claim.answers);
    index == 0 || answers.any(|it| it.on == label && it.outcome != Outcome::Untested)
}

fn iter_shown_answers<'a>(
    results: &'a Results,
    claim: &'a Answered,
) -> impl Iterator<Item = &'a Answer> {
    let answers = claim.answers.iter().enumerate();
    answers.filter(|(index, it)| is_column_shown(results, *index, &it.on)).map(|(_, it)| it)
}

fn render_tables(results: &Results) -> Vec<Block> {
    let mut blocks = vec![Block::paragraph(
        "Each claim is a condition on recorded trials, with no stored answer. One counterexample \
         refutes a claim. To confirm one, every run must be conclusive, and if the claim says that \
         a setting protects, a weaker setting must break under the same fault. The small print is \
         the evidence for the first column.",
    )];
    for topic in results.claims.chunk_by(|a, b| (&a.topic, a.on_cost) == (&b.topic, b.on_cost)) {
        let mut header = vec![Line::default(), Line::from(&topic[0].topic)];
        header.extend(iter_shown_answers(results, &topic[0]).map(|answer| Line::from(&answer.on)));
        header.resize(header.len().max(3), Line::from("Verdict"));
        let rows = topic.iter().map(|claim| row(results, claim));
        blocks.push(Block::table("claims", header, rows));
    }
    blocks
}

fn row(results: &Results, claim: &Answered) -> Vec<Line> {
    let Some(first) = claim.answers.first() else {
        let says = Line::from(&claim.says).aside(absence(claim));
        return vec![Line::from(&claim.id), says, verdict(Outcome::Untested)];
    };
    let mut says = Line::from(&claim.says);
    let testimony = first.witnesses.iter().find_map(|witness| testimony(results, first, witness));
    if let Some((cell, page, showed)) = testimony {
        let more = match first.witnesses.len() - 1 {
            0 => String::new(),
            more => format!(", and {more} more"),
        };
        says = says.aside(format!("{cell}: {showed}{more}")).link(page);
    } else if let Some(note) = first.notes.first() {
        says = says.aside(note);
    }
    let evidence = Some(format!("#{}", text::slug(&claim.id)));
    let verdicts =
        iter_shown_answers(results, claim).map(|it| verdict(it.outcome).link(evidence.clone()));
    [Line::from(&claim.id), says].into_iter().chain(verdicts).collect()
}

/// Every cell that each answer rests on.
fn render_evidence(results: &Results) -> Vec<Block> {
    let mut page = vec![Block::heading(2, "The evidence for each claim")];
    for claim in &results.claims {
        page.push(Block::Heading(
            3,
            text::slug(&claim.id),
            format!("{}. {}", claim.id, claim.says),
        ));
        let row = |answer: &Answer| {
            let cells = answer.witnesses.iter().filter_map(|it| testimony(results, answer, it));
            let evidence = cells.fold(Line::default(), |line, (cell, page, showed)| {
                line.newline().text(cell).link(page).text(format!(": {showed}"))
            });
            let evidence =
                answer.notes.iter().fold(evidence, |line, note| line.newline().text(note));
            vec![Line::from(&answer.on), verdict(answer.outcome), evidence]
        };
        page.push(match claim.answers.as_slice() {
            [] => Block::paragraph(format!("Untested: {}.", absence(claim))),
            [first, others @ ..] => {
                // A configuration that lacks the trials of a claim has no evidence to show.
                let has_evidence =
                    |it: &&Answer| it.outcome != Outcome::Untested || !it.witnesses.is_empty();
                let answers = [first].into_iter().chain(others.iter().filter(has_evidence));
                Block::table("evidence", ["On", "Verdict", "Evidence"], answers.map(row))
            }
        });
    }
    page
}

fn absence(claim: &Answered) -> &'static str {
    if claim.on_cost { "there is no benchmark of real Kafka" } else { "there are no trials" }
}

fn verdict(outcome: Outcome) -> Line {
    match outcome {
        Outcome::Confirmed => Line::toned(Tone::Good).text("confirmed"),
        Outcome::Refuted => Line::toned(Tone::Bad).strong("refuted"),
        Outcome::Untested => Line::from("untested"),
    }
}

/// The title of a witness's cell, its page, and what it showed.
fn testimony(
    results: &Results,
    answer: &Answer,
    Witness { workload, nemesis, property }: &Witness,
) -> Option<(String, Option<String>, String)> {
    let configuration = results.configurations.iter().find(|it| it.label == answer.on)?;
    let cell = configuration.cell(workload, nemesis)?;
    let mut showed = format!("{property} {}", cell.frequency(*property));
    if let Property::Guarantee(guarantee) = property
        && cell.count(*guarantee).broken > 0
    {
        showed += &format!(" ({})", cell.damage(*guarantee));
    }
    Some((cell.title(), configuration.page(cell), showed))
}
