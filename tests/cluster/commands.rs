//! Whole runs of the program: the benchmark, and runs that end badly.

use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::{Duration, Instant};

use ackaudit::report::cost::{Cost, Setup};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::{TempDir, tempdir};
use tokio::net::{UnixListener, UnixStream};
use tokio::process::{Child, Command};
use tokio::task::JoinSet;

use crate::containers::{list_resources, run_docker};
use crate::{DOCKER_LOCK, TIMEOUT};

const LONG_RUN: &str = "run --target docker --workload acks-all --nemesis chaos --duration 10m";

/// The program, working in a scratch directory. No argument may contain a space.
pub fn build_command(directory: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    command.args(arguments.split(' ')).current_dir(directory).kill_on_drop(true);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Cleans before a test, for a known start, and after it, in case it failed with a cluster up.
struct CleanupGuard;

impl CleanupGuard {
    fn new() -> Self {
        Self::run_clean();
        Self
    }

    fn run_clean() {
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_ackaudit"));
        program.arg("clean").output().unwrap();
    }
}

impl Drop for CleanupGuard {
    fn drop(&mut self) {
        Self::run_clean();
    }
}

pub fn assert_exit(output: &Output, code: i32, expected_text: &str) {
    let printed =
        String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    assert!(
        output.status.code() == Some(code) && printed.contains(expected_text),
        "{}: {printed}",
        output.status
    );
}

fn find_history(directory: &TempDir) -> Option<PathBuf> {
    let first = |directory: &Path| Some(directory.read_dir().ok()?.next()?.ok()?.path());
    first(&first(&directory.path().join("runs"))?.join("histories"))
}

/// Starts a long run, and returns once its trial has begun.
async fn start_run(directory: &TempDir, command: &mut Command) -> Child {
    let (child, deadline) = (command.spawn().unwrap(), Instant::now() + 3 * TIMEOUT);
    while find_history(directory).is_none_or(|path| path.metadata().unwrap().len() == 0) {
        assert!(Instant::now() < deadline, "the trial did not begin");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    child
}

async fn wait_for_exit(child: Child) -> Output {
    tokio::time::timeout(3 * TIMEOUT, child.wait_with_output()).await.unwrap().unwrap()
}

async fn assert_history_is_readable(directory: &TempDir) {
    let mut check = build_command(directory, "check");
    let checked = check.arg(find_history(directory).unwrap()).output().await.unwrap();
    assert_exit(&checked, 3, "acks-all");
}

#[tokio::test]
async fn a_benchmark_is_saved_and_never_passes_the_embedded_broker_off_as_kafka() {
    let directory = tempdir().unwrap();
    let arguments = "bench --target embedded --repeat 1 --duration 10ms --rate 500 --json";
    let output = build_command(&directory, arguments).output().await.unwrap();
    assert_exit(&output, 0, "round 1 of 1");
    let cost: Cost = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((cost.rows[0].setup, cost.rows[0].offered_rate), (Setup::Acks0, 500));
    assert_eq!(cost.rows.last().unwrap().setup, Setup::Transaction(10_000));
    for row in &cost.rows {
        assert!(row.records_per_second.min > 0.0 && row.p50_ms.max <= row.p999_ms.max, "{row:?}");
    }
    let report = build_command(&directory, "report runs").output().await.unwrap();
    assert_exit(&report, 0, "not Kafka's figures");
}

#[tokio::test]
async fn a_missing_engine_is_named_with_what_to_do() {
    let directory = tempdir().unwrap();
    let missing_socket = format!("unix://{}/absent.sock", directory.path().display());
    for arguments in [LONG_RUN, "bench"] {
        let output =
            build_command(&directory, arguments).env("DOCKER_HOST", &missing_socket).output().await;
        assert_exit(&output.unwrap(), 2, "no Docker engine answers");
    }
    assert!(!directory.path().join("runs").exists());
}

#[tokio::test]
#[ignore = "needs Docker"]
async fn nightly_a_killed_run_is_cleaned_beside_a_live_one_which_cleans_itself_on_ctrl_c() {
    let _guard = DOCKER_LOCK.lock().await;
    let _cleanup = CleanupGuard::new();
    let (before, one, other) = (list_resources(), tempdir().unwrap(), tempdir().unwrap());
    let mut killed = start_run(&one, &mut build_command(&one, LONG_RUN)).await;
    killed.kill().await.unwrap();
    let interrupted = start_run(&other, &mut build_command(&other, LONG_RUN)).await;

    assert_exit(&build_command(&one, "clean").output().await.unwrap(), 0, "Removed 8 containers");
    assert_eq!(list_resources()[0].len(), before[0].len() + 8);

    let pid = Pid::from_raw(interrupted.id().unwrap() as i32).unwrap();
    kill_process(pid, Signal::INT).unwrap();
    assert_exit(&wait_for_exit(interrupted).await, 3, "interrupted");
    assert_eq!(list_resources(), before);
    assert_history_is_readable(&one).await;
    assert_history_is_readable(&other).await;
}

/// Passes connections on to the engine, until it is dropped with all of them.
async fn relay_connections(listener: UnixListener, engine: String) {
    let mut connections = JoinSet::new();
    loop {
        let mut near = listener.accept().await.unwrap().0;
        let mut far = UnixStream::connect(&engine).await.unwrap();
        connections.spawn(async move { tokio::io::copy_bidirectional(&mut near, &mut far).await });
    }
}

#[tokio::test]
#[ignore = "needs Docker"]
async fn nightly_an_engine_that_stops_ends_the_run_with_what_to_do() {
    let _guard = DOCKER_LOCK.lock().await;
    let _cleanup = CleanupGuard::new();
    let (before, directory) = (list_resources(), tempdir().unwrap());
    let engine = run_docker("context inspect --format {{.Endpoints.docker.Host}}").remove(0);
    let engine = engine.strip_prefix("unix://").expect("the engine should have a socket");
    let socket = directory.path().join("relay.sock");
    let relay =
        tokio::spawn(relay_connections(UnixListener::bind(&socket).unwrap(), engine.to_owned()));

    let mut command = build_command(&directory, LONG_RUN);
    command.env("DOCKER_HOST", format!("unix://{}", socket.display()));
    let run = start_run(&directory, &mut command).await;
    relay.abort();
    assert_exit(&wait_for_exit(run).await, 3, "the Docker engine has stopped answering");
    assert_history_is_readable(&directory).await;

    assert_exit(
        &build_command(&directory, "clean").output().await.unwrap(),
        0,
        "Removed 8 containers",
    );
    assert_eq!(list_resources(), before);
}
