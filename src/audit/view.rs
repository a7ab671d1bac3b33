//! An audit as text for a terminal, and as JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::advice::{Advice, Experiment};
use super::assumption::CODE_ASSUMPTION;
use super::batch::Audit;
use super::dialect::describe;
use super::findings::{describe_open_assumptions, faults};
use super::part::Part;
use super::remedies::Goal;
use super::scaling::Shortened;
use crate::checker::{Anomaly, Conclusion, Status};
use crate::history::Guarantee;
use crate::report::terminal::{Paint, table, wrap};
use crate::report::{self, Trial, text};

const WIDTH: usize = 100;

/// The columns of the table of faults, with the anomalies that each adds up.
const HARMS: [(&str, [Anomaly; 2]); 3] = [
    ("lost", [Anomaly::LostWrite, Anomaly::Unprocessed]),
    ("duplicated", [Anomaly::Duplicate, Anomaly::Reprocessed]),
    ("reordered", [Anomaly::ReorderedSend, Anomaly::ReorderedKey]),
];

pub fn terminal(audit: &Audit, colour: bool) -> String {
    let (paint, subject) = (Paint(colour), &audit.subject);
    let title = format!(
        "{}: {} {}, chosen by {}",
        subject.file,
        describe(subject.config.client),
        subject.library.version(),
        subject.config.chosen_by
    );
    let sections = [
        ("Effective settings", settings(audit)),
        ("Warnings", subject.config.warnings.iter().map(|it| bullet(it)).collect()),
        ("Assumed", assumed(audit)),
        ("Shortened for the trials", shortened(audit)),
        ("Verdicts", verdicts(audit, paint)),
        ("Harm, by fault", harm(audit, false)),
        ("Beyond what Kafka claims to survive, and not counted", harm(audit, true)),
        ("Advice", audit.advice.iter().flat_map(|it| advice(audit, it)).collect()),
    ];
    let mut blocks = vec![paint.bold(&wrap(&text::plain(&title), 0))];
    for (heading, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        blocks.push(format!("{}\n{}", paint.bold(heading), lines.join("\n")));
    }
    blocks.push(closing(audit, paint));
    blocks.join("\n\n") + "\n"
}

fn bullet(words: &str) -> String {
    wrap(&text::plain(words), 2)
}

fn settings(audit: &Audit) -> Vec<String> {
    let subject = &audit.subject;
    let mut lines = Vec::new();
    for side in subject.setup.given.keys() {
        lines.push(format!("  {}", side.name()));
        for it in subject.effective.iter().filter(|it| it.side == *side) {
            let setting = text::plain(&format!("{} = {}", it.key, it.value));
            let origin = text::plain(&it.origin);
            let line = format!("    {setting:47} {origin}");
            lines.push(if line.len() <= WIDTH {
                line
            } else {
                format!("    {setting}\n{}", wrap(&origin, 8))
            });
        }
    }
    if !subject.config.left_out.is_empty() {
        lines.push(bullet(&format!(
            "left out of the trials: {}",
            text::list(&subject.config.left_out)
        )));
    }
    lines
}

fn assumed(audit: &Audit) -> Vec<String> {
    let each = audit.subject.assumptions.iter().map(|it| match &it.confirmed_by {
        Some(source) => bullet(&format!("{} (from {source})", it.what)),
        None if it.option.is_empty() => bullet(&it.what),
        None => format!(
            "{}\n      confirm or change with {}",
            bullet(&it.what),
            text::plain(&it.option)
        ),
    });
    let brokers = audit.findings.trials.first().map(|(_, trial)| {
        let (version, target) = (&trial.header.kafka_version, &trial.header.target);
        bullet(&format!(
            "the brokers are Kafka {version} ({target}) with its defaults; change them with --set, \
             or --target docker --image IMAGE"
        ))
    });
    each.chain(brokers).chain([bullet(CODE_ASSUMPTION)]).collect()
}

