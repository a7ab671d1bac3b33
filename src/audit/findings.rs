//! What a set of trials says about one file.

use std::collections::BTreeSet;

use super::assumption::Assumption;
use super::part::Part;
use super::remedies::Goal;
use crate::checker::{Conclusion, Status};
use crate::history::Guarantee;
use crate::report::{Trial, text};

#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub trials: Vec<(Part, Trial)>,
    /// Trials that were planned and left no history. Nothing holds while there are any.
    pub never_ran: usize,
}

/// What an audit comes to, and why if that is not a pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    pub conclusion: Conclusion,
    pub reasons: Vec<String>,
}

impl Goal {
    pub fn status(self, part: Part, trial: &Trial) -> Status {
        let verdict = &trial.verdict;
        match self {
            Goal::Guarantee(guarantee) if part.speaks_for(guarantee) => verdict.status(guarantee),
            // In a transaction, a failed send fails the commit, and cannot go unnoticed.
            Goal::NoFailedSends if part == Part::Producer && trial.header.pattern == "produce" => {
                match verdict.tally.failed {
                    // A trial that is given up fails the sends that were still waiting.
                    _ if verdict.cut_off || !verdict.unproved.is_empty() => Status::Unknown,
                    0 => Status::Held,
                    _ => Status::Broken,
                }
            }
            _ => Status::Untested,
        }
    }
}

impl Findings {
    /// The trials that count, of one part or of all: those under faults that Kafka claims to survive.
    pub fn counted(&self, only: Option<Part>) -> impl Iterator<Item = (Part, &Trial)> {
        let all = self.trials.iter().map(|(part, trial)| (*part, trial));
        all.filter(move |(part, it)| {
            !it.header.beyond_kafka && only.is_none_or(|only| only == *part)
        })
    }

    /// The worst that `goal` fared.
    pub fn status(&self, only: Option<Part>, goal: Goal) -> Status {
        let worst = self.counted(only).map(|(part, trial)| goal.status(part, trial)).max();
        match worst.unwrap_or(Status::Untested) {
            Status::Held if self.never_ran > 0 => Status::Unknown,
            status => status,
        }
    }

    pub fn with_status(&self, only: Option<Part>, goal: Goal, status: Status) -> Vec<&Trial> {
        let matching = self.counted(only).filter(|(part, it)| goal.status(*part, it) == status);
        matching.map(|(_, trial)| trial).collect()
    }

    pub fn gate(&self, required: &[Guarantee], assumptions: &[Assumption]) -> Gate {
        let mut doubts = Vec::new();
        let (mut breaks, mut unknown, mut under) = (Vec::new(), Vec::new(), BTreeSet::new());
        let wanted = if required.is_empty() { &Guarantee::ALL[..] } else { required };
        for &guarantee in wanted {
            let goal = Goal::Guarantee(guarantee);
            match self.status(None, goal) {
                Status::Unknown => {
                    unknown.push(guarantee);
                    under.extend(faults(&self.with_status(None, goal, Status::Unknown)));
                }
                _ if required.is_empty() => {}
                Status::Broken if self.is_surely_broken(guarantee, assumptions) => {
                    breaks.push(format!("{guarantee} is required, and broke"));
                }
                Status::Broken => doubts.push(format!("{guarantee} broke, on an assumption")),
                Status::Untested => doubts.push(format!("nothing in this file tests {guarantee}")),
                Status::Held => {}
            }
        }
        if !breaks.is_empty() {
            return Gate { conclusion: Conclusion::Failed, reasons: breaks };
        }
        if !under.is_empty() {
            doubts.push(format!("unknown under {}: {}", text::list(under), text::list(unknown)));
        }
        if self.never_ran > 0 {
            doubts.push(format!("{} never ran", text::count(self.never_ran, "trial")));
        } else if self.trials.is_empty() {
            doubts.push("no fault applies".to_owned());
        }
        if !required.is_empty() {
            doubts.extend(describe_open_assumptions(assumptions, required));
        }
        let conclusion =
            if doubts.is_empty() { Conclusion::Passed } else { Conclusion::Inconclusive };
        Gate { conclusion, reasons: doubts }
    }

    fn is_surely_broken(&self, guarantee: Guarantee, assumptions: &[Assumption]) -> bool {
        self.counted(None).any(|(part, trial)| {
            guarantee.parts().iter().any(|&half| {
                Goal::Guarantee(half).status(part, trial) == Status::Broken
                    && !assumptions.iter().any(|assumption| assumption.may_explain(part, half))
            })
        })
    }
}

