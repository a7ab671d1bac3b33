//! Numbers in words, and other people's text made safe for each format.

use std::fmt::Write;

/// `text` on one line, with what could drive a terminal or reorder the line spelled out.
pub fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let hidden = matches!(
            character,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        );
        if character.is_control() || hidden {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// `text` as Markdown that shows it literally, in a paragraph, a link or a table cell.
pub fn markdown(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in plain(text).chars() {
        match character {
            '<' | '>' | '&' | '|' => {
                let _ = write!(safe, "&#{};", u32::from(character));
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' | '#' => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

/// `text` as HTML or SVG that shows it literally, in an element or a quoted attribute.
pub fn html(text: &str) -> String {
    let Ok(escaped) = askama::filters::escape(plain(text), askama::filters::Html);
    escaped.to_string()
}

/// `text` as one word of a shell command.
pub fn shell_word(text: &str) -> String {
    let bare = |c: char| c.is_ascii_alphanumeric() || "-_./:=+,@".contains(c);
    if !text.is_empty() && text.chars().all(bare) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// `text` as part of a file name or an anchor, on any file system.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(64);
    if slug.is_empty() { "unnamed".to_owned() } else { slug }
}

/// A command or a message with each absolute path cut down to its file name, since the rest
/// describes one machine and often its user.
pub fn without_directories(command: &str) -> String {
    let mut public = String::with_capacity(command.len());
    let mut rest = command;
    let mut quoted = false;
    while let Some(character) = rest.chars().next() {
        let starts_word =
            public.is_empty() || public.ends_with([' ', '=', ':', '\'', '"', '`', '(']);
        if character == '/' && starts_word && !rest[1..].starts_with(['/', ' ']) {
            let spaces_belong = quoted && public.ends_with('\'');
            let ends_path = |c: char| ":'\"".contains(c) || (c == ' ' && !spaces_belong);
            let (path, after) = rest.split_at(rest.find(ends_path).unwrap_or(rest.len()));
            let parts = if path.ends_with("/*") { 2 } else { 1 };
            let names: Vec<_> = path.split('/').filter(|name| !name.is_empty()).collect();
            public.push_str(&names[names.len().saturating_sub(parts)..].join("/"));
            rest = after;
        } else {
            quoted ^= character == '\'';
            public.push(character);
            rest = &rest[character.len_utf8()..];
        }
    }
    public
}

/// Returns `text` as it may be published: on one line, and without directories.
pub fn public(text: &str) -> String {
    plain(&without_directories(text))
}

/// `1234567` as `1,234,567`.
pub fn number(value: u64) -> String {
    indicatif::HumanCount(value).to_string()
}

/// `1 trial`, `2 trials`.
pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value as u64), if value == 1 { "" } else { "s" })
}

/// The least and the greatest of `values`, as `312–340`, or one number if they are equal.
pub fn range(values: &[u64]) -> String {
    let least = values.iter().copied().min().unwrap_or_default();
    let greatest = values.iter().copied().max().unwrap_or_default();
    if least == greatest {
        number(least)
    } else {
        format!("{}–{}", number(least), number(greatest))
    }
}

/// Microseconds as `1.25 s`.
pub fn seconds(micros: u64) -> String {
    format!("{:.2} s", micros as f64 / 1e6)
}

/// `text` with a full stop, and with a capital unless it starts with a name such as `acks=1`.
pub fn sentence(text: &str) -> String {
    let mut sentence = format!("{}.", text.trim_end_matches('.'));
    let first_word = text.split([' ', ',', ':']).next().unwrap_or_default();
    if !first_word.is_empty() && first_word.chars().all(|c| c.is_ascii_lowercase()) {
        sentence[..1].make_ascii_uppercase();
    }
    sentence
}

/// `a, b and c`, or `a, b and 5 more` where there are more than three.
pub fn short_list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > 3 {
        let more = items.split_off(2).len();
        items.push(format!("{more} more"));
    }
    list(items)
}

/// `a, b and c`.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(plain("a\x1b[2J\n\u{202e}é"), r"a\u{1b}[2J\n\u{202e}é");
    }

    #[test]
    fn markdown_stays_text() {
        assert_eq!(markdown("<b>|`x`[a](b)"), r"&#60;b&#62;&#124;\`x\`\[a\](b)");
    }

    #[test]
    fn a_slug_cannot_leave_its_directory() {
        assert_eq!(slug("../../Etc/pass wd"), "etc-pass-wd");
        assert_eq!(slug(".."), "unnamed");
        assert_eq!(slug(&"x".repeat(500)).len(), 64);
    }

    #[test]
    fn a_shell_word_is_quoted_only_when_it_must_be() {
        assert_eq!(shell_word("runs/a.jsonl"), "runs/a.jsonl");
        assert_eq!(shell_word("it's $HOME"), r"'it'\''s $HOME'");
    }

    #[test]
    fn absolute_paths_lose_their_directories() {
        for (command, public) in [
            ("/opt/bin/ackaudit run --out=/tmp/runs/", "ackaudit run --out=runs"),
            ("--workload '/home/a b/w.toml' --shard 1/4", "--workload 'w.toml' --shard 1/4"),
            ("--classpath '/opt/kafka/libs/*:/x/y.jar'", "--classpath 'libs/*:y.jar'"),
            ("--exec 'python /home/a/c.py --fast'", "--exec 'python c.py --fast'"),
            ("cannot open (/home/a/db): 1 / 2", "cannot open (db): 1 / 2"),
            ("apache/kafka:4.4.0 https://a.example/b", "apache/kafka:4.4.0 https://a.example/b"),
        ] {
            assert_eq!(without_directories(command), public);
        }
    }
}
