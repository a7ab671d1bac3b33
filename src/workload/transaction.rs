//! Runs one transaction from begin to end, handling errors as the client library prescribes.

use super::process::{Halt, MAX_BLOCKING_TIME, Process, Work};
use crate::catalogue::Checkpoint;
use crate::history::{Decision, Event, Outcome, TxnId};

pub(super) struct OpenTransaction {
    pub id: TxnId,
    pub intent: Intent,
    pub has_written: bool,
}

/// How the application intends to end a transaction, and the next one.
#[derive(Clone, Copy)]
pub(super) struct Intent {
    pub decision: Decision,
    pub next: Decision,
}

impl Intent {
    pub const COMMIT: Self = Self { decision: Decision::Commit, next: Decision::Commit };
}

/// Returns a generator of the intents of consecutive transactions.
pub(super) fn generate_intents(abort_every: u32) -> impl FnMut() -> Intent {
    let decide = move |number: u32| {
        if number.is_multiple_of(abort_every) { Decision::Abort } else { Decision::Commit }
    };
    let mut count = 0;
    move || {
        count += 1;
        Intent { decision: decide(count), next: decide(count + 1) }
    }
}

impl Process<'_> {
    /// Fences earlier holders of the transactional id, and completes their open transaction.
    pub fn init_transactions(&mut self) -> Work {
        self.call_with_retries(|client| client.init_transactions(MAX_BLOCKING_TIME))?;
        self.record(Event::Initialized { process: self.id });
        self.instance.update_state(|state| state.has_initialized_transactions = true);
        Ok(())
    }

    /// Runs `body` in a transaction, and returns whether that is known to have committed.
    pub fn transact(&mut self, intent: Intent, body: impl FnOnce(&mut Self) -> Work) -> Work<bool> {
        let txn = self.state.allocate_transaction_id();
        self.record(Event::Begin { process: self.id, txn });
        self.transaction = Some(OpenTransaction { id: txn, intent, has_written: false });
        let ended =
            self.begin_and_run(body).and_then(|()| self.end_transaction(txn, intent.decision));
        let is_committed = match ended {
            Err(Halt::MustAbort(_)) => self.end_transaction(txn, Decision::Abort).map(|()| false),
            ended => ended.map(|()| intent.decision == Decision::Commit),
        }?;
        self.transaction = None;
        if is_committed {
            self.count_result();
        }
        Ok(is_committed)
    }

    fn begin_and_run(&mut self, body: impl FnOnce(&mut Self) -> Work) -> Work {
        self.call_with_retries(|client| client.begin())?;
        self.reach_checkpoint(Checkpoint::AfterBegin, None)?;
        body(self)?;
        // An abort would drop unsent records, and leave nothing in the log for readers to hide.
        self.flush()?;
        if self.transaction.as_ref().is_some_and(|open| open.has_written) {
            self.reach_checkpoint(Checkpoint::BeforeEnd, None)?;
        }
        Ok(())
    }

    /// Marks the point in a transaction between its first writes and the rest of its work.
    pub fn reach_midpoint(&mut self) -> Work {
        if self.state.breakpoints.is_set(Checkpoint::MidTransaction) {
            self.flush()?;
            self.reach_checkpoint(Checkpoint::MidTransaction, None)?;
        }
        Ok(())
    }

    fn end_transaction(&mut self, txn: TxnId, decision: Decision) -> Work {
        let process = self.id;
        self.record(Event::End { process, txn, decision });
        let ended = self.call_with_retries(|client| match decision {
            Decision::Commit => client.commit_transaction(MAX_BLOCKING_TIME),
            Decision::Abort => client.abort_transaction(MAX_BLOCKING_TIME),
        });
        // An error describes only the last attempt, and an earlier one may have succeeded.
        let (outcome, error) = match &ended {
            Ok(()) => (Outcome::Ok, None),
            Err(Halt::MustAbort(error) | Halt::Fatal(error)) => {
                (Outcome::Unknown, Some(error.clone()))
            }
            Err(Halt::Crashed | Halt::Abandoned) => return ended,
        };
        self.record(Event::Ended { process, txn, decision, outcome, error });
        ended
    }
}

#[cfg(test)]
mod tests {
    use super::Decision::{Abort, Commit};
    use super::*;

    #[test]
    fn each_intent_predicts_the_next() {
        let first = |every| {
            let mut next_intent = generate_intents(every);
            [(); 3].map(|()| next_intent()).map(|it| (it.decision, it.next))
        };
        assert_eq!(first(3), [(Commit, Commit), (Commit, Abort), (Abort, Commit)]);
        assert_eq!(first(0), [(Commit, Commit); 3]);
    }
}
