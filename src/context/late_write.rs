//! A Produce request that outlives its connection, and reaches the broker after newer ones.

use anyhow::{Result, ensure};

use super::{Interceptor, poll_until};
use crate::catalogue::{Api, Counted};
use crate::history::Action;

impl Interceptor {
    /// Holds a write, and disconnects its sender. Delivers it once the sender has reconnected and
    /// the leader has appended a record that is newer.
    pub async fn deliver_write_late(&self) -> Result<()> {
        let context = &self.context;
        let mut trap = self.trap(Api::Produce);
        let late = self.next_request(&mut trap, Api::Produce).await?;
        context.wait_for("the responses to earlier writes", trap.settled()).await?;
        self.record_fault(Action::Hold, &late.request, "write delayed, and its connection closed");
        late.hang_up();

        // This request may be only a retry of the late one, so the log must grow beyond it.
        let next = self.next_request(&mut trap, Api::Produce).await?;
        let next_end = context.sum_end_offsets().await?.log_end + next.request.records() as i64;
        drop((trap, next));
        let has_grown =
            || async { context.sum_end_offsets().await.is_ok_and(|it| it.log_end > next_end) };
        context.wait_for("a newer write to land", poll_until(has_grown)).await?;

        self.record_fault(Action::DeliverLate, &late.request, "old write delivered");
        let (is_connected, is_answered) = (late.is_connected(), late.request.is_answered());
        let response = context.wait_for("the response to the late write", late.deliver()).await?;
        ensure!(
            is_connected && response.is_some() == is_answered,
            "the broker closed the connection of the late write"
        );
        context.wait_for_count(Counted::Acks, 1, "acknowledgements").await
    }
}
