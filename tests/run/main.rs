//! `ackaudit run` as users call it: real clients, real faults, and the exit code that follows.

mod bad_input;
mod defects;
mod doubts;
mod fidelity;
mod kafka_gate;
mod logging;
mod resources;
mod saving;
mod scripts;
mod verdicts;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use serde_json::Value;
use tempfile::TempDir;

/// The seed of every run that does not choose its own.
const FIXED_SEED: &str = "--seed 1";

/// Trials run on real clocks. A run of one workload mostly waits, so it takes this lock shared.
static CORES: RwLock<()> = RwLock::new(());

/// Keeps other tests from running trials.
fn lock_cores() -> RwLockWriteGuard<'static, ()> {
    CORES.write().unwrap_or_else(PoisonError::into_inner)
}

fn get_variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("this test needs {name}; `.ci/run` sets it"))
}

/// The options that select real Kafka.
fn get_docker_options() -> String {
    format!("--target docker --image {}", get_variable("ACKAUDIT_IMAGE"))
}

/// An empty directory to run in.
struct TestDirectory(TempDir);

impl TestDirectory {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    /// Returns the lines of `trial`'s history that follow its header.
    fn read_events(&self, trial: &Value) -> Vec<Value> {
        let text =
            fs::read_to_string(self.path().join(trial["history"].as_str().unwrap())).unwrap();
        text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn with_file(self, name: &str, text: &str) -> Self {
        fs::write(self.path().join(name), text).unwrap();
        self
    }

    fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
        command.args(arguments.split_whitespace()).current_dir(self.path());
        command
    }

    fn invoke(&self, arguments: &str) -> RunOutput {
        RunOutput::capture(&mut self.build_command(arguments))
    }

    fn run_trials(&self, options: &str) -> RunOutput {
        let is_small = options.matches("--workload").count() == 1 && !options.contains("docker");
        let _shared = is_small.then(|| CORES.read().unwrap_or_else(PoisonError::into_inner));
        let _exclusive = (!is_small).then(lock_cores);
        let seed = if options.contains("--seed") { "" } else { FIXED_SEED };
        self.invoke(&format!("run --json {seed} {options}"))
    }
}

/// The built-in nemeses that apply to a built-in workload, except `chaos`, `observe` and
/// `rolling-upgrade`.
fn list_scripted_nemeses() -> BTreeSet<String> {
    let listed: Value =
        serde_json::from_str(&TestDirectory::new().invoke("list --json").stdout).unwrap();
    let nemeses = listed["nemeses"].as_array().unwrap().iter();
    let scripted = nemeses.filter(|nemesis| {
        nemesis["name"] != "chaos"
            && nemesis["name"] != "observe"
            && nemesis["name"] != "rolling-upgrade"
            && nemesis["patterns"] != serde_json::json!(["exec"])
    });
    scripted.map(|nemesis| nemesis["name"].as_str().unwrap().to_owned()).collect()
}

fn run_trials(options: &str) -> RunOutput {
    TestDirectory::new().run_trials(options)
}

struct RunOutput {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

impl RunOutput {
    fn capture(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            exit_code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn get_trials(&self) -> Vec<Value> {
        let mut json: Value = serde_json::from_str(&self.stdout).expect(&self.stderr);
        serde_json::from_value(json["trials"].take()).unwrap()
    }

    fn get_trial(&self, workload: &str, nemesis: &str) -> Value {
        let found = self
            .get_trials()
            .into_iter()
            .find(|it| it["workload"] == workload && it["nemesis"] == nemesis);
        found.unwrap_or_else(|| panic!("{workload} did not run under {nemesis}"))
    }

    fn get_only_trial(&self) -> Value {
        let [trial] = self.get_trials().try_into().unwrap();
        trial
    }

    /// On a mismatch, shows the trials that did not go as promised.
    #[track_caller]
    fn assert_exit_code(self, code: i32) -> Self {
        if self.exit_code != code {
            let trials = if self.stdout.is_empty() { Vec::new() } else { self.get_trials() };
            let unexpected = trials.iter().filter(|it| trials.len() == 1 || !has_passed(it));
            let unexpected: String = unexpected.map(|trial| format!("{trial:#}\n")).collect();
            panic!("exit code {} instead of {code}\n{}\n{unexpected}", self.exit_code, self.stderr);
        }
        self
    }
}

fn has_passed(trial: &Value) -> bool {
    trial["judgement"]["conclusion"] == "passed"
}

fn count_anomalies(trial: &Value, anomaly: &str) -> u64 {
    trial["anomalies"][anomaly].as_u64().unwrap_or(0)
}
