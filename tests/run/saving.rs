//! What a run leaves on disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::{RunOutput, TestDirectory, lock_cores};

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect()
}

#[test]
fn check_gives_the_same_verdict_later_and_no_run_replaces_another() {
    let directory = TestDirectory::new();
    let runs = [(); 2].map(|()| {
        directory
            .run_trials("--workload acks-all --nemesis lose-ack --seed 1")
            .assert_exit_code(0)
            .get_only_trial()
    });
    assert_ne!(runs[0]["history"], runs[1]["history"]);
    for trial in runs {
        let checked =
            directory.invoke(&format!("check --json {}", trial["history"].as_str().unwrap()));
        assert_eq!(checked.assert_exit_code(0).get_only_trial(), trial);
    }
}

#[test]
fn a_password_is_never_saved_or_shown() {
    let directory = TestDirectory::new();
    let output = directory
        .run_trials("--workload acks-1 --nemesis none --set producer.sasl.password=hunter2")
        .assert_exit_code(0);
    assert!(!output.stdout.contains("hunter2") && !output.stderr.contains("hunter2"));
    for file in list_files(directory.path()) {
        assert!(!fs::read_to_string(&file).unwrap().contains("hunter2"), "{}", file.display());
    }
}

#[test]
fn ctrl_c_keeps_the_history_so_far() {
    let endless = "description = 'Endless'\n[[step]]\ndo = 'wait'\nfor = 'acks'\ncount = 1000000";
    let (directory, _cores) =
        (TestDirectory::new().with_file("endless.toml", endless), lock_cores());
    let mut command = directory.build_command("run --workload acks-all --nemesis endless.toml");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let has_acks =
        |file: &PathBuf| fs::read_to_string(file).is_ok_and(|text| text.contains("\"ack\""));
    let history = loop {
        assert!(child.try_wait().unwrap().is_none());
        match list_files(&directory.path().join("runs")).into_iter().find(has_acks) {
            Some(history) => break history,
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    };
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));

    let trial = directory
        .invoke(&format!("check --json {}", history.display()))
        .assert_exit_code(3)
        .get_only_trial();
    assert!(trial["acknowledged"].as_u64().unwrap() > 0);
    assert_eq!(trial["guarantees"]["at-least-once"], "unknown");
}

#[test]
fn two_runs_at_once_keep_apart() {
    let (directory, _cores) = (TestDirectory::new(), lock_cores());
    let run = || directory.invoke("run --json --workload inbox-by-id --nemesis lose-ack --seed 1");
    let [one, other] = std::thread::scope(|scope| {
        [scope.spawn(run), scope.spawn(run)]
            .map(|it| it.join().unwrap().assert_exit_code(0).get_only_trial())
    });
    assert_ne!(one["history"], other["history"]);
}

/// A limit on the size of files fails a write partway, as a full disk does.
#[test]
fn a_write_that_fails_ends_the_run_and_leaves_a_history_that_opens() {
    let (directory, _cores) = (TestDirectory::new(), lock_cores());
    let script = "trap '' XFSZ; ulimit -f 200; \
                  exec \"$0\" run --workload acks-all --nemesis none --records 50000";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_ackaudit")]).current_dir(directory.path());
    let output = RunOutput::capture(&mut shell).assert_exit_code(3);
    assert!(output.stderr.contains("cannot write runs/"), "{}", output.stderr);

    let is_history = |file: &PathBuf| file.to_string_lossy().contains(".jsonl");
    let history = list_files(directory.path()).into_iter().find(is_history).unwrap();
    let trial = directory
        .invoke(&format!("check --json {}", history.display()))
        .assert_exit_code(3)
        .get_only_trial();
    assert_eq!(trial["guarantees"]["at-least-once"], "unknown");
}
