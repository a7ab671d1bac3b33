//! The checker and the history formats, through their public interfaces.

mod causes;
mod consumers;
mod files;
mod jepsen;
mod jepsen_model;
mod jepsen_properties;
mod judging;
mod producers;
mod services;
mod story;
mod transactions;
mod trial_properties;
