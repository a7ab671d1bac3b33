//! A workload: an application, its settings, and what it promises.

use std::collections::BTreeSet;
use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use super::error::Result;
use super::expect::{Expect, parse_expect};
use super::settings::{ClientName, ClientSettings, Layer, parse_layer};
use super::table::{Table, Value, name_of};
use crate::history::{Expectations, Guarantee};

#[derive(Clone, Debug, Default)]
pub struct Workload {
    pub name: String,
    pub description: String,
    pub pattern: Pattern,
    /// Must hold under every fault, unless excused in `expect`.
    pub promises: BTreeSet<Guarantee>,
    /// The only client library that can run it, if the other has no equivalent.
    pub client: Option<ClientName>,
    pub application: Application,
    /// Topic settings, with `partitions` and `replicas` among them.
    pub topic: Layer,
    pub producer: ClientSettings,
    pub consumer: ClientSettings,
    pub under: Vec<Under>,
    pub expect: Vec<Expect>,
}

/// The shape of an application.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    /// One producer.
    #[default]
    Produce,
    /// A producer, and a consumer group that writes a database row for each record.
    Consume,
    /// A producer that writes to two topics in each transaction, and a live reader.
    Transact,
    /// A group that consumes, upper-cases and produces in transactions.
    Transform,
    /// Clients that run random sends and polls inside transactions.
    Mix,
    /// A user's service.
    Exec,
}

impl Pattern {
    pub fn has_transactions(self) -> bool {
        matches!(self, Self::Transact | Self::Transform | Self::Mix)
    }

    /// Whether its consumers share partitions through a group.
    pub fn has_group(self) -> bool {
        matches!(self, Self::Consume | Self::Transform | Self::Exec)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&name_of(self))
    }
}

/// What the application's own code does, as opposed to its client's settings.
#[derive(Clone, Debug)]
pub struct Application {
    /// How many keys the records cycle through. With none, they go round the partitions.
    pub keys: u32,
    /// Whether a consumer reads along while a `produce` workload writes.
    pub reader: bool,
    /// Whether a restarted producer sends again whatever it had not seen confirmed.
    pub resend: bool,
    /// How many consumers, transformers or mixing clients there are.
    pub instances: u32,
    pub commit: CommitStyle,
    pub inbox: Inbox,
    /// Every so many transactions are aborted on purpose. Zero is never.
    pub abort_every: u32,
    /// Whether a transformer goes back to its committed offsets after an abort.
    pub rewind: bool,
    pub offsets: OffsetRoute,
    pub writer: Writer,
}

impl Default for Application {
    fn default() -> Self {
        Self {
            keys: 0,
            reader: false,
            resend: false,
            instances: 2,
            commit: CommitStyle::default(),
            inbox: Inbox::default(),
            abort_every: 3,
            rewind: true,
            offsets: OffsetRoute::default(),
            writer: Writer::default(),
        }
    }
}

/// What a consumer does about its offset when it handles a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum CommitStyle {
    /// Nothing: the client's auto-commit decides.
    #[default]
    Auto,
    /// Commits, and handles the record only if that worked.
    Before,
    /// Handles the record, then commits.
    After,
    /// Handles all that one poll returned, then commits.
    AfterBatch,
    /// Handles the record, then stores its offset for the auto-commit timer.
    Store,
}

/// What a consumer remembers, in the same database transaction as an effect, to refuse a repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Inbox {
    #[default]
    None,
    /// The message's own id.
    Id,
    /// Its topic, partition and offset.
    Offset,
}

/// How a transformer commits the offsets of its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum OffsetRoute {
    /// In the transaction, as the group's member.
    #[default]
    Transaction,
    /// Through the consumer, after the transaction.
    Outside,
    /// In the transaction, with the transactional id where the group's id belongs.
    TransactionalId,
}

/// Which client library writes what a `consume` or `transact` workload reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Writer {
    /// The library under test.
    #[default]
    Client,
    /// librdkafka, whichever library is under test.
    Harness,
}

/// Settings that replace the workload's own under some nemeses.
#[derive(Clone, Debug, Default)]
pub struct Under {
    pub nemeses: Vec<String>,
    pub producer: ClientSettings,
    pub consumer: ClientSettings,
}

