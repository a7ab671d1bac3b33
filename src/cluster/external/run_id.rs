//! The id in the names of a run's resources, and the lock file that shows whether the run is alive.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::str::FromStr;
use std::{env, fmt};

use anyhow::{Context, Result};

use crate::cluster::TOPIC_PREFIX;

const ID_LENGTH: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId(String);

/// What this machine knows about a run.
pub(super) enum RunState {
    Running,
    Exited(RunLock),
    /// It has no lock file of this user's, so it may be running elsewhere.
    Unknown,
}

impl RunId {
    pub fn generate() -> Self {
        Self(uuid::Uuid::new_v4().simple().to_string()[..ID_LENGTH].to_owned())
    }

    /// The run that a topic or group belongs to.
    pub(super) fn from_resource_name(name: &str) -> Option<Self> {
        name.strip_prefix(TOPIC_PREFIX)?.split_once('-')?.0.parse().ok()
    }

    /// The start of every topic name, group id and transactional id of the run.
    pub fn get_prefix(&self) -> String {
        format!("{TOPIC_PREFIX}{self}-")
    }

    fn get_lock_path(&self) -> PathBuf {
        env::temp_dir().join(format!("ackaudit-run-{self}.lock"))
    }

    pub(super) fn get_state(&self) -> RunState {
        let path = self.get_lock_path();
        let user_id = rustix::process::geteuid().as_raw();
        let is_own = fs::symlink_metadata(&path).is_ok_and(|it| it.uid() == user_id);
        match File::open(path).ok().filter(|_| is_own) {
            None => RunState::Unknown,
            Some(file) if file.try_lock().is_err() => RunState::Running,
            Some(_file) => RunState::Exited(RunLock { run_id: self.clone(), _file }),
        }
    }
}

impl FromStr for RunId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        match text.len() == ID_LENGTH && text.bytes().all(is_digit) {
            true => Ok(Self(text.to_owned())),
            false => Err(format!("a run id has {ID_LENGTH} hexadecimal digits")),
        }
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The operating system releases the lock however the process ends. The file stays until the run's
/// resources are deleted.
pub(super) struct RunLock {
    pub run_id: RunId,
    _file: File,
}

impl RunLock {
    pub fn acquire(run_id: &RunId) -> Result<Self> {
        let path = run_id.get_lock_path();
        let file = File::create_new(&path).and_then(|file| file.lock().map(|()| file));
        let _file = file.with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self { run_id: run_id.clone(), _file })
    }

    pub fn remove_file(&self) {
        // A file that stays only refers to a run without resources.
        let _ = fs::remove_file(self.run_id.get_lock_path());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_with_a_whole_id_belongs_to_a_run() {
        let id = RunId::generate();
        assert_eq!(RunId::from_resource_name(&(id.get_prefix() + "orders")), Some(id));
        for name in ["ackaudit-acks-1-none", "ackaudit-0123456789", "x-ackaudit-0123456789-a"] {
            assert_eq!(RunId::from_resource_name(name), None, "{name}");
        }
    }
}
