//! The kinds of cluster that a run can use, and what each supports.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    /// The reference broker, inside this process
    #[default]
    Embedded,
    /// Apache Kafka in containers that last as long as the run
    Docker,
    /// Apache Kafka as docker-compose.yml starts it, left up afterwards
    Compose,
    /// Your own cluster, at --bootstrap-server
    External,
}

/// A class of fault on nodes. Faults on the wire and on clients need no support from the cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// Pausing and resuming a node.
    Pause,
    /// Killing and restarting a node.
    Kill,
    /// Cutting and healing the links between nodes.
    Partition,
    /// Wiping a disk, or dropping its unflushed writes.
    DiskLoss,
    /// Moving leaders and replicas, and waiting for the whole cluster's health.
    Leadership,
}

impl FaultKind {
    pub const ALL: &[Self] =
        &[Self::Pause, Self::Kill, Self::Partition, Self::DiskLoss, Self::Leadership];
}

/// What callers need to know about a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    pub faults: &'static [FaultKind],
    /// The cluster needs no Docker engine or image, and is cheap enough to start for each round.
    pub is_in_process: bool,
    /// The cluster outlives the run, and may hold topics that the run did not create.
    pub is_persistent: bool,
    /// Others use the cluster, so a run may touch only resources with its own prefix.
    pub is_shared: bool,
    /// The brokers accept `--defect`.
    pub supports_defects: bool,
    /// A run can choose broker settings, feature levels and timers.
    pub supports_broker_settings: bool,
}

impl Capabilities {
    pub fn supports(&self, fault: FaultKind) -> bool {
        self.faults.contains(&fault)
    }
}

impl Target {
    pub fn capabilities(self) -> Capabilities {
        let docker = Capabilities {
            faults: FaultKind::ALL,
            is_in_process: false,
            is_persistent: false,
            is_shared: false,
            supports_defects: false,
            supports_broker_settings: true,
        };
        match self {
            Self::Embedded => {
                Capabilities { is_in_process: true, supports_defects: true, ..docker }
            }
            Self::Docker => docker,
            Self::Compose => {
                Capabilities { is_persistent: true, supports_broker_settings: false, ..docker }
            }
            Self::External => {
                Capabilities { faults: &[], is_shared: true, ..Self::Compose.capabilities() }
            }
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Embedded => "embedded",
            Self::Docker => "docker",
            Self::Compose => "compose",
            Self::External => "external",
        })
    }
}
