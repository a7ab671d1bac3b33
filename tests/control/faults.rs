//! Each kind of step, by its effect.

use ackaudit::catalogue::{Entry, Nemesis};
use ackaudit::control::FaultRequest;
use kafka_protocol::ResponseError;
use kafka_protocol::messages::{MetadataRequest, ProduceRequest};
use serde_json::{Value, json};

use crate::kafka::{Client, build_produce, to_name};
use crate::server::{Server, wait_until};

fn list_states(server: &Server) -> Vec<Value> {
    let cluster = server.get("/cluster");
    cluster["brokers"].as_array().unwrap().iter().map(|broker| broker["state"].clone()).collect()
}

#[test]
fn every_built_in_step_is_accepted_or_refused_for_needing_a_workload() {
    for nemesis in Nemesis::built_in().unwrap() {
        for scripted in nemesis.steps {
            let mut step = json!(scripted.step);
            if step["do"] == "add-partitions" {
                step["topic"] = json!("orders");
            }
            match FaultRequest::parse(step.to_string().as_bytes()) {
                Ok(request) => assert_eq!(request.step, scripted.step),
                Err(error) => {
                    assert!(!scripted.step.is_cluster_wide(), "{step}: {error}");
                    assert!(error.message.contains("needs a workload"), "{step}: {error}");
                }
            }
        }
    }
}

#[test]
fn a_nemesis_file_cannot_return_an_error() {
    let text = "description = 'x'\n[[step]]\ndo = 'return-error'\napi = 'produce'\nerror = 19";
    let error = Nemesis::parse("file.toml", text).unwrap_err().to_string();
    assert!(error.starts_with("file.toml:2: return-error is only for the control API"), "{error}");
}

#[test]
fn a_fault_uses_the_current_leader_and_its_inverse_uses_the_same_node() {
    let server = Server::start_with_topic(json!({}));
    let fault = server.inject(json!({"do": "kill", "nodes": "leader", "topic": "orders"}));
    assert_eq!((&fault["nodes"], &fault["trigger_count"]), (&json!([1]), &json!(1)));
    assert_eq!(list_states(&server), ["killed", "running", "running"]);
    assert_eq!(server.wait_for_failover(), 2);

    server.inject(json!({"do": "pause", "nodes": "coordinator"}));
    assert_eq!(server.inject(json!({"do": "restart", "nodes": "leader"}))["nodes"], json!([1]));
    server.isolate_leader();
    assert_eq!(list_states(&server), ["running", "isolated", "paused"]);

    server.delete("/faults");
    assert_eq!(list_states(&server), ["running"; 3]);
    assert_eq!(server.get("/topics/orders")["partitions"][0]["isr"], json!([1, 2, 3]));
}

#[test]
fn a_role_resolves_against_the_given_partition() {
    let server = Server::start(&[]);
    server.post("/topics", json!({"name": "orders", "partitions": 3}));
    let step = json!({"do": "pause", "nodes": "leader", "topic": "orders", "partition": 1});
    assert_eq!(server.inject(step)["nodes"], json!([2]));
}

#[test]
fn a_fault_is_limited_by_topic_client_id_and_count() {
    let server = Server::start_with_topic(json!({}));
    server.post("/topics", json!({"name": "payments"}));
    let fault = server.inject(json!({
        "do": "lose-response", "api": "produce", "topic": "orders", "client_id": "a", "count": 2,
    }));
    let produce = |client_id, topic| {
        Client::connect_as(&server, 1, client_id).produce(&build_produce(topic, -1, "value"))
    };
    assert_eq!([produce("a", "payments"), produce("ab", "orders")], [Some(0); 2]);
    assert_eq!(server.get_fault(&fault)["trigger_count"], 0);
    assert_eq!([(); 3].map(|()| produce("a", "orders")), [None, None, Some(0)]);
    assert_eq!(server.get_fault(&fault)["trigger_count"], 2);
    assert_eq!(Client::connect(&server, 1).get_offset(-1), 4);
}

