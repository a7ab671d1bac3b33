//! The chart of a benchmark's ratios: a point and a confidence interval for each, on a log scale.

use anyhow::Result;
use askama::Template;

use super::cost::{Cost, SetupRatio};
use super::timeline::STYLE;
use crate::catalogue::claims::Measure;

const PLOT_LEFT: f64 = 330.0;
const PLOT_WIDTH: f64 = 300.0;
const PLOT_TOP: usize = 56;
const ROW_HEIGHT: usize = 24;
const TICKS: [f64; 10] = [0.001, 0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0];

#[derive(Template)]
#[template(path = "cost.svg")]
struct Chart {
    title: String,
    rows: Vec<Row>,
    /// The x coordinate and the ratio of each grid line.
    ticks: Vec<(i32, f64)>,
    plot_bottom: usize,
}

struct Row {
    y: usize,
    /// Empty if the previous row compares the same setups.
    setups: String,
    measure: &'static str,
    class: &'static str,
    lower_x: i32,
    estimate_x: i32,
    upper_x: i32,
    ratio: String,
}

/// Returns the path in a report of the chart of the benchmark at `index`.
pub(super) fn get_path(index: usize) -> String {
    format!("cost-{}.svg", index + 1)
}

/// Returns `None` if `cost` has no ratio.
pub(super) fn render_chart(cost: &Cost) -> Result<Option<String>> {
    let ratios = cost.list_ratios();
    if ratios.is_empty() {
        return Ok(None);
    }
    let min = ratios.iter().map(|it| it.ratio.lower).fold(0.5, f64::min);
    let max = ratios.iter().map(|it| it.ratio.upper).fold(2.0, f64::max);
    let get_x = |ratio: f64| (PLOT_LEFT + PLOT_WIDTH * (ratio / min).log(max / min)).round() as i32;
    let create_row = |(index, it): (usize, &SetupRatio)| Row {
        y: PLOT_TOP + index * ROW_HEIGHT + ROW_HEIGHT / 2,
        setups: match index > 0 && ratios[index - 1].setup == it.setup {
            true => String::new(),
            false => format!("{} / {}", it.setup, it.baseline).replace("/ transactions ", "/ "),
        },
        measure: it.measure.get_name(),
        class: if it.measure == Measure::Throughput { "leader" } else { "repeated" },
        lower_x: get_x(it.ratio.lower),
        estimate_x: get_x(it.ratio.estimate),
        upper_x: get_x(it.ratio.upper),
        ratio: it.ratio.to_string(),
    };
    let ticks = TICKS.into_iter().filter(|tick| (min..=max).contains(tick));
    let chart = Chart {
        title: cost.title(),
        rows: ratios.iter().enumerate().map(create_row).collect(),
        ticks: ticks.map(|tick| (get_x(tick), tick)).collect(),
        plot_bottom: PLOT_TOP + ratios.len() * ROW_HEIGHT,
    };
    Ok(Some(chart.render()? + "\n"))
}
