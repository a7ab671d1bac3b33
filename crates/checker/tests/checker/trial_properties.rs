//! Legal trials from a small model must pass, and an anomaly planted in one must be named.

use ackaudit_checker::history::{
    self, Decision, Event, Exit, Guarantee, Outcome, Product, RecordId,
};
use ackaudit_checker::{Anomaly, Status, Verdict};
use fastrand::Rng;
use proptest::prelude::*;

use crate::jepsen;
use crate::story::Slot::*;
use crate::story::*;

const READER: u32 = 0;

#[derive(Clone, Default)]
struct Producer {
    process: u32,
    /// The topic and offset of each record in its open transaction.
    open: Vec<(usize, usize)>,
    /// Sends outside a transaction that landed, and whose replies are on their way.
    unanswered: Vec<(usize, usize, RecordId)>,
}

/// Two producers with transactions and two without write to two topics, while a reader follows.
struct Trial {
    rng: Rng,
    story: Story,
    logs: [Vec<Slot>; 2],
    positions: [usize; 2],
    ids: u32,
}

impl Trial {
    fn run(seed: u64) -> Self {
        let (rng, story, logs) = (Rng::with_seed(seed), Story::new(), Default::default());
        let mut trial = Self { rng, story, logs, positions: [0; 2], ids: 0 };
        let mut producers = [(); 4].map(|()| trial.producer());
        for _ in 0..200 {
            match trial.rng.usize(..6) {
                index @ 0..2 => trial.transact(&mut producers[index]),
                index @ 2..4 => trial.produce(&mut producers[index]),
                _ => trial.read(),
            }
        }
        producers.iter_mut().for_each(|producer| trial.crash(producer));
        trial
    }

    fn producer(&mut self) -> Producer {
        self.ids += 1;
        Producer { process: self.ids, ..Producer::default() }
    }

    fn append(&mut self, process: u32, slot: fn(RecordId) -> Slot) -> (usize, usize, RecordId) {
        self.ids += 1;
        let (topic, id) = (self.rng.usize(..2), self.ids.into());
        self.story.at(topic as u16, 0).send(process, id);
        self.logs[topic].push(slot(id));
        (topic, self.logs[topic].len() - 1, id)
    }

    fn produce(&mut self, producer: &mut Producer) {
        let process = producer.process;
        match self.rng.u8(..20) {
            0 => self.crash(producer),
            1 => {
                self.ids += 1;
                let never_left = self.rng.bool();
                self.story.send(process, self.ids.into()).fail(
                    process,
                    self.ids.into(),
                    never_left,
                );
            }
            roll @ 2..11 if !producer.unanswered.is_empty() => {
                let (topic, offset, id) = producer.unanswered.remove(0);
                match roll {
                    2 => self.story.at(topic as u16, 0).fail(process, id, false),
                    _ => self.story.at(topic as u16, 0).ack(process, id, Some(offset as i64)),
                };
            }
            _ => producer.unanswered.push(self.append(process, Has)),
        }
    }

    fn transact(&mut self, producer: &mut Producer) {
        let process = producer.process;
        if producer.open.is_empty() {
            self.story.begin(process);
        } else if self.rng.u8(..3) == 0 {
            match self.rng.u8(..8) {
                0 => self.crash(producer),
                1 => {
                    self.story.end(process, Decision::Commit, Outcome::Unknown);
                    let commits = self.rng.bool();
                    self.settle(producer, commits);
                    self.crash(producer);
                }
                roll => {
                    let decision = if roll == 2 { Decision::Abort } else { Decision::Commit };
                    self.story.call(process, decision);
                    self.settle(producer, decision == Decision::Commit);
                    self.read();
                    self.story.returns(process, decision, Outcome::Ok);
                }
            }
            return;
        }
        let (topic, offset, id) = self.append(process, Open);
        self.story.ack(process, id, Some(offset as i64));
        producer.open.push((topic, offset));
    }

