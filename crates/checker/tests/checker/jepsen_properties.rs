//! Legal histories from the model must pass, and an anomaly planted in one must be named.

use ackaudit_checker::{Anomaly, Verdict};
use proptest::prelude::*;

use crate::jepsen::{check, exit_code};
use crate::jepsen_model::{Key, Op, Step, generate};
use crate::story::seeded;

fn history(seed: u64) -> Vec<Op> {
    let mut ops = Vec::new();
    generate(seed, 150, 4, |op| ops.push(op));
    ops
}

fn text(ops: &[Op]) -> String {
    ops.iter().map(|op| format!("{op}\n")).collect()
}

fn harmful(verdict: &Verdict) -> Vec<Anomaly> {
    verdict.anomalies.keys().copied().filter(|kind| kind.guarantee().is_some()).collect()
}

/// What each poll gave for `key`.
fn reads(ops: &mut [Op], key: Key) -> impl DoubleEndedIterator<Item = &mut Vec<(usize, u64)>> {
    ops.iter_mut().flat_map(|op| &mut op.steps).filter_map(move |step| match step {
        Step::Poll(reads) => reads.get_mut(&key),
        Step::Send { .. } => None,
    })
}

/// A successful operation whose first two steps are sends.
struct Victim {
    invocation: usize,
    completion: usize,
    key: Key,
    value: u64,
    offset: usize,
    /// Where the read of everything from the start begins.
    drain: usize,
}

fn victim(ops: &[Op], pick: usize, same_key: bool) -> Option<Victim> {
    let drain = ops.iter().rposition(|op| op.from_start)?;
    let candidates = ops.iter().filter(|op| op.kind == "ok").filter_map(|op| match op.steps[..] {
        [Step::Send { key, value, offset }, Step::Send { key: other, .. }, ..]
            if same_key == (key == other) =>
        {
            let invocation = ops[..op.index].iter().rposition(|by| by.process == op.process)?;
            Some(Victim { invocation, completion: op.index, key, value, offset: offset?, drain })
        }
        _ => None,
    });
    candidates.cycle().nth(pick)
}

/// Plants an anomaly, unless this history gives it no foothold.
fn plant(ops: &mut [Op], anomaly: Anomaly, variant: bool, victim: &Victim) -> Option<()> {
    let &Victim { invocation, completion, key, value, offset, drain } = victim;
    let erase =
        |ops: &mut [Op]| reads(ops, key).for_each(|read| read.retain(|pair| pair.1 != value));
    let has_it = |read: &&mut Vec<(usize, u64)>| read.contains(&(offset, value));
    match anomaly {
        Anomaly::LostWrite if variant => erase(&mut ops[drain..]),
        Anomaly::LostWrite => erase(ops),
        Anomaly::TornTransaction => {
            erase(ops);
            ops[completion].kind = "info";
            ops[completion].steps = ops[invocation].steps.clone();
        }
        Anomaly::Duplicate => reads(ops, key).next_back()?.push((9999, value)),
        Anomaly::Phantom if variant => reads(ops, key).next_back()?.push((9999, 9999)),
        Anomaly::Phantom => {
            let earlier =
                ops[..invocation].iter_mut().rfind(|op| op.kind == "ok" && op.f == "poll")?;
            earlier.steps.push(Step::Poll([(key, vec![(offset, value)])].into()));
        }
        Anomaly::AbortedRead => ops[completion].kind = "fail",
        Anomaly::PrecommittedRead => {
            ops[completion].steps.push(Step::Poll([(key, vec![(offset, value)])].into()));
        }
        Anomaly::InconsistentOffsets => {
            let taken = reads(ops, key).next_back()?.last()?.0;
            ops[completion].steps[0] = Step::Send { key, value, offset: Some(taken) };
        }
        Anomaly::ReorderedSend => {
            ops[invocation].steps.swap(0, 1);
            ops[completion].steps.swap(0, 1);
        }
        Anomaly::NonmonotonicPoll => reads(ops, key).find(has_it)?.push((offset, value)),
        Anomaly::PollSkip => {
            reads(&mut ops[..drain], key).find(|read| read.len() > 2)?.remove(1);
        }
        _ => unreachable!("{anomaly} has no place in Jepsen's histories"),
    }
    Some(())
}

const PLANTED: [Anomaly; 10] = [
    Anomaly::LostWrite,
    Anomaly::TornTransaction,
    Anomaly::Duplicate,
    Anomaly::Phantom,
    Anomaly::AbortedRead,
    Anomaly::PrecommittedRead,
    Anomaly::InconsistentOffsets,
    Anomaly::ReorderedSend,
    Anomaly::NonmonotonicPoll,
    Anomaly::PollSkip,
];

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_legal_history_passes(seed: u64) {
        let text = text(&history(seed));
        prop_assert_eq!(harmful(&check(&text)), []);
        prop_assert_eq!(exit_code(&text), 0);
    }

    #[test]
    fn a_legal_history_cut_inside_a_line_is_unknown(seed: u64, at: prop::sample::Index) {
        let text = text(&history(seed));
        let cut = text[..at.index(text.len()).max(1)].trim_end_matches(['\n', '}']);
        prop_assert_eq!(harmful(&check(cut)), []);
        prop_assert_eq!(exit_code(cut), 3);
    }

    #[test]
    fn a_planted_anomaly_is_named(seed: u64, pick in 0..50usize, variant: bool) {
        let legal = history(seed);
        for anomaly in PLANTED {
            let mut ops = legal.clone();
            let victim = victim(&ops, pick, anomaly == Anomaly::ReorderedSend);
            if victim.and_then(|victim| plant(&mut ops, anomaly, variant, &victim)).is_some() {
                let found = harmful(&check(&text(&ops)));
                prop_assert!(found.contains(&anomaly), "planted {anomaly}, found {found:?}");
            }
        }
    }
}

#[test]
fn the_model_gives_every_anomaly_a_foothold_and_makes_the_cycles_that_kafka_permits() {
    let legal = history(1);
    let verdict = check(&text(&legal));
    assert!(verdict.count(Anomaly::G0) > 0 && verdict.tally.transactions_unknown > 0);
    for anomaly in PLANTED {
        let victim = victim(&legal, 2, anomaly == Anomaly::ReorderedSend).unwrap();
        assert!(plant(&mut legal.clone(), anomaly, false, &victim).is_some(), "{anomaly}");
    }
}
