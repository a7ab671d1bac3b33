//! `ackaudit test`, and the run of services that `run --exec` shares with it.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::external::{describe_coverage, has_passed_within_coverage};
use super::options::{Chosen, Shared};
use super::session::Session;
use super::{bad_input, print};
use crate::catalogue::{Entry, Error, Nemesis, Pattern, ServiceStep};
use crate::checker::{Conclusion, Status};
use crate::client::Library;
use crate::context::Options;
use crate::history::{Guarantee, Header};
use crate::report::text::{plain, shell_word, slug};
use crate::report::{self, Trial};
use crate::service::{self, DEFAULT_FILE, Definition, Suite};
use crate::trial::Plan;

pub const EXIT_CODES: &str = "\
Exit codes:
  0  every required guarantee held in every trial
  1  a required guarantee broke
  2  bad arguments or input
  3  no conclusion: a trial did not expose the service, or the harness failed";

#[derive(clap::Args)]
#[command(
    mut_arg("require", |it| it.help("Demand this guarantee, in place of the file's `require`")),
    mut_arg("nemesis", |it| it.help("A built-in fault script, or a file with your own [default: those that apply to the service]")),
    mut_arg("jobs", |it| it.help("Run this many trials of a service at once [default: 1, since copies may share ports and databases]")),
    mut_arg("client", |it| it.hide(true)),
    mut_arg("classpath", |it| it.hide(true)),
    mut_arg("records", |it| it.help("Send at least this many inputs in each trial")),
    mut_arg("shard", |it| it.hide(true)),
)]
pub struct Args {
    /// A service file [default: ackaudit.toml]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write a commented service file, and run nothing
    #[arg(long, conflicts_with = "schema")]
    init: bool,
    /// Print the JSON Schema of service files, and run nothing
    #[arg(long)]
    schema: bool,
    #[command(flatten)]
    service_options: ServiceOptions,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
pub struct ServiceOptions {
    /// Wait for the service's own session and transaction timeouts, as production would
    #[arg(long)]
    pub real_timers: bool,
    /// Do not search for the fewest faults that reproduce a violation
    #[arg(long)]
    pub no_reduce: bool,
}

/// A service, and the start of the command that runs it again.
pub struct NamedService {
    pub definition: Definition,
    pub rerun_prefix: String,
}

pub async fn run(mut args: Args) -> Result<u8> {
    if args.schema {
        return print(service::SCHEMA).map(|()| 0).map_err(Into::into);
    }
    if args.files.is_empty() {
        if !args.init && !Path::new(DEFAULT_FILE).exists() {
            return Err(bad_input(anyhow!(
                "there is no {DEFAULT_FILE} here; `ackaudit test --init` writes one"
            )));
        }
        args.files.push(DEFAULT_FILE.into());
    }
    if args.init {
        return args.files.iter().try_for_each(|path| write_template(path)).map(|()| 0);
    }
    let mut services: Vec<NamedService> = Vec::new();
    for path in &args.files {
        let definition = service::load_file(path)?;
        if let Some(index) = services.iter().position(|it| it.definition.name == definition.name) {
            let cause = format!(
                "{} has the same `name`; give each service its own",
                args.files[index].display()
            );
            return Err(Error::at(path.display(), cause).into());
        }
        let rerun_prefix = format!("ackaudit test {}", shell_word(&path.to_string_lossy()));
        services.push(NamedService { definition, rerun_prefix });
    }
    args.shared.connect().await?;
    run_services(services, &args.service_options, &args.shared).await
}

fn write_template(path: &Path) -> Result<()> {
    File::create_new(path)
        .and_then(|mut file| file.write_all(service::TEMPLATE.as_bytes()))
        .map_err(|error| Error::at(path.display(), format!("cannot create it: {error}")))?;
    eprintln!("Wrote {}. Set its `command`, then run `ackaudit test`.", path.display());
    Ok(())
}

pub async fn run_services(
    services: Vec<NamedService>,
    service_options: &ServiceOptions,
    shared: &Shared,
) -> Result<u8> {
    let options = build_options(shared)?;
    let named = find_named_nemeses(shared)?;
    let mut runs = Vec::new();
    for NamedService { mut definition, rerun_prefix } in services {
        if !shared.require.is_empty() {
            definition.require = shared.require.iter().copied().collect();
        }
        let suite =
            Suite::new(definition, service_options.real_timers, shared.records.unwrap_or(0));
        for nemesis in options.coverage.iter().flat_map(|coverage| &coverage.not_run) {
            suite.mark_untested(nemesis, "it needs control of the brokers");
        }
        let timers = if service_options.real_timers { " --real-timers" } else { "" };
        let rerun_suffix = format!("{}{timers}", shared.for_rerun());
        let run = ServiceRun {
            suite,
            options: &options,
            named: named.as_ref(),
            rerun_prefix,
            rerun_suffix,
        };
        run.validate()?;
        runs.push(run);
    }

    for key in shared.cluster.broker_config.iter().flat_map(|config| &config.unapplied) {
        let warning = format!("Not tested: {} ({}) {}", key.key, key.location, key.cause);
        eprintln!("{}", plain(&warning));
    }
    let mut session = Session::begin(shared, &options.cluster, options.seed).await?;
    for run in &runs {
        let first_index = session.trials.len();
        run.run_trials(&mut session).await?;
        if !service_options.no_reduce {
            run.reduce_violation(&mut session, first_index).await?;
        }
    }
    if shared.json {
        print(&(report::json(&session.trials) + "\n"))?;
    } else if !session.trials.is_empty() {
        print(&describe_coverage(&session.trials))?;
        print(&report::render_services(
            &session.trials,
            session.never_ran,
            console::colors_enabled(),
        ))?;
    }
    session.end().await
}

fn build_options(shared: &Shared) -> Result<Options> {
    let mut options = shared.options(Library::Librdkafka)?;
    let unsupported = [
        (shared.clients.has_selection(), "--client: a service brings its own client"),
        (shared.shard.is_some(), "--shard: a service's later trials depend on its earlier ones"),
        (
            !options.overrides.producer.is_empty() || !options.overrides.consumer.is_empty(),
            "--set cannot change the producer or consumer of a service",
        ),
    ];
    if let Some((_, message)) = unsupported.iter().find(|(is_given, _)| *is_given) {
        return Err(bad_input(anyhow!(*message)));
    }
    // A service's definition decides what each trial promises.
    options.require.clear();
    options.jobs.get_or_insert(1);
    options.apply_cluster_overrides()?;
    Ok(options)
}

fn find_named_nemeses(shared: &Shared) -> Result<Option<Chosen<Nemesis>>> {
    let named = (!shared.nemesis.is_empty()).then(|| shared.nemeses()).transpose()?;
    let mut nemeses = named.iter().flat_map(|it| &it.entries);
    match nemeses.find(|nemesis| !nemesis.patterns.contains(&Pattern::Exec)) {
        Some(nemesis) => {
            Err(Error::at("--nemesis", format!("{} does not apply to a service", nemesis.name))
                .into())
        }
        None => Ok(named),
    }
}

struct ServiceRun<'a> {
    suite: Suite,
    options: &'a Options,
    /// The nemeses of `--nemesis`, which replace the default ones.
    named: Option<&'a Chosen<Nemesis>>,
    rerun_prefix: String,
    rerun_suffix: String,
}

