//! `key=value` files.

use java_properties::{LineContent, PropertiesIter};

use super::{Entry, Origin};
use crate::catalogue::Result;

pub fn parse(file: Origin<'_>, text: &str) -> Result<Vec<Vec<Entry>>> {
    let (mut documents, mut entries) = (Vec::new(), Vec::new());
    let lines: Vec<&str> = text.lines().collect();
    for line in PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8) {
        let malformed = r"a \u here must be followed by four hexadecimal digits";
        let line =
            line.map_err(|error| file.create_error(error.line_number(), malformed.to_owned()))?;
        match line.content() {
            LineContent::Comment(_) if is_separator(&lines, line.line_number()) => {
                documents.push(std::mem::take(&mut entries));
            }
            LineContent::Comment(_) => {}
            LineContent::KVPair(key, value) => {
                entries.push(file.create_entry(key, value, line.line_number()));
            }
        }
    }
    documents.push(entries);
    Ok(documents)
}

/// Spring's document separator: `#---` or `!---`, unindented and not continuing a comment.
fn is_separator(lines: &[&str], line_number: usize) -> bool {
    let get_line = |distance| line_number.checked_sub(distance).and_then(|index| lines.get(index));
    ['#', '!'].into_iter().any(|mark| {
        get_line(1).is_some_and(|line| line.trim_end().strip_prefix(mark) == Some("---"))
            && !get_line(2).is_some_and(|line| line.trim_start().starts_with(mark))
    })
}