    fn settle(&mut self, producer: &mut Producer, commits: bool) {
        for (topic, offset) in producer.open.drain(..) {
            if let Open(id) = self.logs[topic][offset] {
                self.logs[topic][offset] = if commits { Has(id) } else { Aborted(id) };
            }
            self.logs[topic].push(Marker);
        }
    }

    fn crash(&mut self, producer: &mut Producer) {
        self.story.stop(producer.process, Exit::Killed);
        self.settle(producer, false);
        *producer = self.producer();
    }

    fn read(&mut self) {
        let topic = self.rng.usize(..2);
        let (position, story) = (&mut self.positions[topic], self.story.at(topic as u16, 0));
        if self.rng.u8(..20) == 0 {
            *position = self.rng.usize(..=self.logs[topic].len());
            match self.rng.bool() {
                true => story.seek(READER, *position as i64),
                false => story.revoke(READER).assign(READER),
            };
        }
        for slot in self.logs[topic][*position..].iter().take(4) {
            match slot {
                Open(_) => break,
                Has(id) => story.poll(READER, *id, *position as i64),
                _ => story,
            };
            *position += 1;
        }
    }

    fn finish(mut self) -> Story {
        self.story.at(0, 0).log(&self.logs[0]).at(1, 0).log(&self.logs[1]).finish();
        self.story
    }

    /// The offset and id of the `pick`th record in topic 0 that is `wanted`.
    fn find(
        &self,
        pick: usize,
        wanted: impl Fn(Slot) -> Option<RecordId>,
    ) -> Option<(usize, RecordId)> {
        let found =
            self.logs[0].iter().enumerate().filter_map(|(at, slot)| Some((at, wanted(*slot)?)));
        found.collect::<Vec<_>>().into_iter().cycle().nth(pick)
    }

    /// Whether the application was told that a record was delivered, or for `false` that it never will be.
    fn told(&self, id: RecordId, delivered: bool) -> bool {
        let events = &self.story.events;
        let has = |wanted: &dyn Fn(&Event) -> bool| events.iter().any(wanted);
        let txn = events.iter().find_map(|event| match *event {
            Event::Send { record, txn, .. } if record == id => txn,
            _ => None,
        });
        let outcome = events.iter().find_map(|event| match *event {
            Event::Ended { txn: ended, decision: Decision::Commit, outcome, .. }
                if Some(ended) == txn =>
            {
                Some(outcome)
            }
            _ => None,
        });
        match (txn, delivered) {
            (None, _) => {
                delivered && has(&|e| matches!(e, Event::Ack { record, .. } if *record == id))
            }
            (Some(_), true) => outcome == Some(Outcome::Ok),
            (Some(_), false) => outcome.is_none(),
        }
    }

    fn plant(&mut self, anomaly: Anomaly, pick: usize) -> Option<()> {
        let doomed = matches!(anomaly, Anomaly::TornTransaction | Anomaly::AbortedRead);
        let (offset, id) = self.find(pick, |slot| match slot {
            Has(id) | Aborted(id) => Some(id).filter(|id| self.told(*id, !doomed)),
            _ => None,
        })?;
        let (at, story) = (offset as i64, self.story.at(0, 0));
        match anomaly {
            Anomaly::LostWrite => self.logs[0][offset] = Marker,
            Anomaly::Duplicate => self.logs[0].push(Has(id)),
            Anomaly::Phantom => self.logs[0].push(Has(9999)),
            Anomaly::TornTransaction => self.logs[0][offset] = Has(id),
            Anomaly::AbortedRead => _ = story.poll(9999, id, at),
            Anomaly::NonmonotonicPoll => _ = story.poll(9999, id, at).poll(9999, id, at),
            Anomaly::PollSkip => {
                let end = self.logs[0].len() as i64;
                story.write(9998, 9999, end).seek(9999, at).poll(9999, 9999, end);
                self.logs[0].push(Has(9999));
            }
            _ => unreachable!("{anomaly} is not planted here"),
        }
        Some(())
    }
}

