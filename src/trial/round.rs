//! Runs one round, from creating its topics to closing its histories.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::future::{join_all, try_join_all};
use tokio::time::sleep;
use tracing::{Instrument, Level};

use super::observer::observe_partitions;
use super::plan::{Planned, Round};
use super::stages::{Shutdown, StageRunner};
use super::{Hooks, Progress};
use crate::catalogue::{Counted, Nemesis};
use crate::cluster::{Cluster, NewTopic};
use crate::context::{Options, Recorder, TrialContext, TrialLimits, TrialParameters};
use crate::history::{Expectations, Header, Topic};
use crate::nemesis::{ActiveTrial, draw_random_steps};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct RoundRunner {
    pub options: Options,
    pub hooks: Hooks,
    /// Whether topics with unique names stay on the cluster after their round.
    pub keeps_topics: bool,
}

impl RoundRunner {
    /// Runs `round`, and returns whether `cluster` is healthy enough for another. An error cancels
    /// the other rounds.
    pub async fn run(&self, round: &Round, cluster: &Arc<Cluster>) -> Result<bool> {
        if self.hooks.cancellation.is_cancelled() {
            return Ok(true);
        }
        (self.hooks.report_progress)(Progress::RunningNemesis(round.nemesis.name.clone()));
        self.create_and_run(round, cluster).await.map_err(|error| {
            self.hooks.cancellation.cancel();
            // A denial names the operation and the resource, which the error that it causes lacks.
            cluster.get_denial().map_or(error, Into::into)
        })
    }

    async fn create_and_run(&self, round: &Round, cluster: &Arc<Cluster>) -> Result<bool> {
        let nemesis = draw_random_steps(&round.nemesis, round.seed, self.options.duration);
        let parameters: Vec<_> =
            round.trials.iter().map(|it| self.build_parameters(it, round)).collect();
        let topics = parameters.iter().flat_map(|it| &it.topics);
        let topics: Vec<NewTopic> = topics.filter_map(|topic| topic.log.clone()).collect();
        cluster.admin().create_topics(&topics).await?;

        let creations = round.trials.iter().zip(parameters).map(|(planned, parameters)| {
            self.create_trial(
                planned,
                parameters,
                cluster,
                round.nemesis.is_random().then_some(&nemesis),
            )
        });
        let (mut trials, mut creation) = (Vec::new(), Ok(()));
        for result in join_all(creations).await {
            creation = creation.and(result.map(|trial| trials.push(trial)));
        }
        let shutdowns: Vec<_> = trials.iter().map(Shutdown::new).collect();
        let outcome = match creation {
            Ok(()) => self.run_trials(&nemesis, cluster, &trials, &shutdowns).await,
            Err(error) => Err(error),
        };
        join_all(shutdowns.iter().map(Shutdown::abort)).await;

        let is_healthy = outcome?;
        let has_fixed_names =
            round.trials.iter().any(|it| it.factory.get_spec().must_delete_topics);
        if is_healthy && (has_fixed_names || !self.keeps_topics && !cluster.damaged()) {
            let names: Vec<_> = topics.into_iter().map(|topic| topic.name).collect();
            cluster.admin().delete_topics(&names).await?;
            if has_fixed_names {
                cluster.admin().wait_until_deleted(&names).await?;
            }
        }
        Ok(is_healthy)
    }

    async fn run_trials(
        &self,
        nemesis: &Nemesis,
        cluster: &Cluster,
        trials: &[ActiveTrial],
        shutdowns: &[Shutdown<'_>],
    ) -> Result<bool> {
        let _request_log = tracing::enabled!(Level::TRACE).then(|| {
            cluster.wire().watch(|request, _| {
                tracing::trace!(
                    client = request.client(),
                    request.broker,
                    "{:?} answered",
                    request.api
                );
            })
        });
        let runner = StageRunner { nemesis, cluster, hooks: &self.hooks };
        // Without a fault on the cluster, no trial needs to wait for another.
        let group_size = if nemesis.is_simultaneous() { trials.len() } else { 1 };
        let mut groups = Vec::new();
        for (trials, shutdowns) in trials.chunks(group_size).zip(shutdowns.chunks(group_size)) {
            groups.push(runner.run(trials, shutdowns));
        }
        tokio::select! {
            () = self.hooks.cancellation.cancelled() => Ok(false),
            denial = cluster.wait_for_denial() => Err(denial.into()),
            health = try_join_all(groups) => Ok(!health?.contains(&false)),
            Err(error) = observe_partitions(cluster, trials, nemesis.touches_cluster()) => Err(error),
            never = self.report_acks(trials) => match never {},
        }
    }

    fn build_parameters(&self, planned: &Planned, round: &Round) -> TrialParameters {
        let (Header { workload, nemesis, .. }, name) = (&planned.header, planned.name.clone());
        let (spec, report_progress) =
            (planned.factory.get_spec(), self.hooks.report_progress.clone());
        let title = format!("{workload} under {nemesis}");
        TrialParameters {
            topics: planned.factory.get_topics(&name),
            name,
            seed: round.seed,
            history_path: (self.hooks.get_history_path)(planned),
            limits: TrialLimits {
                timeout: spec.timeout,
                final_read_timeout: spec.final_read_timeout,
                nemesis_timeout: round.nemesis.deadline,
            },
            on_slow_wait: Box::new(move |description| {
                let (trial, description) = (title.clone(), description.to_owned());
                report_progress(Progress::SlowWait { trial, description });
            }),
        }
    }

    /// Opens the history, saves `drawn_nemesis` beside it, and creates the system under test.
    async fn create_trial(
        &self,
        planned: &Planned,
        parameters: TrialParameters,
        cluster: &Arc<Cluster>,
        drawn_nemesis: Option<&Nemesis>,
    ) -> Result<ActiveTrial> {
        let header = self.complete_header(planned, &parameters, cluster.kafka_version());
        let path = &parameters.history_path;
        let recorder = Recorder::create(path, &header)
            .with_context(|| format!("cannot write {}", path.display()))?;
        let context = Arc::new(TrialContext::new(parameters, cluster.clone(), recorder));
        if let Some(nemesis) = drawn_nemesis {
            let path = context.get_path_beside_history("nemesis.toml");
            std::fs::write(&path, nemesis.to_toml())
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let system =
            planned.factory.create(context.clone()).instrument(context.span.clone()).await?;
        Ok(ActiveTrial { context, system, pattern: planned.factory.get_spec().pattern })
    }

    fn complete_header(
        &self,
        planned: &Planned,
        parameters: &TrialParameters,
        kafka_version: &str,
    ) -> Header {
        let expectations = match &self.options.require {
            required if required.is_empty() => planned.factory.get_expectations(kafka_version),
            required => Expectations { promises: required.clone(), ..Expectations::default() },
        };
        let topics = parameters.topics.iter();
        Header {
            kafka_version: kafka_version.to_owned(),
            expectations,
            topics: topics
                .map(|it| Topic { name: it.name.clone(), output: it.is_output })
                .collect(),
            group: planned.factory.get_group(&parameters.name),
            ..planned.header.clone()
        }
    }

    async fn report_acks(&self, trials: &[ActiveTrial]) -> Infallible {
        let mut reported_count = 0;
        loop {
            sleep(PROGRESS_INTERVAL).await;
            let count: u64 = trials.iter().map(|it| it.context.get_progress(Counted::Acks)).sum();
            (self.hooks.report_progress)(Progress::Acknowledged(count - reported_count));
            reported_count = count;
        }
    }
}
