//! A file under audit, with its overlays, its sibling files and its environment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::kubernetes::{self, EmbeddedFile};
use super::{Entry, Origin, Source, Syntax, json};
use crate::catalogue::{Error, Result};
use crate::report::text;

/// Variables whose `-Dname=value` options become system properties of a JVM.
const JVM_OPTION_VARIABLES: [&str; 5] =
    ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JAVA_OPTS", "JAVA_OPTS_APPEND", "_JAVA_OPTIONS"];

#[derive(Clone, Debug)]
pub struct Input {
    /// The path that the user gave, which differs from that of `file` for a ConfigMap.
    pub path: PathBuf,
    pub file: Source,
    /// The overlays that are not environment variables.
    pub overlays: Vec<Source>,
    pub has_overlays: bool,
    /// Environment variables, in order of increasing precedence.
    pub variables: Vec<Entry>,
    /// The names of ConfigMaps that were not given, and of Secrets that may configure Kafka.
    pub missing_references: Vec<Entry>,
    /// The values of `--prefix` that did not select a file of a ConfigMap.
    pub prefixes: Vec<String>,
    /// The files of the ConfigMap that holds `file`. Without one, siblings are on disk.
    embedded: Option<Vec<EmbeddedFile>>,
}

/// How a framework names its configuration files.
pub struct FileNaming {
    /// In order of increasing precedence.
    pub stems: &'static [&'static str],
    /// Between the stem and the profile.
    pub separator: char,
    /// In order of increasing precedence.
    pub extensions: &'static [&'static str],
    pub has_config_directory: bool,
}

/// The files that a framework loads together, each list in order of increasing precedence.
#[derive(Default)]
pub struct FileFamily {
    pub base_files: Vec<Source>,
    /// A file that cannot be parsed is an error only when its profile is active.
    pub profile_files: Vec<(String, Result<Source>)>,
    /// The profiles whose files were named on the command line.
    pub named_profiles: Vec<String>,
}

impl Input {
    pub fn new(
        file: Source,
        overlays: Vec<Source>,
        environment: &BTreeMap<String, String>,
        prefixes: &[String],
    ) -> Result<Input> {
        let mut input = Input {
            path: file.path.clone(),
            file,
            has_overlays: !overlays.is_empty(),
            overlays: Vec::new(),
            variables: Vec::new(),
            missing_references: Vec::new(),
            prefixes: prefixes.to_vec(),
            embedded: None,
        };
        if let Some(manifest) = kubernetes::parse_manifest(&input.file)? {
            input.missing_references = manifest.missing_references;
            let variables = manifest.variables;
            match input.select_embedded_file(manifest.files)? {
                Some(file) => (input.file, input.variables) = (file, variables),
                None => (input.file.syntax, input.file.documents) = (Syntax::Env, vec![variables]),
            }
        }
        if input.file.syntax == Syntax::Env {
            input.variables.extend(input.file.entries().cloned());
        }
        input.variables.extend(environment.iter().map(|(name, value)| Entry {
            key: name.clone(),
            value: value.trim().to_owned(),
            location: "the environment".to_owned(),
            line: 0,
            is_variable: true,
        }));
        for overlay in overlays {
            if let Some(manifest) = kubernetes::parse_manifest(&overlay)? {
                input.variables.extend(manifest.variables);
                input.missing_references.extend(manifest.missing_references);
                for file in manifest.files.into_iter().filter(|file| file.mentions_kafka) {
                    input.overlays.push(file.source?);
                }
            } else if overlay.syntax == Syntax::Env {
                input.variables.extend(overlay.entries().cloned());
            } else {
                input.overlays.push(overlay);
            }
        }
        Ok(input)
    }

