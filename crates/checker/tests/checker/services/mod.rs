//! The histories of services: a minimal violation of each rule, and a legal near miss beside it.

mod aggregates;
mod builder;
mod delivery;
mod loss_causes;
mod properties;
mod repeat_causes;
