//! How one client library differs from what the built-in workloads expect.

use std::collections::BTreeSet;

use super::error::{Result, near_matches};
use super::expect::{Expect, parse_expect};
use super::table::{Table, Value};
use super::{ClientName, Entry, Workload};
use crate::history::{Expectations, Guarantee};

/// The entries of an adapter's `expectations.toml`.
#[derive(Debug, Default)]
pub struct ClientExpectations {
    entries: Vec<ClientExpect>,
    /// They were written for the library version that is running, so `breaks` must show.
    is_exact: bool,
}

#[derive(Debug)]
struct ClientExpect {
    /// Names of built-in workloads, or `*` for all of them.
    workloads: Vec<String>,
    /// Guarantees whose excuse in the workload's own file does not apply to this library.
    holds: BTreeSet<Guarantee>,
    expect: Expect,
}

impl ClientExpectations {
    /// Parses `text`. `file` names it in errors.
    pub fn parse(file: &str, text: &str, is_exact: bool) -> Result<Self> {
        let mut table = Table::parse(file, text)?;
        let entries = table.or_default("expect", |all| all.list(|it| parse_entry(it.table()?)))?;
        table.finish().map(|()| Self { entries, is_exact })
    }

    /// Returns the expectations of `workload` for this library, which is `client`.
    pub fn resolve(
        &self,
        workload: &Workload,
        nemesis: &str,
        client: ClientName,
        kafka_version: &str,
    ) -> Expectations {
        let is_built_in = Workload::names().contains(&workload.name);
        let entries: Vec<_> = (self.entries.iter())
            .filter(|it| is_built_in && it.expect.applies(nemesis, client, kafka_version))
            .filter(|it| it.workloads.iter().any(|name| name == "*" || *name == workload.name))
            .collect();
        let mut workload = workload.clone();
        for entry in &entries {
            for own in &mut workload.expect {
                // A `may_break` for every workload only excuses, and cancels no required violation.
                if entry.workloads != ["*"] {
                    own.may_break.extend(
                        own.breaks.extract_if(.., |it| entry.expect.may_break.contains(it)),
                    );
                }
                own.breaks.retain(|it| !entry.holds.contains(it));
                own.may_break.retain(|it| !entry.holds.contains(it));
            }
        }
        workload.expect.extend(entries.iter().map(|entry| entry.expect.clone()));
        let mut expectations = workload.expectations(nemesis, client, kafka_version);
        if is_built_in && !self.is_exact {
            expectations.may_break.append(&mut expectations.breaks);
        }
        expectations
    }
}

fn parse_entry(mut table: Table<'_>) -> Result<ClientExpect> {
    Ok(ClientExpect {
        workloads: table.required("workloads", |names| names.list(parse_workload_name))?,
        holds: table.or_default("holds", |all| all.list(Value::guarantee))?,
        expect: parse_expect(table)?,
    })
}

fn parse_workload_name(value: Value<'_>) -> Result<String> {
    let (name, known) = (value.text()?, Workload::names());
    if name == "*" || known.contains(&name) {
        return Ok(name);
    }
    Err(value.error(format!("names no built-in workload: {name:?}{}", near_matches(&name, known))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::Guarantee::{AtMostOnce, Live};

    /// Returns `breaks` and `may_break` of `acks-all` under `lose-ack`, which expects a duplicate.
    fn resolve_entry(entry: &str, is_exact: bool) -> [Vec<Guarantee>; 2] {
        let text = format!("[[expect]]\nnemeses = 'lose-ack'\n{entry}");
        let mut workload = Workload::find("acks-all").unwrap();
        workload.expect.retain(|expect| expect.breaks.contains(&AtMostOnce));
        let client = ClientExpectations::parse("test.toml", &text, is_exact).unwrap();
        let resolved = client.resolve(&workload, "lose-ack", ClientName::Sarama, "4.4");
        [resolved.breaks, resolved.may_break].map(Vec::from_iter)
    }

    #[test]
    fn an_entry_adds_weakens_or_removes_an_expected_violation() {
        for (entry, breaks, may_break) in [
            ("workloads = 'acks-1'\nholds = 'at-most-once'", &[AtMostOnce][..], &[][..]),
            ("workloads = 'acks-all'\nholds = 'at-most-once'", &[], &[]),
            ("workloads = 'acks-all'\nmay_break = 'at-most-once'", &[], &[AtMostOnce]),
            ("workloads = '*'\nmay_break = 'at-most-once'", &[AtMostOnce], &[AtMostOnce]),
            ("workloads = '*'\nbreaks = 'live'", &[AtMostOnce, Live], &[]),
        ] {
            assert_eq!(resolve_entry(entry, true), [breaks, may_break], "{entry}");
        }
    }

    #[test]
    fn another_version_need_not_show_an_expected_violation() {
        let resolved = resolve_entry("workloads = '*'\nbreaks = 'live'", false);
        assert_eq!(resolved, [vec![], vec![AtMostOnce, Live]]);
    }

    #[test]
    fn a_misspelled_workload_is_an_error_with_its_line() {
        let text = "[[expect]]\nworkloads = 'acks-al'\nnemeses = '*'";
        let error = ClientExpectations::parse("test.toml", text, true).unwrap_err().to_string();
        assert!(error.starts_with("test.toml:2") && error.contains("acks-all"), "{error}");
    }
}
