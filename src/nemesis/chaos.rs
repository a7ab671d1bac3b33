//! Draws a seeded random sequence of faults, one at a time, with a recovery period after each.

use std::time::Duration;

use fastrand::Rng;

use crate::catalogue::{
    Api, ClusterFault, Nemesis, Node, Scripted, Step, Trigger, Wait, WireAction, WireFault,
};
use crate::cluster::{BROKERS, NODES};

/// Returns `nemesis` with each `chaos` step replaced by the steps that `seed` gives.
/// `duration_override` replaces the duration of each, and of each `observe` step.
pub fn draw_random_steps(
    nemesis: &Nemesis,
    seed: u64,
    duration_override: Option<Duration>,
) -> Nemesis {
    let steps = nemesis.steps.iter().flat_map(|scripted| {
        let steps = match scripted.step {
            Step::Chaos { duration } => draw_steps(seed, duration_override.unwrap_or(duration)),
            Step::Wait(Wait::Observe { duration }) => {
                vec![Wait::Observe { duration: duration_override.unwrap_or(duration) }.into()]
            }
            ref step => vec![step.clone()],
        };
        steps.into_iter().map(|step| Scripted { step, patterns: scripted.patterns.clone() })
    });
    Nemesis { steps: steps.collect(), ..nemesis.clone() }
}

/// The steps of a longer `total_duration` begin with those of a shorter one.
pub fn draw_steps(seed: u64, total_duration: Duration) -> Vec<Step> {
    let mut rng = Rng::with_seed(seed);
    let (mut steps, mut elapsed) = (Vec::new(), Duration::ZERO);
    while elapsed < total_duration {
        let fault_duration = draw_fault(&mut rng, &mut steps);
        let recovery_duration = Duration::from_millis(rng.u64(300..=1500));
        steps.push(Step::Sleep { duration: recovery_duration });
        elapsed += fault_duration + recovery_duration;
    }
    steps
}

/// Appends one fault and its inverse to `steps`, and returns how long the fault lasts.
fn draw_fault(rng: &mut Rng, steps: &mut Vec<Step>) -> Duration {
    use ClusterFault::{Cut, Heal, Isolate, Kill, Pause, Restart, Resume};
    let nodes = vec![Node::Id(NODES[rng.usize(..NODES.len())])];
    let broker_index = rng.usize(..BROKERS.len());
    let select_broker = |index: usize| vec![Node::Id(BROKERS[index % BROKERS.len()])];
    let action_index = rng.usize(..3);
    let api = [Api::Produce, Api::Produce, Api::OffsetCommit, Api::EndTxn][rng.usize(..4)];
    // Faults on nodes last from well under to well over a session timeout.
    let (fault, inverse, max_ms) = match rng.u8(..6) {
        0 => (Pause { nodes: nodes.clone() }, Resume { nodes }, 3500),
        1 => (Kill { nodes: nodes.clone() }, Restart { nodes }, 2000),
        2 => (Isolate { nodes }, Heal, 3500),
        3 => (
            Cut { nodes: select_broker(broker_index), from: select_broker(broker_index + 1) },
            Heal,
            3500,
        ),
        _ => {
            let duration = Duration::from_millis(rng.u64(500..=1000));
            let delay = WireAction::DelayRequest { duration };
            let action = [WireAction::LoseRequest, WireAction::LoseResponse, delay][action_index];
            let trigger = Trigger { window: Some(duration), ..Trigger::new(api) };
            steps.push(WireFault { action, trigger }.into());
            return duration;
        }
    };
    let duration = Duration::from_millis(rng.u64(500..=max_ms));
    steps.extend([fault.into(), Step::Sleep { duration }, inverse.into()]);
    duration
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::Entry;

    fn draw_chaos(seed: u64, duration_seconds: u64) -> Nemesis {
        let duration = Duration::from_secs(duration_seconds);
        draw_random_steps(&Nemesis::find("chaos").unwrap(), seed, Some(duration))
    }

    #[test]
    fn the_seed_determines_the_steps() {
        assert!(draw_chaos(7, 600).steps.starts_with(&draw_chaos(7, 60).steps));
        assert_ne!(draw_chaos(7, 60), draw_chaos(8, 60));
    }

    #[test]
    fn a_long_script_has_every_kind_of_fault_and_round_trips() {
        let nemesis = draw_chaos(1, 1200);
        let text = nemesis.to_toml();
        for name in
            ["pause", "kill", "isolate", "cut", "lose-request", "lose-response", "delay-request"]
        {
            assert!(text.contains(&format!("do = \"{name}\"")), "{name} is missing");
        }
        assert_eq!(Nemesis::parse("saved.toml", &text).unwrap(), nemesis);
    }
}