/// The unconfirmed assumptions that `required` rests on, with the options that confirm them.
pub fn describe_open_assumptions(
    assumptions: &[Assumption],
    required: &[Guarantee],
) -> Option<String> {
    let open: Vec<_> = assumptions.iter().filter(|it| it.is_open(required)).collect();
    let claims: Vec<_> = open.iter().map(|it| it.what.as_str()).collect();
    let options: Vec<_> =
        open.iter().map(|it| it.option.as_str()).filter(|it| !it.is_empty()).collect();
    let remedy =
        (!options.is_empty()).then(|| format!("; confirm or change: {}", options.join(" ")));
    let claims = claims.join("; that ");
    (!open.is_empty()).then(|| format!("it is assumed that {claims}{}", remedy.unwrap_or_default()))
}

/// The names of the nemeses that `trials` ran under.
pub fn faults(trials: &[&Trial]) -> BTreeSet<String> {
    trials.iter().map(|trial| trial.header.nemesis.clone()).collect()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::audit::assumption::Commit;
    use crate::checker::Verdict;
    use crate::history::Header;
    use Guarantee::{AtLeastOnce, AtMostOnce, Isolated};

    /// A trial in which the three guarantees above held, but for `exceptions`.
    pub fn trial(nemesis: &str, exceptions: &[(Guarantee, Status)]) -> Trial {
        let header = Header {
            nemesis: nemesis.to_owned(),
            beyond_kafka: nemesis == "power-loss",
            ..Header::default()
        };
        let held = [AtLeastOnce, AtMostOnce, Isolated].map(|it| (it, Status::Held));
        let guarantees = held.iter().chain(exceptions).copied().collect();
        Trial::new(header, Verdict { guarantees, ..Verdict::default() }, "history".into())
    }

    fn conclusion(
        part: Part,
        trials: &[Trial],
        required: &[Guarantee],
        assumed: &[Assumption],
    ) -> Conclusion {
        let trials = trials.iter().map(|trial| (part, trial.clone())).collect();
        Findings { trials, never_ran: 0 }.gate(required, assumed).conclusion
    }

    #[test]
    fn only_a_required_break_fails_and_never_one_beyond_kafka() {
        let lossy =
            [trial("lose-ack", &[]), trial("isolate-leader", &[(AtLeastOnce, Status::Broken)])];
        assert_eq!(conclusion(Part::Producer, &lossy, &[], &[]), Conclusion::Passed);
        assert_eq!(conclusion(Part::Producer, &lossy, &[AtMostOnce], &[]), Conclusion::Passed);
        assert_eq!(conclusion(Part::Producer, &lossy, &[AtLeastOnce], &[]), Conclusion::Failed);
        let unplugged =
            [trial("lose-ack", &[]), trial("power-loss", &[(AtLeastOnce, Status::Broken)])];
        assert_eq!(conclusion(Part::Producer, &unplugged, &[AtLeastOnce], &[]), Conclusion::Passed);
    }

    #[test]
    fn a_gate_never_passes_on_a_guess() {
        let sound = [trial("lose-ack", &[])];
        let topic = |is_confirmed: bool| {
            [Assumption::new(
                String::new(),
                "--set topic.replicas=3",
                is_confirmed.then(String::new),
            )]
        };
        assert_eq!(
            conclusion(Part::Producer, &sound, &[AtLeastOnce], &topic(true)),
            Conclusion::Passed
        );
        assert_eq!(conclusion(Part::Producer, &sound, &[], &topic(false)), Conclusion::Passed);
        let findings = Findings { trials: vec![(Part::Producer, sound[0].clone())], never_ran: 0 };
        let gate = findings.gate(&[AtLeastOnce], &topic(false));
        assert_eq!(gate.conclusion, Conclusion::Inconclusive);
        assert!(gate.reasons[0].ends_with("--set topic.replicas=3"));

        let cut_short = Findings { never_ran: 1, ..findings };
        assert_eq!(cut_short.gate(&[AtLeastOnce], &[]).conclusion, Conclusion::Inconclusive);
        let missed = [sound[0].clone(), trial("kill-leader", &[(AtLeastOnce, Status::Unknown)])];
        assert_eq!(
            conclusion(Part::Producer, &missed, &[AtLeastOnce], &[]),
            Conclusion::Inconclusive
        );
        // The reader beside a transactional producer is the harness's, not the file's.
        assert_eq!(conclusion(Part::Producer, &sound, &[Isolated], &[]), Conclusion::Inconclusive);
    }

    #[test]
    fn nor_does_it_fail_on_one() {
        let repeats = [trial("crash-consumer", &[(AtMostOnce, Status::Broken)])];
        let guess = [Assumption::for_commit(Commit::After, None)];
        assert_eq!(
            conclusion(Part::Consumer, &repeats, &[AtMostOnce], &guess),
            Conclusion::Inconclusive
        );
        assert_eq!(conclusion(Part::Producer, &repeats, &[AtMostOnce], &guess), Conclusion::Failed);
    }
}
