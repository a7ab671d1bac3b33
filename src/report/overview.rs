//! The terminal table of a large run, with one row for each workload.

use console::Style;

use super::headline::{Headline, basic_guarantees, headlines};
use super::matrix::Configuration;
use super::terminal::{Paint, format_caption, table, wrap};
use super::text;
use crate::checker::Status;
use crate::history::Guarantee::{self, AtLeastOnce, AtMostOnce, Ordered};

/// The guarantees that have a column of their own.
const COLUMNS: [Guarantee; 3] = [AtLeastOnce, AtMostOnce, Ordered];

pub(super) fn render_overview(configuration: &Configuration, paint: Paint) -> String {
    let mut title = format_caption(&configuration.label, &configuration.subject);
    let mut legend = "no: not seen in these trials, which is evidence and not proof. yes: seen, \
                      and not against a promise of the workload. FAILED: seen against a promise."
        .to_owned();
    let beyond_kafka = configuration.nemeses.iter().filter(|nemesis| nemesis.beyond_kafka);
    let beyond_kafka = text::plain(&text::list(beyond_kafka.map(|nemesis| &nemesis.name)));
    let mut shown = headlines(configuration, false);
    if shown.is_empty() {
        shown = headlines(configuration, true);
        title += &format!(". Beyond what Kafka claims to survive: {beyond_kafka}");
    } else if !beyond_kafka.is_empty() {
        legend += &format!(" Left out, as beyond what Kafka claims to survive: {beyond_kafka}.");
    }
    legend += " For each fault and count, add --details, or run `ackaudit report RUN --details`.";
    let header = ["Workload", "Loses (example fault)", "Duplicates", "Reorders", "Also breaks"];
    let rows = shown.iter().map(|headline| create_row(headline, paint));
    [paint.bold(&wrap(&title, 0)), table(header, rows), paint.dim(&wrap(&legend, 0))].join("\n")
}

fn create_row(headline: &Headline, paint: Paint) -> [String; 5] {
    let [mut loses, duplicates, reorders] = COLUMNS.map(|it| format_answer(headline, it, paint));
    if let Some(loss) = headline.break_of(AtLeastOnce) {
        let fault = if loss.cell.nemesis == "none" { "no fault" } else { &loss.cell.nemesis };
        loses += &format!(" ({})", console::truncate_str(&text::plain(fault), 22, "…"));
    }
    let format_other = |guarantee: Guarantee| match headline.break_of(guarantee) {
        Some(it) if it.surprise => {
            Some(format!("{guarantee} {}", paint.status(Status::Broken, true)))
        }
        Some(_) => Some(guarantee.to_string()),
        None => None,
    };
    let others = || basic_guarantees().filter(|guarantee| !COLUMNS.contains(guarantee));
    let mut notes: Vec<_> = others().filter_map(format_other).collect();
    if others().any(|guarantee| headline.status(guarantee) == Status::Unknown) {
        let prefix = if notes.is_empty() { "" } else { "others " };
        notes.push(format!("{prefix}{}", paint.status(Status::Unknown, false)));
    }
    let name = paint.bold(&text::plain(&headline.workload.name));
    [name, loses, duplicates, reorders, notes.join(", ")]
}

fn format_answer(headline: &Headline, guarantee: Guarantee, paint: Paint) -> String {
    let is_failure = headline.break_of(guarantee).is_some_and(|it| it.surprise);
    match headline.status(guarantee) {
        Status::Held => paint.with(Style::new().green(), "no"),
        Status::Broken if !is_failure => paint.with(Style::new().red(), "yes"),
        status => paint.status(status, is_failure),
    }
}
