//! Spring Boot's config data: which documents are active, and in which order they apply.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{FILE_NAMING, expression};
use crate::audit::dialect::Hints;
use crate::audit::dialect::profiles::{
    ProfileSelection, list_file_profiles, list_profile_files, split_list,
};
use crate::audit::dialect::properties::{KeyMatching, Properties, relax_key};
use crate::audit::source::{Entry, FileFamily, Input, Source, Syntax};
use crate::catalogue::Result;

/// A document with these is active only when all of them hold. A cloud platform is treated as a
/// profile of that name.
const CONDITIONS: [&str; 3] = [
    "spring.config.activate.onprofile",
    "spring.profiles",
    "spring.config.activate.oncloudplatform",
];
const IMPORT: &str = "spring.config.import";
const MAX_IMPORT_COUNT: usize = 64;

pub struct ConfigData<'a> {
    input: &'a Input,
    family: FileFamily,
    /// Environment variables, system properties and `SPRING_APPLICATION_JSON`.
    overrides: Vec<Entry>,
}

/// The result of processing the documents for one list of profiles.
#[derive(Default)]
pub struct Contents {
    /// In order of increasing precedence.
    pub entries: Vec<Entry>,
    /// Imports of anything but a file that is present.
    pub missing_imports: Vec<Entry>,
    /// The profiles, or lists of them, that would change which documents are active.
    alternatives: BTreeSet<String>,
    imported_paths: BTreeSet<PathBuf>,
    /// The profile variants of imported files, which override every other file.
    import_variants: Vec<(String, PathBuf, Syntax)>,
}

