//! Parses the value of `sasl.jaas.config`: `LoginModule flag key=value ... ;`.

use std::collections::BTreeMap;

/// Returns the options of the one login module. No error quotes `text`.
pub fn parse_jaas_options(text: &str) -> Result<BTreeMap<String, String>, &'static str> {
    let mut remaining = text;
    for _module_and_flag in 0..2 {
        take_word(&mut remaining)?;
    }
    let mut options = BTreeMap::new();
    while !matches!(remaining.trim(), "" | ";") {
        let key = take_word(&mut remaining)?;
        remaining = remaining.trim_start().strip_prefix('=').ok_or("an option has no value")?;
        options.insert(key, take_word(&mut remaining)?);
    }
    Ok(options)
}

/// Removes one quoted or bare word from the start of `remaining`.
fn take_word(remaining: &mut &str) -> Result<String, &'static str> {
    let text = remaining.trim_start();
    let Some(quote) = text.chars().next().filter(|first| ['"', '\''].contains(first)) else {
        let is_delimiter = |it: char| it.is_whitespace() || it == '=' || it == ';';
        let (word, rest) = text.split_at(text.find(is_delimiter).unwrap_or(text.len()));
        *remaining = rest;
        return match word {
            "" => Err("expected one login module, its flag, and key=\"value\" options"),
            _ => Ok(word.to_owned()),
        };
    };
    let (mut word, mut characters) = (String::new(), text[1..].chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.extend(characters.next().map(unescape)),
            _ if character == quote => {
                *remaining = characters.as_str();
                return Ok(word);
            }
            _ => word.push(character),
        }
    }
    Err("a quoted value is not closed")
}

fn unescape(character: char) -> char {
    match character {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_quoted_and_bare_options() {
        let text =
            r#"a.b.Module required username = 'o"ne' password="t\"w;o= \\" tokenauth=true ;"#;
        let options = parse_jaas_options(text).unwrap();
        let values: Vec<_> = options.values().collect();
        assert_eq!(values, [r#"t"w;o= \"#, "true", r#"o"ne"#]);
        assert!(parse_jaas_options("Module required;").unwrap().is_empty());
    }

    #[test]
    fn rejects_malformed_text() {
        for text in ["", "Module", "M required a", "M required a=;", "M required; N required;"] {
            assert!(parse_jaas_options(text).is_err(), "{text}");
        }
    }
}
