//! A run stays within the limits of the operating system and within `--jobs`.

use std::os::unix::process::CommandExt;

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::{RunOutput, TestDirectory, lock_cores};

/// Runs `ackaudit` with `arguments`, and with `limit` as the soft and hard limit on `resource`.
fn run_with_limit(
    directory: &TestDirectory,
    resource: Resource,
    limit: u64,
    arguments: &str,
) -> RunOutput {
    let _cores = lock_cores();
    let mut command = directory.build_command(arguments);
    let limits = Rlimit { current: Some(limit), maximum: Some(limit) };
    // SAFETY: the closure makes one system call, and does not allocate.
    unsafe { command.pre_exec(move || Ok(setrlimit(resource, limits)?)) };
    RunOutput::capture(&mut command)
}

#[test]
fn a_file_limit_too_low_for_one_trial_is_named_before_anything_starts() {
    let directory = TestDirectory::new();
    let output =
        run_with_limit(&directory, Resource::Nofile, 128, "run --nemesis none").assert_exit_code(2);
    let expected = "ulimit -n: the limit on open files is 128, and one trial of ";
    assert!(output.stderr.contains(expected), "{}", output.stderr);
    assert!(!directory.path().join("runs").exists());
}

/// For a user other than root, the limit can also prevent the runtime's threads.
#[test]
fn a_thread_limit_too_low_for_one_trial_is_an_error() {
    let directory = TestDirectory::new();
    let output = run_with_limit(&directory, Resource::Nproc, 20, "run --nemesis none");
    let expected =
        if output.exit_code == 2 { "ulimit -u: the limit on" } else { "the harness failed" };
    assert!(
        matches!(output.exit_code, 2 | 3) && output.stderr.contains(expected),
        "{}",
        output.stderr
    );
    assert!(!directory.path().join("runs").exists());
}

/// In one round these trials need more than the limit.
#[test]
fn a_round_is_split_to_fit_the_file_limit() {
    let arguments = "run --json --nemesis none";
    let output = run_with_limit(&TestDirectory::new(), Resource::Nofile, 400, arguments);
    assert!(output.assert_exit_code(0).get_trials().len() >= 25);
}

#[test]
#[ignore = "takes minutes"]
fn nightly_the_catalogue_fits_in_1024_open_files() {
    let output = run_with_limit(&TestDirectory::new(), Resource::Nofile, 1024, "run --json");
    assert!(output.assert_exit_code(0).get_trials().len() > 400);
}

#[test]
fn an_audit_fits_in_1024_open_files() {
    let directory =
        TestDirectory::new().with_file("kcat.conf", include_str!("../../examples/audit/kcat.conf"));
    let arguments =
        "audit kcat.conf --nemesis isolate-leader --nemesis lose-ack --nemesis crash-consumer";
    run_with_limit(&directory, Resource::Nofile, 1024, arguments).assert_exit_code(0);
}

#[test]
fn one_job_runs_trials_one_after_another() {
    let options =
        "-v --jobs 1 --workload acks-1 --workload acks-all --nemesis none --nemesis lose-ack";
    let output = TestDirectory::new().run_trials(options).assert_exit_code(0);
    let stages = output.stderr.lines().filter_map(|line| line.split_once("stage=")).map(|it| it.1);
    let bounds: Vec<_> =
        stages.filter(|stage| ["FlowedBefore", "ReadBack"].contains(stage)).collect();
    assert_eq!(bounds, ["FlowedBefore", "ReadBack"].repeat(4));
}