impl ServiceRun<'_> {
    /// Finds bad input before anything is started.
    fn validate(&self) -> Result<()> {
        let definition = self.suite.get_definition();
        let lacks_aborts = self.named.is_some_and(|named| {
            !named.entries.iter().any(|it| it.has_service_step(&ServiceStep::AbortInput))
        });
        let isolation = (lacks_aborts && definition.require.contains(&Guarantee::Isolated))
            .then(|| "isolated can be required only with --nemesis abort-input".to_owned());
        if let Some(cause) = self.suite.find_untestable_guarantee().or(isolation) {
            return Err(Error::at(&definition.name, cause).into());
        }
        let nemeses = self.named.map_or_else(
            || Nemesis::find("none").map(|it| vec![it]),
            |it| Ok(it.entries.clone()),
        )?;
        self.create_plan(&nemeses, None).map(drop)
    }

    /// With `file`, the plan is one trial of a nemesis that is saved there.
    fn create_plan(&self, nemeses: &[Nemesis], file: Option<&Path>) -> Result<Plan> {
        let format_rerun = |header: &Header| {
            let argument = match (file, self.named) {
                (Some(file), _) => shell_word(&file.to_string_lossy()).to_string(),
                (None, Some(named)) => named.arguments.word(&header.nemesis),
                (None, None) => header.nemesis.clone(),
            };
            self.format_rerun(&argument, header.seed)
        };
        let repeat = if file.is_some() { 1 } else { self.options.repeat };
        let options = Options { repeat, ..self.options.clone() };
        Ok(Plan::with_systems(
            self.suite.create_pairings(nemeses, &options)?,
            options,
            format_rerun,
        )?)
    }

    fn format_rerun(&self, nemesis_argument: &str, seed: u64) -> String {
        format!(
            "{} --nemesis {nemesis_argument}{} --seed {seed}",
            self.rerun_prefix, self.rerun_suffix
        )
    }

    async fn run_trials(&self, session: &mut Session) -> Result<()> {
        if let Some(named) = self.named {
            self.suite.restrict_to(&named.entries)?;
            return self.run_nemeses(session, &named.entries).await.map(drop);
        }
        if !self.run_nemeses(session, &self.suite.select_baseline()?).await? {
            session.never_ran += self.suite.count_remaining_nemeses();
            eprintln!(
                "{}: no fault is tried, because the trial without one did not pass",
                plain(&self.suite.get_definition().name)
            );
            return Ok(());
        }
        let first_index = session.trials.len();
        let mut early_nemeses = self.suite.select_early_nemeses()?;
        early_nemeses.retain(|nemesis| nemesis.is_supported_by(self.options.cluster.target));
        self.run_nemeses(session, &early_nemeses).await?;
        let late_nemeses = self.suite.select_late_nemeses()?;
        // The headers of the late trials list these as untested. Without any, they stay unknown.
        if !late_nemeses.is_empty() {
            let is_untestable = |trial: &mut Trial| {
                trial.judgement.conclusion == Conclusion::Inconclusive
                    && self.suite.is_untestable(&trial.header.nemesis)
            };
            session.trials.extract_if(first_index.., is_untestable).for_each(drop);
        }
        self.run_nemeses(session, &late_nemeses).await.map(drop)
    }

    /// Returns whether every trial passed.
    async fn run_nemeses(&self, session: &mut Session, nemeses: &[Nemesis]) -> Result<bool> {
        let report_trial = |trial: &Trial| {
            self.suite.take_diagnostics().iter().for_each(|line| eprintln!("{}", plain(line)));
            if trial.judgement.conclusion == Conclusion::Failed {
                eprint!("{}", report::render_violation(trial, console::colors_enabled_stderr()));
            }
        };
        let trials = session.run_with(self.create_plan(nemeses, None)?, report_trial).await;
        Ok(trials.iter().all(has_passed_within_coverage))
    }

    /// Finds the fewest faults that show one of the service's violations, saves them as a nemesis
    /// file, and makes that file the violation's rerun command.
    async fn reduce_violation(&self, session: &mut Session, first_index: usize) -> Result<()> {
        let mut violations = Vec::new();
        for (index, trial) in session.trials.iter().enumerate().skip(first_index) {
            if trial.judgement.conclusion == Conclusion::Failed {
                violations.push((
                    index,
                    self.suite.list_reductions(&self.find_nemesis(&trial.header.nemesis)?),
                ));
            }
        }
        // A script that is already minimal needs no further trial.
        let cost = |(_, candidates): &(usize, Vec<Nemesis>)| {
            (candidates[0].steps.len(), candidates.len() > 1)
        };
        let Some((index, mut candidates)) = violations.into_iter().min_by_key(cost) else {
            return Ok(());
        };
        let violation = session.trials[index].clone();
        let name = &self.suite.get_definition().name;
        let path = session.get_directory().join(format!("{}.minimal.toml", slug(name)));
        let mut minimal = candidates.pop().expect("the whole script is always a candidate");
        for candidate in candidates {
            eprintln!("{}: trying to reproduce it with one fault", plain(&violation.title()));
            let (trial_count, never_ran) = (session.trials.len(), session.never_ran);
            session.run(self.create_plan(std::slice::from_ref(&candidate), Some(&path))?).await;
            // These trials only search, so they are no part of the verdict.
            session.never_ran = never_ran;
            if session
                .trials
                .drain(trial_count..)
                .any(|trial| has_same_violation(&trial, &violation))
            {
                minimal = candidate;
                break;
            }
        }
        std::fs::write(&path, minimal.to_toml())
            .with_context(|| format!("cannot write {}", path.display()))?;
        let command =
            self.format_rerun(&shell_word(&path.to_string_lossy()), violation.header.seed);
        eprintln!(
            "{}: minimal reproduction, in {}:\n  {}",
            plain(&violation.title()),
            report::text::count(minimal.steps.len(), "step"),
            plain(&command)
        );
        session.trials[index].header.rerun = command;
        Ok(())
    }

    fn find_nemesis(&self, name: &str) -> Result<Nemesis> {
        let named = self.named.and_then(|named| named.entries.iter().find(|it| it.name == name));
        Ok(named.cloned().map_or_else(|| Nemesis::find(name), Ok)?)
    }
}

/// Whether `trial` breaks, for the same cause, something that `violation` breaks.
fn has_same_violation(trial: &Trial, violation: &Trial) -> bool {
    let mut parts = violation.judgement.broken.iter().flat_map(Guarantee::parts);
    let get_cause = |trial: &Trial, part| trial.verdict.diagnoses.get(part).map(|it| it.cause);
    parts.any(|part| {
        [trial, violation].iter().all(|it| it.verdict.status(*part) == Status::Broken)
            && get_cause(trial, part) == get_cause(violation, part)
    })
}
