//! Why a history could not be read or exported.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Line;
use super::input::Flaw;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub path: PathBuf,
    /// Absent when the file as a whole is at fault.
    pub line: Option<Line>,
    pub cause: String,
}

impl Error {
    pub(super) fn new(path: &Path, Flaw { line, cause }: Flaw) -> Self {
        Self { path: path.to_owned(), line, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        write!(formatter, ": {}", self.cause)
    }
}

impl std::error::Error for Error {}
