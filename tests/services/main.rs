//! `ackaudit test` gives each service in manifest.toml its expected verdict.
//!
//! Build the services with `.ci/services gate`, or with `.ci/services full` for the nightly tests.
//! Then run `.ci/services run cargo test --test services -- --ignored --test-threads 1 FILTER`.

mod harness;
mod manifest;
mod runner;

use std::collections::BTreeSet;
use std::process::Command;

use manifest::Manifest;
use runner::{check_concurrently, check_correct, check_defect};

/// Services mostly wait for the harness, so several runs fit on two cores.
const GATE_CONCURRENCY: usize = 4;

#[test]
fn the_manifest_lists_every_service_file_once() {
    let patterns = ["examples/*.toml", "tests/services/corpus/*.toml", ":!examples/audit"];
    let mut git = Command::new("git");
    let output = git.current_dir(runner::ROOT).arg("ls-files").args(patterns).output().unwrap();
    let tracked_files = String::from_utf8(output.stdout).unwrap();
    let manifest = Manifest::load();
    let mut listed_files: Vec<_> = manifest.defective.iter().map(|it| it.file.as_str()).collect();
    listed_files.extend(manifest.correct.iter().map(|it| it.file.as_str()));
    listed_files.sort_unstable();
    assert_eq!(listed_files, Vec::from_iter(tracked_files.lines().collect::<BTreeSet<_>>()));
}

#[test]
#[ignore = "needs `.ci/services gate`"]
fn each_kind_of_defect_is_found_by_its_nemesis() {
    let mut defects = Manifest::load().defective;
    defects.retain(|defect| defect.gate);
    check_concurrently(&defects, GATE_CONCURRENCY, |defect| {
        check_defect(defect, "--seed 1", Some(1))
    });
}

#[test]
#[ignore = "needs `.ci/services gate`"]
fn a_correct_service_passes_a_full_run() {
    let manifest = Manifest::load();
    check_correct(manifest.get_correct("python/batching.toml"), "--seed 1").unwrap();
}

#[test]
#[ignore = "needs Docker and `.ci/services gate`"]
fn a_defect_is_found_on_kafka() {
    let manifest = Manifest::load();
    let defect = manifest.get_defective("node/bounded-retries.toml");
    check_defect(defect, "--seed 1 --target docker", Some(1)).unwrap();
}

mod nightly {
    use super::*;

    const CONCURRENCY: usize = 2;

    #[test]
    #[ignore = "needs `.ci/services full`"]
    fn each_defect_is_found_five_times_of_five() {
        check_concurrently(&Manifest::load().defective, CONCURRENCY, |defect| {
            check_defect(defect, "--target embedded", Some(5))
        });
    }

    #[test]
    #[ignore = "needs `.ci/services full`"]
    fn each_defect_is_found_in_a_full_run() {
        check_concurrently(&Manifest::load().defective, CONCURRENCY, |defect| {
            check_defect(defect, "--target embedded", None)
        });
    }

    #[test]
    #[ignore = "needs `.ci/services full`"]
    fn each_correct_service_passes_a_full_run() {
        check_concurrently(&Manifest::load().correct, CONCURRENCY, |service| {
            check_correct(service, "--target embedded")
        });
    }

    #[test]
    #[ignore = "needs Docker and `.ci/services full`"]
    fn each_defect_is_found_in_a_full_run_on_kafka() {
        check_concurrently(&Manifest::load().defective, 1, |defect| {
            check_defect(defect, "--target docker", None)
        });
    }

    #[test]
    #[ignore = "needs Docker and `.ci/services full`"]
    fn each_correct_service_passes_a_full_run_on_kafka() {
        check_concurrently(&Manifest::load().correct, 1, |service| {
            check_correct(service, "--target docker")
        });
    }
}