fn shortened(audit: &Audit) -> Vec<String> {
    let mut lines = vec![bullet(&format!(
        "a failover takes {:.0}% of the default time, and a send's timers shrink to match",
        audit.ratio.0 * 100.0
    ))];
    lines.retain(|_| audit.ratio.0 < 1.0);
    for side in audit.subject.setup.given.keys() {
        let timer = |it: &Shortened| match &it.from {
            Some(from) => format!("{}={from}→{}", it.key, it.to),
            None => format!("{}={}", it.key, it.to),
        };
        let timers: Vec<_> =
            audit.shortened.iter().filter(|it| it.side == *side).map(timer).collect();
        lines.push(bullet(&format!("{}: {}", side.name(), timers.join(", "))));
    }
    lines
}

pub(super) fn basic_goals() -> impl Iterator<Item = Goal> {
    let basic = Guarantee::ALL.into_iter().filter(|guarantee| guarantee.parts().len() == 1);
    basic.map(Goal::Guarantee).chain([Goal::NoFailedSends])
}

pub(super) struct VerdictRow {
    pub part: Part,
    pub status: Status,
    pub is_required: bool,
    /// The guarantees, with the evidence for one that did not hold.
    pub description: String,
}

pub(super) fn list_verdicts(audit: &Audit) -> Vec<VerdictRow> {
    let (findings, mut rows) = (&audit.findings, Vec::new());
    for part in audit.subject.setup.parts() {
        let mut add = |status, is_required, description| {
            rows.push(VerdictRow { part, status, is_required, description });
        };
        let list_goals =
            |status| basic_goals().filter(move |goal| findings.status(Some(part), *goal) == status);
        let held: Vec<_> = list_goals(Status::Held).map(|goal| goal.to_string()).collect();
        if !held.is_empty() {
            add(Status::Held, false, held.join(", "));
        }
        let explain =
            |goal, status| why(goal, status, &findings.with_status(Some(part), goal, status));
        for goal in list_goals(Status::Broken) {
            let needs = |it: &Guarantee| it.parts().iter().any(|it| Goal::Guarantee(*it) == goal);
            let description = format!("{goal}{}", explain(goal, Status::Broken));
            add(Status::Broken, audit.required.iter().any(needs), description);
        }
        if let Some(goal) = list_goals(Status::Unknown).next() {
            let description =
                text::list(list_goals(Status::Unknown)) + &explain(goal, Status::Unknown);
            add(Status::Unknown, false, description);
        }
    }
    rows
}

fn verdicts(audit: &Audit, paint: Paint) -> Vec<String> {
    let mut previous_part = None;
    let rows = list_verdicts(audit).into_iter().map(|row| {
        let is_first = previous_part.replace(row.part) != Some(row.part);
        let part = if is_first { paint.bold(row.part.name()) } else { String::new() };
        [part, paint.status(row.status, row.is_required), text::plain(&row.description)]
    });
    let legend = "held means not broken in these trials, which is evidence and not proof";
    vec![table(["Part", "Verdict", "Guarantee"], rows), paint.dim(legend)]
}

/// The trial that shows it best, and what its checker says.
pub(super) fn why(goal: Goal, status: Status, trials: &[&Trial]) -> String {
    let harm = |trial: &&&Trial| match goal {
        Goal::Guarantee(it) => trial.verdict.causes(it).map(|(_, finding)| finding.count).sum(),
        Goal::NoFailedSends => trial.verdict.tally.failed,
    };
    let Some(trial) = trials.iter().max_by_key(harm) else { return String::new() };
    let under = match (trial.header.nemesis.as_str(), faults(trials).len() - 1) {
        ("none", 0) => "with no fault".to_owned(),
        ("none", others) => format!("with no fault and under {}", text::count(others, "fault")),
        (nemesis, 0) => format!("under {nemesis}"),
        (nemesis, others) => format!("under {nemesis} and {others} more"),
    };
    let sentence = match (goal, status) {
        (Goal::NoFailedSends, Status::Broken) => Some(format!(
            "{} failed, which an application that ignores errors may lose",
            text::count(trial.verdict.tally.failed as usize, "send")
        )),
        (Goal::Guarantee(it), Status::Broken) => {
            let mut evidence = trial.verdict.causes(it).flat_map(|(_, finding)| &finding.evidence);
            evidence.next().map(|evidence| evidence.sentence.clone())
        }
        _ => trial.verdict.reasons.first().cloned(),
    };
    format!(", {under}: {}", sentence.unwrap_or_default())
}

