//! How long a whole audit takes on the embedded broker, advice included.
//!
//! Run with `ACKAUDIT_CLASSPATH=JARS cargo bench --bench audit`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const LIBRDKAFKA_GOAL: Duration = Duration::from_secs(10);
const JAVA_GOAL: Duration = Duration::from_secs(20);

const FILES: [(&str, Duration); 4] = [
    ("kcat.conf", LIBRDKAFKA_GOAL),
    ("appsettings.json", LIBRDKAFKA_GOAL),
    ("producer.properties", JAVA_GOAL),
    ("application.yml", JAVA_GOAL),
];

fn main() -> Result<()> {
    let out = tempfile::tempdir()?;
    for (file, goal) in FILES {
        let mut audit = Command::new(env!("CARGO_BIN_EXE_ackaudit"));
        audit.current_dir(env!("CARGO_MANIFEST_DIR")).stdout(Stdio::null());
        audit.arg("audit").arg(format!("examples/audit/{file}")).arg("--out").arg(out.path());
        let started = Instant::now();
        let status = audit.status()?;
        let took = started.elapsed();
        ensure!(status.success(), "the audit of {file} reached no verdict: {status}");
        println!("{file:20} {took:>6.1?} (goal {goal:?})");
    }
    Ok(())
}
