//! `ackaudit conformance`

use anyhow::{Result, anyhow};
use serde_json::json;

use super::clients::ClientOptions;
use super::{bad_input, print};
use crate::client::Library;
use crate::conformance::{CheckResult, Outcome, run_checks};
use crate::report::{terminal, text};

pub const EXIT_CODES: &str = "\
Exit codes:
  0  every check that applies passed
  1  a check failed
  2  bad arguments, or the adapter cannot be built
  3  the adapter failed its handshake, or the harness failed";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    clients: ClientOptions,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args) -> Result<u8> {
    let mut results = Vec::new();
    for library in args.clients.load_libraries()? {
        let Library::Adapter(adapter) = &library else {
            return Err(bad_input(anyhow!(
                "librdkafka has no adapter; give --adapter, or another --client"
            )));
        };
        let checks = run_checks(adapter).await?;
        if !args.json {
            print(&format!("{} {}\n", library.name(), library.version()))?;
            print(&checks.iter().map(format_result).collect::<String>())?;
        }
        results.extend(checks);
    }
    let count = |outcome| results.iter().filter(|it| it.outcome == outcome).count();
    let [passed, failed, skipped] = [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(count);
    print(&match args.json {
        true => format!("{:#}\n", json!({ "checks": results })),
        false => format!("{passed} passed, {failed} failed, {skipped} skipped\n"),
    })?;
    Ok(u8::from(failed > 0))
}

fn format_result(result: &CheckResult) -> String {
    let label = match result.outcome {
        Outcome::Passed => "passed",
        Outcome::Failed => "FAILED",
        Outcome::Skipped => "skipped",
    };
    let detail = result.detail.iter().map(|it| terminal::wrap(&text::plain(it), 11) + "\n");
    format!("  {label:8} {}\n{}", result.name, detail.collect::<String>())
}
