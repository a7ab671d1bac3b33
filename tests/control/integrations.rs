//! Runs projects that use the pytest and JUnit packages, from a directory outside the checkout.
//! `.ci/integrations` builds and installs the packages.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::docs::list_code_blocks;
use crate::server::{BINARY, run_command};

pub fn get_repository_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative_path)
}

/// Copies a project, and adds the manual's example in its language.
fn copy_project(name: &str) -> TempDir {
    let directory = TempDir::new().unwrap();
    let source = get_repository_path("tests/control").join(name).join(".");
    run_command(Command::new("cp").arg("-R").arg(source).arg(directory.path()));
    let example = match name {
        "pytest" => Some(("python", "test_manual.py")),
        "junit" => Some(("java", "src/test/java/OrdersTest.java")),
        _ => None,
    };
    if let Some((language, file)) = example {
        std::fs::write(directory.path().join(file), list_code_blocks(language)[0]).unwrap();
    }
    directory
}

/// Runs pytest from the virtual environment `environment` in `target/ci`, with nothing in PATH.
pub fn run_pytest(project: &str, environment: &str, configure: impl FnOnce(&mut Command)) {
    let directory = copy_project(project);
    let python = get_repository_path("target/ci").join(environment).join("bin/python");
    let mut command = Command::new(python);
    command.args(["-m", "pytest"]).current_dir(&directory).env_remove("ACKAUDIT_BINARY");
    configure(command.env("PATH", ""));
    println!("{}", run_command(&mut command));
}

pub fn run_maven_tests(project: &str) {
    let directory = copy_project(project);
    let mut command = Command::new("mvn");
    command.args(["--batch-mode", "test"]).current_dir(&directory);
    command.env("ACKAUDIT_BINARY", BINARY).env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    println!("{}", run_command(&mut command));
}

#[test]
#[ignore = "needs `.ci/integrations gate`"]
fn the_pytest_plugin_injects_faults() {
    run_pytest("pytest", "integrations", |command| {
        command.args(["-p", "pytest_ackaudit.plugin"]).env("ACKAUDIT_BINARY", BINARY);
        command.env("PYTHONPATH", get_repository_path("integrations/pytest/src"));
    });
}

#[test]
#[ignore = "needs `.ci/integrations full`"]
fn nightly_the_installed_wheel_injects_faults_with_its_own_binary() {
    run_pytest("pytest", "integrations-wheel", |_| {});
}

#[test]
#[ignore = "needs `.ci/integrations gate`"]
fn the_installed_junit_extension_injects_faults() {
    run_maven_tests("junit");
}
