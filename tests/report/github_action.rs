//! The script of the GitHub Action, with the environment that a runner gives it.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::assert_has;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/integrations/github-action/run");
const AWKWARD_FILE: &str = "-<b>$(touch injected) *.conf";

struct ActionOutput {
    exit_code: i32,
    summary: String,
    outputs: String,
}

fn run_action(command: &str, files: &str, options: &str) -> ActionOutput {
    let directory = TempDir::new().unwrap();
    let get_path = |name: &str| directory.path().join(name);
    fs::write(get_path(AWKWARD_FILE), "request.required.acks=1\n").unwrap();
    let output = Command::new(SCRIPT)
        .current_dir(&directory)
        .env("RUNNER_TEMP", directory.path())
        .env("GITHUB_STEP_SUMMARY", get_path("summary"))
        .env("GITHUB_OUTPUT", get_path("outputs"))
        .env("INPUT_BINARY", env!("CARGO_BIN_EXE_ackaudit"))
        .envs([("INPUT_COMMAND", command), ("INPUT_FILES", files), ("INPUT_OPTIONS", options)])
        .output()
        .unwrap();
    assert!(!get_path("injected").exists());
    let read = |name| fs::read_to_string(get_path(name)).unwrap_or_default();
    let exit_code = output.status.code().unwrap();
    ActionOutput { exit_code, summary: read("summary"), outputs: read("outputs") }
}

#[test]
fn a_failed_audit_fails_the_step_and_writes_its_summary_as_text() {
    let options = "--require at-least-once\n--nemesis isolate-leader --seed 1\n";
    let output = run_action("audit", &format!("{AWKWARD_FILE}\n"), options);
    assert_eq!(output.exit_code, 1, "{}", output.summary);
    assert_has(&output.summary, r"-&#60;b&#62;\$(touch injected) \*.conf: FAILED");
    let harm = output.summary.lines().find(|line| line.contains("producer loses records")).unwrap();
    assert_has(harm, "Under isolate-leader: record");
    assert_has(harm, "`request.required.acks=all`");
    assert_has(&output.outputs, "exit-code=1\n");
    assert_has(&output.outputs, "report=/");
}

#[test]
fn a_step_that_tests_nothing_fails() {
    for (command, options, expected_exit_code) in
        [("test", "$(touch injected)", 2), ("test", "--help", 3), ("clean", "", 2)]
    {
        let output = run_action(command, "", options);
        assert_eq!(output.exit_code, expected_exit_code, "{command} {options}");
        assert!(!output.outputs.contains("report="));
    }
}
