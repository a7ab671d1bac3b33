//! The kinds of instance that a workload consists of.

use clap::ValueEnum;

use crate::catalogue::{Application, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum InstanceKind {
    Producer,
    /// Reads each partition from its start, outside any group.
    Reader,
    Consumer,
    Transactor,
    Transformer,
    Mixer,
    /// The harness's own producer, which supplies a transformer.
    Feeder,
    /// The harness's own client, which distinguishes a stuck application from a stuck cluster.
    Control,
}

impl InstanceKind {
    /// Returns the kind whose work the guarantees are about, and which a nemesis crashes or stalls.
    pub fn get_main(pattern: Pattern) -> Self {
        match pattern {
            Pattern::Produce => Self::Producer,
            Pattern::Consume => Self::Consumer,
            Pattern::Transact => Self::Transactor,
            Pattern::Transform => Self::Transformer,
            Pattern::Mix => Self::Mixer,
            Pattern::Exec => unreachable!("a workload file cannot have the pattern of a service"),
        }
    }

    /// Returns the kind of each instance that a workload starts with.
    pub fn list_initial(pattern: Pattern, application: &Application) -> Vec<Self> {
        let main = Self::get_main(pattern);
        let (mut kinds, scaled_count) = match main {
            Self::Producer if !application.reader => (vec![main], 0),
            Self::Producer | Self::Transactor => (vec![main, Self::Reader], 0),
            Self::Consumer => (vec![Self::Producer], application.instances),
            Self::Transformer => (vec![Self::Feeder], application.instances),
            _ => (Vec::new(), application.instances),
        };
        kinds.extend((0..scaled_count).map(|_| main));
        kinds
    }

    /// Whether it generates new records, and so finishes before the kinds that only read.
    pub fn is_source(self) -> bool {
        matches!(self, Self::Producer | Self::Transactor | Self::Mixer | Self::Feeder)
    }

    pub fn has_producer(self) -> bool {
        self.is_source() || matches!(self, Self::Transformer | Self::Control)
    }

    pub fn has_consumer(self) -> bool {
        !matches!(self, Self::Producer | Self::Transactor | Self::Feeder)
    }

    pub fn is_group_member(self) -> bool {
        matches!(self, Self::Consumer | Self::Transformer)
    }

    pub fn is_transactional(self) -> bool {
        matches!(self, Self::Transactor | Self::Transformer | Self::Mixer)
    }

    pub fn is_harness(self) -> bool {
        matches!(self, Self::Feeder | Self::Control)
    }
}
