//! Verdicts as text for a terminal of 100 columns.

use console::{Style, measure_text_width};
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{self, Width};

use super::headline::{Break, Headline, describe_cell_faults, headlines};
use super::matrix::{Configuration, Subject};
use super::service::list_violations;
use super::service::terminal::{format_diagnosis, render_services};
use super::{Trial, overview, text, trial};
use crate::checker::{Conclusion, Status};

const WIDTH: usize = 100;
/// The widest that the first column may grow.
const NAME_WIDTH: usize = 28;
/// Up to this many trials each show their evidence, even when all went as expected.
const FEW: usize = 4;
/// With more workloads than this, the default summary has one row for each.
const MAX_EXPANDED_WORKLOADS: usize = 6;

/// How much of a run a summary shows.
#[derive(Clone, Copy)]
struct SummaryLimits {
    expanded_workload_count: usize,
    /// Failed and inconclusive trials that are shown with their evidence.
    explained_trial_count: usize,
    /// Further such trials that are listed.
    listed_trial_count: usize,
}

/// The verdicts of a run in brief, the trials that did not pass, and one closing line.
pub fn summary(trials: &[Trial], never_ran: usize, colour: bool) -> String {
    let limits = SummaryLimits {
        expanded_workload_count: MAX_EXPANDED_WORKLOADS,
        explained_trial_count: if trials.len() <= FEW { FEW } else { 3 },
        listed_trial_count: 5,
    };
    render_summary(trials, never_ran, Paint(colour), limits)
}

/// As [`summary`], with every verdict of every workload, and every trial that did not pass.
pub fn render_full_summary(trials: &[Trial], never_ran: usize, colour: bool) -> String {
    let limits = SummaryLimits {
        expanded_workload_count: usize::MAX,
        explained_trial_count: usize::MAX,
        listed_trial_count: 0,
    };
    render_summary(trials, never_ran, Paint(colour), limits)
}

/// Services come first.
fn render_summary(
    trials: &[Trial],
    never_ran: usize,
    paint: Paint,
    limits: SummaryLimits,
) -> String {
    let mut blocks = Vec::new();
    if trials.iter().any(Trial::is_service) {
        let services = render_services(trials, never_ran, paint.0);
        if trials.iter().all(Trial::is_service) {
            return services;
        }
        blocks.push(services.trim_end().to_owned());
    }
    for configuration in Configuration::group(trials) {
        if configuration.workloads.len() > limits.expanded_workload_count {
            blocks.push(overview::render_overview(&configuration, paint));
        } else {
            blocks.extend(tables(&configuration, paint));
        }
        blocks.extend(configuration.subject.get_coverage_warning().map(|it| wrap(it, 0)));
    }
    blocks.extend(render_notable_trials(trials, paint, limits));
    blocks.push(paint.bold(&closing_line(trials, never_ran)));
    blocks.join("\n\n") + "\n"
}

/// Returns the failed trials, then the inconclusive ones. In a small run, any with an anomaly.
fn render_notable_trials(trials: &[Trial], paint: Paint, limits: SummaryLimits) -> Vec<String> {
    let mut notable: Vec<_> = trials.iter().filter(|trial| !trial.is_service()).collect();
    notable.retain(|trial| {
        trial.judgement.conclusion != Conclusion::Passed
            || (trials.len() <= FEW && !trial.verdict.anomalies.is_empty())
    });
    notable.sort_by_key(|trial| std::cmp::Reverse(trial.judgement.conclusion));
    let (explained, rest) = notable.split_at(notable.len().min(limits.explained_trial_count));
    let example_count = if trials.len() == 1 { 3 } else { 1 };
    let mut blocks: Vec<_> =
        explained.iter().map(|trial| explanation(trial, example_count, paint)).collect();
    let (listed, omitted) = rest.split_at(rest.len().min(limits.listed_trial_count));
    let mut lines: Vec<_> = listed.iter().map(|trial| heading(trial, paint)).collect();
    if !omitted.is_empty() {
        lines.push(format!("and {} more that did not pass", omitted.len()));
    }
    if !lines.is_empty() {
        lines.push(paint.dim("For the evidence of these, run `ackaudit report RUN --details`."));
        blocks.push(lines.join("\n"));
    }
    blocks
}

