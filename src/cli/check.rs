//! `ackaudit check`

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::{bad_input, print};
use crate::history;
use crate::report::{self, Trial};

#[derive(clap::Args)]
pub struct Args {
    /// Histories that `run` saved (.jsonl, .jsonl.zst), or Jepsen's (.edn)
    #[arg(required = true, value_name = "HISTORY")]
    histories: Vec<PathBuf>,
    /// Print the verdicts as one JSON object, with an entry for each file
    #[arg(long)]
    json: bool,
    /// Also convert the one history to Jepsen's format, in this new file
    #[arg(long, value_name = "FILE")]
    export_edn: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<u8> {
    match (&args.export_edn, &args.histories[..]) {
        (Some(to), [from]) => history::export_edn(from, to).map_err(bad_input)?,
        (Some(_), _) => return Err(bad_input(anyhow!("--export-edn takes one history"))),
        (None, _) => {}
    }
    let loaded: Vec<_> = args.histories.par_iter().map(Trial::load).collect();
    let trials: Vec<Trial> = loaded.into_iter().collect::<Result<_, _>>().map_err(bad_input)?;
    if args.json {
        print(&(report::json(&trials) + "\n"))?;
    } else {
        let details: Vec<_> =
            trials.iter().map(|trial| report::detail(trial, console::colors_enabled())).collect();
        print(&details.join("\n"))?;
    }
    Ok(report::exit_code(&trials))
}
