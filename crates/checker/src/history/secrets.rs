//! Keeps passwords and keys out of histories.

use super::Header;

/// What stands in for a secret. A shell takes it as a plain word.
pub const REDACTED: &str = "REDACTED";

/// Whether a setting or variable of this name holds a secret, however its words are joined.
pub fn is_secret(key: &str) -> bool {
    const MARKS: [&str; 15] = [
        "password",
        "passwd",
        "passphrase",
        "secret",
        "token",
        "credential",
        "jaas",
        "userinfo",
        "privatekey",
        "apikey",
        "accesskey",
        "keypem",
        "keystorekey",
        "oauthbearerconfig",
        "oauthbearerassertion",
    ];
    let letters: String =
        key.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    MARKS.iter().any(|mark| letters.contains(mark))
}

/// The value of a setting as it may be shown or saved.
pub fn redact<'a>(key: &str, value: &'a str) -> &'a str {
    if is_secret(key) { REDACTED } else { value }
}

/// A shell command with each secret `key=value` blanked to the end of its word.
pub fn redact_command(command: &str) -> String {
    let mut shown = String::with_capacity(command.len());
    let mut shell = Quoting::default();
    let mut characters = command.chars();
    while let Some(character) = characters.next() {
        shell.step(character);
        let secret = character == '=' && is_secret(last_key(&shown));
        shown.push(character);
        if secret {
            shown.push_str(REDACTED);
            shown.extend(shell.quote);
            shown.extend(characters.find(|&next| shell.step(next)));
        }
    }
    shown
}

fn last_key(text: &str) -> &str {
    let is_key = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    &text[text.trim_end_matches(is_key).len()..]
}

#[derive(Default)]
struct Quoting {
    quote: Option<char>,
    escaped: bool,
}

impl Quoting {
    /// Takes the next character of a command, and says whether it ends a word.
    fn step(&mut self, character: char) -> bool {
        match (self.quote, character) {
            _ if self.escaped => self.escaped = false,
            (None | Some('"'), '\\') => self.escaped = true,
            (None, '\'' | '"') => self.quote = Some(character),
            (None, _) => return character.is_whitespace(),
            (Some(open), _) if open == character => self.quote = None,
            (Some(_), _) => {}
        }
        false
    }
}

impl Header {
    /// This header as it may be shown or saved.
    pub fn redacted(&self) -> Self {
        let mut header = self.clone();
        for (key, value) in header.settings.iter_mut().chain(&mut header.overrides) {
            *value = redact(key, value).to_owned();
        }
        header.rerun = redact_command(&self.rerun);
        header
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_ordinary_settings() {
        for key in ["producer.sasl.password", "sasl.jaas.config", "ssl.key.pem", "SaslPassword"] {
            assert_eq!(redact(key, "hunter2"), REDACTED, "{key}");
        }
        for key in ["producer.acks", "key.serializer", "transactional.id", "ssl.ca.location"] {
            assert_eq!(redact(key, "all"), "all", "{key}");
        }
    }

    #[test]
    fn a_command_loses_its_secrets_and_keeps_its_shape() {
        for (command, shown) in [
            ("run --set a.password=x --seed 1", "run --set a.password=REDACTED --seed 1"),
            (r"run 'a.password=x '\''y z' -v", "run 'a.password=REDACTED' -v"),
            (r#"run a.secret="x \" y" acks=1"#, "run a.secret=REDACTED acks=1"),
            ("run --set producer.acks=1", "run --set producer.acks=1"),
        ] {
            assert_eq!(redact_command(command), shown);
        }
    }
}
