//! The server-side assignors, which compute a group's target assignment.

use std::collections::{BTreeMap, BTreeSet};

use kafka_protocol::protocol::StrBytes;
use uuid::Uuid;

use super::Partitions;
use crate::metadata::PartitionId;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Assignor {
    /// Balances the partition counts, and moves few partitions.
    #[default]
    Uniform,
    /// Gives each member a contiguous range of each topic.
    Range,
}

/// One member, as an assignor sees it. Members are passed in the order of their ids.
pub struct Subscription<'a> {
    pub instance_id: Option<&'a StrBytes>,
    pub topics: BTreeSet<Uuid>,
    /// The previous target assignment.
    pub partitions: &'a Partitions,
}

impl Assignor {
    pub const ALL: [Self; 2] = [Self::Uniform, Self::Range];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|assignor| assignor.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Range => "range",
        }
    }

    /// Returns the partitions of each member. `partition_counts` has every subscribed topic.
    pub fn assign_partitions(
        self,
        members: &[Subscription],
        partition_counts: &BTreeMap<Uuid, usize>,
    ) -> Vec<Partitions> {
        if self == Self::Range {
            return assign_ranges(members, partition_counts);
        }
        let mut assignments: Vec<Partitions> = members.iter().map(keep_subscribed).collect();
        let all =
            partition_counts.iter().flat_map(|(&topic, &count)| list_partitions(topic, count));
        let unassigned = all.filter(|id| !assignments.iter().any(|it| it.contains(id))).collect();
        if members.iter().all(|member| member.topics == members[0].topics) {
            balance_homogeneous(&mut assignments, unassigned);
        } else {
            balance_heterogeneous(members, &mut assignments, unassigned);
        }
        assignments
    }
}

fn list_partitions(topic: Uuid, count: usize) -> impl Iterator<Item = PartitionId> {
    (0..count as i32).map(move |index| PartitionId { topic, index })
}

fn keep_subscribed(member: &Subscription) -> Partitions {
    member.partitions.iter().copied().filter(|id| member.topics.contains(&id.topic)).collect()
}

/// Static members come first, by instance id, so that their ranges survive a change of member id.
fn assign_ranges(
    members: &[Subscription],
    partition_counts: &BTreeMap<Uuid, usize>,
) -> Vec<Partitions> {
    let mut assignments = vec![Partitions::new(); members.len()];
    for (&topic, &count) in partition_counts {
        let mut subscribers: Vec<_> =
            (0..members.len()).filter(|&index| members[index].topics.contains(&topic)).collect();
        subscribers.sort_by_key(|&it| (members[it].instance_id.is_none(), members[it].instance_id));
        let mut partitions = list_partitions(topic, count);
        for (rank, &index) in subscribers.iter().enumerate() {
            let quota = count / subscribers.len() + usize::from(rank < count % subscribers.len());
            assignments[index].extend(partitions.by_ref().take(quota));
        }
    }
    assignments
}

/// Each member gets the same quota. The remainder goes to the first members that already exceed
/// that quota, and then to the last members.
fn balance_homogeneous(assignments: &mut [Partitions], mut unassigned: Vec<PartitionId>) {
    let member_count = assignments.len();
    let total = unassigned.len() + assignments.iter().map(Partitions::len).sum::<usize>();
    let Some(min_quota) = total.checked_div(member_count) else { return };
    let mut remainder = total % member_count;
    let mut quotas = Vec::new();
    for (index, partitions) in assignments.iter_mut().enumerate() {
        let has_extra =
            remainder > 0 && (partitions.len() > min_quota || member_count - index <= remainder);
        remainder -= usize::from(has_extra);
        let quota = min_quota + usize::from(has_extra);
        if let Some(&first_excess) = partitions.iter().nth(quota) {
            unassigned.extend(partitions.split_off(&first_excess));
        }
        quotas.push(quota);
    }
    let mut unassigned = unassigned.into_iter();
    for (partitions, quota) in assignments.iter_mut().zip(quotas) {
        partitions.extend(unassigned.by_ref().take(quota - partitions.len()));
    }
}

/// Moves partitions until no other subscriber has two fewer than a partition's owner.
fn balance_heterogeneous(
    members: &[Subscription],
    assignments: &mut [Partitions],
    unassigned: Vec<PartitionId>,
) {
    let find_least_loaded = |assignments: &[Partitions], partition: PartitionId| {
        let indexes =
            (0..members.len()).filter(|&it| members[it].topics.contains(&partition.topic));
        indexes.min_by_key(|&index| assignments[index].len())
    };
    for partition in unassigned {
        if let Some(index) = find_least_loaded(assignments, partition) {
            assignments[index].insert(partition);
        }
    }
    // Each move lowers the sum of the squared partition counts, so the loop ends.
    let mut has_moved = true;
    while std::mem::take(&mut has_moved) {
        for owner in 0..members.len() {
            for partition in assignments[owner].clone().into_iter().rev() {
                let receiver = find_least_loaded(assignments, partition).unwrap_or(owner);
                if assignments[receiver].len() + 1 < assignments[owner].len() {
                    assignments[owner].remove(&partition);
                    has_moved = assignments[receiver].insert(partition);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assign(
        assignor: Assignor,
        topics: &[BTreeSet<Uuid>],
        previous: &[Partitions],
        partition_counts: &BTreeMap<Uuid, usize>,
    ) -> Vec<Partitions> {
        let members = topics.iter().zip(previous).map(|(topics, partitions)| Subscription {
            instance_id: None,
            topics: topics.clone(),
            partitions,
        });
        assignor.assign_partitions(&members.collect::<Vec<_>>(), partition_counts)
    }

    #[test]
    fn every_partition_goes_to_one_subscriber_and_a_second_run_moves_none() {
        let mut rng = fastrand::Rng::with_seed(1);
        for assignor in Assignor::ALL.into_iter().cycle().take(400) {
            let counts: BTreeMap<_, _> =
                (0..3).map(|topic| (Uuid::from_u128(topic), rng.usize(1..9))).collect();
            let is_homogeneous = rng.bool();
            let mut topics = vec![counts.keys().copied().collect::<BTreeSet<_>>()];
            let mut assignments = vec![Partitions::new()];
            for _ in 0..5 {
                topics.push(
                    counts.keys().copied().filter(|_| is_homogeneous || rng.bool()).collect(),
                );
                assignments.push(Partitions::new());
                assignments = assign(assignor, &topics, &assignments, &counts);

                let mut assigned: Vec<_> = assignments.iter().flatten().copied().collect();
                assigned.sort();
                let all = counts.iter().flat_map(|(&topic, &count)| list_partitions(topic, count));
                assert_eq!(assigned, all.collect::<Vec<_>>());
                for (partitions, subscribed) in assignments.iter().zip(&topics) {
                    assert!(partitions.iter().all(|id| subscribed.contains(&id.topic)));
                    let mut others = assignments.iter().zip(&topics);
                    let is_balanced = others.all(|(other, topics)| {
                        other.len() + 1 >= partitions.len()
                            || !partitions.iter().any(|id| topics.contains(&id.topic))
                    });
                    assert!(is_balanced || assignor == Assignor::Range, "{assignments:?}");
                }
                assert_eq!(assign(assignor, &topics, &assignments, &counts), assignments);
            }
        }
    }
}
