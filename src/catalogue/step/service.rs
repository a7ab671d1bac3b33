//! The steps that only a user's service has.

use std::ops::Not;

use clap::ValueEnum;
use serde::Serialize;

use super::parse::StepReader;
use super::{ClientFault, Step};
use crate::catalogue::table::Value;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum ServiceStep {
    InspectCommits,
    CrashBeforeFirstCommit,
    Terminate {
        #[serde(skip_serializing_if = "Not::not")]
        hold_output: bool,
    },
    JoinWithOutputHeld,
    RejectWrites,
    AbortInput,
    DuplicateInput,
    /// Without `dependency`, each one in turn.
    DependencyOutage {
        dependency: Option<String>,
    },
    /// An absent field stands for each of its values in turn.
    CrashAtDependency {
        dependency: Option<String>,
        request: Option<u32>,
        at: Option<RequestPoint>,
    },
}

/// What happens at a request to a dependency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RequestPoint {
    /// The service is killed before the dependency sees the request.
    Before,
    /// The service is killed before it sees the response.
    After,
    /// The connection is reset before the service sees the response.
    LostResponse,
}

pub(super) const SERVICE_READERS: &[(&str, StepReader)] = {
    use ServiceStep as S;
    &[
        ("inspect-commits", |_| Ok(S::InspectCommits.into())),
        ("crash-before-first-commit", |_| Ok(S::CrashBeforeFirstCommit.into())),
        ("terminate", |it| {
            Ok(S::Terminate { hold_output: it.or_default("hold_output", Value::boolean)? }.into())
        }),
        ("join-with-output-held", |_| Ok(S::JoinWithOutputHeld.into())),
        ("reject-writes", |_| Ok(S::RejectWrites.into())),
        ("abort-input", |_| Ok(S::AbortInput.into())),
        ("duplicate-input", |_| Ok(S::DuplicateInput.into())),
        ("dependency-outage", |it| {
            Ok(S::DependencyOutage { dependency: it.optional("dependency", Value::string)? }.into())
        }),
        ("crash-at-dependency", |it| {
            let dependency = it.optional("dependency", Value::string)?;
            let request = it.optional("request", |number| number.number(1..=1000))?;
            Ok(S::CrashAtDependency { dependency, request, at: it.optional("at", Value::choice)? }
                .into())
        }),
    ]
};

impl From<ServiceStep> for Step {
    fn from(step: ServiceStep) -> Self {
        ClientFault::Service(step).into()
    }
}
