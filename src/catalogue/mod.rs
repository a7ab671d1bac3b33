//! Workload and nemesis files, parsed and validated into plain types.

pub mod claims;
mod client_expectations;
mod error;
mod expect;
mod nemesis;
mod parameters;
mod settings;
mod step;
mod table;
mod workload;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use include_dir::{Dir, include_dir};

pub use client_expectations::ClientExpectations;
pub use error::{Error, Result, near_matches};
pub use expect::Expect;
pub use nemesis::{Need, Nemesis};
pub use settings::{ClientName, ClientSettings, Layer, Overrides, Setting};
pub use step::{
    Api, Checkpoint, ClientFault, ClusterFault, Counted, Fault, Moment, Node, RequestPoint,
    Scripted, ServiceStep, Step, Trigger, Wait, WireAction, WireFault, parse_step,
};
pub use table::{Table, Value, name_of};
pub use workload::{
    Application, CommitStyle, Inbox, OffsetRoute, Pattern, Under, Workload, Writer,
};

/// The largest workload or nemesis file that is read.
pub const MAX_FILE_BYTES: u64 = 1024 * 1024;

/// Something that is either built in or read from a user's file.
pub trait Entry: Sized {
    /// What it is called in messages.
    const KIND: &'static str;
    /// Where the built-in ones live in the repository.
    const DIRECTORY: &'static str;
    const FILES: &'static Dir<'static>;

    /// Parses `text`. `file` names it in errors, and its stem becomes the entry's name.
    fn parse(file: &str, text: &str) -> Result<Self>;

    /// Parses a file of [`Self::FILES`].
    fn parse_built_in(file: &str, text: &str) -> Result<Self> {
        Self::parse(file, text)
    }

    /// The names of the built-in ones, in alphabetical order.
    fn names() -> Vec<String> {
        let mut names: Vec<_> = Self::FILES.files().map(|file| stem(file.path())).collect();
        names.sort();
        names
    }

    /// Every built-in one.
    fn built_in() -> Result<Vec<Self>> {
        Self::names().iter().map(|name| Self::find(name)).collect()
    }

    /// The built-in one of that name, or else the file at that path.
    fn find(name: &str) -> Result<Self> {
        let file = format!("{name}.toml");
        if let Some(text) = Self::FILES.get_file(&file).and_then(|file| file.contents_utf8()) {
            return Self::parse_built_in(&format!("{}/{file}", Self::DIRECTORY), text);
        }
        let path = Path::new(name);
        if path.is_file() || path.extension().is_some() || name.contains('/') {
            return Self::parse(name, &read_file(path)?);
        }
        let hint = near_matches(name, Self::names());
        let cause =
            format!("no {} is called {name:?}{hint} (`ackaudit list` shows them all)", Self::KIND);
        Err(Error::at(format!("--{}", Self::KIND), cause))
    }
}

impl Entry for Workload {
    const KIND: &'static str = "workload";
    const DIRECTORY: &'static str = "workloads";
    const FILES: &'static Dir<'static> = &include_dir!("$CARGO_MANIFEST_DIR/workloads");

    fn parse(file: &str, text: &str) -> Result<Self> {
        workload::parse(stem(Path::new(file)), table::Table::parse(file, text)?)
    }

    fn parse_built_in(file: &str, text: &str) -> Result<Self> {
        let mut workload = Self::parse(file, text)?;
        workload.expect.extend_from_slice(&expect::KNOWN_DEFECTS);
        Ok(workload)
    }
}

impl Entry for Nemesis {
    const KIND: &'static str = "nemesis";
    const DIRECTORY: &'static str = "nemeses";
    const FILES: &'static Dir<'static> = &include_dir!("$CARGO_MANIFEST_DIR/nemeses");

    fn parse(file: &str, text: &str) -> Result<Self> {
        nemesis::parse(stem(Path::new(file)), table::Table::parse(file, text)?)
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Reads a file of at most [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<String> {
    let mut text = String::new();
    let length = File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text))
        .map_err(|error| Error::at(path.display(), format!("cannot read it: {error}")))?;
    if length as u64 > MAX_FILE_BYTES {
        return Err(Error::at(path.display(), format!("over the limit of {MAX_FILE_BYTES} bytes")));
    }
    Ok(text)
}

#[cfg(test)]
mod tests;
