//! Decides which nemeses a service meets, from its file and from what its earlier trials showed.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::factory::ServiceFactory;
use super::state::Profile;
use super::{Definition, SharedService};
use crate::catalogue::{self, ClientFault, Entry, Fault, Nemesis, Pattern, Scripted, Step};
use crate::context::Options;
use crate::history::Guarantee;
use crate::trial::Pairing;

/// Something that a service must have or do for a nemesis to apply.
#[derive(Clone, Copy)]
enum Requirement {
    TopicInput,
    Group,
    OutputTopic,
    Acknowledgements,
    Dependency,
    ResetToLatest,
}

/// The default nemeses after `none`, in the order in which they run. What one of them reveals can
/// decide on those in [`LATE_NEMESES`].
const EARLY_NEMESES: &[(&str, &[Requirement])] = {
    use Requirement::*;
    &[
        ("crash-consumer", &[]),
        ("crash-before-first-commit", &[TopicInput]),
        ("reject-produce", &[OutputTopic]),
        ("lose-ack", &[OutputTopic, Acknowledgements]),
        ("isolate-leader", &[OutputTopic]),
        ("kill-leader", &[OutputTopic]),
        ("dependency-outage", &[Dependency]),
        ("crash-at-dependency", &[Dependency]),
        ("restart-service", &[]),
        ("stall-consumer", &[TopicInput, Group]),
        ("rebalance", &[TopicInput, Group]),
    ]
};
const LATE_NEMESES: &[(&str, &[Requirement])] = &[
    ("add-partitions", &[Requirement::TopicInput, Requirement::ResetToLatest]),
    ("abort-input", &[Requirement::TopicInput]),
];
/// Each candidate for a minimal reproduction costs one trial.
const MAX_REDUCTION_CANDIDATES: usize = 3;

/// The trials of one service.
pub struct Suite {
    shared: Arc<SharedService>,
}

impl Suite {
    pub fn new(definition: Definition, uses_real_timers: bool, min_input_count: u64) -> Self {
        let (definition, next_id) = (Arc::new(definition), AtomicU64::new(1));
        Self {
            shared: Arc::new(SharedService {
                definition,
                uses_real_timers,
                min_input_count,
                next_id,
                profile: Default::default(),
            }),
        }
    }

    pub fn get_definition(&self) -> &Definition {
        &self.shared.definition
    }

    /// Why the service's shape cannot test a guarantee that it requires, if that is so.
    pub fn find_untestable_guarantee(&self) -> Option<String> {
        let Definition { require, output, skip_nemeses, .. } = self.get_definition();
        let (has_ids, is_http) = (
            output.topic.is_some() && output.count.is_none(),
            self.get_definition().has_http_input(),
        );
        require.iter().find_map(|guarantee| {
            let reason = match guarantee {
                Guarantee::Atomic => {
                    "the harness cannot see which outputs a service means to write together"
                }
                Guarantee::Consistent | Guarantee::Ordered if !has_ids => {
                    "it needs an output topic whose records hold ids"
                }
                Guarantee::Ordered | Guarantee::Isolated if is_http => "it needs an input topic",
                Guarantee::Isolated if skip_nemeses.contains("abort-input") => {
                    "it needs the nemesis abort-input"
                }
                _ => return None,
            };
            Some(format!("{guarantee} cannot be required of this service: {reason}"))
        })
    }

    /// The trial without faults. What the file alone rules out is listed as untested from now on.
    pub fn select_baseline(&self) -> catalogue::Result<Vec<Nemesis>> {
        self.select_nemeses(&[EARLY_NEMESES, LATE_NEMESES].concat(), false)?;
        Ok(vec![Nemesis::find("none")?])
    }

    /// Lists every default nemesis that is not among `named` as untested.
    pub fn restrict_to(&self, named: &[Nemesis]) -> catalogue::Result<()> {
        let applicable = self.select_nemeses(&[EARLY_NEMESES, LATE_NEMESES].concat(), false)?;
        let untested = &mut self.shared.profile.lock().untested_nemeses;
        untested.extend(
            applicable.into_iter().map(|it| (it.name, "not named with --nemesis".to_owned())),
        );
        untested.retain(|name, _| named.iter().all(|it| it.name != *name));
        Ok(())
    }

    /// Call it after the baseline.
    pub fn select_early_nemeses(&self) -> catalogue::Result<Vec<Nemesis>> {
        self.select_nemeses(EARLY_NEMESES, true)
    }

    /// Call it after the early nemeses.
    pub fn select_late_nemeses(&self) -> catalogue::Result<Vec<Nemesis>> {
        self.select_nemeses(LATE_NEMESES, true)
    }

    /// How many trials are left after the baseline, at most.
    pub fn count_remaining_nemeses(&self) -> usize {
        let profile = self.shared.profile.lock();
        let names = EARLY_NEMESES.iter().chain(LATE_NEMESES).map(|(name, _)| *name);
        names.filter(|name| !profile.untested_nemeses.contains_key(*name)).count()
    }

