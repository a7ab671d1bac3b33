//! Log output on standard error, and the debug log of an inconclusive trial.

use std::fs;

use crate::{RunOutput, TestDirectory, lock_cores};

#[test]
fn only_rust_log_or_a_flag_prints_events() {
    let (directory, _cores) = (TestDirectory::new(), lock_cores());
    let arguments = "run --json --workload acks-all --nemesis lose-ack";
    let prints_fault = |flags: &str, filter: &str| {
        let mut command = directory.build_command(&format!("{arguments} {flags}"));
        let output = RunOutput::capture(command.env("RUST_LOG", filter)).assert_exit_code(0);
        let history = output.get_only_trial()["history"].as_str().unwrap().to_owned();
        assert!(!directory.path().join(history.replace(".jsonl", ".debug.log")).exists());
        output.stderr.contains("produce response lost")
    };
    assert!(!prints_fault("", ""));
    assert!(prints_fault("-v", ""));
    assert!(prints_fault("", "ackaudit=info"));
}

/// `acks-all` has its client in the harness's process, and `orders-inventory` in a child.
#[test]
fn an_inconclusive_trial_saves_a_debug_log_with_the_clients_own_lines() {
    let nemesis = "description = 'A test'\ndeadline = '2s'\n\
                   [[step]]\ndo = 'lose-request'\napi = 'produce'\n\
                   [[step]]\ndo = 'wait-leader-leaves'\nnodes = 'leader'";
    let directory = TestDirectory::new().with_file("test.toml", nemesis);
    let options = "--workload acks-all --workload orders-inventory --nemesis test.toml \
                   --set producer.sasl.password=hunter2";
    let trials = directory.run_trials(options).assert_exit_code(3).get_trials();
    assert_eq!(trials.len(), 2);
    for trial in trials {
        let path = trial["history"].as_str().unwrap().replace(".jsonl", ".debug.log");
        let log = fs::read_to_string(directory.path().join(path)).unwrap();
        assert!(log.contains("waited 2s for leadership to leave broker 1"), "{log}");
        assert!(log.contains("ackaudit::client::log: FAIL"), "{log}");
        assert!(!log.contains("hunter2"), "{log}");
    }
}
