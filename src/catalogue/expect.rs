//! An `[[expect]]` entry: violations that a workload must show, or is excused for.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::error::Result;
use super::settings::ClientName;
use super::table::{Table, Value};
use super::workload::{guarantees, nemesis_name};
use crate::checker::{Anomaly, AnomalyCause};
use crate::history::{Excuse, Expectations, Guarantee, ReleaseRange};

#[derive(Clone, Debug, Default)]
pub struct Expect {
    /// Names of nemeses, or `*` for all of them.
    pub nemeses: Vec<String>,
    /// Must show, and is excused.
    pub breaks: BTreeSet<Guarantee>,
    /// A race with a known cause: excused, and need not show.
    pub may_break: BTreeSet<Guarantee>,
    /// If not empty, only these anomalies are excused.
    pub anomalies: BTreeSet<Anomaly>,
    /// If not empty, only occurrences with one of these causes are excused.
    pub causes: BTreeSet<AnomalyCause>,
    /// Set when only one client behaves so.
    pub client: Option<ClientName>,
    /// Set when only some releases of Kafka behave so.
    pub kafka: Option<Vec<ReleaseRange>>,
}

impl Expect {
    pub(super) fn applies(&self, nemesis: &str, client: ClientName, kafka_version: &str) -> bool {
        let is_running = |range: &ReleaseRange| range.contains(kafka_version);
        self.nemeses.iter().any(|name| name == nemesis || name == "*")
            && self.client.is_none_or(|only| only == client)
            && self.kafka.as_ref().is_none_or(|only| only.iter().any(is_running))
    }

    pub(super) fn add_to(&self, expectations: &mut Expectations) {
        expectations.breaks.extend(&self.breaks);
        expectations.may_break.extend(&self.may_break);
        expectations.excuses.push(Excuse {
            guarantees: &self.breaks | &self.may_break,
            anomalies: self.anomalies.clone(),
            causes: self.causes.clone(),
        });
    }
}

/// The entries of `known-defects.toml`, which apply to every built-in workload.
pub(super) static KNOWN_DEFECTS: LazyLock<Vec<Expect>> =
    LazyLock::new(|| parse_known_defects().expect("the built-in file is valid"));

fn parse_known_defects() -> Result<Vec<Expect>> {
    let mut file = Table::parse("known-defects.toml", include_str!("../../known-defects.toml"))?;
    let entries = file.required("expect", |all| all.list(|it| parse_expect(it.table()?)))?;
    file.finish().map(|()| entries)
}

pub(super) fn parse_expect(mut table: Table<'_>) -> Result<Expect> {
    let nemeses = table.required("nemeses", |names| names.list(nemesis_name))?;
    let breaks = table.or_default("breaks", guarantees)?;
    let may_break = table.or_default("may_break", guarantees)?;
    let excused = &breaks | &may_break;
    let expect = Expect {
        nemeses,
        breaks,
        may_break,
        anomalies: table
            .or_default("anomalies", |all| all.list(|it| parse_anomaly(it, &excused)))?,
        causes: table.or_default("causes", |all| all.list(|it| it.one_of(&AnomalyCause::NAMES)))?,
        client: table.optional("client", Value::choice)?,
        kafka: table.optional("kafka", |all| all.list(parse_release_range))?,
    };
    table.finish().map(|()| expect)
}

/// Refuses an anomaly that cannot break any of the entry's guarantees, `excused`.
fn parse_anomaly(value: Value<'_>, excused: &BTreeSet<Guarantee>) -> Result<Anomaly> {
    let mismatch = value.error(format!(
        "names {:?}, which breaks none of this entry's `breaks` and `may_break`",
        value.text()?
    ));
    let anomaly = value.one_of(&Anomaly::ALL.map(|anomaly| (anomaly.name(), anomaly)))?;
    let is_excused = |part| excused.iter().any(|guarantee| guarantee.needs(part));
    if anomaly.guarantee().is_some_and(is_excused) { Ok(anomaly) } else { Err(mismatch) }
}

fn parse_release_range(value: Value<'_>) -> Result<ReleaseRange> {
    let text = value.text()?;
    text.parse().map_err(|reason| value.error(format!("cannot be {text:?}; {reason}")))
}
