//! `ackaudit audit`

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use anyhow::Result;

use super::options::{Chosen, Shared};
use super::session::Session;
use super::{bad_input, complain, print};
use crate::audit::{
    self, Audit, Batch, BrokerConfig, Commit, Config, Hints, Source, Statements, Subject,
};
use crate::catalogue::{ClientName, Error, Inbox, Nemesis, Overrides, name_of};
use crate::checker::Conclusion;
use crate::client::{Library, Side, list_classpath};
use crate::cluster::Target;
use crate::report::text::shell_word;

pub const EXIT_CODES: &str = "\
Exit codes:
  0  every file got its verdicts, and whatever --require names held
  1  a required guarantee broke
  2  bad arguments or input
  3  no conclusion: a verdict is unknown, or --require rests on an unconfirmed assumption";

#[derive(clap::Args)]
#[command(
    mut_arg("client", |it| it.help("The client that reads a file whose format and keys suit both")),
    mut_arg("require", |it| it.help("Exit 1 unless this guarantee holds, and 3 if that rests on a guess")),
    mut_arg("nemesis", |it| it.help("A built-in fault script, or a file with your own [default: all but chaos]")),
)]
pub struct Args {
    /// A Spring, Quarkus, .NET, Java or librdkafka configuration, an INI or .env file, or a ConfigMap
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A file whose settings override those of each FILE
    #[arg(long, value_name = "FILE")]
    overlay: Vec<PathBuf>,
    /// The active profiles, or the .NET environment [default: as the framework chooses]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    profile: Vec<String>,
    /// The section of appsettings.json to audit, such as Kafka:Orders
    #[arg(long, value_name = "PATH")]
    section: Vec<String>,
    /// The key prefix, channel, binding or ConfigMap file to audit, where there are several
    #[arg(long)]
    prefix: Vec<String>,
    /// A server.properties, or a Strimzi Kafka or KafkaTopic resource, that describes the topics
    #[arg(long, value_name = "FILE", conflicts_with = "topic")]
    broker_config: Vec<PathBuf>,
    /// Confirm that delivery does not depend on this key, which the trials do not apply
    #[arg(long, value_name = "KEY")]
    ignore_key: Vec<String>,
    /// Audit only this side [default: those that the file configures]
    #[arg(long, value_enum)]
    side: Option<Side>,
    /// When the application commits a record's offset [default: assumed from the file]
    #[arg(long, value_enum, value_name = "WHEN")]
    commit: Option<Commit>,
    /// What the application remembers of each record, in order to refuse a repeat
    #[arg(long, value_enum, default_value_t)]
    inbox: Inbox,
    #[command(flatten)]
    shared: Shared,
}

pub async fn run(mut args: Args) -> Result<u8> {
    if args.shared.target == Target::External {
        let advice =
            "an audit needs faults on brokers; --topic tests your settings on a local target";
        return Err(Error::at("--target external", advice).into());
    }
    args.shared.connect().await?;
    // Both libraries' trials share it.
    let seed = *args.shared.seed.get_or_insert_with(|| fastrand::u64(..1_000_000));
    let shared = &args.shared;
    let Chosen { entries: nemeses, arguments } = match shared.nemesis[..] {
        [] => Chosen { entries: audit::usual_nemeses()?, arguments: Default::default() },
        _ => shared.nemeses()?,
    };
    let rerun = |file: &str, nemesis: &Nemesis, seed| {
        // The audit's own faults have no name on the command line.
        let is_named = audit::is_in_catalogue(nemesis);
        let nemesis = is_named.then(|| format!(" --nemesis {}", arguments.word(&nemesis.name)));
        let (file, nemesis) = (shell_word(file), nemesis.unwrap_or_default());
        format!(
            "ackaudit audit {file}{}{nemesis}{} --seed {seed}",
            args.for_rerun(),
            shared.for_rerun()
        )
    };

    let mut batches = Vec::new();
    for (library, subjects) in args.subjects()? {
        let mut batch = Batch::new(subjects, nemeses.clone(), shared.options(library)?, &rerun)?;
        let plan = batch.first_plan()?;
        if plan.trials().next().is_none() {
            return Err(bad_input(anyhow::anyhow!(
                "none of these nemeses applies to these settings"
            )));
        }
        batches.push((batch, plan));
    }
    let mut session = Session::begin(shared, batches[0].1.cluster(), seed).await?;
    let mut audits = Vec::new();
    for (mut batch, plan) in batches {
        let changes = batch.second_plan(session.run(plan).await)?;
        audits.extend(batch.finish(session.run(changes).await));
    }
    audits.sort_by_key(|audit| args.files.iter().position(|file| *file == *audit.subject.file));
    show(&audits, shared.json)?;

    let conclusion = audits.iter().map(Audit::conclusion).max().unwrap_or(Conclusion::Inconclusive);
    let saved = session.save_audits(&audits.iter().map(audit::summarize).collect::<Vec<_>>());
    let failure = session.failure.take().or(saved.err());
    match failure.or(session.end().await.err()) {
        // A broken guarantee outranks whatever else went wrong.
        Some(error) if conclusion == Conclusion::Failed => complain(&error),
        Some(error) => return Err(error),
        None => {}
    }
    Ok(conclusion.exit_code())
}