impl<'a> ConfigData<'a> {
    pub fn load(input: &'a Input) -> Result<ConfigData<'a>> {
        let mut overrides = input.list_jvm_variables();
        let is_json = |entry: &mut Entry| {
            relax_key(&entry.key.replace('_', ".")) == "spring.application.json"
        };
        if let Some(json) = overrides.extract_if(.., is_json).last() {
            overrides.extend(json.parse_json_value()?);
        }
        Ok(ConfigData { input, family: input.load_family(&FILE_NAMING)?, overrides })
    }

    /// With `profiles` absent, takes only the documents that have no condition.
    pub fn process(&self, profiles: Option<&[String]>) -> Result<Contents> {
        let mut contents = Contents::default();
        let profile_files = list_profile_files(&self.family, profiles.unwrap_or_default())?;
        let files = self.family.base_files.iter().chain(profile_files).chain(&self.input.overlays);
        for source in files {
            self.add_source(&mut contents, source, profiles)?;
        }
        self.add_imports(&mut contents, &self.overrides, self.input.get_directory(), profiles)?;
        let variants = std::mem::take(&mut contents.import_variants);
        for profile in profiles.unwrap_or_default() {
            for (_, path, syntax) in variants.iter().filter(|(name, ..)| name == profile) {
                if let Some(source) = self.input.read_sibling(path, *syntax) {
                    self.add_source(&mut contents, &source?, profiles)?;
                }
            }
        }
        contents.entries.extend(self.overrides.iter().cloned());
        Ok(contents)
    }

    fn add_source(
        &self,
        contents: &mut Contents,
        source: &Source,
        profiles: Option<&[String]>,
    ) -> Result<()> {
        for document in &source.documents {
            let conditions = list_conditions(document);
            let mut is_active = conditions.is_empty() || profiles.is_some();
            let mut required_names = Vec::new();
            for condition in &conditions {
                is_active &= expression::evaluate(condition, profiles.unwrap_or_default())?;
                required_names.extend(expression::list_names(&condition.value).map(str::to_owned));
            }
            contents.alternatives.extend(required_names.iter().cloned());
            contents.alternatives.extend(find_activating_profiles(&conditions, &required_names));
            if is_active {
                contents.entries.extend(document.iter().cloned());
                let directory = source.path.parent().unwrap_or(Path::new(""));
                self.add_imports(contents, document, directory, profiles)?;
            }
        }
        Ok(())
    }

    /// An import overrides the document that declares it.
    fn add_imports(
        &self,
        contents: &mut Contents,
        document: &[Entry],
        directory: &Path,
        profiles: Option<&[String]>,
    ) -> Result<()> {
        let is_import = |it: &&Entry| relax_key(&it.key.replace('_', ".")).starts_with(IMPORT);
        for entry in document.iter().filter(is_import) {
            for location in split_list(&entry.value) {
                let (path, syntax) = self.parse_location(&location, directory);
                if contents.imported_paths.contains(&path) {
                    continue;
                }
                let variants = self.input.list_profile_variants(&path);
                contents.alternatives.extend(variants.iter().map(|(name, _)| name.clone()));
                let variants = variants.into_iter().map(|(name, path)| (name, path, syntax));
                contents.import_variants.extend(variants);
                let is_within_limit = contents.imported_paths.len() < MAX_IMPORT_COUNT;
                contents.imported_paths.insert(path.clone());
                match self.input.read_sibling(&path, syntax).filter(|_| is_within_limit) {
                    Some(source) => self.add_source(contents, &source?, profiles)?,
                    None => contents.missing_imports.push(entry.clone()),
                }
            }
        }
        Ok(())
    }

    /// The class path and the working directory are both taken to be the audited file's directory.
    fn parse_location(&self, location: &str, directory: &Path) -> (PathBuf, Syntax) {
        let location = location.trim_start_matches("optional:");
        let (location, hint) = location.split_once('[').unwrap_or((location, ""));
        let on_classpath = location.strip_prefix("classpath:").map(|it| it.trim_start_matches('/'));
        let path = match on_classpath.or(location.strip_prefix("file:")) {
            Some(name) => self.input.get_directory().join(name.trim_start_matches("./")),
            None => directory.join(location.trim_start_matches("./")),
        };
        let syntax = Syntax::from_path(if hint.is_empty() {
            &path
        } else {
            Path::new(hint.trim_end_matches(']'))
        });
        (path, syntax)
    }

    pub fn select_profiles(&self, hints: &Hints) -> Result<ProfileSelection> {
        let contents = self.process(None)?;
        let base = Properties::new(contents.entries, KeyMatching::Relaxed);
        let overrides = Properties::new(self.overrides.clone(), KeyMatching::Relaxed);
        let variable = overrides.get("spring.profiles.active").map(|it| (&*it.key, &*it.value));
        let (requested, confirmed_by) =
            ProfileSelection::find_requested(hints, &self.family, variable).unzip();
        let active = requested.unwrap_or_else(|| get_list(&base, "spring.profiles.active"));
        let mut alternatives = list_file_profiles(&self.family);
        alternatives.extend(contents.alternatives);
        alternatives.extend(base.list_children("spring.profiles.group"));
        for (profile, _) in &self.family.profile_files {
            let contents = self.process(Some(std::slice::from_ref(profile)));
            alternatives.extend(contents.map(|it| it.alternatives).unwrap_or_default());
        }
        if !alternatives.is_empty() && confirmed_by.is_none() {
            alternatives.insert("default".to_owned());
        }
        Ok(ProfileSelection {
            framework: "Spring",
            is_likely: !active.is_empty(),
            active: if active.is_empty() { vec!["default".to_owned()] } else { active },
            confirmed_by,
            alternatives,
        })
    }

    /// Adds the included profiles and the members of groups to `requested`.
    pub fn expand_profiles(&self, requested: &[String]) -> Result<Vec<String>> {
        let base = Properties::new(self.process(None)?.entries, KeyMatching::Relaxed);
        // Unlike other lists, those of `include` accumulate across sources.
        let includes = base.list_under("spring.profiles.include").into_iter().rev();
        let values = includes.filter_map(|(_, entry)| base.resolve(entry).value.ok());
        let mut pending: Vec<_> = values.flat_map(|value| split_list(&value)).collect();
        pending.extend(requested.iter().filter(|name| *name != "default").cloned());
        if pending.is_empty() {
            pending = get_list(&base, "spring.profiles.default");
        }
        if pending.is_empty() {
            pending.push("default".to_owned());
        }
        // A group's members come right after it, and so override it.
        pending.reverse();
        let mut active = Vec::new();
        while let Some(profile) = pending.pop() {
            if !active.contains(&profile) {
                let members = get_list(&base, &format!("spring.profiles.group.{profile}"));
                pending.extend(members.into_iter().rev());
                active.push(profile);
            }
        }
        Ok(active)
    }
}

/// An unresolved placeholder, such as Maven's `@profile@`, names no profile.
fn get_list(properties: &Properties, key: &str) -> Vec<String> {
    let indexed = (0..).map_while(|index| properties.get_text(&format!("{key}[{index}]")));
    properties.get_text(key).into_iter().chain(indexed).flat_map(|it| split_list(&it)).collect()
}

/// The conditions of `document`, with the elements of an indexed list joined by commas.
fn list_conditions(document: &[Entry]) -> Vec<Entry> {
    let join_elements =
        |name: &str| {
            let mut elements = document.iter().filter(|entry| {
                let key = relax_key(&entry.key);
                !entry.value.is_empty()
                    && key.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.') == name
            });
            let first = elements.next()?.clone();
            Some(elements.fold(first, |all, it| Entry {
                value: format!("{},{}", all.value, it.value),
                ..all
            }))
        };
    CONDITIONS.into_iter().filter_map(join_elements).collect()
}

/// The smallest comma-separated subset of `names` under which `conditions` hold.
fn find_activating_profiles(conditions: &[Entry], names: &[String]) -> Option<String> {
    const MAX_NAME_COUNT: usize = 8;
    let names = &names[..names.len().min(MAX_NAME_COUNT)];
    let subsets = (1..1_usize << names.len()).map(|mask| {
        let members = names.iter().enumerate().filter(|(index, _)| mask >> index & 1 == 1);
        members.map(|(_, name)| name.clone()).collect::<Vec<_>>()
    });
    let holds = |subset: &Vec<String>| {
        conditions.iter().all(|it| expression::evaluate(it, subset).unwrap_or(false))
    };
    subsets.filter(holds).min_by_key(Vec::len).map(|subset| subset.join(","))
}
