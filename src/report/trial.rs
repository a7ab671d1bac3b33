//! One checked history, and the words that every view uses for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::facts::Facts;
use super::text;
use crate::catalogue::claims::Fact;
use crate::checker::{self, Anomaly, Conclusion, Judgement, Status, Verdict};
use crate::history::{self, Guarantee, Header, Reader};

#[derive(Clone, Debug)]
pub struct Trial {
    /// Without its secrets.
    pub header: Header,
    pub verdict: Verdict,
    pub judgement: Judgement,
    pub facts: BTreeMap<Fact, Status>,
    pub path: PathBuf,
}

impl Trial {
    /// Reads a history and checks it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, history::Error> {
        let reader = Reader::open(&path)?;
        let header = reader.header().redacted();
        let (mut facts, mut failure) = (Facts::default(), None);
        let entries = reader
            .map_while(|entry| entry.map_err(|error| failure = Some(error)).ok())
            .inspect(|(_, entry)| {
                // No claim rests on an imported history, and watching one costs time and memory.
                if !header.imported && header.service.is_none() {
                    facts.observe(&entry.event);
                }
            });
        let verdict = checker::check(&header, entries);
        if let Some(error) = failure {
            return Err(error);
        }
        // Facts are read from what did not happen too, which only a whole trial can vouch for.
        let whole = verdict.unproved.is_empty() && !verdict.cut_off;
        let status = |held| match (whole, held) {
            (false, _) => Status::Unknown,
            (true, true) => Status::Held,
            (true, false) => Status::Broken,
        };
        let facts = facts.finish(&verdict.tally).into_iter();
        Ok(Self {
            facts: facts.map(|(fact, held)| (fact, status(held))).collect(),
            ..Self::new(header, verdict, path.as_ref().to_owned())
        })
    }

    /// A trial whose history has been checked already.
    pub fn new(header: Header, verdict: Verdict, path: PathBuf) -> Self {
        let judgement = checker::judge(&header, &verdict);
        Self { header, verdict, judgement, facts: BTreeMap::new(), path }
    }

    /// Such as `acks-1 under isolate-leader`.
    pub fn title(&self) -> String {
        title(&self.header.workload, &self.header.nemesis)
    }

    /// Returns whether it tested a user's service. Version 1 histories show that only by pattern.
    pub fn is_service(&self) -> bool {
        self.header.service.is_some() || self.header.pattern == "exec"
    }

    /// Returns the command that runs it again. In a version 1 history of a service, that contains
    /// the service's command line, which can hold secrets and is therefore not shown.
    pub(super) fn get_rerun(&self) -> Option<&str> {
        let has_command_text = self.is_service() && self.header.service.is_none();
        Some(self.header.rerun.as_str()).filter(|rerun| !rerun.is_empty() && !has_command_text)
    }

    /// The promises that broke with no excuse, with `exactly-once` as whichever half gave way.
    pub(super) fn surprises(&self) -> BTreeSet<Guarantee> {
        let expected = &self.header.expectations;
        let promises = self.judgement.broken.iter();
        let parts = promises.flat_map(|promise| promise.parts().iter().map(|it| (*promise, *it)));
        let is_unexcused = |&(promise, part): &(Guarantee, Guarantee)| {
            self.verdict.status(part) == Status::Broken
                && !crate::checker::is_excused(expected, &self.verdict, promise, part)
        };
        parts.filter(is_unexcused).map(|(_, part)| part).collect()
    }

    /// What broke `guarantee`, such as `340 lost`.
    pub(crate) fn damage(&self, guarantee: Guarantee) -> String {
        let causes = self.verdict.causes(guarantee);
        damage(causes.map(|(anomaly, finding)| (anomaly, vec![finding.count])))
    }

    /// Why the trial did not pass, a sentence each. Empty if it passed.
    pub(super) fn complaints(&self) -> Vec<String> {
        let Judgement { unproved, missing, conclusion, .. } = &self.judgement;
        let mut complaints = Vec::new();
        for promise in self.surprises() {
            complaints.push(format!("{promise} was promised, and broke: {}", self.damage(promise)));
        }
        for status in [Status::Unknown, Status::Untested] {
            let promises =
                unproved.iter().filter(|promise| self.verdict.status(**promise) == status);
            let promises: Vec<_> = promises.collect();
            if !promises.is_empty() {
                complaints.push(format!("promised, and {status}: {}", text::list(promises)));
            }
        }
        for guarantee in missing {
            let status = self.verdict.status(*guarantee);
            complaints.push(format!("{guarantee} was expected to break; its verdict is {status}"));
        }
        if *conclusion != Conclusion::Passed {
            complaints.extend(self.verdict.reasons.iter().map(|reason| text::plain(reason)));
            if complaints.is_empty() {
                complaints.push("the history tests no guarantee".to_owned());
            }
        }
        complaints
    }

    /// Up to `each` examples of every anomaly, those behind a broken promise first.
    pub(crate) fn examples(&self, each: usize) -> Vec<(Anomaly, String)> {
        let surprises = self.surprises();
        let mut findings: Vec<_> = self.verdict.anomalies.iter().collect();
        findings.sort_by_key(|(_, finding)| {
            (
                !finding.breaks.is_some_and(|part| surprises.contains(&part)),
                finding.breaks.is_none(),
            )
        });
        let examples = findings.into_iter().flat_map(|(anomaly, finding)| {
            finding.evidence.iter().take(each).map(|it| (*anomaly, text::plain(&it.sentence)))
        });
        examples.collect()
    }
}

