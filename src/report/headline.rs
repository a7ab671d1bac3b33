//! A workload's verdicts in brief: the worst over its faults, and the fault responsible.

use std::cmp::Reverse;

use super::cell::Cell;
use super::matrix::{Configuration, Workload};
use super::{text, trial};
use crate::checker::Status;
use crate::history::Guarantee;

pub(super) struct Headline<'a> {
    pub workload: &'a Workload,
    /// With `exactly-once` in place of its halves when both held.
    pub held: Vec<Guarantee>,
    pub broken: Vec<Break<'a>>,
    /// Unbroken, but unknown in some of `doubtful`.
    pub unknown: Vec<Guarantee>,
    pub doubtful: Vec<&'a Cell>,
    pub cells: Vec<&'a Cell>,
}

pub(super) struct Break<'a> {
    pub guarantee: Guarantee,
    /// The cell that shows it best.
    pub cell: &'a Cell,
    /// How many other faults broke it too.
    pub others: usize,
    /// It was promised, and had no excuse.
    pub surprise: bool,
}

/// Every guarantee but `exactly-once`, whose verdict follows from its halves.
pub(super) fn basic_guarantees() -> impl Iterator<Item = Guarantee> {
    Guarantee::ALL.into_iter().filter(|guarantee| guarantee.parts().len() == 1)
}

/// Returns the faults of `cells` as a phrase, such as `under chaos, lose-ack and 3 more`.
pub(super) fn describe_cell_faults<'a>(cells: impl Iterator<Item = &'a Cell>) -> String {
    let mut nemeses: Vec<_> = cells.map(|cell| cell.nemesis.clone()).collect();
    if nemeses.len() > 3 {
        let omitted_count = nemeses.split_off(2).len();
        nemeses.push(format!("{} more", text::number(omitted_count as u64)));
    }
    trial::describe_faults(nemeses)
}

/// A headline for each workload, over the faults that Kafka claims to survive or over the rest.
pub(super) fn headlines(configuration: &Configuration, beyond_kafka: bool) -> Vec<Headline<'_>> {
    let headline = |workload: &'_ Workload| {
        let wanted = |cell: &&Cell| {
            cell.workload == workload.name && configuration.is_beyond_kafka(cell) == beyond_kafka
        };
        configuration.cells.iter().filter(wanted).collect::<Vec<_>>()
    };
    let cells = configuration.workloads.iter().map(|workload| (workload, headline(workload)));
    cells
        .filter(|(_, cells)| !cells.is_empty())
        .map(|(it, cells)| Headline::of(configuration, it, cells))
        .collect()
}

impl<'a> Headline<'a> {
    fn of(configuration: &Configuration, workload: &'a Workload, cells: Vec<&'a Cell>) -> Self {
        let (mut held, mut broken, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        for guarantee in basic_guarantees() {
            match cells.iter().map(|cell| cell.count(guarantee).worst()).max() {
                Some(Status::Held) => held.push(guarantee),
                Some(Status::Unknown) => unknown.push(guarantee),
                Some(Status::Broken) => {
                    broken.extend(Break::of(guarantee, configuration, workload, &cells))
                }
                Some(Status::Untested) | None => {}
            }
        }
        if held.starts_with(Guarantee::ExactlyOnce.parts()) {
            held.splice(..2, [Guarantee::ExactlyOnce]);
        }
        let in_doubt = |cell: &&Cell| unknown.iter().any(|it| cell.count(*it).unknown > 0);
        let doubtful = cells.iter().copied().filter(in_doubt).collect();
        Self { workload, held, broken, unknown, doubtful, cells }
    }

    pub fn count_faults(&self) -> usize {
        self.cells.iter().filter(|cell| cell.nemesis != "none").count()
    }

    pub fn break_of(&self, guarantee: Guarantee) -> Option<&Break<'a>> {
        self.broken.iter().find(|it| it.guarantee == guarantee)
    }

    /// The verdict on one of the basic guarantees.
    pub fn status(&self, guarantee: Guarantee) -> Status {
        if self.break_of(guarantee).is_some() {
            Status::Broken
        } else if self.unknown.contains(&guarantee) {
            Status::Unknown
        } else if self.held.iter().any(|held| held.needs(guarantee)) {
            Status::Held
        } else {
            Status::Untested
        }
    }
}

impl<'a> Break<'a> {
    fn of(
        guarantee: Guarantee,
        configuration: &Configuration,
        workload: &Workload,
        cells: &[&'a Cell],
    ) -> Option<Self> {
        let broke = || cells.iter().copied().filter(|cell| cell.count(guarantee).broken > 0);
        let cell = broke().min_by_key(|cell| {
            let harm: u64 = cell.causes(guarantee).flat_map(|(_, counts)| counts).sum();
            Reverse((
                cell.broken_promises.contains(&guarantee),
                cell.expected_breaks.iter().any(|expected| expected.needs(guarantee)),
                // A fault that comes with other settings says less about the usual ones.
                configuration.exceptions(workload, cell).is_none(),
                cell.count(guarantee).broken * 100 / cell.runs(),
                cell.nemesis == "none",
                harm,
            ))
        })?;
        let surprise = cell.broken_promises.contains(&guarantee);
        Some(Self { guarantee, cell, others: broke().count() - 1, surprise })
    }
}
