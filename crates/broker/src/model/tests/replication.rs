use super::*;
use crate::{BROKERS, CONTROLLER, FaultError};

#[test]
fn an_isolated_leader_acknowledges_writes_that_it_later_truncates() {
    let mut model = usual();
    assert_eq!(model.write_plain(1, -1), Ok(0));
    model.isolate(1).unwrap();
    model.pass(A_WHILE);
    assert_eq!(model.leader(TOPIC, 0), Some(2));
    assert_eq!(model.write_plain(1, 1), Ok(1));
    assert_eq!(model.write_plain(1, -1), Err(Error::RequestTimedOut));
    assert_eq!(model.write_plain(2, -1), Ok(1));

    model.heal_all();
    model.pass(A_WHILE);
    let epochs: Vec<_> = model.log(1).range(0, 9).iter().map(|entry| entry.leader_epoch).collect();
    assert_eq!(epochs, [0, 1]);
    assert_eq!(model.write_plain(1, 1), Err(Error::NotLeaderOrFollower));
}

#[test]
fn below_the_minimum_isr_writes_are_refused_or_stay_unreadable() {
    let mut model = usual();
    model.pause(2).and(model.pause(3)).unwrap();
    model.pass(A_WHILE);
    assert_eq!(model.write_plain(1, -1), Err(Error::NotEnoughReplicas));
    assert_eq!(model.write_plain(1, 1), Ok(0));
    assert_eq!(model.log(1).high_watermark(), 0);
    model.resume(2).unwrap();
    model.pass(A_WHILE);
    assert_eq!((model.isr(), model.log(1).high_watermark()), (&[1, 2][..], 1));
}

#[test]
fn a_follower_that_lags_is_dropped_although_it_is_not_fenced() {
    let mut model = usual();
    model.cut(1, 3).unwrap();
    model.pass(A_WHILE);
    assert_eq!(model.isr(), [1, 2, 3], "it lacks nothing yet");
    assert_eq!(model.write_plain(1, -1), Ok(0));
    assert_eq!(model.isr(), [1, 2]);
}

#[test]
fn losing_the_last_replica_loses_data_only_without_eligible_leader_replicas() {
    for (level, kept) in [("1", 1), ("0", 0)] {
        let features = [("eligible.leader.replicas.version".into(), level.into())].into();
        let mut model = cluster(&Config { features, ..Config::for_tests() }, &[]).unwrap();
        assert_eq!(model.write_plain(1, -1), Ok(0));
        model.pause(2).and(model.pause(3)).unwrap();
        model.pass(A_WHILE);
        model.kill(1).and(model.wipe(1)).unwrap();
        model.heal_all();
        model.pass(A_WHILE);
        assert_eq!(BROKERS.map(|broker| model.log(broker).end()), [kept; 3], "level {level}");
    }
}

#[test]
fn a_power_loss_keeps_what_was_marked_or_flushed() {
    for (flush_messages, kept) in [("1", 5), ("4", 4), ("100", 1)] {
        let mut model =
            cluster(&Config::for_tests(), &[("flush.messages", flush_messages)]).unwrap();
        model.write_plain(1, -1).unwrap();
        let mark = model.mark_disks();
        (1..5).for_each(|offset| assert_eq!(model.write_plain(1, -1), Ok(offset)));
        for broker in BROKERS {
            model.kill(broker).and(model.drop_unflushed(broker, &mark, &[TOPIC])).unwrap();
        }
        model.heal_all();
        model.pass(A_WHILE);
        assert_eq!(model.log(1).high_watermark(), kept, "flush.messages={flush_messages}");
    }
}

#[test]
fn a_killed_broker_cannot_return_before_its_session_expires() {
    let mut model = usual();
    model.kill(1).and(model.restart(1)).unwrap();
    model.pass(Duration::from_millis(900));
    assert!(!model.is_listening(1));
    model.pass(Duration::from_millis(300));
    assert!(model.is_listening(1));
    assert_eq!(model.leader(TOPIC, 0), Some(2));
}

#[test]
fn without_the_controller_leaders_carry_on_and_none_is_elected() {
    let mut model = usual();
    model.kill(CONTROLLER).unwrap();
    model.pass(A_WHILE);
    assert_eq!(model.write_plain(1, -1), Ok(0));
    model.kill(1).unwrap();
    model.pass(A_WHILE);
    assert_eq!(model.write_plain(2, -1), Err(Error::NotLeaderOrFollower));
    model.restart(CONTROLLER).unwrap();
    model.pass(A_WHILE);
    assert_eq!(model.write_plain(2, -1), Ok(1));
}

#[test]
fn a_process_that_was_starved_for_minutes_fences_nobody() {
    let mut model = usual();
    let version = model.controller.image.version;
    model.request(1, Ticket(0), frame(&Write::PLAIN.request(), 10));
    model.pass(Duration::from_secs(120));
    assert_eq!(model.controller.image.version, version);
}

#[test]
fn a_failed_write_without_acks_closes_the_connection() {
    let (mut model, request) = (usual(), frame(&Write { acks: 0, ..Write::PLAIN }.request(), 10));
    assert!(matches!(model.exchange(1, request.clone()), Outcome::Silent));
    assert!(matches!(model.exchange(2, request), Outcome::Close));
}

#[test]
fn only_a_dead_brokers_disk_can_be_changed() {
    let mut model = usual();
    assert_eq!(model.wipe(1), Err(FaultError::Alive(1)));
    assert_eq!(model.wipe(CONTROLLER), Err(FaultError::ControllerDisk));
    assert_eq!(model.pause(4), Err(FaultError::NoSuchNode(4)));
    assert_eq!(model.cut(1, -1), Err(FaultError::NoSuchNode(-1)));
}
