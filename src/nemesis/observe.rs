//! The `observe` step, which injects nothing and lands only if an operator moves a leader.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::time::{Instant, sleep};

use crate::catalogue::Counted;
use crate::context::TrialContext;
use crate::history::{NodeId, Partition, TopicId};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
/// A leader change is reported a session timeout after the failure, during which a sender can be
/// blocked. A sender that has been idle for longer was not exposed to it.
const MAX_IDLE_DURATION: Duration = Duration::from_secs(30);

type Leaders = BTreeMap<(TopicId, Partition), Option<NodeId>>;

#[derive(Default)]
struct Exposure {
    leaders: Leaders,
    send_count: u64,
    last_send_at: Option<Instant>,
    has_leader_changed: bool,
    is_exposed: bool,
}

impl Exposure {
    fn add_sample(&mut self, leaders: Leaders, send_count: u64, now: Instant) {
        if send_count > std::mem::replace(&mut self.send_count, send_count) {
            self.last_send_at = Some(now);
        }
        if leaders.iter().any(|(key, new)| self.leaders.get(key).is_some_and(|old| old != new)) {
            self.has_leader_changed = true;
            self.is_exposed |= self.last_send_at.is_some_and(|it| now - it <= MAX_IDLE_DURATION);
        }
        self.leaders = leaders;
    }
}

/// The trial's partition observer records each change in the history.
pub(super) async fn observe_leaders(context: &TrialContext, duration: Duration) -> Result<()> {
    let topics = context.get_fault_topics();
    let mut exposure =
        Exposure { send_count: context.get_progress(Counted::Sends), ..Exposure::default() };
    let sampling = async {
        loop {
            let states = context.get_partition_states().into_iter();
            let states = states.filter(|(_, state)| topics.contains(&state.topic.as_str()));
            let leaders = states.map(|(key, state)| (key, state.leader)).collect();
            exposure.add_sample(leaders, context.get_progress(Counted::Sends), Instant::now());
            sleep(SAMPLE_INTERVAL).await;
        }
    };
    context.wait_at_most::<()>(duration, sampling).await?;
    let duration = humantime::format_duration(duration);
    ensure!(exposure.has_leader_changed, "no leader of its partitions changed in {duration}");
    ensure!(exposure.is_exposed, "it was not sending when the leaders of its partitions changed");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample is the time in seconds, the leader, and the number of sends so far.
    fn is_exposed(samples: &[(u64, NodeId, u64)]) -> bool {
        let (mut exposure, start) = (Exposure::default(), Instant::now());
        for &(seconds, leader, send_count) in samples {
            let now = start + Duration::from_secs(seconds);
            exposure.add_sample([((0, 0), Some(leader))].into(), send_count, now);
        }
        exposure.is_exposed
    }

    #[test]
    fn only_a_leader_change_soon_after_a_send_is_exposure() {
        assert!(is_exposed(&[(0, 1, 0), (1, 1, 5), (10, 2, 5)]));
        assert!(!is_exposed(&[(0, 1, 1), (1, 1, 5), (10, 1, 9)]));
        assert!(!is_exposed(&[(0, 1, 0), (1, 1, 5), (60, 2, 5), (61, 2, 9)]));
        assert!(!is_exposed(&[(0, 1, 0), (1, 2, 0)]));
    }
}