    /// Selects the one file that may configure Kafka. Sibling files count as one.
    fn select_embedded_file(&mut self, mut files: Vec<EmbeddedFile>) -> Result<Option<Source>> {
        let get_path = |file: &EmbeddedFile| format!("{}/{}", file.config_map, file.name);
        let is_named = |file: &EmbeddedFile, prefix: &String| {
            [&get_path(file), &file.name, &file.config_map].contains(&prefix)
        };
        let (names, prefixes): (Vec<_>, Vec<_>) = std::mem::take(&mut self.prefixes)
            .into_iter()
            .partition(|prefix| files.iter().any(|file| is_named(file, prefix)));
        self.prefixes = prefixes;
        let get_family = |file: &EmbeddedFile| {
            let stem =
                ["application", "appsettings"].into_iter().find(|it| file.name.starts_with(it));
            (file.config_map.clone(), stem.unwrap_or(&file.name).to_owned())
        };
        let mut families = BTreeMap::<_, Vec<&EmbeddedFile>>::new();
        for file in &files {
            if names.is_empty() || names.iter().any(|name| is_named(file, name)) {
                families.entry(get_family(file)).or_default().push(file);
            }
        }
        families.retain(|(_, stem), family| {
            stem == "application" || family.iter().any(|file| file.mentions_kafka)
        });
        let candidates =
            families.values().filter_map(|it| it.iter().min_by_key(|it| it.name.len()));
        let selected = match candidates.collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some((*only).clone()),
            ref several => {
                let paths = text::list(several.iter().map(|file| get_path(file)));
                let cause = format!("{paths} may each configure Kafka; choose one with --prefix");
                return Err(Error::at(self.path.display(), cause));
            }
        };
        files.retain(|file| selected.as_ref().is_some_and(|it| it.config_map == file.config_map));
        self.embedded = Some(files);
        selected.map(|file| file.source).transpose()
    }

    pub fn create_error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(self.path.display(), cause)
    }

    /// The file, followed by its overlays.
    pub fn list_sources(&self) -> impl Iterator<Item = &Source> {
        [&self.file].into_iter().chain(&self.overlays)
    }

    pub fn get_directory(&self) -> &Path {
        self.file.path.parent().unwrap_or(Path::new(""))
    }

    /// The paths in `directory`, sorted.
    fn list_directory(&self, directory: &Path) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = match &self.embedded {
            Some(files) => files.iter().map(|file| PathBuf::from(&file.name)).collect(),
            None => {
                let listing = std::fs::read_dir(directory.join(".")).into_iter().flatten();
                listing.flatten().map(|entry| directory.join(entry.file_name())).collect()
            }
        };
        paths.push(self.file.path.clone());
        paths.retain(|path| path.parent() == Some(directory));
        paths.sort();
        paths.dedup();
        paths
    }

    /// Parses another file as `syntax`. Returns `None` if there is no regular file at `path`.
    pub fn read_sibling(&self, path: &Path, syntax: Syntax) -> Option<Result<Source>> {
        match &self.embedded {
            _ if path == self.file.path => Some(Ok(self.file.clone())),
            Some(files) => {
                files.iter().find(|file| path == Path::new(&file.name)).map(|it| it.source.clone())
            }
            None => path.is_file().then(|| {
                let origin = Origin { path, line_offset: 0 };
                Source::parse_as(path, syntax, origin, &super::read_text(path)?)
            }),
        }
    }

    /// The files named like `path` with `-PROFILE` before the extension, each with its profile.
    pub fn list_profile_variants(&self, path: &Path) -> Vec<(String, PathBuf)> {
        let prefix = format!("{}-", path.file_stem().unwrap_or_default().display());
        let siblings = self.list_directory(path.parent().unwrap_or(Path::new(""))).into_iter();
        let variants = siblings.filter(|it| it.extension() == path.extension()).filter_map(|it| {
            Some((it.file_stem()?.to_str()?.strip_prefix(&prefix)?.to_owned(), it))
        });
        variants.collect()
    }

    /// The directories that the framework searches, in order of increasing precedence.
    fn list_search_directories(&self, naming: &FileNaming) -> Vec<PathBuf> {
        let directory = self.get_directory();
        if !naming.has_config_directory || self.embedded.is_some() {
            return vec![directory.to_owned()];
        }
        let is_config =
            std::path::absolute(directory.join(".")).is_ok_and(|it| it.ends_with("config"));
        let (root, config) = match directory.parent() {
            Some(parent) if is_config => (parent.to_owned(), directory.to_owned()),
            None if is_config => (PathBuf::from(".."), directory.to_owned()),
            _ => (directory.to_owned(), directory.join("config")),
        };
        let nested = self.list_directory(&config).into_iter().filter(|path| path.is_dir());
        [root, config.clone()].into_iter().chain(nested).collect()
    }

    pub fn load_family(&self, naming: &FileNaming) -> Result<FileFamily> {
        let is_standard = self.file.syntax == Syntax::Env
            || naming.parse(naming.stems, &self.file.path).is_some();
        let own_stem = self.file.path.file_stem().unwrap_or_default().to_string_lossy();
        let own_stems = [&*own_stem];
        let stems = if is_standard { naming.stems } else { &own_stems };
        let mut members = Vec::new();
        for (index, directory) in self.list_search_directories(naming).iter().enumerate() {
            for path in self.list_directory(directory) {
                if let Some((stem, extension, profile)) = naming.parse(stems, &path) {
                    members.push(((stem, index, extension), profile, path));
                }
            }
        }
        members.sort();
        let mut family = FileFamily::default();
        if self.file.syntax != Syntax::Env && !members.iter().any(|it| it.2 == self.file.path) {
            family.base_files.push(self.file.clone());
        }
        for (_, profile, path) in members {
            let Some(source) = self.read_sibling(&path, Syntax::from_path(&path)) else { continue };
            match profile {
                Some(profile) => family.profile_files.push((profile, source)),
                None => family.base_files.push(source?),
            }
        }
        let named = self.list_sources().filter_map(|source| naming.parse(stems, &source.path)?.2);
        family.named_profiles = named.collect();
        Ok(family)
    }

    /// The environment variables, followed by the system properties that they define.
    pub fn list_jvm_variables(&self) -> Vec<Entry> {
        let mut entries = self.variables.clone();
        for name in JVM_OPTION_VARIABLES {
            let Some(variable) = self.get_variable(name) else { continue };
            let options = variable.value.split_whitespace().map(|it| it.replace(['"', '\''], ""));
            entries.extend(options.filter_map(|option| {
                let (key, value) = option.strip_prefix("-D")?.split_once('=')?;
                Some(variable.create_nested(key, value))
            }));
        }
        entries.retain(|entry| !JVM_OPTION_VARIABLES.contains(&entry.key.as_str()));
        entries
    }

    pub fn get_variable(&self, name: &str) -> Option<&Entry> {
        self.variables.iter().rfind(|variable| variable.key.eq_ignore_ascii_case(name))
    }
}

