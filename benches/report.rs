//! How long a full matrix takes to publish, and how large the page of a huge trial is.
//!
//! Run with `cargo bench --bench report`. It fails if either is over its limit.

#[path = "../tests/report/histories.rs"]
mod histories;

use std::path::Path;
use std::time::{Duration, Instant};

use ackaudit::catalogue::claims::{Causes, Claims};
use ackaudit::report::{self, Files, Results, RunInfo, Runs};
use anyhow::{Result, ensure};

use self::histories::{Plot, header, save_run};

const MATRIX_LIMIT: Duration = Duration::from_secs(2);
const PAGE_LIMIT_BYTES: usize = 2_000_000;

fn main() -> Result<()> {
    let plots = [Plot::Safe, Plot::Loss, Plot::Safe, Plot::Duplicate, Plot::Missed];
    let cells = (0..24).flat_map(|workload| (0..16).map(move |nemesis| (workload, nemesis)));
    let headers = cells.map(|(w, n)| header(&format!("workload-{w}"), &format!("nemesis-{n}")));
    let trials: Vec<_> = headers.zip(plots.into_iter().cycle()).collect();
    let folder = tempfile::tempdir()?;
    let run = save_run(folder.path(), RunInfo::default(), &trials, 1000);
    let mut times = Vec::new();
    for _ in 0..5 {
        times.push(publish(&run)?.0);
    }
    times.sort();
    println!(
        "{} trials of 1,000 records, each checked and given a page: {:.2?} ({:.2?} to {:.2?})",
        trials.len(),
        times[2],
        times[0],
        times[4]
    );

    let huge = [(header("acks-1", "isolate-leader"), Plot::Loss)];
    let (took, files) = publish(&save_run(folder.path(), RunInfo::default(), &huge, 1_000_000))?;
    let page = files["trials/kafka-4-4-0/acks-1.isolate-leader.1.html"].len();
    println!("a trial of 1,000,000 records: a page of {page} bytes, in {took:.2?}");

    ensure!(times[2] <= MATRIX_LIMIT, "the matrix took longer than {MATRIX_LIMIT:?}");
    ensure!(page <= PAGE_LIMIT_BYTES, "the page is larger than {PAGE_LIMIT_BYTES} bytes");
    Ok(())
}

/// All that `ackaudit report RUN --out DIR --all-pages` does.
fn publish(run: &Path) -> Result<(Duration, Files)> {
    let (out, start) = (tempfile::tempdir()?, Instant::now());
    let runs = Runs::load(&[run.to_owned()])?;
    let mut results = Results::new(&runs, &Claims::load(None)?, &Causes::load(None)?);
    let files = report::site(&mut results, &runs, usize::MAX)?;
    report::publish(out.path(), &files)?;
    Ok((start.elapsed(), files))
}