/// Everything that the checker found in one history.
pub fn detail(trial: &Trial, colour: bool) -> String {
    let (paint, Trial { header, verdict, .. }) = (Paint(colour), trial);
    let mut lines = vec![heading(trial, paint), text::plain(&trial.path.to_string_lossy())];
    if !header.imported {
        let subject = Subject::of(header);
        lines.push(format!("{}, seed {}", format_caption(&subject.label(), &subject), header.seed));
    }
    let (sent, acknowledged) = (verdict.tally.sent, verdict.tally.acknowledged);
    lines.push(format!("{} sent, {} acknowledged", text::number(sent), text::number(acknowledged)));
    let surprises = trial.surprises();
    let rows = verdict.guarantees.iter().map(|(guarantee, status)| {
        let surprise = surprises.contains(guarantee) || trial.judgement.broken.contains(guarantee);
        [guarantee.to_string(), paint.status(*status, surprise), trial.damage(*guarantee)]
    });
    lines.push(table(["Guarantee", "Verdict", "Anomalies"], rows));
    let mut notes = trial.complaints();
    if notes.is_empty() {
        notes.extend(verdict.reasons.iter().map(|reason| text::plain(reason)));
    }
    lines.extend(notes.iter().map(|note| wrap(note, 0)));
    for violation in list_violations(trial) {
        if let Some(diagnosis) = &violation.diagnosis {
            let title = format!("{}: {}", violation.guarantee, diagnosis.cause);
            lines.push(format!("\n{}", paint.bold(&title)));
            lines.extend(format_diagnosis(&violation));
        }
    }
    for (anomaly, finding) in &verdict.anomalies {
        let effect = finding.breaks.map_or("breaks nothing".into(), |it| format!("breaks {it}"));
        let harm = trial::damage([(*anomaly, vec![finding.count])]);
        let title = format!("{harm} (anomaly {anomaly}, {effect})");
        lines.push(format!("\n{}", paint.bold(&title)));
        for evidence in finding.evidence.iter().take(3) {
            lines.push(wrap(&text::plain(&evidence.sentence), 2));
            let proof = text::list(evidence.proof.iter().map(|cited| cited.line));
            if !proof.is_empty() {
                let noun = if evidence.proof.len() == 1 { "line" } else { "lines" };
                lines.push(paint.dim(&wrap(&format!("see {noun} {proof}"), 4)));
            }
        }
    }
    lines.extend(trial.get_rerun().map(|rerun| format!("\nrerun: {}", text::plain(rerun))));
    lines.join("\n") + "\n"
}

pub(super) fn format_caption(label: &str, subject: &Subject) -> String {
    let client = text::plain(&format!("{} {}", subject.client, subject.client_version));
    match subject.client.as_str() {
        "exec" => label.to_owned(),
        _ => format!("{label}, with {}", client.trim_end()),
    }
}

fn tables(configuration: &Configuration, paint: Paint) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut all = Vec::new();
    for beyond_kafka in [false, true] {
        let headlines = headlines(configuration, beyond_kafka);
        if headlines.is_empty() {
            continue;
        }
        let mut title = format_caption(&configuration.label, &configuration.subject);
        if beyond_kafka {
            let faults = configuration.nemeses.iter().filter(|nemesis| nemesis.beyond_kafka);
            let faults = text::plain(&text::list(faults.map(|nemesis| &nemesis.name)));
            let warning = format!("Beyond what Kafka claims to survive: {faults}");
            title = if blocks.is_empty() { format!("{title}. {warning}") } else { warning };
        }
        let rows = headlines.iter().flat_map(|headline| rows(headline, paint));
        let table = table(["Workload", "Verdict", "Guarantee      Harm"], rows);
        blocks.push(format!("{}\n{table}", paint.bold(&wrap(&title, 0))));
        all.extend(headlines);
    }
    blocks.push(paint.dim(&legend(&all)));
    blocks
}

/// Explains only the words that the tables use.
fn legend(headlines: &[Headline]) -> String {
    let any = |test: fn(&Break) -> bool| headlines.iter().flat_map(|it| &it.broken).any(test);
    let lines = [
        (true, "held     not broken in these trials, which is evidence and not proof"),
        (
            any(|it| !it.surprise),
            "broken   violated, and the workload does not promise it under that fault",
        ),
        (any(|it| it.surprise), "FAILED   violated, although the workload promises it"),
        (any(|it| it.others > 0), "(+N)     N other faults broke it too"),
    ];
    let used = lines.iter().filter(|(used, _)| *used).map(|(_, line)| *line);
    used.collect::<Vec<_>>().join("\n")
}

fn rows(headline: &Headline, paint: Paint) -> Vec<[String; 3]> {
    let names = |guarantees: &[crate::history::Guarantee]| {
        guarantees.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ")
    };
    let mut rows = Vec::new();
    let mut row = |status, surprise, words: String| {
        rows.push([String::new(), paint.status(status, surprise), text::plain(&words)]);
    };
    if !headline.held.is_empty() {
        row(Status::Held, false, names(&headline.held));
    }
    for Break { guarantee, cell, others, surprise } in &headline.broken {
        let (harm, fault) = (cell.damage(*guarantee), trial::describe_fault(&cell.nemesis));
        let mut words = format!("{guarantee:13}  {harm} {fault}");
        if cell.runs() > 1 {
            words += &format!(" in {}/{} runs", cell.count(*guarantee).broken, cell.runs());
        }
        if *others > 0 {
            words += &format!(" (+{others})");
        }
        row(Status::Broken, *surprise, words);
    }
    if !headline.unknown.is_empty() {
        let faults = describe_cell_faults(headline.doubtful.iter().copied());
        row(Status::Unknown, false, format!("{} {faults}", names(&headline.unknown)));
    }
    if rows.is_empty() {
        rows.push([String::new(), paint.status(Status::Untested, false), String::new()]);
    }
    rows[0][0] = paint.bold(&text::plain(&headline.workload.name));
    rows
}

