//! The options that every command which runs trials shares.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::clients::ClientOptions;
use super::connection::ClusterOptions;
use crate::broker::Defect;
use crate::catalogue::{Entry, Error, Nemesis, Overrides};
use crate::client::Library;
use crate::cluster::{DEFAULT_IMAGE, Spec, Target};
use crate::history::{Coverage, Guarantee};
use crate::report::text::shell_word;
use crate::trial::{Options, Shard};

#[derive(clap::Args)]
pub struct Shared {
    /// Where the brokers run
    #[arg(long, value_enum, default_value_t)]
    pub target: Target,
    /// A built-in fault script, or a file with your own [default: all that apply]
    #[arg(long, value_name = "NAME|FILE")]
    pub nemesis: Vec<String>,
    /// Change a producer., consumer., topic., broker. or feature. setting, such as producer.acks=1
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Demand this guarantee under every fault, in place of what the workloads promise and expect
    #[arg(long, value_name = "GUARANTEE", value_delimiter = ',', value_parser = guarantees())]
    pub require: Vec<Guarantee>,
    /// The Kafka image for the docker and compose targets
    #[arg(long, env = "ACKAUDIT_IMAGE", default_value = DEFAULT_IMAGE)]
    pub image: String,
    /// The image that the rolling-upgrade nemesis moves the docker target to
    #[arg(long, value_name = "IMAGE")]
    pub upgrade_image: Option<String>,
    /// Fixes the harness's random choices, though not the timing of brokers [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Run every trial this many times, with consecutive seeds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub repeat: u32,
    /// Have each workload send this many records, unthrottled
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(100..=1_000_000_000))]
    pub records: Option<u64>,
    /// How long the chaos or observe nemesis goes on, such as 20m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub duration: Option<Duration>,
    /// Run only the Ith of N parts, whose runs `report` can merge
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Run at most this many trials at once [default: as many as cores, files and threads allow]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// Switch on a deliberate defect in the embedded broker (see `list`)
    #[arg(long, value_name = "NAME")]
    pub defect: Option<Defect>,
    #[command(flatten)]
    pub clients: ClientOptions,
    /// The directory that runs are saved in
    #[arg(long, value_name = "DIR", default_value = "runs")]
    pub out: PathBuf,
    /// Print the verdicts as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub cluster: ClusterOptions,
}

fn guarantees() -> impl TypedValueParser<Value = Guarantee> {
    let named =
        |name: String| Guarantee::ALL.into_iter().find(|it| it.name() == name).ok_or("unknown");
    PossibleValuesParser::new(Guarantee::ALL.map(Guarantee::name)).try_map(named)
}

impl Shared {
    /// Must precede [`Self::options`].
    pub async fn connect(&mut self) -> Result<()> {
        self.cluster.connect(self.target).await
    }

    pub fn options(&self, library: Library) -> Result<Options> {
        Ok(Options {
            cluster: Spec {
                target: self.target,
                image: self.image.clone(),
                upgrade_image: self.upgrade_image.clone(),
                defect: self.defect,
                external: self.cluster.external.clone(),
                ..Spec::default()
            },
            library,
            overrides: self.build_overrides()?,
            require: self.require.iter().copied().collect(),
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
            repeat: self.repeat,
            records: self.records,
            duration: self.duration,
            shard: self.shard,
            jobs: self.jobs.map(usize::from),
            coverage: self.build_coverage()?,
        })
    }

    /// The settings of `--set`, and beneath them those that `--topic` has read.
    fn build_overrides(&self) -> Result<Overrides> {
        let mut overrides = Overrides::parse(&self.set)?;
        if let Some(config) = self.cluster.broker_config.clone() {
            overrides.topic = config.topic.into_iter().chain(overrides.topic).collect();
            if self.target.capabilities().supports_broker_settings {
                overrides.feature = config.features.into_iter().chain(overrides.feature).collect();
            }
        }
        Ok(overrides)
    }

    fn build_coverage(&self) -> Result<Option<Coverage>> {
        if !self.target.capabilities().is_shared {
            return Ok(None);
        }
        let nemeses = Nemesis::built_in()?.into_iter();
        let not_run = nemeses.filter(|it| !it.is_supported_by(self.target)).map(|it| it.name);
        Ok(Some(Coverage {
            not_run: not_run.collect(),
            is_user_selected: !self.nemesis.is_empty(),
        }))
    }

    pub fn nemeses(&self) -> Result<Chosen<Nemesis>> {
        let mut chosen = Chosen::find(&self.nemesis, |nemesis: &Nemesis| &nemesis.name)?;
        if self.nemesis.is_empty() {
            chosen.entries.retain(|nemesis| {
                nemesis.is_supported_by(self.target)
                    && !nemesis.needs_operator()
                    && (self.upgrade_image.is_some() || !nemesis.upgrades_nodes())
            });
        }
        Ok(chosen)
    }

    /// The options that a trial's rerun command must repeat, each after a space.
    pub fn for_rerun(&self) -> String {
        let mut words = Vec::new();
        let mut add =
            |option: &str, value: String| words.push(format!(" --{option} {}", shell_word(&value)));
        if self.target != Target::Embedded {
            add("target", self.target.to_string());
            if self.image != DEFAULT_IMAGE && self.target != Target::External {
                add("image", self.image.clone());
            }
            self.upgrade_image.iter().for_each(|image| add("upgrade-image", image.clone()));
        }
        self.cluster
            .list_rerun_options()
            .into_iter()
            .for_each(|(option, value)| add(option, value));
        self.set.iter().for_each(|it| add("set", it.clone()));
        self.require.iter().for_each(|it| add("require", it.to_string()));
        self.records.iter().for_each(|it| add("records", it.to_string()));
        self.duration
            .iter()
            .for_each(|it| add("duration", humantime::format_duration(*it).to_string()));
        self.defect.iter().for_each(|it| add("defect", it.name().to_owned()));
        words.concat()
    }
}

/// The workloads or nemeses of a run, and the argument that named each.
pub struct Chosen<T> {
    pub entries: Vec<T>,
    pub arguments: Arguments,
}

/// Pairs of a name and the argument that gave it.
#[derive(Default)]
pub struct Arguments(Vec<(String, String)>);

impl<T: Entry> Chosen<T> {
    /// With no arguments, every built-in one.
    pub fn find(arguments: &[String], name_of: impl Fn(&T) -> &String) -> Result<Self> {
        let all = if arguments.is_empty() { T::names() } else { arguments.to_vec() };
        let mut chosen = Self { entries: Vec::new(), arguments: Arguments::default() };
        for argument in all {
            let entry = T::find(&argument)?;
            let name = name_of(&entry).clone();
            match chosen.arguments.0.iter().find(|(known, _)| *known == name) {
                Some((_, earlier)) if *earlier == argument => continue,
                Some((_, earlier)) => {
                    let cause = format!("{earlier} is also called {name}; rename one of them");
                    return Err(Error::at(argument, cause).into());
                }
                None => chosen.arguments.0.push((name, argument)),
            }
            chosen.entries.push(entry);
        }
        Ok(chosen)
    }
}

impl Arguments {
    /// The argument that gives this entry, quoted for a shell.
    pub fn word(&self, name: &str) -> String {
        let argument = self.0.iter().find(|(known, _)| known == name).map_or(name, |it| &it.1);
        shell_word(argument).to_string()
    }
}
