//! The states that exist only because a broker's steps take time.

use kafka_protocol::messages::OffsetFetchRequest;

use super::*;
use crate::metadata::OFFSETS_TOPIC;
use ackaudit_protocol::text;

const SEEDS: std::ops::Range<u64> = 0..20;

fn start_with_latency(seed: u64) -> Model {
    let mut model = usual();
    model.set_latency(seed, 100);
    model
}

#[test]
fn a_leader_that_dies_right_after_a_write_loses_it_only_with_acks_1() {
    for (acks, expected_log_end) in [(1, 0), (-1, 1)] {
        for seed in SEEDS {
            let mut model = start_with_latency(seed);
            assert_eq!(model.write_plain(1, acks), Ok(0));
            model.kill(1).unwrap();
            model.pass(A_WHILE);
            assert_eq!(model.log(2).end(), expected_log_end, "acks={acks}, seed {seed}");
        }
    }
}

#[test]
fn a_follower_has_a_record_before_its_leader_knows() {
    let mut model = start_with_latency(1);
    assert_eq!(model.write_plain(1, 1), Ok(0));
    while model.log(2).end().min(model.log(3).end()) == 0 {
        model.advance(model.deadline());
    }
    assert_eq!(model.log(1).high_watermark(), 0);
}

/// The distinct results of OffsetFetch on broker 2 while it takes over, each with its first time.
fn observe_coordinator_failover(seed: u64) -> Vec<(Result, crate::Time)> {
    let mut model = start_with_latency(seed);
    model.kill(3).unwrap();
    while model.leader(OFFSETS_TOPIC, 0) != Some(2) {
        model.advance(model.deadline());
    }
    let request = OffsetFetchRequest::default().with_group_id(text(requests::GROUP).into());
    let mut results = Vec::new();
    while !matches!(results.last(), Some((Ok(()), _))) {
        results.push((outcome(model.call(2, &request, 5).error_code), model.now));
        model.advance(model.deadline());
    }
    results.dedup_by_key(|(result, _)| *result);
    results
}

#[test]
fn a_new_coordinator_learns_of_its_election_and_then_loads_at_times_that_the_seed_fixes() {
    let expected = [Err(Error::NotCoordinator), Err(Error::CoordinatorLoadInProgress), Ok(())];
    let failovers: Vec<_> = SEEDS.map(observe_coordinator_failover).collect();
    assert!(failovers.iter().any(|results| results.iter().map(|it| it.0).eq(expected)));
    assert_eq!(failovers[0], observe_coordinator_failover(0));
    assert_ne!(failovers[0], failovers[1]);
}
