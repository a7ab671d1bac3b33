//! The page of benchmarks, and its summary on the front page.

use super::Page;
use crate::report::cost::Cost;
use crate::report::cost_chart;
use crate::report::document::{Block, Line, Link};
use crate::report::matrix::is_embedded;
use crate::report::results::Results;

const PATH: &str = "cost";

/// Returns the chart of the first benchmark of Kafka or, without one, of the first benchmark.
pub(super) fn render_summary(results: &Results) -> Vec<Block> {
    let costs = results.costs.iter().enumerate();
    let Some((index, cost)) = costs.min_by_key(|(_, cost)| is_embedded(&cost.target)) else {
        return Vec::new();
    };
    let caption = Line::from(format!("{}. ", cost.title()));
    let caption = caption.text("Throughput, latency and method").link(Link::to_page(PATH));
    [Block::Paragraph(caption.text("."))].into_iter().chain(render_chart(index, cost)).collect()
}

pub(super) fn render_page(results: &Results) -> Option<Page> {
    let blocks: Vec<_> = results.costs.iter().enumerate().flat_map(render_benchmark).collect();
    let title = "What the guarantees cost".to_owned();
    (!blocks.is_empty()).then(|| Page { path: PATH.to_owned(), title, blocks })
}

fn render_benchmark((index, cost): (usize, &Cost)) -> Vec<Block> {
    let mut blocks = vec![Block::Heading(2, format!("benchmark-{}", index + 1), cost.title())];
    if let Some(chart) = render_chart(index, cost) {
        let rows = cost.format_ratio_rows().into_iter().map(|row| row.map(Line::from).to_vec());
        blocks.extend([chart, Block::table("plain", Cost::RATIO_COLUMNS, rows)]);
    }
    let render_figure = |(median, range): (String, String)| Line::from(median).aside(range);
    let rows = cost.cells().into_iter().map(|row| row.map(render_figure).to_vec());
    blocks.push(Block::table("figures", Cost::COLUMNS, rows));
    blocks.push(Block::paragraph(format!(
        "Medians, with the range over the rounds. {}",
        cost.method
    )));
    blocks
}

fn render_chart(index: usize, cost: &Cost) -> Option<Block> {
    let description = "Throughput and latency of each producer setup, relative to the previous one";
    (!cost.list_ratios().is_empty())
        .then(|| Block::Picture(cost_chart::get_path(index), description.to_owned()))
}
