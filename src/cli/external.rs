//! What a run on an external cluster tells its user: what it creates, and which faults it covers.

use std::collections::BTreeSet;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use crate::checker::Conclusion;
use crate::report::text::{list, plain};
use crate::report::{Trial, terminal};
use crate::trial::Plan;

const RESOURCE_FILE: &str = "resources.txt";
/// A longer list is only saved.
const MAX_PRINTED_RESOURCES: usize = 12;

/// Prints and saves what `plan` will create, if it runs on an external cluster.
pub fn announce_resources(plan: &Plan, run_directory: &Path) -> Result<()> {
    let Some(external) = &plan.cluster().external else { return Ok(()) };
    let resources: Vec<_> = plan.trials().flat_map(|trial| trial.list_resources()).collect();
    let lines: String = resources.iter().map(|it| format!("  {}\n", plain(it))).collect();
    let path = run_directory.join(RESOURCE_FILE);
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(lines.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))?;
    let heading = format!("Run {} creates, and then deletes", external.run_id);
    match resources.len() {
        0 => {}
        1..=MAX_PRINTED_RESOURCES => eprint!("{heading}:\n{lines}"),
        _ => eprintln!(
            "{heading}, the {}* resources that are listed in {}",
            external.run_id.get_prefix(),
            path.display()
        ),
    }
    Ok(())
}

/// Returns a paragraph on the faults that the verdicts cover, unless the target has all faults.
pub fn describe_coverage(trials: &[Trial]) -> String {
    let Some(coverage) = trials.iter().find_map(|trial| trial.header.coverage.as_ref()) else {
        return String::new();
    };
    let covered: BTreeSet<_> = trials.iter().map(|trial| &trial.header.nemesis).collect();
    let mut sentences = vec![
        format!("These verdicts cover only: {}.", list(covered)),
        format!("Not run, as they need control of the brokers: {}.", list(&coverage.not_run)),
    ];
    if !coverage.is_user_selected {
        sentences.push(
            "Without those, at-least-once is unknown. To judge it under the other faults alone, \
             name them with --nemesis."
                .to_owned(),
        );
    }
    sentences.iter().map(|it| terminal::wrap(&plain(it), 0) + "\n").collect::<String>() + "\n"
}

/// Whether `trial` passed, or is inconclusive only because its target lacks faults.
pub fn has_passed_within_coverage(trial: &Trial) -> bool {
    let is_limited = trial.header.coverage.as_ref().is_some_and(|it| !it.is_user_selected);
    match trial.judgement.conclusion {
        Conclusion::Inconclusive => is_limited && trial.verdict.reasons.len() == 1,
        conclusion => conclusion == Conclusion::Passed,
    }
}
