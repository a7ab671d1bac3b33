//! HTML pages, each one file that opens offline.

use anyhow::Result;
use askama::Template;

use super::document::{self, Block, Line, Location, Tone};
use super::service::list_violations;
use super::service::sequence::SequenceDiagram;
use super::timeline::{STYLE, Timeline};
use super::{Trial, matrix, sections, text, trial};
use crate::checker::{Conclusion, Evidence, Status};

/// How many examples of each anomaly a page gives.
const EXAMPLES: usize = 3;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: &'a str,
    body: String,
    has_services: bool,
}

#[derive(Template)]
#[template(path = "trial.html")]
struct TrialPage<'a> {
    title: String,
    label: &'a str,
    introduction: String,
    /// Present for a service that broke a guarantee, and then shown first.
    diagnosis: Option<String>,
    sequence: Option<SequenceDiagram>,
    timeline: Timeline,
    body: String,
}

/// `body` is HTML.
pub(super) fn page(title: &str, body: String, has_services: bool) -> Result<String> {
    Ok(Page { title, body, has_services }.render()? + "\n")
}

/// The page of one trial. `label` names its configuration.
pub fn trial_page(trial: &Trial, label: &str) -> Result<String> {
    let header = &trial.header;
    let described = |name, words: &str| Line::default().strong(name).text(text::sentence(words));
    let mut introduction = Vec::new();
    for (name, words) in
        [("Workload. ", &header.workload_description), ("Fault. ", &header.nemesis_description)]
    {
        introduction.extend((!words.is_empty()).then(|| Block::Paragraph(described(name, words))));
    }
    let body = [verdicts(trial), evidence(trial)?, reproduction(trial)];
    let timeline = Timeline::load(trial)?;
    let page = TrialPage {
        title: trial.title(),
        label,
        introduction: document::html(&introduction, Location::Standalone),
        diagnosis: render_diagnoses(trial),
        sequence: create_sequence_diagram(trial, &timeline),
        timeline,
        body: body.iter().map(|blocks| document::html(blocks, Location::Standalone)).collect(),
    };
    Ok(page.render()? + "\n")
}

fn render_diagnoses(trial: &Trial) -> Option<String> {
    let mut blocks = Vec::new();
    for violation in list_violations(trial).iter().filter(|it| it.diagnosis.is_some()) {
        let harm = format!("{} broken: {}", violation.guarantee, trial.damage(violation.guarantee));
        blocks.push(Block::Paragraph(Line::toned(Tone::Bad).strong(harm)));
        blocks.push(Block::List(sections::list_diagnosis(violation)));
    }
    (!blocks.is_empty()).then(|| document::html(&blocks, Location::Standalone))
}

/// Returns the diagram of the first record behind the most important violation of a service.
fn create_sequence_diagram(trial: &Trial, timeline: &Timeline) -> Option<SequenceDiagram> {
    trial.header.service.as_ref()?;
    let violation = list_violations(trial).into_iter().next()?;
    let (_, finding) = trial.verdict.causes(violation.guarantee).next()?;
    // The first clause of a service's evidence states the harm.
    let harm = violation.example.split("; ").next()?.to_owned();
    SequenceDiagram::new(&trial.header, finding.evidence.first()?, &timeline.process_names, harm)
}

fn verdicts(trial: &Trial) -> Vec<Block> {
    let conclusion = match trial.judgement.conclusion {
        Conclusion::Passed if trial.header.beyond_kafka => {
            Line::from("Kafka never claims to survive this fault, so no promise covers it.")
        }
        Conclusion::Passed => Line::from("Nothing broke that these settings promise."),
        Conclusion::Inconclusive => Line::toned(Tone::Doubt).strong("Inconclusive."),
        Conclusion::Failed => {
            Line::toned(Tone::Alarm).strong("Failed: a promised guarantee broke.")
        }
    };
    let mut notes = trial.complaints();
    if notes.is_empty() {
        notes.clone_from(&trial.verdict.reasons);
    }
    let public = |note: &String| Line::from(text::without_directories(note));
    let tested = trial.verdict.guarantees.iter().filter(|(_, it)| **it != Status::Untested);
    let rows = tested.map(|(guarantee, status)| {
        let tone = match status {
            Status::Broken => Tone::Bad,
            Status::Held => Tone::Good,
            Status::Unknown | Status::Untested => Tone::Doubt,
        };
        let verdict = Line::toned(tone).text(status.name()).aside(trial.damage(*guarantee));
        vec![guarantee.name().into(), trial::meaning(*guarantee).into(), verdict]
    });
    let mut blocks = vec![Block::heading(2, "Verdicts"), Block::Paragraph(conclusion)];
    blocks.extend((!notes.is_empty()).then(|| Block::List(notes.iter().map(public).collect())));
    blocks.push(Block::table("plain", ["Guarantee", "Meaning", "Verdict"], rows));
    blocks
}

fn evidence(trial: &Trial) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for (anomaly, finding) in &trial.verdict.anomalies {
        let effect = finding.breaks.map_or("breaks nothing".into(), |it| format!("breaks {it}"));
        let title = format!("{anomaly}: {} ({effect})", text::number(finding.count));
        blocks.push(Block::Heading(3, anomaly.to_string(), title));
        let examples = finding.evidence.iter().take(EXAMPLES);
        blocks.push(Block::List(examples.map(|it| text::sentence(&it.sentence).into()).collect()));
        if let Some(Evidence { proof, .. }) =
            finding.evidence.first().filter(|it| !it.proof.is_empty())
        {
            let mut lines = Vec::new();
            for cited in proof {
                let entry = text::without_directories(&serde_json::to_string(&cited.entry)?);
                lines.push(format!("{}: {entry}", cited.line));
            }
            let summary = "The lines of the history that prove the first".to_owned();
            blocks.push(Block::Folded(summary, vec![Block::Verbatim(lines)]));
        }
    }
    if !blocks.is_empty() {
        blocks.insert(0, Block::heading(2, "Evidence"));
    }
    Ok(blocks)
}

fn reproduction(trial @ Trial { header, .. }: &Trial) -> Vec<Block> {
    let settings = matrix::public(&header.settings).into_iter().map(|(key, value)| {
        let note = if header.shortened.contains(&key) { "  # shortened" } else { "" };
        format!("{key}={value}{note}")
    });
    let mut note =
        "The seed fixes the harness's random choices, and not the timing, so counts vary."
            .to_owned();
    if !trial.is_service() {
        note = format!("This ran with {} {}. {note}", header.client, header.client_version);
    }
    let mut blocks = vec![Block::heading(2, "Run it again")];
    blocks.extend(trial.get_rerun().map(|it| Block::Verbatim(vec![text::without_directories(it)])));
    blocks.push(Block::paragraph(note));
    blocks
        .push(Block::Folded("Every setting".to_owned(), vec![Block::Verbatim(settings.collect())]));
    blocks
}
