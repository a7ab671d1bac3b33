//! Awkward text, secrets, and runs that cannot be used.

use std::fs;
use std::path::Path;

use ackaudit::history::Header;
use ackaudit::report::{self, RunDir, RunInfo};

use crate::histories::{Plot, header, save_run};
use crate::{RunDirectory, assert_has};

const AWKWARD: &str = "<script>alert(1)</script>|`x`[a](b)\"\x1b[31m\n\0]]>";

pub fn awkward() -> Header {
    let mut header = header(&format!("../{AWKWARD}"), AWKWARD);
    header.workload_description = AWKWARD.into();
    header.nemesis_description = AWKWARD.into();
    header.image = Some(AWKWARD.into());
    for field in [&mut header.kafka_version, &mut header.client, &mut header.client_version] {
        *field = AWKWARD.into();
    }
    header.settings.insert(format!("producer.{AWKWARD}"), AWKWARD.into());
    header.overrides.insert(format!("producer.{AWKWARD}"), AWKWARD.into());
    header
}

#[test]
fn awkward_text_stays_text_in_every_format() {
    let directory =
        RunDirectory::of(&[(awkward(), Plot::Duplicate), (header("a", "b"), Plot::Safe)]);
    let mut views = directory.site();
    let trials = directory.load().unwrap().trials;
    views.insert("summary".into(), report::summary(&trials, 0, false));
    views.insert("detail".into(), trials.iter().map(|it| report::detail(it, false)).collect());
    for (name, content) in &views {
        assert!(!name.contains(".."), "{name}");
        assert!(!content.contains(|c: char| c.is_control() && c != '\n'), "{name}");
        if name.contains('.') && !name.ends_with(".json") {
            assert!(!content.contains("<script") && !content.contains("]]>"), "{name}");
        }
    }
    assert_has(&views["method.md"], r"&#60;/script&#62;&#124;\`x\`\[a\](b)");
    for (name, content) in views.iter().filter(|(name, _)| name.ends_with(".md")) {
        let rows: Vec<_> = content.lines().map(|it| it.matches('|').count()).collect();
        assert!(rows.windows(2).all(|pair| pair.contains(&0) || pair[0] == pair[1]), "{name}");
    }
}

#[test]
fn names_with_the_same_slug_keep_their_own_files() {
    let directory =
        RunDirectory::of(&[(header("a b", "n"), Plot::Loss), (header("a/b", "n"), Plot::Safe)]);
    assert_eq!(directory.site().keys().filter(|name| name.starts_with("trials/")).count(), 2);
}

#[test]
fn no_secret_and_no_directory_is_published() {
    let mut header = header("acks-1", "isolate-leader");
    for (key, value) in [("sasl.password", "hunter2"), ("ssl.ca.location", "/home/kim/ca.pem")] {
        header.settings.insert(format!("producer.{key}"), value.into());
        header.overrides.insert(format!("producer.{key}"), value.into());
        header.rerun += &format!(" --set producer.{key}={value}");
    }
    let directory = RunDirectory::new();
    let info = RunInfo { command: "/home/kim/ackaudit run".into(), ..RunInfo::default() };
    save_run(
        directory.0.path(),
        info,
        &[(header.clone(), Plot::Duplicate), (header, Plot::Missed)],
        90,
    );
    for (name, content) in directory.site() {
        for private in ["hunter2", "kim", directory.0.path().to_str().unwrap()] {
            assert!(!content.contains(private) && !name.contains(private), "{private} in {name}");
        }
    }
}

#[test]
fn a_run_that_cannot_be_used_is_named_with_the_cause() {
    fn edit(path: &Path, change: impl Fn(&str) -> String) {
        fs::write(path, change(&fs::read_to_string(path).unwrap())).unwrap();
    }
    const HISTORY: &str = "histories/w.n.jsonl";
    type Harm = fn(&Path);
    let harms: [(Harm, &str); 7] = [
        (|run| edit(&run.join("run.json"), |it| it[..40].into()), "is damaged"),
        (|run| edit(&run.join("run.json"), |it| it.replace(r#"mat": 1"#, r#"mat": 9"#)), "newer"),
        (|run| edit(&run.join("run.json"), |it| it.replace("w.n.", "../w.n.")), "not a file name"),
        (|run| fs::remove_file(run.join("run.json")).unwrap(), "cannot read"),
        (|run| fs::remove_file(run.join(HISTORY)).unwrap(), "w.n.jsonl"),
        (|run| edit(&run.join(HISTORY), |it| it.replacen("\"send\"", "send", 1)), "line 4"),
        (|run| edit(&run.join(HISTORY), |it| it[..it.len() / 2].into()), "is damaged"),
    ];
    for (harm, cause) in harms {
        let directory = RunDirectory::of(&[(header("w", "n"), Plot::Safe)]);
        let run = directory.add(&[(header("w", "n"), Plot::Safe)]);
        harm(&run);
        let message = format!("{:#}", directory.load().err().unwrap());
        assert_has(&message, run.to_str().unwrap());
        assert_has(&message, cause);
    }
}

#[test]
fn runs_made_together_get_their_own_directories_and_are_unfinished() {
    let directory = RunDirectory::new();
    assert_has(&directory.load().err().unwrap().to_string(), "holds no run");
    let create = || RunDir::create(directory.0.path(), RunInfo::default()).unwrap();
    let runs = [create(), create()];
    assert_ne!(runs[0].path(), runs[1].path());
    assert_eq!(directory.load().err().unwrap().to_string().matches("is unfinished").count(), 2);
}

#[test]
fn the_command_leaves_the_old_report_whole_when_a_run_is_bad() {
    let (directory, out) =
        (RunDirectory::of(&[(header("w", "n"), Plot::Duplicate)]), RunDirectory::new());
    let report = || {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_ackaudit"));
        command.arg("report").arg(directory.0.path()).arg("--out").arg(out.0.path()).assert()
    };
    let readme = || fs::read_to_string(out.0.path().join("README.md")).unwrap();
    report().success();
    let before = readme();
    assert_has(&before, "duplicates records");

    directory.add(&[(header("w", "n"), Plot::Safe)]);
    let unfinished = RunDir::create(directory.0.path(), RunInfo::default()).unwrap();
    let stderr = String::from_utf8(report().code(2).get_output().stderr.clone()).unwrap();
    assert_has(&stderr, unfinished.path().to_str().unwrap());
    assert_eq!(readme(), before);
}
