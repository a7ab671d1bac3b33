//! The requests that the server refuses, and the command's options.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::process::Command;

use serde_json::json;

use crate::schema::assert_documented;
use crate::server::{BINARY, Server};

#[test]
fn it_listens_on_loopback_and_refuses_what_a_web_page_could_send() {
    let server = Server::start(&[]);
    let address: SocketAddr = server.url.strip_prefix("http://").unwrap().parse().unwrap();
    assert_eq!(address.ip(), Ipv4Addr::LOCALHOST);
    for headers in [
        "Host: localhost\r\nOrigin: http://localhost\r\n",
        "Host: localhost\r\nOrigin: null\r\n",
        "Host: example.test\r\n",
        "Host: localhost.example.test:80\r\n",
        "Host: 127.0.0.1@example.test\r\n",
        "",
    ] {
        let (status, body) =
            server.send_raw("POST", "/faults", headers, r#"{"do": "kill", "nodes": 1}"#);
        assert_eq!(status, 403, "{headers}");
        assert_documented("POST", "/faults", status, &body);
    }
    assert_eq!(server.get("/cluster")["brokers"][0]["state"], "running");
}

#[test]
fn a_bad_step_is_a_client_error_that_names_the_cause() {
    let server = Server::start_with_topic(json!({}));
    server.post("/topics", json!({"name": "payments"}));
    for (body, expected_status, expected_text) in [
        (r#"{"do": "isolat", "nodes": 1}"#, 400, "\"isolat\"; did you mean isolate"),
        (r#"{"do": "kill", "nodes": 7}"#, 400, "cannot be 7"),
        (r#"{"do": "kill", "nodes": "boss"}"#, 400, "\"boss\""),
        (r#"{"do": "kill", "nodes": 1, "client_id": "a"}"#, 400, "unknown key \"client_id\""),
        (r#"{"do": "kill", "nodes": "leader"}"#, 400, "`topic` is missing"),
        (r#"{"do": "kill", "nodes": [null]}"#, 400, "no step takes"),
        (r#"{"do": "kill", "nodes": "leader", "topic": "order"}"#, 404, "\"order\""),
        (
            r#"{"do": "kill", "nodes": "leader", "topic": "orders", "partition": 5}"#,
            404,
            "partition 5",
        ),
        (r#"{"do": "lose-request", "api": "produce", "topic": "order"}"#, 404, "\"order\""),
        (r#"{"do": "lose-request", "api": "heartbeat", "topic": "orders"}"#, 400, "name no topic"),
        (r#"{"do": "return-error", "api": "produce", "error": "OOPS"}"#, 400, "\"OOPS\""),
        (r#"{"do": "return-error", "api": "produce", "error": 0}"#, 400, "not a Kafka error"),
        (r#"{"do": "crash", "at": "before-ack"}"#, 422, "\"crash\" needs a workload"),
        (r#"{"do": "lose-request", "api": "produce", "instance": 1}"#, 422, "use `client_id`"),
        (r#"{"do": "wait", "for": "results", "count": 1}"#, 422, "needs a workload"),
        (r#"{"do": "wipe", "nodes": 1}"#, 409, "must be killed"),
        (r#"{"do": "wait-isr-drops", "nodes": 1, "timeout": "50ms"}"#, 409, "waited 50ms"),
        ("[]", 400, "not a JSON object"),
        ("{}", 400, "`do` is missing"),
        (&" ".repeat(64 * 1024 + 1), 413, "65536 bytes"),
    ] {
        let (status, response) = server.send("POST", "/faults", body);
        assert!(response["error"].as_str().unwrap().contains(expected_text), "{body}: {response}");
        assert_eq!(status, expected_status, "{body}: {response}");
    }
}

#[test]
fn a_bad_topic_or_fault_id_is_a_client_error_that_names_it() {
    let server = Server::start_with_topic(json!({}));
    for (method, path, body, expected_status, expected_text) in [
        ("GET", "/topics/order", "", 404, "\"order\"; did you mean orders"),
        ("GET", "/faults/9", "", 404, "\"9\""),
        ("POST", "/topics/order/compact", "", 404, "\"order\""),
        ("POST", "/topics/orders/compact", "", 409, "cleanup.policy"),
        ("POST", "/topics", r#"{"name": "orders"}"#, 409, "orders exists"),
        ("POST", "/topics", r#"{"name": "a b"}"#, 400, "a b"),
        ("POST", "/topics", r#"{"name": "a", "partitions": 0}"#, 400, "`partitions`"),
        ("POST", "/topics", r#"{"name": "a", "config": {"no.such": 1}}"#, 400, "no.such"),
    ] {
        let (status, response) = server.send(method, path, body);
        assert!(response["error"].as_str().unwrap().contains(expected_text), "{path}: {response}");
        assert_eq!(status, expected_status, "{path}: {response}");
    }
}

#[test]
fn a_port_in_use_or_an_unsupported_target_is_bad_input() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    for (arguments, expected_text) in [
        (&["--control-port", &port][..], port.as_str()),
        (&["--control-port", "0", "--port", &port], "cannot listen"),
        (&["--control-port", "0", "--set", "broker.no.such=1"], "no.such"),
        (&["--target", "compose"], "embedded or docker"),
    ] {
        let output = Command::new(BINARY).arg("broker").args(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(stderr.contains(expected_text), "{stderr}");
        assert_eq!(output.status.code(), Some(2), "{stderr}");
    }
}
