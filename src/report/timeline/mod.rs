//! A trial as a picture: faults, leaders, records and latency along one time axis.

mod lanes;
mod scene;
mod service;
mod story;

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;

use self::lanes::{Axis, COLUMNS, Ink, LEVELS, Lane, Layout};
use self::scene::Scene;
use super::{Trial, terminal, text, trial};
use crate::history::{ProcessId, Reader};

/// The room above the lanes for two rows of step numbers.
const TOP: u32 = 44;
const LABEL: u32 = 18;
const BARS: u32 = 26;
const STRIP: u32 = 17;
const GAP: u32 = 14;
/// The room below the lanes for the times.
const BOTTOM: u32 = 18;
/// Steps are at least this share of the axis apart.
const STEP_SHARE: u64 = 30;
/// Step numbers nearer than this, in percent, take turns in the two rows.
const CROWDED: f64 = 8.0;

pub(super) const STYLE: &str = include_str!("../../../templates/timeline.css");

/// The lanes alone. Places along the axis are in percent, so that they fill any width while their
/// words keep their size.
#[derive(Template)]
#[template(path = "plot.svg", whitespace = "suppress")]
pub(super) struct Timeline {
    /// How the trial ended, in one sentence.
    pub outcome: String,
    /// Why it ended so.
    pub cause: Option<String>,
    pub steps: Vec<Marker>,
    /// The class and the meaning of each colour of bar.
    pub legend: Vec<(&'static str, String)>,
    pub process_names: BTreeMap<ProcessId, String>,
    rows: Vec<Row>,
    ticks: Vec<(f64, String)>,
    height: u32,
}

pub(super) struct Marker {
    x: f64,
    y: u32,
    pub time: String,
    pub words: String,
}

/// A lane in its place. `bars`, `strip` and `height` are measured from its top.
struct Row {
    lane: Lane,
    y: u32,
    bars: u32,
    strip: u32,
    height: u32,
}

/// A picture that needs no page around it.
#[derive(Template)]
#[template(path = "timeline.svg", whitespace = "suppress")]
struct Standalone<'a> {
    timeline: &'a Timeline,
    title: String,
    /// Each line of text, as its baseline, its class and its words.
    lines: Vec<(u32, &'static str, String)>,
    /// The baseline of each step's first line.
    steps: Vec<(u32, &'a Marker)>,
    /// Each key with its left edge.
    legend: Vec<(usize, &'a (&'static str, String))>,
    legend_y: u32,
    plot_y: u32,
    height: u32,
}

impl Timeline {
    /// Reads the trial's history again.
    pub fn load(trial: &Trial) -> Result<Self> {
        let (mut scene, product) = (Scene::new(&trial.header), trial.header.result);
        for entry in Reader::open(&trial.path)? {
            scene.observe(entry?.1, product);
        }
        let axis = Axis::of(&scene);
        let rows = stack(Layout { scene: &scene, trial, product, axis }.lanes());
        let mut steps: Vec<Marker> = Vec::new();
        for step in story::steps(&scene, axis.length / STEP_SHARE) {
            let x = axis.percent(step.t);
            let raised = steps.last().is_some_and(|last| x - last.x < CROWDED && last.y > TOP / 2);
            let y = if raised { 10 } else { TOP - 15 };
            steps.push(Marker { x, y, time: text::seconds(step.t), words: step.words });
        }
        Ok(Self {
            outcome: story::outcome(trial),
            cause: story::cause(&scene, trial),
            steps,
            legend: legend(trial),
            ticks: axis.ticks(),
            height: rows.last().map_or(TOP, |row| row.y + row.height) + GAP / 2 + BOTTOM,
            rows,
            process_names: scene.names,
        })
    }

    /// An SVG file, with the title and the story in it.
    pub fn standalone(&self, trial: &Trial, label: &str) -> Result<String> {
        let (mut lines, mut y) = (Vec::new(), 40);
        let mut write = |y: &mut u32, class, words: &str| {
            for line in terminal::wrap(&text::plain(words), 0).lines() {
                *y += 20;
                lines.push((*y, class, line.to_owned()));
            }
        };
        write(&mut y, "soft", &format!("{}. {label}.", trial.header.workload_description));
        y += 10;
        write(&mut y, "outcome", &self.outcome);
        write(&mut y, "", self.cause.as_deref().unwrap_or_default());
        let plot_y = y + 4;
        let legend_y = plot_y + self.height + 24;
        y = legend_y + 12;
        let mut steps = Vec::new();
        for step in &self.steps {
            y += 3;
            steps.push((y + 20, step));
            write(&mut y, "step", &step.words);
        }
        let mut left = 0;
        let place = |key: &'_ (_, String)| {
            let next = left + 34 + key.1.chars().count() * 13 / 2;
            std::mem::replace(&mut left, next)
        };
        let legend = self.legend.iter().map(place).zip(&self.legend).collect();
        let (title, height) = (trial.title(), y + 24);
        let picture =
            Standalone { timeline: self, title, lines, steps, legend, legend_y, plot_y, height };
        Ok(picture.render()? + "\n")
    }
}

fn stack(lanes: Vec<Lane>) -> Vec<Row> {
    let mut y = TOP;
    let row = |lane: Lane| {
        let bars = if lane.trouble.is_empty() && lane.caption.is_none() { 0 } else { LABEL };
        let strip = match (lane.bars.is_empty(), lane.caption.is_some()) {
            (true, _) => bars,
            (false, true) => bars + BARS / 2,
            (false, false) => bars + BARS,
        };
        let height = strip + if lane.standing.is_empty() { 0 } else { STRIP };
        let row = Row { lane, y, bars, strip, height };
        y += height + GAP;
        row
    };
    lanes.into_iter().map(row).collect()
}

fn legend(trial: &Trial) -> Vec<(&'static str, String)> {
    let key = |ink: Ink| {
        let anomalies = trial.verdict.anomalies.keys().filter(|it| Ink::of(**it) == ink);
        let mut words: Vec<_> = anomalies.map(|anomaly| trial::get_harm_term(*anomaly)).collect();
        words.dedup();
        (!words.is_empty()).then(|| (ink.class(), words.join(" or ")))
    };
    let fine = (Ink::Fine.class(), "records with nothing found wrong".to_owned());
    let faults = [Ink::Lost, Ink::Repeated, Ink::Wrong].into_iter().filter_map(key);
    [fine].into_iter().chain(faults).collect()
}
