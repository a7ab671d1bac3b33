//! Whatever requests and faults a history has, only the final read decides delivery.

use ackaudit_checker::Status;
use ackaudit_checker::history::Action::*;
use ackaudit_checker::history::{Decision, Exit, Guarantee, Outcome, ServiceEvent};
use fastrand::Rng;
use proptest::prelude::*;

use super::builder::*;
use crate::story::seeded;

const INPUT_COUNT: u64 = 4;

fn add_random_event(history: &mut ServiceHistory, rng: &mut Rng) {
    let (process, record) = (rng.u32(1..4), rng.u64(1..=INPUT_COUNT));
    let offset = rng.i64(0..=INPUT_COUNT as i64);
    let actions = [Crash, Terminate, Stall, Wake, Join, Leave, DependencyDown, DependencyUp, Kill];
    let outcome = rng.choice([Outcome::Ok, Outcome::Failed, Outcome::Unknown]).unwrap();
    let decision = rng.choice([Decision::Commit, Decision::Abort]).unwrap();
    match rng.u8(..12) {
        0 | 1 => history.fetch(process, offset, rng.i64(0..=INPUT_COUNT as i64)),
        2 | 3 => history.produce_with_outcome(process, &[record], outcome),
        4 | 5 => history.add_commit(process, offset, rng.bool()),
        6 => history.add(ServiceEvent::EndTransaction { process, decision, outcome }),
        7 => history.reject(process, rng.choice([OUTPUT, DEAD_LETTER]).unwrap(), record),
        8 => history.add(ServiceEvent::OffsetReset { process, partition: 0, offset }),
        9 => {
            history.story.stop(process, rng.choice([Exit::Closed, Exit::Failed]).unwrap());
            history.start(process + 1)
        }
        _ => history.fault(rng.choice(actions).unwrap(), rng.bool().then_some(process)),
    };
}

proptest! {
    #![proptest_config(seeded(2000))]

    /// `check` also asserts that each broken guarantee has a diagnosis and cites its lines.
    #[test]
    fn statuses_follow_from_the_result_counts(seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let mut history = ServiceHistory::with_dead_letter_topic();
        (history.service().has_store, history.service().has_http_input) = (true, rng.bool());
        history.settings.acks = Some(rng.i16(-1..=1));
        history.send(1..=INPUT_COUNT);
        (0..rng.usize(..30)).for_each(|_| add_random_event(&mut history, &mut rng));
        let counts: [Vec<usize>; 2] = std::array::from_fn(|_| {
            let others = (1..INPUT_COUNT).map(|_| rng.choice([0, 1, 1, 1, 1, 1, 2]).unwrap());
            [1].into_iter().chain(others).collect()
        });
        let [outputs, rows] = counts.each_ref().map(|counts| {
            (1..).zip(counts).flat_map(|(record, count)| vec![record; *count]).collect::<Vec<_>>()
        });
        let verdict = history.check(&outputs, &rows);
        for (guarantee, count) in [(Guarantee::AtLeastOnce, 0), (Guarantee::AtMostOnce, 2)] {
            let is_broken = counts.iter().any(|counts| counts.contains(&count));
            let expected = if is_broken { Status::Broken } else { Status::Held };
            prop_assert_eq!(verdict.status(guarantee), expected);
        }
    }
}
