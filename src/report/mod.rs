//! Terminal, JSON, JUnit, Markdown and HTML views of the same verdicts.
//!
//! A [`Trial`] is one checked history. Repeats add up to a [`cell`], cells to a [`matrix`] for
//! each configuration, and those to the [`Results`] that every published file is written from.
//! The trials of a user's service add up to a [`Service`] instead.

pub mod answers;
mod audit;
pub mod cell;
mod clients;
pub mod compare;
mod conclusions;
pub mod cost;
mod cost_chart;
mod document;
mod facts;
mod fidelity;
mod headline;
mod json;
mod junit;
pub mod matrix;
mod overview;
mod pages;
mod publish;
pub mod ratio;
mod results;
mod run;
mod sections;
mod service;
mod site;
pub(crate) mod terminal;
pub mod text;
mod timeline;
mod trial;

pub use audit::{AdviceSummary, AuditHarm, AuditSummary, AuditTrial};
pub use json::{json, json_value};
pub use pages::trial_page;
pub use publish::{Files, publish, read_published};
pub use results::{Results, RunRecord, Runs};
pub use run::{Origin, RunDir, RunInfo};
pub use sections::render_client_table;
pub use service::terminal::{render_services, render_violation};
pub use service::{Service, ServiceTrial, Violation};
pub use site::{DEFAULT_BUDGET, documents, markdown, republish, site};
pub use terminal::{detail, render_full_summary, summary};
pub use trial::{Trial, describe_faults, describe_harm, exit_code};
