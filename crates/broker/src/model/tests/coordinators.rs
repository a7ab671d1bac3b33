use kafka_protocol::messages::add_partitions_to_txn_request::AddPartitionsToTxnTopic;
use kafka_protocol::messages::join_group_request::JoinGroupRequestProtocol;
use kafka_protocol::messages::{
    AddPartitionsToTxnRequest, HeartbeatRequest, JoinGroupRequest, JoinGroupResponse,
    SyncGroupRequest,
};
use requests::{GROUP, TRANSACTION_TIMEOUT_MS, TRANSACTIONAL_ID};

use super::*;
use ackaudit_protocol::batch::Producer;
use ackaudit_protocol::text;

const COORDINATOR: NodeId = 3;
const V1_END: i16 = 1;
const V2_END: i16 = 5;
const SESSION: Duration = Duration::from_secs(10);

impl Model {
    fn init(&mut self) -> Producer {
        let granted = self.call(COORDINATOR, &requests::init(), 4);
        outcome(granted.error_code).unwrap();
        Producer { id: granted.producer_id.0, epoch: granted.producer_epoch }
    }

    fn write_v1(&mut self, producer: Producer, sequence: i32) -> Result<i64> {
        let topic = AddPartitionsToTxnTopic::default().with_name(text(TOPIC).into());
        let add = AddPartitionsToTxnRequest::default()
            .with_v3_and_below_transactional_id(text(TRANSACTIONAL_ID).into())
            .with_v3_and_below_producer_id(producer.id.into())
            .with_v3_and_below_producer_epoch(producer.epoch)
            .with_v3_and_below_topics(vec![topic.with_partitions(vec![0])]);
        self.call(COORDINATOR, &add, 0);
        self.write(1, Write { producer, sequence, transactional: true, ..Write::PLAIN }, 10)
    }

    fn write_v2(&mut self, producer: Producer) -> Result<i64> {
        self.write(1, Write { producer, sequence: 0, transactional: true, ..Write::PLAIN }, 12)
    }

    fn end(&mut self, producer: Producer, commit: bool, version: i16) -> Result<Producer> {
        let ended = self.call(COORDINATOR, &requests::end(producer, commit), version);
        outcome(ended.error_code)
            .map(|()| Producer { id: ended.producer_id.0, epoch: ended.producer_epoch })
    }

    /// Joins and syncs, with versions that need no invitation.
    fn join(&mut self) -> JoinGroupResponse {
        let join = JoinGroupRequest::default()
            .with_group_id(text(GROUP).into())
            .with_session_timeout_ms(SESSION.as_millis() as i32)
            .with_rebalance_timeout_ms(60_000)
            .with_protocol_type(text("consumer"))
            .with_protocols(vec![JoinGroupRequestProtocol::default().with_name(text("range"))]);
        let joined = self.call(COORDINATOR, &join, 3);
        let sync = SyncGroupRequest::default()
            .with_group_id(join.group_id)
            .with_generation_id(joined.generation_id)
            .with_member_id(joined.member_id.clone());
        outcome(self.call(COORDINATOR, &sync, 2).error_code).unwrap();
        joined
    }

    fn heartbeat(&mut self, broker: NodeId, joined: &JoinGroupResponse) -> Result {
        let heartbeat = HeartbeatRequest::default()
            .with_group_id(text(GROUP).into())
            .with_generation_id(joined.generation_id)
            .with_member_id(joined.member_id.clone());
        outcome(self.call(broker, &heartbeat, 2).error_code)
    }
}

#[test]
fn under_v1_a_late_end_txn_ends_the_next_transaction() {
    let mut model = usual();
    let producer = model.init();
    model.write_v1(producer, 0).unwrap();
    model.end(producer, false, V1_END).unwrap();
    assert_eq!(model.write_v1(producer, 1), Ok(2));
    assert!(model.end(producer, false, V1_END).is_ok(), "the late copy of the first abort");
    assert_eq!(model.write_v1(producer, 2), Ok(4));
    model.end(producer, true, V1_END).unwrap();
    let aborted = model.log(1).producers.aborted(0..6);
    assert_eq!(aborted.iter().map(|it| it.first_offset).collect::<Vec<_>>(), [0, 2]);
}

#[test]
fn under_v2_a_late_end_txn_is_fenced() {
    let mut model = usual();
    let first = model.init();
    model.write_v2(first).unwrap();
    let second = model.end(first, false, V2_END).unwrap();
    assert_eq!(model.end(first, false, V2_END), Ok(second), "a retry in time succeeds");
    model.write_v2(second).unwrap();
    assert_eq!(model.end(first, false, V2_END), Err(Error::ProducerFenced));
}

#[test]
fn a_producer_whose_epochs_run_out_gets_a_new_id() {
    let mut model = usual();
    let first = model.init();
    let mut last = first;
    while last.epoch < i16::MAX - 1 {
        last = model.end(last, false, V2_END).unwrap();
    }
    model.write_v2(last).unwrap();
    let next = model.end(last, true, V2_END).unwrap();
    assert!(next.id != first.id && next.epoch == 0, "{next:?}");
    assert_eq!(model.end(last, true, V2_END), Ok(next));
    assert_eq!(model.write_v2(next), Ok(2));
}

#[test]
fn a_transaction_that_outlives_its_timeout_is_aborted_and_fenced() {
    let mut model = usual();
    let producer = model.init();
    model.write_v1(producer, 0).unwrap();
    model.pass(crate::millis(TRANSACTION_TIMEOUT_MS));
    assert_eq!(model.log(1).stable_offset(), 0);
    model.pass(A_WHILE);
    assert_eq!(model.log(1).stable_offset(), 2);
    assert_eq!(model.end(producer, true, V1_END), Err(Error::InvalidProducerEpoch));
}

#[test]
fn a_new_coordinator_writes_the_markers_of_a_stored_decision() {
    let mut model = usual();
    let producer = model.init();
    model.write_v1(producer, 0).unwrap();
    model.cut(COORDINATOR, 1).unwrap();
    model.end(producer, true, V1_END).unwrap();
    model.kill(COORDINATOR).unwrap();
    assert_eq!(model.log(1).end(), 1);
    model.pass(A_WHILE);
    assert_eq!((model.log(1).stable_offset(), model.log(1).producers.aborted(0..2).len()), (2, 0));
}

#[test]
fn a_rebalance_waits_for_a_silent_member_until_its_session_expires() {
    let mut model = usual();
    let (silent, start) = (model.join(), model.now);
    let second = model.join();
    assert_eq!((model.now - start, second.generation_id, second.members.len()), (SESSION, 2, 1));
    assert_eq!(model.heartbeat(COORDINATOR, &silent), Err(Error::UnknownMemberId));
}

#[test]
fn a_member_keeps_its_generation_under_a_new_coordinator() {
    let mut model = usual();
    let joined = model.join();
    assert_eq!(model.heartbeat(2, &joined), Err(Error::NotCoordinator));
    model.kill(COORDINATOR).unwrap();
    model.pass(A_WHILE);
    assert_eq!(model.heartbeat(2, &joined), Ok(()));
}

#[test]
fn an_isolated_coordinator_acknowledges_no_commit() {
    let mut model = usual();
    model.isolate(COORDINATOR).unwrap();
    let response = model.call(COORDINATOR, &requests::commit(5), 9);
    assert_eq!(
        outcome(response.topics[0].partitions[0].error_code),
        Err(Error::CoordinatorNotAvailable)
    );
}