/// A row for each trial in which anything came to harm.
fn harm(audit: &Audit, beyond_kafka: bool) -> Vec<String> {
    let trials =
        audit.findings.trials.iter().filter(|(part, trial)| {
            trial.header.beyond_kafka == beyond_kafka && *part != Part::Reader
        });
    let mut rows = Vec::new();
    for (part, trial) in trials {
        let harmful =
            |it: &Anomaly| trial.verdict.anomalies.get(it).filter(|it| it.breaks.is_some());
        let [lost, repeated, reordered] =
            HARMS.map(|(_, kinds)| kinds.iter().filter_map(harmful).map(|it| it.count).sum());
        let counts_failures = Goal::NoFailedSends.status(*part, trial) == Status::Broken;
        let failed = if counts_failures { trial.verdict.tally.failed } else { 0 };
        let counts: [u64; 4] = [lost, failed, repeated, reordered];
        if counts != [0; 4] {
            let [a, b, c, d] =
                counts.map(|it| if it == 0 { "-".to_owned() } else { text::number(it) });
            rows.push([text::plain(&trial.header.nemesis), part.name().to_owned(), a, b, c, d]);
        }
    }
    let header = ["Fault", "Part", HARMS[0].0, "failed sends", HARMS[1].0, HARMS[2].0];
    Vec::from_iter((!rows.is_empty()).then(|| table(header, rows.into_iter())))
}

pub(super) fn lines_of(audit: &Audit, experiment: &Experiment) -> Vec<String> {
    experiment.changes.iter().map(|change| change.spell(&audit.subject)).collect()
}

fn held_under(experiment: &Experiment) -> impl Iterator<Item = String> {
    faults(&experiment.findings.counted(None).map(|(_, trial)| trial).collect::<Vec<_>>())
        .into_iter()
}

fn advice(audit: &Audit, advice: &Advice) -> Vec<String> {
    let (goals, part) = (text::list(&advice.goals), advice.part.name());
    let Some(proven) = &advice.proven else {
        return vec![bullet(&format!("For {goals} in the {part}: no change was shown to hold."))];
    };
    let mut lines = vec![bullet(&format!("For {goals} in the {part}:"))];
    // A line for the file stays whole, so that it can be copied.
    lines.extend(proven.changes.iter().zip(lines_of(audit, proven)).map(|(change, line)| {
        let line = text::plain(&line);
        if change.is_in_file() { format!("      {line}") } else { wrap(&line, 6) }
    }));
    let mut proof = format!("It held {}.", report::describe_faults(held_under(proven)));
    if !advice.gives_up.is_empty() {
        proof += &format!(" It gives up {}.", text::list(&advice.gives_up));
    }
    lines.push(wrap(&text::plain(&proof), 4));
    lines
}