/// The process's exit code for these trials. Running nothing concludes nothing.
pub fn exit_code(trials: &[Trial]) -> u8 {
    let worst = trials.iter().map(|trial| trial.judgement.conclusion).max();
    worst.unwrap_or(Conclusion::Inconclusive).exit_code()
}

pub(super) fn title(workload: &str, nemesis: &str) -> String {
    text::plain(&match (workload, nemesis) {
        ("", _) => "history".to_owned(),
        (_, "") => workload.to_owned(),
        (_, "none") => format!("{workload} with no fault"),
        _ => format!("{workload} under {nemesis}"),
    })
}

/// Returns the phrase for a broken `guarantee`, such as `loses records`.
pub fn describe_harm(guarantee: Guarantee) -> &'static str {
    match guarantee {
        Guarantee::AtLeastOnce => "loses records",
        Guarantee::AtMostOnce => "duplicates records",
        Guarantee::ExactlyOnce => "loses or duplicates records",
        Guarantee::Ordered => "reorders records",
        Guarantee::Atomic => "tears transactions",
        Guarantee::Isolated => "reads uncommitted records",
        Guarantee::Consistent => "reads an inconsistent log",
        Guarantee::Live => "stalls",
    }
}

/// Returns `under kill-leader`, or `with no fault` for the nemesis `none`.
pub(super) fn describe_fault(nemesis: &str) -> String {
    describe_faults([nemesis])
}

/// Returns a phrase such as `with no fault, and under kill-leader and lose-ack`.
pub fn describe_faults<T: AsRef<str>>(nemeses: impl IntoIterator<Item = T>) -> String {
    let (baseline, faults): (Vec<_>, Vec<_>) =
        nemeses.into_iter().partition(|nemesis| nemesis.as_ref() == "none");
    let faults = text::list(faults.iter().map(AsRef::as_ref));
    match (baseline.is_empty(), faults.is_empty()) {
        (true, _) => format!("under {faults}"),
        (false, true) => "with no fault".to_owned(),
        (false, false) => format!("with no fault, and under {faults}"),
    }
}

/// Anomalies with their counts in each run, as `312–340 lost, 2 reordered`. Two anomalies with one
/// term can count the same records, so their counts are named and never added.
pub(super) fn damage(counts: impl IntoIterator<Item = (Anomaly, Vec<u64>)>) -> String {
    let counts: Vec<_> = counts.into_iter().collect();
    let phrases = counts.iter().map(|(anomaly, run_counts)| {
        let run_counts: Vec<_> = run_counts.iter().copied().filter(|count| *count > 0).collect();
        let plural = if run_counts.iter().any(|count| *count > 1) { "s" } else { "" };
        let term = get_harm_term(*anomaly);
        let is_term_shared = counts.iter().filter(|it| get_harm_term(it.0) == term).count() > 1;
        let suffix = match anomaly {
            Anomaly::TornTransaction | Anomaly::StuckTransaction => format!(" transaction{plural}"),
            Anomaly::UnfencedCommit => format!(" commit{plural}"),
            Anomaly::G0 | Anomaly::G1c => format!(" cycle{plural}"),
            _ if is_term_shared => format!(" ({anomaly})"),
            _ => String::new(),
        };
        format!("{} {term}{suffix}", text::range(&run_counts))
    });
    phrases.collect::<Vec<_>>().join(", ")
}

/// Returns the term for the harm of `anomaly`. Anomalies with the same harm share a term.
pub(super) fn get_harm_term(anomaly: Anomaly) -> &'static str {
    match anomaly {
        Anomaly::LostWrite | Anomaly::Unprocessed => "lost",
        Anomaly::Duplicate | Anomaly::Reprocessed => "duplicated",
        Anomaly::ReorderedSend | Anomaly::ReorderedKey => "reordered",
        Anomaly::TornTransaction => "torn",
        Anomaly::UnfencedCommit => "unfenced",
        Anomaly::AbortedRead => "read though aborted",
        Anomaly::PrecommittedRead => "read before commit",
        Anomaly::InconsistentOffsets => "at inconsistent offsets",
        Anomaly::PollSkip => "omitted by a poll",
        Anomaly::NonmonotonicPoll => "polled backwards",
        Anomaly::StuckTransaction => "stuck",
        Anomaly::Phantom | Anomaly::Corrupt | Anomaly::Stalled | Anomaly::G0 | Anomaly::G1c => {
            anomaly.name()
        }
    }
}

/// A guarantee in the words of someone who depends on it.
pub(super) fn meaning(guarantee: Guarantee) -> &'static str {
    match guarantee {
        Guarantee::AtLeastOnce => "nothing lost",
        Guarantee::AtMostOnce => "nothing duplicated",
        Guarantee::ExactlyOnce => "nothing lost or duplicated",
        Guarantee::Ordered => "in the order sent",
        Guarantee::Atomic => "all or nothing",
        Guarantee::Isolated => "only committed reads",
        Guarantee::Consistent => "one log for everyone",
        Guarantee::Live => "recovers after the fault",
    }
}
