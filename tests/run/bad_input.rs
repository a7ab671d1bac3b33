//! Bad input is refused with its place and cause, before anything is started or saved.

use crate::TestDirectory;

#[track_caller]
fn assert_rejected(directory: TestDirectory, options: &str, expected: &str) {
    let output = directory.invoke(&format!("run {options}")).assert_exit_code(2);
    assert!(output.stderr.contains(expected), "{}", output.stderr);
    assert!(!directory.path().join("runs").exists());
}

#[test]
fn options() {
    for (options, expected) in [
        ("--workload acks-al", "did you mean acks-all"),
        ("--nemesis missing.toml", "missing.toml: cannot read it"),
        ("--workload acks-0 --nemesis lose-ack", "there is no trial to run"),
        ("--workload acks-1 --set producer.ack=1", "did you mean `acks`"),
        ("--workload idempotent --set producer.acks=1", "(in workload idempotent)"),
        ("--workload acks-1 --set producer.bootstrap.servers=localhost:1", "the harness's to set"),
        ("--workload acks-1 --set topic.replicas=4", "from 1 to 3"),
        ("--workload acks-1 --set broker.log.cleaner.threads=2", "log.cleaner.threads"),
        (
            "--workload commit-after --set consumer.session.timeout.ms=900",
            "below the broker's group.min.session.timeout.ms=1000",
        ),
        ("--target docker --defect hide-aborts", "--defect needs --target embedded"),
        ("--shard 3/2", "expected I/N"),
    ] {
        assert_rejected(TestDirectory::new(), options, expected);
    }
}

/// The image does not exist, so only a refusal that comes before Docker is asked can name the line.
#[test]
fn a_setting_that_librdkafka_rejects_is_named_by_file_and_line() {
    let directory = TestDirectory::new()
        .with_file("mine.toml", "pattern = 'produce'\n\n[producer]\nlinger.ms = 'soon'\n");
    assert_rejected(
        directory,
        "--workload mine.toml --target docker --image ackaudit-none:0",
        "mine.toml:4: ",
    );
}
