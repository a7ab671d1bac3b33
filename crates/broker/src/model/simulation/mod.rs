//! Drives the model through a seeded schedule of faults, on a fake clock and with slow links, and
//! checks that what Kafka promises survives.

mod clients;
mod invariants;
pub(super) mod requests;

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
pub(super) use clients::frame;
#[cfg(test)]
pub(super) use clients::outcome;
use clients::{Client, Promises};
use fastrand::Rng;
use invariants::{Committed, check_promises};
use requests::TOPIC;

use super::Model;
use crate::api::{Outcome, Ticket};
use crate::config::Settings;
use crate::metadata::{OFFSETS_TOPIC, TRANSACTIONS_TOPIC};
use crate::{BROKERS, Config, Defect, NodeId, Time, slot};

/// Clients act, and a fault may strike, once in each step of up to this length.
const MAX_STEP_MS: u64 = 100;
const FAULTY_STEPS: usize = 300;
/// The time that a healed cluster has to serve every client, and then to come to rest.
const RECOVERY: Duration = Duration::from_secs(8);
const CLIENT_TIMEOUT: Duration = Duration::from_millis(1_500);

/// The two ways of failing under which Kafka, with a minimum ISR of two, loses nothing committed.
#[derive(Clone, Copy)]
enum Hazard {
    /// Any nodes crash, and keep their disks.
    Crashes,
    /// One broker crashes, again and again, and loses its disk or its unflushed data.
    OneDisk(NodeId),
}

struct Session {
    client: Client,
    awaited: Option<(Ticket, Time)>,
    last_success: Time,
}

struct Simulation {
    model: Model,
    random: Rng,
    hazard: Hazard,
    sessions: [Session; 5],
    tickets_issued: u64,
    promises: Promises,
    committed: Committed,
}

/// Plays the schedule that a seed stands for, and returns how many writes were acknowledged.
pub fn simulate(seed: u64, defect: Option<Defect>) -> Result<usize> {
    let mut simulation = Simulation::new(seed, defect)?;
    simulation.run().with_context(|| format!("seed {seed}"))?;
    Ok(simulation.promises.writes.len())
}

/// A cluster with the simulation's topics, in which broker 1 leads partition 0 and broker 3
/// coordinates.
pub(super) fn cluster(config: &Config, topic_settings: &[(&str, &str)]) -> Result<Model> {
    let nowhere = [SocketAddr::from((Ipv4Addr::LOCALHOST, 0)); 3];
    let mut model = Model::new(Settings::parse(config)?, nowhere, Duration::from_secs(1 << 30), 0);
    for request in [
        requests::create(TOPIC, &[[1, 2, 3], [2, 3, 1]], topic_settings),
        requests::create(OFFSETS_TOPIC, &[[3, 2, 1]], &[]),
        requests::create(TRANSACTIONS_TOPIC, &[[3, 2, 1]], &[]),
    ] {
        model.request(1, Ticket(0), frame(&request, 4));
    }
    model.advance(model.now);
    model.take_outcomes();
    Ok(model)
}

impl Simulation {
    fn new(seed: u64, defect: Option<Defect>) -> Result<Self> {
        let mut random = Rng::with_seed(seed);
        let mut config = Config { defect, ..Config::for_tests() };
        // With this defect of Kafka's own, crashes alone would tear transactions.
        config.settings.insert("ackaudit.skip.leaderless.markers".into(), "false".into());
        let hazard =
            if random.bool() { Hazard::Crashes } else { Hazard::OneDisk(random.i32(1..=3)) };
        // Without eligible leader replicas, only the first promise is made.
        if matches!(hazard, Hazard::Crashes) && random.bool() {
            config.features.insert("eligible.leader.replicas.version".into(), "0".into());
        }
        let mut model = cluster(&config, &[])?;
        model.set_latency(seed, if random.bool() { 20 } else { 0 });
        for link in model.network.latency.as_flattened_mut() {
            let slowest_ms = if random.u8(..8) == 0 { 100 } else { 10 };
            *link = Duration::from_millis(random.u64(..slowest_ms));
        }
        let sessions =
            Client::all().map(|client| Session { client, awaited: None, last_success: Time::ZERO });
        let (promises, committed) = Default::default();
        Ok(Self { model, random, hazard, sessions, tickets_issued: 0, promises, committed })
    }