impl Entry {
    /// The properties in the value of this variable, which is a JSON object.
    pub fn parse_json_value(&self) -> Result<Vec<Entry>> {
        let entries =
            json::parse(Origin { path: Path::new(&self.key), line_offset: 0 }, &self.value)?;
        Ok(entries
            .iter()
            .map(|it| self.create_nested(&it.key.replace(':', "."), &it.value))
            .collect())
    }

    fn create_nested(&self, key: &str, value: &str) -> Entry {
        Entry {
            key: key.to_owned(),
            value: value.to_owned(),
            location: format!("{} in {}", self.key, self.location),
            line: self.line,
            is_variable: false,
        }
    }
}

impl FileNaming {
    /// Returns the indexes of the stem and the extension of `path`, and its profile.
    fn parse(&self, stems: &[&str], path: &Path) -> Option<(usize, usize, Option<String>)> {
        let (name, extension) = path.file_name()?.to_str()?.rsplit_once('.')?;
        let extension = self.extensions.iter().position(|it| it.eq_ignore_ascii_case(extension))?;
        stems.iter().enumerate().find_map(|(index, stem)| {
            let (start, rest) = name.split_at_checked(stem.len())?;
            let profile = rest.strip_prefix(self.separator).map(str::to_owned);
            (start.eq_ignore_ascii_case(stem) && (rest.is_empty() || profile.is_some()))
                .then_some((index, extension, profile))
        })
    }
}
