//! Lets a nemesis reuse the steps of a built-in one, with other values for their parameters.

use std::collections::BTreeMap;

use super::error::{Error, Result};
use super::table::{Table, Value};
use super::{Entry, Nemesis};

type Parameters<'a> = BTreeMap<String, Value<'a>>;

/// Reads the `step`, `steps_from` and `parameters` keys of `file`. Returns the tables of its steps,
/// in which each value `"$NAME"` is replaced by that parameter.
pub(super) fn read_step_tables<'a>(file: &mut Table<'a>) -> Result<Vec<Table<'a>>> {
    let (mut steps, mut parameters) = read_own_steps(file)?;
    if let Some(mut source) =
        file.optional("steps_from", |name| open_built_in(&name, steps.is_empty()))?
    {
        let overrides;
        (overrides, (steps, parameters)) = (parameters, read_own_steps(&mut source)?);
        if steps.is_empty() {
            return Err(file.error("`steps_from` names a nemesis that has no steps of its own"));
        }
        for (name, value) in overrides {
            let error = value.error("is not a parameter of the nemesis in `steps_from`");
            parameters.insert(name, value).ok_or(error)?;
        }
    }
    for step in &mut steps {
        step.substitute(|name, reference| {
            let cause = || format!("there is no parameter {name:?} in [parameters]");
            parameters.get(name).cloned().ok_or_else(|| Error::at(reference.place(), cause()))
        })?;
    }
    Ok(steps)
}

fn read_own_steps<'a>(file: &mut Table<'a>) -> Result<(Vec<Table<'a>>, Parameters<'a>)> {
    let steps = file.or_default("step", |steps| steps.list(Value::table))?;
    let parameters = file.optional("parameters", Value::table)?.into_iter().flat_map(Table::rest);
    Ok((steps, parameters.map(|value| (value.key.clone(), value)).collect()))
}

fn open_built_in(name: &Value<'_>, is_allowed: bool) -> Result<Table<'static>> {
    if !is_allowed {
        return Err(name.error("cannot be combined with [[step]]"));
    }
    let files = Nemesis::FILES.files().map(|file| (super::stem(file.path()), file));
    let file = name.clone().one_of(&files.collect::<Vec<_>>())?;
    Table::parse(file.path().to_str().unwrap_or_default(), file.contents_utf8().unwrap_or_default())
}