fn show(audits: &[Audit], json: bool) -> std::io::Result<()> {
    if json {
        return print(&(audit::json(audits) + "\n"));
    }
    let each = audits.iter().map(|audit| audit::terminal(audit, console::colors_enabled()));
    print(&each.collect::<Vec<_>>().join("\n\n"))
}

fn read_sources<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Vec<Source>> {
    Ok(paths.into_iter().map(|path| Source::read(path)).collect::<Result<_, _>>()?)
}

/// A library and the files that are for it, each with its position if there are several.
type Group = (Library, Vec<(Option<usize>, Subject)>);

impl Args {
    /// Every file is read before any library starts, so that its errors come first.
    fn subjects(&self) -> Result<Vec<Group>> {
        let variables = std::env::vars_os();
        let variables = variables
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let hints = Hints {
            client: self.shared.clients.get_primary_client()?,
            has_classpath: self.shared.clients.classpath.is_some(),
            // An unreadable class path is reported later, if the Java client is needed.
            jars: list_classpath(self.shared.clients.classpath.as_deref().unwrap_or_default())
                .unwrap_or_default(),
            profiles: self.profile.clone(),
            prefixes: [&self.prefix[..], &self.section].concat(),
            side: self.side,
            environment: variables.collect(),
        };
        let statements = Statements {
            overrides: Overrides::parse(&self.shared.set)?,
            side: self.side,
            commit: self.commit,
            inbox: self.inbox,
            broker_config: match &self.shared.cluster.broker_config {
                Some(config) => config.clone(),
                None => BrokerConfig::load(&read_sources(&self.broker_config)?)?,
            },
            ignored_keys: self.ignore_key.clone(),
        };
        let mut configs = Vec::new();
        for file in &self.files {
            let sources = read_sources([file].into_iter().chain(&self.overlay))?;
            let mut config = Config::load(&sources, &hints)?;
            statements.apply(&mut config)?;
            configs.push((file.display().to_string(), config));
        }
        let mut groups = BTreeMap::<ClientName, Group>::new();
        for (index, (file, config)) in configs.into_iter().enumerate() {
            let (library, subjects) = match groups.entry(config.client) {
                Entry::Occupied(group) => group.into_mut(),
                Entry::Vacant(place) => place.insert((self.library(&file, &config)?, Vec::new())),
            };
            let position = (self.files.len() > 1).then_some(index + 1);
            subjects.push((position, Subject::new(file, config, library.clone(), &statements)?));
        }
        Ok(groups.into_values().collect())
    }

    fn library(&self, file: &str, config: &Config) -> Result<Library> {
        let why = |error| {
            anyhow::anyhow!("{file} needs the Java client, by {}: {error:#}", config.chosen_by)
        };
        self.shared.clients.load_library(config.client).map_err(|error| bad_input(why(error)))
    }

    /// The audit's own options, each after a space.
    fn for_rerun(&self) -> String {
        let mut words = Vec::new();
        let mut add =
            |option: &str, value: &str| words.push(format!(" --{option} {}", shell_word(value)));
        self.overlay.iter().for_each(|it| add("overlay", &it.to_string_lossy()));
        self.profile.iter().for_each(|it| add("profile", it));
        self.section.iter().for_each(|it| add("section", it));
        self.prefix.iter().for_each(|it| add("prefix", it));
        self.broker_config.iter().for_each(|it| add("broker-config", &it.to_string_lossy()));
        self.ignore_key.iter().for_each(|it| add("ignore-key", it));
        self.side.iter().for_each(|it| add("side", it.name()));
        self.commit.iter().for_each(|it| add("commit", &name_of(it)));
        if self.inbox != Inbox::None {
            add("inbox", &name_of(&self.inbox));
        }
        if let Ok(Some(client)) = self.shared.clients.get_primary_client() {
            add("client", client.get_name());
        }
        words.concat()
    }
}
