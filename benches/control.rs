//! What a test pays for a cluster with the control API: its start, and a whole test with a failover.
//! With ACKAUDIT_IMAGE set, it measures the same on Kafka in containers.

#[allow(dead_code)]
#[path = "../tests/control/kafka.rs"]
mod kafka;
#[path = "../tests/control/schema.rs"]
mod schema;
#[allow(dead_code)]
#[path = "../tests/control/server.rs"]
mod server;

use std::time::{Duration, Instant};

use serde_json::json;

use kafka::Client;
use server::Server;

const START_COUNT: usize = 50;
const FAILOVER_COUNT: usize = 10;
const KAFKA_COUNT: usize = 3;

fn main() {
    let starts = (0..START_COUNT).map(|_| start_server("embedded").1);
    print_durations("embedded: ready", starts.collect());
    let tests = (0..FAILOVER_COUNT).map(|_| run_failover_test("embedded").1);
    print_durations("embedded: a test with a failover", tests.collect());
    if std::env::var_os("ACKAUDIT_IMAGE").is_some() {
        let (starts, tests) = (0..KAFKA_COUNT).map(|_| run_failover_test("docker")).unzip();
        print_durations("docker: ready", starts);
        print_durations("docker: a test with a failover", tests);
    }
}

/// Also returns the time from spawning the process to the first response of its control API.
fn start_server(target: &str) -> (Server, Duration) {
    let start = Instant::now();
    let server = Server::start(&["--target", target]);
    server.get("/cluster");
    (server, start.elapsed())
}

/// Returns the start time, and the time from spawning the process to its exit.
fn run_failover_test(target: &str) -> (Duration, Duration) {
    let start = Instant::now();
    let (server, start_duration) = start_server(target);
    server.post("/topics", json!({"name": "orders"}));
    let mut client = Client::connect(&server, server.get_leader());
    server.isolate_leader();
    client.write(1, "lost");
    server.wait_for_failover();
    server.delete("/faults");
    assert_eq!(server.list_lost_values(), ["lost"]);
    drop(server);
    (start_duration, start.elapsed())
}

fn print_durations(label: &str, mut durations: Vec<Duration>) {
    durations.sort();
    let count = durations.len();
    let (median, maximum) = (durations[count / 2], durations[count - 1]);
    println!("{label}: median {median:.2?}, maximum {maximum:.2?}, of {count}");
}
