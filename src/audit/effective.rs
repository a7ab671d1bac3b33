//! The value that a client really uses for each setting, and where that value came from.

use serde::Serialize;

use crate::catalogue::{Error, Layer, Result};
use crate::client::{Library, Settings, Side};
use crate::report::text;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Effective {
    pub side: Side,
    pub key: String,
    pub value: String,
    /// A place in a file, an option, `default`, or what made the client change it.
    pub origin: String,
}

pub fn values(given: &Layer) -> Settings {
    given.iter().map(|(key, setting)| (key.clone(), setting.value.clone())).collect()
}

/// The library's own view of `given`. Its refusal is placed at the setting to blame, or at `file`.
pub fn check(library: &Library, side: Side, given: &Layer, file: &str) -> Result<Settings> {
    library.effective(side, &values(given)).map_err(|rejected| {
        let blamed = rejected.key.as_ref().and_then(|key| given.get(key));
        let place = blamed.map_or(file, |setting| &setting.place);
        Error::at(place, format!("the {} would not start: {rejected}", side.name()))
    })
}

pub fn explain(library: &Library, side: Side, given: &Layer, file: &str) -> Result<Vec<Effective>> {
    let used = check(library, side, given, file)?;
    let defaults = check(library, side, &Layer::new(), file)?;
    let origin = |key: &String, value: &String| {
        if let Some(setting) = given.get(key) {
            return setting.place.clone();
        }
        if defaults.get(key).is_none_or(|default| default == value) {
            return "default".to_owned();
        }
        let is_enough_alone = |cause: &(&String, &String)| {
            let alone = Settings::from([(cause.0.clone(), cause.1.clone())]);
            library.effective(side, &alone).is_ok_and(|used| used.get(key) != defaults.get(key))
        };
        let given = values(given);
        let causes: Vec<_> = given.iter().filter(is_enough_alone).map(|it| it.0).collect();
        let causes = if causes.is_empty() { "the others".to_owned() } else { text::list(causes) };
        format!("silently changed from {} because of {causes}", defaults[key])
    };
    let explained = used.iter().map(|(key, value)| Effective {
        side,
        key: key.clone(),
        value: value.clone(),
        origin: origin(key, value),
    });
    Ok(explained.collect())
}
