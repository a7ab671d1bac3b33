//! A trial in words: how it ended, and what happened step by step.

use std::collections::BTreeMap;

use super::scene::{Ack, Scene, Standing};
use crate::checker::{Anomaly, NodeFault, Status, Verdict};
use crate::history::{Micros, NodeId};
use crate::report::{Trial, text, trial};

/// A step says at most this many things.
const SENTENCES: usize = 6;

/// Moments that are too close to tell apart on the axis.
pub(super) struct Step {
    pub t: Micros,
    pub words: String,
}

pub(super) fn steps(scene: &Scene, apart: Micros) -> Vec<Step> {
    let mut groups: Vec<(Micros, Vec<&str>)> = Vec::new();
    for (t, words) in &scene.moments {
        match groups.last_mut() {
            Some((start, said)) if t.saturating_sub(*start) < apart => {
                // Every partition reports the same election, and once is enough.
                if !said.contains(&words.as_str()) {
                    said.push(words);
                }
            }
            _ => groups.push((*t, vec![words])),
        }
    }
    let step = |(t, said): (Micros, Vec<&str>)| {
        let mut words = said[..said.len().min(SENTENCES)].join(" ");
        if said.len() > SENTENCES {
            words += &format!(" And {} more.", said.len() - SENTENCES);
        }
        Step { t, words: text::public(&words) }
    };
    groups.into_iter().map(step).collect()
}

/// The outcome in one sentence.
pub(super) fn outcome(trial @ Trial { verdict, .. }: &Trial) -> String {
    let harmful = verdict.anomalies.iter().filter(|(_, finding)| finding.breaks.is_some());
    let damage = trial::damage(harmful.map(|(anomaly, finding)| (*anomaly, vec![finding.count])));
    let acknowledged = text::count(
        verdict.tally.acknowledged as usize,
        if trial.is_service() { "input" } else { "record" },
    );
    match verdict.guarantees.values().max() {
        Some(Status::Broken) => format!("{acknowledged} acknowledged: {damage}."),
        Some(Status::Held) => format!("{acknowledged} acknowledged, and every guarantee held."),
        _ => format!("{acknowledged} acknowledged, and no conclusion."),
    }
}

/// Why it ended so: what the picture shows of a loss, or else the checker's first example or reason.
pub(super) fn cause(scene: &Scene, trial: &Trial) -> Option<String> {
    let example = || {
        let harmful = |anomaly: &Anomaly| trial.verdict.anomalies[anomaly].breaks.is_some();
        let (_, words) = trial.examples(1).into_iter().find(|(anomaly, _)| harmful(anomaly))?;
        Some(format!("For example, {words}."))
    };
    let reason =
        || trial.verdict.reasons.first().map(|reason| text::sentence(&text::plain(reason)));
    let words = cause_of_loss(scene, &trial.verdict).or_else(example).or_else(reason)?;
    Some(text::without_directories(&words))
}

/// The state of the broker that acknowledged most of the lost records, if that was out of the ordinary.
fn cause_of_loss(scene: &Scene, verdict: &Verdict) -> Option<String> {
    let lost = &verdict.anomalies.get(&Anomaly::LostWrite)?.records;
    let mut groups: BTreeMap<(NodeId, &str), Vec<&Ack>> = BTreeMap::new();
    for ack in scene.acks.iter().filter(|ack| lost.binary_search(&ack.record).is_ok()) {
        let Some((id, node)) = ack.broker.and_then(|id| scene.nodes.get_key_value(&id)) else {
            continue;
        };
        let state = match (node.trouble.at(ack.t), node.standing.at(ack.t)) {
            (Some(NodeFault::Isolated), _) => {
                " while it was cut off, so no other broker had a copy"
            }
            (None, Some(Standing::Alone)) => " while no other replica was in sync",
            (Some(NodeFault::Paused), _) => " while it was paused",
            (Some(NodeFault::Down | NodeFault::Wiped), _) => " after it was killed",
            _ => "",
        };
        groups.entry((*id, state)).or_default().push(ack);
    }
    let ((broker, state), acks) = groups.into_iter().max_by_key(|(_, acks)| acks.len())?;
    if state.is_empty() {
        return None;
    }
    let mut records: Vec<_> = acks.iter().map(|ack| ack.record).collect();
    records.sort_unstable();
    records.dedup();
    let which = match (records.len(), lost.len()) {
        (1, 1) => "The lost record was".to_owned(),
        (some, all) if some == all => "All the lost records were".to_owned(),
        (1, _) => "One of the lost records was".to_owned(),
        (some, _) => format!("{} of the lost records were", text::number(some as u64)),
    };
    let mut words = format!("{which} reported as delivered to broker {broker}{state}.");
    let mut later = scene.nodes[&broker].trouble.spans().filter(|(from, ..)| *from > acks[0].t);
    if later.any(|(.., trouble)| trouble == NodeFault::Wiped) {
        words += " Its disk was then wiped.";
    }
    if let Some(successor) = successor(scene, broker, acks[0].t) {
        words += &format!(" Broker {successor} then became leader, and its copy of the log won.");
    }
    Some(words)
}

/// The first other broker to start leading after `t`.
fn successor(scene: &Scene, broker: NodeId, t: Micros) -> Option<NodeId> {
    let leads = |standing| matches!(standing, Some(Standing::Leader | Standing::Alone));
    let others =
        scene.nodes.iter().filter(|(id, node)| **id != broker && !leads(node.standing.at(t)));
    let terms = others.flat_map(|(id, node)| {
        let later =
            node.standing.spans().filter(move |(from, _, it)| *from > t && leads(Some(*it)));
        later.map(|(from, ..)| (from, *id))
    });
    terms.min().map(|(_, id)| id)
}
