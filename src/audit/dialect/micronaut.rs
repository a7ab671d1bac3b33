//! Micronaut's `kafka.*`. Its annotations override the file, so no gate passes on the file alone.

use super::clients::{self, NamedClient};
use super::profiles::{ProfileSelection, list_file_profiles, list_profile_files};
use super::properties::{KeyMatching, Properties};
use super::{Config, Hints, explain_missing_settings, products};
use crate::audit::assumption::Assumption;
use crate::audit::source::{FileNaming, Input, Source};
use crate::catalogue::{ClientName, Result};
use crate::client::Side;

const FILE_NAMING: FileNaming = FileNaming {
    stems: &["application"],
    separator: '-',
    extensions: &["properties", "yaml", "yml"],
    has_config_directory: false,
};
const FORMAT: &str = "the Micronaut format";

pub fn read(input: &Input, hints: &Hints) -> Result<Config> {
    let family = input.load_family(&FILE_NAMING)?;
    let variable = input.get_variable("MICRONAUT_ENVIRONMENTS").map(|it| (&*it.key, &*it.value));
    let (active, confirmed_by) = ProfileSelection::find_requested(hints, &family, variable).unzip();
    let selection = ProfileSelection {
        framework: "Micronaut",
        active: active.unwrap_or_else(|| vec!["default".to_owned()]),
        confirmed_by,
        is_likely: false,
        alternatives: list_file_profiles(&family),
    };
    selection.check_names(input, hints, &["default"])?;
    let config = selection.bind(input, |active| {
        let files = family
            .base_files
            .iter()
            .chain(list_profile_files(&family, active)?)
            .chain(&input.overlays);
        let entries = files.flat_map(Source::entries).cloned().chain(input.list_jvm_variables());
        bind(&Properties::new(entries, KeyMatching::Exact), input, hints)
    })?;
    config.ok_or_else(|| {
        explain_missing_settings(input, input.file.entries(), "such as Micronaut's kafka.*")
    })
}

fn bind(properties: &Properties, input: &Input, hints: &Hints) -> Result<Option<Config>> {
    if properties.find_under("kafka").is_none() {
        return Ok(None);
    }
    let create_config = || Config::new(ClientName::Java, FORMAT, input.file.syntax);
    let mut common = create_config();
    properties.bind_map(&mut common, None, "kafka");
    let mut named = Vec::new();
    for side in Side::BOTH {
        let root = format!("kafka.{}s", side.name());
        let names = properties.list_children(&root);
        named.extend(names.into_iter().map(|name| (format!("{root}.{name}"), side)));
    }
    clients::check_count(input, named.len())?;
    let mut merged = create_config();
    products::check_embedded(&mut merged, properties, !named.is_empty())?;
    let is_unspecific = named.is_empty() && common.sides.is_empty();
    for side in Side::BOTH {
        let is_configured =
            is_unspecific || common.sides.contains(&side) || hints.side == Some(side);
        if is_configured && !named.iter().any(|(_, own)| *own == side) {
            named.push((format!("kafka.{}s.default", side.name()), side));
        }
    }
    let clients = named.into_iter().map(|(prefix, side)| {
        let mut config = common.clone();
        properties.bind_map(&mut config, Some(side), &prefix);
        config.key_prefixes.insert(side, format!("{prefix}."));
        NamedClient { prefix, side, config }
    });
    let mut config = clients::merge(merged, clients.collect(), input, hints)?;
    config.check_unbound(properties.list_unused());
    config.assumptions.push(Assumption::for_micronaut());
    Ok(Some(config))
}
