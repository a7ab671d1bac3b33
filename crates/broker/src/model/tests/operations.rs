//! Controlled shutdown and partition reassignment.

use kafka_protocol::messages::alter_partition_reassignments_request::{
    ReassignablePartition, ReassignableTopic,
};
use kafka_protocol::messages::{
    AlterPartitionReassignmentsRequest, BrokerId, ListPartitionReassignmentsRequest,
};

use super::*;
use crate::metadata::PartitionState;

/// Longer than a heartbeat interval, and shorter than a session or the replica lag limit.
const SHORT_DELAY: Duration = Duration::from_millis(1000);

fn get_state(model: &Model) -> PartitionState {
    model.controller.image.topic(TOPIC).unwrap().partitions[0].clone()
}

fn shut_down(model: &mut Model, broker: NodeId) {
    model.begin_shutdown(broker).unwrap();
    model.pass(SHORT_DELAY);
    assert_eq!(model.may_exit(broker), Ok(true));
    model.kill(broker).unwrap();
}

/// Reassigns partition 0 to `target`, or cancels its reassignment for `None`.
fn reassign(model: &mut Model, target: Option<&[NodeId]>) -> Result {
    let replicas = target.map(|ids| ids.iter().copied().map(BrokerId).collect());
    let topic = ReassignableTopic::default()
        .with_name(ackaudit_protocol::text(TOPIC).into())
        .with_partitions(vec![ReassignablePartition::default().with_replicas(replicas)]);
    let request = AlterPartitionReassignmentsRequest::default().with_topics(vec![topic]);
    outcome(model.call(2, &request, 0).responses[0].partitions[0].error_code)
}

fn count_reassignments(model: &mut Model) -> usize {
    let request = ListPartitionReassignmentsRequest::default().with_topics(None);
    model.call(2, &request, 0).topics.len()
}

#[test]
fn a_leader_exits_only_after_the_other_brokers_know_its_successor() {
    let mut model = usual();
    model.pause(3).and(model.begin_shutdown(1)).unwrap();
    model.pass(SHORT_DELAY);
    assert_eq!((model.leader(TOPIC, 0), model.may_exit(1)), (Some(2), Ok(false)));
    assert!(model.controller.image.is_active(1) && !model.isr().contains(&1));

    model.resume(3).unwrap();
    model.pass(SHORT_DELAY);
    assert_eq!((model.may_exit(1), model.controller.image.is_active(1)), (Ok(true), false));
}

#[test]
fn controlled_shutdown_loses_what_the_successor_has_not_fetched() {
    let mut model = usual();
    model.cut(1, 2).unwrap();
    assert_eq!(model.write_plain(1, 1), Ok(0));
    shut_down(&mut model, 1);
    model.heal_all();
    model.pass(A_WHILE * 2);
    assert_eq!((model.isr().len(), model.log(1).end()), (3, 0));
}

#[test]
fn only_a_clean_shutdown_keeps_a_replica_eligible() {
    for is_wiped in [false, true] {
        let mut model = usual();
        for broker in [3, 2, 1] {
            shut_down(&mut model, broker);
        }
        assert_eq!(get_state(&model).elr, [1, 2]);
        if is_wiped {
            model.wipe(2).unwrap();
        }
        model.restart(2).unwrap();
        model.pass(A_WHILE * 2);
        assert_eq!(model.leader(TOPIC, 0), (!is_wiped).then_some(2));
    }
}

#[test]
fn a_removed_replica_is_deleted_and_an_added_one_copies_the_log() {
    let mut model = usual();
    assert_eq!(model.write_plain(1, -1), Ok(0));
    assert_eq!(reassign(&mut model, Some(&[2, 3])), Ok(()));
    model.pass(SHORT_DELAY);
    assert_eq!((get_state(&model).replicas, model.leader(TOPIC, 0)), (vec![2, 3], Some(2)));
    assert_eq!(model.write_plain(1, 1), Err(Error::NotLeaderOrFollower));

    assert_eq!(reassign(&mut model, Some(&[1, 3])), Ok(()));
    model.pass(A_WHILE);
    assert_eq!((get_state(&model).replicas, model.leader(TOPIC, 0)), (vec![1, 3], Some(1)));
    assert_eq!(model.write_plain(1, -1), Ok(1));
}

#[test]
fn a_reassignment_waits_for_its_new_replica_and_can_be_cancelled() {
    let mut model = usual();
    assert_eq!(reassign(&mut model, None), Err(Error::NoReassignmentInProgress));
    for invalid in [&[][..], &[1, 1], &[1, 4]] {
        assert_eq!(reassign(&mut model, Some(invalid)), Err(Error::InvalidReplicaAssignment));
    }
    assert_eq!(reassign(&mut model, Some(&[1, 2])), Ok(()));
    model.kill(3).unwrap();
    assert_eq!(reassign(&mut model, Some(&[3, 2])), Ok(()));
    model.pass(A_WHILE);
    assert_eq!((get_state(&model).replicas, count_reassignments(&mut model)), (vec![3, 2, 1], 1));

    assert_eq!(reassign(&mut model, None), Ok(()));
    assert_eq!((get_state(&model).replicas, count_reassignments(&mut model)), (vec![2, 1], 0));
}
