//! What the harness itself promises: real kills, no leaked secrets, and clear messages.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::runner::ROOT;

/// Records its process id, and then runs a correct service of the corpus.
const SERVICE_SCRIPT: &str = "echo $$ >>pids; exec python3 -B \"$CORPUS/batching.py\"";

struct Project(TempDir);

struct Output {
    code: i32,
    text: String,
}

impl Project {
    fn create(service_file: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::write(project.get_path("ackaudit.toml"), service_file).unwrap();
        fs::write(project.get_path("service.sh"), SERVICE_SCRIPT).unwrap();
        project
    }

    fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("CORPUS", format!("{ROOT}/tests/services/corpus/python"));
        command
    }

    fn run(&self, arguments: &str) -> Output {
        Output::capture(&mut self.build_command(arguments))
    }

    fn read_pids(&self) -> Vec<Pid> {
        let text = fs::read_to_string(self.get_path("pids")).unwrap_or_default();
        text.lines().map(|line| Pid::from_raw(line.parse().unwrap()).unwrap()).collect()
    }

    fn has_live_process(&self) -> bool {
        self.read_pids().into_iter().any(|pid| test_kill_process(pid).is_ok())
    }
}

impl Output {
    fn capture(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Self { code: output.status.code().unwrap(), text }
    }

    /// Compares text with line breaks and indentation collapsed, since the terminal wraps it.
    #[track_caller]
    fn assert(&self, expected_code: i32, expected_text: &str) -> &Self {
        let text = self.text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(self.code == expected_code && text.contains(expected_text), "{}", self.text);
        self
    }
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect()
}

fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..3000 {
        if condition() {
            return;
        }
        sleep(Duration::from_millis(20));
    }
    panic!("the condition did not hold within a minute");
}

#[test]
fn init_writes_a_file_and_never_replaces_one() {
    let project = Project::create("command = 'mine'");
    project.run("test --init").assert(2, "ackaudit.toml: cannot create it");
    assert_eq!(fs::read_to_string(project.get_path("ackaudit.toml")).unwrap(), "command = 'mine'");
    project.run("test --init new.toml").assert(0, "Wrote new.toml");
    assert!(fs::read_to_string(project.get_path("new.toml")).unwrap().contains("command = "));
}

#[test]
fn bad_input_is_refused_before_anything_starts() {
    for (file, arguments, expected) in [
        ("command = 'a'\ninstances = 0", "test", "ackaudit.toml:2: `instances` must be"),
        ("command = 'a'\nrequire = 'atomic'", "test", "atomic cannot be required"),
        ("command = 'a'", "test --nemesis crash-producer", "does not apply to a service"),
        ("command = 'a'", "test --set producer.acks=1", "--set cannot change the producer"),
        ("command = 'a'", "test ackaudit.toml ackaudit.toml", "has the same `name`"),
    ] {
        let project = Project::create(file);
        project.run(arguments).assert(2, expected);
        assert!(!project.get_path("runs").exists());
    }
}

#[test]
fn an_exit_shows_its_error_line_and_secrets_stay_in_the_log() {
    let project = Project::create("");
    let command = "DB=hunter1 sh -c 'echo hunter2; echo error: no module $DB; exit 7' --pw hunter3";
    let output = Output::capture(project.build_command("run --exec").arg(command));
    output
        .assert(3, "exited by itself (exit status: 7)")
        .assert(3, "exited: error:")
        .assert(3, ".log");
    assert!(!output.text.contains("hunter"), "{}", output.text);

    project.run("report runs --out runs/report").assert(0, "Wrote");
    for path in list_files(&project.get_path("runs")) {
        let has_secret = fs::read_to_string(&path).unwrap().contains("hunter");
        assert_eq!(has_secret, path.ends_with("service.none.log"), "{}", path.display());
    }
}

#[test]
fn nothing_outlives_a_harness_that_is_killed() {
    let project = Project::create(
        "command = \"setsid sh -c 'echo $$ >>pids; exec sleep 600' & wait\"\n\
         teardown = 'touch torn-down'",
    );
    let mut harness = project.build_command("test").stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| project.has_live_process());
    harness.kill().and_then(|()| harness.wait()).unwrap();
    wait_until(|| !project.has_live_process() && project.get_path("torn-down").exists());
}

