//! Who leads a partition after its ISR or its brokers change.

use super::reassignment;
use crate::NodeId;
use crate::metadata::PartitionState;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Election {
    /// Keep the leader if it can stay, and otherwise choose one that has all committed data.
    Clean,
    /// Choose the first replica if it can lead.
    Preferred,
    /// As `Clean`, but take any live replica before leaving the partition without a leader.
    Unclean,
}

/// The cause of a change to a partition.
pub enum Change {
    None,
    /// The leader proposes this ISR.
    Isr(Vec<NodeId>),
    Fenced(NodeId),
    /// The broker came back from a crash, so it may have lost what it had acknowledged.
    Crashed(NodeId),
    /// A reassignment to these replicas starts.
    Reassign(Vec<NodeId>),
    CancelReassignment,
}

pub struct Rules<'a> {
    pub election: Election,
    pub min_isr: usize,
    pub eligible_leader_replicas: bool,
    pub is_active: &'a dyn Fn(NodeId) -> bool,
}

/// The state that follows a change, or `None` if it is the same.
pub fn next_state(old: &PartitionState, change: &Change, rules: &Rules) -> Option<PartitionState> {
    let mut new = old.clone();
    match change {
        Change::None => {}
        Change::Isr(isr) => new.isr.clone_from(isr),
        Change::Fenced(broker) | Change::Crashed(broker) => new.isr.retain(|id| id != broker),
        Change::Reassign(target) => reassignment::start(&mut new, target),
        Change::CancelReassignment => reassignment::revert(&mut new),
    }
    reassignment::complete_if_ready(&mut new);

    // Below the minimum the high watermark stands still, so a replica that leaves then holds all
    // that is committed, until it crashes.
    if rules.eligible_leader_replicas && new.isr.len() < rules.min_isr {
        new.elr = new.replicas.clone();
        new.elr
            .retain(|id| (old.isr.contains(id) || old.elr.contains(id)) && !new.isr.contains(id));
        if let Change::Crashed(broker) = change {
            new.elr.retain(|id| id != broker);
        }
    } else {
        new.elr.clear();
    }

    elect(&mut new, rules);
    if rules.eligible_leader_replicas {
        new.last_known_leader =
            old.last_known_leader.or(old.leader).filter(|_| new.leader.is_none());
    } else if new.isr.is_empty() {
        // The last member stays, and will lead again with whatever its disk still holds.
        new.isr.clone_from(&old.isr);
    }

    if new == *old {
        return None;
    }
    let has_lost_replica = old.replicas.iter().any(|id| !new.replicas.contains(id));
    new.leader_epoch += i32::from(new.leader != old.leader || has_lost_replica);
    new.partition_epoch += 1;
    Some(new)
}

fn elect(state: &mut PartitionState, rules: &Rules) {
    let complete = if state.isr.is_empty() { &state.elr } else { &state.isr };
    let live = || state.replicas.iter().copied().filter(|&id| (rules.is_active)(id));
    let preferred = (rules.election == Election::Preferred).then_some(state.replicas[0]);
    let mut candidates = preferred.into_iter().chain(state.leader).chain(live());
    let clean = candidates.find(|&id| complete.contains(&id) && (rules.is_active)(id));
    let last_known =
        state.last_known_leader.filter(|&id| complete.is_empty() && (rules.is_active)(id));
    let any = live().next().filter(|_| rules.election == Election::Unclean);

    state.leader = clean.or(last_known).or(any);
    if let Some(leader) = state.leader.filter(|leader| !state.isr.contains(leader)) {
        state.isr = vec![leader];
        state.elr.retain(|&id| clean.is_some() && id != leader);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Story {
        state: PartitionState,
        election: Election,
        eligible_leader_replicas: bool,
    }

    impl Story {
        /// Broker 1 leads, and has seen first broker 3 and then broker 2 fall behind.
        fn last_replica(election: Election, eligible_leader_replicas: bool) -> Self {
            let state = PartitionState {
                replicas: vec![1, 2, 3],
                isr: vec![1, 2, 3],
                leader: Some(1),
                ..PartitionState::default()
            };
            let mut story = Self { state, election, eligible_leader_replicas };
            story.then(Change::Isr(vec![1, 2]), &[1, 2, 3]);
            story.then(Change::Isr(vec![1]), &[1, 2, 3]);
            story
        }

        fn then(&mut self, change: Change, active: &[NodeId]) -> Option<NodeId> {
            let rules = Rules {
                election: self.election,
                min_isr: 2,
                eligible_leader_replicas: self.eligible_leader_replicas,
                is_active: &|id| active.contains(&id),
            };
            self.state = next_state(&self.state, &change, &rules).unwrap_or(self.state.clone());
            self.state.leader
        }
    }

    #[test]
    fn only_the_replica_that_left_below_the_minimum_is_eligible() {
        let mut story = Story::last_replica(Election::Clean, true);
        assert_eq!((&story.state.elr[..], story.state.leader_epoch), (&[2][..], 0));
        assert_eq!(story.then(Change::Fenced(1), &[3]), None);
        assert_eq!(story.then(Change::None, &[2, 3]), Some(2));
        assert_eq!((story.state.isr, story.state.elr), (vec![2], vec![1]));
    }

    #[test]
    fn a_crashed_replica_leads_only_as_the_last_resort() {
        let mut story = Story::last_replica(Election::Clean, true);
        story.then(Change::Fenced(1), &[]);
        story.then(Change::Crashed(1), &[]);
        assert_eq!(story.then(Change::None, &[1]), None);
        assert_eq!(story.then(Change::Crashed(2), &[1]), Some(1));
    }

    #[test]
    fn without_eligible_replicas_the_last_member_leads_again_after_a_crash() {
        let mut story = Story::last_replica(Election::Clean, false);
        assert_eq!(story.then(Change::Fenced(1), &[2, 3]), None);
        assert_eq!(story.then(Change::Crashed(1), &[2, 3]), None);
        assert_eq!(story.then(Change::None, &[1, 2, 3]), Some(1));
    }

    #[test]
    fn an_unclean_election_takes_a_stale_replica_and_forgets_the_eligible_ones() {
        let mut story = Story::last_replica(Election::Unclean, true);
        assert_eq!(story.then(Change::Fenced(1), &[3]), Some(3));
        assert_eq!((story.state.isr, story.state.elr), (vec![3], vec![]));
    }
}