/// The verdict on the file, followed by its reasons and its unconfirmed assumptions.
pub(super) fn describe_verdict(audit: &Audit) -> (String, Vec<String>) {
    let gate = audit.gate();
    let mut outcome = match gate.conclusion {
        Conclusion::Failed => "FAILED".to_owned(),
        Conclusion::Inconclusive => "INCONCLUSIVE".to_owned(),
        Conclusion::Passed if !audit.required.is_empty() => {
            format!("{} held", text::list(&audit.required))
        }
        Conclusion::Passed => {
            let status = |it| audit.findings.status(None, Goal::Guarantee(it));
            match [Guarantee::AtLeastOnce, Guarantee::AtMostOnce].map(status) {
                [Status::Held, Status::Held] => "exactly-once".to_owned(),
                [Status::Held, Status::Broken] => {
                    "at-least-once, and records can be duplicated".to_owned()
                }
                [Status::Broken, Status::Held] => {
                    "at-most-once, and records can be lost".to_owned()
                }
                [Status::Broken, Status::Broken] => "records can be lost or duplicated".to_owned(),
                _ => "delivery is untested".to_owned(),
            }
        }
    };
    if audit.findings.status(None, Goal::NoFailedSends) == Status::Broken {
        outcome += "; some sends fail";
    }
    let trials = text::count(audit.findings.trials.len(), "trial");
    let mut reasons = gate.reasons;
    let assumptions = describe_open_assumptions(&audit.subject.assumptions, &audit.required);
    reasons.extend(assumptions.filter(|assumptions| !reasons.contains(assumptions)));
    (format!("{}: {outcome} ({trials})", audit.subject.file), reasons)
}

/// One line, so that whoever copies the verdict copies its assumptions too.
fn closing(audit: &Audit, paint: Paint) -> String {
    let (verdict, reasons) = describe_verdict(audit);
    let reasons = reasons.iter().map(|reason| text::plain(reason));
    [paint.bold(&text::plain(&verdict))].into_iter().chain(reasons).collect::<Vec<_>>().join("; ")
}

/// The object of `run --json` for the files' own trials, with an entry for each file in `audits`.
pub fn json(audits: &[Audit]) -> String {
    let own = audits.iter().flat_map(|audit| &audit.findings.trials);
    let mut all = report::json_value(&own.map(|(_, trial)| trial.clone()).collect::<Vec<_>>());
    all["audits"] = audits.iter().map(entry).collect();
    format!("{all:#}")
}

fn entry(audit: &Audit) -> Value {
    let (subject, findings, gate) = (&audit.subject, &audit.findings, audit.gate());
    let guarantees = |part| {
        BTreeMap::from(Guarantee::ALL.map(|it| (it, findings.status(part, Goal::Guarantee(it)))))
    };
    let parts = subject.setup.parts().into_iter().map(|part| (part, guarantees(Some(part))));
    let failing = findings.with_status(None, Goal::NoFailedSends, Status::Broken);
    let failed = failing.iter().map(|trial| (&trial.header.nemesis, trial.verdict.tally.failed));
    let names = |goals: &[Goal]| goals.iter().map(Goal::to_string).collect::<Vec<_>>();
    let advice = audit.advice.iter().filter_map(|advice| {
        let proven = advice.proven.as_ref()?;
        let histories =
            proven.findings.trials.iter().map(|(_, trial)| trial.path.to_string_lossy());
        Some(json!({
            "part": advice.part,
            "gains": names(&advice.goals),
            "changes": lines_of(audit, proven),
            "held_under": held_under(proven).collect::<Vec<_>>(),
            "gives_up": names(&advice.gives_up),
            "histories": histories.collect::<Vec<_>>(),
        }))
    });
    json!({
        "file": subject.file,
        "client": subject.library.name(),
        "client_version": subject.library.version(),
        "settings": subject.effective,
        "left_out": subject.config.left_out,
        "warnings": subject.config.warnings,
        "assumptions": subject.assumptions,
        "code_assumption": CODE_ASSUMPTION,
        "timer_ratio": audit.ratio,
        "shortened": audit.shortened,
        "guarantees": guarantees(None),
        "parts": parts.collect::<BTreeMap<_, _>>(),
        "failed_sends": failed.collect::<BTreeMap<_, _>>(),
        "advice": advice.collect::<Vec<_>>(),
        "conclusion": gate.conclusion,
        "reasons": gate.reasons,
    })
}
