//! Runs the program in a directory with certificates, and inspects a cluster from outside.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ackaudit::protocol::{Connection, text};
use kafka_protocol::messages::create_topics_request::{CreatableTopic, CreatableTopicConfig};
use kafka_protocol::messages::offset_commit_request::{
    OffsetCommitRequestPartition, OffsetCommitRequestTopic,
};
use kafka_protocol::messages::*;
use kafka_protocol::protocol::Request;
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub const PASSWORD: &str = "tester-secret";
/// Selects the cluster in `client.properties`.
pub const CONNECT: &str = "--command-config client.properties";
const WAIT_TIMEOUT: Duration = Duration::from_secs(240);

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// Trials run on real clocks, so only one test at a time may run them.
pub fn lock_cores() -> MutexGuard<'static, ()> {
    static CORES: Mutex<()> = Mutex::new(());
    CORES.lock().unwrap_or_else(PoisonError::into_inner)
}

#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + WAIT_TIMEOUT;
    while !condition() {
        assert!(Instant::now() < deadline, "timed out waiting for {description}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Holds the files of `certificates.sh`, and is the program's working and temporary directory.
pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        let directory = Self(TempDir::new().unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", include_str!("certificates.sh")]).current_dir(directory.path());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        directory
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write_file(&self, name: &str, content: &str) {
        fs::write(self.path().join(name), content).unwrap();
    }

    pub fn spawn(&self, arguments: &str) -> RunProcess {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
        command.args(arguments.split_whitespace()).current_dir(self.path());
        command.env("TMPDIR", self.path()).stderr(Stdio::piped());
        let stdout = tempfile::NamedTempFile::new().unwrap();
        let mut child = command.stdout(stdout.reopen().unwrap()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        RunProcess { child, stdout, stderr, stderr_text: String::new() }
    }

    pub fn invoke(&self, arguments: &str) -> RunOutput {
        self.spawn(arguments).wait()
    }

    /// `options` are those of `run`.
    pub fn spawn_trials(&self, options: &str) -> RunProcess {
        self.spawn(&format!("run --json --seed 1 --target external {CONNECT} {options}"))
    }

    pub fn run_trials(&self, options: &str) -> RunOutput {
        self.spawn_trials(options).wait()
    }

    /// Asserts that runs were saved, and that none of their files has `secret`.
    pub fn assert_not_saved(&self, secret: &str) {
        let mut command = Command::new("grep");
        let status = command.args(["-rlF", secret, "runs"]).current_dir(self.path()).status();
        assert_eq!(status.unwrap().code(), Some(1));
    }
}

pub struct RunProcess {
    child: Child,
    stdout: tempfile::NamedTempFile,
    stderr: BufReader<ChildStderr>,
    stderr_text: String,
}

impl RunProcess {
    pub fn wait_for_message(&mut self, message: &str) {
        while !self.stderr_text.contains(message) {
            let byte_count = self.stderr.read_line(&mut self.stderr_text).unwrap();
            assert!(byte_count > 0, "no {message:?} in: {}", self.stderr_text);
        }
    }

    pub fn send_signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    pub fn wait(mut self) -> RunOutput {
        self.stderr.read_to_string(&mut self.stderr_text).unwrap();
        RunOutput {
            exit_code: self.child.wait().unwrap().code(),
            stdout: fs::read_to_string(self.stdout.path()).unwrap(),
            stderr: std::mem::take(&mut self.stderr_text),
        }
    }
}

impl Drop for RunProcess {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub struct RunOutput {
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl RunOutput {
    #[track_caller]
    pub fn assert_exit_code(self, expected: i32) -> Self {
        let json: Value = serde_json::from_str(&self.stdout).unwrap_or_default();
        let trials = json["trials"].as_array().into_iter().flatten().map(|it| {
            format!("{} {}: {} {}\n", it["workload"], it["nemesis"], it["judgement"], it["reasons"])
        });
        assert_eq!(self.exit_code, Some(expected), "{}{}", self.stderr, trials.collect::<String>());
        self
    }

    #[track_caller]
    pub fn assert_bad_input(self, expected: &str) {
        let stderr = self.assert_exit_code(2).stderr;
        assert!(stderr.contains(expected) && !stderr.contains("-secret"), "{stderr}");
    }

    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    pub fn list_trials(&self) -> Vec<Value> {
        self.parse_json()["trials"].as_array().unwrap().clone()
    }

    /// The status of `guarantee` in the first trial of `workload`.
    pub fn get_status(&self, workload: &str, guarantee: &str) -> Value {
        let trial = self.list_trials().into_iter().find(|it| it["workload"] == workload);
        trial.expect(workload)["guarantees"][guarantee].clone()
    }
}

/// Sends requests to listeners that need no credentials.
pub struct Inspector(pub Vec<SocketAddr>);

impl Inspector {
    pub fn call<R: Request>(&self, index: usize, request: &R, version: i16) -> Option<R::Response> {
        let call = async { Connection::open(self.0[index]).await?.call(request, version).await };
        RUNTIME.block_on(call).ok()
    }

    pub fn fetch_metadata(&self, index: usize) -> Option<MetadataResponse> {
        self.call(index, &MetadataRequest::default().with_topics(None), 9)
    }

    /// Whether every broker lists all brokers, and a full ISR for every partition.
    pub fn is_healthy(&self) -> bool {
        (0..self.0.len()).all(|index| {
            self.fetch_metadata(index).is_some_and(|metadata| {
                let mut partitions = metadata.topics.iter().flat_map(|it| &it.partitions);
                metadata.brokers.len() == self.0.len()
                    && partitions.all(|it| it.isr_nodes.len() == it.replica_nodes.len())
            })
        })
    }

    /// A line for each group, and for each partition with its leader and leader epoch.
    pub fn take_snapshot(&self) -> BTreeSet<String> {
        let mut lines = BTreeSet::new();
        for topic in self.fetch_metadata(0).unwrap().topics {
            let name = topic.name.unwrap().to_string();
            lines.extend(topic.partitions.iter().map(|it| {
                format!("{name}-{} {} {}", it.partition_index, it.leader_id.0, it.leader_epoch)
            }));
        }
        for index in 0..self.0.len() {
            let groups = self.call(index, &ListGroupsRequest::default(), 2).unwrap().groups;
            lines.extend(groups.iter().map(|it| format!("group {}", it.group_id.as_str())));
        }
        lines
    }

    /// A broker's metadata can lag behind a deletion.
    pub fn assert_snapshot(&self, expected: &BTreeSet<String>) {
        let deadline = Instant::now() + Duration::from_secs(10);
        wait_until("the snapshot", || {
            self.take_snapshot() == *expected || Instant::now() > deadline
        });
        assert_eq!(self.take_snapshot(), *expected);
    }

    pub fn create_topic(&self, name: &str, replication_factor: i16, min_isr: u8) {
        let config = CreatableTopicConfig::default()
            .with_name(text("min.insync.replicas"))
            .with_value(Some(text(&min_isr.to_string())));
        let topic = CreatableTopic::default()
            .with_name(text(name).into())
            .with_num_partitions(3)
            .with_replication_factor(replication_factor)
            .with_configs(vec![config]);
        let request =
            CreateTopicsRequest::default().with_topics(vec![topic]).with_timeout_ms(30_000);
        assert_eq!(self.call(0, &request, 4).unwrap().topics[0].error_code, 0);
        wait_until(name, || self.take_snapshot().iter().any(|line| line.starts_with(name)));
    }

    /// Creates the topic `orders`, the group `billing` and both internal topics, as other users of
    /// a cluster would have.
    pub fn create_foreign_resources(&self) {
        self.create_topic("orders", 3, 2);
        let topic = OffsetCommitRequestTopic::default()
            .with_name(text("orders").into())
            .with_partitions(vec![OffsetCommitRequestPartition::default()]);
        let commit = OffsetCommitRequest::default()
            .with_group_id(text("billing").into())
            .with_topics(vec![topic]);
        for key_type in [0, 1] {
            let lookup = FindCoordinatorRequest::default().with_key(text("billing"));
            let lookup = lookup.with_key_type(key_type);
            wait_until("a coordinator", || self.call(0, &lookup, 2).unwrap().error_code == 0);
        }
        wait_until("the commit", || {
            let mut responses = (0..self.0.len()).filter_map(|index| self.call(index, &commit, 7));
            responses.any(|response| response.topics[0].partitions[0].error_code == 0)
        });
        wait_until("a healthy cluster", || self.is_healthy());
    }
}
