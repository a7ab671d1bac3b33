//! `ackaudit list`

use anyhow::Result;
use serde_json::{Value, json};
use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Style, Width};

use super::print;
use crate::broker::Defect;
use crate::catalogue::{Entry, Nemesis, Workload};

#[derive(clap::Args)]
pub struct Args {
    /// Print the lists as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let workloads = Workload::built_in()?.into_iter().map(|it| {
        json!({"name": it.name, "description": it.description, "pattern": it.pattern.to_string(), "promises": it.promises})
    });
    let nemeses = Nemesis::built_in()?.into_iter().map(|it| {
        let patterns: Vec<_> = it.patterns.iter().map(ToString::to_string).collect();
        json!({"name": it.name, "description": it.description, "patterns": patterns, "beyond_kafka": it.beyond_kafka})
    });
    let defects =
        Defect::ALL.iter().map(|it| json!({"name": it.name(), "description": it.description()}));
    let lists: [(&str, Vec<Value>); 3] = [
        ("workloads", workloads.collect()),
        ("nemeses", nemeses.collect()),
        ("defects", defects.collect()),
    ];
    if args.json {
        return Ok(print(&format!("{:#}\n", lists.into_iter().collect::<Value>()))?);
    }
    let tables: Vec<_> = lists.iter().map(|(title, entries)| table(title, entries)).collect();
    Ok(print(&tables.join("\n"))?)
}

fn table(title: &str, entries: &[Value]) -> String {
    let row = |entry: &Value| {
        ["name", "description"].map(|key| entry[key].as_str().unwrap_or_default().to_owned())
    };
    let mut table = Builder::from_iter(entries.iter().map(row)).build();
    table.with(Style::empty()).modify(Columns::last(), Width::wrap(66).keep_words(true));
    let lines: String =
        table.to_string().lines().map(|line| format!(" {}\n", line.trim_end())).collect();
    format!("{}\n{lines}", console::style(title.to_uppercase()).bold())
}
