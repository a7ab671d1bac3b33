//! The part of a report that shows audits: each file's verdict first, then its evidence.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::document::{Block, Line, Tone};
use super::publish::Files;
use super::{Trial, pages, text};
use crate::checker::{Conclusion, Status};

/// What an audit concluded about one file, as its run saves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AuditSummary {
    pub file: String,
    pub client: String,
    pub conclusion: Conclusion,
    pub verdict: String,
    /// The reasons for the verdict, and its unconfirmed assumptions.
    pub reasons: Vec<String>,
    #[serde(default)]
    pub harms: Vec<AuditHarm>,
    /// The part, the status and the guarantees with their evidence.
    pub guarantees: Vec<(String, Status, String)>,
    pub advice: Vec<AdviceSummary>,
    pub assumptions: Vec<String>,
    pub warnings: Vec<String>,
    /// The side, the setting with its value, and the origin.
    pub settings: Vec<[String; 3]>,
    pub trials: Vec<AuditTrial>,
}

/// A broken guarantee of one part, with its evidence and its advice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AuditHarm {
    /// Such as `the producer loses records`.
    pub harm: String,
    pub evidence: String,
    pub changes: Vec<String>,
    /// The result of testing `changes`.
    pub outcome: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AdviceSummary {
    pub goal: String,
    pub changes: Vec<String>,
    pub outcome: String,
    pub trials: Vec<AuditTrial>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AuditTrial {
    /// The name of its history file.
    pub history: PathBuf,
    /// What was run, such as `the producer with acks=all`.
    pub subject: String,
    pub nemesis: String,
    pub is_beyond_kafka: bool,
    pub status: Status,
    pub broken_guarantees: Vec<String>,
    pub page: Option<String>,
}

/// An audit that was read back, with every trial of its run.
pub struct SavedAudit {
    pub summaries: Vec<AuditSummary>,
    pub trials: Vec<Trial>,
}

impl SavedAudit {
    fn find_trial(&self, record: &AuditTrial) -> Option<&Trial> {
        self.trials.iter().find(|trial| trial.path.file_name() == Some(record.history.as_ref()))
    }

    /// The trials of the files as they are, without those of advice.
    pub fn list_own_trials(&self) -> impl Iterator<Item = &Trial> {
        let records = self.summaries.iter().flat_map(|summary| &summary.trials);
        records.filter_map(|record| self.find_trial(record))
    }
}

/// Adds a page for each trial that fits in `budget` bytes, and returns the bytes used.
/// `summaries` are those of `saved`, in order.
pub(super) fn add_pages(
    summaries: &mut [AuditSummary],
    saved: &[SavedAudit],
    files: &mut Files,
    budget: usize,
) -> Result<usize> {
    let runs = saved.iter().flat_map(|run| run.summaries.iter().map(move |_| run));
    let mut used = 0;
    for (index, (summary, run)) in summaries.iter_mut().zip(runs).enumerate() {
        let of_advice = summary.advice.iter_mut().flat_map(|advice| &mut advice.trials);
        for (number, record) in summary.trials.iter_mut().chain(of_advice).enumerate() {
            let Some(mut trial) = run.find_trial(record).cloned() else { continue };
            trial.header.workload.clone_from(&record.subject);
            let page = pages::trial_page(&trial, &summary.file)?;
            if page.len() > budget - used {
                return Ok(used);
            }
            used += page.len();
            let name = text::slug(&record.nemesis);
            let path = format!("trials/audit-{}/{name}.{}.html", index + 1, number + 1);
            record.page = Some(path.clone());
            files.insert(path, page);
        }
    }
    Ok(used)
}

/// Every file's verdict, followed by the details of each.
pub(super) fn render(summaries: &[AuditSummary]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for summary in summaries {
        let line = match summary.conclusion {
            Conclusion::Passed => Line::default(),
            Conclusion::Inconclusive => Line::toned(Tone::Doubt),
            Conclusion::Failed => Line::toned(Tone::Alarm),
        };
        blocks.push(Block::Paragraph(line.strong(&summary.verdict)));
        if !summary.harms.is_empty() {
            let rows = summary.harms.iter().map(render_harm);
            blocks.push(Block::table("cards harms", ["Harm", "Why", "Change"], rows));
        }
        let reasons = summary.reasons.iter().map(|reason| text::sentence(reason).into());
        blocks.extend((!summary.reasons.is_empty()).then(|| Block::List(reasons.collect())));
    }
    for (index, summary) in summaries.iter().enumerate() {
        let title = format!("{}, with {}", summary.file, summary.client);
        blocks.push(Block::Heading(2, format!("audit-{}", index + 1), title));
        for (title, section) in list_sections(summary) {
            if !section.is_empty() {
                let anchor = format!("audit-{}-{}", index + 1, text::slug(title));
                blocks.push(Block::Heading(3, anchor, title.to_owned()));
                blocks.extend(section);
            }
        }
    }
    blocks
}

fn list_sections(summary: &AuditSummary) -> [(&'static str, Vec<Block>); 7] {
    let render_list = |items: &[String]| {
        Vec::from_iter(
            (!items.is_empty()).then(|| Block::List(items.iter().map(Line::from).collect())),
        )
    };
    let render_trials = |trials: &[AuditTrial], is_beyond_kafka: bool| {
        let trials = trials.iter().filter(|trial| trial.is_beyond_kafka == is_beyond_kafka);
        let rows: Vec<_> = trials.map(render_trial).collect();
        Vec::from_iter(
            (!rows.is_empty())
                .then(|| Block::table("plain", ["Fault", "Subject", "Outcome"], rows)),
        )
    };
    let guarantees = summary
        .guarantees
        .iter()
        .map(|(part, status, evidence)| vec![part.into(), render_status(*status), evidence.into()]);
    let advice = summary.advice.iter().flat_map(|advice| {
        let changes = (!advice.changes.is_empty()).then(|| Block::Verbatim(advice.changes.clone()));
        let introduction = Block::paragraph(format!("{}: {}", advice.goal, advice.outcome));
        [introduction].into_iter().chain(changes).chain(render_trials(&advice.trials, false))
    });
    let settings = summary
        .settings
        .iter()
        .map(|[side, setting, origin]| vec![side.into(), Line::name(setting), origin.into()]);
    [
        ("Verdicts", vec![Block::table("plain", ["Part", "Verdict", "Guarantee"], guarantees)]),
        ("Advice", advice.collect()),
        ("Assumed", render_list(&summary.assumptions)),
        ("Warnings", render_list(&summary.warnings)),
        (
            "Effective settings",
            vec![Block::table("plain", ["Side", "Setting", "Origin"], settings)],
        ),
        ("Trials", render_trials(&summary.trials, false)),
        (
            "Beyond what Kafka claims to survive, and not counted",
            render_trials(&summary.trials, true),
        ),
    ]
}

fn render_harm(harm: &AuditHarm) -> Vec<Line> {
    let changes = harm.changes.iter().fold(Line::default(), |line, it| line.newline().code(it));
    vec![
        Line::toned(Tone::Bad).strong(text::sentence(&harm.harm)),
        Line::from(text::sentence(&harm.evidence)),
        changes.aside(text::sentence(&harm.outcome)),
    ]
}

fn render_status(status: Status) -> Line {
    let tone = match status {
        Status::Held => Tone::Good,
        Status::Broken => Tone::Bad,
        Status::Unknown | Status::Untested => Tone::Doubt,
    };
    Line::toned(tone).text(status.name())
}

fn render_trial(trial: &AuditTrial) -> Vec<Line> {
    vec![
        Line::name(&trial.nemesis).link(trial.page.clone()),
        (&trial.subject).into(),
        render_status(trial.status).aside(text::list(&trial.broken_guarantees)),
    ]
}