#[test]
fn a_topic_filter_and_an_error_apply_to_a_request_that_has_only_a_topic_id() {
    let server = Server::start_with_topic(json!({}));
    let mut client = Client::connect(&server, 1);
    let topics = client.call(&MetadataRequest::default().with_topics(None), 12).unwrap().topics;
    let topic = topics.iter().find(|topic| topic.name == Some(to_name("orders"))).unwrap();
    let mut request = build_produce("", -1, "value");
    request.topic_data[0].topic_id = topic.topic_id;
    server.inject(json!({
        "do": "return-error", "api": "produce", "topic": "orders", "count": 2,
        "error": "NOT_ENOUGH_REPLICAS",
    }));
    let codes = [(); 3].map(|()| {
        client.call(&request, 13).unwrap().responses[0].partition_responses[0].error_code
    });
    let expected_code = ResponseError::NotEnoughReplicas.code();
    assert_eq!(codes, [expected_code, expected_code, 0]);
    assert_eq!(client.get_offset(-1), 1);
}

#[test]
fn removing_faults_disarms_them_and_delivers_delayed_requests() {
    let server = Server::start_with_topic(json!({}));
    let delay = server.inject(json!({"do": "delay-request", "api": "produce", "duration": "1h"}));
    let loss = server.inject(json!({"do": "lose-request", "api": "list-offsets"}));
    let mut client = Client::connect(&server, 1);
    client.send(&build_produce("orders", -1, "value"), 9);
    wait_until(|| server.get_fault(&delay)["trigger_count"] == 1);

    server.delete("/faults");
    assert!(client.receive::<ProduceRequest>(9).is_some());
    assert_eq!(client.get_offset(-1), 1);
    assert_eq!(server.get_fault(&loss)["state"], "removed");
}

#[test]
fn writes_are_held_after_a_lost_acknowledgement_until_they_are_released() {
    let server = Server::start_with_topic(json!({}));
    let hold = server.inject(json!({"do": "lose-ack-and-hold", "topic": "orders"}));
    let (mut first, mut second) = (Client::connect(&server, 1), Client::connect(&server, 1));
    first.send(&build_produce("orders", -1, "first"), 9);
    wait_until(|| server.get_fault(&hold)["trigger_count"] == 1);
    second.send(&build_produce("orders", -1, "second"), 9);
    assert_eq!(Client::connect(&server, 1).get_offset(-1), 1);

    server.inject(json!({"do": "release-writes"}));
    assert!(first.receive::<ProduceRequest>(9).is_none());
    assert!(second.receive::<ProduceRequest>(9).is_some());
}

#[test]
fn a_wait_counts_acknowledgements() {
    let server = Server::start_with_topic(json!({}));
    std::thread::scope(|scope| {
        let wait = scope.spawn(|| server.inject(json!({"do": "wait", "for": "acks", "count": 3})));
        let mut client = Client::connect(&server, 1);
        wait_until(|| {
            client.write(-1, "value");
            wait.is_finished()
        });
        assert!(client.get_offset(-1) >= 3);
    });
}

#[test]
fn partitions_are_added() {
    let server = Server::start_with_topic(json!({}));
    server.inject(json!({"do": "add-partitions", "count": 2, "topic": "orders"}));
    assert_eq!(server.get("/topics/orders")["partitions"].as_array().unwrap().len(), 3);
}

#[test]
fn chaos_runs_in_the_background_until_it_is_removed() {
    let server = Server::start_with_topic(json!({}));
    let chaos = server.inject(json!({"do": "chaos", "duration": "1h", "seed": 1}));
    wait_until(|| server.get_fault(&chaos)["trigger_count"] != 0);
    server.delete("/faults");
    assert_eq!(server.get_fault(&chaos)["state"], "removed");
    assert_eq!(list_states(&server), ["running"; 3]);
}
