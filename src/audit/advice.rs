//! Picks, for each thing that broke, the smallest change that trials show to mend it.

use std::collections::BTreeSet;

use super::findings::{Findings, faults};
use super::part::Part;
use super::remedies::{Change, Goal, candidates};
use super::subject::Subject;
use crate::checker::Status;
use crate::history::Guarantee;

/// `consistent` and `live` break only in the wake of these.
const GOALS: [Goal; 6] = [
    Goal::Guarantee(Guarantee::AtLeastOnce),
    Goal::Guarantee(Guarantee::AtMostOnce),
    Goal::Guarantee(Guarantee::Ordered),
    Goal::Guarantee(Guarantee::Atomic),
    Goal::Guarantee(Guarantee::Isolated),
    Goal::NoFailedSends,
];

/// A set of changes, and how it fared.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub part: Part,
    pub changes: Vec<Change>,
    pub goals: Vec<Goal>,
    /// The faults that broke any of `goals`.
    pub faults: BTreeSet<String>,
    pub findings: Findings,
}

#[derive(Clone, Debug)]
pub struct Advice {
    pub part: Part,
    pub goals: Vec<Goal>,
    /// Absent if nothing that was tried held.
    pub proven: Option<Experiment>,
    /// What held before the change and broke with it.
    pub gives_up: Vec<Goal>,
}

fn broken<'a>(
    subject: &Subject,
    findings: &'a Findings,
) -> impl Iterator<Item = (Part, Goal)> + use<'a> {
    let all = subject.setup.parts().into_iter().flat_map(|part| GOALS.map(|goal| (part, goal)));
    all.filter(|(part, goal)| findings.status(Some(*part), *goal) == Status::Broken)
}

/// What to try. A set of changes that might serve several goals is tried once.
pub fn experiments(subject: &Subject, findings: &Findings) -> Vec<Experiment> {
    let mut all: Vec<Experiment> = Vec::new();
    for (part, goal) in broken(subject, findings) {
        for changes in candidates(subject, part, goal) {
            let known = all.iter().position(|it| it.part == part && it.changes == changes);
            let index = known.unwrap_or_else(|| {
                let (goals, faults, findings) = Default::default();
                all.push(Experiment { part, changes, goals, faults, findings });
                all.len() - 1
            });
            all[index].goals.push(goal);
            all[index].faults.extend(faults(&findings.with_status(
                Some(part),
                goal,
                Status::Broken,
            )));
        }
    }
    all
}

/// The smallest change for each goal. Where that gives something up, the smallest that does not
/// comes after it.
pub fn choose(subject: &Subject, before: &Findings, experiments: &[Experiment]) -> Vec<Advice> {
    let mut all: Vec<Advice> = Vec::new();
    let mut offer = |part, mut goals: Vec<Goal>, proven: Option<&Experiment>| {
        let changes = proven.map(|it| &it.changes);
        let same = |it: &&mut Advice| {
            it.part == part && it.proven.as_ref().map(|it| &it.changes) == changes
        };
        if let Some(advice) = all.iter_mut().find(same) {
            goals.retain(|goal| !advice.goals.contains(goal));
            return advice.goals.extend(goals);
        }
        let gives_up = proven.map(|it| gives_up(it, before)).unwrap_or_default();
        all.push(Advice { part, goals, proven: proven.cloned(), gives_up });
    };
    for (part, goal) in broken(subject, before) {
        let first = smallest(part, &[goal], before, experiments);
        offer(part, vec![goal], first);
        let goals = [vec![goal], first.map(|it| gives_up(it, before)).unwrap_or_default()].concat();
        if let Some(keeping) = smallest(part, &goals, before, experiments) {
            offer(part, goals, Some(keeping));
        }
    }
    all
}

/// The smallest experiment in which all of `goals` held, under every fault that had broken them.
fn smallest<'a>(
    part: Part,
    goals: &[Goal],
    before: &Findings,
    experiments: &'a [Experiment],
) -> Option<&'a Experiment> {
    let held = |it: &Experiment, goal: Goal| {
        let broke_it = faults(&before.with_status(Some(part), goal, Status::Broken));
        let survived = faults(&it.findings.with_status(None, goal, Status::Held));
        it.findings.status(None, goal) == Status::Held && broke_it.is_subset(&survived)
    };
    let meant = experiments.iter().filter(|it| it.part == part && it.goals.contains(&goals[0]));
    meant.filter(|it| goals.iter().all(|goal| held(it, *goal))).min_by_key(|it| it.changes.len())
}

/// A send that now fails where it used to be lost in silence is no loss, so that does not count.
fn gives_up(experiment: &Experiment, before: &Findings) -> Vec<Goal> {
    let lost = |goal: &Goal| {
        *goal != Goal::NoFailedSends
            && before.status(Some(experiment.part), *goal) == Status::Held
            && experiment.findings.status(None, *goal) == Status::Broken
    };
    GOALS.into_iter().filter(lost).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::findings::tests::trial;
    use crate::report::Trial;
    use Guarantee::{AtLeastOnce, AtMostOnce};

    const GOAL: Goal = Goal::Guarantee(AtLeastOnce);

    fn findings(trials: Vec<Trial>) -> Findings {
        Findings {
            trials: trials.into_iter().map(|it| (Part::Producer, it)).collect(),
            never_ran: 0,
        }
    }

    /// The size of the best of experiments that have one change, two changes and so on.
    fn best_of(goals: &[Goal], outcomes: Vec<Vec<Trial>>) -> Option<usize> {
        let before = findings(vec![trial("isolate-leader", &[(AtLeastOnce, Status::Broken)])]);
        let experiment = |(index, trials)| Experiment {
            part: Part::Producer,
            changes: vec![Change::Inbox; index + 1],
            goals: vec![GOAL],
            faults: BTreeSet::new(),
            findings: findings(trials),
        };
        let experiments: Vec<_> = outcomes.into_iter().enumerate().map(experiment).collect();
        smallest(Part::Producer, goals, &before, &experiments).map(|it| it.changes.len())
    }

    #[test]
    fn a_change_is_offered_only_if_it_held_under_the_fault_that_broke_the_original() {
        let held = || trial("isolate-leader", &[]);
        for unproven in [
            vec![trial("isolate-leader", &[(AtLeastOnce, Status::Broken)])],
            vec![trial("isolate-leader", &[(AtLeastOnce, Status::Unknown)])],
            vec![trial("lose-ack", &[])],
            vec![held(), trial("lose-ack", &[(AtLeastOnce, Status::Broken)])],
        ] {
            assert_eq!(best_of(&[GOAL], vec![unproven.clone()]), None);
            assert_eq!(best_of(&[GOAL], vec![unproven, vec![held()], vec![held()]]), Some(2));
        }
    }

    #[test]
    fn keeping_another_guarantee_can_take_a_larger_change() {
        let costly = vec![trial("isolate-leader", &[(AtMostOnce, Status::Broken)])];
        let outcomes = vec![costly, vec![trial("isolate-leader", &[])]];
        assert_eq!(best_of(&[GOAL], outcomes.clone()), Some(1));
        assert_eq!(best_of(&[GOAL, Goal::Guarantee(AtMostOnce)], outcomes), Some(2));
    }
}
