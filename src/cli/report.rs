//! `ackaudit report`: turns saved runs into tables and pages.

use std::path::PathBuf;

use anyhow::Result;

use crate::catalogue::claims::{Causes, Claims};
use crate::report::cost::Cost;
use crate::report::{self, Results, Runs, text};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A saved run, or a directory of runs. Repeats and shards are merged
    #[arg(value_name = "DIR", required_unless_present = "republish")]
    runs: Vec<PathBuf>,
    /// Write the report here, as Markdown, HTML, JSON and JUnit XML, and not to the terminal
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write this report's pages again from its results.json. Runs, if given, replace its client table
    #[arg(long, value_name = "DIR", conflicts_with_all = ["out", "markdown", "clients", "details"])]
    republish: Option<PathBuf>,
    /// Give every trial a page, even if the report then passes 5 MB
    #[arg(long, requires = "out")]
    all_pages: bool,
    /// Print the report as Markdown, for a CI job's summary
    #[arg(long, conflicts_with = "out")]
    markdown: bool,
    /// Print the table that compares client libraries, as Markdown
    #[arg(long, conflicts_with_all = ["out", "markdown"])]
    clients: bool,
    /// Print every verdict of every workload, and the evidence of every trial that did not pass
    #[arg(long, conflicts_with_all = ["out", "markdown", "clients"])]
    details: bool,
    /// Answer the claims in this file, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    claims: Option<PathBuf>,
    /// Explain where the embedded broker and Kafka differ from this file, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    causes: Option<PathBuf>,
}

/// Succeeds whatever the verdicts are: judging them is the job of `run` and `check`.
pub fn run(args: Args) -> Result<()> {
    let claims = Claims::load(args.claims.as_deref())?;
    let causes = Causes::load(args.causes.as_deref())?;
    if let Some(directory) = &args.republish {
        let runs = (!args.runs.is_empty()).then(|| Runs::load(&args.runs)).transpose()?;
        report::republish(directory, &claims, runs.map(|it| Results::new(&it, &claims, &causes)))?;
        return Ok(super::print(&format!("Wrote {}.\n", directory.join("README.md").display()))?);
    }
    let runs = Runs::load(&args.runs)?;
    let mut results = Results::new(&runs, &claims, &causes);
    let output = if let Some(out) = &args.out {
        let budget = if args.all_pages { usize::MAX } else { report::DEFAULT_BUDGET };
        let files = report::site(&mut results, &runs, budget)?;
        report::publish(out, &files)?;
        let byte_count: usize = files.values().map(String::len).sum();
        if byte_count > budget {
            eprintln!("warning: the report has {byte_count} bytes before any trial has a page");
        }
        let pages = results.count_pages();
        let audit_trial_count: usize = results.audits.iter().map(|it| it.trials.len()).sum();
        let trials = text::count(runs.trials.len() + audit_trial_count, "trial");
        let mut note = format!("Wrote {} from {trials}.\n", out.join("README.md").display());
        note += &format!("Open {} for timelines.\n", out.join("index.html").display());
        if pages < runs.trials.len() {
            note += &format!(
                "To stay under 5 MB, {pages} trials have pages; --all-pages writes all.\n"
            );
        }
        note
    } else if args.clients {
        report::render_client_table(&results)?
    } else if args.markdown {
        report::markdown(&results)
    } else {
        let mut parts: Vec<_> = runs.costs().map(Cost::terminal).collect();
        for audit in &results.audits {
            let reasons: String = audit.reasons.iter().flat_map(|it| ["; ", it]).collect();
            parts.push(text::plain(&format!("{}{reasons}", audit.verdict)) + "\n");
        }
        if !runs.trials.is_empty() {
            let render = if args.details { report::render_full_summary } else { report::summary };
            parts.push(render(&runs.trials, runs.never_ran(), console::colors_enabled()));
        }
        parts.join("\n")
    };
    for gap in results.gaps() {
        eprintln!("warning: {gap}");
    }
    Ok(super::print(&output)?)
}
