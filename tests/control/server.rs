//! Starts `ackaudit broker --control-port 0`, and sends it HTTP requests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::schema::assert_documented;

pub const BINARY: &str = env!("CARGO_BIN_EXE_ackaudit");
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// Stops when it is dropped.
pub struct Server {
    child: Child,
    pub bootstrap: String,
    pub url: String,
}

impl Server {
    pub fn start(arguments: &[&str]) -> Self {
        let mut child = Command::new(BINARY)
            .args(["broker", "--control-port", "0", "--stop-with-parent"])
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        Self { bootstrap: lines.next().unwrap(), url: lines.next().unwrap(), child }
    }

    /// Starts the embedded broker with the topic `orders`, whose one partition broker 1 leads.
    pub fn start_with_topic(config: Value) -> Self {
        let server = Self::start(&[]);
        server.post("/topics", json!({"name": "orders", "config": config}));
        server
    }

    /// `headers` are complete lines, and must include `Host`.
    pub fn send_raw(&self, method: &str, path: &str, headers: &str, body: &str) -> (u16, Value) {
        let mut stream = TcpStream::connect(self.url.strip_prefix("http://").unwrap()).unwrap();
        let length = body.len();
        let request = format!(
            "{method} {path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = Vec::new();
        // The server resets the connection after its response if it did not read the whole body.
        let _ = stream.read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(body).unwrap())
    }

    /// Also asserts that the OpenAPI document describes the response.
    pub fn send(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        let (status, response) = self.send_raw(method, path, "Host: localhost\r\n", body);
        assert_documented(method, path, status, &response);
        (status, response)
    }

    fn send_successfully(&self, method: &str, path: &str, body: &str) -> Value {
        let (status, response) = self.send(method, path, body);
        assert_eq!(status, 200, "{method} {path} {body}: {response}");
        response
    }

    pub fn get(&self, path: &str) -> Value {
        self.send_successfully("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        self.send_successfully("POST", path, &body.to_string())
    }

    pub fn delete(&self, path: &str) {
        self.send_successfully("DELETE", path, "");
    }

    pub fn inject(&self, step: Value) -> Value {
        self.post("/faults", step)
    }

    /// Returns the current status of the fault that `inject` returned.
    pub fn get_fault(&self, fault: &Value) -> Value {
        self.get(&format!("/faults/{}", fault["id"]))
    }

    pub fn get_leader(&self) -> i32 {
        self.get("/topics/orders")["partitions"][0]["leader"].as_i64().unwrap() as i32
    }

    pub fn isolate_leader(&self) {
        self.inject(json!({"do": "isolate", "nodes": "leader", "topic": "orders"}));
    }

    /// Returns the new leader.
    pub fn wait_for_failover(&self) -> i32 {
        self.inject(json!({"do": "wait-leader-leaves", "nodes": "leader", "topic": "orders"}));
        self.get_leader()
    }

    pub fn list_lost_values(&self) -> Vec<String> {
        let lost = self.get("/lost-writes");
        let records = lost["records"].as_array().unwrap();
        assert_eq!(lost["count"], records.len());
        records.iter().map(|record| record["value"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This closes its standard input first.
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "the broker exited with {status}");
    }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT;
    while !condition() {
        assert!(Instant::now() < deadline, "the condition did not hold within {TIMEOUT:?}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Runs `command`, asserts that it succeeds, and returns its standard output.
#[track_caller]
pub fn run_command(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", output.status);
    stdout.into_owned()
}