impl Workload {
    /// What the file says about a trial of this workload.
    pub fn expectations(
        &self,
        nemesis: &str,
        client: ClientName,
        kafka_version: &str,
    ) -> Expectations {
        let mut all = Expectations { promises: self.promises.clone(), ..Expectations::default() };
        for expect in self.expect.iter().filter(|it| it.applies(nemesis, client, kafka_version)) {
            expect.add_to(&mut all);
        }
        all
    }
}

pub(super) fn parse(name: String, mut file: Table<'_>) -> Result<Workload> {
    let pattern = file.required("pattern", |value| {
        let refusal =
            value.error("cannot be \"exec\" in a file; use `ackaudit run --exec COMMAND`");
        value.choice().and_then(|it| if it == Pattern::Exec { Err(refusal) } else { Ok(it) })
    })?;
    let workload = Workload {
        name,
        description: file.or_default("description", Value::string)?,
        pattern,
        promises: file.or_default("promises", guarantees)?,
        client: file.optional("client", Value::choice)?,
        application: file
            .or_default("application", |it| parse_application(pattern, it.table()?))?,
        topic: file.or_default("topic", parse_layer)?,
        producer: file.or_default("producer", ClientSettings::parse)?,
        consumer: file.or_default("consumer", ClientSettings::parse)?,
        under: file.or_default("under", |all| all.list(|it| parse_under(it.table()?)))?,
        expect: file.or_default("expect", |all| all.list(|it| parse_expect(it.table()?)))?,
    };
    file.finish().map(|()| workload)
}

fn parse_application(pattern: Pattern, mut table: Table<'_>) -> Result<Application> {
    let mut it = Application::default();
    if pattern == Pattern::Produce {
        it.keys = table.or_default("keys", |value| value.number(0..=1_000_000))?;
        it.reader = table.or_default("reader", Value::boolean)?;
        it.resend = table.or_default("resend", Value::boolean)?;
    }
    if pattern == Pattern::Consume {
        it.commit = table.or_default("commit", Value::choice)?;
        it.inbox = table.or_default("inbox", Value::choice)?;
    }
    if matches!(pattern, Pattern::Consume | Pattern::Transact) {
        it.writer = table.or_default("writer", Value::choice)?;
    }
    if pattern == Pattern::Transform {
        it.rewind = table.optional("rewind", Value::boolean)?.unwrap_or(it.rewind);
        it.offsets = table.or_default("offsets", Value::choice)?;
    }
    if pattern.has_group() || pattern == Pattern::Mix {
        let instances = table.optional("instances", |value| value.number(1..=16))?;
        it.instances = instances.unwrap_or(it.instances);
    }
    if pattern.has_transactions() {
        let every = table.optional("abort_every", |value| match value.text()?.as_str() {
            "1" => Err(value.error("of 1 would abort every transaction")),
            _ => value.number(0..=1000),
        })?;
        it.abort_every = every.unwrap_or(it.abort_every);
    }
    table.finish().map(|()| it)
}

fn parse_under(mut table: Table<'_>) -> Result<Under> {
    let under = Under {
        nemeses: table.required("nemeses", |names| names.list(nemesis_name))?,
        producer: table.or_default("producer", ClientSettings::parse)?,
        consumer: table.or_default("consumer", ClientSettings::parse)?,
    };
    table.finish().map(|()| under)
}

/// Any name may be that of a user's own file, but one a slip away from a built-in one is a typo.
pub(super) fn nemesis_name(value: Value<'_>) -> Result<String> {
    let name = value.text()?;
    let known = <super::Nemesis as super::Entry>::names();
    let meant = known.iter().find(|known| strsim::damerau_levenshtein(known, &name) == 1);
    match meant.filter(|_| !known.contains(&name)) {
        Some(meant) => Err(value.error(format!("names {name:?}; did you mean {meant}?"))),
        None => Ok(name),
    }
}

pub(super) fn guarantees(value: Value<'_>) -> Result<BTreeSet<Guarantee>> {
    value.list(Value::guarantee)
}
