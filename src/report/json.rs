//! The output of `--json`.

use serde_json::{Map, Value, json};

use super::Trial;

/// One object, with an entry for each trial in order.
pub fn json(trials: &[Trial]) -> String {
    format!("{:#}", json_value(trials))
}

/// That object, for a command that adds fields of its own.
pub fn json_value(trials: &[Trial]) -> Value {
    json!({ "trials": trials.iter().map(entry).collect::<Vec<_>>() })
}

fn entry(trial: &Trial) -> Value {
    let Trial { header, verdict, judgement, facts, path } = trial;
    let by_anomaly = |value: fn(&crate::checker::Finding) -> Value| {
        let findings = verdict.anomalies.iter();
        findings.map(|(anomaly, it)| (anomaly.to_string(), value(it))).collect::<Map<_, _>>()
    };
    json!({
        "workload": header.workload,
        "nemesis": header.nemesis,
        "beyond_kafka": header.beyond_kafka,
        "target": header.target,
        "coverage": header.coverage,
        "image": header.image,
        "kafka_version": header.kafka_version,
        "defect": header.defect,
        "client": header.client,
        "client_version": header.client_version,
        "seed": header.seed,
        "overrides": header.overrides,
        "guarantees": verdict.guarantees,
        "anomalies": by_anomaly(|finding| json!(finding.count)),
        "evidence": by_anomaly(|finding| json!(finding.evidence)),
        "causes": by_anomaly(|finding| json!(finding.cause_sets)),
        "reasons": verdict.reasons,
        "service": header.service,
        "diagnoses": verdict.diagnoses,
        "observations": verdict.observations,
        "acknowledged": verdict.tally.acknowledged,
        "tally": verdict.tally,
        "facts": facts,
        "expectations": header.expectations,
        "judgement": judgement,
        "rerun": trial.get_rerun().unwrap_or_default(),
        "history": path.to_string_lossy(),
    })
}
