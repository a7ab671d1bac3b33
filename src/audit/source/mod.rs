//! Parses configuration files into flat lists of keys and values, each with its location.
//!
//! No error here quotes the file, since any line of it may hold a secret.

mod input;
mod json;
mod kubernetes;
mod lines;
mod properties;
mod unsupported;
mod yaml;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use self::input::{FileFamily, FileNaming, Input};
pub use self::kubernetes::{get_kind, list_manifest_variables};
use crate::catalogue::{Error, MAX_FILE_BYTES, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    Json,
    /// `.properties`.
    Properties,
    /// `.conf`: `key=value` lines without escape sequences.
    Conf,
    /// `key=value` lines under `[section]` headers.
    Ini,
    /// `.env`: environment variables.
    Env,
    /// Any other file name. It is parsed as `.properties`, and does not identify the client.
    Pairs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Nested names are joined as their framework joins them: `:` in JSON and `.` elsewhere.
    pub key: String,
    /// Empty for a null.
    pub value: String,
    /// `file:line`, or a description of the environment.
    pub location: String,
    pub line: usize,
    /// Whether `key` is the name of an environment variable.
    pub is_variable: bool,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub syntax: Syntax,
    /// One, unless the file is divided by `---` or `#---`.
    pub documents: Vec<Vec<Entry>>,
}

impl Syntax {
    /// Uses the last known extension of `path`, so `application.yml.example` is YAML.
    pub fn from_path(path: &Path) -> Syntax {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let known = name.rsplit('.').find_map(|extension| match extension {
            "yml" | "yaml" => Some(Syntax::Yaml),
            "json" | "jsonc" => Some(Syntax::Json),
            "properties" => Some(Syntax::Properties),
            "conf" | "hocon" => Some(Syntax::Conf),
            "ini" | "toml" => Some(Syntax::Ini),
            "env" | "envrc" => Some(Syntax::Env),
            _ => None,
        });
        known.unwrap_or(Syntax::Pairs)
    }
}

impl Source {
    pub fn read(path: &Path) -> Result<Source> {
        Source::parse(path, &read_text(path)?)
    }

    pub fn parse(path: &Path, text: &str) -> Result<Source> {
        Source::parse_as(path, Syntax::from_path(path), Origin { path, line_offset: 0 }, text)
    }

    /// `origin` differs from `path` for a file that is embedded in another.
    fn parse_as(path: &Path, syntax: Syntax, origin: Origin<'_>, text: &str) -> Result<Source> {
        unsupported::check_format(path, syntax, origin, text)?;
        let syntax = match syntax {
            Syntax::Conf | Syntax::Pairs | Syntax::Properties if lines::has_sections(text) => {
                Syntax::Ini
            }
            Syntax::Conf | Syntax::Pairs if lines::has_only_variables(text) => Syntax::Env,
            other => other,
        };
        let documents = match syntax {
            Syntax::Yaml => yaml::parse(origin, text)?,
            Syntax::Json => vec![json::parse(origin, text)?],
            Syntax::Ini => vec![lines::parse_ini(origin, text)],
            Syntax::Env => vec![lines::parse_env(origin, text)?],
            Syntax::Conf => properties::parse(origin, &text.replace('\\', r"\\"))?,
            Syntax::Properties | Syntax::Pairs => properties::parse(origin, text)?,
        };
        Ok(Source { path: path.to_owned(), syntax, documents })
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.documents.iter().flatten()
    }

    /// The file name in lower case.
    pub fn get_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::at(path.display(), format!("cannot read it: {error}")))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::at(path.display(), format!("over the limit of {MAX_FILE_BYTES} bytes")));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The file that locations refer to, and the number of its lines before the parsed text.
#[derive(Clone, Copy)]
struct Origin<'a> {
    path: &'a Path,
    line_offset: usize,
}

impl Origin<'_> {
    fn create_entry(self, key: &str, value: &str, line: usize) -> Entry {
        let line = line + self.line_offset;
        Entry {
            key: key.to_owned(),
            value: value.trim().to_owned(),
            location: format!("{}:{line}", self.path.display()),
            line,
            is_variable: false,
        }
    }

    fn create_error(self, line: Option<usize>, cause: impl std::fmt::Display) -> Error {
        let line = line.map(|line| format!(":{}", line + self.line_offset)).unwrap_or_default();
        Error::at(format!("{}{line}", self.path.display()), cause)
    }
}

fn join_key(parent: &str, separator: char, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}{separator}{name}") }
}
