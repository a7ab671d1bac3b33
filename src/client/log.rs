//! Forwards a client library's own log.

use std::sync::Arc;

use super::Spec;
use crate::history::{REDACTED, is_secret};

/// Receives each line that a client library logs, on any thread.
pub(super) type OnLog = Arc<dyn Fn(&str) + Send + Sync>;

/// Returns a callback that emits each line in the current span, without the secrets of `spec`.
pub(super) fn create_log_handler(spec: &Spec) -> OnLog {
    let (span, redact) = (tracing::Span::current(), create_redactor(spec));
    Arc::new(move |line| tracing::debug!(parent: &span, "{}", redact(line)))
}

/// Returns a function that removes the secrets of `spec` from a text.
pub(super) fn create_redactor(spec: &Spec) -> impl Fn(&str) -> String + Send + Sync + use<> {
    let settings = spec.producer.iter().chain(&spec.consumer).flatten();
    let secrets = settings.filter(|(key, value)| is_secret(key) && !value.is_empty());
    let secrets: Vec<String> = secrets.map(|(_, value)| value.clone()).collect();
    move |text| redact_line(text, &secrets)
}

fn redact_line(line: &str, secrets: &[String]) -> String {
    secrets.iter().fold(line.to_owned(), |line, secret| line.replace(secret, REDACTED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_occurrence_of_a_secret_is_redacted() {
        let line = redact_line("FAIL: hunter2 was rejected (hunter2)", &["hunter2".to_owned()]);
        assert_eq!(line, "FAIL: REDACTED was rejected (REDACTED)");
    }
}
