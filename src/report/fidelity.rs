//! How closely the embedded broker reproduces Kafka's verdicts, beside how closely Kafka does.

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::headline::{basic_guarantees, headlines};
use super::matrix::Configuration;
use crate::checker::Status;
use crate::history::Guarantee;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fidelity {
    /// Pairs of two Kafka runs of one cell.
    pub kafka_pairs: PairCount,
    /// Pairs of an embedded run and a Kafka run, over the same cells.
    pub model_pairs: PairCount,
    /// Cells with a guarantee that never broke on the model, and broke in every Kafka run.
    pub missed_cell_count: usize,
    pub missed_headlines: Vec<MissedHeadline>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct PairCount {
    pub compared: usize,
    /// The pairs in which the same guarantees broke.
    pub agreeing: usize,
}

/// A guarantee that the model's headline table shows as held.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MissedHeadline {
    pub workload: String,
    pub guarantee: Guarantee,
    /// Those under which it broke in every Kafka run.
    pub nemeses: Vec<String>,
}

impl Fidelity {
    pub(super) fn measure(kafka: &Configuration, model: &Configuration) -> Self {
        let mut fidelity =
            Self { missed_headlines: list_missed_headlines(kafka, model), ..Self::default() };
        for kafka_cell in &kafka.cells {
            let Some(model_cell) = model.cell(&kafka_cell.workload, &kafka_cell.nemesis) else {
                continue;
            };
            fidelity.missed_cell_count += usize::from(basic_guarantees().any(|guarantee| {
                is_always_broken(kafka_cell, guarantee)
                    && model_cell.count(guarantee).ever_broke() == Some(false)
            }));
            let kafka_runs = list_broken_by_run(kafka_cell).filter(|runs| runs.len() > 1);
            let Some((kafka_runs, model_runs)) = kafka_runs.zip(list_broken_by_run(model_cell))
            else {
                continue;
            };
            for (index, run) in kafka_runs.iter().enumerate() {
                fidelity.kafka_pairs.add_pairs(run, &kafka_runs[..index]);
                fidelity.model_pairs.add_pairs(run, &model_runs);
            }
        }
        fidelity
    }
}

impl PairCount {
    /// Pairs `run` with each of `others`.
    fn add_pairs(&mut self, run: &[Guarantee], others: &[Vec<Guarantee>]) {
        self.compared += others.len();
        self.agreeing += others.iter().filter(|other| *other == run).count();
    }
}

/// Returns the guarantees that each run broke, or `None` if any run has an unknown verdict.
fn list_broken_by_run(cell: &Cell) -> Option<Vec<Vec<Guarantee>>> {
    let list_broken = |run: usize| {
        let is_broken = |guarantee: &Guarantee| {
            cell.causes(*guarantee).any(|(_, counts)| counts.get(run).is_some_and(|it| *it > 0))
        };
        basic_guarantees().filter(is_broken).collect()
    };
    let is_judged = basic_guarantees().all(|guarantee| cell.count(guarantee).unknown == 0);
    is_judged.then(|| (0..cell.runs()).map(list_broken).collect())
}

fn is_always_broken(cell: &Cell, guarantee: Guarantee) -> bool {
    let count = cell.count(guarantee);
    count.broken > 0 && count.held == 0
}

/// Compares both headline tables: that of the faults Kafka claims to survive, and that of the rest.
fn list_missed_headlines(kafka: &Configuration, model: &Configuration) -> Vec<MissedHeadline> {
    let mut missed = Vec::new();
    for beyond_kafka in [false, true] {
        for headline in headlines(model, beyond_kafka) {
            let workload = &headline.workload.name;
            for guarantee in basic_guarantees().filter(|&it| headline.status(it) == Status::Held) {
                let cells = kafka.cells.iter().filter(|cell| {
                    cell.workload == *workload
                        && kafka.is_beyond_kafka(cell) == beyond_kafka
                        && is_always_broken(cell, guarantee)
                });
                let nemeses: Vec<_> = cells.map(|cell| cell.nemesis.clone()).collect();
                if !nemeses.is_empty() {
                    missed.push(MissedHeadline { workload: workload.clone(), guarantee, nemeses });
                }
            }
        }
    }
    missed
}