/// Members of a group handle 30 records and are killed at any step. Returns the records that were
/// in fact skipped and repeated, and the story.
fn consume(seed: u64, commit_first: bool, inbox: bool) -> ([Vec<RecordId>; 2], Story) {
    let (mut rng, mut story) = (Rng::with_seed(seed), Story::of(Product::Effects, &["orders"]));
    let ids = 1..=30;
    ids.clone().for_each(|id| _ = story.write(1, id, id as i64 - 1));
    let (mut member, mut committed, mut effects) = (2, 0, [0; 31]);
    while committed < 30 {
        let (offset, id) = (committed, committed as u64 + 1);
        story.poll(member, id, offset);
        for commits in [commit_first, !commit_first] {
            if rng.u8(..10) == 0 {
                story.stop(member, Exit::Killed);
                member += 1;
                break;
            } else if commits {
                committed += 1;
                story.commit_offset(member, committed);
            } else {
                let absorbed = inbox && effects[id as usize] > 0;
                effects[id as usize] += usize::from(!absorbed);
                story.effect(member, id, offset, absorbed);
            }
        }
    }
    let log: Vec<_> = ids.clone().map(Has).collect();
    story.stop(member, Exit::Closed).log(&log).rows().group_at(30).finish();
    let with =
        |count: fn(usize) -> bool| ids.clone().filter(|id| count(effects[*id as usize])).collect();
    ([with(|count| count == 0), with(|count| count > 1)], story)
}

fn exported(story: &Story) -> String {
    let entries: Vec<_> = story.entries().into_iter().map(|(_, entry)| entry).collect();
    let mut edn = Vec::new();
    history::write_edn(&story.header, &entries, &mut edn).unwrap();
    String::from_utf8(edn).unwrap()
}

fn is_sound(verdict: &Verdict) -> bool {
    verdict.anomalies.keys().all(|kind| kind.guarantee().is_none())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_legal_trial_passes_and_so_does_its_export(seed: u64) {
        let story = Trial::run(seed).finish();
        let verdict = story.verdict();
        for guarantee in Guarantee::ALL {
            prop_assert_eq!(verdict.status(guarantee), Status::Held, "{:#?}", verdict);
        }
        let edn = exported(&story);
        prop_assert_eq!(jepsen::exit_code(&edn), 0, "{:#?}", jepsen::check(&edn));
        prop_assert_eq!(jepsen::check(&edn).tally.acknowledged, verdict.tally.acknowledged);
    }

    #[test]
    fn the_start_of_a_legal_trial_is_neither_broken_nor_held(seed: u64, at: prop::sample::Index) {
        let mut story = Trial::run(seed).finish();
        story.events.truncate(at.index(story.events.len()));
        let verdict = story.verdict();
        prop_assert!(is_sound(&verdict), "{verdict:#?}");
        prop_assert!(verdict.guarantees.values().all(|status| *status != Status::Held));
    }

    #[test]
    fn a_planted_anomaly_is_named(seed: u64, pick in 0..50usize) {
        use Anomaly::*;
        for anomaly in [LostWrite, Duplicate, Phantom, TornTransaction, AbortedRead, PollSkip, NonmonotonicPoll] {
            let mut trial = Trial::run(seed);
            if trial.plant(anomaly, pick).is_none() {
                prop_assert!(matches!(anomaly, TornTransaction | AbortedRead));
                continue;
            }
            let story = trial.finish();
            prop_assert!(story.verdict().count(anomaly) > 0, "planted {anomaly}");
            if matches!(anomaly, Duplicate | Phantom | AbortedRead | NonmonotonicPoll) {
                prop_assert!(jepsen::check(&exported(&story)).count(anomaly) > 0, "exported {anomaly}");
            }
        }
    }

    #[test]
    fn exactly_the_skipped_and_repeated_records_are_named(seed: u64, commit_first: bool, inbox: bool) {
        let (expected, story) = consume(seed, commit_first, inbox);
        let mut verdict = story.verdict();
        let named = [Anomaly::Unprocessed, Anomaly::Reprocessed]
            .map(|kind| verdict.anomalies.remove(&kind).unwrap_or_default().records);
        prop_assert_eq!(named, expected);
        prop_assert!(verdict.anomalies.is_empty() && verdict.reasons.is_empty());
    }
}
