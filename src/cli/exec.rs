//! `run --exec`: the command-line form of a service file.

use anyhow::Result;

use super::test::NamedService;
use crate::catalogue::Error;
use crate::report::text::shell_word;
use crate::service::{Definition, InputSource, MAX_INSTANCES, validate_topic_name};

/// Stands for the command wherever a command line is saved or shown, since it may hold secrets.
pub const COMMAND_PLACEHOLDER: &str = "COMMAND";

#[derive(clap::Args)]
#[group(id = "service")]
#[command(next_help_heading = "Testing your own service (see also `ackaudit test`)")]
pub struct Args {
    /// A shell command that reads $ACKAUDIT_INPUT and writes one record for each to $ACKAUDIT_OUTPUT
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["workload", "client"])]
    exec: Option<String>,
    /// How many copies of it run at once
    #[arg(long, value_name = "N", requires = "exec", value_parser = clap::value_parser!(u32).range(1..=MAX_INSTANCES as i64))]
    instances: Option<u32>,
    /// The name of its input topic, if that is fixed
    #[arg(long, value_name = "TOPIC", requires = "exec")]
    input_topic: Option<String>,
    /// The name of its output topic, if that is fixed
    #[arg(long, value_name = "TOPIC", requires = "exec")]
    output_topic: Option<String>,
    /// The value of each input, with {id} for its number [default: "record {id}"]
    #[arg(long, value_name = "TEMPLATE", requires = "exec")]
    payload: Option<String>,
    /// Where an output holds its input's number: key, value, header:NAME or json:/POINTER [default: key]
    #[arg(long, value_name = "LOCATION", requires = "exec")]
    id_in: Option<String>,
}

impl Args {
    pub fn build_service(&self) -> Result<Option<NamedService>> {
        let Some(command) = &self.exec else { return Ok(None) };
        let mut definition =
            Definition::new("service".to_owned(), std::env::current_dir()?, command.clone());
        definition.instances = self.instances.unwrap_or(definition.instances);
        for (option, topic) in
            [("--input-topic", &self.input_topic), ("--output-topic", &self.output_topic)]
        {
            topic
                .as_deref()
                .map_or(Ok(()), validate_topic_name)
                .map_err(|cause| Error::at(option, cause))?;
        }
        if self.input_topic.is_some() && self.input_topic == self.output_topic {
            return Err(Error::at("--output-topic", "must differ from --input-topic").into());
        }
        definition.input.source =
            self.input_topic.clone().map_or(definition.input.source, InputSource::Topic);
        definition.input.payload = self.payload.clone().unwrap_or(definition.input.payload);
        definition.output.topic = self.output_topic.clone().or(definition.output.topic);
        if let Some(location) = &self.id_in {
            definition.output.id = location.parse().map_err(|cause| Error::at("--id-in", cause))?;
        }
        Ok(Some(NamedService { definition, rerun_prefix: self.format_rerun_prefix() }))
    }

    fn format_rerun_prefix(&self) -> String {
        let options = [
            ("instances", &self.instances.map(|count| count.to_string())),
            ("input-topic", &self.input_topic),
            ("output-topic", &self.output_topic),
            ("payload", &self.payload),
            ("id-in", &self.id_in),
        ];
        let words = options.iter().filter_map(|(option, value)| {
            Some(format!(" --{option} {}", shell_word(value.as_ref()?)))
        });
        format!("ackaudit run --exec {COMMAND_PLACEHOLDER}{}", words.collect::<String>())
    }
}
