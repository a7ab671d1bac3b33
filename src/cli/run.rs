//! `ackaudit run`

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::external::describe_coverage;
use super::options::{Chosen, Shared};
use super::session::Session;
use super::{bad_input, exec, print, test};
use crate::catalogue::{Nemesis, Workload};
use crate::client::Library;
use crate::context::{Options, SystemFactory};
use crate::history::Header;
use crate::report::{self, terminal, text};
use crate::trial::{Pairing, Plan};
use crate::workload::{PlanningError, WorkloadFactory};

#[derive(clap::Args)]
#[command(mut_arg("real_timers", |it| it.requires("exec")), mut_arg("no_reduce", |it| it.requires("exec")))]
pub struct Args {
    /// A built-in workload, or a file with your own [default: all of them]
    #[arg(long, value_name = "NAME|FILE")]
    workload: Vec<String>,
    /// Print every verdict of every workload, and the evidence of every trial that did not pass
    #[arg(long, conflicts_with = "json")]
    details: bool,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    exec: exec::Args,
    #[command(flatten)]
    service_options: test::ServiceOptions,
}

/// A trial that does not run, because its client library or the cluster lacks something.
#[derive(Serialize)]
struct UnsupportedTrial {
    client: String,
    workload: String,
    nemesis: String,
    reason: String,
    /// The name of the client library, or `the cluster`.
    unsupported_by: String,
}

pub async fn run(mut args: Args) -> Result<u8> {
    args.shared.connect().await?;
    let Args { shared, .. } = &args;
    if let Some(service) = args.exec.build_service()? {
        return test::run_services(vec![service], &args.service_options, shared).await;
    }
    let workloads = Chosen::find(&args.workload, |workload: &Workload| &workload.name)?;
    let nemeses = shared.nemeses()?;
    let mut options = shared.options(Library::Librdkafka)?;
    options.apply_cluster_overrides()?;
    let (seed, libraries) = (options.seed, shared.clients.load_libraries()?);
    let (pairings, unsupported) =
        pair_workloads(workloads.entries, nemeses.entries, &libraries, &options)?;
    let plan = Plan::with_systems(pairings, options, |header: &Header| {
        let library = libraries.iter().find(|library| library.name() == header.client);
        let client = library.expect("the header names a chosen library").get_client();
        format!(
            "ackaudit run --workload {} --nemesis {}{}{} --seed {}",
            workloads.arguments.word(&header.workload),
            nemeses.arguments.word(&header.nemesis),
            shared.clients.format_options(client),
            shared.for_rerun(),
            header.seed
        )
    })?;
    if plan.trials().next().is_none() {
        return Err(bad_input(anyhow!(
            "there is no trial to run: none of these nemeses applies to these workloads with this \
             client and these settings{}\n{}",
            if shared.shard.is_some() { ", or there are more shards than nemeses" } else { "" },
            describe_unsupported(&unsupported)
        )));
    }

    let mut session = Session::begin(shared, plan.cluster(), seed).await?;
    session.run(plan).await;
    if shared.json {
        let mut json = report::json_value(&session.trials);
        json["not_supported"] = serde_json::to_value(&unsupported)?;
        print(&format!("{json:#}\n"))?;
    } else if !session.trials.is_empty() {
        let render = if args.details { report::render_full_summary } else { report::summary };
        let summary = render(&session.trials, session.never_ran, console::colors_enabled());
        let limits = describe_unsupported(&unsupported) + &describe_coverage(&session.trials);
        print(&(limits + &summary))?;
    }
    session.end().await
}

/// Pairs each nemesis with every workload on every library, so that they share its faults.
fn pair_workloads(
    workloads: Vec<Workload>,
    nemeses: Vec<Nemesis>,
    libraries: &[Library],
    options: &Options,
) -> Result<(Vec<Pairing>, Vec<UnsupportedTrial>)> {
    let workloads: Vec<_> = workloads.into_iter().map(Arc::new).collect();
    let (mut pairings, mut unsupported) = (Vec::new(), Vec::new());
    for nemesis in nemeses {
        let mut factories: Vec<Arc<dyn SystemFactory>> = Vec::new();
        for library in libraries {
            let options = Options { library: library.clone(), ..options.clone() };
            for workload in &workloads {
                let (unsupported_by, reason) =
                    match WorkloadFactory::new(workload, &nemesis, &options) {
                        Ok(factory) => {
                            factories.extend(factory.map(|it| Arc::new(it) as _));
                            continue;
                        }
                        Err(PlanningError::Unsupported(reason)) => (library.name(), reason),
                        Err(PlanningError::UnsupportedByCluster(reason)) => ("the cluster", reason),
                        Err(PlanningError::Invalid(error)) => return Err(error.into()),
                        Err(failure @ PlanningError::AdapterFailed(_)) => {
                            return Err(failure.into());
                        }
                    };
                unsupported.push(UnsupportedTrial {
                    client: library.name().to_owned(),
                    workload: workload.name.clone(),
                    nemesis: nemesis.name.clone(),
                    reason,
                    unsupported_by: unsupported_by.to_owned(),
                });
            }
        }
        pairings.push(Pairing { nemesis, factories });
    }
    Ok((pairings, unsupported))
}

/// Returns a paragraph for each client and reason.
fn describe_unsupported(trials: &[UnsupportedTrial]) -> String {
    let mut groups: BTreeMap<_, (BTreeSet<_>, BTreeSet<_>)> = BTreeMap::new();
    for UnsupportedTrial { unsupported_by, workload, nemesis, reason, .. } in trials {
        let (workloads, nemeses) = groups.entry((unsupported_by, reason)).or_default();
        workloads.insert(workload);
        nemeses.insert(nemesis);
    }
    let paragraphs = groups.into_iter().map(|((unsupported_by, reason), (workloads, nemeses))| {
        let scope = match nemeses.first() {
            Some(only) if nemeses.len() == 1 => format!(" under {only}"),
            _ => String::new(),
        };
        let heading =
            format!("Not supported by {unsupported_by}: {}{scope}", text::list(workloads));
        let [heading, reason] = [&heading, reason].map(|line| text::plain(line));
        format!("{}\n{}\n\n", terminal::wrap(&heading, 0), terminal::wrap(&reason, 2))
    });
    paragraphs.collect()
}
