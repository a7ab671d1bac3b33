//! Parses INI files and `.env` files.

use super::{Entry, Origin, join_key};
use crate::catalogue::Result;

const QUOTES: [char; 2] = ['"', '\''];

pub fn has_sections(text: &str) -> bool {
    text.lines().any(|line| parse_section_header(line).is_some())
}

/// Whether every assignment in `text` has an upper-case name with an underscore, or `export`.
pub fn has_only_variables(text: &str) -> bool {
    let is_variable = |name: &str| {
        name.starts_with("export ") || (name.contains('_') && name == name.to_uppercase())
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let mut names = lines.filter_map(|line| Some(line.split_once('=')?.0)).peekable();
    names.peek().is_some() && names.all(is_variable)
}

fn parse_section_header(line: &str) -> Option<&str> {
    let name = strip_comment(line).strip_prefix('[')?.strip_suffix(']')?;
    Some(name.trim_matches(['[', ']', ' '])).filter(|name| !name.contains(['=', ',']))
}

/// Each key is prefixed with its section. A line that assigns nothing is skipped.
pub fn parse_ini(file: Origin<'_>, text: &str) -> Vec<Entry> {
    let (mut section, mut entries) = ("", Vec::new());
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if let Some(name) = parse_section_header(line) {
            section = name;
        } else if let Some((name, value)) = line.split_once(['=', ':'])
            && !line.starts_with(['#', ';'])
        {
            let key = join_key(section, '.', name.trim()).replace(QUOTES, "");
            let value = strip_quotes(value).unwrap_or_else(|| strip_comment(value));
            entries.push(file.create_entry(&key, value, index + 1));
        }
    }
    entries
}

/// Values are not expanded. A quoted value may span lines.
pub fn parse_env(file: Origin<'_>, text: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut lines = text.lines().map(str::trim).zip(1..);
    while let Some((line, line_number)) = lines.next() {
        let assignment = line.strip_prefix("export ").unwrap_or(line).split_once(['=', ':']);
        let Some((name, value)) = assignment.filter(|_| !line.starts_with('#')) else { continue };
        let mut value = value.trim().to_owned();
        if let Some(quote) = value.chars().next().filter(|first| QUOTES.contains(first)) {
            let mut is_closed = find_closing_quote(&value[1..], quote).is_some();
            while !is_closed {
                let cause = "the quoted value that starts here is never closed";
                let (next, _) =
                    lines.next().ok_or_else(|| file.create_error(Some(line_number), cause))?;
                is_closed = find_closing_quote(next, quote).is_some();
                value.extend(["\n", next]);
            }
        }
        let value = strip_quotes(&value).unwrap_or_else(|| strip_comment(&value));
        let entry = file.create_entry(name.trim(), &value.replace("\\\"", "\""), line_number);
        entries.push(Entry { is_variable: true, ..entry });
    }
    Ok(entries)
}

fn find_closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut indexes = text.match_indices(quote).map(|(index, _)| index);
    indexes.find(|index| quote == '\'' || !text[..*index].ends_with('\\'))
}

/// The text between the quotes, if `value` starts with a quoted string.
fn strip_quotes(value: &str) -> Option<&str> {
    let value = value.trim();
    let quote = value.chars().next().filter(|first| QUOTES.contains(first))?;
    Some(&value[1..=find_closing_quote(&value[1..], quote)?])
}

fn strip_comment(value: &str) -> &str {
    let starts = [" #", "\t#", " ;", "\t;"].into_iter().filter_map(|mark| value.find(mark));
    value[..starts.min().unwrap_or(value.len())].trim()
}