#[test]
#[ignore = "needs `.ci/services gate`"]
fn a_kill_reaches_a_process_in_another_session() {
    let project = Project::create("command = 'setsid --fork sh service.sh'");
    project.run("test --nemesis crash-before-first-commit").assert(0, "1 passed");
    assert!(project.read_pids().len() == 2 && !project.has_live_process());
}

#[test]
#[ignore = "needs `.ci/services gate`"]
fn a_nemesis_that_needs_a_second_instance_is_not_tested_if_there_can_be_none() {
    let skipped = "crash-consumer crash-before-first-commit reject-produce lose-ack isolate-leader \
                   kill-leader restart-service stall-consumer";
    let skipped: Vec<_> = skipped.split(' ').collect();
    let file =
        format!("command = 'flock --nonblock lock sh service.sh'\nskip_nemeses = {skipped:?}");
    let output = Project::create(&file).run("test");
    output
        .assert(0, "2 passed")
        .assert(0, "rebalance: a second instance exited")
        .assert(0, "$ACKAUDIT_PORT");
}

/// This test starts the service itself, as a container engine would on the command's behalf.
#[test]
#[ignore = "needs `.ci/services gate`"]
fn a_service_outside_the_process_tree_is_unknown_without_a_kill_command() {
    for (kill_command, expected_code, expected) in [
        ("", 3, "give its service file a `kill_command`"),
        ("kill_command = 'kill -KILL $(cat pids)'", 0, "1 passed"),
    ] {
        let command = "command = 'export -p >new; mv new environment; exec sleep 600'";
        let project = Project::create(&format!("{command}\n{kill_command}"));
        let script =
            "until [ -e environment ]; do sleep 0.05; done; . ./environment; . ./service.sh";
        let mut service = Command::new("sh")
            .args(["-c", script])
            .current_dir(&project.0)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let output = project.run("test --nemesis none");
        let _ = kill_process(Pid::from_child(&service), Signal::KILL);
        service.wait().unwrap();
        output.assert(expected_code, expected);
    }
}

#[test]
#[ignore = "needs `.ci/services gate`"]
fn a_file_that_does_not_describe_the_service_is_unknown_and_names_the_key() {
    let cases = [
        ("[output]\nid = 'header:id'", "no input id in their header id; set `output.id`"),
        ("[env]\nACKAUDIT_OUTPUT = 'absent'", "a topic that does not exist (absent)"),
        ("[dependency.db]\naddress = '127.0.0.1:1'", "never connected to $ACKAUDIT_DEPENDENCY_DB"),
        ("[output]\ncommand = 'echo no such table'", "line 1 of its output is not one id"),
    ];
    std::thread::scope(|scope| {
        for (keys, expected) in cases {
            let project = Project::create(&format!("command = 'sh service.sh'\n{keys}"));
            scope.spawn(move || _ = project.run("test").assert(3, expected));
        }
    });
}

#[test]
#[ignore = "needs `.ci/services gate`"]
fn a_violation_is_reduced_to_one_fault_that_reproduces_it() {
    let project = Project::create("command = 'sh service.sh'\nrequire = 'at-most-once'");
    let nemesis = "description = 'Three faults'\npatterns = 'exec'\n\
                   [[step]]\ndo = 'abort-input'\n\
                   [[step]]\ndo = 'crash'\nat = 'after-effect'\n\
                   [[step]]\ndo = 'abort-input'";
    fs::write(project.get_path("three.toml"), nemesis).unwrap();
    let output = project.run("test --nemesis three.toml");
    output.assert(1, "minimal reproduction, in 1 step");

    let command = output.text.lines().find(|line| line.contains(".minimal.toml")).unwrap();
    let arguments = command.split_once("ackaudit test").unwrap().1;
    let rerun = project.build_command(&format!("test {arguments} --json --no-reduce")).output();
    let run: Value = serde_json::from_slice(&rerun.unwrap().stdout).unwrap();
    assert_eq!(run["trials"][0]["guarantees"]["at-most-once"], "broken");
}
