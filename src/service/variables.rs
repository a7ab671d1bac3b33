//! The `ACKAUDIT_*` variables: their names, and their expansion in a definition's strings.

use std::collections::{BTreeMap, BTreeSet};

use super::definition::Dependency;

pub type Variables = BTreeMap<String, String>;

pub const TRIAL: &str = "ACKAUDIT_TRIAL";
pub const GROUP: &str = "ACKAUDIT_GROUP";
pub const INPUT: &str = "ACKAUDIT_INPUT";
pub const OUTPUT: &str = "ACKAUDIT_OUTPUT";
pub const DEAD_LETTER: &str = "ACKAUDIT_DEAD_LETTER";
pub const STATE_DIR: &str = "ACKAUDIT_STATE_DIR";
pub const BOOTSTRAP: &str = "ACKAUDIT_BOOTSTRAP";
pub const INSTANCE: &str = "ACKAUDIT_INSTANCE";
pub const PORT: &str = "ACKAUDIT_PORT";

const PREFIX: &str = "ACKAUDIT_";
/// The variables whose values are known before a trial's topics are created.
const TRIAL_VARIABLES: [&str; 5] = [TRIAL, GROUP, INPUT, OUTPUT, DEAD_LETTER];
const PROCESS_VARIABLES: [&str; 4] = [STATE_DIR, BOOTSTRAP, INSTANCE, PORT];

pub fn format_dependency_variable(dependency_name: &str) -> String {
    format!("{PREFIX}DEPENDENCY_{}", dependency_name.to_ascii_uppercase().replace('-', "_"))
}

/// The three variables that give a dependency's `address`, which is `host:port`.
pub fn list_dependency_variables(dependency_name: &str, address: &str) -> [(String, String); 3] {
    let name = format_dependency_variable(dependency_name);
    let (host, port) = address.rsplit_once(':').unwrap_or_default();
    [("", address), ("_HOST", host), ("_PORT", port)]
        .map(|(suffix, value)| (format!("{name}{suffix}"), value.to_owned()))
}

/// Replaces each `${ACKAUDIT_*}` with its value in `variables`, or else in the environment.
pub fn expand(template: &str, variables: &Variables) -> String {
    replace_references(template, |name| {
        variables.get(name).cloned().or_else(|| std::env::var(name).ok())
    })
}

/// Replaces each `${ACKAUDIT_*}` for which `look_up` has a value. Other text is unchanged, which
/// includes forms for the shell such as `${ACKAUDIT_X:-default}`.
pub fn replace_references(
    template: &str,
    mut look_up: impl FnMut(&str) -> Option<String>,
) -> String {
    let is_name = |name: &str| {
        name.starts_with(PREFIX) && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
    };
    let mut pieces = template.split("${");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let reference = piece.split_once('}').filter(|(name, _)| is_name(name));
        match reference.and_then(|(name, rest)| Some((look_up(name)?, rest))) {
            Some((value, rest)) => text.extend([&value, rest]),
            None => text.extend(["${", piece]),
        }
    }
    text
}

/// Finds references that would have no value. Variables of the harness's environment always have.
#[derive(Default)]
pub struct ReferenceChecker {
    names: BTreeSet<String>,
}

impl ReferenceChecker {
    /// For topic names and payloads.
    pub fn for_trial() -> Self {
        Self { names: TRIAL_VARIABLES.map(str::to_owned).into() }
    }

    /// For commands and environment values.
    pub fn for_commands(dependencies: &[Dependency]) -> Self {
        let mut checker = Self::for_trial();
        checker.names.extend(PROCESS_VARIABLES.map(str::to_owned));
        for Dependency { name, address, .. } in dependencies {
            checker.names.extend(list_dependency_variables(name, address).map(|(name, _)| name));
        }
        checker
    }

    /// The error completes a sentence that begins with the key, and never quotes `template`.
    pub fn check(&self, template: &str) -> Result<(), String> {
        if template.contains('\0') {
            return Err("must not contain a NUL character".to_owned());
        }
        let mut unknown_name = None;
        replace_references(template, |name| {
            if !self.names.contains(name) && std::env::var(name).is_err() {
                unknown_name.get_or_insert_with(|| name.to_owned());
            }
            None
        });
        let Some(name) = unknown_name else { return Ok(()) };
        let distances = self.names.iter().map(|known| (strsim::levenshtein(known, &name), known));
        let nearest = distances.min().filter(|(distance, _)| *distance <= 3);
        let hint = nearest.map(|(_, known)| format!("; did you mean ${{{known}}}?"));
        let hint = hint.unwrap_or_default();
        Err(format!("refers to ${{{name}}}, which has no value here{hint}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expands_only_complete_references_to_its_own_variables() {
        let variables = Variables::from([(PORT.to_owned(), "80".to_owned())]);
        let template =
            "${ACKAUDIT_PORT}:${HOME} $ACKAUDIT_PORT ${ACKAUDIT_PORT:-1} ${ACKAUDIT_PORT";
        let expected = "80:${HOME} $ACKAUDIT_PORT ${ACKAUDIT_PORT:-1} ${ACKAUDIT_PORT";
        assert_eq!(expand(template, &variables), expected);
    }
}