    fn run(&mut self) -> Result<()> {
        for _ in 0..FAULTY_STEPS {
            if self.random.u8(..10) == 0 {
                self.committed.observe(&self.model)?;
                self.strike()?;
            }
            self.step();
        }

        self.model.heal_all();
        let healed = self.model.now;
        while self.sessions.iter().any(|session| session.last_success <= healed) {
            ensure!(self.model.now < healed + RECOVERY, "a client is stalled after healing");
            self.step();
        }
        self.model.advance(self.model.now + RECOVERY);
        self.committed.check_converged(&self.model)?;
        check_promises(&mut self.model, &self.promises)
    }

    fn strike(&mut self) -> Result<()> {
        let (node, other) = (self.random.i32(0..=3), self.random.i32(0..=3));
        let model = &mut self.model;
        match (self.random.u8(..12), self.hazard) {
            (0, _) => model.pause(node)?,
            (1, _) => model.cut(node, other)?,
            (2, _) => model.isolate(node)?,
            (3 | 4, Hazard::Crashes) => model.kill(node)?,
            (3, Hazard::OneDisk(broker)) => model.kill(broker).and_then(|()| model.wipe(broker))?,
            (4, Hazard::OneDisk(broker)) => {
                let mark = model.mark_disks();
                (0..5).for_each(|_| self.step());
                self.model.kill(broker)?;
                self.model.drop_unflushed(
                    broker,
                    &mark,
                    &[TOPIC, OFFSETS_TOPIC, TRANSACTIONS_TOPIC],
                )?;
            }
            (5, _) => model.heal(node, other)?,
            (6..=9, _) => model.resume(node).and_then(|()| model.restart(node))?,
            _ => model.heal_all(),
        }
        Ok(())
    }

    fn step(&mut self) {
        for session in &mut self.sessions {
            if session.awaited.is_some_and(|(_, gives_up)| self.model.now < gives_up) {
                continue;
            }
            // A client believes whichever broker it happens to ask, however stale.
            let (request, asked) =
                (session.client.request(), self.random.i32(1..=BROKERS.len() as i32));
            let image = &self.model.brokers[slot(asked)].image;
            let leader =
                image.find(request.topic, request.partition).ok().and_then(|id| image.leader(id));
            self.tickets_issued += 1;
            let ticket = Ticket(self.tickets_issued);
            session.awaited = Some((ticket, self.model.now + CLIENT_TIMEOUT));
            self.model.request(leader.unwrap_or(asked), ticket, request.frame);
        }
        self.model.advance(self.model.now + Duration::from_millis(self.random.u64(1..MAX_STEP_MS)));
        for (ticket, outcome) in self.model.take_outcomes() {
            for session in &mut self.sessions {
                if session.awaited.take_if(|(awaited, _)| *awaited == ticket).is_some()
                    && let Outcome::Respond(frame) = &outcome
                    && session.client.receive(frame.clone(), &mut self.promises)
                {
                    session.last_success = self.model.now;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_kafka_promises_survives_every_schedule() {
        let acknowledged: usize = (0..100).map(|seed| simulate(seed, None).unwrap()).sum();
        assert!(acknowledged > 10_000, "only {acknowledged} writes got through");
    }

    #[test]
    fn a_seed_fixes_the_schedule() {
        assert_eq!(simulate(7, None).unwrap(), simulate(7, None).unwrap());
    }

    #[test]
    fn defects_in_storage_and_coordination_break_an_invariant() {
        use Defect::*;
        for defect in [
            AckBeforeReplication,
            IgnoreMinIsr,
            ElectOutsideIsr,
            SkipTruncation,
            SkipDeduplication,
            ForgetProducerState,
            DropMarker,
            FlipMarker,
        ] {
            let caught = (0..500).any(|seed| simulate(seed, Some(defect)).is_err());
            assert!(caught, "{defect} went unnoticed");
        }
    }
}
