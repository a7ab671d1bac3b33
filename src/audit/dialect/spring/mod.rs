//! Spring Boot and Spring Cloud Stream.

mod boot;
mod documents;
mod expression;
mod stream;

pub use self::boot::format_key;
use self::documents::ConfigData;
use super::properties::{KeyMatching, Properties};
use super::{Config, Dialect, Hints, explain_missing_settings, prefixed, products};
use crate::audit::assumption::Assumption;
use crate::audit::keys::letters;
use crate::audit::source::{FileNaming, Input};
use crate::catalogue::{ClientName, Result};

pub const FILE_NAMING: FileNaming = FileNaming {
    stems: &["bootstrap", "application"],
    separator: '-',
    extensions: &["yaml", "yml", "xml", "properties"],
    has_config_directory: true,
};
const FORMAT: &str = "the Spring Boot format";

/// Keys that make Spring load configuration from a location that the audit does not read.
const EXTERNAL_SOURCES: [&str; 10] = [
    "spring.config.location",
    "spring.config.additional-location",
    "spring.config.name",
    "spring.cloud.config",
    "spring.cloud.consul.config",
    "spring.cloud.kubernetes.config",
    "spring.cloud.nacos.config",
    "spring.cloud.zookeeper.config",
    "spring.cloud.vault",
    "apollo.bootstrap",
];

pub fn read(input: &Input, hints: &Hints) -> Result<Config> {
    let data = ConfigData::load(input)?;
    let selection = data.select_profiles(hints)?;
    selection.check_names(input, hints, &["default"])?;
    let config = selection.bind(input, |requested| {
        let contents = data.process(Some(&data.expand_profiles(requested)?))?;
        let properties = Properties::new(contents.entries, KeyMatching::Relaxed);
        let Some(mut config) = bind(&properties, input, hints)? else { return Ok(None) };
        let is_enabled = |prefix: &&str| {
            properties.get_text(&format!("{prefix}.enabled")).is_none_or(|it| it != "false")
        };
        let external = EXTERNAL_SOURCES
            .into_iter()
            .filter(is_enabled)
            .filter_map(|it| properties.find_under(it));
        if let Some(entry) = contents.missing_imports.iter().chain(external).next() {
            config.assumptions.push(Assumption::for_imports(entry, input.has_overlays));
        }
        Ok(Some(config))
    })?;
    let expected = "such as spring.kafka.* or spring.cloud.stream.*";
    config.ok_or_else(|| explain_missing_settings(input, input.file.entries(), expected))
}

fn bind(properties: &Properties, input: &Input, hints: &Hints) -> Result<Option<Config>> {
    let mut config = Config::new(ClientName::Java, FORMAT, input.file.syntax);
    let is_boot_prefix = |prefix: &String| letters(prefix) == "springkafka";
    if stream::is_used(properties) {
        config = stream::bind(properties, input, hints)?;
    } else if properties.find_under("spring.kafka").is_some()
        && input.prefixes.iter().all(is_boot_prefix)
    {
        config.dialect = Dialect::SpringBoot;
        boot::bind(&mut config, properties)?;
        let has_own_clients = !config.sides.is_empty();
        products::check_embedded(&mut config, properties, has_own_clients)?;
    } else {
        products::check_embedded(&mut config, properties, false)?;
        return prefixed::bind(properties, input, hints, Some(FORMAT));
    }
    config.check_unbound(properties.list_unused());
    Ok(Some(config))
}
