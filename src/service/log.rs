//! Picks the line of a service's log that explains its exit, for the terminal only.

use std::path::Path;

use super::definition::Definition;
use crate::history::REDACTED;

const MAX_LINE_CHARS: usize = 300;
/// Shorter words of a command or of the file's `[env]` are not treated as possible secrets.
const MIN_SECRET_LENGTH: usize = 4;
/// The same for the harness's own environment, which has many short and common values.
const MIN_INHERITED_SECRET_LENGTH: usize = 8;
const ERROR_MARKS: [&str; 8] =
    ["error", "exception", "fatal", "panic", "not found", "no such", "can't", "cannot"];

/// The first line from byte `start` on that reports an error, or else the last line.
pub fn read_error_line(definition: &Definition, log_path: &Path, start: u64) -> Option<String> {
    let bytes = std::fs::read(log_path).ok()?;
    let text = String::from_utf8_lossy(bytes.get(start as usize..)?);
    let line = select_error_line(&text)?;
    let line = redact(line, &list_possible_secrets(definition));
    Some(format!("{:.MAX_LINE_CHARS$}", line.trim()))
}

fn select_error_line(text: &str) -> Option<&str> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    // Indented lines are the frames of a stack trace, or a client's dump of its settings.
    let is_error = |line: &&str| {
        let lower_case = line.to_lowercase();
        !line.starts_with(char::is_whitespace)
            && ERROR_MARKS.iter().any(|it| lower_case.contains(it))
    };
    lines.clone().find(is_error).or(lines.next_back())
}

/// Names cannot tell which values are secret, so every value counts that is not an existing file.
fn list_possible_secrets(definition: &Definition) -> Vec<String> {
    let Definition { command, setup, teardown, kill_command, output, env, directory, .. } =
        definition;
    let commands = [setup, teardown, kill_command, &output.command].into_iter().flatten();
    let own_values = commands.chain([command]).flat_map(|command| list_command_values(command));
    let own_values = own_values.chain(env.values().cloned()).map(|it| (it, MIN_SECRET_LENGTH));
    let inherited = std::env::vars_os().map(|(_, value)| value.to_string_lossy().into_owned());
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let directories: Vec<_> =
        std::env::split_paths(&search_path).chain([directory.clone()]).collect();

    let mut secrets = Vec::new();
    for (value, min_length) in
        own_values.chain(inherited.map(|it| (it, MIN_INHERITED_SECRET_LENGTH)))
    {
        let pieces = value.split(|it: char| it.is_whitespace() || "=:@;,&?'\"".contains(it));
        let pieces = pieces.filter(|piece| piece.len() >= min_length && !piece.starts_with('$'));
        let pieces = pieces.filter(|piece| !directories.iter().any(|it| it.join(piece).exists()));
        secrets.extend(pieces.map(str::to_owned));
    }
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    secrets
}

/// The values of a command's assignments and options, and each other argument that is not a plain
/// word.
fn list_command_values(command: &str) -> Vec<String> {
    let mut values = Vec::new();
    let mut follows_option = false;
    for word in command.split_whitespace().map(|word| word.trim_matches(['\'', '"', ';', ':', ',']))
    {
        let is_plain = word.chars().all(|character| character.is_ascii_lowercase());
        let value = match word.split_once('=') {
            Some((_, value)) if !word.contains("://") => value,
            None if word.starts_with("--") => "",
            // `-pSECRET` is an option with its value attached.
            None if word.starts_with('-') => word.get(2..).unwrap_or_default(),
            None if is_plain && !follows_option => "",
            _ => word,
        };
        values.push(value.to_owned());
        follows_option = word.starts_with('-') && value.is_empty();
    }
    values
}

/// Also removes the password of any URL, wherever the service got it.
fn redact(line: &str, secrets: &[String]) -> String {
    let line = secrets.iter().fold(line.to_owned(), |line, secret| line.replace(secret, REDACTED));
    let redact_url = |word: &str| {
        let parts = word
            .split_once("://")
            .and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1)));
        parts.map_or(word.to_owned(), |(scheme, host)| format!("{scheme}://{REDACTED}@{host}"))
    };
    line.split(' ').map(redact_url).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selects_the_error_below_a_python_traceback() {
        let text = "starting\nTraceback (most recent call last):\n  raise KeyError(name)\nKeyError: 'X'\nbye\n";
        assert_eq!(select_error_line(text), Some("KeyError: 'X'"));
        assert_eq!(select_error_line("one\ntwo\n\n"), Some("two"));
    }

    #[test]
    fn redacts_words_of_the_command_and_environment_whatever_their_names() {
        let command = "A=hunter1 sh --pw hunter -phunter3 db://u:hunter4@h".to_owned();
        let mut definition = Definition::new("test".to_owned(), "/".into(), command);
        definition.env.insert("B".to_owned(), "hunter5".to_owned());
        let line = "error: hunter1 hunter hunter3 hunter4 hunter5 x://u:hunter6@host";
        let redacted = redact(line, &list_possible_secrets(&definition));
        assert!(!redacted.contains("hunter") && redacted.starts_with("error:"), "{redacted}");
    }
}