fn heading(trial: &Trial, paint: Paint) -> String {
    let conclusion = match trial.judgement.conclusion {
        Conclusion::Passed if trial.verdict.anomalies.is_empty() => {
            paint.with(Style::new().green(), "passed")
        }
        Conclusion::Passed => {
            paint.with(Style::new().green(), "passed") + " (its anomalies are allowed)"
        }
        Conclusion::Inconclusive => paint.with(Style::new().yellow().bold(), "INCONCLUSIVE"),
        Conclusion::Failed => paint.with(Style::new().red().bold(), "FAILED"),
    };
    format!("{}: {conclusion}", paint.bold(&trial.title()))
}

/// Commands stay on one line, however long, so that they can be copied.
fn explanation(trial: &Trial, examples: usize, paint: Paint) -> String {
    let mut lines = vec![heading(trial, paint)];
    lines.extend(trial.complaints().iter().map(|complaint| wrap(complaint, 2)));
    for (anomaly, sentence) in trial.examples(examples) {
        lines.push(wrap(&format!("{}: {sentence}", trial::get_harm_term(anomaly)), 2));
    }
    if !trial.header.rerun.is_empty() {
        lines.push(format!("  {}   {}", paint.dim("rerun:"), text::plain(&trial.header.rerun)));
    }
    lines.push(format!("  {} {}", paint.dim("inspect:"), inspect(trial)));
    lines.join("\n")
}

pub(super) fn inspect(trial: &Trial) -> String {
    text::plain(&format!("ackaudit check {}", text::shell_word(&trial.path.to_string_lossy())))
}

fn closing_line(trials: &[Trial], never_ran: usize) -> String {
    let ended = |it| trials.iter().filter(|trial| trial.judgement.conclusion == it).count();
    format!(
        "{}: {} passed, {} failed, {} inconclusive, {never_ran} never ran",
        text::count(trials.len() + never_ran, "trial"),
        ended(Conclusion::Passed),
        ended(Conclusion::Failed),
        ended(Conclusion::Inconclusive),
    )
}

/// A table whose last column wraps to keep it within the width.
pub(crate) fn table<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let rows: Vec<_> = std::iter::once(header.map(str::to_owned)).chain(rows).collect();
    let last_column_width = get_last_column_width(&rows);
    let rule = settings::style::HorizontalLine::new('─');
    let table = Builder::from_iter(rows)
        .build()
        .with(settings::Style::empty().top('─').bottom('─').horizontals([(1, rule)]))
        .modify(Columns::first(), Width::wrap(NAME_WIDTH))
        .modify(Columns::last(), Width::wrap(last_column_width).keep_words(true))
        .to_string();
    table.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Returns the width that the other columns of `rows` leave for the last one.
pub(super) fn get_last_column_width<const N: usize>(rows: &[[String; N]]) -> usize {
    let get_width = |column: usize| {
        let lines = rows.iter().flat_map(|row| row[column].lines());
        lines.map(measure_text_width).max().unwrap_or_default().min(NAME_WIDTH)
    };
    // Each column is padded by one on both sides.
    let used = (0..N - 1).map(|column| get_width(column) + 2).sum::<usize>() + 2;
    WIDTH.saturating_sub(used).max(NAME_WIDTH / 2)
}

/// Splits `text` between words into lines of at most `width` columns.
pub(super) fn split_lines(text: &str, width: usize) -> Vec<String> {
    let wrapped = settings::width::Wrap::wrap(text, width, true);
    wrapped.lines().map(|line| line.trim().to_owned()).collect()
}

/// `words` indented, with the lines after the first indented further if it is indented at all.
pub(crate) fn wrap(words: &str, indent: usize) -> String {
    let hanging = if indent == 0 { 0 } else { indent + 2 };
    let lines = split_lines(words, WIDTH - hanging);
    " ".repeat(indent) + &lines.join(&format!("\n{:hanging$}", ""))
}

/// Whether to use colour.
#[derive(Clone, Copy)]
pub(crate) struct Paint(pub bool);

impl Paint {
    pub fn with(self, style: Style, words: &str) -> String {
        style.force_styling(self.0).apply_to(words).to_string()
    }

    pub fn bold(self, words: &str) -> String {
        self.with(Style::new().bold(), words)
    }

    pub fn dim(self, words: &str) -> String {
        self.with(Style::new().dim(), words)
    }

    pub fn status(self, status: Status, surprise: bool) -> String {
        match status {
            Status::Broken if surprise => self.with(Style::new().red().bold().reverse(), "FAILED"),
            Status::Broken => self.with(Style::new().red(), status.name()),
            Status::Held => self.with(Style::new().green(), status.name()),
            Status::Unknown => self.with(Style::new().yellow(), status.name()),
            Status::Untested => self.dim(status.name()),
        }
    }
}
