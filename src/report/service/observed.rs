//! Describes what the trials of one service observed, judged and left untested.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::checker::{CommitOrder, Observations};
use crate::history::{Header, ObservedSettings, TopicId};
use crate::report::{Trial, text};

/// A topic that the service file does not name gets a new name with this prefix in each trial.
const GENERATED_TOPIC_PREFIX: &str = "ackaudit-";

fn iter_observations<'a>(trials: &[&'a Trial]) -> impl Iterator<Item = &'a Observations> + Clone {
    trials.iter().filter_map(|trial| trial.verdict.observations.as_ref())
}

/// Returns the weakest value that any trial saw of each setting.
pub fn describe_settings(trials: &[&Trial]) -> Vec<String> {
    let settings = iter_observations(trials).map(|observations| &observations.settings);
    let describe_flag = |get_flag: fn(&ObservedSettings) -> Option<bool>, on: &str, off: &str| {
        let flag = settings.clone().filter_map(get_flag).min()?;
        Some(if flag { on } else { off }.to_owned())
    };
    let acks = settings.clone().filter_map(|it| it.acks).min_by_key(|acks| acks.cast_unsigned());
    let protocols = settings.clone().filter_map(|it| it.group_protocol.as_deref().map(text::plain));
    let protocols = text::list(protocols.collect::<BTreeSet<_>>());
    let commit_order = iter_observations(trials).filter_map(|it| it.commit_order).max();
    let commit_order = match commit_order {
        Some(CommitOrder::Unobserved) => Some("commits offsets"),
        Some(CommitOrder::InTransaction) => Some("commits offsets in transactions"),
        Some(CommitOrder::AfterOutput) => Some("commits offsets after the output"),
        Some(CommitOrder::BeforeOutput) => Some("commits offsets ahead of the output"),
        None => (!protocols.is_empty()).then_some("no offset commits"),
    };
    let descriptions = [
        acks.map(|acks| if acks < 0 { "acks=all".to_owned() } else { format!("acks={acks}") }),
        describe_flag(|it| it.is_idempotent, "idempotent", "not idempotent"),
        describe_flag(|it| it.is_transactional, "transactional", "no transactions"),
        describe_flag(|it| it.is_read_committed, "read_committed", "read_uncommitted"),
        (!protocols.is_empty()).then(|| format!("{protocols} group protocol")),
        commit_order.map(str::to_owned),
    ];
    descriptions.into_iter().flatten().collect()
}

/// Returns a phrase such as `up to 45s (session.timeout.ms) under crash-consumer` for each timer.
pub fn describe_stalls(trials: &[&Trial]) -> Vec<String> {
    let mut nemeses_by_timer: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Trial { header, verdict, .. } in trials {
        for timer in verdict.observations.iter().flat_map(|it| &it.skipped_timers) {
            nemeses_by_timer.entry(timer).or_default().insert(&header.nemesis);
        }
    }
    let descriptions = nemeses_by_timer.into_iter().map(|(skipped, nemeses)| {
        let timeout = humantime::format_duration(Duration::from_millis(skipped.timeout_ms));
        text::plain(&format!(
            "up to {timeout} ({}) {}",
            skipped.timer,
            crate::report::describe_faults(nemeses)
        ))
    });
    descriptions.collect()
}

pub fn describe_judged(trials: &[&Trial]) -> Vec<String> {
    let header = &trials[0].header;
    let service = header.service.clone().unwrap_or_default();
    let format_topic = |role: &str, index: usize| match header.topics.get(index) {
        Some(topic) if !topic.name.starts_with(GENERATED_TOPIC_PREFIX) => {
            format!("the {role} topic {}", text::plain(&topic.name))
        }
        _ => format!("the {role} topic"),
    };
    let (in_topic, in_store) = match service.is_aggregate {
        true => ("each key's count", "each key's count"),
        false => ("the records", "the rows"),
    };
    let output_topic = header.topics.iter().position(|topic| topic.output);
    let dead_letter_count: u64 = trials.iter().map(|trial| trial.verdict.tally.dead_letters).sum();
    let describe_dead_letters = |topic: TopicId| {
        let count = text::count(dead_letter_count as usize, "dead letter");
        format!("{} ({count})", format_topic("dead-letter", topic.into()))
    };
    let descriptions = [
        output_topic.map(|index| format!("{in_topic} in {}", format_topic("output", index))),
        service.has_store.then(|| format!("{in_store} that output.command prints")),
        service.dead_letter_topic.map(describe_dead_letters),
    ];
    descriptions.into_iter().flatten().collect()
}

pub fn describe_not_judged(header: &Header) -> Option<String> {
    let has_store = header.service.as_ref().is_some_and(|service| service.has_store);
    (!has_store).then(|| "database writes, if any: set output.command to judge them".to_owned())
}

/// Returns the distinct fault points that were tried, and those that no trial tried.
pub fn partition_coverage(trials: &[&Trial]) -> (Vec<String>, Vec<String>) {
    let (mut tested, mut untested) = (Vec::new(), Vec::new());
    for Trial { header, verdict, .. } in trials {
        for point in verdict.observations.iter().flat_map(|it| &it.coverage) {
            let description = text::public(&format!("{}: {}", header.nemesis, point.detail));
            let points = if point.is_tested { &mut tested } else { &mut untested };
            if !points.contains(&description) {
                points.push(description);
            }
        }
    }
    untested.retain(|point| !tested.contains(point));
    (tested, untested)
}

pub fn collect_untested_nemeses(trials: &[&Trial]) -> BTreeMap<String, String> {
    let services = trials.iter().filter_map(|trial| trial.header.service.as_ref());
    let nemeses = services.flat_map(|service| &service.untested_nemeses);
    nemeses
        .filter(|(nemesis, _)| !trials.iter().any(|trial| trial.header.nemesis == **nemesis))
        .map(|(nemesis, reason)| (text::plain(nemesis), text::public(reason)))
        .collect()
}
