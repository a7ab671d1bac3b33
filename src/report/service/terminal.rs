//! The verdicts of services as text for a terminal.

use console::Style;

use super::{DELIVERY, NemesisRow, Service, Violation, list_violations};
use crate::checker::{Conclusion, Status};
use crate::history::Guarantee;
use crate::report::terminal::{Paint, get_last_column_width, inspect, split_lines, table, wrap};
use crate::report::{Trial, text, trial};

/// Returns one row for each service, then the details of each. Other trials are ignored.
pub fn render_services(trials: &[Trial], never_ran: usize, colour: bool) -> String {
    let (paint, services) = (Paint(colour), Service::group(trials));
    let mut blocks =
        Vec::from_iter((!services.is_empty()).then(|| render_overview(&services, paint)));
    blocks.push(paint.bold(&format_totals(trials, never_ran)));
    for service in &services {
        blocks.extend(render_details(service, trials, paint));
        blocks.push(render_scope(service, never_ran, paint));
    }
    blocks.join("\n\n") + "\n"
}

/// Returns the harm, the cause and the fix of each required guarantee that `trial` broke.
pub fn render_violation(trial: &Trial, colour: bool) -> String {
    let (paint, required) = (Paint(colour), trial.surprises());
    let mut lines = Vec::new();
    for violation in list_violations(trial).iter().filter(|it| required.contains(&it.guarantee)) {
        let (guarantee, failed) = (violation.guarantee, paint.status(Status::Broken, true));
        let harm = trial.damage(guarantee);
        lines.push(format!("{}: {guarantee} {failed}, {harm}", paint.bold(&trial.title())));
        lines.extend(format_diagnosis(violation));
    }
    lines.extend(format_commands(trial, paint));
    lines.join("\n") + "\n"
}

/// Returns the lines of the cause and the fix, indented.
pub(in crate::report) fn format_diagnosis(violation: &Violation) -> Vec<String> {
    let mut lines = vec![wrap(&format!("cause: {}", violation.get_explanation()), 2)];
    lines.extend(violation.diagnosis.iter().map(|it| wrap(&format!("fix: {}", it.fix), 2)));
    lines
}

/// Commands are not wrapped, so that they can be copied.
fn format_commands(trial: &Trial, paint: Paint) -> Vec<String> {
    let rerun = trial.get_rerun().map(|rerun| ("rerun:  ", text::plain(rerun)));
    let commands = rerun.into_iter().chain([("inspect:", inspect(trial))]);
    commands.map(|(label, command)| format!("  {} {command}", paint.dim(label))).collect()
}

fn render_overview(services: &[Service], paint: Paint) -> String {
    let header = ["Service", "Loses", "Duplicates", "", ""];
    let mut rows = vec![header.map(str::to_owned)];
    rows.extend(services.iter().flat_map(|service| create_overview_rows(service, paint)));
    // `table` would start some of the wrapped lines with a space.
    let width = get_last_column_width(&rows);
    rows.iter_mut().for_each(|row| row[4] = split_lines(&row[4], width).join("\n"));
    table(header, rows.into_iter().skip(1))
}

fn create_overview_rows(service: &Service, paint: Paint) -> Vec<[String; 5]> {
    let mut notes = Vec::new();
    for violation in service.select_main_violations() {
        notes.push(("Cause", violation.get_explanation().to_owned()));
        notes.extend(violation.diagnosis.iter().map(|diagnosis| ("Fix", diagnosis.fix.clone())));
    }
    let gaps = service.list_gaps();
    if !gaps.is_empty() || notes.is_empty() {
        let gaps = if gaps.is_empty() { "nothing".to_owned() } else { gaps.join(", ") };
        notes.push(("Not checked", gaps));
    }
    let create_row = |(label, note): (&str, String)| {
        [String::new(), String::new(), String::new(), paint.dim(label), note]
    };
    let mut rows: Vec<_> = notes.into_iter().map(create_row).collect();
    rows[0][0] = paint.bold(&service.label);
    for (cell, guarantee) in rows[0][1..].iter_mut().zip(DELIVERY) {
        let style = select_style(service, guarantee, service.get_status(guarantee));
        *cell = paint.with(style, service.format_answer(guarantee));
    }
    rows
}

fn select_style(service: &Service, guarantee: Guarantee, status: Status) -> Style {
    match status {
        Status::Broken if service.is_defect(guarantee) => Style::new().red().bold(),
        Status::Broken => Style::new(),
        Status::Held => Style::new().green(),
        Status::Unknown | Status::Untested => Style::new().yellow(),
    }
}

