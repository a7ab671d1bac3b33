//! An audit in the form that its run saves for `ackaudit report`.

use super::advice::Advice;
use super::assumption::CODE_ASSUMPTION;
use super::batch::Audit;
use super::dialect::describe;
use super::part::Part;
use super::remedies::Goal;
use super::view;
use crate::checker::Status;
use crate::report::text::{self, without_directories};
use crate::report::{AdviceSummary, AuditHarm, AuditSummary, AuditTrial, Trial, describe_harm};

/// A report is shared, so no text in it has a directory of the user's.
pub fn summarize(audit: &Audit) -> AuditSummary {
    let subject = &audit.subject;
    let (verdict, reasons) = view::describe_verdict(audit);
    let assumptions = subject.assumptions.iter().map(|it| match &it.confirmed_by {
        Some(source) => format!("{} (from {source})", it.what),
        None => format!("{} (unconfirmed)", it.what),
    });
    let guarantees = view::list_verdicts(audit)
        .into_iter()
        .map(|row| (row.part.name().to_owned(), row.status, row.description));
    let settings = subject.effective.iter().map(|it| {
        [
            it.side.name().to_owned(),
            format!("{}={}", it.key, it.value),
            without_directories(&it.origin),
        ]
    });
    let trials = audit.findings.trials.iter();
    AuditSummary {
        file: without_directories(&subject.file),
        client: format!("{} {}", describe(subject.config.client), subject.library.version()),
        conclusion: audit.conclusion(),
        verdict: without_directories(&verdict),
        reasons: reasons.iter().map(|it| without_directories(it)).collect(),
        harms: list_harms(audit),
        guarantees: guarantees.collect(),
        advice: audit.advice.iter().map(|advice| summarize_advice(audit, advice)).collect(),
        assumptions: assumptions
            .chain([CODE_ASSUMPTION.to_owned()])
            .map(|it| without_directories(&it))
            .collect(),
        warnings: subject.config.warnings.iter().map(|it| without_directories(it)).collect(),
        settings: settings.collect(),
        trials: trials.map(|(part, trial)| summarize_trial(*part, trial, "")).collect(),
    }
}

fn list_harms(audit: &Audit) -> Vec<AuditHarm> {
    let summarize_harm = |part: Part, goal: Goal| {
        let trials = audit.findings.with_status(Some(part), goal, Status::Broken);
        let advice = audit.advice.iter().find(|it| it.part == part && it.goals.contains(&goal));
        let advice = advice.map(|advice| summarize_advice(audit, advice));
        let (changes, outcome) = advice
            .map_or((Vec::new(), "no change was tested".to_owned()), |it| (it.changes, it.outcome));
        let harm = match goal {
            Goal::Guarantee(guarantee) => describe_harm(guarantee),
            Goal::NoFailedSends => "fails some sends",
        };
        let evidence = view::why(goal, Status::Broken, &trials);
        AuditHarm {
            harm: format!("the {} {harm}", part.name()),
            evidence: without_directories(evidence.trim_start_matches(", ")),
            changes,
            outcome,
        }
    };
    let mut harms = Vec::new();
    for goal in view::basic_goals() {
        let parts = audit.subject.setup.parts().into_iter();
        let broken = parts.filter(|it| audit.findings.status(Some(*it), goal) == Status::Broken);
        harms.extend(broken.map(|part| summarize_harm(part, goal)));
    }
    harms
}

fn summarize_advice(audit: &Audit, advice: &Advice) -> AdviceSummary {
    let trials = advice.proven.iter().flat_map(|experiment| &experiment.findings.trials);
    AdviceSummary {
        goal: format!("For {} in the {}", text::list(&advice.goals), advice.part.name()),
        changes: advice.proven.iter().flat_map(|it| view::lines_of(audit, it)).collect(),
        outcome: match (&advice.proven, &advice.gives_up[..]) {
            (None, _) => "no change was shown to hold.".to_owned(),
            (Some(_), []) => "this change held.".to_owned(),
            (Some(_), lost) => format!("this change held, and gives up {}.", text::list(lost)),
        },
        trials: trials
            .map(|(part, it)| summarize_trial(*part, it, " with the advised change"))
            .collect(),
    }
}

fn summarize_trial(part: Part, trial: &Trial, qualifier: &str) -> AuditTrial {
    let statuses: Vec<_> =
        view::basic_goals().map(|goal| (goal, goal.status(part, trial))).collect();
    let broken = statuses.iter().filter(|(_, status)| *status == Status::Broken);
    AuditTrial {
        history: trial.path.file_name().unwrap_or_default().into(),
        subject: format!("the {}{qualifier}", part.name()),
        nemesis: trial.header.nemesis.clone(),
        is_beyond_kafka: trial.header.beyond_kafka,
        status: statuses.iter().map(|(_, status)| *status).max().unwrap_or(Status::Untested),
        broken_guarantees: broken.map(|(goal, _)| Goal::to_string(goal)).collect(),
        page: None,
    }
}
