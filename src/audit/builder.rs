//! The application that an audit stands up, as workloads.

use super::assumption::Commit;
use super::effective::{self, values};
use super::part::Part;
use super::scaling::{self, Ratio, Shortened};
use super::setup::Setup;
use super::subject::Subject;
use crate::catalogue::{
    Application, ClientName, ClientSettings, CommitStyle, Inbox, Layer, Nemesis, Pattern, Result,
    Setting, Under, Workload,
};
use crate::client::{Settings, Side};

/// Builds workloads from a subject's setup, or from a changed one.
pub struct Builder<'a> {
    pub subject: &'a Subject,
    pub ratio: Ratio,
    pub nemeses: &'a [Nemesis],
}

impl Builder<'_> {
    pub fn workload(&self, name: String, part: Part, setup: &Setup) -> Result<Workload> {
        let own =
            |side| self.settings(side, setup).map(|settings| self.client(side, settings, setup));
        let sound =
            |pairs: &[(&str, &str)]| ClientSettings { common: fixed(pairs), ..Default::default() };
        let mut workload = Workload {
            name,
            description: format!("the {} of {}", part.name(), self.subject.file),
            client: Some(self.subject.config.client),
            topic: setup.topic.clone(),
            ..Workload::default()
        };
        match (part, setup.commit) {
            (Part::Producer, _) if setup.is_transactional() => {
                workload.pattern = Pattern::Transact;
                workload.producer = own(Side::Producer)?;
                workload.consumer = sound(&[("isolation.level", "read_committed")]);
            }
            (Part::Producer, _) => {
                workload.producer = own(Side::Producer)?;
                workload.under = vec![self.small_batches()];
            }
            (Part::Partitioner, _) => {
                workload.application =
                    Application { keys: 1, reader: true, ..Application::default() };
                workload.producer = own(Side::Producer)?;
                // A sticky partitioner changes partition only when a batch is full.
                workload.producer.common.extend(self.small_batches().producer.common);
            }
            (Part::Reader, _) => {
                workload.pattern = Pattern::Transact;
                let level = setup.given[&Side::Consumer].get_key_value("isolation.level");
                workload.consumer.common.extend(level.map(|(key, it)| (key.clone(), it.clone())));
            }
            (Part::Consumer, Commit::Transaction) => {
                workload.pattern = Pattern::Transform;
                workload.producer = own(Side::Producer)?;
                workload.consumer = own(Side::Consumer)?;
            }
            (Part::Consumer, commit) => {
                workload.pattern = Pattern::Consume;
                workload.application = consumer(commit, setup.inbox);
                let one_at_a_time = ("max.in.flight.requests.per.connection", "1");
                workload.producer = sound(&[("enable.idempotence", "true"), one_at_a_time]);
                workload.consumer = own(Side::Consumer)?;
            }
        }
        // A group needs partitions to share, and a partitioner needs some to choose from.
        let partitions = if matches!(part, Part::Consumer | Part::Partitioner) { "3" } else { "1" };
        for (key, setting) in fixed(&[("partitions", partitions)]) {
            workload.topic.entry(key).or_insert(setting);
        }
        Ok(workload)
    }

    /// One side's own settings in a trial. The short timers come on top of them.
    fn settings(&self, side: Side, setup: &Setup) -> Result<Settings> {
        let Subject { library, file, .. } = self.subject;
        let given = &setup.given[&side];
        let used = effective::check(library, side, given, file)?;
        let mut settings = scaling::for_trial(library, side, &values(given), &used, self.ratio);
        // Unless it is stated, a trial would use `earliest` in place of the client's default.
        settings.extend(
            used.get_key_value("auto.offset.reset").map(|(key, it)| (key.clone(), it.clone())),
        );
        Ok(settings)
    }

    /// Every timer that differs between the subject and its trials.
    pub fn shortened(&self) -> Result<Vec<Shortened>> {
        let Subject { library, setup, effective, .. } = self.subject;
        let mut all = Vec::new();
        for &side in setup.given.keys() {
            let mut trial = self.settings(side, setup)?;
            trial.extend(library.short_timers(side, &trial));
            let is_timer = |key: &str| key.ends_with(".ms") || key == "max.poll.records";
            for (key, to) in trial.into_iter().filter(|(key, _)| is_timer(key)) {
                let own = effective.iter().find(|it| it.side == side && it.key == key);
                let from = own.map(|it| it.value.clone());
                if from.as_ref() != Some(&to) {
                    all.push(Shortened { side, key, from, to });
                }
            }
        }
        Ok(all)
    }

    fn client(&self, side: Side, mut settings: Settings, setup: &Setup) -> ClientSettings {
        // The trial gives each instance its own.
        settings.remove("transactional.id");
        let placed = settings.into_iter().map(|(key, value)| {
            let given = setup.given[&side].get(&key);
            let place = given.map_or(&self.subject.file, |setting| &setting.place).clone();
            (key, Setting { value, place })
        });
        ClientSettings { common: placed.collect(), ..ClientSettings::default() }
    }

    /// A trial's traffic is light, so only small batches fill a pipeline as heavy traffic would.
    fn small_batches(&self) -> Under {
        let small = match self.subject.config.client {
            ClientName::Librdkafka => ("batch.num.messages", "5"),
            _ => ("batch.size", "256"),
        };
        let holding = self.nemeses.iter().filter(|nemesis| nemesis.holds_writes());
        Under {
            nemeses: holding.map(|nemesis| nemesis.name.clone()).collect(),
            producer: ClientSettings { common: fixed(&[small]), ..ClientSettings::default() },
            ..Under::default()
        }
    }
}

fn consumer(commit: Commit, inbox: Inbox) -> Application {
    let commit = match commit {
        Commit::Auto => CommitStyle::Auto,
        Commit::Before => CommitStyle::Before,
        Commit::Store => CommitStyle::Store,
        Commit::After | Commit::Transaction => CommitStyle::After,
        Commit::AfterBatch => CommitStyle::AfterBatch,
    };
    Application { commit, inbox, ..Application::default() }
}

fn fixed(pairs: &[(&str, &str)]) -> Layer {
    let setting = |value: &str| Setting { value: value.to_owned(), place: "the audit".to_owned() };
    pairs.iter().map(|(key, value)| ((*key).to_owned(), setting(value))).collect()
}
