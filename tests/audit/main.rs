//! The clients, the audit and the example services, each against the embedded broker.

mod clients;
mod command;

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

fn classpath() -> String {
    std::env::var("ACKAUDIT_CLASSPATH").expect("ACKAUDIT_CLASSPATH names Kafka's client jars")
}

/// What came of one command.
struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
    /// Holds the run.
    out: TempDir,
}

impl Outcome {
    /// Runs `ackaudit` in the package's root with the words of `line`, then `more`.
    fn of(line: &str, more: &[&str]) -> Outcome {
        let out = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
        command.current_dir(env!("CARGO_MANIFEST_DIR")).args(line.split_whitespace()).args(more);
        if !line.starts_with("report") {
            command.args(["--seed", "1"]);
        }
        let output = command.arg("--out").arg(out.path()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { code: output.status.code().unwrap(), stdout, stderr, out }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Outcome {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
