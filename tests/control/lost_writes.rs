//! `GET /lost-writes`, in the cases that could hide a loss or look like one.

use ackaudit::protocol::batch::Producer;
use kafka_protocol::messages::InitProducerIdRequest;
use serde_json::json;

use crate::kafka::{Client, build_idempotent_produce, build_produce};
use crate::server::{Server, wait_until};

const NO_VALUES: [&str; 0] = [];

/// Writes "kept" at offset 0, and "lost" at offset 1 of an isolated leader. Returns a client of the
/// new leader, while the old one is still isolated.
fn lose_write(server: &Server) -> Client {
    let mut old_leader = Client::connect(server, server.get_leader());
    old_leader.write(-1, "kept");
    server.isolate_leader();
    old_leader.write(1, "lost");
    Client::connect(server, server.wait_for_failover())
}

#[test]
fn a_truncated_record_is_reported_until_the_count_is_reset() {
    let server = Server::start_with_topic(json!({}));
    lose_write(&server);
    server.delete("/faults");
    let expected = json!({"count": 1, "records": [{
        "topic": "orders", "partition": 0, "offset": 1, "broker": 1, "client_id": "test",
        "key": "key", "value": "lost", "key_base64": "a2V5", "value_base64": "bG9zdA==",
    }]});
    assert_eq!(server.get("/lost-writes"), expected);
    server.delete("/lost-writes");
    assert_eq!(server.get("/lost-writes"), json!({"count": 0, "records": []}));
}

#[test]
fn a_loss_is_reported_when_an_identical_record_reuses_the_offset() {
    let server = Server::start_with_topic(json!({}));
    lose_write(&server).write(-1, "lost");
    assert_eq!(server.get("/lost-writes")["records"][0]["broker"], 1);
    assert_eq!(server.list_lost_values(), ["lost"]);
}

/// No acknowledgement shows that the offset was reused, and the log no longer does either.
#[test]
fn a_loss_is_reported_when_an_unacknowledged_record_reuses_the_offset_and_is_deleted() {
    let server = Server::start_with_topic(json!({}));
    let mut client = lose_write(&server);
    client.send(&build_produce("orders", 0, "unacknowledged"), 9);
    client.delete_records(2);
    assert_eq!(server.list_lost_values(), ["lost"]);
}

#[test]
fn a_loss_is_reported_when_an_old_leader_acknowledges_an_offset_that_is_already_deleted() {
    let server = Server::start_with_topic(json!({}));
    server.isolate_leader();
    let mut new_leader = Client::connect(&server, server.wait_for_failover());
    new_leader.write(-1, "deleted");
    new_leader.delete_records(1);
    Client::connect(&server, 1).write(1, "lost");
    assert_eq!(server.list_lost_values(), ["lost"]);
}

#[test]
fn compaction_neither_is_a_loss_nor_hides_one() {
    let server = Server::start_with_topic(json!({"cleanup.policy": "compact"}));
    let mut client = lose_write(&server);
    client.send(&build_produce("orders", 0, "unacknowledged"), 9);
    client.write(-1, "superseded");
    client.write(-1, "latest");
    server.delete("/faults");
    assert_eq!(server.post("/topics/orders/compact", json!({}))["removed_count"], 3);
    assert_eq!(client.list_values(), ["latest"]);
    assert_eq!(server.list_lost_values(), ["lost"]);
}

#[test]
fn deleted_records_are_not_lost_in_a_later_failover() {
    let server = Server::start_with_topic(json!({}));
    let mut client = Client::connect(&server, 1);
    client.write(-1, "deleted");
    client.delete_records(1);
    server.isolate_leader();
    server.wait_for_failover();
    assert_eq!(server.list_lost_values(), NO_VALUES);
}

#[test]
fn deleting_and_recreating_a_topic_neither_is_a_loss_nor_hides_one() {
    let server = Server::start_with_topic(json!({}));
    let mut client = lose_write(&server);
    server.delete("/faults");
    client.delete_topic();
    assert_eq!(server.list_lost_values(), ["lost"]);

    server.post("/topics", json!({"name": "orders"}));
    Client::connect(&server, 1).write(-1, "new");
    assert_eq!(server.list_lost_values(), ["lost"]);
}

