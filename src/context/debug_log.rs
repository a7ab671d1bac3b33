//! Keeps the latest log events of each trial in memory, so that an inconclusive one can save them.

use std::collections::VecDeque;
use std::fmt::{Debug, Write};
use std::time::Instant;

use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing::{Event, Span};
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::{Layer, Registry};

use super::TrialContext;
use crate::history::redact_command;

const TRIAL_SPAN_NAME: &str = "trial";
const MAX_LINE_COUNT: usize = 2000;
const MAX_LINE_LENGTH: usize = 2000;

/// Stores each event in the trial span that encloses it.
pub struct DebugLogLayer;

struct DebugLog {
    started_at: Instant,
    lines: VecDeque<String>,
    dropped_count: u64,
}

pub(super) fn create_trial_span(name: &str) -> Span {
    tracing::error_span!(parent: None, TRIAL_SPAN_NAME, name)
}

impl Layer<Registry> for DebugLogLayer {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, Registry>) {
        if let Some(span) =
            context.span(id).filter(|_| attributes.metadata().name() == TRIAL_SPAN_NAME)
        {
            let log =
                DebugLog { started_at: Instant::now(), lines: VecDeque::new(), dropped_count: 0 };
            span.extensions_mut().insert(log);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, Registry>) {
        let Some(span) = context.event_scope(event).and_then(|scope| scope.from_root().next())
        else {
            return;
        };
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            // Writing to a string cannot fail.
            let _ = match field.name() {
                "message" => write!(text, " {value:?}"),
                name => write!(text, " {name}={value:?}"),
            };
        });
        if let Some(log) = span.extensions_mut().get_mut::<DebugLog>() {
            if log.lines.len() == MAX_LINE_COUNT {
                log.lines.pop_front();
                log.dropped_count += 1;
            }
            let (seconds, target) =
                (log.started_at.elapsed().as_secs_f64(), event.metadata().target());
            log.lines.push_back(format!("{seconds:9.3} {target}:{text:.MAX_LINE_LENGTH$}"));
        }
    }
}

impl TrialContext {
    /// Returns the trial's log without secrets, or `None` if no [`DebugLogLayer`] is installed.
    pub fn get_debug_log(&self) -> Option<String> {
        self.span.with_subscriber(|(id, subscriber)| {
            let span = subscriber.downcast_ref::<Registry>()?.span(id)?;
            let extensions = span.extensions();
            let DebugLog { lines, dropped_count, .. } = extensions.get()?;
            let notice =
                (*dropped_count > 0).then(|| format!("{dropped_count} earlier lines were dropped"));
            Some(notice.iter().chain(lines).map(|line| redact_command(line) + "\n").collect())
        })?
    }
}
