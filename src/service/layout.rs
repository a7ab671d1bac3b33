//! The topics and names of one trial of a service.

use super::definition::{Definition, InputSource};
use super::variables::{self, Variables, expand};
use crate::history::TopicId;

pub const INPUT_TOPIC: TopicId = 0;

pub struct Layout {
    /// The variables that depend on nothing but the trial's name.
    pub variables: Variables,
    /// Indexed by [`TopicId`]. With HTTP input, the first is only a label.
    pub topic_names: Vec<String>,
    pub output_topic: Option<TopicId>,
    /// It exists even if the service does not declare it, since `ACKAUDIT_DEAD_LETTER` names it.
    pub dead_letter_topic: TopicId,
}

impl Layout {
    /// `trial_name` ends in a random part after its last `-`.
    pub fn new(definition: &Definition, trial_name: &str) -> Self {
        let random_part = trial_name.rsplit('-').next().unwrap_or_default();
        let mut variables: Variables = [
            (variables::TRIAL, format!("ackaudit_{random_part}")),
            (variables::GROUP, format!("{trial_name}-group")),
            (variables::INPUT, format!("{trial_name}-input")),
            (variables::OUTPUT, format!("{trial_name}-output")),
            (variables::DEAD_LETTER, format!("{trial_name}-dead-letter")),
        ]
        .map(|(name, value)| (name.to_owned(), value))
        .into();
        let defaults = variables.clone();
        let mut topic_names = Vec::new();
        let mut add_topic = |variable: &str, template: Option<&String>| {
            let name =
                template.map_or_else(|| defaults[variable].clone(), |it| expand(it, &defaults));
            variables.insert(variable.to_owned(), name.clone());
            topic_names.push(name);
            (topic_names.len() - 1) as TopicId
        };
        let input = match &definition.input.source {
            InputSource::Topic(name) => name,
            InputSource::Http(_) => &"HTTP".to_owned(),
        };
        add_topic(variables::INPUT, Some(input));
        let output = &definition.output;
        let output_topic =
            output.topic.as_ref().map(|name| add_topic(variables::OUTPUT, Some(name)));
        let dead_letter_topic =
            add_topic(variables::DEAD_LETTER, output.dead_letter_topic.as_ref());
        Self { variables, topic_names, output_topic, dead_letter_topic }
    }

    pub fn get_group(&self) -> &str {
        &self.variables[variables::GROUP]
    }
}
