//! Errors in what a user wrote.

use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

/// Bad input, with where it was written: `file:line`, or the option.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Error {
    pub place: String,
    pub cause: String,
}

impl Error {
    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self { place: place.to_string(), cause: cause.to_string() }
    }
}

/// "; did you mean a or b?" for the known names nearest to `word`, or nothing if none is near.
pub fn near_matches(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let word = word.to_lowercase();
    let mut near: Vec<(f64, String)> = known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&word, name.as_ref()), name.as_ref().to_owned()))
        .filter(|(likeness, name)| *likeness > 0.8 || (word.len() > 2 && name.contains(&word)))
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let names: Vec<_> = near.into_iter().take(3).map(|(_, name)| name).collect();
    if names.is_empty() { String::new() } else { format!("; did you mean {}?", names.join(" or ")) }
}
