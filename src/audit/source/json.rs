//! JSON with comments and trailing commas, as .NET reads it.

use jsonc_parser::ast::Value;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::{Entry, Origin, join_key};
use crate::catalogue::Result;

pub fn parse(file: Origin<'_>, text: &str) -> Result<Vec<Entry>> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        file.create_error(Some(error.line_display()), format!("this is not JSON: {}", error.kind()))
    })?;
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut entries = Vec::new();
    let mut add = |key: &str, value: &str, at: usize| {
        entries.push(file.create_entry(key, value, breaks.partition_point(|end| *end < at) + 1));
    };
    if let Some(root) = &parsed.value {
        flatten("", root, &mut add);
    }
    Ok(entries)
}

fn flatten(key: &str, value: &Value<'_>, add: &mut impl FnMut(&str, &str, usize)) {
    match value {
        Value::StringLit(text) => add(key, &text.value, text.range.start),
        Value::NumberLit(number) => add(key, number.value, number.range.start),
        Value::BooleanLit(flag) => add(key, &flag.value.to_string(), flag.range.start),
        Value::NullKeyword(null) => add(key, "", null.range.start),
        Value::Object(object) => {
            for property in &object.properties {
                flatten(&join_key(key, ':', property.name.as_str()), &property.value, add);
            }
        }
        Value::Array(array) => {
            for (index, element) in array.elements.iter().enumerate() {
                flatten(&join_key(key, ':', &index.to_string()), element, add);
            }
        }
    }
}
