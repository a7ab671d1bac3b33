//! Spring's profile expressions, such as `prod & !(us | asia)`.

use crate::audit::source::Entry;
use crate::catalogue::{Error, Result};

const MAX_EXPRESSION_BYTES: usize = 500;

pub fn list_names(expression: &str) -> impl Iterator<Item = &str> {
    expression.split([',', '|', '&', '!', '(', ')', ' ']).filter(|word| !word.is_empty())
}

pub fn evaluate(condition: &Entry, active: &[String]) -> Result<bool> {
    let mut rest = condition.value.as_str();
    let value = (rest.len() <= MAX_EXPRESSION_BYTES).then(|| parse_expression(&mut rest, active));
    let value = value.flatten().filter(|_| rest.is_empty());
    value.ok_or_else(|| Error::at(&condition.location, "this is not a profile expression"))
}

/// Spring forbids mixing `&` and `|` without brackets, so there is no precedence between them.
fn parse_expression(rest: &mut &str, active: &[String]) -> Option<bool> {
    let mut value = parse_operand(rest, active)?;
    loop {
        if consume(rest, '&') {
            value &= parse_operand(rest, active)?;
        } else if consume(rest, '|') {
            value |= parse_operand(rest, active)?;
        } else if consume(rest, ',') {
            value |= parse_expression(rest, active)?;
        } else {
            return Some(value);
        }
    }
}

fn parse_operand(rest: &mut &str, active: &[String]) -> Option<bool> {
    if consume(rest, '!') {
        return parse_operand(rest, active).map(|value| !value);
    }
    if consume(rest, '(') {
        return parse_expression(rest, active).filter(|_| consume(rest, ')'));
    }
    let name = list_names(rest).next()?;
    *rest = rest.strip_prefix(name)?;
    Some(active.iter().any(|profile| profile == name))
}

fn consume(rest: &mut &str, mark: char) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(mark).map(|after| *rest = after).is_some()
}
