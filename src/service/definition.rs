//! The description of a user's service.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use super::identifier::IdLocation;
use crate::history::Guarantee;

pub const MAX_INSTANCES: u32 = 16;

const DEFAULT_PAYLOAD: &str = "record {id}";
const DEFAULT_INPUT_TOPIC: &str = "${ACKAUDIT_INPUT}";
const DEFAULT_OUTPUT_TOPIC: &str = "${ACKAUDIT_OUTPUT}";

/// Its strings may contain `${ACKAUDIT_*}`, which each trial expands. It has no `Debug`, because
/// commands and environment values can hold secrets.
#[derive(Clone)]
pub struct Definition {
    pub name: String,
    /// The working directory of every command.
    pub directory: PathBuf,
    pub command: String,
    pub require: BTreeSet<Guarantee>,
    pub instances: u32,
    pub setup: Option<String>,
    pub teardown: Option<String>,
    pub kill_command: Option<String>,
    pub startup_timeout: Duration,
    pub settle_timeout: Duration,
    pub skip_nemeses: BTreeSet<String>,
    pub env: BTreeMap<String, String>,
    pub input: Input,
    pub output: Output,
    pub dependencies: Vec<Dependency>,
}

#[derive(Clone)]
pub struct Input {
    pub source: InputSource,
    pub payload: String,
    pub filtered_payload: Option<String>,
}

#[derive(Clone)]
pub enum InputSource {
    Topic(String),
    /// The path of a POST to the instance's `ACKAUDIT_PORT`.
    Http(String),
}

#[derive(Clone)]
pub struct Output {
    pub topic: Option<String>,
    pub id: IdLocation,
    /// Where an aggregate's output holds the running count of its key.
    pub count: Option<IdLocation>,
    pub command: Option<String>,
    pub dead_letter_topic: Option<String>,
    pub outputs_per_input: u32,
}

#[derive(Clone)]
pub struct Dependency {
    pub name: String,
    pub address: String,
    pub outage: Duration,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            source: InputSource::Topic(DEFAULT_INPUT_TOPIC.to_owned()),
            payload: DEFAULT_PAYLOAD.to_owned(),
            filtered_payload: None,
        }
    }
}

impl Default for Output {
    fn default() -> Self {
        Self {
            topic: Some(DEFAULT_OUTPUT_TOPIC.to_owned()),
            id: IdLocation::Key,
            count: None,
            command: None,
            dead_letter_topic: None,
            outputs_per_input: 1,
        }
    }
}

impl Definition {
    /// A service from one topic to another, with every default.
    pub fn new(name: String, directory: PathBuf, command: String) -> Self {
        Self {
            name,
            directory,
            command,
            require: [Guarantee::AtLeastOnce].into(),
            instances: 1,
            setup: None,
            teardown: None,
            kill_command: None,
            startup_timeout: Duration::from_secs(120),
            settle_timeout: Duration::from_secs(10),
            skip_nemeses: BTreeSet::new(),
            env: BTreeMap::new(),
            input: Input::default(),
            output: Output::default(),
            dependencies: Vec::new(),
        }
    }

    /// An id that is the same in every run of this definition in this directory. The directory's
    /// inode and creation time salt it, so that a report cannot confirm a guess at a password.
    pub fn compute_id(&self) -> String {
        let mut hasher = DefaultHasher::new();
        let salt = self.directory.metadata().ok().map(|it| (it.ino(), it.created().ok()));
        (salt, &self.name, &self.command, &self.env).hash(&mut hasher);
        format!("{:08x}", hasher.finish() as u32)
    }

    pub fn has_http_input(&self) -> bool {
        matches!(self.input.source, InputSource::Http(_))
    }
}
