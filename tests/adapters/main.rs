//! `--adapter`, the bundled adapters and `ackaudit conformance`, as users call them.

mod bundled;
mod protocol;
mod table;

use std::process::Command;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

struct RunOutput {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

/// Returns the command `ackaudit WORDS`.
fn build_command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
    command.args(words.split_whitespace());
    command
}

impl RunOutput {
    /// Runs `command` in an empty directory. Trials run on real clocks, so one runs at a time.
    fn capture(command: &mut Command) -> Self {
        static CORES: Mutex<()> = Mutex::new(());
        let _cores = CORES.lock().unwrap_or_else(PoisonError::into_inner);
        let directory = tempfile::tempdir().unwrap();
        let output = command.current_dir(directory.path()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { exit_code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn assert_exit_code(self, expected: i32) -> Self {
        assert_eq!(self.exit_code, expected, "{}\n{}", self.stderr, self.stdout);
        self
    }

    #[track_caller]
    fn assert_error(&self, exit_code: i32, text: &str) {
        assert!(
            self.exit_code == exit_code && self.stderr.contains(text),
            "{}: {}",
            self.exit_code,
            self.stderr
        );
    }

    /// Returns the array `name` of the JSON output.
    fn get_list(&self, name: &str) -> Vec<Value> {
        let mut json: Value = serde_json::from_str(&self.stdout).expect(&self.stderr);
        serde_json::from_value(json[name].take()).unwrap()
    }

    fn get_only_trial(&self) -> Value {
        let [trial] = self.get_list("trials").try_into().unwrap();
        trial
    }
}

fn run_ackaudit(words: &str) -> RunOutput {
    RunOutput::capture(&mut build_command(words))
}
