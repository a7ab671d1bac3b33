//! Arguments and exit codes.

mod audit;
mod bench;
mod broker;
mod check;
mod clean;
mod clients;
mod conformance;
mod connection;
mod exec;
mod external;
mod invocation;
mod list;
mod logging;
mod options;
mod progress;
mod report;
mod run;
mod runtime;
mod session;
mod test;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::{catalogue, client, cluster, service};

const BAD_INPUT: u8 = 2;
const NO_CONCLUSION: u8 = 3;

const EXIT_CODES: &str = "\
Exit codes:
  0  every promise held, and every expected break showed
  1  a promise broke
  2  bad arguments or input
  3  no conclusion: something is unknown, or the harness failed";

/// Tests what Kafka guarantees with your settings, under real faults
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log faults and stages to standard error; -vv adds waits and client logs, -vvv requests
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Run workloads through faults, and judge what they guarantee
    #[command(after_help = EXIT_CODES)]
    Run(Box<run::Args>),
    /// Test whether your own service loses or duplicates records
    #[command(after_help = test::EXIT_CODES)]
    Test(Box<test::Args>),
    /// Judge the settings in your own configuration files, and test changes to them
    #[command(after_help = audit::EXIT_CODES)]
    Audit(Box<audit::Args>),
    /// Judge saved histories, ours or Jepsen's, with no cluster
    #[command(after_help = EXIT_CODES)]
    Check(check::Args),
    /// Test that an adapter follows the adapter protocol, and passes its settings to its library
    #[command(after_help = conformance::EXIT_CODES)]
    Conformance(conformance::Args),
    /// Measure what each guarantee costs in throughput and latency
    Bench(bench::Args),
    /// Turn saved runs into verdict tables, as Markdown, HTML and JSON
    Report(report::Args),
    /// Serve the reference broker on loopback, and print its addresses
    Broker(broker::Args),
    /// List the built-in workloads, nemeses and broker defects
    List(list::Args),
    /// Remove what a killed run left behind: in Docker, or on the cluster that you name
    Clean(clean::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// The whole of the `ackaudit` program.
pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == client::CHILD_ARGUMENT) {
        client::serve();
    }
    if std::env::args_os().nth(1).is_some_and(|argument| argument == service::SUPERVISOR_ARGUMENT) {
        service::run_supervisor();
    }
    let Cli { command, verbose } = Cli::parse();
    logging::init_logging(verbose);
    let outcome = runtime::run_to_completion(execute(command));
    ExitCode::from(outcome.unwrap_or_else(|error| {
        complain(&error);
        if is_bad_input(&error) { BAD_INPUT } else { NO_CONCLUSION }
    }))
}

async fn execute(command: Command) -> anyhow::Result<u8> {
    match command {
        Command::Run(args) => return run::run(*args).await,
        Command::Test(args) => return test::run(*args).await,
        Command::Audit(args) => return audit::run(*args).await,
        Command::Check(args) => return check::run(args),
        Command::Conformance(args) => return conformance::run(args).await,
        Command::Report(args) => report::run(args).map_err(bad_input)?,
        Command::Bench(args) => bench::run(args).await?,
        Command::Broker(args) => broker::run(args).await?,
        Command::List(args) => list::run(&args)?,
        Command::Clean(args) => clean::run(args).await?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "ackaudit", &mut script);
            print(&String::from_utf8(script)?)?;
        }
    }
    Ok(0)
}

/// An error that lies in the arguments, or in a file that they name.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct BadInput(anyhow::Error);

fn bad_input(error: impl Into<anyhow::Error>) -> anyhow::Error {
    BadInput(error.into()).into()
}

fn is_bad_input(error: &anyhow::Error) -> bool {
    error.is::<BadInput>()
        || error.is::<catalogue::Error>()
        || error.is::<cluster::RejectedSetting>()
        || error.is::<ackaudit_gateway::AccessError>()
}

fn complain(error: &anyhow::Error) {
    let lines: Vec<_> = format!("{error:#}")
        .lines()
        .map(|line| crate::report::text::plain(line).to_string())
        .collect();
    eprintln!("{} {}", console::style("error:").red().bold().for_stderr(), lines.join("\n"));
}

/// Writes to standard output. A reader that has stopped listening, such as `head`, is no error.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
