//! `ackaudit clean`

use anyhow::Result;

use super::connection::ConnectionOptions;
use super::print;
use crate::cluster::{self, RunId};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    connection: ConnectionOptions,
    /// Delete only this run's topics and groups, also if another machine started it
    #[arg(long, value_name = "ID")]
    run: Option<RunId>,
}

pub async fn run(args: Args) -> Result<()> {
    if !args.connection.is_given() && args.run.is_none() {
        return Ok(print(&format!("{}\n", cluster::clean().await?))?);
    }
    let runs = cluster::clean_external(&args.connection.load_config()?, args.run.as_ref()).await?;
    let lines: String = runs.iter().map(|run| format!("{run}\n")).collect();
    Ok(print(if runs.is_empty() { "Nothing to remove.\n" } else { &lines })?)
}
