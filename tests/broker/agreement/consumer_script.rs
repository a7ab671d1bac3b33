//! Random steps for a group of the consumer protocol, with up to three members.

use fastrand::Rng;

use super::script::{Destination, LONG_MS, Sender, Skew, Step, StepGenerator};

pub const CONSUMER_COUNT: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HeartbeatKind {
    /// Reports the partitions of the last assignment. It joins if the member has not.
    Acknowledge,
    /// Omits every optional field.
    Minimal,
    /// Sets every field, and reports the partitions from before the last assignment.
    FullWithOldPartitions,
    /// Joins with epoch 0. A static member takes a new member id.
    Rejoin,
    Leave,
    LeaveTemporarily,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum InvalidField {
    MemberId,
    InstanceId,
    MemberEpoch,
    RebalanceTimeout,
    TopicPartitions,
    TopicNames,
    Assignor,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subscription {
    OwnTopic,
    OwnAndSharedTopic,
    SharedAndMissingTopic,
    Empty,
}

#[derive(Debug, Clone)]
pub struct ConsumerHeartbeat {
    pub member_index: usize,
    pub kind: HeartbeatKind,
    pub skew: Skew,
    pub new_subscription: Option<Subscription>,
    pub assignor: Option<&'static str>,
    pub invalid_field: Option<InvalidField>,
    /// The member does not process the response.
    pub is_response_lost: bool,
    pub misdirected: bool,
}

impl ConsumerHeartbeat {
    fn build_valid(member_index: usize, assignor: Option<&'static str>) -> Self {
        Self {
            member_index,
            kind: HeartbeatKind::Acknowledge,
            skew: Skew::By(0),
            new_subscription: None,
            assignor,
            invalid_field: None,
            is_response_lost: false,
            misdirected: false,
        }
    }
}

/// Even seeds use the default assignor and one topic, since its result for several topics depends
/// on the hash codes of their ids. Odd seeds use `range`, and change subscriptions.
pub fn draw_consumer_script(seed: u64, step_count: usize) -> Vec<Step> {
    let mut generator = StepGenerator(Rng::with_seed(seed));
    let assignor = (seed % 2 == 1).then_some("range");
    let start = [
        Step::INIT,
        Step::DescribeConsumerGroup { misdirected: false },
        Step::ConsumerHeartbeat(ConsumerHeartbeat::build_valid(0, assignor)),
    ];
    let steps = (0..step_count).map(|_| generator.draw_consumer_step(assignor));
    start.into_iter().chain(steps).chain([Step::SubscribeByRegex]).collect()
}

impl StepGenerator {
    fn draw_heartbeat(&mut self, assignor: Option<&'static str>) -> ConsumerHeartbeat {
        use InvalidField::*;
        use Subscription::{Empty, OwnAndSharedTopic, OwnTopic, SharedAndMissingTopic};
        let kind = match self.0.u8(..20) {
            0..10 => HeartbeatKind::Acknowledge,
            10..12 => HeartbeatKind::Minimal,
            12..14 => HeartbeatKind::FullWithOldPartitions,
            14..16 => HeartbeatKind::Rejoin,
            16..19 => HeartbeatKind::Leave,
            _ => HeartbeatKind::LeaveTemporarily,
        };
        let member_index = self.0.usize(..CONSUMER_COUNT);
        let subscription =
            self.choose(&[OwnTopic, OwnAndSharedTopic, SharedAndMissingTopic, Empty]);
        let invalid_field = self.choose(&[
            MemberId,
            InstanceId,
            MemberEpoch,
            RebalanceTimeout,
            TopicPartitions,
            TopicNames,
            Assignor,
        ]);
        let is_static = member_index == CONSUMER_COUNT - 1;
        ConsumerHeartbeat {
            kind: match kind {
                HeartbeatKind::Leave if is_static && self.0.bool() => {
                    HeartbeatKind::LeaveTemporarily
                }
                kind => kind,
            },
            skew: self.draw_skew(),
            new_subscription: (assignor.is_some() && self.0.u8(..5) == 0).then_some(subscription),
            invalid_field: self.draw_rare().then_some(invalid_field),
            is_response_lost: self.draw_rare(),
            misdirected: self.0.u8(..30) == 0,
            ..ConsumerHeartbeat::build_valid(member_index, assignor)
        }
    }

    fn draw_consumer_step(&mut self, assignor: Option<&'static str>) -> Step {
        let member_index = self.0.usize(..CONSUMER_COUNT);
        let skew = self.choose(&[Skew::By(0), Skew::By(-1), Skew::By(-3), Skew::By(1)]);
        let sender = Sender {
            member_index: self.choose_mostly_first(&[Some(member_index), None]),
            skew: if self.draw_rare() { Skew::UnknownId } else { skew },
        };
        let (partition, offset, misdirected) =
            (self.0.i32(0..6), self.0.i64(0..20), self.draw_rare());
        let skew = Skew::By(0);
        match self.0.u8(..100) {
            0..54 => Step::ConsumerHeartbeat(self.draw_heartbeat(assignor)),
            54..64 => Step::DescribeConsumerGroup { misdirected },
            64..74 => {
                Step::Commit { sender, destination: Destination { partition, misdirected }, offset }
            }
            74..79 => Step::FetchMemberOffsets { sender },
            79..83 => Step::AddOffsets { skew },
            83..89 => Step::TxnCommit { skew, sender, partition, offset },
            89..90 => Step::EndTxn { skew, commit: self.0.bool(), misdirected },
            90..92 => Step::Leave { member_index, has_unknown_id: self.draw_rare() },
            // A classic member that the group does not know.
            92 => Step::Join {
                member_index: 0,
                has_unknown_id: true,
                protocol: "range",
                metadata: 0,
                session_ms: LONG_MS,
            },
            93 => Step::Heartbeat { sender, misdirected },
            94 => Step::DescribeGroup,
            _ => self.draw_coordinator_admin_step(),
        }
    }
}
