//! The options that apply to every trial of a plan.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::time::Duration;

use crate::catalogue::{ClientName, Error, Layer, Overrides, Result};
use crate::client::Library;
use crate::cluster::Spec;
use crate::history::{Coverage, Guarantee, Settings};

#[derive(Clone)]
pub struct Options {
    /// [`Self::apply_cluster_overrides`] adds the broker settings and features of `overrides`.
    pub cluster: Spec,
    pub library: Library,
    pub overrides: Overrides,
    /// Replaces every system's promises and expectations, unless it is empty.
    pub require: BTreeSet<Guarantee>,
    pub seed: u64,
    pub repeat: u32,
    pub records: Option<u64>,
    pub duration: Option<Duration>,
    pub shard: Option<Shard>,
    /// The maximum number of concurrent trials. By default only resources limit it.
    pub jobs: Option<usize>,
    /// Set if the target lacks some faults.
    pub coverage: Option<Coverage>,
}

impl Options {
    pub fn client(&self) -> ClientName {
        self.library.get_client()
    }

    /// Copies `broker.` and `feature.` overrides into `cluster`, and validates the result.
    pub fn apply_cluster_overrides(&mut self) -> Result<()> {
        self.cluster.broker.extend(get_values(&self.overrides.broker));
        self.cluster.features.extend(get_values(&self.overrides.feature));
        self.cluster.validate().map_err(|error| {
            Error::at(format!("--target {}", self.cluster.target), format!("{error:#}"))
        })
    }
}

/// Returns the settings of `layer` without their source locations.
pub fn get_values(layer: &Layer) -> Settings {
    layer.iter().map(|(key, setting)| (key.clone(), setting.value.clone())).collect()
}

/// One of `count` parts of a run, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        let shard = numbers.map(|(index, count)| Self { index, count });
        shard
            .filter(|it| (1..=it.count).contains(&it.index))
            .ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
}
