//! Says what a team's own settings guarantee, why, and what would get them more.
//!
//! A file is read ([`Source`]) and bound as its framework would bind it ([`Config`]). With what
//! the user states and what is assumed, that makes a [`Subject`]. A [`Batch`] of subjects is tried
//! twice: as they are, and then with each change that might mend what broke.

mod advice;
mod assumption;
mod batch;
mod broker_config;
mod builder;
mod dialect;
mod effective;
mod findings;
mod keys;
mod part;
mod remedies;
mod scaling;
mod setup;
mod source;
mod subject;
mod summary;
mod view;

pub use assumption::Commit;
pub use batch::{Audit, Batch, Rerun, is_in_catalogue, usual_nemeses};
pub use broker_config::BrokerConfig;
pub use dialect::{Config, Hints};
pub use source::Source;
pub use subject::{Statements, Subject};
pub use summary::summarize;
pub use view::{json, terminal};
