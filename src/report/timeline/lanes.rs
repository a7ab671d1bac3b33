//! Lays a scene out as lanes along one time axis. Records are counted in a fixed number of
//! columns, so that a picture has the same size however many there were.

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::scene::{ClientFault, Scene, Standing, Track};
use crate::checker::{Anomaly, Finding, NodeFault};
use crate::history::{Decision, Micros, Product, RecordId};
use crate::report::{Trial, text, trial};

pub(super) const COLUMNS: usize = 150;
/// Bars come in this many heights.
pub(super) const LEVELS: u64 = 10;
/// A single bad record among thousands must still be seen.
const LEAST_BAD_LEVEL: u64 = 4;
/// Lanes past this many nodes, or this many clients, are left out.
const MOST_LANES: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Axis {
    from: Micros,
    pub length: Micros,
}

#[derive(Default)]
pub(super) struct Lane {
    pub title: String,
    pub subtitle: String,
    /// Painted in order, each over the one before.
    pub bars: Vec<Bars>,
    /// What a broker was to the others, drawn as a strip under the bars.
    pub standing: Vec<Band>,
    /// Drawn as boxes around the lane.
    pub trouble: Vec<Band>,
    /// A few words, with the place in percent that they start or end at.
    pub caption: Option<Caption>,
}

pub(super) struct Bars {
    pub ink: Ink,
    pub path: String,
}

pub(super) struct Band {
    /// In percent of the axis.
    pub x: f64,
    pub width: f64,
    pub class: &'static str,
    pub label: &'static str,
}

pub(super) struct Caption {
    pub x: f64,
    pub ends_there: bool,
    pub ink: Ink,
    pub words: String,
}

/// What became of a record. The greatest is the one to show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ink {
    Fine,
    Neutral,
    Wrong,
    Repeated,
    Lost,
}

impl Ink {
    const ALL: [Self; 5] = [Self::Fine, Self::Neutral, Self::Wrong, Self::Repeated, Self::Lost];

    pub fn of(anomaly: Anomaly) -> Self {
        match anomaly {
            Anomaly::LostWrite | Anomaly::Unprocessed => Self::Lost,
            Anomaly::Duplicate | Anomaly::Reprocessed => Self::Repeated,
            _ => Self::Wrong,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Fine => "fine",
            Self::Neutral => "neutral",
            Self::Wrong => "wrong",
            Self::Repeated => "repeated",
            Self::Lost => "lost",
        }
    }
}

impl Band {
    /// Whether the label fits in `room` percent of the axis, at the width of the standalone picture.
    fn fits(&self, room: f64) -> bool {
        self.label.len() as f64 * 0.95 + 1.0 <= room
    }

    pub fn holds_label(&self) -> bool {
        self.fits(self.width)
    }
}

impl Lane {
    /// The faults to name. A name may run past its box, but not into the next one's or off the axis.
    pub fn named_trouble(&self) -> impl Iterator<Item = &Band> {
        let limits = self.trouble.iter().skip(1).map(|next| next.x).chain([101.0]);
        self.trouble
            .iter()
            .zip(limits)
            .filter(|(it, limit)| it.fits(limit - it.x))
            .map(|(it, _)| it)
    }
}

impl Axis {
    pub fn of(scene: &Scene) -> Self {
        let (first, last) = scene.window.unwrap_or_default();
        let last = scene.moments.iter().map(|(t, _)| *t).fold(last, Micros::max);
        let margin = ((last - first) / 50).max(1000);
        let from = first.saturating_sub(margin);
        Self { from, length: last.saturating_add(margin) - from }
    }

    pub fn percent(self, t: Micros) -> f64 {
        let share = t.saturating_sub(self.from).min(self.length) as f64 / self.length as f64;
        (share * 1000.0).round() / 10.0
    }

    fn column(self, t: Micros) -> usize {
        let share = t.saturating_sub(self.from) as f64 / self.length as f64;
        ((share * COLUMNS as f64) as usize).min(COLUMNS - 1)
    }

