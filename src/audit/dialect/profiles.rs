//! The assumption about which profiles, or which environment, a deployment activates.

use std::collections::BTreeSet;

use super::{Config, Hints};
use crate::audit::assumption::Assumption;
use crate::audit::source::{FileFamily, Input, Source};
use crate::catalogue::{Result, near_matches};
use crate::report::text;

/// Further profiles are assumed to change the settings, without being bound.
const MAX_COMPARED_PROFILES: usize = 32;

pub struct ProfileSelection {
    pub framework: &'static str,
    pub active: Vec<String>,
    /// The option or the variable that selected `active`. A file's own choice confirms nothing,
    /// since deployments override it.
    pub confirmed_by: Option<String>,
    /// Whether `active` is the framework's or the file's choice, as opposed to no profile.
    pub is_likely: bool,
    /// The profiles that a deployment might activate instead.
    pub alternatives: BTreeSet<String>,
}

impl ProfileSelection {
    /// Takes `--profile`, else the profile files on the command line, else `variable`.
    pub fn find_requested(
        hints: &Hints,
        family: &FileFamily,
        variable: Option<(&str, &str)>,
    ) -> Option<(Vec<String>, String)> {
        if !hints.profiles.is_empty() {
            return Some((hints.profiles.clone(), "--profile".to_owned()));
        }
        if !family.named_profiles.is_empty() {
            return Some((family.named_profiles.clone(), "the file's name".to_owned()));
        }
        let (name, value) = variable.filter(|(_, value)| !value.contains('$'))?;
        Some((split_list(value), name.to_owned())).filter(|(names, _)| !names.is_empty())
    }

    /// Rejects a `--profile` that no file mentions, since a typo would audit the wrong settings.
    pub fn check_names(&self, input: &Input, hints: &Hints, built_in: &[&str]) -> Result<()> {
        let known = self.alternatives.iter().map(String::as_str).chain(built_in.iter().copied());
        let is_unknown = |name: &&String| !known.clone().any(|it| it.eq_ignore_ascii_case(name));
        let Some(unknown) = hints.profiles.iter().find(is_unknown) else { return Ok(()) };
        let hint = near_matches(unknown, known.clone());
        Err(input.create_error(format!(
            "neither it nor a file beside it has a profile {unknown:?}{hint}"
        )))
    }

    /// Binds the active profiles, and assumes them if an alternative binds other settings.
    pub fn bind(
        self,
        input: &Input,
        bind: impl Fn(&[String]) -> Result<Option<Config>>,
    ) -> Result<Option<Config>> {
        let config = bind(&self.active)?;
        let expected = config.as_ref().map(Config::get_fingerprint);
        let differs = |(index, name): &(usize, &String)| {
            *index >= MAX_COMPARED_PROFILES
                || !bind(&split_list(name))
                    .is_ok_and(|it| it.as_ref().map(Config::get_fingerprint) == expected)
        };
        let others: Vec<String> =
            self.alternatives.iter().enumerate().filter(differs).map(|it| it.1.clone()).collect();
        match config {
            None if others.is_empty() => Ok(None),
            None => Err(input.create_error(format!(
                "its Kafka settings are only in the profile {}; choose with --profile",
                text::list(others)
            ))),
            Some(mut config) => {
                if !others.is_empty() || self.confirmed_by.is_some() {
                    config.assumptions.push(Assumption::for_profiles(
                        self.framework,
                        &self.active,
                        &others,
                        self.confirmed_by,
                        self.is_likely,
                    ));
                }
                Ok(Some(config))
            }
        }
    }
}

pub fn split_list(value: &str) -> Vec<String> {
    value.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

/// The files of `profiles`, in order of increasing precedence.
pub fn list_profile_files<'a>(
    family: &'a FileFamily,
    profiles: &[String],
) -> Result<Vec<&'a Source>> {
    let files = profiles.iter().flat_map(|profile| {
        family.profile_files.iter().filter(move |(name, _)| name.eq_ignore_ascii_case(profile))
    });
    files.map(|(_, source)| source.as_ref().map_err(Clone::clone)).collect()
}

pub fn list_file_profiles(family: &FileFamily) -> BTreeSet<String> {
    let names = family.profile_files.iter().map(|(name, _)| name);
    names.chain(&family.named_profiles).cloned().collect()
}