    fn select_nemeses(
        &self,
        candidates: &[(&str, &[Requirement])],
        has_observed: bool,
    ) -> catalogue::Result<Vec<Nemesis>> {
        let (definition, mut profile) = (self.get_definition(), self.shared.profile.lock());
        let mut nemeses = Vec::new();
        for (name, requirements) in candidates {
            let observations = has_observed.then_some(&*profile);
            let skipped =
                definition.skip_nemeses.contains(*name).then_some("it is in `skip_nemeses`");
            match skipped.or_else(|| {
                requirements.iter().find_map(|it| it.explain_absence(definition, observations))
            }) {
                Some(reason) => {
                    drop(profile.untested_nemeses.insert((*name).to_owned(), reason.to_owned()))
                }
                None => nemeses.push(Nemesis::find(name)?),
            }
        }
        Ok(nemeses)
    }

    pub fn create_pairings(
        &self,
        nemeses: &[Nemesis],
        options: &Options,
    ) -> catalogue::Result<Vec<Pairing>> {
        let create_pairing = |nemesis: &Nemesis| {
            let nemesis = keep_service_steps(nemesis);
            let factory = ServiceFactory::new(self.shared.clone(), nemesis.clone(), options)?;
            Ok(Pairing { nemesis, factories: vec![Arc::new(factory)] })
        };
        nemeses.iter().map(create_pairing).collect()
    }

    /// Lists `nemesis` as untested, if it is one of the default ones.
    pub fn mark_untested(&self, nemesis: &str, reason: &str) {
        if EARLY_NEMESES.iter().chain(LATE_NEMESES).any(|(name, _)| *name == nemesis) {
            self.shared.profile.lock().untested_nemeses.insert(nemesis.into(), reason.into());
        }
    }

    /// Whether a trial found that `nemesis` cannot be carried out on this service.
    pub fn is_untestable(&self, nemesis: &str) -> bool {
        self.shared.profile.lock().untested_nemeses.contains_key(nemesis)
    }

    /// Returns the lines for the terminal that have gathered since the last call.
    pub fn take_diagnostics(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.profile.lock().diagnostics)
    }

    /// Scripts with one fault of `nemesis` each, the most likely first, and then its whole script.
    /// The faults of a script that acts on the cluster depend on each other, so it stays whole.
    pub fn list_reductions(&self, nemesis: &Nemesis) -> Vec<Nemesis> {
        let whole = keep_service_steps(nemesis);
        let suspects =
            self.shared.profile.lock().suspected_faults.remove(&whole.name).unwrap_or_default();
        let own_faults =
            whole.steps.iter().map(|it| it.step.clone()).filter(|it| matches!(it, Step::Fault(_)));
        let mut steps: Vec<Step> = Vec::new();
        for step in suspects.into_iter().map(Step::from).chain(own_faults) {
            if can_stand_alone(&step) && !steps.contains(&step) && !whole.touches_cluster() {
                steps.push(step);
            }
        }
        let reduce = |step| Nemesis {
            steps: vec![Scripted { step, patterns: whole.patterns.clone() }],
            ..whole.clone()
        };
        let candidates = steps
            .into_iter()
            .map(reduce)
            .take_while(|it| *it != whole)
            .take(MAX_REDUCTION_CANDIDATES);
        candidates.chain([whole.clone()]).collect()
    }
}

fn can_stand_alone(step: &Step) -> bool {
    use ClientFault::{HoldWrites, Leave, LoseAckAndHold, RefuseWrites, ReleaseWrites};
    !matches!(
        step,
        Step::Fault(Fault::Client(
            Leave | HoldWrites | LoseAckAndHold | RefuseWrites | ReleaseWrites
        ))
    )
}

fn keep_service_steps(nemesis: &Nemesis) -> Nemesis {
    let patterns = [Pattern::Exec].into();
    let steps = nemesis.steps.iter().filter(|it| it.patterns.contains(&Pattern::Exec));
    let steps =
        steps.map(|it| Scripted { step: it.step.clone(), patterns: [Pattern::Exec].into() });
    Nemesis { patterns, steps: steps.collect(), ..nemesis.clone() }
}

impl Requirement {
    /// Why the service does not meet it. Without `profile`, only the file is considered.
    fn explain_absence(
        self,
        definition: &Definition,
        profile: Option<&Profile>,
    ) -> Option<&'static str> {
        let (is_absent, reason) = match self {
            Self::TopicInput => (definition.has_http_input(), "its input is HTTP"),
            Self::OutputTopic => (definition.output.topic.is_none(), "it has no output topic"),
            Self::Dependency => (definition.dependencies.is_empty(), "it declares no dependency"),
            Self::Group => {
                (profile?.settings.group_protocol.is_none(), "it joins no consumer group")
            }
            Self::Acknowledgements => {
                (profile?.settings.acks == Some(0), "it produces with acks=0")
            }
            Self::ResetToLatest => {
                (!profile?.starts_from_end, "it was not seen to start from the end of a partition")
            }
        };
        is_absent.then_some(reason)
    }
}
