//! Nemesis files that a run writes, the triggers of wire faults, and steps that cannot run.

use std::fs;

use serde_json::Value;

use crate::TestDirectory;

/// Returns the fault events in the history of `trial`.
fn read_faults(directory: &TestDirectory, trial: &Value) -> Vec<Value> {
    directory.read_events(trial).into_iter().filter_map(|it| it.get("fault").cloned()).collect()
}

#[test]
fn chaos_saves_a_nemesis_file_that_replays_its_faults() {
    let directory = TestDirectory::new();
    let workload = "--workload idempotent-one-in-flight";
    let original = directory.run_trials(&format!("{workload} --nemesis chaos --seed 1"));
    let original = original.assert_exit_code(0).get_only_trial();
    let saved_path = original["history"].as_str().unwrap().replace(".jsonl", ".nemesis.toml");
    let saved = fs::read_to_string(directory.path().join(&saved_path)).unwrap();
    assert!(!saved.contains("do = \"chaos\""), "{saved}");

    let replay = directory.run_trials(&format!("{workload} --nemesis {saved_path} --seed 2"));
    let replay = replay.assert_exit_code(0).get_only_trial();
    assert_eq!(replay["nemesis"], "chaos");
    // Whether a wire fault meets a request depends on timing.
    let [original, replay] = [original, replay].map(|trial| {
        let mut faults = read_faults(&directory, &trial);
        faults.retain(|fault| fault.get("process").is_none());
        faults
    });
    assert!(original.len() >= 2, "{saved}");
    assert_eq!(original, replay);
}

#[test]
fn a_trigger_selects_the_instance_and_the_occurrence() {
    let nemesis = "description = 'A test'\npatterns = 'consume'\n[[step]]\ndo = 'lose-response'\n\
                   api = 'offset-commit'\ninstance = 2\noccurrence = 15";
    let directory = TestDirectory::new().with_file("test.toml", nemesis);
    let output = directory.run_trials("--workload commit-after --nemesis test.toml");
    let events = directory.read_events(&output.assert_exit_code(0).get_only_trial());

    let start = events.iter().find(|it| it["start"]["name"] == "consumer-2").unwrap();
    let process = &start["start"]["process"];
    let script_start =
        events.iter().position(|it| it["proved"]["stage"] == "flowed-before").unwrap();
    let fault_index = events.iter().position(|it| it.get("fault").is_some()).unwrap();
    assert_eq!(events[fault_index]["fault"]["process"], *process);
    let commits =
        events[script_start..fault_index].iter().filter(|it| it["commit"]["process"] == *process);
    assert!(commits.count() >= 14);
}

#[test]
fn an_upgrade_needs_docker_and_a_second_image() {
    for (options, expected) in [
        ("--nemesis rolling-upgrade", "the new image in --upgrade-image"),
        ("--upgrade-image apache/kafka:4.4.0", "--upgrade-image needs --target docker"),
    ] {
        let output = TestDirectory::new().invoke(&format!("run {options}")).assert_exit_code(2);
        assert!(output.stderr.contains(expected), "{}", output.stderr);
    }
}

#[test]
fn a_step_that_misses_its_effect_proves_nothing() {
    for (steps, reason) in [
        ("do = 'hold-writes'\n[[step]]\ndo = 'redirect-write'", "should have been refused"),
        ("do = 'move-leader'\nto = 'followers'", "`to` must name one broker"),
        ("do = 'reassign'\nreplicas = [1, 1]", "did not accept the reassignment"),
    ] {
        let nemesis = format!("description = 'A test'\npatterns = 'produce'\n[[step]]\n{steps}");
        let directory = TestDirectory::new().with_file("test.toml", &nemesis);
        let output = directory.run_trials("--workload acks-all --nemesis test.toml");
        let trial = output.assert_exit_code(3).get_only_trial();
        assert_eq!(trial["guarantees"]["at-least-once"], "unknown");
        assert!(trial["reasons"].to_string().contains(reason), "{trial:#}");
    }
}