    /// At most six round times, each with its place.
    pub fn ticks(self) -> Vec<(f64, String)> {
        let round = (0..19).flat_map(|power| [1, 2, 5].map(|it| it * 10_u64.pow(power)));
        let step = round.into_iter().find(|step| self.length / step < 6).unwrap_or(self.length);
        let times =
            (self.from.div_ceil(step)..=(self.from + self.length) / step).map(|it| it * step);
        times.map(|t| (self.percent(t), format!("{} s", t as f64 / 1e6))).collect()
    }

    fn bands<T: Copy + PartialEq>(
        self,
        track: &Track<T>,
        look: impl Fn(T) -> (&'static str, &'static str),
    ) -> Vec<Band> {
        let mut bands: Vec<Band> = Vec::new();
        for (from, to, state) in track.spans() {
            let (x, (class, label)) = (self.percent(from), look(state));
            let width = ((self.percent(to) - x) * 10.0).round() / 10.0;
            // One that is too brief to see gives way to the next.
            bands.pop_if(|last| last.x == x);
            bands.push(Band { x, width: width.max(0.3), class, label });
        }
        bands
    }
}

/// How many records of each kind fell in each column.
struct Histogram([[u64; Ink::ALL.len()]; COLUMNS]);

impl Histogram {
    fn of(axis: Axis, marks: impl Iterator<Item = (Micros, Ink)>) -> Self {
        let mut columns = [[0; Ink::ALL.len()]; COLUMNS];
        marks.for_each(|(t, ink)| columns[axis.column(t)][ink as usize] += 1);
        Self(columns)
    }

    /// The count that fills a lane. The busiest columns are clipped, or the burst that follows an
    /// outage would flatten everything else.
    fn full(&self) -> u64 {
        let totals = self.0.iter().map(|column| column.iter().sum());
        let mut totals: Vec<u64> = totals.filter(|total| *total > 0).collect();
        totals.sort_unstable();
        totals.get(totals.len() * 3 / 4).map_or(1, |usual| usual * 5 / 4)
    }

    /// Each ink is stacked on the worse ones, so its bars are as tall as it and they together.
    fn bars(&self, full: u64) -> Vec<Bars> {
        let used = |ink: &Ink| self.0.iter().any(|column| column[*ink as usize] > 0);
        let bars = |ink: Ink| {
            let least = if ink > Ink::Neutral { LEAST_BAD_LEVEL } else { 1 };
            let level = |column: &[u64; Ink::ALL.len()]| {
                let (total, stacked): (u64, u64) =
                    (column.iter().sum(), column[ink as usize..].iter().sum());
                match column[ink as usize] {
                    0 => 0,
                    _ => (stacked * LEVELS).div_ceil(full.max(total)).max(least),
                }
            };
            Bars { ink, path: outline(self.0.iter().map(level)) }
        };
        Ink::ALL.into_iter().filter(used).map(bars).collect()
    }
}

/// An SVG path around bars of these heights, in a box of `COLUMNS` by `LEVELS`.
fn outline(levels: impl Iterator<Item = u64>) -> String {
    let levels: Vec<_> = levels.collect();
    let (mut path, mut height) = (format!("M0 {LEVELS}"), 0);
    for run in levels.chunk_by(PartialEq::eq) {
        let _ = write!(path, "v{}h{}", height - run[0] as i64, run.len());
        height = run[0] as i64;
    }
    path + &format!("v{height}z")
}

/// Whether an anomaly is the doing of whoever read the record, and not of whoever stored it.
fn is_on_reading(anomaly: Anomaly) -> bool {
    use Anomaly::{Duplicate, LostWrite, ReorderedSend, TornTransaction, UnfencedCommit};
    !matches!(anomaly, LostWrite | Duplicate | ReorderedSend | TornTransaction | UnfencedCommit)
}

pub(super) struct Layout<'a> {
    pub scene: &'a Scene,
    pub trial: &'a Trial,
    pub product: Product,
    pub axis: Axis,
}