#[test]
fn a_write_that_is_acknowledged_after_its_topic_was_deleted_is_not_lost() {
    let server = Server::start_with_topic(json!({}));
    server.isolate_leader();
    Client::connect(&server, server.wait_for_failover()).delete_topic();
    Client::connect(&server, 1).write(1, "late");
    assert_eq!(server.list_lost_values(), NO_VALUES);
}

#[test]
fn an_idempotent_retry_is_one_write() {
    let server = Server::start_with_topic(json!({}));
    let mut client = Client::connect(&server, 1);
    let ids =
        client.call(&InitProducerIdRequest::default().with_transactional_id(None), 4).unwrap();
    let producer = Producer { id: ids.producer_id.0, epoch: ids.producer_epoch };
    let request = build_idempotent_produce("orders", -1, "once", producer);
    assert_eq!([client.produce(&request), client.produce(&request)], [Some(0); 2]);
    assert_eq!(client.list_values(), ["once"]);
    assert_eq!(server.list_lost_values(), NO_VALUES);
}

#[test]
fn a_write_whose_acknowledgement_never_arrived_is_not_lost() {
    let server = Server::start_with_topic(json!({}));
    server.isolate_leader();
    server.inject(json!({"do": "lose-response", "api": "produce"}));
    assert_eq!(Client::connect(&server, 1).produce(&build_produce("orders", 1, "value")), None);
    server.wait_for_failover();
    assert_eq!(server.list_lost_values(), NO_VALUES);
}

#[test]
fn a_write_above_the_high_watermark_is_not_lost() {
    let server = Server::start_with_topic(json!({}));
    server.inject(json!({"do": "pause", "nodes": "followers"}));
    Client::connect(&server, 1).write(1, "unreplicated");
    assert_eq!(server.list_lost_values(), NO_VALUES);
}

#[test]
fn a_power_loss_loses_acks_all_and_the_count_is_an_error_while_no_broker_runs() {
    let server = Server::start_with_topic(json!({}));
    let mut client = Client::connect(&server, 1);
    client.write(-1, "flushed");
    server.inject(json!({"do": "mark-disks"}));
    client.write(-1, "unflushed");
    server.inject(json!({"do": "kill", "nodes": "brokers"}));
    server.inject(json!({"do": "drop-unflushed"}));
    let (status, response) = server.send("GET", "/lost-writes", "");
    assert_eq!(status, 503, "{response}");

    server.delete("/faults");
    assert_eq!(server.list_lost_values(), ["unflushed"]);
}

#[test]
#[ignore = "needs Docker"]
fn nightly_the_api_works_on_kafka_and_retention_neither_is_a_loss_nor_hides_one() {
    let check_interval = "broker.log.retention.check.interval.ms=200";
    let initial_delay = "broker.log.initial.task.delay.ms=0";
    let server =
        Server::start(&["--target", "docker", "--set", check_interval, "--set", initial_delay]);
    assert_eq!(server.get("/cluster")["target"], "docker");
    // The broker rewrites each batch, so the stored bytes differ from the acknowledged ones.
    let config = json!({"compression.type": "gzip", "message.timestamp.type": "LogAppendTime"});
    server.post("/topics", json!({"name": "orders", "config": config}));
    let mut client = lose_write(&server);
    client.write(-1, "reuses the offset");
    server.delete("/faults");
    assert_eq!(server.list_lost_values(), ["lost"]);

    let mut client = Client::connect(&server, server.get_leader());
    server.inject(json!({"do": "return-error", "api": "produce", "error": 19}));
    assert_eq!(client.produce(&build_produce("orders", -1, "rejected")), Some(19));
    client.write(-1, "expires");
    client.set_topic_setting("retention.ms", "1");
    wait_until(|| client.get_offset(-2) == 3);
    assert_eq!(server.list_lost_values(), ["lost"]);
    assert_eq!(server.send("POST", "/topics/orders/compact", "").0, 422);
}