fn format_totals(trials: &[Trial], never_ran: usize) -> String {
    let trials = trials.iter().filter(|trial| trial.is_service());
    let count = |it| trials.clone().filter(|trial| trial.judgement.conclusion == it).count();
    format!(
        "{}: {} passed, {} failed, {} inconclusive, {never_ran} never ran",
        text::count(trials.clone().count() + never_ran, "trial"),
        count(Conclusion::Passed),
        count(Conclusion::Failed),
        count(Conclusion::Inconclusive),
    )
}

fn render_details(service: &Service, trials: &[Trial], paint: Paint) -> Vec<String> {
    let mut title = format!("{}, on {}", paint.bold(&service.label), service.cluster);
    if !service.required.is_empty() {
        title += &format!(", requires {}", service.format_required());
    }
    let rows = service.iter_rows().map(|row| create_nemesis_row(service, &row, paint));
    let header = ["Nemesis", "Inputs", "at-least-once", "at-most-once", "Other guarantees"];
    let mut lines = vec![wrap(&title, 0), table(header, rows)];
    lines.extend(format_list("Observed", &service.observed, ", ", paint));
    lines.extend(format_list("Production would stall", &service.stalls, "; ", paint));
    let mut blocks = vec![lines.join("\n")];
    blocks.extend(service.violations.iter().map(|it| render_cause(service, it, trials, paint)));
    for unknown in service.trials.iter().filter(|trial| trial.is_unknown()) {
        let mut lines = vec![format!(
            "{} {}",
            paint.status(Status::Unknown, false),
            trial::describe_fault(&unknown.nemesis)
        )];
        // The published reasons lack directories, and here the path of a log must be complete.
        let trial = &trials[unknown.index];
        lines.extend(trial.verdict.reasons.iter().map(|reason| wrap(&text::plain(reason), 2)));
        lines.extend(format_commands(trial, paint));
        blocks.push(lines.join("\n"));
    }
    blocks
}

fn create_nemesis_row(service: &Service, row: &NemesisRow, paint: Paint) -> [String; 5] {
    let [loses, repeats] = DELIVERY.map(|guarantee| {
        let style = select_style(service, guarantee, row.get_status(guarantee));
        paint.with(style, &row.format_verdict(guarantee))
    });
    let others = row.list_other_verdicts().into_iter().map(|(guarantee, status)| {
        paint.with(select_style(service, guarantee, status), &format!("{guarantee} {status}"))
    });
    let others = others.collect::<Vec<_>>().join(", ");
    [row.0[0].nemesis.clone(), row.format_input_count(), loses, repeats, others]
}

fn render_cause(
    service: &Service,
    violation: &Violation,
    trials: &[Trial],
    paint: Paint,
) -> String {
    let heading = service.format_violation(violation);
    let is_defect = service.is_defect(violation.guarantee);
    let mut lines = vec![match is_defect {
        true => paint.with(Style::new().red().bold(), &wrap(&heading, 0)),
        false => wrap(&format!("Not required: {heading}"), 0),
    }];
    if !service.select_main_violations().iter().any(|main| std::ptr::eq(*main, violation)) {
        lines.extend(format_diagnosis(violation));
    }
    if is_defect {
        if violation.diagnosis.is_some() {
            lines.push(wrap(&format!("example: {}", violation.example), 2));
        }
        lines.extend(format_commands(&trials[service.trials[violation.trials[0]].index], paint));
    }
    lines.join("\n")
}

fn render_scope(service: &Service, never_ran: usize, paint: Paint) -> String {
    let mut untested = service.list_untested();
    if never_ran > 0 {
        untested.insert(0, format!("{} of this run never ran", text::count(never_ran, "trial")));
    }
    let mut lines = Vec::from_iter(format_list("Judged", &service.judged, "; ", paint));
    for (label, items) in
        [("Fault points tried", &service.tested_points), ("Not tested", &untested)]
    {
        lines.extend((!items.is_empty()).then(|| format!("{}:", paint.bold(label))));
        lines.extend(items.iter().map(|item| wrap(item, 2)));
    }
    if untested.is_empty() {
        lines.push(format!("{}: no nemesis or fault point was left out", paint.bold("Not tested")));
    }
    lines.join("\n")
}

fn format_list(label: &str, items: &[String], separator: &str, paint: Paint) -> Option<String> {
    (!items.is_empty())
        .then(|| wrap(&format!("{}: {}", paint.bold(label), items.join(separator)), 0))
}
