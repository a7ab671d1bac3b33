//! Kafka's Java client, from the user's own jar, behind a thin program compiled for each run.

mod classpath;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, bail};

pub use self::classpath::{jars, list_files};
use super::Adapter;
use crate::catalogue::ClientName;

const MAIN_CLASS: &str = "Bridge";
const SOURCE: &str = include_str!("../../../adapters/java/Bridge.java");

/// Dozens of these JVMs start at once and none lives long, so all is tuned for a cheap start.
const JVM_FLAGS: [&str; 8] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-Xms16m",
    // Standard output carries the replies.
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
];

const GET_A_JDK: &str = "--client java needs a JDK, version 11 or later, on PATH or under \
    JAVA_HOME. Install one with `apt install default-jdk-headless` or `brew install openjdk`, or \
    from https://adoptium.net";

/// Compiles the adapter against the jars of `classpath`, and launches it.
pub(super) fn launch_adapter(classpath: &str) -> anyhow::Result<Adapter> {
    let jars = env::join_paths(jars(classpath)?)?;
    let classes = tempfile::Builder::new().prefix("ackaudit-java-").tempdir()?;
    compile(&jars, classes.path())?;
    // The launcher owns the classes, so they are removed with the adapter.
    let launcher = move || {
        let classpath = [&jars, classes.path().as_os_str()].join(":".as_ref());
        let mut command = create_command("java");
        command.args(JVM_FLAGS).arg("-cp").arg(classpath).arg(MAIN_CLASS);
        command
    };
    Adapter::launch(ClientName::Java, Box::new(launcher))
        .with_context(|| format!("the Java client did not start. {GET_A_JDK}"))
}

fn find_tool(name: &str) -> PathBuf {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    home.map_or_else(|| name.into(), |home| Path::new(&home).join("bin").join(name))
}

/// A JVM decodes paths with the locale's character set, which is ASCII when no locale is set.
fn create_command(tool: &str) -> Command {
    let mut command = Command::new(find_tool(tool));
    command.env("LC_ALL", "C.UTF-8");
    command
}

fn compile(jars: &OsString, into: &Path) -> anyhow::Result<()> {
    let source = into.join(MAIN_CLASS).with_extension("java");
    fs::write(&source, SOURCE)?;
    let output = create_command("javac")
        .args(JVM_FLAGS.map(|flag| format!("-J{flag}")))
        // Plain concatenation spares each JVM the cost of linking the dynamic kind.
        .args(["-nowarn", "-proc:none", "-XDstringConcat=inline", "-cp"])
        .arg(jars)
        .arg(&source)
        .output()
        .with_context(|| format!("cannot run {}. {GET_A_JDK}", find_tool("javac").display()))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        bail!(
            "javac cannot build against this jar; ackaudit needs kafka-clients 2.8 or later, and \
             a JDK at least as new as the jar requires:\n{}",
            errors.trim()
        );
    }
    Ok(())
}
