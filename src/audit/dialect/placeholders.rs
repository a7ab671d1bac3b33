//! `${NAME:default}`, and the marks of templates that nothing here can fill in.

/// Bounds both a cycle and a value that doubles at each step.
const MAX_EXPANSIONS: usize = 200;

/// `value`, unless it is still a template.
pub fn refuse(value: &str) -> Result<String, String> {
    let wrapped = |mark: &str| value.len() > 2 && value.starts_with(mark) && value.ends_with(mark);
    let marked = ["${", "{{", "#{", "$("].iter().any(|mark| value.contains(mark));
    if marked || value.starts_with('$') || ["@", "%", "__"].into_iter().any(wrapped) {
        return Err("its value is a placeholder that is filled in elsewhere".to_owned());
    }
    Ok(value.to_owned())
}

/// Fills in placeholders from `look_up`, which gives a value and where it was found.
pub struct Resolver<F> {
    look_up: F,
    expansions: usize,
    /// Where each part of the value came from.
    pub trail: Vec<String>,
    /// The first name whose default was used.
    pub unset_variable: Option<String>,
}

impl<F: Fn(&str) -> Option<(String, String)>> Resolver<F> {
    pub fn new(look_up: F) -> Self {
        Resolver { look_up, expansions: 0, trail: Vec::new(), unset_variable: None }
    }

    pub fn resolve(&mut self, value: &str) -> Result<String, String> {
        let mut resolved = String::new();
        let mut rest = value;
        while let Some((before, after)) = rest.split_once("${") {
            let end = outside_braces(after, '}').ok_or("a placeholder in it is never closed")?;
            resolved.push_str(before);
            resolved.push_str(&self.expand(&after[..end])?);
            rest = &after[end + 1..];
        }
        resolved.push_str(rest);
        refuse(resolved.trim())
    }

    fn expand(&mut self, inside: &str) -> Result<String, String> {
        self.expansions += 1;
        if self.expansions > MAX_EXPANSIONS {
            return Err("its placeholders refer to each other without end".to_owned());
        }
        let colon = outside_braces(inside, ':');
        let name = self.resolve(&inside[..colon.unwrap_or(inside.len())])?;
        if crate::history::is_secret(&name) {
            return Err(format!("${{{name}}} looks like a secret, which the audit never reads"));
        }
        let (value, source) = match ((self.look_up)(&name), colon) {
            (Some((value, location)), _) => (value, format!("${{{name}}} from {location}")),
            (None, Some(colon)) => {
                self.unset_variable.get_or_insert_with(|| name.clone());
                (inside[colon + 1..].to_owned(), format!("default of ${{{name}}}"))
            }
            (None, None) => {
                return Err(format!("${{{name}}} is not in the file or the environment"));
            }
        };
        self.trail.push(source);
        self.resolve(&value)
    }
}

/// The position of the first `wanted` that no nested braces enclose.
fn outside_braces(text: &str, wanted: char) -> Option<usize> {
    let mut depth = 0_usize;
    text.find(|c| {
        let found = depth == 0 && c == wanted;
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        found
    })
}
