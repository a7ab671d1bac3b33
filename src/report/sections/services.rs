//! The table of services that opens a report, and a section for each service.

use crate::checker::Status;
use crate::history::Guarantee;
use crate::report::document::{Block, Line, Tone};
use crate::report::service::{DELIVERY, NemesisRow, Service, Violation};
use crate::report::text;
use crate::report::trial::describe_fault;

pub(super) fn render_overview(services: &[Service]) -> Vec<Block> {
    let create_row = |(index, service): (usize, &Service)| {
        let anchor = format!("#{}", format_anchor(index, service));
        let mut row = vec![Line::default().strong(&service.label).link(Some(anchor))];
        row.extend(DELIVERY.map(|guarantee| {
            let tone = select_tone(service, guarantee, service.get_status(guarantee));
            Line::toned(tone).text(service.format_answer(guarantee))
        }));
        let (mut causes, mut fixes) = (Line::default(), Line::default());
        for violation in service.select_main_violations() {
            causes = causes.newline().text(text::sentence(violation.get_explanation()));
            if let Some(diagnosis) = &violation.diagnosis {
                fixes = fixes.newline().text(text::sentence(&diagnosis.fix));
            }
        }
        row.extend([causes, fixes, Line::from(service.list_gaps().join(", "))]);
        row
    };
    let header = ["Service", "Loses", "Duplicates", "Cause", "Fix", "Not checked"];
    let legend = Line::default().strong("No").text(
        " means that no trial showed that harm or left it unknown. That is evidence, not proof.",
    );
    let rows = services.iter().enumerate().map(create_row);
    vec![Block::table("cards services", header, rows), Block::Paragraph(legend)]
}

pub(super) fn render_details(index: usize, service: &Service) -> Vec<Block> {
    let mut subject = format!("Tested on: {}.", service.cluster);
    if !service.required.is_empty() {
        subject += &format!(" Requires {}.", service.format_required());
    }
    let header = ["Nemesis", "Inputs", "at-least-once", "at-most-once", "Other guarantees"];
    let rows = service.iter_rows().map(|row| create_nemesis_row(service, &row));
    let mut blocks = vec![
        Block::Heading(2, format_anchor(index, service), service.label.clone()),
        Block::paragraph(subject),
        Block::table("plain", header, rows),
    ];
    blocks.extend(render_items("Observed", &service.observed, ", "));
    blocks.extend(render_items("Production would stall", &service.stalls, "; "));
    blocks.extend(service.violations.iter().flat_map(|it| render_violation(service, it)));
    for trial in service.trials.iter().filter(|trial| trial.is_unknown()) {
        let label = format!("Unknown {}", describe_fault(&trial.nemesis));
        blocks.extend(render_items(&label, &trial.reasons, "; "));
        blocks.extend(trial.rerun.iter().map(|rerun| Block::Verbatim(vec![rerun.clone()])));
    }
    blocks.extend(render_items("Judged", &service.judged, "; "));
    let create_list = |items: &[String]| Block::List(items.iter().map(Line::from).collect());
    if !service.tested_points.is_empty() {
        let points = vec![create_list(&service.tested_points)];
        blocks.push(Block::Folded("Fault points tried".to_owned(), points));
    }
    let untested = service.list_untested();
    if !untested.is_empty() {
        blocks.extend([
            Block::Paragraph(Line::default().strong("Not tested:")),
            create_list(&untested),
        ]);
    }
    blocks
}

fn format_anchor(index: usize, service: &Service) -> String {
    format!("service-{}-{}", index + 1, text::slug(&service.name))
}

fn select_tone(service: &Service, guarantee: Guarantee, status: Status) -> Tone {
    match status {
        Status::Broken if service.is_defect(guarantee) => Tone::Alarm,
        Status::Broken => Tone::Bad,
        Status::Held => Tone::Good,
        Status::Unknown | Status::Untested => Tone::Doubt,
    }
}

fn create_nemesis_row(service: &Service, row: &NemesisRow) -> Vec<Line> {
    let mut name = Line::name(&row.0[0].nemesis).link(row.0[0].page.clone());
    for (index, trial) in row.0.iter().enumerate().skip(1).filter(|(_, it)| it.page.is_some()) {
        name = name.text(" ").text(format!("run {}", index + 1)).link(trial.page.clone());
    }
    let mut cells = vec![name, Line::from(row.format_input_count())];
    cells.extend(DELIVERY.map(|guarantee| {
        let tone = select_tone(service, guarantee, row.get_status(guarantee));
        Line::toned(tone).text(row.format_verdict(guarantee))
    }));
    let others = row.list_other_verdicts().into_iter().map(|(it, status)| format!("{it} {status}"));
    cells.push(Line::from(others.collect::<Vec<_>>().join(", ")));
    cells
}

fn render_violation(service: &Service, violation: &Violation) -> Vec<Block> {
    let trial = violation.trials.first().and_then(|index| service.trials.get(*index));
    let mut heading = Line::default().strong(service.format_violation(violation));
    heading = heading.link(trial.and_then(|trial| trial.page.clone()));
    let is_defect = service.is_defect(violation.guarantee);
    if !is_defect {
        heading = heading.text(", which is not required");
    }
    let mut items = list_diagnosis(violation);
    items.push(
        Line::default().strong("Example.").text(" ").text(text::sentence(&violation.example)),
    );
    let mut blocks = vec![Block::Paragraph(heading), Block::List(items)];
    let rerun = trial.and_then(|trial| trial.rerun.clone()).filter(|_| is_defect);
    blocks.extend(rerun.map(|rerun| Block::Verbatim(vec![rerun])));
    blocks
}

/// Returns a line for the cause and one for the fix, if `violation` has a diagnosis.
pub(in crate::report) fn list_diagnosis(violation: &Violation) -> Vec<Line> {
    let diagnosis = violation.diagnosis.iter();
    let parts = diagnosis.flat_map(|it| [("Cause.", &it.explanation), ("Fix.", &it.fix)]);
    parts
        .map(|(label, it)| Line::default().strong(label).text(" ").text(text::sentence(it)))
        .collect()
}

fn render_items(label: &str, items: &[String], separator: &str) -> Option<Block> {
    let line =
        Line::default().strong(format!("{label}:")).text(format!(" {}.", items.join(separator)));
    (!items.is_empty()).then_some(Block::Paragraph(line))
}