impl Layout<'_> {
    pub fn lanes(&self) -> Vec<Lane> {
        let mut lanes = self.brokers();
        lanes.extend(self.clients());
        lanes.extend(self.create_service_lanes());
        let failures = self.scene.failures.iter().map(|t| (*t, Ink::Neutral));
        lanes.extend(self.plain_lane("Failed", "sends", failures));
        let ends = self.scene.transactions.iter().map(|(t, decision)| {
            (*t, if *decision == Some(Decision::Commit) { Ink::Fine } else { Ink::Neutral })
        });
        lanes.extend(self.plain_lane("Commits", "grey: aborts", ends));
        lanes.extend(
            self.trial.verdict.anomalies.iter().map(|(it, finding)| self.anomaly(*it, finding)),
        );
        lanes.extend(self.latency());
        lanes
    }

    /// The worst that befell each record, on the way in or on the way out.
    fn inks(&self, on_reading: bool) -> impl Fn(RecordId) -> Ink {
        let mut inks: FxHashMap<RecordId, Ink> = FxHashMap::default();
        for (anomaly, finding) in &self.trial.verdict.anomalies {
            let is_shown = self.scene.service.is_some() || is_on_reading(*anomaly) == on_reading;
            if is_shown && anomaly.guarantee().is_some() {
                for record in &finding.records {
                    let ink = inks.entry(*record).or_insert(Ink::Fine);
                    *ink = Ink::of(*anomaly).max(*ink);
                }
            }
        }
        move |record| inks.get(&record).copied().unwrap_or(Ink::Fine)
    }

    fn brokers(&self) -> Vec<Lane> {
        let (Self { scene, axis, .. }, ink) = (self, self.inks(false));
        let acks = |wanted: &dyn Fn(_) -> bool| {
            let acks = scene.acks.iter().filter(|ack| wanted(ack.broker));
            Histogram::of(*axis, acks.map(|ack| (ack.t, ink(ack.record))))
        };
        let full = acks(&|_| true).full();
        let mut ids: BTreeSet<_> = scene.acks.iter().map(|ack| ack.broker).collect();
        ids.extend(scene.nodes.keys().copied().map(Some));
        let lane = |id| {
            let bars = acks(&|broker| broker == id).bars(full);
            let (title, subtitle) = match id {
                None => ("Delivered".to_owned(), "any broker"),
                Some(0) if bars.is_empty() => ("Controller".to_owned(), ""),
                Some(id) => {
                    (format!("Broker {id}"), if bars.is_empty() { "" } else { "acknowledges" })
                }
            };
            let mut lane = Lane { title, subtitle: subtitle.to_owned(), bars, ..Lane::default() };
            if let Some(node) = id.and_then(|id| scene.nodes.get(&id)) {
                lane.standing = axis.bands(&node.standing, standing_look);
                lane.trouble = axis.bands(&node.trouble, get_node_fault_style);
            }
            lane
        };
        ids.into_iter().take(MOST_LANES).map(lane).collect()
    }

    fn clients(&self) -> Vec<Lane> {
        let ink = self.inks(true);
        let does = if self.product == Product::Effects { "handles" } else { "reads" };
        let lanes = self.scene.clients.iter().map(|(name, client)| {
            let marks = client.handled.iter().map(|(t, record)| (*t, ink(*record)));
            let histogram = Histogram::of(self.axis, marks);
            Lane {
                title: text::plain(name),
                subtitle: if client.handled.is_empty() { "" } else { does }.to_owned(),
                bars: histogram.bars(histogram.full()),
                trouble: self.axis.bands(&client.trouble, get_client_fault_style),
                ..Lane::default()
            }
        });
        lanes.filter(|it| !it.bars.is_empty() || !it.trouble.is_empty()).take(MOST_LANES).collect()
    }

    /// Returns the lanes of a service's inputs, and of the faults that its writes met.
    fn create_service_lanes(&self) -> Vec<Lane> {
        let (Some(service), get_ink) = (&self.scene.service, self.inks(true)) else {
            return Vec::new();
        };
        let inputs = service.inputs.iter().map(|(t, record)| (*t, get_ink(*record)));
        let mut lanes = Vec::from_iter(self.plain_lane("Inputs", "acknowledged", inputs));
        for (title, track) in [("Dependency", &service.dependency), ("Writes", &service.writes)] {
            let trouble = self.axis.bands(track, get_client_fault_style);
            if !trouble.is_empty() {
                lanes.push(Lane { title: title.to_owned(), trouble, ..Lane::default() });
            }
        }
        lanes
    }

    fn plain_lane(
        &self,
        title: &str,
        subtitle: &str,
        marks: impl Iterator<Item = (Micros, Ink)>,
    ) -> Option<Lane> {
        let histogram = Histogram::of(self.axis, marks);
        let (title, subtitle) = (title.to_owned(), subtitle.to_owned());
        let lane =
            Lane { title, subtitle, bars: histogram.bars(histogram.full()), ..Lane::default() };
        (!lane.bars.is_empty()).then_some(lane)
    }

    /// Marks each record where it was last read or acknowledged, or else where it was sent.
    fn anomaly(&self, anomaly: Anomaly, finding: &Finding) -> Lane {
        let mut times: FxHashMap<RecordId, Micros> = FxHashMap::default();
        let sent = self.scene.sent.iter().map(|((_, record), t)| (*t, *record));
        let acked = self.scene.acks.iter().map(|ack| (ack.t, ack.record));
        let readers = self.scene.clients.values().filter(|_| is_on_reading(anomaly));
        for (t, record) in sent
            .chain(acked)
            .chain(readers.flat_map(|it| it.handled.iter().chain(&it.polled).copied()))
        {
            if finding.records.binary_search(&record).is_ok() {
                times.entry(record).and_modify(|last| *last = t.max(*last)).or_insert(t);
            }
        }
        let mut times: Vec<_> = times.into_values().collect();
        if times.is_empty() {
            times.extend(finding.evidence.iter().filter_map(|it| Some(it.proof.last()?.entry.t)));
        }
        let ink = Ink::of(anomaly);
        let [first, last] = [times.iter().min(), times.iter().max()]
            .map(|t| t.map_or(0.0, |t| self.axis.percent(*t)));
        let ends_there = first > 100.0 - last;
        let mut words = trial::damage([(anomaly, vec![finding.count])]);
        if finding.breaks.is_none() {
            words.insert_str(0, "also seen: ");
        }
        Lane {
            title: "Found".to_owned(),
            bars: Histogram::of(self.axis, times.iter().map(|t| (*t, ink))).bars(1),
            caption: Some(Caption {
                x: if ends_there { last } else { first },
                ends_there,
                ink,
                words,
            }),
            ..Lane::default()
        }
    }

    /// The longest that a record sent at each moment waited for its acknowledgement.
    fn latency(&self) -> Option<Lane> {
        let mut longest = [0; COLUMNS];
        for ack in &self.scene.acks {
            let column = &mut longest[self.axis.column(ack.sent)];
            *column = ack.t.saturating_sub(ack.sent).max(*column).max(1);
        }
        let most = longest.into_iter().max().filter(|most| *most > 0)?;
        let level = |wait: u64| (wait as f64 / most as f64 * LEVELS as f64).ceil() as u64;
        let subtitle = match most {
            ..1_000_000 => format!("to {} ms", most.div_ceil(1000)),
            _ => format!("to {}", text::seconds(most)),
        };
        let bars = vec![Bars { ink: Ink::Neutral, path: outline(longest.into_iter().map(level)) }];
        Some(Lane { title: "Latency".to_owned(), subtitle, bars, ..Lane::default() })
    }
}

fn standing_look(standing: Standing) -> (&'static str, &'static str) {
    match standing {
        Standing::Leader => ("leader", "leader"),
        Standing::Alone => ("leader", "leader, alone"),
        Standing::InSync => ("follower", "in sync"),
        Standing::Behind => ("behind", "out of sync"),
    }
}

fn get_node_fault_style(fault: NodeFault) -> (&'static str, &'static str) {
    let label = match fault {
        NodeFault::LinkCut => "a link is cut",
        NodeFault::Isolated => "cut off from other brokers",
        NodeFault::Paused => "paused",
        NodeFault::Down => "down",
        NodeFault::LostUnflushed => "down, unflushed data lost",
        NodeFault::Wiped => "down, disk wiped",
    };
    ("trouble", label)
}

fn get_client_fault_style(fault: ClientFault) -> (&'static str, &'static str) {
    let label = match fault {
        ClientFault::Stalled => "stalled",
        ClientFault::Killed => "killed",
        ClientFault::Terminated => "stopped",
        ClientFault::Failing => "failing",
        ClientFault::RejectingWrites => "rejected",
    };
    ("trouble", label)
}
