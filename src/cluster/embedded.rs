//! The embedded target: the reference broker behind the wire.

use anyhow::{Context, Result};

use super::Spec;
use crate::broker;
use crate::wire::Wire;

/// The release that the reference broker models.
pub(super) const KAFKA_VERSION: &str = "4.4";

pub(super) fn build_config(spec: &Spec) -> broker::Config {
    broker::Config {
        settings: spec.broker_settings().settings,
        features: spec.features.clone(),
        defect: spec.defect,
        seed: spec.seed,
        ..broker::Config::default()
    }
}

pub(super) async fn start(spec: &Spec) -> Result<(broker::Cluster, Wire)> {
    let wire = Wire::bind_at(spec.list_wire_ports()).await.context("cannot listen on loopback")?;
    // The reference broker has one listener, so only a benchmark's cluster bypasses the wire.
    let advertised = (spec.timers == super::Timers::Short).then(|| wire.addresses());
    let brokers =
        broker::Cluster::start(broker::Config { advertised, ..build_config(spec) }).await?;
    wire.route_in_memory(brokers.create_in_memory_connectors());
    Ok((brokers, wire))
}
